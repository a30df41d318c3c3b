//! Finds the blocks and bundles among the lines of a body.

use std::sync::Arc;

use amdgpu_isa::{Class, Kind};
use amdgpu_program::{ControlFlow, Finding, Marks, Origin, Span, Statement, Value};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::lines::Line;
use super::meaning::{BlockName, Details, Item, Meaning, Parsed};
use super::rules::{INVALID, UNDEFINED_BLOCK};

#[derive(Default)]
pub struct Body<'a> {
    /// Of its statements.
    pub count: usize,
    /// The statements that have any.
    marked: Vec<(usize, Marks)>,
    /// The statements that name virtual registers.
    pub with_virtuals: Vec<(usize, &'a Meaning)>,
    /// Whether a line could not be read.
    pub has_gap: bool,
    blocks: Vec<Block>,
    indices: HashMap<u32, usize>,
    phis: Vec<(usize, &'a Parsed, &'a Details)>,
    /// For the next statement.
    marks: Marks,
    /// The header of the open bundle.
    bundle: Option<Origin>,
}

#[derive(Default)]
struct Block {
    start: usize,
    stated: Option<SmallVec<[(u32, Origin); 2]>>,
    branches: SmallVec<[(u32, Origin); 2]>,
    ends_with_gap: bool,
}

impl<'a> Body<'a> {
    pub fn read(
        lines: impl Iterator<Item = (usize, &'a Line)>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut body = Self::default();
        lines.for_each(|(number, line)| {
            let at = |span| line.origin(number, span);
            let Meaning { parsed, details } = &line.meaning;
            if let Some(details) = details {
                body.add_details(details, parsed.as_ref(), at, findings);
            }
            if let Some(parsed) = parsed {
                let header = details.as_ref().filter(|it| it.opens_bundle).map(|_| at(parsed.span));
                if !parsed.virtuals.is_empty() {
                    body.with_virtuals.push((body.count, &line.meaning));
                }
                body.add_statement(header, findings);
            }
        });
        body.close_block(findings);
        body
    }

    fn add_details(
        &mut self,
        details: &'a Details,
        parsed: Option<&'a Parsed>,
        at: impl Fn(Span) -> Origin,
        findings: &mut Vec<Finding>,
    ) {
        if let Some(problem) = &details.problem {
            problem.report(&at, findings);
        }
        let place = |block: &BlockName| (block.number, at(block.span));
        match (&details.item, parsed) {
            (Some(Item::Gap), _) => {
                (self.has_gap, self.marks) = (true, Marks::AFTER_GAP);
                self.block();
            }
            (Some(Item::Block(name)), _) => {
                self.close_block(findings);
                if *self.indices.entry(name.number).or_insert(self.blocks.len())
                    != self.blocks.len()
                {
                    let message = format!("bb.{} is already defined", name.number);
                    findings.push(Finding::new(&INVALID, at(name.span), message));
                }
                self.blocks.push(Block { start: self.count, ..Block::default() });
            }
            (Some(Item::Successors(blocks)), _) => {
                self.block().stated.get_or_insert_default().extend(blocks.iter().map(place));
            }
            (Some(Item::BundleEnd(span)), _) => {
                if self.bundle.take().is_none() && !self.has_gap {
                    findings.push(Finding::new(&INVALID, at(*span), "no bundle is open"));
                }
            }
            (None, Some(parsed)) if parsed.instruction.opcode().kind() == Kind::Phi => {
                self.phis.push((self.count, parsed, details));
            }
            (None, Some(_)) => {
                self.block().branches.extend(details.blocks.iter().map(|(_, name)| place(name)));
            }
            (None, None) => {}
        }
    }

    /// The last block. Code before any label gets one.
    fn block(&mut self) -> &mut Block {
        if self.blocks.is_empty() {
            self.blocks.push(Block::default());
        }
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }

    /// `header` is its origin if it opens a bundle.
    #[inline]
    fn add_statement(&mut self, header: Option<Origin>, findings: &mut Vec<Finding>) {
        self.block();
        let mut marks = std::mem::take(&mut self.marks);
        if header.is_some() {
            self.close_bundle(findings);
            self.bundle = header;
        } else if self.bundle.is_some() {
            marks |= Marks::BUNDLED;
        }
        if !marks.is_empty() {
            self.marked.push((self.count, marks));
        }
        self.count += 1;
    }

    fn close_bundle(&mut self, findings: &mut Vec<Finding>) {
        if let Some(header) = self.bundle.take().filter(|_| !self.has_gap) {
            findings.push(Finding::new(&INVALID, header, "this bundle has no `}`"));
        }
    }

    fn close_block(&mut self, findings: &mut Vec<Finding>) {
        self.close_bundle(findings);
        if let Some(block) = self.blocks.last_mut() {
            block.ends_with_gap = self.marks.contains(Marks::AFTER_GAP);
        }
    }

    /// Without `successors:`, a block leads to those that it names, and to the next unless it ends
    /// with a barrier. A dump leaves the list out only when it is empty. It also marks the statements.
    pub fn flow(
        &mut self,
        all: &mut [Statement],
        is_dump: bool,
        findings: &mut Vec<Finding>,
    ) -> ControlFlow {
        self.block();
        self.marked.iter().for_each(|&(at, marks)| all[at].marks = marks);
        let mut blocks = Vec::with_capacity(self.blocks.len());
        for (index, block) in self.blocks.iter().enumerate() {
            let next = self.blocks.get(index + 1);
            let statements = block.start..next.map_or(all.len(), |next| next.start);
            let branches = self.resolve(block.branches.iter().copied(), findings);
            let mut successors = match &block.stated {
                Some(stated) => self.resolve(stated.iter().copied(), findings),
                None => branches.clone(),
            };
            let infers = block.stated.is_none() && !is_dump && next.is_some();
            if infers
                && falls_through(&all[statements.clone()])
                && !successors.contains(&(index + 1))
            {
                successors.push(index + 1);
            }
            successors.sort_by_key(|successor| branches.first() != Some(successor));
            blocks.push((statements, successors));
        }
        for (block, (statements, successors)) in self.blocks.iter().zip(&blocks) {
            for &successor in successors.iter().filter(|_| block.ends_with_gap) {
                if let Some(first) = all.get_mut(self.blocks[successor].start) {
                    first.marks |= Marks::AFTER_GAP;
                }
            }
            let last = all[statements.clone()].last_mut().filter(|_| !successors.is_empty());
            if let Some(jump) = last.filter(|last| last.instruction.is(Class::INDIRECT_BRANCH)) {
                jump.marks |= Marks::RESOLVED;
            }
        }
        self.index_phis(all, findings);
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
    fn index_phis(&self, all: &mut [Statement], findings: &mut Vec<Finding>) {
        for &(index, parsed, details) in &self.phis {
            let moved = |(_, name): &(usize, BlockName)| {
                self.indices.get(&name.number) != Some(&(name.number as usize))
            };
            if !details.blocks.iter().any(moved) {
                continue;
            }
            let statement = &all[index];
            let mut operands = statement.instruction.operands().to_vec();
            for &(position, name) in &details.blocks {
                let at = parsed.place(statement.origin, name.span);
                let block = self.resolve([(name.number, at)].into_iter(), findings).pop();
                operands[position].value =
                    block.map_or(Value::Opaque, |block| Value::Immediate(block as i64));
            }
            all[index].instruction = Arc::new(statement.instruction.with_operands(operands.into()));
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
