//! Making pairs.

use amdgpu_tuning::pair_neighbours;

use crate::support::{Setup, mir, tidy};

const GFX11: Setup = Setup("gfx1100", "perf/vopd");
const GFX12: Setup = Setup("gfx1200", "perf/vopd");
const GFX1250: Setup = Setup("gfx1250", "perf/vopd");

fn pairs(setup: Setup, code: &str) -> usize {
    setup.fixed(code).matches("::").count()
}

#[test]
fn neighbours_fuse_and_keep_their_comments() {
    let code = "v_add_f32 v0, v4, v5 ; sum\nv_mul_f32 v1, v7, v8 ; product";
    assert_eq!(
        GFX11.findings(code),
        ["1 perf/vopd: this can issue together with line 2 as a VOPD pair"]
    );
    GFX11
        .assert_fix(code, "v_dual_add_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v7, v8 ; sum ; product");
    Setup("gfx1100-wave64", "perf/vopd").assert_silent(code);
    Setup("gfx1030", "perf/vopd").assert_silent(code);
}

#[test]
fn a_comment_line_follows_its_instruction_but_a_section_heading_stays() {
    let (first, other, second) = ("v_mov_b32 v0, 0", "v_exp_f32 v9, v8", "v_mov_b32 v1, 0");
    let pair = "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0";
    GFX11.assert_fix(
        &format!("s_barrier\n; one\n{first}\n{other}\n; two\n// more\n{second}\ns_endpgm"),
        &format!("s_barrier\n; one\n; two\n// more\n{pair}\n{other}\ns_endpgm"),
    );
    GFX11.assert_fix(
        &format!("{first}\n{other}\n\n; the end\n{second}\ns_endpgm"),
        &format!("{pair}\n{other}\n\n; the end\ns_endpgm"),
    );
}

#[test]
fn slots_sources_and_encodings_are_tried() {
    let cases = [
        (
            "v_and_b32 v0, v4, v5\nv_mov_b32 v1, 0",
            "v_dual_mov_b32 v1, 0 :: v_dual_and_b32 v0, v4, v5",
        ),
        (
            "v_mov_b32 v0, v4\nv_sub_f32 v1, v8, v5",
            "v_dual_mov_b32 v0, v4 :: v_dual_subrev_f32 v1, v5, v8",
        ),
        (
            "v_mov_b32 v0, v4\nv_mul_f32_e64 v1, v8, s5",
            "v_dual_mov_b32 v0, v4 :: v_dual_mul_f32 v1, s5, v8",
        ),
        (
            "v_mov_b32 v0, 0\nv_fma_f32 v1, v4, v5, v1",
            "v_dual_mov_b32 v0, 0 :: v_dual_fmac_f32 v1, v4, v5",
        ),
        (
            "v_mov_b32 v0, 0\nv_fma_f32 v1, v4, 0x1234, v5",
            "v_dual_mov_b32 v0, 0 :: v_dual_fmamk_f32 v1, v4, 0x1234, v5",
        ),
    ];
    cases.into_iter().for_each(|(before, after)| GFX12.assert_fix(before, after));
    assert_eq!(pairs(GFX1250, "v_fma_f32 v0, -v4, v5, v6\nv_xor_b32 v2, v5, v6"), 1);
}

#[test]
fn an_instruction_moves_only_past_what_it_does_not_depend_on() {
    let around = |between: &str| {
        pairs(GFX11, &format!("v_add_f32 v0, v4, v5\n{between}\nv_mul_f32 v1, v7, v8"))
    };
    for free in
        ["v_exp_f32 v9, v0", "v_exp_f32 v4, v9", "global_store_b32 v9, v0, s[0:1]", "s_barrier"]
    {
        assert_eq!(around(free), 1, "{free}");
    }
    let blocking = [
        "v_cvt_f32_i32 v7, v0",
        "s_mov_b32 exec_lo, s0",
        "v_cmpx_eq_u32 v9, v9",
        "s_round_mode 1",
        "s_setreg_b32 hwreg(HW_REG_MODE), s0",
        "v_movreld_b32 v20, v21",
        "ds_load_b32 v7, v0\ns_waitcnt lgkmcnt(0)",
        ".set n, 1",
        "s_cbranch_scc0 next\nnext:",
    ];
    for between in blocking {
        assert_eq!(around(between), 0, "{between}");
    }
}

#[test]
fn a_use_stays_after_its_wait() {
    GFX11.assert_fix(
        "ds_load_b32 v7, v9\nv_mov_b32 v0, 0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v1, v7",
        "ds_load_b32 v7, v9\ns_waitcnt lgkmcnt(0)\nv_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, v7",
    );
}

#[test]
fn bystanders_move_to_let_two_meet() {
    let code = "v_mov_b32 v0, 0\nv_cvt_f32_i32 v2, v0\nv_cvt_f32_i32 v5, v6\nv_mov_b32 v1, v5";
    assert_eq!(pairs(GFX11, code), 1);
}

#[test]
fn the_matching_beats_the_greedy_one() {
    // The middle two are the only neighbours that pair, and the outer two do not pair with each other.
    let code =
        "v_lshlrev_b32 v0, 1, v10\nv_mov_b32 v2, 0\nv_mov_b32 v1, 0\nv_lshlrev_b32 v3, 1, v11";
    assert_eq!(pairs(GFX11, code), 2);
}

#[test]
fn no_pair_makes_a_hazard() {
    let pair = "v_lshlrev_b32 v1, v6, v9\nv_mov_b32 v0, v4";
    assert_eq!(pairs(GFX11, pair), 1);
    assert_eq!(pairs(GFX11, &format!("v_cvt_f32_i32 v4, v10\nv_cvt_f32_i32 v6, v4\n{pair}")), 0);
    // The first half is the fifth VALU that must pass before the result is used.
    let fillers = "v_cvt_f32_i32 v20, v21\n".repeat(4);
    let code = format!(
        "v_exp_f32 v9, v8\n{fillers}v_mov_b32 v0, 0\nv_mov_b32 v1, 0\nv_cvt_f32_i32 v2, v9"
    );
    assert_eq!((GFX11.problems(&code).len(), pairs(GFX11, &code)), (0, 0));
}

#[test]
fn a_slow_pair_never_has_y_read_what_x_writes() {
    GFX1250.assert_silent("v_mov_b32 v3, v0\nv_add_f64 v[0:1], v[6:7], v[8:9]");
    assert_eq!(pairs(GFX1250, "v_mov_b32 v3, v4\nv_add_f64 v[0:1], v[6:7], v[8:9]"), 1);
}

#[test]
fn macros_and_clauses_are_left_alone() {
    GFX11.assert_silent(".macro two\nv_mov_b32 v0, 0\nv_mov_b32 v1, 0\n.endm\ntwo");
    GFX11.assert_silent("s_clause 1\nv_mov_b32 v0, 0\nv_mov_b32 v1, 0");
}

#[test]
fn the_cursor_and_the_selection_limit_a_rewrite() {
    let code = "v_mov_b32 v0, 0\nv_mov_b32 v1, 0\nv_mov_b32 v2, 0\nv_mov_b32 v3, 0";
    let middle =
        tidy("v_mov_b32 v0, 0\nv_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 0\nv_mov_b32 v3, 0");
    assert_eq!(GFX11.rewritten(code, "Fuse to VOPD", 1..2).unwrap(), middle);
    assert_eq!(GFX11.rewritten(code, "Fuse all to VOPD in the selection", 1..3).unwrap(), middle);
    assert_eq!(GFX11.rewritten(code, "Fuse all to VOPD in this", 0..1).unwrap().lines().count(), 2);
    assert_eq!(GFX11.rewritten("v_mov_b32 v0, 0\nv_mov_b32 v2, 0", "Fuse to VOPD", 0..1), None);
}

#[test]
fn blockers_say_what_stands_in_the_way() {
    let blocker = |code: &str| {
        pair_neighbours(&GFX11.function(code), 0)[0].blocker.clone().unwrap_or_default()
    };
    let cases = [
        ("v_mov_b32 v1, v5", ""),
        ("v_mov_b32 v1, v8", "v4 and v8 are both in bank 0"),
        ("v_mov_b32 v2, v5", "destinations v0 and v2 are both even"),
        ("v_mov_b32 v1, v0", "line 2 reads v0, which line 1 writes"),
        ("v_add_f32 v1, v5, v6 clamp", "this pair cannot have clamp"),
        ("s_mov_b32 exec_lo, 1\nv_mov_b32 v1, v5", "line 2 must stay between them"),
    ];
    for (next, expected) in cases {
        let found = blocker(&format!("v_mov_b32 v0, v4\n{next}"));
        assert!(
            found.starts_with(expected) && found.is_empty() == expected.is_empty(),
            "{next}: {found}"
        );
    }
    assert!(blocker("v_and_b32 v0, v4, v5\nv_and_b32 v1, v5, v6").contains("X half"));
}

#[test]
fn a_kill_that_moves_above_another_read_is_dropped() {
    let code = mir("$vgpr0 = V_MOV_B32_e32 0, implicit $exec
         $vgpr2 = V_CVT_F32_I32_e32 $vgpr5, implicit $mode, implicit $exec
         $vgpr1 = V_MOV_B32_e32 killed $vgpr5, implicit $exec");
    let fixed = GFX11.fixed(&code);
    assert!(fixed.contains("V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx11 0, $vgpr5"), "{fixed}");
}
