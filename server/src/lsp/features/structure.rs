//! Document symbols, workspace symbols and folding.

use amdgpu_check::Point;
use amdgpu_ide::outline::{self, Symbol};
use amdgpu_ide::{Sort, folding};
use amdgpu_program::passes;
use itertools::Itertools;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::lsp::server::Server;
use crate::lsp::view::{Freshness, View};

/// Editors ask again as the query grows.
const MOST_FOUND: usize = 500;

pub fn document_symbols(view: &View) -> Option<DocumentSymbolResponse> {
    let symbols = outline::outline(view.document());
    let size = view.text.len_lines().max(view.snapshot.lowered.program.statement_count());
    if view.editor.supports("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
        return Some(passes::map(size, &symbols, |symbol| nested(view, symbol)).into());
    }
    let all = symbols.iter().flat_map(|symbol| {
        let children = symbol.children.iter().map(|child| (child, Some(&symbol.name)));
        std::iter::once((symbol, None)).chain(children)
    });
    let all = passes::map(size, all, |(symbol, container)| flat(view, symbol, container));
    Some(all.into_iter().flatten().collect_vec().into())
}

/// Searches the open documents and what they include.
pub async fn workspace_symbols(
    server: &Server,
    query: String,
) -> Result<Option<WorkspaceSymbolResponse>> {
    let uris =
        server.state().documents.keys().cloned().sorted_by_key(|uri| uri.to_string()).collect_vec();
    let mut found = Vec::new();
    for uri in uris {
        let query = query.clone();
        let search = move |view: &View| {
            let symbols = outline::search(view.document(), &query).into_iter().take(MOST_FOUND);
            Some(symbols.filter_map(|symbol| flat(view, &symbol, None)).collect_vec())
        };
        found.extend(server.answer(&uri, Freshness::Recent, search).await?.into_iter().flatten());
    }
    let distinct = found.into_iter().unique_by(|it| (it.name.clone(), it.location.clone()));
    Ok(Some(WorkspaceSymbolResponse::Flat(distinct.take(MOST_FOUND).collect())))
}

/// Only kinds from the protocol's first version, which every client has.
fn kind(sort: Sort) -> SymbolKind {
    match sort {
        Sort::Function => SymbolKind::FUNCTION,
        Sort::Macro => SymbolKind::METHOD,
        Sort::Symbol => SymbolKind::CONSTANT,
        _ => SymbolKind::FIELD,
    }
}

#[expect(deprecated, reason = "the type has no other constructor")]
fn nested(view: &View, symbol: &Symbol) -> DocumentSymbol {
    let end = view.position(view.file, Point::new(symbol.lines.end - 1, u32::MAX));
    DocumentSymbol {
        name: symbol.name.clone(),
        kind: kind(symbol.sort),
        range: Range::new(Position::new(symbol.lines.start, 0), end),
        selection_range: view.range(symbol.at),
        children: Some(symbol.children.iter().map(|child| nested(view, child)).collect()),
        detail: None,
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the type has no other constructor")]
fn flat(view: &View, symbol: &Symbol, container: Option<&String>) -> Option<SymbolInformation> {
    Some(SymbolInformation {
        name: symbol.name.clone(),
        kind: kind(symbol.sort),
        location: view.location(symbol.at)?,
        container_name: container.cloned(),
        tags: None,
        deprecated: None,
    })
}

pub fn folding_ranges(view: &View) -> Option<Vec<FoldingRange>> {
    let range = |fold: folding::Fold| FoldingRange {
        start_line: fold.lines.start,
        end_line: fold.lines.end - 1,
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..Default::default()
    };
    Some(folding::folds(view.document()).into_iter().map(range).collect())
}
