//! An open document: its text as the editor has it, and what its worker has made of it.

use std::path::PathBuf;
use std::sync::Arc;

use amdgpu_check::{Diagnostic, Snapshot};
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, FileId, Language};
use tokio::sync::watch;
use tower_lsp_server::ls_types::{
    self as lsp, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};

use super::caches::Caches;
use super::positions::Encoding;
use crate::workspace;

/// A file as the editor knows it, with its version if it is open.
pub type Name = (Uri, Option<i32>);

/// A snapshot, and how it relates to the editor's documents.
#[derive(Clone)]
pub struct Analysis {
    pub revision: u64,
    pub snapshot: Arc<Snapshot>,
    /// The document among the snapshot's files. It is not the root when it is read through an includer.
    pub file: FileId,
    /// For each of the snapshot's files.
    pub names: Arc<[Option<Name>]>,
    pub caches: Arc<Caches>,
    pub memo: Arc<amdgpu_ide::Memo>,
    /// Found once typing pauses.
    pub hints: Arc<[Diagnostic]>,
}

#[derive(Clone, Default)]
pub struct Progress {
    /// Counts every reason to check again: edits, settings, and changes to includes.
    pub revision: u64,
    pub lowered: Option<Analysis>,
    pub checked: Option<Analysis>,
    /// The last revision whose check crashed.
    pub failed: Option<u64>,
}

pub struct Document {
    pub text: Text,
    pub version: i32,
    pub language: Language,
    pub path: Option<PathBuf>,
    pub identity: Option<PathBuf>,
    /// The outermost file that includes this one.
    pub includer: Option<PathBuf>,
    /// The identities of the files that the last check read or looked for.
    pub dependencies: Vec<PathBuf>,
    pub last_edited_line: u32,
    /// They move with the text until new ones are found, so that they do not flicker.
    pub shown_hints: Vec<lsp::Diagnostic>,
    pub cancel: Cancel,
    pub progress: watch::Sender<Progress>,
}

pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().as_str().eq_ignore_ascii_case("file");
    Some(uri.to_file_path().filter(|_| is_file)?.into_owned())
}

impl Document {
    pub fn new(item: &TextDocumentItem) -> Self {
        let (text, path) = (Text::from(item.text.as_str()), file_path(&item.uri));
        let language = match item.language_id.as_str() {
            "amdgpu-asm" => Language::Assembly,
            "llvm-mir" => Language::Mir,
            _ => workspace::language(path.as_deref(), &text),
        };
        Self {
            text,
            version: item.version,
            language,
            identity: path.as_deref().map(workspace::identity),
            path,
            includer: None,
            dependencies: Vec::new(),
            last_edited_line: 0,
            shown_hints: Vec::new(),
            cancel: Cancel::default(),
            progress: watch::Sender::default(),
        }
    }

    pub fn revision(&self) -> u64 {
        self.progress.borrow().revision
    }

    /// Stops the work on the old state, and wakes the worker.
    pub fn invalidate(&mut self) {
        std::mem::take(&mut self.cancel).cancel();
        self.progress.send_modify(|progress| progress.revision += 1);
    }

    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent, encoding: Encoding) {
        let Some(range) = change.range else {
            self.text = change.text.as_str().into();
            self.shown_hints.clear();
            return;
        };
        let characters = encoding.characters(&self.text, range);
        if characters.start > characters.end {
            return;
        }
        let [first, last] =
            [characters.start, characters.end].map(|at| self.text.char_to_line(at) as u32);
        let lines = self.text.len_lines();
        self.text.replace(characters, &change.text);
        self.last_edited_line = first;

        let added = self.text.len_lines() as i32 - lines as i32;
        self.shown_hints.retain(|hint| !(first..=last).contains(&hint.range.start.line));
        for hint in &mut self.shown_hints {
            hint.related_information = None;
            if hint.range.start.line > last {
                hint.range.start.line = hint.range.start.line.saturating_add_signed(added);
                hint.range.end.line = hint.range.start.line;
            }
        }
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
