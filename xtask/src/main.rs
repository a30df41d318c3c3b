//! Development commands, run as `cargo xtask COMMAND`.

mod accuracy;
mod bench;
mod isa;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Time every command and request beside LLVM.
    Bench(bench::Arguments),
    /// Compare `check` with llc-22 on random code, on every target.
    Accuracy(accuracy::Arguments),
    /// Regenerate the instruction table from Debian's llvm-22-dev.
    Isa(isa::Arguments),
    /// Run a program for `bench`, and print what it used.
    #[command(hide = true)]
    Usage { words: Vec<std::ffi::OsString> },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Accuracy(arguments) => accuracy::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Isa(arguments) => isa::run(&arguments),
        Command::Usage { words } => bench::print_usage(&words),
    }
}
