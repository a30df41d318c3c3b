//! Lays a plan out as lines, with the file's indentation and line endings, and keeps labels and comments.

use std::borrow::Cow;
use std::ops::Range;

use amdgpu_program::{Edit, Function, Language, Marks, Origin, Placed, Span};
use foldhash::HashSet;
use rayon::prelude::*;

use super::{MANY_EDITS, Plan, Slot, Speller, places, slots};
use crate::{Point, TextEdit, comments};

/// The statements whose comments go elsewhere.
#[derive(Default)]
struct Traffic {
    leaving: HashSet<usize>,
    /// Each statement that absorbs, with one that it absorbs. In order of the first.
    absorbed: Vec<(usize, usize)>,
}

impl Traffic {
    fn of(edits: &[Edit]) -> Self {
        let mut traffic = Self::default();
        for edit in edits {
            if let Edit::Absorb { at, into } = *edit {
                traffic.absorbed.push((into, at));
            }
            if let Edit::Absorb { at, .. } | Edit::Move { at, .. } = *edit {
                traffic.leaving.insert(at);
            }
        }
        traffic.absorbed.sort_by_key(|&(into, _)| into);
        traffic
    }

    fn absorbed_by(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        let rest = &self.absorbed[self.absorbed.partition_point(|&(into, _)| into < at)..];
        rest.iter().take_while(move |&&(into, _)| into == at).map(|&(_, absorbed)| absorbed)
    }
}

/// The line of a statement, cut around it.
#[derive(Clone, Copy)]
struct Line<'a> {
    at: Origin,
    /// Indentation and labels.
    head: &'a str,
    /// Comments, and the brace that opens a bundle.
    tail: &'a str,
    ending: &'a str,
    is_last: bool,
}

impl<'a> Line<'a> {
    fn indentation(&self) -> Cow<'a, str> {
        if self.head.bytes().all(|byte| matches!(byte, b' ' | b'\t')) {
            return self.head.into();
        }
        self.head.chars().map(|c| if c == '\t' { c } else { ' ' }).collect()
    }

    fn point(&self, byte: usize) -> Point {
        Point::new(self.at.line, byte as u32)
    }

    fn end(&self) -> Point {
        self.point(self.at.span.end as usize + self.tail.len())
    }

    fn has_head(&self) -> bool {
        !self.head.trim().is_empty()
    }

    /// The tail without a block comment that goes on to later lines, which must stay where it is.
    fn comment(&self) -> &'a str {
        let is_open = |start: usize| !self.tail[start..].contains("*/");
        if self.tail.contains('*') && self.tail.rfind("/*").is_some_and(is_open) {
            ""
        } else {
            self.tail
        }
    }

    fn insert(&self, at: Point, text: String) -> TextEdit {
        TextEdit::insert(self.at.file, at, text)
    }

    fn after(&self, text: &str, indentation: &str) -> TextEdit {
        let ending = self.ending;
        if self.is_last || self.comment() != self.tail {
            let end = self.point(self.at.span.end as usize + self.comment().len());
            return self.insert(end, format!("{ending}{indentation}{text}"));
        }
        self.insert(Point::new(self.at.line + 1, 0), [indentation, text, ending].concat())
    }

    /// Removes the statement, and the whole line if nothing else stays on it.
    fn removal(&self, with_comment: bool) -> TextEdit {
        let mut edit = TextEdit::replace(self.at, String::new());
        let stays = if with_comment { &self.tail[self.comment().len()..] } else { self.tail };
        edit.end.byte = self.end().byte - stays.trim_start().len() as u32;
        if !self.has_head() && stays.trim().is_empty() {
            edit.start.byte = 0;
            edit.end = if self.is_last { self.end() } else { Point::new(self.at.line + 1, 0) };
        }
        edit
    }
}

impl Speller<'_> {
    pub(super) fn lay_out(&self, plan: &Plan) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for edit in &plan.edits {
            match edit {
                Edit::Text { at, text } if text.is_empty() => edits.push(self.erasure(*at)),
                Edit::Text { at, text } => edits.push(TextEdit::replace(*at, text.clone())),
                _ => {}
            }
        }
        let Some(function) = self.function(plan) else { return edits };
        let (places, traffic) = (places(function, &plan.edits), Traffic::of(&plan.edits));
        let layout = function.layout(places.iter().copied(), &plan.edits);
        let lay_out = |places: &[usize]| {
            let mut edits = Vec::with_capacity(places.len());
            for slot in slots(places, &layout) {
                self.lay_out_slot(function, &slot, &traffic, &mut edits);
            }
            edits
        };
        match places.len() {
            ..MANY_EDITS => edits.extend(lay_out(&places)),
            _ => edits.par_extend(places.par_chunks(MANY_EDITS / 2).flat_map_iter(lay_out)),
        }
        for call in &plan.at_calls {
            let text = self.print_new(function, call.first, &call.instruction);
            edits.push(self.before(&self.line(call.call), &text));
        }
        edits
    }

    fn lay_out_slot(
        &self,
        function: &Function,
        slot: &Slot,
        traffic: &Traffic,
        edits: &mut Vec<TextEdit>,
    ) {
        let (at, line) = (slot.place, self.line(function.statements[slot.place].origin));
        let comment_leaves = traffic.leaving.contains(&at);
        let spell = |piece: &Placed| match piece.source {
            None => self.print_new(function, at, &piece.instruction),
            Some(from) => {
                let (text, comments) = self.final_text(function, from, piece, traffic);
                [&text, self.line(function.statements[from].origin).comment(), &comments].concat()
            }
        };
        // The comment lines that arrive with a statement: its own if it has moved, and those of what it absorbs.
        let headings = |from: usize, has_moved: bool, line: &Line| -> Vec<_> {
            let absorbs = traffic.absorbed_by(from);
            let origins = has_moved
                .then_some(from)
                .into_iter()
                .chain(absorbs)
                .map(|at| function.statements[at].origin);
            let lines = origins
                .flat_map(|at| self.heading(function, at).map(move |line| Origin { line, ..at }));
            lines.map(|at| self.before(line, self.line_of(at).trim())).collect()
        };
        let has_traffic = comment_leaves || slot.before.iter().any(|piece| piece.source.is_some());
        let heading =
            if has_traffic { self.heading(function, line.at) } else { line.at.line..line.at.line };
        let top = Line { at: Origin { line: heading.start, ..line.at }, ..line };
        for piece in slot.before {
            edits.extend(piece.source.into_iter().flat_map(|from| headings(from, true, &top)));
            edits.push(self.before(&top, &spell(piece)));
        }
        if let Some(own) = slot.own {
            edits.extend(headings(at, false, &line));
            let (text, comments) = self.final_text(function, at, own, traffic);
            edits.extend(narrowed(line.at, self.written(line.at), &text));
            edits.extend((!comments.is_empty()).then(|| line.insert(line.end(), comments)));
        } else {
            edits.push(line.removal(comment_leaves));
            if comment_leaves && !heading.is_empty() {
                let [start, end] = [heading.start, heading.end].map(|line| Point::new(line, 0));
                edits.push(TextEdit { file: line.at.file, start, end, text: String::new() });
            }
        }
        for piece in slot.after {
            // After a bundle's header, a new line is inside the braces.
            let next =
                function.statements.get(at + 1).filter(|next| next.marks.contains(Marks::BUNDLED));
            let model = next.map_or(line, |next| self.line(next.origin));
            edits.push(line.after(&spell(piece), &model.indentation()));
        }
    }

    /// The comment lines directly above a statement of assembly. After a blank line or a label, they head a section.
    fn heading(&self, function: &Function, at: Origin) -> Range<u32> {
        let text = |line| self.line_of(Origin { line, ..at });
        let is_remark = |&line: &u32| {
            let text = text(line);
            let remark =
                text.trim_start().strip_prefix("; ").or(text.trim_start().strip_prefix("//"));
            // LLVM marks blocks with `; %bb.1:`.
            remark.is_some_and(|remark| !remark.starts_with('%'))
        };
        let above = (0..if function.language == Language::Assembly { at.line } else { 0 }).rev();
        let is_own = |&start: &u32| {
            start > 0
                && text(start - 1).trim().chars().next_back().is_some_and(|last| last != ':')
                && !self.line(at).has_head()
        };
        above.take_while(is_remark).last().filter(is_own).unwrap_or(at.line)..at.line
    }

    /// A statement's text after the edits, and the comments of those that it absorbs.
    fn final_text(
        &self,
        function: &Function,
        at: usize,
        new: &Placed,
        traffic: &Traffic,
    ) -> (Cow<'_, str>, String) {
        let (absorbs, old) = (traffic.absorbed_by(at), &function.statements[at]);
        let text = match *new.instruction == old.instruction {
            true => self.written(old.origin).into(),
            false => self.print_changed(function, at, &new.instruction, absorbs.clone()).into(),
        };
        let lines = absorbs.map(|other| self.line(function.statements[other].origin));
        let comments = lines.filter(|line| !line.comment().trim().is_empty());
        (text, comments.map(|line| format!(" {}", line.comment().trim())).collect())
    }

    fn before(&self, line: &Line, text: &str) -> TextEdit {
        let (Line { at, ending, .. }, indentation) = (line, line.indentation());
        if line.has_head() {
            return line
                .insert(line.point(line.head.len()), format!("{text}{ending}{indentation}"));
        }
        let is_silencer =
            |&line: &u32| comments::silences_next_line(self.line_of(Origin { line, ..*at }));
        let number = at.line.checked_sub(1).filter(is_silencer).unwrap_or(at.line);
        line.insert(Point::new(number, 0), [&indentation, text, ending].concat())
    }

    /// Whether a block comment starts after it and goes on to later lines.
    pub(super) fn opens_comment(&self, at: Origin) -> bool {
        let line = self.line(at);
        line.comment() != line.tail
    }

    /// Removes a piece of a line with the blanks before it.
    fn erasure(&self, at: Origin) -> TextEdit {
        let line = self.line(at);
        if !line.has_head() || !line.tail.is_empty() {
            return line.removal(false);
        }
        let span = Span { start: line.head.trim_end().len() as u32, ..at.span };
        TextEdit::replace(Origin { span, ..at }, String::new())
    }

    fn line(&self, at: Origin) -> Line<'_> {
        let (source, (text, ending)) = (self.source(at), self.source(at).split(at.line));
        Line {
            at,
            head: text.get(..at.span.start as usize).unwrap_or(""),
            tail: text.get(at.span.end as usize..).unwrap_or(""),
            ending: if ending.is_empty() { source.ending(at.line) } else { ending },
            is_last: ending.is_empty(),
        }
    }
}

/// The edit from `old` to `new`, without the words that they share at either end.
fn narrowed(at: Origin, old: &str, new: &str) -> Option<TextEdit> {
    fn words(text: &str) -> impl DoubleEndedIterator<Item = &[u8]> {
        text.as_bytes().split_inclusive(|byte| matches!(byte, b' ' | b'\t'))
    }
    fn shared<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(word, _)| word.len()).sum()
    }
    if old == new {
        return None;
    }
    let first = shared(words(old).zip(words(new)));
    let last = shared(words(&old[first..]).rev().zip(words(&new[first..]).rev()));
    let span = Span { start: at.span.start + first as u32, end: at.span.end - last as u32 };
    Some(TextEdit::replace(Origin { span, ..at }, new[first..new.len() - last].to_owned()))
}
