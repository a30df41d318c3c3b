//! Shows that a rewrite leaves no new finding.

use std::sync::Arc;

use amdgpu_isa::Register;
use amdgpu_program::{Cancel, Edit, Function, Marks, Selection};
use foldhash::{HashMap, HashSet};

use crate::checker::classes_in;
use crate::demand::{Remedy, Violation};
use crate::flow::{Memo, Solution};
use crate::model::{Model, Purpose};
use crate::op::Site;
use crate::standalone;
use crate::trial::{Base, Changes, Step};

/// Judges edits one after another. Every edit names statements of the function as it was at the start.
pub struct Prover<'a> {
    function: &'a Function,
    solution: Solution,
    /// What the function lacks already, which a rewrite may keep but not make worse.
    known: HashSet<Lack>,
    standing: Changes,
    /// The accepted edits that name each statement, in order.
    edits: HashMap<usize, Vec<(usize, Edit)>>,
    /// The statements that were ever moved into each segment.
    arrivals: HashMap<u32, Vec<usize>>,
    accepted: usize,
}

/// The consumer's place, the producer's, the register and what is missing.
type Lack = (Site, Option<Site>, Option<Register>, Remedy);

fn lacks(violation: &Violation) -> impl Iterator<Item = Lack> {
    violation.demands.iter().map(|demand| {
        (
            place_of(violation.at),
            demand.producer.map(place_of),
            demand.link.register(),
            demand.remedy,
        )
    })
}

/// A new or changed instruction is named by its place and content, above every statement.
fn added_site(place: usize, fingerprint: u64) -> Site {
    fingerprint << 32 | 1 << 63 | place as u64
}

fn place_of(site: Site) -> Site {
    site & u64::from(u32::MAX)
}

impl<'a> Prover<'a> {
    pub fn new(function: &'a Function, selection: &Selection) -> Self {
        let model = Model::new(function, classes_in(function), selection, Purpose::Prove);
        let solution = Solution::new(function, model, &mut Memo::default(), &Cancel::default())
            .expect("nothing cancels it");
        let known = solution.violations.iter().flat_map(lacks).collect();
        Self {
            function,
            solution,
            known,
            standing: Changes::default(),
            edits: HashMap::default(),
            arrivals: HashMap::default(),
            accepted: 0,
        }
    }

    /// Whether the edits, on top of those accepted, leave no finding that is new or worse.
    pub fn allows(&self, edits: &[Edit]) -> bool {
        self.attempt(edits).is_some()
    }

    fn attempt(&self, edits: &[Edit]) -> Option<Changes> {
        if edits.iter().filter_map(Edit::subject).any(|at| standalone::pins(self.function, at)) {
            return None;
        }
        let is_known =
            |violation: &Violation| lacks(violation).all(|lack| self.known.contains(&lack));
        let mut trial = self.lay_out(edits);
        self.base()
            .run(&mut trial, |_, violations| violations.iter().all(is_known))
            .then_some(trial)
    }

    /// The statements that lacked something before any edit.
    pub fn faults(&self) -> impl Iterator<Item = usize> {
        self.solution.violations.iter().map(|violation| violation.at as usize)
    }

    /// Lets the edits stand if it [allows](Self::allows) them.
    pub fn accept(&mut self, edits: &[Edit]) -> bool {
        let Some(trial) = self.attempt(edits) else { return false };
        self.standing.extend(trial);
        for edit in edits {
            let Some(at) = edit.subject() else { continue };
            if let Some(segment) = self.destination(edit) {
                self.arrivals.entry(segment).or_default().push(at);
            }
            self.edits.entry(at).or_default().push((self.accepted, edit.clone()));
            self.accepted += 1;
        }
        true
    }

    fn base(&self) -> Base<'_> {
        Base {
            function: self.function,
            solution: &self.solution,
            model: &self.solution.model,
            standing: &self.standing,
        }
    }

    fn destination(&self, edit: &Edit) -> Option<u32> {
        let Edit::Move { at, before } = *edit else { return None };
        let block_end = self.function.flow.blocks()[self.function.flow.block_of(at)].statements.end;
        Some(self.solution.segment_of(before.min(block_end - 1)))
    }

    fn accepted_for(&self, at: usize) -> impl Iterator<Item = &(usize, Edit)> {
        self.edits.get(&at).into_iter().flatten()
    }

    /// The new content of every segment that the edits touch.
    fn lay_out(&self, edits: &[Edit]) -> Changes {
        let mut touched = HashSet::default();
        for (edit, at) in edits.iter().filter_map(|edit| Some((edit, edit.subject()?))) {
            let moves = self.accepted_for(at).map(|(_, edit)| edit).chain([edit]);
            touched.extend(
                moves
                    .filter_map(|edit| self.destination(edit))
                    .chain([self.solution.segment_of(at)]),
            );
        }
        let mut changes = Changes::default();
        for segment in touched {
            let range = self.solution.segments()[segment as usize].statements.clone();
            let visitors = self
                .arrivals
                .get(&segment)
                .into_iter()
                .flatten()
                .copied()
                .chain(edits.iter().filter_map(Edit::subject));
            let mut earlier: Vec<_> =
                range.clone().chain(visitors).flat_map(|at| self.accepted_for(at)).collect();
            earlier.sort_by_key(|(order, _)| *order);
            earlier.dedup_by_key(|(order, _)| *order);
            let all: Vec<_> =
                earlier.into_iter().map(|(_, edit)| edit).chain(edits).cloned().collect();
            let steps = self.function.layout(range, &all).into_iter().map(|placed| {
                let model = &self.function.statements[placed.source.unwrap_or(placed.place)];
                let marks = if placed.source.is_some() { model.marks } else { Marks::empty() };
                match placed.source.filter(|_| Arc::ptr_eq(&placed.instruction, &model.instruction))
                {
                    Some(source) => Step { site: source as Site, marks },
                    None => {
                        let site = added_site(
                            placed.source.unwrap_or(placed.place),
                            placed.instruction.fingerprint(),
                        );
                        changes.added.insert(site, placed.instruction.into_owned());
                        Step { site, marks }
                    }
                }
            });
            let steps = steps.collect();
            changes.steps.insert(segment, steps);
        }
        changes
    }
}
