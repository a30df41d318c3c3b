//! Numbers, and the symbolic immediates of wait instructions.

use amdgpu_isa::Target;
use amdgpu_isa::waits::{Counter, Packing, Waits};

/// A value with the top bit set may be written unsigned.
pub fn number(text: &str) -> Option<i64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None => text.parse().ok().or(text.parse().ok().map(u64::cast_signed)),
    }
}

/// Takes the text after the dot.
pub fn symbolic(opcode: &str, text: &str, target: Target) -> Option<i64> {
    let packing = match opcode {
        "S_DELAY_ALU" => return delay(text),
        "S_WAITCNT" | "S_WAITCNT_soft" => Packing::Waitcnt,
        "S_WAITCNT_DEPCTR" => Packing::Depctr,
        "S_WAIT_LOADCNT_DSCNT" => Packing::WithDs(Counter::Load),
        _ => return None,
    };
    let mut waits = Waits::default();
    let mut words = text.split('_').filter(|_| text != "AllOff");
    while let Some(name) = words.next() {
        let is_named =
            |counter: &Counter| counter.name(target).replace('_', "").eq_ignore_ascii_case(name);
        let counter = packing.counters(target).find(is_named)?;
        let count = words.next()?.parse().ok().filter(|&count| count < counter.limit(target))?;
        waits = waits.with(counter, count);
    }
    Some(packing.encode(waits, target))
}

/// `id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`
fn delay(text: &str) -> Option<i64> {
    let text = text.strip_prefix("id0_")?;
    let Some((first, rest)) = text.split_once("_skip_") else { return dependency(text) };
    let (skip, second) = rest.split_once("_id1_")?;
    let skip = match skip {
        "SAME" => 0,
        "NEXT" => 1,
        _ => i64::from(skip.strip_prefix("SKIP_")?.parse::<u8>().ok()?) + 1,
    };
    Some(dependency(first)? | skip << 4 | dependency(second)? << 7)
}

fn dependency(text: &str) -> Option<i64> {
    let kinds = [("VALU_DEP_", 0), ("TRANS32_DEP_", 4), ("SALU_CYCLE_", 8)];
    let numbered =
        |(prefix, base)| Some(i64::from(text.strip_prefix(prefix)?.parse::<u8>().ok()?) + base);
    (text == "NONE").then_some(0).or(kinds.into_iter().find_map(numbered))
}
