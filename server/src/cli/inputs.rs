//! The files that a command is given, with their settings.

use std::io::{self, BufRead, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use amdgpu_check::{Input, Settings};
use amdgpu_isa::{Target, WaveSize};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::Language;
use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::disassembler;
use crate::workspace::configuration::Configurations;
use crate::workspace::disk::{self, Encoding, Stamp};
use crate::workspace::{self, language_by_name};

/// The options that say how to read any input.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Options {
    /// The processor, such as gfx942, gfx90a:xnack- or fiji. It overrides what a file says.
    #[arg(long, value_name = "PROCESSOR")]
    target: Option<Target>,
    /// Lanes in a wave. It overrides what a file says.
    #[arg(long, value_name = "32|64", value_parser = Settings::parse_wave_size)]
    wave_size: Option<WaveSize>,
    /// A folder to search for included files.
    #[arg(short = 'I', value_name = "DIR")]
    include_paths: Vec<PathBuf>,
    /// A symbol to define before the first line.
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_symbol)]
    defsym: Vec<(String, i64)>,
    /// The path that `-` stands for, which gives its language, settings and includes.
    #[arg(long, value_name = "PATH")]
    stdin_path: Option<PathBuf>,
}

fn parse_symbol(definition: &str) -> Result<(String, i64), String> {
    let symbol = definition.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = symbol.ok_or("expected NAME=VALUE")?;
    let number = amdgpu_check::text::parse_integer(value);
    Ok((name.into(), number.ok_or("the value is a decimal or hexadecimal integer")?))
}

impl Options {
    pub fn settings(&self) -> Settings {
        Settings {
            target: self.target,
            wave_size: self.wave_size,
            include_paths: self.include_paths.clone(),
            defsym: self.defsym.iter().cloned().collect(),
            ..Settings::default()
        }
    }

    /// The files that these paths name, in order and each once.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        for path in paths {
            if path.as_os_str() == "-" {
                let path = self.stdin_path.as_deref().unwrap_or(Path::new("<stdin>"));
                sources.push(Source { is_stdin: true, ..Source::new(path) });
            } else if path.is_dir() {
                sources.extend(walk(path)?);
            } else {
                sources.push(Source::new(path));
            }
        }
        if sources.is_empty() {
            bail!("found no .s, .S, .asm, .gcn, .amdgcn or .mir file to read");
        }
        Ok(sources.into_iter().unique_by(|source| source.identity.clone()).collect())
    }
}

fn walk(folder: &Path) -> Result<Vec<Source>> {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let (inside, mut sources) = (workspace::identity(folder), Vec::new());
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let path = entry?.into_path();
        if language_by_name(&path).is_some() && !path.is_dir() {
            let source = Source::new(path.strip_prefix(".").unwrap_or(&path));
            sources.push(Source { is_writable: source.identity.starts_with(&inside), ..source });
        }
    }
    Ok(sources)
}

/// A file that has not been read yet.
pub struct Source {
    /// As the user wrote it.
    pub path: PathBuf,
    pub identity: PathBuf,
    pub is_stdin: bool,
    /// False for a link that leads out of the folder that was asked for.
    pub is_writable: bool,
}

impl Source {
    fn new(path: &Path) -> Self {
        let identity = workspace::identity(path);
        Self { path: path.to_owned(), identity, is_stdin: false, is_writable: true }
    }

    fn open(&self) -> io::Result<Box<dyn BufRead>> {
        Ok(match self.is_stdin {
            true => Box::new(io::stdin().lock().take(Input::MAX_BYTES as u64 + 1)),
            false => Box::new(disk::open(&self.path)?),
        })
    }
}

/// A file that has been read.
#[derive(Clone)]
pub struct Document {
    pub path: PathBuf,
    pub text: Text,
    pub language: Language,
    pub settings: Settings,
    pub encoding: Encoding,
    /// `None` for standard input.
    pub stamp: Option<Stamp>,
    /// The text is its disassembly, which must never be written over it.
    pub is_code_object: bool,
}

impl Document {
    pub fn input(&self) -> Input<'_> {
        let Self { path, text, language, settings, .. } = self;
        Input { text, language: *language, path: Some(path), settings, files: &Disk }
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Text> {
        disk::read(path)
    }
}

/// Reads files with the settings that flags and configuration files give them.
pub struct Reader {
    flags: Settings,
    configurations: Configurations,
}

impl Reader {
    pub fn new(flags: Settings) -> Self {
        Self { flags, configurations: Configurations::default() }
    }

    pub fn read(&self, source: &Source) -> Result<Document> {
        let path = source.path.clone();
        let stamp = Stamp::of(&path).ok().filter(|_| !source.is_stdin);
        let settings = self.flags.clone().or(&self.configurations.settings_for(&path)?);
        let mut is_code_object = false;
        let decoded = source.open().and_then(|mut input| {
            let mut bytes = Vec::new();
            (&mut input).take(disassembler::MAGIC_BYTES).read_to_end(&mut bytes)?;
            is_code_object = disassembler::is_code_object(&bytes);
            if is_code_object {
                input.read_to_end(&mut bytes)?;
                bytes = disassembler::list(&bytes, settings.target, settings.wave_size)?.into();
            }
            Encoding::decode(bytes.chain(input))
        });
        let (text, encoding) =
            decoded.with_context(|| format!("cannot read {}", path.display()))?;
        let language = workspace::language(Some(&path), &text);
        Ok(Document { path, text, language, settings, encoding, stamp, is_code_object })
    }

    /// Reads and works on all sources in parallel, with a progress bar on a terminal.
    pub fn each<T: Send>(
        &self,
        sources: &[Source],
        work: impl Fn(&Source, Document) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let work = |source: &Source| {
            let result = catch_unwind(AssertUnwindSafe(|| work(source, self.read(source)?)));
            result.unwrap_or_else(|_| {
                bail!("a bug in amdgpu-analyzer stopped the work on {}", source.path.display())
            })
        };
        if let [only] = sources {
            crate::memory::expect_file(only.path.metadata().map_or(0, |file| file.len()));
            return Ok(vec![work(only)]);
        }
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?;
        let bar = ProgressBar::new(sources.len() as u64).with_style(style);
        let pool = rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES).build()?;
        let results = sources.par_iter().with_max_len(1).map(work).inspect(|_| bar.inc(1));
        let results = pool.install(|| results.collect());
        bar.finish_and_clear();
        Ok(results)
    }
}
