//! What one round of fixes hands on to the next, so that later rounds cost only as much as has changed.

use std::hash::{BuildHasher, Hash, Hasher};

use amdgpu_hazards::Groundwork;
use amdgpu_program::Function;
use foldhash::HashSet;
use foldhash::fast::FixedState;

/// What is left from the searches of one function.
#[derive(Default)]
pub struct Notes {
    pub groundwork: Groundwork,
    pub barren: Barren,
}

/// The stretches of code in which a search found nothing.
#[derive(Default)]
pub struct Barren {
    earlier: HashSet<Key>,
    this_round: Vec<Key>,
}

impl Barren {
    pub fn contains(&self, key: impl FnOnce() -> Key) -> bool {
        !self.earlier.is_empty() && self.earlier.contains(&key())
    }

    pub fn insert(&mut self, key: Key) {
        self.this_round.push(key);
    }

    pub fn end_round(&mut self) {
        self.earlier.extend(self.this_round.drain(..));
    }
}

/// Names some statements in an order, and what was searched for in them.
#[derive(PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn new(
        function: &Function,
        order: impl IntoIterator<Item = usize>,
        goal: impl Hash,
    ) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        goal.hash(&mut hasher);
        for one in order.into_iter().map(|at| &function.statements[at]) {
            hasher.write_u64(
                one.instruction.fingerprint() ^ u64::from(one.origin.expansion.is_some()),
            );
        }
        Self(hasher.finish())
    }
}
