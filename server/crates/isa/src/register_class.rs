//! The register classes and sub-register indices that MIR names.

use std::ops::Range;

use crate::Banks;
use crate::table::{self, Decoded, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterClass {
    pub name: &'static str,
    pub banks: Banks,
    /// 1 for `vreg_1` and `sreg_1`, which hold a lane mask.
    pub bits: u16,
}

impl RegisterClass {
    /// Takes MIR's spelling, such as `vreg_64_align2`.
    pub fn named(name: &str) -> Option<Self> {
        static KNOWN: Decoded<&str, RegisterClass> = Decoded::new();
        KNOWN.get(name).or_else(|| {
            let mut row = table::REGISTER_CLASSES.row(name)?;
            let (banks, bits) = (Banks::spelled(row.field()), number(row.field()));
            Some(KNOWN.insert(row.key, Self { name: row.key, banks, bits }))
        })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        table::REGISTER_CLASSES.all().map(|row| row.key)
    }
}

/// The 16-bit lanes of its register that an index such as `sub2_sub3` or `sub1_hi16` selects.
pub fn sub_register_lanes(name: &str) -> Option<Range<u16>> {
    static KNOWN: Decoded<&str, (u16, u16)> = Decoded::new();
    let (offset, bits) = KNOWN.get(name).or_else(|| {
        let mut row = table::SUB_REGISTERS.row(name)?;
        Some(KNOWN.insert(row.key, (row.field().parse().ok()?, row.field().parse().ok()?)))
    })?;
    // LLVM gives no offset for an index with a gap in it.
    Some(offset / 16..offset.checked_add(bits)? / 16)
}
