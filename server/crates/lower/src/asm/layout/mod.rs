//! Makes functions of an expansion: their bounds, control flow and resources.
//!
//! This runs on the whole file after every edit, so it looks at single instructions only where a
//! file needs it, as for numeric branches.

mod addresses;
mod banks;
mod calls;
mod flow;
mod functions;
mod joined;
mod labels;
mod pointers;
mod ranks;
mod resources;
mod stream;

use amdgpu_program::{Cancel, Cancelled, Program};

use super::expand::{Expansion, Finished, Scope};
use super::rules;
use crate::Lowered;
use stream::Stream;

pub fn lay_out(
    expansion: &mut Expansion,
    Finished { files, mut symbols, refusal, .. }: Finished,
    cancel: &Cancel,
) -> Result<Lowered, Cancelled> {
    let target = expansion.target;
    if let Some(refusal) = refusal {
        return Ok(Lowered { target, files, findings: vec![refusal], ..Lowered::default() });
    }
    let mut stream = Stream::join(expansion.outputs());
    expansion.release();
    let caches = &mut expansion.caches;
    cancel.check()?;
    let mut functions = Vec::new();
    if let Some(target) = target {
        let targets = labels::resolve(&mut stream, &caches.names, &symbols);
        let mut scope = Scope::new(&mut caches.names, &mut symbols, Some(target));
        let resources = resources::by_kernel(&stream.kernels, &mut scope);
        functions = functions::split(&mut stream, targets, resources, &caches.names, target);
    } else {
        // Without a target, conditions on it fail and say nothing of the file.
        stream.findings.retain(|finding| finding.rule.code == rules::TARGET.code);
    }
    let Stream { expansions, findings, index, .. } = stream;
    let program = Program { functions, expansions };
    Ok(Lowered { program, target, files, findings, index, ..Lowered::default() })
}
