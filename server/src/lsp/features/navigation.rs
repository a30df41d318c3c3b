//! Definitions, references, highlights and renaming.

use amdgpu_check::Point;
use amdgpu_ide::navigation::{self, rename};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;

use crate::lsp::view::View;

pub fn definition(view: &View, point: Point) -> Option<GotoDefinitionResponse> {
    let origins = navigation::definitions(view.document(), point).into_iter();
    Some(GotoDefinitionResponse::Array(origins.filter_map(|at| view.location(at)).collect()))
}

pub fn references(view: &View, point: Point, with_definitions: bool) -> Option<Vec<Location>> {
    let found = navigation::references(view.document(), point).into_iter();
    let wanted = found.filter(|it| with_definitions || !it.is_write);
    Some(wanted.filter_map(|it| view.location(it.at)).collect())
}

pub fn highlights(view: &View, point: Point) -> Option<Vec<DocumentHighlight>> {
    let highlight = |it: navigation::Occurrence| DocumentHighlight {
        range: view.range(it.at),
        kind: Some(if it.is_write {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    Some(navigation::highlights(view.document(), point).into_iter().map(highlight).collect())
}

pub fn prepare_rename(view: &View, point: Point) -> Option<Result<PrepareRenameResponse>> {
    let at = rename::prepare(view.document(), point).map_err(refused);
    Some(at.map(|at| PrepareRenameResponse::Range(view.range(at))))
}

pub fn rename(view: &View, point: Point, name: &str) -> Option<Result<WorkspaceEdit>> {
    let edits = rename::rename(view.document(), point, name).map_err(refused);
    Some(edits.map(|edits| view.workspace_edit(&edits)))
}

fn refused(why: rename::Refusal) -> Error {
    Error { message: why.into(), ..Error::new(ErrorCode::from(error_codes::REQUEST_FAILED)) }
}
