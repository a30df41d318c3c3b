//! Which registers are live, how many waves fit, and whether a kernel declares what it uses.

mod counts;
mod findings;
mod limits;
pub mod liveness;
mod occupancy;
mod rules;
mod summary;

pub use counts::Counts;
pub use findings::Checker;
pub use liveness::{Live, Pressure, live_at};
pub use occupancy::{Limit, Occupancy, Step, vgpr_steps};
pub use rules::rules;
pub use summary::{Mix, Summary};
