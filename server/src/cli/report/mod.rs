//! Findings as the command line prints them.

mod machine;
mod text;

use std::path::Path;
use std::sync::Arc;

use amdgpu_check::{Diagnostic, Snapshot};
use amdgpu_program::{FileId, Origin, Rule, Severity};
use foldhash::HashMap;
use serde::Serialize;

pub use machine::{github, json, patch, sarif};
pub use text::{Totals, text};

use crate::workspace::{self, disk};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts, for people.
    #[default]
    Text,
    /// One array of findings.
    Json,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// Annotations for GitHub Actions.
    Github,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    file: Arc<str>,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
pub struct Note {
    #[serde(flatten)]
    place: Place,
    message: String,
}

/// A diagnostic that no longer needs its snapshot.
pub struct Row {
    place: Place,
    rule: &'static Rule,
    pub severity: Severity,
    message: String,
    related: Vec<Note>,
    /// Only for [`Format::Text`].
    details: Option<text::Details>,
}

pub fn rows(snapshot: &Snapshot, format: Format, is_grouped: bool) -> Vec<Row> {
    let name = |(file, source): (FileId, &amdgpu_lower::SourceFile)| {
        let path = source.path.as_deref().unwrap_or(Path::new(""));
        if file == FileId::ROOT { path.to_string_lossy().into() } else { include_name(path) }
    };
    let names: Vec<Arc<str>> = snapshot.files().map(name).collect();
    let place = |at: Origin| {
        let line = snapshot.line(at);
        let column =
            |byte: u32| line.char_indices().take_while(|(at, _)| *at < byte as usize).count() + 1;
        let (file, number) = (names[at.file.0 as usize].clone(), at.line as usize + 1);
        let (column, end_column) = (column(at.span.start), column(at.span.end));
        Place { file, line: number, column, end_line: number, end_column }
    };
    let speller =
        amdgpu_check::Speller::new(snapshot, snapshot.files().map(|(id, _)| id).collect());
    let mut counts = HashMap::<_, usize>::default();
    let mut details = |found: &Diagnostic| {
        let count = counts.entry((found.at.file, found.rule.code)).or_default();
        *count += 1;
        match is_grouped && *count > text::SHOWN {
            true => text::Details::brief(&speller, found),
            false => text::Details::new(snapshot, &names, &speller, found),
        }
    };
    let row = |diagnostic: &Diagnostic| Row {
        place: place(diagnostic.at),
        rule: diagnostic.rule,
        severity: diagnostic.severity,
        message: diagnostic.message.clone(),
        related: (diagnostic.related.iter())
            .map(|related| Note { place: place(related.at), message: related.message.clone() })
            .collect(),
        details: (format == Format::Text).then(|| details(diagnostic)),
    };
    snapshot.diagnostics.iter().map(row).collect()
}

/// The same name from every includer, relative to the current folder where it lies within it.
fn include_name(path: &Path) -> Arc<str> {
    let (path, here) = (workspace::normalize(path), workspace::normalize(Path::new(".")));
    path.strip_prefix(here).unwrap_or(&path).to_string_lossy().into()
}

/// Joins the rows of many files. A finding in an include appears once, and not for each includer.
pub fn distinct(files: impl Iterator<Item = Vec<Row>>) -> Vec<Row> {
    let (mut reported_by, mut rows) = (HashMap::default(), Vec::new());
    for (file, more) in files.enumerate() {
        let is_new = |row: &Row| {
            *reported_by.entry((row.place.clone(), row.rule.code)).or_insert(file) == file
        };
        rows.extend(more.into_iter().filter(is_new));
    }
    rows
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "hint",
    }
}

/// One line of text that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        c.is_control() && c != '\t' || reorders || disk::raw_byte(c).is_some()
    };
    text.replace(is_unsafe, "\u{fffd}")
}
