//! Hover, completion and signature help.

use amdgpu_check::{Point, text};
use amdgpu_ide::{Sort, completion, hover, signature};
use tower_lsp_server::ls_types::*;

use crate::lsp::view::View;

pub fn hover(view: &View, point: Point) -> Option<Hover> {
    let hover = hover::hover(view.document(), point)?;
    let as_markdown = view.editor.lists("/textDocument/hover/contentFormat", "markdown");
    let kind = if as_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents =
        HoverContents::Markup(MarkupContent { kind, value: hover.page.render(as_markdown) });
    Some(Hover { contents, range: Some(view.range(hover.at)) })
}

/// From the editor's text, which may be newer than the snapshot.
fn before_cursor(view: &View, point: Point) -> String {
    text::line(&view.text, point.line)[..point.byte as usize].to_owned()
}

pub fn completion(view: &View, point: Point) -> Option<CompletionResponse> {
    let found = completion::complete(view.document(), point.line, &before_cursor(view, point));
    let position = |byte| view.editor.encoding.position(&view.text, Point::new(point.line, byte));
    let range = Range::new(position(found.start), position(point.byte));
    let items = found.items.into_iter().enumerate().map(|(rank, item)| CompletionItem {
        kind: Some(item_kind(item.sort)),
        detail: item.detail,
        sort_text: Some(format!("{rank:03}")),
        text_edit: Some(TextEdit::new(range, item.text.clone()).into()),
        label: item.text,
        ..Default::default()
    });
    Some(CompletionList { is_incomplete: found.is_incomplete, items: items.collect() }.into())
}

/// Only kinds from the protocol's first version, which every client has.
fn item_kind(sort: Sort) -> CompletionItemKind {
    match sort {
        Sort::Instruction => CompletionItemKind::FUNCTION,
        Sort::Macro => CompletionItemKind::METHOD,
        Sort::Directive => CompletionItemKind::KEYWORD,
        Sort::Register | Sort::VirtualRegister => CompletionItemKind::VARIABLE,
        Sort::Modifier => CompletionItemKind::PROPERTY,
        Sort::Class => CompletionItemKind::CLASS,
        Sort::Label | Sort::Block => CompletionItemKind::REFERENCE,
        _ => CompletionItemKind::VALUE,
    }
}

pub fn signature_help(view: &View, point: Point) -> Option<SignatureHelp> {
    const OFFSETS: &str =
        "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport";
    let help = signature::help(view.document(), point.line, &before_cursor(view, point))?;
    let signatures = help.signatures.into_iter().map(|signature| {
        let parameters = signature.parameters.into_iter().map(|parameter| ParameterInformation {
            // Names are ASCII, so bytes count the same in every encoding.
            label: match view.editor.supports(OFFSETS) {
                true => ParameterLabel::LabelOffsets(
                    [parameter.label.start, parameter.label.end].map(|at| at as u32),
                ),
                false => ParameterLabel::Simple(signature.label[parameter.label].to_owned()),
            },
            documentation: Some(parameter.takes)
                .filter(|it| !it.is_empty())
                .map(Documentation::String),
        });
        SignatureInformation {
            parameters: Some(parameters.collect()),
            label: signature.label,
            documentation: signature.description.map(Documentation::String),
            active_parameter: None,
        }
    });
    Some(SignatureHelp {
        signatures: signatures.collect(),
        active_signature: Some(help.active_signature as u32),
        active_parameter: Some(help.active_parameter as u32),
    })
}
