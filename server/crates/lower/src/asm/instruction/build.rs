//! Lays the arguments out as the opcode's operands, and fills in what assembly leaves unsaid.

use amdgpu_isa::source_modifiers::{DST_OP_SEL, NEG, NEG_HI, OP_SEL, OP_SEL_HI};
use amdgpu_isa::symbolic::format;
use amdgpu_isa::{
    Class, Feature, Keyword, Opcode, OperandInfo, OperandType, Register, Role, Takes, cache_policy,
};
use amdgpu_program::{Access, Instruction, Operand, Span, Value};

use super::argument::{Statement, Written};
use super::constant;
use super::select::Choice;

const WHOLE_DWORD: i64 = 6;
const PRESERVE_UNUSED: i64 = 2;

/// The value of a modifier that is left out.
pub(in crate::asm) fn unwritten_value(role: Role) -> i64 {
    match role {
        Role::DstSel | Role::Src0Sel | Role::Src1Sel => WHOLE_DWORD,
        Role::DstUnused => PRESERVE_UNUSED,
        Role::RowMask | Role::BankMask => 0xf,
        Role::Format => format::DEFAULT,
        _ => 0,
    }
}

fn unwritten(info: &OperandInfo) -> Operand {
    match info.banks.is_empty() {
        true => Operand::constant(info.role, unwritten_value(info.role)),
        false => Operand::new(info.role, Access::empty(), Value::Opaque),
    }
}

fn access(info: &OperandInfo) -> Access {
    match info {
        OperandInfo { is_definition: true, is_early_clobber: true, .. } => {
            Access::WRITE | Access::EARLY_CLOBBER
        }
        OperandInfo { is_definition: true, .. } => Access::WRITE,
        OperandInfo { tied_to: Some(_), .. } => Access::READ | Access::TIED,
        _ => Access::READ,
    }
}

pub(super) fn instruction(statement: &Statement, choice: &Choice) -> Instruction {
    let opcode = choice.form.opcode();
    let infos = opcode.operands();
    let implicit = opcode.implicit_writes().len() + opcode.implicit_reads().len();
    let mut operands = Vec::with_capacity(infos.len() + implicit);
    operands.extend(infos.iter().map(unwritten));

    let mut literal_bytes = 0;
    for (argument, slot, position) in choice.placed(statement) {
        let info = &infos[position];
        operands[position].span = argument.span.into();
        operands[position].value = match argument.value {
            Written::Register(register) => {
                operands[position].access = access(info);
                Value::Register(register)
            }
            Written::Keyword(Keyword::Attr, packed) => {
                operands[position + 1].value = Value::Immediate(packed & 3);
                Value::Immediate(packed >> 2)
            }
            Written::Keyword(Keyword::Cache, bits) => {
                Value::Immediate(bits & !cache_policy::SPELLING)
            }
            Written::Keyword(_, value) => Value::Immediate(value),
            Written::Integer(_) | Written::Float(_) => {
                let constant = constant::fit(argument, choice.form, slot, statement.target);
                literal_bytes = literal_bytes.max(constant.map_or(0, |it| it.literal_bytes));
                constant.map_or(Value::Opaque, |constant| Value::Immediate(constant.value))
            }
            Written::Symbol if info.value_type != OperandType::Branch => {
                let is_wide = info.value_type.constant_bits() == 64
                    && statement.target.has(Feature::BitLiterals64);
                literal_bytes = literal_bytes.max(if is_wide { 8 } else { 4 });
                Value::Opaque
            }
            Written::Symbol | Written::Off | Written::Invalid => Value::Opaque,
        };
        if argument.modifiers != 0 && slot.takes.intersects(Takes::NEG | Takes::SEXT) {
            set_bits(opcode, &mut operands, info.role.modifiers(), argument.modifiers);
        } else {
            operands[position].span = argument.whole.into();
        }
    }
    repeat_destinations(opcode, &mut operands);
    if opcode.class().intersects(Class::VOP3 | Class::VOP3P | Class::VINTERP) {
        select_halves(statement, opcode, &mut operands);
    }
    if opcode.class().contains(Class::EXP) {
        enable_channels(opcode, &mut operands);
    }
    // Some opcodes have no operand for a modifier that their encoding has, such as `fi` on DPP16.
    for (argument, slot) in statement.arguments.iter().zip(&choice.slots) {
        if let Some(slot) = slot.filter(|slot| slot.operand.is_none())
            && let (Some(role), Written::Keyword(_, value)) = (slot.extra_role(), argument.value)
        {
            operands.push(Operand { span: argument.span.into(), ..Operand::constant(role, value) });
        }
    }
    add_implicit(statement, choice, &mut operands);

    // DPP has its controls where a literal would be.
    if literal_bytes > 0 && (has_own_literal(opcode) || opcode.class().contains(Class::DPP)) {
        literal_bytes = 0;
    }
    Instruction::new(opcode, operands.into(), Box::default(), choice.form.size + literal_bytes)
}

/// An opcode with a constant of its own counts the literal in its size, and sources share it.
pub(super) fn has_own_literal(opcode: Opcode) -> bool {
    opcode.operands().iter().any(|info| matches!(info.role, Role::Imm | Role::ImmX))
}

fn set_bits(opcode: Opcode, operands: &mut [Operand], role: Option<Role>, bits: i64) {
    if let Some(position) = role.and_then(|role| opcode.position(role))
        && let Value::Immediate(value) = &mut operands[position].value
    {
        *value |= bits;
    }
}

/// An accumulator, or the old value that part of a result keeps, is the destination read again.
fn repeat_destinations(opcode: Opcode, operands: &mut [Operand]) {
    for (position, info) in opcode.operands().iter().enumerate() {
        let (origin, operand) =
            (operands[usize::from(info.tied_to.unwrap_or(0))], &mut operands[position]);
        let is_unwritten = !info.banks.is_empty() && operand.span.get() == Span::default();
        if is_unwritten && origin.register().is_some() {
            *operand = Operand { role: info.role, access: access(info), ..origin };
        } else if operand.value != origin.value {
            // LLVM ties the addend of a WMMA, but assembly may name another.
            operand.access -= Access::TIED;
        }
    }
}

/// MIR keeps `op_sel`, `neg_lo` and their like in the modifiers of each source.
fn select_halves(statement: &Statement, opcode: Opcode, operands: &mut [Operand]) {
    let list = |keyword| statement.modifier(keyword).map(|(bits, _)| bits);
    let class = opcode.class();
    let is_packed = class.contains(Class::PACKED) && opcode.position(Role::OpSelHi).is_some();
    let op_sel = list(Keyword::OpSel).unwrap_or(0);
    let op_sel_hi = list(Keyword::OpSelHi).unwrap_or(-i64::from(is_packed));
    let (neg_lo, neg_hi) = (list(Keyword::NegLo).unwrap_or(0), list(Keyword::NegHi).unwrap_or(0));
    let is_high = |operand: &Operand, bit: usize| match operand.register() {
        Some(register) if register.is_half() => register.is_high_half(),
        _ => op_sel >> bit & 1 == 1,
    };
    let mut count = 0;
    for (index, role) in Role::SOURCES.into_iter().enumerate() {
        let Some(position) = opcode.position(role) else { continue };
        let high = OP_SEL * i64::from(is_high(&operands[position], index));
        let listed = [(op_sel_hi, OP_SEL_HI), (neg_lo, NEG), (neg_hi, NEG_HI)];
        let bits =
            listed.into_iter().fold(high, |all, (list, bit)| all | (bit * (list >> index & 1)));
        set_bits(opcode, operands, role.modifiers(), bits);
        count = index + 1;
    }
    if !class.contains(Class::VOP3P)
        && let Some(position) = opcode.position(Role::Vdst)
        && is_high(&operands[position], count)
    {
        set_bits(opcode, operands, Some(Role::Src0Modifiers), DST_OP_SEL);
    }
}

/// With `compr`, assembly writes each register twice, once for each half.
fn enable_channels(opcode: Opcode, operands: &mut [Operand]) {
    let (Some(first), Some(compr)) = (opcode.position(Role::Src0), opcode.position(Role::Compr))
    else {
        return;
    };
    let is_compressed = operands[compr].immediate() == Some(1);
    let sources = &mut operands[first..first + 4];
    if is_compressed {
        sources[1] = Operand { role: Role::Src1, ..sources[2] };
        sources[2] = Operand::new(Role::Src2, Access::empty(), Value::Opaque);
        sources[3] = Operand::new(Role::Src3, Access::empty(), Value::Opaque);
    }
    let enabled = sources.iter().enumerate().filter(|(_, source)| source.register().is_some());
    let mask =
        enabled.map(|(index, _)| if is_compressed { 3 << (2 * index) } else { 1 << index }).sum();
    set_bits(opcode, operands, Some(Role::En), mask);
}

fn add_implicit(statement: &Statement, choice: &Choice, operands: &mut Vec<Operand>) {
    let opcode = choice.form.opcode();
    // The `vcc` of an `_e32` form is written, the result before the carry in, though it is implicit.
    let pairs = statement.arguments.iter().zip(&choice.slots);
    let mut tokens = pairs
        .filter_map(|(argument, slot)| match argument.value {
            Written::Register(register) if (*slot)?.operand.is_none() => {
                Some((register, argument.span))
            }
            _ => None,
        })
        .peekable();
    let writes = opcode.implicit_writes().iter().map(|&register| (register, Access::WRITE));
    let reads = opcode.implicit_reads().iter().map(|&register| (register, Access::READ));
    for (register, access) in writes.chain(reads) {
        let register = if register == Register::VCC { statement.target.vcc() } else { register };
        let span = tokens
            .next_if(|(token, _)| *token == register)
            .map_or(Span::default(), |(_, span)| span);
        let operand =
            Operand::new(Role::Unnamed, access | Access::IMPLICIT, Value::Register(register));
        operands.push(Operand { span: span.into(), ..operand });
    }
    if opcode.class().contains(Class::SDWA) {
        let value = |role| operands[opcode.position(role)?].immediate();
        if value(Role::DstUnused) == Some(PRESERVE_UNUSED)
            && value(Role::DstSel) != Some(WHOLE_DWORD)
        {
            let access = Access::READ | Access::IMPLICIT | Access::TIED;
            operands.push(Operand { role: Role::Unnamed, access, ..operands[0] });
        }
    }
}
