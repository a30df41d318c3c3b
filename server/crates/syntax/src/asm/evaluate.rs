//! The value of an expression, in the assembler's wrapping 64-bit arithmetic.

use std::fmt;

use amdgpu_program::Span;
use smallvec::SmallVec;

use super::{BinaryOp, Expr, ExprKind, UnaryOp};

pub trait Symbols {
    /// `None` for a label, and for a symbol that has no value yet.
    fn value(&mut self, name: &str) -> Option<i64>;

    /// The result of a function that depends on the target, such as `totalnumvgprs`.
    fn call(&mut self, _name: &str, _arguments: &[i64]) -> Option<i64> {
        None
    }
}

impl<F: FnMut(&str) -> Option<i64>> Symbols for F {
    fn value(&mut self, name: &str) -> Option<i64> {
        self(name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unevaluated {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A label, a relocation or a symbol without a value. The assembler may fill it in later.
    Unknown,
    NotANumber,
    DivisionByZero,
}

impl fmt::Display for Unevaluated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.cause {
            Cause::Unknown => "this needs a value here, and the symbol has none yet",
            Cause::NotANumber => "expected a number or an expression",
            Cause::DivisionByZero => "division by zero",
        })
    }
}

const TARGET_FUNCTIONS: [&str; 3] = ["totalnumvgprs", "extrasgprs", "occupancy"];

impl Expr<'_> {
    /// A float counts as the bits of a double. Every symbol is looked up, even after one fails.
    pub fn evaluate(&self, symbols: &mut dyn Symbols) -> Result<i64, Unevaluated> {
        let fail = |cause| Unevaluated { span: self.span, cause };
        match &self.kind {
            ExprKind::Integer(value) => Ok(*value),
            ExprKind::Float(value) => Ok(value.to_bits() as i64),
            ExprKind::Name(name) | ExprKind::String(name) => {
                symbols.value(name).ok_or(fail(Cause::Unknown))
            }
            ExprKind::Group(inner) => inner.evaluate(symbols),
            ExprKind::Unary(op, operand) => Ok(op.apply(operand.evaluate(symbols)?)),
            ExprKind::Binary(op, left, right) => {
                match (left.evaluate(symbols), right.evaluate(symbols)) {
                    (Ok(left), Ok(right)) => {
                        op.apply(left, right).ok_or(fail(Cause::DivisionByZero))
                    }
                    (Err(Unevaluated { cause: Cause::Unknown, .. }), Err(error))
                        if error.cause != Cause::Unknown =>
                    {
                        Err(error)
                    }
                    (Err(error), _) | (_, Err(error)) => Err(error),
                }
            }
            ExprKind::Call { name, arguments } => {
                if !matches!(*name, "max" | "or" | "alignto") && !TARGET_FUNCTIONS.contains(name) {
                    return Err(fail(Cause::NotANumber));
                }
                let values: SmallVec<[_; 4]> =
                    arguments.iter().map(|argument| argument.evaluate(symbols)).collect();
                let values: SmallVec<[_; 4]> = values.into_iter().collect::<Result<_, _>>()?;
                call(name, &values, symbols).ok_or(fail(Cause::Unknown))
            }
            _ => Err(fail(Cause::NotANumber)),
        }
    }
}

fn call(name: &str, arguments: &[i64], symbols: &mut dyn Symbols) -> Option<i64> {
    match (name, arguments) {
        ("max", _) => arguments.iter().copied().max(),
        ("or", _) => arguments.iter().copied().reduce(|all, value| all | value),
        ("alignto", &[value, alignment]) => {
            (value as u64).checked_next_multiple_of(alignment as u64).map(|value| value as i64)
        }
        _ => symbols.call(name, arguments),
    }
}

impl UnaryOp {
    fn apply(self, value: i64) -> i64 {
        match self {
            Self::Minus => value.wrapping_neg(),
            Self::Plus => value,
            Self::Complement => !value,
            Self::Not => i64::from(value == 0),
        }
    }
}

impl BinaryOp {
    /// A comparison that holds is -1, but `&&` and `||` give 1.
    fn apply(self, left: i64, right: i64) -> Option<i64> {
        Some(match self {
            Self::LogicalOr => i64::from(left != 0 || right != 0),
            Self::LogicalAnd => i64::from(left != 0 && right != 0),
            Self::Equal => -i64::from(left == right),
            Self::NotEqual => -i64::from(left != right),
            Self::Less => -i64::from(left < right),
            Self::LessOrEqual => -i64::from(left <= right),
            Self::Greater => -i64::from(left > right),
            Self::GreaterOrEqual => -i64::from(left >= right),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Or => left | right,
            Self::OrNot => left | !right,
            Self::Xor => left ^ right,
            Self::And => left & right,
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => (left as u64).wrapping_shr(right as u32) as i64,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asm::Line;

    fn value(text: &str) -> Result<i64, Cause> {
        let line = Line::parse(&format!(".quad {text}"));
        let mut symbols = |name: &str| (name == "a1").then_some(4);
        line.operands().unwrap()[0].evaluate(&mut symbols).map_err(|error| error.cause)
    }

    #[test]
    fn operators_follow_the_gnu_assembler() {
        for (text, expected) in [
            ("1 + 3 & 2", 3),
            ("1 + 1 << 2", 5),
            ("2 > 1", -1),
            ("2 && 3", 1),
            ("-1 >> 60", 15),
            ("-7 / 2", -3),
            ("0 ! -2", 1),
            ("!0 + ~0", 0),
            ("a1*(a1-1)", 12),
            ("max(1, a1, 3) + alignto(5, 4)", 12),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn numbers_come_in_every_base() {
        for text in ["10", "0xA", "012", "0b1010", "10ULL", "'\\n'"] {
            assert_eq!(value(text), Ok(10), "{text}");
        }
        assert_eq!(value("0xffffffffffffffff"), Ok(-1));
        assert_eq!(value("0x1.8p1"), Ok(3f64.to_bits() as i64));
        assert_eq!(value("25e-2"), Ok(0.25f64.to_bits() as i64));
    }

    #[test]
    fn failures_name_their_cause() {
        assert_eq!(value("later + 1"), Err(Cause::Unknown));
        assert_eq!(value("1b"), Err(Cause::Unknown));
        assert_eq!(value("later + 1 / 0"), Err(Cause::DivisionByZero));
        assert_eq!(value("[1]"), Err(Cause::NotANumber));
    }
}
