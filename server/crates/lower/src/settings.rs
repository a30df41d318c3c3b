//! Chooses a function's target from the options, its attributes and the `RUN:` lines.

use amdgpu_isa::{Processor, Target, WaveSize, Xnack};

use crate::Options;

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub settings: Settings,
    pub families: Vec<&'static str>,
    /// Ends with a backslash.
    pub continues: bool,
}

impl Run {
    /// Takes the text after `RUN:`.
    pub fn read(line: &str) -> Self {
        let mut run = Run { continues: line.ends_with('\\'), ..Run::default() };
        let mut words = line.split_ascii_whitespace().peekable();
        while let Some(word) = words.next() {
            let option = word.trim_start_matches('-');
            let (option, value) = match option.split_once('=') {
                Some(pair) => pair,
                None => (option, words.peek().copied().unwrap_or_default()),
            };
            let value = value.trim_matches(['\'', '"']);
            match option {
                "mcpu" => run.settings.processor = Some(value.into()),
                "mattr" => run.settings.add_features(value),
                "run-pass" | "passes" => {
                    run.families.extend(value.split([',', '(', ')']).filter_map(family))
                }
                "amdgpu-expert-scheduling-mode" => {
                    run.settings.expert_scheduling = Some(!matches!(value, "0" | "false"));
                }
                _ => {}
            }
        }
        run
    }
}

fn family(pass: &str) -> Option<&'static str> {
    match pass {
        "post-RA-hazard-rec" | "amdgpu-wait-sgpr-hazards" => Some("hazard"),
        "si-insert-waitcnts" => Some("wait"),
        _ => None,
    }
}

/// What one `RUN:` line or one set of attributes says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub processor: Option<Box<str>>,
    pub wave_size: Option<WaveSize>,
    pub xnack: Option<Xnack>,
    pub workgroup_processor_mode: Option<bool>,
    pub expert_scheduling: Option<bool>,
}

impl Settings {
    pub fn add_features(&mut self, features: &str) {
        for feature in features.split(',') {
            match feature.trim() {
                "+wavefrontsize32" => self.wave_size = Some(WaveSize::Wave32),
                "+wavefrontsize64" => self.wave_size = Some(WaveSize::Wave64),
                "+xnack" => self.xnack = Some(Xnack::On),
                "-xnack" => self.xnack = Some(Xnack::Off),
                "+cumode" => self.workgroup_processor_mode = Some(false),
                "-cumode" => self.workgroup_processor_mode = Some(true),
                _ => {}
            }
        }
    }

    /// Takes from `other` what this leaves open.
    pub fn or(self, other: &Self) -> Self {
        Self {
            processor: self.processor.or_else(|| other.processor.clone()),
            wave_size: self.wave_size.or(other.wave_size),
            xnack: self.xnack.or(other.xnack),
            workgroup_processor_mode: self
                .workgroup_processor_mode
                .or(other.workgroup_processor_mode),
            expert_scheduling: self.expert_scheduling.or(other.expert_scheduling),
        }
    }

    /// Keeps what both say.
    fn agreed(self, other: Self) -> Self {
        fn same<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.filter(|a| Some(a) == b.as_ref())
        }
        Self {
            processor: self.processor,
            wave_size: same(self.wave_size, other.wave_size),
            xnack: same(self.xnack, other.xnack),
            workgroup_processor_mode: same(
                self.workgroup_processor_mode,
                other.workgroup_processor_mode,
            ),
            expert_scheduling: same(self.expert_scheduling, other.expert_scheduling),
        }
    }

    fn known_processor(&self) -> Option<Processor> {
        Processor::from_name(self.processor.as_deref()?)
    }

    /// The first `RUN:` line that names a processor. When the user names one, what all its lines agree on.
    pub fn of_runs(runs: &[Run], options: &Options) -> Self {
        let mut all = runs.iter().map(|run| &run.settings);
        let chosen = match options.target {
            Some(target) => all
                .filter(|run| run.known_processor().is_none_or(|named| named == target.processor))
                .cloned()
                .reduce(Self::agreed),
            None => all.clone().find(|run| run.processor.is_some()).or(all.next()).cloned(),
        };
        chosen.unwrap_or_default()
    }

    /// The target, and whether it is the fallback.
    pub fn target(&self, options: &Options) -> Option<(Target, bool)> {
        let named = options.target.map(|target| target.processor).or(self.known_processor());
        let fallback =
            options.fallback_target.filter(|_| named.is_none() && self.processor.is_none());
        let processor = named.or(fallback.map(|target| target.processor))?;
        let given = options.target.or(fallback).map(|target| target.xnack);
        let xnack = given.filter(|&xnack| xnack != Xnack::Unspecified).or(self.xnack);
        let wave_size = options.wave_size.or(self.wave_size);
        let wave_size = wave_size.filter(|&size| processor.supports(size));
        let wave_size = wave_size.unwrap_or(processor.default_wave_size());
        Some((
            Target { processor, wave_size, xnack: xnack.unwrap_or_default() },
            fallback.is_some(),
        ))
    }
}
