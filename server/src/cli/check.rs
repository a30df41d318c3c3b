//! `check`: reports findings, and applies or shows their fixes.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use amdgpu_check::{Input, Session, Settings, Snapshot, registry};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, FileId, Severity};
use anyhow::{Context, Result, anyhow};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::inputs::{self, Disk, Document, Reader, Source};
use super::report::{self, Format, Row, Totals};
use super::{Status, complain, print};
use crate::workspace::{disk, identity};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders to search, or `-` for standard input.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Apply every safe fix, and report what remains.
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change, as a patch.
    #[arg(long, conflicts_with_all = ["fix", "format"])]
    diff: bool,
    /// Also report what LLVM insists on and the hardware does not. The default for MIR.
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Report only what the hardware needs. The default for assembly.
    #[arg(long)]
    no_strict: bool,
    /// Report only the codes with these prefixes, such as hazard,wait. `perf` runs only if selected.
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = registry::parse_prefix)]
    select: Vec<String>,
    /// Leave out the codes with these prefixes.
    #[arg(long, value_name = "CODES", value_delimiter = ',', value_parser = registry::parse_prefix)]
    ignore: Vec<String>,
    /// How to print the findings.
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// In text, show every finding in full, and not only the first three of each code in a file.
    #[arg(long)]
    no_group: bool,
    #[command(flatten)]
    input: inputs::Options,
}

impl Arguments {
    fn settings(&self) -> Settings {
        Settings {
            strict: (self.strict || self.no_strict).then_some(self.strict),
            select: self.select.clone(),
            ignore: self.ignore.clone(),
            ..self.input.settings()
        }
    }

    fn fixes(&self) -> bool {
        self.fix || self.diff
    }
}

/// What came of one file.
struct Outcome {
    rows: Vec<Row>,
    /// The identities of the files that it includes.
    includes: Vec<PathBuf>,
    fixes: usize,
    /// The file as it was read, and its fixed text. Kept only if there is something to write.
    fixed: Option<(Document, Text)>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let sources = arguments.input.find(&arguments.paths)?;
    let reader = Reader::new(arguments.settings());
    let is_only = sources.len() == 1;
    let results =
        reader.each(&sources, |source, document| check(arguments, source, document, is_only))?;
    let (mut checked, mut errors): (Vec<_>, Vec<_>) = sources
        .iter()
        .zip(results)
        .map(|(source, result)| Ok((source, result?)))
        .partition_result();
    let files = checked.len();

    // A file that another includes makes sense only there.
    let included: HashSet<_> =
        checked.iter().flat_map(|(_, outcome)| outcome.includes.clone()).collect();
    let is_covered = |(source, outcome): &mut (&Source, Outcome)| {
        included.contains(&source.identity) && !outcome.includes.contains(&source.identity)
    };
    let parts = checked.extract_if(.., is_covered).map(|(source, _)| source).collect_vec();
    let mut fixed = Vec::new();
    if arguments.fixes() {
        fixed = fix_includes(arguments, &reader, &parts, &mut checked)?;
    }
    fixed.extend(checked.iter_mut().filter_map(|(_, outcome)| outcome.fixed.take()));
    let failures = fixed.iter().filter_map(|(old, new)| deliver(arguments, old, new).err());
    errors.extend(failures);

    let fixes = checked.iter().map(|(_, outcome)| outcome.fixes).sum();
    let rows = report::distinct(checked.into_iter().map(|(_, outcome)| outcome.rows));

    let errors = errors.into_iter().unique_by(|error| format!("{error:#}")).collect_vec();
    let totals = Totals { files, fixes, is_preview: arguments.diff, failures: errors.len() };
    let stdout_is_taken =
        arguments.diff || arguments.fix && sources.iter().any(|source| source.is_stdin);
    show(arguments, &rows, &totals, stdout_is_taken)?;

    let has_findings = rows.iter().any(|row| row.severity > Severity::Hint);
    let status =
        if has_findings || arguments.diff && fixes > 0 { Status::Findings } else { Status::Clean };
    Ok(errors.iter().map(complain).fold(status, Status::max))
}

fn show(arguments: &Arguments, rows: &[Row], totals: &Totals, to_stderr: bool) -> Result<()> {
    // Making the stream also turns colours on in a Windows console.
    let colours = match to_stderr {
        true => anstream::stderr().current_choice(),
        false => anstream::stdout().current_choice(),
    };
    let is_coloured = colours == anstream::ColorChoice::AlwaysAnsi;
    let output = match arguments.format {
        Format::Text => report::text(rows, totals, is_coloured, !arguments.no_group),
        Format::Json => report::json(rows)?,
        Format::Sarif => report::sarif(rows)?,
        Format::Github => report::github(rows),
    };
    match to_stderr {
        true => io::stderr().write_all(output.as_bytes())?,
        false => print(output)?,
    }
    Ok(())
}

fn check(
    arguments: &Arguments,
    source: &Source,
    document: Document,
    is_only: bool,
) -> Result<Outcome> {
    if document.is_code_object && arguments.fixes() {
        anyhow::bail!(
            "cannot fix {}: it is a code object; fix its source",
            document.path.display()
        );
    }
    let mut session = if arguments.fixes() { Session::default() } else { Session::for_one_text() };
    let never = Cancel::default();
    let editable = |file, _: Option<&Path>| file == FileId::ROOT && source.is_writable;
    let checked = match arguments.fixes() {
        true => session
            .fix_all(document.input(), &editable, &never)
            .map(|done| (done.snapshot, done.count)),
        false => session.check(document.input(), &never).map(|snapshot| (snapshot, 0)),
    };
    let (snapshot, fixes) = checked.map_err(|_| anyhow!("the check was cancelled"))?;
    let outcome = outcome(arguments, document, &snapshot, fixes);
    if is_only {
        // The process is about to end, which frees them faster.
        std::mem::forget((session, snapshot));
    }
    Ok(outcome)
}

fn outcome(
    arguments: &Arguments,
    document: Document,
    snapshot: &Snapshot,
    fixes: usize,
) -> Outcome {
    let text = &snapshot.file(FileId::ROOT).text;
    let is_filter = arguments.fix && document.stamp.is_none();
    let includes = snapshot.files().skip(1).filter_map(|(_, file)| file.path.as_deref());
    Outcome {
        rows: report::rows(snapshot, arguments.format, !arguments.no_group),
        includes: includes.map(identity).collect(),
        fixes,
        fixed: (is_filter || fixes > 0 && *text != document.text).then(|| (document, text.clone())),
    }
}

/// The includes that were asked for too, as they are being fixed.
struct Parts(HashMap<PathBuf, (Document, Text)>);

impl Files for Parts {
    fn read(&self, path: &Path) -> io::Result<Text> {
        self.0.get(&identity(path)).map_or_else(|| Disk.read(path), |(_, text)| Ok(text.clone()))
    }
}

/// Fixes includes through one includer at a time, so that each sees what the others did.
fn fix_includes(
    arguments: &Arguments,
    reader: &Reader,
    parts: &[&Source],
    checked: &mut [(&Source, Outcome)],
) -> Result<Vec<(Document, Text)>> {
    let read = |source: &&Source| {
        let document = reader.read(source)?;
        Ok((source.identity.clone(), (document.clone(), document.text)))
    };
    let writable = parts.iter().filter(|source| source.is_writable && !source.is_stdin);
    let mut parts = Parts(writable.map(read).collect::<Result<_>>()?);
    for (source, earlier) in checked.iter_mut().filter(|(source, _)| !source.is_stdin) {
        if earlier.rows.is_empty()
            || !earlier.includes.iter().any(|path| parts.0.contains_key(path))
        {
            continue;
        }
        let document = reader.read(source)?;
        let editable = |file, path: Option<&Path>| match file {
            FileId::ROOT => source.is_writable,
            _ => path.is_some_and(|path| parts.0.contains_key(&identity(path))),
        };
        let input = Input { files: &parts, ..document.input() };
        let Ok(done) = Session::default().fix_all(input, &editable, &Cancel::default()) else {
            continue;
        };
        *earlier = outcome(arguments, document, &done.snapshot, done.count);
        for (path, text) in done.includes {
            parts.0.entry(identity(&path)).and_modify(|(_, current)| *current = text);
        }
    }
    let changed = parts.0.into_values().filter(|(old, new)| old.text != *new);
    Ok(changed.sorted_by(|(a, _), (b, _)| a.path.cmp(&b.path)).collect())
}

/// Writes a fixed text back, or prints it or its patch.
fn deliver(arguments: &Arguments, old: &Document, new: &Text) -> Result<()> {
    let bytes = old.encoding.encode(new);
    if arguments.diff {
        let patch = report::patch(&old.path, &old.encoding.encode(&old.text), &bytes);
        if !io::stdout().is_terminal() {
            return Ok(print(patch)?);
        }
        let patch = String::from_utf8_lossy(&patch);
        return Ok(print(patch.lines().map(|line| report::printable(line) + "\n").join(""))?);
    }
    match old.stamp {
        Some(stamp) => disk::replace(&old.path, stamp, &bytes)
            .with_context(|| format!("cannot fix {}, which is left as it was", old.path.display())),
        None => Ok(print(bytes)?),
    }
}
