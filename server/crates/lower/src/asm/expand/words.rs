//! Instructions that are written as `.long` words.

use std::sync::Arc;

use amdgpu_isa::{Encoding, Target};
use amdgpu_program::{Marks, Origin};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::instructions::Lowering;
use super::{Event, Expander, Parsed, SourceLine};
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

pub type Code = SmallVec<[u32; Encoding::MOST_WORDS]>;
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

/// The words of a `.long` or `.quad` line with these values.
pub fn words_of(values: impl Iterator<Item = i64>, size: u8) -> Code {
    let halves = values.map(|value| [value as u32, (value >> 32) as u32]);
    halves.flat_map(|halves| halves.into_iter().take(usize::from(size) / 4)).collect()
}

impl Lowering {
    /// Has an instruction if the line holds exactly one, and names no symbol.
    pub fn of_words(parsed: &Parsed, size: u8, target: Target) -> Self {
        let whole = || {
            let operands = parsed.line.operands().ok()?;
            let values = operands.iter().map(|it| it.evaluate(&mut |_: &str| None).ok());
            let values: SmallVec<[_; 4]> = values.collect::<Option<_>>()?;
            let words = Some(words_of(values.into_iter(), size)).filter(|it| !it.is_empty())?;
            let instruction = instruction::decode(&words, false, target).ok()?;
            Some(Self::of(Arc::new(instruction))).filter(|it| it.words() == words.len())
        };
        whole().unwrap_or_default()
    }
}

impl Expander<'_> {
    /// Whether the line is one instruction wherever it stands, which it then adds.
    pub(super) fn add_whole_words(&mut self, source: &SourceLine, size: u8) -> bool {
        let is_ready = self.words.is_empty() && self.mode.sections.in_code();
        let Some(target) = self.target.filter(|_| is_ready && self.printed.is_none()) else {
            return false;
        };
        let parsed = &source.parsed;
        let lowering = parsed.lowering.get_or_init(|| Lowering::of_words(parsed, size, target));
        self.add_decoded(lowering, self.origin(source), true);
        lowering.instruction.is_some()
    }

    pub(super) fn add_words(&mut self, source: &SourceLine, values: &[u32]) {
        let origin = self.origin(source);
        self.budget.spent += values.len() as u64 * u64::from(self.context.in_body);
        self.words.extend(values.iter().enumerate().map(|(index, &value)| Word {
            value,
            origin,
            starts_line: index == 0,
            ends_line: index + 1 == values.len(),
        }));
        self.decode_words(false);
    }

    /// No instruction runs on past a label or other code, so junk cannot swallow what follows it.
    pub(super) fn end_words(&mut self) {
        if !self.words.is_empty() {
            self.decode_words(true);
        }
    }

    fn decode_words(&mut self, is_all: bool) {
        let (mut words, mut start) = (std::mem::take(&mut self.words), 0);
        while let rest @ [first, ..] = &words[start..] {
            let decode = |target| self.caches.decodings.of(rest, is_all, target);
            match self.target.map_or(Err(Undecoded::Unknown), decode) {
                Ok(lowering) => {
                    let own = &rest[..lowering.words()];
                    let ends_line = own.iter().position(|word| word.ends_line);
                    let is_whole_line = first.starts_line && ends_line == Some(own.len() - 1);
                    self.add_decoded(&lowering, first.origin, is_whole_line);
                    start += own.len();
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
    }

    #[inline]
    pub(super) fn add_decoded(&mut self, lowering: &Lowering, origin: Origin, is_whole_line: bool) {
        let Some(instruction) = lowering.instruction.clone() else { return };
        let off_line = if is_whole_line { Marks::empty() } else { Marks::OFF_LINE };
        self.mode.marks |= Marks::DECODED | Marks::AFTER_DIRECTIVE | off_line;
        self.add_statement(instruction, lowering.control, origin);
        self.mode.marks |= Marks::AFTER_DIRECTIVE;
    }
}
