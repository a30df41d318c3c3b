//! `expand`: prints assembly with its macros, repeats, conditions and includes carried out.

use std::io::{self, Write};
use std::path::PathBuf;

use amdgpu_check::{Session, registry};
use amdgpu_program::{Cancel, Language, Severity};
use anyhow::{Result, anyhow, bail};

use super::inputs::{self, Reader};
use super::report::{self, Format, Totals};
use super::{Status, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// An assembly file, a code object, or `-` for standard input.
    path: PathBuf,
    #[command(flatten)]
    input: inputs::Options,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    if arguments.path.is_dir() {
        bail!("{} is a folder, and `expand` takes one file", arguments.path.display());
    }
    let sources = arguments.input.find(std::slice::from_ref(&arguments.path))?;
    let document = Reader::new(arguments.input.settings()).read(&sources[0])?;
    if document.language == Language::Mir {
        bail!("{} is MIR, which has nothing to expand", document.path.display());
    }
    if document.is_code_object {
        print(document.text.to_string())?;
        return Ok(Status::Clean);
    }
    let expanded = Session::for_one_text().expand(document.input(), &Cancel::default());
    let (snapshot, text) = expanded.map_err(|_| anyhow!("the expansion was cancelled"))?;
    let rows = report::rows(&snapshot, Format::Text, true);
    if !rows.is_empty() {
        let totals = Totals { files: 1, fixes: 0, is_preview: false, failures: 0 };
        io::stderr().write_all(report::text(&rows, &totals, false, true).as_bytes())?;
    }
    if snapshot.diagnostics.iter().any(|found| registry::means_unchecked(found.rule)) {
        return Ok(Status::Failed);
    }
    print(document.encoding.encode(&text.into()))?;
    let has_findings = rows.iter().any(|row| row.severity > Severity::Hint);
    Ok(if has_findings { Status::Findings } else { Status::Clean })
}
