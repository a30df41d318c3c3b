//! Lays a plan out as lines, with the file's indentation and line endings, and keeps labels and comments.

use std::ops::Range;

use amdgpu_program::{Edit, Function, Language, Marks, Origin, Placed, Span};
use foldhash::{HashMap, HashSet};

use super::{Plan, Slot, Speller, slots};
use crate::{Point, TextEdit, comments, text};

/// The statements that others absorb, by the statement that absorbs them.
type Absorbed = HashMap<usize, Vec<usize>>;

/// The line of a statement, cut around it.
#[derive(Clone)]
struct Line {
    at: Origin,
    /// Indentation and labels.
    head: String,
    /// Comments, and the brace that opens a bundle.
    tail: String,
    indentation: String,
    ending: &'static str,
    is_last: bool,
}

impl Line {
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
    fn comment(&self) -> &str {
        match self.tail.rfind("/*").filter(|&start| !self.tail[start..].contains("*/")) {
            Some(_) => "",
            None => &self.tail,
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
        self.insert(Point::new(self.at.line + 1, 0), format!("{indentation}{text}{ending}"))
    }

    /// Removes the statement, and the whole line if nothing else stays on it.
    fn removal(&self, with_comment: bool) -> TextEdit {
        let mut edit = TextEdit::replace(self.at, String::new());
        let stays = if with_comment { &self.tail[self.comment().len()..] } else { &self.tail };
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
        let (mut absorbed, mut leaving) = (Absorbed::default(), HashSet::default());
        for edit in &plan.edits {
            if let Edit::Absorb { at, into } = *edit {
                absorbed.entry(into).or_default().push(at);
            }
            if let Edit::Absorb { at, .. } | Edit::Move { at, .. } = *edit {
                leaving.insert(at);
            }
        }
        for slot in slots(function, &plan.edits) {
            let comment_leaves = leaving.contains(&slot.place);
            self.lay_out_slot(function, &slot, &absorbed, comment_leaves, &mut edits);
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
        absorbed: &Absorbed,
        comment_leaves: bool,
        edits: &mut Vec<TextEdit>,
    ) {
        let (at, line) = (slot.place, self.line(function.statements[slot.place].origin));
        let spell = |piece: &Placed| match piece.source {
            None => self.print_new(function, at, &piece.instruction),
            Some(from) => {
                let (text, comments) = self.final_text(function, from, piece, absorbed);
                text + self.line(function.statements[from].origin).comment() + &comments
            }
        };
        // The comment lines that arrive with a statement: its own if it has moved, and those of what it absorbs.
        let headings = |from: usize, has_moved: bool, line: &Line| -> Vec<_> {
            let absorbs = absorbed.get(&from).into_iter().flatten().copied();
            let origins = has_moved
                .then_some(from)
                .into_iter()
                .chain(absorbs)
                .map(|at| function.statements[at].origin);
            let lines = origins
                .flat_map(|at| self.heading(function, at).map(move |line| Origin { line, ..at }));
            lines.map(|at| self.before(line, self.snapshot.line(at).trim())).collect()
        };
        let has_traffic = comment_leaves || slot.before.iter().any(|piece| piece.source.is_some());
        let heading =
            if has_traffic { self.heading(function, line.at) } else { line.at.line..line.at.line };
        let top = Line { at: Origin { line: heading.start, ..line.at }, ..line.clone() };
        for piece in &slot.before {
            edits.extend(piece.source.into_iter().flat_map(|from| headings(from, true, &top)));
            edits.push(self.before(&top, &spell(piece)));
        }
        if let Some(own) = &slot.own {
            edits.extend(headings(at, false, &line));
            let (text, comments) = self.final_text(function, at, own, absorbed);
            edits.extend(narrowed(line.at, &self.written(line.at), &text));
            edits.extend((!comments.is_empty()).then(|| line.insert(line.end(), comments)));
        } else {
            edits.push(line.removal(comment_leaves));
            if comment_leaves && !heading.is_empty() {
                let [start, end] = [heading.start, heading.end].map(|line| Point::new(line, 0));
                edits.push(TextEdit { file: line.at.file, start, end, text: String::new() });
            }
        }
        // After a bundle's header, a new line is inside the braces.
        let next =
            function.statements.get(at + 1).filter(|next| next.marks.contains(Marks::BUNDLED));
        let indentation =
            next.map_or(line.indentation.clone(), |next| self.line(next.origin).indentation);
        edits.extend(slot.after.iter().map(|piece| line.after(&spell(piece), &indentation)));
    }

    /// The comment lines directly above a statement of assembly. After a blank line or a label, they head a section.
    fn heading(&self, function: &Function, at: Origin) -> Range<u32> {
        let text = |line| self.snapshot.line(Origin { line, ..at });
        let is_remark = |&line: &u32| {
            let text = text(line);
            let remark =
                text.trim_start().strip_prefix("; ").or(text.trim_start().strip_prefix("//"));
            // LLVM marks blocks with `; %bb.1:`.
            remark.is_some_and(|remark| !remark.starts_with('%'))
        };
        let start = (0..at.line).rev().take_while(is_remark).last().unwrap_or(at.line);
        let follows_code =
            start > 0 && text(start - 1).trim().chars().next_back().is_some_and(|last| last != ':');
        let is_own =
            follows_code && function.language == Language::Assembly && !self.line(at).has_head();
        if is_own { start..at.line } else { at.line..at.line }
    }

    /// A statement's text after the edits, and the comments of those that it absorbs.
    fn final_text(
        &self,
        function: &Function,
        at: usize,
        new: &Placed,
        absorbed: &Absorbed,
    ) -> (String, String) {
        let absorbs = absorbed.get(&at).map_or(&[][..], Vec::as_slice);
        let text = match **new.instruction == *function.instruction(at) {
            true => self.written(function.statements[at].origin),
            false => self.print_changed(function, at, &new.instruction, absorbs),
        };
        let lines = absorbs.iter().map(|&other| self.line(function.statements[other].origin));
        let comments = lines.filter(|line| !line.comment().trim().is_empty());
        (text, comments.map(|line| format!(" {}", line.comment().trim())).collect())
    }

    fn before(&self, line: &Line, text: &str) -> TextEdit {
        let Line { at, indentation, ending, .. } = line;
        if line.has_head() {
            return line
                .insert(line.point(line.head.len()), format!("{text}{ending}{indentation}"));
        }
        let is_silencer =
            |&line: &u32| comments::silences_next_line(&self.snapshot.line(Origin { line, ..*at }));
        let number = at.line.checked_sub(1).filter(is_silencer).unwrap_or(at.line);
        line.insert(Point::new(number, 0), format!("{indentation}{text}{ending}"))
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

    fn line(&self, at: Origin) -> Line {
        let source = &self.snapshot.file(at.file).text;
        let text = text::line(source, at.line);
        let head = text.get(..at.span.start as usize).unwrap_or("").to_owned();
        let blank = |c: char| if c == '\t' { c } else { ' ' };
        Line {
            at,
            indentation: head.chars().map(blank).collect(),
            head,
            tail: text.get(at.span.end as usize..).unwrap_or("").to_owned(),
            ending: text::line_ending(source, at.line),
            is_last: at.line as usize + 1 >= source.len_lines(),
        }
    }
}

/// The edit from `old` to `new`, without the words that they share at either end.
fn narrowed(at: Origin, old: &str, new: &str) -> Option<TextEdit> {
    let [old, new] = [old, new].map(|text| text.split_inclusive([' ', '\t']).collect::<Vec<_>>());
    let same = |(a, b): &(&&str, &&str)| a == b;
    let first = old.iter().zip(&new).take_while(same).count();
    let last = old[first..].iter().rev().zip(new[first..].iter().rev()).take_while(same).count();
    let bytes = |words: &[&str]| words.iter().map(|word| word.len() as u32).sum::<u32>();
    let span = Span {
        start: at.span.start + bytes(&old[..first]),
        end: at.span.end - bytes(&old[old.len() - last..]),
    };
    let text = new[first..new.len() - last].concat();
    (old != new).then(|| TextEdit::replace(Origin { span, ..at }, text))
}
