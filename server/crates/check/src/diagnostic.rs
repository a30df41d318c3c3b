//! Turns findings into what the user sees: silenced, graded, and once for all expansions of a line.

use amdgpu_program::{
    Expansion, ExpansionKind, FileId, Finding, Fix, Marks, Origin, Related, Rule, Safety, Severity,
};
use foldhash::HashMap;
use itertools::Itertools;

use crate::{Snapshot, registry};

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// Where the user can act: the instruction, or the call of the macro that holds it.
    pub at: Origin,
    pub message: String,
    /// The producer first, then the chain of expansions.
    pub related: Vec<Related>,
    pub(crate) occurrences: Vec<Occurrence>,
}

/// One of the findings behind a diagnostic.
#[derive(Clone, Debug)]
pub(crate) struct Occurrence {
    pub function: Option<usize>,
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub fn has_safe_fix(&self) -> bool {
        let mut fixes = self.occurrences.iter().flat_map(|occurrence| &occurrence.fixes);
        fixes.any(|fix| fix.safety == Safety::Safe)
    }
}

/// A finding, and the function whose statements its fixes name.
pub(crate) type Found = (Option<usize>, Finding);

/// Remembers which silencers have been of use.
pub(crate) struct Reporter<'a> {
    snapshot: &'a Snapshot,
    used: Vec<bool>,
}

impl<'a> Reporter<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, used: vec![false; snapshot.comments.silencers.len()] }
    }

    pub fn report(&mut self, mut found: Vec<Found>) -> Vec<Diagnostic> {
        let snapshot = self.snapshot;
        found.retain_mut(|(_, finding)| {
            let severity = snapshot.settings.severity_of(finding.rule, finding.severity);
            finding.severity = severity.unwrap_or(finding.severity);
            !self.silences(finding) && severity.is_some() && is_selected(snapshot, finding.rule)
        });
        merge(snapshot, found)
    }

    fn silences(&mut self, finding: &Finding) -> bool {
        let mut is_silenced = false;
        for (silencer, used) in self.snapshot.comments.silencers.iter().zip(&mut self.used) {
            if self.snapshot.chain(finding.at).any(|at| silencer.covers(finding.rule, at)) {
                (*used, is_silenced) = (true, true);
            }
        }
        is_silenced
    }

    pub fn unused_silencers(&self) -> Vec<Found> {
        let snapshot = self.snapshot;
        // Hints are not always looked for, and another includer may need an include's silencer.
        let was_looked_for = |prefix: &str| {
            let mut rules = registry::rules().filter(|rule| rule.code.starts_with(prefix));
            snapshot.lowered.target.is_some()
                && rules.all(|rule| snapshot.selection.includes(rule) && !registry::is_hint(rule))
        };
        let silencers = snapshot.comments.silencers.iter().zip(&self.used);
        silencers
            .filter(|(silencer, used)| !**used && silencer.at.file == FileId::ROOT)
            .filter(|(silencer, _)| was_looked_for(&silencer.prefix))
            .map(|(silencer, _)| (None, silencer.unused()))
            .collect()
    }
}

fn is_selected(snapshot: &Snapshot, rule: &'static Rule) -> bool {
    // Silence must mean checked, so `select` cannot hide that a file was not.
    if registry::means_unchecked(rule) {
        return !snapshot.selection.ignore.iter().any(|prefix| rule.code.starts_with(prefix));
    }
    snapshot.selection.includes(rule)
}

pub(crate) fn sort(diagnostics: &mut [Diagnostic]) {
    let place = |found: &Diagnostic| (found.at.file, found.at.line, found.at.span.start);
    if !diagnostics.is_sorted_by_key(place) {
        diagnostics.sort_by_key(place);
    }
}

type Key = (&'static str, FileId, u32);

fn key(rule: &Rule, at: Origin) -> Key {
    (rule.code, at.file, at.line)
}

fn merge(snapshot: &Snapshot, found: Vec<Found>) -> Vec<Diagnostic> {
    let expanded = found.iter().filter(|(_, finding)| finding.at.expansion.is_some());
    let counts = expanded.counts_by(|(_, finding)| key(finding.rule, finding.at));
    let mut diagnostics = Vec::<Diagnostic>::with_capacity(found.len());
    let mut merged = HashMap::<Key, usize>::default();
    for (function, mut finding) in found {
        let occurrence = Occurrence { function, fixes: std::mem::take(&mut finding.fixes) };
        let mut at = finding.at;
        if at.expansion.is_some() {
            at = place(snapshot, &finding, counts[&key(finding.rule, at)]);
        }
        let has_copies = function.is_some_and(|index| snapshot.functions()[index].has_copies());
        if finding.at.expansion.is_some() || has_copies && !snapshot.copies_of(at).is_empty() {
            let index = *merged.entry(key(finding.rule, at)).or_insert(diagnostics.len());
            if let Some(first) = diagnostics.get_mut(index) {
                first.severity = first.severity.max(finding.severity);
                first.occurrences.push(occurrence);
                continue;
            }
        }
        let Finding { rule, severity, message, mut related, .. } = finding;
        if at != finding.at {
            related
                .push(Related { at: finding.at, message: "the instruction in the macro".into() });
        }
        related.extend(snapshot.expansions(at).map(describe));
        related.extend(snapshot.lowered.inline_source(at));
        let occurrences = vec![occurrence];
        diagnostics.push(Diagnostic { rule, severity, at, message, related, occurrences });
    }
    for diagnostic in diagnostics.iter_mut().filter(|found| found.occurrences.len() > 1) {
        let is_call = snapshot.copies_of(diagnostic.at).iter().any(|&(function, at)| {
            snapshot.functions()[function].statements[at].marks.contains(Marks::COPY)
        });
        let places = if is_call { "calls" } else { "expansions" };
        diagnostic.message += &format!(" (in {} {places})", diagnostic.occurrences.len());
    }
    sort(&mut diagnostics);
    diagnostics
}

/// A macro is at fault if it holds the producer too, or if all of its several calls go wrong. Else the call is.
/// A macro from another file may have callers that we do not see.
fn place(snapshot: &Snapshot, finding: &Finding, flagged: usize) -> Origin {
    let Some(producer) = finding.related.first() else { return finding.at };
    let always_fails = || flagged > 1 && flagged >= snapshot.copies_of(finding.at).len();
    if !is_missing_wait(finding.rule) || producer.at.file == finding.at.file && always_fails() {
        return finding.at;
    }
    let mut place = finding.at;
    for (inner, expansion) in snapshot.chain(finding.at).zip(snapshot.expansions(finding.at)) {
        if snapshot.chain(producer.at).any(|at| at.expansion == inner.expansion) {
            break;
        }
        if matches!(expansion.kind, ExpansionKind::Macro(_)) {
            place = expansion.call;
        }
    }
    place
}

/// Whether the rule's fixes only make code wait longer, which is safe wherever else that code runs.
pub(crate) fn is_missing_wait(rule: &Rule) -> bool {
    matches!(registry::family(rule), "hazard" | "wait")
}

fn describe(expansion: Expansion) -> Related {
    let message = match &expansion.kind {
        ExpansionKind::Macro(name) => format!("in this call of `{name}`"),
        ExpansionKind::Repeat { round } => format!("in round {} of this repeat", round + 1),
        ExpansionKind::Include => "included here".into(),
    };
    Related { at: expansion.call, message }
}
