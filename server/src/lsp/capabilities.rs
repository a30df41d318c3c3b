//! What the client can do, and what the server offers it.

use std::path::PathBuf;

use serde_json::Value;
use tower_lsp_server::ls_types::*;

use super::positions::Encoding;

#[derive(Default)]
pub struct Editor {
    capabilities: Value,
    pub encoding: Encoding,
    /// The workspace's folders.
    pub roots: Vec<PathBuf>,
}

impl Editor {
    pub fn new(params: &InitializeParams) -> Self {
        #[expect(deprecated, reason = "a client without workspace folders gives only the root")]
        let root = params.root_uri.iter();
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        let mut editor = Self {
            capabilities: serde_json::to_value(&params.capabilities).unwrap_or_default(),
            encoding: Encoding::Utf16,
            roots: folders.chain(root).filter_map(super::document::file_path).collect(),
        };
        if editor.lists("/general/positionEncodings", "utf-8") {
            editor.encoding = Encoding::Utf8;
        }
        editor
    }

    /// Whether the capability at this JSON pointer is given, and not false.
    pub fn supports(&self, pointer: &str) -> bool {
        !matches!(self.capabilities.pointer(pointer), None | Some(Value::Null | Value::Bool(false)))
    }

    /// Whether the list at this JSON pointer holds the item.
    pub fn lists(&self, pointer: &str, item: impl Into<Value>) -> bool {
        let list = self.capabilities.pointer(pointer).and_then(Value::as_array);
        list.is_some_and(|list| list.contains(&item.into()))
    }
}

pub fn offer(editor: &Editor) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(super::actions::KINDS.into()),
        resolve_provider: Some(true),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(match editor.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        code_action_provider: editor
            .supports("/textDocument/codeAction/codeActionLiteralSupport")
            .then(|| actions.into()),
        ..super::features::offer(editor)
    }
}
