//! Turns a document into a [`Program`], and instructions back into text.

pub mod asm;
pub mod mir;
mod settings;
mod suggest;
pub mod text;

use std::io;
use std::path::{Path, PathBuf};

use amdgpu_isa::{Target, WaveSize};
use amdgpu_program::{Finding, Program};
pub use text::Text;

/// What the user says about a document from outside it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub path: Option<PathBuf>,
    /// Overrides the processor that the file names, and its XNACK mode if given. Its wave size is not used.
    pub target: Option<Target>,
    /// For a file that names no target.
    pub fallback_target: Option<Target>,
    pub wave_size: Option<WaveSize>,
    pub include_paths: Vec<PathBuf>,
    pub symbols: Vec<(String, i64)>,
}

/// Supplies included files, saved or not.
pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Text>;
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: Option<PathBuf>,
    pub text: Text,
}

#[derive(Clone, Debug, Default)]
pub struct Lowered {
    /// Has no functions where no target is known.
    pub program: Program,
    /// The target of the first function.
    pub target: Option<Target>,
    /// Whether `target` is [`Options::fallback_target`].
    pub target_is_fallback: bool,
    /// Indexed by [`amdgpu_program::FileId`].
    pub files: Vec<SourceFile>,
    /// `syntax` and `coverage` findings. Their fixes hold only text edits.
    pub findings: Vec<Finding>,
    /// The families of the hazard and wait passes that a MIR file's `RUN:` lines name.
    pub run_families: Vec<&'static str>,
    /// Empty for MIR.
    pub index: asm::Index,
}
