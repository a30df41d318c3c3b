//! Sorts the words of a line, in either language.

mod asm;
mod mir;

use std::ops::Range;

use amdgpu_check::{Point, text};
use amdgpu_program::{Span, passes};
use itertools::Itertools;

use crate::Document;

/// Lines that are parsed together.
const BATCH: usize = 128;
/// Parsing a line takes as long as a quick pass over this many statements.
const LINE_COST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Instruction,
    Directive,
    Register,
    VirtualRegister,
    /// A register class or sub-register index.
    Class,
    Block,
    Function,
    Label,
    /// Or a name that nothing defines.
    Symbol,
    Macro,
    Parameter,
    /// Also a counter, or a flag in MIR.
    Modifier,
    Number,
    String,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    pub sort: Sort,
    pub span: Span,
    /// A block is `bb.1` however it is written, and a parameter has no backslash.
    pub text: String,
    pub defines: bool,
}

impl Word {
    fn new(sort: Sort, start: u32, text: &str) -> Self {
        let span = Span { start, end: start + text.len() as u32 };
        Self { sort, span, text: text.to_owned(), defines: false }
    }

    fn defining(self, defines: bool) -> Self {
        Self { defines, ..self }
    }

    /// Whether both name the same thing, given that they are in one scope.
    pub fn is_same(&self, other: &Self) -> bool {
        let namespace = |sort| if sort == Sort::Label { Sort::Symbol } else { sort };
        self.text == other.text && namespace(self.sort) == namespace(other.sort)
    }
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

impl Document<'_> {
    /// Each word of these lines with its line, in order. It stops short if the request is cancelled.
    pub(crate) fn words(self, lines: impl IntoIterator<Item = u32>) -> Vec<(u32, Word)> {
        self.words_where(lines, |_| true)
    }

    fn words_where(
        self,
        lines: impl IntoIterator<Item = u32>,
        is_wanted: impl Fn(&Word) -> bool + Sync,
    ) -> Vec<(u32, Word)> {
        let lines = lines.into_iter().collect_vec();
        let read = |batch: &[u32]| {
            let words = match self.cancel.check() {
                Err(_) => Vec::new(),
                Ok(()) if self.is_mir() => mir::words(self, batch),
                Ok(()) => asm::words(self, batch),
            };
            let mut all = Vec::new();
            for (&line, words) in batch.iter().zip(words) {
                let words = words
                    .into_iter()
                    .filter(|word| word.span.start < word.span.end && is_wanted(word));
                all.extend(words.sorted_by_key(|word| word.span).map(|word| (line, word)));
            }
            all
        };
        // The first batch fills the memo, which takes all cores itself and must not wait for one that waits for it.
        let mut batches = lines.chunks(BATCH);
        let mut all = batches.next().map(read).unwrap_or_default();
        all.extend(passes::map(LINE_COST * lines.len(), batches, read).into_iter().flatten());
        all
    }

    /// The word that holds the point, or else the one that ends there.
    pub(crate) fn word_at(self, point: Point) -> Option<Word> {
        // The `%` of a block and the backslash of a parameter lie outside their words.
        let next = self.line(point.line).as_bytes().get(point.byte as usize).copied();
        let byte = point.byte + u32::from(matches!(next, Some(b'%' | b'\\')));
        let mut words = self.words([point.line]).into_iter().map(|(_, word)| word);
        words.rfind(|word| (word.span.start..=word.span.end).contains(&byte))
    }

    /// The words within these lines that are the same as `word`.
    pub(crate) fn words_like(self, word: &Word, within: Range<u32>) -> Vec<(u32, Word)> {
        // `%1` starts thousands of longer names, whose lines need not be parsed.
        let holds_it_whole = |&number: &u32| {
            let line = self.line(number);
            let mut tails =
                line.match_indices(&word.text).map(|(at, name)| &line[at + name.len()..]);
            tails.any(|tail| !tail.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
        };
        let text = self.text();
        let within = within.start as usize..text.len_lines().min(within.end as usize);
        let lines = text::lines_containing_within(text, &word.text, within).into_iter();
        self.words_where(lines.filter(holds_it_whole), |other| other.is_same(word))
    }
}
