//! The command line.

mod check;
mod disassembler;
mod expand;
mod explain;
mod inputs;
mod report;
mod stats;

use std::io::{self, Write};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Finds missing waits, wait states and other mistakes in AMDGPU assembly and LLVM MIR.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str =
    "Exit status: 0 clean, 1 errors or warnings remain, 2 the job could not be done.";

#[derive(Subcommand)]
enum Command {
    /// Serve an editor over the Language Server Protocol, on standard input and output.
    Server {
        /// Some clients pass this. There is no other transport.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Check files and folders, and fix what is found.
    #[command(after_help = EXIT_STATUS)]
    Check(check::Arguments),
    /// Print each function's registers, occupancy and instruction mix.
    Stats(stats::Arguments),
    /// Print assembly with its macros and includes carried out, or a code object as assembly.
    Expand(expand::Arguments),
    /// Describe the rule behind a code, or list all codes.
    Explain(explain::Arguments),
    /// Print a script that completes this command in a shell.
    Completions { shell: clap_complete::Shell },
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

pub fn run() -> Status {
    let status = match Arguments::parse().command {
        Command::Server { .. } => serve(),
        Command::Check(arguments) => check::run(&arguments),
        Command::Stats(arguments) => stats::run(&arguments),
        Command::Expand(arguments) => expand::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Completions { shell } => completions(shell),
    };
    status.unwrap_or_else(|error| complain(&error))
}

/// The protocol wants status 1 from a server that was not shut down first.
fn serve() -> Result<Status> {
    Ok(if crate::lsp::serve()? { Status::Clean } else { Status::Findings })
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
    print(&script)?;
    Ok(Status::Clean)
}

fn complain(error: &anyhow::Error) -> Status {
    let message = format!("{error:#}");
    let lines: Vec<_> = message.lines().map(report::printable).collect();
    let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
    Status::Failed
}

/// Writes to standard output. A reader that leaves early, as `head` does, is no error.
fn print(output: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
