//! The words of assembly.

use amdgpu_isa::{Modifier, Register};
use amdgpu_lower::asm::Directive;
use amdgpu_syntax::asm::{Line, LineKind, Lines, Token, TokenKind};
use itertools::{Itertools, izip};

use super::{Sort, Word};
use crate::Document;
use crate::document::Names;

pub fn words(document: Document, numbers: &[u32]) -> Vec<Vec<Word>> {
    let regions = document.regions();
    let texts = numbers.iter().map(|&number| document.line(number)).collect_vec();
    let mut all = vec![Vec::new(); numbers.len()];
    let stripped = izip!(numbers, &texts, &mut all).map(|(&number, text, words)| {
        regions.comments_at(number).strip(text, |comment| {
            words.push(Word::new(Sort::Comment, comment.start as u32, &text[comment]));
        })
    });
    let stripped = stripped.collect_vec();
    let mut lines = Lines::<Line>::default();
    let ids = lines.parse(&stripped.iter().map(|it| &*it.code).collect_vec());
    for (&number, stripped, id, words) in izip!(numbers, &stripped, ids, &mut all) {
        match regions.is_metadata(number) {
            true => words.extend(kernel_name(&stripped.code, stripped.indent, document.names())),
            false => read(&lines[id], stripped.indent, document.names(), words),
        }
    }
    all
}

/// Metadata names a kernel in `.name: kernel` and `.symbol: kernel.kd`.
fn kernel_name(code: &str, indent: u32, names: &Names) -> Option<Word> {
    let (key, value) = code.split_once(':')?;
    let value = value.trim_start_matches([' ', '\t', '\'', '"']);
    let name = value.trim_end_matches(['\'', '"']);
    let name = match key.trim_start_matches(['-', ' ']) {
        ".name" => name,
        ".symbol" => name.strip_suffix(".kd")?,
        _ => return None,
    };
    let start = indent + (code.len() - value.len()) as u32;
    (names.symbols.get(name) == Some(&Sort::Label)).then(|| Word::new(Sort::Label, start, name))
}

fn read(line: &Line, indent: u32, names: &Names, words: &mut Vec<Word>) {
    let label =
        |(name, span): (_, amdgpu_program::Span)| Word::new(Sort::Label, indent + span.start, name);
    words.extend(line.labels().map(label).map(|word| word.defining(true)));
    let start = indent + line.statement_span().start;
    let head = match line.kind() {
        LineKind::Empty | LineKind::Hash | LineKind::Stray => return,
        LineKind::Assignment => Sort::Symbol,
        _ if names.macros.contains_key(line.head()) => Sort::Macro,
        LineKind::Directive => Sort::Directive,
        LineKind::Instruction => Sort::Instruction,
    };
    words.push(Word::new(head, start, line.head()).defining(head == Sort::Symbol));

    let directive = Directive::named(line.head()).filter(|_| head == Sort::Directive);
    let operands =
        Operands { text: line.statement(), tokens: line.tokens(), head, directive, names };
    let mut depth = 0;
    for (index, token) in operands.tokens.iter().enumerate() {
        let (at, text) = (start + token.span.start, token.text(operands.text));
        depth += i32::from(text == "[") - i32::from(text == "]");
        words.extend(match token.kind {
            TokenKind::Name | TokenKind::Register => operands.name(index, depth > 0, at),
            TokenKind::Number if is_numeric_reference(text) => {
                Some(Word::new(Sort::Label, at, text))
            }
            TokenKind::Number | TokenKind::Character => Some(Word::new(Sort::Number, at, text)),
            TokenKind::String => Some(Word::new(Sort::String, at, text)),
            TokenKind::Parameter => Some(Word::new(Sort::Parameter, at + 1, &text[1..])),
            TokenKind::Dual => {
                let name = text.trim_start_matches([':', ' ', '\t']);
                Some(Word::new(Sort::Instruction, at + (text.len() - name.len()) as u32, name))
            }
            TokenKind::Punctuation | TokenKind::Unknown => None,
        });
    }
}

/// `1f` and `1b` name the next and the previous `1:`.
fn is_numeric_reference(text: &str) -> bool {
    text.strip_suffix(['f', 'b']).is_some_and(|number| number.parse::<u32>().is_ok())
}

struct Operands<'a> {
    text: &'a str,
    tokens: &'a [Token],
    head: Sort,
    directive: Option<Directive>,
    names: &'a Names,
}

impl Operands<'_> {
    fn name(&self, index: usize, in_brackets: bool, at: u32) -> Option<Word> {
        let token = self.tokens[index];
        let [before, after] = [index.wrapping_sub(1), index + 1].map(|it| self.tokens.get(it));
        let is_glued = |other: &Token| {
            let touches = other.span.end == token.span.start || other.span.start == token.span.end;
            other.kind == TokenKind::Parameter && touches
        };
        if before.into_iter().chain(after).any(is_glued) {
            return None;
        }
        let [before, after] = [before, after].map(|it| it.map_or("", |it| it.text(self.text)));
        // A relocation, as in `callee@rel32@lo`, is no part of the name.
        let name = token.text(self.text).split('@').next()?;
        let is_code = matches!(self.head, Sort::Instruction | Sort::Macro);
        let is_prefix = after == "[" && matches!(name, "v" | "s" | "a" | "acc" | "ttmp");
        let (sort, defines) = match self.directive {
            Some(Directive::Macro) if index == 0 => (Sort::Macro, true),
            Some(Directive::Macro) if before == ":" => (Sort::Modifier, false),
            Some(Directive::Macro) if before != "=" => (Sort::Parameter, true),
            Some(Directive::Repeat(_)) if index == 0 && after == "," => (Sort::Parameter, true),
            Some(Directive::PurgeMacro) => (Sort::Macro, false),
            Some(Directive::Set | Directive::Equivalent) if index == 0 => (Sort::Symbol, true),
            _ if is_prefix || is_code && token.kind == TokenKind::Register => {
                (Sort::Register, false)
            }
            _ if before == "@" || after == "(" => (Sort::Modifier, false),
            _ if is_code && (after == "=" || after == ":" && !in_brackets) => {
                (Sort::Modifier, false)
            }
            _ => (self.sort_by_name(name), false),
        };
        Some(Word::new(sort, at, name).defining(defines))
    }

    fn sort_by_name(&self, name: &str) -> Sort {
        let is_operand = self.head == Sort::Instruction;
        match self.names.symbols.get(name) {
            Some(&sort) => sort,
            None if !is_operand && self.names.macros.contains_key(name) => Sort::Macro,
            None if is_operand && Register::named(name).is_some() => Sort::Register,
            None if is_operand && (name == "off" || Modifier::named(name).is_some()) => {
                Sort::Modifier
            }
            None => Sort::Symbol,
        }
    }
}
