//! Inlay hints.

use amdgpu_ide::hints::{self, Switches};
use serde::Deserialize;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{InlayHint, InlayHintLabel, InlayHintParams};

use crate::lsp::server::Server;
use crate::lsp::view::{Freshness, View};

/// Neovim asks for the whole file. Of a longer range, the lines around the last edit get hints.
const MOST_LINES: u32 = 5000;

pub async fn inlay_hints(
    server: &Server,
    params: InlayHintParams,
) -> Result<Option<Vec<InlayHint>>> {
    let (uri, range) = (params.text_document.uri, params.range);
    let edited = server.state().documents.get(&uri).map_or(0, |document| document.last_edited_line);
    let find = move |view: &View| {
        let end = view.point(range.end).line + 1;
        let latest_start = end.saturating_sub(MOST_LINES);
        let start = edited.saturating_sub(MOST_LINES / 2).min(latest_start).max(range.start.line);
        let lines = start..end.min(start.saturating_add(MOST_LINES));
        let switches = Switches::deserialize(&view.settings["inlayHints"]).unwrap_or_default();
        let hints =
            hints::hints(view.document(), lines, switches).into_iter().map(|hint| InlayHint {
                position: view.position(view.file, hint.at),
                label: InlayHintLabel::String(hint.text),
                padding_left: Some(true),
                padding_right: None,
                kind: None,
                text_edits: None,
                tooltip: None,
                data: None,
            });
        Some(hints.collect())
    };
    server.answer(&uri, Freshness::Checked, find).await
}
