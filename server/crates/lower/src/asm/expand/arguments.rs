//! The parameters of a macro, the arguments of a call, and putting the one in place of the other.

use std::fmt::Write;

use amdgpu_syntax::asm::{Line, Token, TokenKind};

use super::source::MAX_LINE_BYTES;

const MAX_PARAMETERS: usize = 256;

#[derive(Default, Hash)]
pub struct Parameter {
    pub name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

/// `None` where nothing was written, which differs from `""`.
type Argument = Option<String>;

/// Gives the value of the expression at the start of a text, and the length of that expression.
pub type Evaluate<'a> = &'a mut dyn FnMut(&str) -> Option<(i64, usize)>;

/// Reads the operands of `.macro`, `.irp` or a call.
pub struct Reader<'a> {
    text: &'a str,
    tokens: &'a [Token],
    next: usize,
}

impl<'a> Reader<'a> {
    pub fn new(line: &'a Line) -> Self {
        Self { text: line.statement(), tokens: line.tokens(), next: 0 }
    }

    fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.tokens.get(self.next + ahead).map(|token| token.text(self.text))
    }

    fn eat(&mut self, mark: &str) -> bool {
        let found = self.peek(0) == Some(mark);
        self.next += usize::from(found);
        found
    }

    /// Where the next token starts.
    fn offset(&self) -> usize {
        self.tokens.get(self.next).map_or(self.text.len(), |token| token.span.start as usize)
    }

    fn skip_to(&mut self, offset: usize) {
        while self.offset() < offset {
            self.next += 1;
        }
    }

    /// A name, and any comma after it.
    pub fn name(&mut self) -> Result<Token, String> {
        let is_name = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Register);
        let token = self.tokens.get(self.next).copied().filter(is_name).ok_or("expected a name")?;
        self.next += 1;
        self.eat(",");
        Ok(token)
    }

    pub fn parameters(mut self) -> Result<Vec<Parameter>, String> {
        let mut parameters: Vec<Parameter> = Vec::new();
        while self.peek(0).is_some() {
            let name = self.name()?.text(self.text);
            if parameters.last().is_some_and(|last| last.takes_rest) {
                return Err("a `:vararg` parameter must be the last".into());
            }
            if parameters.len() == MAX_PARAMETERS {
                return Err(format!("a macro may have {MAX_PARAMETERS} parameters at most"));
            }
            if parameters.iter().any(|other| other.name == name) {
                return Err(format!("two parameters are named `{name}`"));
            }
            let mut parameter = Parameter::named(name);
            if self.eat(":") {
                (parameter.is_required, parameter.takes_rest) = match self.name()?.text(self.text) {
                    "req" => (true, false),
                    "vararg" => (false, true),
                    other => return Err(format!("expected `req` or `vararg`, found `{other}`")),
                };
            }
            if self.eat("=") {
                parameter.default = self.argument()?.unwrap_or_default();
                self.eat(",");
            }
            parameters.push(parameter);
        }
        Ok(parameters)
    }

    /// One value for each parameter. With no parameters, as many as are written.
    /// `evaluate` is given under `.altmacro`.
    pub fn arguments(
        mut self,
        parameters: &[Parameter],
        mut evaluate: Option<Evaluate<'_>>,
    ) -> Result<Vec<String>, String> {
        let mut values: Vec<Argument> = vec![None; parameters.len()];
        let mut by_name = false;
        for position in 0.. {
            if position == parameters.len() && position > 0 {
                return Err(format!("too many arguments: the macro takes {position}"));
            }
            let mut index = position;
            if let (Some(name), Some("=")) = (self.peek(0), self.peek(1)) {
                let found = parameters.iter().position(|parameter| parameter.name == name);
                index = found.ok_or_else(|| format!("the macro has no parameter `{name}`"))?;
                (self.next, by_name) = (self.next + 2, true);
            } else if by_name {
                return Err("an argument without a name follows one with a name".into());
            }
            let special = evaluate.as_mut().and_then(|evaluate| self.alternate_argument(*evaluate));
            let value = match special {
                Some(value) => Some(value),
                None if parameters.get(position).is_some_and(|it| it.takes_rest) => {
                    let rest = &self.text[self.offset()..];
                    self.next = self.tokens.len();
                    Some(rest.to_owned()).filter(|rest| !rest.is_empty())
                }
                None => self.argument()?,
            };
            if value.is_some() {
                values.resize(values.len().max(index + 1), None);
                values[index] = value;
            }
            if !self.eat(",") && self.peek(0).is_none() {
                break;
            }
        }
        let fill = |(index, value): (usize, Argument)| match (value, parameters.get(index)) {
            (Some(value), _) => Ok(value),
            (None, Some(Parameter { is_required: true, name, .. })) => {
                Err(format!("the required argument `{name}` is missing"))
            }
            (None, parameter) => Ok(parameter.map(|it| it.default.clone()).unwrap_or_default()),
        };
        values.into_iter().enumerate().map(fill).collect()
    }

    /// Outside parentheses it ends at a comma, or at a space with no operator beside it.
    fn argument(&mut self) -> Result<Argument, String> {
        let (mut value, mut depth, mut previous): (Argument, u32, Option<Token>) = (None, 0, None);
        while let Some(&token) = self.tokens.get(self.next) {
            let text = token.text(self.text);
            let gap = previous.map_or(token.span.start, |it| it.span.end)..token.span.start;
            let is_joined =
                || is_operator(text) || previous.is_some_and(|it| is_operator(it.text(self.text)));
            if depth == 0 && (text == "," || !gap.is_empty() && !is_joined()) {
                break;
            }
            let value = value.get_or_insert_default();
            if depth > 0 {
                value.push_str(&self.text[gap.start as usize..gap.end as usize]);
            }
            match text {
                "(" => depth += 1,
                ")" => depth = depth.saturating_sub(1),
                _ => {}
            }
            let is_string = token.kind == TokenKind::String;
            value.push_str(if is_string { &text[1..text.len() - 1] } else { text });
            (self.next, previous) = (self.next + 1, Some(token));
        }
        if depth == 0 { Ok(value) } else { Err("an argument lacks a `)`".into()) }
    }

    /// `%expression` is its value, and `<text>` is the text, in which `!` escapes.
    fn alternate_argument(&mut self, evaluate: Evaluate<'_>) -> Argument {
        let (mark, start) = (self.peek(0)?, self.offset() + 1);
        if mark == "%" {
            let (value, length) = evaluate(&self.text[start..])?;
            self.skip_to(start + length);
            return Some(value.to_string());
        }
        let mut characters = self.text.get(start..).filter(|_| mark == "<")?.chars();
        let mut value = String::new();
        loop {
            match characters.next()? {
                '>' => break,
                '!' => value.push(characters.next()?),
                character => value.push(character),
            }
        }
        self.skip_to(self.text.len() - characters.as_str().len());
        Some(value)
    }
}

impl Parameter {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

fn is_operator(text: &str) -> bool {
    text == "." || text.bytes().all(|byte| b"+-~/*=|^&!<>".contains(&byte))
}

pub struct Substitution<'a> {
    pub parameters: &'a [Parameter],
    pub arguments: &'a [String],
    /// `\@`, which `.rept` does not have.
    pub calls: Option<u64>,
    /// `\+`.
    pub round: u64,
    /// Under `.altmacro` a parameter needs no backslash, and `&` after it joins text.
    pub alternate: bool,
}

impl Substitution<'_> {
    /// Stops early once the result is longer than a line may be.
    pub fn apply(&self, mut text: &str) -> String {
        let in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.');
        let mut result = String::with_capacity(text.len() + 16);
        while let Some(at) = text.find(|c| c == '\\' || self.alternate && in_name(c))
            && result.len() <= MAX_LINE_BYTES
        {
            result.push_str(&text[..at]);
            text = &text[at..];
            let number = match text.as_bytes() {
                [b'\\', b'@', ..] => self.calls,
                [b'\\', b'+', ..] => Some(self.round),
                _ => None,
            };
            if let Some(number) = number {
                let _ = write!(result, "{number}");
                text = &text[2..];
            } else if let Some(rest) = text.strip_prefix("\\()") {
                text = rest;
            } else {
                let start = usize::from(text.starts_with('\\'));
                let (word, rest) =
                    text.split_at(text.len() - text[start..].trim_start_matches(in_name).len());
                let index = self.parameters.iter().position(|it| it.name == word[start..]);
                result.push_str(index.map_or(word, |index| &self.arguments[index]));
                let joins = self.alternate && (start == 1 || index.is_some());
                text = rest.strip_prefix('&').filter(|_| joins).unwrap_or(rest);
            }
        }
        result + text
    }
}
