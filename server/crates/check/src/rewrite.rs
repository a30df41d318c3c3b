//! Changes that the user asks for at the cursor, with no diagnostic behind them.

use amdgpu_program::{Cancel, Fix, Function, Selection};

pub struct Rewrite {
    /// Shown to the user, and unique.
    pub title: &'static str,
    /// Whether to offer it at this statement. It runs whenever the cursor moves, so it must be cheap.
    pub applies: fn(&Function, usize) -> bool,
    /// `None` where there turns out to be nothing to do.
    pub plan: fn(&Function, usize, &Selection, &Cancel) -> Option<Fix>,
}

pub static REWRITES: &[Rewrite] = &[];
