//! Diagnostics in the protocol's terms.

use amdgpu_check::{Diagnostic, registry};
use amdgpu_program::{Origin, Related, Severity};
use itertools::Itertools;
use tower_lsp_server::ls_types::{self as lsp, DiagnosticSeverity, DiagnosticTag, NumberOrString};

use super::capabilities::Editor;
use super::document::Analysis;

/// Hundreds cost more to send and draw than to find, so of each code only those nearest the last edit go.
const MOST_ERRORS: usize = 1000;
const MOST_OTHERS: usize = 100;

const SOURCE: &str = env!("CARGO_PKG_NAME");

/// Errors and warnings. If some are left out, a last diagnostic says how many.
pub fn problems(editor: &Editor, analysis: &Analysis, near: u32) -> Vec<lsp::Diagnostic> {
    let (mut shown, left_out) = nearest(editor, analysis, &analysis.snapshot.diagnostics, near);
    if left_out > 0 {
        let message = format!(
            "{left_out} more problems, further from the last edit, are not shown; fix-all and \
             `amdgpu-analyzer check` cover them all"
        );
        shown.push(about_file(DiagnosticSeverity::WARNING, message));
    }
    shown
}

pub fn hints(editor: &Editor, analysis: &Analysis, near: u32) -> Vec<lsp::Diagnostic> {
    nearest(editor, analysis, &analysis.hints, near).0
}

pub fn crash() -> lsp::Diagnostic {
    let message = "a bug in amdgpu-analyzer stopped the check of this file".into();
    let code = Some(NumberOrString::String(registry::NOT_CHECKED.code.into()));
    lsp::Diagnostic { code, ..about_file(DiagnosticSeverity::WARNING, message) }
}

fn about_file(severity: DiagnosticSeverity, message: String) -> lsp::Diagnostic {
    lsp::Diagnostic {
        severity: Some(severity),
        source: Some(SOURCE.into()),
        message,
        ..Default::default()
    }
}

/// The diagnostics to show, and how many are left out.
fn nearest(
    editor: &Editor,
    analysis: &Analysis,
    diagnostics: &[Diagnostic],
    near: u32,
) -> (Vec<lsp::Diagnostic>, usize) {
    let placed = diagnostics
        .iter()
        .enumerate()
        .filter_map(|(index, found)| Some((index, place(analysis, found)?)));
    let kind =
        |&(index, _): &(usize, Origin)| (diagnostics[index].rule.code, diagnostics[index].severity);
    let (mut shown, mut left_out) = (Vec::new(), 0);
    for ((_, severity), mut alike) in placed.into_group_map_by(kind) {
        let most = if severity == Severity::Error { MOST_ERRORS } else { MOST_OTHERS };
        if alike.len() > most {
            left_out += alike.len() - most;
            alike.select_nth_unstable_by_key(most, |&(index, at)| (at.line.abs_diff(near), index));
            alike.truncate(most);
        }
        shown.extend(alike);
    }
    shown.sort_unstable_by_key(|&(index, at)| (at.line, index));
    let converted =
        shown.into_iter().map(|(index, at)| convert(editor, analysis, &diagnostics[index], at));
    (converted.collect(), left_out)
}

/// Where the document shows a diagnostic: at itself, or at the call or `.include` that leads to it.
pub fn place(analysis: &Analysis, diagnostic: &Diagnostic) -> Option<Origin> {
    let here = analysis.snapshot.chain(diagnostic.at).find(|at| at.file == analysis.file);
    let top = Origin { file: analysis.file, ..Origin::default() };
    here.or(registry::means_unchecked(diagnostic.rule).then_some(top))
}

pub fn convert(
    editor: &Editor,
    analysis: &Analysis,
    found: &Diagnostic,
    at: Origin,
) -> lsp::Diagnostic {
    let mut message = found.message.clone();
    let elsewhere = (at != found.at).then(|| {
        let path = analysis.snapshot.file(found.at.file).path.as_deref();
        let name = path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        message = format!("{name}:{}: {message}", found.at.line + 1);
        Related { at: found.at, message: "found here".into() }
    });
    let related = elsewhere.iter().chain(found.related.iter().filter(|related| related.at != at));
    let related = related.filter_map(|Related { at, message }| {
        let location = analysis.location(editor, *at)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: message.clone() })
    });
    let is_redundant = found.rule.code.starts_with("perf/redundant-")
        || found.rule.code == registry::UNUSED_SILENCER.code;
    let can_fade = || editor.lists("/textDocument/publishDiagnostics/tagSupport/valueSet", 1);
    let can_link = editor.supports("/textDocument/publishDiagnostics/relatedInformation");
    lsp::Diagnostic {
        range: analysis.range(editor, at),
        code: Some(NumberOrString::String(found.rule.code.into())),
        related_information: can_link.then(|| related.collect_vec()).filter(|all| !all.is_empty()),
        tags: (is_redundant && can_fade()).then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..about_file(severity(found), message)
    }
}

fn severity(found: &Diagnostic) -> DiagnosticSeverity {
    match found.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint if registry::is_hint(found.rule) => DiagnosticSeverity::HINT,
        Severity::Hint => DiagnosticSeverity::INFORMATION,
    }
}
