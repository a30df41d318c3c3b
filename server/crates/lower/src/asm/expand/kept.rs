//! The long lists of a finished segment, which many texts share.

use std::sync::{Arc, OnceLock};

use amdgpu_program::{Expansion, Placement, Statement, Statements};

use crate::asm::control::Destination;
use crate::asm::index::Definitions;

#[derive(Default)]
pub struct Kept {
    pub stretch: Arc<Stretch>,
    pub expansions: Arc<Vec<Expansion>>,
    pub definitions: Arc<Definitions>,
    pub placement: Placement,
}

/// The code of a segment.
#[derive(Default)]
pub struct Stretch {
    pub statements: Vec<Statement>,
    pub fingerprint: u64,
    pub listed: Listed,
    offsets: OnceLock<Box<[u64]>>,
}

impl Stretch {
    pub fn new(statements: Vec<Statement>, listed: Listed) -> Self {
        let fingerprint = Statements::hash(&statements);
        Self { statements, fingerprint, listed, offsets: OnceLock::new() }
    }

    /// The bytes of code before each statement, and then those of all.
    pub fn offsets(&self) -> &[u64] {
        self.offsets.get_or_init(|| {
            let sizes = self.statements.iter().map(|it| u64::from(it.instruction.size()));
            let mut sum = 0;
            sizes.chain([0]).map(|size| (sum, sum += size).0).collect()
        })
    }
}

/// The addresses that a listing gives. Lines may have been deleted or added.
#[derive(Default)]
pub struct Listed {
    /// One for each statement, up to the last that states one. An added line shares that of the next.
    pub addresses: Vec<u64>,
    /// The statements whose address is below that of the one before.
    pub falls: Vec<usize>,
}

impl Listed {
    pub fn push(&mut self, statement: usize, address: u64) {
        if self.addresses.last().is_some_and(|&last| address < last) {
            self.falls.push(self.addresses.len());
        }
        self.addresses.resize(statement + 1, address);
    }

    /// Finds the place once and for all, if no other segment can have a say.
    pub fn settle(&self, from: usize, to: Destination) -> Destination {
        let (Destination::Bytes(bytes, size), Some(start), []) =
            (to, self.addresses.get(from), &self.falls[..])
        else {
            return to;
        };
        let wanted = start.saturating_add_signed(i64::from(bytes) + i64::from(size));
        match self.addresses.partition_point(|&address| address < wanted) {
            found if found == 0 || found == self.addresses.len() => to,
            found => Destination::Statements(found as i32 - from as i32),
        }
    }
}
