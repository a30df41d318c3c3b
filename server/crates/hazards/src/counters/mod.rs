//! The wait counters: what each instruction puts in flight, and what must wait for it.

mod demands;
mod event;
mod lds;
mod modes;
pub mod rules;
mod scoreboard;

use std::hash::BuildHasher;

use amdgpu_isa::waits::{Counter, Packing};
use amdgpu_isa::{Class, Feature, Generation, Kind, Register, Role};
use amdgpu_program::{Access, Convention, Instruction, MemoryAccess, Operand};
use foldhash::quality::FixedState;

pub use self::demands::Consumer;
use self::event::Event;
pub use self::event::Raised;
use self::lds::Crossings;
use self::modes::Modes;
pub use self::modes::set_expert_mode;
use self::scoreboard::Scoreboard;
pub use self::scoreboard::{Hold, Pending};
use crate::model::{Model, Purpose};
use crate::op::{self, Banks, Op, Site};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counters {
    board: Scoreboard,
    modes: Modes,
    crossings: Crossings,
    /// The counters, as bits, on which a caller's operations may be in flight.
    from_caller: u16,
}

impl Counters {
    pub fn at_entry(model: &Model) -> Self {
        let mut counters = Self::default();
        counters.modes.expert = model.starts_in_expert_mode;
        if matches!(model.convention, Convention::Callable | Convention::EntryByConventionOnly) {
            counters.from_caller =
                drained_at_calls(model).fold(0, |bits, counter| bits | 1 << counter as u16);
            counters.resume_after_call(model);
        }
        counters
    }

    pub fn is_expert(&self) -> bool {
        self.modes.expert
    }

    pub fn pending(&self) -> &[Pending] {
        &self.board.pending
    }

    /// Code that we cannot see has run, and may have waited for anything.
    pub fn forget(&mut self) {
        *self = Self { modes: self.modes.clone(), ..Self::default() };
        self.board.has_filled_lds = true;
    }

    /// The calling convention drains everything but stores.
    fn resume_after_call(&mut self, model: &Model) {
        self.board = Scoreboard::with_filled_lds();
        self.board.events.set(Event::Store, Counter::Store.limit(model.target) > 0);
    }

    pub fn start_block(&mut self, model: &Model) {
        self.modes.start_block(model);
    }

    pub fn wait(&mut self, counter: Counter, count: u8, model: &Model) {
        self.board.wait(counter, count, model);
        self.crossings.wait(counter);
        if count == 0 && counter < Counter::HoldCnt {
            self.from_caller &= !(1 << counter as u16);
        }
    }

    /// Forgets what a demand that LLVM lacks was about, and nothing else.
    pub fn waive(&mut self, producer: Site, counter: Counter, model: &Model) {
        self.board.retire(model, |pending| {
            pending.producer == producer && pending.key.counter == counter
        });
        self.crossings.waive(producer);
    }

    /// Applies the waits in an instruction's own fields, which hold before it reads its operands.
    pub fn wait_for_fields(&mut self, op: &Op, model: &Model) {
        let field = |role| op.instruction.immediate(role).unwrap_or(0) as u8;
        if op.is(Class::VINTERP) && field(Role::Waitexp) < Counter::Export.limit(model.target) {
            self.wait(Counter::Export, field(Role::Waitexp), model);
        }
        if op.is(Class::LDSDIR) && self.modes.expert {
            if field(Role::Waitvdst) < Counter::VaVdst.limit(model.target) {
                self.board.settle(Counter::VaVdst, field(Role::Waitvdst), model);
            }
            if field(Role::Waitvsrc) == 0 {
                self.board.settle(Counter::VmVsrc, 0, model);
            }
        }
    }

    pub fn issue(&mut self, site: Site, op: &Op, raised: &Raised, leaves: bool, model: &Model) {
        if matches!(op.kind, Kind::Wait(_) | Kind::WaitIdle) {
            let is_unknown_to_llvm = op.kind == Kind::WaitIdle
                || op.kind == Kind::Wait(Packing::Waitcnt)
                    && model.target.generation() >= Generation::Gfx12;
            for (counter, count) in op.waits.iter() {
                match is_unknown_to_llvm && model.mirrors_llvm() {
                    true => self.board.settle(counter, count, model),
                    false => self.wait(counter, count, model),
                }
            }
            return;
        }
        if op.kind == Kind::BarrierWait {
            self.land_barrier_scc(op, model);
        }
        if raised.has(Event::VmemAddress) {
            self.order_translations(op, model);
        }
        self.crossings.issue(site, op);
        self.board.has_filled_lds |= op.is(Class::DS) && op.is(Class::STORE);
        for &event in &raised.events {
            self.board.raise(event, raised.is_loose, model);
        }
        for &event in &raised.events {
            self.hold(site, op.instruction, event, raised, model);
        }
        self.modes.issue(site, op, self.board.events.has(Event::Smem), model);
        if leaves && op.is(Class::CALL) {
            self.resume_after_call(model);
        }
    }

    /// `s_barrier_wait` returns only after the same barrier's signal has written SCC.
    fn land_barrier_scc(&mut self, op: &Op, model: &Model) {
        let is_signal = |pending: &Pending| pending.key.event == Event::BarrierScc;
        let mut signals = self.board.pending.iter().filter(|pending| is_signal(pending)).peekable();
        if signals.peek().is_some()
            && signals.all(|pending| pending.key.tag == barrier_tag(op.instruction))
        {
            self.board.retire(model, is_signal);
            self.board.events.set(Event::BarrierScc, false);
        }
    }

    /// Vector addresses are translated in order, so a load may overwrite an earlier access's address.
    fn order_translations(&mut self, op: &Op, model: &Model) {
        let is_overwritten = |pending: &&Pending| {
            pending.key.counter == Counter::X
                && pending.key.register.is_some_and(|held| op.writes(held))
        };
        if let Some(count) = self
            .board
            .pending
            .iter()
            .filter(is_overwritten)
            .map(|pending| self.board.count_for(pending, model))
            .min()
        {
            self.board
                .retire(model, |pending| pending.key.counter == Counter::X && pending.age >= count);
        }
    }

    /// Records what an instruction keeps from others until `event` ends.
    fn hold(
        &mut self,
        site: Site,
        instruction: &Instruction,
        event: Event,
        raised: &Raised,
        model: &Model,
    ) {
        let target = model.target;
        let counter = event.counter(target);
        let return_path =
            event::ordered_return_path(instruction, target).filter(|_| event == Event::Vmem);
        let first = raised.events[0];
        let is_first_fill = lds::fills_lds(instruction)
            && !self.board.has_filled_lds
            && !self.board.pending.iter().any(|pending| {
                (pending.key.hold, pending.key.counter) == (Hold::FirstLds, counter)
            });
        let mut push = |hold, register: Option<Register>, tag| {
            let mut pending = Pending::new(
                site,
                event,
                hold,
                register.map(|register| tracked(register, model)),
                target,
            );
            pending.key.tag = tag;
            pending.key.is_loose = raised.is_loose;
            pending.key.return_path = return_path;
            pending.key.completion =
                (hold == Hold::Source && first != event).then_some(first.class());
            self.board.push(pending);
        };
        let mut push_each = |hold, access: Access, is_held: &dyn Fn(&Operand, Banks) -> bool| {
            for operand in
                instruction.operands().iter().filter(|operand| operand.access.contains(access))
            {
                if let Some(register) =
                    operand.register().filter(|&register| is_held(operand, Banks::of(register)))
                {
                    push(hold, Some(register), 0);
                }
            }
        };
        let vector = |_: &Operand, bank| Banks::VECTOR.contains(bank);
        let explicit = |operand: &Operand, bank| {
            bank != Banks::OTHER && !operand.access.contains(Access::IMPLICIT)
        };
        match counter {
            Counter::Export if event == Event::LdsDirect => {
                push_each(Hold::Result, Access::WRITE, &explicit)
            }
            Counter::Export if event == Event::StoreSource => {
                push_each(Hold::Source, Access::READ, &|operand, _| operand.role == Role::Vdata)
            }
            // Exports and GDS read EXEC only once they are granted.
            Counter::Export => push_each(Hold::Source, Access::READ, &|operand, bank| {
                vector(operand, bank) || bank == Banks::EXEC
            }),
            Counter::X => push_each(Hold::Source, Access::READ, &|_, bank| bank != Banks::OTHER),
            Counter::VmVsrc => push_each(Hold::Source, Access::READ, &vector),
            Counter::VaVdst => {
                push_each(Hold::Source, Access::READ, &vector);
                push_each(Hold::Result, Access::WRITE, &vector);
            }
            _ => push_each(Hold::Result, Access::WRITE, &explicit),
        }
        match event {
            Event::BarrierScc => push(Hold::Result, Some(Register::SCC), barrier_tag(instruction)),
            Event::Gds if op::is_gds_only(instruction.opcode()) => push(Hold::Everything, None, 0),
            Event::Vmem | Event::Async | Event::Tensor if lds::fills_lds(instruction) => {
                let scope = instruction
                    .memory()
                    .iter()
                    .find(|access| access.stores)
                    .and_then(|access| access.scope);
                push(Hold::Lds, None, scope.map_or(0, |scope| scope + 1));
                if is_first_fill {
                    push(Hold::FirstLds, None, 0);
                }
            }
            Event::Smem if model.mirrors_llvm() => {
                for access in instruction.memory().iter().filter(|access| !access.invariant) {
                    push(Hold::ScalarAddress, None, address_tag(access));
                }
            }
            _ => {}
        }
        if model.purpose == Purpose::Explain {
            push(Hold::Place, None, site as u32);
        } else if raised.is_loose || event == Event::Gds {
            push(Hold::Place, None, 0);
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.board.join(&other.board);
        self.modes.join(&other.modes);
        self.crossings.join(&other.crossings);
        self.from_caller |= other.from_caller;
    }

    pub fn relocate(&mut self, mut to: impl FnMut(Site) -> Site) {
        self.board.pending.iter_mut().for_each(|pending| pending.producer = to(pending.producer));
        self.modes.relocate(&mut to);
        self.crossings.relocate(&mut to);
    }

    pub fn normalize(&mut self) {
        self.board.normalize();
    }
}

/// The counters that the calling convention wants at zero on entry and return.
fn drained_at_calls(model: &Model) -> impl Iterator<Item = Counter> + use<> {
    use Counter::*;
    let counters: &[Counter] = match model.target.generation() {
        Generation::Gfx125 => &[Load, Ds, Km],
        Generation::Gfx12 => &[Load, Export, Ds, Sample, Bvh, Km],
        _ => &[Load, Export, Ds],
    };
    counters.iter().copied()
}

/// On some targets a 16-bit load rewrites the whole VGPR.
fn tracked(register: Register, model: &Model) -> Register {
    if register.is_half() && (!register.is_vector() || model.target.has(Feature::D16WriteVgpr32)) {
        register.whole()
    } else {
        register
    }
}

/// Zero for a barrier named by M0, which matches no wait.
fn barrier_tag(instruction: &Instruction) -> u32 {
    instruction.first_immediate().map_or(0, |id| id as u32 & 0xffff | 1 << 16)
}

fn address_tag(access: &MemoryAccess) -> u32 {
    FixedState::default().hash_one(&access.base) as u32
}
