//! gfx11.5: a shader must run at a raised priority, and drop it after each run of exports.

use std::sync::Arc;

use amdgpu_isa::waits::{Counter, Packing, Waits};
use amdgpu_isa::{Class, Feature, Kind, Role, Target};
use amdgpu_program::{
    Convention, Edit, Finding, Fix, Function, Instruction, Language, Operand, Rule, Value,
};

use crate::demand::rule;

pub static RULE: Rule = rule!("hazard/export-priority", Error, "gfx11.5, gfx11-generic",
    "A shader exports without the priority sequence that these processors need. It must run at priority 2 or more from its \
     entry. After each run of exports it needs `s_setprio 0`, a wait for them, two `s_nop 0` and `s_setprio 2`; before \
     `s_endpgm`, only the first and the nops.",
    "LLVM `GCNHazardRecognizer::fixRequiredExportPriority`",
    "--target gfx1150": "s_setprio 2" "exp mrt0 v0, v0, v0, v0 done" ["s_setprio 0" "s_nop 0" "s_nop 0"] "s_endpgm");

const NORMAL: i64 = 2;
const HIGHEST: i64 = 3;

/// Assembly does not name its calling convention, but only a graphics shader exports.
pub fn applies(function: &Function) -> bool {
    function.target.has(Feature::RequiredExportPriority)
        && (function.convention != Convention::Kernel || function.language == Language::Assembly)
}

fn priority(instruction: &Instruction) -> Option<i64> {
    instruction.first_immediate().filter(|_| instruction.kind() == Kind::SetPriority)
}

fn set_priority(priority: i64, target: Target) -> Instruction {
    Instruction::named("S_SETPRIO", target, [Operand::constant(Role::Simm16, priority)])
}

pub fn findings(function: &Function, suspects: &[usize]) -> Vec<Finding> {
    let is_export = |at: usize| {
        function.statements.get(at).is_some_and(|statement| statement.instruction.is(Class::EXP))
    };

    if !applies(function) || !suspects.iter().any(|&at| is_export(at)) {
        return Vec::new();
    }
    let (target, mut findings) = (function.target, Vec::new());
    let mut report = |at: usize, message: &str, title: &str, edits| {
        findings.push(
            Finding::new(&RULE, function.statements[at].origin, message)
                .with_fix(Fix::safe(edits).titled(title)),
        );
    };
    let is_callee = function.convention == Convention::Callable;
    if !is_callee && priority(function.instruction(0)).is_none() {
        let raise =
            Edit::InsertBefore { at: 0, instruction: Arc::new(set_priority(NORMAL, target)) };
        report(
            0,
            "a shader that exports needs priority 2 from its entry, and has 0",
            "Insert s_setprio 2",
            vec![raise],
        );
    }
    for &at in suspects {
        let block = &function.flow.blocks()[function.flow.block_of(at)].statements;
        let next = (at + 1 < block.end).then(|| function.instruction(at + 1));
        if let Some(low) = priority(function.instruction(at))
            .filter(|&low| low < NORMAL && !(low == 0 && at > block.start && is_export(at - 1)))
        {
            let raise = Edit::SetOperand {
                at,
                role: Role::Simm16,
                value: Value::Immediate(HIGHEST.min(low + NORMAL)),
            };
            report(
                at,
                "a shader needs priority 2 or more, except just after its exports",
                "Raise the priority by 2",
                vec![raise],
            );
        }
        if !is_export(at)
            || next.is_some_and(|next| next.is(Class::EXP) || priority(next) == Some(0))
        {
            continue;
        }
        let goes_on = next.is_none_or(|next| next.kind() != Kind::EndProgram);
        let wait = goes_on.then(|| {
            Instruction::wait(
                Packing::Single(Counter::Export),
                Waits::of(Counter::Export, 0),
                target,
            )
        });
        let nop = || Some(Instruction::nop(1, target));
        let sequence = [
            Some(set_priority(0, target)),
            wait,
            nop(),
            nop(),
            goes_on.then(|| set_priority(NORMAL, target)),
        ];
        let edits = sequence
            .into_iter()
            .flatten()
            .map(|instruction| Edit::InsertAfter { at, instruction: Arc::new(instruction) });
        report(
            at,
            "the last export of a run needs s_setprio 0 and two nops after it",
            "Insert the export priority sequence",
            edits.collect(),
        );
    }
    findings
}
