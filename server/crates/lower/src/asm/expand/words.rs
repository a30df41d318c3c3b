//! Instructions that are written as `.long` words.

use std::sync::Arc;

use amdgpu_isa::{Encoding, Target};
use amdgpu_program::{Marks, Origin};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::instructions::Lowering;
use super::{Event, Expander, SourceLine};
use crate::asm::instruction::{self, Undecoded};

const MAX_DECODINGS: usize = 1 << 16;

/// A word whose instruction may go on in a later line.
#[derive(Clone, Copy)]
pub struct Word {
    value: u32,
    origin: Origin,
    starts_line: bool,
    ends_line: bool,
}

type Code = SmallVec<[u32; Encoding::MOST_WORDS]>;
type Decoding = Result<Lowering, Undecoded>;

/// What some words start with, by those words and whether more can follow.
#[derive(Default)]
pub struct Decodings(HashMap<(Code, bool), Decoding>);

impl Decodings {
    fn of(&mut self, words: &[Word], is_all: bool, target: Target) -> Decoding {
        if self.0.len() > MAX_DECODINGS {
            self.0.clear();
        }
        let code = words.iter().take(Encoding::MOST_WORDS).map(|word| word.value).collect();
        let decode = |(code, _): &(Code, _)| {
            instruction::decode(code, is_all, target).map(|it| Lowering::of(Arc::new(it)))
        };
        self.0.entry((code, is_all)).or_insert_with_key(decode).clone()
    }
}

impl Expander<'_> {
    /// Whether the line is one instruction that has been met before, which it then adds.
    pub(super) fn add_known_words(&mut self, source: &SourceLine) -> bool {
        let is_ready =
            self.words.is_empty() && self.mode.sections.in_code() && self.printed.is_none();
        let known = source.parsed.lowering.get().filter(|_| is_ready);
        known.inspect(|it| self.add_decoded(it, self.origin(source), true)).is_some()
    }

    /// `is_constant` says that the line has these values wherever it stands.
    pub(super) fn add_words(&mut self, source: &SourceLine, values: &[u32], is_constant: bool) {
        let (origin, is_aligned) = (self.origin(source), self.words.is_empty());
        self.budget.spent += values.len() as u64 * u64::from(self.context.in_body);
        self.words.extend(values.iter().enumerate().map(|(index, &value)| Word {
            value,
            origin,
            starts_line: index == 0,
            ends_line: index + 1 == values.len(),
        }));
        let last = self.decode_words(false).filter(|it| it.words() == values.len());
        if let Some(whole) = last.filter(|_| is_constant && is_aligned && self.words.is_empty()) {
            source.parsed.lowering.get_or_init(|| whole);
        }
    }

    /// No instruction runs on past a label or other code, so junk cannot swallow what follows it.
    pub(super) fn end_words(&mut self) {
        if !self.words.is_empty() {
            self.decode_words(true);
        }
    }

    /// Returns the last instruction that it has added.
    fn decode_words(&mut self, is_all: bool) -> Option<Lowering> {
        let (mut words, mut start, mut last) = (std::mem::take(&mut self.words), 0, None);
        while let rest @ [first, ..] = &words[start..] {
            let decode = |target| self.caches.decodings.of(rest, is_all, target);
            match self.target.map_or(Err(Undecoded::Unknown), decode) {
                Ok(lowering) => {
                    let own = &rest[..lowering.words()];
                    let ends_line = own.iter().position(|word| word.ends_line);
                    let is_whole_line = first.starts_line && ends_line == Some(own.len() - 1);
                    self.add_decoded(&lowering, first.origin, is_whole_line);
                    (start, last) = (start + own.len(), Some(lowering));
                }
                Err(Undecoded::Short) => break,
                Err(Undecoded::Unknown) => {
                    self.mode.marks |= Marks::AFTER_GAP;
                    self.output.push(Event::Bytes {
                        count: Some(4),
                        origin: first.origin,
                        is_word: true,
                    });
                    start += 1;
                }
            }
        }
        words.drain(..start);
        self.words = words;
        last
    }

    fn add_decoded(&mut self, lowering: &Lowering, origin: Origin, is_whole_line: bool) {
        let Some(instruction) = lowering.instruction.clone() else { return };
        self.mode.marks |= Marks::DECODED | Marks::AFTER_DIRECTIVE;
        self.mode.marks.set(Marks::OFF_LINE, !is_whole_line);
        self.add_statement(instruction, lowering.control, origin);
        self.mode.marks |= Marks::AFTER_DIRECTIVE;
    }
}
