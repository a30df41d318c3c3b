//! How MIR spells physical registers.

use crate::{Bank, Register};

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

impl Register {
    /// Takes a name without its `$`.
    pub fn from_mir_name(name: &str) -> Option<Self> {
        if let Some((whole, high)) = split_half(name) {
            return Self::from_mir_name(whole)
                .filter(|r| r.count() == 1 && !r.is_half())
                .map(|r| r.half(high));
        }
        let banks = [("vgpr", Bank::Vgpr), ("sgpr", Bank::Sgpr), ("agpr", Bank::Agpr)];
        let numbered = banks.into_iter().find_map(|(prefix, bank)| {
            let (first, count) = consecutive(name, prefix)?;
            Register::new(bank, first, count)
        });
        numbered.or_else(|| special(name))
    }

    /// The name with its `$`.
    pub fn mir_name(self) -> String {
        let whole = self.whole();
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
        let half = match self.is_half() {
            true if self.is_high_half() => "_hi16",
            true => "_lo16",
            false => "",
        };
        format!("${}{half}", joined(prefix, first, whole.count()))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        for name in
            ["vgpr3", "agpr0_agpr1", "vgpr2_hi16", "ttmp4_ttmp5", "flat_scr", "sgpr_null", "vcc_lo"]
        {
            assert_eq!(Register::from_mir_name(name).unwrap().mir_name(), format!("${name}"));
        }
    }

    #[test]
    fn tuples_are_consecutive_and_in_range() {
        for name in ["vgpr0_vgpr2", "vgpr0_sgpr1", "sgpr106", "vgpr0_vgpr1_lo16", "vgpr"] {
            assert_eq!(Register::from_mir_name(name), None, "{name}");
        }
    }
}
