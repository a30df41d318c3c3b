//! A short way for the commonest line: an instruction that has been met before and means the same everywhere.

use super::{Expander, Note, Parsed, SourceLine};

impl Expander<'_> {
    /// Whether nothing but the line itself decides what an instruction gives. [`Self::add_known`] keeps that so.
    pub(super) fn is_in_plain_code(&self) -> bool {
        let mode = &self.mode;
        mode.sections.in_code()
            && !(mode.ended || mode.block.is_some() || mode.open_comment.is_some())
            && !(self.is_unfinished() || self.is_skipping() || self.is_too_deep())
            && self.printed.is_none()
    }

    /// Does nothing, and says so, for any other line.
    #[inline]
    pub(super) fn add_known(&mut self, source: &SourceLine) -> bool {
        let Parsed { line, directive, head, lowering, .. } = &*source.parsed;
        let Some((&head, lowering)) = head.get().zip(lowering.get()) else { return false };
        let Some(instruction) = lowering.unconditional() else { return false };
        let is_alone = source.note == Note::None && source.open_comment.is_none();
        if !is_alone || line.labels().len() > 0 || self.macros.get(head).is_some() {
            return false;
        }
        let origin = self.origin(source);
        match directive {
            Some(_) => self.add_decoded(lowering, origin, true),
            None => self.add_written(instruction.clone(), lowering.control, origin),
        }
        true
    }
}
