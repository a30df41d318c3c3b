//! What the user says about a file from outside it: in flags, `amdgpu-analyzer.toml` or the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use amdgpu_isa::{Target, WaveSize};
use amdgpu_program::{Rule, Severity};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::registry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    /// Overrides what a file says.
    #[serde(deserialize_with = "target")]
    pub target: Option<Target>,
    /// For a file that names no target.
    #[serde(deserialize_with = "target")]
    pub default_target: Option<Target>,
    #[serde(deserialize_with = "wave_size")]
    pub wave_size: Option<WaveSize>,
    pub include_paths: Vec<PathBuf>,
    pub defsym: BTreeMap<String, i64>,
    pub strict: Option<bool>,
    #[serde(deserialize_with = "prefixes")]
    pub select: Vec<String>,
    #[serde(deserialize_with = "prefixes")]
    pub ignore: Vec<String>,
    /// By prefix of the code. The longest prefix wins.
    #[serde(deserialize_with = "levels")]
    pub severity: BTreeMap<String, Level>,
}

impl Settings {
    /// These settings, with `weaker` filling in what they leave open.
    pub fn or(mut self, weaker: &Self) -> Self {
        self.target = self.target.or(weaker.target);
        self.default_target = self.default_target.or(weaker.default_target);
        self.wave_size = self.wave_size.or(weaker.wave_size);
        self.strict = self.strict.or(weaker.strict);
        self.include_paths.extend_from_slice(&weaker.include_paths);
        self.defsym = weaker.defsym.clone().into_iter().chain(self.defsym).collect();
        self.severity = weaker.severity.clone().into_iter().chain(self.severity).collect();
        // Selecting a code by name brings it back from a weaker `ignore`.
        let selected = |ignored: &str| self.select.iter().any(|code| code.starts_with(ignored));
        self.ignore.extend(weaker.ignore.iter().filter(|ignored| !selected(ignored)).cloned());
        if self.select.is_empty() {
            self.select.clone_from(&weaker.select);
        }
        self
    }

    /// Takes relative include paths to start at `folder`.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        self.include_paths.iter_mut().for_each(|path| *path = folder.join(&path));
        self
    }

    pub fn parse_wave_size(lanes: &str) -> Result<WaveSize, String> {
        match lanes {
            "32" => Ok(WaveSize::Wave32),
            "64" => Ok(WaveSize::Wave64),
            _ => Err(format!("the wave size is 32 or 64, not `{lanes}`")),
        }
    }

    /// How severe a finding of this rule is to the user. `None` if it is off.
    pub(crate) fn severity_of(&self, rule: &Rule, found: Severity) -> Option<Severity> {
        // A prefix sorts before all that extend it.
        match self.severity.iter().rfind(|(prefix, _)| rule.code.starts_with(*prefix)) {
            None => Some(found),
            Some((_, Level::Off)) => None,
            Some((_, Level::Hint)) => Some(Severity::Hint),
            Some((_, Level::Warning)) => Some(Severity::Warning),
            Some((_, Level::Error)) => Some(Severity::Error),
        }
    }
}

fn target<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Target>, D::Error> {
    String::deserialize(input)?.parse().map(Some).map_err(Error::custom)
}

fn wave_size<'de, D: Deserializer<'de>>(input: D) -> Result<Option<WaveSize>, D::Error> {
    let lanes = i64::deserialize(input)?;
    Settings::parse_wave_size(&lanes.to_string()).map(Some).map_err(Error::custom)
}

fn prefixes<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let prefixes = Vec::<String>::deserialize(input)?;
    prefixes.iter().map(|prefix| registry::parse_prefix(prefix).map_err(Error::custom)).collect()
}

fn levels<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Level>, D::Error> {
    let levels = BTreeMap::<String, Level>::deserialize(input)?.into_iter();
    levels
        .map(|(prefix, level)| Ok((registry::parse_prefix(&prefix).map_err(Error::custom)?, level)))
        .collect()
}
