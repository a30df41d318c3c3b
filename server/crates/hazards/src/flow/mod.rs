//! Carries state along the control flow to a fixed point.

mod conditions;
mod countdown;
mod feasible;
mod graph;
mod history;
mod memo;
mod rehearsal;
mod solution;
mod solver;
mod split;

pub use self::memo::Memo;
pub use self::solution::{CHECKED_LENGTH, PROVED_LENGTH, Solution};
