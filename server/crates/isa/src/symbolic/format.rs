//! The element formats of typed buffer instructions.

use crate::{Generation, Target};

const PREFIX: &str = "BUF_FMT_";

/// What follows `BUF_DATA_FORMAT_`, in order of value.
const DATA: &str = "INVALID 8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8 32_32 \
    16_16_16_16 32_32_32 32_32_32_32 RESERVED_15";

/// `BUF_DATA_FORMAT_8` with `BUF_NUM_FORMAT_UNORM`, in either encoding.
pub const DEFAULT: i64 = 1;

fn numeric_names(target: Target) -> [&'static str; 8] {
    let sixth = match target.generation() {
        Generation::Gfx6 | Generation::Gfx7 => "SNORM_OGL",
        Generation::Gfx8 | Generation::Gfx9 => "RESERVED_6",
        _ => "",
    };
    ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", sixth, "FLOAT"]
}

pub fn data(name: &str) -> Option<usize> {
    let name = name.strip_prefix("BUF_DATA_FORMAT_")?;
    DATA.split(' ').position(|known| known == name)
}

pub fn numeric(name: &str, target: Target) -> Option<usize> {
    let name = name.strip_prefix("BUF_NUM_FORMAT_").filter(|name| !name.is_empty())?;
    numeric_names(target).into_iter().position(|known| known == name)
}

/// A name such as `BUF_FMT_32_FLOAT`, from gfx10.
pub fn unified(name: &str, target: Target) -> Option<i64> {
    super::value_of(PREFIX, name, target)
}

/// From gfx10, only some combinations have a number.
pub fn encode(data: usize, numeric: usize, target: Target) -> Option<i64> {
    if target.generation() < Generation::Gfx10 {
        return Some((data | numeric << 4) as i64);
    }
    let (data, numeric) = (DATA.split(' ').nth(data)?, *numeric_names(target).get(numeric)?);
    match (data, numeric) {
        ("INVALID", "UNORM") => Some(0),
        _ => unified(&format!("{PREFIX}{data}_{numeric}"), target),
    }
}
