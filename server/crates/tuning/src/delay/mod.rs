//! `s_delay_alu`: a hint that lets the hardware run another wave instead of stalling the ALU.

mod encode;
mod hint;
mod pipeline;
mod update;

use std::cell::LazyCell;

use amdgpu_isa::Role;
use amdgpu_program::{Edit, Example, Finding, Fix, Function, Rule, Severity, Value};

pub use hint::is_hint;
use hint::{Dependency, Hint, Needs, Producer};
pub use update::{keep_delay_hints, recompute};

use crate::editable::Editable;

pub static STALE: Rule = Rule {
    code: "perf/delay-alu",
    severity: Severity::Hint,
    explanation: "An `s_delay_alu` names a dependency that its instruction does not have. The result \
        is still right, but the wave waits for nothing, or stalls the ALU where it could have let \
        another wave run.",
    targets: "gfx11, gfx12, gfx1250",
    source: "LLVM, AMDGPUInsertDelayAlu",
    example: Example {
        options: "--target gfx1100 --select perf/delay-alu",
        bad: "v_mov_b32 v0, 0\nv_mov_b32 v1, 0\ns_delay_alu instid0(VALU_DEP_1)\nv_add_f32 v2, v0, v0",
        good: "v_mov_b32 v0, 0\nv_mov_b32 v1, 0\ns_delay_alu instid0(VALU_DEP_2)\nv_add_f32 v2, v0, v0",
    },
};

/// The hints that no longer match the code.
pub fn stale(function: &Function, editable: &Editable) -> Vec<Finding> {
    let needs = LazyCell::new(|| pipeline::needs(function));
    let check = |at: usize| {
        let hint = Hint::of(function.instruction(at)).filter(|_| editable.is_free(at))?;
        let (dependency, consumer) =
            hint.consumers(function, at).find(|&(dependency, consumer)| {
                !consumer.is_some_and(|consumer| pipeline::is_real(function, consumer, dependency))
            })?;
        let origin = function.statements[at].origin;
        let finding = match consumer.map(|consumer| function.statements[consumer].origin) {
            Some(consumer) => Finding::new(&STALE, origin, mismatch(dependency, consumer.line + 1))
                .with_related(consumer, "the instruction that it delays"),
            None => Finding::new(
                &STALE,
                origin,
                format!("no instruction is left for {dependency} to delay"),
            ),
        };
        Some(finding.with_fix(correct(function, at, &needs, editable)))
    };
    (0..function.statements.len()).filter_map(check).collect()
}

fn mismatch(dependency: Dependency, line: u32) -> String {
    let producer = match dependency.producer() {
        Producer::Valu(1) => "the last VALU instruction".to_owned(),
        Producer::Valu(back) => format!("the VALU instruction {back} back"),
        Producer::Trans(1) => "the last transcendental instruction".to_owned(),
        Producer::Trans(back) => format!("the transcendental instruction {back} back"),
        Producer::Salu | Producer::Other => "a SALU instruction just before".to_owned(),
    };
    format!("{dependency} delays line {line}, which uses no result of {producer}")
}

/// Makes one hint serve the first instructions after it that need one, up to the next hint.
fn correct(function: &Function, at: usize, needs: &[Needs], editable: &Editable) -> Fix {
    let end =
        editable.stretches(at..needs.len().min(at + 16)).next().map_or(at, |stretch| stretch.end);
    let own = hint::issued_after(function, at)
        .take_while(|&next| next < end && !is_hint(function.instruction(next)));
    let mut waiting =
        own.enumerate().filter(|&(_, next)| !needs[next].is_empty() && editable.is_open(next));
    let Some((distance, first)) = waiting.next() else {
        return Fix::safe(vec![Edit::Delete { at }]);
    };
    let hint = Hint::new(needs[first]);
    let both =
        waiting.next().and_then(|(further, second)| hint.with(further - distance, needs[second]));
    let value = Value::Immediate(both.unwrap_or(hint).bits());
    let mut edits = vec![Edit::SetOperand { at, role: Role::Simm16, value }];
    edits.extend((distance > 0).then_some(Edit::Move { at, before: first }));
    Fix::safe(edits).titled("Correct this s_delay_alu")
}
