//! How many waves of a function fit on one SIMD, and what stops one more.

use std::fmt;
use std::ops::RangeInclusive;

use amdgpu_isa::{Class, Feature, Generation, Register, Xnack};
use amdgpu_program::{Access, Function, Language};
use itertools::Itertools;

use crate::Counts;
use crate::limits::Limits;

const MAX_WORKGROUP_SIZE: u32 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occupancy {
    pub waves: u32,
    /// Everything that allows no more than `waves`. Empty at the processor's maximum.
    pub limits: Vec<Limit>,
    /// The waves that fit once each limit is brought down to its `enough`.
    pub next: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// With any AGPRs that share the file.
    Vgprs {
        used: u32,
        enough: u32,
    },
    /// With VCC and the other special registers that come out of the same file.
    Sgprs {
        used: u32,
        enough: u32,
    },
    LdsBytes {
        used: u32,
        enough: u32,
    },
    WorkgroupSize(u32),
}

/// The most VGPRs that allow a number of waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub vgprs: u32,
    pub waves: u32,
}

/// From the most waves to the fewest, whatever else limits them.
pub fn vgpr_steps(function: &Function) -> Vec<Step> {
    let limits = Limits::of(function);
    let counts = (1..=limits.waves).rev().map(|waves| limits.vgprs_for(waves)).dedup();
    counts.map(|vgprs| Step { vgprs, waves: limits.waves_with_vgprs(vgprs) }).collect()
}

/// What each wave and workgroup takes.
#[derive(Clone)]
pub(crate) struct Demand {
    pub vgprs: u32,
    pub sgprs: u32,
    pub special_sgprs: u32,
    pub lds_bytes: u32,
    pub workgroup_size: RangeInclusive<u32>,
}

impl Demand {
    /// A kernel descriptor overrides `registers`, since the hardware sets aside what it declares.
    pub fn of(function: &Function, registers: Counts) -> Self {
        Self {
            special_sgprs: special_sgprs(function),
            ..Self::without_special_sgprs(function, registers)
        }
    }

    pub fn without_special_sgprs(function: &Function, registers: Counts) -> Self {
        let resources = &function.resources;
        let workgroup_size = match (&resources.workgroup_size, function.language) {
            (None, _) => 1..=MAX_WORKGROUP_SIZE,
            // Metadata gives only the largest size, which is what kernels are tuned for.
            (Some(sizes), Language::Assembly) => *sizes.end()..=*sizes.end(),
            (Some(sizes), Language::Mir) => sizes.clone(),
        };
        Self {
            vgprs: resources
                .next_free_vgpr
                .map_or(registers.vector(function.target), |next| next.value),
            sgprs: resources.next_free_sgpr.map_or(registers.sgprs, |next| next.value),
            special_sgprs: 0,
            lds_bytes: resources.lds_bytes.map_or(0, |lds| lds.value),
            workgroup_size,
        }
    }

    /// With the size that fits best.
    fn waves_with_workgroups(&self, limits: &Limits, lds_bytes: u32) -> u32 {
        let waves =
            |size: u32| size.clamp(1, MAX_WORKGROUP_SIZE).div_ceil(limits.target.wave_size.lanes());
        let most = waves(*self.workgroup_size.end());
        let sizes = waves(*self.workgroup_size.start()).min(most)..=most;
        sizes.map(|size| limits.waves_with_workgroups(size, lds_bytes)).max().unwrap_or(1)
    }

    pub fn all_sgprs(&self) -> u32 {
        self.sgprs.saturating_add(self.special_sgprs)
    }

    pub fn waves(&self, limits: &Limits) -> u32 {
        let by_registers =
            limits.waves_with_vgprs(self.vgprs).min(limits.waves_with_sgprs(self.all_sgprs()));
        by_registers.min(self.waves_with_workgroups(limits, self.lds_bytes))
    }

    pub fn occupancy(&self, limits: &Limits) -> Occupancy {
        let waves = self.waves(limits);
        let mut occupancy = Occupancy { waves, limits: Vec::new(), next: None };
        if waves == limits.waves {
            return occupancy;
        }
        if self.waves_with_workgroups(limits, 0) == waves {
            occupancy.limits.push(Limit::WorkgroupSize(*self.workgroup_size.end()));
            return occupancy;
        }
        let mut less = self.clone();
        if limits.waves_with_vgprs(self.vgprs) == waves {
            less.vgprs = limits.vgprs_for(waves + 1);
            occupancy.limits.push(Limit::Vgprs { used: self.vgprs, enough: less.vgprs });
        }
        if let Some(enough) =
            limits.sgprs_for(waves + 1).filter(|&enough| enough < self.all_sgprs())
        {
            less.sgprs = enough - self.special_sgprs;
            occupancy.limits.push(Limit::Sgprs { used: self.all_sgprs(), enough });
        }
        if self.waves_with_workgroups(limits, self.lds_bytes) == waves {
            let mut sizes =
                (limits.groups_with_lds(self.lds_bytes) + 1..).map(|groups| limits.lds_for(groups));
            less.lds_bytes =
                sizes.find(|&bytes| self.waves_with_workgroups(limits, bytes) > waves).unwrap_or(0);
            occupancy.limits.push(Limit::LdsBytes { used: self.lds_bytes, enough: less.lds_bytes });
        }
        Occupancy { next: Some(less.waves(limits)), ..occupancy }
    }
}

/// Until gfx10, VCC, the XNACK mask and the flat scratch base sit after a wave's SGPRs, in that order.
fn special_sgprs(function: &Function) -> u32 {
    let (target, resources) = (function.target, &function.resources);
    if target.generation() >= Generation::Gfx10 {
        return 0;
    }
    // A descriptor reserves what it does not mention. Without one, the code tells.
    let has_descriptor = resources.next_free_sgpr.is_some();
    let reserves = |stated: Option<bool>, special: Register| {
        let names_it = |statement: &amdgpu_program::Statement| {
            // Every flat instruction lists the scratch base, whether or not there is any scratch.
            let instruction = &statement.instruction;
            !instruction.is(Class::FLAT)
                && instruction.registers(Access::all()).any(|register| register.overlaps(special))
        };
        stated.unwrap_or_else(|| has_descriptor || function.statements.iter().any(names_it))
    };
    let may_replay = target.has(Feature::XnackSupport) && target.xnack != Xnack::Off;
    let has_flat_scratch = target.generation() > Generation::Gfx6
        && (target.has(Feature::ArchitectedFlatScratch)
            || reserves(resources.reserve_flat_scratch, Register::FLAT_SCRATCH));
    match () {
        _ if has_flat_scratch && target.generation() == Generation::Gfx7 => 4,
        _ if has_flat_scratch => 6,
        _ if resources.reserve_xnack_mask.unwrap_or(may_replay) => 4,
        _ if reserves(resources.reserve_vcc, Register::VCC) => 2,
        _ => 0,
    }
}

impl Occupancy {
    /// For a function that needs these registers, unless its kernel descriptor says otherwise.
    pub fn of(function: &Function, registers: Counts) -> Self {
        Demand::of(function, registers).occupancy(&Limits::of(function))
    }
}

/// Such as "3 waves, limited by 72 VGPRs; 64 gives 4".
impl fmt::Display for Occupancy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} wave{}, ", self.waves, if self.waves == 1 { "" } else { "s" })?;
        if self.limits.is_empty() {
            return f.write_str("the most that the processor runs");
        }
        write!(f, "limited by {}", self.limits.iter().format(" and "))?;
        let Some(next) = self.next else { return Ok(()) };
        let enough = self.limits.iter().filter_map(|limit| match limit {
            Limit::Vgprs { enough, .. }
            | Limit::Sgprs { enough, .. }
            | Limit::LdsBytes { enough, .. } => Some(enough),
            Limit::WorkgroupSize(_) => None,
        });
        let verb = if self.limits.len() == 1 { "gives" } else { "give" };
        write!(f, "; {} {verb} {next}", enough.format(" and "))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vgprs { used, .. } => write!(f, "{used} VGPRs"),
            Self::Sgprs { used, .. } => write!(f, "{used} SGPRs"),
            Self::LdsBytes { used, .. } => write!(f, "{used} bytes of LDS"),
            Self::WorkgroupSize(size) => write!(f, "workgroups of {size}"),
        }
    }
}
