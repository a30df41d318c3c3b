//! The ways to write each mnemonic, and the MIR opcode that each stands for.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

use super::classes::Class;
use super::dump::{Dump, Form, Opcode, Targets, both_waves};
use super::machine_code::Meanings;
use super::opcodes::{self, has_flag};
use super::tables::Tables;

const VARIANTS: [&str; 6] = ["plain", "e64", "sdwa", "sdwa", "dpp", "e64_dpp"];

/// For each MIR opcode: the targets on which each encoded opcode and mnemonic stands for it.
pub type Encodings<'a> = HashMap<usize, BTreeMap<(usize, &'a str), Targets>>;

pub fn write<'a>(
    dump: &Dump<'a>,
    classes: &BTreeMap<u16, Class>,
    tables: &mut Tables,
) -> Result<(Encodings<'a>, Meanings)> {
    let mut pseudos: HashMap<usize, BTreeMap<usize, Targets>> = HashMap::new();
    for (index, processor) in dump.processors.iter().enumerate() {
        for (&pseudo, &real) in &processor.reals {
            *pseudos.entry(real).or_default().entry(pseudo).or_default() |= both_waves(index);
        }
    }
    let (mut encodings, mut meant) = (Encodings::new(), Vec::new());
    let mut rows: BTreeMap<String, Vec<(Targets, String)>> = BTreeMap::new();
    // The assembler strips a suffix before it looks a mnemonic up, so it never finds these.
    for form in dump.forms.iter().filter(|form| !form.mnemonic.ends_with("_e32")) {
        let real = &dump.opcodes[form.opcode];
        let pseudos = pseudos.entry(form.opcode).or_default();
        let available = dump.requirements[form.requirement];
        encode(&mut encodings, dump, form.opcode, form, available);
        for (&pseudo, &targets) in pseudos.iter() {
            encode(&mut encodings, dump, pseudo, form, targets & available);
        }

        let key = match real.dual {
            Some((.., second)) => format!("{}::{second}", form.mnemonic),
            None => form.mnemonic.to_string(),
        };
        for (opcode, targets) in identities(dump, form.opcode, pseudos, available) {
            meant.push((opcode, form, targets));
            let slots = slots(dump, form, &dump.opcodes[opcode], classes)
                .with_context(|| format!("in the syntax of {}", real.name))?;
            let (name, slots) = (dump.opcodes[opcode].name, tables.intern("slots", slots));
            let fields = format!("{}\t{name}\t{}\t{slots}", VARIANTS[form.variant], real.size);
            add_form(rows.entry(key.clone()).or_default(), targets, fields);
        }
    }
    // Where the code generator has no encoding for a pseudo, the assembler's stands in.
    let mut meanings = Meanings::new();
    for (opcode, form, targets) in meant {
        *meanings.entry((opcode, form.opcode)).or_default() |= targets;
        let encoded = encodings.entry(opcode).or_default().values().fold(0, |all, it| all | it);
        encode(&mut encodings, dump, opcode, form, targets & !encoded);
    }
    for (key, forms) in rows {
        for (targets, fields) in forms {
            let set = tables.target_set(targets);
            tables.add("forms", &key, format!("{set}\t{fields}"));
        }
    }
    Ok((encodings, meanings))
}

fn encode<'a>(
    encodings: &mut Encodings<'a>,
    dump: &Dump,
    opcode: usize,
    form: &Form<'a>,
    targets: Targets,
) {
    // The match table also has rows for other names of an encoding.
    if dump.opcodes[form.opcode].text.starts_with(form.mnemonic) {
        let known = encodings.entry(opcode).or_default();
        *known.entry((form.opcode, form.mnemonic)).or_default() |= targets;
    }
}

/// Joins an equal form, unless that would change the order in which some target tries its forms.
fn add_form(forms: &mut Vec<(Targets, String)>, mut targets: Targets, fields: String) {
    for (known, _) in forms.iter().filter(|(_, known)| *known == fields) {
        targets &= !known;
    }
    let mut movable = forms.iter_mut().rev().take_while(|(known, _)| known & targets == 0);
    match movable.find(|(_, known)| *known == fields) {
        Some((known, _)) => *known |= targets,
        None if targets != 0 => forms.push((targets, fields)),
        None => {}
    }
}

/// The opcode that the compiler would have used for this encoded one, on each target.
fn identities(
    dump: &Dump,
    real: usize,
    pseudos: &BTreeMap<usize, Targets>,
    available: Targets,
) -> BTreeMap<usize, Targets> {
    let encoded = &dump.opcodes[real];
    let mut ranked: Vec<(usize, Targets)> = pseudos.iter().map(|(&a, &b)| (a, b)).collect();
    // Several pseudos can share an encoding. The plainest has the shortest name.
    ranked.sort_by_key(|&(pseudo, _)| {
        let pseudo = &dump.opcodes[pseudo];
        let missing = encoded.operands.iter().filter(|it| pseudo.position(it.role).is_none());
        let same_layout = pseudo.name.contains("VBUFFER") == encoded.name.contains("VBUFFER");
        (missing.count(), !same_layout, pseudo.name.len())
    });
    let fallback = ranked.first().map(|best| best.0).or_else(|| namesake(dump, encoded));
    let mut identities = BTreeMap::new();
    for (index, processor) in dump.processors.iter().enumerate() {
        let targets = available & both_waves(index);
        let mapped = ranked.iter().find(|(_, mapped)| mapped & targets != 0).map(|best| best.0);
        let mut opcode = mapped.or(fallback).unwrap_or(real);
        if targets != 0 && processor.major >= 9 && has_flag(encoded, "DS") {
            // From gfx9, LDS needs no limit in M0, and the compiler uses a twin that does not read it.
            let twin = format!("{}_gfx9", dump.opcodes[opcode].name);
            opcode = dump.by_name.get(twin.as_str()).copied().unwrap_or(opcode);
        }
        if targets != 0 {
            *identities.entry(opcode).or_default() |= targets;
        }
    }
    identities
}

/// The pseudo that an assembler-only encoding was derived from. LLVM names it by adding suffixes.
fn namesake(dump: &Dump, real: &Opcode) -> Option<usize> {
    let prefixes = real.name.rmatch_indices('_').map(|(end, _)| &real.name[..end]);
    let names = prefixes.flat_map(|prefix| [prefix.to_string(), format!("{prefix}_e64")]);
    names.filter_map(|name| dump.by_name.get(name.as_str()).copied()).find(|&pseudo| {
        let pseudo = &dump.opcodes[pseudo];
        let roles = |opcode: &Opcode| -> Vec<&str> {
            let all = opcode.operands.iter().map(|operand| operand.role);
            all.filter(|&role| role != "fi").collect()
        };
        let nameless = real.operands.iter().all(|operand| operand.role.is_empty());
        let same_count = pseudo.operands.len() == real.operands.len();
        pseudo.is_pseudo() && (roles(pseudo) == roles(real) || nameless && same_count)
    })
}

/// The written operands in order, each as its class, then the operand of `opcode` that it sets.
fn slots(
    dump: &Dump,
    form: &Form,
    opcode: &Opcode,
    classes: &BTreeMap<u16, Class>,
) -> Result<String> {
    let real = &dump.opcodes[form.opcode];
    let classes: Vec<&Class> = form.classes.iter().map(|class| &classes[class]).collect();
    let positions = match &dump.conversions[form.conversion][..] {
        // One step that reads no operand calls a hand-written converter.
        [_, 0, 0, ..] => positions_in_order(real, &classes)?,
        steps => converted_positions(real, steps, &classes),
    };
    let mut slots = Vec::new();
    for (class, position) in classes.iter().zip(positions) {
        let by_role = |position| opcode.counterpart(real, position);
        let (number, operand) = match **class {
            Class::Filler => continue,
            Class::Token(number) => (number, position.and_then(by_role)),
            Class::Keyword { number, roles } => {
                let named = || roles.split(' ').find_map(|role| opcode.position(role));
                (number, position.and_then(by_role).or_else(named))
            }
            Class::Value(number) => {
                let operand = position.and_then(by_role);
                (number, Some(operand.with_context(|| format!("{} lacks one", opcode.name))?))
            }
        };
        slots.push(operand.map_or(number.to_string(), |operand| format!("{number}:{operand}")));
    }
    Ok(slots.join(" "))
}

/// Follows a generated converter, whose steps each name a written operand, counted from one.
fn converted_positions(real: &Opcode, steps: &[usize], classes: &[&Class]) -> Vec<Option<usize>> {
    let mut positions = vec![None; classes.len()];
    let mut position = 0;
    for step in steps.chunks(2).take_while(|step| step[0] != 0) {
        let Some(operand) = real.operands.get(position) else { break };
        if operand.tied_to.is_none() && step[1] != 0 {
            // One written source fills both its modifiers and its value.
            position += usize::from(opcodes::kind(operand) == "modifiers");
            positions[step[1] - 1] = Some(position);
        }
        position += 1;
    }
    positions
}

/// Hand-written converters take values in the opcode's order, and a pair's X half before its Y half.
fn positions_in_order(real: &Opcode, classes: &[&Class]) -> Result<Vec<Option<usize>>> {
    let mut values: Vec<usize> = (0..real.operands.len())
        .filter(|&position| {
            let operand = &real.operands[position];
            let is_value =
                operand.wave64_class.is_some() || opcodes::kind(operand).starts_with("literal");
            is_value && operand.tied_to.is_none() && !["vdst_in", "old"].contains(&operand.role)
        })
        .collect();
    if real.dual.is_some() {
        let sources = values.iter().position(|&it| real.operands[it].role == "src0Y");
        values[1..sources.context("a pair has no src0Y")?].rotate_left(1);
    }
    // The `vcc` of a gfx8 SDWA comparison is an operand, though nothing else may stand there.
    let has_token_operand = has_flag(real, "SDWA") && real.position("sdst").is_some();
    let is_value = |class: &Class| match class {
        Class::Token(_) => has_token_operand,
        _ => matches!(class, Class::Value(_)),
    };
    let written = classes.iter().filter(|class| is_value(class)).count();
    if written < values.len() {
        // The DPP forms of a multiply-accumulate tie `old`, and leave the accumulator unwritten.
        values.retain(|&position| real.operands[position].role != "src2");
    }
    ensure!(written == values.len(), "{written} values are written for {}", values.len());
    let mut values = values.into_iter();
    Ok(classes.iter().map(|class| is_value(class).then(|| values.next())?).collect())
}
