//! Checks VOPD pairs, and finds rewrites that make code faster and keep its meaning.
//!
//! `dependence` says what may move. The hazard rules, through their prover, say whether the result is still safe.

pub mod actions;
mod cache;
mod delay;
pub mod dependence;
mod editable;
mod effects;
mod excerpt;
mod motion;
mod pressure;
mod proofs;
mod rounds;
mod vopd;
mod waits;

use std::cell::LazyCell;

use amdgpu_program::{Cancel, Cancelled, Edit, Finding, Fix, Function, Rule, Selection};

pub use cache::Tuner;
pub use delay::keep_delay_hints;
use editable::Editable;
use excerpt::Excerpt;
use proofs::{Proofs, prover};
pub use vopd::{Neighbour, PairChecker, pair_neighbours};
use waits::{costly, redundant};

/// How much code on each side a question at the cursor takes into account.
const SURROUNDINGS: usize = 1000;

/// A function of this many statements is worth sharing among threads.
const LARGE: usize = 4000;

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let hints =
        [&redundant::WAIT, &redundant::NOP, &costly::COSTLY, &delay::STALE, &pressure::PRESSURE];
    vopd::rules::ALL.iter().copied().chain(hints)
}

fn hints(
    function: &Function,
    selection: &Selection,
    patience: usize,
    rounds::Notes { groundwork, barren }: &mut rounds::Notes,
    cancel: &Cancel,
) -> Result<Vec<Finding>, Cancelled> {
    let mut findings = Vec::new();
    if !is_allocated(function) {
        if selection.includes(&pressure::PRESSURE) {
            findings.extend(pressure::hint(function, patience, barren, cancel)?);
        }
        return Ok(findings);
    }
    let editable = LazyCell::new(|| Editable::new(function));
    let mut proofs = Proofs::new(function, groundwork);
    let all = 0..function.statements.len();
    let mut is_taken = vec![false; all.end];
    if selection.includes(&redundant::WAIT) || selection.includes(&redundant::NOP) {
        let spare = redundant::find(function, selection, &editable, barren, &mut proofs, cancel)?;
        for (at, finding) in spare {
            is_taken[at] = true;
            findings.push(finding);
        }
    }
    if selection.includes(&vopd::rules::UNPAIRED) && vopd::fuse::applies_to(function) {
        proofs.is_last = !selection.includes(&costly::COSTLY);
        for fusion in vopd::fuse::all(function, all, &editable, barren, &mut proofs, cancel)? {
            is_taken[fusion.statements.clone()].fill(true);
            findings.push(fusion.finding(function));
        }
    }
    if selection.includes(&costly::COSTLY) {
        findings.extend(costly::find(function, &editable, &is_taken, &mut proofs, cancel)?);
    }
    if selection.includes(&delay::STALE) {
        findings.extend(delay::stale(function, &editable));
    }
    Ok(findings)
}

/// Whether a hint's fix is safe without the others, with which it was proved.
pub fn is_safe_alone(function: &Function, fix: &Fix) -> bool {
    let moves = |edit: &Edit| matches!(edit, Edit::Move { .. } | Edit::Absorb { .. });
    if !is_allocated(function) || !fix.edits.iter().any(moves) {
        return true;
    }
    let (excerpt, edits) = Excerpt::around_edits(function, fix.edits.clone(), SURROUNDINGS);
    prover(&excerpt.function).allows(&edits)
}

fn is_allocated(function: &Function) -> bool {
    function.virtual_registers.is_empty()
}
