//! The small part of the table that is Rust: enums, processors and sets of targets.

use super::dump::{Dump, Targets, both_waves, roles};

/// `mai-insts` as `MaiInsts`. A leading number moves to the end: `16-bit-insts` is `BitInsts16`.
fn camel_case(name: &str) -> String {
    let digits = name.len() - name.trim_start_matches(|it: char| it.is_ascii_digit()).len();
    let words = name[digits..].split(['-', '_']).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>() + &name[..digits]
}

fn wrapped(indent: &str, words: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 100 => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn named_enum<'a>(comment: &str, name: &str, members: impl Iterator<Item = &'a str>) -> String {
    let member = |text: &str| match text {
        "" => "Unnamed".to_string(),
        _ => camel_case(text),
    };
    let members: String = members.map(|it| format!("        {} = {it:?},\n", member(it))).collect();
    format!("named_enum! {{\n    /// {comment}\n    {name} {{\n{members}    }}\n}}\n\n")
}

fn processors(dump: &Dump) -> String {
    let count = dump.processors.len();
    let mut text = format!("pub(crate) static PROCESSORS: [Description; {count}] = [\n");
    for processor in &dump.processors {
        let generation = match (processor.major, processor.minor) {
            (12, 5) => 125,
            (major, _) => major,
        };
        text += &format!(
            "    Description::new({:?}, Generation::Gfx{generation}, &[\n",
            processor.name
        );
        text += &wrapped("        ", processor.features.split(' ').map(|it| camel_case(it) + ","));
        text += "    ]),\n";
    }
    text += "];\n\npub(crate) static PROCESSOR_ALIASES: &[(&str, &str)] = &[\n";
    text += &wrapped("    ", dump.processor_aliases.iter().map(|alias| format!("{alias:?},")));
    text + "];\n\n"
}

fn target_sets(dump: &Dump, sets: &[Targets]) -> String {
    let mut text = String::from(
        "/// Processor `p` has bit `2p` for wave32 and bit `2p + 1` for wave64.\n\
         pub(crate) static TARGET_SETS: &[u128] = &[\n",
    );
    for (number, set) in sets.iter().enumerate() {
        let members = dump.processors.iter().enumerate().filter_map(|(index, processor)| {
            let suffix = match (set & both_waves(index)) >> (2 * index) {
                0 => return None,
                1 => "/32",
                2 if processor.major >= 10 => "/64",
                _ => "",
            };
            Some(format!("{}{suffix}", processor.name.trim_start_matches("gfx")))
        });
        text += &wrapped("    // ", [format!("{number}:")].into_iter().chain(members));
        text += &format!("    {set:#x},\n");
    }
    text + "];\n"
}

pub fn render(dump: &Dump, sets: &[Targets]) -> String {
    let header = format!(
        "//! Generated from LLVM {} by `cargo xtask isa`. See `table/README.md` for the licence.\n\n\
         use crate::Generation;\nuse crate::target::Description;\nuse Feature::*;\n\n",
        dump.version
    );
    let features =
        "One of LLVM's subtarget features. A leading number moves to the end of its name.";
    // Only case tells `DumpCode` from `dumpcode`, and neither describes hardware.
    let feature_names = dump.features.iter().copied().filter(|&name| name != "DumpCode");
    let role_names = [""].into_iter().chain(roles().map(|role| role[0]));
    let role_comment =
        "LLVM's name for an operand. Implicit operands, and a few others, have none.";
    header
        + &named_enum(features, "Feature", feature_names)
        + &named_enum(role_comment, "Role", role_names)
        + &processors(dump)
        + &target_sets(dump, sets)
}
