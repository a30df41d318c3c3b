//! The virtual registers that are live at the two ends of each block.
//!
//! Each register is followed through the blocks on its own, so the work grows with what is live and
//! not with blocks times registers.

use amdgpu_program::{Block, Function};

use super::touches::{Effect, registers_in};
use crate::Counts;

/// To keep memory linear, a register that only passes through a block is counted there and not listed.
#[derive(Clone, Default)]
pub struct Edges {
    pub live_in: Vec<(u32, u64)>,
    pub live_out: Vec<(u32, u64)>,
    pub passing: Counts,
}

/// One register in one block, while it is being followed.
#[derive(Clone, Copy, Default)]
struct Flow {
    is_visited: bool,
    is_touched: bool,
    ends: u64,
    needed_in: u64,
    needed_out: u64,
    live_in: u64,
    live_out: u64,
}

/// A block, and the lanes that have reached its start and its end.
type Work = Vec<(usize, u64, u64)>;

/// `blocks` may be pieces of the function's own. `exit_of` gives the one with which each of those ends.
/// The block `listed` lists what passes through it too.
pub fn solve(
    function: &Function,
    blocks: &[Block],
    effects: &[&[Effect]],
    exit_of: impl Fn(usize) -> usize,
    listed: Option<usize>,
) -> Vec<Edges> {
    let mut is_global = vec![false; function.virtual_registers.len()];
    for effect in effects.iter().copied().flatten() {
        is_global[effect.register as usize] |= effect.exposed != 0;
    }
    let mut global = Vec::new();
    for (block, &effects) in effects.iter().enumerate() {
        for effect in effects.iter().filter(|effect| is_global[effect.register as usize]) {
            let block = match effect.source.map(|source| source.get() as usize - 1) {
                Some(source) if source >= function.flow.blocks().len() => continue,
                Some(source) => exit_of(source),
                None => block,
            };
            global.push((effect.register, block as u32, effect));
        }
    }
    global.sort_unstable_by_key(|&(register, ..)| register);

    let mut edges = vec![Edges::default(); blocks.len()];
    let (mut flows, mut visited, mut work) = (vec![Flow::default(); blocks.len()], vec![], vec![]);
    for effects in global.chunk_by(|a, b| a.0 == b.0) {
        let register = effects[0].0;
        follow(blocks, effects, &mut flows, &mut visited, &mut work);
        for block in visited.drain(..) {
            let (flow, edges) = (std::mem::take(&mut flows[block]), &mut edges[block]);
            if !flow.is_touched && listed != Some(block) {
                let bank = function.virtual_registers[register as usize].bank;
                edges.passing.change(bank, 0, registers_in(flow.live_out));
                continue;
            }
            let entry = |live| (live != 0).then_some((register, live));
            edges.live_in.extend(entry(flow.live_in));
            edges.live_out.extend(entry(flow.live_out));
        }
    }
    edges
}

/// Finds where one register is needed, going backward from its reads, and then where among those
/// places it has a value, going forward from its writes.
fn follow(
    blocks: &[Block],
    effects: &[(u32, u32, &Effect)],
    flows: &mut [Flow],
    visited: &mut Vec<usize>,
    work: &mut Work,
) {
    for &(_, block, effect) in effects {
        let flow = &mut flows[block as usize];
        (flow.is_touched, flow.ends) = (true, flow.ends | effect.ends);
        work.push(match effect.source {
            Some(_) => (block as usize, 0, effect.exposed),
            None => (block as usize, effect.exposed, 0),
        });
    }
    while let Some((block, at_start, at_end)) = work.pop() {
        let flow = &mut flows[block];
        if !std::mem::replace(&mut flow.is_visited, true) {
            visited.push(block);
        }
        flow.needed_out |= at_end;
        let new = (at_start | at_end & !flow.ends) & !flow.needed_in;
        flow.needed_in |= new;
        if new != 0 {
            work.extend(blocks[block].predecessors.iter().map(|&before| (before, 0, new)));
        }
    }
    work.extend(effects.iter().map(|&(_, block, effect)| (block as usize, 0, effect.leaves)));
    while let Some((block, at_start, at_end)) = work.pop() {
        let flow = &mut flows[block];
        flow.live_in |= at_start & flow.needed_in;
        let new = (at_end | flow.live_in & !flow.ends) & flow.needed_out & !flow.live_out;
        flow.live_out |= new;
        if new != 0 {
            work.extend(blocks[block].successors.iter().map(|&after| (after, new, 0)));
        }
    }
}
