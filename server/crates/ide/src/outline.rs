//! The functions, labels, blocks, symbols and macros of a file.

use std::ops::Range;

use amdgpu_check::text;
use amdgpu_lower::asm::DefinitionKind;
use amdgpu_program::{Origin, Span};
use itertools::{Either, Itertools};

use crate::{Document, Sort};

#[derive(Debug)]
pub struct Symbol {
    /// Never empty.
    pub name: String,
    pub sort: Sort,
    /// Its name, within `lines`.
    pub at: Origin,
    pub lines: Range<u32>,
    pub children: Vec<Symbol>,
}

impl Symbol {
    fn new(name: &str, sort: Sort, at: Origin) -> Self {
        let name = if name.trim().is_empty() { "(unnamed)" } else { name }.to_owned();
        Self { name, sort, at, lines: at.line..at.line + 1, children: Vec::new() }
    }
}

/// In source order. A function holds its labels or blocks, each of which runs to the next.
pub fn outline(document: Document) -> Vec<Symbol> {
    let inner =
        if document.is_mir() { blocks(document, document.lines()) } else { names(document) };
    nested(document, inner)
}

fn nested(document: Document, inner: Vec<Symbol>) -> Vec<Symbol> {
    let mut functions = functions(document);
    let mut all = Vec::new();
    for symbol in inner {
        let owner = functions.partition_point(|function| function.lines.start <= symbol.at.line);
        let owner = functions[..owner].last_mut().filter(|it| it.lines.contains(&symbol.at.line));
        match owner.filter(|_| matches!(symbol.sort, Sort::Label | Sort::Block)) {
            Some(function) if function.name == symbol.name => {}
            Some(function) => {
                if let Some(previous) = function.children.last_mut() {
                    previous.lines.end = symbol.at.line.max(previous.lines.start + 1);
                }
                function
                    .children
                    .push(Symbol { lines: symbol.at.line..function.lines.end, ..symbol });
            }
            None => all.push(symbol),
        }
    }
    all.extend(functions);
    all.sort_by_key(|symbol| symbol.at.line);
    all
}

/// The symbols of the document and its includes whose names hold the letters of the query in order.
pub fn search(document: Document, query: &str) -> Vec<Symbol> {
    let files = document.snapshot.files().map(|(file, _)| document.with_file(file));
    let all = files.flat_map(|file| nested(file, names(file))).flat_map(|mut symbol| {
        let children = std::mem::take(&mut symbol.children);
        std::iter::once(symbol).chain(children)
    });
    all.filter(|it| crate::completion::rank(query, &it.name).is_some()).collect()
}

fn functions(document: Document) -> Vec<Symbol> {
    let symbols = document.snapshot.functions().iter().filter_map(|function| {
        let lines = document.extent(function)?;
        let named =
            document.snapshot.chain(function.origin).filter(|at| at.file == document.file).last();
        let at = named.unwrap_or(document.origin(lines.start, Span::default()));
        Some(Symbol { lines, ..Symbol::new(&function.name, Sort::Function, at) })
    });
    symbols.sorted_by_key(|symbol| symbol.lines.start).collect()
}

/// The first definition of each name, but for those that macros and repeats make.
fn names(document: Document) -> Vec<Symbol> {
    // Without includes, whatever is expanded comes from another line.
    let all = match document.snapshot.files().count() {
        1 => Either::Left(document.snapshot.lowered.index.unexpanded_definitions()),
        _ => Either::Right(document.definitions()),
    };
    let is_written = |at: Origin| at.file == document.file && document.line_of(at) == Some(at.line);
    let own = all.filter(|it| is_written(it.origin));
    let symbols =
        own.unique_by(|it| (it.name, Sort::of(it.kind) == Sort::Macro)).map(|definition| {
            let mut symbol =
                Symbol::new(definition.name, Sort::of(definition.kind), definition.origin);
            if let DefinitionKind::Macro { more_lines } = definition.kind {
                symbol.lines.end += more_lines;
            }
            symbol
        });
    symbols.sorted_by_key(|symbol| symbol.at.line).collect()
}

pub(crate) fn blocks(document: Document, within: Range<u32>) -> Vec<Symbol> {
    let lines = document.search(|searches| {
        searches.blocks.lines(document.text(), |text| text::lines_containing(text, "bb.")).to_vec()
    });
    let lines = lines
        .into_iter()
        .filter(|line| within.contains(line) && !document.line(*line).contains("%bb."));
    let labels =
        document.words(lines).into_iter().filter(|(_, it)| it.sort == Sort::Block && it.defines);
    labels
        .map(|(line, it)| Symbol::new(&it.text, Sort::Block, document.origin(line, it.span)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{asm, mir};

    fn shown(symbols: &[Symbol]) -> String {
        let one = |it: &Symbol| {
            format!("{} {:?} {:?} [{}]", it.name, it.sort, it.lines, shown(&it.children))
        };
        symbols.iter().map(one).join(", ").replace(" []", "")
    }

    #[test]
    fn labels_nest_in_their_function_and_macros_hide_theirs() {
        let text = ".set n, 1\n.set n, 2\n.macro m\n.Lin\\@:\n.endm\n.globl k\nk:\nm\n.La:\ns_nop 0\n.Lb:\ns_endpgm";
        assert_eq!(
            shown(&outline(asm("gfx942", text).document())),
            "n Symbol 0..1, m Macro 2..5, k Function 6..12 [.La Label 8..10, .Lb Label 10..12]"
        );
    }

    #[test]
    fn mir_functions_hold_blocks() {
        let fixture = mir("gfx942", "S_BRANCH %bb.1\nbb.1.exit:\nS_ENDPGM 0");
        assert_eq!(
            shown(&outline(fixture.document())),
            "f Function 1..7 [bb.0 Block 3..5, bb.1 Block 5..7]"
        );
    }
}
