//! Generates the instruction table from LLVM's libraries.

mod classes;
mod dump;
mod forms;
mod machine_code;
mod opcodes;
mod source;
mod tables;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use dump::Dump;
use tables::Tables;

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing, and fail if the checked-in table is stale.
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let probes = classes::probes();
    let records = dump::run(&root, &probes)?;
    let dump = Dump::parse(&records)?;

    let mut tables = Tables::default();
    let classes = classes::describe(&dump, &probes, &mut tables);
    let (encodings, meanings) = forms::write(&dump, &classes, &mut tables)?;
    opcodes::write(&dump, &encodings, &mut tables)?;
    tables::write_names(&dump, &mut tables);
    machine_code::write(&dump, &meanings, &mut tables)?;

    let source = source::render(&dump, tables.target_sets());
    for (name, text) in tables.render().chain([("src/generated.rs".into(), source)]) {
        let path = root.join("server/crates/isa").join(name);
        if arguments.check {
            let current = fs::read_to_string(&path).is_ok_and(|old| old == text);
            ensure!(current, "{} is stale: run `cargo xtask isa`", path.display());
        } else {
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}

/// The fields of each line of a tab-separated input, without its comments.
fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}
