//! The operations that raise a counter, in classes whose members finish in order.

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Feature, Generation, Kind, Role, Target};
use amdgpu_program::{AddressSpaces, Instruction, Language};
use smallvec::SmallVec;

use crate::model::Model;
use crate::op::{self, ANY_WMMA, VMEM};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Event {
    /// A load; before gfx10, a store too.
    Vmem,
    Sample,
    Bvh,
    /// Keeps its order with loads.
    GlobalInvalidate,
    Store,
    ScratchStore,
    Lds,
    Gds,
    Message,
    BarrierScc,
    Smem,
    Async,
    Tensor,
    // These hold their sources, or their result, on `expcnt`.
    PositionExport,
    ParameterExport,
    OtherExport,
    GdsSource,
    StoreSource,
    LdsDirect,
    // Address translations, which can fault and replay the instruction.
    VmemAddress,
    SmemAddress,
    // In expert mode: VALUs by pipeline, and the source reads of memory instructions.
    Valu,
    DoubleValu,
    Trans,
    Matrix,
    LdsRead,
    FlatRead,
    VmemRead,
}

impl Event {
    const ALL: [Self; 28] = {
        use Event::*;
        [
            Vmem,
            Sample,
            Bvh,
            GlobalInvalidate,
            Store,
            ScratchStore,
            Lds,
            Gds,
            Message,
            BarrierScc,
            Smem,
            Async,
            Tensor,
            PositionExport,
            ParameterExport,
            OtherExport,
            GdsSource,
            StoreSource,
            LdsDirect,
            VmemAddress,
            SmemAddress,
            Valu,
            DoubleValu,
            Trans,
            Matrix,
            LdsRead,
            FlatRead,
            VmemRead,
        ]
    };

    pub fn counter(self, target: Target) -> Counter {
        use Event::*;
        match self {
            Vmem | GlobalInvalidate => Counter::Load,
            Sample => Counter::Sample,
            Bvh => Counter::Bvh,
            Store | ScratchStore => Counter::Store,
            Message | BarrierScc | Smem if target.generation() >= Generation::Gfx12 => Counter::Km,
            Lds | Gds | Message | BarrierScc | Smem => Counter::Ds,
            Async => Counter::Async,
            Tensor => Counter::Tensor,
            PositionExport | ParameterExport | OtherExport | GdsSource | StoreSource
            | LdsDirect => Counter::Export,
            VmemAddress | SmemAddress => Counter::X,
            Valu | DoubleValu | Trans | Matrix => Counter::VaVdst,
            LdsRead | FlatRead | VmemRead => Counter::VmVsrc,
        }
    }

    /// Scalar memory returns in any order.
    pub fn is_ordered(self) -> bool {
        !matches!(self, Self::Smem | Self::SmemAddress)
    }

    /// The class that it keeps its order with.
    pub fn class(self) -> Self {
        if self == Self::GlobalInvalidate { Self::Vmem } else { self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Events(u32);

impl Events {
    pub fn has(self, event: Event) -> bool {
        self.0 >> event as u32 & 1 == 1
    }

    pub fn set(&mut self, event: Event, present: bool) {
        self.0 = self.0 & !(1 << event as u32) | u32::from(present) << event as u32;
    }

    pub fn join(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn on(self, counter: Counter, target: Target) -> impl Iterator<Item = Event> {
        let present = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)))
            .take_while(|&bits| bits != 0);
        present
            .map(|bits| Event::ALL[bits.trailing_zeros() as usize])
            .filter(move |event| event.counter(target) == counter)
    }
}

/// What one instruction raises.
#[derive(Default)]
pub struct Raised {
    /// The event that marks its completion comes first.
    pub events: SmallVec<[Event; 8]>,
    /// A FLAT instruction before gfx10: the counter of the memory that it does not reach falls early.
    pub is_loose: bool,
}

impl Raised {
    pub fn by(instruction: &Instruction, model: &Model, expert: bool) -> Self {
        let mut raised = Self::default();
        let generation = model.target.generation();
        let mut raise = |event| raised.events.push(event);
        match instruction.kind() {
            Kind::GlobalInvalidate => raise(Event::GlobalInvalidate),
            Kind::GlobalWriteBack => raise(Event::Store),
            _ if instruction.is(Class::DS) && op::is_gds(instruction) => {
                [Event::Gds, Event::GdsSource].into_iter().for_each(raise)
            }
            _ if instruction.is(Class::DS) && instruction.is(Class::LGKM_CNT) => raise(Event::Lds),
            _ if op::moves_tensor(instruction.opcode()) => raise(Event::Tensor),
            _ if instruction.is(Class::ASYNC_CNT) && !instruction.is(Class::SOPP) => {
                raise(Event::Async)
            }
            _ if instruction.is(VMEM) && !instruction.is(Class::BUFFER_INV) => {
                let (to_memory, to_lds) = reach(instruction, model);
                if to_memory {
                    raise(vmem_event(instruction, generation));
                }
                if to_lds {
                    raise(Event::Lds);
                }
                if generation == Generation::Gfx6 && instruction.is(Class::STORE) {
                    raise(Event::StoreSource);
                }
                if to_memory && generation == Generation::Gfx125 {
                    raise(Event::VmemAddress);
                }
                raised.is_loose = to_memory
                    && to_lds
                    && generation <= Generation::Gfx9
                    && !op::is_lds_dma(instruction.opcode());
            }
            _ if instruction.is(Class::SMEM) => {
                raise(Event::Smem);
                if generation == Generation::Gfx125 {
                    raise(Event::SmemAddress);
                }
            }
            _ if instruction.is(Class::LDSDIR) => raise(Event::LdsDirect),
            _ if instruction.is(Class::EXP) => {
                raise(match instruction.immediate(Role::Tgt).unwrap_or(0) {
                    12..=16 => Event::PositionExport,
                    32..=63 => Event::ParameterExport,
                    _ => Event::OtherExport,
                })
            }
            Kind::BarrierSignalFirst | Kind::BarrierLeave => raise(Event::BarrierScc),
            Kind::SendMessage | Kind::SendMessageReturn => raise(Event::Message),
            Kind::ScalarQuery => raise(Event::Smem),
            _ => {}
        }
        if expert {
            raised.events.extend(expert_event(instruction, generation));
        }
        raised
    }

    pub fn has(&self, event: Event) -> bool {
        self.events.contains(&event)
    }
}

/// Whether a vector memory instruction may go to memory, and whether to LDS.
fn reach(instruction: &Instruction, model: &Model) -> (bool, bool) {
    if !instruction.is(Class::FLAT) {
        return (true, false);
    }
    let spaces =
        instruction.memory().iter().map(|access| access.spaces).reduce(|all, spaces| all | spaces);
    // Before gfx9, `flat_*` is the usual way to global memory, and assembly does not show the address space.
    let is_old_assembly =
        model.language == Language::Assembly && model.target.generation() < Generation::Gfx9;
    let spaces =
        spaces.unwrap_or(if is_old_assembly { AddressSpaces::GLOBAL } else { AddressSpaces::FLAT });
    (
        instruction.is(Class::VM_CNT) && spaces != AddressSpaces::LDS,
        instruction.is(Class::LGKM_CNT) && spaces.contains(AddressSpaces::LDS),
    )
}

fn vmem_event(instruction: &Instruction, generation: Generation) -> Event {
    let is_store = instruction.is(Class::STORE)
        && (!instruction.is(Class::LOAD) || instruction.is(Class::ATOMIC_NO_RETURN));
    match generation {
        _ if generation < Generation::Gfx10 || op::is_lds_dma(instruction.opcode()) => Event::Vmem,
        _ if is_store && instruction.is(Class::SCRATCH) => Event::ScratchStore,
        _ if is_store => Event::Store,
        Generation::Gfx10 | Generation::Gfx11 => Event::Vmem,
        _ => return_path(instruction),
    }
}

/// The way that a load's data comes back, if results that take it land in order. Some targets may run a sample as a plain load.
pub fn ordered_return_path(load: &Instruction, target: Target) -> Option<Event> {
    let may_take_either = target.has(Feature::PointSampleAccel) && load.is(Class::POINT_SAMPLE);
    (load.is(VMEM) && target.has(Feature::VmemWriteVgprInOrder) && !may_take_either)
        .then(|| return_path(load))
}

fn return_path(load: &Instruction) -> Event {
    match load.is(Class::BVH) {
        true => Event::Bvh,
        false if load.is(Class::SAMPLER | Class::MSAA) => Event::Sample,
        false => Event::Vmem,
    }
}

fn expert_event(instruction: &Instruction, generation: Generation) -> Option<Event> {
    let is_xdl = instruction.is(Class::DOT)
        || instruction.is(ANY_WMMA)
            && (instruction.is(Class::XDL) || generation == Generation::Gfx12);
    let classes = [
        (instruction.is(Class::FLAT), Event::FlatRead),
        (instruction.is(Class::DS), Event::LdsRead),
        (instruction.is(VMEM), Event::VmemRead),
        (is_xdl, Event::Matrix),
        (instruction.is(Class::TRANS), Event::Trans),
        (instruction.is(Class::DPMACC), Event::DoubleValu),
        (instruction.is(Class::VALU), Event::Valu),
    ];
    classes.into_iter().find_map(|(applies, event)| applies.then_some(event))
}
