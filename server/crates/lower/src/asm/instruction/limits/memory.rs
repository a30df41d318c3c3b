//! Limits on the offsets, cache policies and data registers of memory instructions.

use std::ops::RangeInclusive;

use amdgpu_isa::cache_policy::{
    BYPASS, DLC, FOR_ATOMICS, FOR_STORES, HINT, RETURN, SCALE_OFFSET, SCOPE,
};
use amdgpu_isa::{Class, Feature, Generation, Keyword, Role};

use super::super::modifier::returning;
use super::super::rules::MODIFIER;
use super::{Checked, Subject};

pub(super) fn check(subject: &Subject) -> Checked {
    offset(subject)?;
    data_banks(subject)?;
    let (target, gds) = (subject.target, subject.statement.modifier(Keyword::Gds));
    if subject.is(Class::GWS) && gds.is_some_and(|(is_set, _)| is_set == 0) {
        return subject.reject_modifier(Keyword::Gds, "GWS instructions always use GDS");
    }
    if !subject.is(Class::GWS)
        && subject.instruction.immediate(Role::Gds) == Some(1)
        && !target.has(Feature::Gds)
    {
        return subject.reject_modifier(Keyword::Gds, format!("{} has no GDS", target.processor));
    }
    let is_buffer_store = subject.is(Class::MUBUF | Class::MTBUF) && subject.is(Class::STORE);
    if is_buffer_store && subject.statement.modifier(Keyword::Tfe).is_some() {
        return subject.reject_modifier(Keyword::Tfe, "a store has no result for `tfe` to extend");
    }
    if subject.is(Class::TENSOR_CNT) && subject.value(Keyword::R128) != 0 {
        return subject.reject_modifier(Keyword::R128, "a tensor instruction takes no `r128`");
    }
    match subject.instruction.operand(Role::Cpol) {
        None => Ok(()),
        Some(_) if target.generation() >= Generation::Gfx12 => temporal_hint(subject),
        Some(_) => cache_bits(subject),
    }
}

fn signed(bits: u32) -> RangeInclusive<i64> {
    -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
}

fn unsigned(bits: u32) -> RangeInclusive<i64> {
    0..=(1 << bits) - 1
}

fn offset_range(subject: &Subject) -> RangeInclusive<i64> {
    let generation = subject.target.generation();
    let is_buffer = subject.is(Class::MUBUF | Class::MTBUF | Class::BUFFER_SMEM);
    let flat_bits = if generation == Generation::Gfx10 { 12 } else { 13 };
    match generation {
        _ if subject.is(Class::DS) => unsigned(16),
        Generation::Gfx12 | Generation::Gfx125 if is_buffer => unsigned(23),
        Generation::Gfx12 | Generation::Gfx125 => signed(24),
        // The hardware has 12 bits, but the assembler drops the rest without a word.
        _ if subject.is(Class::MUBUF | Class::MTBUF) => unsigned(16),
        _ if subject.is(Class::GLOBAL | Class::SCRATCH) => signed(flat_bits),
        _ if subject.is(Class::FLAT) && generation < Generation::Gfx9 => 0..=0,
        _ if subject.is(Class::FLAT) => unsigned(flat_bits - 1),
        Generation::Gfx6 | Generation::Gfx7 => unsigned(32),
        _ if is_buffer || generation == Generation::Gfx8 => unsigned(20),
        _ => signed(21),
    }
}

fn offset(subject: &Subject) -> Checked {
    let Some(offset) = subject.instruction.immediate(Role::Offset) else { return Ok(()) };
    let range = offset_range(subject);
    if range.contains(&offset) {
        return Ok(());
    }
    let (processor, (min, max)) = (subject.target.processor, range.into_inner());
    let message = match max {
        0 => format!("a flat instruction has no offset on {processor}"),
        _ => format!("the offset must be {min} to {max} on {processor}, not {offset}"),
    };
    subject.reject(&MODIFIER, subject.span(Role::Offset), message)
}

/// One bit of the encoding says whether all the data is in AGPRs.
fn data_banks(subject: &Subject) -> Checked {
    let roles = [Role::Vdst, Role::Vdata, Role::Data0, Role::Data1];
    let operands = subject.instruction.operands().iter().filter(|it| roles.contains(&it.role));
    let mut data = operands.filter_map(|operand| Some((operand.role, operand.register()?.bank())));
    let Some((first_role, first)) = data.next() else { return Ok(()) };
    if let Some((role, _)) = data.find(|(_, bank)| *bank != first) {
        return subject
            .reject_operand(role, "the data and the result must be all VGPRs or all AGPRs");
    }
    if first == amdgpu_isa::Bank::Agpr && !subject.target.has(Feature::Gfx90aInsts) {
        let message = format!("{} cannot load or store AGPRs", subject.target.processor);
        return subject.reject_operand(first_role, message);
    }
    Ok(())
}

fn cache_bits(subject: &Subject) -> Checked {
    let bits = subject.value(Keyword::Cache);
    let returning = if subject.is(Class::SMEM) { "glc" } else { returning(subject.target) };
    let message = if subject.is(Class::SMEM)
        && bits != 0
        && subject.target.generation() < Generation::Gfx8
    {
        "a scalar load has no cache policy before gfx8".to_owned()
    } else if subject.is(Class::SMEM) && bits & !(RETURN | DLC) != 0 {
        "a scalar memory instruction takes only `glc` and `dlc`".to_owned()
    } else if subject.is(Class::ATOMIC_RETURN) && !subject.is(Class::IMAGE) && bits & RETURN == 0 {
        format!("an atomic with a destination needs `{returning}`")
    } else if subject.is(Class::ATOMIC_NO_RETURN) && bits & RETURN != 0 {
        format!("an atomic with `{returning}` needs a destination")
    } else {
        return Ok(());
    };
    subject.reject_modifier(Keyword::Cache, message)
}

fn temporal_hint(subject: &Subject) -> Checked {
    let bits = subject.value(Keyword::Cache);
    let has = |role| subject.register(role).is_some();
    let can_scale = match subject.is(Class::FLAT) {
        true => has(Role::Vaddr) && (has(Role::Saddr) || subject.is(Class::SCRATCH)),
        false => subject.is(Class::SMEM) && !subject.is(Class::BUFFER_SMEM),
    };
    let family = subject.instruction.opcode().hint_family();
    let prefix = match family {
        FOR_ATOMICS => "TH_ATOMIC",
        FOR_STORES => "TH_STORE",
        _ => "TH_LOAD",
    };
    let must_return = subject.is(Class::ATOMIC_RETURN) && subject.is(Class::FLAT | Class::MUBUF);
    let message = if bits & SCALE_OFFSET != 0 && !can_scale {
        "this address has no offset register for `scale_offset` to scale".to_owned()
    } else if must_return && bits & RETURN == 0 {
        format!("an atomic with a destination needs `{}`", returning(subject.target))
    } else if bits & HINT == 0 {
        return Ok(());
    } else if subject.is(Class::SMEM) && (4..=6).contains(&(bits & HINT)) {
        "a scalar load takes no hint with two parts".to_owned()
    } else if bits & HINT == 3 && (bits & SCOPE == SCOPE) != (bits & BYPASS != 0) {
        "this value of `th` means `BYPASS` with `scope:SCOPE_SYS`, and only then".to_owned()
    } else if bits & family == 0 {
        format!("this instruction takes hints that start with `{prefix}`")
    } else {
        return Ok(());
    };
    subject.reject_modifier(Keyword::Cache, message)
}
