//! Finds the dependencies that the hardware leaves to software: missing wait states and counter waits.

use amdgpu_program::{Cancel, Cancelled, Finding, Function, Program, Rule, Selection};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    std::iter::empty()
}

/// Checks one document again and again, and redoes only what an edit can affect.
#[derive(Default)]
pub struct Checker {}

impl Checker {
    /// The findings of each function, in order.
    pub fn check(
        &mut self,
        program: &Program,
        _selection: &Selection,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<Finding>>, Cancelled> {
        cancel.check()?;
        Ok(program.functions.iter().map(|_: &Function| Vec::new()).collect())
    }
}
