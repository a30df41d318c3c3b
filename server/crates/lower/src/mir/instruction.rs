//! One written instruction, matched with what its opcode declares.

use std::sync::Arc;

use amdgpu_isa::{
    Class, Kind, Opcode, OperandInfo, OperandType, Processor, Register, Role, Target,
};
use amdgpu_program::{Access, Instruction, Operand, Value};
use amdgpu_syntax::mir::{self as syntax, Token};
use smallvec::SmallVec;

use super::meaning::{Details, Parsed};
use super::operand::{self, Reference, Written};
use super::problem::{Names, Problem};
use super::rules::{INLINE_ASSEMBLY, INVALID, UNKNOWN_OPCODE};
use super::{memory, older};

const FLAGS: [&str; 20] = [
    "frame-setup",
    "frame-destroy",
    "nnan",
    "ninf",
    "nsz",
    "arcp",
    "contract",
    "afn",
    "reassoc",
    "nuw",
    "nsw",
    "nusw",
    "exact",
    "nneg",
    "disjoint",
    "samesign",
    "inbounds",
    "nofpexcept",
    "unpredictable",
    "noconvergent",
];

pub fn lower(
    written: &syntax::Instruction<'_>,
    target: Target,
) -> Result<(Parsed, Details), Problem> {
    let mut flags = written.flags.into_iter().flat_map(Token::words);
    if let Some(flag) = flags.find(|flag| !FLAGS.contains(&flag.text)) {
        return Err(Problem::invalid(flag, "an instruction flag"));
    }
    let opcode = opcode(written.opcode, target)?;
    let mut operands = Vec::with_capacity(written.operands.len());
    for (position, operand) in
        written.operands.iter().take_while(|o| !operand::is_trailer(o)).enumerate()
    {
        operands.push(operand::lower(
            operand,
            position < written.results,
            written.span.start,
            opcode,
            target,
        )?);
    }
    // A debug value names a register without reading it.
    if opcode.name().starts_with("DBG_") {
        operands.clear();
    }
    assign_roles(&mut operands, opcode).map_err(|missing| {
        let what = if missing.is_definition { "result" } else { "operand" };
        let name = match missing.role {
            Role::Unnamed => format!("a register {what}"),
            role => format!("its {what} `{}`", role.name()),
        };
        Problem::new(&INVALID, written.opcode.span, format!("{} lacks {name}", opcode.name()))
    })?;

    let is_phi = opcode.kind() == Kind::Phi;
    let mut details = Details { opens_bundle: written.opens_bundle, ..Details::default() };
    let mut virtuals = SmallVec::new();
    let mut resolved = Vec::with_capacity(operands.len());
    for (position, Written { mut operand, reference }) in operands.into_iter().enumerate() {
        match reference {
            Some(Reference::Block(block)) => {
                if is_phi {
                    operand.value = Value::Immediate(block.number.into());
                }
                details.blocks.push((position, block));
            }
            Some(Reference::Virtual(mention, name)) => {
                details.names.extend(name);
                virtuals.push(mention);
            }
            None => {}
        }
        resolved.push(operand);
    }
    complete_implicit(&mut resolved, opcode, target);
    let access = |&token: &Token<'_>| {
        memory::access(token.text).ok_or_else(|| Problem::invalid(token, "a load or a store"))
    };
    let memory = written.memory.iter().map(access).collect::<Result<_, _>>()?;
    let size = size(opcode, &resolved);
    let instruction = Arc::new(Instruction::new(opcode, resolved.into(), memory, size));
    Ok((Parsed { instruction, span: written.span, virtuals }, details))
}

/// What its text lowers to for another processor with the same wave size. Only a wait's symbolic operand would differ.
pub fn retarget(instruction: &Instruction, processor: Processor) -> Option<Instruction> {
    let name = Some(instruction.opcode().name()).filter(|_| !instruction.is(Class::SOPP))?;
    let (opcode, operands) = (Opcode::from_mir_name(name, processor)?, instruction.operands());
    Some(Instruction::new(
        opcode,
        operands.into(),
        instruction.memory().into(),
        size(opcode, operands),
    ))
}

fn opcode(name: Token<'_>, target: Target) -> Result<Opcode, Problem> {
    let processor = target.processor;
    let known =
        Opcode::from_mir_name(name.text, processor).or_else(|| older::opcode(name.text, processor));
    known.ok_or_else(|| {
        Problem::new(&UNKNOWN_OPCODE, name.span, format!("LLVM 22 has no opcode `{}`", name.text))
            .misspelt(name.text, Names::Opcodes(processor))
    })
}

/// Matches explicit operands with the opcode's in order. Other releases of LLVM have more or fewer
/// immediates, so only a missing register is an error.
fn assign_roles(operands: &mut Vec<Written>, opcode: Opcode) -> Result<(), &'static OperandInfo> {
    let is_explicit = |written: &Written| !written.operand.access.contains(Access::IMPLICIT);
    let declared = opcode.operands();
    if operands.iter().filter(|written| is_explicit(written)).count() != declared.len() {
        older::rearrange(operands, opcode);
    }
    let explicit = operands.iter_mut().filter(|written| is_explicit(written));
    let mut explicit = explicit.map(|written| &mut written.operand).peekable();
    for info in declared {
        let is_required = !info.banks.is_empty() && info.tied_to.is_none();
        let fits = |operand: &&mut Operand| match operand.value {
            Value::Opaque => true,
            Value::Immediate(_) => !info.is_definition,
            _ if operand.access.contains(Access::WRITE) => {
                info.is_definition || info.banks.is_empty()
            }
            _ => !info.is_definition && !is_immediate(info),
        };
        let Some(operand) = explicit.next_if(fits) else {
            if is_required {
                return Err(info);
            }
            continue;
        };
        operand.role = info.role;
        if operand.access.intersects(Access::READ | Access::WRITE) {
            operand.access |= match (info.tied_to, info.is_early_clobber) {
                (Some(_), _) => Access::TIED,
                (_, true) => Access::EARLY_CLOBBER,
                _ => Access::empty(),
            };
        }
    }
    Ok(())
}

fn is_immediate(info: &OperandInfo) -> bool {
    info.banks.is_empty()
        && matches!(info.value_type, OperandType::Immediate | OperandType::Modifiers)
}

fn complete_implicit(operands: &mut Vec<Operand>, opcode: Opcode, target: Target) {
    let writes = opcode.implicit_writes().iter().map(|&register| (register, Access::WRITE));
    let reads = opcode.implicit_reads().iter().map(|&register| (register, Access::READ));
    for (register, access) in writes.chain(reads) {
        let access = access | Access::IMPLICIT;
        let states_it = |operand: &Operand| {
            operand.access.contains(access)
                && operand.register().is_some_and(|r| r.overlaps(register))
        };
        if !operands.iter().any(states_it) {
            operands.push(Operand::new(Role::Unnamed, access, Value::Register(register)));
        }
    }
    if opcode.kind() == Kind::InlineAssembly {
        return;
    }
    for operand in operands {
        if operand.access.contains(Access::IMPLICIT) && operand.register() == Some(Register::VCC) {
            operand.value = Value::Register(target.vcc());
        }
    }
}

fn size(opcode: Opcode, operands: &[Operand]) -> u8 {
    if !opcode.class().intersects(Class::SALU | Class::VALU) || opcode.class().contains(Class::DPP)
    {
        return opcode.size();
    }
    let literal = |info: &OperandInfo| {
        let is_source = !info.banks.is_empty() && info.value_type != OperandType::Register;
        let operand = operands.iter().find(|operand| is_source && operand.role == info.role)?;
        match operand.value {
            Value::Immediate(value) if !info.value_type.is_inline(value, opcode.processor()) => {
                let fits = match info.value_type {
                    OperandType::F64 => value as u32 == 0,
                    _ => i32::try_from(value).is_ok() || u32::try_from(value).is_ok(),
                };
                Some(if fits { 4 } else { 8 })
            }
            Value::Opaque => Some(4),
            _ => None,
        }
    };
    let has_literal = |info: &OperandInfo| {
        matches!(
            info.value_type,
            OperandType::Literal16 | OperandType::Literal32 | OperandType::Literal64
        )
    };
    let is_fixed = opcode.size() == 0 || opcode.operands().iter().any(has_literal);
    opcode.size() + opcode.operands().iter().filter(|_| !is_fixed).find_map(literal).unwrap_or(0)
}

/// Warns of inline assembly that holds more than comments.
pub fn unread_assembly(written: &syntax::Instruction<'_>, parsed: &Parsed) -> Option<Problem> {
    let is_allocated =
        parsed.instruction.opcode().kind() == Kind::InlineAssembly && parsed.virtuals.is_empty();
    let text = written.operands.first().filter(|_| is_allocated)?.value;
    let code = text.text.trim_start_matches('&');
    let code = code.split('"').nth(1).unwrap_or(code);
    let is_code =
        |line: &str| line.trim_start_matches("\\09").trim_start().starts_with(char::is_alphabetic);
    code.split("\\0A").any(is_code).then(|| {
        let message = "the instructions in this inline assembly are not checked; check the compiler's assembly output to include them";
        Problem::new(&INLINE_ASSEMBLY, written.opcode.span, message)
    })
}
