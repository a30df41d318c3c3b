//! `s_delay_alu` hints.

use crate::support::{Setup, tidy};

const GFX11: Setup = Setup("gfx1100", "perf/delay-alu");

fn hint(fields: &str) -> String {
    format!("s_delay_alu {fields}")
}

#[test]
fn a_hint_must_name_a_real_producer() {
    let code = |field: &str| {
        format!(
            "v_exp_f32 v3, v9\nv_mov_b32 v0, 0\nv_mov_b32 v1, 0\n{}\nv_add_f32 v2, v0, v0",
            hint(field)
        )
    };
    GFX11.assert_silent(&code("instid0(VALU_DEP_2)"));
    assert_eq!(
        GFX11.findings(&code("instid0(VALU_DEP_1)")),
        [
            "4 perf/delay-alu: VALU_DEP_1 delays line 5, which uses no result of the last VALU instruction"
        ]
    );
    for stale in [
        "instid0(VALU_DEP_3)",
        "instid0(TRANS32_DEP_1)",
        "instid0(SALU_CYCLE_1)",
        "instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_1)",
    ] {
        GFX11.assert_fix(&code(stale), &code("instid0(VALU_DEP_2)"));
    }
}

#[test]
fn one_path_is_enough_for_a_hint() {
    GFX11.assert_silent(
        "top:\ns_delay_alu instid0(VALU_DEP_1)\nv_add_f32 v0, v0, v1\ns_cbranch_scc0 top",
    );
}

#[test]
fn a_hint_follows_its_instruction() {
    GFX11.assert_fix(
        "v_mov_b32 v0, 0\ns_delay_alu instid0(VALU_DEP_1)\nv_mov_b32 v1, 0\nv_mov_b32 v2, v0",
        "v_mov_b32 v0, 0\nv_mov_b32 v1, 0\ns_delay_alu instid0(VALU_DEP_2)\nv_mov_b32 v2, v0",
    );
}

#[test]
fn hints_are_recomputed_as_llvm_writes_them() {
    let code = "v_mov_b32 v0, 0\nv_add_f32 v1, v0, v0\ns_mov_b32 s0, 0\nv_add_f32 v2, s0, v9\nv_exp_f32 v3, v9\nv_mov_b32 v4, 0\nv_add_f32 v5, v3, v4";
    let expected = "v_mov_b32 v0, 0
        s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
        v_add_f32 v1, v0, v0
        s_mov_b32 s0, 0
        v_add_f32 v2, s0, v9
        v_exp_f32 v3, v9
        v_mov_b32 v4, 0
        s_delay_alu instid0(TRANS32_DEP_1) | instid1(VALU_DEP_1)
        v_add_f32 v5, v3, v4";
    let gfx12 = Setup("gfx1200", "perf/delay-alu");
    assert_eq!(gfx12.rewritten(code, "Recompute", 0..1).unwrap(), tidy(expected));
    assert_eq!(gfx12.rewritten(expected, "Recompute", 0..1), None);
}

#[test]
fn an_inserted_wait_goes_before_a_hint_and_lengthens_a_skip() {
    let start = "ds_load_b32 v5, v9\nv_mov_b32 v0, 0";
    let waits = Setup("gfx1100", "wait");
    waits.assert_fix(
        &format!("{start}\ns_delay_alu instid0(VALU_DEP_1)\nv_add_f32 v1, v0, v5"),
        &format!(
            "{start}\ns_waitcnt lgkmcnt(0)\ns_delay_alu instid0(VALU_DEP_1)\nv_add_f32 v1, v0, v5"
        ),
    );
    let two = |skip| hint(&format!("instid0(VALU_DEP_1) | instskip({skip}) | instid1(VALU_DEP_1)"));
    waits.assert_fix(
        &format!("{start}\n{}\nv_mov_b32 v1, v0\nv_add_f32 v2, v1, v5", two("NEXT")),
        &format!(
            "{start}\n{}\nv_mov_b32 v1, v0\ns_waitcnt lgkmcnt(0)\nv_add_f32 v2, v1, v5",
            two("SKIP_1")
        ),
    );
}

#[test]
fn fusing_renumbers_hints_and_adds_none_to_code_without() {
    let fuse = Setup("gfx1100", "perf/vopd");
    let (two, pair) =
        ("v_mov_b32 v0, 0\nv_mov_b32 v1, 0", "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0");
    fuse.assert_fix(
        &format!("{two}\ns_delay_alu instid0(VALU_DEP_2)\nv_exp_f32 v2, v0"),
        &format!("{pair}\ns_delay_alu instid0(VALU_DEP_1)\nv_exp_f32 v2, v0"),
    );
    fuse.assert_fix(&format!("{two}\nv_exp_f32 v2, v0"), &format!("{pair}\nv_exp_f32 v2, v0"));
}

#[test]
fn a_hint_at_a_distant_branch_target_is_renumbered_too() {
    let filler = "s_mov_b32 s0, 0\n".repeat(500);
    let code = |start: &str, back: u8| {
        let target = format!("far:\ns_delay_alu instid0(VALU_DEP_{back})\nv_exp_f32 v2, v0\n");
        format!("{filler}{start}\ns_cbranch_scc0 far\n{filler}{target}{filler}")
    };
    Setup("gfx1100", "perf/vopd").assert_fix(
        &code("v_mov_b32 v0, 0\nv_mov_b32 v1, 0", 2),
        &code("v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0", 1),
    );
}

#[test]
fn code_whose_author_leaves_hints_out_gets_none() {
    let start = format!(
        "v_mov_b32 v9, 0\ns_delay_alu instid0(VALU_DEP_1)\nv_exp_f32 v9, v9\n{}",
        "s_nop 0\n".repeat(20)
    );
    Setup("gfx1100", "perf/vopd").assert_fix(
        &format!("{start}v_cvt_f32_i32 v2, v3\nv_mov_b32 v0, 0\nv_mov_b32 v1, v2"),
        &format!("{start}v_cvt_f32_i32 v2, v3\nv_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, v2"),
    );
}

#[test]
fn a_carry_needs_no_hint_once_another_instruction_is_between() {
    let code = "v_add_co_u32 v0, s0, v1, v2\nv_mov_b32 v9, 0\nv_add_co_ci_u32 v3, null, v4, v5, s0";
    assert_eq!(GFX11.rewritten(code, "Recompute", 0..1), None);
}
