//! The analyses that run on a lowered document, with their caches.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use amdgpu_program::{Cancel, Cancelled, Finding, Origin, Severity};

use crate::diagnostic::{Found, Reporter};
use crate::{Diagnostic, Snapshot, registry};

/// The analyses that find errors and warnings. They run after every edit.
#[derive(Default)]
pub(crate) struct Problems {
    hazards: amdgpu_hazards::Checker,
    resources: amdgpu_resources::Checker,
    pairs: amdgpu_tuning::PairChecker,
}

impl Problems {
    pub fn inspectors(&self) -> Vec<amdgpu_hazards::Inspector> {
        self.hazards.inspectors()
    }

    pub fn find(&mut self, snapshot: &Snapshot, cancel: &Cancel) -> Result<Vec<Found>, Cancelled> {
        let program = &snapshot.lowered.program;
        let mut selection = snapshot.selection.clone();
        selection.ignore.push("perf".into());
        selection.ignore.dedup();
        let mut found = Vec::new();
        run(&mut found, "hazards and waits", &mut self.hazards, |checker| {
            checker.check(program, &selection, cancel)
        })?;
        run(&mut found, "resources", &mut self.resources, |checker| {
            Ok(checker.check(program, &selection))
        })?;
        run(&mut found, "VOPD pairs", &mut self.pairs, |checker| {
            Ok(program.functions.iter().map(|one| checker.check(one, &selection)).collect())
        })?;
        Ok(found)
    }
}

/// A function with more errors gets no hints. Their proofs would have to keep track of all that each error leads to.
const MOST_ERRORS: usize = 1000;

/// The analyses that find `perf` hints. They are apart so that an editor never waits for them.
#[derive(Default)]
pub struct Hints {
    tuner: amdgpu_tuning::Tuner,
}

impl Hints {
    pub(crate) fn for_fixing() -> Self {
        Self { tuner: amdgpu_tuning::Tuner::for_fixing() }
    }

    pub fn find(
        &mut self,
        snapshot: &Snapshot,
        cancel: &Cancel,
    ) -> Result<Vec<Diagnostic>, Cancelled> {
        cancel.check()?;
        let mut errors = vec![0; snapshot.functions().len()];
        let all = snapshot.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let functions = all.flat_map(|found| &found.occurrences).filter_map(|one| one.function);
        functions.for_each(|function| errors[function] += 1);
        let is_wanted = |function: usize| errors[function] <= MOST_ERRORS;
        let mut found = Vec::new();
        run(&mut found, "tuning hints", &mut self.tuner, |tuner| {
            tuner.hints(snapshot.functions(), &is_wanted, &snapshot.selection, cancel)
        })?;
        Ok(Reporter::new(snapshot).report(found))
    }
}

/// Runs one analysis, which gives the findings of each function in order.
fn run<State: Default>(
    found: &mut Vec<Found>,
    subject: &str,
    state: &mut State,
    analysis: impl FnOnce(&mut State) -> Result<Vec<Vec<Finding>>, Cancelled>,
) -> Result<(), Cancelled> {
    match contain(subject, state, analysis) {
        Ok(functions) => {
            let functions = functions?;
            found.reserve(functions.iter().map(Vec::len).sum());
            for (function, findings) in functions.into_iter().enumerate() {
                found.extend(findings.into_iter().map(|finding| (Some(function), finding)));
            }
        }
        Err(crash) => found.push((None, *crash)),
    }
    Ok(())
}

/// Turns a panic into a finding, and drops the caches that it may have left half updated.
pub(crate) fn contain<State: Default, T>(
    subject: &str,
    state: &mut State,
    work: impl FnOnce(&mut State) -> T,
) -> Result<T, Box<Finding>> {
    catch_unwind(AssertUnwindSafe(|| work(state))).map_err(|panic| {
        *state = State::default();
        let cause = panic_message(&*panic);
        let message = format!("a bug in amdgpu-analyzer stopped the check of {subject}: {cause}");
        Box::new(Finding::new(&registry::NOT_CHECKED, Origin::default(), message))
    })
}

pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_finding_and_resets_the_cache() {
        let (mut found, mut cache) = (Vec::new(), vec![1]);
        run(&mut found, "waits", &mut cache, |cache| panic!("index {}", cache[0])).unwrap();
        assert_eq!(
            found[0].1.message,
            "a bug in amdgpu-analyzer stopped the check of waits: index 1"
        );
        assert!(cache.is_empty());
    }
}
