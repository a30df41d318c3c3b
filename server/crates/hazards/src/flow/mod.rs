//! Carries state along the control flow to a fixed point.

mod conditions;
mod countdown;
mod feasible;
mod graph;
mod memo;
mod solution;
mod solver;

pub use self::memo::Memo;
pub use self::solution::Solution;
