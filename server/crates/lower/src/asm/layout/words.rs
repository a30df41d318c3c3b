//! Decodes instructions that are written as `.long` words, where a disassembler may be run.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{Instruction, Origin};
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::asm::control::Control;
use crate::asm::expand::{Caches, Decoded, Event, Note, Output};
use crate::text::split_lines;
use crate::{Disassembler, Files};

/// Between runs of words, so that junk at the end of one cannot swallow the start of the next.
/// It is `s_nop 0` on every processor.
const SEPARATOR: [u32; 4] = [0xbf80_0000; 4];

/// Fewer words are decoded sooner than llvm-objdump starts a second time.
const MANY_WORDS: usize = if cfg!(test) { 1 } else { 4096 };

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
    let Some(disassembler) = files.disassembler() else {
        return undecoded("`amdgpu-analyzer check` decodes them with llvm-objdump".into());
    };
    let mut decoder = Decoder { caches, target, disassembler };
    let count: usize = outputs.iter().map(|output| output.words.len()).sum();
    // Lines out of their order can be junk, on which llvm-objdump may even crash.
    let by_lines = (count >= MANY_WORDS).then(|| decoder.by_lines(outputs)).flatten();
    let words = by_lines.map_or_else(|| decoder.by_runs(outputs), Ok);
    let cause = format!("llvm-objdump finds no {} instruction here", target.processor.name());
    words.map_or_else(|error| undecoded(error.to_string()), |words| Decoding { words, cause })
}

struct Decoder<'a> {
    caches: &'a mut Caches,
    target: Target,
    disassembler: Disassembler,
}

impl Decoder<'_> {
    /// Mostly each line holds whole instructions, and few lines differ. `None` if one does not.
    fn by_lines(&mut self, outputs: &[&Output]) -> Option<Vec<Word>> {
        let (mut code, mut distinct, mut places) = (Vec::new(), Vec::new(), HashMap::default());
        let lines = outputs.iter().flat_map(|output| output.words.chunk_by(|a, b| a.1 == b.1));
        let place = |line: &[(u32, Origin)]| {
            let words: SmallVec<[u32; 4]> = line.iter().map(|&(word, _)| word).collect();
            let index = *places.entry(words).or_insert_with_key(|words| {
                distinct.push(code.len()..code.len() + words.len());
                code.extend_from_slice(words);
                distinct.len() - 1
            });
            distinct[index].clone()
        };
        let lines: Vec<_> = lines.map(place).collect();
        let words = self.decode(&code, &distinct).ok()?;
        let is_whole = !words.iter().any(|word| matches!(word, Word::Data));
        is_whole.then(|| lines.into_iter().flat_map(|line| &words[line]).cloned().collect())
    }

    fn by_runs(&mut self, outputs: &[&Output]) -> io::Result<Vec<Word>> {
        let mut code = Vec::new();
        let place = |run: Vec<u32>| {
            let place = code.len()..code.len() + run.len();
            code.extend(run.into_iter().chain(SEPARATOR));
            place
        };
        let runs: Vec<_> = runs(outputs).into_iter().map(place).collect();
        self.decode(&code, &runs)
    }

    /// The words of these parts of the code. No instruction may reach past the end of its part.
    fn decode(&mut self, code: &[u32], parts: &[Range<usize>]) -> io::Result<Vec<Word>> {
        let bytes: Vec<u8> = code.iter().flat_map(|word| word.to_le_bytes()).collect();
        let listing = (self.disassembler)(&bytes, self.target)?;
        let (texts, starts): (Vec<_>, Vec<_>) = split_lines(&listing).filter_map(listed).unzip();
        let mut starting: HashMap<_, _> =
            starts.into_iter().zip(self.caches.lower_plain(&texts, self.target)).collect();
        let mut words = Vec::with_capacity(code.len());
        for part in parts {
            let mut at = part.start;
            while at < part.end {
                let fits = |(it, _): &Decoded| usize::from(it.size()) <= 4 * (part.end - at);
                let (word, count) = match starting.remove(&at).flatten().filter(fits) {
                    Some((instruction, control)) => {
                        let count = usize::from(instruction.size() / 4).max(1);
                        (Word::Start(instruction, control), count)
                    }
                    None => (Word::Data, 1),
                };
                words.push(word);
                words.resize(words.len() + count - 1, Word::Continuation);
                at += count;
            }
        }
        Ok(words)
    }
}

/// An instruction's text, and the word at which it starts.
fn listed(line: &str) -> Option<(&str, usize)> {
    let (text, comment) = line.split_at(memchr::memchr(b'/', line.as_bytes())?);
    let Note::Address { address, .. } = Note::in_comment(comment)? else { return None };
    Some((text.trim_ascii(), address as usize / 4)).filter(|(text, _)| !text.starts_with('.'))
}
