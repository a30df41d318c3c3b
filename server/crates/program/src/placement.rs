//! Lets what a stretch of lines gave outlive the edits that only move it.

use smallvec::SmallVec;

use crate::{ExpansionId, FileId, Origin};

/// Its origins keep the numbers that they were made with, and are placed when they are looked at.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// For each stretch of the document that they come from, in order: its first line then, and now.
    sources: SmallVec<[(u32, u32); 2]>,
    /// How many expansions come before its own.
    expansions_before: usize,
}

impl Placement {
    /// Takes the first line of each stretch. It outlives no edit within one.
    pub fn new(sources: impl IntoIterator<Item = u32>) -> Self {
        let mut sources: SmallVec<_> = sources.into_iter().map(|line| (line, line)).collect();
        sources.sort_unstable();
        Self { sources, expansions_before: 0 }
    }

    pub fn renumber(&mut self, renumber: impl Fn(FileId, &mut u32)) {
        self.sources.iter_mut().for_each(|(_, now)| renumber(FileId::ROOT, now));
    }

    pub fn after_expansions(&self, count: usize) -> Self {
        // Most stretches have moved as far as the one above them, so few need a place in the copy.
        let mut shift = 0;
        let differs = |&(then, now): &(u32, u32)| {
            let own = now.wrapping_sub(then);
            std::mem::replace(&mut shift, own) != own
        };
        Self {
            sources: self.sources.iter().copied().filter(differs).collect(),
            expansions_before: count,
        }
    }

    pub fn expansions_before(&self) -> usize {
        self.expansions_before
    }

    pub fn changes_nothing(&self) -> bool {
        self.expansions_before == 0 && self.sources.iter().all(|(then, now)| then == now)
    }

    #[inline]
    pub fn place(&self, origin: Origin) -> Origin {
        let line = match self.sources.iter().rfind(|&&(then, _)| then <= origin.line) {
            Some((then, now)) if origin.file == FileId::ROOT => origin.line - then + now,
            _ => origin.line,
        };
        self.place_expansion(Origin { line, ..origin })
    }

    /// For an origin whose line is up to date.
    #[inline]
    pub fn place_expansion(&self, origin: Origin) -> Origin {
        let placed = |id: ExpansionId| ExpansionId::new(self.expansions_before + id.index());
        Origin { expansion: origin.expansion.map(placed), ..origin }
    }
}
