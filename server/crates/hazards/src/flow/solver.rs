//! Runs the machine over a graph of segments until no state changes.

use std::sync::Arc;

use amdgpu_program::{Cancel, Cancelled, Function};

use super::graph::Graph;
use super::memo::{Kept, Memo, Names, Outcome};
use crate::machine::{Machine, State};
use crate::model::Model;

#[derive(Clone)]
pub struct Solved {
    pub entry: Arc<Kept>,
    pub outcome: Arc<Outcome>,
}

pub struct Solver<'a> {
    pub function: &'a Function,
    pub names: &'a Names,
    pub memo: &'a mut Memo,
    /// The states at the function's entry, and in code that nothing reaches.
    pub start: Arc<Kept>,
    unreached: Arc<Kept>,
    /// Every outcome that was asked for, final or not.
    pub used: Vec<Arc<Outcome>>,
    model: &'a Model,
    machine: Machine<'a>,
    cancel: &'a Cancel,
}

impl<'a> Solver<'a> {
    pub fn new(
        function: &'a Function,
        model: &'a Model,
        names: &'a Names,
        memo: &'a mut Memo,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            function,
            names,
            start: Kept::new(State::at_entry(model)),
            unreached: Kept::new(State::default()),
            used: Vec::new(),
            model,
            machine: Machine::new(model, function),
            memo,
            cancel,
        }
    }

    /// `None` stands for no path.
    pub fn run(&mut self, segment: u32, entry: Option<Arc<Kept>>) -> Solved {
        let Self { names, function, machine, model, .. } = self;
        let entry = entry.unwrap_or_else(|| self.unreached.clone());
        let outcome = self.memo.run(segment as usize, &entry, names, function, machine, model);
        self.used.push(outcome.clone());
        Solved { entry, outcome }
    }

    pub fn join<'s>(
        &mut self,
        states: impl IntoIterator<Item = &'s Arc<Kept>>,
    ) -> Option<Arc<Kept>> {
        let mut states = states.into_iter();
        let first = states.next()?.clone();
        Some(states.fold(first, |all, state| match all.hash == state.hash {
            true => all,
            false => self.memo.join(&all, state, self.model),
        }))
    }

    pub fn solve_function(&mut self, graph: &Graph) -> Result<Vec<Solved>, Cancelled> {
        self.solve(graph, |node| node, &[Some(self.start.clone())])
    }

    /// `inflow` holds what enters the first nodes from outside the graph.
    pub fn solve(
        &mut self,
        graph: &Graph,
        segment_of: impl Fn(u32) -> u32,
        inflow: &[Option<Arc<Kept>>],
    ) -> Result<Vec<Solved>, Cancelled> {
        let mut solved: Vec<Option<Solved>> = vec![None; graph.len()];
        graph.propagate(graph.roots().iter().copied(), self.cancel, |node| {
            let old = solved[node as usize].as_ref();
            let kept = old.filter(|_| graph.is_loop_head(node)).map(|old| &old.entry);
            let outside = inflow.get(node as usize).and_then(Option::as_ref);
            let incoming = graph.predecessors[node as usize]
                .iter()
                .filter_map(|&from| Some(&solved[from as usize].as_ref()?.outcome.exit));
            let entry = self.join(kept.into_iter().chain(outside).chain(incoming));
            if old.is_some_and(|old| entry.as_ref().is_none_or(|new| old.entry.hash == new.hash)) {
                return false;
            }
            let new = self.run(segment_of(node), entry);
            let has_changed = old.is_none_or(|old| old.outcome.exit.hash != new.outcome.exit.hash);
            solved[node as usize] = Some(new);
            has_changed
        })?;
        Ok(solved.into_iter().flatten().collect())
    }
}
