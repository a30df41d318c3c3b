//! Decides in which pages memory comes, and when it goes back to the system.
//!
//! Huge pages take a quarter off the check of a large file. But a virtual machine that has handed free memory back to
//! its host needs milliseconds for each, so they are used only for such a file, and only for the start of its check.

use std::ffi::c_long;
use std::time::Duration;

/// In KiB. The allocator would return any block over 32 MiB as soon as it is freed.
const LARGEST_KEPT_BLOCK: c_long = 1 << 20;

const LARGE_FILE_BYTES: u64 = 1 << 20;
const HUGE_PAGE_TIME: Duration = Duration::from_millis(20);
/// A longer file gets that time for each of these.
const BYTES_IN_THAT_TIME: u64 = 3 << 20;

/// Each edit, and each round of fixes, frees lists as long as the document, and the next needs as many. Fresh pages
/// would cost more than the check, so they are kept until [`release`].
pub fn configure() {
    allow_huge_pages(false);
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, LARGEST_KEPT_BLOCK);
}

/// For a command that reads just one file, of this size.
pub fn expect_file(bytes: u64) {
    if bytes >= LARGE_FILE_BYTES {
        allow_huge_pages(true);
        std::thread::spawn(move || {
            std::thread::sleep(HUGE_PAGE_TIME * (bytes / BYTES_IN_THAT_TIME).max(1) as u32);
            allow_huge_pages(false);
        });
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn allow_huge_pages(is_allowed: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!is_allowed);
}

pub fn release() {
    mimalloc::collect(true);
}
