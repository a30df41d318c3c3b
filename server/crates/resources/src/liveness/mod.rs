//! Which registers hold a value that is still needed.
//!
//! A register is live where some path has written it and some path reads it before it is written
//! again. Before allocation only virtual registers count, as in LLVM.

mod edges;
mod exec;
mod lanes;
mod physical;
mod pieces;
mod touches;

use amdgpu_program::Function;

pub use self::lanes::Lanes;
use self::physical::Slots;
pub use self::pieces::Pieces;
pub use self::touches::{Touch, registers_in};
use crate::Counts;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    /// For each statement, what is live just before it or, with its results, just after it: whichever is more.
    pub at: Vec<Counts>,
    /// Each bank's own maximum.
    pub peak: Counts,
    /// The first statement with the most vector registers.
    pub peak_at: Option<usize>,
}

impl Pressure {
    pub fn of(function: &Function) -> Self {
        match function.virtual_registers.is_empty() {
            true => Self::new(function, Slots::new(function).counts()),
            false => Lanes::new(function).pressure(),
        }
    }

    fn new(function: &Function, at: Vec<Counts>) -> Self {
        let peak = at.iter().fold(Counts::default(), |peak, &counts| peak.max(counts));
        let peak_at =
            (0..at.len()).rev().max_by_key(|&statement| at[statement].vector(function.target));
        Self { at, peak, peak_at }
    }
}

/// Registers as the function's language spells them, with neighbours joined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Live {
    /// Those that [`Pressure::at`] counts.
    pub registers: Vec<String>,
    /// Those below the highest in use that the statement may overwrite. Empty before allocation.
    pub free: Vec<String>,
}

pub fn live_at(function: &Function, statement: usize) -> Live {
    match function.virtual_registers.is_empty() {
        true => Slots::new(function).live_at(statement),
        false => Live { registers: Lanes::live_at(function, statement), free: Vec::new() },
    }
}
