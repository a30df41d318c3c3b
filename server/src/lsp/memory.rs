//! Decides when freed memory goes back to the system.
//!
//! Each edit frees lists as long as the document, and the next needs as many. Fresh pages would cost more than the
//! check, so they are kept while typing goes on.

use std::ffi::c_long;

/// In KiB. The allocator would return any block over 32 MiB as soon as it is freed.
const LARGEST_KEPT_BLOCK: c_long = 1 << 20;

pub fn configure() {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, LARGEST_KEPT_BLOCK);
    // Huge pages speed up a process that touches its memory once. Here they would only add their unused parts.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}

pub fn release() {
    mimalloc::collect(true);
}
