//! Runs each fuzz target on its seeds and on seeded mutations of them. `ROUNDS` asks for more.

use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;

const PIECES: &[&str] = &[
    "",
    "",
    " ",
    "\n",
    "\r\n",
    ",",
    ":",
    "::",
    "-",
    "0",
    "9",
    "255",
    "4294967296",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "\\",
    "%",
    "$",
    "/*",
    "*/",
    ";",
    "é",
    "😀",
];

/// Replaces a few characters by a piece, or by another part of the same text.
fn mutate(text: &mut String, random: &mut Rng) {
    let mut part = |longest| {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        start..text.floor_char_boundary(start + random.usize(..longest))
    };
    let (replaced, copied) = (part(4), part(60));
    let new = if random.bool() { &text[copied] } else { random.choice(PIECES).unwrap() };
    let new = new.to_owned();
    text.replace_range(replaced, &new);
}

fn run(name: &str, target: fn(&str)) {
    let rounds = std::env::var("ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name);
    let seeds: Vec<_> = seeds.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!seeds.is_empty());
    for seed in seeds {
        let seed = std::fs::read_to_string(seed).unwrap();
        for round in 0..rounds {
            let (mut text, mut random) = (seed.clone(), Rng::with_seed(round));
            (0..round % 8).for_each(|_| mutate(&mut text, &mut random));
            assert!(catch_unwind(|| target(&text)).is_ok(), "{name} fails on {text:?}");
        }
    }
}

#[test]
fn assembly_survives_mutations() {
    run("assembly", amdgpu_fuzz::assembly);
}

#[test]
fn mir_survives_mutations() {
    run("mir", amdgpu_fuzz::mir);
}

#[test]
fn the_expander_survives_mutations() {
    run("macros", amdgpu_fuzz::macros);
}

#[test]
fn edits_give_the_result_of_a_fresh_check() {
    run("edits", |script| amdgpu_fuzz::edits(script, None));
}
