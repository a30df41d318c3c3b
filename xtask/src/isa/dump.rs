//! Builds and runs the C++ dumper, and reads its records.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::rows;

/// A set of targets. Processor `p` has bit `2p` for wave32 and bit `2p + 1` for wave64.
pub type Targets = u128;

pub fn both_waves(processor: usize) -> Targets {
    3 << (2 * processor)
}

fn target(processor: usize, wave_size: &str) -> Targets {
    1 << (2 * processor + usize::from(wave_size == "64"))
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| {
        format!("cannot run {program}: install Debian's llvm-22-dev and clang-22")
    })?;
    ensure!(output.status.success(), "{program} failed: {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn run(root: &Path, probes: &[String]) -> Result<String> {
    let (inputs, build) = (root.join("xtask/isa"), root.join("target/isa"));
    fs::create_dir_all(&build)?;
    fs::write(build.join("probes.txt"), probes.join("\n") + "\n")?;
    // The shared library hides the target's helpers, and table addresses are read from the file.
    let query = ["--cxxflags", "--ldflags", "--link-static", "--libs", "amdgpu"];
    let flags = output(Command::new("llvm-config-22").args(query))?;
    output(
        Command::new("clang++-22")
            .arg(inputs.join("dump.cpp"))
            .args(flags.split_whitespace())
            .args(["-no-pie", "-lz", "-l:libzstd.so.1", "-o"])
            .arg(build.join("dump")),
    )?;
    output(
        Command::new(build.join("dump"))
            .arg(build.join("probes.txt"))
            .arg(inputs.join("aliases.txt")),
    )
}

pub struct RegisterClass<'a> {
    pub name: &'a str,
    pub bits: u32,
    pub members: &'a str,
}

pub struct Operand {
    name: u8,
    /// Empty if LLVM gives it no name.
    pub role: &'static str,
    pub kind: usize,
    pub tied_to: Option<usize>,
    pub early_clobber: bool,
    pub wave64_class: Option<usize>,
    pub wave32_class: Option<usize>,
}

#[derive(Default)]
pub struct Opcode<'a> {
    pub name: &'a str,
    /// As LLVM prints it: the mnemonic, or all of a pair.
    pub text: &'a str,
    pub size: u8,
    pub definitions: usize,
    pub target_flags: u64,
    pub schedule: usize,
    pub traits: Vec<&'a str>,
    pub implicit_writes: &'a str,
    pub implicit_reads: &'a str,
    pub operands: Vec<Operand>,
    /// Data dwords, address dwords, then the fields of `MIMGBaseOpcodeInfo`.
    pub image: Vec<u8>,
    /// The two component opcodes and the second mnemonic.
    pub dual: Option<(usize, usize, &'a str)>,
    pub code: Option<Code>,
    /// Where its bits were given to the disassembler, and where they came back with its mnemonic.
    pub disassembled: Targets,
    pub recognised: Targets,
}

/// What probing the encoder and the disassembler showed of an opcode.
pub struct Code {
    /// Its words with every operand zero.
    pub blank: Vec<u32>,
    /// The bits that do not change what it is disassembled to.
    pub unused: Vec<u32>,
    /// One for each operand.
    pub probes: Vec<Probes>,
}

pub struct Probes {
    pub is_register: bool,
    /// The bits of the instruction that each probe changes.
    pub changes: Vec<BTreeSet<usize>>,
}

/// A row of the assembler's match table.
pub struct Form<'a> {
    pub mnemonic: &'a str,
    pub variant: usize,
    pub opcode: usize,
    pub conversion: usize,
    pub requirement: usize,
    pub classes: Vec<u16>,
}

#[derive(Default)]
pub struct Processor<'a> {
    pub name: &'a str,
    pub major: u8,
    pub minor: u8,
    pub features: &'a str,
    /// The encoded opcode of each pseudo.
    pub reals: BTreeMap<usize, usize>,
    /// Latency by scheduling class.
    pub schedules: BTreeMap<usize, u16>,
}

/// Which probes an operand class accepts on one target.
pub struct Probed {
    pub target: Targets,
    pub class: u16,
    pub accepted: Vec<u8>,
}

#[derive(Default)]
pub struct Dump<'a> {
    pub version: &'a str,
    pub features: Vec<&'a str>,
    pub register_classes: Vec<RegisterClass<'a>>,
    pub sub_registers: Vec<[&'a str; 3]>,
    pub opcodes: Vec<Opcode<'a>>,
    pub by_name: HashMap<&'a str, usize>,
    pub forms: Vec<Form<'a>>,
    pub conversions: Vec<Vec<usize>>,
    pub processors: Vec<Processor<'a>>,
    pub processor_aliases: Vec<(&'a str, &'a str)>,
    /// The targets that meet each of the assembler's feature requirements.
    pub requirements: Vec<Targets>,
    /// Targets that share a major version and a register mode, and so their operand classes.
    pub dialects: BTreeMap<(u8, &'a str), Targets>,
    pub aliases: BTreeMap<(&'a str, &'a str), Targets>,
    /// By name, value, and whether LLVM prints the value by that name.
    pub symbols: BTreeMap<[&'a str; 3], Targets>,
    pub probed: Vec<Probed>,
}

fn numbers<T: FromStr>(text: &str) -> Vec<T> {
    text.split(' ').filter_map(|number| number.parse().ok()).collect()
}

/// From bytes in hexadecimal.
fn words(bytes: &str) -> Result<Vec<u32>> {
    let word = |start| Ok(u32::from_str_radix(&bytes[start..start + 8], 16)?.swap_bytes());
    (0..bytes.len()).step_by(8).map(word).collect()
}

pub fn roles() -> impl Iterator<Item = Vec<&'static str>> {
    rows(include_str!("../../isa/roles.tsv"))
}

impl<'a> Dump<'a> {
    pub fn parse(records: &'a str) -> Result<Self> {
        let mut dump = Self::default();
        let mut current = 0;
        for record in rows(records) {
            dump.read(&record, &mut current).with_context(|| format!("in record {record:?}"))?;
        }
        dump.name_operands()?;
        // LLVM's size leaves out the bytes that name an image's addresses after the first.
        for opcode in dump.opcodes.iter_mut().filter(|it| !it.image.is_empty() && it.size == 8) {
            let addresses =
                opcode.operands.iter().filter(|it| it.role.starts_with("vaddr")).count();
            opcode.size += (addresses as u8 - 1).next_multiple_of(4);
        }
        Ok(dump)
    }

    fn processor(&self, name: &str) -> Result<usize> {
        self.processors.iter().position(|known| known.name == name).context("unknown processor")
    }

    /// `current` is the target that the last `available` record named.
    fn read(&mut self, record: &[&'a str], current: &mut Targets) -> Result<()> {
        match *record {
            ["version", version] => self.version = version,
            ["feature", name] => self.features.push(name),
            ["register-class", _, name, bits, members] => {
                self.register_classes.push(RegisterClass { name, bits: bits.parse()?, members });
            }
            ["sub-register", name, offset, bits] => self.sub_registers.push([name, offset, bits]),
            ["opcode", name, text, size, definitions, flags, schedule, traits, writes, reads] => {
                self.by_name.insert(name, self.opcodes.len());
                self.opcodes.push(Opcode {
                    name,
                    text,
                    size: size.parse()?,
                    definitions: definitions.parse()?,
                    target_flags: flags.parse()?,
                    schedule: schedule.parse()?,
                    traits: traits.split_whitespace().collect(),
                    implicit_writes: writes,
                    implicit_reads: reads,
                    ..Opcode::default()
                });
            }
            ["operand" | "image" | "dual", ..] => {
                self.opcodes.last_mut().context("no opcode yet")?.read(record)?;
            }
            ["disassembled", opcode, meant] => {
                let (opcode, meant): (usize, usize) = (opcode.parse()?, meant.parse()?);
                let agrees = self.opcodes[opcode].text == self.opcodes[meant].text;
                let opcode = &mut self.opcodes[opcode];
                opcode.disassembled |= *current;
                opcode.recognised |= *current * Targets::from(agrees);
            }
            ["encoding", opcode, blank, unused] => {
                let code =
                    Code { blank: words(blank)?, unused: words(unused)?, probes: Vec::new() };
                self.opcodes[opcode.parse::<usize>()?].code = Some(code);
            }
            ["field", opcode, is_register, changes] => {
                let code = self.opcodes[opcode.parse::<usize>()?].code.as_mut();
                let bits = |list: &str| list.split(',').flat_map(str::parse).collect();
                code.context("no encoding yet")?.probes.push(Probes {
                    is_register: is_register == "1",
                    changes: changes.split(' ').map(bits).collect(),
                });
            }
            ["form", mnemonic, variant, opcode, conversion, requirement, classes] => {
                self.forms.push(Form {
                    mnemonic,
                    variant: variant.parse()?,
                    opcode: opcode.parse()?,
                    conversion: conversion.parse()?,
                    requirement: requirement.parse()?,
                    classes: numbers(classes).into_iter().take_while(|&class| class != 0).collect(),
                });
            }
            ["conversion", steps] => self.conversions.push(numbers(steps)),
            ["processor-alias", alias, name] => self.processor_aliases.push((alias, name)),
            ["processor", name, major, minor, features] => {
                ensure!(self.processors.len() < 64, "a set of targets holds 64 processors");
                let (major, minor) = (major.parse()?, minor.parse()?);
                self.processors.push(Processor { name, major, minor, features, ..<_>::default() });
            }
            ["real", pseudo, real] => {
                let processor = self.processors.last_mut().context("no processor yet")?;
                processor.reals.insert(pseudo.parse()?, real.parse()?);
            }
            ["schedule", class, latency] => {
                let processor = self.processors.last_mut().context("no processor yet")?;
                processor.schedules.insert(class.parse()?, latency.parse()?);
            }
            ["available", wave_size, mode, met] => {
                let major = self.processors.last().context("no processor yet")?.major;
                *current = target(self.processors.len() - 1, wave_size);
                *self.dialects.entry((major, mode)).or_default() |= *current;
                let met: Vec<u8> = numbers(met);
                self.requirements.resize(met.len(), 0);
                for (targets, met) in self.requirements.iter_mut().zip(met) {
                    *targets |= *current * Targets::from(met);
                }
            }
            ["alias", alias, name] => *self.aliases.entry((alias, name)).or_default() |= *current,
            ["symbol", processor, name, value, printed] => {
                let targets = both_waves(self.processor(processor)?);
                *self.symbols.entry([name, value, printed]).or_default() |= targets;
            }
            ["class", processor, wave_size, class, accepted] => self.probed.push(Probed {
                target: target(self.processor(processor)?, wave_size),
                class: class.parse()?,
                accepted: numbers(accepted),
            }),
            _ => bail!("unknown record"),
        }
        Ok(())
    }

    pub fn opcode(&self, name: &str) -> Result<&Opcode<'a>> {
        let index = self.by_name.get(name).with_context(|| format!("LLVM has no opcode {name}"))?;
        Ok(&self.opcodes[*index])
    }

    fn name_operands(&mut self) -> Result<()> {
        let mut names = HashMap::from([(self.opcode("COPY")?.operands[0].name, "")]);
        for role in roles() {
            let name = self.opcode(role[1])?.operands[role[2].parse::<usize>()?].name;
            ensure!(names.insert(name, role[0]).is_none(), "{} is no longer at {role:?}", role[0]);
        }
        for opcode in &mut self.opcodes {
            for (index, operand) in opcode.operands.iter_mut().enumerate() {
                operand.role = names.get(&operand.name).with_context(|| {
                    format!("add operand {index} of {} to roles.tsv", opcode.name)
                })?;
            }
        }
        Ok(())
    }
}

impl<'a> Opcode<'a> {
    fn read(&mut self, record: &[&'a str]) -> Result<()> {
        match *record {
            // LLVM writes -1 for "none", which fails to parse as an index.
            ["operand", name, kind, tied_to, early_clobber, wave64, wave32] => {
                self.operands.push(Operand {
                    name: name.parse()?,
                    role: "",
                    kind: kind.parse()?,
                    tied_to: tied_to.parse().ok(),
                    early_clobber: early_clobber == "1",
                    wave64_class: wave64.parse().ok(),
                    wave32_class: wave32.parse().ok(),
                });
            }
            ["image", data, address, facts] => {
                self.image = [data, address, facts].into_iter().flat_map(numbers).collect();
            }
            ["dual", x, y] => {
                let second = self.text.split(":: ").nth(1).and_then(|half| half.split(' ').next());
                self.dual = Some((x.parse()?, y.parse()?, second.context("no second mnemonic")?));
            }
            _ => bail!("unknown record"),
        }
        Ok(())
    }

    pub fn is_pseudo(&self) -> bool {
        self.traits.contains(&"PSEUDO")
    }

    /// The position here of an operand of the opcode that encodes this one.
    pub fn counterpart(&self, real: &Self, position: usize) -> Option<usize> {
        match real.operands[position].role {
            role if role.is_empty() || self.operands.iter().all(|it| it.role.is_empty()) => {
                Some(position)
            }
            role => self.position(role),
        }
    }

    pub fn position(&self, role: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.role == role)
    }
}
