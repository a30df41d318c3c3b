//! Runs the machine over a graph of segments until no state changes.

use std::ops::Range;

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
        let mut history = History::with_capacity(4 * segments.len());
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

    /// Only for what that leaves in the memo.
    pub fn solve_part(&mut self, graph: &Graph, part: Range<u32>) -> Result<(), Cancelled> {
        let entrances = part.clone().filter(|&node| graph.is_entrance(node, &part));
        let segment_of = |node| part.contains(&node).then_some(node);
        self.solve_from(entrances, graph, segment_of, &[Some(self.start)]).map(drop)
    }

    /// `inflow` holds what enters the first nodes from outside the graph.
    pub fn solve(
        &mut self,
        graph: &Graph,
        segment_of: impl Fn(u32) -> u32,
        inflow: &[Option<Reached>],
    ) -> Result<Vec<Solved>, Cancelled> {
        let roots = graph.roots().iter().copied();
        let solved = self.solve_from(roots, graph, |node| Some(segment_of(node)), inflow)?;
        Ok(solved.into_iter().flatten().collect())
    }

    /// A node without a segment is left out.
    fn solve_from(
        &mut self,
        starts: impl Iterator<Item = u32>,
        graph: &Graph,
        segment_of: impl Fn(u32) -> Option<u32>,
        inflow: &[Option<Reached>],
    ) -> Result<Vec<Option<Solved>>, Cancelled> {
        let mut solved: Vec<Option<Solved>> = vec![None; graph.len()];
        graph.propagate(starts, self.cancel, |node| {
            let Some(segment) = segment_of(node) else { return false };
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
            let new = self.run(segment, entry);
            solved[node as usize] = Some(new);
            old.is_none_or(|old| !self.are_alike(old.exit, new.exit))
        })?;
        Ok(solved)
    }
}
