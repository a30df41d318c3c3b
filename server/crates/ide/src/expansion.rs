//! The instructions that a macro call, a repeat or an include gives.

use serde::Serialize;

use crate::{Document, Sort};

#[derive(Serialize)]
pub struct Expansion {
    pub name: String,
    pub text: String,
}

/// `None` if the line expands to no instruction.
pub fn of_line(document: Document, line: u32) -> Option<Expansion> {
    let mut words = document.words([line]).into_iter().map(|(_, word)| word);
    let head = words.find(|word| matches!(word.sort, Sort::Macro | Sort::Directive))?;
    let lines = document.snapshot.lowered.expansion_at(document.file, line);
    (!lines.is_empty()).then(|| Expansion { name: head.text, text: lines.join("\n") + "\n" })
}
