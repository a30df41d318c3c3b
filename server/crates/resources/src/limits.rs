//! What a compute unit has room for. The figures are LLVM 22's, from `AMDGPUBaseInfo.cpp`.

use amdgpu_isa::{Feature, Generation, Target};
use amdgpu_program::Function;

/// For one wave size, and for a workgroup processor or a compute unit as the function asks.
#[derive(Clone, Copy)]
pub struct Limits {
    pub target: Target,
    /// On one SIMD.
    pub waves: u32,
    vgpr_file: u32,
    pub vgpr_granule: u32,
    /// The most that one workgroup can address.
    pub addressable_lds: u32,
    lds: u32,
    simds: u32,
    barriers: u32,
}

impl Limits {
    pub fn of(function: &Function) -> Self {
        let target = function.target;
        let is_rdna = target.generation() >= Generation::Gfx10;
        let (waves, vgpr_file, vgpr_granule) = match () {
            _ if target.has(Feature::Gfx90aInsts) => (8, 512, 8),
            _ if !is_rdna => (10, 256, 4),
            _ if target.has(Feature::Allocate15xvgprs) => (16, 1536, 24),
            _ if target.has(Feature::Gfx103Insts) => (16, 1024, 16),
            _ => (20, 1024, 8),
        };
        // On RDNA, a wave64 register takes the room of two.
        let width = if is_rdna { target.wave_size.lanes() / 32 } else { 1 };
        let sizes = [
            (Feature::Addressablelocalmemorysize65536, 64),
            (Feature::Addressablelocalmemorysize163840, 160),
            (Feature::Addressablelocalmemorysize327680, 320),
        ];
        let kibibytes =
            sizes.into_iter().find(|&(size, _)| target.has(size)).map_or(32, |(_, size)| size);
        let has_pairs = is_rdna && !target.has(Feature::Cumode);
        let is_pair = has_pairs && function.resources.workgroup_processor_mode != Some(false);
        let units = if is_pair { 2 } else { 1 };
        Self {
            target,
            waves,
            vgpr_file: vgpr_file / width,
            vgpr_granule: vgpr_granule / width,
            addressable_lds: kibibytes * 1024,
            lds: kibibytes * 1024 * units,
            simds: if has_pairs { 2 * units } else { 4 },
            barriers: 16 * units,
        }
    }

    /// VGPRs and AGPRs together, where they share a file.
    pub fn addressable_vgprs(&self) -> u32 {
        match () {
            _ if self.target.has(Feature::Gfx90aInsts) => 512,
            _ if self.target.has(Feature::AddressableVgprs1024) => self.vgpr_file,
            _ => 256,
        }
    }

    pub fn waves_with_vgprs(&self, vgprs: u32) -> u32 {
        (self.vgpr_file / self.vgpr_granule / vgprs.div_ceil(self.vgpr_granule).max(1))
            .clamp(1, self.waves)
    }

    pub fn vgprs_for(&self, waves: u32) -> u32 {
        (self.vgpr_file / self.vgpr_granule / waves * self.vgpr_granule)
            .min(self.addressable_vgprs())
    }

    /// The most SGPRs for each number of waves, from 10 down.
    fn sgpr_steps(&self) -> &'static [u32] {
        match self.target.generation() {
            Generation::Gfx6 | Generation::Gfx7 => &[48, 56, 64, 72, 80],
            Generation::Gfx8 | Generation::Gfx9 => &[80, 88, 100],
            _ => &[],
        }
    }

    /// The count includes the special registers that come out of the same file.
    pub fn waves_with_sgprs(&self, sgprs: u32) -> u32 {
        match self.sgpr_steps().iter().filter(|&&most| sgprs > most).count() as u32 {
            0 => self.waves,
            steps => self.waves.min(10 - steps),
        }
    }

    pub fn sgprs_for(&self, waves: u32) -> Option<u32> {
        self.sgpr_steps().get(10_usize.checked_sub(waves as usize)?).copied()
    }

    /// How many SGPRs are really set aside. From gfx10 on, every wave gets all of them.
    pub fn allocated_sgprs(&self, sgprs: u32) -> Option<u32> {
        match self.target.generation() {
            Generation::Gfx6 | Generation::Gfx7 => Some(sgprs.div_ceil(8).max(1).saturating_mul(8)),
            Generation::Gfx8 | Generation::Gfx9 => {
                Some(sgprs.div_ceil(16).max(1).saturating_mul(16))
            }
            _ => None,
        }
    }

    /// A workgroup of one wave needs no barrier.
    pub fn waves_with_workgroups(&self, waves_in_group: u32, lds_bytes: u32) -> u32 {
        let barriers = if waves_in_group == 1 { u32::MAX } else { self.barriers };
        let groups = (self.waves * self.simds / waves_in_group)
            .min(barriers)
            .min(self.lds / lds_bytes.max(1));
        (groups * waves_in_group).div_ceil(self.simds).clamp(1, self.waves)
    }

    /// The most LDS that lets this many workgroups fit.
    pub fn lds_for(&self, groups: u32) -> u32 {
        self.lds / groups
    }

    pub fn groups_with_lds(&self, lds_bytes: u32) -> u32 {
        self.lds / lds_bytes.max(1)
    }
}
