//! A stretch of lines that are parsed together, and then run one by one.

use amdgpu_syntax::LineId;
use amdgpu_syntax::asm::{Comments, Stripped};

use super::source::MAX_LINE_BYTES;
use super::{Caches, Note, SourceLine};
use crate::text::split_lines;

#[derive(Default)]
pub struct Window {
    /// One for each text, in the order of first use. Counting a reference for every line would cost more than the
    /// rest of reading it.
    distinct: Vec<SourceLine>,
    rest: std::vec::IntoIter<Placed>,
    number: u32,
}

struct Placed {
    /// An index into [`Window::distinct`].
    text: u32,
    indent: u32,
    note: Note,
    open_comment: Option<u32>,
}

impl Window {
    /// `first` is the number of the first line.
    pub fn read(
        caches: &mut Caches,
        text: &str,
        first: u32,
        mut open_comment: Option<u32>,
    ) -> Self {
        let Caches { lines: cache, places, .. } = caches;
        let mut ids = Vec::<LineId>::new();
        let mut index_of = |code: &str| {
            let id = cache.identify(code);
            if places.len() <= id.index() {
                places.resize(id.index() + 1, 0);
            }
            if ids.get(places[id.index()] as usize) != Some(&id) {
                places[id.index()] = ids.len() as u32;
                ids.push(id);
            }
            places[id.index()]
        };
        let mut comments = Comments { in_block: open_comment.is_some() };
        let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1);
        let mut plain_end = 0;
        for (line, number) in split_lines(text).zip(first..) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            if plain_end <= start {
                plain_end = start + comments.plain_length(&text[start..]);
            }
            let mut note = Note::None;
            let Stripped { mut code, indent } = match start + line.len() < plain_end {
                true => Stripped::plain(line),
                false => comments.strip(line, |comment| {
                    if line[comment.clone()].ends_with("*/") {
                        open_comment = None;
                    }
                    note = Note::in_comment(&line[comment]).unwrap_or(note);
                }),
            };
            if code.len() > MAX_LINE_BYTES {
                (code, note) = ("".into(), Note::TooLong);
            }
            open_comment = comments.in_block.then(|| open_comment.unwrap_or(number));
            lines.push(Placed { text: index_of(&code), indent, note, open_comment });
        }
        cache.parse_new();
        let distinct = ids.into_iter().map(|id| SourceLine::of(cache[id].clone())).collect();
        Self { distinct, rest: lines.into_iter(), number: first }
    }

    /// Only their text counts.
    pub fn distinct(&self) -> &[SourceLine] {
        &self.distinct
    }

    pub fn take_line(&mut self) -> Option<&SourceLine> {
        let Placed { text, indent, note, open_comment } = self.rest.next()?;
        let line = &mut self.distinct[text as usize];
        (line.number, line.indent, line.note, line.open_comment) =
            (self.number, indent, note, open_comment);
        self.number += 1;
        Some(line)
    }
}
