//! How each state of one function came about. It leads from a state's producers back to their statements.

use std::ops::Index;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::memo::Outcome;
use crate::demand::Violation;
use crate::machine::State;
use crate::op::Site;

/// A state, together with the way that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reached(u32);

impl Reached {
    /// One in 32, in no pattern that a path could keep missing.
    fn is_milestone(self) -> bool {
        self.0.wrapping_mul(0x9e37_79b1) >> 27 == 0
    }
}

struct Step {
    outcome: Arc<Outcome>,
    first: Reached,
    /// The other state of a join, or the first statement of a segment.
    second: u32,
}

/// It also keeps in the memo what the next check of this function will ask for again.
pub struct History {
    steps: Vec<Step>,
    /// Where earlier searches ended, so that a producer in flight for long is not followed all the way each time.
    found: Mutex<HashMap<(Reached, u32), u32>>,
}

impl Index<Reached> for History {
    type Output = Outcome;

    fn index(&self, reached: Reached) -> &Outcome {
        &self.steps[reached.0 as usize].outcome
    }
}

impl History {
    pub fn with_capacity(steps: usize) -> Self {
        Self { steps: Vec::with_capacity(steps), found: Mutex::default() }
    }

    pub fn start(&mut self, state: State) -> Reached {
        self.add(Outcome::initial(state), Reached(0), 0)
    }

    pub fn add_join(&mut self, outcome: Arc<Outcome>, one: Reached, other: Reached) -> Reached {
        self.add(outcome, one, other.0)
    }

    pub fn add_run(&mut self, outcome: Arc<Outcome>, entry: Reached, statement: usize) -> Reached {
        self.add(outcome, entry, statement as u32)
    }

    fn add(&mut self, outcome: Arc<Outcome>, first: Reached, second: u32) -> Reached {
        self.steps.push(Step { outcome, first, second });
        Reached(self.steps.len() as u32 - 1)
    }

    /// Its sites are statements.
    pub fn state(&self, reached: Reached) -> State {
        let sources = self[reached].sources.iter();
        let sites: SmallVec<[_; 32]> = sources.map(|&site| self.statement(reached, site)).collect();
        self[reached].state(|producer| sites[producer])
    }

    /// Those of the segment that ends in this state. Their sites are statements.
    pub fn violations(&self, exit: Reached) -> impl Iterator<Item = Violation> {
        self[exit].violations.iter().cloned().map(move |mut violation| {
            violation.relocate(|site| self.statement(exit, site as u32));
            violation
        })
    }

    /// Takes a site among the inputs of a step.
    fn statement(&self, mut reached: Reached, mut site: u32) -> Site {
        let found = || self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let mut passed = Vec::new();
        let statement = loop {
            let Step { outcome, first, second } = &self.steps[reached.0 as usize];
            let (input, producer) = match site.checked_sub(outcome.inherited) {
                None => (*first, site),
                Some(producer) if outcome.is_join => (Reached(*second), producer),
                Some(offset) => break second + offset,
            };
            (reached, site) = (input, self[input].sources[producer as usize]);
            if reached.is_milestone() {
                if let Some(&statement) = found().get(&(reached, site)) {
                    break statement;
                }
                passed.push((reached, site));
            }
        };
        // The nearest milestone saves the least.
        if passed.len() > 1 {
            found().extend(passed.into_iter().map(|milestone| (milestone, statement)));
        }
        statement.into()
    }
}
