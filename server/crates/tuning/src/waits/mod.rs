//! Waits and nops that cost more than they must.

pub mod costly;
mod ordering;
pub mod redundant;
