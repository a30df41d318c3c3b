//! The control flow in short segments, so that an edit in a long block changes little.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use amdgpu_isa::{Class, Kind};
use amdgpu_program::{Cancel, Cancelled, Edges, Function, Language};
use foldhash::quality::FixedState;

use crate::op;

/// Even a run of waits and nops is cut at this length.
const LONGEST_SEGMENT: usize = 255;

#[derive(Clone, Debug)]
pub struct Segment {
    pub statements: Range<usize>,
    pub starts_block: bool,
    /// Equal for segments that do the same to every state.
    pub key: u64,
}

pub fn segment_of(segments: &[Segment], statement: usize) -> u32 {
    segments.partition_point(|segment| segment.statements.end <= statement) as u32
}

/// Nodes and edges, with an order in which every edge leads forward unless it closes a loop.
#[derive(Clone, Debug)]
pub struct Graph {
    pub successors: Edges,
    pub predecessors: Edges,
    /// Each node's place in reverse postorder.
    ranks: Vec<u32>,
    /// Where a walk starts: the entry, and code that nothing is seen to reach.
    roots: Vec<u32>,
}

/// Cuts blocks where their content says, about every `typical_length` statements, so cuts stay put around an edit.
pub fn segments(function: &Function, typical_length: usize, seed: u64) -> (Vec<Segment>, Graph) {
    let blocks = function.flow.blocks();
    let (mut segments, mut firsts) = (
        Vec::with_capacity(blocks.len() + function.statements.len() / typical_length),
        Vec::with_capacity(blocks.len() + 1),
    );
    for block in blocks {
        firsts.push(segments.len() as u32);
        let Range { mut start, end } = block.statements;
        let segment = |statements: Range<usize>| {
            let starts_block = statements.start == block.statements.start;
            let key = content(function, statements.clone()) ^ seed ^ u64::from(starts_block);
            Segment { statements, starts_block, key }
        };
        let mut cut = start + typical_length / 2;
        while cut + 1 < end {
            let instruction = function.instruction(cut);
            cut += 1;
            // Waits and nops stay with the instruction that they guard.
            let is_chosen = instruction.fingerprint().is_multiple_of(typical_length as u64 / 2)
                || cut - start >= typical_length * 3;
            if is_chosen
                && !op::is_filler(instruction)
                && !instruction.is(Class::TERMINATOR | Class::DS)
                || cut - start == LONGEST_SEGMENT
            {
                segments.push(segment(start..cut));
                (start, cut) = (cut, cut + typical_length / 2);
            }
        }
        segments.push(segment(start..end));
    }
    firsts.push(segments.len() as u32);

    (segments, Graph::new(edges(function, &firsts)))
}

/// `firsts` holds the first segment of each block, and then their count.
fn edges(function: &Function, firsts: &[u32]) -> Edges {
    let (blocks, count) = (function.flow.blocks(), firsts[firsts.len() - 1] as usize);
    let mut successors = Edges::with_capacity(count, count + blocks.len());
    let mut taken = None;
    for (index, block) in blocks.iter().enumerate() {
        let next = firsts[index + 1];
        (firsts[index] + 1..next).for_each(|segment| successors.add_node([segment]));
        let mut own = taken.take().into_iter().chain(block.successors.iter().map(|&to| firsts[to]));
        if is_before_second_branch(function, index) {
            taken = own.next();
        }
        successors.add_node(own);
    }
    successors
}

/// How far a closing branch goes is left out: the graph has that. In assembly it has no other operand.
fn content(function: &Function, Range { start, end }: Range<usize>) -> u64 {
    match function.statements[start..end].last().filter(|_| function.language == Language::Assembly)
    {
        Some(last) if last.instruction.class().contains(Class::BRANCH | Class::SOPP) => {
            let branch = FixedState::default().hash_one((last.instruction.opcode(), last.marks));
            function.fingerprint_of(start..end - 1).wrapping_add(branch)
        }
        _ => function.fingerprint_of(start..end),
    }
}

/// Whether the next block is the lone `s_branch` after a conditional branch. LLVM counts it as a wait state on both paths,
/// and a taken branch costs more than that, so both paths are led through it.
fn is_before_second_branch(function: &Function, index: usize) -> bool {
    let [before, block, ..] = &function.flow.blocks()[index..] else { return false };
    let is_jump = |at| {
        function.instruction(at).is(Class::BRANCH) && function.instruction(at).kind() != Kind::SetPc
    };
    function.language == Language::Assembly
        && (block.statements.len(), block.successors.len(), block.predecessors.len()) == (1, 1, 1)
        && before.successors.get(1) == Some(&(index + 1))
        && before.successors.len() == 2
        && is_jump(block.statements.start)
        && function.instruction(block.statements.start).is(Class::BARRIER)
}

impl Graph {
    pub fn new(successors: Edges) -> Self {
        let (count, predecessors) = (successors.nodes(), successors.reversed());
        let (mut ranks, mut roots, mut seen) = (vec![0; count], Vec::new(), vec![false; count]);
        let mut unranked = count as u32;
        let mut path = Vec::with_capacity(count);
        for root in 0..count {
            if std::mem::replace(&mut seen[root], true) {
                continue;
            }
            roots.push(root as u32);
            path.push((root as u32, 0_u32));
            while let Some((node, edge)) = path.last_mut() {
                match successors[*node as usize].get(*edge as usize) {
                    Some(&next) => {
                        *edge += 1;
                        if !std::mem::replace(&mut seen[next as usize], true) {
                            path.push((next, 0));
                        }
                    }
                    None => {
                        unranked -= 1;
                        ranks[*node as usize] = unranked;
                        path.pop();
                    }
                }
            }
        }
        Self { successors, predecessors, ranks, roots }
    }

    pub fn len(&self) -> usize {
        self.successors.nodes()
    }

    pub fn rank(&self, node: u32) -> u32 {
        self.ranks[node as usize]
    }

    pub fn roots(&self) -> &[u32] {
        &self.roots
    }

    /// Whether a walk can come into the range at this node.
    pub fn is_entrance(&self, node: u32, range: &Range<u32>) -> bool {
        self.roots.binary_search(&node).is_ok()
            || self.predecessors[node as usize].iter().any(|from| !range.contains(from))
    }

    /// State must only grow at these, or a fix assumed inside the loop could keep it from settling.
    pub fn is_loop_head(&self, node: u32) -> bool {
        self.predecessors[node as usize]
            .iter()
            .any(|&from| self.ranks[from as usize] >= self.ranks[node as usize])
    }

    /// Visits the nodes in `dirty`, and then the successors of each for which `visit` reports a change, earliest first.
    pub fn propagate(
        &self,
        dirty: impl IntoIterator<Item = u32>,
        cancel: &Cancel,
        mut visit: impl FnMut(u32) -> bool,
    ) -> Result<(), Cancelled> {
        let ranked = |node: u32| Reverse(u64::from(self.rank(node)) << 32 | u64::from(node));
        let mut queue: BinaryHeap<_> = dirty.into_iter().map(ranked).collect();
        let mut next = queue.pop();
        while let Some(current) = next {
            let (node, mut earliest) = (current.0 as u32, None);
            cancel.check()?;
            if queue.peek() != Some(&current) && visit(node) {
                for to in self.successors[node as usize].iter().map(|&to| ranked(to)) {
                    queue.extend(earliest.min(Some(to)));
                    earliest = earliest.max(Some(to));
                }
            }
            // Mostly a successor comes next, and need not go through the queue.
            next = earliest.filter(|it| queue.peek() <= Some(it)).or_else(|| {
                queue.extend(earliest);
                queue.pop()
            });
        }
        Ok(())
    }
}
