//! Waits and nops that can go, or be weaker, on every path.
//!
//! Each is proved with the earlier ones gone. Waiting longer never makes a hazard, so any subset of the fixes is safe.

use std::cell::LazyCell;

use amdgpu_hazards::Prover;
use amdgpu_isa::waits::{Counter, Packing, Waits};
use amdgpu_isa::{Kind, Role};
use amdgpu_program::{
    Cancel, Cancelled, Edit, Example, Finding, Fix, Function, Rule, Selection, Severity, Value,
};
use foldhash::HashSet;

use super::ordering::{self, Counters, bit};
use crate::editable::Editable;
use crate::proofs::Proofs;
use crate::rounds::{Barren, Key};

pub static WAIT: Rule = Rule {
    code: "perf/redundant-wait",
    severity: Severity::Hint,
    explanation: "A wait can go, or be weaker, on every path. A wait that may serve the memory model \
        or a calling convention is never reported: one that completes a store, or stands around a \
        barrier, atomic, cache operation, message, call or return.",
    targets: "all",
    source: "The wait and hazard rules, strict ones included",
    example: Example {
        options: "--target gfx942 --select perf/redundant-wait",
        bad: "ds_read_b32 v1, v0\nds_read_b32 v2, v0 offset:4\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v3, v1",
        good: "ds_read_b32 v1, v0\nds_read_b32 v2, v0 offset:4\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v3, v1",
    },
};

pub static NOP: Rule = Rule {
    code: "perf/redundant-nop",
    severity: Severity::Hint,
    explanation: "A nop gives more wait states than any rule of any severity needs, on every path.",
    targets: "all",
    source: "The hazard rules, strict ones included",
    example: Example {
        options: "--target gfx942 --select perf/redundant-nop",
        bad: "v_exp_f32 v1, v0\ns_nop 3\nv_mov_b32 v2, v1",
        good: "v_exp_f32 v1, v0\ns_nop 0\nv_mov_b32 v2, v1",
    },
};

/// No rule follows these, so nothing shows that a wait for them is spare.
const UNMODELLED: [Counter; 4] =
    [Counter::Async, Counter::Tensor, Counter::HoldCnt, Counter::VaSsrc];

/// The most statements that are taken out in one trial.
const BATCH: usize = 256;

/// Each finding comes with its statement.
pub fn find(
    function: &Function,
    selection: &Selection,
    editable: &Editable,
    barren: &mut Barren,
    proofs: &mut Proofs,
    cancel: &Cancel,
) -> Result<Vec<(usize, Finding)>, Cancelled> {
    let reached = reached(function);
    let is_selected = |at: usize| match function.instruction(at).kind() {
        Kind::Wait(_) => selection.includes(&WAIT),
        Kind::Nop | Kind::VectorNop => selection.includes(&NOP),
        _ => false,
    };
    let is_candidate = |&at: &usize| {
        is_selected(at) && editable.is_free(at) && reached[function.flow.block_of(at)]
    };
    let mut candidates: Vec<_> = (0..function.statements.len()).filter(is_candidate).collect();
    let places = LazyCell::new(|| Places::of(function));
    candidates.retain(|&at| !barren.contains(|| places.key(at)));
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let mut protected = proofs.beside(|| ordering::protected(function));
    let prover = proofs.prover();
    let findings = try_each(function, candidates.clone(), &mut protected, prover, cancel)?;
    // Waiting less never makes another wait spare.
    if !findings.is_empty() {
        let spare: HashSet<_> = findings.iter().map(|&(at, _)| places.key(at)).collect();
        let keys = candidates.into_iter().map(|at| places.key(at));
        keys.filter(|key| !spare.contains(key)).for_each(|key| barren.insert(key));
    }
    Ok(findings)
}

/// Names waits and nops by their place among the other statements, which stays while only they change.
struct Places<'a> {
    function: &'a Function,
    others: Vec<usize>,
    code: Key,
}

impl<'a> Places<'a> {
    fn of(function: &'a Function) -> Self {
        let all = 0..function.statements.len();
        let is_other = |&at: &usize| !ordering::is_idle(function.instruction(at));
        let others: Vec<_> = all.filter(is_other).collect();
        Self { function, code: Key::new(function, others.iter().copied(), ()), others }
    }

    fn key(&self, at: usize) -> Key {
        Key::new(self.function, [at], (&self.code, self.others.partition_point(|&it| it < at)))
    }
}

fn try_each(
    function: &Function,
    mut candidates: Vec<usize>,
    protected: &mut [Counters],
    prover: &mut Prover,
    cancel: &Cancel,
) -> Result<Vec<(usize, Finding)>, Cancelled> {
    // A wait that is too weak wants strengthening, and its error says so.
    for fault in prover.faults() {
        let idle = (0..fault).rev().take_while(|&at| ordering::is_idle(function.instruction(at)));
        idle.for_each(|at| protected[at] = Counters::MAX);
    }
    candidates.retain(|&at| protected[at] != Counters::MAX);
    // A wait is a wait state too, and the dearer of the two, so waits are given up first.
    candidates.sort_by_key(|&at| !matches!(function.instruction(at).kind(), Kind::Wait(_)));

    let removable = candidates.iter().filter(|&&at| may_go(function, at, protected[at]));
    let removed = remove_all(&removable.copied().collect::<Vec<_>>(), prover, cancel)?;
    let mut findings: Vec<_> = removed.iter().map(|&at| (at, removal(function, at))).collect();
    let mut removed = removed.into_iter().peekable();
    let needed = candidates.into_iter().filter(|at| removed.next_if_eq(at).is_none());
    for at in needed {
        cancel.check()?;
        let finding = match function.instruction(at).kind() {
            Kind::Wait(packing) => weaken(function, at, packing, protected[at], prover),
            _ => shorten(function, at, prover),
        };
        findings.extend(finding.map(|finding| (at, finding)));
    }
    Ok(findings)
}

/// The blocks that control is known to reach. The others are padding, or are entered in ways that we cannot see.
fn reached(function: &Function) -> Vec<bool> {
    let blocks = function.flow.blocks();
    let mut reached = vec![false; blocks.len()];
    let mut pending: Vec<_> = (0..blocks.len().min(1)).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reached[block], true) {
            pending.extend(&blocks[block].successors);
        }
    }
    reached
}

fn is_adjustable(counter: Counter, protected: Counters) -> bool {
    protected & bit(counter) == 0 && !UNMODELLED.contains(&counter)
}

fn may_go(function: &Function, at: usize, protected: Counters) -> bool {
    let instruction = function.instruction(at);
    let is_known = instruction.kind() == Kind::VectorNop
        || instruction.first_immediate().is_some()
            && !instruction.reads().any(|read| read.is_scalar());
    let mut waits = instruction.waits(function.target).iter();
    is_known && waits.all(|(counter, _)| is_adjustable(counter, protected))
}

/// Takes out, in order, each statement that can go. After a run of those, it tries several at once.
fn remove_all(
    mut candidates: &[usize],
    prover: &mut Prover,
    cancel: &Cancel,
) -> Result<Vec<usize>, Cancelled> {
    let (mut removed, mut run) = (Vec::new(), 0);
    while !candidates.is_empty() {
        cancel.check()?;
        let (batch, rest) = candidates.split_at((run / 2).clamp(1, BATCH).min(candidates.len()));
        if prover.accept(&batch.iter().map(|&at| Edit::Delete { at }).collect::<Vec<_>>()) {
            removed.extend(batch);
            (candidates, run) = (rest, run + batch.len());
        } else {
            (candidates, run) = (if batch.len() == 1 { rest } else { candidates }, 0);
        }
    }
    Ok(removed)
}

fn removal(function: &Function, at: usize) -> Finding {
    let instruction = function.instruction(at);
    let waits = instruction.waits(function.target);
    let (rule, message) = match instruction.kind() {
        Kind::Wait(_) if waits.is_empty() => (&WAIT, "this waits for nothing".to_owned()),
        Kind::Wait(_) => (&WAIT, format!("nothing needs {} here", waits.describe(function.target))),
        _ => (&NOP, "no rule needs this nop".to_owned()),
    };
    let fix = Fix::safe(vec![Edit::Delete { at }]);
    Finding::new(rule, function.statements[at].origin, message).with_fix(fix)
}

fn set_count(at: usize, count: i64) -> Vec<Edit> {
    vec![Edit::SetOperand { at, role: Role::Simm16, value: Value::Immediate(count) }]
}

/// The largest value of `good..bad` that passes, given that the first does. It is mostly near the start, or the last.
fn largest(mut good: u8, mut bad: u8, passes: impl Fn(u8) -> bool) -> u8 {
    let mut guesses = [good + 1, good + 2, good + 4, bad - 1].into_iter();
    while bad - good > 1 {
        let guess =
            guesses.find(|guess| (good + 1..bad).contains(guess)).unwrap_or(good.midpoint(bad));
        *(if passes(guess) { &mut good } else { &mut bad }) = guess;
    }
    good
}

fn weaken(
    function: &Function,
    at: usize,
    packing: Packing,
    protected: Counters,
    prover: &mut Prover,
) -> Option<Finding> {
    let target = function.target;
    let written = function.instruction(at).waits(target);
    let edits = |waits: Waits| set_count(at, packing.encode(waits, target));
    let mut weakest = written;
    for (counter, count) in written.iter().filter(|&(counter, _)| is_adjustable(counter, protected))
    {
        let limit = counter.limit(target);
        let with = |count: u8| {
            let mut waits = weakest;
            waits.set(counter, Some(count).filter(|&count| count < limit));
            waits
        };
        // One trial settles a counter that is spare beside one that is not.
        if !with(limit).is_empty() && prover.allows(&edits(with(limit))) {
            weakest = with(limit);
            continue;
        }
        weakest = with(largest(count, limit, |count| prover.allows(&edits(with(count)))));
    }
    // A last counter that could only go up to its limit is needed as a wait state, not as a wait.
    let is_empty_in_effect = weakest.iter().all(|(counter, count)| {
        count + 1 == counter.limit(target) && Some(count) != written.get(counter)
    });
    if weakest == written || is_empty_in_effect {
        return None;
    }
    prover.accept(&edits(weakest));
    let message = format!("{} is enough here", weakest.describe(target));
    Some(
        Finding::new(&WAIT, function.statements[at].origin, message)
            .with_fix(Fix::safe(edits(weakest))),
    )
}

fn shorten(function: &Function, at: usize, prover: &mut Prover) -> Option<Finding> {
    let written = function.instruction(at).wait_states(function.target);
    let edits = |spare: u8| set_count(at, i64::from(written - spare) - 1);
    let spare = largest(0, written, |spare| prover.allows(&edits(spare)));
    if spare == 0 {
        return None;
    }
    prover.accept(&edits(spare));
    let message = format!(
        "this nop gives {written} wait states, and no rule needs more than {}",
        written - spare
    );
    Some(
        Finding::new(&NOP, function.statements[at].origin, message)
            .with_fix(Fix::safe(edits(spare))),
    )
}
