//! The lenses above each function. Their figures are worked out only for those on screen.

use amdgpu_ide::pressure;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;

use crate::lsp::server::Server;
use crate::lsp::view::{Freshness, View};

/// The server's command, which takes a location.
pub const REVEAL: &str = "amdgpu-analyzer.reveal";
/// A client's command, which takes a document and a line.
const SHOW_PRESSURE: &str = "amdgpu-analyzer.showPressure";

#[derive(Serialize, Deserialize)]
struct Unresolved {
    uri: Uri,
    function: usize,
    is_peak: bool,
}

/// A [`CodeLens`] whose data needs no JSON tree.
#[derive(Serialize)]
pub struct Lens {
    range: Range,
    data: Unresolved,
}

pub fn lenses(view: &View, uri: &Uri) -> Option<Vec<Lens>> {
    let functions = pressure::functions(view.document()).into_iter();
    let shown = functions.filter(|_| view.settings["codeLens"] != false);
    let lenses = shown.flat_map(|(function, at)| {
        [false, true].map(|is_peak| Lens {
            range: view.range(at),
            data: Unresolved { uri: uri.clone(), function, is_peak },
        })
    });
    Some(lenses.collect())
}

pub async fn resolve(server: &Server, lens: CodeLens) -> Result<CodeLens> {
    let Unresolved { uri, function, is_peak } = parse(lens.data.clone())?;
    let (document, line) = (uri.clone(), lens.range.start.line);
    let command = move |view: &View| {
        view.snapshot.functions().get(function)?;
        let (at, peak) = pressure::peak(view.document(), function)?;
        let title = if is_peak { peak } else { pressure::occupancy(view.document(), function) };
        Some(match !is_peak && view.editor.lists("/experimental/commands", SHOW_PRESSURE) {
            true => {
                Command::new(title, SHOW_PRESSURE.into(), Some(vec![json!(document), json!(line)]))
            }
            false => Command::new(title, REVEAL.into(), Some(vec![json!(view.location(at)?)])),
        })
    };
    let command = server.answer(&uri, Freshness::Lowered, command).await?;
    Ok(CodeLens { command: Some(command.ok_or_else(Error::content_modified)?), ..lens })
}

pub fn execute(server: &Server, mut params: ExecuteCommandParams) -> Result<Option<Value>> {
    if params.command != REVEAL {
        return Err(Error::invalid_params(format!("there is no command {}", params.command)));
    }
    let Location { uri, range } = parse(params.arguments.pop())?;
    if server.editor().supports("/window/showDocument/support") {
        let selection = Some(Range::new(range.start, range.start));
        let params = ShowDocumentParams { uri, selection, take_focus: Some(true), external: None };
        // A client that never answers must not keep the server from exiting.
        let client = server.client.clone();
        tokio::spawn(async move { client.show_document(params).await });
    }
    Ok(None)
}

fn parse<T: serde::de::DeserializeOwned>(value: Option<Value>) -> Result<T> {
    serde_json::from_value(value.unwrap_or_default())
        .map_err(|error| Error::invalid_params(error.to_string()))
}
