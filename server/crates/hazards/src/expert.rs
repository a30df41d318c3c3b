//! Turns on expert scheduling mode 2 for a kernel.

use std::sync::Arc;

use amdgpu_isa::{Class, Generation, Kind};
use amdgpu_program::{Cancel, Convention, Edit, Fix, Function, Marks, Selection, Statement};

use crate::checker::classes_in;
use crate::counters::set_expert_mode;
use crate::flow::{Memo, Solution};
use crate::model::{Model, Purpose};
use crate::op::{self, HardwareField};
use crate::report;

/// Whether [`enable_expert_mode`] has something to offer. Code that calls out is left alone: the mode must be off there.
pub fn can_enable_expert_mode(function: &Function) -> bool {
    let is_in_the_way = |statement: &Statement| {
        let instruction = &statement.instruction;
        statement.marks.contains(Marks::AFTER_GAP)
            || instruction.is(Class::CALL | Class::RETURN | Class::INDIRECT_BRANCH)
                && op::jumps_indirectly(instruction.opcode())
                && !statement.marks.contains(Marks::RESOLVED)
            || instruction.kind() == Kind::SetReg
                && HardwareField::of(instruction)
                    .is_some_and(|field| field.covers(HardwareField::SCHED_MODE, 1))
    };
    function.target.generation() >= Generation::Gfx12
        && function.convention != Convention::Callable
        && function.virtual_registers.is_empty()
        && !function.statements.is_empty()
        && !function.statements.iter().any(is_in_the_way)
}

/// Sets the mode at the entry, and adds every `va_vdst` and `vm_vsrc` wait that the kernel then needs.
pub fn enable_expert_mode(function: &Function, selection: &Selection) -> Option<Fix> {
    if !can_enable_expert_mode(function) {
        return None;
    }
    let selection = Selection {
        select: vec!["wait/expert".to_owned()],
        ignore: Vec::new(),
        strict: selection.strict,
    };
    let model = Model {
        starts_in_expert_mode: true,
        ..Model::new(function, classes_in(function), &selection, Purpose::Repair)
    };
    let solution = Solution::new(function, model, &mut Memo::default(), &Cancel::default()).ok()?;
    let at = crate::standalone::prologue_length(function).min(function.statements.len() - 1);
    let mut edits = vec![Edit::InsertBefore {
        at,
        instruction: Arc::new(set_expert_mode(true, function.target)),
    }];
    for violations in solution.violations.chunk_by(|one, other| one.at == other.at) {
        let at = violations[0].at as usize;
        let remedy = violations
            .iter()
            .fold(violations[0].remedy, |all, violation| all.and(violation.remedy));
        edits.extend(report::edits(
            remedy,
            at,
            &report::fillers_before(function, at),
            function.target,
        ));
    }
    Some(Fix::safe(edits).titled("Turn on expert scheduling mode 2"))
}
