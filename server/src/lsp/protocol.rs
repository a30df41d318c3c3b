//! Receives each message of the protocol, and hands it on.
//!
//! A notification changes the state before its first `.await`, which keeps edits in order.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::capabilities::{self, Editor};
use super::dispatch::directly;
use super::features::{assistance, hints, lenses, navigation, structure, tokens};
use super::server::Server;
use super::settings::SECTION;
use super::view::Freshness;
use super::{actions, transport};
use crate::workspace::configuration;

pub struct Backend {
    pub server: Arc<Server>,
}

impl Backend {
    pub fn new(client: Client, output: transport::Output) -> Self {
        Self { server: Arc::new(Server::new(client, output)) }
    }
}

/// What the server asks to be told of, for each capability that allows it.
fn registrations(editor: &Editor) -> Vec<Registration> {
    let globs =
        [format!("**/{}", configuration::FILE_NAME), "**/*.{s,S,asm,gcn,amdgcn,inc,h}".into()];
    let watchers = globs.map(|glob| json!({ "globPattern": glob }));
    let wishes = [
        ("workspace/didChangeWatchedFiles", Some(json!({ "watchers": watchers }))),
        ("workspace/didChangeConfiguration", Some(json!({ "section": SECTION }))),
    ];
    let allowed = wishes
        .into_iter()
        .filter(|(method, _)| editor.supports(&format!("/{method}/dynamicRegistration")));
    allowed
        .map(|(method, register_options)| Registration {
            id: method.into(),
            method: method.into(),
            register_options,
        })
        .collect()
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = self.server.editor.get_or_init(|| Editor::new(&params).into());
        params.process_id.into_iter().for_each(transport::exit_with);
        self.server.configure(params.initialization_options.unwrap_or_default());
        let (name, version) =
            (env!("CARGO_PKG_NAME").into(), Some(env!("CARGO_PKG_VERSION").into()));
        Ok(InitializeResult {
            capabilities: capabilities::offer(editor),
            server_info: Some(ServerInfo { name, version }),
            offset_encoding: None,
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        // A client that never answers must not keep the server from exiting.
        let server = self.server.clone();
        tokio::spawn(async move {
            server.reconfigure(None).await;
            let registrations = registrations(server.editor());
            if !registrations.is_empty() {
                let _ = server.client.register_capability(registrations).await;
            }
        });
    }

    async fn shutdown(&self) -> Result<()> {
        self.server.is_shut_down.store(true, Ordering::Relaxed);
        self.server.state().documents.clear();
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.server.open(&params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.server.change(&params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.server.save(&params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.server.close(&params.text_document.uri);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        let (server, section) = (self.server.clone(), params.settings.get(SECTION).cloned());
        if !server.editor().supports("/workspace/configuration") {
            return server.reconfigure(section).await;
        }
        tokio::spawn(async move { server.reconfigure(section).await });
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        params.changes.iter().for_each(|change| self.server.changed_on_disk(&change.uri));
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        let offer = move |view: &_| Some(actions::offer(view, &params));
        self.server.answer(&uri, Freshness::Checked, offer).await.map(directly)
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(data) = action.data.clone() else { return Ok(action) };
        let deferred: actions::Deferred = serde_json::from_value(data)
            .map_err(|error| Error::invalid_params(error.to_string()))?;
        let uri = deferred.uri.clone();
        let resolve = move |view: &_| actions::resolve(view, action, &deferred);
        self.server
            .answer(&uri, Freshness::Checked, resolve)
            .await?
            .ok_or_else(Error::content_modified)
            .map(directly)
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.server
            .answer_at(params.text_document_position_params, Freshness::Recent, assistance::hover)
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.server
            .answer_at(params.text_document_position, Freshness::Recent, assistance::completion)
            .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.server
            .answer_at(
                params.text_document_position_params,
                Freshness::Recent,
                assistance::signature_help,
            )
            .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.server
            .answer_at(
                params.text_document_position_params,
                Freshness::Lowered,
                navigation::definition,
            )
            .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.server
            .answer_at(
                params.text_document_position_params,
                Freshness::Lowered,
                navigation::highlights,
            )
            .await
            .map(directly)
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_definitions = params.context.include_declaration;
        let find = move |view: &_, point| navigation::references(view, point, with_definitions);
        self.server
            .answer_at(params.text_document_position, Freshness::Lowered, find)
            .await
            .map(directly)
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.server
            .answer_at(params, Freshness::Lowered, navigation::prepare_rename)
            .await?
            .transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let rename = move |view: &_, point| navigation::rename(view, point, &params.new_name);
        self.server
            .answer_at(params.text_document_position, Freshness::Lowered, rename)
            .await?
            .transpose()
            .map(directly)
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.server
            .answer(&params.text_document.uri, Freshness::Lowered, structure::document_symbols)
            .await
            .map(directly)
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        structure::workspace_symbols(&self.server, params.query).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.server
            .answer(&params.text_document.uri, Freshness::Lowered, structure::folding_ranges)
            .await
            .map(directly)
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.server
            .answer(&params.text_document.uri, Freshness::Lowered, tokens::whole)
            .await
            .map(directly)
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let lines = params.range.start.line..params.range.end.line.saturating_add(1);
        let within = |view: &_| Some(tokens::within(view, lines).into());
        self.server.answer(&params.text_document.uri, Freshness::Lowered, within).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        hints::inlay_hints(&self.server, params).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let uri = params.text_document.uri.clone();
        let list = move |view: &_| lenses::lenses(view, &params.text_document.uri);
        self.server.answer(&uri, Freshness::Lowered, list).await.map(directly)
    }

    async fn code_lens_resolve(&self, lens: CodeLens) -> Result<CodeLens> {
        lenses::resolve(&self.server, lens).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        lenses::execute(&self.server, params)
    }
}
