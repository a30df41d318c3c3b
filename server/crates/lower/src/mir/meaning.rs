//! What one line of a body means on one target, whichever function it is in.

use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{Instruction, Origin, Span};
use amdgpu_syntax::mir::{self as syntax, Token, TokenKind};

use super::problem::Problem;
use super::register::Kind;
use super::rules::INVALID;
use super::{instruction, operand};

/// Its spans count from the end of the indentation.
pub struct Meaning {
    pub target: Target,
    pub item: Item,
    pub problem: Option<Box<Problem>>,
}

pub enum Item {
    Empty,
    /// Could not be read.
    Gap,
    Block(BlockName),
    Successors(Box<[BlockName]>),
    Statement(Parsed),
    BundleEnd(Span),
}

#[derive(Clone, Copy)]
pub struct BlockName {
    pub number: u32,
    pub span: Span,
}

pub struct Parsed {
    /// Takes the number of a virtual register, or of a PHI's block, for its index.
    pub instruction: Arc<Instruction>,
    pub span: Span,
    pub opens_bundle: bool,
    pub is_phi: bool,
    /// With the position of each among the operands.
    pub blocks: Box<[(usize, BlockName)]>,
    pub virtuals: Box<[Mention]>,
}

impl Parsed {
    /// Where a piece of this line is, given where its statement is.
    pub fn place(&self, statement: Origin, span: Span) -> Origin {
        let indent = statement.span.start - self.span.start;
        Origin { span: Span { start: indent + span.start, end: indent + span.end }, ..statement }
    }
}

/// A virtual register as one operand writes it.
pub struct Mention {
    pub operand: u32,
    pub name: VirtualName,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum VirtualName {
    Number(u32),
    Word(Arc<String>),
}

impl Meaning {
    pub fn new<'a>(tokens: impl Iterator<Item = Token<'a>> + Clone, target: Target) -> Self {
        let (item, problem) = match read(tokens.clone(), target) {
            Ok(found) => found,
            // A broken label still starts its block, or every branch to it would be wrong too.
            Err(problem) => {
                let label = tokens.take(2).find(|token| token.kind == TokenKind::BlockLabel);
                (
                    label.and_then(|label| block_name(label).ok()).map_or(Item::Gap, Item::Block),
                    Some(problem),
                )
            }
        };
        Self { target, item, problem: problem.map(Box::new) }
    }
}

fn read<'a>(
    tokens: impl Iterator<Item = Token<'a>> + Clone,
    target: Target,
) -> Result<(Item, Option<Problem>), Problem> {
    let first = tokens.clone().next().map(|token| token.span).unwrap_or_default();
    let line = syntax::Line::new(tokens)
        .map_err(|error| Problem::new(&INVALID, error.span, error.message))?;
    Ok(match line {
        syntax::Line::Empty => (Item::Empty, None),
        syntax::Line::Block(label) => (Item::Block(block_name(label)?), None),
        syntax::Line::Successors(blocks) => {
            (Item::Successors(blocks.into_iter().map(block_name).collect::<Result<_, _>>()?), None)
        }
        syntax::Line::LiveIns(registers) => {
            let mut names = registers.into_iter().map(|register| register.register().name);
            (Item::Empty, names.find_map(|name| operand::physical(name).err()))
        }
        syntax::Line::BundleEnd => (Item::BundleEnd(first), None),
        syntax::Line::Yaml => {
            return Err(Problem::new(
                &INVALID,
                first,
                "expected an instruction or a block's label",
            ));
        }
        syntax::Line::Instruction(written) => {
            let parsed = instruction::lower(&written, target)?;
            let unread = instruction::unread_assembly(&written, &parsed);
            (Item::Statement(parsed), unread)
        }
    })
}

pub fn block_name(token: Token<'_>) -> Result<BlockName, Problem> {
    let number = token.block_number().ok_or_else(|| Problem::invalid(token, "a block"))?;
    Ok(BlockName { number, span: token.span })
}
