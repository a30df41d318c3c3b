//! Places in a rope, and edits to it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use amdgpu_lower::text::{Change, Text, changed_lines};
use amdgpu_lower::text::{copy_lines, split_lines};
use amdgpu_program::{FileId, Origin, passes};
use memchr::memmem::Finder;
use ropey::str_utils::{byte_to_line_idx, line_to_byte_idx};
use ropey::{Rope, RopeBuilder};
use similar::{Algorithm, DiffTag};

/// How many lines [`Lines`] looks up at a time.
const PAGE: usize = 64;

/// How many lines one core searches at a time.
const SEARCHED_LINES: usize = if cfg!(test) { 1000 } else { 1 << 15 };

/// Edits that are this many bytes apart are quicker to make in place.
const SPARSE: usize = 1024;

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

/// Reads many lines of a text, far faster than the rope finds each.
pub(crate) struct Lines<'a> {
    text: &'a Rope,
    pages: Vec<OnceLock<Page>>,
}

#[derive(Clone)]
struct Page {
    text: String,
    /// The bytes of each line, without its ending.
    lines: Vec<Range<usize>>,
}

impl Page {
    fn read(whole: &Rope, first: usize) -> Self {
        let text = copy_lines(whole, first..whole.len_lines().min(first + PAGE));
        let bytes = |line: &str| {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            start..start + line.len()
        };
        let mut lines = Vec::with_capacity(PAGE);
        lines.extend(split_lines(&text).map(bytes));
        Self { text, lines }
    }
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a Rope) -> Self {
        Self { text, pages: vec![OnceLock::new(); text.len_lines().div_ceil(PAGE)] }
    }

    /// A line and its ending. Both are empty past the end of the text.
    pub fn split(&self, number: u32) -> (&str, &str) {
        let (page, line) = (number as usize / PAGE, number as usize % PAGE);
        let Some(known) = self.pages.get(page) else { return ("", "") };
        let Page { text, lines } = known.get_or_init(|| Page::read(self.text, page * PAGE));
        let next = lines.get(line + 1).map_or(text.len(), |next| next.start);
        lines.get(line).map_or(("", ""), |line| text[line.start..next].split_at(line.len()))
    }

    /// The ending of this line, or for the last line that of the one before.
    pub fn ending(&self, number: u32) -> &str {
        let ending = |number| Some(self.split(number).1).filter(|ending| !ending.is_empty());
        ending(number).or_else(|| ending(number.checked_sub(1)?)).unwrap_or("\n")
    }
}

/// The lines that hold `needle`, in order.
pub fn lines_containing(text: &Rope, needle: &str) -> Vec<u32> {
    lines_containing_within(text, needle, 0..text.len_lines())
}

pub fn lines_containing_within(text: &Rope, needle: &str, lines: Range<usize>) -> Vec<u32> {
    let parts = lines.clone().step_by(SEARCHED_LINES);
    let search = |first: usize| search(text, needle, first..lines.end.min(first + SEARCHED_LINES));
    passes::map(lines.len(), parts, search).concat()
}

fn search(text: &Rope, needle: &str, lines: Range<usize>) -> Vec<u32> {
    let mut offset = text.line_to_byte(lines.start);
    let chunks = text.byte_slice(offset..text.line_to_byte(lines.end)).chunks();
    let finder = Finder::new(needle);
    let (mut lines, mut seam) = (Vec::new(), Vec::new());
    for chunk in chunks.map(str::as_bytes) {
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
pub fn apply(text: &Text, edits: &[TextEdit]) -> Text {
    let is_dense = edits.len() > text.len_bytes() / SPARSE;
    let rope = if is_dense { rebuilt(text, edits) } else { patched(text, edits) };
    let changes = changes(edits);
    let lines =
        changes.last().map_or(text.len_lines(), |it| text.len_lines() - it.old.end + it.new.end);
    // A lone carriage return may have met a line feed, which makes one line end of two.
    if rope.len_lines() == lines { text.rewritten(rope, changes) } else { rope.into() }
}

/// The lines that the edits replace.
fn changes(edits: &[TextEdit]) -> Vec<Change> {
    let mut all = Vec::<Change>::with_capacity(edits.len());
    for TextEdit { start, end, text, .. } in edits {
        let added = byte_to_line_idx(text, text.len());
        let starts_line =
            start.byte == 0 && all.last().is_none_or(|it| it.old.end <= start.line as usize);
        let is_whole =
            starts_line && end.byte == 0 && (text.is_empty() || text.ends_with(['\n', '\r']));
        let old = start.line as usize..end.line as usize + usize::from(!is_whole);
        let count = added + usize::from(!is_whole);
        match all.last_mut() {
            Some(last) if old.start <= last.old.end => {
                let end = old.end.max(last.old.end);
                last.new.end = last.new.end + (end - last.old.end) + count - old.len();
                last.old.end = end;
            }
            last => {
                let first = last.map_or(old.start, |it| old.start - it.old.end + it.new.end);
                all.push(Change { old, new: first..first + count });
            }
        }
    }
    all
}

fn patched(text: &Rope, edits: &[TextEdit]) -> Rope {
    let mut edited = text.clone();
    let offset =
        |at: Point| text.byte_to_char(text.line_to_byte(at.line as usize) + at.byte as usize);
    for edit in edits.iter().rev() {
        let start = offset(edit.start);
        if edit.start < edit.end {
            edited.remove(start..offset(edit.end));
        }
        edited.insert(start, &edit.text);
    }
    edited
}

fn rebuilt(text: &Rope, edits: &[TextEdit]) -> Rope {
    let mut reader = Reader { chunks: text.chunks(), rest: "", at: Point::default() };
    let mut builder = RopeBuilder::new();
    for edit in edits {
        reader.advance(edit.start, |piece| builder.append(piece));
        builder.append(&edit.text);
        reader.advance(edit.end, |_| {});
    }
    std::iter::once(reader.rest).chain(reader.chunks).for_each(|piece| builder.append(piece));
    builder.finish()
}

/// Goes through a text once. A rope never cuts a CRLF in two, so each chunk can be counted alone.
struct Reader<'a> {
    chunks: ropey::iter::Chunks<'a>,
    /// What is left of the current chunk.
    rest: &'a str,
    at: Point,
}

impl Reader<'_> {
    /// `passed` sees the text on the way.
    fn advance(&mut self, to: Point, mut passed: impl FnMut(&str)) {
        while self.at < to {
            if self.rest.is_empty() {
                let Some(chunk) = self.chunks.next() else { return };
                self.rest = chunk;
            }
            let (length, rest) = (self.rest.len(), self.rest);
            let end = if self.at.line < to.line {
                let end = line_to_byte_idx(rest, (to.line - self.at.line) as usize);
                let lines = if end < length {
                    to.line - self.at.line
                } else {
                    byte_to_line_idx(rest, end) as u32
                };
                self.at = Point::new(self.at.line + lines, 0);
                end
            } else {
                let end = length.min((to.byte - self.at.byte) as usize);
                self.at.byte += end as u32;
                end
            };
            passed(&rest[..end]);
            self.rest = &rest[end..];
        }
    }
}

/// Edits of whole lines that turn `old` into `new`.
pub fn difference(file: FileId, old: &Text, new: &Text) -> Vec<TextEdit> {
    let point = |line: usize| match line < old.len_lines() {
        true => Point::new(line as u32, 0),
        false => Point::new(line as u32 - 1, old.line(line - 1).len_bytes() as u32),
    };
    let mut edits = Vec::new();
    for part in changed_lines(old, new) {
        let [was, is] = [(old, &part.old), (new, &part.new)].map(|(text, lines)| {
            text.lines_at(lines.start).take(lines.len()).map(Cow::from).collect::<Vec<_>>()
        });
        let changes = similar::capture_diff_slices(Algorithm::Myers, &was, &is).into_iter();
        let changes =
            changes.map(|it| it.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
        edits.extend(changes.map(|(_, from, to)| TextEdit {
            file,
            start: point(part.old.start + from.start),
            end: point(part.old.start + from.end),
            text: is[to].concat(),
        }));
    }
    edits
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
    use itertools::Itertools;

    use super::*;

    #[test]
    fn lines_end_only_where_the_protocol_says() {
        let text = Rope::from("a\r\nb\rc\u{2028}\u{85}\u{c}d\ne");
        assert_eq!(text.len_lines(), 4);
        let lines = Lines::new(&text);
        assert_eq!([0, 1, 2, 3].map(|line| lines.ending(line)), ["\r\n", "\r", "\n", "\n"]);
    }

    #[test]
    fn lines_outside_the_changes_of_a_fix_are_equal() {
        let mut random = fastrand::Rng::with_seed(1);
        let lines = |text: &Text| Vec::from_iter(text.lines().map(String::from));
        for ending in ["\n", "\r\n", "\r"].repeat(500) {
            let old = Text::from("a\nbc\n\nd\ne".replace('\n', ending));
            let mut point = || {
                let number = random.u32(..5);
                Point::new(number, random.u32(..=line(&old, number).len() as u32))
            };
            let points: Vec<_> = (0..6).map(|_| point()).sorted().collect();
            let edit = |ends: &[Point]| {
                let text =
                    random.choice(["", "x", "x\n", "\nx", "x\ny\n"]).unwrap().replace('\n', ending);
                TextEdit { file: FileId::ROOT, start: ends[0], end: ends[1], text }
            };
            let edits = Vec::from_iter(points.chunks(2).map(edit));
            let (new, mut patched) = (apply(&old, &edits), lines(&old));
            for change in changed_lines(&old, &new).into_iter().rev() {
                patched.splice(change.old, lines(&new)[change.new].to_vec());
            }
            assert_eq!(patched, lines(&new), "{edits:?}");
        }
    }

    #[test]
    fn lines_and_edits_hold_across_chunks() {
        for (ending, step) in itertools::iproduct!(["\n", "\r\n", "\r"], [1, 7, 500]) {
            let old =
                |number: u32| format!("é {number}{}{ending}", "x".repeat(number as usize % 9));
            let text = Text::from((0..2000).map(old).collect::<String>());
            let lines = Lines::new(&text);
            let whole = |number| <[_; 2]>::from(lines.split(number)).concat();
            assert!((0..2000).all(|number| whole(number) == old(number)));
            assert_eq!([whole(2000), whole(9000)], ["", ""]);
            let edit = |line| TextEdit {
                file: FileId::ROOT,
                start: Point::new(line, 2),
                end: Point::new(line + 1, 0),
                text: "!".into(),
            };
            let new = |number| if number % step == 0 { "é!".to_owned() } else { old(number) };
            let edits: Vec<_> = (0..2000).step_by(step as usize).map(edit).collect();
            assert_eq!(*apply(&text, &edits), (0..2000).map(new).collect::<String>());
        }
    }

    #[test]
    fn a_search_finds_matches_across_chunks() {
        let text = Rope::from("a needle in it\n".repeat(3000));
        assert_eq!(lines_containing(&text, "needle in"), Vec::from_iter(0..3000));
    }

    #[test]
    fn a_difference_turns_one_text_into_the_other() {
        let texts = ["", "a", "a\n", "a\nb", "b\r\na\r\n", "a\nb\nc\n"].map(Text::from);
        for (old, new) in itertools::iproduct!(&texts, &texts) {
            assert_eq!(apply(old, &difference(FileId::ROOT, old, new)), *new);
        }
    }
}
