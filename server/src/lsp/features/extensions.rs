//! The requests that the protocol does not have. Each takes a position. `docs/editors.md` describes them.

use amdgpu_check::{Input, TargetSource};
use amdgpu_ide::expansion::{self, Expansion};
use amdgpu_ide::pressure::{self, Chart};
use amdgpu_isa::Processor;
use amdgpu_program::{FileId, Language};
use serde::Serialize;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::TextDocumentPositionParams;

use crate::lsp::dispatch::directly;
use crate::lsp::includes::Overlay;
use crate::lsp::protocol::Backend;
use crate::lsp::view::{Freshness, View};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    target: Option<String>,
    wave_size: Option<u32>,
    is_default: bool,
    processors: Vec<&'static str>,
}

impl Backend {
    pub async fn status(&self, at: TextDocumentPositionParams) -> Result<Option<Status>> {
        let status = self.server.answer_at(at, Freshness::Lowered, |view, point| {
            let target = view.document().target_at(point.line);
            Some(Status {
                target: target.map(|target| target.to_string()),
                wave_size: target.map(|target| target.wave_size.lanes()),
                is_default: matches!(
                    view.snapshot.target_source,
                    Some(TargetSource::Default | TargetSource::Path)
                ),
                processors: Processor::all().map(Processor::name).collect(),
            })
        });
        status.await
    }

    pub async fn pressure(&self, at: TextDocumentPositionParams) -> Result<Option<Chart>> {
        let chart =
            |view: &View, point: amdgpu_check::Point| pressure::chart(view.document(), point.line);
        self.server.answer_at(at, Freshness::Lowered, chart).await
    }

    pub async fn expand(&self, at: TextDocumentPositionParams) -> Result<Option<Expansion>> {
        let mut files = Overlay::default();
        files.update(&self.server.state());
        let expansion = self.server.answer_at(at, Freshness::Lowered, move |view, point| {
            expansion::of_line(view.document(), point.line).or_else(|| whole_file(view, &files))
        });
        expansion.await.map(directly)
    }
}

fn whole_file(view: &View, files: &Overlay) -> Option<Expansion> {
    let (snapshot, root) = (&view.snapshot, view.snapshot.file(FileId::ROOT));
    let language = Some(snapshot.language).filter(|&it| it == Language::Assembly)?;
    let path = root.path.as_deref();
    let input = Input { text: &root.text, language, path, settings: &snapshot.settings, files };
    let (_, text) =
        view.analysis.caches.lend(|session| session.expand(input, &view.cancel)).ok()?;
    let name =
        path.and_then(|path| path.file_name()).map_or("file".into(), |it| it.to_string_lossy());
    Some(Expansion { name: name.into(), text })
}
