//! The counters that a wave can wait for, and how wait instructions pack them.

use crate::{Generation, Target};

/// A hardware counter, under its gfx12 name, or a field of `s_waitcnt_depctr` and `s_wait_alu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counter {
    /// `vmcnt` before gfx12.
    Load,
    Export,
    /// `lgkmcnt` before gfx12.
    Ds,
    /// `vscnt` on gfx10 and gfx11.
    Store,
    Sample,
    Bvh,
    Km,
    X,
    Async,
    Tensor,
    HoldCnt,
    SaSdst,
    VaVdst,
    VaSdst,
    VaSsrc,
    VaVcc,
    VmVsrc,
}

impl Counter {
    pub const ALL: [Self; 17] = {
        use Counter::*;
        [
            Load, Export, Ds, Store, Sample, Bvh, Km, X, Async, Tensor, HoldCnt, SaSdst, VaVdst,
            VaSdst, VaSsrc, VaVcc, VmVsrc,
        ]
    };

    pub fn name(self, target: Target) -> &'static str {
        let split = target.generation() >= Generation::Gfx12;
        match self {
            Self::Load if split => "loadcnt",
            Self::Load => "vmcnt",
            Self::Ds if split => "dscnt",
            Self::Ds => "lgkmcnt",
            Self::Store if split => "storecnt",
            Self::Store => "vscnt",
            Self::Export => "expcnt",
            Self::Sample => "samplecnt",
            Self::Bvh => "bvhcnt",
            Self::Km => "kmcnt",
            Self::X => "xcnt",
            Self::Async => "asynccnt",
            Self::Tensor => "tensorcnt",
            Self::HoldCnt => "hold_cnt",
            Self::SaSdst => "sa_sdst",
            Self::VaVdst => "va_vdst",
            Self::VaSdst => "va_sdst",
            Self::VaSsrc => "va_ssrc",
            Self::VaVcc => "va_vcc",
            Self::VmVsrc => "vm_vsrc",
        }
    }

    /// The largest count that the field holds, which waits for nothing. Zero where the target has no such counter.
    pub fn limit(self, target: Target) -> u8 {
        use Generation::*;
        let generation = target.generation();
        let bits = match self {
            Self::Load if generation >= Gfx9 => 6,
            Self::Ds if generation >= Gfx10 => 6,
            Self::Load | Self::Ds => 4,
            Self::Export => 3,
            _ if generation < Gfx10 => 0,
            Self::Store => 6,
            Self::Sample if generation >= Gfx12 => 6,
            Self::Bvh if generation >= Gfx12 => 3,
            Self::Km if generation >= Gfx12 => 5,
            Self::X | Self::Async | Self::Tensor if generation == Gfx125 => 6,
            Self::HoldCnt if !is_gfx10_1(target) => 1,
            Self::SaSdst | Self::VaSsrc | Self::VaVcc => 1,
            Self::VaSdst | Self::VmVsrc => 3,
            Self::VaVdst => 4,
            _ => 0,
        };
        (1 << bits) - 1
    }
}

fn is_gfx10_1(target: Target) -> bool {
    let name = target.processor.name();
    name.starts_with("gfx101") || name == "gfx10-1-generic"
}

/// For each counter, the count that it must fall to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Waits([Option<u8>; Counter::ALL.len()]);

impl Waits {
    pub fn of(counter: Counter, count: u8) -> Self {
        Self::default().with(counter, count)
    }

    pub fn get(&self, counter: Counter) -> Option<u8> {
        self.0[counter as usize]
    }

    pub fn set(&mut self, counter: Counter, count: Option<u8>) {
        self.0[counter as usize] = count;
    }

    /// Also waits for `counter` to fall to `count`.
    pub fn with(mut self, counter: Counter, count: u8) -> Self {
        self.set(counter, Some(self.get(counter).map_or(count, |old| old.min(count))));
        self
    }

    /// The weakest wait that is as strong as both.
    pub fn and(self, other: Self) -> Self {
        other.iter().fold(self, |waits, (counter, count)| waits.with(counter, count))
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn iter(self) -> impl Iterator<Item = (Counter, u8)> {
        Counter::ALL.into_iter().filter_map(move |counter| Some((counter, self.get(counter)?)))
    }

    /// Such as `vmcnt(1) lgkmcnt(0)`.
    pub fn describe(self, target: Target) -> String {
        let fields =
            self.iter().map(|(counter, count)| format!("{}({count})", counter.name(target)));
        fields.collect::<Vec<_>>().join(" ")
    }
}

/// How a wait instruction lays counters out in its immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// `s_waitcnt`.
    Waitcnt,
    /// `s_waitcnt_depctr` and `s_wait_alu`.
    Depctr,
    /// `s_wait_loadcnt_dscnt` and `s_wait_storecnt_dscnt`: this counter above `dscnt`.
    WithDs(Counter),
    /// `s_wait_kmcnt`, `s_waitcnt_vscnt` and their like.
    Single(Counter),
}

/// On gfx9 and gfx10, the two high bits of `vmcnt` sit apart from the low four.
const VMCNT_HIGH_SHIFT: u32 = 14;

impl Packing {
    /// A counter's name in assembly, without `depctr_`. `s_waitcnt` keeps its old names on gfx12.
    pub fn spelling(self, counter: Counter, target: Target) -> &'static str {
        match (self, counter) {
            (Self::Waitcnt, Counter::Load) => "vmcnt",
            (Self::Waitcnt, Counter::Ds) => "lgkmcnt",
            _ => counter.name(target),
        }
    }
    /// Each counter that the target has in this immediate, with its lowest bit.
    fn fields(self, target: Target) -> impl Iterator<Item = (Counter, u32)> {
        use Counter::*;
        let fixed: &[(Counter, u32)] = match self {
            Self::Waitcnt if target.generation() >= Generation::Gfx11 => {
                &[(Load, 10), (Export, 0), (Ds, 4)]
            }
            Self::Waitcnt => &[(Load, 0), (Export, 4), (Ds, 8)],
            Self::Depctr => &[
                (HoldCnt, 7),
                (SaSdst, 0),
                (VaVdst, 12),
                (VaSdst, 9),
                (VaSsrc, 8),
                (VaVcc, 1),
                (VmVsrc, 2),
            ],
            Self::WithDs(_) => &[(Ds, 0)],
            Self::Single(_) => &[],
        };
        let chosen = match self {
            Self::WithDs(counter) => Some((counter, 8)),
            Self::Single(counter) => Some((counter, 0)),
            _ => None,
        };
        chosen
            .into_iter()
            .chain(fixed.iter().copied())
            .filter(move |(counter, _)| counter.limit(target) > 0)
    }

    /// The instruction that waits for `counter`, given what else must be waited for.
    pub fn holding(counter: Counter, waits: Waits, target: Target) -> Self {
        use Counter::*;
        let with_ds = [Load, Store]
            .into_iter()
            .find(|&other| waits.get(other).is_some() && waits.get(Ds).is_some());
        match (counter, with_ds) {
            (HoldCnt | SaSdst | VaVdst | VaSdst | VaSsrc | VaVcc | VmVsrc, _) => Self::Depctr,
            (Load | Export | Ds, _) if target.generation() < Generation::Gfx12 => Self::Waitcnt,
            (_, Some(other))
                if target.generation() >= Generation::Gfx12 && [other, Ds].contains(&counter) =>
            {
                Self::WithDs(other)
            }
            _ => Self::Single(counter),
        }
    }

    pub fn counters(self, target: Target) -> impl Iterator<Item = Counter> {
        self.fields(target).map(|(counter, _)| counter)
    }

    fn splits(self, counter: Counter, target: Target) -> bool {
        self == Self::Waitcnt && counter == Counter::Load && target.generation() < Generation::Gfx11
    }

    pub fn decode(self, immediate: i64, target: Target) -> Waits {
        let mut waits = Waits::default();
        for (counter, shift) in self.fields(target) {
            let bits = match self.splits(counter, target) {
                true => immediate & 15 | (immediate >> VMCNT_HIGH_SHIFT) << 4,
                false => immediate >> shift,
            };
            let max = counter.limit(target);
            waits.set(counter, Some(bits as u8 & max).filter(|&count| count < max));
        }
        waits
    }

    /// Leaves unused bits clear, as LLVM 22 does. Counters that this immediate lacks are ignored.
    pub fn encode(self, waits: Waits, target: Target) -> i64 {
        self.fields(target).fold(0, |immediate, (counter, shift)| {
            let max = counter.limit(target);
            let count = i64::from(waits.get(counter).map_or(max, |count| count.min(max)));
            match self.splits(counter, target) {
                true => immediate | count & 15 | (count >> 4) << VMCNT_HIGH_SHIFT,
                false => immediate | count << shift,
            }
        })
    }
}
