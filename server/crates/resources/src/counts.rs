//! A number of 32-bit registers in each bank.

use std::ops::Add;

use amdgpu_isa::{Bank, Feature, Target};
use amdgpu_program::Function;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub vgprs: u32,
    pub agprs: u32,
    /// Without VCC and the other special registers.
    pub sgprs: u32,
}

impl Counts {
    /// One more than the highest physical register that the code names.
    pub fn used_by(function: &Function) -> Self {
        let extents = function.statements.iter().map(|statement| statement.instruction.extent());
        let [sgprs, vgprs, agprs] = extents
            .fold([0; 3], |a, b| [a[0].max(b[0]), a[1].max(b[1]), a[2].max(b[2])])
            .map(u32::from);
        Self { vgprs, agprs, sgprs }
    }

    pub fn of(self, bank: Bank) -> u32 {
        match bank {
            Bank::Vgpr => self.vgprs,
            Bank::Agpr => self.agprs,
            Bank::Sgpr => self.sgprs,
            Bank::Special => 0,
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
            sgprs: self.sgprs.max(other.sgprs),
        }
    }

    /// What they take of the vector register file. gfx908 has a second file for AGPRs. Later, AGPRs
    /// follow the VGPRs from a multiple of 4.
    pub fn vector(self, target: Target) -> u32 {
        match target.has(Feature::Gfx90aInsts) && self.agprs > 0 {
            true => self.vgprs.next_multiple_of(4) + self.agprs,
            false => self.vgprs.max(self.agprs),
        }
    }

    /// Replaces `before` registers of a bank with `after`.
    pub(crate) fn change(&mut self, bank: Bank, before: u32, after: u32) {
        let count = match bank {
            Bank::Vgpr => &mut self.vgprs,
            Bank::Agpr => &mut self.agprs,
            Bank::Sgpr => &mut self.sgprs,
            Bank::Special => return,
        };
        *count = *count + after - before;
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            vgprs: self.vgprs + other.vgprs,
            agprs: self.agprs + other.agprs,
            sgprs: self.sgprs + other.sgprs,
        }
    }
}
