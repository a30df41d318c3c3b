//! Shows that a rewrite leaves no new finding.

use std::cell::Cell;
use std::sync::Arc;

use amdgpu_isa::Register;
use amdgpu_program::{Cancel, Edit, Function, Marks, Selection};
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::checker::classes_in;
use crate::demand::{Remedy, Violation};
use crate::flow::{CHECKED_LENGTH, Memo, PROVED_LENGTH, Solution};
use crate::machine::KnownParts;
use crate::model::{Model, Purpose};
use crate::op::Site;
use crate::standalone;
use crate::trial::{Base, Changes, Step};

/// Judges edits one after another. Every edit names statements of the function as it was at the start.
pub struct Prover<'a> {
    function: &'a Function,
    solution: Solution,
    standing: Changes,
    accepted: Vec<Edit>,
    /// For each segment, the accepted edits that name one of its statements or move one into it, as indices.
    concerns: HashMap<u32, SmallVec<[u32; 8]>>,
    parts: Cell<KnownParts>,
}

/// What provers have worked out about a function, which spares the next one all that has not changed.
#[derive(Default)]
pub struct Groundwork(Memo);

impl Groundwork {
    fn solve(&mut self, function: &Function, selection: &Selection, length: usize) -> Solution {
        let model = Model::new(function, classes_in(function), selection, Purpose::Prove);
        Solution::in_segments(length, function, model, &mut self.0, &Cancel::default())
            .expect("nothing cancels it")
    }

    /// Whether the edits leave no finding that is new or worse. For edits all over a function, solving it afresh is
    /// quicker than a trial, and the function as it was needs solving only if there are findings.
    pub fn allows(&mut self, function: &Function, edits: &[Edit], selection: &Selection) -> bool {
        if touches_pinned(function, edits) {
            return false;
        }
        let mut violations =
            self.solve(&function.edited(edits), selection, CHECKED_LENGTH).violations;
        if violations.is_empty() {
            return true;
        }
        let before = self.solve(function, selection, CHECKED_LENGTH);
        let layout = function.layout(0..function.statements.len(), edits);
        let source = |site: Site| {
            layout[site as usize].source.unwrap_or(layout[site as usize].place) as Site
        };
        violations.iter_mut().for_each(|violation| violation.relocate(source));
        violations.iter().all(|violation| is_known(violation, &before))
    }
}

fn touches_pinned(function: &Function, edits: &[Edit]) -> bool {
    edits.iter().filter_map(Edit::subject).any(|at| standalone::pins(function, at))
}

/// For each demand, the producer's place, the register and what is missing.
fn lacks(violation: &Violation) -> impl Iterator<Item = (Option<Site>, Option<Register>, Remedy)> {
    let demands = violation.demands.iter();
    demands.map(|demand| (demand.producer.map(place_of), demand.link.register(), demand.remedy))
}

/// Whether the function lacked the same before any edit. A rewrite may keep that, but not make it worse.
fn is_known(violation: &Violation, before: &Solution) -> bool {
    let at = place_of(violation.at);
    let rest = &before.violations[before.violations.partition_point(|old| old.at < at)..];
    let known = || rest.iter().take_while(|old| old.at == at).flat_map(lacks);
    lacks(violation).all(|lack| known().any(|old| old == lack))
}

/// A new or changed instruction is named by its place and content, above every statement.
fn added_site(place: usize, fingerprint: u64) -> Site {
    fingerprint << 32 | 1 << 63 | place as u64
}

fn place_of(site: Site) -> Site {
    site & u64::from(u32::MAX)
}

impl<'a> Prover<'a> {
    pub fn new(function: &'a Function, selection: &Selection, groundwork: &mut Groundwork) -> Self {
        let solution = groundwork.solve(function, selection, PROVED_LENGTH);
        Self {
            function,
            solution,
            standing: Changes::default(),
            accepted: Vec::new(),
            concerns: HashMap::default(),
            parts: Cell::default(),
        }
    }

    /// Whether the edits, on top of those accepted, leave no finding that is new or worse.
    pub fn allows(&self, edits: &[Edit]) -> bool {
        self.attempt(edits).is_some()
    }

    fn attempt(&self, edits: &[Edit]) -> Option<Changes> {
        if touches_pinned(self.function, edits) {
            return None;
        }
        let mut trial = self.lay_out(edits);
        self.base()
            .run(&mut trial, |_, violations| {
                violations.iter().all(|violation| is_known(violation, &self.solution))
            })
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
            for segment in self.segments_of(edit) {
                self.concerns.entry(segment).or_default().push(self.accepted.len() as u32);
            }
            self.accepted.push(edit.clone());
        }
        true
    }

    fn base(&self) -> Base<'_> {
        Base {
            function: self.function,
            solution: &self.solution,
            standing: &self.standing,
            parts: &self.parts,
        }
    }

    /// The segment of an edit's statement, and the one to which it moves it.
    fn segments_of(&self, edit: &Edit) -> impl Iterator<Item = u32> + use<> {
        let destination = match *edit {
            Edit::Move { at, before } => {
                let flow = &self.function.flow;
                Some(before.min(flow.blocks()[flow.block_of(at)].statements.end - 1))
            }
            _ => None,
        };
        let segments = [edit.subject(), destination];
        segments.map(|at| at.map(|at| self.solution.segment_of(at))).into_iter().flatten()
    }

    fn accepted_in(&self, segment: u32) -> impl Iterator<Item = (u32, &Edit)> {
        let indices = self.concerns.get(&segment).into_iter().flatten();
        indices.map(|&index| (index, &self.accepted[index as usize]))
    }

    /// The accepted edits that name the same statement as this one.
    fn history(&self, edit: &Edit) -> impl Iterator<Item = (u32, &Edit)> {
        let home = self.segments_of(edit).take(1).flat_map(|segment| self.accepted_in(segment));
        home.filter(|(_, other)| other.subject() == edit.subject())
    }

    /// The new content of every segment that the edits touch.
    fn lay_out(&self, edits: &[Edit]) -> Changes {
        let is_move = |edit: &&Edit| matches!(edit, Edit::Move { .. });
        let mut touched = Vec::new();
        for edit in edits {
            let start = touched.len();
            touched.extend(self.segments_of(edit));
            if touched.get(start).is_some_and(|home| self.concerns.contains_key(home)) {
                let moves = self.history(edit).map(|(_, edit)| edit).filter(is_move);
                touched.extend(moves.flat_map(|edit| self.segments_of(edit)));
            }
        }
        touched.sort_unstable();
        touched.dedup();
        let mut earlier = Vec::new();
        for (index, edit) in touched.iter().flat_map(|&segment| self.accepted_in(segment)) {
            earlier.push(index);
            if is_move(&edit) {
                earlier.extend(self.history(edit).map(|(index, _)| index));
            }
        }
        earlier.sort_unstable();
        earlier.dedup();
        let earlier = earlier.into_iter().map(|index| &self.accepted[index as usize]);
        let all: Vec<_> = earlier.chain(edits).cloned().collect();
        let range = |segment: u32| self.solution.segments()[segment as usize].statements.clone();
        let places = touched.iter().flat_map(|&segment| range(segment));
        let mut layout = self.function.layout(places, &all).into_iter().peekable();

        let mut changes = Changes::default();
        for &segment in &touched {
            let mut steps = Vec::with_capacity(range(segment).len());
            while let Some(placed) = layout.next_if(|next| range(segment).contains(&next.place)) {
                let at = placed.source.unwrap_or(placed.place);
                let model = &self.function.statements[at];
                let marks = if placed.source.is_some() { model.marks } else { Marks::empty() };
                let mut site = at as Site;
                if placed.source.is_none() || !Arc::ptr_eq(&placed.instruction, &model.instruction)
                {
                    site = added_site(at, placed.instruction.fingerprint());
                    changes.added.insert(site, placed.instruction.into_owned());
                }
                steps.push(Step { site, marks });
            }
            changes.steps.insert(segment, steps);
        }
        changes
    }
}
