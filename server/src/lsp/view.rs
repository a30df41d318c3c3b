//! What a request sees of a document, and how it is answered.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use amdgpu_check::{Point, Snapshot, TextEdit};
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, FileId, Origin};
use itertools::Itertools;
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{
    self as lsp, Location, OneOf, Position, Range, Uri, WorkspaceEdit,
};

use super::capabilities::Editor;
use super::document::{Analysis, Progress};
use super::server::Server;

/// How long a request that must feel instant waits for the newest text to be checked.
const PATIENCE: Duration = Duration::from_millis(100);

/// How new a snapshot a request needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// The newest if it is checked soon. Else the last lowered one, if it has as many lines.
    Recent,
    /// The newest, perhaps without diagnostics.
    Lowered,
    /// The newest, with its diagnostics.
    Checked,
}

pub struct View {
    pub snapshot: Arc<Snapshot>,
    /// The document among the snapshot's files.
    pub file: FileId,
    /// As the editor has it. It is newer than the snapshot's only under [`Freshness::Recent`].
    pub text: Text,
    pub editor: Arc<Editor>,
    /// The editor's `amdgpu-analyzer` section.
    pub settings: Arc<Value>,
    /// Set when the client no longer wants the answer.
    pub cancel: Cancel,
    pub analysis: Analysis,
}

impl Analysis {
    pub fn position(&self, editor: &Editor, file: FileId, point: Point) -> Position {
        editor.encoding.position(&self.snapshot.file(file).text, point)
    }

    pub fn range(&self, editor: &Editor, at: Origin) -> Range {
        let line = if at.span.end == 0 { "".into() } else { self.snapshot.line(at) };
        let position = |byte| Position::new(at.line, editor.encoding.column(&line, byte));
        Range::new(position(at.span.start), position(at.span.end))
    }

    pub fn location(&self, editor: &Editor, at: Origin) -> Option<Location> {
        let (uri, _) = self.names[at.file.0 as usize].clone()?;
        Some(Location::new(uri, self.range(editor, at)))
    }
}

impl View {
    pub fn point(&self, position: Position) -> Point {
        self.editor.encoding.point(&self.text, position)
    }

    pub fn position(&self, file: FileId, point: Point) -> Position {
        self.analysis.position(&self.editor, file, point)
    }

    pub fn range(&self, at: Origin) -> Range {
        self.analysis.range(&self.editor, at)
    }

    pub fn location(&self, at: Origin) -> Option<Location> {
        self.analysis.location(&self.editor, at)
    }

    /// It names the version that it applies to, if the client can check that.
    pub fn workspace_edit(&self, edits: &[TextEdit]) -> WorkspaceEdit {
        let by_file = edits.iter().into_group_map_by(|edit| edit.file).into_iter();
        let files = by_file.sorted_by_key(|(file, _)| *file).filter_map(|(file, edits)| {
            let edits = edits.into_iter().map(|edit| {
                let range =
                    Range::new(self.position(file, edit.start), self.position(file, edit.end));
                lsp::TextEdit::new(range, edit.text.clone())
            });
            Some((self.analysis.names[file.0 as usize].clone()?, edits.collect_vec()))
        });
        if !self.editor.supports("/workspace/workspaceEdit/documentChanges") {
            return WorkspaceEdit::new(
                files.map(|((uri, _), edits)| (uri, edits)).collect::<HashMap<_, _>>(),
            );
        }
        let changes = files.map(|((uri, version), edits)| lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        let document_changes = Some(lsp::DocumentChanges::Edits(changes.collect()));
        WorkspaceEdit { document_changes, ..WorkspaceEdit::default() }
    }
}

/// Cancelling a request drops its future, which does not stop a thread.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    /// Runs a handler on another thread. A document that is not open has no answer.
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Uri,
        freshness: Freshness,
        handler: impl FnOnce(&View) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(view) = self.view(uri, freshness).await? else { return Ok(None) };
        let _guard = CancelOnDrop(view.cancel.clone());
        self.answerer.run(move || handler(&view)).await.map_err(|cause| Error {
            message: format!("a bug in amdgpu-analyzer stopped this request: {cause}").into(),
            ..Error::internal_error()
        })
    }

    /// The request is about the text as it is now. If an edit overtakes its analysis, no answer fits.
    pub async fn view(&self, uri: &Uri, freshness: Freshness) -> Result<Option<View>> {
        let (mut progress, text, version, settings) = {
            let state = self.state();
            let Some(document) = state.documents.get(uri) else { return Ok(None) };
            (
                document.progress.subscribe(),
                document.text.clone(),
                document.version,
                state.section.clone(),
            )
        };
        let revision = progress.borrow().revision;
        let stage = |progress: &Progress| match freshness {
            Freshness::Checked => progress.checked.clone(),
            _ => progress.lowered.clone(),
        };
        let is_ready = |progress: &Progress| {
            stage(progress).map(|done| done.revision).max(progress.failed) >= Some(revision)
        };
        let is_checked = |progress: &Progress| {
            progress.checked.as_ref().is_some_and(|done| done.revision >= revision)
        };
        let is_late = freshness == Freshness::Recent
            && tokio::time::timeout(PATIENCE, progress.wait_for(is_checked)).await.is_err();
        let lines_agree =
            |old: &Analysis| old.snapshot.file(old.file).text.len_lines() == text.len_lines();
        let older = stage(&progress.borrow()).filter(|old| is_late && lines_agree(old));
        let analysis = match older {
            Some(older) => older,
            None => {
                let ready =
                    progress.wait_for(is_ready).await.ok().and_then(|progress| stage(&progress));
                let Some(ready) = ready.filter(|ready| ready.revision >= revision) else {
                    return Ok(None);
                };
                let is_same_text = matches!(ready.names[ready.file.0 as usize], Some((_, Some(of))) if of == version);
                let is_usable =
                    is_same_text || freshness == Freshness::Recent && lines_agree(&ready);
                is_usable.then_some(ready).ok_or_else(Error::content_modified)?
            }
        };
        let (snapshot, file, editor) =
            (analysis.snapshot.clone(), analysis.file, self.editor().clone());
        Ok(Some(View {
            snapshot,
            file,
            text,
            editor,
            settings,
            cancel: Cancel::default(),
            analysis,
        }))
    }
}
