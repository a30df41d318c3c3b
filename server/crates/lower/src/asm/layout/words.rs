//! Decodes instructions that are written as `.long` words, where a disassembler may be run.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::Instruction;

use crate::Files;
use crate::asm::control::Control;
use crate::asm::expand::{Caches, Event, Note, Output};
use crate::text::split_lines;

/// Between runs of words, so that junk at the end of one cannot swallow the start of the next.
/// It is `s_nop 0` on every processor.
const SEPARATOR: [u32; 4] = [0xbf80_0000; 4];

pub enum Piece<'a> {
    Instruction(Arc<Instruction>, Option<Control>),
    Data { words: usize, cause: &'a str },
}

/// Words are numbered through the whole expansion.
pub struct Decoding {
    /// Empty if nothing was decoded.
    words: Vec<Word>,
    cause: String,
}

#[derive(Clone)]
enum Word {
    Start(Arc<Instruction>, Option<Control>),
    Continuation,
    Data,
}

impl Decoding {
    /// Each with the word at which it starts.
    pub fn pieces(&self, words: Range<usize>) -> impl Iterator<Item = (usize, Piece<'_>)> {
        let data = |words| Piece::Data { words, cause: &self.cause };
        let whole = self.words.is_empty().then(|| (words.start, data(words.len())));
        let decoded = self.words.get(words.clone()).unwrap_or_default().iter().zip(words);
        whole.into_iter().chain(decoded.filter_map(move |(word, index)| match word {
            Word::Start(instruction, control) => {
                Some((index, Piece::Instruction(instruction.clone(), *control)))
            }
            Word::Continuation => None,
            Word::Data => Some((index, data(1))),
        }))
    }
}

/// Words with no statement or other data between them.
fn runs(outputs: &[&Output]) -> Vec<Vec<u32>> {
    let (mut runs, mut statements, mut last) = (Vec::<Vec<u32>>::new(), 0, None);
    for output in outputs {
        for (at, event) in &output.events {
            match event {
                Event::Words(range) => {
                    let at = Some(statements + *at as usize);
                    if std::mem::replace(&mut last, at) != at {
                        runs.push(Vec::new());
                    }
                    let words = &output.words[range.start as usize..range.end as usize];
                    runs.iter_mut()
                        .rev()
                        .take(1)
                        .for_each(|run| run.extend(words.iter().map(|it| it.0)));
                }
                Event::Bytes { .. } | Event::Align(_) | Event::Unread => last = None,
                _ => {}
            }
        }
        statements += output.statements.len();
    }
    runs
}

pub fn decode(
    outputs: &[&Output],
    caches: &mut Caches,
    target: Option<Target>,
    files: &dyn Files,
) -> Decoding {
    let undecoded = |cause: String| Decoding { words: Vec::new(), cause };
    let Some(target) = target.filter(|_| outputs.iter().any(|output| !output.words.is_empty()))
    else {
        return undecoded(String::new());
    };
    let runs = runs(outputs);
    let separated = runs.iter().flat_map(|run| run.iter().chain(&SEPARATOR));
    let code: Vec<u8> = separated.flat_map(|word| word.to_le_bytes()).collect();
    let listing = match files.disassemble(&code, target) {
        Some(Ok(listing)) => listing,
        Some(Err(error)) => return undecoded(error.to_string()),
        None => return undecoded("`amdgpu-analyzer check` decodes them with llvm-objdump".into()),
    };
    let (texts, starts): (Vec<_>, Vec<_>) = split_lines(&listing).filter_map(listed).unzip();
    let mut starting = vec![None; code.len() / 4];
    for (start, decoded) in starts.into_iter().zip(caches.lower_plain(&texts, target)) {
        starting.iter_mut().skip(start).take(1).for_each(|slot| slot.clone_from(&decoded));
    }
    let (mut words, mut rest) = (Vec::with_capacity(starting.len()), &mut starting[..]);
    for run in &runs {
        let (first, end) = (words.len(), words.len() + run.len());
        while words.len() < end {
            let left = end - words.len();
            match rest[words.len() - first].take().filter(|it| usize::from(it.0.size()) <= 4 * left)
            {
                Some((instruction, control)) => {
                    let next = words.len() + usize::from(instruction.size() / 4).max(1);
                    words.push(Word::Start(instruction, control));
                    words.resize(next, Word::Continuation);
                }
                None => words.push(Word::Data),
            }
        }
        rest = &mut rest[run.len() + SEPARATOR.len()..];
    }
    let cause = format!("llvm-objdump finds no {} instruction here", target.processor.name());
    Decoding { words, cause }
}

/// An instruction's text, and the word at which it starts.
fn listed(line: &str) -> Option<(&str, usize)> {
    let (text, comment) = line.split_at(memchr::memchr(b'/', line.as_bytes())?);
    let Note::Address { address, .. } = Note::in_comment(comment)? else { return None };
    Some((text.trim_ascii(), address as usize / 4)).filter(|(text, _)| !text.starts_with('.'))
}
