//! The statements of a finished segment, which the functions of many texts share.

use std::sync::Arc;

use amdgpu_program::{FileId, Origin, Statement, Statements};
use smallvec::SmallVec;

/// The statements keep the line numbers that they were made with.
#[derive(Clone, Default)]
pub struct Kept {
    pub list: Arc<Vec<Statement>>,
    pub fingerprint: u64,
    /// For each stretch of the document that they come from, in order: its first line then, and now.
    sources: SmallVec<[(u32, u32); 2]>,
}

impl Kept {
    /// `sources` are the first lines of the segment and of the macros that it uses. It outlives no edit within those.
    pub fn new(list: Vec<Statement>, sources: impl Iterator<Item = u32>) -> Self {
        let mut sources: SmallVec<_> = sources.map(|line| (line, line)).collect();
        sources.sort_unstable();
        Self { fingerprint: Statements::hash(&list), list: list.into(), sources }
    }

    pub fn renumber(&mut self, renumber: impl Fn(FileId, &mut u32)) {
        self.sources.iter_mut().for_each(|(_, now)| renumber(FileId::ROOT, now));
    }

    pub fn has_moved(&self) -> bool {
        self.sources.iter().any(|(then, now)| then != now)
    }

    /// Where one of its origins is now.
    #[inline]
    pub fn locate(&self, origin: Origin) -> Origin {
        match self.sources.iter().rfind(|&&(then, _)| then <= origin.line) {
            Some((then, now)) if origin.file == FileId::ROOT => {
                Origin { line: origin.line - then + now, ..origin }
            }
            _ => origin,
        }
    }
}
