//! Times the command line.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::inputs::Shape;
use super::{Measure, Workload, process};

const TRIPLE: &str = "amdgcn-amd-amdhsa";

/// The median of several runs. `prepare` runs before each, outside the time.
fn measure(
    name: &str,
    command: &Command,
    runs: usize,
    prepare: impl Fn() -> Result<()>,
) -> Result<Measure> {
    let mut measure = Measure::new(name, Vec::new());
    for _ in 0..runs {
        prepare()?;
        let (status, time, cpu, bytes) = process::usage(command)?;
        // For the product, status 1 only means findings.
        let worst = i32::from(name != "LLVM");
        ensure!(status.is_some_and(|code| code <= worst), "{command:?} failed");
        measure.times.push(time);
        measure.bytes = measure.bytes.max(Some(bytes));
        measure.cpu = Some(measure.cpu.map_or(cpu, |least| least.min(cpu)));
    }
    Ok(measure)
}

fn llvm_mc(shape: Shape, source: &Path) -> Command {
    let mut command = Command::new("llvm-mc-22");
    command.args([format!("-triple={TRIPLE}"), format!("-mcpu={}", shape.processor())]).arg(source);
    command.args((shape != Shape::Rdna).then_some("-mattr=-xnack"));
    command
}

/// What `llvm-objdump -d` prints for an assembly file.
pub fn disassemble(shape: Shape, source: &Path) -> Result<Vec<u8>> {
    let object = source.with_extension("o");
    ensure!(
        llvm_mc(shape, source).args(["-filetype=obj", "-o"]).arg(&object).status()?.success(),
        "llvm-mc failed"
    );
    Ok(Command::new("llvm-objdump-22").arg("-d").arg(object).output()?.stdout)
}

impl Workload {
    /// The LLVM tool that a user would otherwise run on the file.
    pub fn time_llvm(&self) -> Result<Measure> {
        let mut command = llvm_mc(self.shape, &self.source);
        if self.shape.is_mir() {
            let passes = match self.shape.is_virtual() {
                true => "-run-pass=liveintervals",
                false => "-run-pass=si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards",
            };
            command = Command::new("llc-22");
            command
                .args([&format!("-mtriple={TRIPLE}"), "-mcpu=gfx942", "-mattr=-xnack", passes])
                .arg(&self.source);
        } else {
            command.arg("-filetype=null");
        }
        measure("LLVM", command.args(["-o", "-"]), self.runs, || Ok(()))
    }

    /// The first is `check`. Each runs only when it is asked for.
    pub fn time_commands(&self) -> impl Iterator<Item = Result<Measure>> {
        let is_virtual = self.shape.is_virtual();
        let commands = [
            ("check", &self.file, true),
            ("stats", &self.file, true),
            ("expand", &self.file, !self.shape.is_mir()),
            ("check --fix", &self.without_waits, !is_virtual),
            ("check --fix --select perf/redundant-wait", &self.file, !is_virtual),
            ("check --fix --select perf/redundant-nop", &self.file, !is_virtual),
            ("check --fix --select perf/costly-wait", &self.file, !is_virtual),
            ("check --fix --select perf/vopd", &self.file, self.shape == Shape::Rdna),
            ("check --fix --select perf/delay-alu", &self.file, self.shape == Shape::Rdna),
            ("check --fix --select perf/pressure", &self.file, is_virtual),
        ];
        let copy = self
            .file
            .with_file_name("copy")
            .with_extension(self.file.extension().unwrap_or_default());
        let time = move |(arguments, file, _): (&str, _, _)| {
            let mut command = Command::new(&self.program);
            command.args(arguments.split(' ')).arg(&copy);
            command.args((self.shape == Shape::Listing).then_some("--target=gfx942:xnack-"));
            measure(arguments, &command, self.runs, || Ok(fs::copy(file, &copy).map(drop)?))
        };
        commands.into_iter().filter(|(.., applies)| *applies).map(time)
    }
}
