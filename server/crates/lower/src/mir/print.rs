//! Writes instructions as MIR that llc reads.

use std::ops::Range;

use amdgpu_isa::Register;
use amdgpu_program::{Access, Function, Instruction, Operand, Span, Value};
use amdgpu_syntax::mir::{self as syntax, Line, Token};

use super::register::{FLAGS, lanes_name};

/// One line, without indentation. `written` holds the statements that it replaces, with their text:
/// as much of that is kept as still holds.
pub fn instruction(
    new: &Instruction,
    function: &Function,
    written: &[(&Instruction, &str)],
) -> String {
    let patched = written.iter().find_map(|&(old, text)| patch(old, text, new, function));
    patched.unwrap_or_else(|| afresh(new, function, written))
}

/// The old text with other values or flags, if nothing else differs.
fn patch(old: &Instruction, text: &str, new: &Instruction, function: &Function) -> Option<String> {
    if old.opcode() != new.opcode() || old.operands().len() != new.operands().len() {
        return None;
    }
    let Ok(Line::Instruction(syntax)) = Line::new(syntax::tokens(text).into_iter()) else {
        return None;
    };
    let mut patched = text.to_owned();
    for (was, is) in old.operands().iter().zip(new.operands()).rev() {
        if was.role != is.role {
            return None;
        }
        if (was.value, was.access) == (is.value, is.access) {
            continue;
        }
        let is_it = |operand: &syntax::Operand<'_>| {
            !was.span.is_empty() && operand.value.span.start == was.span.get().start
        };
        let position = syntax.operands.iter().position(is_it)?;
        let syntax::Operand { flags: old_flags, value: old_value } = syntax.operands[position];
        if was.value != is.value {
            patched.replace_range(range(old_value.span), &value(is, function)?);
        }
        if was.access != is.access {
            let is_internal =
                old_flags.into_iter().flat_map(Token::words).any(|flag| flag.text == "internal");
            let start = old_flags.unwrap_or(old_value).span.start;
            let flags = flags(is.access, position < syntax.results, is_internal);
            patched.replace_range(range(Span { start, end: old_value.span.start }), &flags);
        }
    }
    Some(patched)
}

fn afresh(new: &Instruction, function: &Function, written: &[(&Instruction, &str)]) -> String {
    let spell = |operand: &Operand, is_result: bool| {
        let keeps_text = matches!(operand.value, Value::Opaque | Value::Virtual { .. });
        let kept = written.iter().filter(|_| keeps_text).find_map(|&(old, text)| {
            let is_same = |old: &&Operand| (old.value, old.span) == (operand.value, operand.span);
            text.get(range(old.operands().iter().find(is_same)?.span.get()))
                .filter(|text| !text.is_empty())
        });
        let value = kept.map(str::to_owned).or_else(|| value(operand, function));
        flags(operand.access, is_result, false) + value.as_deref().unwrap_or("$noreg")
    };
    let mut rest: Vec<&Operand> = new.operands().iter().collect();
    let (mut results, mut operands) = (Vec::new(), Vec::new());
    for info in new.opcode().operands() {
        let has_role = |operand: &&Operand| {
            operand.role == info.role && !operand.access.contains(Access::IMPLICIT)
        };
        let tied = || {
            let result = new.operand(new.opcode().operands()[usize::from(info.tied_to?)].role)?;
            Some(Operand::new(info.role, Access::READ, result.value))
        };
        let operand = rest.iter().position(has_role).map(|position| *rest.remove(position));
        let operand = operand.or_else(tied).unwrap_or(Operand::constant(info.role, 0));
        let list = if info.is_definition { &mut results } else { &mut operands };
        list.push(spell(&operand, info.is_definition));
    }
    let is_register = |operand: &&&Operand| !operand.access.is_empty();
    operands.extend(rest.iter().filter(is_register).map(|operand| spell(operand, false)));
    let equals = if results.is_empty() { "" } else { " = " };
    let gap = if operands.is_empty() { "" } else { " " };
    format!("{}{equals}{}{gap}{}", results.join(", "), new.opcode().name(), operands.join(", "))
}

fn value(operand: &Operand, function: &Function) -> Option<String> {
    Some(match operand.value {
        // llc prints an implicit `$vcc_lo` in wave32, but reads only `$vcc`.
        Value::Register(Register::VCC_LO)
            if operand.access.contains(Access::IMPLICIT)
                && function.target.vcc() == Register::VCC_LO =>
        {
            Register::VCC.mir_name()
        }
        Value::Register(register) => register.mir_name(),
        Value::Virtual { index, lanes } => {
            format!("%{}{}", function.virtual_name(index), lanes_name(lanes))
        }
        Value::Immediate(number) => number.to_string(),
        Value::Opaque => return None,
    })
}

/// Each with a space after it.
fn flags(access: Access, is_result: bool, is_internal: bool) -> String {
    let writes = access.contains(Access::WRITE);
    let direction = match (access.contains(Access::IMPLICIT), writes) {
        (true, true) => Some("implicit-def"),
        (true, false) => Some("implicit"),
        (false, true) if !is_result => Some("def"),
        _ => None,
    };
    let applies = |&&(name, flag): &&(&str, Access)| match name {
        "internal" => is_internal,
        "dead" => writes && access.contains(flag),
        "killed" => !writes && access.contains(flag),
        _ => access.intersects(flag),
    };
    let names = direction.into_iter().chain(FLAGS.iter().filter(applies).map(|&(name, _)| name));
    names.flat_map(|name| [name, " "]).collect()
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}
