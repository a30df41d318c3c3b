//! Lays a plan out as lines, with the file's indentation and line endings, and keeps labels and comments.

use std::collections::BTreeMap;
use std::sync::Arc;

use amdgpu_program::{Edit, Function, Instruction, Marks, Origin, Span};

use super::{Plan, Speller};
use crate::{Point, TextEdit, comments, text};

enum Piece {
    New(Arc<Instruction>),
    Moved(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Fate {
    #[default]
    Stays,
    Deleted,
    /// It is moved or absorbed, and its comment goes along.
    Leaves,
}

/// All that happens at one statement.
#[derive(Default)]
struct Slot {
    before: Vec<Piece>,
    after: Vec<Piece>,
    becomes: Option<Arc<Instruction>>,
    absorbs: Vec<usize>,
    fate: Fate,
}

type Slots = BTreeMap<usize, Slot>;

fn slots(function: &Function, edits: &[Edit]) -> Slots {
    let mut slots = Slots::new();
    for edit in edits {
        let Some(at) = super::subject(edit) else { continue };
        let slot = slots.entry(at).or_default();
        match edit {
            Edit::InsertBefore { instruction, .. } => {
                slot.before.push(Piece::New(instruction.clone()))
            }
            Edit::InsertAfter { instruction, .. } => {
                slot.after.push(Piece::New(instruction.clone()))
            }
            Edit::Replace { instruction, .. } => slot.becomes = Some(instruction.clone()),
            Edit::SetOperand { role, value, .. } => {
                let old = slot.becomes.as_deref().unwrap_or(function.instruction(at));
                slot.becomes = Some(old.with_value(*role, *value).into());
            }
            Edit::Delete { .. } => slot.fate = Fate::Deleted,
            Edit::Absorb { into, .. } => {
                slot.fate = Fate::Leaves;
                slots.entry(*into).or_default().absorbs.push(at);
            }
            Edit::Move { before, .. } => {
                slot.fate = Fate::Leaves;
                let end = function.flow.blocks()[function.flow.block_of(at)].statements.end;
                let place = slots.entry((*before).min(end - 1)).or_default();
                let pieces = if *before == end { &mut place.after } else { &mut place.before };
                pieces.push(Piece::Moved(at));
            }
            Edit::Text { .. } => {}
        }
    }
    slots
}

/// The line of a statement, cut around it.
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
        let slots = slots(function, &plan.edits);
        for &at in slots.keys() {
            self.lay_out_slot(function, &slots, at, &mut edits);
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
        slots: &Slots,
        at: usize,
        edits: &mut Vec<TextEdit>,
    ) {
        let (slot, line) = (&slots[&at], self.line(function.statements[at].origin));
        let spell = |piece: &Piece| match *piece {
            Piece::New(ref instruction) => self.print_new(function, at, instruction),
            Piece::Moved(from) => {
                let (text, comments) = self.final_text(function, &slots[&from], from);
                text + self.line(function.statements[from].origin).comment() + &comments
            }
        };
        edits.extend(slot.before.iter().map(|piece| self.before(&line, &spell(piece))));
        if slot.fate != Fate::Stays {
            edits.push(line.removal(slot.fate == Fate::Leaves));
        } else if slot.becomes.is_some() {
            let (text, comments) = self.final_text(function, slot, at);
            edits.extend(narrowed(line.at, &self.written(line.at), &text));
            edits.extend((!comments.is_empty()).then(|| line.insert(line.end(), comments)));
        }
        // After a bundle's header, a new line is inside the braces.
        let next =
            function.statements.get(at + 1).filter(|next| next.marks.contains(Marks::BUNDLED));
        let indentation =
            next.map_or(line.indentation.clone(), |next| self.line(next.origin).indentation);
        edits.extend(slot.after.iter().map(|piece| line.after(&spell(piece), &indentation)));
    }

    /// A statement's text after the edits, and the comments of those that it absorbs.
    fn final_text(&self, function: &Function, slot: &Slot, at: usize) -> (String, String) {
        let text = match &slot.becomes {
            Some(new) => self.print_changed(function, at, new, &slot.absorbs),
            None => self.written(function.statements[at].origin),
        };
        let lines = slot.absorbs.iter().map(|&other| self.line(function.statements[other].origin));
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
