//! One line without its comments: labels, then at most one statement.

use std::sync::LazyLock;

use amdgpu_program::Span;
use smallvec::SmallVec;
use tree_sitter::Language;

use super::operands::Parser;
use super::{Expr, Operation, SyntaxError, Token, TokenKind};
use crate::tree::{self, Node, Nodes, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Nothing, or only labels.
    Empty,
    /// Or a macro's call.
    Instruction,
    /// Or the call of a macro whose name starts with a dot.
    Directive,
    /// `name = value`.
    Assignment,
    /// Starts with `#`.
    Hash,
    /// Starts like no statement.
    Stray,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    text: Box<str>,
    kind: LineKind,
    labels: Box<[Span]>,
    statement_start: u32,
    head_length: u32,
    /// As the grammar gives them, after the head and any `=`.
    tokens: Box<[Token]>,
}

impl Line {
    /// For many lines, [`crate::LineCache`] is faster.
    pub fn parse(text: &str) -> Self {
        tree::parse(&[text]).remove(0)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn kind(&self) -> LineKind {
        self.kind
    }

    /// Each name, and its span in the line.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = (&str, Span)> {
        self.labels.iter().map(|&span| (&self.text[span.start as usize..span.end as usize], span))
    }

    pub fn statement_span(&self) -> Span {
        Span { start: self.statement_start, end: self.text.len() as u32 }
    }

    pub fn statement(&self) -> &str {
        &self.text[self.statement_start as usize..]
    }

    /// The mnemonic, the directive, or the symbol that is assigned.
    pub fn head(&self) -> &str {
        &self.statement()[..self.head_length as usize]
    }

    /// The text after the head.
    pub fn rest(&self) -> &str {
        self.statement()[self.head_length as usize..].trim_ascii_start()
    }

    /// The tokens after the head and any `=`, with the commas.
    pub fn tokens(&self) -> SmallVec<[Token; 32]> {
        let statement = self.statement();
        let mut tokens = SmallVec::new();
        let mut gap = self.head_length as usize;
        let commas = |tokens: &mut SmallVec<_>, from, to| {
            let commas = (from..to).filter(|&at: &usize| statement.as_bytes()[at] == b',');
            commas.for_each(|at| tokens.push(Token::new(TokenKind::Punctuation, at, at + 1)));
        };
        for &token in &self.tokens {
            commas(&mut tokens, gap, token.span.start as usize);
            match token.kind {
                TokenKind::Register => token.split(statement, |piece| tokens.push(piece)),
                _ => tokens.push(token),
            }
            gap = token.span.end as usize;
        }
        commas(&mut tokens, gap, statement.len());
        tokens
    }

    /// The operands of a directive, or the value of an assignment.
    pub fn operands(&self) -> Result<Vec<Expr<'_>>, SyntaxError> {
        Parser::new(self.statement(), &self.tokens()).directive_operands()
    }

    /// Whatever follows it.
    pub fn first_operand(&self) -> Result<Expr<'_>, SyntaxError> {
        Parser::new(self.statement(), &self.tokens()).operand()
    }

    pub fn operation(&self) -> Result<Operation<'_>, SyntaxError> {
        Parser::new(self.statement(), &self.tokens())
            .operation(Span { start: 0, end: self.head_length })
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
    let language = Line::language();
    let part = |id| match language.node_kind_for_id(id as u16).unwrap_or_default() {
        "label" => Part::Label,
        "listing_label" => Part::ListingLabel,
        "instruction" => Part::Statement(LineKind::Instruction),
        "directive" => Part::Statement(LineKind::Directive),
        "assignment" => Part::Statement(LineKind::Assignment),
        "hash_line" => Part::Statement(LineKind::Hash),
        "stray" => Part::Statement(LineKind::Stray),
        // Both are split when they are read, and only a plain register stays whole.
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

impl Syntax for Line {
    fn language() -> Language {
        tree_sitter_mir::LANGUAGE_ASM.into()
    }

    fn build(text: &str, nodes: Nodes<'_>) -> Self {
        let mut line = Self {
            text: text.into(),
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
                    line.read_statement(kind, node);
                    break;
                }
                Part::Token(_) | Part::Ignored => {}
            }
        }
        line.labels = labels.into();
        line
    }
}

impl Line {
    fn read_statement(&mut self, kind: LineKind, node: Node<'_>) {
        let start = node.span().start;
        (self.kind, self.statement_start) = (kind, start);
        if matches!(kind, LineKind::Hash | LineKind::Stray) {
            return;
        }
        let mut children = node.children();
        self.head_length = children.next().map_or(0, |head| head.span().end - start);
        let mut tokens = SmallVec::<[Token; 16]>::new();
        for child in children {
            let span = Span { start: child.span().start - start, end: child.span().end - start };
            match part(child) {
                Part::Token(kind) => tokens.push(Token { kind, span }),
                Part::Statement(_) => tokens.push(Token { kind: TokenKind::Unknown, span }),
                _ => {}
            }
        }
        self.tokens = tokens.as_slice().into();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_come_before_the_statement() {
        let line = Line::parse("a: 1 : \"b c\": s_nop 0");
        assert_eq!(line.labels().map(|(name, _)| name).collect::<Vec<_>>(), ["a", "1", "b c"]);
        assert_eq!((line.head(), line.rest()), ("s_nop", "0"));
        assert_eq!(Line::parse("0000000000001f00 <f<1>>:").labels().next().unwrap().0, "f<1>");
    }

    #[test]
    fn the_start_of_a_statement_gives_its_kind() {
        for (text, kind) in [
            ("a:", LineKind::Empty),
            ("v_nop", LineKind::Instruction),
            (".if a == 1", LineKind::Directive),
            (".a=1", LineKind::Assignment),
            ("a == 1", LineKind::Instruction),
            ("#define A", LineKind::Hash),
            ("- é", LineKind::Stray),
        ] {
            assert_eq!(Line::parse(text).kind(), kind, "{text}");
        }
    }

    #[test]
    fn the_highlight_query_suits_the_grammar() {
        let query = tree_sitter_mir::ASM_HIGHLIGHTS_QUERY;
        assert!(tree_sitter::Query::new(&Line::language(), query).is_ok());
    }
}
