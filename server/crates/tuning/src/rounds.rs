//! What one round of fixes hands on to the next, so that later rounds cost only as much as has changed.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use amdgpu_hazards::Groundwork;
use amdgpu_program::Function;
use foldhash::HashSet;
use foldhash::fast::FixedState;

/// How many statements before a stretch help to tell it from its like.
const LEAD_IN: usize = 8;

/// What is left from the searches of one function.
#[derive(Default)]
pub struct Notes {
    pub groundwork: Groundwork,
    pub barren: Barren,
}

/// The stretches of code in which a search found nothing.
#[derive(Default)]
pub struct Barren {
    earlier: HashSet<u64>,
    this_round: Vec<u64>,
}

impl Barren {
    pub fn contains(&self, function: &Function, statements: Range<usize>) -> bool {
        !self.earlier.is_empty() && self.earlier.contains(&key(function, statements))
    }

    pub fn insert(&mut self, function: &Function, statements: Range<usize>) {
        self.this_round.push(key(function, statements));
    }

    pub fn end_round(&mut self) {
        self.earlier.extend(self.this_round.drain(..));
    }
}

fn key(function: &Function, statements: Range<usize>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for one in &function.statements[statements.start.saturating_sub(LEAD_IN)..statements.end] {
        hasher.write_u64(one.instruction.fingerprint() ^ u64::from(one.origin.expansion.is_some()));
    }
    hasher.finish()
}
