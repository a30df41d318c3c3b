//! Fits a written constant to the type of an operand.

use amdgpu_isa::source_modifiers::{ABS, NEG};
use amdgpu_isa::{Class, Feature, Form, OperandType, Slot, Takes, Target};

use super::argument::{Argument, Forced, Written};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Constant {
    /// As MIR holds it.
    pub value: i64,
    /// The bytes that it adds to the instruction. Zero if it is inline or has a field of its own.
    pub literal_bytes: u8,
}

/// What LLVM prints for the bf16 constant 1/2π, which would round to the next value up.
const BF16_INVERSE_TWO_PI: f64 = 0.159_154_94;

fn fits(value: i64, bits: u32) -> bool {
    bits == 64 || (-(1 << (bits - 1))..1 << bits).contains(&value)
}

/// Rounds to a narrower float. `None` if it overflows, or underflows inexactly.
fn narrow(value: f64, exponent_bits: i32, fraction_bits: i32) -> Option<i64> {
    let bias = (1 << (exponent_bits - 1)) - 1;
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(1 - bias);
    let scaled = value.abs() * 2f64.powi(fraction_bits - exponent);
    let rounded = scaled.round_ties_even();
    // The leading bit of a normal number carries into the exponent.
    let magnitude =
        (i64::from(exponent + bias - 1) << fraction_bits).saturating_add(rounded as i64);
    let overflows = magnitude >= ((1 << exponent_bits) - 1) << fraction_bits;
    let underflows = magnitude < 1 << fraction_bits && rounded != scaled;
    let sign = i64::from(value.is_sign_negative()) << (exponent_bits + fraction_bits);
    (!overflows && !underflows).then_some(sign | magnitude)
}

fn float_bits(value: f64, value_type: OperandType) -> Option<i64> {
    use OperandType::*;
    match value_type {
        I64 | F64 | Literal64 => Some(value.to_bits() as i64),
        Bf16 | V2Bf16 if value == BF16_INVERSE_TWO_PI => Some(0x3e22),
        Bf16 | V2Bf16 => narrow(value, 8, 7),
        F16 | V2F16 | V2F16Splat | V2F16Literal | Literal16 => narrow(value, 5, 10),
        I16 => narrow(value, 5, 10).and(narrow(value, 8, 23)),
        _ => narrow(value, 8, 23),
    }
}

/// In the order of their codes.
pub(super) fn inline_floats(value_type: OperandType) -> [f64; 9] {
    let inverse_two_pi = match value_type.constant_bits() {
        64 => 0.159_154_943_091_895_32,
        _ => BF16_INVERSE_TWO_PI,
    };
    [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, inverse_two_pi]
}

/// The float that is written for an inline constant that is no integer.
pub(in crate::asm) fn inline_float(value: i64, value_type: OperandType) -> Option<f64> {
    let floats = inline_floats(value_type);
    let bits = |float| float_bits(float, value_type).map(|bits| canonical(bits, value_type));
    floats.into_iter().find(|&float| bits(float) == Some(canonical(value, value_type)))
}

/// Negates or clears the sign of a constant whose operand has no bits for that.
fn fold(argument: &Argument, bits: u32) -> Written {
    let (abs, neg) = (argument.modifiers & ABS != 0, argument.modifiers & NEG != 0);
    match argument.value {
        Written::Float(value) => {
            let value = if abs { value.abs() } else { value };
            Written::Float(if neg { -value } else { value })
        }
        Written::Integer(value) if (abs || neg) && fits(value, bits) => {
            let sign = 1 << (bits - 1);
            let value = value & (u64::MAX >> (64 - bits)) as i64;
            Written::Integer(value & !(sign * i64::from(abs)) ^ (sign * i64::from(neg)))
        }
        other => other,
    }
}

/// `None` if the slot does not take the argument's value.
pub(super) fn fit(
    argument: &Argument,
    form: &Form,
    slot: &Slot,
    target: Target,
) -> Option<Constant> {
    use OperandType::*;
    let value_type = form.operand(slot)?.value_type;
    if matches!(value_type, Other | Register | Immediate | Branch | Modifiers) {
        let value = field(argument.value, slot.takes).filter(|_| argument.modifiers == 0)?;
        let value = if value_type == Branch { i64::from(value as i16) } else { value };
        return Some(Constant { value, literal_bytes: 0 });
    }
    let bits = value_type.constant_bits();
    let is_folded = argument.modifiers != 0 && !slot.takes.intersects(Takes::NEG | Takes::SEXT);
    let written = if is_folded { fold(argument, bits) } else { argument.value };
    let value = match written {
        Written::Float(value) => float_bits(value, value_type)?,
        Written::Integer(value) if fits(value, bits) => value,
        _ => return None,
    };
    let is_integer = matches!(written, Written::Integer(_));
    let is_inline = argument.forced.is_none() && value_type.is_inline(value, target.processor);
    if is_inline && !is_folded {
        let value = canonical(value, value_type);
        return slot.takes.contains(Takes::INLINE).then_some(Constant { value, literal_bytes: 0 });
    }
    // The assembler takes an integer for the high half of a double, where it cannot find the sign.
    let is_ambiguous = is_integer && value_type == F64 && argument.modifiers & (NEG | ABS) != 0;
    let has_no_encoding = !is_integer && value_type == I64;
    if !slot.takes.contains(Takes::LITERAL) || is_ambiguous || has_no_encoding {
        return None;
    }
    let constant = match bits {
        _ if is_inline => Constant { value: canonical(value, value_type), literal_bytes: 0 },
        64 => wide_literal(argument, value, value_type, form, target)?,
        _ => Constant { value: canonical(value, value_type), literal_bytes: 4 },
    };
    Some(constant)
}

/// One spelling for equal bits, so that `-1` and `0xffffffff` are one literal.
fn canonical(value: i64, value_type: OperandType) -> i64 {
    match value_type.constant_bits() {
        16 if value_type != OperandType::I16 && !(-16..0).contains(&(value as i16)) => {
            value & 0xffff
        }
        16 if value_type != OperandType::I16 => i64::from(value as i16),
        64 => value,
        _ => i64::from(value as i32),
    }
}

/// A 32-bit literal is the low half of an integer, or the high half of a double.
fn wide_literal(
    argument: &Argument,
    value: i64,
    value_type: OperandType,
    form: &Form,
    target: Target,
) -> Option<Constant> {
    let (is_integer, is_double) =
        (matches!(argument.value, Written::Integer(_)), value_type != OperandType::I64);
    let has_wide = target.has(Feature::BitLiterals64);
    let can_be_wide = has_wide && !form.opcode().class().intersects(Class::VOP3 | Class::VOP3P);
    let is_exact = fits(value, 32) || has_wide && is_double && value as u32 == 0;
    // The assembler only warns when it drops the low half of a float.
    if is_integer && !can_be_wide && !is_exact {
        return None;
    }
    let is_high_half =
        is_double && is_integer && fits(value, 32) && argument.forced != Some(Forced::Literal64);
    let value = if is_high_half { value << 32 } else { value };
    let needs_wide = if is_double { value as u32 != 0 } else { !(0..1 << 31).contains(&value) };
    let is_wide = can_be_wide && (needs_wide || argument.forced.is_some());
    Some(match is_wide {
        true => Constant { value, literal_bytes: 8 },
        false => {
            Constant { value: if is_double { value >> 32 << 32 } else { value }, literal_bytes: 4 }
        }
    })
}

/// A number that goes in a field of the instruction, such as `simm16` or an offset.
fn field(written: Written, takes: Takes) -> Option<i64> {
    let value = match written {
        Written::Integer(value) => value,
        Written::Float(value) if takes.contains(Takes::FLOAT) => value.to_bits() as i64,
        _ => return None,
    };
    let is_in_range = match takes {
        takes if takes.contains(Takes::WIDE | Takes::INLINE) => true,
        takes if takes.contains(Takes::WIDE) => (256..1 << 32).contains(&value),
        takes if takes.contains(Takes::NEGATIVE) => fits(value, 16),
        takes if takes.contains(Takes::LITERAL) => (0..1 << 16).contains(&value),
        takes => takes.contains(Takes::INLINE) && (0..256).contains(&value),
    };
    is_in_range.then_some(value)
}
