//! Runs the machine over a graph of segments until no state changes.

use amdgpu_program::{Cancel, Cancelled, Function};

use super::graph::{Graph, Segment};
use super::history::{History, Reached};
use super::memo::Memo;
use crate::machine::{KnownParts, State};
use crate::model::Model;

#[derive(Clone, Copy)]
pub struct Solved {
    pub entry: Reached,
    pub exit: Reached,
}

pub struct Solver<'a> {
    pub function: &'a Function,
    pub segments: &'a [Segment],
    pub memo: &'a mut Memo,
    pub history: History,
    /// The states at the function's entry, and in code that nothing reaches.
    pub start: Reached,
    unreached: Reached,
    model: &'a Model,
    parts: KnownParts,
    cancel: &'a Cancel,
}

impl<'a> Solver<'a> {
    pub fn new(
        function: &'a Function,
        model: &'a Model,
        segments: &'a [Segment],
        memo: &'a mut Memo,
        cancel: &'a Cancel,
    ) -> Self {
        let mut history = History::default();
        Self {
            function,
            segments,
            start: history.start(State::at_entry(model)),
            unreached: history.start(State::default()),
            history,
            model,
            parts: KnownParts::default(),
            memo,
            cancel,
        }
    }

    /// Whether they are equal but for which of several equal instructions is a producer.
    pub fn are_alike(&self, one: Reached, other: Reached) -> bool {
        self.history[one].hash == self.history[other].hash
    }

    /// `None` stands for no path.
    pub fn run(&mut self, segment: u32, entry: Option<Reached>) -> Solved {
        let Self { function, model, history, parts, .. } = self;
        let (segment, entry) = (&self.segments[segment as usize], entry.unwrap_or(self.unreached));
        let outcome = self.memo.run(segment, &history[entry], function, model, parts);
        Solved { entry, exit: history.add_run(outcome, entry, segment.statements.start) }
    }

    pub fn join(&mut self, states: impl IntoIterator<Item = Reached>) -> Option<Reached> {
        states.into_iter().reduce(|all, state| {
            if self.are_alike(all, state) {
                return all;
            }
            let outcome = self.memo.join(&self.history[all], &self.history[state], self.model);
            self.history.add_join(outcome, all, state)
        })
    }

    pub fn solve_function(&mut self, graph: &Graph) -> Result<Vec<Solved>, Cancelled> {
        self.solve(graph, |node| node, &[Some(self.start)])
    }

    /// `inflow` holds what enters the first nodes from outside the graph.
    pub fn solve(
        &mut self,
        graph: &Graph,
        segment_of: impl Fn(u32) -> u32,
        inflow: &[Option<Reached>],
    ) -> Result<Vec<Solved>, Cancelled> {
        let mut solved: Vec<Option<Solved>> = vec![None; graph.len()];
        graph.propagate(graph.roots().iter().copied(), self.cancel, |node| {
            let old = solved[node as usize];
            let kept = old.filter(|_| graph.is_loop_head(node)).map(|old| old.entry);
            let outside = inflow.get(node as usize).copied().flatten();
            let incoming = graph.predecessors[node as usize]
                .iter()
                .filter_map(|&from| Some(solved[from as usize]?.exit));
            let entry = self.join(kept.into_iter().chain(outside).chain(incoming));
            if old.is_some_and(|old| entry.is_none_or(|new| self.are_alike(old.entry, new))) {
                return false;
            }
            let new = self.run(segment_of(node), entry);
            solved[node as usize] = Some(new);
            old.is_none_or(|old| !self.are_alike(old.exit, new.exit))
        })?;
        Ok(solved.into_iter().flatten().collect())
    }
}
