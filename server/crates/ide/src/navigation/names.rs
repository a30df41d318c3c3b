//! Where names are defined and used.
//!
//! Uses are found in the text, so those in inactive branches and uncalled macros count too.

use std::ops::Range;

use amdgpu_lower::asm::Directive;
use amdgpu_program::Origin;
use itertools::Itertools;

use super::Occurrence;
use crate::regions::first_directive;
use crate::words::Word;
use crate::{Document, Sort};

pub(crate) fn is_name(word: &Word) -> bool {
    use Sort::*;
    matches!(word.sort, Label | Symbol | Macro | Parameter | Block | VirtualRegister)
}

/// The lines in which a name has its meaning, or `None` if that is all files.
fn scope(document: Document, line: u32, word: &Word) -> Option<Range<u32>> {
    match word.sort {
        Sort::Block | Sort::VirtualRegister => Some(function_lines(document, line)),
        Sort::Parameter => Some(macro_lines(document, line)),
        _ => None,
    }
}

/// From one MIR function's name to that of the next.
pub(crate) fn function_lines(document: Document, line: u32) -> Range<u32> {
    let Some(index) = document.function_at(line) else { return 0..0 };
    let functions = document.snapshot.functions();
    let next = functions.get(index + 1).map_or(document.lines().end, |it| it.origin.line);
    functions[index].origin.line..next
}

/// The outermost macro or `.irp` around a line, since nested ones see its parameters.
fn macro_lines(document: Document, line: u32) -> Range<u32> {
    let (mut depth, mut start) = (0_u32, 0);
    for number in document.lines() {
        match first_directive(&document.line(number)) {
            Some(Directive::Macro | Directive::Repeat(_)) => {
                start = if depth == 0 { number } else { start };
                depth += 1;
            }
            Some(Directive::EndMacro | Directive::EndRepeat) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && number >= line {
            return start..number + 1;
        }
    }
    start..document.lines().end
}

pub(crate) fn occurrences(document: Document, line: u32, word: &Word) -> Vec<Occurrence> {
    let in_file = |file| occurrences_within(document.with_file(file), line, word, 0..u32::MAX);
    match scope(document, line, word) {
        Some(_) => in_file(document.file),
        None => document.snapshot.files().flat_map(|(file, _)| in_file(file)).collect(),
    }
}

/// Those within some lines of this file.
pub(crate) fn occurrences_within(
    document: Document,
    line: u32,
    word: &Word,
    lines: Range<u32>,
) -> Vec<Occurrence> {
    let scope = scope(document, line, word).unwrap_or(document.lines());
    let words = document.words_like(word, lines.start.max(scope.start)..lines.end.min(scope.end));
    let occurrence = |(line, word): (u32, Word)| Occurrence {
        at: document.origin(line, word.span),
        is_write: word.defines,
    };
    words.into_iter().map(occurrence).collect()
}

pub(crate) fn definitions(document: Document, line: u32, word: &Word) -> Vec<Origin> {
    if let Some(found) = numeric_label(document, line, word) {
        return Vec::from_iter(found);
    }
    let is_global = matches!(word.sort, Sort::Label | Sort::Symbol | Sort::Macro);
    let assembled = defining(document, line, &word.text, word.sort == Sort::Macro);
    if is_global && !assembled.is_empty() {
        return assembled;
    }
    let written = occurrences(document, line, word).into_iter();
    written.filter(|it| it.is_write).map(|it| it.at).collect()
}

/// The assembled definition that is in force at a line. Where that is not clear, all of them.
pub(crate) fn defining(document: Document, line: u32, name: &str, is_macro: bool) -> Vec<Origin> {
    let all = document.definitions();
    let named =
        all.filter(|it| **it.name == *name && (Sort::of(it.kind) == Sort::Macro) == is_macro);
    let origins = named.map(|it| it.origin);
    let before = origins.clone().rfind(|&at| document.line_of(at).is_some_and(|it| it <= line));
    before.map_or_else(|| origins.unique_by(|at| (at.file, at.line)).collect(), |at| vec![at])
}

/// `None` unless the word is like `1f` or `1b`.
fn numeric_label(document: Document, line: u32, word: &Word) -> Option<Option<Origin>> {
    let number = word.text.strip_suffix(['f', 'b']).filter(|it| it.parse::<u32>().is_ok())?;
    let is_forward = word.text.ends_with('f');
    let lines = amdgpu_check::text::lines_containing(document.text(), &format!("{number}:"));
    let lines = lines.into_iter().filter(|&other| (other > line) == is_forward);
    let mut labels =
        document.words(lines).into_iter().filter(|(_, it)| it.defines && it.text == number);
    let nearest = if is_forward { labels.next() } else { labels.next_back() };
    Some(nearest.map(|(line, label)| document.origin(line, label.span)))
}
