//! Tests through text.

mod findings;
mod liveness;
mod occupancy;
mod paths;
mod pieces;

use std::path::Path;

use amdgpu_lower::Text;
use amdgpu_lower::{Files, Options, asm, mir};
use amdgpu_program::{Cancel, Function, Program};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> std::io::Result<Text> {
        Err(std::io::ErrorKind::NotFound.into())
    }
}

/// MIR if it starts with `---`.
fn program(text: &str, target: &str) -> Program {
    let options = Options { target: Some(target.parse().unwrap()), ..Options::default() };
    let (rope, cancel) = (Text::from(text), Cancel::default());
    let lowered = match text.starts_with("---") {
        true => mir::Frontend::default().lower(&rope, &options, &NoFiles, &cancel),
        false => asm::Frontend::default().lower(&rope, &options, &NoFiles, &cancel),
    };
    let lowered = lowered.unwrap();
    assert_eq!(lowered.findings.first().map(|finding| &finding.message), None, "{text}");
    lowered.program
}

fn function(text: &str, target: &str) -> Function {
    program(text, target).functions.remove(0)
}

/// A kernel with a descriptor. Its directives are given as `name value, name value`.
fn kernel(code: &str, directives: &str) -> String {
    let directives: String =
        directives.split(", ").map(|line| format!(".amdhsa_{line}\n")).collect();
    format!("k:\n{code}\ns_endpgm\n.rodata\n.amdhsa_kernel k\n{directives}.end_amdhsa_kernel\n")
}
