//! Assembly: comments, the parts of a line, and operands as expressions.

mod comments;
mod evaluate;
mod expr;
mod line;
mod operands;
mod shape;
mod token;

pub use comments::{Comments, Stripped};
pub use evaluate::{Cause, Symbols, Unevaluated};
pub use expr::{BinaryOp, Expr, ExprKind, Operation, SyntaxError, UnaryOp};
pub use line::{Line, LineKind, Lines};
#[cfg(test)]
pub(crate) use shape::Shape;
pub use token::{Token, TokenKind};
