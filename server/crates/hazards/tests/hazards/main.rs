//! The engine, tested through text.

mod control_flow;
mod fixes;
mod fixture;
mod incremental;
mod inspection;
mod near_misses;
mod path_walker;
mod precision;
