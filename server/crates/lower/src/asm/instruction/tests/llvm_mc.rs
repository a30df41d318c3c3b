//! Writes random statements from the table's forms, some of them wrong, and asks llvm-mc about each.

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use amdgpu_isa::{
    Bank, Class, Form, Generation, Keyword, ModifierValue, Register, Role, Slot, Takes, Target,
    mnemonics,
};
use amdgpu_program::{Instruction, Value};
use fastrand::Rng;

use super::{lower, show, target};
use crate::asm::instruction::decode;
use crate::asm::print;

const CONSTANTS: [&str; 10] =
    ["0", "7", "-1", "64", "65", "1.0", "-4.0", "3.5", "0x1234", "0x12345678"];
const OTHERS: [&str; 10] =
    ["vcc", "vcc_lo", "exec", "m0", "null", "off", "s1", "s[2:3]", "v1", "v[3:4]"];

fn value(slot: &Slot, random: &mut Rng) -> String {
    let mut choices = slot.fixed_words();
    for bank in [Bank::Vgpr, Bank::Agpr, Bank::Sgpr] {
        let first = random.choice([0, 4, 8, 32, 64, 1, 200]).unwrap();
        let tuples = slot.widths(bank).filter_map(|count| Register::new(bank, first, count));
        choices.extend(tuples.flat_map(|tuple| [tuple.to_string(), tuple.to_string()]));
    }
    if slot.takes.contains(Takes::HALF) {
        choices.extend(["v1.l", "v2.h", "v200.l"].map(str::to_owned));
    }
    if slot.takes.intersects(Takes::INLINE | Takes::LITERAL) {
        choices.extend(random.choice(CONSTANTS).map(str::to_owned));
    }
    let chosen = random.choice(choices).filter(|_| random.u8(..25) > 0);
    let chosen = chosen.unwrap_or_else(|| random.choice(OTHERS).unwrap().to_owned());
    match random.u8(..if slot.takes.contains(Takes::NEG) { 8 } else { 80 }) {
        0 if chosen != "off" => format!("neg({chosen})"),
        1 if chosen != "off" => format!("|{chosen}|"),
        _ => chosen,
    }
}

fn keyword(keyword: Keyword, form: &Form, target: Target, random: &mut Rng) -> Option<String> {
    let sample = match keyword {
        Keyword::Waitcnt => "vmcnt(17) lgkmcnt(3)",
        Keyword::Depctr => "depctr_hold_cnt(0) depctr_va_vdst(3)",
        Keyword::Delay => "instid0(VALU_DEP_2) | instid1(SALU_CYCLE_1)",
        Keyword::Hwreg => "hwreg(HW_REG_MODE, 3, 4)",
        Keyword::Sendmsg => "sendmsg(MSG_GS_DONE, GS_OP_NOP)",
        Keyword::GprIdx => "gpr_idx(SRC0, DST)",
        Keyword::InterpSlot => "p20",
        Keyword::Attr => "attr3.z",
        Keyword::ExportTarget => random.choice(["mrt1", "pos4", "param2"])?,
        _ => {
            let modifiers = Vec::from_iter(keyword.modifiers(target, form.opcode().class()));
            let modifier = random.choice(modifiers)?;
            let values: Vec<i64> = match modifier.value {
                ModifierValue::Constants(constants) => constants.iter().map(|it| it.1).collect(),
                ModifierValue::Number { base: 0, .. } => vec![0, 1, 2, 3, 4, 15, 4095, 5000, -8],
                _ => (0..0x170).chain([1 << 11]).collect(),
            };
            return random
                .choice(Vec::from_iter(values.into_iter().filter_map(|it| modifier.spell(it))));
        }
    };
    Some(sample.to_owned())
}

fn statement(form: &Form, target: Target, random: &mut Rng) -> String {
    let (first, second) = form.mnemonic.split_once("::").unwrap_or((form.mnemonic, ""));
    let suffix = if second.is_empty() && random.u8(..4) == 0 { form.variant.suffix() } else { "" };
    let (mut text, mut separator) = (format!("{first}{suffix}"), " ");
    let addresses = Vec::from_iter(
        form.slots()
            .iter()
            .filter(|slot| form.operand(slot).is_some_and(|it| it.role.is_address())),
    );
    for slot in form.slots() {
        if slot.takes.contains(Takes::OPTIONAL) && random.u8(..3) > 0 {
            continue;
        }
        if form.operand(slot).is_some_and(|operand| operand.role == Role::VdstY) {
            text += &format!(" :: {second}");
            separator = " ";
        }
        let piece = match slot.keyword {
            Some(word) => keyword(word, form, target, random),
            None => Some(value(slot, random)),
        };
        let is_list = addresses.len() > 1 && form.opcode().image().is_some();
        let open = if is_list && addresses.first() == Some(&slot) { "[" } else { "" };
        let close = if is_list && addresses.last() == Some(&slot) { "]" } else { "" };
        let gap = if slot.modifier().is_some() { " " } else { separator };
        text.extend(piece.map(|piece| format!("{gap}{open}{piece}{close}")));
        separator = ", ";
    }
    text
}

/// The bytes of each line, or the assembler's first complaint about it.
fn assemble_with(lines: &[String], target: Target, true16: char) -> Vec<Result<String, String>> {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    lines.iter().for_each(|line| writeln!(input, "{line}\n.byte 1").unwrap());
    let output = Command::new("llvm-mc-22")
        .args(["-triple=amdgcn-amd-amdhsa", "-show-encoding"])
        .arg(format!("-mcpu={}", target.processor))
        .arg(format!("-mattr=+wavefrontsize{},{true16}real-true16", target.wave_size.lanes()))
        .stdin(Stdio::from(input.reopen().unwrap()))
        .output()
        .expect("llvm-mc-22 is installed");
    let (listing, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let encodings = listing.split("\t.byte\t1\n").map(|text| {
        let (_, bytes) = text.split_once("encoding: ").ok_or_else(String::new)?;
        Ok(bytes.lines().next().unwrap_or_default().to_owned())
    });
    let mut results: Vec<_> = encodings.collect();
    assert_eq!(
        results.len(),
        lines.len() + 1,
        "llvm-mc crashed after {:?}",
        lines.get(results.len() - 1)
    );
    for (place, message) in errors.lines().rev().filter_map(|line| line.split_once(": error: ")) {
        let line: usize = place.split(':').nth(1).unwrap().parse().unwrap();
        results[(line - 1) / 2] = Err(message.to_owned());
    }
    results
}

/// A line is right if the assembler takes it with or without halves as registers.
fn assemble(lines: &[String], target: Target) -> Vec<Result<String, String>> {
    let without = assemble_with(lines, target, '-');
    if target.generation() < Generation::Gfx11 {
        return without;
    }
    assemble_with(lines, target, '+')
        .into_iter()
        .zip(without)
        .map(|(with, without)| with.or(without))
        .collect()
}

/// `None` if a byte waits for a relocation, and is shown as a letter.
fn words(bytes: &str) -> Option<Vec<u32>> {
    let bytes = bytes.trim_matches(['[', ']']).split(',');
    let bytes = bytes.map(|byte| u8::from_str_radix(byte.strip_prefix("0x")?, 16).ok());
    let bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
    Some(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

/// Each encoding must decode to an instruction whose text gives both that instruction and those bytes.
fn misdecoded<'a>(encodings: impl Iterator<Item = &'a String>, target: Target) -> Vec<String> {
    let code = Vec::from_iter(encodings.filter_map(|bytes| words(bytes)));
    let decoded = Vec::from_iter(code.iter().map(|words| decode(words, true, target)));
    let printed = Vec::from_iter(decoded.iter().map(|it| text(it.as_ref().ok(), target)));
    let again = assemble(&printed, target);
    // Text does not tell these twins apart.
    let show = |it: &Instruction| show(it).replace("fake16", "t16").replace("_16bank", "");
    let faults = code.iter().enumerate().filter_map(|(index, code)| {
        let (text, again) = (&printed[index], &again[index]);
        let fault = match decoded[index].as_ref().map(show) {
            Err(_) => "is not decoded".to_owned(),
            Ok(_) if again.as_deref().ok().and_then(words).as_ref() != Some(code) => {
                format!("is decoded as {text}, which gives {again:?}")
            }
            Ok(shown) => match lower(target, text).map(|it| show(&it)) {
                Ok(lowered) if lowered == shown => return None,
                lowered => format!("is decoded as {shown}, but {text} is {lowered:?}"),
            },
        };
        Some(format!("{target}: {code:08x?} {fault}"))
    });
    faults.collect()
}

/// llvm-mc takes some operands that it cannot encode: a constant as a result, `null` as a base, and with DPP
/// a literal or too few registers.
fn is_lossy(instruction: &Instruction) -> bool {
    let (opcode, is_dpp) = (instruction.opcode(), instruction.is(Class::DPP));
    instruction.operands().iter().zip(opcode.operands()).any(|(operand, info)| {
        match operand.value {
            Value::Immediate(_) if info.is_definition => true,
            Value::Immediate(value) if Role::SOURCES.contains(&info.role) => {
                is_dpp && !info.value_type.is_inline(value, opcode.processor())
            }
            Value::Register(Register::NULL) => info.role == Role::Saddr,

            Value::Register(it) => {
                is_dpp && it.is_vector() && it.count() < u32::from(info.bits / 32)
            }
            _ => false,
        }
    })
}

fn text(instruction: Option<&Instruction>, target: Target) -> String {
    instruction.map_or(String::new(), |it| print::instruction(it, target, &[]))
}

fn disagreements(target: Target, random: &mut Rng) -> (usize, Vec<String>) {
    let halves =
        Vec::from_iter(mnemonics(Some(target)).iter().filter(|it| it.starts_with("v_dual_")));
    let pairs = halves.iter().flat_map(|x| halves.iter().map(move |y| format!("{x}::{y}")));
    let names = mnemonics(Some(target)).iter().map(|&name| name.to_owned()).chain(pairs);
    let forms = names.flat_map(|name| Form::all(&name, target));
    let mut seen = HashSet::new();
    let mut lines: Vec<String> = forms.map(|form| statement(form, target, random)).collect();
    // Where a comparison leaves out `vcc`, llvm-mc misreads `row_mirror` and a leading `neg`.
    let is_misread = |line: &str| {
        let (mnemonic, operands) = line.split_once(' ').unwrap_or_default();
        mnemonic.starts_with("v_cmp")
            && (operands.contains("mirror") || operands.starts_with(['n', '|']))
    };
    lines.retain(|line| !is_misread(line) && seen.insert(line.clone()));

    let ours = Vec::from_iter(lines.iter().map(|line| lower(target, line)));
    let printed = Vec::from_iter(ours.iter().map(|it| text(it.as_ref().ok(), target)));
    let (theirs, again) = (assemble(&lines, target), assemble(&printed, target));
    let faults = lines.iter().enumerate().filter_map(|(index, line)| {
        let fault = match (&ours[index], &theirs[index]) {
            (Err(rejection), Ok(_)) => format!("we say: {}", rejection.message),
            // The `vopd` rules judge the registers and literals of a pair.
            (Ok(_), Err(message)) if !line.contains("::") => format!("llvm-mc says: {message}"),
            (Ok(instruction), Ok(bytes))
                if bytes.split(',').count() != usize::from(instruction.size()) =>
            {
                format!("{} bytes, not {bytes}", instruction.size())
            }
            (Ok(_), Ok(_)) if again[index] != theirs[index] => {
                format!("printed as {}", printed[index])
            }

            _ => return None,
        };
        Some(format!("{target}: {line}: {fault}"))
    });
    let encoded = ours.iter().zip(&theirs).filter(|(it, _)| !it.as_ref().is_ok_and(is_lossy));
    let undone = misdecoded(encoded.flat_map(|(_, bytes)| bytes), target);
    (lines.len(), faults.chain(undone).collect())
}

#[test]
#[ignore = "needs llvm-mc-22; `.ci/run llvm` runs it"]
fn llvm_mc_agrees_on_validity_size_and_bytes() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let names = "gfx600 gfx700 gfx802 gfx810 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 \
        gfx1030/64 gfx1100 gfx1150/64 gfx1200 gfx1201/64 gfx1250 gfx1251";
    let results = names.split(' ').map(|name| disagreements(target(name), &mut random));
    let (counts, faults): (Vec<usize>, Vec<Vec<String>>) = results.unzip();
    let (lines, faults) = (counts.iter().sum::<usize>(), faults.concat());
    println!("{}\n{} disagreements in {lines} lines", faults.join("\n"), faults.len());
    assert!(faults.is_empty());
}
