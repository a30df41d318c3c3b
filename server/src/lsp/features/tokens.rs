//! Semantic tokens.

use std::ops::Range;

use amdgpu_ide::{Sort, tokens};
use tower_lsp_server::ls_types::{
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions,
};

use crate::lsp::capabilities::Editor;
use crate::lsp::view::View;

const RANGES: &str = "/textDocument/semanticTokens/requests/range";

/// The tokens of a longer file are sent only for ranges: whole, they would take seconds after each edit.
const MOST_LINES_WHOLE: usize = 10_000;

/// The legend. Each type is one of the protocol's own, so themes have a colour for it.
const TYPES: [(&[Sort], SemanticTokenType); 11] = [
    (&[Sort::Instruction], SemanticTokenType::KEYWORD),
    (&[Sort::Register, Sort::VirtualRegister], SemanticTokenType::VARIABLE),
    (&[Sort::Class], SemanticTokenType::TYPE),
    (&[Sort::Block, Sort::Function, Sort::Label], SemanticTokenType::FUNCTION),
    (&[Sort::Symbol], SemanticTokenType::ENUM_MEMBER),
    (&[Sort::Macro, Sort::Directive], SemanticTokenType::MACRO),
    (&[Sort::Parameter], SemanticTokenType::PARAMETER),
    (&[Sort::Modifier], SemanticTokenType::PROPERTY),
    (&[Sort::Number], SemanticTokenType::NUMBER),
    (&[Sort::String], SemanticTokenType::STRING),
    (&[Sort::Comment], SemanticTokenType::COMMENT),
];

/// Tokens for a screen cost the same in any file, so they are preferred to whole files.
pub fn options(editor: &Editor) -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TYPES.map(|(_, name)| name).into(),
            token_modifiers: vec![SemanticTokenModifier::DEFINITION],
        },
        range: editor.supports(RANGES).then_some(true),
        full: (!editor.supports(RANGES)).then_some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    }
}

/// Neovim asks for this even when it is not offered.
pub fn whole(view: &View) -> Option<SemanticTokens> {
    let lines = view.document().lines();
    (lines.len() <= MOST_LINES_WHOLE).then(|| within(view, lines))
}

pub fn within(view: &View, lines: Range<u32>) -> SemanticTokens {
    let mut previous = Position::default();
    let data = tokens::tokens(view.document(), lines).into_iter().filter_map(|token| {
        let token_type = TYPES.iter().position(|(sorts, _)| sorts.contains(&token.sort))? as u32;
        let range = view.range(token.at);
        let before = std::mem::replace(&mut previous, range.start);
        let delta_line = range.start.line - before.line;
        Some(SemanticToken {
            delta_line,
            delta_start: range.start.character - if delta_line == 0 { before.character } else { 0 },
            length: range.end.character - range.start.character,
            token_type,
            token_modifiers_bitset: token.defines.into(),
        })
    });
    SemanticTokens { result_id: None, data: data.collect() }
}
