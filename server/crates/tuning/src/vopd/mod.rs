//! Dual issue: which pairs are legal, and which could be made.

mod blockers;
mod conflict;
mod draft;
mod errors;
pub(crate) mod fuse;
mod matching;
mod pairing;
pub(crate) mod rules;
mod window;

use amdgpu_isa::{Generation, Target};

pub use blockers::{Neighbour, pair_neighbours};
pub use errors::PairChecker;

pub(crate) fn exists_on(target: Target) -> bool {
    target.generation() >= Generation::Gfx11
}
