//! A slow checker that shares nothing with the engine: it has its own few instructions, and walks every path.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::fixture::{check, fixed};

const TARGET: &str = "gfx942:xnack-";
/// Every rule here looks back less far than this many turns of a loop.
const VISITS: usize = 3;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Unit {
    Salu,
    Valu,
    Trans,
    ReadLane,
    Mfma,
    Global,
    Lds,
    Scalar,
}

#[derive(Debug)]
enum Line {
    Work { unit: Unit, writes: Vec<String>, reads: Vec<String> },
    Nop(usize),
    Wait { vm: Option<usize>, lgkm: Option<usize> },
    Label(String),
    Branch { to: String, always: bool },
    End,
}

fn registers(operand: &str) -> Vec<String> {
    match operand.split_once('[') {
        Some((bank, range)) => {
            let (first, last) = range
                .trim_end_matches(']')
                .split(':')
                .map(|n| n.parse::<u32>().unwrap())
                .collect_tuple()
                .unwrap();
            (first..=last).map(|index| format!("{bank}{index}")).collect()
        }
        None => vec![operand.to_owned()]
            .into_iter()
            .filter(|name| name.starts_with(['v', 's']))
            .collect(),
    }
}

fn parse(line: &str) -> Line {
    let (mnemonic, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let count = |name: &str| Some(rest.split_once(name)?.1.split(')').next()?.parse().unwrap());
    let unit = match mnemonic {
        "s_nop" => return Line::Nop(rest.parse::<usize>().unwrap() + 1),
        "s_waitcnt" => return Line::Wait { vm: count("vmcnt("), lgkm: count("lgkmcnt(") },
        "s_branch" | "s_cbranch_execz" => {
            return Line::Branch { to: rest.to_owned(), always: mnemonic == "s_branch" };
        }
        "s_endpgm" => return Line::End,
        "s_add_u32" => Unit::Salu,
        "v_add_f32" => Unit::Valu,
        "v_rcp_f32" => Unit::Trans,
        "v_readfirstlane_b32" => Unit::ReadLane,
        "v_mfma_f32_16x16x16_f16" => Unit::Mfma,
        "global_load_dword" | "global_store_dword" => Unit::Global,
        "ds_read_b32" | "ds_write_b32" => Unit::Lds,
        "s_load_dword" => Unit::Scalar,
        label => return Line::Label(label.strip_suffix(':').unwrap().to_owned()),
    };
    let mut operands = rest.split(", ").map(registers);
    let writes = if ["global_store_dword", "ds_write_b32"].contains(&mnemonic) {
        Vec::new()
    } else {
        operands.next().unwrap()
    };
    Line::Work { unit, writes, reads: operands.flatten().collect() }
}

/// Whether the last line of a path lacks something after the line at `earlier`.
fn conflicts(path: &[&Line], earlier: usize) -> bool {
    use Unit::*;
    let (
        Line::Work { unit: first, writes: results, .. },
        Some(Line::Work { unit: second, writes, reads }),
    ) = (path[earlier], path.last())
    else {
        return false;
    };
    let between = &path[earlier + 1..path.len() - 1];
    let (is_read, is_overwritten) =
        (reads.iter().any(|r| results.contains(r)), writes.iter().any(|r| results.contains(r)));
    let distance: usize = between
        .iter()
        .map(|line| {
            if let Line::Nop(count) = line {
                *count
            } else {
                usize::from(!matches!(line, Line::Label(_)))
            }
        })
        .sum();
    let needed = match (first, second) {
        (ReadLane, Global) if is_read => 5,
        (ReadLane, Valu) | (Valu | Trans, Mfma) if is_read => 2,
        (Trans, Valu) | (Valu | Trans, ReadLane) if is_read => 1,
        (Mfma, Mfma) if is_read => 7,
        (Mfma, Valu | Trans | ReadLane | Global | Lds) if is_read || is_overwritten => 7,
        _ => 0,
    };
    let lands_in_order = first == second && *first != Scalar;
    if !matches!(first, Global | Lds | Scalar) || !(is_read || is_overwritten && !lands_in_order) {
        return distance < needed;
    }
    let mut younger = 0;
    !between.iter().any(|line| match line {
        Line::Work { unit, .. } => {
            younger += usize::from(unit == first && *first != Scalar);
            younger == if *first == Global { 63 } else { 15 }
        }
        Line::Wait { vm, lgkm } => {
            (if *first == Global { vm } else { lgkm }).is_some_and(|count| count <= younger)
        }
        _ => false,
    })
}

fn walk<'a>(
    lines: &'a [Line],
    at: usize,
    path: &mut Vec<&'a Line>,
    visits: &mut [usize],
    faults: &mut BTreeSet<usize>,
) {
    if visits[at] == VISITS {
        return;
    }
    visits[at] += 1;
    path.push(&lines[at]);
    if (0..path.len() - 1).any(|earlier| conflicts(path, earlier)) {
        faults.insert(at);
    }
    if let Line::Branch { to, .. } = &lines[at] {
        walk(
            lines,
            lines.iter().position(|line| matches!(line, Line::Label(name) if name == to)).unwrap(),
            path,
            visits,
            faults,
        );
    }
    if !matches!(lines[at], Line::End | Line::Branch { always: true, .. }) {
        walk(lines, at + 1, path, visits, faults);
    }
    path.pop();
    visits[at] -= 1;
}

/// The lines that lack something on some path.
fn faults(text: &str) -> BTreeSet<usize> {
    let lines = text.lines().map(parse).collect_vec();
    let mut faults = BTreeSet::new();
    walk(&lines, 0, &mut Vec::new(), &mut vec![0; lines.len()], &mut faults);
    faults
}

fn flagged(text: &str) -> BTreeSet<usize> {
    check(TARGET, text).diagnostics.iter().map(|diagnostic| diagnostic.at.line as usize).collect()
}

pub fn instruction(rng: &mut Rng) -> String {
    let [a, b, c] = [(); 3].map(|()| rng.u32(..8));
    match rng.u32(..12) {
        0 => format!("s_add_u32 s{a}, s{b}, 1"),
        1 => format!("v_add_f32 v{a}, v{b}, v{c}"),
        2 => format!("v_add_f32 v{a}, s{b}, v{c}"),
        3 => format!("v_rcp_f32 v{a}, v{b}"),
        4 => format!("v_readfirstlane_b32 s{a}, v{b}"),
        5 => format!(
            "v_mfma_f32_16x16x16_f16 v[{}:{}], v[{}:{}], v[8:9], 0",
            a & 4,
            (a & 4) + 3,
            b & 6,
            (b & 6) + 1
        ),
        6 => format!("global_load_dword v{a}, v{b}, s[{}:{}]", c & 6, (c & 6) + 1),
        7 => format!("global_store_dword v{a}, v{b}, s[{}:{}]", c & 6, (c & 6) + 1),
        8 => format!("ds_read_b32 v{a}, v{b}"),
        9 => format!("ds_write_b32 v{a}, v{b}"),
        10 => format!("s_load_dword s{a}, s[{}:{}], 0", b & 6, (b & 6) + 1),
        _ => [
            format!("s_nop {}", a / 2),
            format!("s_waitcnt vmcnt({})", a / 2),
            format!("s_waitcnt lgkmcnt({})", a / 2),
        ][c as usize % 3]
            .clone(),
    }
}

/// Blocks with branches to anywhere, so loops may be irreducible. Without `loops`, branches go forward.
pub fn program(rng: &mut Rng, blocks: usize, loops: bool) -> String {
    let mut lines = Vec::new();
    for block in 0..blocks {
        lines.push(format!(".L{block}:"));
        lines.extend((0..rng.usize(1..6)).map(|_| instruction(rng)).collect_vec());
        if block + 1 < blocks && rng.u8(..4) > 0 {
            lines.push(format!(
                "s_cbranch_execz .L{}",
                rng.usize(if loops { 0 } else { block + 1 }..blocks)
            ));
        }
    }
    lines.join("\n") + "\ns_endpgm\n"
}

/// Each way to make one wait or nop weaker by one.
fn weakenings(line: &str) -> Vec<String> {
    match parse(line) {
        Line::Nop(1) => vec![".Lgone:".to_owned()],
        Line::Nop(count) => vec![format!("s_nop {}", count - 2)],
        Line::Wait { vm, lgkm } => {
            let weaker = |name, count: Option<usize>| {
                count.map(|n| line.replace(&format!("{name}({n})"), &format!("{name}({})", n + 1)))
            };
            weaker("vmcnt", vm).into_iter().chain(weaker("lgkmcnt", lgkm)).collect()
        }
        _ => Vec::new(),
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(60, |seeds| seeds.parse().unwrap())
}

#[test]
fn the_engine_agrees_with_every_path_and_its_fixes_converge() {
    for seed in seeds() {
        let text = program(&mut Rng::with_seed(seed), 4, true);
        let (faults_before, found) = (faults(&text), flagged(&text));
        // The engine assumes each fix, so it reports fewer lines.
        assert!(
            found.is_subset(&faults_before) && found.is_empty() == faults_before.is_empty(),
            "{found:?}, {faults_before:?} in\n{text}"
        );
        let repaired = fixed(TARGET, &text);
        assert_eq!((faults(&repaired), flagged(&repaired)), Default::default(), "{repaired}");
        let lines = repaired.lines().collect_vec();
        for (at, weaker) in (0..lines.len())
            .flat_map(|at| weakenings(lines[at]).into_iter().map(move |weaker| (at, weaker)))
        {
            let weakened = [&lines[..at], &[&weaker], &lines[at + 1..]].concat().join("\n");
            assert_eq!(flagged(&weakened).is_empty(), faults(&weakened).is_empty(), "{weakened}");
        }
    }
}

#[test]
fn each_fix_weakened_by_one_is_flagged_again() {
    let mut weakened_fixes = 0;
    for seed in seeds() {
        let text = program(&mut Rng::with_seed(seed), 5, false);
        let bare = text.lines().filter(|line| weakenings(line).is_empty()).join("\n");
        let repaired = fixed(TARGET, &bare);
        let lines = repaired.lines().collect_vec();
        for (at, weaker) in (0..lines.len())
            .flat_map(|at| weakenings(lines[at]).into_iter().map(move |weaker| (at, weaker)))
        {
            let weakened = [&lines[..at], &[&weaker], &lines[at + 1..]].concat().join("\n");
            assert!(
                !flagged(&weakened).is_empty(),
                "line {} is stronger than it need be in\n{repaired}",
                at + 1
            );
            weakened_fixes += 1;
        }
    }
    assert!(weakened_fixes > 100);
}
