//! `cargo xtask bench`: times every command and request beside LLVM's tool on the same file.

mod commands;
mod editor;
mod goals;
mod inputs;
mod process;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use inputs::Shape;
pub use process::print_usage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shapes of input [default: all].
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<Shape>,
    /// The sizes of input, in lines.
    #[arg(long, value_delimiter = ',', default_values_t = [100, 1_000, 100_000, 1_000_000])]
    lines: Vec<usize>,
    /// Time only the command line, or only the server and `check`.
    #[arg(long, value_parser = ["commands", "server"])]
    only: Option<String>,
    /// The program to time [default: a release build, which is made first].
    #[arg(long)]
    program: Option<PathBuf>,
    /// How often each command is run [default: 5 to 21, by size].
    #[arg(long)]
    runs: Option<NonZeroUsize>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

struct Workload {
    program: PathBuf,
    shape: Shape,
    lines: usize,
    file: PathBuf,
    without_waits: PathBuf,
    with_spare_waits: PathBuf,
    /// What LLVM reads: the file, or for a listing the assembly that it came from.
    source: PathBuf,
    runs: usize,
}

/// All that was measured on one input.
struct Report {
    shape: Shape,
    /// As asked for. The file has about as many.
    lines: usize,
    llvm: Measure,
    measures: Vec<Measure>,
}

struct Measure {
    name: String,
    times: Vec<Duration>,
    /// The least time on all cores together. Only commands have it.
    cpu: Option<Duration>,
    /// Peak resident memory.
    bytes: Option<u64>,
}

impl Measure {
    fn new(name: &str, times: Vec<Duration>) -> Self {
        Self { name: name.into(), times, cpu: None, bytes: None }
    }

    fn megabytes(&self) -> Option<f64> {
        self.bytes.map(|bytes| bytes as f64 / 1e6)
    }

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
    let mut reports = Vec::new();
    for &shape in shapes {
        let create = |&lines: &usize| {
            let folder = target.join(format!("bench/{shape}-{lines}"));
            Workload::create(&program, &folder, shape, lines, arguments)
        };
        let workloads: Vec<_> = arguments.lines.iter().map(create).collect::<Result<_>>()?;
        let timed = commands::time(&workloads, if wants("commands") { usize::MAX } else { 1 })?;
        for (workload, mut report) in workloads.iter().zip(timed) {
            if wants("server") && workload.lines >= 1_000 {
                report.measures.extend(workload.time_server(arguments.seed)?);
            }
            let lines = fs::read_to_string(&workload.file)?.lines().count();
            println!("\n## {shape}, {lines} lines\n");
            print_table(&report);
            reports.push(report);
        }
    }
    goals::print(&reports);
    Ok(())
}

impl Workload {
    fn create(
        program: &Path,
        folder: &Path,
        shape: Shape,
        lines: usize,
        arguments: &Arguments,
    ) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let path =
            |name| folder.join(name).with_extension(if shape.is_mir() { "mir" } else { "s" });
        let (without_waits, source) = (path("without-waits"), path("input"));
        fs::write(&without_waits, shape.generate(lines, arguments.seed))?;
        fs::copy(&without_waits, &source)?;
        let fix = Command::new(program).args(["check", "--fix"]).arg(&source).output()?;
        ensure!(fix.status.success(), "--fix left findings in {}", source.display());
        let mut file = source.clone();
        if shape == Shape::Listing {
            file = path("listing");
            fs::write(&file, commands::disassemble(shape, &source)?)?;
            fs::write(&without_waits, commands::disassemble(shape, &without_waits)?)?;
        }
        let with_spare_waits = path("with-spare-waits");
        fs::write(&with_spare_waits, inputs::with_spare_waits(&fs::read_to_string(&file)?))?;
        let runs = arguments.runs.map_or((500_000 / lines).clamp(5, 21), NonZeroUsize::get);
        Ok(Self {
            program: program.to_owned(),
            shape,
            lines,
            file,
            without_waits,
            with_spare_waits,
            source,
            runs,
        })
    }
}

fn print_table(Report { llvm, measures, .. }: &Report) {
    println!(
        "| {:40} | Median, ms | 95%, ms | Times as fast as LLVM | CPU, ms | Peak MB |",
        "Action"
    );
    println!("|{:-<42}|-----------:|--------:|----------------------:|--------:|--------:|", "");
    for measure in std::iter::once(llvm).chain(measures) {
        let (median, slow) = (measure.milliseconds(50), measure.milliseconds(95));
        let ratio = llvm.milliseconds(50) / median;
        let cpu =
            measure.cpu.map_or(String::new(), |cpu| format!("{:.1}", cpu.as_secs_f64() * 1e3));
        let megabytes = measure.megabytes().map_or(String::new(), |peak| format!("{peak:.0}"));
        println!(
            "| {:40} | {median:10.1} | {slow:7.1} | {ratio:21.1} | {cpu:>7} | {megabytes:>7} |",
            measure.name
        );
    }
}
