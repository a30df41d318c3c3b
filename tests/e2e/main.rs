//! Tests of the built program, as a shell or an editor uses it.

use amdgpu_test_client as client;

mod folder;
mod protocol;
