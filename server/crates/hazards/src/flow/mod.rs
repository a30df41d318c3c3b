//! Carries state along the control flow to a fixed point.

mod conditions;
mod graph;
mod memo;
mod solution;

pub use self::memo::Memo;
pub use self::solution::Solution;
