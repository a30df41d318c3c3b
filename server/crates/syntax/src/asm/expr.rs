//! Operands. Spans count from the start of the statement.

use amdgpu_program::Span;

/// An instruction as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Operation<'a> {
    /// In any letter case.
    pub mnemonic: &'a str,
    pub mnemonic_span: Span,
    /// With the modifiers. The assembler does not need the commas between them.
    pub operands: Vec<Expr<'a>>,
    /// What follows the `::` of a VOPD instruction.
    pub second: Option<Box<Operation<'a>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr<'a> {
    pub span: Span,
    pub kind: ExprKind<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind<'a> {
    Integer(i64),
    Float(f64),
    /// Without its quotes, and with its escapes as written.
    String(&'a str),
    /// Any word: `v1`, `v1.l`, `vcc`, `glc`, `2D`, `loop`, `1f`, `callee@rel32@lo`.
    Name(&'a str),
    /// `v[first]` or `v[first:last]`.
    Range {
        prefix: &'a str,
        first: Box<Expr<'a>>,
        last: Option<Box<Expr<'a>>>,
        /// `Some(true)` after `.h`, and `Some(false)` after `.l`.
        half: Option<bool>,
    },
    /// `[a, b]`.
    List(Vec<Expr<'a>>),
    /// `{id: 1, size: 2}`, as modifiers.
    Fields(Vec<Expr<'a>>),
    /// `vmcnt(0)`, `neg(v1)`, `max(a, b)`.
    Call {
        name: &'a str,
        arguments: Vec<Expr<'a>>,
    },
    /// `offset:16`.
    Modifier {
        name: &'a str,
        value: Box<Expr<'a>>,
    },
    /// `|v1|`.
    Abs(Box<Expr<'a>>),
    /// `(a)`.
    Group(Box<Expr<'a>>),
    Unary(UnaryOp, Box<Expr<'a>>),
    Binary(BinaryOp, Box<Expr<'a>>, Box<Expr<'a>>),
}

impl<'a> Expr<'a> {
    pub fn name(&self) -> Option<&'a str> {
        match self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    /// `~`.
    Complement,
    /// `!`.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    LogicalOr,
    LogicalAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Or,
    /// `a ! b` is `a | ~b`.
    OrNot,
    Xor,
    And,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
}

impl BinaryOp {
    /// With its precedence, which is the GNU assembler's: `|` and `&` bind tighter than `+`.
    pub(super) fn from_text(text: &[u8]) -> Option<(Self, u8)> {
        Some(match text {
            b"||" => (Self::LogicalOr, 1),
            b"&&" => (Self::LogicalAnd, 2),
            b"==" => (Self::Equal, 3),
            b"!=" | b"<>" => (Self::NotEqual, 3),
            b"<" => (Self::Less, 3),
            b"<=" => (Self::LessOrEqual, 3),
            b">" => (Self::Greater, 3),
            b">=" => (Self::GreaterOrEqual, 3),
            b"+" => (Self::Add, 4),
            b"-" => (Self::Subtract, 4),
            b"|" => (Self::Or, 5),
            b"!" => (Self::OrNot, 5),
            b"^" => (Self::Xor, 5),
            b"&" => (Self::And, 5),
            b"*" => (Self::Multiply, 6),
            b"/" => (Self::Divide, 6),
            b"%" => (Self::Remainder, 6),
            b"<<" => (Self::ShiftLeft, 6),
            b">>" => (Self::ShiftRight, 6),
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}
