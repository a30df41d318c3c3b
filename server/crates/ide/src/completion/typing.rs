//! What the start of an assembly line says about the word being typed.

use amdgpu_syntax::asm::{Line, LineKind, TokenKind};

use crate::Document;
use crate::words::is_name_character;

#[derive(Default)]
pub(crate) struct Typing {
    /// The mnemonic, macro or directive, once it is finished. After `::`, that of the second half.
    pub head: Option<String>,
    /// Whether a `::` comes before the cursor.
    pub is_second_half: bool,
    /// Counts the commas outside brackets.
    pub operand: usize,
    /// The name before the innermost open parenthesis, as in `hwreg(`.
    pub call: Option<String>,
    /// The name before the `:` that the word follows, as in `th:`.
    pub modifier: Option<String>,
}

impl Typing {
    /// `None` in a comment, a string or metadata.
    pub fn read(document: Document, number: u32, before: &str) -> Option<Self> {
        let (regions, mut is_comment) = (document.regions(), false);
        let mut comments = regions.comments_at(number);
        let finished = before.trim_end_matches(is_name_character);
        let code = comments.strip(finished, |it| is_comment = !finished[it].starts_with("/*")).code;
        let in_string = code.matches('"').count() % 2 == 1;
        let line = Line::parse(&code);
        if is_comment && !finished.ends_with("*/")
            || comments.in_block
            || in_string
            || regions.is_metadata(number)
        {
            return None;
        }
        let mut typing = Self::default();
        match line.kind() {
            LineKind::Empty => return Some(typing),
            LineKind::Hash | LineKind::Stray => return None,
            _ => typing.head = Some(line.head().to_owned()),
        }
        let (mut open, mut previous) = (Vec::new(), "");
        for &token in line.tokens() {
            let text = token.text(line.statement());
            typing.modifier = (text == ":" && open.is_empty()).then(|| previous.to_owned());
            match text {
                "(" => open.push(Some(previous)),
                "[" => open.push(None),
                ")" | "]" => drop(open.pop()),
                "," if open.is_empty() => typing.operand += 1,
                _ if token.kind == TokenKind::Dual => {
                    let head = Some(text[2..].trim().to_owned()).filter(|name| !name.is_empty());
                    typing = Self { head, is_second_half: true, ..Self::default() };
                }
                _ => {}
            }
            previous = text;
        }
        typing.call = open.pop().flatten().map(str::to_owned);
        Some(typing)
    }
}
