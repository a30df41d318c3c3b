//! What is wrong with a line, wherever it stands.

use std::sync::OnceLock;

use amdgpu_isa::{Opcode, Processor, RegisterClass};
use amdgpu_program::{Edit, Finding, Fix, Origin, Rule, Safety, Span};
use amdgpu_syntax::mir::Token;

use super::rules::INVALID;
use crate::suggest::closest;

/// A guess searches thousands of names, so only a file's first findings get one.
const GUESSES: usize = 32;

pub struct Problem {
    rule: &'static Rule,
    span: Span,
    message: String,
    misspelt: Option<(Box<str>, Names)>,
    guess: OnceLock<Option<&'static str>>,
}

#[derive(Clone, Copy)]
pub enum Names {
    Opcodes(Processor),
    RegisterClasses,
}

impl Names {
    fn closest(self, name: &str) -> Option<&'static str> {
        let Self::Opcodes(processor) = self else { return closest(name, RegisterClass::names()) };
        let all = Opcode::mir_names(processor);
        let initial = name.chars().next()?.to_ascii_uppercase();
        closest(name, all.iter().copied().filter(|opcode| opcode.starts_with(initial)))
    }
}

impl Problem {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self { rule, span, message: message.into(), misspelt: None, guess: OnceLock::new() }
    }

    pub fn invalid(token: Token<'_>, what: &str) -> Self {
        Self::new(&INVALID, token.span, format!("`{}` is not {what}", token.text))
    }

    pub fn misspelt(self, name: &str, among: Names) -> Self {
        Self { misspelt: Some((name.into(), among)), ..self }
    }

    pub fn report(&self, place: impl FnOnce(Span) -> Origin, findings: &mut Vec<Finding>) {
        let at = place(self.span);
        let mut finding = Finding::new(self.rule, at, &self.message);
        if let Some((name, among)) = self.misspelt.as_ref().filter(|_| findings.len() < GUESSES)
            && let Some(guess) = *self.guess.get_or_init(|| among.closest(name))
        {
            finding.message += &format!("; did you mean `{guess}`?");
            finding.fixes.push(Fix {
                title: Some(format!("Change to {guess}")),
                safety: Safety::Suggested,
                edits: vec![Edit::Text { at, text: guess.into() }],
            });
        }
        findings.push(finding);
    }
}
