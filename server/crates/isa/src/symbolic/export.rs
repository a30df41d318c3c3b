//! Where an export goes.

use crate::{Generation, Target};

/// Each target that the processor has, with its number.
pub fn targets(target: Target) -> impl Iterator<Item = (String, i64)> {
    let generation = target.generation();
    let (is_rdna, has_parameters) =
        (generation >= Generation::Gfx10, generation < Generation::Gfx11);
    let families = [
        ("mrt", 0, 8),
        ("pos", 12, if is_rdna { 5 } else { 4 }),
        ("dual_src_blend", 21, if has_parameters { 0 } else { 2 }),
        ("param", 32, if has_parameters { 32 } else { 0 }),
    ];
    let singles = [("mrtz", 8, true), ("null", 9, has_parameters), ("prim", 20, is_rdna)];
    let numbered = families.into_iter().flat_map(|(name, first, count)| {
        (0..count).map(move |index| (format!("{name}{index}"), first + index))
    });
    let singles = singles.into_iter().filter(|single| single.2);
    singles.map(|(name, value, _)| (name.to_owned(), value)).chain(numbered)
}
