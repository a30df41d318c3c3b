//! Remembers hints, so that a function that has not changed is not searched again.

use std::cell::LazyCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use amdgpu_program::{Cancel, Cancelled, FileId, Finding, Function, Resources, Selection};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use crate::pressure;
use crate::rounds::Notes;

/// Where fixes change more than one statement in this many, little of a proof holds for the next round.
const SPARSE: usize = 8;

/// Finds the hints of one document again and again.
#[derive(Default)]
pub struct Tuner {
    known: HashMap<u64, Arc<Known>>,
    /// By function name. `None` outside rounds of fixes.
    notes: Option<HashMap<Arc<str>, Notes>>,
}

struct Known {
    /// A hash of where the statements were, which the findings quote.
    places: u64,
    resources: Resources,
    findings: Vec<Finding>,
}

impl Tuner {
    /// For rounds of fixes. It looks for pairs and orders again only where the code has changed, and so may miss one that a change
    /// further away has made safe.
    pub fn for_fixing() -> Self {
        Self { notes: Some(HashMap::default()), ..Self::default() }
    }

    /// The selected hints of each function whose index is wanted. Their first fixes are safe when applied together.
    pub fn hints(
        &mut self,
        functions: &[Function],
        is_wanted: &(dyn Fn(usize) -> bool + Sync),
        selection: &Selection,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<Finding>>, Cancelled> {
        let unallocated = functions.iter().filter(|function| !crate::is_allocated(function));
        let patience = pressure::patience(unallocated.map(|one| one.statements.len()).sum());
        let is_fixing = self.notes.is_some();
        let mut take_notes = |name| self.notes.as_mut()?.remove(name);
        let jobs: Vec<_> = functions.iter().map(|one| (one, take_notes(&one.name))).collect();
        let find = |(index, (function, notes)): (usize, (&Function, Option<Notes>))| {
            if !is_wanted(index) {
                return Ok((Vec::new(), None, None));
            }
            let (code, places) =
                (code_key(function, (selection, patience)), LazyCell::new(|| places_key(function)));
            let holds = |known: &&Arc<Known>| {
                known.findings.is_empty() && crate::is_allocated(function)
                    || known.places == *places && known.resources == function.resources
            };
            if let Some(known) = self.known.get(&code).filter(holds) {
                return Ok((known.findings.clone(), Some((code, known.clone())), notes));
            }
            let mut notes = notes.unwrap_or_default();
            let findings = crate::hints(function, selection, patience, &mut notes, cancel)?;
            notes.barren.end_round();
            let edits: usize =
                findings.iter().flat_map(|it| &it.fixes).map(|it| it.edits.len()).sum();
            if edits == 0 || edits > function.statements.len() / SPARSE {
                notes.groundwork = Default::default();
            }
            // A function that is about to be fixed will not come again.
            let known = (!is_fixing || edits == 0).then(|| {
                let resources = function.resources.clone();
                (code, Arc::new(Known { places: *places, resources, findings: findings.clone() }))
            });
            Ok((findings, known, is_fixing.then_some(notes)))
        };
        let found: Vec<_> = jobs.into_par_iter().enumerate().map(find).collect::<Result<_, _>>()?;
        self.known.clear();
        let keep =
            |(function, (findings, known, notes)): (&Function, (_, Option<_>, Option<_>))| {
                self.known.extend(known);
                if let Some((all, notes)) = self.notes.as_mut().zip(notes) {
                    all.insert(function.name.clone(), notes);
                }
                findings
            };
        Ok(functions.iter().zip(found).map(keep).collect())
    }
}

/// A hash of what decides the hints.
fn code_key(function: &Function, settings: impl Hash) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    (function.fingerprint(), settings, function.resources.expert_scheduling).hash(&mut hasher);
    let origins = function.statements.iter().map(|statement| statement.origin).enumerate();
    for (at, origin) in origins.filter(|(_, it)| it.file != FileId::ROOT || it.expansion.is_some())
    {
        (at, origin.file, origin.expansion.is_some()).hash(&mut hasher);
    }
    hasher.finish()
}

fn places_key(function: &Function) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    function.origin.hash(&mut hasher);
    function.statements.iter().for_each(|statement| statement.origin.hash(&mut hasher));
    hasher.finish()
}
