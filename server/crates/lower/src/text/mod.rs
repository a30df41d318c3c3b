//! Reads lines out of a document's text, and finds which ones an edit changed.

mod changes;
mod version;

use std::ops::Range;

use ropey::Rope;

pub use changes::{Change, changed_lines, is_edited, moved};
pub use version::Text;

/// Splits as ropey and LSP do, at CRLF, LF or CR, and leaves out the line ends.
#[inline]
pub fn split_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else {
            return Some(std::mem::take(&mut text)).filter(|last| !last.is_empty());
        };
        let line = &text[..end];
        text = &text[end + 1 + usize::from(text[end..].starts_with("\r\n"))..];
        Some(line)
    })
}

/// These lines as one string, which is much faster than asking the rope for each.
pub fn copy_lines(text: &Rope, lines: Range<usize>) -> String {
    let mut copy = String::new();
    append_lines(text, lines, &mut copy);
    copy
}

pub fn append_lines(text: &Rope, lines: Range<usize>, copy: &mut String) {
    let part = text.slice(text.line_to_char(lines.start)..text.line_to_char(lines.end));
    copy.reserve(part.len_bytes());
    copy.extend(part.chunks());
}
