//! Finds what a change to a few segments does, without solving the rest of the function again.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;

use amdgpu_program::{Cancel, Function, Instruction, Marks};
use foldhash::HashMap;

use crate::demand::Violation;
use crate::flow::Solution;
use crate::machine::{Code, KnownParts, Machine, State};
use crate::op::Site;

/// One statement of a changed segment.
#[derive(Clone, Copy)]
pub struct Step {
    /// Past the function's statements, a site names one of [`Changes::added`].
    pub site: Site,
    pub marks: Marks,
}

pub struct Resolved {
    /// Empty where the predecessors alone decide it.
    entry: State,
    exit: State,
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
    pub standing: &'a Changes,
    /// Handed from one trial to the next.
    pub parts: &'a Cell<KnownParts>,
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
        let Solution { graph, model, .. } = self.solution;
        let (mut machine, stop) = (Machine::new(model, &code), Cancel::default());
        machine.parts = self.parts.take();
        let outcome = graph.propagate(steps.keys().copied(), &stop, |node| {
            let state = |node: u32, at_exit: bool| match resolved
                .get(&node)
                .or_else(|| self.standing.resolved.get(&node))
            {
                Some(known) if at_exit => Cow::Borrowed(&known.exit),
                Some(known) => Cow::Borrowed(&known.entry),
                None => {
                    let mut state =
                        if at_exit { self.solution.exit(node) } else { self.solution.entry(node) };
                    state.normalize(model);
                    Cow::Owned(state)
                }
            };
            let from = &graph.predecessors[node as usize];
            let keeps_entry = graph.is_loop_head(node) || node == 0 || from.is_empty();
            let kept = keeps_entry.then(|| state(node, false));
            let mut incoming = kept.into_iter().chain(from.iter().map(|&from| state(from, true)));
            let mut entry = incoming.next().unwrap_or_default().into_owned();
            incoming.for_each(|state| entry.join(&state, model));
            let kept_entry = if keeps_entry { entry.clone() } else { State::default() };
            let segment = &self.solution.segments()[node as usize];
            machine.start(entry, segment.starts_block);
            match steps.get(&node).or_else(|| self.standing.steps.get(&node)) {
                Some(steps) => steps.iter().for_each(|step| machine.step(step.site, step.marks)),
                None => segment
                    .statements
                    .clone()
                    .for_each(|at| machine.step(at as Site, self.function.statements[at].marks)),
            }
            machine.state.normalize(model);
            let (exit, violations) =
                (std::mem::take(&mut machine.state), std::mem::take(&mut machine.violations));
            if !proceed(node, &violations) {
                stop.cancel();
            }
            let has_changed = exit != *state(node, true);
            resolved.insert(node, Resolved { entry: kept_entry, exit, violations });
            has_changed
        });
        self.parts.set(machine.parts);
        outcome.and(stop.check()).is_ok()
    }
}
