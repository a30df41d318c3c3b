//! What the grammar finds in a line: its labels, its kind and its tokens.
//!
//! Lines that differ only in their digits have one shape. A kernel of 100,000 lines has one or two
//! thousand shapes, and only those go through tree-sitter.

use std::ops::Range;
use std::sync::LazyLock;

use amdgpu_program::Span;
use tree_sitter::Language;

use super::{LineKind, Token, TokenKind};
use crate::tree::{Node, Nodes, Syntax};

#[derive(Debug, PartialEq, Eq)]
pub struct Shape {
    pub kind: LineKind,
    pub labels: Box<[Span]>,
    pub statement_start: u32,
    pub head_length: u32,
    pub tokens: Box<[Token]>,
}

/// Appends the line with every digit as `1`, hexadecimal ones too, but for the zeros that the grammar knows: `0x` and `m0`.
pub fn blur(line: &str, blurred: &mut Vec<u8>) {
    let (start, bytes) = (blurred.len(), line.as_bytes());
    blurred.extend(bytes.iter().map(|&byte| if byte.is_ascii_digit() { b'1' } else { byte }));
    for at in memchr::memchr_iter(b'0', bytes) {
        let is_prefix = matches!(bytes.get(at + 1), Some(b'x' | b'X'));
        if is_prefix || bytes[..at].ends_with(b"m") {
            blurred[start + at] = b'0';
        }
        if is_prefix && matches!(bytes[..at].last(), Some(b' ' | b'\t' | b',' | b':')) {
            let digits = blurred[start + at + 2..].iter_mut();
            digits.take_while(|byte| byte.is_ascii_hexdigit()).for_each(|byte| *byte = b'1');
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Label,
    ListingLabel,
    Statement(LineKind),
    Token(TokenKind),
    Ignored,
}

/// Indexed by tree-sitter's kind id.
static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| {
    let language = Shape::language();
    let part = |id| match language.node_kind_for_id(id as u16).unwrap_or_default() {
        "label" => Part::Label,
        "listing_label" => Part::ListingLabel,
        "instruction" => Part::Statement(LineKind::Instruction),
        "directive" => Part::Statement(LineKind::Directive),
        "assignment" => Part::Statement(LineKind::Assignment),
        "hash_line" => Part::Statement(LineKind::Hash),
        "stray" => Part::Statement(LineKind::Stray),
        // Both are split into their pieces, and only a plain register stays whole.
        "register" | "modifier" => Part::Token(TokenKind::Register),
        "symbol" => Part::Token(TokenKind::Name),
        "number" => Part::Token(TokenKind::Number),
        "string" => Part::Token(TokenKind::String),
        "character" => Part::Token(TokenKind::Character),
        "operator" | "bracket" => Part::Token(TokenKind::Punctuation),
        "dual" => Part::Token(TokenKind::Dual),
        "parameter" => Part::Token(TokenKind::Parameter),
        "unknown" => Part::Token(TokenKind::Unknown),
        _ => Part::Ignored,
    };
    (0..language.node_kind_count()).map(part).collect()
});

fn part(node: Node<'_>) -> Part {
    PARTS.get(usize::from(node.kind())).copied().unwrap_or(Part::Statement(LineKind::Stray))
}

impl Syntax for Shape {
    fn language() -> Language {
        tree_sitter_mir::LANGUAGE_ASM.into()
    }

    fn build(text: &str, nodes: Nodes<'_>) -> Self {
        let mut shape = Self {
            kind: LineKind::Empty,
            labels: Box::default(),
            statement_start: text.len() as u32,
            head_length: 0,
            tokens: Box::default(),
        };
        let mut labels = Vec::new();
        for node in nodes {
            match part(node) {
                Part::Label | Part::ListingLabel => labels.push(label_name(text, node)),
                Part::Statement(kind) => {
                    shape.read_statement(text, kind, node);
                    break;
                }
                Part::Token(_) | Part::Ignored => {}
            }
        }
        shape.labels = labels.into();
        shape
    }
}

impl Shape {
    fn read_statement(&mut self, text: &str, kind: LineKind, node: Node<'_>) {
        let start = node.span().start;
        (self.kind, self.statement_start) = (kind, start);
        if matches!(kind, LineKind::Hash | LineKind::Stray) {
            return;
        }
        let mut children = node.children();
        self.head_length = children.next().map_or(0, |head| head.span().end - start);
        let statement = &text[start as usize..];
        let (mut tokens, mut gap) = (Vec::new(), self.head_length as usize);
        // The grammar skips commas as it skips spaces.
        let commas = |gap: Range<usize>| {
            let commas = gap.filter(|&at| statement.as_bytes()[at] == b',');
            commas.map(|at| Token::new(TokenKind::Punctuation, at, at + 1))
        };
        for child in children {
            let kind = match part(child) {
                Part::Token(kind) => kind,
                Part::Statement(_) => TokenKind::Unknown,
                _ => continue,
            };
            let span = Span { start: child.span().start - start, end: child.span().end - start };
            tokens.extend(commas(gap..span.start as usize));
            match kind {
                TokenKind::Register => Token { kind, span }.split(statement, |it| tokens.push(it)),
                _ => tokens.push(Token { kind, span }),
            }
            gap = span.end as usize;
        }
        tokens.extend(commas(gap..statement.len()));
        self.tokens = tokens.into();
    }
}

/// Leaves out the colon, and any quotes, address and angle brackets.
fn label_name(text: &str, node: Node<'_>) -> Span {
    let Span { start, end } = node.span();
    let label = text[start as usize..end as usize - 1].trim_ascii_end();
    let end = start + label.len() as u32;
    let opening = if part(node) == Part::ListingLabel { '<' } else { '"' };
    match label.find(opening) {
        Some(at) => Span { start: start + at as u32 + 1, end: end - 1 },
        None => Span { start, end },
    }
}
