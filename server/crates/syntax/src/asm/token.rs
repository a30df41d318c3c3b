//! The smallest pieces of an operand, and the values of literals.

use amdgpu_program::Span;

use super::ExprKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// From the start of the statement.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// A name such as `v1` or `vcc`. Outside an instruction it is an ordinary symbol.
    Register,
    /// Any word that starts with a digit, and floats.
    Number,
    String,
    Character,
    /// An operator, a bracket or a comma.
    Punctuation,
    /// `::` and the mnemonic after it.
    Dual,
    /// `\name`.
    Parameter,
    Unknown,
}

impl Token {
    pub fn text(self, statement: &str) -> &str {
        &statement[self.span.start as usize..self.span.end as usize]
    }

    pub(super) fn new(kind: TokenKind, start: usize, end: usize) -> Self {
        Self { kind, span: Span { start: start as u32, end: end as u32 } }
    }

    /// Takes apart what the grammar reads as one token for speed, such as `v[a+1]` or `offset:4`.
    pub(super) fn split(self, statement: &str, mut push: impl FnMut(Self)) {
        let bytes = statement.as_bytes();
        let (mut start, end) = (self.span.start as usize, self.span.end as usize);
        let is_mark = |byte: &u8| matches!(byte, b'[' | b']' | b':' | b'+' | b'-' | b'*');
        if !bytes[start..end].iter().any(is_mark) {
            return push(self);
        }
        while start < end {
            let (kind, length) = match bytes[start..end].iter().position(is_mark) {
                Some(0) => (TokenKind::Punctuation, 1),
                mark if bytes[start].is_ascii_digit() => {
                    (TokenKind::Number, mark.unwrap_or(end - start))
                }
                mark => (TokenKind::Name, mark.unwrap_or(end - start)),
            };
            push(Self::new(kind, start, start + length));
            start += length;
        }
    }
}

/// `None` if it is too large. A word that is no number, such as `1f` or `2D`, is a name.
pub(super) fn number(text: &str) -> Option<ExprKind<'_>> {
    if let (b'1'..=b'9', Ok(decimal)) | (_, Ok(decimal @ 0)) = (text.as_bytes()[0], text.parse()) {
        return Some(ExprKind::Integer(decimal));
    }
    let plain = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match plain.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&plain[2..], 16),
        [b'0', b'b' | b'B', _, ..] => (&plain[2..], 2),
        [b'0', _, ..] => (plain, 8),
        _ => (plain, 10),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Some(ExprKind::Integer(value as i64)),
        Err(_) if text.bytes().all(|byte| byte.is_ascii_digit()) => None,
        Err(_) if radix == 16 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => None,
        Err(_) => {
            let float = if radix == 16 { hexadecimal_float(digits) } else { text.parse().ok() };
            Some(float.map_or(ExprKind::Name(text), ExprKind::Float))
        }
    }
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    Some(digits as f64 * exponent.exp2())
}

/// Takes the quotes too.
pub(super) fn character(text: &str) -> i64 {
    i64::from(match text.as_bytes()[1..] {
        [b'\\', b'n', ..] => b'\n',
        [b'\\', b't', ..] => b'\t',
        [b'\\', b'r', ..] => b'\r',
        [b'\\', b'b', ..] => 8,
        [b'\\', b'f', ..] => 12,
        [b'\\', byte, ..] | [byte, ..] => byte,
        [] => 0,
    })
}
