//! Applies every safe fix, and checks again until none is left.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, Cancelled, Edit, FileId, Fix, Safety};
use foldhash::{HashSet, HashSetExt};
use rayon::prelude::*;

use super::{MANY_EDITS, Plan, Speller, inserted};
use crate::{Diagnostic, Hints, Input, Session, Snapshot, TextEdit, registry, text};

/// Fixes settle in two or three rounds. This stops any that would undo each other for ever.
const ROUNDS: usize = 12;

pub struct Fixed {
    /// Of the fixed text, which is its root file.
    pub snapshot: Snapshot,
    /// The includes that changed.
    pub includes: BTreeMap<PathBuf, Text>,
    /// How many fixes were applied.
    pub count: usize,
}

impl Session {
    /// `editable` says which files may change, given their id and path.
    pub fn fix_all(
        &mut self,
        input: Input,
        editable: &dyn Fn(FileId, Option<&Path>) -> bool,
        cancel: &Cancel,
    ) -> Result<Fixed, Cancelled> {
        self.hints = Hints::for_fixing();
        let mut snapshot = self.check(input, cancel)?;
        let (mut root, mut includes, mut total) = (input.text.clone(), BTreeMap::new(), 0);
        for _ in 0..ROUNDS {
            let files = snapshot.files().filter(|(id, file)| editable(*id, file.path.as_deref()));
            let speller = Speller::new(&snapshot, files.map(|(id, _)| id).collect());
            let repairs = speller.repairs();
            if repairs.is_some() {
                // A new wait can make one spare that is far from it.
                self.hints = Hints::for_fixing();
            }
            // A hint's fix is safe only on code that no other fix changes, so hints wait for a round of their own.
            let Some((count, edits)) = repairs.or_else(|| speller.improvements()) else { break };
            drop(speller);
            let diagnostics = std::mem::take(&mut snapshot.diagnostics);
            let mut apply = || {
                for edits in edits.chunk_by(|a, b| a.file == b.file) {
                    let file = snapshot.file(edits[0].file);
                    let text = text::apply(&file.text, edits);
                    match &file.path {
                        Some(path) if edits[0].file != FileId::ROOT => {
                            includes.insert(path.clone(), text);
                        }
                        _ => root = text,
                    }
                }
            };
            // The next check reuses the memory of this round, which takes a while to free.
            match edits.len() {
                ..MANY_EDITS => (apply(), drop(diagnostics)),
                _ => rayon::join(apply, || diagnostics.into_par_iter().for_each(drop)),
            };
            drop((edits, snapshot));
            let files = Edited { texts: &includes, others: input.files };
            snapshot = self.check(Input { text: &root, files: &files, ..input }, cancel)?;
            total += count;
        }
        self.hints = Hints::default();
        Ok(Fixed { snapshot, includes, count: total })
    }
}

struct Edited<'a> {
    texts: &'a BTreeMap<PathBuf, Text>,
    others: &'a dyn Files,
}

impl Files for Edited<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.texts.get(path).map_or_else(|| self.others.read(path), |text| Ok(text.clone()))
    }
}

impl Speller<'_> {
    fn fixable(&self, are_hints: bool) -> Vec<&Diagnostic> {
        let all = self.snapshot.diagnostics.iter().chain(&self.snapshot.folded);
        all.filter(|it| registry::is_hint(it.rule) == are_hints && it.has_safe_fix()).collect()
    }

    /// How many errors and warnings can be fixed together, and the edits.
    fn repairs(&self) -> Option<(usize, Vec<TextEdit>)> {
        self.spell_most(&self.compatible(&self.fixable(false)))
    }

    /// The same for hints.
    fn improvements(&self) -> Option<(usize, Vec<TextEdit>)> {
        let hints = self.fixable(true);
        let mut plans = self.compatible(&hints);
        if plans.len() < hints.len() || !self.snapshot.comments.silencers.is_empty() {
            plans = self.proved_again(plans);
        }
        Some((plans.len(), self.spell(plans).filter(|edits| !edits.is_empty())?))
    }

    /// The best safe fix of each diagnostic, but for those that change a line that an earlier one does.
    fn compatible(&self, diagnostics: &[&Diagnostic]) -> Vec<Plan> {
        let best = |diagnostic: &&Diagnostic| {
            let (_, plan) = self.plans(diagnostic).find(|(fix, _)| fix.safety == Safety::Safe)?;
            Some(plan)
        };
        let mut plans: Vec<_> = match diagnostics.len() {
            ..MANY_EDITS => diagnostics.iter().filter_map(best).collect(),
            _ => diagnostics.par_iter().filter_map(best).collect(),
        };
        let edits = plans.iter().map(|plan| plan.edits.len()).sum();
        let mut claimed = HashSet::with_capacity(edits);
        plans.retain(|plan| {
            let is_free = self.claims(plan).all(|line| !claimed.contains(&line));
            if is_free {
                claimed.extend(self.claims(plan));
            }
            is_free
        });
        plans
    }

    /// Hints were proved safe all together. Where some are left out, this drops the functions that the rest would break.
    fn proved_again(&self, mut plans: Vec<Plan>) -> Vec<Plan> {
        plans.sort_by_key(|plan| plan.function);
        let is_safe = |plans: &&[Plan]| {
            let together = Fix::safe(plans.iter().flat_map(|plan| plan.edits.clone()).collect());
            self.function(&plans[0])
                .is_none_or(|function| amdgpu_tuning::is_safe_alone(function, &together))
        };
        plans.chunk_by(|a, b| a.function == b.function).filter(is_safe).flatten().cloned().collect()
    }

    /// Spells all the plans, or if they clash, as long a run of them as can be.
    fn spell_most(&self, plans: &[Plan]) -> Option<(usize, Vec<TextEdit>)> {
        if let Some(edits) = self.spell(plans.iter().cloned()).filter(|edits| !edits.is_empty()) {
            return Some((plans.len(), edits));
        }
        let (first, second) = plans.split_at(plans.len() / 2);
        if first.is_empty() {
            return None;
        }
        self.spell_most(first).or_else(|| self.spell_most(second))
    }

    /// Insertions share a place, except in a macro, where one may serve several findings.
    fn claims(&self, plan: &Plan) -> impl Iterator<Item = (FileId, u32)> {
        let claim = |edit: &Edit| {
            if let Edit::Text { at, .. } = edit {
                return Some(*at);
            }
            let origin = self.function(plan)?.statements[edit.subject()?].origin;
            (inserted(edit).is_none() || self.snapshot.copies_of(origin).len() > 1)
                .then_some(origin)
        };
        let calls = plan.at_calls.iter().map(|at_call| at_call.call);
        plan.edits.iter().filter_map(claim).chain(calls).map(|at| (at.file, at.line))
    }
}
