//! The syntax of one line in the body of a MIR function.

mod token;

use amdgpu_program::Span;
pub use token::{Parser, RegisterParts, Token, TokenKind, Tokens, tokens};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line<'a> {
    Empty,
    Block(Token<'a>),
    Successors(Vec<Token<'a>>),
    LiveIns(Vec<Token<'a>>),
    Instruction(Instruction<'a>),
    BundleEnd,
    /// Belongs to the function's YAML, not to its body.
    Yaml,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// From the first result to the last operand, without any `{`.
    pub span: Span,
    /// Those before the `=` come first.
    pub operands: Vec<Operand<'a>>,
    /// How many operands stand before the `=`.
    pub results: usize,
    pub flags: Option<Token<'a>>,
    pub opcode: Token<'a>,
    pub memory: Vec<Token<'a>>,
    pub opens_bundle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    pub flags: Option<Token<'a>>,
    pub value: Token<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: &'static str,
}

fn error(token: &Token<'_>, message: &'static str) -> SyntaxError {
    SyntaxError { span: token.span, message }
}

impl<'a> Line<'a> {
    pub fn new(tokens: impl Iterator<Item = Token<'a>> + Clone) -> Result<Self, SyntaxError> {
        use TokenKind::*;
        let code = tokens.filter(|token| !matches!(token.kind, Comment | Annotation));
        let mut rest = code.clone();
        let Some(first) = rest.next() else { return Ok(Self::Empty) };
        if first.kind == Yaml || first.kind == LiveIns && code.clone().any(|t| t.kind == Yaml) {
            return Ok(Self::Yaml);
        }
        let mut previous = None;
        for token in code.clone() {
            if token.kind == Unexpected || token.kind == Comma && previous == Some(Comma) {
                return Err(error(&token, expected_after(previous)));
            }
            previous = Some(token.kind);
        }
        let items = rest.clone().filter(|token| token.kind != Comma);
        match first.kind {
            BlockLabel if previous == Some(Colon) => Ok(Self::Block(first)),
            BlockLabel => Err(error(&first, "expected `:` after the block's label")),
            Successors => Ok(Self::Successors(items.collect())),
            LiveIns => Ok(Self::LiveIns(items.collect())),
            BundleEnd => Ok(Self::BundleEnd),
            _ => instruction(first, code).map(Self::Instruction),
        }
    }
}

fn expected_after(previous: Option<TokenKind>) -> &'static str {
    use TokenKind::*;
    match previous {
        None => "expected an instruction or a block's label",
        Some(Equals | InstructionFlags) => "expected an opcode",
        Some(RegisterFlags | LiveIns) => "expected a register",
        Some(Successors) => "expected a block, such as `%bb.1`",
        Some(Opcode | Comma) => "expected an operand",
        Some(MemoryMark) => "expected a memory operand in parentheses",
        Some(BlockLabel) => "expected `:` after the block's label",
        Some(Colon | BundleStart | BundleEnd) => "expected the end of the line",
        Some(_) => "expected `,` or the end of the line",
    }
}

fn instruction<'a>(
    first: Token<'a>,
    tokens: impl Iterator<Item = Token<'a>>,
) -> Result<Instruction<'a>, SyntaxError> {
    use TokenKind::*;
    let (mut operands, mut memory) = (Vec::with_capacity(8), Vec::new());
    let (mut flags, mut register_flags, mut opcode) = (None, None, None);
    let (mut results, mut opens_bundle, mut last) = (0, false, first);
    for token in tokens {
        match token.kind {
            Comma if last.kind == RegisterFlags => return Err(error(&last, "expected a register")),
            Comma | MemoryMark => {}
            Equals => results = operands.len(),
            InstructionFlags => flags = Some(token),
            RegisterFlags => register_flags = Some(token),
            Opcode => opcode = Some(token),
            MemoryOperand => memory.push(token),
            BundleStart => {
                opens_bundle = true;
                break;
            }
            _ => operands.push(Operand { flags: register_flags.take(), value: token }),
        }
        last = token;
    }
    if let Some(flags) = register_flags {
        return Err(error(&flags, "expected a register"));
    }
    let opcode = opcode.ok_or_else(|| match last.kind {
        Equals | InstructionFlags => error(&last, "expected an opcode"),
        _ => error(&last, "expected `=` and an opcode"),
    })?;
    let span = Span { start: first.span.start, end: last.span.end };
    Ok(Instruction { span, operands, results, flags, opcode, memory, opens_bundle })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Line<'_>, SyntaxError> {
        Line::new(tokens(line).into_iter())
    }

    #[test]
    fn an_instruction_keeps_its_pieces_and_their_places() {
        let text =
            "16B\t undef %1.sub0:vreg_64(s64) = nuw COPY killed $vgpr0 :: (load (s32)) { ; é";
        let Ok(Line::Instruction(instruction)) = parse(text) else { panic!() };
        let slice = |span: Span| &text[span.start as usize..span.end as usize];
        assert_eq!(slice(instruction.span), &text[5..text.find(" {").unwrap()]);
        assert_eq!((instruction.results, instruction.opens_bundle), (1, true));
        assert_eq!(instruction.operands[1].flags.unwrap().text, "killed");
        let parts = instruction.operands[0].value.register();
        assert_eq!(slice(parts.name.span), "%1");
        assert_eq!(slice(parts.sub_register.unwrap().span), "sub0");
        assert_eq!(slice(parts.class.unwrap().span), "vreg_64");
        assert_eq!(parts.generic_type, Some("s64"));
    }

    #[test]
    fn errors_say_what_was_expected() {
        for (line, message) in [
            ("$vgpr0 =", "expected an opcode"),
            ("$vgpr0", "expected `=` and an opcode"),
            ("S_NOP 0 1", "expected `,` or the end of the line"),
            ("S_NOP 0,, 1", "expected an operand"),
            ("S_NOP 0, implicit , 1", "expected a register"),
            ("bb.0", "expected `:` after the block's label"),
            ("successors: 1", "expected a block, such as `%bb.1`"),
        ] {
            assert_eq!(parse(line).unwrap_err().message, message, "{line}");
        }
    }

    #[test]
    fn a_line_parses_alike_whatever_comes_before_it() {
        let pieces = [
            "$vgpr0",
            "%1",
            " ",
            ",",
            "=",
            "(",
            ")",
            "\"",
            "{",
            "}",
            "::",
            "S_NOP",
            "implicit ",
            "/*",
            "bb.0",
            ":",
            "--- |",
            "\0",
            "é",
            "liveins:",
            "<",
            "[",
            "1",
            "- ",
            ";",
            "\u{feff}",
            "\u{c}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let lines: Vec<String> = (0..3000)
            .map(|_| (0..random.usize(..7)).map(|_| random.choice(pieces).unwrap()).collect())
            .collect();
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let mut parser = Parser::default();
        for (line, found) in lines.iter().zip(parser.parse(&lines)) {
            assert_eq!(found.iter(line).collect::<Vec<_>>(), tokens(line));
        }
    }
}
