//! Files and settings on disk, for the command line and the server alike.

pub mod configuration;
pub mod disk;

use std::path::{Component, Path, PathBuf};

use amdgpu_check::text;
use amdgpu_program::Language;
use ropey::Rope;

/// The language of the files that a folder is searched for.
pub fn language_by_name(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "mir" => Some(Language::Mir),
        "s" | "asm" | "gcn" | "amdgcn" => Some(Language::Assembly),
        _ => None,
    }
}

/// By the name, or failing that by the lines that open a function in MIR and in its dumps.
pub fn language(path: Option<&Path>, text: &Rope) -> Language {
    let has_line = |start: &&str| {
        let mut lines = text::lines_containing(text, start).into_iter();
        lines.any(|line| text::line(text, line).starts_with(start))
    };
    path.and_then(language_by_name).unwrap_or_else(|| {
        let is_mir = ["body:", "# Machine code for function"].iter().any(has_line);
        if is_mir { Language::Mir } else { Language::Assembly }
    })
}

/// An absolute path without `.` and `..`, whether or not the file exists.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// One name for a file, however it is reached.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| normalize(path))
}
