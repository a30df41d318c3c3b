//! One line without its comments: labels, then at most one statement.

use std::ops::Index;
use std::sync::Arc;

use amdgpu_program::Span;

use super::operands::Parser;
use super::shape::{Shape, blur};
use super::{Expr, Operation, SyntaxError, Token};
use crate::{LineCache, LineId, tree};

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
    shape: Arc<Shape>,
}

impl Line {
    /// For many lines, [`Lines`] is faster.
    pub fn parse(text: &str) -> Self {
        Self { text: text.into(), shape: Arc::new(tree::parse(&[text]).remove(0)) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn kind(&self) -> LineKind {
        self.shape.kind
    }

    /// Each name, and its span in the line.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = (&str, Span)> {
        self.shape
            .labels
            .iter()
            .map(|&span| (&self.text[span.start as usize..span.end as usize], span))
    }

    pub fn statement_span(&self) -> Span {
        Span { start: self.shape.statement_start, end: self.text.len() as u32 }
    }

    pub fn statement(&self) -> &str {
        &self.text[self.shape.statement_start as usize..]
    }

    /// The mnemonic, the directive, or the symbol that is assigned.
    pub fn head(&self) -> &str {
        &self.statement()[..self.shape.head_length as usize]
    }

    /// The text after the head.
    pub fn rest(&self) -> &str {
        self.statement()[self.shape.head_length as usize..].trim_ascii_start()
    }

    /// The tokens after the head and any `=`, with the commas.
    pub fn tokens(&self) -> &[Token] {
        &self.shape.tokens
    }

    /// The operands of a directive, or the value of an assignment.
    pub fn operands(&self) -> Result<Vec<Expr<'_>>, SyntaxError> {
        Parser::new(self.statement(), self.tokens()).directive_operands()
    }

    /// Whatever follows it.
    pub fn first_operand(&self) -> Result<Expr<'_>, SyntaxError> {
        Parser::new(self.statement(), self.tokens()).operand()
    }

    pub fn operation(&self) -> Result<Operation<'_>, SyntaxError> {
        Parser::new(self.statement(), self.tokens())
            .operation(Span { start: 0, end: self.shape.head_length })
    }
}

/// Keeps one `T` for each distinct line, and parses each distinct shape once.
pub struct Lines<T> {
    lines: LineCache<T>,
    shapes: LineCache<Shape>,
}

impl<T> Default for Lines<T> {
    fn default() -> Self {
        Self { lines: LineCache::default(), shapes: LineCache::default() }
    }
}

impl<T: From<Line>> Lines<T> {
    /// Takes lines without comments and indentation.
    pub fn parse(&mut self, lines: &[&str]) -> Vec<LineId> {
        let ids = lines.iter().map(|line| self.identify(line)).collect();
        self.parse_new();
        ids
    }

    /// Like [`Self::parse`], one line at a time. An id is of use only after [`Self::parse_new`].
    #[inline]
    pub fn identify(&mut self, line: &str) -> LineId {
        self.lines.identify(line)
    }

    pub fn parse_new(&mut self) {
        self.lines.build_new(|new| {
            let mut blurred = Vec::with_capacity(new.iter().map(|line| line.len()).sum());
            new.iter().for_each(|line| blur(line, &mut blurred));
            let mut rest = str::from_utf8(&blurred).expect("only digits were replaced");
            let next = |line: &&str| {
                let own;
                (own, rest) = rest.split_at(line.len());
                own
            };
            let ids = self.shapes.parse(&new.iter().map(next).collect::<Vec<_>>());
            let line = |(&text, id): (&&str, _)| Line {
                text: text.into(),
                shape: Arc::clone(&self.shapes[id]),
            };
            new.iter().zip(ids).map(line).map(|line| Arc::new(line.into())).collect()
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Arc<T>> {
        self.lines.iter_mut()
    }

    /// For the document's own lines.
    pub fn make_room(&mut self, lines: usize, bytes: usize) {
        self.lines.make_room(lines, bytes);
    }

    /// Before the first line of a text of this size.
    pub fn reserve(&mut self, lines: usize, bytes: usize) {
        self.lines.reserve(lines, bytes);
    }

    /// Bounds the memory. If it returns true, every [`LineId`] so far is void.
    pub fn forget_if_full(&mut self) -> bool {
        self.shapes.forget_if_full();
        self.lines.forget_if_full()
    }
}

impl<T> Index<LineId> for Lines<T> {
    type Output = Arc<T>;

    fn index(&self, id: LineId) -> &Arc<T> {
        &self.lines[id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Syntax;

    #[test]
    fn a_shared_shape_is_what_the_line_alone_would_give() {
        let pieces = [
            "0", "1", "9", "m", "x", "v", "s", "e", "p", ".", "[", "]", ":", "-", " ", ",", "<a>",
            "'", "é", "F", "b",
        ];
        let (mut random, mut lines) = (fastrand::Rng::with_seed(1), Lines::<Line>::default());
        for round in 0..4000 {
            let operands: String =
                (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let text = [["", "op ", "op 0x"][round % 3], &operands].concat();
            let id = lines.parse(&[&text])[0];
            assert_eq!(*lines[id], Line::parse(&text));
        }
    }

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
        assert!(tree_sitter::Query::new(&Shape::language(), query).is_ok());
    }
}
