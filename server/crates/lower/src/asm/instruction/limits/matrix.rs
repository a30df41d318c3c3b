//! Limits on matrix instructions and on moves to their accumulators.

use amdgpu_isa::{Class, Feature, Keyword, Kind, Role};

use super::scalars::uses_bus;
use super::{Checked, Subject};

pub(super) fn check(subject: &Subject) -> Checked {
    if !subject.is(Class::MAI | Class::WMMA | Class::SWMMAC) {
        return Ok(());
    }
    let (target, opcode) = (subject.target, subject.instruction.opcode());
    if subject.instruction.kind() == Kind::AccWrite
        && !target.has(Feature::Gfx90aInsts)
        && subject.register(Role::Src0).is_some_and(uses_bus)
    {
        return subject.reject_operand(Role::Src0, "gfx908 cannot move an SGPR to an AGPR");
    }
    if target.has(Feature::MfmaInlineLiteralBug)
        && subject.instruction.immediate(Role::Src2).is_some()
    {
        let message = format!("on {}, the accumulator cannot be a constant", target.processor);
        return subject.reject_operand(Role::Src2, message);
    }
    if subject.value(Keyword::Blgp) > 7 {
        return subject
            .reject_modifier(Keyword::Blgp, "`neg` has one element for each of 3 sources");
    }
    let has_narrow_keys = opcode.position(Role::IndexKey8bit).is_some();
    if !has_narrow_keys && subject.value(Keyword::IndexKey) > 1 {
        return subject.reject_modifier(Keyword::IndexKey, "here `index_key` must be 0 or 1");
    }
    // The F8F6F4 forms are the MFMAs that reuse `cbsz` and `blgp` as formats, and so lack `abid`.
    if opcode.position(Role::Blgp).is_some() && opcode.position(Role::Abid).is_none() {
        input_size(subject, Role::Src0, Keyword::Cbsz, 1)?;
        return input_size(subject, Role::Src1, Keyword::Blgp, 1);
    }
    if opcode.position(Role::MatrixAFmt).is_some() {
        input_size(subject, Role::Src0, Keyword::MatrixAFmt, 2)?;
        return input_size(subject, Role::Src1, Keyword::MatrixBFmt, 2);
    }
    match (subject.register(Role::Vdst), subject.register(Role::Src2)) {
        (Some(result), Some(addend))
            if subject.is(Class::MAI)
                && result.count() > 4
                && result != addend
                && result.overlaps(addend) =>
        {
            let message = format!("{addend} must be the destination, or clear of it");
            subject.reject_operand(Role::Src2, message)
        }
        _ => Ok(()),
    }
}

/// An input takes one register, or `scale` of them, for each bit of its elements.
fn input_size(subject: &Subject, role: Role, format: Keyword, scale: u32) -> Checked {
    let bits = match subject.value(format) {
        2 | 3 => 6,
        4 => 4,
        _ => 8,
    };
    match subject.register(role) {
        Some(register) if register.count() != bits * scale => {
            let (name, count) = (format.name(), bits * scale);
            let message =
                format!("`{name}` selects {bits}-bit elements, which take {count} registers");
            subject.reject_operand(role, message)
        }
        _ => Ok(()),
    }
}
