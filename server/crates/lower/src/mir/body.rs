//! Joins the lines of a body into statements and blocks.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::Class;
use amdgpu_program::{ControlFlow, Finding, Marks, Origin, Statement, Value};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::lines::Line;
use super::meaning::{BlockName, Item, Parsed};
use super::rules::{INVALID, UNDEFINED_BLOCK};

#[derive(Default)]
pub struct Body<'a> {
    pub statements: Vec<Statement>,
    /// The statements that name virtual registers.
    pub with_virtuals: Vec<(usize, &'a Parsed)>,
    /// Whether a line could not be read.
    pub has_gap: bool,
    blocks: Vec<Block>,
    indices: HashMap<u32, usize>,
    phis: Vec<(usize, &'a Parsed)>,
    /// For the next statement.
    marks: Marks,
    /// The header of the open bundle.
    bundle: Option<usize>,
}

#[derive(Default)]
struct Block {
    start: usize,
    stated: Option<SmallVec<[(u32, Origin); 2]>>,
    branches: SmallVec<[(u32, Origin); 2]>,
    ends_with_gap: bool,
}

impl<'a> Body<'a> {
    pub fn read(lines: &'a [Line], ranges: &[Range<usize>], findings: &mut Vec<Finding>) -> Self {
        let statements = Vec::with_capacity(ranges.iter().map(Range::len).sum());
        let mut body = Self { statements, ..Self::default() };
        for number in ranges.iter().cloned().flatten() {
            let line = &lines[number];
            let Some(meaning) = &line.meaning else { continue };
            let at = |span| line.origin(number, span);
            if let Some(problem) = &meaning.problem {
                problem.report(at, findings);
            }
            let place = |block: &BlockName| (block.number, at(block.span));
            match &meaning.item {
                Item::Empty => {}
                Item::Gap => {
                    (body.has_gap, body.marks) = (true, Marks::AFTER_GAP);
                    body.block();
                }
                Item::Block(name) => {
                    body.close_block(findings);
                    if *body.indices.entry(name.number).or_insert(body.blocks.len())
                        != body.blocks.len()
                    {
                        let message = format!("bb.{} is already defined", name.number);
                        findings.push(Finding::new(&INVALID, at(name.span), message));
                    }
                    body.blocks.push(Block { start: body.statements.len(), ..Block::default() });
                }
                Item::Successors(blocks) => {
                    body.block().stated.get_or_insert_default().extend(blocks.iter().map(place));
                }
                Item::BundleEnd(span) => {
                    if body.bundle.take().is_none() && !body.has_gap {
                        findings.push(Finding::new(&INVALID, at(*span), "no bundle is open"));
                    }
                }
                Item::Statement(parsed) => {
                    let branches = parsed.blocks.iter().filter(|_| !parsed.is_phi);
                    let block = body.block();
                    branches.for_each(|(_, name)| block.branches.push(place(name)));
                    body.push(parsed, at(parsed.span), findings);
                }
            }
        }
        body.close_block(findings);
        body
    }

    /// The last block. Code before any label gets one.
    fn block(&mut self) -> &mut Block {
        if self.blocks.is_empty() {
            self.blocks.push(Block::default());
        }
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }

    fn push(&mut self, parsed: &'a Parsed, origin: Origin, findings: &mut Vec<Finding>) {
        let index = self.statements.len();
        if parsed.opens_bundle {
            self.close_bundle(findings);
        }
        let mut marks = std::mem::take(&mut self.marks);
        marks.set(Marks::BUNDLED, self.bundle.is_some());
        if parsed.opens_bundle {
            self.bundle = Some(index);
        }
        if !parsed.virtuals.is_empty() {
            self.with_virtuals.push((index, parsed));
        }
        if parsed.is_phi {
            self.phis.push((index, parsed));
        }
        self.statements.push(Statement { instruction: parsed.instruction.clone(), origin, marks });
    }

    fn close_bundle(&mut self, findings: &mut Vec<Finding>) {
        if let Some(header) = self.bundle.take().filter(|_| !self.has_gap) {
            findings.push(Finding::new(
                &INVALID,
                self.statements[header].origin,
                "this bundle has no `}`",
            ));
        }
    }

    fn close_block(&mut self, findings: &mut Vec<Finding>) {
        self.close_bundle(findings);
        if let Some(block) = self.blocks.last_mut() {
            block.ends_with_gap = self.marks.contains(Marks::AFTER_GAP);
        }
    }

    /// Without `successors:`, a block leads to those that it names, and to the next unless it ends
    /// with a barrier. A dump leaves the list out only when it is empty.
    pub fn flow(&mut self, is_dump: bool, findings: &mut Vec<Finding>) -> ControlFlow {
        self.block();
        let mut blocks = Vec::with_capacity(self.blocks.len());
        for (index, block) in self.blocks.iter().enumerate() {
            let next = self.blocks.get(index + 1);
            let statements = block.start..next.map_or(self.statements.len(), |next| next.start);
            let branches = self.resolve(block.branches.iter().copied(), findings);
            let mut successors = match &block.stated {
                Some(stated) => self.resolve(stated.iter().copied(), findings),
                None => branches.clone(),
            };
            let infers = block.stated.is_none() && !is_dump && next.is_some();
            if infers
                && falls_through(&self.statements[statements.clone()])
                && !successors.contains(&(index + 1))
            {
                successors.push(index + 1);
            }
            successors.sort_by_key(|successor| branches.first() != Some(successor));
            blocks.push((statements, successors));
        }
        for (block, (statements, successors)) in self.blocks.iter().zip(&blocks) {
            for &successor in successors.iter().filter(|_| block.ends_with_gap) {
                if let Some(first) = self.statements.get_mut(self.blocks[successor].start) {
                    first.marks |= Marks::AFTER_GAP;
                }
            }
            let last =
                self.statements[statements.clone()].last_mut().filter(|_| !successors.is_empty());
            if let Some(jump) = last.filter(|last| last.instruction.is(Class::INDIRECT_BRANCH)) {
                jump.marks |= Marks::RESOLVED;
            }
        }
        self.index_phis(findings);
        ControlFlow::new(blocks)
    }

    /// The index of each distinct block.
    fn resolve(
        &self,
        names: impl Iterator<Item = (u32, Origin)>,
        findings: &mut Vec<Finding>,
    ) -> SmallVec<[usize; 2]> {
        let mut indices = SmallVec::new();
        for (number, at) in names {
            match self.indices.get(&number) {
                Some(index) if indices.contains(index) => {}
                Some(&index) => indices.push(index),
                None => findings.push(Finding::new(
                    &UNDEFINED_BLOCK,
                    at,
                    format!("this function has no bb.{number}"),
                )),
            }
        }
        indices
    }

    /// Makes each block operand of a PHI the index of its block.
    fn index_phis(&mut self, findings: &mut Vec<Finding>) {
        for &(index, parsed) in &self.phis {
            let moved = |(_, name): &(usize, BlockName)| {
                self.indices.get(&name.number) != Some(&(name.number as usize))
            };
            if !parsed.blocks.iter().any(moved) {
                continue;
            }
            let statement = &self.statements[index];
            let mut operands = statement.instruction.operands().to_vec();
            for &(position, name) in &parsed.blocks {
                let at = parsed.place(statement.origin, name.span);
                let block = self.resolve([(name.number, at)].into_iter(), findings).pop();
                operands[position].value =
                    block.map_or(Value::Opaque, |block| Value::Immediate(block as i64));
            }
            self.statements[index].instruction =
                Arc::new(statement.instruction.with_operands(operands.into()));
        }
    }
}

fn falls_through(statements: &[Statement]) -> bool {
    let is_code =
        |statement: &&Statement| !statement.instruction.opcode().name().starts_with("DBG_");
    for statement in statements.iter().rev().filter(is_code) {
        if statement.instruction.is(Class::BARRIER) {
            return false;
        }
        if !statement.marks.contains(Marks::BUNDLED) {
            break;
        }
    }
    true
}
