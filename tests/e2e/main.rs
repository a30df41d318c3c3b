//! Tests of the built program, as a shell or an editor uses it.

mod client;
mod folder;
mod protocol;
