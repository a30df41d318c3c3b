//! Keeps one document checked. It always takes the newest text, so a burst of edits costs one answer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use amdgpu_check::{Hints, Input, Snapshot};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, Cancelled, FileId, Language, passes};
use futures::future::{Either, select};
use tokio::runtime::Handle;
use tokio::sync::{oneshot, watch};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tower_lsp_server::ls_types::{self as lsp, ProgressToken, Uri};

use super::caches::Caches;
use super::diagnostics;
use super::document::{Analysis, Document, Name, Progress};
use super::includes::{self, Overlay};
use super::server::Server;
use crate::memory;
use crate::workspace::{identity, normalize};

/// How long typing must pause before hints are looked for.
const PAUSE: Duration = Duration::from_millis(400);

/// How long a thread waits for the next edit. Staying on one thread keeps the caches warm.
const LINGER: Duration = Duration::from_millis(25);

/// A document with more keeps its thread. The allocator gives each thread a region of its own, and one that took
/// over would not reuse what the last had freed.
const LARGE_STATEMENTS: usize = 10_000;

/// A check that takes longer has replaced most of the last result. Freeing that would hold up the next edit.
const FAR_REACHING: Duration = Duration::from_millis(20);

/// A check that takes longer shows its progress.
const SLOW: Duration = Duration::from_millis(500);

/// What a check needs of its document.
#[derive(Clone)]
struct Job {
    uri: Uri,
    revision: u64,
    version: i32,
    text: Text,
    language: Language,
    path: Option<PathBuf>,
    includer: Option<PathBuf>,
    last_edited_line: u32,
    cancel: Cancel,
}

/// The caches that outlive a check.
#[derive(Default)]
struct Worker {
    caches: Arc<Caches>,
    hints: Arc<Mutex<Hints>>,
    files: Overlay,
    has_searched: bool,
    /// The last version checked, and its result. Freeing that takes time, so it waits until the next is published.
    last: Option<(i32, Analysis)>,
}

/// A check that was published.
type Published = (Analysis, Vec<lsp::Diagnostic>);

/// Runs until the document closes. Unless that is large, it holds a thread only while it has work.
pub async fn run(server: Arc<Server>, uri: Uri, progress: watch::Receiver<Progress>) {
    let mut worker = Worker::default();
    loop {
        let (shared, name, watched) = (server.clone(), uri.clone(), progress.clone());
        let work = spawn_blocking(move || (worker.keep_up(&shared, &name, watched), worker));
        let Ok((Some(idle), same)) = work.await else { return };
        worker = same;
        idle.await;
    }
}

/// Waits until the job is out of date or its document closes, and starts the search for hints if that takes long.
async fn idle(
    server: Arc<Server>,
    job: Job,
    published: Option<Published>,
    hints: Arc<Mutex<Hints>>,
    mut progress: watch::Receiver<Progress>,
) {
    let revision = job.revision;
    let is_newer = |progress: &Progress| progress.revision != revision;
    // The search takes all cores, which would slow down a long request.
    let pause = async {
        sleep(PAUSE).await;
        server.answerer.rest().await
    };
    if let Some((analysis, problems)) = published
        && matches!(select(pin!(progress.wait_for(is_newer)), pin!(pause)).await, Either::Right(_))
    {
        spawn_blocking(move || {
            if let Ok(mut finder) = hints.lock() {
                server.add_hints(&job, &mut finder, analysis, &problems);
            }
            memory::release();
        });
    }
    let _ = progress.wait_for(is_newer).await;
}

impl Worker {
    /// Checks for as long as edits follow closely, and gives the rest of the wait. `None` once the document closes.
    fn keep_up(
        &mut self,
        server: &Arc<Server>,
        uri: &Uri,
        progress: watch::Receiver<Progress>,
    ) -> Option<impl Future<Output = ()> + use<>> {
        loop {
            let job = self.take_job(server, uri, &progress)?;
            let working = report_progress(server, &job);
            let result = catch_unwind(AssertUnwindSafe(|| self.check(server, &job)));
            drop(working);
            if result.is_err() {
                *self = Self::default();
                server.give_up(&job);
            }
            let linger =
                if self.statement_count() > LARGE_STATEMENTS { Duration::MAX } else { LINGER };
            let (published, hints) = (result.ok().and_then(Result::ok), self.hints.clone());
            let mut idle = Box::pin(idle(server.clone(), job, published, hints, progress.clone()));
            if Handle::current().block_on(timeout(linger, &mut idle)).is_err() {
                return Some(idle);
            }
        }
    }

    fn statement_count(&self) -> usize {
        let count = |(_, last): &(_, Analysis)| last.snapshot.lowered.program.statement_count();
        self.last.as_ref().map_or(0, count)
    }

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

    fn check(&mut self, server: &Server, job: &Job) -> Result<Published, Cancelled> {
        let start = Instant::now();
        let (snapshot, file) = self.lower(server, job)?;

        let names = snapshot.files().map(|(id, source)| match id == file {
            true => Some((job.uri.clone(), Some(job.version))),
            false => self.name(source.path.as_deref()?),
        });
        let (names, hints) = (names.collect(), Arc::default());
        let memo = Arc::new(match &self.last {
            Some((_, last)) => last.memo.next(&snapshot),
            None => amdgpu_ide::Memo::new(&snapshot),
        });
        let mut analysis = Analysis {
            revision: job.revision,
            snapshot: snapshot.into(),
            file,
            names,
            caches: self.caches.clone(),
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
        analysis.snapshot =
            self.caches.with(|session| session.analyse(&analysis.snapshot, &job.cancel))?.into();
        server.record(job, |document| {
            document.progress.send_modify(|progress| {
                progress.lowered = Some(analysis.clone());
                progress.checked = Some(analysis.clone());
            });
        });
        let problems = diagnostics::problems(server.editor(), &analysis, job.last_edited_line);
        server.publish(job, &problems);
        let before = self.last.replace((job.version, analysis.clone()));
        if before.as_ref().is_some_and(|(version, _)| *version == job.version) {
            server.refresh();
        }
        if let Some((_, before)) = before {
            free(before, &analysis.snapshot, start.elapsed());
        }

        Ok((analysis, problems))
    }

    fn name(&self, path: &Path) -> Option<Name> {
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
        let lower = |text, path: Option<&Path>| {
            let settings = &server.settings_for(path);
            let input = Input { text, language: job.language, path, settings, files: &self.files };
            self.caches.with(|session| session.lower(input, &job.cancel))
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

/// Frees the result before one that took this long.
fn free(before: Analysis, now: &Snapshot, time: Duration) {
    // A check of MIR can take memory faster than another thread frees it.
    if now.language == Language::Assembly && time > FAR_REACHING {
        return rayon::spawn(move || drop(before));
    }
    let is_retargeted = before.snapshot.lowered.target != now.lowered.target;
    let statements = before.snapshot.functions().iter().map(|it| &it.statements);
    passes::discard(statements.filter(|it| it.is_listed()).map(|it| it.len()).sum(), before);
    // Every instruction has been made anew, and the next ones may not fit the gaps of the old.
    if is_retargeted {
        memory::release();
    }
}

impl Server {
    /// Updates the job's document, unless that has moved on.
    fn record<T>(&self, job: &Job, update: impl FnOnce(&mut Document) -> T) -> Option<T> {
        let mut state = self.state();
        state.documents.get_mut(&job.uri).filter(|_| job.cancel.check().is_ok()).map(update)
    }

    /// After a panic outside any analysis: says so, and releases the requests that wait.
    fn give_up(&self, job: &Job) {
        self.record(job, |document| {
            document.progress.send_modify(|progress| progress.failed = Some(job.revision));
        });
        self.publish(job, &[diagnostics::crash()]);
    }

    /// Under the lock, so that nothing older follows something newer.
    fn publish(&self, job: &Job, problems: &[lsp::Diagnostic]) {
        self.record(job, |document| {
            let all: Vec<_> = problems.iter().chain(&document.shown_hints).collect();
            self.output.publish(&job.uri, Some(job.version), &all);
        });
    }

    fn add_hints(
        &self,
        job: &Job,
        finder: &mut Hints,
        mut analysis: Analysis,
        problems: &[lsp::Diagnostic],
    ) {
        let Ok(hints) = finder.find(&analysis.snapshot, &job.cancel) else { return };
        analysis.hints = hints.into();
        let shown = diagnostics::hints(self.editor(), &analysis, job.last_edited_line);
        let changed = self.record(job, |document| {
            document.progress.send_modify(|progress| progress.checked = Some(analysis));
            std::mem::replace(&mut document.shown_hints, shown) != document.shown_hints
        });
        if changed == Some(true) {
            self.publish(job, problems);
        }
    }
}

/// Shows that a slow check is under way, until the result is dropped.
fn report_progress(server: &Server, job: &Job) -> Option<oneshot::Sender<()>> {
    if !server.editor().supports("/window/workDoneProgress") {
        return None;
    }
    let (working, mut finished) = oneshot::channel();
    let name = job.path.as_deref().and_then(Path::file_name).unwrap_or_default();
    let (client, name) = (server.client.clone(), name.to_string_lossy().into_owned());
    tokio::spawn(async move {
        let token = ProgressToken::String(format!("check-{}", client.next_request_id()));
        let is_slow = timeout(SLOW, &mut finished).await.is_err();
        if is_slow && client.create_work_done_progress(token.clone()).await.is_ok() {
            let progress = client.progress(token, "Checking").with_message(name).begin().await;
            let _ = finished.await;
            progress.finish().await;
        }
    });
    Some(working)
}
