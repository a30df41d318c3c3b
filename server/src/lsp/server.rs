//! The state that all messages share. Its lock is never held across an `.await` or an analysis.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use amdgpu_check::Settings;
use foldhash::HashMap;
use serde_json::Value;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};

use super::answerer::Answerer;
use super::capabilities::Editor;
use super::document::{Document, file_path};
use super::transport::Output;
use super::worker;
use crate::workspace::configuration::{self, Configurations};
use crate::workspace::identity;

pub struct Server {
    pub client: Client,
    pub output: Output,
    pub answerer: Answerer,
    pub editor: OnceLock<Arc<Editor>>,
    pub is_shut_down: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub documents: HashMap<Uri, Document>,
    /// The editor's `amdgpu-analyzer` section, and the part of it that says how to check.
    pub section: Arc<Value>,
    pub settings: Settings,
    pub configurations: Arc<Configurations>,
    /// What the user has been told is wrong with the settings.
    pub complaints: Vec<String>,
}

impl State {
    pub fn invalidate_all(&mut self) {
        self.documents.values_mut().for_each(Document::invalidate);
    }

    /// Checks again the documents that read this file.
    fn invalidate_readers(&mut self, file: Option<PathBuf>) {
        let Some(file) = file else { return };
        let readers =
            self.documents.values_mut().filter(|document| document.dependencies.contains(&file));
        readers.for_each(Document::invalidate);
    }

    /// Checks again the open files that have just turned out to have an includer.
    pub fn adopt(&mut self, files: &[PathBuf]) {
        let is_listed = |document: &Document| {
            document.identity.as_ref().is_some_and(|file| files.contains(file))
        };
        let orphans = self
            .documents
            .values_mut()
            .filter(|document| document.includer.is_none() && is_listed(document));
        orphans.for_each(Document::invalidate);
    }

    pub fn open_file(&self, file: &Path) -> Option<(&Uri, &Document)> {
        self.documents.iter().find(|(_, document)| document.identity.as_deref() == Some(file))
    }
}

impl Server {
    pub fn new(client: Client, output: Output) -> Self {
        Self {
            client,
            output,
            answerer: Answerer::default(),
            editor: OnceLock::new(),
            is_shut_down: false.into(),
            state: Mutex::default(),
        }
    }

    pub fn editor(&self) -> &Arc<Editor> {
        self.editor.get_or_init(Arc::default)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(self: &Arc<Self>, item: &TextDocumentItem) {
        let document = Document::new(item);
        let (file, progress) = (document.identity.clone(), document.progress.subscribe());
        let mut state = self.state();
        // An editor that cannot watch files still sees new settings in the next file it opens.
        state.configurations = Arc::default();
        state.documents.insert(item.uri.clone(), document);
        state.invalidate_readers(file);
        tokio::spawn(worker::run(self.clone(), item.uri.clone(), progress));
    }

    pub fn change(&self, params: &DidChangeTextDocumentParams) {
        let mut state = self.state();
        let Some(document) = state.documents.get_mut(&params.text_document.uri) else { return };
        for change in &params.content_changes {
            document.apply(change, self.editor().encoding);
        }
        document.version = params.text_document.version;
        document.invalidate();
        let file = document.identity.clone();
        state.invalidate_readers(file);
    }

    /// Without a watcher, a save is the moment to notice what changed on disk.
    pub fn save(&self, uri: &Uri) {
        if self.editor().supports("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            return;
        }
        let mut state = self.state();
        state.configurations = Arc::default();
        state.documents.get_mut(uri).into_iter().for_each(Document::invalidate);
    }

    pub fn close(&self, uri: &Uri) {
        let mut state = self.state();
        let file = state.documents.remove(uri).and_then(|document| document.identity.clone());
        self.output.publish(uri, None, &[]);
        state.invalidate_readers(file);
    }

    pub fn changed_on_disk(&self, uri: &Uri) {
        let Some(path) = file_path(uri) else { return };
        let (file, mut state) = (identity(&path), self.state());
        if path.ends_with(configuration::FILE_NAME) {
            state.configurations = Arc::default();
            state.complaints.clear();
            state.invalidate_all();
        } else if state.open_file(&file).is_none() {
            state.invalidate_readers(Some(file));
        }
    }
}
