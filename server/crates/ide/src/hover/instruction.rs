//! What an instruction does, takes and costs.

use amdgpu_hazards::counters_raised;
use amdgpu_isa::{Class, Opcode, Variant, describe, processors_with};
use amdgpu_tuning::pair_neighbours;
use itertools::Itertools;

use crate::page::{abridged, code, count};
use crate::signature::{self, Signature};
use crate::site::Site;
use crate::{Document, Page, immediates};

/// `copies` counts how often its line was assembled.
pub fn assembled(page: &mut Page, site: Site, copies: usize) {
    let (instruction, target) = (site.instruction(), site.target());
    let opcode = instruction.opcode();
    let signature = signature::of_opcode(opcode, target, site.document.is_mir());
    let fields = || Some(format!("{} {}", site.name(), immediates::decode(instruction, target)?.1));
    match site.disassembly().or_else(fields) {
        Some(text) => page.code(false, [text]),
        None => heading(page, site.document, site.name(), signature.as_ref()),
    }
    description(page, opcode.mnemonic().unwrap_or_default());
    if !instruction.is(Class::SOPP) {
        operands(page, signature.as_ref());
    }
    page.paragraph(costs(site));
    if copies > 1 && site.disassembly().is_none() {
        page.paragraph(format!("This line is assembled {copies} times. Shown here is the first."));
    }
}

/// For a line that is unfinished, inactive, or in a file with no target.
pub fn unassembled(page: &mut Page, document: Document, line: u32, name: &str) {
    let target = document.target_at(line);
    if document.is_mir() {
        let Some(target) = target else { return };
        let Some(opcode) = Opcode::from_mir_name(name, target.processor) else { return };
        heading(page, document, name, signature::of_opcode(opcode, target, true).as_ref());
        return description(page, opcode.mnemonic().unwrap_or_default());
    }
    let name = name.to_ascii_lowercase();
    let processors = processors_with(Variant::split(&name).0);
    if processors.is_empty() {
        return;
    }
    let signatures = target.map_or(Vec::new(), |target| signature::of_mnemonic(&name, target));
    heading(page, document, &name, signatures.first());
    description(page, &name);
    operands(page, signatures.first());
    if target.is_none_or(|target| !processors.contains(&target.processor)) {
        let names = processors.iter().map(|processor| processor.name().to_owned());
        page.paragraph(format!("Exists on {}.", abridged(names, 12).join(", ")));
    }
}

/// Which instructions nearby could share a VOPD instruction with it, or why they cannot.
pub fn pairing(page: &mut Page, site: Site) {
    let neighbours = pair_neighbours(site.function(), site.index).into_iter().map(|neighbour| {
        let other = site.at(neighbour.statement).mention();
        match neighbour.blocker {
            Some(blocker) => format!("Not with {other}: {blocker}"),
            None => format!("Can pair with {other}"),
        }
    });
    page.list("VOPD", neighbours);
}

fn heading(page: &mut Page, document: Document, name: &str, signature: Option<&Signature>) {
    page.code(document.is_mir(), [signature.map_or(name, |it| &it.label).to_owned()]);
}

fn description(page: &mut Page, mnemonic: &str) {
    page.paragraph(mnemonic.split("::").filter_map(describe).join(" "));
}

fn operands(page: &mut Page, signature: Option<&Signature>) {
    let Some(signature) = signature else { return };
    let operands = signature.parameters.iter().filter(|it| !it.is_modifier && !it.takes.is_empty());
    let alike = operands.chunk_by(|operand| &operand.takes);
    let mut groups = alike.into_iter().map(|(takes, operands)| {
        let names = operands.map(|operand| code(&signature.label[operand.label.clone()]));
        format!("{}: {takes}", names.format(", "))
    });
    page.paragraph(groups.join("; "));
}

fn costs(site: Site) -> String {
    let (instruction, target) = (site.instruction(), site.target());
    let opcode = instruction.opcode();
    if instruction.is_silent() {
        return "Emits no code of its own.".to_owned();
    }
    let counters = counters_raised(site.function(), site.index);
    let counters = counters.iter().map(|counter| code(counter.name(target))).collect_vec();
    // The scheduling model's figure means little for memory and for program control.
    let has_latency = counters.is_empty() && !instruction.is(Class::SOPP) && opcode.latency() > 0;
    let facts = [
        (instruction.size() > 0).then(|| count(instruction.size(), "byte")),
        (opcode.passes() > 0).then(|| count(opcode.passes(), "pass")),
        has_latency.then(|| format!("latency {} in LLVM's model", opcode.latency())),
        (!counters.is_empty()).then(|| format!("raises {}", counters.join(" and "))),
    ];
    let facts = facts.into_iter().flatten().join(", ");
    if facts.is_empty() { facts } else { format!("On {}: {facts}.", target.processor.name()) }
}
