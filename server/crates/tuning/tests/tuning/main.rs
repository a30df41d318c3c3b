//! Tests through text: each checks a document, and applies fixes as the command line does.

mod costly;
mod delay;
mod fuse;
mod pair_errors;
mod pressure;
mod properties;
mod redundant;
mod support;
mod symbolic;
