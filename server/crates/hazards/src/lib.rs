//! Finds the dependencies that the hardware leaves to software: missing wait states and counter waits.
//!
//! A `machine` steps through straight-line code. It keeps the open `windows` of hazards, the operations in flight on the
//! `counters`, and the current replay `clause`; each makes a `demand` of an instruction that comes too soon. `flow` carries
//! that state along the control flow, and `report` turns what is left into findings.

mod checker;
mod clause;
mod counters;
mod demand;
mod expert;
mod flow;
mod guards;
mod hoist;
mod inspector;
mod machine;
mod model;
mod op;
mod prover;
mod remedy;
mod report;
mod short_path;
mod standalone;
mod trial;
mod windows;

use amdgpu_program::Rule;

pub use checker::{Checker, is_reported_once};
pub use expert::{can_enable_expert_mode, enable_expert_mode};
pub use inspector::{InFlight, Inspector, Obligation, Protected, Requirement, counters_raised};
pub use prover::{Groundwork, Prover};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let declared = counters::rules::ALL
        .into_iter()
        .chain(clause::RULES)
        .chain(guards::RULES)
        .chain([&short_path::RULE])
        .chain(standalone::rules());
    itertools::Itertools::unique_by(
        windows::hazards().flat_map(windows::Hazard::rules).chain(declared),
        |rule| rule.code,
    )
}
