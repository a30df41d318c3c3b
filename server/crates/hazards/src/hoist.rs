//! Moves a fix out of a loop where LLVM's waitcnt pass would, so that fixed MIR is a fixed point of that pass.
//!
//! LLVM drains a counter before a loop that uses a value loaded outside it, if a wait inside would also stall on the
//! loop's own accesses in every turn.

use std::collections::BTreeSet;

use amdgpu_isa::waits::{Counter, Waits};
use amdgpu_isa::{Class, Feature, Generation, Kind, Register};
use amdgpu_program::{Edit, Function};
use foldhash::HashMap;

use crate::counters::Hold;
use crate::demand::Remedy;
use crate::flow::Solution;
use crate::op::VMEM;
use crate::report;

const VECTOR_COUNTERS: [Counter; 3] = [Counter::Load, Counter::Sample, Counter::Bvh];

pub enum Hoist {
    /// These edits drain the counter before the loop. They may leave some of the violation for its own fix.
    Drain { edits: Vec<Edit>, is_enough: bool },
    /// The drain for an earlier violation does for this one.
    Covered,
}

/// By index into the solution's violations.
pub fn hoists(function: &Function, solution: &Solution) -> HashMap<usize, Hoist> {
    let mut hoists = HashMap::default();
    if !solution.model.mirrors_llvm() || solution.violations.is_empty() {
        return hoists;
    }
    let block_of = |site: u64| function.flow.block_of(site as usize);
    let violations_in = |&block: &usize| {
        let statements = &function.flow.blocks()[block].statements;
        let before = |at: usize| solution.violations.partition_point(|it| (it.at as usize) < at);
        before(statements.start)..before(statements.end)
    };
    for (preheader, body) in (0..function.flow.blocks().len())
        .filter_map(|header| natural_loop(function, solution, header))
    {
        let is_inside = |site| body.binary_search(&block_of(site)).is_ok();
        let mut drain = None;
        let mut is_placed = false;
        for index in body.iter().flat_map(violations_in) {
            let violation = &solution.violations[index];
            let Remedy::Wait(needed) = violation.remedy else { continue };
            if hoists.contains_key(&index)
                || !violation
                    .demands
                    .iter()
                    .any(|demand| demand.producer.is_some_and(|site| !is_inside(site)))
            {
                continue;
            }
            let drain = *drain.get_or_insert_with(|| drained(function, solution, preheader, &body));
            let is_enough = needed.iter().all(|(counter, _)| drain.get(counter).is_some())
                && violation
                    .demands
                    .iter()
                    .all(|demand| demand.producer.is_some_and(|site| !is_inside(site)));
            if !drain.is_empty() && !std::mem::replace(&mut is_placed, true) {
                hoists.insert(
                    index,
                    Hoist::Drain { edits: at_end_of(function, preheader, drain), is_enough },
                );
            } else if is_enough {
                hoists.insert(index, Hoist::Covered);
            }
        }
    }
    hoists
}

/// The block that alone leads into the loop at `header`, and the loop's blocks in order.
fn natural_loop(
    function: &Function,
    solution: &Solution,
    header: usize,
) -> Option<(usize, Vec<usize>)> {
    let blocks = function.flow.blocks();
    let rank = |block: usize| solution.graph.rank(solution.first_segment_of(block));
    let (mut open, outside): (Vec<usize>, Vec<usize>) =
        blocks[header].predecessors.iter().partition(|&&from| rank(from) >= rank(header));
    let [preheader] = outside[..] else { return None };
    if open.is_empty()
        || blocks[preheader].successors.len() != 1
        || blocks[preheader].statements.is_empty()
    {
        return None;
    }
    let mut body = BTreeSet::from([header]);
    while let Some(block) = open.pop() {
        if rank(block) < rank(header) {
            return None;
        }
        if body.insert(block) {
            open.extend(&blocks[block].predecessors);
        }
    }
    Some((preheader, body.into_iter().collect()))
}

/// What LLVM would wait for before the loop.
fn drained(function: &Function, solution: &Solution, preheader: usize, body: &[usize]) -> Waits {
    let (blocks, target) = (function.flow.blocks(), function.target);
    let [mut used, mut loaded, mut read_from_lds] = [[false; Register::SLOTS]; 3];
    let (mut loads, mut stores, mut lds_is_busy) = (false, false, false);
    for &block in body {
        let mut stores_to_lds = false;
        for instruction in blocks[block].statements.clone().map(|at| function.instruction(at)) {
            for slot in
                instruction.reads().filter(|read| read.is_vector()).flat_map(Register::slots)
            {
                used[slot] = true;
                lds_is_busy |= read_from_lds[slot];
            }
            let (is_load, is_store) = (instruction.is(Class::LOAD), instruction.is(Class::STORE));
            if instruction.is(VMEM) {
                (loads, stores) = (loads || is_load, stores || is_store);
                instruction.writes().for_each(|written| loaded[written.slots()].fill(true));
            } else if instruction.is(Class::DS) && !is_store {
                instruction.writes().for_each(|written| read_from_lds[written.slots()].fill(true));
            }
            stores_to_lds = (stores_to_lds || instruction.is(Class::DS) && is_store)
                && instruction.kind() != Kind::Barrier;
        }
        lds_is_busy |= stores_to_lds;
    }

    let state = solution.exit(solution.segment_of(blocks[preheader].statements.end - 1));
    let pending_in = |slot: usize, counters: &[Counter]| {
        let mut results = state.counters.pending().iter().filter(|pending| {
            pending.key.hold == Hold::Result && counters.contains(&pending.key.counter)
        });
        results.any(|pending| {
            pending.key.register.is_some_and(|register| register.slots().contains(&slot))
        })
    };
    let used_slots = || (0..Register::SLOTS).filter(|&slot| used[slot]);
    let would_stall = if loads {
        target.has(Feature::VmemWriteVgprInOrder)
    } else {
        stores && Counter::Store.limit(target) == 0
    };
    let mut waits = Waits::default();
    if would_stall
        && !used_slots().any(|slot| loaded[slot])
        && used_slots().any(|slot| pending_in(slot, &VECTOR_COUNTERS))
    {
        waits = waits.with(Counter::Load, 0);
    }
    let uses_lds_result = || {
        used_slots()
            .any(|slot| pending_in(slot, &[Counter::Ds]) && !pending_in(slot, &VECTOR_COUNTERS))
    };
    if target.generation() >= Generation::Gfx12 && !lds_is_busy && uses_lds_result() {
        waits = waits.with(Counter::Ds, 0);
    }
    waits
}

fn at_end_of(function: &Function, block: usize, waits: Waits) -> Vec<Edit> {
    let statements = function.flow.blocks()[block].statements.clone();
    let at = statements
        .clone()
        .find(|&at| function.instruction(at).is(Class::TERMINATOR))
        .unwrap_or(statements.end);
    let fillers = report::fillers_in(function, statements.start..at);
    let edits = report::edits(Remedy::Wait(waits), at, &fillers, function.target).into_iter();
    edits
        .map(|edit| match edit {
            Edit::InsertBefore { instruction, .. } if at == statements.end => {
                Edit::InsertAfter { at: at - 1, instruction }
            }
            edit => edit,
        })
        .collect()
}
