//! The bits of each instruction: those that name it, and those that hold each operand.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::dump::{Dump, Opcode, Probes, Targets};
use super::opcodes::has_flag;
use super::tables::Tables;

/// The top bits of the first word, which tell every format from the others.
const PREFIX_SHIFT: u32 = 23;

/// The bits of a register's code, after those of its number, in the order of the probes.
const HIGH: usize = 7;
const VECTOR: usize = 8;
const ACCUMULATOR: usize = 9;
const VCC: usize = 10;

/// By MIR opcode and encoded opcode, the targets on which the one stands for the other.
pub type Meanings = BTreeMap<(usize, usize), Targets>;

/// The bit of the instruction that holds each bit of an operand.
type Field = BTreeMap<usize, usize>;

struct Row<'a> {
    opcode: &'a Opcode<'a>,
    targets: Targets,
    blank: &'a [u32],
    fixed: Vec<u32>,
    fields: String,
    /// Another opcode has the same encoding, and is the better name for it.
    is_alias: bool,
}

pub fn write(dump: &Dump, meanings: &Meanings, tables: &mut Tables) -> Result<()> {
    let mut rows = Vec::new();
    for (&(opcode, real), &targets) in meanings {
        let (opcode, real) = (&dump.opcodes[opcode], &dump.opcodes[real]);
        // The assembler offers some encodings to the wrong family too, behind the right ones.
        let unrecognised = real.disassembled & !real.recognised;
        let targets = if real.recognised == 0 { targets } else { targets & !unrecognised };
        // The hardware has halves of registers.
        let aliased = if opcode.name.contains("fake16") { targets } else { unrecognised };
        for (is_alias, targets) in [(false, targets & !aliased), (true, targets & aliased)] {
            if targets != 0 {
                rows.push(Row::new(opcode, real, targets, is_alias)?);
            }
        }
    }
    rows.sort_by_key(Row::rank);

    let masks = key_masks(&rows, dump.processors.len());
    for (prefix, masks) in masks.iter().enumerate().filter(|(_, masks)| !masks.is_empty()) {
        for (mask, &targets) in masks {
            let set = tables.target_set(targets);
            tables.add("prefixes", format!("{prefix:x}"), format!("{set}\t{mask:x}"));
        }
    }
    for row in &rows {
        let mut keys = BTreeMap::<u32, Targets>::new();
        for (mask, targets) in row.prefixes().flat_map(|prefix| &masks[prefix]) {
            *keys.entry(row.blank[0] & mask).or_default() |= targets & row.targets;
        }
        let layout = tables.intern("layouts", format!("{}\t{}", words(&row.fixed), row.fields));
        for (key, targets) in keys.into_iter().filter(|&(_, targets)| targets != 0) {
            let (set, name) = (tables.target_set(targets), row.opcode.name);
            let fields = format!("{set}\t{name}\t{}\t{layout}", words(row.blank));
            tables.add("encodings", format!("{key:x}"), fields);
        }
    }
    Ok(())
}

/// For each prefix, the bits that all its instructions fix, with the targets on which that holds.
fn key_masks(rows: &[Row], processors: usize) -> Vec<BTreeMap<u32, Targets>> {
    let mut fixed = vec![BTreeMap::<u32, Targets>::new(); 1 << (32 - PREFIX_SHIFT)];
    for row in rows {
        row.prefixes().for_each(|it| *fixed[it].entry(row.fixed[0]).or_default() |= row.targets);
    }
    let common = |fixed: BTreeMap<u32, Targets>| {
        let mut masks = BTreeMap::new();
        for target in (0..2 * processors).map(|bit| 1 << bit) {
            let own = fixed.iter().filter(|&(_, targets)| targets & target != 0);
            if let Some(mask) = own.map(|(&mask, _)| mask).reduce(|all, mask| all & mask) {
                *masks.entry(mask).or_default() |= target;
            }
        }
        masks
    };
    fixed.into_iter().map(common).collect()
}

fn words(words: &[u32]) -> String {
    words.iter().format_with(" ", |word, put| put(&format_args!("{word:x}"))).to_string()
}

impl<'a> Row<'a> {
    fn new(opcode: &'a Opcode, real: &'a Opcode, targets: Targets, is_alias: bool) -> Result<Self> {
        let code = real.code.as_ref().with_context(|| format!("{} was not probed", real.name))?;
        let mut fixed: Vec<u32> = code.unused.iter().map(|unused| !unused).collect();

        let mut fields = Vec::new();
        for (at, probes) in code.probes.iter().enumerate() {
            // DPP8 has one of two markers in place of `src0`, and they differ in two bits.
            let is_marker = real.name.contains("_dpp8") && real.operands[at].role == "fi";
            let probes = Probes {
                changes: probes.changes[..if is_marker { 2 } else { probes.changes.len() }].into(),
                ..*probes
            };
            probes.changes.iter().flatten().for_each(|bit| fixed[bit / 32] &= !(1 << (bit % 32)));
            fields.push(field(&probes));
        }
        for (at, operand) in real.operands.iter().enumerate() {
            // Only one of two tied operands is encoded.
            if let Some(tied) = operand.tied_to {
                let [from, to] = if fields[at].is_empty() { [tied, at] } else { [at, tied] };
                if fields[to].is_empty() {
                    fields[to] = fields[from].clone();
                }
            }
        }
        // One bit moves all the data of a memory instruction to AGPRs.
        let shared = fields.iter().zip(&code.probes).filter(|(_, probes)| probes.is_register);
        let shared = shared.filter_map(|(field, _)| field.get(&ACCUMULATOR).copied()).next();
        let is_data =
            |&at: &usize| ["vdst", "vdata", "data0", "data1"].contains(&real.operands[at].role);
        for at in (0..fields.len()).filter(is_data).filter(|_| !has_flag(real, "VALU")) {
            fields[at].extend(shared.map(|bit| (ACCUMULATOR, bit)));
        }
        let named = fields.iter().enumerate().filter(|(_, field)| !field.is_empty());
        let named = named.map(|(at, field)| match opcode.counterpart(real, at) {
            Some(position) => format!("{position}{}", runs(field)),
            None => format!("{}{}", real.operands[at].role, runs(field)),
        });

        Ok(Self {
            opcode,
            is_alias,
            targets,
            blank: &code.blank,
            fixed,
            fields: { named }.join(" "),
        })
    }

    /// The most specific comes first. Before gfx10 an image's address has no known size, so the
    /// smallest is taken.
    fn rank(&self) -> impl Ord + use<> {
        let is_image = !self.opcode.image.is_empty();
        let bits: u32 = self.fixed.iter().map(|word| word.count_ones()).sum();
        (
            self.is_alias,
            std::cmp::Reverse(if is_image { 0 } else { bits }),
            self.opcode.image.get(1).copied(),
        )
    }

    fn prefixes(&self) -> impl Iterator<Item = usize> + use<> {
        let (fixed, blank) = (self.fixed[0] >> PREFIX_SHIFT, self.blank[0] >> PREFIX_SHIFT);
        let all = 0..1 << (32 - PREFIX_SHIFT);
        all.filter(move |prefix| (prefix ^ blank) & fixed == 0).map(|prefix| prefix as usize)
    }
}

fn field(probes: &Probes) -> Field {
    let mut changes: Vec<BTreeSet<usize>> = probes.changes.clone();
    if probes.is_register {
        changes.resize(VCC + 1, BTreeSet::new());
        // The probes of these bits set others too.
        let number = changes[..=VECTOR].iter().flatten().copied().collect();
        changes[HIGH] = &changes[HIGH] - &changes[VECTOR];
        changes[ACCUMULATOR] = &changes[ACCUMULATOR] - &number;
        changes[VCC] = &changes[VCC] - &number;
    }
    changes.iter().enumerate().filter_map(|(bit, set)| Some((bit, *set.first()?))).collect()
}

/// `:bit of the operand,bit of the instruction,length` for each run of bits within a word.
fn runs(field: &Field) -> String {
    let single = field.iter().map(|(&operand, &instruction)| (operand, instruction, 1));
    let runs = single.coalesce(|run, next| {
        match (next.0, next.1) == (run.0 + run.2, run.1 + run.2) && next.1 % 32 != 0 {
            true => Ok((run.0, run.1, run.2 + 1)),
            false => Err((run, next)),
        }
    });
    runs.fold(String::new(), |mut text, (operand, instruction, length)| {
        let _ = write!(text, ":{operand},{instruction},{length}");
        text
    })
}
