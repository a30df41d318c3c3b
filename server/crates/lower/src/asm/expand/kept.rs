//! The long lists of a finished segment, which many texts share.

use std::sync::Arc;

use amdgpu_program::{Expansion, Placement, Statement};

use crate::asm::Definition;

#[derive(Default)]
pub struct Kept {
    pub statements: Arc<Vec<Statement>>,
    /// Of the statements.
    pub fingerprint: u64,
    pub expansions: Arc<Vec<Expansion>>,
    pub definitions: Arc<Vec<Definition>>,
    pub placement: Placement,
}
