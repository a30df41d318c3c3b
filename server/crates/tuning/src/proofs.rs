//! Puts rewrites to the hazard rules, and solves a function only once it is asked something.

use amdgpu_hazards::{Groundwork, Prover};
use amdgpu_program::{Edit, Function, Selection};

use crate::LARGE;

/// A rewrite answers to every rule, whichever the user has selected.
const EVERY_RULE: Selection = Selection { select: Vec::new(), ignore: Vec::new(), strict: true };

pub fn prover(function: &Function) -> Prover<'_> {
    Prover::new(function, &EVERY_RULE, &mut Groundwork::default())
}

pub struct Proofs<'a> {
    function: &'a Function,
    groundwork: &'a mut Groundwork,
    prover: Option<Prover<'a>>,
    /// Whether the next rewrite is the last, so that no prover needs to know of its edits.
    pub is_last: bool,
}

impl<'a> Proofs<'a> {
    pub fn new(function: &'a Function, groundwork: &'a mut Groundwork) -> Self {
        Self { function, groundwork, prover: None, is_last: false }
    }

    pub fn prover(&mut self) -> &mut Prover<'a> {
        self.prover.get_or_insert_with(|| Prover::new(self.function, &EVERY_RULE, self.groundwork))
    }

    /// Does other work, and for a large function makes the prover meanwhile.
    pub fn beside<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> T {
        match self.function.statements.len() {
            ..LARGE => work(),
            _ => rayon::join(|| self.prover(), work).1,
        }
    }

    pub fn can_do_without_prover(&self) -> bool {
        self.is_last && self.prover.is_none()
    }

    pub fn allows_at_once(&mut self, edits: &[Edit]) -> bool {
        edits.is_empty() || self.groundwork.allows(self.function, edits, &EVERY_RULE)
    }
}
