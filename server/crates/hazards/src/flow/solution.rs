//! The state at the start of every segment of one function, and the violations that follow.

use std::hash::BuildHasher;

use amdgpu_program::{Cancel, Cancelled, Function, passes};
use foldhash::quality::FixedState;

use super::graph::{self, Graph, Segment};
use super::history::History;
use super::memo::Memo;
use super::solver::{Solved, Solver};
use super::{countdown, feasible, rehearsal};
use crate::demand::{Level, Violation};
use crate::machine::State;
use crate::model::{Model, Purpose};

/// Long segments make a check cheap, and short ones a trial edit.
pub const CHECKED_LENGTH: usize = 32;
pub const PROVED_LENGTH: usize = 8;

pub struct Solution {
    pub model: Model,
    pub graph: Graph,
    segments: Vec<Segment>,
    history: History,
    first_segments: Vec<u32>,
    solved: Vec<Solved>,
    /// In order of their statements.
    pub violations: Vec<Violation>,
}

impl Solution {
    pub fn new(
        function: &Function,
        model: Model,
        memo: &mut Memo,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        // Every edit looks up each segment, and those of a very long function do not stay in the processor's cache.
        let length = CHECKED_LENGTH << usize::from(function.statements.len() >= passes::LONG);
        Self::in_segments(length, function, model, memo, cancel)
    }

    pub fn in_segments(
        length: usize,
        function: &Function,
        model: Model,
        memo: &mut Memo,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let (segments, graph) =
            graph::segments(function, length, FixedState::default().hash_one(&model));
        rehearsal::rehearse(function, &model, &segments, &graph, memo, cancel)?;
        let mut solver = Solver::new(function, &model, &segments, memo, cancel);
        let mut solved = solver.solve_function(&graph)?;
        let mut violations = collect(&solved, &solver.history);
        if model.purpose == Purpose::Check
            && let Some(feasible) = feasible::refine(&mut solver, &graph, &solved, &violations)?
        {
            let real = collect(&feasible, &solver.history);
            if model.is_strict() {
                let is_real = |violation: &Violation| {
                    real.binary_search_by_key(&violation.at, |other| other.at).is_ok()
                };
                let unreal = violations.iter_mut().filter(|violation| !is_real(violation));
                unreal
                    .flat_map(|violation| &mut violation.demands)
                    .for_each(|demand| demand.level = Level::Llvm);
            } else {
                (solved, violations) = (feasible, real);
            }
        }
        if model.purpose == Purpose::Check {
            countdown::doubt(&mut violations, function);
        }
        let history = solver.history;
        let first_segments = (0..)
            .zip(&segments)
            .filter_map(|(index, segment)| segment.starts_block.then_some(index))
            .collect();
        Ok(Self { model, graph, segments, history, first_segments, solved, violations })
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    pub fn segment_of(&self, statement: usize) -> u32 {
        graph::segment_of(&self.segments, statement)
    }

    pub fn first_segment_of(&self, block: usize) -> u32 {
        self.first_segments[block]
    }

    pub fn entry(&self, segment: u32) -> State {
        self.history.state(self.solved[segment as usize].entry)
    }

    pub fn exit(&self, segment: u32) -> State {
        self.history.state(self.solved[segment as usize].exit)
    }
}

fn collect(solved: &[Solved], history: &History) -> Vec<Violation> {
    let mut violations: Vec<_> =
        solved.iter().flat_map(|solved| history.violations(solved.exit)).collect();
    violations.sort_by_key(|violation| violation.at);
    // Several paths from one barrier can each report it.
    violations.dedup_by(|later, kept| (later.at, later.remedy) == (kept.at, kept.remedy));
    violations
}
