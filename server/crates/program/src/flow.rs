//! Basic blocks and the edges between them.

use std::ops::Range;

use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// Indices into [`crate::Function::statements`]. It may be empty, and in MIR it may end with several branches.
    pub statements: Range<usize>,
    /// After a conditional branch, the branch's target comes first.
    pub successors: SmallVec<[usize; 2]>,
    pub predecessors: SmallVec<[usize; 2]>,
}

/// Blocks in source order, which cover every statement once. The first is the entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ControlFlow {
    blocks: Vec<Block>,
}

impl ControlFlow {
    /// Takes each block's statements and successors.
    pub fn new(blocks: impl IntoIterator<Item = (Range<usize>, SmallVec<[usize; 2]>)>) -> Self {
        let block = |(statements, successors)| Block { statements, successors, ..Block::default() };
        let mut blocks: Vec<_> = blocks.into_iter().map(block).collect();
        for from in 0..blocks.len() {
            for edge in 0..blocks[from].successors.len() {
                let to = blocks[from].successors[edge];
                blocks[to].predecessors.push(from);
            }
        }
        Self { blocks }
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The statements before this one in its block.
    pub fn leading_up_to(&self, statement: usize) -> Range<usize> {
        self.blocks[self.block_of(statement)].statements.start..statement
    }

    pub fn block_of(&self, statement: usize) -> usize {
        self.blocks.partition_point(|block| block.statements.end <= statement)
    }
}
