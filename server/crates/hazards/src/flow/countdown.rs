//! Doubts the missing waits that lie across an unrolled countdown.
//!
//! Such code steps a scalar counter and leaves by another branch for each value. Which of those branches can be taken
//! follows from arithmetic on the kernel's arguments, and the author waits only on the ones that can.

use std::cell::{LazyCell, OnceCell};

use amdgpu_isa::{Kind, Register, Role};
use amdgpu_program::{Block, Function};
use itertools::Itertools;

use crate::demand::{Level, Violation};

/// A loop steps its counter once, and one unrolled by hand a few times.
const FEWEST_STEPS: usize = 8;

pub fn doubt(violations: &mut [Violation], function: &Function) {
    let flow = &function.flow;
    let counters = LazyCell::new(|| vec![OnceCell::new(); flow.blocks().len()]);
    let counter_of =
        |at: usize| *counters[at].get_or_init(|| counter(&flow.blocks()[at], function));
    for violation in violations {
        let last = flow.block_of(violation.at as usize);
        for demand in &mut violation.demands {
            let first = demand.producer.map_or(last, |producer| flow.block_of(producer as usize));
            let counts_down = |start: usize| {
                let steps = (start..start + FEWEST_STEPS).map(counter_of);
                matches!({ steps }.all_equal_value(), Ok(Some(_)))
            };
            if first + FEWEST_STEPS <= last && (first..=last - FEWEST_STEPS).any(counts_down) {
                demand.level = demand.level.min(Level::Doubtful);
            }
        }
    }
}

/// The register that a block changes by a constant, compares, and then branches on.
fn counter(block: &Block, function: &Function) -> Option<Register> {
    let mut earlier = block.statements.clone().rev().map(|at| function.instruction(at));
    earlier.next().filter(|last| matches!(last.kind(), Kind::BranchOnScc { .. }))?;
    let compare = earlier.find(|it| it.writes().contains(&Register::SCC))?;
    let counter =
        compare.register(Role::Src0).filter(|_| compare.immediate(Role::Src1).is_some())?;
    let step = earlier.find(|it| it.writes().contains(&counter))?;
    (step.register(Role::Src0) == Some(counter) && step.immediate(Role::Src1).is_some())
        .then_some(counter)
}
