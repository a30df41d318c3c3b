//! Memory operands, such as `(volatile load (s32) from %ir.p + 4, addrspace 1)`.

use amdgpu_program::{AddressSpaces, MemoryAccess};

use super::register::type_bits;

const ORDERINGS: [&str; 6] = ["volatile", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// `None` if it neither loads nor stores.
pub fn access(text: &str) -> Option<MemoryAccess> {
    let text = text.strip_prefix('(')?.strip_suffix(')')?;
    let place = [" from ", " into ", " on "].iter().filter_map(|word| text.split_once(word));
    let (head, place) = match place.min_by_key(|(head, _)| head.len()) {
        Some((head, place)) => (head, Some(place)),
        None => (text.split(',').next()?, None),
    };
    let has = |word| head.split([' ', '(']).any(|found| found == word);
    let number = |key| text.rsplit_once(key)?.1.split(',').next()?.trim().parse::<u32>().ok();
    let (base, offset) = place.map_or((None, 0), address);
    let on_stack = base.is_some_and(|base| {
        base == "stack" || base.starts_with("%stack.") || base.starts_with("%fixed-stack.")
    });
    let spaces = match number("addrspace ") {
        Some(2) => AddressSpaces::GDS,
        Some(3) => AddressSpaces::LDS,
        Some(5) => AddressSpaces::SCRATCH,
        Some(1..) => AddressSpaces::GLOBAL,
        None if on_stack => AddressSpaces::SCRATCH,
        _ => AddressSpaces::FLAT,
    };
    let access = MemoryAccess {
        loads: has("load"),
        stores: has("store"),
        spaces,
        ordered: ORDERINGS.into_iter().any(has),
        invariant: has("invariant"),
        base: base.map(Box::from),
        offset,
        bytes: bytes(head),
        scope: number("!alias.scope !"),
        no_alias: number("!noalias !"),
    };
    (access.loads || access.stores).then_some(access)
}

fn address(place: &str) -> (Option<&str>, i64) {
    let end = match place.strip_prefix('`') {
        Some(constant) => constant.find('`').map_or(place.len(), |end| end + 2),
        None => 0,
    };
    let end = place[end..].find(',').map_or(place.len(), |comma| end + comma);
    let place = place[..end].trim();
    let with_offset = [(" + ", 1), (" - ", -1)].into_iter().find_map(|(sign, factor)| {
        let (base, offset) = place.rsplit_once(sign)?;
        Some((base, i64::from(offset.parse::<u32>().ok()?) * factor))
    });
    let (base, offset) = with_offset.unwrap_or((place, 0));
    ((base != "unknown-address").then_some(base), offset)
}

/// A type in parentheses, or, until LLVM 12, a count of bytes.
fn bytes(head: &str) -> Option<u32> {
    match head.trim_end().strip_suffix(')') {
        Some(head) => Some(type_bits(head.rsplit_once('(')?.1)?.div_ceil(8)),
        None => head.rsplit(' ').next()?.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_read() {
        let text = "(load store syncscope(\"agent\") seq_cst (<2 x s16>) on %ir.p + 8, align 8, !alias.scope !3, !noalias !6, addrspace 3)";
        let expected = MemoryAccess {
            loads: true,
            stores: true,
            spaces: AddressSpaces::LDS,
            ordered: true,
            invariant: false,
            base: Some("%ir.p".into()),
            offset: 8,
            bytes: Some(4),
            scope: Some(3),
            no_alias: Some(6),
        };
        assert_eq!(access(text), Some(expected));
    }

    #[test]
    fn short_and_old_forms_are_read() {
        let bare = access("(invariant load 16, align 4)").unwrap();
        assert_eq!(
            (bare.bytes, bare.spaces, bare.invariant),
            (Some(16), AddressSpaces::FLAT, true)
        );
        let constant =
            access("(store (s32) into `ptr getelementptr (i8, ptr @g, i32 4)` - 4)").unwrap();
        assert_eq!((constant.offset, constant.loads), (-4, false));
        assert_eq!(access("(s32)"), None);
    }
}
