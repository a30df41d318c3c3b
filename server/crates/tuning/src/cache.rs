//! Remembers hints, so that a function that has not changed is not searched again.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use amdgpu_program::{Cancel, Cancelled, Finding, Function, Resources, Selection};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

/// How many statements before a stretch help to tell it from its like.
const LEAD_IN: usize = 8;

/// Finds the hints of one document again and again.
#[derive(Default)]
pub struct Tuner {
    known: HashMap<u64, Known>,
    barren: Barren,
}

/// The stretches of code in which a search found nothing, while rounds of fixes are applied.
#[derive(Default)]
pub struct Barren {
    /// `None` outside such rounds.
    earlier: Option<HashSet<u64>>,
    this_round: Mutex<Vec<u64>>,
}

impl Barren {
    /// Runs a search of some statements, unless it found nothing in the same code before.
    pub fn search<T>(
        &self,
        function: &Function,
        statements: Range<usize>,
        search: impl FnOnce() -> Vec<T>,
    ) -> Vec<T> {
        let Some(earlier) = &self.earlier else { return search() };
        let hasher = FixedState::default();
        let code = &function.statements[statements.start.saturating_sub(LEAD_IN)..statements.end];
        let key = code.iter().fold(hasher.hash_one(&function.name), |key, statement| {
            hasher.hash_one((
                key,
                statement.instruction.fingerprint(),
                statement.origin.expansion.is_some(),
            ))
        });
        if earlier.contains(&key) {
            return Vec::new();
        }
        let found = search();
        if found.is_empty() {
            self.this_round.lock().unwrap_or_else(PoisonError::into_inner).push(key);
        }
        found
    }

    fn end_round(&mut self) {
        let keys = self.this_round.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = &mut self.earlier {
            earlier.extend(keys.drain(..));
        }
    }
}

#[derive(Clone)]
struct Known {
    /// A hash of where the statements were, which the findings quote.
    places: u64,
    resources: Resources,
    findings: Vec<Finding>,
}

impl Tuner {
    /// For rounds of fixes. It looks for pairs again only where the code has changed, and so may miss one that a change
    /// further away has made safe.
    pub fn for_fixing() -> Self {
        Self {
            barren: Barren { earlier: Some(HashSet::default()), ..Barren::default() },
            ..Self::default()
        }
    }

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
                None => crate::hints(function, selection, &self.barren, cancel)?,
            };
            Ok((code, Known { places, resources: function.resources.clone(), findings }))
        };
        let found: Vec<_> = functions.par_iter().map(find).collect::<Result<_, _>>()?;
        self.barren.end_round();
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
