//! How MIR spells registers, sub-registers, register classes and generic types.

use amdgpu_isa::{Bank, Banks, Register, RegisterClass, Target, sub_register_lanes};
use amdgpu_program::Access;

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

/// MIR's names where they differ from assembly's. The first of a register is the one that is printed.
const RENAMED: [(&str, &str); 8] = [
    ("src_flat_scratch_base_lo", "src_flat_scratch_base_lo"),
    ("src_flat_scratch_base", "src_flat_scratch_base"),
    ("sgpr_null", "null"),
    ("sgpr_null64", "null"),
    ("flat_scr", "flat_scratch"),
    ("flat_scr_lo", "flat_scratch_lo"),
    ("flat_scr_hi", "flat_scratch_hi"),
    ("lds_direct", "src_lds_direct"),
];

/// Names that stand for no register, or for one that is chosen later.
pub fn is_placeholder(name: &str) -> bool {
    matches!(
        name,
        "noreg" | "sp_reg" | "fp_reg" | "private_rsrc_reg" | "scratch_wave_offset_reg" | "pc_reg"
    )
}

/// Takes a name without its `$`.
pub fn physical(name: &str) -> Option<Register> {
    if let Some((whole, high)) = split_half(name) {
        return physical(whole).filter(|r| r.count() == 1 && !r.is_half()).map(|r| r.half(high));
    }
    let banks = [("vgpr", Bank::Vgpr), ("sgpr", Bank::Sgpr), ("agpr", Bank::Agpr)];
    let numbered = banks.into_iter().find_map(|(prefix, bank)| {
        let (first, count) = consecutive(name, prefix)?;
        Register::new(bank, first, count)
    });
    numbered.or_else(|| special(name))
}

fn special(name: &str) -> Option<Register> {
    if let Some((first, count)) = consecutive(name, "ttmp") {
        return Register::ttmp(first, count);
    }
    let renamed = RENAMED.iter().find(|(mir, _)| *mir == name).map_or(name, |(_, asm)| asm);
    // The model does not tell the halves of an aperture apart.
    let aperture =
        || name.strip_suffix("_lo").or(name.strip_suffix("_hi")).filter(|n| n.starts_with("src_"));
    Register::named(renamed).or_else(|| Register::named(aperture()?))
}

/// The name with its `$`.
pub fn physical_name(register: Register) -> String {
    let whole = register.whole();
    let (prefix, first) = match whole.bank() {
        Bank::Sgpr => ("sgpr", whole.index()),
        Bank::Vgpr => ("vgpr", whole.index()),
        Bank::Agpr => ("agpr", whole.index()),
        Bank::Special if whole.is_ttmp() => {
            ("ttmp", whole.index() - Register::ttmp(0, 1).map_or(0, Register::index))
        }
        Bank::Special => {
            let name = whole.to_string();
            let renamed = RENAMED.iter().find(|(_, asm)| *asm == name);
            return format!("${}", renamed.map_or(name.as_str(), |(mir, _)| mir));
        }
    };
    let half = match register.is_half() {
        true if register.is_high_half() => "_hi16",
        true => "_lo16",
        false => "",
    };
    format!("${}{half}", joined(prefix, first, whole.count()))
}

fn joined(prefix: &str, first: u32, count: u32) -> String {
    (first..first + count).map(|index| format!("{prefix}{index}")).collect::<Vec<_>>().join("_")
}

fn split_half(name: &str) -> Option<(&str, bool)> {
    let low = name.strip_suffix("_lo16").map(|whole| (whole, false));
    low.or(name.strip_suffix("_hi16").map(|whole| (whole, true)))
}

/// The first number and the count of `vgpr2_vgpr3`.
fn consecutive(name: &str, prefix: &str) -> Option<(u32, u32)> {
    let (mut rest, mut first, mut count) = (name, None, 0);
    loop {
        rest = rest.strip_prefix(prefix)?;
        let digits;
        (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let number = u32::from(digits.parse::<u16>().ok()?);
        let first = *first.get_or_insert(number);
        count += 1;
        if number + 1 != first + count {
            return None;
        }
        if rest.is_empty() {
            return Some((first, count));
        }
        rest = rest.strip_prefix('_')?;
    }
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
        count => format!(".{}", joined("sub", first / 2, count / 2)),
    }
}

/// What a register class, a register bank or a generic type tells of a virtual register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kind {
    pub bank: Option<Bank>,
    pub bits: Option<u16>,
}

impl Kind {
    pub fn or(self, other: Self) -> Self {
        Self { bank: self.bank.or(other.bank), bits: self.bits.or(other.bits) }
    }

    /// A class that may be in VGPRs or AGPRs counts as VGPRs.
    pub fn of_class(name: &str, target: Target) -> Option<Self> {
        let lane_mask =
            Self { bank: Some(Bank::Sgpr), bits: Some(target.wave_size.lanes() as u16) };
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
                let kind = Self { bank, bits: Some(class.bits) };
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
    fn names_round_trip() {
        for name in
            ["vgpr3", "agpr0_agpr1", "vgpr2_hi16", "ttmp4_ttmp5", "flat_scr", "sgpr_null", "vcc_lo"]
        {
            assert_eq!(physical_name(physical(name).unwrap()), format!("${name}"));
        }
        for index in ["sub0", "sub2_sub3", "hi16", "sub31_lo16"] {
            assert_eq!(lanes_name(lanes(index).unwrap()), format!(".{index}"));
        }
    }

    #[test]
    fn tuples_are_consecutive_and_in_range() {
        for name in ["vgpr0_vgpr2", "vgpr0_sgpr1", "sgpr106", "vgpr0_vgpr1_lo16", "vgpr"] {
            assert_eq!(physical(name), None, "{name}");
        }
        assert_eq!(lanes("sub31_sub32"), None);
    }
}
