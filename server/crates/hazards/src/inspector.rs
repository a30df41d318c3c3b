//! Answers questions about one statement of a checked function, for hovers and hints.

use std::collections::VecDeque;
use std::sync::Arc;

use amdgpu_isa::waits::{Counter, Packing};
use amdgpu_isa::{Class, Generation, Register, Target};
use amdgpu_program::{Function, Marks, Rule, Selection};
use foldhash::HashMap;
use itertools::Itertools;

use crate::checker::Checked;
use crate::counters::{Hold, Raised};
use crate::demand::{Remedy, Violation};
use crate::flow::Solution;
use crate::machine::{Machine, State};
use crate::model::{Model, Purpose};
use crate::op::Site;
use crate::report::{self, plural};
use crate::trial::{Base, Changes, Step};
use crate::windows::Clock;

/// How many statements before the one in question are run again to recover what is already satisfied.
const REPLAYED: usize = 256;
/// How many segments are searched for what a wait protects.
const SEARCHED: usize = 32;

/// Something that a statement needs before it issues.
pub struct Requirement {
    pub rule: &'static Rule,
    pub producer: Option<usize>,
    pub register: Option<Register>,
    pub needed: String,
    pub present: String,
    pub met: bool,
}

/// What one kind of consumer must wait after a statement.
pub struct Obligation {
    pub rule: &'static Rule,
    /// Markdown.
    pub consumers: &'static str,
    pub needs: String,
}

pub struct InFlight {
    pub producer: usize,
    pub counter: Counter,
    /// The largest count that proves it done.
    pub count: u8,
    pub register: Option<Register>,
}

/// A statement that would lack something without a wait or nop.
pub struct Protected {
    pub rule: &'static Rule,
    pub consumer: usize,
    pub producer: Option<usize>,
    pub register: Option<Register>,
}

/// Every method takes the function that was checked, and the index of a statement in it.
#[derive(Clone, Default)]
pub struct Inspector(Option<Arc<Checked>>);

impl Inspector {
    pub(crate) fn new(checked: Option<Arc<Checked>>) -> Self {
        Self(checked)
    }

    fn solution(&self) -> Option<&Solution> {
        self.0.as_ref().map(|checked| &checked.solution)
    }

    /// Those that are not met come first.
    pub fn requirements(&self, function: &Function, at: usize) -> Vec<Requirement> {
        let Some(solution) = self.solution() else { return Vec::new() };
        let (target, model) = (function.target, explaining(solution));
        let mut requirements = Vec::new();
        let fillers = report::fillers_before(function, at);
        for violation in solution.violations.iter().filter(|violation| violation.at == at as Site) {
            requirements.extend(violation.demands.iter().map(|demand| Requirement {
                rule: demand.rule,
                producer: demand.producer.map(|producer| producer as usize),
                register: demand.link.register(),
                needed: report::needed(demand.remedy, demand.present, target)
                    + holder(demand.remedy, target),
                present: report::present(demand.remedy, demand.present, &fillers, target),
                met: false,
            }));
        }
        let mut machine = Machine::new(&model, function);
        replay(solution, function, at, &mut machine, &model);
        for encounter in machine.encounters(at as Site) {
            let demand = encounter.demand;
            if demand.present >= encounter.need && model.reports(demand.rule, demand.level) {
                let unit = if encounter.clock == Clock::Valus { "VALU" } else { "wait state" };
                let (producer, register) =
                    (demand.producer.map(|producer| producer as usize), demand.link.register());
                let (needed, present) = (plural(encounter.need, unit), demand.present.to_string());
                requirements.push(Requirement {
                    rule: demand.rule,
                    producer,
                    register,
                    needed,
                    present,
                    met: true,
                });
            }
        }
        requirements
            .into_iter()
            .unique_by(|requirement| (requirement.rule.code, requirement.producer))
            .collect()
    }

    pub fn obligations(&self, function: &Function, at: usize) -> Vec<Obligation> {
        let Some(solution) = self.solution() else { return Vec::new() };
        let selection = Selection { strict: false, ..solution.model.selection.clone() };
        let model = Model::new(function, Class::all(), &selection, Purpose::Check);
        let mut before = Machine::new(&solution.model, function);
        replay(solution, function, at, &mut before, &solution.model);
        let mut machine = Machine::new(&model, function);
        machine.state.windows.primed = before.state.windows.primed;
        machine.step(at as Site, Marks::empty());
        let windows =
            machine.state.windows.opened_by(at as Site).unique_by(|open| open.hazard).map(|open| {
                let hazard = model.hazards[open.hazard as usize];
                let remedy = hazard.usual_remedy(open, function.instruction(at), function.target);
                Obligation {
                    rule: &hazard.rule,
                    consumers: hazard.consumers,
                    needs: report::needed(remedy, 0, function.target),
                }
            });
        let results = machine
            .state
            .counters
            .pending()
            .iter()
            .filter(|pending| pending.key.hold == Hold::Result);
        let loads = results.unique_by(|pending| pending.key.counter).map(|pending| {
            let counter = pending.key.counter.name(function.target);
            let needs = match pending.is_ordered() {
                true => format!("{counter}(n), where n more such operations have issued since"),
                false => format!("{counter}(0)"),
            };
            Obligation {
                rule: &crate::counters::rules::READ,
                consumers: "an instruction that reads or overwrites its result",
                needs,
            }
        });
        loads.chain(windows).collect()
    }

    /// What may be in flight just before the statement, by counter and oldest first.
    pub fn in_flight(&self, function: &Function, at: usize) -> Vec<InFlight> {
        let Some(solution) = self.solution() else { return Vec::new() };
        let model = explaining(solution);
        let mut machine = Machine::new(&model, function);
        replay(solution, function, at, &mut machine, &model);
        let pending =
            machine.state.counters.pending().iter().filter(|pending| !pending.key.is_settled);
        let listed = pending.sorted_by_key(|pending| {
            (pending.key.counter, !pending.age, pending.producer, pending.key.hold)
        });
        listed
            .unique_by(|pending| (pending.key.counter, pending.producer))
            .map(|pending| InFlight {
                producer: pending.producer as usize,
                counter: pending.key.counter,
                count: pending.count(function.target),
                register: pending.key.register,
            })
            .collect()
    }

    /// The statements nearby that would lack something if this wait or nop were gone.
    pub fn protects(&self, function: &Function, at: usize) -> Vec<Protected> {
        let Some(solution) = self.solution() else { return Vec::new() };
        let segment = solution.segment_of(at);
        let others =
            solution.segments()[segment as usize].statements.clone().filter(|&other| other != at);
        let steps = others
            .map(|other| Step { site: other as Site, marks: function.statements[other].marks })
            .collect();
        let mut trial =
            Changes { steps: HashMap::from_iter([(segment, steps)]), ..Changes::default() };
        let mut budget = 0..SEARCHED;
        Base { function, solution, standing: &Changes::default(), parts: &Default::default() }
            .run(&mut trial, |_, _| budget.next().is_some());

        let is_known = |new: &Violation| {
            solution.violations.iter().any(|old| (old.at, old.remedy) == (new.at, new.remedy))
        };
        let new = trial
            .resolved
            .values()
            .flat_map(|resolved| &resolved.violations)
            .filter(|violation| !is_known(violation));
        let protected = new.flat_map(|violation| {
            violation.demands.iter().map(|demand| Protected {
                rule: demand.rule,
                consumer: violation.at as usize,
                producer: demand.producer.map(|producer| producer as usize),
                register: demand.link.register(),
            })
        });
        protected
            .sorted_by_key(|protected| {
                (protected.consumer < at, protected.consumer, protected.producer)
            })
            .collect()
    }
}

/// The counters that a statement raises, outside expert mode.
pub fn counters_raised(function: &Function, at: usize) -> Vec<Counter> {
    let model = Model::new(function, Class::empty(), &Selection::default(), Purpose::Explain);
    let raised = Raised::by(function.instruction(at), &model, false);
    raised.events.iter().map(|event| event.counter(function.target)).unique().collect()
}

fn explaining(solution: &Solution) -> Model {
    Model { purpose: Purpose::Explain, ..solution.model.clone() }
}

/// Brings the machine to just before a statement, by way of the code that leads there.
fn replay(
    solution: &Solution,
    function: &Function,
    at: usize,
    machine: &mut Machine,
    model: &Model,
) {
    let (last, graph) = (solution.segment_of(at), &solution.graph);
    let (mut region, mut queue, mut length) = (Vec::new(), VecDeque::from([last]), 0);
    while let Some(segment) = queue.pop_front().filter(|_| length < REPLAYED) {
        for &from in &graph.predecessors[segment as usize] {
            if !region.contains(&from) {
                length += solution.segments()[from as usize].statements.len() + 1;
                region.push(from);
                queue.push_back(from);
            }
        }
    }
    region.sort_by_key(|&segment| graph.rank(segment));
    let mut exits = HashMap::<u32, State>::default();
    let stops = region.into_iter().map(|segment| (segment, None)).chain([(last, Some(at))]);
    for (index, stop) in stops {
        let mut entry = solution.entry(index);
        graph.predecessors[index as usize]
            .iter()
            .filter_map(|from| exits.get(from))
            .for_each(|exit| entry.join(exit, model));
        let segment = &solution.segments()[index as usize];
        machine.start(entry, segment.starts_block);
        (segment.statements.start..stop.unwrap_or(segment.statements.end))
            .for_each(|at| machine.step(at as Site, function.statements[at].marks));
        exits.insert(index, machine.state.clone());
    }
}

/// The instruction that holds an ALU wait, which the name of its field does not tell.
fn holder(remedy: Remedy, target: Target) -> &'static str {
    let Remedy::Wait(waits) = remedy else { return "" };
    let is_field = |(counter, _)| Packing::holding(counter, waits, target) == Packing::Depctr;
    match waits.iter().all(is_field) {
        false => "",
        true if target.generation() < Generation::Gfx12 => " in s_waitcnt_depctr",
        true => " in s_wait_alu (alias s_waitcnt_depctr)",
    }
}
