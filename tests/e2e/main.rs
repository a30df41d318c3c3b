//! Tests of the built program, as a shell or an editor uses it.

use amdgpu_test_client as client;

mod command_line;
mod editing;
mod features;
mod files;
mod fixes;
mod folder;
mod hard_edits;
mod inputs;
mod kernels;
mod protocol;
mod rules;
mod settings;
mod soak;
mod stats;
