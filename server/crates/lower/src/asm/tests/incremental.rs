//! After any edits, the result equals that of a fresh open.

use amdgpu_program::{ExpansionId, Function, Statements};

use super::*;
use crate::asm::Index;

/// Whole constructs, and their halves.
const PIECES: &[&str] = &[
    "s_nop 0\n",
    "s_nop a\n",
    "v_mov_b32 v[a+b], s[b]\n",
    "s_nop .amdgcn.next_free_vgpr\n",
    "a = 1\n",
    "a = (a + 1) & 7\n",
    ".set b, 2\n",
    "b = c\n",
    "c = 3\n",
    "x:\n",
    "1: s_cbranch_scc0 1b\n",
    "s_cbranch_scc1 x\n",
    "s_branch 2\n",
    "s_cbranch_scc1 -7\n",
    "s_cbranch_scc1 9\n",
    ".p2align 4\n",
    "s_call_b64 s[4:5], x\n",
    "s_setpc_b64 s[4:5]\n",
    "s_endpgm\n",
    ".type k,@function\nk:\n",
    ".macro m n\nl\\@: s_nop \\n\ns_nop a\n.endm\n",
    ".macro w\n\nm \\+\n.if a\n.exitm\n.endif\nb = 1\n.endm\n",
    "m 1\n",
    "m a\n",
    "w\n",
    ".purgem m\n",
    ".rept 3\ns_nop a\na = a ^ 1\n.endr\n",
    ".if a & 1\ns_nop 1\n\n\n\ns_nop 1\n.else\nm 2\n.endif\n",
    ".ifdef x\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\n.endif\n",
    ".if .amdgcn.gfx_generation_number == 10\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1010\"\n.endif\n",
    ".amdhsa_kernel k\n.amdhsa_next_free_vgpr c\n.amdhsa_wavefront_size32 0\n.end_amdhsa_kernel\n",
    ".include \"one\"\n",
    ".include \"two\"\n",
    "/* a\n\nb */\n",
    "s_nop /* a\n*/ a\n",
    ".long 1\n",
    ".long 0xbe8000ff\n",
    ".long 0xbf800000, 0xd86c0000\n",
    ".long -1\n",
    ".rodata\n",
    ".text\n",
    ";;#ASMSTART\n",
    "\r\n",
    "\r",
    "é",
];

const INCLUDED: [&str; 3] =
    ["a = 2\ns_nop a\n", ".macro m n\ns_nop 7\n.endm\n", ".include \"two\"\nbad\n"];

fn edit(text: &mut Text, random: &mut fastrand::Rng) {
    let line = random.usize(..text.len_lines());
    let at = if random.u8(..12) == 0 {
        random.usize(..=text.len_chars())
    } else {
        text.line_to_char(line)
    };
    if random.usize(..100) < text.len_lines() / 2 {
        let end = text.line_to_char((line + random.usize(1..4)).min(text.len_lines()));
        text.replace(at.min(end)..end.max(at).min(at + 80), "");
    } else {
        text.replace(at..at, PIECES[random.usize(..PIECES.len())]);
    }
}

#[test]
fn edits_give_what_a_fresh_open_gives() {
    let (options, never) = (on("gfx900"), Cancel::default());
    let seeds = std::env::var("SEEDS").map_or(15, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut frontend, mut text) = (Frontend::default(), Text::from("a = 0\nb = 0\n"));
        let (mut included, mut by_fingerprint) = (INCLUDED[0], foldhash::HashMap::default());
        for step in 0..50 {
            for _ in 0..random.usize(1..3) {
                edit(&mut text, &mut random);
            }
            if step % 10 == 7 {
                let at = text.line_to_char(random.usize(..text.len_lines()));
                text.replace(at..at, "/*\n");
            } else if let Some(byte) = text.to_string().find("/*\n").filter(|_| step % 10 == 9) {
                let at = text.byte_to_char(byte);
                text.replace(at..at + 3, "");
            }
            if random.u8(..10) == 0 {
                included = INCLUDED[random.usize(..INCLUDED.len())];
            }
            let files = Folder(&[("one", included), ("two", "s_nop 2\n")]);
            if random.u8(..10) == 0 {
                let cancelled = Cancel::default();
                cancelled.cancel();
                assert!(frontend.lower(&text, &options, &files, &cancelled).is_err());
                continue;
            }
            let edited = frontend.lower(&text, &options, &files, &never).unwrap();
            let fresh = match step % 2 {
                0 => lower_with(&text.to_string(), &options, &files),
                _ => Frontend::for_one_text().lower(&text, &options, &files, &never).unwrap(),
            };
            let all = |it: &Lowered| {
                let statements = it.program.functions.iter().flat_map(|it| &it.statements);
                let statements =
                    statements.map(|it| (it.instruction.fingerprint(), it.origin, it.marks));
                let functions = it.program.functions.iter();
                let functions = functions
                    .map(|it| (it.flow.clone(), it.convention, it.origin, it.resources.clone()));
                let findings =
                    it.findings.iter().map(|it| (it.at, it.message.clone(), it.fixes.clone()));
                let files = it.files.iter().map(|it| it.path.clone());
                let (Index { inactive, includes, sources, .. }, all) =
                    (&it.index, &it.program.expansions);
                let definitions = Vec::from_iter(it.index.definitions());
                let index = format!("{:?}", (definitions, inactive, includes, sources));
                let expansions = (0..all.len()).map(|index| all.get(ExpansionId::new(index)));
                (
                    (it.target, index, expansions.collect::<Vec<_>>()),
                    (statements.collect::<Vec<_>>(), functions.collect::<Vec<_>>()),
                    (findings.collect::<Vec<_>>(), files.collect::<Vec<_>>()),
                )
            };
            assert_eq!(all(&edited), all(&fresh), "seed {seed}, step {step}:\n{text}");
            for Function { statements, .. } in &edited.program.functions {
                let code = Statements::hash(statements);
                assert_eq!(*by_fingerprint.entry(statements.fingerprint()).or_insert(code), code);
                assert_eq!(
                    format!("{:?}", statements.last()),
                    format!("{:?}", statements[..].last())
                );
            }
        }
    }
}

#[test]
fn branches_land_alike_however_a_listing_is_cut() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        // Addresses start again, and lines are missing or added by hand.
        let line = |n: usize| match (random.u8(..6), 4 * (n % 25), random.i16(-12..12) as u16) {
            (0, ..) => String::new(),
            (1, ..) => "s_nop 1\n".into(),
            (2, at, to) => format!("s_cbranch_scc1 {to} // {at:012X}: BF85{to:04X}\n"),
            (_, at, _) => format!("s_nop 0 // {at:012X}: BF800000\n"),
        };
        let text = Text::from((0..60).map(line).collect::<String>());
        let [cut, whole] = [Frontend::default(), Frontend::for_one_text()].map(|mut frontend| {
            let lowered = frontend.lower(&text, &on("gfx900"), &Folder(&[]), &Cancel::default());
            let Lowered { program, findings, .. } = lowered.unwrap();
            (program.functions[0].flow.clone(), Vec::from_iter(findings.iter().map(|it| it.at)))
        });
        assert_eq!(cut, whole, "{text}");
    }
}
