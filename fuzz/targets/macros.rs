#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| amdgpu_fuzz::macros(text));
