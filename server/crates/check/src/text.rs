//! Places in a rope, and edits to it.

use std::borrow::Cow;
use std::ops::Range;

use amdgpu_program::{FileId, Origin};
use memchr::memmem::Finder;
use ropey::{Rope, RopeBuilder};
use similar::{Algorithm, DiffTag};

/// A line and a byte within it, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub line: u32,
    pub byte: u32,
}

impl Point {
    pub fn new(line: u32, byte: u32) -> Self {
        Self { line, byte }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextEdit {
    pub file: FileId,
    pub start: Point,
    pub end: Point,
    pub text: String,
}

impl TextEdit {
    pub fn insert(file: FileId, at: Point, text: String) -> Self {
        Self { file, start: at, end: at, text }
    }

    pub fn replace(at: Origin, text: String) -> Self {
        let point = |byte| Point::new(at.line, byte);
        Self { file: at.file, start: point(at.span.start), end: point(at.span.end), text }
    }
}

/// A line with its ending. It is empty past the end of the text.
pub fn whole_line(text: &Rope, number: u32) -> Cow<'_, str> {
    text.get_line(number as usize).map_or(Cow::Borrowed(""), Cow::from)
}

/// A line without its ending.
pub fn line(text: &Rope, number: u32) -> Cow<'_, str> {
    const ENDINGS: [char; 2] = ['\r', '\n'];
    match whole_line(text, number) {
        Cow::Borrowed(line) => line.trim_end_matches(ENDINGS).into(),
        Cow::Owned(line) => line.trim_end_matches(ENDINGS).to_owned().into(),
    }
}

/// The ending of this line, or for the last line that of the one before.
pub(crate) fn line_ending(text: &Rope, number: u32) -> &'static str {
    let ending = |number| {
        let line = whole_line(text, number);
        ["\r\n", "\n", "\r"].into_iter().find(|ending| line.ends_with(ending))
    };
    ending(number).or_else(|| ending(number.checked_sub(1)?)).unwrap_or("\n")
}

/// The lines that hold `needle`, in order.
pub fn lines_containing(text: &Rope, needle: &str) -> Vec<u32> {
    let finder = Finder::new(needle);
    let (mut lines, mut seam, mut offset) = (Vec::new(), Vec::new(), 0);
    for chunk in text.chunks().map(str::as_bytes) {
        // A match may start in the bytes that were kept from earlier chunks.
        let kept = seam.len();
        seam.extend(&chunk[..chunk.len().min(needle.len())]);
        let across = finder.find(&seam).filter(|&at| at < kept).map(|at| offset + at - kept);
        let within = finder.find_iter(chunk).map(|at| offset + at);
        lines.extend(across.into_iter().chain(within).map(|at| text.byte_to_line(at) as u32));
        seam.clear();
        seam.extend(&chunk[chunk.len().saturating_sub(needle.len())..]);
        offset += chunk.len();
    }
    lines.dedup();
    lines
}

/// Applies edits that are in order and do not overlap.
pub fn apply<'a>(text: &Rope, edits: impl IntoIterator<Item = &'a TextEdit>) -> Rope {
    let offset = |point: Point| text.line_to_byte(point.line as usize) + point.byte as usize;
    let copy = |builder: &mut RopeBuilder, bytes: Range<usize>| {
        text.byte_slice(bytes).chunks().for_each(|chunk| builder.append(chunk));
    };
    let (mut builder, mut done) = (RopeBuilder::new(), 0);
    for edit in edits {
        copy(&mut builder, done..offset(edit.start));
        builder.append(&edit.text);
        done = offset(edit.end);
    }
    copy(&mut builder, done..text.len_bytes());
    builder.finish()
}

/// Edits of whole lines that turn `old` into `new`.
pub fn difference(file: FileId, old: &Rope, new: &Rope) -> Vec<TextEdit> {
    let [old, new] = [old, new].map(|text| text.lines().map(Cow::from).collect::<Vec<_>>());
    let point = |line: usize| match old.get(line) {
        Some(_) => Point::new(line as u32, 0),
        None => Point::new(line as u32 - 1, old[line - 1].len() as u32),
    };
    let changes = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = changes.iter().map(|change| change.as_tag_tuple());
    changes
        .filter(|(tag, ..)| *tag != DiffTag::Equal)
        .map(|(_, from, to)| TextEdit {
            file,
            start: point(from.start),
            end: point(from.end),
            text: new[to].concat(),
        })
        .collect()
}

/// A decimal or hexadecimal integer.
pub fn parse_integer(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let value = match digits.get(..2) {
        Some("0x" | "0X") => i64::from_str_radix(&digits[2..], 16),
        _ => digits.parse(),
    };
    value.ok()?.checked_mul(sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_only_where_the_protocol_says() {
        let text = Rope::from("a\r\nb\rc\u{2028}\u{85}\u{c}d\ne");
        assert_eq!(text.len_lines(), 4);
        assert_eq!([0, 1, 2, 3].map(|line| line_ending(&text, line)), ["\r\n", "\r", "\n", "\n"]);
    }

    #[test]
    fn a_search_finds_matches_across_chunks() {
        let text = Rope::from("a needle in it\n".repeat(3000));
        assert_eq!(lines_containing(&text, "needle in"), Vec::from_iter(0..3000));
    }

    #[test]
    fn a_difference_turns_one_text_into_the_other() {
        let texts = ["", "a", "a\n", "a\nb", "b\r\na\r\n", "a\nb\nc\n"].map(Rope::from);
        for (old, new) in itertools::iproduct!(&texts, &texts) {
            assert_eq!(apply(old, &difference(FileId::ROOT, old, new)), *new);
        }
    }
}
