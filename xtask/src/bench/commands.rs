//! Times the command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::goals::LARGE;
use super::inputs::Shape;
use super::{Measure, Report, Workload, process};

const TRIPLE: &str = "amdgcn-amd-amdhsa";

impl Measure {
    pub fn add_run(&mut self, command: &Command) -> Result<()> {
        let (status, time, cpu, bytes) = process::usage(command)?;
        // For the product, status 1 only means findings.
        let worst = i32::from(self.name != "LLVM");
        ensure!(status.is_some_and(|code| code <= worst), "{command:?} failed");
        self.times.push(time);
        self.bytes = self.bytes.max(Some(bytes));
        self.cpu = Some(self.cpu.map_or(cpu, |least| least.min(cpu)));
        Ok(())
    }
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
    fn llvm(&self) -> Command {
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
        command.args(["-o", "-"]);
        command
    }

    pub fn command(&self, arguments: &str, file: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments.split(' ')).arg(file);
        command.args((self.shape == Shape::Listing).then_some("--target=gfx942:xnack-"));
        command
    }

    /// The arguments and the input of each command that applies. The first is `check`.
    fn commands(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let is_virtual = self.shape.is_virtual();
        let commands = [
            ("check", &self.file, true),
            ("stats", &self.file, true),
            ("expand", &self.file, !self.shape.is_mir()),
            ("check --fix", &self.without_waits, !is_virtual),
            ("check --fix --select perf/redundant-wait", &self.with_spare_waits, !is_virtual),
            ("check --fix --select perf/redundant-nop", &self.with_spare_waits, !is_virtual),
            ("check --fix --select perf/costly-wait", &self.file, !is_virtual),
            ("check --fix --select perf/vopd", &self.file, self.shape == Shape::Rdna),
            ("check --fix --select perf/delay-alu", &self.file, self.shape == Shape::Rdna),
            ("check --fix --select perf/pressure", &self.file, is_virtual),
        ];
        commands.into_iter().filter_map(|(name, file, applies)| applies.then_some((name, file)))
    }
}

/// Times LLVM and the first `count` commands on the sizes of one shape. All take turns, so that a slow spell of the
/// machine falls on each.
pub fn time(workloads: &[Workload], count: usize) -> Result<Vec<Report>> {
    let blank = |workload: &Workload| {
        let measures = workload.commands().take(count).map(|(name, _)| Measure::new(name, vec![]));
        let (&Workload { shape, lines, .. }, llvm) = (workload, Measure::new("LLVM", vec![]));
        Report { shape, lines, llvm, measures: measures.collect() }
    };
    let mut reports = Vec::from_iter(workloads.iter().map(blank));
    for round in 0..workloads.iter().map(|it| it.runs).max().unwrap_or(0) {
        for (workload, report) in workloads.iter().zip(&mut reports).filter(|it| round < it.0.runs)
        {
            // No goal needs LLVM's time on a larger file.
            if round == 0 || workload.lines <= LARGE {
                report.llvm.add_run(&workload.llvm())?;
            }
            for ((arguments, file), measure) in workload.commands().zip(&mut report.measures) {
                let copy = file
                    .with_file_name("copy")
                    .with_extension(file.extension().unwrap_or_default());
                fs::copy(file, &copy)?;
                measure.add_run(&workload.command(arguments, &copy))?;
            }
        }
    }
    Ok(reports)
}
