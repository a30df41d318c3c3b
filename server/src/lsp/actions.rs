//! Code actions: quick fixes, fix-all, and rewrites at the cursor.

use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use amdgpu_check::{Diagnostic, Input, REWRITES, Session, Settings, Speller, TextEdit, text};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{FileId, Safety, passes};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind, Range as LspRange, Uri,
};

use super::diagnostics;
use super::view::View;

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.amdgpu-analyzer");

pub const KINDS: [CodeActionKind; 3] =
    [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, FIX_ALL];

/// A selection may cover thousands of diagnostics, and no menu can show their fixes.
const MOST_DIAGNOSTICS: usize = 25;

/// Fewer fixes leave most lines alone, and need little memory.
const MANY_FIXES: usize = 100;

/// An action that is too slow to work out until the user picks it.
#[derive(Serialize, Deserialize)]
pub struct Deferred {
    pub uri: Uri,
    revision: u64,
    task: Task,
}

#[derive(Serialize, Deserialize)]
enum Task {
    /// Of one code, or of all but the hints.
    FixAll(Option<String>),
    Rewrite {
        index: usize,
        function: usize,
        statements: Range<usize>,
    },
}

pub fn offer(view: &View, params: &CodeActionParams) -> Vec<CodeAction> {
    let only = params.context.only.as_deref();
    let is_named = |kind: &CodeActionKind| {
        let covers = |wanted: &CodeActionKind| {
            format!("{}.", kind.as_str()).starts_with(&format!("{}.", wanted.as_str()))
        };
        only.is_some_and(|only| only.iter().any(covers))
    };
    let is_wanted = |kind: &CodeActionKind| only.is_none() || is_named(kind);
    let lines = view.point(params.range.start).line..=view.point(params.range.end).line;
    let here = diagnostics_on(view, &lines);

    let mut actions = Vec::new();
    let mut slow = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        actions.extend(quick_fixes(view, &here));
        slow.extend(repeated_fixes(view, &here));
    }
    if is_wanted(&CodeActionKind::REFACTOR_REWRITE) {
        slow.extend(rewrites(view, params.range));
    }
    let has_fix = view.snapshot.diagnostics.iter().any(Diagnostic::has_safe_fix);
    if has_fix && (is_named(&FIX_ALL) || only.is_none() && !here.is_empty()) {
        slow.push(("Fix all problems in this file".into(), FIX_ALL, Task::FixAll(None)));
    }

    let can_defer = view.editor.supports("/textDocument/codeAction/dataSupport")
        && view.editor.lists("/textDocument/codeAction/resolveSupport/properties", "edit");
    let was_invoked = params.context.trigger_kind == Some(CodeActionTriggerKind::INVOKED);
    actions.extend(slow.into_iter().filter_map(|(title, kind, task)| {
        let is_asked_for = was_invoked || kind != CodeActionKind::QUICKFIX && is_named(&kind);
        // Editors apply fix-all on save without always resolving it.
        let is_deferred = can_defer && !(kind == FIX_ALL && is_named(&kind));
        let action = CodeAction { title, kind: Some(kind), ..CodeAction::default() };
        if is_deferred {
            let (uri, revision) = (params.text_document.uri.clone(), view.analysis.revision);
            return Some(CodeAction {
                data: serde_json::to_value(Deferred { uri, revision, task }).ok(),
                ..action
            });
        }
        let edits =
            is_asked_for.then(|| carry_out(view, &task))?.filter(|edits| !edits.is_empty())?;
        Some(CodeAction { edit: Some(view.workspace_edit(&edits)), ..action })
    }));
    actions
}

/// `None` if the document has changed since the action was offered.
pub fn resolve(view: &View, action: CodeAction, deferred: &Deferred) -> Option<CodeAction> {
    (deferred.revision == view.analysis.revision).then(|| {
        let edits = carry_out(view, &deferred.task).unwrap_or_default();
        CodeAction { edit: Some(view.workspace_edit(&edits)), ..action }
    })
}

/// The most severe come first.
fn diagnostics_on<'a>(view: &'a View, lines: &RangeInclusive<u32>) -> Vec<&'a Diagnostic> {
    let is_here = |found: &&Diagnostic| {
        diagnostics::place(&view.analysis, found).is_some_and(|at| lines.contains(&at.line))
    };
    let here = all_diagnostics(view).filter(is_here).take(MOST_DIAGNOSTICS);
    here.sorted_by_key(|found| std::cmp::Reverse(found.severity)).collect()
}

fn all_diagnostics(view: &View) -> impl Iterator<Item = &Diagnostic> {
    view.snapshot.diagnostics.iter().chain(&*view.analysis.hints)
}

fn speller(view: &View) -> Speller<'_> {
    Speller::new(&view.snapshot, view.snapshot.files().map(|(file, _)| file).collect())
}

fn quick_fixes(view: &View, here: &[&Diagnostic]) -> Vec<CodeAction> {
    let can_prefer = view.editor.supports("/textDocument/codeAction/isPreferredSupport");
    let (speller, mut actions) = (speller(view), Vec::new());
    for found in here {
        let shown = diagnostics::place(&view.analysis, found)
            .map(|at| vec![diagnostics::convert(&view.editor, &view.analysis, found, at)]);
        actions.extend(speller.actions(found).into_iter().enumerate().map(|(rank, action)| {
            CodeAction {
                title: action.title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: shown.clone(),
                edit: Some(view.workspace_edit(&action.edits)),
                is_preferred: can_prefer.then_some(rank == 0 && action.safety == Safety::Safe),
                ..CodeAction::default()
            }
        }));
    }
    actions
}

type Slow = (String, CodeActionKind, Task);

fn repeated_fixes(view: &View, here: &[&Diagnostic]) -> Vec<Slow> {
    let repeats = |code: &&str| {
        all_diagnostics(view)
            .filter(|found| found.rule.code == *code && found.has_safe_fix())
            .nth(1)
            .is_some()
    };
    let codes =
        here.iter().filter(|found| found.has_safe_fix()).map(|found| found.rule.code).unique();
    let action = |code: &str| {
        (
            format!("Fix every {code} in this file"),
            CodeActionKind::QUICKFIX,
            Task::FixAll(Some(code.into())),
        )
    };
    codes.filter(repeats).map(action).collect()
}

fn rewrites(view: &View, selection: LspRange) -> Vec<Slow> {
    // A selection of whole lines ends at the start of the next.
    let (first, end) = (view.point(selection.start).line, view.point(selection.end));
    let place =
        view.document().selected(first..(first + 1).max(end.line + u32::from(end.byte > 0)));
    let Some((function, statements)) = place else { return Vec::new() };
    let code = &view.snapshot.functions()[function];
    let applicable =
        REWRITES.iter().enumerate().filter(|(_, one)| (one.applies)(code, statements.clone()));
    let action = |(index, rewrite): (usize, &amdgpu_check::Rewrite)| {
        (
            rewrite.title.into(),
            CodeActionKind::REFACTOR_REWRITE,
            Task::Rewrite { index, function, statements: statements.clone() },
        )
    };
    applicable.map(action).collect()
}

fn carry_out(view: &View, task: &Task) -> Option<Vec<TextEdit>> {
    let snapshot = &view.snapshot;
    match *task {
        Task::FixAll(ref code) => fix_all(view, code.as_deref()),
        Task::Rewrite { index, function, ref statements } => {
            let (plan, code) = (REWRITES.get(index)?.plan, snapshot.functions().get(function)?);
            let fix = plan(code, statements.clone(), &snapshot.selection, &view.cancel)?;
            Some(speller(view).rewrite(function, &fix)?.edits)
        }
    }
}

/// The includes as the snapshot saw them.
struct Seen<'a>(&'a View);

impl Files for Seen<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let file = self.0.snapshot.files().find(|(_, file)| file.path.as_deref() == Some(path));
        file.map(|(_, file)| file.text.clone()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// It runs on save, so it changes no file but the document.
fn fix_all(view: &View, code: Option<&str>) -> Option<Vec<TextEdit>> {
    let snapshot = &view.snapshot;
    let mut settings: Settings = snapshot.settings.clone();
    match code {
        Some(code) => settings.select = vec![code.into()],
        None => settings.ignore.push("perf".into()),
    }
    let (root, own) = (snapshot.file(FileId::ROOT), snapshot.file(view.file));
    let (language, path) = (snapshot.language, root.path.as_deref());
    let input = Input { text: &root.text, language, path, settings: &settings, files: &Seen(view) };
    let is_own = |_, path: Option<&Path>| path == own.path.as_deref();
    let fix = |session: &mut Session| session.fix_all(input, &is_own, &view.cancel);
    let (caches, is_small) =
        (&view.analysis.caches, code.is_none() && snapshot.diagnostics.len() < MANY_FIXES);
    let fixed = if is_small { caches.with(fix) } else { caches.lend(fix) }.ok()?;
    let (_, new) = fixed.snapshot.files().find(|(_, file)| file.path == own.path)?;
    let edits = text::difference(view.file, &own.text, &new.text);
    passes::discard(fixed.snapshot.lowered.program.statement_count(), fixed);
    Some(edits)
}
