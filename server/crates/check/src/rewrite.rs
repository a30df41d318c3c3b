//! Changes that the user asks for at the cursor, with no diagnostic behind them.

use std::ops::Range;

use amdgpu_program::{Cancel, Fix, Function, Selection};
use amdgpu_tuning::actions;

/// Both functions take the selected statements, or the one at the cursor.
pub struct Rewrite {
    /// Shown to the user, and unique.
    pub title: &'static str,
    /// Whether to offer it. It runs whenever the cursor moves, so it must be cheap.
    pub applies: fn(&Function, Range<usize>) -> bool,
    /// `None` where there turns out to be nothing to do.
    pub plan: fn(&Function, Range<usize>, &Selection, &Cancel) -> Option<Fix>,
}

pub static REWRITES: &[Rewrite] = &[
    Rewrite {
        title: "Fuse to VOPD with the nearest partner",
        applies: |function, at| at.len() == 1 && actions::has_partner(function, at.start),
        plan: |function, at, _, _| actions::fuse_one(function, at.start),
    },
    Rewrite {
        title: "Fuse all to VOPD in the selection",
        applies: |function, at| at.len() > 1 && actions::can_fuse_any(function, at),
        plan: |function, at, _, cancel| actions::fuse_all(function, at, cancel),
    },
    Rewrite {
        title: "Fuse all to VOPD in this function",
        applies: |function, _| actions::can_fuse_any(function, 0..function.statements.len()),
        plan: |function, _, _, cancel| {
            actions::fuse_all(function, 0..function.statements.len(), cancel)
        },
    },
    Rewrite {
        title: "Split VOPD",
        applies: |function, mut at| at.any(|at| actions::can_split(function, at)),
        plan: |function, at, _, _| actions::split(function, at),
    },
    Rewrite {
        title: "Recompute s_delay_alu in this function",
        applies: |function, _| actions::can_recompute_delays(function),
        plan: |function, _, _, _| actions::recompute_delays(function),
    },
    Rewrite {
        title: "Turn on expert scheduling mode in this kernel",
        applies: |function, _| amdgpu_hazards::can_enable_expert_mode(function),
        plan: |function, _, selection, _| amdgpu_hazards::enable_expert_mode(function, selection),
    },
];
