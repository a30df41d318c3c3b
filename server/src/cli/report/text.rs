//! Output for people: source excerpts, repeated findings grouped, and a summary by code.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_check::{Diagnostic, Snapshot, Speller};
use amdgpu_program::{Origin, Severity};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;

use super::{Row, printable, severity_name};

/// How many findings of one code in one file are shown in full.
pub const SHOWN: usize = 3;

/// How many of the others have their line listed.
const LISTED: usize = 16;

/// Marks that are at most this many lines apart share an excerpt.
const NEAR: u32 = 12;

/// How much of a very long line is shown.
const LINE_BYTES: usize = 1000;

pub struct Totals {
    pub files: usize,
    pub fixes: usize,
    /// The fixes were only shown.
    pub is_preview: bool,
    pub failures: usize,
}

struct Excerpt {
    file: Arc<str>,
    first_line: usize,
    text: String,
    /// The finding itself has no label.
    marks: Vec<(Range<usize>, Option<String>)>,
}

pub struct Details {
    excerpts: Vec<Excerpt>,
    title: Option<String>,
    is_fixable: bool,
}

impl Details {
    /// For a finding that is only counted.
    pub fn brief(speller: &Speller, found: &Diagnostic) -> Self {
        Self { excerpts: Vec::new(), title: None, is_fixable: speller.can_fix(found) }
    }

    pub fn new(
        snapshot: &Snapshot,
        names: &[Arc<str>],
        speller: &Speller,
        found: &Diagnostic,
    ) -> Self {
        let related =
            found.related.iter().map(|related| (related.at, Some(printable(&related.message))));
        let mut marks = std::iter::once((found.at, None)).chain(related).collect_vec();
        marks.sort_by_key(|(at, _)| (at.file, at.line));
        let groups = marks.chunk_by(|(a, _), (b, _)| a.file == b.file && b.line - a.line <= NEAR);
        let mut excerpts = groups.map(|marks| Excerpt::new(snapshot, names, marks)).collect_vec();
        excerpts.sort_by_key(|excerpt| excerpt.marks.iter().all(|(_, label)| label.is_some()));
        Self { excerpts, title: speller.best_title(found), ..Self::brief(speller, found) }
    }
}

impl Excerpt {
    fn new(snapshot: &Snapshot, names: &[Arc<str>], marks: &[(Origin, Option<String>)]) -> Self {
        let (first, last) = (marks[0].0, marks[marks.len() - 1].0);
        let file = names[first.file.0 as usize].clone();
        let mut excerpt = Self {
            file,
            first_line: first.line as usize + 1,
            text: String::new(),
            marks: Vec::new(),
        };
        for line in first.line..=last.line {
            let text = snapshot.line(Origin { line, ..first });
            let up_to =
                |byte: usize| printable(&text[..text.floor_char_boundary(byte.min(LINE_BYTES))]);
            let offset = |byte: u32| excerpt.text.len() + up_to(byte as usize).len();
            let here = marks.iter().filter(|(at, _)| at.line == line);
            excerpt.marks.extend(
                here.map(|(at, label)| (offset(at.span.start)..offset(at.span.end), label.clone())),
            );
            excerpt.text += &(up_to(text.len()) + "\n");
        }
        excerpt
    }
}

pub fn text(rows: &[Row], totals: &Totals, is_coloured: bool, is_grouped: bool) -> String {
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let groups = rows.iter().into_group_map_by(|row| (&row.place.file, row.rule.code));
    let mut output = String::new();
    for row in rows {
        let group = &groups[&(&row.place.file, row.rule.code)];
        let (shown, rest) = group.split_at(if is_grouped { SHOWN.min(group.len()) } else { 0 });
        let rank = shown.iter().position(|other| std::ptr::eq(*other, row));
        if is_grouped && rank.is_none() {
            continue;
        }
        let rest = if rank == Some(SHOWN - 1) { rest } else { &[] };
        output += &(render(&renderer, row, rest) + "\n\n");
    }
    output + &summary(rows, totals)
}

fn render(renderer: &Renderer, row: &Row, rest: &[&Row]) -> String {
    let level = match row.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let excerpts = row.details.iter().flat_map(|details| &details.excerpts).map(|excerpt| {
        let marks = excerpt.marks.iter().map(|(span, label)| match label {
            None => AnnotationKind::Primary.span(span.clone()),
            Some(label) => AnnotationKind::Context.span(span.clone()).label(label),
        });
        let snippet = Snippet::source(&excerpt.text).line_start(excerpt.first_line);
        snippet.path(printable(&excerpt.file)).annotations(marks)
    });
    let fix = row.details.iter().filter_map(|details| {
        let name = if details.is_fixable { "fix" } else { "help" };
        Some(Level::HELP.with_name(name).message(printable(details.title.as_ref()?)))
    });
    let more = (!rest.is_empty()).then(|| {
        let mut lines = rest.iter().take(LISTED).map(|row| row.place.line).join(", ");
        if rest.len() > LISTED {
            lines += " and others; --no-group shows each";
        }
        let noun = if rest.len() == 1 { "line" } else { "lines" };
        Level::NOTE.message(format!("{} more in this file, on {noun} {lines}", rest.len()))
    });
    let title = level.primary_title(printable(&row.message)).id(row.rule.code);
    renderer.render(&[title.elements(excerpts).elements(fix).elements(more)])
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn summary(rows: &[Row], totals: &Totals) -> String {
    let by_code = rows.iter().counts_by(|row| row.rule.code).into_iter();
    let by_code = by_code.sorted_by_key(|&(code, count)| (std::cmp::Reverse(count), code));
    let table =
        by_code.filter(|_| rows.len() > 1).map(|(code, count)| format!("{count:7}  {code}\n"));
    let found =
        [Severity::Error, Severity::Warning, Severity::Hint].into_iter().filter_map(|severity| {
            let (count, name) = (
                rows.iter().filter(|row| row.severity == severity).count(),
                severity_name(severity),
            );
            (count > 0).then(|| counted(count, name, &format!("{name}s")))
        });
    let found = Some({ found }.join(", ")).filter(|found| !found.is_empty());
    let found = found.as_deref().unwrap_or("no findings");
    let (files, fixes) =
        (counted(totals.files, "file", "files"), counted(totals.fixes, "fix", "fixes"));
    let mut line = match totals {
        Totals { files: 0, .. } => return String::new(),
        Totals { fixes: 0, .. } => format!("Checked {files}: {found}."),
        Totals { is_preview: true, .. } => format!("Checked {files}: {fixes} would leave {found}."),
        Totals { failures: 1.., .. } => {
            format!("Checked {files}: {fixes}, if all were written, left {found}.")
        }
        _ => format!("Checked {files}: {fixes} left {found}."),
    };
    let is_fixable = |row: &&Row| row.details.as_ref().is_some_and(|details| details.is_fixable);
    if let (fixable @ 1.., 0) = (rows.iter().filter(is_fixable).count(), totals.fixes) {
        line += &format!(" --fix can repair {fixable}.");
    }
    table.collect::<String>() + &line + "\n"
}
