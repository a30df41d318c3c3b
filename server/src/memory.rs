//! Decides in which pages memory comes, and when it goes back to the system.

use std::ffi::c_long;
use std::time::Duration;

/// In KiB. The allocator would return any block over 32 MiB as soon as it is freed.
const LARGEST_KEPT_BLOCK: c_long = 1 << 20;

/// Huge pages take a quarter off a short check. But a virtual machine that has handed free memory back to its host
/// needs milliseconds for each, so this bounds what they can cost.
const HUGE_PAGE_TIME: Duration = Duration::from_millis(20);

/// Each edit, and each round of fixes, frees lists as long as the document, and the next needs as many. Fresh pages
/// would cost more than the check, so they are kept until [`release`].
pub fn configure() {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, LARGEST_KEPT_BLOCK);
    std::thread::spawn(|| {
        std::thread::sleep(HUGE_PAGE_TIME);
        stop_huge_pages();
    });
}

pub fn stop_huge_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}

pub fn release() {
    mimalloc::collect(true);
}
