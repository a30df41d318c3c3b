//! What is known of each line of the document, kept from one text to the next.

use std::borrow::Cow;
use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{Cancel, Cancelled, Origin, Span};
use amdgpu_syntax::mir::Tokens;
use amdgpu_syntax::{LineCache, LineId};
use foldhash::HashMap;
use rayon::prelude::*;
use ropey::Rope;

use super::fact::{self, Fact, Shape};
use super::meaning::Meaning;
use crate::text::{Change, changed_lines};

/// How many lines are parsed between two looks at the cancel flag.
const BATCH: usize = 16384;
/// Fewer lines than this are lowered sooner than threads start.
const PARALLEL_LINES: usize = 1024;

pub struct Line {
    pub shape: Shape,
    /// In bytes.
    pub indent: u32,
    facts: Box<[Fact]>,
    /// Only once it has been in a function's body.
    pub meaning: Option<Arc<Meaning>>,
}

impl Line {
    fn new(text: &str) -> Self {
        let code = without_indentation(text);
        let (shape, facts) = fact::read(code.trim_end());
        Self { shape, indent: (text.len() - code.len()) as u32, facts: facts.into(), meaning: None }
    }

    pub fn facts(&self) -> &[Fact] {
        &self.facts
    }

    /// Takes a span that counts from the end of the indentation.
    pub fn origin(&self, number: usize, span: Span) -> Origin {
        let span = Span { start: self.indent + span.start, end: self.indent + span.end };
        Origin { line: number as u32, span, ..Origin::default() }
    }

    pub fn needs_meaning(&self, target: Target) -> bool {
        self.shape != Shape::Blank
            && self.meaning.as_ref().is_none_or(|known| known.target != target)
    }
}

fn without_indentation(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{feff}'])
}

#[derive(Default)]
pub struct Lines {
    text: Option<Rope>,
    lines: Vec<Line>,
    syntax: LineCache<Tokens>,
    meanings: HashMap<(LineId, Target), Arc<Meaning>>,
}

impl Lines {
    pub fn all(&self) -> &[Line] {
        &self.lines
    }

    pub fn update(&mut self, text: &Rope) {
        let change = match self.text.replace(text.clone()) {
            Some(old) => changed_lines(&old, text),
            None => Some(Change { old: 0..0, new: 0..text.len_lines() }),
        };
        let Some(Change { old, new }) = change else { return };
        let lines = text.lines_at(new.start).take(new.len());
        let lines: Vec<_> = lines.map(|line| Line::new(&Cow::from(line))).collect();
        self.lines.splice(old, lines);
    }

    /// Gives a meaning to these lines, whose numbers ascend.
    pub fn lower(
        &mut self,
        text: &Rope,
        wanted: &[(usize, Target)],
        cancel: &Cancel,
    ) -> Result<(), Cancelled> {
        for batch in wanted.chunks(BATCH) {
            cancel.check()?;
            if self.syntax.forget_if_full() {
                self.meanings.clear();
            }
            let mut texts: Vec<Cow<'_, str>> = Vec::with_capacity(batch.len());
            for run in batch.chunk_by(|a, b| a.0 + 1 == b.0) {
                texts.extend(text.lines_at(run[0].0).take(run.len()).map(Cow::from));
            }
            let texts: Vec<&str> =
                texts.iter().map(|line| without_indentation(line).trim_end()).collect();
            let ids = self.syntax.parse(&texts);
            let keys = || ids.iter().zip(batch).map(|(&id, &(_, target))| (id, target));
            let new = keys().zip(texts).filter(|(key, _)| !self.meanings.contains_key(key));
            let new: Vec<_> = new.collect::<HashMap<_, _>>().into_iter().collect();
            let lower = |&((id, target), text): &((LineId, Target), &str)| {
                ((id, target), Arc::new(Meaning::new(self.syntax[id].iter(text), target)))
            };
            let new: Vec<_> = match new.len() {
                ..PARALLEL_LINES => new.iter().map(lower).collect(),
                _ => new.par_iter().map(lower).collect(),
            };
            self.meanings.extend(new);
            for (key, &(number, _)) in keys().zip(batch) {
                self.lines[number].meaning = self.meanings.get(&key).cloned();
            }
        }
        Ok(())
    }
}
