//! What is known of each line of the document, kept from one text to the next.

use amdgpu_isa::Target;
use amdgpu_program::{Cancel, Cancelled, Origin, Span};
use amdgpu_syntax::mir::Parser;
use foldhash::HashMap;
use rayon::prelude::*;
use ropey::Rope;

use super::fact::{self, Fact, Shape};
use super::meaning::Meaning;
use crate::text::{Change, changed_lines, copy_lines, split_lines};

/// How many lines are parsed between two looks at the cancel flag.
const BATCH: usize = 4096;
/// Fewer lines than this are lowered sooner than threads start.
const PARALLEL_LINES: usize = 1024;

pub struct Line {
    pub shape: Shape,
    /// In bytes.
    pub indent: u32,
    /// Few lines have any, so they take one word here.
    facts: Option<Box<Box<[Fact]>>>,
    /// Empty until it has been in a function's body.
    pub meaning: Meaning,
    /// The target for which it has that meaning.
    target: Option<Target>,
}

impl Line {
    fn new(text: &str) -> Self {
        let code = without_indentation(text);
        let (shape, facts) = fact::read(code.trim_end());
        let facts = (!facts.is_empty()).then(|| Box::new(facts.into()));
        let indent = (text.len() - code.len()) as u32;
        Self { shape, indent, facts, meaning: Meaning::default(), target: None }
    }

    pub fn facts(&self) -> &[Fact] {
        self.facts.as_deref().map_or(&[], Box::as_ref)
    }

    /// Takes a span that counts from the end of the indentation.
    pub fn origin(&self, number: usize, span: Span) -> Origin {
        let span = Span { start: self.indent + span.start, end: self.indent + span.end };
        Origin { line: number as u32, span, ..Origin::default() }
    }

    pub fn needs_meaning(&self, target: Target) -> bool {
        self.shape != Shape::Blank && self.target != Some(target)
    }
}

fn without_indentation(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{feff}'])
}

#[derive(Default)]
pub struct Lines {
    text: Option<Rope>,
    lines: Vec<Line>,
    syntax: Parser,
    meanings: HashMap<Target, HashMap<Box<str>, Meaning>>,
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
        self.lines.splice(old, new.clone().map(|_| Line::new("")));
        for start in new.clone().step_by(BATCH) {
            let batch = start..new.end.min(start + BATCH);
            let texts = copy_lines(text, batch.clone());
            for (line, text) in self.lines[batch].iter_mut().zip(split_lines(&texts)) {
                *line = Line::new(text);
            }
        }
    }

    /// Gives a meaning to these lines, whose numbers ascend.
    pub fn lower(
        &mut self,
        text: &Rope,
        wanted: &[(usize, Target)],
        cancel: &Cancel,
    ) -> Result<(), Cancelled> {
        // What no line uses any more is kept for a while, since an undo may bring it back.
        if self.meanings.values().map(HashMap::len).sum::<usize>() > 2 * self.lines.len() {
            for known in self.meanings.values_mut() {
                known.retain(|_, meaning| meaning.is_shared());
            }
        }
        for batch in wanted.chunk_by(|a, b| a.1 == b.1).flat_map(|lines| lines.chunks(BATCH)) {
            cancel.check()?;
            let runs = batch.chunk_by(|a, b| a.0 + 1 == b.0);
            let runs: Vec<_> =
                runs.map(|run| copy_lines(text, run[0].0..run[0].0 + run.len())).collect();
            let texts = runs.iter().flat_map(|run| split_lines(run));
            let texts = texts.map(|line| without_indentation(line).trim_end());
            self.lower_batch(batch.iter().map(|&(number, _)| number).zip(texts), batch[0].1);
        }
        Ok(())
    }

    fn lower_batch<'a>(&mut self, lines: impl Iterator<Item = (usize, &'a str)>, target: Target) {
        let known = self.meanings.entry(target).or_default();
        let (mut new, mut positions, mut waiting) = (Vec::new(), HashMap::default(), Vec::new());
        for (number, text) in lines {
            self.lines[number].target = Some(target);
            if let Some(meaning) = known.get(text) {
                self.lines[number].meaning = meaning.clone();
            } else {
                let position = *positions.entry(text).or_insert(new.len());
                new.extend((position == new.len()).then_some(text));
                waiting.push((number, position));
            }
        }
        let tokens = self.syntax.parse(&new);
        let lower = |position: usize| Meaning::new(tokens[position].iter(new[position]), target);
        let meanings: Vec<_> = match new.len() {
            ..PARALLEL_LINES => (0..new.len()).map(lower).collect(),
            _ => (0..new.len()).into_par_iter().map(lower).collect(),
        };
        for (number, position) in waiting {
            self.lines[number].meaning = meanings[position].clone();
        }
        // A line with a virtual register seldom comes twice, so its text is not worth keeping.
        let recurs =
            |meaning: &Meaning| meaning.parsed.as_ref().is_none_or(|it| it.virtuals.is_empty());
        let kept = new.into_iter().zip(meanings).filter(|(_, meaning)| recurs(meaning));
        known.extend(kept.map(|(text, meaning)| (text.into(), meaning)));
    }
}
