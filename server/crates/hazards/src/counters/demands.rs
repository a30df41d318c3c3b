//! The counter waits that an instruction needs before it issues.

use amdgpu_isa::waits::{Counter, Waits};
use amdgpu_isa::{Bank, Class, Feature, Generation, Kind, Register, Role, Xnack};
use amdgpu_program::{Access, Convention, Instruction, Language, Operand, Rule};

use super::event::{self, Event, Raised};
use super::scoreboard::{Hold, Pending};
use super::{Counters, address_tag, drained_at_calls, rules, tracked};
use crate::demand::{Demand, Level, Link, Remedy};
use crate::model::Model;
use crate::op::{self, GS_DONE_OR_DEALLOC, Op, Site};

/// How far above its base a relative operand with an unknown index is taken to reach: the widest register tuple.
const INDEX_REACH: u32 = 32;

/// An instruction about to issue.
pub struct Consumer<'a> {
    pub op: &'a Op<'a>,
    pub raised: &'a Raised,
    /// A call, return or jump to code that we cannot see.
    pub leaves: bool,
    /// The waits and nops just before it.
    pub fillers: &'a [&'a Instruction],
    pub model: &'a Model,
}

impl Counters {
    pub fn demands(&self, consumer: &Consumer, mut ask: impl FnMut(Demand)) {
        let Consumer { op, model, .. } = *consumer;
        if op.is(Class::META)
            || matches!(op.kind, Kind::Wait(_) | Kind::WaitIdle)
            || op.kind == Kind::Bundle && !model.is_strict()
        {
            return;
        }
        if self.from_caller != 0 && !matches!(op.kind, Kind::SetReg | Kind::SetPriority | Kind::Nop)
        {
            let counters = drained_at_calls(model)
                .filter(|&counter| self.from_caller >> counter as u16 & 1 == 1);
            let link =
                Link::Told("starts a callable function, and its caller's loads may be in flight");
            ask(Demand::new(&rules::FUNCTION_ENTRY, None, link, drain(counters)));
        }
        if !self.board.pending.is_empty() {
            self.for_operands(consumer, &mut ask);
            self.for_memory(consumer, &mut ask);
        }
        self.for_control(consumer, &mut ask);
        self.modes.demands(op, self.board.events.has(Event::Smem), model, &mut ask);
    }

    /// A barrier that an LDS access has crossed, if this access conflicts with it.
    pub fn barrier_demand(&self, op: &Op) -> Option<(Site, Demand)> {
        self.crossings.demand(op)
    }

    fn on(
        &self,
        rule: &'static Rule,
        pending: &Pending,
        link: Link,
        consumer: &Consumer,
    ) -> Demand {
        let model = consumer.model;
        let count = self.board.count_for(pending, model);
        let remedy = match pending.key.counter {
            Counter::Export if consumer.op.is(Class::VINTERP) => {
                Remedy::Field(Role::Waitexp, Counter::Export, count)
            }
            counter => Remedy::wait(counter, count),
        };
        // A full counter stalls issue on gfx942 and gfx950. No source says so for the others.
        let level = Level::llvm_only_if(pending.key.is_settled)
            .min(Level::doubtful_if(pending.overflows(model.target)));
        Demand::new(rule, Some(pending.producer), link, remedy).at_level(level)
    }

    fn for_operands(&self, consumer: &Consumer, ask: &mut impl FnMut(Demand)) {
        let Consumer { op, model, .. } = *consumer;
        let is_relative = self.modes.relative_operands(op) != 0;
        for operand in op.instruction.operands() {
            let register = operand.register().filter(|&it| is_relative || self.board.may_hold(it));
            let Some(register) = register.filter(|&register| is_used(consumer, operand, register))
            else {
                continue;
            };
            let (register, reach) = match self.modes.index_of(op, operand) {
                Some(Some(index)) => (register.offset(index.into()).unwrap_or(register), None),
                Some(None) => (
                    register,
                    (1..=INDEX_REACH)
                        .rev()
                        .find_map(|count| Register::new(Bank::Vgpr, register.index(), count)),
                ),
                None => (tracked(register, model), None),
            };

            for pending in &self.board.pending {
                let Some(held) = pending.key.register else { continue };
                if let Some(register) = held.intersection(register) {
                    self.for_operand(pending, operand, register, consumer)
                        .into_iter()
                        .for_each(&mut *ask);
                } else if reach.is_some_and(|reach| reach.overlaps(held))
                    && pending.key.hold == Hold::Result
                    && pending.key.counter < Counter::X
                {
                    let link =
                        Link::Told("may reach, through its index, a register that is loaded by");
                    ask(Demand {
                        beyond_llvm: true,
                        ..self.on(&rules::INDEXED_REGISTER, pending, link, consumer)
                    });
                }
            }
        }
    }

    fn for_operand(
        &self,
        pending: &Pending,
        operand: &Operand,
        register: Register,
        consumer: &Consumer,
    ) -> Option<Demand> {
        let Consumer { op, model, .. } = *consumer;
        let key = pending.key;
        let writes = operand.access.contains(Access::WRITE);
        let is_valu = op.is(Class::VALU) && !op::is_lds_dma(op.instruction.opcode());
        let (rule, level) = match (key.hold, key.counter) {
            // The hardware keeps VALUs in order among themselves, in expert mode too.
            (_, Counter::VaVdst) if is_valu => return None,
            (Hold::Result, Counter::VaVdst) => (&rules::EXPERT_VALU_RESULT, Level::Sure),
            (Hold::Result, _) if key.event == Event::BarrierScc => {
                (&rules::BARRIER_SCC, Level::Sure)
            }
            (Hold::Result, _) if key.event == Event::LdsDirect => (&rules::LDS_DIRECT, Level::Sure),
            (Hold::Result, _) if !writes => (&rules::READ, Level::Sure),
            (Hold::Result, _) => (&rules::OVERWRITE, overwrite_level(pending, consumer)?),
            (_, Counter::Export)
                if !writes && register.is_vector() && self.board.events.has(Event::LdsDirect) =>
            {
                (&rules::EXPORT_SOURCE, Level::Llvm)
            }
            _ if !writes => return None,
            (_, Counter::VaVdst) => (&rules::EXPERT_VALU_SOURCE, Level::Sure),
            (_, Counter::VmVsrc) if self.llvm_trusts_other_wait(pending, consumer) => {
                (&rules::EXPERT_SOURCE_BEHIND_WAIT, Some(Level::Sure).filter(|_| !key.is_settled)?)
            }
            (_, Counter::VmVsrc) => (&rules::EXPERT_MEMORY_SOURCE, Level::Sure),
            (_, Counter::X) if consumer.raised.has(Event::VmemAddress) => return None,
            (_, Counter::X) => match model.target.xnack {
                Xnack::On => (&rules::XCNT, Level::Sure),
                Xnack::Unspecified => (&rules::XCNT, Level::Doubtful),
                Xnack::Off => (&rules::XCNT, Level::Llvm),
            },
            _ if key.event == Event::StoreSource => (&rules::STORE_SOURCE, Level::Sure),
            _ if register.is_vector() => (&rules::EXPORT_SOURCE, Level::Sure),
            _ => (&rules::EXPORT_EXEC, Level::Sure),
        };
        let link = Link::Register {
            register,
            producer_writes: key.hold == Hold::Result,
            consumer_writes: writes,
        };
        let demand = self.on(rule, pending, link, consumer);
        let is_for_liveness = !op::is_real(op.instruction, operand)
            && !matches!(
                op.kind,
                Kind::Bundle | Kind::InlineAssembly | Kind::VectorMoveRelative { .. }
            );
        Some(Demand {
            level: demand
                .level
                .min(level)
                .min(Level::llvm_only_if(is_for_liveness && !op.is(Class::RETURN | Class::CALL))),
            beyond_llvm: [&rules::EXPERT_VALU_SOURCE, &rules::EXPERT_SOURCE_BEHIND_WAIT]
                .iter()
                .any(|other| std::ptr::eq(*other, rule)),
            ..demand
        })
    }

    /// LLVM 22 drops `vm_vsrc(n)` beside a wait of at most n on any memory counter, even an unrelated one.
    fn llvm_trusts_other_wait(&self, pending: &Pending, consumer: &Consumer) -> bool {
        let target = consumer.model.target;
        let before = consumer
            .fillers
            .iter()
            .fold(Waits::default(), |all, filler| all.and(filler.waits(target)));
        let counts = [Counter::Load, Counter::Store, Counter::Sample, Counter::Bvh, Counter::Ds]
            .map(|counter| before.get(counter));
        counts.into_iter().flatten().any(|count| count <= pending.count(target))
    }

    fn for_memory(&self, consumer: &Consumer, ask: &mut impl FnMut(Demand)) {
        let Consumer { op, model, .. } = *consumer;
        for pending in self.board.without_register() {
            let stores_there = || {
                op.instruction
                    .memory()
                    .iter()
                    .any(|access| access.stores && address_tag(access) == pending.key.tag)
            };
            let (rule, level, words) = match pending.key.hold {
                Hold::Everything => (&rules::GDS_DRAIN, Level::Sure, "must not issue beside"),
                Hold::Place
                    if pending.key.event == Event::Gds
                        && op::is_gds_only(op.instruction.opcode()) =>
                {
                    (&rules::GDS_DRAIN, Level::Sure, "must not issue beside")
                }
                Hold::ScalarAddress if stores_there() => {
                    (&rules::SCALAR_LOAD_STORE, Level::Llvm, "may store to memory that is read by")
                }
                Hold::Lds => {
                    match super::lds::dma_level(pending, op, self.board.has_filled_lds, model) {
                        Some(level) => {
                            (&rules::LDS_DMA, level, "accesses LDS that is still being filled by")
                        }
                        None => continue,
                    }
                }
                _ => continue,
            };
            let demand = self.on(rule, pending, Link::Told(words), consumer);
            ask(demand.at_level(demand.level.min(level)));
        }
    }

    fn for_control(&self, consumer: &Consumer, ask: &mut impl FnMut(Demand)) {
        let Consumer { op, model, .. } = *consumer;
        let target = model.target;
        let mut drain_busy = |rule, counters: &mut dyn Iterator<Item = Counter>, level, words| {
            let remedy = drain(counters.filter(|&counter| self.board.is_busy(counter, target)));
            if remedy != Remedy::Wait(Waits::default()) {
                ask(Demand::new(rule, None, Link::Told(words), remedy).at_level(level));
            }
        };
        let is_last_message = || op::message_id(op.instruction, target) == Some(GS_DONE_OR_DEALLOC);
        match op.kind {
            Kind::L1Invalidate => {
                drain_busy(
                    &rules::INVALIDATE_DRAIN,
                    &mut [Counter::Load].into_iter(),
                    Level::Llvm,
                    "invalidates the cache with loads in flight",
                );
            }
            Kind::SendMessage if target.generation() < Generation::Gfx11 && is_last_message() => {
                drain_busy(
                    &rules::GS_DONE_DRAIN,
                    &mut [Counter::Load].into_iter(),
                    Level::Sure,
                    "ends the geometry shader with accesses in flight",
                );
            }
            Kind::SendMessage
                if self.board.events.has(Event::ScratchStore) && is_last_message() =>
            {
                drain_busy(
                    &rules::DEALLOC_SCRATCH,
                    &mut [Counter::Store].into_iter(),
                    Level::Sure,
                    "frees the wave's scratch with a store to it in flight",
                );
            }
            Kind::Barrier if !target.has(Feature::BackOffBarrier) => {
                let mut counters = drained_at_calls(model).chain([Counter::Store]);
                drain_busy(
                    &rules::BARRIER_DRAIN,
                    &mut counters,
                    Level::Llvm,
                    "is reached with memory operations in flight",
                );
            }
            _ if is_return(consumer) => {
                let owes_result = self
                    .board
                    .pending
                    .iter()
                    .any(|pending| pending.key.hold == Hold::Result && !pending.key.is_settled);
                let only_invalidates =
                    target.generation() >= Generation::Gfx12 && !self.board.events.has(Event::Vmem);
                let memory = drained_at_calls(model)
                    .filter(|&counter| counter != Counter::Load || !only_invalidates);
                let (level, words) = (
                    Level::llvm_only_if(!owes_result),
                    "returns with operations in flight, which the caller does not wait for",
                );
                drain_busy(&rules::RETURN_DRAIN, &mut { memory }, level, words);
                drain_busy(
                    &rules::RETURN_DRAIN,
                    &mut [Counter::VaVdst, Counter::VmVsrc].into_iter(),
                    level,
                    words,
                );
            }
            _ => {}
        }
    }
}

fn drain(counters: impl Iterator<Item = Counter>) -> Remedy {
    Remedy::Wait(counters.fold(Waits::default(), |waits, counter| waits.with(counter, 0)))
}

fn is_return(consumer: &Consumer) -> bool {
    let Consumer { op, model, leaves, .. } = *consumer;
    let through_link_register = op.kind == Kind::SetPc
        && model.convention == Convention::Callable
        && model.language == Language::Assembly
        && op.instruction.reads().next() == Register::new(Bank::Sgpr, 30, 2);
    leaves && (op.is(Class::RETURN) && !op.is(Class::CALL) || through_link_register)
}

fn is_used(consumer: &Consumer, operand: &Operand, register: Register) -> bool {
    let op = consumer.op;
    let is_implicit = operand.access.contains(Access::IMPLICIT);
    if consumer.leaves && op.is(Class::CALL) {
        // The callee starts by waiting for everything, so only the call's own registers matter.
        return !is_implicit;
    }
    let is_unread =
        operand.access.contains(Access::TIED | Access::READ) && op.is(Class::TIED_SOURCE_NOT_READ);
    let only_keeps_live = is_implicit
        && register.is_vector()
        && (op.is(Class::LOAD | Class::STORE) || op.kind == Kind::Bundle);
    !is_unread && !only_keeps_live && op.kind != Kind::BarrierWait
}

/// `None` where the new value is sure to land after the old.
fn overwrite_level(pending: &Pending, consumer: &Consumer) -> Option<Level> {
    let Consumer { op, model, raised, .. } = *consumer;
    let path = event::ordered_return_path(op.instruction, model.target)
        .filter(|_| !op.is(Class::LGKM_CNT));
    if path.is_some() && path == pending.key.return_path {
        return None;
    }
    Some(Level::llvm_only_if(
        pending.key.event == Event::Lds && op.is(Class::DS) && raised.has(Event::Lds),
    ))
}
