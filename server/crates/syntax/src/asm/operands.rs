//! Groups a statement's tokens into operands, by precedence climbing.

use amdgpu_program::Span;

use super::{BinaryOp, Expr, ExprKind, Operation, SyntaxError, Token, TokenKind, UnaryOp, token};

/// Both bound the depth of the recursion over one operand.
const MAX_NESTING: u32 = 64;
const MAX_OPERATORS: u32 = 512;

type Parsed<T> = Result<T, SyntaxError>;

pub(super) struct Parser<'a, 't> {
    text: &'a str,
    tokens: &'t [Token],
    /// Where the last token ended.
    end: u32,
    nesting: u32,
    operators: u32,
    in_instruction: bool,
}

impl<'a, 't> Parser<'a, 't> {
    pub(super) fn new(text: &'a str, tokens: &'t [Token]) -> Self {
        Self { text, tokens, end: 0, nesting: 0, operators: 0, in_instruction: false }
    }

    pub(super) fn directive_operands(mut self) -> Parsed<Vec<Expr<'a>>> {
        let operands = self.operands()?;
        if self.tokens.is_empty() { Ok(operands) } else { Err(self.expected("an operand")) }
    }

    pub(super) fn operation(mut self, mnemonic_span: Span) -> Parsed<Operation<'a>> {
        self.in_instruction = true;
        let mut operation = self.half(mnemonic_span)?;
        if let Some(dual) = self.advance() {
            let mnemonic = dual.text(self.text)[2..].trim_ascii_start();
            if mnemonic.is_empty() {
                return Err(self.expected("a mnemonic after `::`"));
            }
            let span = Span { start: dual.span.end - mnemonic.len() as u32, end: dual.span.end };
            operation.second = Some(Box::new(self.half(span)?));
        }
        if self.tokens.is_empty() { Ok(operation) } else { Err(self.expected("an operand")) }
    }

    fn half(&mut self, mnemonic_span: Span) -> Parsed<Operation<'a>> {
        let mnemonic = &self.text[mnemonic_span.start as usize..mnemonic_span.end as usize];
        Ok(Operation { mnemonic, mnemonic_span, operands: self.operands()?, second: None })
    }

    fn operands(&mut self) -> Parsed<Vec<Expr<'a>>> {
        let mut operands = Vec::with_capacity(self.tokens.len().min(6));
        while self.tokens.first().is_some_and(|token| token.kind != TokenKind::Dual) {
            self.operators = 0;
            operands.push(self.operand()?);
            self.eat(",");
        }
        Ok(operands)
    }

    pub(super) fn operand(&mut self) -> Parsed<Expr<'a>> {
        match *self.tokens {
            [key, colon, ..] if key.kind == TokenKind::Name && self.is(colon, ":") => {
                self.advance();
                self.advance();
                let value = Box::new(self.expression(0)?);
                let name = key.text(self.text);
                Ok(self.finish(key.span.start, ExprKind::Modifier { name, value }))
            }
            _ => self.expression(0),
        }
    }

    fn expression(&mut self, weakest: u8) -> Parsed<Expr<'a>> {
        let is_register = self.register_is_next();
        let mut left = self.term()?;
        // With the comma left out, `v1 -v2` is two operands.
        if is_register || matches!(left.kind, ExprKind::Range { .. } | ExprKind::Abs(_)) {
            return Ok(left);
        }
        while let Some((op, precedence)) = self.binary_operator().filter(|op| op.1 >= weakest) {
            self.operators += 1;
            if self.operators > MAX_OPERATORS {
                return Err(self.error(format!("an operand has over {MAX_OPERATORS} operators")));
            }
            self.advance();
            let right = self.nested(|parser| parser.expression(precedence + 1))?;
            left = self.finish(left.span.start, ExprKind::Binary(op, left.into(), right.into()));
        }
        Ok(left)
    }

    fn register_is_next(&self) -> bool {
        let mut unsigned = self.tokens.iter().skip_while(|&&token| self.is(token, "-"));
        self.in_instruction
            && self.nesting == 0
            && unsigned.next().is_some_and(|token| token.kind == TokenKind::Register)
    }

    fn binary_operator(&self) -> Option<(BinaryOp, u8)> {
        let token = self.tokens.first().filter(|token| token.kind == TokenKind::Punctuation)?;
        BinaryOp::from_text(
            &self.text.as_bytes()[token.span.start as usize..token.span.end as usize],
        )
    }

    fn term(&mut self) -> Parsed<Expr<'a>> {
        let Some(&token) = self.tokens.first() else { return Err(self.expected("an operand")) };
        let text = token.text(self.text);
        let kind = match token.kind {
            TokenKind::Name | TokenKind::Register => return self.named(token),
            TokenKind::Punctuation => return self.nested(|parser| parser.prefixed(token)),
            TokenKind::Number => token::number(text)
                .ok_or_else(|| self.error(format!("`{text}` is not a valid 64-bit number")))?,
            TokenKind::String => ExprKind::String(&text[1..text.len() - 1]),
            TokenKind::Character => ExprKind::Integer(token::character(text)),
            TokenKind::Parameter => {
                return Err(self.error(format!("`{text}` is not a parameter of a macro here")));
            }
            TokenKind::Dual | TokenKind::Unknown => return Err(self.expected("an operand")),
        };
        self.advance();
        Ok(Expr { span: token.span, kind })
    }

    fn named(&mut self, token: Token) -> Parsed<Expr<'a>> {
        let name = token.text(self.text);
        self.advance();
        let kind = if matches!(name, "v" | "s" | "a" | "acc" | "ttmp") && self.eat("[") {
            self.nested(|parser| parser.range(name))?
        } else if token.kind == TokenKind::Name && self.eat("(") {
            ExprKind::Call { name, arguments: self.nested(|parser| parser.items(")"))? }
        } else {
            ExprKind::Name(name)
        };
        Ok(self.finish(token.span.start, kind))
    }

    fn range(&mut self, prefix: &'a str) -> Parsed<ExprKind<'a>> {
        let first = Box::new(self.expression(0)?);
        let last = if self.eat(":") { Some(Box::new(self.expression(0)?)) } else { None };
        self.expect("]")?;
        let suffix = self.tokens.first().map(|token| token.text(self.text));
        let half = suffix.filter(|suffix| matches!(*suffix, ".l" | ".h")).map(|half| half == ".h");
        if half.is_some() {
            self.advance();
        }
        Ok(ExprKind::Range { prefix, first, last, half })
    }

    fn prefixed(&mut self, token: Token) -> Parsed<Expr<'a>> {
        let mark = token.text(self.text);
        if !matches!(mark, "-" | "+" | "~" | "!" | "|" | "(" | "[" | "{") {
            return Err(self.expected("an operand"));
        }
        self.advance();
        let kind = match mark {
            "-" => ExprKind::Unary(UnaryOp::Minus, self.term()?.into()),
            "+" => ExprKind::Unary(UnaryOp::Plus, self.term()?.into()),
            "~" => ExprKind::Unary(UnaryOp::Complement, self.term()?.into()),
            "!" => ExprKind::Unary(UnaryOp::Not, self.term()?.into()),
            "|" => ExprKind::Abs(self.term().and_then(|inner| self.closed(inner, "|"))?),
            "(" => ExprKind::Group(self.expression(0).and_then(|inner| self.closed(inner, ")"))?),
            "[" => ExprKind::List(self.items("]")?),
            _ => ExprKind::Fields(self.items("}")?),
        };
        Ok(self.finish(token.span.start, kind))
    }

    fn closed(&mut self, inner: Expr<'a>, closing: &str) -> Parsed<Box<Expr<'a>>> {
        self.expect(closing).map(|()| Box::new(inner))
    }

    fn items(&mut self, closing: &str) -> Parsed<Vec<Expr<'a>>> {
        let mut items = Vec::new();
        if self.eat(closing) {
            return Ok(items);
        }
        loop {
            items.push(self.operand()?);
            if !self.eat(",") {
                return self.expect(closing).map(|()| items);
            }
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("an operand nests over {MAX_NESTING} levels deep")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn finish(&self, start: u32, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { span: Span { start, end: self.end }, kind }
    }

    fn advance(&mut self) -> Option<Token> {
        let token = *self.tokens.split_off_first()?;
        self.end = token.span.end;
        Some(token)
    }

    fn is(&self, token: Token, mark: &str) -> bool {
        token.kind == TokenKind::Punctuation
            && token.span.end - token.span.start == 1
            && self.text.as_bytes()[token.span.start as usize] == mark.as_bytes()[0]
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.tokens.first().is_some_and(|&token| self.is(token, mark)) && self.advance().is_some()
    }

    fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        self.error(match self.tokens.first().map(|token| token.text(self.text)) {
            Some(found) if found.is_ascii() => format!("expected {what}, found `{found}`"),
            Some(found) => format!("expected {what}, found `{}`", found.escape_default()),
            None => format!("expected {what} before the end of the line"),
        })
    }

    /// At the next token, or else on the whole statement.
    fn error(&self, message: String) -> SyntaxError {
        let whole = Span { start: 0, end: self.text.len() as u32 };
        SyntaxError { span: self.tokens.first().map_or(whole, |token| token.span), message }
    }
}

#[cfg(test)]
mod tests {
    use crate::asm::Line;

    /// The text of each operand.
    fn operands(text: &str) -> Vec<String> {
        let line = Line::parse(text);
        let operands = line.operation().unwrap().operands;
        let spans = operands.iter().map(|operand| operand.span);
        spans.map(|span| line.statement()[span.start as usize..span.end as usize].into()).collect()
    }

    fn error(text: &str) -> String {
        Line::parse(text).operation().unwrap_err().message
    }

    #[test]
    fn commas_are_optional() {
        assert_eq!(operands("a: op v1 -v2 |v3| -|v4|,"), ["v1", "-v2", "|v3|", "-|v4|"]);
        assert_eq!(operands("op v[a+1:a+2] -1 s [ 2*a:3 ]"), ["v[a+1:a+2]", "-1", "s [ 2*a:3 ]"]);
        assert_eq!(operands("op a -1, v[1].h"), ["a -1", "v[1].h"]);
    }

    #[test]
    fn a_modifier_takes_a_whole_expression() {
        assert_eq!(
            operands("op offset:4 + a*2 glc op_sel:[0,1] dim:2D {id: 1}"),
            ["offset:4 + a*2", "glc", "op_sel:[0,1]", "dim:2D", "{id: 1}"]
        );
    }

    #[test]
    fn two_colons_start_a_second_operation() {
        let line = Line::parse("v_dual_a v0, v1::v_dual_b v2, 1");
        let second = line.operation().unwrap().second.unwrap();
        assert_eq!((second.mnemonic, second.operands.len()), ("v_dual_b", 2));
    }

    #[test]
    fn errors_say_what_is_missing() {
        assert_eq!(error("op v[1"), "expected `]` before the end of the line");
        assert_eq!(error("op v1,, v2"), "expected an operand, found `,`");
        assert_eq!(error("op v1,\u{a0}v2"), "expected an operand, found `\\u{a0}`");
        assert!(error("op 99999999999999999999").contains("64-bit"));
    }

    #[test]
    fn deep_operands_are_refused() {
        assert!(error(&format!("op {}", "(".repeat(5000))).contains("nests"));
        assert!(error(&format!("op {}1", "1+".repeat(5000))).contains("operators"));
    }
}
