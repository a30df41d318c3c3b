//! Editor features, one a module. Each reads a [`Document`] and returns plain data.
//!
//! `words` says what is written at a place, and `site` which instruction it became.

pub mod completion;
mod document;
pub mod expansion;
pub mod folding;
pub mod hints;
pub mod hover;
mod immediates;
pub mod navigation;
pub mod outline;
mod page;
pub mod pressure;
mod regions;
pub mod signature;
mod site;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
pub mod tokens;
mod words;

pub use document::{Document, Memo};
pub use page::Page;
pub use words::Sort;
