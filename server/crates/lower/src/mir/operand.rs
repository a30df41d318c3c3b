//! One written operand, before it has a role.

use std::sync::Arc;

use amdgpu_isa::{Opcode, Register, Role, Target};
use amdgpu_program::{Access, Operand, Span, Value};
use amdgpu_syntax::mir::{self as syntax, Token, TokenKind};

use super::immediate;
use super::meaning::{BlockName, Mention, block_name};
use super::problem::{Names, Problem};
use super::register::{self, FLAGS, Kind};

/// What an operand names that only its function can resolve.
pub enum Reference {
    Block(BlockName),
    /// With its name, if that is no number.
    Virtual(Mention, Option<Arc<String>>),
}

pub struct Written {
    pub operand: Operand,
    pub reference: Option<Reference>,
}

/// Words that start what follows the operands, with the same commas.
const TRAILERS: [&str; 8] = [
    "debug-location",
    "debug-instr-number",
    "pre-instr-symbol",
    "post-instr-symbol",
    "heap-alloc-marker",
    "pcsections",
    "cfi-type",
    "mmra",
];

pub fn is_trailer(operand: &syntax::Operand<'_>) -> bool {
    operand.value.kind == TokenKind::Symbol
        && TRAILERS.iter().any(|word| operand.value.text.starts_with(word))
}

/// Spans of the operand count from `start`, where its statement begins.
pub fn lower(
    written: &syntax::Operand<'_>,
    is_result: bool,
    start: u32,
    opcode: Opcode,
    target: Target,
) -> Result<Written, Problem> {
    let token = written.value;
    let (mut access, mut reference, mut span) = (Access::empty(), None, token.span);
    let value = match token.kind {
        TokenKind::PhysicalRegister | TokenKind::VirtualRegister => {
            let parts = token.register();
            access = flags(written.flags, is_result)?;
            access.set(Access::TIED, parts.tied);
            if token.kind == TokenKind::PhysicalRegister {
                span = parts.name.span;
                physical(parts.name)?
            } else {
                let (value, mention) = virtual_register(parts, target)?;
                reference = Some(mention);
                value
            }
        }
        TokenKind::Number => Value::Immediate(
            immediate::number(token.text)
                .ok_or_else(|| Problem::invalid(token, "a 64-bit number"))?,
        ),
        TokenKind::Symbol if token.text.starts_with('.') => Value::Immediate(
            immediate::symbolic(opcode.name(), &token.text[1..], target).ok_or_else(|| {
                Problem::invalid(token, &format!("an operand of {}", opcode.name()))
            })?,
        ),
        TokenKind::BlockReference => {
            reference = Some(Reference::Block(block_name(token)?));
            Value::Opaque
        }
        _ => Value::Opaque,
    };
    if value == Value::Opaque {
        access &= Access::IMPLICIT;
    }
    let span = Span { start: span.start - start, end: span.end - start }.into();
    Ok(Written { operand: Operand { role: Role::Unnamed, access, value, span }, reference })
}

fn flags(flags: Option<Token<'_>>, is_result: bool) -> Result<Access, Problem> {
    let mut access = if is_result { Access::WRITE } else { Access::empty() };
    for word in flags.into_iter().flat_map(Token::words) {
        access |= match word.text {
            "implicit" => Access::IMPLICIT,
            "implicit-def" => Access::IMPLICIT | Access::WRITE,
            "def" => Access::WRITE,
            _ => match FLAGS.iter().find(|(name, _)| *name == word.text) {
                Some(&(_, flag)) => flag,
                None => return Err(Problem::invalid(word, "a register flag")),
            },
        };
    }
    Ok(if access.contains(Access::WRITE) { access } else { access | Access::READ })
}

pub fn physical(name: Token<'_>) -> Result<Value, Problem> {
    match Register::from_mir_name(&name.text[1..]) {
        Some(register) => Ok(Value::Register(register)),
        None if register::is_placeholder(&name.text[1..]) => Ok(Value::Opaque),
        None => Err(Problem::invalid(name, "a register")),
    }
}

fn virtual_register(
    parts: syntax::RegisterParts<'_>,
    target: Target,
) -> Result<(Value, Reference), Problem> {
    let lanes = parts.sub_register.map_or(Ok(u64::MAX), |index| {
        register::lanes(index.text).ok_or_else(|| Problem::invalid(index, "a sub-register index"))
    })?;
    let class = parts.class.map_or(Ok(Kind::default()), |class| {
        Kind::of_class(class.text, target).ok_or_else(|| {
            Problem::invalid(class, "a register class or bank")
                .misspelt(class.text, Names::RegisterClasses)
        })
    })?;
    let bits = parts.generic_type.and_then(register::type_bits);
    let bits = bits.map(|bits| Kind::width(bits.try_into().unwrap_or(u16::MAX)));
    let name = &parts.name.text[1..];
    let mention = Mention {
        number: name.parse().unwrap_or(Mention::NAMED),
        kind: class.or(Kind { bank: None, bits }),
    };
    let name = (mention.number == Mention::NAMED).then(|| name.to_owned().into());
    Ok((Value::Virtual { index: mention.number, lanes }, Reference::Virtual(mention, name)))
}
