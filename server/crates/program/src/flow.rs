//! Basic blocks and the edges between them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use foldhash::quality::FixedState;
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Indices into [`crate::Function::statements`]. It may be empty, and in MIR it may end with several branches.
    pub statements: Range<usize>,
    /// After a conditional branch, the branch's target comes first.
    pub successors: SmallVec<[usize; 2]>,
    pub predecessors: SmallVec<[usize; 2]>,
}

/// Blocks in source order, which cover every statement once. The first is the entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ControlFlow {
    blocks: Arc<[Block]>,
    fingerprint: u64,
}

impl Hash for ControlFlow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl ControlFlow {
    /// Takes each block's statements and successors.
    pub fn new(blocks: impl IntoIterator<Item = (Range<usize>, SmallVec<[usize; 2]>)>) -> Self {
        let block = |(statements, successors)| Block { statements, successors, ..Block::default() };
        let mut shared: Arc<[_]> = blocks.into_iter().map(block).collect();
        let blocks = Arc::get_mut(&mut shared).expect("it is new");
        let mut hasher = FixedState::default().build_hasher();
        for from in 0..blocks.len() {
            (blocks[from].statements.end, &blocks[from].successors).hash(&mut hasher);
            for edge in 0..blocks[from].successors.len() {
                let to = blocks[from].successors[edge];
                blocks[to].predecessors.push(from);
            }
        }
        Self { blocks: shared, fingerprint: hasher.finish() }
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
