//! Compares `check` with the passes of llc-22 on random code, on every target.

mod generate;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use amdgpu_isa::{Generation, Processor, Target, WaveSize};
use anyhow::{Context, Result, ensure};
use generate::Generator;
use serde_json::Value;

const PASSES: &str = "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";

/// LLVM misses some of these findings and makes the others, so they count as found but not as false alarms.
const SHORT_PATH: &str = "hazard/short-path";

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Functions for each configuration.
    #[arg(long, default_value_t = 200)]
    functions: usize,
    /// Only the configurations whose name holds this, such as `gfx11`.
    #[arg(long, default_value = "")]
    only: String,
    /// Print every disagreement, with the file that shows it.
    #[arg(long)]
    verbose: bool,
    #[arg(long, default_value = "target/release/amdgpu-analyzer")]
    binary: PathBuf,
}

struct Configuration {
    target: Target,
    expert: bool,
}

/// Function bodies by name.
type Module = BTreeMap<String, String>;

/// How many passed, out of how many, for each figure.
#[derive(Default, Clone, Copy)]
struct Tally([(usize, usize); 4]);

const FIGURES: [&str; 4] = [
    "Removed waits found",
    "llc's output is clean",
    "llc adds nothing after `--fix`",
    "Our stalls / llc's",
];

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = Path::new("target/accuracy");
    fs::create_dir_all(folder)?;
    let differences = fs::read_to_string("tests/llvm-differences.tsv")?;
    let beyond_llvm: Vec<_> = differences
        .lines()
        .filter_map(|line| line.split('\t').next())
        .filter(|name| name.contains('/') && *name != SHORT_PATH)
        .collect();
    let mut tallies = BTreeMap::<Generation, (usize, Tally)>::new();
    for configuration in
        configurations().filter(|configuration| configuration.name().contains(&arguments.only))
    {
        let comparison = Comparison {
            arguments,
            folder,
            ignored: beyond_llvm.join(","),
            configuration: &configuration,
        };
        let tally = comparison.run().with_context(|| configuration.name())?;
        let (count, total) = tallies.entry(configuration.target.generation()).or_default();
        *count += 1;
        total
            .0
            .iter_mut()
            .zip(tally.0)
            .for_each(|(total, (passed, tried))| *total = (total.0 + passed, total.1 + tried));
    }
    println!(
        "| Generation | Configurations | {} |\n|---|---|---|---|---|---|",
        FIGURES.join(" | ")
    );
    for (generation, (count, tally)) in tallies {
        let cells = tally.0.map(|(passed, tried)| {
            format!("{passed}/{tried} ({:.1}%)", 100.0 * passed as f64 / tried as f64)
        });
        println!(
            "| {} | {count} | {} |",
            format!("{generation:?}").to_lowercase(),
            cells.join(" | ")
        );
    }
    Ok(())
}

fn configurations() -> impl Iterator<Item = Configuration> {
    Processor::all().flat_map(|processor| {
        let target = Target::from(processor);
        let has_both_sizes = (Generation::Gfx10..=Generation::Gfx12).contains(&target.generation());
        let wave64 = has_both_sizes.then_some(Configuration {
            target: Target { wave_size: WaveSize::Wave64, ..target },
            expert: false,
        });
        let expert = (target.generation() >= Generation::Gfx12)
            .then_some(Configuration { target, expert: true });
        [Some(Configuration { target, expert: false }), wave64, expert].into_iter().flatten()
    })
}

impl Configuration {
    fn is_wide(&self) -> bool {
        self.target.wave_size != self.target.processor.default_wave_size()
    }

    fn name(&self) -> String {
        format!(
            "{}{}{}",
            self.target.processor.name(),
            if self.is_wide() { "-wave64" } else { "" },
            if self.expert { "-expert" } else { "" }
        )
    }
}

struct Comparison<'a> {
    arguments: &'a Arguments,
    folder: &'a Path,
    /// The rules that LLVM 22 lacks.
    ignored: String,
    configuration: &'a Configuration,
}

impl Comparison<'_> {
    fn run(&self) -> Result<Tally> {
        let mut generator = Generator::new(self.configuration.target, self.arguments.seed);
        let bare: Module = (0..self.arguments.functions)
            .map(|index| (format!("f{index}"), generator.body()))
            .collect();
        let padded = self.llc("bare", &bare)?;
        // Some passes add the same wait again on every run, and that shows nothing.
        let again = self.llc("padded", &padded)?;
        let is_needed = |name: &str, before: &str, after: &str| {
            stalls(after) - stalls(before) > stalls(&again[name]) - stalls(&padded[name])
        };

        let alarms = self.check("padded", &padded, false)?;
        let mut mutants = Module::new();
        for (name, body) in &padded {
            let lines: Vec<_> = body.split_inclusive('\n').collect();
            for at in (0..lines.len()).filter(|&at| stalls(lines[at]) > 0) {
                mutants.insert(
                    format!("{name}_{at}"),
                    [&lines[..at], &lines[at + 1..]].concat().concat(),
                );
            }
        }
        let (restored, flagged) =
            (self.llc("mutants", &mutants)?, self.check("mutants", &mutants, false)?);
        let original = |mutant: &str| mutant.split('_').next().unwrap_or_default().to_owned();
        let weakened = mutants
            .iter()
            .filter(|(name, body)| is_needed(&original(name), body, &restored[*name]));
        let found = self.count(
            "mutants",
            weakened.map(|(name, _)| (name, flagged[name].len() > alarms[&original(name)].len())),
        );

        let clean = self.count(
            "padded",
            padded.keys().map(|name| (name, alarms[name].iter().all(|code| code == SHORT_PATH))),
        );

        let unpadded =
            if self.configuration.expert { with_expert_mode(&bare, &padded) } else { bare };
        self.check("fixed", &unpadded, true)?;
        let fixed = read(&fs::read_to_string(self.path("fixed"))?);
        let refixed = self.llc("fixed", &fixed)?;
        let repaired = self.count(
            "fixed",
            fixed.iter().map(|(name, body)| (name, !is_needed(name, body, &refixed[name]))),
        );

        let added = |module: &Module| {
            module.iter().map(|(name, body)| stalls(body) - stalls(&unpadded[name])).sum::<isize>()
                as usize
        };
        Ok(Tally([found, clean, repaired, (added(&fixed), added(&padded))]))
    }

    fn count<'a>(
        &self,
        stage: &str,
        verdicts: impl Iterator<Item = (&'a String, bool)>,
    ) -> (usize, usize) {
        verdicts.fold((0, 0), |(passed, tried), (name, holds)| {
            if !holds && self.arguments.verbose {
                println!("{} {name}", self.path(stage).display());
            }
            (passed + usize::from(holds), tried + 1)
        })
    }

    fn path(&self, stage: &str) -> PathBuf {
        self.folder.join(format!("{}-{stage}.mir", self.configuration.name()))
    }

    /// Returns the file's text.
    fn write(&self, stage: &str, module: &Module) -> Result<String> {
        let mut text = "--- |\n".to_owned();
        module.keys().for_each(|name| {
            _ = writeln!(text, "  define amdgpu_cs void @{name}() {{ ret void }}")
        });
        for (name, body) in module {
            // llc prints an implicit $vcc_lo in wave32, but reads only $vcc.
            let body = body
                .replace("implicit $vcc_lo", "implicit $vcc")
                .replace("implicit-def $vcc_lo", "implicit-def $vcc");
            _ = write!(
                text,
                "...\n---\nname: {name}\nmachineFunctionInfo: {{ isEntryFunction: true }}\nbody: |\n{body}"
            );
        }
        text += "...\n";
        fs::write(self.path(stage), &text)?;
        Ok(text)
    }

    fn llc(&self, stage: &str, module: &Module) -> Result<Module> {
        self.write(stage, module)?;
        let mut llc = Command::new("llc-22");
        llc.args([
            "-mtriple=amdgcn-amd-amdpal",
            "-o",
            "-",
            "-run-pass",
            PASSES,
            "-mcpu",
            self.configuration.target.processor.name(),
        ]);
        llc.args(self.configuration.is_wide().then_some("-mattr=+wavefrontsize64"));
        llc.args(self.configuration.expert.then_some("-amdgpu-expert-scheduling-mode"));
        let output = llc
            .arg(self.path(stage))
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .output()
            .context("running llc-22")?;
        ensure!(
            output.status.success(),
            "llc-22 rejects {}:\n{}",
            self.path(stage).display(),
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .filter(|line| line.starts_with(['*', '-']) || line.contains("error"))
                .collect::<Vec<_>>()
                .join("\n")
        );
        Ok(read(&String::from_utf8(output.stdout)?))
    }

    /// The codes of the findings in each function.
    fn check(
        &self,
        stage: &str,
        module: &Module,
        fix: bool,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let text = self.write(stage, module)?;
        let mut check = Command::new(&self.arguments.binary);
        check.args([
            "check",
            "--format=json",
            "--strict",
            "--select=hazard,wait",
            "--ignore",
            &self.ignored,
        ]);
        check
            .args(["--target", self.configuration.target.processor.name()])
            .args(self.configuration.is_wide().then_some("--wave-size=64"));
        let output = check
            .args(fix.then_some("--fix"))
            .arg(self.path(stage))
            .output()
            .context("running the checker; build it with --release first")?;
        let findings: Vec<Value> = serde_json::from_slice(&output.stdout)
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        let names: BTreeMap<_, _> = (1..)
            .zip(text.lines())
            .filter_map(|(line, text)| Some((line, text.strip_prefix("name: ")?)))
            .collect();
        let mut codes: BTreeMap<_, _> =
            module.keys().map(|name| (name.clone(), Vec::new())).collect();
        for finding in findings {
            let (_, name) = names
                .range(..finding["line"].as_u64().unwrap_or(0))
                .next_back()
                .context("a finding outside every function")?;
            codes
                .entry((*name).to_owned())
                .or_default()
                .extend(finding["code"].as_str().map(str::to_owned));
        }
        Ok(codes)
    }
}

fn read(mir: &str) -> Module {
    let function = |document: &str| {
        let (name, rest) = document.split_once('\n')?;
        let body = rest.split_once("\nbody:")?.1.split_once('\n')?.1;
        Some((name.trim().to_owned(), body.split("\n...").next()?.trim_end().to_owned() + "\n"))
    };
    mir.split("\nname:").skip(1).filter_map(function).collect()
}

/// Starts each bare function with the instruction by which llc turned expert mode on.
fn with_expert_mode(bare: &Module, padded: &Module) -> Module {
    let switch = padded
        .values()
        .flat_map(|body| body.lines())
        .find(|line| line.contains("S_SETREG_IMM32_B32"))
        .unwrap_or_default();
    bare.iter()
        .map(|(name, body)| (name.clone(), body.replacen('\n', &format!("\n{switch}\n"), 1)))
        .collect()
}

/// Wait states for a nop, and one for any other wait.
fn stalls(body: &str) -> isize {
    let stall = |line: &str| match line.trim().strip_prefix("S_NOP ") {
        Some(count) => count.parse().map_or(1, |count: isize| count + 1),
        None => isize::from(
            ["S_WAIT", "V_NOP", "$sgpr_null = S_MOV_B32"]
                .iter()
                .any(|wait| line.trim_start().starts_with(wait)),
        ),
    };
    body.lines().map(stall).sum()
}
