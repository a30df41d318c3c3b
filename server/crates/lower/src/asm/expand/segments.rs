//! Expands a document in segments, and after an edit only those that it can affect.
//!
//! A segment records all that it read of the assembler's state. If its lines and those values are
//! unchanged, so are its output and its effect on the state.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{Cancel, Cancelled, FileId, Finding};

use super::includes::Inclusion;
use super::limits::Budget;
use super::macros::Defined;
use super::symbols::{Value, reads_version};
use super::table::{Journal, Table};
use super::window::Windows;
use super::{Caches, Expander, Mode, Output, Stop};
use crate::text::Text;
use crate::text::{Change, changed_lines, copy_lines, is_edited, moved};
use crate::{Files, Options, SourceFile};

/// A segment ends once it has run this many lines, with those of macros and includes.
/// Tests use tiny ones, so that short inputs cross many bounds.
const SEGMENT_LINES: u64 = if cfg!(test) { 4 } else { 512 };
/// An edit runs one segment and looks at all the others, so past this many lines they grow with the root of the count.
const LONG_DOCUMENT: u64 = 40_000;
/// A change of this many lines is a round of fixes, and the next has a few all over the same lines. Shorter segments
/// keep what it runs again small.
const REWRITTEN_LINES: usize = 32 * SEGMENT_LINES as usize;
const REWRITTEN_SEGMENT_LINES: u64 = SEGMENT_LINES.div_ceil(8);
/// What even a small change counts as.
const LEAST_CHANGE: usize = 48;
/// Lines that are parsed together, at most.
const WINDOW_LINES: u32 = if cfg!(test) { 10 } else { 1 << 12 };
/// Once an edit has changed the symbols of this many segments, it is taken to do so for the rest.
const FAR_REACH: usize = 4;

struct Segment {
    lines: Range<u32>,
    entry: Mode,
    exit: Mode,
    symbols: Journal<Value>,
    macros: Journal<Defined>,
    inclusions: Vec<Inclusion>,
    /// The count of macro calls at its start, if it used `\@`.
    needs_calls: Option<u64>,
    calls: u64,
    work: u64,
    output: Output,
    /// It lies in a comment. It is kept for when that is closed.
    is_commented_out: bool,
    has_comment_end: OnceCell<bool>,
}

/// An edit moves each of them to a new list, so they are boxed.
type Segments = VecDeque<Box<Segment>>;

/// The expansion of one document, for one target and one set of options.
pub struct Expansion {
    pub target: Option<Target>,
    pub caches: Caches,
    /// No edit will follow, so there is one segment, whose statements may be taken.
    pub is_final: bool,
    text: Text,
    /// In order. After a cancelled run they do not cover the text.
    segments: Segments,
    /// What the end of the text left unclosed.
    ending: Output,
}

/// The state after the last line.
pub struct Finished {
    pub files: Vec<SourceFile>,
    pub symbols: Table<Value>,
    /// The limit that stopped the expansion.
    pub refusal: Option<Finding>,
    pub printed: Option<String>,
}

impl Expansion {
    pub fn new(target: Option<Target>, is_final: bool) -> Self {
        let (caches, ending) = Default::default();
        Self { target, caches, is_final, text: Text::default(), segments: Segments::new(), ending }
    }

    /// For another target or other options. Lines stay parsed.
    pub fn restart(&mut self, target: Option<Target>) {
        let caches = std::mem::take(&mut self.caches);
        *self = Self { caches, ..Self::new(target, self.is_final) };
        self.caches.forget_lowerings();
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        let active = self.segments.iter().filter(|segment| !segment.is_commented_out);
        active.map(|segment| &segment.output).chain([&self.ending])
    }

    /// If no edit will follow, it lets go of the statements, so that a function can take them without a copy.
    pub fn release(&mut self) {
        if self.is_final {
            self.segments.iter_mut().for_each(|it| it.output.kept.stretch = Arc::default());
        }
    }

    /// With `print`, every line is expanded anew and also written out.
    pub fn update(
        &mut self,
        text: &Text,
        options: &Options,
        files: &dyn Files,
        cancel: &Cancel,
        print: bool,
    ) -> Result<Finished, Cancelled> {
        let changes = changed_lines(&self.text, text);
        let replaced: usize =
            changes.iter().map(|it| it.old.len().min(it.new.len()).max(LEAST_CHANGE)).sum();
        let length = match replaced {
            _ if self.is_final => u64::MAX,
            ..REWRITTEN_LINES => SEGMENT_LINES,
            _ => REWRITTEN_SEGMENT_LINES,
        };
        self.segments.retain_mut(|segment| segment.survives(&changes));
        self.text = text.clone();
        self.caches.reader.lines.reserve(text.len_lines(), text.len_bytes());
        if !self.is_final {
            self.caches.reader.lines.make_room(text.len_lines(), text.len_bytes());
            self.caches.reader.recall.get_or_insert_default().start_run();
        }
        let mut old = std::mem::take(&mut self.segments);
        self.segments.reserve(old.len());
        if print || self.is_final {
            old.clear();
        }
        let mut expander =
            Expander::new(&mut self.caches, self.target, text, options, files, cancel, print);
        let refusal = match expander.run_document(text, length, &mut old, &mut self.segments) {
            Ok(()) | Err(Stop::Exit) => None,
            Err(Stop::Refused(finding)) => Some(*finding),
            Err(Stop::Cancelled) => {
                self.segments.extend(old);
                return Err(Cancelled);
            }
        };
        self.ending = expander.output;
        self.ending.finish(std::iter::empty());
        let Expander { includes, symbols, printed, .. } = expander;
        Ok(Finished { files: includes.files, symbols, refusal, printed })
    }
}

impl Segment {
    fn finished(mut self) -> Self {
        let macros = lines_of_used(&self.macros).map(|lines| lines.start);
        self.output.finish(macros.chain([self.lines.start]));
        self
    }

    fn has_comment_end(&self, text: &Text) -> bool {
        let lines = self.lines.start as usize..self.lines.end as usize;
        *self.has_comment_end.get_or_init(|| copy_lines(text, lines).contains("*/"))
    }

    /// Moves it to its new lines, unless an edit touches it or a macro that it uses.
    fn survives(&mut self, changes: &[Change]) -> bool {
        let sources = || lines_of_used(&self.macros).chain([self.lines.clone()]);
        if sources().any(|lines| is_edited(changes, lines.start as usize..lines.end as usize)) {
            return false;
        }
        let mut earlier =
            changes.iter().take_while(|change| change.old.end <= self.lines.start as usize);
        if earlier.all(|change| change.old.end == change.new.end) {
            return true;
        }
        let moved = |line: u32| moved(changes, line as usize) as u32;
        self.lines = moved(self.lines.start)..moved(self.lines.start) + self.lines.len() as u32;
        let renumber = |file, line: &mut u32| {
            if file == FileId::ROOT {
                *line = moved(*line);
            }
        };
        self.output.renumber(renumber);
        self.entry.renumber(renumber);
        self.exit.renumber(renumber);
        let macros = self.macros.reads.iter_mut().chain(&mut self.macros.writes);
        for defined in macros.filter_map(|(_, defined)| defined.as_mut()) {
            renumber(defined.file, &mut defined.line);
        }
        true
    }
}

/// Those in the document itself.
fn lines_of_used(macros: &Journal<Defined>) -> impl Iterator<Item = Range<u32>> {
    let used = macros.reads.iter().filter_map(|(_, defined)| defined.as_ref());
    used.filter(|it| it.file == FileId::ROOT).map(Defined::lines)
}

impl Expander<'_> {
    fn run_document(
        &mut self,
        text: &Text,
        length: u64,
        old: &mut Segments,
        new: &mut Segments,
    ) -> Result<(), Stop> {
        // The empty line after a final line end is not read.
        let last = text.len_lines() - 1;
        let end = last as u32 + u32::from(text.line_to_byte(last) < text.len_bytes());
        let (mut line, mut replayed, mut windows) = (0, 0, Windows::default());
        let mut upset = 0;
        while line < end {
            self.cancel.check()?;
            let mut segment = old.pop_front_if(|segment| segment.lines.start == line);
            if let Some(segment) = &mut segment {
                segment.is_commented_out = self.is_in_comment() && !segment.has_comment_end(text);
            }
            let is_upset = segment
                .as_ref()
                .is_some_and(|it| !it.is_commented_out && !self.symbols.satisfies(&it.symbols));
            upset += usize::from(is_upset);
            if is_upset && upset == FAR_REACH {
                windows.clear();
                self.forget_stale_lowerings();
            }
            let segment =
                match segment.filter(|it| it.is_commented_out || !is_upset && self.replay(it)) {
                    Some(segment) => {
                        replayed = segment.lines.end;
                        windows.clear();
                        segment
                    }
                    None => {
                        let segment = self.run_segment(
                            text,
                            line..end,
                            line - replayed,
                            length,
                            old,
                            &mut windows,
                        )?;
                        if self.is_unfinished() {
                            // Lines added below would join the open body or statement, so this cannot be kept.
                            self.output = segment.output;
                            break;
                        }
                        segment.finished().into()
                    }
                };
            line = segment.lines.end;
            new.push_back(segment);
        }
        self.finish_document();
        Ok(())
    }

    /// Whether the lines up to the comment's end will do nothing.
    fn is_in_comment(&self) -> bool {
        self.mode.open_comment.is_some() && self.mode.block.is_none() && !self.is_too_deep()
    }

    /// Takes one whose symbols are as it needs them.
    fn replay(&mut self, segment: &Segment) -> bool {
        let holds = self.mode == segment.entry
            && segment.needs_calls.is_none_or(|calls| calls == self.calls)
            && segment.work <= self.budget.left()
            && self.macros.satisfies(&segment.macros)
            && self.includes.replay(&segment.inclusions);
        if holds {
            self.mode.clone_from(&segment.exit);
            self.symbols.replay(&segment.symbols);
            self.macros.replay(&segment.macros);
            self.calls += segment.calls;
            self.budget.spent += segment.work;
        }
        holds
    }

    /// Runs from the first of these lines until the segment has its length or an older one starts. `rerun` counts the
    /// lines just before it that no older one could stand for.
    fn run_segment(
        &mut self,
        text: &Text,
        rest: Range<u32>,
        rerun: u32,
        length: u64,
        old: &mut Segments,
        windows: &mut Windows,
    ) -> Result<Segment, Stop> {
        let (entry, calls, spent) = (self.mode.clone(), self.calls, self.budget.spent);
        let known = u64::from(rest.end) + spent;
        let length = match length {
            SEGMENT_LINES => length * (known / LONG_DOCUMENT).max(1).isqrt(),
            _ => length,
        };
        self.used_calls = false;
        self.output.statements.reserve(rest.len().min(length as usize));
        let mut line = rest.start;
        while line < rest.end {
            let boundary = old.front().map_or(rest.end, |next| next.lines.start);
            let work = |budget: &Budget, line| u64::from(line - rest.start) + budget.spent - spent;
            if !self.is_unfinished() && (line == boundary || work(&self.budget, line) >= length) {
                break;
            }
            if line == boundary {
                old.pop_front();
                continue;
            }
            if windows.current.is_done() {
                self.cancel.check()?;
                self.advance(windows, text, line, |start| {
                    // The first are short, so that later ones know the symbols at the top.
                    let most = (WINDOW_LINES / 4 + start).min(WINDOW_LINES);
                    // The further an edit has reached, the further it is likely to.
                    boundary.max(start + rerun / 2).min(start + most).min(rest.end)
                });
            }
            let mut is_in_code = self.is_in_plain_code();
            while let Some(source) = windows.current.take_line() {
                if !(is_in_code && self.add_known(source)) {
                    self.mode.open_comment = source.open_comment;
                    self.step(source)?;
                    is_in_code = self.is_in_plain_code();
                }
                line += 1;
                if line == boundary || work(&self.budget, line) >= length {
                    break;
                }
            }
        }
        self.raise_register_counts();
        let mut output = std::mem::take(&mut self.output);
        let symbols = self.symbols.take_journal();
        output.tests_target = reads_version(&symbols, &self.caches.names);
        if line < rest.end {
            output.shrink_to_fit();
        }
        Ok(Segment {
            lines: rest.start..line,
            entry,
            exit: self.mode.clone(),
            symbols,
            macros: self.macros.take_journal(),
            inclusions: std::mem::take(&mut self.includes.journal),
            needs_calls: self.used_calls.then_some(calls),
            calls: self.calls - calls,
            work: self.budget.spent - spent,
            output,
            is_commented_out: false,
            has_comment_end: OnceCell::new(),
        })
    }
}
