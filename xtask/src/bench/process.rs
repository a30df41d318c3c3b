//! Measures one run of a program.
//!
//! Linux starts a child's peak memory at its parent's. The benchmark holds whole inputs, so a fresh copy of this
//! small program starts the child in its place.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// The exit code, the time, the time on all cores together, and the peak resident bytes.
pub type Usage = (Option<i32>, Duration, Duration, u64);

pub fn usage(command: &Command) -> Result<Usage> {
    let mut starter = Command::new(std::env::current_exe()?);
    starter.args(["usage", "--"]).arg(command.get_program()).args(command.get_args());
    let output = starter.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cannot run {command:?}");
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub fn print_usage(words: &[OsString]) -> Result<()> {
    let (program, arguments) = words.split_first().context("no program is named")?;
    let mut command = Command::new(program);
    command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let wait4::ResUse { status, rusage } = command.spawn()?.wait4()?;
    let usage: Usage = (status.code(), start.elapsed(), rusage.utime + rusage.stime, rusage.maxrss);
    println!("{}", serde_json::to_string(&usage)?);
    Ok(())
}
