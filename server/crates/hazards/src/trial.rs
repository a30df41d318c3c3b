//! Finds what a change to a few segments does, without solving the rest of the function again.

use std::sync::Arc;

use amdgpu_program::{Cancel, Function, Instruction, Marks};
use foldhash::HashMap;

use crate::demand::Violation;
use crate::flow::Solution;
use crate::machine::{Code, Machine, State};
use crate::model::Model;
use crate::op::Site;

/// One statement of a changed segment.
#[derive(Clone, Copy)]
pub struct Step {
    /// Past the function's statements, a site names one of [`Changes::added`].
    pub site: Site,
    pub marks: Marks,
}

#[derive(Clone)]
pub struct Resolved {
    pub entry: State,
    pub exit: State,
    pub violations: Vec<Violation>,
}

/// Changes on top of a solution, and what follows from them.
#[derive(Default)]
pub struct Changes {
    pub steps: HashMap<u32, Vec<Step>>,
    pub added: HashMap<Site, Arc<Instruction>>,
    pub resolved: HashMap<u32, Resolved>,
}

impl Changes {
    pub fn extend(&mut self, other: Self) {
        self.steps.extend(other.steps);
        self.added.extend(other.added);
        self.resolved.extend(other.resolved);
    }
}

/// A solved function with changes that stand, on which further ones are tried.
pub struct Base<'a> {
    pub function: &'a Function,
    pub solution: &'a Solution,
    pub model: &'a Model,
    pub standing: &'a Changes,
}

struct Layers<'a>(&'a Function, [&'a HashMap<Site, Arc<Instruction>>; 2]);

impl Code for Layers<'_> {
    fn instruction(&self, site: Site) -> &Instruction {
        match self.0.statements.get(site as usize) {
            Some(statement) => &statement.instruction,
            None => self
                .1
                .iter()
                .find_map(|added| added.get(&site))
                .expect("every added site has an instruction"),
        }
    }
}

impl Base<'_> {
    /// Fills in `trial.resolved` until states match the old ones. `proceed` sees each segment's new violations, and can
    /// stop the trial. Returns whether it ran to the end.
    pub fn run(
        &self,
        trial: &mut Changes,
        mut proceed: impl FnMut(u32, &[Violation]) -> bool,
    ) -> bool {
        let Changes { steps, added, resolved } = trial;
        let code = Layers(self.function, [added, &self.standing.added]);
        let mut machine = Machine::new(self.model, &code);
        let (graph, stop) = (&self.solution.graph, Cancel::default());
        let outcome = graph.propagate(steps.keys().copied(), &stop, |node| {
            let state = |node: u32, at_exit: bool| match resolved
                .get(&node)
                .or(self.standing.resolved.get(&node))
            {
                Some(known) if at_exit => known.exit.clone(),
                Some(known) => known.entry.clone(),
                None => {
                    let mut state =
                        if at_exit { self.solution.exit(node) } else { self.solution.entry(node) };
                    state.normalize(self.model);
                    state
                }
            };
            let from = &graph.predecessors[node as usize];
            let kept = (graph.is_loop_head(node) || node == 0 || from.is_empty())
                .then(|| state(node, false));
            let incoming = kept.into_iter().chain(from.iter().map(|&from| state(from, true)));
            let entry = incoming.reduce(|mut all, state| {
                all.join(&state, self.model);
                all
            });
            let (entry, segment) =
                (entry.unwrap_or_default(), &self.solution.segments()[node as usize]);
            machine.start(entry.clone(), segment.starts_block);
            match steps.get(&node).or(self.standing.steps.get(&node)) {
                Some(steps) => steps.iter().for_each(|step| machine.step(step.site, step.marks)),
                None => segment
                    .statements
                    .clone()
                    .for_each(|at| machine.step(at as Site, self.function.statements[at].marks)),
            }
            machine.state.normalize(self.model);
            let (exit, violations) =
                (std::mem::take(&mut machine.state), std::mem::take(&mut machine.violations));
            if !proceed(node, &violations) {
                stop.cancel();
            }
            let has_changed = exit != state(node, true);
            resolved.insert(node, Resolved { entry, exit, violations });
            has_changed
        });
        outcome.and(stop.check()).is_ok()
    }
}
