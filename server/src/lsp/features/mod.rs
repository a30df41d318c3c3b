//! Converts between the protocol and the plain data of `amdgpu-ide`.

pub mod assistance;
pub mod extensions;
pub mod hints;
pub mod lenses;
pub mod navigation;
pub mod structure;
pub mod tokens;

use amdgpu_ide::Document;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::capabilities::Editor;
use super::server::Server;
use super::view::{Freshness, View};

/// The features that the client says it has.
pub fn offer(editor: &Editor) -> ServerCapabilities {
    let has = |feature: &str| editor.supports(&format!("/textDocument/{feature}"));
    let plain = |feature| has(feature).then_some(true);
    let characters = |all: &str| Some(all.chars().map(String::from).collect());
    ServerCapabilities {
        hover_provider: plain("hover").map(Into::into),
        completion_provider: has("completion").then(|| CompletionOptions {
            trigger_characters: characters("$%"),
            ..Default::default()
        }),
        signature_help_provider: has("signatureHelp").then(|| SignatureHelpOptions {
            trigger_characters: characters(" ,"),
            ..Default::default()
        }),
        definition_provider: plain("definition").map(OneOf::Left),
        references_provider: plain("references").map(OneOf::Left),
        document_highlight_provider: plain("documentHighlight").map(OneOf::Left),
        rename_provider: match has("rename/prepareSupport") {
            true => Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            false => plain("rename").map(OneOf::Left),
        },
        document_symbol_provider: plain("documentSymbol").map(OneOf::Left),
        workspace_symbol_provider: editor
            .supports("/workspace/symbol")
            .then_some(OneOf::Left(true)),
        folding_range_provider: plain("foldingRange").map(Into::into),
        semantic_tokens_provider: has("semanticTokens").then(|| tokens::options(editor).into()),
        inlay_hint_provider: plain("inlayHint").map(OneOf::Left),
        code_lens_provider: has("codeLens")
            .then_some(CodeLensOptions { resolve_provider: Some(true) }),
        execute_command_provider: has("codeLens").then(|| ExecuteCommandOptions {
            commands: vec![lenses::REVEAL.into()],
            ..Default::default()
        }),
        ..Default::default()
    }
}

impl View {
    pub fn document(&self) -> Document<'_> {
        let (snapshot, memo) = (&self.snapshot, &self.analysis.memo);
        Document { snapshot, file: self.file, memo, cancel: &self.cancel }
    }
}

impl Server {
    /// Answers a request about a position.
    pub async fn answer_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        freshness: Freshness,
        handler: impl FnOnce(&View, amdgpu_check::Point) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let at_point = move |view: &View| handler(view, view.point(at.position));
        self.answer(&at.text_document.uri, freshness, at_point).await
    }
}
