//! `cargo xtask bench`: times every command and request beside LLVM's tool on the same file.

mod commands;
mod editor;
mod inputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use inputs::Shape;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shapes of input [default: all].
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<Shape>,
    /// The sizes of input, in lines.
    #[arg(long, value_delimiter = ',', default_values_t = [100, 1_000, 100_000, 1_000_000])]
    lines: Vec<usize>,
    /// Time only the command line, or only the server.
    #[arg(long, value_parser = ["commands", "server"])]
    only: Option<String>,
    /// The program to time [default: a release build, which is made first].
    #[arg(long)]
    program: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

struct Workload {
    program: PathBuf,
    shape: Shape,
    file: PathBuf,
    without_waits: PathBuf,
    /// What LLVM reads: the file, or for a listing the assembly that it came from.
    source: PathBuf,
    runs: usize,
}

#[derive(Default)]
struct Measure {
    name: String,
    times: Vec<Duration>,
    /// The least time on all cores together.
    cpu: Option<Duration>,
    /// Peak resident memory.
    bytes: Option<u64>,
}

impl Measure {
    fn milliseconds(&self, percentile: usize) -> f64 {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() * percentile / 100].as_secs_f64() * 1e3
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let target =
        std::env::var_os("CARGO_TARGET_DIR").map_or(workspace.join("target"), PathBuf::from);
    let program = arguments.program.clone().unwrap_or(target.join("release/amdgpu-analyzer"));
    if arguments.program.is_none() {
        let build = Command::new(env!("CARGO"))
            .args(["build", "--release"])
            .current_dir(&workspace)
            .status()?;
        ensure!(build.success(), "the release build failed");
    }
    let shapes =
        if arguments.shapes.is_empty() { Shape::value_variants() } else { &arguments.shapes };
    let wants = |part| arguments.only.as_ref().is_none_or(|only| only == part);
    for (&shape, &lines) in
        shapes.iter().flat_map(|shape| arguments.lines.iter().map(move |lines| (shape, lines)))
    {
        let name =
            shape.to_possible_value().map_or(String::new(), |value| value.get_name().to_owned());
        let folder = target.join(format!("bench/{name}-{lines}"));
        let workload = Workload::create(&program, &folder, shape, lines, arguments.seed)?;
        let mut measures = vec![workload.time_llvm()?];
        if wants("commands") {
            measures.extend(workload.time_commands()?);
        }
        if wants("server") && lines >= 1_000 {
            measures.extend(workload.time_server(arguments.seed)?);
        }
        println!("\n## {name}, {} lines\n", fs::read_to_string(&workload.file)?.lines().count());
        print_table(&measures);
    }
    Ok(())
}

impl Workload {
    fn create(
        program: &Path,
        folder: &Path,
        shape: Shape,
        lines: usize,
        seed: u64,
    ) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let path =
            |name| folder.join(name).with_extension(if shape.is_mir() { "mir" } else { "s" });
        let (without_waits, source) = (path("without-waits"), path("input"));
        fs::write(&without_waits, shape.generate(lines, seed))?;
        fs::copy(&without_waits, &source)?;
        let fix = Command::new(program).args(["check", "--fix"]).arg(&source).output()?;
        ensure!(fix.status.success(), "--fix left findings in {}", source.display());
        let mut file = source.clone();
        if shape == Shape::Listing {
            file = path("listing");
            fs::write(&file, commands::disassemble(shape, &source)?)?;
            fs::write(&without_waits, commands::disassemble(shape, &without_waits)?)?;
        }
        let runs = (300_000 / lines).clamp(1, 21);
        Ok(Self { program: program.to_owned(), shape, file, without_waits, source, runs })
    }
}

/// The first measure is LLVM's.
fn print_table(measures: &[Measure]) {
    println!(
        "| {:38} | Median, ms | 95%, ms | Times as fast as LLVM | CPU, ms | Peak MB |",
        "Action"
    );
    println!("|{:-<40}|-----------:|--------:|----------------------:|--------:|--------:|", "");
    for measure in measures {
        let (median, slow) = (measure.milliseconds(50), measure.milliseconds(95));
        let ratio = measures[0].milliseconds(50) / median;
        let cpu =
            measure.cpu.map_or(String::new(), |cpu| format!("{:.1}", cpu.as_secs_f64() * 1e3));
        let megabytes = measure.bytes.map_or(String::new(), |bytes| (bytes >> 20).to_string());
        println!(
            "| {:38} | {median:10.1} | {slow:7.1} | {ratio:21.1} | {cpu:>7} | {megabytes:>7} |",
            measure.name
        );
    }
}
