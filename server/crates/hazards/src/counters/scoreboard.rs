//! What is in flight on each counter, and what a wait retires.
//!
//! Two views are kept. LLVM's counts every later event and gives up once classes mix on a counter. The hardware's
//! counts only later events of the same class, which proves as much whatever else is in flight.

use std::hash::{Hash, Hasher};

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Feature, Register, Target};
use itertools::Itertools;

use super::event::{Event, Events};
use crate::model::Model;
use crate::op::Site;

/// What an operation in flight keeps from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hold {
    /// A register that it has yet to write.
    Result,
    /// A register that it has yet to read.
    Source,
    /// LDS that it has yet to fill.
    Lds,
    /// Nothing, but it is the first load into LDS, which later ones do not take over from.
    FirstLds,
    /// Memory that a scalar load has yet to read.
    ScalarAddress,
    /// Everything: no other instruction may issue.
    Everything,
    /// Nothing, but its place in the queue matters.
    Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub counter: Counter,
    pub event: Event,
    pub hold: Hold,
    pub register: Option<Register>,
    /// Tells apart what holds no register: an alias scope, an address, a barrier.
    pub tag: u32,
    pub is_loose: bool,
    /// The way that a load's data returns, if later loads that take it land after this one.
    pub return_path: Option<Event>,
    /// The event whose end shows that the whole operation is done.
    pub completion: Option<Event>,
    /// Done in hardware, though LLVM cannot tell.
    pub is_settled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pending {
    pub key: Key,
    /// Later events of its class.
    pub rank: u8,
    /// Later events on its counter.
    pub age: u8,
    /// Later events of the class of `completion`.
    pub completion_rank: u8,
    pub producer: Site,
}

impl Pending {
    pub fn new(
        producer: Site,
        event: Event,
        hold: Hold,
        register: Option<Register>,
        target: Target,
    ) -> Self {
        let counter = event.counter(target);
        let key = Key {
            counter,
            event,
            hold,
            register,
            tag: 0,
            is_loose: false,
            return_path: None,
            completion: None,
            is_settled: false,
        };
        Self { key, rank: 0, age: 0, completion_rank: 0, producer }
    }

    /// All but its producer as one number, which is quick to hash.
    fn packed(&self) -> u128 {
        let Self { key, rank, age, completion_rank, .. } = *self;
        let Key {
            counter,
            event,
            hold,
            register,
            tag,
            is_loose,
            return_path,
            completion,
            is_settled,
        } = key;
        let halves = register.map_or(0..0, Register::halves);
        let optional = |event: Option<Event>| event.map_or(0, |event| event as u8 + 1);
        let kind = (counter as u64) << 8 | (event as u64) << 3 | hold as u64;
        let what = kind << 32 | (halves.start as u64) << 16 | halves.end as u64;
        let flags = [
            u8::from(is_loose) << 7 | optional(return_path),
            optional(completion) << 1 | u8::from(is_settled),
        ];
        let how = u64::from_be_bytes([0, 0, 0, flags[0], flags[1], rank, age, completion_rank]);
        u128::from(what) << 72 | u128::from(tag) << 40 | u128::from(how)
    }

    pub fn is_ordered(&self) -> bool {
        self.key.event.is_ordered()
    }

    /// The largest count that proves it done. The highest value of a field waits for nothing.
    pub fn count(&self, target: Target) -> u8 {
        if self.key.event.is_ordered() {
            self.rank.min(self.key.counter.limit(target).saturating_sub(1))
        } else {
            0
        }
    }

    /// More events of its class have issued since than the counter can hold.
    pub fn overflows(&self, target: Target) -> bool {
        self.key.event.is_ordered() && self.rank >= self.key.counter.limit(target)
    }
}

impl Hash for Pending {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.packed(), self.producer).hash(state);
    }
}

/// A set of registers that may also seem to hold others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Sieve {
    /// By slot, so that every 128th shares a bit.
    vector: u128,
    has_scalar: bool,
    /// Something that is no register.
    has_other: bool,
}

impl Sieve {
    fn bits(register: Register) -> u128 {
        let slots = register.slots();
        u128::from(u64::MAX >> (64 - slots.len().min(64))).rotate_left(slots.start as u32)
    }

    fn add(&mut self, register: Option<Register>) {
        match register {
            Some(register) if register.is_vector() => self.vector |= Self::bits(register),
            Some(_) => self.has_scalar = true,
            None => self.has_other = true,
        }
    }
}

/// The largest limit of any counter.
const LONGEST_QUEUE: u8 = 63;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scoreboard {
    pub pending: Vec<Pending>,
    /// The events raised since their counter was last at zero.
    pub events: Events,
    /// Whether a load into LDS has finished on some path.
    pub has_filled_lds: bool,
    /// The registers in `pending`.
    held: Sieve,
}

impl Scoreboard {
    /// After code that we cannot see.
    pub fn with_filled_lds() -> Self {
        Self { has_filled_lds: true, ..Self::default() }
    }

    /// A quick test that rules most registers out.
    pub fn may_hold(&self, register: Register) -> bool {
        match register.is_vector() {
            true => self.held.vector & Sieve::bits(register) != 0,
            false => self.held.has_scalar,
        }
    }

    pub fn without_register(&self) -> impl Iterator<Item = &Pending> {
        let all = if self.held.has_other { &self.pending[..] } else { &[] };
        all.iter().filter(|pending| pending.key.register.is_none())
    }

    pub fn is_busy(&self, counter: Counter, target: Target) -> bool {
        self.events.on(counter, target).next().is_some()
    }

    fn is_mixed(&self, counter: Counter, target: Target) -> bool {
        self.events
            .on(counter, target)
            .filter(|&event| event != Event::GlobalInvalidate)
            .nth(1)
            .is_some()
    }

    fn is_ordered_for_llvm(&self, counter: Counter, target: Target) -> bool {
        !self.is_mixed(counter, target) && self.events.on(counter, target).all(Event::is_ordered)
    }

    /// The count that the model asks for before what `pending` holds is used.
    pub fn count_for(&self, pending: &Pending, model: &Model) -> u8 {
        let counter = pending.key.counter;
        let has_loose = || {
            matches!(counter, Counter::Load | Counter::Ds)
                && self.pending.iter().any(|other| other.key.is_loose)
        };
        if model.is_strict() && (!self.is_ordered_for_llvm(counter, model.target) || has_loose()) {
            return 0;
        }
        pending.count(model.target)
    }

    /// Counts one more event behind all that is in flight.
    pub fn raise(&mut self, event: Event, is_loose: bool, model: &Model) {
        let target = model.target;
        let (counter, class) = (event.counter(target), event.class());
        if counter == Counter::X {
            // The hardware drains xcnt between scalar and vector accesses.
            let other =
                if event == Event::VmemAddress { Event::SmemAddress } else { Event::VmemAddress };
            if self.events.has(other) {
                self.wait(Counter::X, 0, model);
            }
        }
        self.events.set(event, true);
        let limit = counter.limit(target);
        let stalls_when_full =
            target.has(Feature::Gfx940Insts) && matches!(counter, Counter::Load | Counter::Ds);
        let mut any_done = false;
        for pending in &mut self.pending {
            let key = &mut pending.key;
            if key.completion == Some(class) && !is_loose {
                pending.completion_rank = LONGEST_QUEUE.min(pending.completion_rank + 1);
            }
            if key.counter == counter {
                pending.age = limit.min(pending.age + 1);
                pending.rank =
                    limit.min(pending.rank + u8::from(key.event.class() == class && !is_loose));
                key.is_settled |=
                    stalls_when_full && key.event.is_ordered() && pending.rank == limit;
                any_done |= pending.age == limit;
            }
        }
        if any_done {
            let is_forgotten = |pending: &Pending| match counter {
                Counter::Export => pending.age == limit,
                Counter::VaVdst => pending.key.hold == Hold::Source && pending.rank == limit,
                _ => false,
            };
            self.retire(model, |pending| pending.key.counter == counter && is_forgotten(pending));
        }
    }

    /// Adds an operation that takes over from older ones on the same registers.
    pub fn push(&mut self, new: Pending) {
        if new.key.register.is_none_or(|register| self.may_hold(register)) {
            self.drop_those_behind(&new);
        }
        self.held.add(new.key.register);
        self.pending.push(new);
    }

    fn drop_those_behind(&mut self, new: &Pending) {
        self.pending.retain(|Pending { key, .. }| {
            let is_covered = || {
                new.key
                    .register
                    .zip(key.register)
                    .map_or(key.register == new.key.register, |(new, old)| new.contains(old))
            };
            let is_alike = key.event == new.key.event && key.completion == new.key.completion
                || key.hold == Hold::Result;
            !((key.counter, key.hold, key.tag) == (new.key.counter, new.key.hold, new.key.tag)
                && is_alike
                && is_covered())
        });
    }

    /// Applies a wait that the hardware honours but LLVM does not know of.
    pub fn settle(&mut self, counter: Counter, count: u8, model: &Model) {
        let is_done = |event: Event, rank: u8| {
            event.counter(model.target) == counter
                && (count == 0 || event.is_ordered() && rank >= count)
        };
        for Pending { key, rank, completion_rank, .. } in &mut self.pending {
            // An access that has translated its address has read its sources.
            let is_translated = (counter, count) == (Counter::X, 0)
                && matches!(key.event, Event::FlatRead | Event::VmemRead);
            key.is_settled |= is_done(key.event, *rank)
                || key.completion.is_some_and(|event| is_done(event, *completion_rank))
                || is_translated;
        }
        self.retire(model, |_| false);
    }

    pub fn wait(&mut self, counter: Counter, count: u8, model: &Model) {
        let target = model.target;
        if !self.is_busy(counter, target) && counter != Counter::X {
            return;
        }
        self.settle(counter, count, model);
        if count == 0 || self.is_ordered_for_llvm(counter, target) {
            self.retire(model, |pending| {
                pending.key.counter == counter && pending.age >= count && pending.key.is_settled
            });
        }
        if count == 0 {
            self.events.on(counter, target).for_each(|event| self.events.set(event, false));
        }
        let translated = match counter {
            Counter::Km if count == 0 => Event::SmemAddress,
            Counter::Load if !self.is_busy(Counter::Store, target) => Event::VmemAddress,
            _ => return,
        };
        if self.events.has(translated) && !self.is_mixed(Counter::X, target) {
            self.retire(model, |pending| pending.key.counter == Counter::X && pending.age >= count);
        }
        if count == 0 {
            self.events.set(translated, false);
        }
    }

    /// Drops what is done, and what is settled unless LLVM's view is wanted.
    pub fn retire(&mut self, model: &Model, is_done: impl Fn(&Pending) -> bool) {
        let count = self.pending.len();
        self.pending.retain(|pending| {
            self.has_filled_lds |= pending.key.hold == Hold::FirstLds && pending.key.is_settled;
            !is_done(pending) && (model.is_strict() || !pending.key.is_settled)
        });
        if self.pending.len() < count {
            self.held = Sieve::default();
            self.pending.iter().for_each(|pending| self.held.add(pending.key.register));
        }
    }

    pub fn join(&mut self, other: &Self) {
        // Both are in order, and mostly alike.
        let all = self.pending.iter().merge_by(&other.pending, |a, b| a.key <= b.key);
        let mut merged = Vec::with_capacity(self.pending.len() + other.pending.len());
        merged.extend(all);
        self.pending = merged;
        self.held.vector |= other.held.vector;
        self.held.has_scalar |= other.held.has_scalar;
        self.held.has_other |= other.held.has_other;
        self.events.join(other.events);
        self.has_filled_lds |= other.has_filled_lds;
    }

    /// Brings equal states to one form. Of two operations that hold the same thing, the younger counts.
    pub fn normalize(&mut self) {
        let ages = |it: &Pending| (it.rank, it.age, it.completion_rank);
        self.pending.sort_by(|a, b| a.key.cmp(&b.key).then_with(|| ages(a).cmp(&ages(b))));
        self.pending.dedup_by(|later, kept| {
            let is_same = later.key == kept.key;
            if is_same {
                kept.age = kept.age.min(later.age);
                kept.completion_rank = kept.completion_rank.min(later.completion_rank);
            }
            is_same
        });
    }
}
