//! The waits that may serve the memory model or a calling convention, which no register analysis can see.
//!
//! A wait on a counter is kept if it may complete a store, atomic or coherent load; if it stands by a synchronising
//! instruction; or if it is the last to complete anything before one. A wait that others rely on is itself kept, so
//! all the rest can go together.

use std::collections::BTreeSet;
use std::ops::BitOr;

use amdgpu_isa::waits::{Counter, Waits};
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

/// The counters through which memory is ordered come first.
const COUNTED: usize = Counter::X as usize;
const MEMORY: Counters = (1 << COUNTED) - 1;

/// What a statement does to counters.
#[derive(Clone, Copy, Default)]
struct Step {
    raises: Counters,
    /// What it raises for something that another wave may see or rely on.
    publishes: Counters,
    /// What it raises for memory that another wave may write. A plain scalar load is for memory that none does.
    shares: Counters,
    /// It may finish before or after its neighbours on a counter.
    is_unordered: bool,
    waits: Waits,
    synchronises: bool,
}

impl Step {
    fn drains(&self) -> Counters {
        self.waits
            .iter()
            .filter(|&(_, count)| count == 0)
            .fold(0, |all, (counter, _)| all | bit(counter))
    }
}

/// Operations in flight. For each counter, bit n is set if one may have n others after it.
#[derive(Clone, Copy, Default, PartialEq)]
struct InFlight([u64; COUNTED]);

impl BitOr for InFlight {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|counter| self.0[counter] | other.0[counter]))
    }
}

impl InFlight {
    const UNKNOWN: Self = Self([u64::MAX; COUNTED]);

    /// Follows the operations on the counters `tracked`. Returns the counters on which a wait may complete one.
    fn advance(&mut self, step: &Step, tracked: Counters) -> Counters {
        let mut completed = 0;
        for (&counter, ages) in Counter::ALL.iter().zip(&mut self.0) {
            if let Some(count) = step.waits.get(counter) {
                completed |= if *ages >> count == 0 { 0 } else { bit(counter) };
                *ages &= (1 << count) - 1;
            }
            if step.raises & bit(counter) != 0 {
                let kept = if step.is_unordered { u64::MAX } else { 1 << 63 };
                *ages = *ages << 1 | *ages & kept;
            }
            if tracked & bit(counter) != 0 {
                *ages |= 1;
            }
        }
        completed
    }
}

/// For each statement, the counters on which it must wait exactly as it does. All, for a nop that must stay.
pub fn protected(function: &Function) -> Vec<Counters> {
    let steps: Vec<_> = (0..function.statements.len()).map(|at| step(function, at)).collect();
    let pinned = pinned(function, &steps);
    let completed = |tracked: fn(&Step) -> Counters| {
        let mut completed = vec![0; steps.len()];
        let entry = if is_callable(function) { InFlight::UNKNOWN } else { InFlight::default() };
        flow(function, Direction::Forward, entry, |at, in_flight| {
            if steps[at].raises != 0 || !steps[at].waits.is_empty() {
                completed[at] = in_flight.advance(&steps[at], tracked(&steps[at]));
            }
        });
        completed
    };
    let (busy, published) = (completed(|step| step.shares), completed(|step| step.publishes));
    let mut exposed = vec![0; steps.len()];
    flow(function, Direction::Backward, 0, |at, awaited: &mut Counters| {
        exposed[at] = *awaited;
        if steps[at].synchronises {
            *awaited = MEMORY;
        } else if busy[at] | pinned[at] != 0 {
            *awaited &= !(steps[at].drains() & (busy[at] | pinned[at]));
        }
    });
    let covered = covered(function, &steps, &pinned);
    let protected = |at: usize| {
        let releases = if busy[at] != 0 && is_before_store(function, at) { MEMORY } else { 0 };
        pinned[at] | published[at] & !covered[at] | busy[at] & (exposed[at] | releases)
    };
    (0..steps.len()).map(protected).collect()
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
        step.waits = instruction.waits(function.target);
    } else if step.synchronises || instruction.is(effects::MEMORY) {
        step.raises = raised(function, at);
        let is_generic =
            instruction.is(Class::FLAT) && !instruction.is(Class::GLOBAL | Class::SCRATCH);
        step.is_unordered = is_generic || instruction.is(Class::SALU | Class::SMEM);
        if step.synchronises || instruction.is(Class::STORE) {
            step.publishes = step.raises;
        }
        step.shares = if instruction.is(Class::SMEM) { step.publishes } else { step.raises };
    }
    let next = function.statements.get(at + 1);
    let is_before_gap = next.is_some_and(|next| next.marks.contains(Marks::AFTER_GAP));
    // Code that we cannot see may do anything.
    if is_before_gap || effects::runs_unseen_code(instruction) {
        step = Step {
            raises: MEMORY,
            publishes: MEMORY,
            shares: MEMORY,
            is_unordered: true,
            synchronises: true,
            ..step
        };
    }
    step
}

/// All counters for the waits that stand by a synchronising instruction or by a function's entry, and for the nops
/// that stand by something whose hazards no rule knows.
fn pinned(function: &Function, steps: &[Step]) -> Vec<Counters> {
    let mut pinned = vec![0; steps.len()];
    let mut pin = |statements: &mut dyn Iterator<Item = usize>, nops_too: bool| {
        for at in statements.take_while(|&at| is_idle(function.instruction(at))) {
            if nops_too || matches!(function.instruction(at).kind(), Kind::Wait(_)) {
                pinned[at] = Counters::MAX;
            }
        }
    };
    let starts_unseen =
        function.statements.first().is_some_and(|first| first.marks.contains(Marks::AFTER_GAP));
    if is_callable(function) || starts_unseen {
        pin(&mut (0..steps.len()), true);
    }
    for at in (0..steps.len()).filter(|&at| steps[at].synchronises) {
        let instruction = function.instruction(at);
        let is_unknown = steps[at].raises == MEMORY
            || instruction.is(effects::CONTROL)
            || instruction.kind() == Kind::Other && !instruction.is(effects::MEMORY);
        pin(&mut (at + 1..steps.len()), is_unknown);
        pin(&mut (0..=at).rev(), is_unknown);
        let slack = if is_barrier(instruction) { SLACK } else { 0 };
        let is_passed = |&other: &usize| {
            at - other <= slack && effects::is_arithmetic(function.instruction(other))
        };
        pin(&mut (0..at).rev().skip_while(is_passed), is_unknown);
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
            drained |= if pinned[at] == 0 { 0 } else { steps[at].drains() };
        }
    }
    covered
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
}

/// Carries the union of a state over all paths, until `visit` has seen it whole at every statement.
fn flow<State: Copy + Default + PartialEq + BitOr<Output = State>>(
    function: &Function,
    direction: Direction,
    entry: State,
    mut visit: impl FnMut(usize, &mut State),
) {
    let blocks = function.flow.blocks();
    let is_forward = direction == Direction::Forward;
    let mut inputs: Vec<_> =
        (0..blocks.len()).map(|block| if block == 0 { entry } else { State::default() }).collect();
    let mut pending: BTreeSet<_> = (0..blocks.len()).collect();
    while let Some(index) = if is_forward { pending.pop_first() } else { pending.pop_last() } {
        let (block, mut state) = (&blocks[index], inputs[index]);
        let step = |at| visit(at, &mut state);
        match direction {
            Direction::Forward => block.statements.clone().for_each(step),
            Direction::Backward => block.statements.clone().rev().for_each(step),
        }
        for &next in if is_forward { &block.successors } else { &block.predecessors } {
            let joined = inputs[next] | state;
            if std::mem::replace(&mut inputs[next], joined) != joined {
                pending.insert(next);
            }
        }
    }
}
