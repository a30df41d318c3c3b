//! A stretch of lines that are parsed together, and then run one by one.

use std::ops::Range;

use amdgpu_syntax::LineId;
use amdgpu_syntax::asm::{Comments, Lines, Stripped};

use super::ahead::Ahead;
use super::recall::{Recall, Recalled};
use super::source::MAX_LINE_BYTES;
use super::{Caches, Expander, Note, Parsed, SourceLine};
use crate::text::Text;
use crate::text::{append_lines, split_lines};

/// Its lists are used again for the next stretch, since fresh pages cost more than filling them.
#[derive(Default)]
pub struct Window {
    /// One for each text, in the order of first use. Counting a reference for every line would cost more than the
    /// rest of reading it.
    distinct: Vec<SourceLine>,
    ids: Ids,
    lines: Vec<Placed>,
    /// The number of its first line, and how many have been taken.
    first: u32,
    taken: u32,
}

struct Placed {
    /// An index into [`Window::distinct`].
    text: u32,
    indent: u32,
    note: Note,
    open_comment: Option<u32>,
}

/// The texts of a window.
#[derive(Default)]
struct Ids(Vec<LineId>);

impl Ids {
    /// Adds it if it is new.
    #[inline]
    fn index_of(&mut self, id: LineId, places: &mut Vec<u32>) -> u32 {
        if places.len() <= id.index() {
            places.resize(2 * id.index() + 1, 0);
        }
        if self.0.get(places[id.index()] as usize) != Some(&id) {
            places[id.index()] = self.0.len() as u32;
            self.0.push(id);
        }
        places[id.index()]
    }
}

/// What windows share.
#[derive(Default)]
pub struct Reader {
    pub lines: Lines<Parsed>,
    /// `None` if no edit will follow.
    pub recall: Option<Recall>,
    /// By line: its index in the last window that had it.
    places: Vec<u32>,
    text: String,
}

impl Reader {
    pub fn forget_if_full(&mut self) {
        if self.lines.forget_if_full() {
            self.recall = self.recall.take().map(|_| Recall::default());
        }
    }
}

impl Window {
    /// `open_comment` is that of the line before these.
    fn read_document(
        &mut self,
        reader: &mut Reader,
        whole: &Text,
        numbers: Range<u32>,
        open_comment: Option<u32>,
    ) {
        reader.forget_if_full();
        let mut recall = reader.recall.take();
        let known = recall.as_mut().and_then(|it| it.lines(whole, numbers.clone()));
        self.read(reader, whole, numbers, open_comment, known.unwrap_or_default());
        reader.recall = recall;
    }

    pub fn read_include(&mut self, reader: &mut Reader, text: &Text) {
        reader.forget_if_full();
        self.read(reader, text, 0..text.len_lines() as u32, None, &mut []);
    }

    /// `known` is empty or has a place for each line. It is used, and filled in.
    fn read(
        &mut self,
        reader: &mut Reader,
        whole: &Text,
        numbers: Range<u32>,
        mut open_comment: Option<u32>,
        known: &mut [Recalled],
    ) {
        self.start(&numbers);
        let (Self { ids, lines, .. }, Reader { lines: cache, places, text, .. }) =
            (&mut *self, reader);
        let mut placed = |(id, indent, note), open_comment| Placed {
            text: ids.index_of(id, places),
            indent,
            note,
            open_comment,
        };
        if open_comment.is_none() && !known.is_empty() && known.iter().all(Option::is_some) {
            lines.extend(known.iter().flatten().map(|&line| placed(line, None)));
            return self.finish(cache);
        }
        text.clear();
        append_lines(whole, numbers.start as usize..numbers.end as usize, text);
        let mut comments = Comments { in_block: open_comment.is_some() };
        let mut plain_end = 0;
        let (mut known, mut spare) = (known.iter_mut(), None);
        for (line, number) in split_lines(text).zip(numbers.start..) {
            let known = known.next().filter(|_| open_comment.is_none());
            if let Some(&mut Some(line)) = known {
                lines.push(placed(line, None));
                continue;
            }
            let known = known.unwrap_or(&mut spare);
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            if plain_end <= start {
                plain_end = start + comments.plain_length(&text[start..]);
            }
            if start + line.len() < plain_end && line.len() <= MAX_LINE_BYTES {
                let (code, indent) = Stripped::plain(line);
                lines.push(placed(*known.insert((cache.identify(code), indent, Note::None)), None));
                continue;
            }
            let mut note = Note::None;
            let Stripped { mut code, indent } = comments.strip(line, |comment| {
                let comment = &line[comment];
                note = Note::in_comment(comment).filter(|_| open_comment.is_none()).unwrap_or(note);
                open_comment.take_if(|_| comment.ends_with("*/"));
            });
            if code.len() > MAX_LINE_BYTES {
                (code, note) = ("".into(), Note::TooLong);
            }
            open_comment = comments.in_block.then(|| open_comment.unwrap_or(number));
            let line = (cache.identify(&code), indent, note);
            *known = open_comment.is_none().then_some(line);
            lines.push(placed(line, open_comment));
        }
        cache.parse_new();
        self.finish(cache);
    }

    fn start(&mut self, numbers: &Range<u32>) {
        self.clear();
        self.first = numbers.start;
        self.lines.reserve(numbers.len());
    }

    fn finish(&mut self, cache: &Lines<Parsed>) {
        self.distinct.extend(self.ids.0.iter().map(|&id| SourceLine::of(cache[id].clone())));
    }

    fn clear(&mut self) {
        self.distinct.clear();
        self.ids.0.clear();
        self.lines.clear();
        self.taken = 0;
    }

    pub fn is_done(&self) -> bool {
        self.taken as usize == self.lines.len()
    }

    #[inline]
    pub fn take_line(&mut self) -> Option<&SourceLine> {
        let Placed { text, indent, note, open_comment } = *self.lines.get(self.taken as usize)?;
        let line = &mut self.distinct[text as usize];
        (line.number, line.indent, line.note, line.open_comment) =
            (self.first + self.taken, indent, note, open_comment);
        self.taken += 1;
        Some(line)
    }
}

/// The document's lines that are being run, and perhaps those that follow them.
#[derive(Default)]
pub struct Windows {
    pub current: Window,
    next: Window,
}

impl Windows {
    pub fn clear(&mut self) {
        self.current.clear();
        self.next.clear();
    }
}

impl Expander<'_> {
    /// Moves on to the window that starts at this line. `end` tells where one that starts at a line should end.
    pub(super) fn advance(
        &mut self,
        Windows { current, next }: &mut Windows,
        text: &Text,
        line: u32,
        end: impl Fn(u32) -> u32,
    ) {
        let Self { caches: Caches { reader, names, .. }, macros, symbols, mode, .. } = self;
        match next.lines.is_empty() {
            true => current.read_document(reader, text, line..end(line), mode.open_comment),
            false => std::mem::swap(current, next),
        }
        next.clear();
        let ahead = self.target.map(|target| Ahead { target, names, macros, symbols, mode });
        let Some(lower) = ahead.and_then(|ahead| ahead.work_on(&current.distinct)) else { return };
        let after = line + current.lines.len() as u32;
        let open_comment = current.lines.last().and_then(|last| last.open_comment);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| lower());
            next.read_document(reader, text, after..end(after).max(after), open_comment);
        });
    }
}
