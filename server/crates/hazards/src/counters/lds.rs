//! LDS contents, whose addresses the code does not show. Only shapes that cannot be double buffering are reported.

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Kind};
use amdgpu_program::{AddressSpaces, Instruction, MemoryAccess};

use super::rules;
use super::scoreboard::Pending;
use crate::demand::{Demand, Level, Link, Remedy};
use crate::model::Model;
use crate::op::{self, Op, Site};

pub fn fills_lds(instruction: &Instruction) -> bool {
    op::is_lds_dma(instruction.opcode()) && instruction.kind() != Kind::StoreFromLds
}

fn accesses_lds(op: &Op) -> bool {
    op.is(Class::DS)
        && op.is(Class::LOAD | Class::STORE)
        && !matches!(op.kind, Kind::LdsCrossLane | Kind::DsNop | Kind::AsyncBarrierArrive)
        && !op::is_gds(op.instruction)
}

/// How sure it is that an access must wait for a load into LDS. The pending tag is the load's alias scope plus one.
pub fn dma_level(load: &Pending, op: &Op, has_filled_lds: bool, model: &Model) -> Option<Level> {
    let scope = load.key.tag.checked_sub(1);
    let may_alias = |access: &&MemoryAccess| match (access.scope, access.no_alias) {
        _ if !access.spaces.contains(AddressSpaces::LDS) => false,
        (None, None) => true,
        (own, excluded) => scope.is_some() && (own == scope || excluded.is_none()),
    };
    let accesses = op.instruction.memory();
    if fills_lds(op.instruction)
        || !accesses.is_empty() && !accesses.iter().any(|access| may_alias(&access))
    {
        return None;
    }
    // Until one load has landed, there is no other buffer that a read could be meant for.
    let reads_unfilled = accesses_lds(op) && op.is(Class::LOAD) && !has_filled_lds;
    let is_same_object =
        scope.is_some() && accesses.iter().filter(may_alias).any(|access| access.scope == scope);
    match reads_unfilled || is_same_object {
        true => Some(Level::Sure),
        false => {
            (model.mirrors_llvm() && !accesses.is_empty() && load.key.counter == Counter::Load)
                .then_some(Level::Llvm)
        }
    }
}

/// LDS accesses that no wait separates from a barrier. A partial wait shows that the author meant some to cross.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Crossings {
    /// The last read, then the last write.
    unwaited: [Option<Site>; 2],
    /// The same as they were at the last barrier, each with that barrier.
    crossed: [Option<(Site, Site)>; 2],
}

impl Crossings {
    pub fn wait(&mut self, counter: Counter) {
        if counter == Counter::Ds {
            self.unwaited = [None; 2];
        }
    }

    pub fn waive(&mut self, access: Site) {
        if self.crossed.iter().flatten().any(|&(crossed, _)| crossed == access) {
            self.crossed = [None; 2];
        }
    }

    pub fn issue(&mut self, site: Site, op: &Op) {
        if matches!(op.kind, Kind::Barrier | Kind::BarrierSignal | Kind::BarrierSignalFirst) {
            self.crossed = std::mem::take(&mut self.unwaited).map(|access| Some((access?, site)));
        } else if accesses_lds(op) {
            self.unwaited[usize::from(op.is(Class::STORE))] = Some(site);
        }
    }

    /// Another wave may run this access while the one that crossed is still in flight.
    pub fn demand(&self, op: &Op) -> Option<(Site, Demand)> {
        let [read, write] = self.crossed;
        if read.is_none() && write.is_none() {
            return None;
        }
        let overwrites = accesses_lds(op) && op.is(Class::STORE) || fills_lds(op.instruction);
        let reads = accesses_lds(op) && op.is(Class::LOAD);
        let (access, barrier) = read.filter(|_| overwrites).or(write.filter(|_| reads))?;
        let link = Link::Told("lets other waves use LDS before the end of");
        let demand =
            Demand::new(&rules::LDS_BARRIER, Some(access), link, Remedy::wait(Counter::Ds, 0));
        Some((barrier, Demand { beyond_llvm: true, ..demand }))
    }

    pub fn join(&mut self, other: &Self) {
        for kind in 0..2 {
            self.unwaited[kind] = self.unwaited[kind].or(other.unwaited[kind]);
            self.crossed[kind] = self.crossed[kind].or(other.crossed[kind]);
        }
    }

    pub fn relocate(&mut self, mut to: impl FnMut(Site) -> Site) {
        self.unwaited = self.unwaited.map(|access| access.map(&mut to));
        self.crossed = self
            .crossed
            .map(|crossing| crossing.map(|(access, barrier)| (to(access), to(barrier))));
    }
}
