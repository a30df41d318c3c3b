//! Shares a quick pass over all statements among cores, once there are enough of them.

use rayon::prelude::*;

/// Fewer statements or lines stay in the processor's cache, and a pass over them is done before another core wakes.
pub const LONG: usize = 1 << 18;

/// `one` stays on this thread, from which it can share out work of its own.
pub fn both<A, B: Send>(
    statements: usize,
    one: impl FnOnce() -> A,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if statements < LONG {
        return (one(), other());
    }
    let mut second = None;
    let first = rayon::in_place_scope(|scope| {
        scope.spawn(|_| second = Some(other()));
        one()
    });
    (first, second.expect("the scope waits for it"))
}

/// `statements` counts those of all items together.
pub fn map<T: Send, R: Send>(
    statements: usize,
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    match statements {
        ..LONG => items.into_iter().map(work).collect(),
        _ => Vec::from_iter(items).into_par_iter().map(work).collect(),
    }
}

/// Frees a long list on another core.
pub fn discard(statements: usize, value: impl Send + 'static) {
    if statements >= LONG {
        rayon::spawn(move || drop(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_at_any_size() {
        for statements in [0, LONG] {
            assert_eq!(map(statements, 0..500, |item| item + 1), Vec::from_iter(1..501));
            assert_eq!(both(statements, || 1, || 2), (1, 2));
        }
    }
}
