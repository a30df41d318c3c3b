//! What one line of a body means on one target, whichever function it is in.

use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{Instruction, Origin, Span};
use amdgpu_syntax::mir::{self as syntax, Token, TokenKind};
use smallvec::SmallVec;

use super::problem::Problem;
use super::register::Kind;
use super::rules::INVALID;
use super::{instruction, operand};

/// Its spans count from the end of the indentation. It holds in place what most lines have, since
/// every edit goes through all of them.
#[derive(Clone, Default)]
pub struct Meaning {
    pub parsed: Option<Parsed>,
    pub details: Option<Arc<Details>>,
}

#[derive(Clone)]
pub struct Parsed {
    /// Takes the number of a virtual register, or of a PHI's block, for its index.
    pub instruction: Arc<Instruction>,
    pub span: Span,
    /// One for each operand that is a virtual register.
    pub virtuals: SmallVec<[Mention; 3]>,
}

#[derive(Default)]
pub struct Details {
    pub item: Option<Item>,
    pub problem: Option<Problem>,
    pub opens_bundle: bool,
    /// With the position of each among the operands.
    pub blocks: Vec<(usize, BlockName)>,
    /// The name of each mention that is [`Mention::NAMED`].
    pub names: Vec<Arc<String>>,
}

/// What a line is, if not an instruction.
pub enum Item {
    /// Could not be read.
    Gap,
    Block(BlockName),
    Successors(Box<[BlockName]>),
    BundleEnd(Span),
}

#[derive(Clone, Copy)]
pub struct BlockName {
    pub number: u32,
    pub span: Span,
}

impl Parsed {
    /// Where a piece of this line is, given where its statement is.
    pub fn place(&self, statement: Origin, span: Span) -> Origin {
        let indent = statement.span.start - self.span.start;
        Origin { span: Span { start: indent + span.start, end: indent + span.end }, ..statement }
    }
}

/// A virtual register as one operand writes it.
#[derive(Clone, Copy)]
pub struct Mention {
    pub number: u32,
    pub kind: Kind,
}

impl Mention {
    /// In place of a number.
    pub const NAMED: u32 = u32::MAX;
}

impl Meaning {
    pub fn new<'a>(tokens: impl Iterator<Item = Token<'a>> + Clone, target: Target) -> Self {
        let (parsed, details) = read(tokens.clone(), target).unwrap_or_else(|problem| {
            // A broken label still starts its block, or every branch to it would be wrong too.
            let label = tokens.take(2).find(|token| token.kind == TokenKind::BlockLabel);
            let item =
                label.and_then(|label| block_name(label).ok()).map_or(Item::Gap, Item::Block);
            (None, Details { item: Some(item), problem: Some(problem), ..Details::default() })
        });
        let is_plain =
            matches!(details, Details { item: None, problem: None, opens_bundle: false, .. })
                && details.blocks.is_empty()
                && details.names.is_empty();
        Self { parsed, details: (!is_plain).then(|| details.into()) }
    }

    /// For another target, if that takes no look at the text.
    pub fn retarget(&self, from: Target, to: Target) -> Option<Self> {
        let is_plain = self.details.is_none() && from.wave_size == to.wave_size;
        let Parsed { instruction, span, virtuals } = self.parsed.as_ref().filter(|_| is_plain)?;
        let instruction = instruction::retarget(instruction, to.processor)?.into();
        let parsed = Parsed { instruction, span: *span, virtuals: virtuals.clone() };
        Some(Self { parsed: Some(parsed), details: None })
    }

    /// Whether another copy of it exists.
    pub fn is_shared(&self) -> bool {
        let instruction = self.parsed.as_ref().map(|parsed| Arc::strong_count(&parsed.instruction));
        instruction.or(self.details.as_ref().map(Arc::strong_count)) > Some(1)
    }
}

fn read<'a>(
    tokens: impl Iterator<Item = Token<'a>> + Clone,
    target: Target,
) -> Result<(Option<Parsed>, Details), Problem> {
    let first = tokens.clone().next().map(|token| token.span).unwrap_or_default();
    let line = syntax::Line::new(tokens)
        .map_err(|error| Problem::new(&INVALID, error.span, error.message))?;
    let only = |item| (None, Details { item: Some(item), ..Details::default() });
    Ok(match line {
        syntax::Line::Empty => (None, Details::default()),
        syntax::Line::Block(label) => only(Item::Block(block_name(label)?)),
        syntax::Line::Successors(blocks) => {
            only(Item::Successors(blocks.into_iter().map(block_name).collect::<Result<_, _>>()?))
        }
        syntax::Line::LiveIns(registers) => {
            let mut names = registers.into_iter().map(|register| register.register().name);
            let problem = names.find_map(|name| operand::physical(name).err());
            (None, Details { problem, ..Details::default() })
        }
        syntax::Line::BundleEnd => only(Item::BundleEnd(first)),
        syntax::Line::Yaml => {
            return Err(Problem::new(
                &INVALID,
                first,
                "expected an instruction or a block's label",
            ));
        }
        syntax::Line::Instruction(written) => {
            let (parsed, details) = instruction::lower(&written, target)?;
            let problem = instruction::unread_assembly(&written, &parsed);
            (Some(parsed), Details { problem, ..details })
        }
    })
}

pub fn block_name(token: Token<'_>) -> Result<BlockName, Problem> {
    let number = token.block_number().ok_or_else(|| Problem::invalid(token, "a block"))?;
    Ok(BlockName { number, span: token.span })
}
