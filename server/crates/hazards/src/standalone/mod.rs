//! Faults that an instruction has by its form or its place, whatever is in flight.

mod encodings;
mod entry_prologue;
mod export_priority;
mod packed_select;
mod shift64;

use amdgpu_isa::{Class, Generation, Kind};
use amdgpu_program::{Finding, Function, Rule, Statement};

pub use self::entry_prologue::prologue_length;
use crate::op;

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    encodings::RULES.into_iter().chain([
        &entry_prologue::RULE,
        &export_priority::RULE,
        &packed_select::RULE,
        &shift64::RULE,
    ])
}

/// The few statements of a function that these rules must look at.
pub struct Suspects(Vec<usize>);

impl Suspects {
    pub fn of(function: &Function) -> Self {
        let (target, mut suspects) = (function.target, Vec::new());
        let has_faulty_encodings = target.generation() >= Generation::Gfx10;
        for (at, Statement { instruction, .. }) in function.statements.iter().enumerate() {
            let is_suspect = match instruction.kind() {
                Kind::SetPriority => true,
                Kind::PackedArithmetic32 => packed_select::is_faulty(instruction, target),
                Kind::Shift64 => shift64::is_suspect(instruction, target),
                _ => {
                    instruction.is(Class::EXP)
                        || has_faulty_encodings && encodings::finding(function, at).is_some()
                }
            };
            if is_suspect {
                suspects.push(at);
            }
        }
        Self(suspects)
    }

    pub fn findings(&self, function: &Function) -> Vec<Finding> {
        let mut findings = Vec::from_iter(entry_prologue::finding(function));
        findings.extend(export_priority::findings(function, &self.0));
        findings.extend(shift64::findings(function, &self.0));
        findings.extend(self.0.iter().filter_map(|&at| encodings::finding(function, at)));
        findings.extend(self.0.iter().filter_map(|&at| packed_select::finding(function, at)));
        findings
    }
}

/// Whether a statement is part of a fixed sequence that a rewrite must leave alone.
pub fn pins(function: &Function, at: usize) -> bool {
    let before = (0..at)
        .rev()
        .map(|before| function.instruction(before))
        .find(|instruction| !op::is_filler(instruction));
    let ends_export_sequence = export_priority::applies(function)
        && before.is_some_and(|before| before.kind() == Kind::SetPriority);
    at < prologue_length(function)
        || ends_export_sequence && op::is_filler(function.instruction(at))
}
