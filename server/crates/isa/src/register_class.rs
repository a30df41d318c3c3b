//! The register classes and sub-register indices that MIR names.

use std::ops::Range;

use crate::Banks;
use crate::table::{self, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterClass {
    pub name: &'static str,
    pub banks: Banks,
    /// 1 for `vreg_1` and `sreg_1`, which hold a lane mask.
    pub bits: u16,
}

impl RegisterClass {
    /// Takes MIR's spelling, such as `vreg_64_align2`. Each call searches the table.
    pub fn named(name: &str) -> Option<Self> {
        let mut row = table::REGISTER_CLASSES.row(name)?;
        Some(Self { name: row.key, banks: Banks::spelled(row.field()), bits: number(row.field()) })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        table::REGISTER_CLASSES.all().map(|row| row.key)
    }
}

/// The 16-bit lanes of its register that an index such as `sub2_sub3` or `sub1_hi16` selects.
pub fn sub_register_lanes(name: &str) -> Option<Range<u16>> {
    let mut row = table::SUB_REGISTERS.row(name)?;
    let (offset, bits): (u16, u16) = (row.field().parse().ok()?, row.field().parse().ok()?);
    // LLVM gives no offset for an index with a gap in it.
    Some(offset / 16..offset.checked_add(bits)? / 16)
}
