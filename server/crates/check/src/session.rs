//! Checks one document again and again, keeping the caches of the front end and the analyses.

use std::path::Path;
use std::sync::Arc;

use amdgpu_hazards::is_reported_once;
use amdgpu_isa::Target;
use amdgpu_lower::Text;
use amdgpu_lower::{Files, Lowered, Options, SourceFile, asm, mir};
use amdgpu_program::{Cancel, Cancelled, FileId, Finding, Language, Origin, Selection, Span};
use foldhash::HashMap;

use crate::analyses::{self, Problems};
use crate::comments::Comments;
use crate::diagnostic::{self, Found, Reporter};
use crate::{Hints, Search, Settings, Snapshot, TargetSource, registry, text};

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a Text,
    pub language: Language,
    pub path: Option<&'a Path>,
    pub settings: &'a Settings,
    pub files: &'a dyn Files,
}

impl Input<'_> {
    /// The largest text that is read.
    pub const MAX_BYTES: usize = 256 << 20;
}

#[derive(Default)]
pub struct Session {
    assembly: asm::Frontend,
    mir: mir::Frontend,
    /// For the comments that speak to this tool.
    markers: HashMap<FileId, Search>,
    problems: Problems,
    pub(crate) hints: Hints,
}

impl Session {
    /// For a text that will not be edited or fixed.
    pub fn for_one_text() -> Self {
        Self { assembly: asm::Frontend::for_one_text(), ..Self::default() }
    }

    /// Lowers and analyses, and adds the `perf` hints that the settings select by name.
    pub fn check(&mut self, input: Input, cancel: &Cancel) -> Result<Snapshot, Cancelled> {
        let lowered = self.lower(input, cancel)?;
        let mut snapshot = self.analyse(&lowered, cancel)?;
        let names_hints =
            |prefix: &String| prefix.starts_with("perf") || "perf".starts_with(prefix);
        if input.settings.select.iter().any(names_hints) {
            let hints = self.hints.find(&snapshot, cancel)?;
            snapshot.diagnostics.extend(hints);
            diagnostic::sort(&mut snapshot.diagnostics);
        }
        Ok(snapshot)
    }

    /// A snapshot without diagnostics.
    pub fn lower(&mut self, input: Input, cancel: &Cancel) -> Result<Snapshot, Cancelled> {
        self.lower_printing(input, None, cancel)
    }

    /// Assembly with its macros carried out, and the findings that make that text doubtful.
    pub fn expand(
        &mut self,
        input: Input,
        cancel: &Cancel,
    ) -> Result<(Snapshot, String), Cancelled> {
        let mut text = String::new();
        let snapshot = self.lower_printing(input, Some(&mut text), cancel)?;
        let findings = snapshot.lowered.findings.iter().cloned().chain(target_note(&snapshot));
        let found =
            findings.filter(|it| asm::spoils_expansion(it) || registry::means_unchecked(it.rule));
        let diagnostics = Reporter::new(&snapshot).report(found.map(|it| (None, it)).collect());
        Ok((Snapshot { diagnostics, ..snapshot }, text))
    }

    fn lower_printing(
        &mut self,
        input: Input,
        printed: Option<&mut String>,
        cancel: &Cancel,
    ) -> Result<Snapshot, Cancelled> {
        let Input { text, language, path, settings, .. } = input;
        let mut comments = Comments::default();
        comments.read(FileId::ROOT, text, self.markers.entry(FileId::ROOT).or_default());
        let options = Options {
            path: path.map(Path::to_owned),
            target: settings.target.or(comments.target),
            fallback_target: settings.default_target.or_else(|| target_in_path(path?)),
            wave_size: settings.wave_size.or(comments.wave_size),
            include_paths: settings.include_paths.clone(),
            symbols: settings.defsym.clone().into_iter().collect(),
        };
        let mut lowered = self.run_frontend(input, &options, printed, cancel)?;
        if lowered.files.is_empty() {
            lowered.files.push(SourceFile { path: options.path, text: text.clone() });
        }
        let target_source = lowered.target.map(|_| match lowered.target_is_fallback {
            _ if settings.target.is_some() => TargetSource::Setting,
            _ if comments.target.is_some() => TargetSource::Comment,
            false => TargetSource::File,
            true if settings.default_target.is_some() => TargetSource::Default,
            true => TargetSource::Path,
        });
        for (file, source) in (0..).map(FileId).zip(&lowered.files).skip(1) {
            comments.read(file, &source.text, self.markers.entry(file).or_default());
        }
        Ok(Snapshot {
            language,
            selection: selection(settings, language, &lowered),
            lowered: Arc::new(lowered),
            target_source,
            diagnostics: Vec::new(),
            inspectors: Vec::new(),
            folded: Vec::new(),
            settings: settings.clone(),
            comments,
            copies: Arc::default(),
        })
    }

    fn run_frontend(
        &mut self,
        Input { text, language, files, .. }: Input,
        options: &Options,
        printed: Option<&mut String>,
        cancel: &Cancel,
    ) -> Result<Lowered, Cancelled> {
        let lowered = match language {
            _ if text.len_bytes() > Input::MAX_BYTES => {
                let message = format!("the text is over {} MiB", Input::MAX_BYTES >> 20);
                Err(Finding::new(&registry::NOT_CHECKED, Origin::default(), message).into())
            }
            Language::Assembly => analyses::contain("this file", &mut self.assembly, |frontend| {
                let Some(printed) = printed else {
                    return frontend.lower(text, options, files, cancel);
                };
                let (lowered, text) = frontend.expand(text, options, files, cancel)?;
                *printed = text;
                Ok(lowered)
            }),
            Language::Mir => analyses::contain("this file", &mut self.mir, |frontend| {
                frontend.lower(text, options, files, cancel)
            }),
        };
        lowered.unwrap_or_else(|why| Ok(Lowered { findings: vec![*why], ..Lowered::default() }))
    }

    /// The same snapshot with its errors and warnings.
    pub fn analyse(&mut self, snapshot: &Snapshot, cancel: &Cancel) -> Result<Snapshot, Cancelled> {
        let early = snapshot.lowered.findings.iter().chain(&snapshot.comments.errors).cloned();
        let mut found: Vec<Found> =
            early.chain(target_note(snapshot)).map(|finding| (None, finding)).collect();
        found.extend(self.problems.find(snapshot, cancel)?);
        let (once, each) = found.into_iter().partition(|(function, finding)| {
            let function = function.map(|index| &snapshot.functions()[index]);
            function
                .is_some_and(|function| is_reported_once(finding, function, &snapshot.selection))
        });
        let mut reporter = Reporter::new(snapshot);
        let (mut diagnostics, mut folded) = (reporter.report(each), reporter.report(once));
        if !folded.is_empty() {
            let mut first = folded.remove(0);
            if !folded.is_empty() {
                first.message += &format!(" (and at {} more places)", folded.len());
            }
            diagnostics.push(first);
        }
        diagnostics.extend(reporter.report(reporter.unused_silencers()));
        diagnostic::sort(&mut diagnostics);
        let inspectors = self.problems.inspectors();
        Ok(Snapshot { diagnostics, folded, inspectors, ..snapshot.clone() })
    }
}

fn selection(settings: &Settings, language: Language, lowered: &Lowered) -> Selection {
    let mut select = settings.select.clone();
    if select.is_empty() && !lowered.run_families.is_empty() {
        // A test of one pass leaves out what the others add. What cannot be read still matters.
        let families = lowered.run_families.iter().chain(&["syntax", "coverage"]);
        select.extend(families.map(|family| family.to_string()));
    }
    let strict = settings.strict.unwrap_or(language == Language::Mir);
    Selection { select, ignore: settings.ignore.clone(), strict }
}

/// The processor name that is nearest the end of the path.
fn target_in_path(path: &Path) -> Option<Target> {
    let path = std::path::absolute(path).ok()?.to_string_lossy().to_ascii_lowercase();
    path.rmatch_indices("gfx").find_map(|(start, _)| {
        let name = path[start..].split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        name.parse().ok()
    })
}

fn target_note(snapshot: &Snapshot) -> Option<Finding> {
    let text = &snapshot.file(FileId::ROOT).text;
    let whole_first_line = || {
        let span = Span { start: 0, end: text::line(text, 0).len() as u32 };
        Origin { span, ..Origin::default() }
    };
    if let Some(target) = snapshot.lowered.target {
        return (snapshot.target_source == Some(TargetSource::Path)).then(|| {
            let message = format!("checked as {}, which the path names", target.processor.name());
            Finding::new(&registry::ASSUMED_TARGET, whole_first_line(), message)
        });
    }
    let findings = &snapshot.lowered.findings;
    if findings.iter().any(|finding| registry::means_unchecked(finding.rule))
        || text.chars().all(char::is_whitespace)
    {
        return None;
    }
    let opener = if snapshot.language == Language::Mir { '#' } else { ';' };
    let message = format!(
        "no target is known, so this file was not checked; add `{opener} amdgpu-analyzer: \
         target=gfx942`, pass `--target`, or set `default-target` in amdgpu-analyzer.toml"
    );
    Some(Finding::new(&registry::NO_TARGET, whole_first_line(), message))
}
