//! Tracks the open window of every hazard. A join keeps each at its shortest distance.

mod hazard;
mod primed;
mod rules;

use amdgpu_isa::{Class, Kind, Opcode, Register};
use amdgpu_program::{Access, Instruction, Operand};

pub use self::hazard::{Clock, Hazard, Opening};
use self::hazard::{Pair, Passing};
pub use self::primed::Primed;
pub use self::rules::hazards;
use crate::demand::{Demand, Level, Link};
use crate::machine::Code;
use crate::model::{Model, Purpose};
use crate::op::{Op, Site};

/// How long a satisfied window is kept for a hover to show.
const EXPLAINED_DISTANCE: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Open {
    /// An index into [`Model::hazards`].
    pub hazard: u8,
    pub phase: u8,
    pub register: Option<Register>,
    pub producer_writes: bool,
    pub producer: Site,
    /// Of the producer. Equal instructions ask for the same, so the nearer stands for both.
    fingerprint: u32,
    /// Ticks of the hazard's clock since the producer.
    pub age: u8,
    pub window: u8,
    /// Ticks that an assumed fix of a rule that LLVM lacks has added. They count only for such rules.
    pub credit: u8,
}

/// The hazards in which an opcode can take part, as bits by index.
#[derive(Clone, Copy)]
pub struct Parts {
    produces: u64,
    consumes: u64,
}

impl Parts {
    pub fn of(opcode: Opcode, model: &Model) -> Self {
        let mask = |test: &dyn Fn(&Hazard) -> bool| {
            model.hazards.iter().rev().fold(0, |bits, hazard| bits << 1 | u64::from(test(hazard)))
        };
        let issues = !opcode.class().contains(Class::META) && opcode.kind() != Kind::Bundle;
        Self {
            produces: mask(&|hazard| opcode.kind() != Kind::Bundle && (hazard.producer)(opcode)),
            consumes: mask(&|hazard| issues && (hazard.consumer)(opcode)),
        }
    }
}

/// A consumer inside a window, whether or not it is far enough.
pub struct Encounter {
    pub demand: Demand,
    pub clock: Clock,
    pub need: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Windows {
    open: Vec<Open>,
    pub primed: Primed,
}

impl Windows {
    /// Tells of each window that the instruction meets and must keep a distance from.
    pub fn encounters(
        &self,
        op: &Op,
        parts: Parts,
        code: &dyn Code,
        model: &Model,
        mut meet: impl FnMut(Encounter),
    ) {
        let is_live = |open: &Open| open.age < open.window || model.purpose == Purpose::Explain;
        for open in
            self.open.iter().filter(|open| parts.consumes >> open.hazard & 1 == 1 && is_live(open))
        {
            let hazard = model.hazards[open.hazard as usize];
            let mut judge = |operand| {
                let (producer, consumer) = (code.instruction(open.producer), op.instruction);
                let pair = Pair {
                    producer,
                    consumer,
                    operand,
                    open,
                    others: &self.open,
                    target: model.target,
                    strict: model.is_strict(),
                };
                let need = hazard.timing.need.map_or(open.window, |need| need(&pair));
                if need > open.age || need > 0 && model.purpose == Purpose::Explain {
                    meet(Encounter {
                        demand: demand(hazard, &pair, need),
                        clock: hazard.timing.clock,
                        need,
                    });
                }
            };
            match (&hazard.uses, open.register) {
                (Some(uses), Some(watched)) if uses.may_be_in(op) => {
                    let conflicts = |operand: &&Operand| {
                        operand.register().is_some_and(|register| {
                            register.overlaps(watched) && uses.includes(operand, register)
                        })
                    };
                    op.instruction
                        .operands()
                        .iter()
                        .filter(conflicts)
                        .for_each(|operand| judge(Some(operand)));
                }
                (Some(_), _) => {}
                (None, _) => judge(None),
            }
        }
    }

    /// Lets an instruction issue, without opening windows of its own.
    pub fn pass(&mut self, op: &Op, model: &Model) {
        if !op.instruction.is_silent() {
            self.pass_for(op, op.instruction.wait_states(model.target), model);
        }
    }

    /// The same for a wait or nop that has been strengthened, and adds only these wait states.
    pub fn pass_for(&mut self, op: &Op, wait_states: u8, model: &Model) {
        let valus = u8::from(op.is(Class::VALU));
        let primed = &self.primed;
        self.open.retain_mut(|open| {
            let timing = &model.hazards[open.hazard as usize].timing;
            if let Some(advance) = timing.advance {
                let Some(phase) = advance(&Passing { op, open, target: model.target, primed })
                else {
                    return false;
                };
                open.phase = phase;
            }
            open.age = open.age.saturating_add(match timing.clock {
                Clock::WaitStates => wait_states,
                Clock::Valus => valus,
                Clock::Stopped => 0,
            });
            open.age < open.window.max(timing.remembered)
                || model.purpose == Purpose::Explain && open.age < EXPLAINED_DISTANCE
        });
    }

    pub fn issue(&mut self, site: Site, op: &Op, parts: Parts, model: &Model) {
        self.pass(op, model);
        self.primed.before_writes(op, model.target);
        let mut produced = parts.produces;
        while produced != 0 {
            let index = produced.trailing_zeros() as u8;
            produced &= produced - 1;
            match &model.hazards[index as usize].watches {
                None => self.open(index, site, op.instruction, None, model),
                Some(watches) if watches.may_be_in(op) => {
                    for operand in watches.candidates(op) {
                        if operand
                            .register()
                            .is_some_and(|register| watches.includes(operand, register))
                        {
                            self.open(index, site, op.instruction, Some(operand), model);
                        }
                    }
                }
                Some(_) => {}
            }
        }
        self.primed.after_writes(op, model.target);
    }

    fn open(
        &mut self,
        hazard: u8,
        site: Site,
        producer: &Instruction,
        operand: Option<&Operand>,
        model: &Model,
    ) {
        let timing = &model.hazards[hazard as usize].timing;
        let register = operand.and_then(Operand::register);
        let producer_writes = operand.is_some_and(|operand| operand.access.contains(Access::WRITE));
        let opening = Opening {
            producer,
            register,
            is_written: producer_writes,
            target: model.target,
            strict: model.is_strict(),
            primed: &self.primed,
        };
        let window = (timing.window)(&opening);
        if window == 0 {
            return;
        }
        let phase = (timing.first_phase)(&opening);
        // A newer producer of the same register takes over from the older one.
        self.open.retain(|old| {
            let is_covered = || match (register, old.register) {
                (Some(new), Some(old)) => new.contains(old),
                _ => timing.clock == Clock::Stopped,
            };
            !(old.hazard == hazard
                && old.producer_writes == producer_writes
                && (old.phase == phase || timing.clock != Clock::Stopped)
                && is_covered())
        });
        self.open.push(Open {
            hazard,
            phase,
            register,
            producer_writes,
            producer: site,
            fingerprint: producer.fingerprint() as u32,
            age: 0,
            window,
            credit: 0,
        });
    }

    /// The windows that a statement has just opened.
    pub fn opened_by(&self, site: Site) -> impl Iterator<Item = &Open> {
        self.open.iter().filter(move |open| open.producer == site && open.age == 0)
    }

    pub fn credit(&mut self, clock: Clock, ticks: u8, model: &Model) {
        for open in self
            .open
            .iter_mut()
            .filter(|open| model.hazards[open.hazard as usize].timing.clock == clock)
        {
            open.credit = open.credit.saturating_add(ticks);
        }
    }

    pub fn close(&mut self, closes: impl Fn(&Open) -> bool) {
        self.open.retain(|open| !closes(open));
    }

    pub fn join(&mut self, other: &Self) {
        self.open.extend(&other.open);
        self.primed.join(&other.primed);
    }

    pub fn relocate(&mut self, mut to: impl FnMut(Site) -> Site) {
        self.open.iter_mut().for_each(|open| open.producer = to(open.producer));
    }

    /// Brings equal states to one form. A window that no clock closes keeps one producer, so states stay small.
    pub fn normalize(&mut self, model: &Model) {
        let watch = |open: &Open| (open.hazard, open.phase, open.register, open.producer_writes);
        self.open.sort_by_key(|it| (watch(it), it.fingerprint, it.age, it.window, it.credit));
        self.open.dedup_by(|later, kept| {
            watch(later) == watch(kept)
                && (later.fingerprint == kept.fingerprint
                    || model.hazards[kept.hazard as usize].timing.clock == Clock::Stopped)
        });
    }
}

fn demand(hazard: &'static Hazard, pair: &Pair, need: u8) -> Demand {
    let Pair { open, operand, .. } = *pair;
    let variant = hazard.timing.variants.iter().find(|variant| (variant.applies)(pair));
    let rule = variant.map_or(&hazard.rule, |variant| variant.rule);
    let beyond_llvm = variant.map_or(hazard.timing.beyond_llvm, |variant| variant.beyond_llvm);
    let present = open.age.saturating_add(if beyond_llvm { open.credit } else { 0 });
    let link = match (open.register, operand) {
        (Some(watched), Some(operand)) => Link::Register {
            register: operand
                .register()
                .and_then(|register| register.intersection(watched))
                .unwrap_or(watched),
            producer_writes: open.producer_writes,
            consumer_writes: operand.access.contains(Access::WRITE),
        },
        _ => Link::Order,
    };
    let is_unseen = [pair.producer, pair.consumer]
        .iter()
        .any(|instruction| instruction.kind() == Kind::InlineAssembly);
    Demand {
        rule,
        level: if is_unseen { Level::Llvm } else { (hazard.timing.level)(pair) },
        producer: Some(open.producer),
        link,
        remedy: (hazard.timing.remedy)(pair, need.saturating_sub(present)),
        present,
        beyond_llvm,
    }
}
