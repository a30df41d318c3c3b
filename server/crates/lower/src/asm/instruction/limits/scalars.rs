//! How many literals and scalar values one instruction can read.

use amdgpu_isa::{Class, Feature, Generation, Kind, OperandType, Register, Role};
use amdgpu_program::Span;
use smallvec::SmallVec;

use super::super::argument::{Forced, Written};
use super::super::constant;
use super::super::rules::{CONSTANT_BUS, LITERAL};
use super::{Checked, Subject};

struct Literal {
    /// The bits in the instruction stream. A symbol's are unknown, so it equals no other.
    bits: Option<i64>,
    is_64_bits: bool,
    span: Span,
}

fn literals<'a>(subject: &'a Subject) -> impl Iterator<Item = Literal> + 'a {
    let (statement, form) = (subject.statement, subject.choice.form);
    subject.choice.placed(statement).filter_map(move |(argument, slot, position)| {
        let value_type = form.opcode().operands()[position].value_type;
        let is_64_bits = value_type.constant_bits() == 64;
        let (bits, bytes) = match argument.value {
            Written::Symbol if value_type != OperandType::Branch => (None, 4),
            Written::Integer(_) | Written::Float(_) => {
                let constant = constant::fit(argument, form, slot, statement.target)?;
                // Before gfx8 the assembler counts any constant for a 16-bit float, though it encodes some inline.
                if value_type == OperandType::F16 && subject.target.generation() < Generation::Gfx8
                {
                    return Some(Literal {
                        bits: Some(constant.value),
                        is_64_bits,
                        span: argument.span,
                    });
                }
                // The assembler does not count `lit(1)`.
                if value_type.is_inline(constant.value, subject.target.processor) {
                    return None;
                }
                let bits = match value_type {
                    _ if constant.literal_bytes == 8
                        && argument.forced != Some(Forced::Literal) =>
                    {
                        constant.value
                    }
                    OperandType::F64 | OperandType::Literal64 => constant.value >> 32 & 0xffff_ffff,
                    _ => constant.value & 0xffff_ffff,
                };
                (Some(bits), constant.literal_bytes)
            }
            _ => return None,
        };
        (bytes > 0).then_some(Literal { bits, is_64_bits, span: argument.span })
    })
}

pub(super) fn check_literals(subject: &Subject) -> Checked {
    let mut literals = literals(subject);
    let Some(first) = literals.next() else { return Ok(()) };
    let is_vop3 = subject.is(Class::VOP3 | Class::VOP3P);
    if is_vop3 && !subject.target.has(Feature::Vop3Literal) {
        let message = format!(
            "on {}, this encoding takes no literal: put the value in a register",
            subject.target.processor
        );
        return subject.reject(&LITERAL, Some(first.span), message);
    }
    match literals.find(|other| other.bits.is_none() || other.bits != first.bits) {
        Some(other) => {
            subject.reject(&LITERAL, Some(other.span), "an instruction holds only one literal")
        }
        None => Ok(()),
    }
}

pub(super) fn uses_bus(register: Register) -> bool {
    !register.is_vector() && register != Register::NULL && register != Register::LDS_DIRECT
}

pub(super) fn check_constant_bus(subject: &Subject) -> Checked {
    let encodings =
        Class::VOP1 | Class::VOP2 | Class::VOPC | Class::VOP3 | Class::VOP3P | Class::SDWA;
    let (instruction, is_old) =
        (subject.instruction, subject.target.generation() < Generation::Gfx10);
    // The lane number of `v_writelane` does not use the bus if it is in M0.
    let has_lane_in_m0 =
        instruction.kind() == Kind::WriteLane && subject.register(Role::Src1) == Some(Register::M0);
    if !subject.is(encodings) || is_old && has_lane_in_m0 {
        return Ok(());
    }
    // On gfx1250 the assembler no longer holds the right shifts to the lower limit.
    let is_narrow_shift = instruction.kind() == Kind::Shift64
        && (subject.target.generation() < Generation::Gfx125
            || subject.statement.name() == "v_lshlrev_b64");
    let limit = if is_old || is_narrow_shift { 1 } else { 2 };
    let counted = [Register::VCC, Register::M0, Register::FLAT_SCRATCH];
    let implicit = instruction.opcode().implicit_reads().iter().find(|it| counted.contains(it));
    let mut scalars: SmallVec<[(Register, Span); 4]> =
        implicit.map(|&register| (register, Span::default())).into_iter().collect();
    for operand in instruction.operands() {
        if let (Role::Src0 | Role::Src1 | Role::Src2, Some(register)) =
            (operand.role, operand.register())
            && uses_bus(register)
            && scalars.iter().all(|(known, _)| *known != register)
        {
            scalars.push((register, operand.span.get()));
        }
    }
    // Operands of different widths read one literal twice.
    let mut literals: SmallVec<[Literal; 2]> = literals(subject).collect();
    literals.sort_by_key(|literal| literal.is_64_bits);
    literals.dedup_by_key(|literal| literal.is_64_bits);
    if scalars.len() + literals.len() <= limit {
        return Ok(());
    }
    let names = scalars.iter().map(|(register, _)| register.to_string());
    let names: Vec<String> = names.chain(literals.iter().map(|_| "a literal".to_owned())).collect();
    let last = scalars.iter().map(|(_, span)| *span).chain(literals.iter().map(|it| it.span)).max();
    let (values, names) =
        (if limit == 1 { "one scalar value" } else { "two scalar values" }, names.join(" and "));
    let message = format!("this reads {names}, but the constant bus carries {values}");
    subject.reject(&CONSTANT_BUS, last, message)
}
