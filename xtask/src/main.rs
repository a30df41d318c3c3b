//! Development commands, run as `cargo xtask COMMAND`.

mod isa;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Regenerate the instruction table from Debian's llvm-22-dev.
    Isa(isa::Arguments),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Isa(arguments) => isa::run(&arguments),
    }
}
