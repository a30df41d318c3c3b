//! Processors, and the modes that code is built for.

use std::fmt;
use std::str::FromStr;

use crate::generated::{PROCESSOR_ALIASES, PROCESSORS, TARGET_SETS};
use crate::{Feature, Register};

/// A family of processors that share an encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    /// With gfx908, gfx90a, gfx942 and gfx950.
    Gfx9,
    Gfx10,
    Gfx11,
    /// gfx120x only.
    Gfx12,
    Gfx125,
}

pub(crate) struct Description {
    name: &'static str,
    generation: Generation,
    features: [u64; Feature::ALL.len().div_ceil(64)],
}

impl Description {
    pub(crate) const fn new(name: &'static str, generation: Generation, list: &[Feature]) -> Self {
        let mut features = [0; _];
        let mut index = 0;
        while index < list.len() {
            features[list[index] as usize / 64] |= 1 << (list[index] as usize % 64);
            index += 1;
        }
        Self { name, generation, features }
    }
}

/// LLVM 22 has dropped these, but shipped kernels still name them.
const RETIRED: [(&str, &str); 2] = [("gfx940", "gfx942"), ("gfx941", "gfx942")];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processor(u8);

impl Processor {
    pub(crate) const COUNT: usize = PROCESSORS.len();

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Other names for processors, such as `fiji`, each with the usual name.
    pub fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
        PROCESSOR_ALIASES.iter().copied().chain(RETIRED)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = Self::aliases().find(|(alias, _)| *alias == name).map_or(name, |alias| alias.1);
        Self::all().find(|processor| processor.name() == name)
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn name(self) -> &'static str {
        PROCESSORS[self.index()].name
    }

    pub fn generation(self) -> Generation {
        PROCESSORS[self.index()].generation
    }

    /// Whether LLVM turns the feature on for it. Use [`Target::wave_size`] for the wave size.
    pub fn has(self, feature: Feature) -> bool {
        PROCESSORS[self.index()].features[feature as usize / 64] >> (feature as usize % 64) & 1 == 1
    }

    pub fn default_wave_size(self) -> WaveSize {
        if self.generation() >= Generation::Gfx10 { WaveSize::Wave32 } else { WaveSize::Wave64 }
    }

    pub fn supports(self, wave_size: WaveSize) -> bool {
        let has_both = (Generation::Gfx10..=Generation::Gfx12).contains(&self.generation());
        has_both || wave_size == self.default_wave_size()
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    Wave64,
}

impl WaveSize {
    pub fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }
}

/// Whether a memory instruction can be replayed after a page fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Xnack {
    #[default]
    Unspecified,
    On,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub processor: Processor,
    pub wave_size: WaveSize,
    pub xnack: Xnack,
}

impl Target {
    pub fn generation(self) -> Generation {
        self.processor.generation()
    }

    pub fn has(self, feature: Feature) -> bool {
        self.processor.has(feature)
    }

    /// The part of VCC that holds one bit for each lane.
    pub fn vcc(self) -> Register {
        if self.wave_size == WaveSize::Wave32 { Register::VCC_LO } else { Register::VCC }
    }

    /// Its bit in a [`TargetSet`]. A processor before gfx10 runs wave64 whatever it is told.
    pub(crate) fn index(self) -> usize {
        let is_wave64 = self.wave_size == WaveSize::Wave64 || self.generation() < Generation::Gfx10;
        2 * self.processor.index() + usize::from(is_wave64)
    }
}

/// With the processor's default wave size.
impl From<Processor> for Target {
    fn from(processor: Processor) -> Self {
        Self { processor, wave_size: processor.default_wave_size(), xnack: Xnack::Unspecified }
    }
}

/// Reads a target id such as `gfx942:sramecc+:xnack-` or `fiji`, with the processor's default wave size.
impl FromStr for Target {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        // Code object v3 wrote `gfx906+xnack+sram-ecc`.
        let (name, settings) = id.split_at(id.find([':', '+']).unwrap_or(id.len()));
        let processor = Processor::from_name(&name.to_ascii_lowercase()).ok_or_else(|| {
            format!("unknown processor `{name}`; expected a name such as gfx90a, gfx942 or gfx1100")
        })?;
        let mut target = Self::from(processor);
        let separator = if settings.starts_with('+') { '+' } else { ':' };
        for setting in settings.split(separator).skip(1) {
            match (separator, setting) {
                (':', "xnack+") | ('+', "xnack") => target.xnack = Xnack::On,
                (':', "xnack-") => target.xnack = Xnack::Off,
                (':', "sramecc+" | "sramecc-") | ('+', "sram-ecc") => {}
                _ => {
                    let known = "xnack+, xnack-, sramecc+ or sramecc-";
                    return Err(format!("unknown setting `{setting}` in `{id}`; expected {known}"));
                }
            }
        }
        Ok(target)
    }
}

/// The target id, such as `gfx942:xnack-`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let xnack = match self.xnack {
            Xnack::Unspecified => "",
            Xnack::On => ":xnack+",
            Xnack::Off => ":xnack-",
        };
        write!(f, "{}{xnack}", self.processor)
    }
}

/// The targets that a row of the table holds for.
#[derive(Clone, Copy)]
pub(crate) struct TargetSet(u128);

impl TargetSet {
    pub(crate) fn numbered(number: &str) -> Self {
        Self(TARGET_SETS[crate::table::number::<usize>(number)])
    }

    pub(crate) fn contains(self, target: Target) -> bool {
        self.0 >> target.index() & 1 == 1
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// In either wave size.
    pub(crate) fn has(self, processor: Processor) -> bool {
        self.0 >> (2 * processor.index()) & 3 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(id: &str) -> Result<String, String> {
        id.parse::<Target>().map(|target| format!("{target} {:?}", target.wave_size))
    }

    #[test]
    fn target_ids_take_aliases_and_settings() {
        assert_eq!(target("fiji").unwrap(), "gfx803 Wave64");
        assert_eq!(target("gfx940:sramecc+:xnack-").unwrap(), "gfx942:xnack- Wave64");
        assert_eq!(target("gfx906+xnack+sram-ecc").unwrap(), "gfx906:xnack+ Wave64");
        assert_eq!(target("gfx10-3-generic").unwrap(), "gfx10-3-generic Wave32");
        assert!(target("gfx943").unwrap_err().contains("unknown processor `gfx943`"));
        assert!(target("gfx942:xnack").unwrap_err().contains("unknown setting `xnack`"));
    }

    #[test]
    fn processors_have_their_generation_and_features() {
        let named = |name| Processor::from_name(name).unwrap();
        assert_eq!(Processor::all().count(), 53);
        assert_eq!(named("gfx9-4-generic").generation(), Generation::Gfx9);
        assert_eq!(named("gfx1251").generation(), Generation::Gfx125);
        assert!(named("gfx908").has(Feature::MaiInsts) && !named("gfx906").has(Feature::MaiInsts));
    }
}
