//! What an editor asks about names and lines.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::{FileId, Marks, Origin, Placement, Related, Span};
use amdgpu_syntax::asm::Comments;

use super::print;
use crate::Lowered;

/// How many lines above inline assembly are searched for its `.loc`.
const LOCATION_REACH: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub(super) definitions: Vec<(Arc<Definitions>, Placement)>,
    /// The lines that a condition skips, outside macros and repeats.
    pub inactive: Vec<(FileId, Range<u32>)>,
    /// The quoted name of each `.include`, and its file.
    pub includes: Vec<(Origin, FileId)>,
    /// The source files that `.file` numbers.
    pub sources: Vec<(u32, Arc<str>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition<Name = Arc<str>> {
    pub name: Name,
    /// Spans the name.
    pub origin: Origin,
    pub kind: DefinitionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Label,
    Symbol {
        value: Option<i64>,
    },
    /// It ends this many lines below its name.
    Macro {
        more_lines: u32,
    },
}

/// Those of one segment.
#[derive(Debug, Default)]
pub struct Definitions {
    pub(super) all: Vec<Definition>,
    /// The indices of those that no macro, repeat or include gave. They are often very few.
    unexpanded: Vec<usize>,
}

impl From<Vec<Definition>> for Definitions {
    fn from(all: Vec<Definition>) -> Self {
        let unexpanded = (0..all.len()).filter(|&at| all[at].origin.expansion.is_none()).collect();
        Self { all, unexpanded }
    }
}

impl Definition {
    fn placed(&self, placement: &Placement) -> Definition<&Arc<str>> {
        Definition { name: &self.name, origin: placement.place(self.origin), kind: self.kind }
    }
}

impl Index {
    /// Labels, symbols and macros, in the order in which the assembler meets them. Of the assignments to a symbol
    /// within one macro call or repeat, only the last is here.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = Definition<&Arc<str>>> + Clone {
        self.definitions
            .iter()
            .flat_map(|(part, placement)| part.all.iter().map(|it| it.placed(placement)))
    }

    /// Those that no macro, repeat or include gave.
    pub fn unexpanded_definitions(&self) -> impl Iterator<Item = Definition<&Arc<str>>> {
        self.definitions.iter().flat_map(|(part, placement)| {
            part.unexpanded.iter().map(|&at| part.all[at].placed(placement))
        })
    }
}

impl Lowered {
    /// The last assignment on or above this line, or else the first of all.
    pub fn symbol_value(&self, name: &str, file: FileId, line: u32) -> Option<i64> {
        let assignments = self.index.definitions().filter(|it| **it.name == *name);
        let place = |at| self.program.expansions.chain(at).filter(|at| at.file == file).last();
        let above =
            assignments.clone().rfind(|it| place(it.origin).is_some_and(|at| at.line <= line));
        match above.or(assignments.clone().next())?.kind {
            DefinitionKind::Symbol { value } => value,
            _ => None,
        }
    }

    /// The instructions that the macro call or repeat on this line gives when it first runs.
    pub fn expansion_at(&self, file: FileId, line: u32) -> Vec<String> {
        let mut calls = self.program.expansions.calls();
        let Some(call) = calls.find(|call| call.file == file && call.line == line) else {
            return Vec::new();
        };
        let statements = self.program.functions.iter().flat_map(|function| {
            function.own_statements().iter().map(|statement| (statement, function.target))
        });
        statements
            .filter(|(statement, _)| {
                self.program.expansions.chain(statement.origin).skip(1).any(|at| at == call)
            })
            .map(|(statement, target)| print::instruction(&statement.instruction, target, &[]))
            .collect()
    }

    /// For inline assembly in a compiler's output, the `.loc` that names its source line.
    pub fn inline_source(&self, at: Origin) -> Option<Related> {
        // Only here does a `.loc` name what the user wrote, and not what the compiler made of it.
        let functions = &self.program.functions;
        let function =
            functions[..functions.partition_point(|it| it.origin.line <= at.line)].last()?;
        let written = function.own_statements();
        let next = written.partition_point(|it| it.origin.line <= at.line);
        written[..next]
            .last()
            .filter(|it| it.origin.line == at.line && it.marks.contains(Marks::INLINE_ASSEMBLY))?;
        let text = &self.files.get(at.file.0 as usize)?.text;
        let lines = text.get_lines_at(at.line as usize)?.reversed().map(String::from);
        let above = lines.zip((0..at.line).rev());
        let mut near =
            above.take(LOCATION_REACH).take_while(|&(_, line)| line > function.origin.line);
        let (written, line) =
            near.find(|(line, _)| line.split_ascii_whitespace().next() == Some(".loc"))?;
        let stripped = Comments::default().strip(&written, |_| ());
        let mut numbers = stripped.code.split_ascii_whitespace().skip(1);
        let (file, source_line) = (numbers.next()?, numbers.next()?);
        let named = self.index.sources.iter().find(|(number, _)| file.parse() == Ok(*number));
        let path = named.map_or_else(|| format!("file {file}"), |(_, name)| name.to_string());
        let span =
            Span { start: stripped.indent, end: stripped.indent + stripped.code.len() as u32 };
        let message = format!("this inline assembly comes from {path}:{source_line}");
        Some(Related { at: Origin { line, span, ..at }, message })
    }
}
