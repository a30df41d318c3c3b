//! On seeded random kernels, every rewrite keeps the meaning, adds no problem, and leaves no stale hint.
//!
//! `TUNING_SEEDS=500` runs more of them.

use amdgpu_program::Cancel;
use amdgpu_tuning::Tuner;
use fastrand::Rng;

use crate::support::Setup;
use crate::symbolic::difference;

/// `V` is a VGPR, `W` an aligned pair, `S` an SGPR, and `A` any first source.
const EVERY_TARGET: &[&str] = &[
    "v_mov_b32 V, A",
    "v_mov_b32 V, A",
    "v_add_f32 V, A, V",
    "v_sub_f32 V, A, V",
    "v_mul_f32 V, A, V",
    "v_fmac_f32 V, A, V",
    "v_fma_f32 V, V, V, V",
    "v_fma_f32 V, -V, V, 2.0",
    "v_fma_f32 V, V, 4.0, V",
    "v_add_f32_e64 V, V, S",
    "v_mul_f32_e64 V, |V|, V",
    "v_and_b32 V, A, V",
    "v_xor_b32 V, A, V",
    "v_lshlrev_b32 V, A, V",
    "v_add_f64 W, W, W",
    "v_exp_f32 V, V",
    "v_cvt_f32_i32 V, V",
    "v_readfirstlane_b32 S, V",
    "s_add_u32 S, S, 1",
    "s_cselect_b32 S, S, 0",
    "global_load_dword V, V, s[8:9]",
    "global_store_dword V, V, s[8:9]",
    "ds_read_b32 V, V",
    "ds_write_b32 V, V",
    "s_load_dword S, s[8:9], 0",
];
const WAVE32: &[&str] = &[
    "v_cmp_lt_f32 vcc_lo, V, V",
    "v_cndmask_b32 V, V, V, vcc_lo",
    "v_add_co_u32 V, vcc_lo, V, V\nv_add_co_ci_u32 V, vcc_lo, V, V, vcc_lo",
    "v_add_nc_u32 V, A, V",
    "v_fmaak_f32 V, V, V, 0x1234",
    "v_fmamk_f32 V, V, 0x1234, V",
];
const CDNA: &[&str] = &[
    "v_cmp_lt_f32 vcc, V, V",
    "v_cndmask_b32 V, V, V, vcc",
    "v_mfma_f32_4x4x1_16b_f32 v[0:3], V, V, v[0:3]",
    "v_mov_b32_dpp V, V row_shr:1 row_mask:0xf bank_mask:0xf",
];
const RARE: &[&str] =
    &["s_mov_b32 exec_lo, S", "s_setreg_b32 hwreg(1, 0, 4), S", "s_cbranch_scc0 L"];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TUNING_SEEDS").map_or(12, |count| count.parse().unwrap())
}

/// A kernel with the waits and nops that it needs.
fn kernel(rng: &mut Rng, target: &str, is_allowed: fn(&str) -> bool) -> String {
    let extra = if target == "gfx942" { CDNA } else { WAVE32 };
    let forms: Vec<_> = EVERY_TARGET.iter().chain(extra).filter(|form| is_allowed(form)).collect();
    let (registers, mut text) = (rng.u32(8..40), String::new());
    for line in 0..90 {
        if line % 30 == 0 {
            text += &format!("l{}:\n", line / 30);
        }
        let form = if rng.u8(..25) == 0 { rng.choice(RARE) } else { rng.choice(&forms).copied() };
        for letter in form.unwrap().chars() {
            text += &match (letter, rng.u8(..8)) {
                ('S', _) | ('A', 0) => format!("s{}", rng.u32(..4)),
                ('A', 1) => rng.choice(["1.0", "0x1234", "0x5678"]).unwrap().to_owned(),
                ('V' | 'A', _) => format!("v{}", rng.u32(..registers)),
                ('W', _) => format!("v[{0}:{0}+1]", rng.u32(..registers / 2) * 2),
                ('L', _) => format!("l{}", rng.u8(..3)),
                _ => letter.to_string(),
            };
        }
        text += if line % 7 == 0 { "\n; a remark\n" } else { "\n" };
    }
    let setup = Setup(target, "hazard,wait");
    let code = setup.fix_all(&(text + "s_endpgm\n"));
    assert_eq!(setup.problems(&code), [""; 0], "in\n{code}");
    code
}

fn with_hints(target: &str, code: String) -> String {
    Setup(target, "syntax").rewritten(&code, "Recompute", 0..1).unwrap_or(code)
}

#[test]
fn fusing_and_splitting_keep_the_meaning() {
    let mut pairs = 0;
    for (seed, target) in seeds().zip(["gfx1100", "gfx1200", "gfx1250"].into_iter().cycle()) {
        let code = with_hints(target, kernel(&mut Rng::with_seed(seed), target, |_| true));
        let hints = Setup(target, "perf/delay-alu");
        hints.assert_silent(&code);
        let fused = Setup(target, "perf/vopd").fixed(&code);
        hints.assert_silent(&fused);
        Setup(target, "perf/vopd").assert_silent(&fused);
        pairs += fused.matches("::").count();
        let all = 0..hints.function(&fused).statements.len();
        hints.assert_silent(&hints.rewritten(&fused, "Split", all).unwrap_or_default());
    }
    assert!(pairs > 5 * seeds().count(), "only {pairs} pairs were made");
}

#[test]
fn all_hints_together_keep_the_meaning() {
    for (seed, target) in
        seeds().zip(["gfx942", "gfx1100", "gfx1200", "gfx1250"].into_iter().cycle())
    {
        let code = with_hints(target, kernel(&mut Rng::with_seed(1000 + seed), target, |_| true));
        let tuned = Setup(target, "perf").fixed(&code);
        assert!(tuned != code || target == "gfx942", "nothing was tuned in\n{code}");
        Setup(target, "perf/delay-alu,perf/vopd,perf/redundant").assert_silent(&tuned);
    }
}

#[test]
fn padding_is_taken_out_again() {
    let count = |code: &str| code.matches("s_wait").count();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(2000 + seed);
        let code = kernel(rng, "gfx942", |form| !form.contains("store") && !form.contains("write"));
        let code = code.replace("s_setreg_b32 hwreg(1, 0, 4),", "s_mov_b32 m0,");
        let code = Setup("gfx942", "hazard").fix_all(&code);
        let pad = |line: &str| match rng.u8(..8) {
            0 if line.starts_with("v_") => format!("s_nop 2\n{line}\n"),
            1 if line.starts_with("v_") => format!("s_waitcnt vmcnt(0) lgkmcnt(0)\n{line}\n"),
            _ => format!("{line}\n"),
        };
        let trimmed =
            Setup("gfx942", "perf/redundant").fixed(&code.lines().map(pad).collect::<String>());
        assert!(count(&trimmed) <= count(&code), "seed {seed}:\n{trimmed}\nfrom\n{code}");
    }
}

#[test]
fn the_evaluator_tells_wrong_rewrites_from_right_ones() {
    let differs = |before: &str, after: &str| {
        let setup = Setup("gfx1100", "syntax");
        difference(&setup.function(before), &setup.function(after)).is_some()
    };
    let swapped = |first: &str, second: &str| {
        differs(&format!("{first}\n{second}"), &format!("{second}\n{first}"))
    };
    assert!(!swapped("v_mov_b32 v0, v1", "v_mov_b32 v2, v1"));
    assert!(swapped("v_mov_b32 v0, v1", "v_mov_b32 v1, v2"));
    assert!(swapped("v_mov_b32 v0, v1", "s_mov_b32 exec_lo, 1"));
    assert!(swapped("ds_store_b32 v0, v1", "ds_load_b32 v2, v3"));
    assert!(swapped("ds_store_b32 v0, v1", "global_store_b32 v0, v1, s[0:1]"));
    assert!(!differs("v_sub_f32 v0, v1, v2", "v_subrev_f32 v0, v2, v1"));
    assert!(differs("v_sub_f32 v0, v1, v2", "v_sub_f32 v0, v2, v1"));
    assert!(differs(
        "v_mov_b32 v0, v2\nv_mov_b32 v1, v0",
        "v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v0"
    ));
}

#[test]
fn remembered_hints_equal_fresh_ones() {
    let setup = Setup("gfx1100", "perf");
    let code = kernel(&mut Rng::with_seed(0), "gfx1100", |_| true);
    let (mut tuner, cancel) = (Tuner::default(), Cancel::default());
    let tuned = setup.fix_all(&code);
    for text in
        [&code, &code, &format!("; moved\n{code}"), &tuned, &format!("; moved\n{tuned}"), &code]
    {
        let snapshot = setup.check(text);
        let find = |tuner: &mut Tuner| {
            format!(
                "{:?}",
                tuner.hints(snapshot.functions(), &|_| true, &snapshot.selection, &cancel)
            )
        };
        assert_eq!(find(&mut tuner), find(&mut Tuner::default()));
    }
}

/// Such a function is drafted and spelled on several threads, and its later rounds of fixes reuse the earlier ones.
#[test]
fn a_large_function_is_fixed_until_nothing_is_left() {
    let piece = kernel(&mut Rng::with_seed(3000), "gfx1200", |form| !form.contains("load"));
    let piece = piece.replace("s_endpgm\n", "");
    let numbered = |copy: usize| {
        (0..3).fold(piece.clone(), |piece, label| {
            piece.replace(&format!("l{label}"), &format!("c{copy}_{label}"))
        })
    };
    let code = Setup("gfx1200", "hazard,wait").fix_all(&(0..45).map(numbered).collect::<String>());
    let setup = Setup("gfx1200", "perf/vopd");
    assert!(setup.function(&code).statements.len() > 4000);
    let fused = setup.fixed(&code);
    assert!(fused.matches("::").count() > 300);
    setup.assert_silent(&fused);
}
