//! The words of MIR.

use amdgpu_syntax::mir::{Token, TokenKind, Tokens};
use amdgpu_syntax::tree;
use itertools::Itertools;

use super::{Sort, Word};
use crate::Document;

pub fn words(document: Document, numbers: &[u32]) -> Vec<Vec<Word>> {
    let texts = numbers.iter().map(|&number| document.line(number)).collect_vec();
    let parsed = tree::parse::<Tokens>(&texts.iter().map(|text| &**text).collect_vec());
    let lines = parsed.iter().zip(&texts);
    let mut all = lines.map(|(tokens, text)| read(&tokens.iter(text).collect_vec())).collect_vec();
    // What comes before the first function is LLVM IR, which only looks like MIR.
    let first = document.snapshot.functions().first().map_or(0, |function| function.origin.line);
    for (_, words) in numbers.iter().zip(&mut all).filter(|(number, _)| **number < first) {
        words.retain(|word| word.sort == Sort::Comment);
    }
    all
}

fn read(tokens: &[Token]) -> Vec<Word> {
    let word = |sort, token: Token| Word::new(sort, token.span.start, token.text);
    let equals = tokens.iter().position(|token| token.kind == TokenKind::Equals).unwrap_or(0);
    let mut words = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Opcode => words.push(word(Sort::Instruction, token)),
            TokenKind::InstructionFlags | TokenKind::RegisterFlags => {
                words.extend(token.words().map(|flag| word(Sort::Modifier, flag)));
            }
            TokenKind::PhysicalRegister | TokenKind::VirtualRegister => {
                let is_def = |flag: Token| flag.text.ends_with("def") && flag.text != "undef";
                let flags = tokens[..index].last().filter(|it| it.kind == TokenKind::RegisterFlags);
                let defines = index < equals || flags.is_some_and(|it| it.words().any(is_def));
                let is_virtual = token.kind == TokenKind::VirtualRegister;
                let sort = if is_virtual { Sort::VirtualRegister } else { Sort::Register };
                let parts = token.register();
                words.push(word(sort, parts.name).defining(defines));
                let details = parts.sub_register.into_iter().chain(parts.class);
                words.extend(details.map(|part| word(Sort::Class, part)));
            }
            TokenKind::BlockLabel => {
                words.extend(block(token.text, token.span.start).map(|it| it.defining(true)))
            }
            TokenKind::BlockReference => words.extend(mention(token.text, token.span.start)),
            TokenKind::Yaml | TokenKind::Symbol => {
                let starts = token.text.match_indices('%').map(|(at, _)| at);
                words.extend(
                    starts
                        .filter_map(|at| mention(&token.text[at..], token.span.start + at as u32)),
                );
            }
            TokenKind::Successors | TokenKind::LiveIns => words.push(word(Sort::Directive, token)),
            TokenKind::Number => words.push(word(Sort::Number, token)),
            TokenKind::Comment => words.push(word(Sort::Comment, token)),
            _ => {}
        }
    }
    words
}

/// The `bb.1` that `text` starts with.
fn block(text: &str, start: u32) -> Option<Word> {
    numbered(Sort::Block, "bb.", text, start)
}

/// The `%bb.1` or `%1` that `text` starts with.
fn mention(text: &str, start: u32) -> Option<Word> {
    block(&text[1..], start + 1).or_else(|| numbered(Sort::VirtualRegister, "%", text, start))
}

fn numbered(sort: Sort, prefix: &str, text: &str, start: u32) -> Option<Word> {
    let digits = text.strip_prefix(prefix)?.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| Word::new(sort, start, &text[..prefix.len() + digits]))
}
