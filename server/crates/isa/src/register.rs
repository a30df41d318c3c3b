//! Physical registers, as ranges of 16-bit halves in one flat space.

use std::fmt;
use std::ops::Range;

use crate::{Generation, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bank {
    /// `s0` to `s105`.
    Sgpr,
    /// VCC, EXEC, M0, the trap registers, SCC and the read-only sources.
    Special,
    Vgpr,
    Agpr,
}

const FIRST_SPECIAL: u16 = 106;
const FIRST_TTMP: u16 = 108;
const FIRST_VGPR: u16 = 192;
const FIRST_AGPR: u16 = FIRST_VGPR + 1024;

impl Bank {
    const fn slots(self) -> Range<u16> {
        match self {
            Self::Sgpr => 0..FIRST_SPECIAL,
            Self::Special => FIRST_SPECIAL..FIRST_VGPR,
            Self::Vgpr => FIRST_VGPR..FIRST_AGPR,
            Self::Agpr => FIRST_AGPR..Register::SLOTS as u16,
        }
    }
}

/// A register, a tuple of registers, or a half of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    start: u16,
    end: u16,
}

impl Register {
    /// The number of 32-bit slots in all banks.
    pub const SLOTS: usize = FIRST_AGPR as usize + 256;

    pub const VCC: Self = Self::at(106, 2);
    pub const VCC_LO: Self = Self::at(106, 1);
    pub const VCC_HI: Self = Self::at(107, 1);
    pub const M0: Self = Self::at(124, 1);
    /// Stands for `null` of any width.
    pub const NULL: Self = Self::at(125, 1);
    pub const EXEC: Self = Self::at(126, 2);
    pub const EXEC_LO: Self = Self::at(126, 1);
    pub const EXEC_HI: Self = Self::at(127, 1);
    pub const FLAT_SCRATCH: Self = Self::at(128, 2);
    pub const XNACK_MASK: Self = Self::at(130, 2);
    pub const SCC: Self = Self::at(136, 1);
    pub const MODE: Self = Self::at(137, 1);
    pub const VCCZ: Self = Self::at(138, 1);
    pub const EXECZ: Self = Self::at(139, 1);
    pub const LDS_DIRECT: Self = Self::at(140, 1);
    pub const FLAT_SCRATCH_BASE_LO: Self = Self::at(150, 1);
    pub const FLAT_SCRATCH_BASE_HI: Self = Self::at(151, 1);

    /// Assembly names. The first name of a register is the one that is printed.
    const NAMED: &[(&str, Self)] = &[
        ("vcc", Self::VCC),
        ("vcc_lo", Self::VCC_LO),
        ("vcc_hi", Self::VCC_HI),
        ("exec", Self::EXEC),
        ("exec_lo", Self::EXEC_LO),
        ("exec_hi", Self::EXEC_HI),
        ("m0", Self::M0),
        ("null", Self::NULL),
        ("flat_scratch", Self::FLAT_SCRATCH),
        ("flat_scratch_lo", Self::at(128, 1)),
        ("flat_scratch_hi", Self::at(129, 1)),
        ("xnack_mask", Self::XNACK_MASK),
        ("xnack_mask_lo", Self::at(130, 1)),
        ("xnack_mask_hi", Self::at(131, 1)),
        ("tba", Self::at(132, 2)),
        ("tba_lo", Self::at(132, 1)),
        ("tba_hi", Self::at(133, 1)),
        ("tma", Self::at(134, 2)),
        ("tma_lo", Self::at(134, 1)),
        ("tma_hi", Self::at(135, 1)),
        ("scc", Self::SCC),
        ("src_scc", Self::SCC),
        ("mode", Self::MODE),
        ("src_vccz", Self::VCCZ),
        ("vccz", Self::VCCZ),
        ("src_execz", Self::EXECZ),
        ("execz", Self::EXECZ),
        ("src_lds_direct", Self::LDS_DIRECT),
        ("lds_direct", Self::LDS_DIRECT),
        ("src_shared_base", Self::at(141, 1)),
        ("shared_base", Self::at(141, 1)),
        ("src_shared_limit", Self::at(142, 1)),
        ("shared_limit", Self::at(142, 1)),
        ("src_private_base", Self::at(143, 1)),
        ("private_base", Self::at(143, 1)),
        ("src_private_limit", Self::at(144, 1)),
        ("private_limit", Self::at(144, 1)),
        ("src_pops_exiting_wave_id", Self::at(145, 1)),
        ("pops_exiting_wave_id", Self::at(145, 1)),
        ("pc", Self::at(146, 2)),
        ("asynccnt", Self::at(148, 1)),
        ("tensorcnt", Self::at(149, 1)),
        ("src_flat_scratch_base_lo", Self::FLAT_SCRATCH_BASE_LO),
        ("src_flat_scratch_base_hi", Self::FLAT_SCRATCH_BASE_HI),
        ("src_flat_scratch_base", Self::at(150, 2)),
    ];

    const fn at(slot: u16, count: u16) -> Self {
        Self { start: slot * 2, end: (slot + count) * 2 }
    }

    fn within(slots: Range<u16>, first: u32, count: u32) -> Option<Self> {
        let fits = count > 0 && first.checked_add(count)? <= slots.len() as u32;
        fits.then(|| Self::at(slots.start + first as u16, count as u16))
    }

    /// `count` registers from number `first`, if the bank has them on any processor.
    pub fn new(bank: Bank, first: u32, count: u32) -> Option<Self> {
        Self::within(bank.slots(), first, count)
    }

    pub fn ttmp(first: u32, count: u32) -> Option<Self> {
        Self::within(FIRST_TTMP..FIRST_TTMP + 16, first, count)
    }

    /// The scalar operand with this code in machine code, if the target has one of that width.
    pub fn scalar_coded(code: u32, count: u32, target: Target) -> Option<Self> {
        use Generation::*;
        let generation = target.generation();
        // A tuple is aligned, and the low bits of its code do not count.
        let code = if code < 124 { code & !(count.next_power_of_two().min(4) - 1) } else { code };
        let first_ttmp = if generation < Gfx9 { 112 } else { 108 };
        let (first, slot) = match (code, generation) {
            (102 | 103, Gfx8 | Gfx9) | (104 | 105, Gfx7) => (code & !1, Self::FLAT_SCRATCH),
            (104 | 105, Gfx8 | Gfx9) => (104, Self::XNACK_MASK),
            (..106, _) => return Self::new(Bank::Sgpr, code, count),
            (106 | 107, _) => (106, Self::VCC),
            (108 | 109, _) if code < first_ttmp => (108, Self::named("tba")?),
            (110 | 111, _) if code < first_ttmp => (110, Self::named("tma")?),
            (..124, _) => return Self::ttmp(code - first_ttmp, count),
            // gfx11 swapped these two.
            (124 | 125, _) if (code == 124) == (generation < Gfx11) && count == 1 => {
                (code, Self::M0)
            }
            (124 | 125, _) => return (generation >= Gfx10).then_some(Self::NULL),
            (126 | 127, _) => (126, Self::EXEC),
            (230 | 231, Gfx125) => (230, Self::named("src_flat_scratch_base")?),
            // These are the same at any width.
            (235..=239, _) => return Self::named("src_shared_base")?.offset(code - 235),
            (251, _) => return Some(Self::VCCZ),
            (252, _) => return Some(Self::EXECZ),
            (253, _) => return Some(Self::SCC),
            (254, _) => return Some(Self::LDS_DIRECT),
            _ => return None,
        };
        let register = Self::new(Bank::Special, slot.index() + code - first, count)?;
        slot.contains(register).then_some(register)
    }

    /// A register that assembly calls by a word, such as `vcc_lo`.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, register)| register)
    }

    pub fn names() -> impl Iterator<Item = (&'static str, Self)> {
        Self::NAMED.iter().copied()
    }

    /// The 32-bit register in a slot below [`Self::SLOTS`].
    pub const fn from_slot(slot: usize) -> Self {
        Self::at(slot as u16, 1)
    }

    /// The low or high 16 bits of the first register.
    pub const fn half(self, high: bool) -> Self {
        let start = (self.start & !1) + high as u16;
        Self { start, end: start + 1 }
    }

    pub const fn is_half(self) -> bool {
        self.end - self.start == 1
    }

    pub const fn is_high_half(self) -> bool {
        self.start % 2 == 1
    }

    /// The register widened to whole 32-bit registers.
    pub const fn whole(self) -> Self {
        Self { start: self.start & !1, end: (self.end + 1) & !1 }
    }

    pub const fn bank(self) -> Bank {
        match self.start / 2 {
            ..FIRST_SPECIAL => Bank::Sgpr,
            FIRST_SPECIAL..FIRST_VGPR => Bank::Special,
            FIRST_VGPR..FIRST_AGPR => Bank::Vgpr,
            FIRST_AGPR.. => Bank::Agpr,
        }
    }

    /// The number of the first register within its bank.
    pub const fn index(self) -> u32 {
        (self.start / 2 - self.bank().slots().start) as u32
    }

    /// How many 32-bit registers it touches.
    pub const fn count(self) -> u32 {
        (self.end.div_ceil(2) - self.start / 2) as u32
    }

    /// The 32-bit slots that it touches, for tables over all banks.
    pub const fn slots(self) -> Range<usize> {
        self.start as usize / 2..(self.end as usize).div_ceil(2)
    }

    /// The 16-bit halves that it covers, for tables over all banks.
    pub const fn halves(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// A VGPR or an AGPR.
    pub const fn is_vector(self) -> bool {
        self.start >= FIRST_VGPR * 2
    }

    /// Whether it holds scalar data: an SGPR, VCC, EXEC, M0 or a trap register, but not `null`, SCC or MODE.
    pub fn is_scalar(self) -> bool {
        self.start < Self::SCC.start && self != Self::NULL
    }

    pub fn is_ttmp(self) -> bool {
        self.overlaps(Self::at(FIRST_TTMP, 16))
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub const fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other)
            .then(|| Self { start: self.start.max(other.start), end: self.end.min(other.end) })
    }

    /// The same shape, `registers` higher in its bank.
    pub fn offset(self, registers: u32) -> Option<Self> {
        let moved = Self::new(self.bank(), self.index().checked_add(registers)?, self.count())?;
        Some(if self.is_half() { moved.half(self.is_high_half()) } else { moved })
    }
}

/// The spelling of assembly: `v4`, `s[0:3]`, `v1.h`, `vcc_lo`.
impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (prefix, first) = match self.bank() {
            Bank::Sgpr => ("s", self.index()),
            Bank::Vgpr => ("v", self.index()),
            Bank::Agpr => ("a", self.index()),
            Bank::Special if self.is_ttmp() => {
                ("ttmp", u32::from((self.start / 2).saturating_sub(FIRST_TTMP)))
            }
            Bank::Special => {
                let named = Self::names().find(|(_, register)| *register == self.whole());
                return f.write_str(named.map_or("a special register", |(name, _)| name));
            }
        };
        match self.count() {
            1 if self.is_half() => {
                write!(f, "{prefix}{first}.{}", if self.is_high_half() { 'h' } else { 'l' })
            }
            1 => write!(f, "{prefix}{first}"),
            count => write!(f, "{prefix}[{first}:{}]", first + count - 1),
        }
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_overlap_their_register_but_not_each_other() {
        let v1 = Register::new(Bank::Vgpr, 1, 1).unwrap();
        assert!(v1.half(true).overlaps(v1));
        assert!(!v1.half(true).overlaps(v1.half(false)));
        assert_eq!(v1.half(true).whole(), v1);
        assert_eq!(v1.half(true).offset(256).unwrap().to_string(), "v257.h");
    }

    #[test]
    fn ranges_stay_inside_their_bank() {
        assert_eq!(Register::new(Bank::Sgpr, 104, 2).unwrap().to_string(), "s[104:105]");
        assert_eq!(Register::ttmp(4, 4).unwrap().to_string(), "ttmp[4:7]");
        assert_eq!(Register::new(Bank::Sgpr, 104, 4), None);
        assert_eq!(Register::new(Bank::Vgpr, 1, u32::MAX), None);
    }
}
