//! Turns lines of assembly and MIR into syntax, which does not depend on the lines around them.

pub mod asm;
mod cache;
pub mod mir;
pub mod tree;

pub use cache::{LineCache, LineId};
pub use tree::Syntax;
