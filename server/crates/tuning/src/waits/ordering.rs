//! The waits that may serve the memory model or a calling convention, which no register analysis can see.
//!
//! A wait on a counter is kept if it may complete a store, atomic or coherent load; if it stands by a synchronising
//! instruction; or if it is the last to complete anything before one. A wait that others rely on is itself kept, so
//! all the rest can go together.

use std::collections::BTreeSet;

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Kind, Register, Role};
use amdgpu_program::{Function, Instruction, Marks};

use crate::effects::{self, Ordering, is_callable};

/// How many ALU instructions a scheduler may have put between a barrier and its wait.
const SLACK: usize = 8;

/// A set of counters.
pub type Counters = u32;

pub fn bit(counter: Counter) -> Counters {
    1 << counter as u32
}

/// The counters through which memory is ordered.
const MEMORY: Counters = (1 << Counter::X as u32) - 1;

/// What a statement does to counters.
#[derive(Clone, Copy, Default)]
struct Step {
    raises: Counters,
    /// What it raises for something that another wave may see or rely on.
    publishes: Counters,
    waits: Counters,
    drains: Counters,
    synchronises: bool,
}

/// For each statement, the counters on which it must wait exactly as it does.
pub fn protected(function: &Function) -> Vec<Counters> {
    let steps: Vec<_> = (0..function.statements.len()).map(|at| step(function, at)).collect();
    let pinned = pinned(function, &steps);
    let entry = if is_callable(function) { MEMORY } else { 0 };
    let busy = flow(function, Direction::Forward, entry, |at, busy| {
        busy & !steps[at].drains | steps[at].raises
    });
    let published = flow(function, Direction::Forward, entry, |at, published| {
        published & !steps[at].drains | steps[at].publishes
    });
    let exposed = flow(function, Direction::Backward, 0, |at, exposed| match steps[at] {
        Step { synchronises: true, .. } => MEMORY,
        Step { drains, .. } => exposed & !(drains & (busy[at] | pinned[at])),
    });
    let covered = covered(function, &steps, &pinned);
    let protected = |at: usize| {
        let releases = if is_before_store(function, at) { MEMORY } else { 0 };
        pinned[at] | (published[at] & !covered[at]) | busy[at] & (exposed[at] | releases)
    };
    (0..steps.len())
        .map(|at| if steps[at].waits == 0 { pinned[at] } else { protected(at) })
        .collect()
}

/// Whether it does nothing but pass time.
pub fn is_idle(instruction: &Instruction) -> bool {
    matches!(
        instruction.kind(),
        Kind::Wait(_) | Kind::Nop | Kind::VectorNop | Kind::DelayAlu | Kind::Clause
    ) || instruction.is(Class::META) && !instruction.is(Class::SIDE_EFFECTS)
}

fn is_barrier(instruction: &Instruction) -> bool {
    matches!(instruction.kind(), Kind::Barrier | Kind::BarrierSignal | Kind::BarrierSignalFirst)
}

/// A release store looks like any other on some targets.
fn is_before_store(function: &Function, at: usize) -> bool {
    let mut next = function.statements[at..].iter().take(SLACK).map(|one| &one.instruction);
    next.find(|next| !is_idle(next)).is_some_and(|next| next.is(Class::STORE))
}

fn is_coherent(instruction: &Instruction) -> bool {
    instruction.is(Class::ATOMIC_RETURN | Class::ATOMIC_NO_RETURN | Class::GWS)
        || instruction.is(Class::DS) && instruction.is(Class::LOAD) && instruction.is(Class::STORE)
        || instruction.memory().iter().any(|access| access.ordered)
        || [Role::Cpol, Role::Gds]
            .iter()
            .any(|&role| instruction.immediate(role).is_some_and(|bits| bits != 0))
}

fn synchronises(instruction: &Instruction) -> bool {
    match instruction.kind() {
        Kind::EndProgram | Kind::SetPriority | Kind::SetVgprMsb | Kind::Bundle | Kind::GetPc => {
            false
        }
        Kind::InlineAssembly | Kind::SetPc | Kind::GetReg | Kind::SetReg => true,
        _ if is_idle(instruction) => false,
        _ if instruction.is(Class::CALL | Class::RETURN | Class::INDIRECT_BRANCH) => true,
        _ if instruction.is(effects::MEMORY) => {
            instruction.is(Class::SIDE_EFFECTS) || is_coherent(instruction)
        }
        // Branches and writes of EXEC have side effects too, but none on memory.
        _ => {
            instruction.is(Class::SIDE_EFFECTS)
                && !instruction.is(Class::BRANCH | Class::VALU)
                && !instruction.writes().any(|written| written.overlaps(Register::EXEC))
                && effects::ordering(instruction) != Ordering::Free
        }
    }
}

pub fn raised(function: &Function, at: usize) -> Counters {
    let counters = amdgpu_hazards::counters_raised(function, at).into_iter();
    counters.map(bit).fold(0, |all, one| all | one) & MEMORY
}

fn step(function: &Function, at: usize) -> Step {
    let statement = &function.statements[at];
    let instruction = &*statement.instruction;
    let mut step = Step { synchronises: synchronises(instruction), ..Step::default() };
    if let Kind::Wait(_) = instruction.kind() {
        for (counter, count) in instruction.waits(function.target).iter() {
            step.waits |= bit(counter);
            step.drains |= if count == 0 { bit(counter) } else { 0 };
        }
    } else if step.synchronises || instruction.is(effects::MEMORY) {
        step.raises = raised(function, at);
        if step.synchronises || instruction.is(Class::STORE) {
            step.publishes = step.raises;
        }
    }
    let next = function.statements.get(at + 1);
    let is_before_gap = next.is_some_and(|next| next.marks.contains(Marks::AFTER_GAP));
    // Code that we cannot see may do anything.
    if is_before_gap || effects::runs_unseen_code(instruction) {
        step = Step { raises: MEMORY, publishes: MEMORY, synchronises: true, ..step };
    }
    step
}

/// All counters for the waits and nops that stand by a synchronising instruction or by a function's entry.
fn pinned(function: &Function, steps: &[Step]) -> Vec<Counters> {
    let mut pinned = vec![0; steps.len()];
    let mut pin = |statements: &mut dyn Iterator<Item = usize>| {
        for at in statements.take_while(|&at| is_idle(function.instruction(at))) {
            pinned[at] = Counters::MAX;
        }
    };
    let starts_unseen =
        function.statements.first().is_some_and(|first| first.marks.contains(Marks::AFTER_GAP));
    if is_callable(function) || starts_unseen {
        pin(&mut (0..steps.len()));
    }
    for at in (0..steps.len()).filter(|&at| steps[at].synchronises) {
        pin(&mut (at + 1..steps.len()));
        pin(&mut (0..=at).rev());
        let slack = if is_barrier(function.instruction(at)) { SLACK } else { 0 };
        let is_passed = |&other: &usize| {
            at - other <= slack && effects::is_arithmetic(function.instruction(other))
        };
        pin(&mut (0..at).rev().skip_while(is_passed));
    }
    pinned
}

/// For each statement, the counters that a pinned wait drains before any memory instruction issues.
fn covered(function: &Function, steps: &[Step], pinned: &[Counters]) -> Vec<Counters> {
    let mut covered = vec![0; steps.len()];
    for block in function.flow.blocks() {
        let mut drained = 0;
        for at in block.statements.clone().rev() {
            if steps[at].synchronises || steps[at].raises != 0 {
                drained = 0;
            }
            covered[at] = drained;
            drained |= steps[at].drains & pinned[at];
        }
    }
    covered
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
}

/// The union, over all paths, of what reaches each statement.
fn flow(
    function: &Function,
    direction: Direction,
    entry: Counters,
    transfer: impl Fn(usize, Counters) -> Counters,
) -> Vec<Counters> {
    let blocks = function.flow.blocks();
    let is_forward = direction == Direction::Forward;
    let mut reaching = vec![0; function.statements.len()];
    let mut inputs: Vec<_> =
        (0..blocks.len()).map(|block| if block == 0 { entry } else { 0 }).collect();
    let mut pending: BTreeSet<_> = (0..blocks.len()).collect();
    while let Some(index) = if is_forward { pending.pop_first() } else { pending.pop_last() } {
        let block = &blocks[index];
        let visit = |state, at: usize| {
            reaching[at] = state;
            transfer(at, state)
        };
        let (output, neighbours) = match direction {
            Direction::Forward => {
                (block.statements.clone().fold(inputs[index], visit), &block.successors)
            }
            Direction::Backward => {
                (block.statements.clone().rfold(inputs[index], visit), &block.predecessors)
            }
        };
        for &next in neighbours {
            if output & !inputs[next] != 0 {
                inputs[next] |= output;
                pending.insert(next);
            }
        }
    }
    reaching
}
