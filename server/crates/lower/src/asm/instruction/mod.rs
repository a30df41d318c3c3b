//! Turns one statement into the instruction that the assembler would encode, as MIR would hold it.
//!
//! The operands are read into arguments, matched against the mnemonic's forms, and laid out in
//! the opcode's order. Then come the limits that no single operand shows.

mod argument;
mod build;
mod constant;
mod decode;
mod limits;
mod mismatch;
mod mnemonic;
mod modifier;
mod packed;
mod register;
mod rules;
mod select;
mod swizzle;
#[cfg(test)]
mod tests;

use amdgpu_isa::{Target, WaveSize};
use amdgpu_program::{Instruction, Rule, Span};
use amdgpu_syntax::asm::{Operation, Symbols};

use crate::suggest::closest;
use argument::Reader;
pub(super) use build::unwritten_value;
pub(super) use constant::inline_float;
pub(super) use decode::{Undecoded, decode};
pub(super) use rules::rules;

/// Why the assembler would not take a statement.
#[derive(Clone, Debug)]
pub(super) struct Rejection {
    pub rule: &'static Rule,
    pub span: Span,
    pub message: String,
    /// Text for the span that would mend it.
    pub replacement: Option<String>,
    /// What was probably meant, so that the analysis can go on without a cascade.
    pub instruction: Option<Box<Instruction>>,
}

impl Rejection {
    pub(super) fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self { rule, span, message: message.into(), replacement: None, instruction: None }
    }

    /// Offers the candidate that is nearest to a misspelled word.
    fn suggesting<'a>(mut self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        self.replacement =
            closest(word, candidates.into_iter().filter(|&it| it != word)).map(str::to_owned);
        if let Some(replacement) = &self.replacement {
            self.message += &format!("; did you mean `{replacement}`?");
        }
        self
    }
}

type Checked<T = ()> = Result<T, Rejection>;

pub(super) fn lower(
    operation: &Operation,
    mut target: Target,
    symbols: &mut dyn Symbols,
) -> Result<Instruction, Rejection> {
    if operation.second.is_some() {
        // Pairs exist only in wave32, and `vopd/wave32` says so.
        target.wave_size = WaveSize::Wave32;
    }
    let (mnemonic, variant) = match mnemonic::resolve(operation, target) {
        Ok(found) => found,
        Err(rejection) => {
            // A misspelled wait that counted for nothing would draw an error for each load.
            let meant = rejection.replacement.as_deref().filter(|_| operation.second.is_none());
            let meant = meant.map(|mnemonic| Operation { mnemonic, ..operation.clone() });
            let instruction = meant.and_then(|meant| lower(&meant, target, symbols).ok());
            return Err(Rejection { instruction: instruction.map(Box::new), ..rejection });
        }
    };
    let mut reader = Reader::new(mnemonic, target, symbols);
    reader.read(operation);
    let statement = reader.finish(operation, variant);

    let Some(choice) = select::choose(&statement) else {
        let nearest = select::approximate(&statement);
        let meant = nearest.first().map(|choice| build::instruction(&statement, choice));
        let problem = statement.problem.clone();
        let rejection = problem.unwrap_or_else(|| mismatch::explain(&statement, &nearest));
        return Err(Rejection { instruction: meant.map(Box::new), ..rejection });
    };
    let instruction = build::instruction(&statement, &choice);
    match statement
        .problem
        .clone()
        .or_else(|| limits::check(&statement, &choice, &instruction).err())
    {
        Some(rejection) => Err(Rejection { instruction: Some(Box::new(instruction)), ..rejection }),
        None => Ok(instruction),
    }
}
