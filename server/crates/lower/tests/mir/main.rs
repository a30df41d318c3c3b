//! Lowers MIR from text.

mod files;
mod incremental;
mod instructions;

use std::path::Path;

use amdgpu_lower::Text;
use amdgpu_lower::mir::Frontend;
use amdgpu_lower::{Files, Lowered, Options};
use amdgpu_program::{Cancel, Function};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> std::io::Result<Text> {
        Err(std::io::ErrorKind::NotFound.into())
    }
}

fn on(target: &str) -> Options {
    Options { target: Some(target.parse().unwrap()), ..Options::default() }
}

fn relower(frontend: &mut Frontend, text: &Text, options: &Options) -> Lowered {
    frontend.lower(text, options, &NoFiles, &Cancel::default()).unwrap()
}

fn lower(text: &str, options: &Options) -> Lowered {
    relower(&mut Frontend::default(), &text.into(), options)
}

/// The one function of a text that must draw no finding.
fn function(text: &str, target: &str) -> Function {
    let mut lowered = lower(text, &on(target));
    assert_eq!(findings(text, &lowered), "");
    assert_eq!(lowered.program.functions.len(), 1);
    lowered.program.functions.remove(0)
}

/// One line each: the marked text, the code and the message.
fn findings(text: &str, lowered: &Lowered) -> String {
    let describe = |finding: &amdgpu_program::Finding| {
        let line = text.lines().nth(finding.at.line as usize).unwrap();
        let marked = &line[finding.at.span.start as usize..finding.at.span.end as usize];
        format!("[{marked}] {}: {}\n", finding.rule.code, finding.message)
    };
    lowered.findings.iter().map(describe).collect()
}
