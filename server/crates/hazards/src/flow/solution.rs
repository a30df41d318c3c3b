//! The state at the start of every segment of one function, and the violations that follow.

use std::sync::Arc;

use amdgpu_program::{Cancel, Cancelled, Function};

use super::conditions;
use super::graph::{self, Graph, Segment};
use super::memo::{Kept, Memo, Names, Outcome};
use crate::demand::{Level, Violation};
use crate::machine::{Machine, State};
use crate::model::{Model, Purpose};

/// Long segments make a check cheap, and short ones a trial edit.
const CHECKED_LENGTH: usize = 64;
const PROVED_LENGTH: usize = 8;

#[derive(Clone)]
struct Solved {
    entry: Arc<Kept>,
    outcome: Arc<Outcome>,
}

pub struct Solution {
    pub model: Model,
    pub graph: Graph,
    names: Names,
    first_segments: Vec<u32>,
    solved: Vec<Solved>,
    /// In order of their statements.
    pub violations: Vec<Violation>,
    /// Keeps in the memo what the next check of this function will ask for again.
    _used: Vec<Arc<Outcome>>,
}

struct Solver<'a> {
    function: &'a Function,
    model: &'a Model,
    names: &'a Names,
    machine: Machine<'a>,
    memo: &'a mut Memo,
    used: Vec<Arc<Outcome>>,
    cancel: &'a Cancel,
}

impl Solution {
    pub fn new(
        function: &Function,
        model: Model,
        memo: &mut Memo,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let length = if model.purpose == Purpose::Prove { PROVED_LENGTH } else { CHECKED_LENGTH };
        let (segments, graph) = graph::segments(function, length);
        let names = Names::new(function, segments, &model);
        let mut solver = Solver {
            function,
            model: &model,
            names: &names,
            machine: Machine::new(&model, function),
            memo,
            used: Vec::new(),
            cancel,
        };
        let mut solved = solver.solve(&graph, |node| node as usize)?;
        let mut violations = collect(&solved, &names);
        let depends_on_path = |violation: &Violation| {
            let block = function.flow.blocks()[function.flow.block_of(violation.at as usize)]
                .statements
                .start as u64..violation.at;
            violation
                .demands
                .iter()
                .any(|demand| demand.producer.is_some_and(|producer| !block.contains(&producer)))
        };
        if model.purpose == Purpose::Check
            && violations.iter().any(depends_on_path)
            && let Some((split, segments)) = conditions::split(function, &names.segments, &graph)
        {
            let feasible = solver.solve_feasible(&split, &segments, &solved)?;
            let real = collect(&feasible, &names);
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
        let _used = solver.used;
        let first_segments = (0..)
            .zip(&names.segments)
            .filter_map(|(index, segment)| segment.starts_block.then_some(index))
            .collect();
        Ok(Self { model, graph, names, first_segments, solved, violations, _used })
    }

    pub fn segments(&self) -> &[Segment] {
        &self.names.segments
    }

    pub fn segment_of(&self, statement: usize) -> u32 {
        self.names.segment_of(statement) as u32
    }

    pub fn first_segment_of(&self, block: usize) -> u32 {
        self.first_segments[block]
    }

    pub fn entry(&self, segment: u32) -> State {
        self.solved[segment as usize].entry.open(&self.names)
    }

    pub fn exit(&self, segment: u32) -> State {
        self.solved[segment as usize].outcome.exit.open(&self.names)
    }
}

fn collect(solved: &[Solved], names: &Names) -> Vec<Violation> {
    let mut violations: Vec<_> =
        solved.iter().flat_map(|solved| solved.outcome.violations(names)).collect();
    violations.sort_by_key(|violation| violation.at);
    // Several paths from one barrier can each report it.
    violations.dedup_by(|later, kept| (later.at, later.remedy) == (kept.at, kept.remedy));
    violations
}

impl Solver<'_> {
    fn run(&mut self, segment: usize, entry: Arc<Kept>) -> Solved {
        let outcome = self.memo.run(
            segment,
            &entry,
            self.names,
            self.function,
            &mut self.machine,
            self.model,
        );
        self.used.push(outcome.clone());
        Solved { entry, outcome }
    }

    fn join(&mut self, states: impl Iterator<Item = Arc<Kept>>) -> Option<Arc<Kept>> {
        states.reduce(|all, state| self.memo.join(&all, &state, self.model))
    }

    fn solve(
        &mut self,
        graph: &Graph,
        segment_of: impl Fn(u32) -> usize,
    ) -> Result<Vec<Solved>, Cancelled> {
        let mut solved: Vec<Option<Solved>> = vec![None; graph.len()];
        let (start, unreached) =
            (Kept::new(State::at_entry(self.model)), Kept::new(State::default()));
        graph.propagate(graph.roots().iter().copied(), self.cancel, |node| {
            let old = solved[node as usize].as_ref();
            let kept = old.filter(|_| graph.is_loop_head(node)).map(|old| old.entry.clone());
            let incoming = graph.predecessors[node as usize]
                .iter()
                .filter_map(|&from| Some(solved[from as usize].as_ref()?.outcome.exit.clone()));
            let entry = self
                .join(kept.into_iter().chain((node == 0).then(|| start.clone())).chain(incoming));
            let entry = entry.unwrap_or_else(|| unreached.clone());
            if old.is_some_and(|old| old.entry.hash == entry.hash) {
                return false;
            }
            let new = self.run(segment_of(node), entry);
            let has_changed = old.is_none_or(|old| old.outcome.exit.hash != new.outcome.exit.hash);
            solved[node as usize] = Some(new);
            has_changed
        })?;
        Ok(solved.into_iter().flatten().collect())
    }

    /// Solves a graph with a copy of each segment for each set of known conditions, and joins the copies.
    fn solve_feasible(
        &mut self,
        split: &Graph,
        segments: &[u32],
        plain: &[Solved],
    ) -> Result<Vec<Solved>, Cancelled> {
        let copies = self.solve(split, |node| segments[node as usize] as usize)?;
        let mut entries: Vec<Option<Arc<Kept>>> = vec![None; plain.len()];
        for (copy, &segment) in copies.into_iter().zip(segments) {
            let entry = &mut entries[segment as usize];
            *entry = self.join(entry.take().into_iter().chain([copy.entry]));
        }
        let unreached = Kept::new(State::default());
        Ok(entries
            .into_iter()
            .enumerate()
            .map(|(segment, entry)| self.run(segment, entry.unwrap_or_else(|| unreached.clone())))
            .collect())
    }
}
