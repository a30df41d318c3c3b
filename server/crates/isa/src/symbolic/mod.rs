//! Immediates that assembly writes by name. [`crate::waits`] has those of the wait instructions.

pub mod delay;
pub mod export;
pub mod format;
pub mod hwreg;
pub mod sendmsg;

use crate::Target;
use crate::table::{self, number};
use crate::target::TargetSet;

/// The target's constants with a prefix: each name, its value, and whether LLVM prints that name.
fn constants(prefix: &str, target: Target) -> impl Iterator<Item = (&'static str, i64, bool)> {
    let rows = table::SYMBOLS.from(prefix).take_while(move |row| row.key.starts_with(prefix));
    rows.filter_map(move |mut row| {
        let is_here = TargetSet::numbered(row.field()).contains(target);
        is_here.then(|| (row.key, number(row.field()), row.field().is_empty()))
    })
}

fn value_of(prefix: &str, name: &str, target: Target) -> Option<i64> {
    let found = constants(name, target).find(|(known, ..)| *known == name);
    found.filter(|_| name.starts_with(prefix)).map(|(_, value, _)| value)
}

fn name_of(prefix: &str, value: i64, target: Target) -> Option<&'static str> {
    constants(prefix, target).find(|found| found.1 == value && found.2).map(|(name, ..)| name)
}

/// Whether any processor has a hardware register, message or buffer format of this name.
pub fn is_known(name: &str) -> bool {
    table::SYMBOLS.row(name).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(name: &str) -> Target {
        name.parse().unwrap()
    }

    #[test]
    fn immediates_read_as_llvm_prints_them() {
        assert_eq!(hwreg::describe(2074, target("gfx1200")), "hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2)");
        assert_eq!(hwreg::describe(0xf801, target("gfx900")), "hwreg(HW_REG_MODE)");
        assert_eq!(hwreg::describe(0xf83f, target("gfx900")), "hwreg(63)");
        assert_eq!(sendmsg::describe(3, target("gfx1100")), "sendmsg(MSG_DEALLOC_VGPRS)");
        assert_eq!(sendmsg::describe(3, target("gfx900")), "sendmsg(MSG_GS_DONE, GS_OP_NOP)");
        assert_eq!(sendmsg::describe(0x122, target("gfx900")), "sendmsg(MSG_GS, GS_OP_EMIT, 1)");
        assert_eq!(sendmsg::describe(0x71, target("gfx900")), "sendmsg(1, 7, 0)");
        assert_eq!(
            delay::describe(0x491),
            "instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)"
        );
        assert_eq!(delay::describe(0), "0");
        assert_eq!(delay::describe(0xf), "0xf");
    }

    #[test]
    fn a_split_format_is_unified_from_gfx10() {
        assert_eq!(format::encode(4, 7, target("gfx900")), Some(0x74));
        assert_eq!(format::encode(4, 7, target("gfx1010")), Some(22));
        assert_eq!(format::encode(1, 7, target("gfx1010")), None);
    }
}
