//! Waits that are needed but stall at once.

use crate::support::Setup;

const GFX942: Setup = Setup("gfx942", "perf/costly-wait");
const GFX12: Setup = Setup("gfx1200", "perf/costly-wait");

const READ_VCC: &str = "v_cndmask_b32 v9, v9, v9, vcc_lo";
const CARRY_OUT: &str = "v_add_co_u32 v0, vcc_lo, v1, v2";
const CARRY_IN: &str = "s_wait_alu depctr_va_vcc(0)\nv_add_co_ci_u32 v3, vcc_lo, v4, v5, vcc_lo";
const MFMA: &str = "v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, v[0:3]";

#[test]
fn a_carry_wait_is_explained_even_with_nothing_to_move() {
    let code = format!("{READ_VCC}\n{CARRY_OUT}\n{CARRY_IN}\nv_mov_b32 v6, v3");
    let found = GFX12.findings(&code);
    assert!(found.len() == 1 && found[0].contains("could otherwise forward vcc"), "{found:?}");
    GFX12.assert_fix(&code, &code);
}

#[test]
fn independent_instructions_fill_the_gap_and_the_wait_stays() {
    GFX12.assert_fix(
        &format!("{READ_VCC}\n{CARRY_OUT}\n{CARRY_IN}\nv_mov_b32 v6, v3\nv_mov_b32 v7, 0 ; zero"),
        &format!("{READ_VCC}\n{CARRY_OUT}\nv_mov_b32 v7, 0 ; zero\n{CARRY_IN}\nv_mov_b32 v6, v3"),
    );
}

#[test]
fn a_wait_that_is_spare_or_already_apart_is_not_costly() {
    GFX12.assert_silent(&format!("{CARRY_OUT}\n{CARRY_IN}"));
    GFX12.assert_silent(&format!("{READ_VCC}\n{CARRY_OUT}\nv_mov_b32 v7, 0\n{CARRY_IN}"));
}

#[test]
fn a_nop_shrinks_by_what_fills_it_but_never_goes() {
    let moves = |range: std::ops::Range<u32>| {
        range.map(|n| format!("v_mov_b32 v{n}, 0\n")).collect::<String>()
    };
    GFX942.assert_fix(
        &format!("{MFMA}\ns_nop 3\nv_mov_b32 v6, v0\n{}", moves(10..15)),
        &format!("{MFMA}\n{}s_nop 0\nv_mov_b32 v6, v0\n{}", moves(10..13), moves(13..15)),
    );
}

#[test]
fn a_wait_for_memory_is_reported_only_with_something_to_move() {
    let load = "ds_read_b32 v1, v0";
    GFX942.assert_silent(&format!("{load}\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1"));
    GFX942.assert_fix(
        &format!(
            "v_mov_b32 v3, 1\n{load}\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1\nv_mov_b32 v3, 0"
        ),
        &format!(
            "v_mov_b32 v3, 1\n{load}\nv_mov_b32 v3, 0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1"
        ),
    );
}

#[test]
fn a_filler_brings_its_comment_and_leaves_the_wait_its_own() {
    let (load, wait) = ("ds_read_b32 v1, v0", "; arrive\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1");
    let filler = "; clear\n; amdgpu-analyzer: ignore perf/vopd\nv_mov_b32 v3, 0";
    GFX942.assert_fix(
        &format!("{load}\n{wait}\n{filler}\ns_endpgm"),
        &format!("{load}\n{filler}\n{wait}\ns_endpgm"),
    );
}
