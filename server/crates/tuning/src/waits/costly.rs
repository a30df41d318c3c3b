//! Waits that are needed, but come so soon after their producer that the wave stalls for its whole latency.

use std::ops::Range;

use amdgpu_hazards::Prover;
use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Kind, Register, Role};
use amdgpu_program::{
    Cancel, Cancelled, Edit, Example, Finding, Fix, Function, Rule, Severity, Statement, Value,
};

use super::ordering;
use crate::editable::Editable;
use crate::proofs::Proofs;
use crate::{effects, motion};

pub static COSTLY: Rule = Rule {
    code: "perf/costly-wait",
    severity: Severity::Hint,
    explanation: "A wait or nop is needed, but follows its producer at once, so the wave stalls. \
        Independent instructions can fill the gap: the fix moves them there, and keeps the wait. A \
        wait for memory is reported only where there is something to move.",
    targets: "all",
    source: "LLVM's scheduling models; llvm/llvm-project pull request 198475",
    example: Example {
        options: "--target gfx942 --select perf/costly-wait",
        bad: "v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, v[0:3]\ns_nop 3\nv_mov_b32 v6, v0\nv_mov_b32 v7, 0",
        good: "v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, v[0:3]\nv_mov_b32 v7, 0\ns_nop 2\nv_mov_b32 v6, v0",
    },
};

/// How far ahead independent instructions are looked for.
const REACH: usize = 32;
/// The most instructions that one fix moves.
const MOST: usize = 16;

struct Stall {
    producer: usize,
    /// What the wait is for, unless it is a nop.
    counter: Option<Counter>,
    /// How many instructions would fill it.
    room: usize,
    /// Whether it is worth a hint where nothing can fill it.
    is_notable: bool,
}

impl Stall {
    fn cost(&self, function: &Function, at: usize) -> String {
        let Statement { instruction: producer, origin, .. } = &function.statements[self.producer];
        let (name, line) = (producer.opcode().mnemonic().unwrap_or_default(), origin.line + 1);
        let Some(counter) = self.counter else {
            let states = function.instruction(at).wait_states(function.target);
            return format!(
                "the wave idles for {states} wait states after {name} on line {line}; independent instructions would count as well"
            );
        };
        let (field, cycles) = (counter.name(function.target), producer.opcode().latency());
        match counter {
            _ if effects::counts_memory(counter) => format!(
                "{field}(0) follows {name} on line {line} at once, so nothing hides the latency of memory"
            ),
            Counter::VaVcc => format!(
                "{field}(0) stalls for the {cycles} cycles of {name} on line {line}, where the hardware could otherwise forward vcc"
            ),
            _ => format!("{field}(0) stalls for the {cycles} cycles of {name} on line {line}"),
        }
    }
}

/// `is_taken` tells the statements that another fix changes.
pub fn find(
    function: &Function,
    editable: &Editable,
    is_taken: &[bool],
    proofs: &mut Proofs,
    cancel: &Cancel,
) -> Result<Vec<Finding>, Cancelled> {
    if !(0..function.statements.len()).any(|at| is_wait(function, at)) {
        return Ok(Vec::new());
    }
    let stalls = proofs.beside(|| stalls(function, editable, is_taken, cancel))?;
    let (mut findings, mut filled_until) = (Vec::new(), 0);
    for (at, stall, fillers) in stalls {
        cancel.check()?;
        let fillers = if at < filled_until { Vec::new() } else { fillers };
        if fillers.is_empty() && !stall.is_notable || proofs.prover().allows(&[Edit::Delete { at }])
        {
            continue;
        }
        let fill = fill(function, at, fillers, proofs.prover());
        if fill.is_none() && !stall.is_notable {
            continue;
        }
        let mut finding =
            Finding::new(&COSTLY, function.statements[at].origin, stall.cost(function, at))
                .with_related(function.statements[stall.producer].origin, "the producer");
        if let Some((end, fix)) = fill {
            filled_until = end;
            finding.fixes.push(fix);
        }
        findings.push(finding);
    }
    Ok(findings)
}

fn is_wait(function: &Function, at: usize) -> bool {
    matches!(function.instruction(at).kind(), Kind::Wait(_) | Kind::Nop)
}

/// The waits and nops that may be worth a hint, each with the statements that could fill its stall.
fn stalls(
    function: &Function,
    editable: &Editable,
    is_taken: &[bool],
    cancel: &Cancel,
) -> Result<Vec<(usize, Stall, Vec<usize>)>, Cancelled> {
    let is_wait = |at| is_wait(function, at);
    let mut stalls = Vec::new();
    for stretch in editable.stretches(0..function.statements.len()) {
        for at in stretch.clone().filter(|&at| is_wait(at) && editable.is_free(at) && !is_taken[at])
        {
            let Some(stall) = stall(function, stretch.start..at) else { continue };
            cancel.check()?;
            // A lesser stall leaves what lies beyond the next wait to fill that one.
            let is_next_stall = |next| !stall.is_notable && is_wait(next) && !is_wait(next - 1);
            let limit = stretch.end.min(at + REACH);
            let end = (at + 1..limit).find(|&next| is_taken[next] || is_next_stall(next));
            let fillers =
                fillers(function, &stall, stretch.start, at..end.unwrap_or(limit), editable);
            if stall.is_notable || !fillers.is_empty() {
                stalls.push((at, stall, fillers));
            }
        }
    }
    Ok(stalls)
}

/// The stall of the wait or nop that follows `before`.
fn stall(function: &Function, before: Range<usize>) -> Option<Stall> {
    let (target, wait) = (function.target, function.instruction(before.end));
    let is_code = |&at: &usize| {
        !function.instruction(at).is_silent() && !crate::delay::is_hint(function.instruction(at))
    };
    let at = before.rev().take(REACH).find(is_code)?;
    let producer = function.instruction(at);
    producer.opcode().mnemonic()?;
    if wait.kind() == Kind::Nop {
        let states = wait.wait_states(target);
        let is_notable = producer.opcode().passes() > 0;
        let stall =
            Stall { producer: at, counter: None, room: usize::from(states) - 1, is_notable };
        return (states > 1
            && producer.is(Class::VALU | Class::SALU)
            && !ordering::is_idle(producer))
        .then_some(stall);
    }
    let waits = wait.waits(target);
    let (counter, _) =
        waits.iter().find(|&(counter, count)| count == 0 && raises(function, at, counter))?;
    let is_memory = effects::counts_memory(counter);
    let cycles = usize::from(producer.opcode().latency());
    let room = if is_memory { MOST } else { cycles.saturating_sub(1) };
    Some(Stall {
        producer: at,
        counter: Some(counter),
        room,
        is_notable: !is_memory && counter != Counter::SaSdst,
    })
}

/// Whether a wait for the counter waits for the instruction's result.
fn raises(function: &Function, at: usize, counter: Counter) -> bool {
    let instruction = function.instruction(at);
    let writes = |test: fn(Register) -> bool| instruction.writes().any(test);
    let is_valu = instruction.is(Class::VALU);
    match counter {
        Counter::VaVcc => is_valu && writes(|one| one.overlaps(Register::VCC)),
        Counter::VaSdst => is_valu && writes(|one| one.is_scalar() && !one.overlaps(Register::VCC)),
        Counter::VaVdst => is_valu && writes(Register::is_vector),
        Counter::SaSdst => instruction.is(Class::SALU) && writes(Register::is_scalar),
        _ => {
            !instruction.is(Class::STORE)
                && writes(|_| true)
                && ordering::raised(function, at) & ordering::bit(counter) != 0
        }
    }
}

/// The statements that can move up to just before the first of `range`.
fn fillers(
    function: &Function,
    stall: &Stall,
    start: usize,
    range: Range<usize>,
    editable: &Editable,
) -> Vec<usize> {
    if !range.clone().skip(1).any(|at| effects::is_arithmetic(function.instruction(at))) {
        return Vec::new();
    }
    // Earlier uses show which registers have already arrived.
    let context = start.max(stall.producer.saturating_sub(REACH / 2));
    let graph = editable.graph(context..range.end);
    let mut is_blocked = vec![true; range.start + 1 - context];
    let mut fillers = Vec::new();
    for at in range.start + 1..range.end {
        let instruction = function.instruction(at);
        let is_in_the_way = |node: usize| context + node >= stall.producer && is_blocked[node];
        let can_move = fillers.len() < stall.room.min(MOST)
            && editable.is_free(at)
            && effects::is_arithmetic(instruction)
            && !stall.counter.is_some_and(|counter| raises(function, at, counter))
            && !graph.predecessors(at - context).any(is_in_the_way);
        is_blocked.push(!can_move);
        fillers.extend(can_move.then_some(at));
    }
    fillers
}

/// Moves as many of the first fillers as make no hazard, and tells where the change ends.
fn fill(
    function: &Function,
    at: usize,
    mut fillers: Vec<usize>,
    prover: &mut Prover,
) -> Option<(usize, Fix)> {
    let wait = function.instruction(at);
    loop {
        let end = fillers.last()? + 1;
        let mut edits: Vec<_> =
            fillers.iter().map(|&filler| Edit::Move { at: filler, before: at }).collect();
        motion::repair_kills(function, at..end, &mut edits);
        if wait.kind() == Kind::Nop {
            let count = i64::from(wait.wait_states(function.target)) - 1 - fillers.len() as i64;
            edits.push(Edit::SetOperand { at, role: Role::Simm16, value: Value::Immediate(count) });
        }
        if prover.accept(&edits) {
            let title = match fillers.len() {
                1 => "Move 1 independent instruction into the gap".to_owned(),
                count => format!("Move {count} independent instructions into the gap"),
            };
            return Some((end, Fix::safe(edits).titled(title)));
        }
        fillers.truncate(fillers.len() / 2);
    }
}
