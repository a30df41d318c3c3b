//! What is known about one version of a document.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use amdgpu_lower::{Lowered, SourceFile};
use amdgpu_program::{Expansion, FileId, Function, Language, Origin, Selection};

use crate::comments::Comments;
use crate::copies::{Copies, Place};
use crate::{Diagnostic, Settings, text};

/// Where the target came from, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetSource {
    /// `--target`, or the `target` setting.
    Setting,
    Comment,
    File,
    /// The `default-target` setting.
    Default,
    Path,
}

#[derive(Clone)]
pub struct Snapshot {
    pub language: Language,
    pub lowered: Arc<Lowered>,
    pub selection: Selection,
    pub target_source: Option<TargetSource>,
    /// In source order. Empty until [`crate::Session::analyse`] has run.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each function, once the snapshot is analysed.
    pub inspectors: Vec<amdgpu_hazards::Inspector>,
    /// Diagnostics that one in `diagnostics` stands for. Fix-all still fixes each.
    pub(crate) folded: Vec<Diagnostic>,
    pub settings: Settings,
    pub(crate) comments: Comments,
    pub(crate) copies: Arc<OnceLock<Copies>>,
}

impl Snapshot {
    pub fn functions(&self) -> &[Function] {
        &self.lowered.program.functions
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.lowered.files[file.0 as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.lowered.files)
    }

    /// The line that holds `at`, without its ending.
    pub fn line(&self, at: Origin) -> Cow<'_, str> {
        text::line(&self.file(at.file).text, at.line)
    }

    /// The expansions that led to `at`, innermost first.
    pub fn expansions(&self, at: Origin) -> impl Iterator<Item = Expansion> {
        let around = |at: Origin| Some(self.lowered.program.expansions.get(at.expansion?));
        std::iter::successors(around(at), move |inner| around(inner.call))
    }

    /// `at`, then each call that led to it.
    pub fn chain(&self, at: Origin) -> impl Iterator<Item = Origin> {
        self.lowered.program.expansions.chain(at)
    }

    /// Every statement that this line of a macro, repeat, include or copied routine gave. Empty for any other line.
    pub(crate) fn copies_of(&self, at: Origin) -> &[Place] {
        self.copies_on(at.file, at.line)
    }

    /// The same for any line, each as the index of a function and of a statement.
    pub fn copies_on(&self, file: FileId, line: u32) -> &[(usize, usize)] {
        self.copies.get_or_init(|| Copies::of(&self.lowered)).on(file, line)
    }
}
