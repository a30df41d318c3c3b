//! The rewrites that a user asks for at the cursor. Each has a cheap test of whether to offer it.

use std::ops::Range;

use amdgpu_program::pair::{self, Half};
use amdgpu_program::{Cancel, Edit, Fix, Function};

use crate::editable::Editable;
use crate::proofs::Proofs;
use crate::rounds::Notes;
use crate::vopd::{self, fuse};
use crate::{delay, is_allocated};

fn can_fuse(function: &Function, at: usize) -> bool {
    is_allocated(function)
        && fuse::applies_to(function)
        && Half::of(function.instruction(at)).is_some()
}

/// Whether two of the statements have operations that can be halves of a pair.
pub fn can_fuse_any(function: &Function, statements: Range<usize>) -> bool {
    fuse::applies_to(function) && statements.filter(|&at| can_fuse(function, at)).nth(1).is_some()
}

/// Whether the statement has a partner that no dependence or constraint keeps it from.
pub fn has_partner(function: &Function, at: usize) -> bool {
    can_fuse(function, at) && fuse::has_partner(function, at, &Editable::new(function))
}

/// Pairs a statement with its nearest partner.
pub fn fuse_one(function: &Function, at: usize) -> Option<Fix> {
    can_fuse(function, at).then_some(())?;
    Some(fuse::one(function, at, &Editable::new(function), &crate::prover(function))?.fix())
}

pub fn fuse_all(function: &Function, statements: Range<usize>, cancel: &Cancel) -> Option<Fix> {
    (is_allocated(function) && fuse::applies_to(function)).then_some(())?;
    let (Notes { groundwork, barren }, editable) = (&mut Notes::default(), Editable::new(function));
    let mut proofs = Proofs::new(function, groundwork);
    proofs.is_last = true;
    let fusions = fuse::all(function, statements, &editable, barren, &mut proofs, cancel).ok()?;
    fix(fusions.into_iter().flat_map(|fusion| fusion.edits))
}

pub fn can_split(function: &Function, at: usize) -> bool {
    pair::split(function, at).is_some()
}

/// Splits each of the statements that is a pair and can be split.
pub fn split(function: &Function, statements: Range<usize>) -> Option<Fix> {
    let (editable, mut prover) = (Editable::new(function), crate::prover(function));
    let fixes =
        statements.filter(|&at| editable.is_free(at)).filter_map(|at| pair::split(function, at));
    fix(fixes.filter(|fix| prover.accept(&fix.edits)).flat_map(|fix| fix.edits))
}

pub fn can_recompute_delays(function: &Function) -> bool {
    vopd::exists_on(function.target) && is_allocated(function)
}

/// Replaces the function's `s_delay_alu` hints by those that LLVM would write.
pub fn recompute_delays(function: &Function) -> Option<Fix> {
    fix(delay::recompute(function))
}

fn fix(edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
    Some(Fix::safe(edits.into_iter().collect())).filter(|fix| !fix.edits.is_empty())
}
