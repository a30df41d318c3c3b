//! Remembers hints, so that a function that has not changed is not searched again.

use std::hash::BuildHasher;

use amdgpu_program::{Cancel, Cancelled, Finding, Function, Resources, Selection};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use rayon::prelude::*;

/// Finds the hints of one document again and again.
#[derive(Default)]
pub struct Tuner {
    known: HashMap<u64, Known>,
}

#[derive(Clone)]
struct Known {
    /// A hash of where the statements were, which the findings quote.
    places: u64,
    resources: Resources,
    findings: Vec<Finding>,
}

impl Tuner {
    /// The selected hints of each function. Their first fixes are safe when applied together.
    pub fn hints(
        &mut self,
        functions: &[Function],
        selection: &Selection,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<Finding>>, Cancelled> {
        let find = |function: &Function| {
            let (code, places) = keys(function, selection);
            let holds = |known: &&Known| {
                known.places == places && known.resources == function.resources
                    || known.findings.is_empty() && crate::is_allocated(function)
            };
            let findings = match self.known.get(&code).filter(holds) {
                Some(known) => known.findings.clone(),
                None => crate::hints(function, selection, cancel)?,
            };
            Ok((code, Known { places, resources: function.resources.clone(), findings }))
        };
        let found: Vec<_> = functions.par_iter().map(find).collect::<Result<_, _>>()?;
        self.known = found.iter().cloned().collect();
        Ok(found.into_iter().map(|(_, known)| known.findings).collect())
    }
}

/// Hashes of what decides the hints, and of where it was written.
fn keys(function: &Function, selection: &Selection) -> (u64, u64) {
    let hasher = FixedState::default();
    let code = (function.fingerprint(), selection, function.resources.expert_scheduling);
    let start = (hasher.hash_one(code), hasher.hash_one(function.origin));
    function.statements.iter().fold(start, |(code, places), statement| {
        let origin = statement.origin;
        (
            hasher.hash_one((code, origin.file, origin.expansion.is_some())),
            hasher.hash_one((places, origin)),
        )
    })
}
