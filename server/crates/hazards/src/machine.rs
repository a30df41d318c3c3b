//! Steps through straight-line code, keeping everything that is open and noting what each instruction lacks.

use amdgpu_isa::{Class, Opcode};
use amdgpu_program::{Convention, Function, Instruction, Marks, Value};
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::clause::Clause;
use crate::counters::{Consumer, Counters, Raised};
use crate::demand::{Demand, Remedy, Violation};
use crate::guards;
use crate::model::{Model, Purpose};
use crate::op::{self, Op, Site};
use crate::remedy::{self, Change};
use crate::windows::{Clock, Encounter, Parts, Windows};

/// The instructions that sites name.
pub trait Code {
    fn instruction(&self, site: Site) -> &Instruction;
}

impl Code for Function {
    fn instruction(&self, site: Site) -> &Instruction {
        &self.statements[site as usize].instruction
    }
}

/// All that earlier instructions have left open, on any path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub windows: Windows,
    pub counters: Counters,
    clause: Clause,
}

impl State {
    pub fn at_entry(model: &Model) -> Self {
        let mut state = Self { counters: Counters::at_entry(model), ..Self::default() };
        if model.convention == Convention::Callable {
            state.windows.primed.mark_all(model.target);
        }
        state
    }

    /// Of two producers that are equally strict, its own stays, so a loop settles on one.
    pub fn join(&mut self, other: &Self, model: &Model) {
        self.windows.join(&other.windows);
        self.counters.join(&other.counters);
        self.clause.join(&other.clause);
        self.normalize(model);
    }

    pub fn normalize(&mut self, model: &Model) {
        self.windows.normalize(model);
        self.counters.normalize();
    }

    pub fn relocate(&mut self, mut to: impl FnMut(Site) -> Site) {
        self.relocate_examined(&mut to);
        self.counters.relocate(&mut to);
    }

    /// Only the producers whose instructions the machine looks at again. The counters just name theirs.
    pub fn relocate_examined(&mut self, mut to: impl FnMut(Site) -> Site) {
        self.windows.relocate(&mut to);
        self.clause.relocate(&mut to);
    }
}

/// Holds for one model.
pub type KnownParts = HashMap<Opcode, Parts>;

pub struct Machine<'a> {
    model: &'a Model,
    code: &'a dyn Code,
    pub parts: KnownParts,
    pub state: State,
    /// The last instruction that did work, and the waits and nops since.
    previous: Option<&'a Instruction>,
    fillers: Vec<&'a Instruction>,
    pub violations: Vec<Violation>,
}

type Demands = SmallVec<[Demand; 1]>;

impl<'a> Machine<'a> {
    pub fn new(model: &'a Model, code: &'a dyn Code) -> Self {
        Self {
            model,
            code,
            parts: HashMap::default(),
            state: State::default(),
            previous: None,
            fillers: Vec::new(),
            violations: Vec::new(),
        }
    }

    pub fn start(&mut self, state: State, is_block_start: bool) {
        self.state = state;
        self.previous = None;
        self.fillers.clear();
        if is_block_start {
            self.state.counters.start_block(self.model);
        }
    }

    fn parts(&mut self, opcode: Opcode) -> Parts {
        *self.parts.entry(opcode).or_insert_with(|| Parts::of(opcode, self.model))
    }

    pub fn step(&mut self, site: Site, marks: Marks) {
        let (model, instruction) = (self.model, self.code.instruction(site));
        if marks.contains(Marks::AFTER_GAP) {
            self.state.windows.close(|_| true);
            self.state.counters.forget();
            self.state.clause.end();
        }
        let op = Op::new(instruction, model.target);
        let parts = self.parts(instruction.opcode());
        let raised = Raised::by(instruction, model, self.state.counters.is_expert());
        let leaves = op::jumps_indirectly(instruction.opcode()) && !marks.contains(Marks::RESOLVED);
        self.state.counters.wait_for_fields(&op, model);
        self.check(site, &op, parts, &raised, leaves);

        let State { windows, counters, clause } = &mut self.state;
        counters.issue(site, &op, &raised, leaves, model);
        windows.issue(site, &op, parts, model);
        clause.issue(site, &op, model);
        if leaves && op.is(Class::CALL) {
            windows.primed.mark_all(model.target);
        }
        if op::is_filler(instruction) {
            self.fillers.push(instruction);
        } else {
            self.previous = Some(instruction);
            self.fillers.clear();
        }
    }

    /// The windows that a statement would meet if it issued now.
    pub fn encounters(&mut self, site: Site) -> Vec<Encounter> {
        let instruction = self.code.instruction(site);
        let (parts, mut encounters) = (self.parts(instruction.opcode()), Vec::new());
        let op = Op::new(instruction, self.model.target);
        self.state
            .windows
            .encounters(&op, parts, self.code, self.model, |encounter| encounters.push(encounter));
        encounters
    }

    fn demands(
        &self,
        op: &Op,
        parts: Parts,
        raised: &Raised,
        leaves: bool,
        fillers: &[&Instruction],
    ) -> Demands {
        let (model, mut demands) = (self.model, Demands::new());
        let mut ask = |demand: Demand| {
            if model.reports(demand.rule, demand.level) {
                demands.push(demand);
            }
        };
        self.state.counters.demands(&Consumer { op, raised, leaves, fillers, model }, &mut ask);
        self.state.windows.encounters(op, parts, self.code, model, |encounter| {
            if encounter.demand.present < encounter.need {
                ask(encounter.demand);
            }
        });
        self.state.clause.demand(op, self.code, model).into_iter().for_each(&mut ask);
        guards::demand(op, self.previous, fillers, model.target).into_iter().for_each(&mut ask);
        demands
    }

    /// Notes what the instruction lacks. Each remedy is put in place before the next is worked out, as it may do for that too.
    fn check(&mut self, site: Site, op: &Op, parts: Parts, raised: &Raised, leaves: bool) {
        if let Some((barrier, demand)) = self
            .state
            .counters
            .barrier_demand(op)
            .filter(|(_, demand)| self.model.reports(demand.rule, demand.level))
        {
            self.note(Violation::new(barrier, Demands::from_iter([demand])));
        }
        let mut demands = self.demands(op, parts, raised, leaves, &self.fillers);
        let mut inserted = Vec::new();
        // One wait instruction does for every rule, but padding can be told apart.
        let order = |demand: &Demand| {
            (demand.remedy.rank(), demand.beyond_llvm && !matches!(demand.remedy, Remedy::Wait(_)))
        };
        while let Some(first) = demands.iter().map(order).min() {
            let group: Demands =
                demands.iter().copied().filter(|demand| order(demand) == first).collect();
            inserted.extend(self.note(Violation::new(site, group)));
            let fillers: Vec<_> = self.fillers.iter().copied().chain(&inserted).collect();
            demands = self.demands(op, parts, raised, leaves, &fillers);
            demands.retain(|demand| order(demand) > first);
        }
    }

    /// Records a violation and, in a check, goes on as if it were fixed. Returns the instructions that the fix adds.
    fn note(&mut self, violation: Violation) -> Vec<Instruction> {
        let inserted = if self.model.purpose == Purpose::Prove {
            Vec::new()
        } else {
            self.assume_fixed(&violation)
        };
        self.violations.push(violation);
        inserted
    }

    fn assume_fixed(&mut self, violation: &Violation) -> Vec<Instruction> {
        let (model, remedy) = (self.model, violation.remedy);
        let State { windows, counters, clause } = &mut self.state;
        if violation.demands.iter().all(|demand| demand.beyond_llvm)
            && model.purpose != Purpose::Repair
        {
            match remedy {
                Remedy::WaitStates(count) => windows.credit(Clock::WaitStates, count, model),
                Remedy::VectorNops(count) => windows.credit(Clock::Valus, count, model),
                Remedy::Wait(waits) => {
                    for producer in violation.demands.iter().filter_map(|demand| demand.producer) {
                        waits
                            .iter()
                            .for_each(|(counter, _)| counters.waive(producer, counter, model));
                        windows.close(|open| {
                            open.producer == producer
                                && model.hazards[open.hazard as usize].timing.beyond_llvm
                        });
                    }
                }
                _ => {}
            }
            return Vec::new();
        }
        let mut inserted = Vec::new();
        for change in remedy::changes(remedy, &self.fillers, model.target) {
            match (change, remedy) {
                (Change::Insert(instruction), _) => {
                    let op = Op::new(&instruction, model.target);
                    counters.issue(
                        violation.at,
                        &op,
                        &Raised::by(&instruction, model, counters.is_expert()),
                        false,
                        model,
                    );
                    windows.pass(&op, model);
                    clause.end();
                    inserted.push(instruction);
                }
                (Change::Set { .. }, Remedy::Field(_, counter, count)) => {
                    counters.wait(counter, count, model)
                }
                (Change::Set { back, role, value }, _) => {
                    let old = self.fillers[self.fillers.len() - back];
                    let new = old.with_value(role, Value::Immediate(value));
                    let op = Op::new(&new, model.target);
                    counters.issue(violation.at, &op, &Raised::default(), false, model);
                    windows.pass_for(
                        &op,
                        new.wait_states(model.target) - old.wait_states(model.target),
                        model,
                    );
                    inserted.push(new);
                }
            }
        }
        inserted
    }
}
