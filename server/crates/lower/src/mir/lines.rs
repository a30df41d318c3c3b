//! What is known of each line of the document, kept from one text to the next.

use amdgpu_isa::Target;
use amdgpu_program::{Cancel, Cancelled, Origin, Span};
use amdgpu_syntax::mir::Parser;
use foldhash::HashMap;
use rayon::prelude::*;

use super::fact::{self, Fact, Shape};
use super::meaning::Meaning;
use super::pages::Pages;
use crate::text::Text;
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
    pub fn new(text: &str) -> Self {
        let code = without_indentation(text);
        let (shape, facts) = fact::read(code.trim_end());
        let facts = (!facts.is_empty()).then(|| Box::new(facts.into()));
        let indent = (text.len() - code.len()) as u32;
        Self { shape, indent, facts, meaning: Meaning::default(), target: None }
    }

    fn take(&mut self) -> Self {
        Self { facts: self.facts.take(), meaning: std::mem::take(&mut self.meaning), ..*self }
    }

    pub fn facts(&self) -> &[Fact] {
        self.facts.as_deref().map_or(&[], Box::as_ref)
    }

    /// Any other line within a body only continues it.
    pub fn is_landmark(&self) -> bool {
        self.facts.is_some()
            || matches!(self.shape, Shape::Marker | Shape::DumpGap | Shape::DumpStart | Shape::Key)
    }

    /// Takes a span that counts from the end of the indentation.
    pub fn origin(&self, number: usize, span: Span) -> Origin {
        let span = Span { start: self.indent + span.start, end: self.indent + span.end };
        Origin { line: number as u32, span, ..Origin::default() }
    }

    /// Whether it could carry its meaning over from another target. One that recurs is lowered once for all its like.
    fn retarget(&mut self, to: Target) -> bool {
        let from = self.target.filter(|_| !recurs(&self.meaning));
        let Some(meaning) = from.and_then(|from| self.meaning.retarget(from, to)) else {
            return false;
        };
        (self.meaning, self.target) = (meaning, Some(to));
        true
    }

    pub fn needs_meaning(&self, target: Target) -> bool {
        self.shape != Shape::Blank && self.target != Some(target)
    }
}

/// A line with a virtual register seldom comes twice, so its text is not worth keeping.
fn recurs(meaning: &Meaning) -> bool {
    meaning.parsed.as_ref().is_none_or(|it| it.virtuals.is_empty())
}

fn without_indentation(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\u{feff}'])
}

#[derive(Default)]
pub struct Lines {
    text: Option<Text>,
    lines: Pages,
    syntax: Parser,
    meanings: HashMap<Target, HashMap<Box<str>, Meaning>>,
}

impl Lines {
    pub fn all(&self) -> &Pages {
        &self.lines
    }

    pub fn update(&mut self, text: &Text) -> Vec<Change> {
        let before = self.text.replace(text.clone());
        let changes = match &before {
            Some(before) => changed_lines(before, text),
            None => vec![Change { old: 0..0, new: 0..text.len_lines() }],
        };
        let before = before.unwrap_or_default();
        let mut pieces = changes.clone().into_iter().flat_map(pieces).peekable();
        while let Some(first) = pieces.next() {
            let (old, new) = (first.old.start, first.new.start);
            let is_near = |it: &Change| it.old.end - old <= BATCH && it.new.end - new <= BATCH;
            let near = std::iter::from_fn(|| pieces.next_if(is_near));
            self.replace(&Vec::from_iter(std::iter::once(first).chain(near)), &before, text);
        }
        changes
    }

    /// Takes changes that lie close together. Those above them have been made.
    fn replace(&mut self, changes: &[Change], before: &Text, text: &Text) {
        let (first, last) = (&changes[0], &changes[changes.len() - 1]);
        let (old, new) = (first.old.start..last.old.end, first.new.start..last.new.end);
        let mut old_lines = self.lines.remove(new.start..new.start + old.len());
        // Lines with virtual registers are not among `meanings`, so those that have only moved are taken along.
        let is_rare = |&at: &usize| !recurs(&old_lines[at].meaning);
        let gone = changes.iter().flat_map(|it| it.old.clone()).map(|number| number - old.start);
        let rare: Vec<_> = gone.filter(is_rare).collect();
        let old_text =
            if rare.is_empty() { String::new() } else { copy_lines(before, old.clone()) };
        let old_texts: Vec<_> = split_lines(&old_text).collect();
        let mut rare: HashMap<_, _> = rare.into_iter().map(|at| (old_texts[at], at)).collect();

        let new_text = copy_lines(text, new.clone());
        // The text's last line has no end, and may be empty.
        let mut texts = split_lines(&new_text).chain([""]);
        let (mut lines, mut done) = (Vec::with_capacity(new.len()), 0);
        for change in changes {
            let kept = old_lines[done..change.old.start - old.start].iter_mut();
            lines.extend(kept.zip(&mut texts).map(|(line, _)| line.take()));
            let line = |text| match rare.remove(text) {
                Some(at) => old_lines[at].take(),
                None => Line::new(text),
            };
            lines.extend(texts.by_ref().take(change.new.len()).map(line));
            done = change.old.end - old.start;
        }
        self.lines.insert(new.start, lines);
    }

    /// Gives a meaning to these lines, whose numbers ascend.
    pub fn lower(
        &mut self,
        text: &Text,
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
            let (target, numbers) = (batch[0].1, batch.iter().map(|&(number, _)| number));
            let numbers: Vec<_> =
                numbers.filter(|&it| !self.lines.get_mut(it).retarget(target)).collect();
            let runs = numbers.chunk_by(|a, b| a + 1 == *b);
            let runs: Vec<_> =
                runs.map(|run| copy_lines(text, run[0]..run[0] + run.len())).collect();
            let texts = runs.iter().flat_map(|run| split_lines(run));
            let texts = texts.map(|line| without_indentation(line).trim_end());
            self.lower_batch(numbers.iter().copied().zip(texts), target);
        }
        Ok(())
    }

    fn lower_batch<'a>(&mut self, lines: impl Iterator<Item = (usize, &'a str)>, target: Target) {
        let known = self.meanings.entry(target).or_default();
        let (mut new, mut positions, mut waiting) = (Vec::new(), HashMap::default(), Vec::new());
        for (number, text) in lines {
            self.lines.get_mut(number).target = Some(target);
            if let Some(meaning) = known.get(text) {
                self.lines.get_mut(number).meaning = meaning.clone();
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
            self.lines.get_mut(number).meaning = meanings[position].clone();
        }
        let kept = new.into_iter().zip(meanings).filter(|(_, meaning)| recurs(meaning));
        known.extend(kept.map(|(text, meaning)| (text.into(), meaning)));
    }
}

/// Cuts a change into those of at most [`BATCH`] lines.
fn pieces(Change { old, new }: Change) -> impl Iterator<Item = Change> {
    (0..old.len().max(new.len())).step_by(BATCH).map(move |offset| {
        let [old, new] = [&old, &new]
            .map(|all| all.end.min(all.start + offset)..all.end.min(all.start + offset + BATCH));
        Change { old, new }
    })
}
