//! Joins the lines of a body into statements and blocks.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::{Class, Kind};
use amdgpu_program::{ControlFlow, Finding, Marks, Origin, Span, Statement, Value};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::meaning::{BlockName, Details, Item, Meaning, Parsed};
use super::pages::Pages;
use super::rules::{INVALID, UNDEFINED_BLOCK};

#[derive(Default)]
pub struct Body<'a> {
    pub statements: Vec<Statement>,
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
    pub fn read(lines: &'a Pages, ranges: &[Range<usize>], findings: &mut Vec<Finding>) -> Self {
        let statements = Vec::with_capacity(ranges.iter().map(Range::len).sum());
        let mut body = Self { statements, ..Self::default() };
        ranges.iter().flat_map(|range| lines.range(range.clone())).for_each(|(number, line)| {
            let at = |span| line.origin(number, span);
            if let Some(details) = &line.meaning.details {
                body.add_details(details, line.meaning.parsed.as_ref(), at, findings);
            }
            if let Some(parsed) = &line.meaning.parsed {
                body.push(&line.meaning, parsed, at(parsed.span), findings);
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
                self.blocks.push(Block { start: self.statements.len(), ..Block::default() });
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
                self.phis.push((self.statements.len(), parsed, details));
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

    fn push(
        &mut self,
        meaning: &'a Meaning,
        parsed: &Parsed,
        origin: Origin,
        findings: &mut Vec<Finding>,
    ) {
        let index = self.statements.len();
        let opens_bundle = meaning.details.as_ref().is_some_and(|details| details.opens_bundle);
        self.block();
        if opens_bundle {
            self.close_bundle(findings);
        }
        let mut marks = std::mem::take(&mut self.marks);
        marks.set(Marks::BUNDLED, self.bundle.is_some());
        if opens_bundle {
            self.bundle = Some(index);
        }
        if !parsed.virtuals.is_empty() {
            self.with_virtuals.push((index, meaning));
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
        for &(index, parsed, details) in &self.phis {
            let moved = |(_, name): &(usize, BlockName)| {
                self.indices.get(&name.number) != Some(&(name.number as usize))
            };
            if !details.blocks.iter().any(moved) {
                continue;
            }
            let statement = &self.statements[index];
            let mut operands = statement.instruction.operands().to_vec();
            for &(position, name) in &details.blocks {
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
