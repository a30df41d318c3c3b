//! The part of a function around some statements, so that work at the cursor does not grow with the function.

use std::collections::BinaryHeap;

use amdgpu_program::{ControlFlow, Edit, Function, Marks};

pub struct Excerpt {
    /// It has the same blocks. What is left out of them is a gap.
    pub function: Function,
    /// Where each of its statements is in the whole.
    sources: Vec<usize>,
}

impl Excerpt {
    /// Keeps what lies within `radius` statements of the seeds, along or against the control flow.
    pub fn new(whole: &Function, seeds: impl IntoIterator<Item = usize>, radius: usize) -> Self {
        let is_kept = spread(whole, seeds, radius);
        let sources: Vec<_> = (0..is_kept.len()).filter(|&at| is_kept[at]).collect();
        let copy = |&at: &usize| {
            let mut statement = whole.statements[at].clone();
            if at > 0 && !is_kept[at - 1] {
                statement.marks |= Marks::AFTER_GAP;
            }
            statement
        };
        let mut end = 0;
        let blocks = whole.flow.blocks().iter().map(|block| {
            let start = end;
            end += sources[start..].iter().take_while(|&&at| at < block.statements.end).count();
            let is_cut = block.statements.clone().next_back().is_some_and(|last| !is_kept[last]);
            (start..end, if is_cut { Default::default() } else { block.successors.clone() })
        });
        let function =
            whole.with_code(sources.iter().map(copy).collect(), ControlFlow::new(blocks));
        Self { function, sources }
    }

    /// Takes what the edits name as seeds, and gives the edits in its own terms.
    pub fn around_edits(
        whole: &Function,
        mut edits: Vec<Edit>,
        radius: usize,
    ) -> (Self, Vec<Edit>) {
        let last = whole.statements.len().saturating_sub(1);
        let seeds = edits.iter_mut().flat_map(indices).map(|at| last.min(*at));
        let excerpt = Self::new(whole, seeds, radius);
        edits.iter_mut().flat_map(indices).for_each(|at| *at = excerpt.inward(*at));
        (excerpt, edits)
    }

    pub fn inward(&self, at: usize) -> usize {
        self.sources.partition_point(|&source| source < at)
    }

    pub fn outward(&self, at: usize) -> usize {
        self.sources
            .get(at)
            .copied()
            .unwrap_or_else(|| self.sources.last().map_or(0, |last| last + 1))
    }

    pub fn edits_outward(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        edits.iter_mut().flat_map(indices).for_each(|at| *at = self.outward(*at));
        edits
    }
}

fn indices(edit: &mut Edit) -> impl Iterator<Item = &mut usize> {
    let both = match edit {
        Edit::Absorb { at, into: other } | Edit::Move { at, before: other } => {
            [Some(at), Some(other)]
        }
        Edit::InsertBefore { at, .. }
        | Edit::InsertAfter { at, .. }
        | Edit::Replace { at, .. }
        | Edit::SetOperand { at, .. }
        | Edit::Delete { at } => [Some(at), None],
        Edit::Text { .. } => [None, None],
    };
    both.into_iter().flatten()
}

/// For each statement, whether it is within reach of a seed.
fn spread(function: &Function, seeds: impl IntoIterator<Item = usize>, radius: usize) -> Vec<bool> {
    let blocks = function.flow.blocks();
    let mut is_kept = vec![false; function.statements.len()];
    // Each entry has some reach left at a block's start, or at its end. The farthest-reaching comes out first.
    let mut pending = BinaryHeap::new();
    let mut cover = |block: usize, at: usize, reach: usize, pending: &mut BinaryHeap<_>| {
        let range = &blocks[block].statements;
        is_kept[at.saturating_sub(reach).max(range.start)..range.end.min(at + reach)].fill(true);
        if let Some(left) = reach.checked_sub(at - range.start + 1) {
            pending.extend(blocks[block].predecessors.iter().map(|&from| (left, from, true)));
        }
        if let Some(left) = reach.checked_sub(range.end - at + 1) {
            pending.extend(blocks[block].successors.iter().map(|&to| (left, to, false)));
        }
    };
    seeds.into_iter().for_each(|at| cover(function.flow.block_of(at), at, radius, &mut pending));
    let mut is_entered = vec![[false; 2]; blocks.len()];
    while let Some((left, block, at_end)) = pending.pop() {
        if !std::mem::replace(&mut is_entered[block][usize::from(at_end)], true) {
            let range = &blocks[block].statements;
            cover(block, if at_end { range.end } else { range.start }, left, &mut pending);
        }
    }
    is_kept
}
