//! What a function's body lowers to, and the bodies that are kept while edits pass them by.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::{Kind, Target};
use amdgpu_program::{
    ControlFlow, Finding, Marks, Origin, Statement, Statements, VirtualRegisters, passes,
};

use super::body::Body;
use super::lines::Line;
use super::meaning::Parsed;
use super::outline::Section;
use super::pages::Pages;
use super::virtuals::Table;
use crate::text::{Change, is_edited, moved};

#[derive(Clone)]
pub struct Code {
    pub statements: Statements,
    pub flow: ControlFlow,
    pub virtual_registers: VirtualRegisters,
    /// A dump shows no calling convention, but only an entry point ends the program.
    pub is_dumped_kernel: bool,
}

impl Code {
    pub fn read(
        lines: &Pages,
        section: &Section,
        target: Target,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let count = section.body.iter().map(Range::len).sum();
        let lines = || section.body.iter().flat_map(|range| lines.range(range.clone()));
        let survey = || {
            let body = Body::read(lines(), findings);
            let table = Table::of_numbered(&body, section);
            (body, table)
        };
        let ((mut body, table), mut statements) =
            passes::both(count, survey, || statements(lines(), count));
        let flow = body.flow(&mut statements, section.is_dump, findings);
        let virtual_registers = table.resolve(&body, &mut statements, section, target, findings);
        let mut kinds = statements.iter().map(|it| it.instruction.opcode().kind());
        let is_dumped_kernel = section.is_dump && kinds.any(|kind| kind == Kind::EndProgram);
        Self { statements: statements.into(), flow, virtual_registers, is_dumped_kernel }
    }
}

/// Without their marks.
fn statements<'a>(lines: impl Iterator<Item = (usize, &'a Line)>, most: usize) -> Vec<Statement> {
    let mut statements = Vec::with_capacity(most);
    lines.for_each(|(number, line)| {
        if let Some(Parsed { instruction, span, .. }) = &line.meaning.parsed {
            let (instruction, origin) = (instruction.clone(), line.origin(number, *span));
            statements.push(Statement { instruction, origin, marks: Marks::empty() });
        }
    });
    statements
}

/// The code of a body in one piece, with statements and no findings, and all else that it came from.
pub struct Kept {
    code: Code,
    /// Its lines when it was read.
    body: Range<usize>,
    target: Target,
    is_dump: bool,
    registers: Vec<(u32, Arc<str>)>,
}

impl Kept {
    pub fn new(code: Code, section: &Section, target: Target) -> Self {
        let registers = section.registers.iter().map(|(id, class, _)| (*id, class.clone()));
        let (body, registers) = (section.body[0].clone(), registers.collect());
        Self { code, body, target, is_dump: section.is_dump, registers }
    }

    /// Takes a section whose body starts where this one now does.
    pub fn fits(&self, section: &Section, target: Target) -> bool {
        let registers = section.registers.iter().map(|(id, class, _)| (id, class));
        matches!(&section.body[..], [body] if body.len() == self.body.len())
            && (self.target, self.is_dump) == (target, section.is_dump)
            && registers.eq(self.registers.iter().map(|(id, class)| (id, class)))
    }

    /// For a body that now starts at this line.
    pub fn code(&self, start: usize) -> Code {
        let (code, shift) = (self.code.clone(), start.wrapping_sub(self.body.start) as u32);
        // It tells the analyses that they have seen this code.
        let fingerprint = code.statements.fingerprint();
        if shift == 0 {
            return code;
        }
        let place = move |it: &Statement| Statement {
            origin: Origin { line: it.origin.line.wrapping_add(shift), ..it.origin },
            ..it.clone()
        };
        let old = code.statements;
        let (count, last) = (old.len(), place(old.last().expect("it has statements")));
        let list = move || old.iter().map(place).collect();
        Code { statements: Statements::deferred(count, last, fingerprint, list), ..code }
    }
}

/// By the line on which each now starts.
pub type KeptBodies = BTreeMap<usize, Kept>;

/// Moves the bodies to their new lines, and drops those that an edit touches.
pub fn follow(bodies: KeptBodies, changes: &[Change]) -> KeptBodies {
    let all = bodies.into_iter();
    let whole = all.filter(|&(start, ref it)| !is_edited(changes, start..start + it.body.len()));
    whole.map(|(start, kept)| (moved(changes, start), kept)).collect()
}
