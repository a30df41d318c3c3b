//! The bit field that `s_getreg` and `s_setreg` name.

use crate::Target;

const PREFIX: &str = "HW_REG_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// From 0 to 63.
    pub register: i64,
    /// From 0 to 31.
    pub offset: i64,
    /// From 1 to 32.
    pub size: i64,
}

impl Field {
    pub fn decode(immediate: i64) -> Self {
        Self {
            register: immediate & 63,
            offset: immediate >> 6 & 31,
            size: (immediate >> 11 & 31) + 1,
        }
    }

    pub fn encode(self) -> i64 {
        self.register | self.offset << 6 | (self.size - 1) << 11
    }
}

pub fn names(target: Target) -> impl Iterator<Item = &'static str> {
    super::constants(PREFIX, target).map(|(name, ..)| name)
}

pub fn register(name: &str, target: Target) -> Option<i64> {
    super::value_of(PREFIX, name, target)
}

/// Such as `hwreg(HW_REG_MODE, 0, 2)`.
pub fn describe(immediate: i64, target: Target) -> String {
    let Field { register, offset, size } = Field::decode(immediate);
    let name = super::name_of(PREFIX, register, target).map_or(register.to_string(), str::to_owned);
    match (offset, size) {
        (0, 32) => format!("hwreg({name})"),
        _ => format!("hwreg({name}, {offset}, {size})"),
    }
}
