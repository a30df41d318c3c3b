//! After any edits, the server's diagnostics equal those of a fresh open.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::kernels::TARGET;

const ASSEMBLY: &[&str] = &[
    "global_load_dword v#, v0, s[0:1]",
    "ds_read_b32 v#, v#",
    "s_load_dword s#, s[0:1], 0",
    "v_add_f32 v#, v#, v[N] ; é😀",
    "v_readfirstlane_b32 s#, v#",
    "v_mfma_f32_4x4x1_16b_f32 v[0:3], v#, v#, v[0:3]",
    "s_waitcnt vmcnt(#)",
    "s_waitcnt lgkmcnt(#)",
    "s_nop #",
    ".set N, #",
    ".L#:",
    "s_cbranch_scc1 .L#",
    "s_endpgm\nkernel#:",
    ".macro copy# to\nv_mov_b32 \\to, v#\n.endm",
    "copy# v#",
    ".rept #\nds_read_b32 v#, v#\n.endr",
    ".if N > #\ns_nop #\n.endif",
    "/* # */ v_mov_b32 v#, s# ; amdgpu-analyzer: ignore wait",
];

const MIR: &[&str] = &[
    "    $vgpr# = GLOBAL_LOAD_DWORD $vgpr8_vgpr9, 0, 0, implicit $exec",
    "    $vgpr# = V_ADD_U32_e32 $vgpr#, $vgpr#, implicit $exec",
    "    $sgpr# = V_READFIRSTLANE_B32 $vgpr#, implicit $exec",
    "    $sgpr# = V_READLANE_B32 $vgpr#, $sgpr#",
    "    S_WAITCNT 395#",
    "    S_NOP #",
    "    S_CBRANCH_SCC1 %bb.#, implicit $scc\n  bb.#:",
    "    S_ENDPGM 0\n...\n---\nname: f#\nbody: |\n  bb.0:",
];

const KEYSTROKES: &[&str] =
    &["", " ", "\n", "\r\n", "1", ",", ";", "/*", "*/", ":", "é", "\"", "[", "{"];

fn line(uri: &str, random: &mut Rng) -> String {
    let pattern = random.choice(if uri.ends_with(".mir") { MIR } else { ASSEMBLY }).unwrap();
    pattern
        .chars()
        .map(|c| if c == '#' { random.char('0'..='5') } else { c })
        .chain(['\n'])
        .collect()
}

fn document(uri: &str, lines: usize, random: &mut Rng) -> String {
    let head = match uri.ends_with(".mir") {
        true => "# RUN: llc -mcpu=gfx942\n---\nname: f\nbody: |\n  bb.0:\n".to_owned(),
        false => format!("{TARGET}.set N, 1\n"),
    };
    head + &(0..lines).map(|_| line(uri, random)).collect::<String>()
}

/// An edit below the first line that keeps the document near its size.
fn edit(uri: &str, text: &str, lines: usize, random: &mut Rng) -> Value {
    let texts: Vec<_> = text.lines().collect();
    let row = random.usize(1..texts.len());
    let at = |line: usize, character: usize| json!({ "line": line, "character": character });
    let (start, end, new) = if random.u8(..4) == 0 {
        let ascii = texts[row].bytes().take_while(u8::is_ascii).count();
        let column = random.usize(..=ascii);
        (
            at(row, column),
            at(row, ascii.min(column + random.usize(..2))),
            random.choice(KEYSTROKES).unwrap().to_string(),
        )
    } else if texts.len() > lines {
        (at(row, 0), at((row + random.usize(1..4)).min(texts.len() - 1), 0), String::new())
    } else {
        (at(row, 0), at(row, 0), line(uri, random))
    };
    json!({ "range": { "start": start, "end": end }, "newText": new })
}

pub fn without_hints(mut diagnostics: Vec<Value>) -> Vec<Value> {
    diagnostics.retain(|found| found["severity"] != 4);
    diagnostics
}

/// `after_round` is called after each round, in which every document gets `edits` edits.
fn soak(
    documents: usize,
    lines: usize,
    rounds: usize,
    edits: usize,
    mut after_round: impl FnMut(&Client),
) {
    let mut random = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (mut client, mut fresh) = (Client::start(), Client::start());
    let name = |index| format!("untitled:{index}.{}", if index % 3 == 0 { "mir" } else { "s" });
    let uris: Vec<_> = (0..documents).map(name).collect();
    for uri in &uris {
        client.open(uri, &document(uri, lines, &mut random));
    }
    for _ in 0..rounds {
        for uri in &uris {
            for left in (0..edits).rev() {
                client.edit(uri, &[edit(uri, &client.text(uri), lines, &mut random)]);
                if left > 0 && random.bool() {
                    client.diagnostics(uri);
                }
            }
            let (text, found) = (client.text(uri), without_hints(client.diagnostics(uri)));
            assert!(
                found.iter().all(|found| found["code"] != "coverage/not-checked"),
                "{found:?}\n{text}"
            );
            assert_eq!(found, without_hints(fresh.open(uri, &text)), "\n{text}");
            client.inbox.clear();
            fresh.inbox.clear();
        }
        after_round(&client);
    }
}

#[test]
fn edits_give_the_diagnostics_of_a_fresh_open() {
    soak(3, 40, 12, 4, |_| {});
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes a minute: cargo test --release --test e2e -- --ignored --nocapture"]
fn fifty_thousand_edits_leave_memory_level() {
    let mut kilobytes = Vec::new();
    soak(50, 400, 20, 50, |client| kilobytes.push(client.memory("VmRSS").unwrap() >> 10));
    println!("resident kilobytes after each 2,500 edits: {kilobytes:?}");
    assert!(kilobytes[19] < kilobytes[9] * 5 / 4);
}
