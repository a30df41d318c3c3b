//! Assembly: `expand` runs the assembler's language, and `layout` makes functions of the result.

mod control;
mod directive;
mod expand;
mod index;
mod instruction;
mod layout;
pub mod print;
mod rules;
mod target;
#[cfg(test)]
mod tests;

use amdgpu_program::{Cancel, Cancelled};

use crate::text::Text;
use crate::{Files, Lowered, Options};
pub use directive::{Block, Directive, directives};
use expand::Expansion;
pub use index::{Definition, DefinitionKind, Index};
pub use rules::{LIMIT, rules, spoils_expansion};
use target::Hints;

/// Names that edits left behind are dropped once they outnumber the live ones by this many.
const SPARE_NAMES: usize = 1 << 16;

/// One for the processor, and one for a wave size that depends on it.
const MAX_CORRECTIONS: usize = 2;

/// Lowers one document again and again, and redoes only what changed since the last text.
#[derive(Default)]
pub struct Frontend {
    last: Option<Last>,
    is_final: bool,
}

struct Last {
    options: Options,
    expansion: Expansion,
    max_names: usize,
}

impl Frontend {
    /// Keeps nothing for an edit, which makes the first text quicker.
    pub fn for_one_text() -> Self {
        Self { last: None, is_final: true }
    }

    pub fn lower(
        &mut self,
        text: &Text,
        options: &Options,
        files: &dyn Files,
        cancel: &Cancel,
    ) -> Result<Lowered, Cancelled> {
        Ok(self.run(text, options, files, cancel, false)?.0)
    }

    /// Also gives the text with its macros, repeats, conditions and includes carried out.
    /// It assembles to the same code.
    pub fn expand(
        &mut self,
        text: &Text,
        options: &Options,
        files: &dyn Files,
        cancel: &Cancel,
    ) -> Result<(Lowered, String), Cancelled> {
        self.run(text, options, files, cancel, true)
    }

    /// Instructions need the target, which a file may state anywhere. So it is guessed, and the
    /// file is expanded again if the guess was wrong.
    fn run(
        &mut self,
        text: &Text,
        options: &Options,
        files: &dyn Files,
        cancel: &Cancel,
        print: bool,
    ) -> Result<(Lowered, String), Cancelled> {
        let hints = Hints::read(text, options);
        self.last.take_if(|last| last.expansion.caches.names.count() > last.max_names);
        if let Some(last) = self.last.as_mut().filter(|last| last.options != *options) {
            last.options = options.clone();
            last.expansion.restart(hints.guess(text));
        }
        let Last { expansion, max_names, .. } = self.last.get_or_insert_with(|| Last {
            options: options.clone(),
            expansion: Expansion::new(hints.guess(text), self.is_final),
            max_names: usize::MAX,
        });
        let mut finished = expansion.update(text, options, files, cancel, print)?;
        let mut choice = hints.choose(expansion);
        // A condition may test the target itself, so every such text starts from the same guess.
        let is_settled = choice.is_firm && choice.target == expansion.target;
        let mut restart =
            (!is_settled && !hints.suggest(expansion.target)).then(|| hints.guess(text));
        for _ in 0..MAX_CORRECTIONS + usize::from(restart.is_some()) {
            let target = restart.take().unwrap_or(choice.target);
            if target == expansion.target {
                break;
            }
            expansion.restart(target);
            *max_names = usize::MAX;
            finished = expansion.update(text, options, files, cancel, print)?;
            choice = hints.choose(expansion);
        }
        *max_names = (*max_names).min(2 * expansion.caches.names.count() + SPARE_NAMES);
        let printed = finished.printed.as_mut().map(std::mem::take).unwrap_or_default();
        let lowered = layout::lay_out(expansion, finished, cancel)?;
        Ok((Lowered { target_is_fallback: choice.is_fallback, ..lowered }, printed))
    }
}
