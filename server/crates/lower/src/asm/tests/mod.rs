mod flow;
mod incremental;
mod kernels;
mod language;
mod problems;
mod words;

use std::io;
use std::path::Path;

use amdgpu_program::Cancel;

use super::Frontend;
use crate::Text;
use crate::{Files, Lowered, Options};

/// Files by their paths.
struct Folder<'a>(&'a [(&'a str, &'a str)]);

impl Files for Folder<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|&(_, text)| Text::from(text)).ok_or(io::ErrorKind::NotFound.into())
    }
}

fn on(processor: &str) -> Options {
    Options { fallback_target: processor.parse().ok(), ..Options::default() }
}

fn lower_with(text: &str, options: &Options, files: &dyn Files) -> Lowered {
    Frontend::default().lower(&text.into(), options, files, &Cancel::default()).unwrap()
}

fn lower(text: &str) -> Lowered {
    lower_with(text, &on("gfx900"), &Folder(&[]))
}

/// Each as its line, from 1, and its code.
fn findings(lowered: &Lowered) -> Vec<String> {
    lowered.findings.iter().map(|it| format!("{} {}", it.at.line + 1, it.rule.code)).collect()
}

/// The instructions of all functions, joined by semicolons.
fn code(lowered: &Lowered) -> String {
    let printed = lowered.program.functions.iter().flat_map(|function| {
        let instructions = function.statements.iter().map(|statement| &statement.instruction);
        instructions.map(|instruction| super::print::instruction(instruction, function.target, &[]))
    });
    printed.collect::<Vec<_>>().join("; ")
}
