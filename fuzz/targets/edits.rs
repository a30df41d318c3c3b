#![no_main]

use std::cell::RefCell;

use amdgpu_test_client::{Client, full_capabilities};
use serde_json::json;

thread_local! {
    static SERVER: RefCell<Client> = {
        let program = std::env::var_os("AMDGPU_ANALYZER").expect("AMDGPU_ANALYZER names the server");
        let client = Client::spawn_program(program.as_ref());
        RefCell::new(client.initialize(json!({ "capabilities": full_capabilities() })))
    };
}

libfuzzer_sys::fuzz_target!(|script: &str| {
    SERVER.with_borrow_mut(|server| amdgpu_fuzz::edits(script, Some(server)));
});
