//! Processors, and the modes that code is built for.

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

/// One of LLVM's subtarget features, in camel case: `mai-insts` is `MaiInsts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Processor(u8);

impl Processor {
    pub fn from_name(_name: &str) -> Option<Self> {
        todo!()
    }

    pub fn name(self) -> &'static str {
        todo!()
    }

    pub fn generation(self) -> Generation {
        todo!()
    }

    pub fn has(self, _feature: Feature) -> bool {
        todo!()
    }

    pub fn default_wave_size(self) -> WaveSize {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    Wave64,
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
}

/// Reads a target id such as `gfx942:sramecc+:xnack-` or `fiji`, with the processor's default wave size.
impl std::str::FromStr for Target {
    type Err = String;

    fn from_str(_id: &str) -> Result<Self, Self::Err> {
        todo!()
    }
}
