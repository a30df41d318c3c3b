//! How MIR spells register flags, sub-registers, register classes and generic types.

use std::num::NonZeroU16;

use amdgpu_isa::{Bank, Banks, RegisterClass, Target, sub_register_lanes};
use amdgpu_program::Access;
use itertools::Itertools;

/// In the order that LLVM prints them.
pub const FLAGS: [(&str, Access); 7] = [
    ("internal", Access::empty()),
    ("dead", Access::LAST),
    ("killed", Access::LAST),
    ("undef", Access::UNDEF),
    ("early-clobber", Access::EARLY_CLOBBER),
    ("renamable", Access::RENAMABLE),
    ("debug-use", Access::empty()),
];

/// Names that stand for no register, or for one that is chosen later.
pub fn is_placeholder(name: &str) -> bool {
    matches!(
        name,
        "noreg" | "sp_reg" | "fp_reg" | "private_rsrc_reg" | "scratch_wave_offset_reg" | "pc_reg"
    )
}

/// The 16-bit lanes that a sub-register index covers.
pub fn lanes(index: &str) -> Option<u64> {
    let lanes = sub_register_lanes(index).filter(|lanes| !lanes.is_empty() && lanes.end <= 64)?;
    Some(u64::MAX >> (64 - lanes.len()) << lanes.start)
}

/// The sub-register index for some lanes, with its dot. Empty for a whole register.
pub fn lanes_name(lanes: u64) -> String {
    let first = lanes.trailing_zeros();
    let half = if first % 2 == 1 { "hi16" } else { "lo16" };
    match lanes.count_ones() {
        0 | 64 => String::new(),
        1 if first < 2 => format!(".{half}"),
        1 => format!(".sub{}_{half}", first / 2),
        count => format!(
            ".{}",
            (first / 2..).take(count as usize / 2).map(|index| format!("sub{index}")).join("_")
        ),
    }
}

/// What a register class, a register bank or a generic type tells of a virtual register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub bank: Option<Bank>,
    pub bits: Option<NonZeroU16>,
}

impl Kind {
    pub fn width(bits: u16) -> NonZeroU16 {
        NonZeroU16::new(bits).unwrap_or(NonZeroU16::MIN)
    }

    pub fn or(self, other: Self) -> Self {
        Self { bank: self.bank.or(other.bank), bits: self.bits.or(other.bits) }
    }

    /// A class that may be in VGPRs or AGPRs counts as VGPRs.
    pub fn of_class(name: &str, target: Target) -> Option<Self> {
        let lane_mask = Self {
            bank: Some(Bank::Sgpr),
            bits: Some(Self::width(target.wave_size.lanes() as u16)),
        };
        let bank = match name {
            "_" => None,
            "vcc" => return Some(lane_mask),
            "vgpr" => Some(Bank::Vgpr),
            "sgpr" => Some(Bank::Sgpr),
            "agpr" => Some(Bank::Agpr),
            _ => {
                let class = RegisterClass::named(name).or_else(|| older_class(name))?;
                let mut banks = [Bank::Vgpr, Bank::Agpr, Bank::Sgpr].into_iter();
                let bank = banks.find(|&bank| class.banks.contains(Banks::from(bank)));
                let kind = Self { bank, bits: Some(Self::width(class.bits)) };
                return Some(if class.bits == 1 { lane_mask } else { kind });
            }
        };
        Some(Self { bank, bits: None })
    }
}

fn older_class(name: &str) -> Option<RegisterClass> {
    RegisterClass::named(match name {
        "vgpr_lo16" | "vgpr_hi16" => "vgpr_16",
        "gfx_ccr_sgpr_64" => "sgpr_64",
        _ => return None,
    })
}

/// The bits of `s32`, `p1` or `<2 x s16>`.
pub fn type_bits(name: &str) -> Option<u32> {
    if let Some((count, element)) =
        name.strip_prefix('<').and_then(|v| v.strip_suffix('>')?.split_once('x'))
    {
        return count.trim().parse::<u32>().ok()?.checked_mul(scalar_bits(element.trim())?);
    }
    scalar_bits(name)
}

fn scalar_bits(name: &str) -> Option<u32> {
    let Some(address_space) = name.strip_prefix('p') else {
        return name.trim_start_matches(char::is_alphabetic).parse().ok();
    };
    Some(match address_space.parse::<u32>().ok()? {
        2 | 3 | 5 | 6 => 32,
        7 => 160,
        8 => 128,
        9 => 192,
        _ => 64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sub_registers_round_trip_and_are_in_range() {
        for index in ["sub0", "sub2_sub3", "hi16", "sub31_lo16"] {
            assert_eq!(lanes_name(lanes(index).unwrap()), format!(".{index}"));
        }
        assert_eq!(lanes("sub31_sub32"), None);
    }
}
