//! Output for other programs: JSON, SARIF, GitHub's workflow commands, and patches.

use std::path::Path;

use amdgpu_check::registry;
use amdgpu_program::Severity;
use anyhow::Result;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::{Note, Place, Row, printable, severity_name};

pub fn json(rows: &[Row]) -> Result<String> {
    #[derive(Serialize)]
    struct Finding<'a> {
        #[serde(flatten)]
        place: &'a Place,
        code: &'a str,
        severity: &'a str,
        message: &'a str,
        related: &'a [Note],
    }
    let findings = rows.iter().map(|row| Finding {
        place: &row.place,
        code: row.rule.code,
        severity: severity_name(row.severity),
        message: &row.message,
        related: &row.related,
    });
    Ok(serde_json::to_string_pretty(&findings.collect_vec())? + "\n")
}

pub fn sarif(rows: &[Row]) -> Result<String> {
    let level =
        |severity| if severity == Severity::Hint { "note" } else { severity_name(severity) };
    let rules = rows.iter().map(|row| row.rule).unique_by(|rule| rule.code).map(|rule| {
        json!({
            "id": rule.code,
            "shortDescription": { "text": registry::summary(rule) },
            "help": { "text": rule.explanation, "markdown": rule.explanation },
            "defaultConfiguration": { "level": level(rule.severity) },
        })
    });
    let results = rows.iter().map(|row| {
        let related = row.related.iter().enumerate().map(|(id, note)| {
            json!({ "id": id, "physicalLocation": location(&note.place), "message": message(&note.message) })
        });
        json!({
            "ruleId": row.rule.code,
            "level": level(row.severity),
            "message": message(&row.message),
            "locations": [{ "physicalLocation": location(&row.place) }],
            "relatedLocations": related.collect_vec(),
        })
    });
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect_vec(),
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results.collect_vec() }],
    });
    Ok(serde_json::to_string_pretty(&log)? + "\n")
}

/// In SARIF, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace("](", "] (").replace('{', "{{").replace('}', "}}");
    json!({ "text": text })
}

fn location(place: &Place) -> Value {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = Path::new(&*place.file);
    let uri = match path.is_absolute().then(|| Uri::from_file_path(path)).flatten() {
        Some(uri) => uri.as_str().to_owned(),
        None => utf8_percent_encode(&place.file.replace(std::path::MAIN_SEPARATOR, "/"), RESERVED)
            .to_string(),
    };
    json!({
        "artifactLocation": { "uri": uri },
        "region": {
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        },
    })
}

pub fn github(rows: &[Row]) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let annotation = |row: &Row| {
        let Place { file, line, column, end_line, end_column } = &row.place;
        let level =
            if row.severity == Severity::Hint { "notice" } else { severity_name(row.severity) };
        let notes = row
            .related
            .iter()
            .map(|Note { place, message }| format!("{}:{}: {message}", place.file, place.line));
        let message =
            std::iter::once(row.message.clone()).chain(notes).map(|line| data(&line)).join("%0A");
        format!(
            "::{level} file={},line={line},col={column},endLine={end_line},endColumn={end_column},title={}::{message}\n",
            property(file),
            property(row.rule.code),
        )
    };
    rows.iter().map(annotation).collect()
}

/// A unified diff that `patch -p0` applies.
pub fn patch(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    let name = printable(&path.to_string_lossy());
    let [old, new] =
        [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect_vec());
    let mut patch = format!("--- {name}\n+++ {name}\n").into_bytes();
    let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
    for hunk in similar::group_diff_ops(changes, 3) {
        patch.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|change| change.iter_changes(&old, &new)) {
            patch.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
            if !change.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}
