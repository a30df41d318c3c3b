//! Chooses the target from the options, the file's declarations and its `RUN:` lines.

use amdgpu_isa::{Target, WaveSize, Xnack};
use ropey::Rope;

use super::expand::{Declaration, Expansion};
use crate::Options;
use crate::settings::{Run, Settings};
use crate::text::{copy_lines, split_lines};

/// The lines at the top in which `RUN:` lines and a first guess are looked for.
const HEAD_LINES: usize = 64;

/// What is known before any line is expanded.
pub struct Hints<'a> {
    options: &'a Options,
    named: Option<Target>,
    run: Settings,
}

pub struct Choice {
    pub target: Option<Target>,
    pub is_fallback: bool,
    /// The file names the processor before anything tests it.
    pub is_firm: bool,
}

impl<'a> Hints<'a> {
    pub fn read(text: &Rope, options: &'a Options) -> Self {
        let head = copy_lines(text, 0..text.len_lines().min(HEAD_LINES));
        let runs = split_lines(&head).filter_map(|line| line.split_once("RUN:"));
        let runs: Vec<_> = runs.map(|(_, command)| Run::read(command)).collect();
        let quoted = head.split_once(".amdgcn_target").and_then(|it| it.1.split('"').nth(1));
        let named = quoted.and_then(|text| without_triple(text).parse().ok());
        Self { options, named, run: Settings::of_runs(&runs, options) }
    }

    /// Whether it has the processor that [`Self::guess`] gives.
    pub fn suggest(&self, target: Option<Target>) -> bool {
        self.settle(self.named, None).map(|(it, _)| it.processor) == target.map(|it| it.processor)
    }

    /// From a plain search of the text, which knows nothing of comments or conditions.
    pub fn guess(&self, text: &Rope) -> Option<Target> {
        let named = self.named;
        let (target, _) = self.settle(named, None)?;
        let wave64 = memchr::memmem::Finder::new("wavefront_size32 0");
        let is_wave64 = target.wave_size == WaveSize::Wave32
            && text.chunks().any(|chunk| wave64.find(chunk.as_bytes()).is_some());
        self.settle(named, is_wave64.then_some(WaveSize::Wave64)).map(|(target, _)| target)
    }

    /// The first declaration of each kind counts.
    pub fn choose(&self, expansion: &Expansion) -> Choice {
        let (mut named, mut wave_size, mut is_firm) = (None, None, false);
        let mut was_tested = false;
        for output in expansion.outputs() {
            was_tested |= output.tests_target;
            for &declaration in &output.targets {
                match declaration {
                    Declaration::Processor(target) if named.is_none() => {
                        named = Some(target);
                        is_firm = !was_tested;
                    }
                    Declaration::Lanes(32) => wave_size = wave_size.or(Some(WaveSize::Wave32)),
                    Declaration::Lanes(64) => wave_size = wave_size.or(Some(WaveSize::Wave64)),
                    _ => {}
                }
            }
        }
        let (target, is_fallback) = self.settle(named, wave_size).unzip();
        Choice { target, is_fallback: is_fallback.unwrap_or(false), is_firm }
    }

    fn settle(&self, named: Option<Target>, wave_size: Option<WaveSize>) -> Option<(Target, bool)> {
        let declared = Settings {
            processor: named.map(|target| target.processor.name().into()),
            xnack: named.map(|target| target.xnack).filter(|&xnack| xnack != Xnack::Unspecified),
            wave_size,
            ..Settings::default()
        };
        declared.or(&self.run).target(self.options)
    }
}

/// `gfx942:xnack-` from `amdgcn-amd-amdhsa--gfx942:xnack-`. The environment may be `unknown`.
pub fn without_triple(text: &str) -> &str {
    let id = text.find("gfx").map_or_else(|| text.splitn(5, '-').last(), |at| text.get(at..));
    let id = id.unwrap_or(text);
    // Code object v3 joins features with a plus.
    if id.contains(':') { id } else { id.split('+').next().unwrap_or(id) }
}
