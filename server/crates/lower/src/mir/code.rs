//! What a function's body lowers to, and the bodies that are kept while edits pass them by.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::{Kind, Target};
use amdgpu_program::{ControlFlow, Finding, Origin, Statement, Statements, VirtualRegisters};

use super::body::Body;
use super::outline::Section;
use super::pages::Pages;
use super::virtuals;
use crate::text::{Change, is_edited, moved};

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
        let mut body = Body::read(lines, &section.body, findings);
        let flow = body.flow(section.is_dump, findings);
        let virtual_registers = virtuals::resolve(&mut body, section, target, findings);
        let mut kinds = body.statements.iter().map(|it| it.instruction.opcode().kind());
        let is_dumped_kernel = section.is_dump && kinds.any(|kind| kind == Kind::EndProgram);
        Self { statements: body.statements.into(), flow, virtual_registers, is_dumped_kernel }
    }
}

/// The code of a body in one piece, with statements and no findings, and all else that it came from.
pub struct Kept {
    code: Arc<Code>,
    /// Its lines when it was read.
    body: Range<usize>,
    target: Target,
    is_dump: bool,
    registers: Vec<(u32, Arc<str>)>,
}

impl Kept {
    pub fn new(code: Code, section: &Section, target: Target) -> Self {
        let registers = section.registers.iter().map(|(id, class, _)| (*id, class.clone()));
        let (code, body, registers) = (code.into(), section.body[0].clone(), registers.collect());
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
        let place = move |it: &Statement| Statement {
            origin: Origin { line: it.origin.line.wrapping_add(shift), ..it.origin },
            ..it.clone()
        };
        let Code { statements, flow, virtual_registers, is_dumped_kernel } = &*self.code;
        let last = place(statements.last().expect("it has statements"));
        let list = move || code.statements.iter().map(place).collect();
        Code {
            statements: Statements::deferred(
                statements.len(),
                last,
                statements.fingerprint(),
                list,
            ),
            flow: flow.clone(),
            virtual_registers: virtual_registers.clone(),
            is_dumped_kernel: *is_dumped_kernel,
        }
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
