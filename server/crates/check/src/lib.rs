//! Runs the front end and every analysis on a document, and turns findings into diagnostics and text edits.

mod analyses;
mod comments;
mod copies;
mod diagnostic;
mod fix;
pub mod registry;
mod rewrite;
mod search;
mod session;
mod settings;
mod snapshot;
pub mod text;

pub use analyses::{Hints, panic_message};
pub use diagnostic::Diagnostic;
pub use fix::{Action, Fixed, Speller};
pub use rewrite::{REWRITES, Rewrite};
pub use search::Search;
pub use session::{Input, Session};
pub use settings::{Level, Settings};
pub use snapshot::{Snapshot, TargetSource};
pub use text::{Point, TextEdit};
