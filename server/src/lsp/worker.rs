//! Keeps one document checked. It always takes the newest text, so a burst of edits costs one answer.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use amdgpu_check::{Hints, Input, Session, Snapshot};
use amdgpu_lower::Files;
use amdgpu_program::{Cancel, Cancelled, FileId, Language};
use ropey::Rope;
use tokio::sync::{oneshot, watch};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tower_lsp_server::ls_types::{self as lsp, ProgressToken, Uri};

use super::diagnostics;
use super::document::{Analysis, Document, Progress};
use super::includes::{self, Overlay};
use super::server::Server;
use crate::workspace::{identity, normalize};

/// How long typing must pause before hints are looked for.
const PAUSE: Duration = Duration::from_millis(400);

/// A check that takes longer shows its progress.
const SLOW: Duration = Duration::from_millis(500);

/// What a check needs of its document.
#[derive(Clone)]
struct Job {
    uri: Uri,
    revision: u64,
    version: i32,
    text: Rope,
    language: Language,
    path: Option<PathBuf>,
    includer: Option<PathBuf>,
    last_edited_line: u32,
    cancel: Cancel,
}

/// The caches that outlive a check.
#[derive(Default)]
struct Worker {
    session: Session,
    files: Overlay,
    has_searched: bool,
}

/// Runs until the document closes.
pub async fn run(server: Arc<Server>, uri: Uri, mut progress: watch::Receiver<Progress>) {
    let (mut worker, hints) = (Worker::default(), Arc::new(Mutex::new(Hints::default())));
    let mut published_version = None;
    while let Some(job) = worker.take_job(&server, &uri, &progress) {
        let (working, finished) = oneshot::channel::<()>();
        tokio::spawn(show_progress(server.clone(), job.path.clone(), finished));
        let (shared, taken) = (server.clone(), job.clone());
        let check = spawn_blocking(move || (worker.check(&shared, &taken), worker));
        let result;
        (result, worker) = check.await.unwrap_or_else(|_| (Err(Cancelled), Worker::default()));
        drop(working);

        let is_newer = |progress: &Progress| progress.revision != job.revision;
        if let Ok((analysis, problems)) = result {
            publish(&server, &job, problems.clone()).await;
            if published_version.replace(job.version) == Some(job.version) {
                server.refresh();
            }
            if timeout(PAUSE, progress.wait_for(is_newer)).await.is_err() {
                tokio::spawn(add_hints(
                    server.clone(),
                    job.clone(),
                    hints.clone(),
                    analysis,
                    problems,
                ));
            }
        } else if job.cancel.check().is_ok() {
            server.give_up(&job).await;
        }
        if progress.wait_for(is_newer).await.is_err() {
            break;
        }
    }
}

impl Worker {
    fn take_job(
        &mut self,
        server: &Server,
        uri: &Uri,
        own: &watch::Receiver<Progress>,
    ) -> Option<Job> {
        let state = server.state();
        // The document may have been closed and opened again, with a worker of its own.
        let document = state.documents.get(uri).filter(|_| own.has_changed().is_ok())?;
        self.files.update(&state);
        let reads_it = |other: &&Document| {
            let is_read = |file| other.dependencies.contains(file);
            other.includer.is_none() && document.identity.as_ref().is_some_and(is_read)
        };
        let open_includer = || {
            state.documents.values().filter(reads_it).filter_map(|other| other.path.clone()).min()
        };
        Some(Job {
            uri: uri.clone(),
            revision: document.revision(),
            version: document.version,
            text: document.text.clone(),
            language: document.language,
            path: document.path.clone(),
            includer: document.includer.clone().or_else(open_includer),
            last_edited_line: document.last_edited_line,
            cancel: document.cancel.clone(),
        })
    }

    fn check(
        &mut self,
        server: &Server,
        job: &Job,
    ) -> Result<(Analysis, Vec<lsp::Diagnostic>), Cancelled> {
        let (snapshot, file) = self.lower(server, job)?;
        let names = snapshot.files().map(|(id, source)| match id == file {
            true => Some((job.uri.clone(), Some(job.version))),
            false => self.name(source.path.as_deref()?),
        });
        let (names, hints) = (names.collect(), Arc::default());
        let memo = Arc::new(amdgpu_ide::Memo::new(&snapshot));
        let mut analysis = Analysis {
            revision: job.revision,
            snapshot: snapshot.into(),
            file,
            names,
            memo,
            hints,
        };
        let newly_read = server.record(job, |document| {
            let root = analysis.snapshot.file(FileId::ROOT).path.clone();
            document.includer = root.filter(|_| file != FileId::ROOT);
            document.progress.send_modify(|progress| progress.lowered = Some(analysis.clone()));
            let mut read = self.files.asked_for.borrow().clone();
            read.retain(|other| Some(other) != document.identity.as_ref());
            let before = std::mem::replace(&mut document.dependencies, read.clone());
            read.retain(|other| file == FileId::ROOT && !before.contains(other));
            read
        });
        server.state().adopt(&newly_read.unwrap_or_default());
        analysis.snapshot = self.session.analyse(&analysis.snapshot, &job.cancel)?.into();
        server.record(job, |document| {
            document.progress.send_modify(|progress| {
                progress.lowered = Some(analysis.clone());
                progress.checked = Some(analysis.clone());
            });
        });
        let problems = diagnostics::problems(server.editor(), &analysis, job.last_edited_line);
        Ok((analysis, problems))
    }

    fn name(&self, path: &Path) -> Option<(Uri, Option<i32>)> {
        match self.files.open.get(&identity(path)) {
            Some(open) => Some((open.uri.clone(), Some(open.version))),
            None => Some((Uri::from_file_path(normalize(path))?, None)),
        }
    }

    /// Reads an include through its includer, and any other document as it stands.
    fn lower(&mut self, server: &Server, job: &Job) -> Result<(Snapshot, FileId), Cancelled> {
        let mut includer = job.includer.clone();
        if includer.is_none() && !self.has_searched && job.language == Language::Assembly {
            let path = job.path.as_deref().filter(|_| !includes::stands_alone(&job.text));
            includer = path.and_then(|path| server.find_includer(path));
        }
        let mut lower = |text, path: Option<&Path>| {
            let settings = &server.settings_for(path);
            let input = Input { text, language: job.language, path, settings, files: &self.files };
            self.session.lower(input, &job.cancel)
        };
        let root = includer.as_deref().and_then(|path| self.files.read(path).ok());
        if let Some(text) = &root {
            let snapshot = lower(text, includer.as_deref())?;
            let own = job.path.as_deref().map(identity);
            let found = snapshot
                .files()
                .skip(1)
                .find(|(_, file)| file.path.as_deref().map(identity) == own);
            if let Some(file) = found.map(|(file, _)| file) {
                return Ok((snapshot, file));
            }
        }
        let snapshot = lower(&job.text, job.path.as_deref())?;
        self.has_searched = true;
        Ok((snapshot, FileId::ROOT))
    }
}

impl Server {
    /// Updates the job's document, unless that has moved on.
    fn record<T>(&self, job: &Job, update: impl FnOnce(&mut Document) -> T) -> Option<T> {
        let mut state = self.state();
        state.documents.get_mut(&job.uri).filter(|_| job.cancel.check().is_ok()).map(update)
    }

    /// After a panic outside any analysis: says so, and releases the requests that wait.
    async fn give_up(&self, job: &Job) {
        self.record(job, |document| {
            document.progress.send_modify(|progress| progress.failed = Some(job.revision));
        });
        publish(self, job, vec![diagnostics::crash()]).await;
    }
}

async fn publish(server: &Server, job: &Job, mut diagnostics: Vec<lsp::Diagnostic>) {
    if server.record(job, |document| diagnostics.extend_from_slice(&document.shown_hints)).is_some()
    {
        server.client.publish_diagnostics(job.uri.clone(), diagnostics, Some(job.version)).await;
    }
}

async fn add_hints(
    server: Arc<Server>,
    job: Job,
    finder: Arc<Mutex<Hints>>,
    mut analysis: Analysis,
    problems: Vec<lsp::Diagnostic>,
) {
    let (shared, taken) = (server.clone(), job.clone());
    let changed = spawn_blocking(move || {
        analysis.hints = finder.lock().ok()?.find(&analysis.snapshot, &taken.cancel).ok()?.into();
        let shown = diagnostics::hints(shared.editor(), &analysis, taken.last_edited_line);
        shared.record(&taken, |document| {
            document.progress.send_modify(|progress| progress.checked = Some(analysis));
            std::mem::replace(&mut document.shown_hints, shown) != document.shown_hints
        })
    });
    if let Ok(Some(true)) = changed.await {
        publish(&server, &job, problems).await;
    }
}

async fn show_progress(
    server: Arc<Server>,
    path: Option<PathBuf>,
    mut finished: oneshot::Receiver<()>,
) {
    if !server.editor().supports("/window/workDoneProgress")
        || timeout(SLOW, &mut finished).await.is_ok()
    {
        return;
    }
    let token = ProgressToken::String(format!("check-{}", server.client.next_request_id()));
    if server.client.create_work_done_progress(token.clone()).await.is_ok() {
        let name = path.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let progress = server.client.progress(token, "Checking").with_message(name).begin().await;
        let _ = finished.await;
        progress.finish().await;
    }
}
