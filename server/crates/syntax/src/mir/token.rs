//! The leaves that the grammar finds in a line.

use std::sync::LazyLock;

use amdgpu_program::Span;
use smallvec::SmallVec;
use tree_sitter::Language;

use crate::LineCache;
use crate::tree::{self, Nodes, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Opcode,
    /// One or more, such as `nuw nsw`.
    InstructionFlags,
    /// One or more, such as `implicit killed`.
    RegisterFlags,
    /// [`Token::register`] takes registers apart.
    PhysicalRegister,
    VirtualRegister,
    Number,
    /// `bb.1.loop`
    BlockLabel,
    /// `%bb.1`, with any weight.
    BlockReference,
    /// `%stack.0`, `%subreg.sub0` and their like.
    FrameObject,
    /// A global, a typed constant, a predicate, a register mask, metadata or a symbolic immediate.
    Symbol,
    MemoryOperand,
    Successors,
    LiveIns,
    Comma,
    Equals,
    /// The `::` before memory operands.
    MemoryMark,
    Colon,
    BundleStart,
    BundleEnd,
    /// A block's attributes, or the slot index that starts a line of a dump.
    Annotation,
    /// A key, a value or a marker.
    Yaml,
    Comment,
    /// The rest of a line that the grammar cannot place.
    Unexpected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

/// The parts of `%1.sub0:vreg_64(s64)(tied-def 0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterParts<'a> {
    /// With its `%` or `$`.
    pub name: Token<'a>,
    pub sub_register: Option<Token<'a>>,
    /// A register class or bank. After a live-in, its lane mask.
    pub class: Option<Token<'a>>,
    /// Without the parentheses.
    pub generic_type: Option<&'a str>,
    pub tied: bool,
}

impl<'a> Token<'a> {
    /// The token cut down to `part`, which lies within its text.
    fn narrow(self, part: &'a str) -> Self {
        let start = self.span.start + (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
        Self { text: part, span: Span { start, end: start + part.len() as u32 }, ..self }
    }

    /// Each flag of a run.
    pub fn words(self) -> impl Iterator<Item = Self> {
        self.text.split_ascii_whitespace().map(move |word| self.narrow(word))
    }

    pub fn register(self) -> RegisterParts<'a> {
        // The pieces are too short for a vectorised search to pay.
        let split = |text: &'a str, mark: u8| match text.bytes().position(|byte| byte == mark) {
            Some(at) => (&text[..at], Some(self.narrow(text[at + 1..].trim_ascii()))),
            None => (text, None),
        };
        let (head, groups) = split(self.text, b'(');
        let (head, class) = split(head, b':');
        let (name, sub_register) = split(head, b'.');
        let name = self.narrow(name.trim_ascii_end());
        let mut parts =
            RegisterParts { name, sub_register, class, generic_type: None, tied: false };
        for group in groups.iter().flat_map(|groups| groups.text.split('(')) {
            match group.starts_with("tied-def") {
                true => parts.tied = true,
                false => parts.generic_type = group.trim_end().strip_suffix(')'),
            }
        }
        parts
    }

    /// The number of a block's label or reference.
    pub fn block_number(self) -> Option<u32> {
        let name = self.text.trim_start_matches('%').strip_prefix("bb.")?;
        name.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }
}

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_mir::LANGUAGE_MIR.into());

/// By the grammar's id of a node. Nodes that have none are entered.
static KINDS: LazyLock<Vec<Option<TokenKind>>> = LazyLock::new(|| {
    (0..LANGUAGE.node_kind_count() as u16).map(|id| kind(LANGUAGE.node_kind_for_id(id)?)).collect()
});

fn kind(node: &str) -> Option<TokenKind> {
    use TokenKind::*;
    Some(match node {
        "opcode" => Opcode,
        "instruction_flags" => InstructionFlags,
        "register_flags" => RegisterFlags,
        "physical_register" => PhysicalRegister,
        "virtual_register" => VirtualRegister,
        "number" => Number,
        "block_label" => BlockLabel,
        "block_reference" => BlockReference,
        "frame_object" => FrameObject,
        "symbol" => Symbol,
        "memory_operand" => MemoryOperand,
        "successors:" => Successors,
        "liveins:" => LiveIns,
        "," => Comma,
        "=" => Equals,
        "::" => MemoryMark,
        ":" => Colon,
        "{" => BundleStart,
        "bundle_end" => BundleEnd,
        "block_attributes" | "slot_index" | "dump_live_ins" => Annotation,
        "key" | "value" | "sequence_item" | "document_marker" => Yaml,
        "comment" => Comment,
        "unexpected" => Unexpected,
        _ => return None,
    })
}

/// The tokens of one line, without its text.
#[derive(Debug, PartialEq, Eq)]
pub struct Tokens(Box<[(TokenKind, Span)]>);

impl Syntax for Tokens {
    fn language() -> Language {
        LANGUAGE.clone()
    }

    fn build(_: &str, nodes: Nodes<'_>) -> Self {
        let mut leaves = SmallVec::new();
        collect(nodes, &mut leaves);
        Self(leaves.as_slice().into())
    }
}

fn collect(nodes: Nodes<'_>, leaves: &mut SmallVec<[(TokenKind, Span); 32]>) {
    for node in nodes {
        // Only an error has an id beyond the table.
        match KINDS.get(usize::from(node.kind())).unwrap_or(&Some(TokenKind::Unexpected)) {
            Some(kind) => leaves.push((*kind, node.span())),
            None => collect(node.children(), leaves),
        }
    }
}

impl Tokens {
    /// Takes the line that was parsed.
    pub fn iter<'a>(&self, line: &'a str) -> impl Iterator<Item = Token<'a>> + Clone {
        self.0.iter().filter_map(move |&(kind, Span { start, end })| {
            let text = line.get(start as usize..end as usize)?.trim_ascii_end();
            Some(Token { kind, text, span: Span { start, end: start + text.len() as u32 } })
        })
    }
}

/// Parses many lines, and remembers their forms.
#[derive(Default)]
pub struct Parser(LineCache<Tokens>);

impl Parser {
    /// Which digits a line has changes none of its tokens, so lines that differ only in those are
    /// parsed once. That is most of them, even where every line names a new virtual register.
    pub fn parse(&mut self, lines: &[&str]) -> Vec<&Tokens> {
        self.0.forget_if_full();
        let mut bytes = lines.concat().into_bytes();
        bytes.iter_mut().for_each(|byte| *byte = if byte.is_ascii_digit() { b'0' } else { *byte });
        let mut rest = str::from_utf8(&bytes).expect("only ASCII was replaced");
        let mut forms = Vec::with_capacity(lines.len());
        for line in lines {
            let form;
            (form, rest) = rest.split_at(line.len());
            forms.push(form);
        }
        self.0.parse(&forms).into_iter().map(|id| &*self.0[id]).collect()
    }
}

/// Parses one line.
pub fn tokens(line: &str) -> Vec<Token<'_>> {
    let line = line.trim_end_matches(['\r', '\n']);
    tree::parse::<Tokens>(&[line])[0].iter(line).collect()
}
