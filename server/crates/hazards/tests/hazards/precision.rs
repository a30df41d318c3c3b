//! Where the default verdict is the hardware's, and `--strict` is LLVM's.

use crate::fixture::{assert_marked, assert_strict_only, check};

#[test]
fn lds_reads_count_in_order_beside_a_scalar_load() {
    assert_strict_only(
        "gfx942",
        "
        s_load_dword s4, s[0:1], 0
        ds_read_b32 v1, v0
        ds_read_b32 v2, v0
        s_waitcnt lgkmcnt(1)
        v_mov_b32 v3, v1 ; <- warning wait/read",
    );
}

#[test]
fn a_scalar_load_proves_nothing_about_an_lds_read() {
    assert_marked(
        "gfx942",
        "
        ds_read_b32 v1, v0
        s_load_dword s4, s[0:1], 0
        s_waitcnt lgkmcnt(1)
        v_mov_b32 v3, v1 ; <- error wait/read",
    );
}

#[test]
fn lds_loads_into_the_halves_of_one_vgpr_land_in_order() {
    assert_strict_only(
        "gfx942",
        "ds_read_u16_d16 v1, v0\nds_read_u16_d16_hi v1, v0 offset:2 ; <- warning wait/overwrite",
    );
}

#[test]
fn a_full_counter_stalls_issue_on_gfx942() {
    let text = |younger| {
        format!("ds_read_b32 v1, v0\n{}v_mov_b32 v3, v1", "ds_write_b32 v0, v0\n".repeat(younger))
    };
    assert_strict_only("gfx942", &(text(15) + " ; <- warning wait/read"));
    assert_marked("gfx942", &(text(14) + " ; <- error wait/read"));
    assert_marked("gfx90a", &(text(15) + " ; <- warning wait/read"));
}

#[test]
fn a_mask_or_carry_is_forwarded_at_once() {
    assert_strict_only(
        "gfx942",
        "v_add_co_u32 v0, vcc, v0, v2\nv_addc_co_u32 v1, vcc, v1, v3, vcc ; <- warning hazard/valu-sgpr-valu",
    );
    assert_marked(
        "gfx942",
        "v_cmp_eq_u32 s[4:5], v0, v1\nv_mov_b32 v2, s4 ; <- error hazard/valu-sgpr-valu",
    );
}

#[test]
fn only_the_permuted_operand_of_dpp_must_wait() {
    assert_strict_only(
        "gfx900",
        "v_mov_b32 v3, 0\nv_add_f32_dpp v6, v1, v3 row_shr:1 row_mask:0xf bank_mask:0xf ; <- warning hazard/vgpr-dpp",
    );
}

#[test]
fn salus_commit_an_sgpr_write_on_gfx12() {
    let text = |salus| {
        format!(
            "v_mov_b32 v0, s2\ns_mov_b32 s2, 0\n{}s_mov_b32 s4, s2",
            "s_mov_b32 s8, 0\n".repeat(salus)
        )
    };
    assert_strict_only("gfx1200", &(text(10) + " ; <- warning hazard/sgpr-salu-write"));
    assert_marked("gfx1200", &(text(9) + " ; <- error hazard/sgpr-salu-write"));
}

#[test]
fn shipped_idioms_that_are_not_shown_safe_are_warnings() {
    assert_marked(
        "gfx90a",
        "v_cmpx_eq_u32 vcc, v0, v1\nbuffer_load_dword v2, v0, s[0:3], 0 offen ; <- warning hazard/valu-sgpr-vmem",
    );
    assert_marked(
        "gfx908",
        "v_accvgpr_read_b32 v1, a0\nds_write_b32 v0, v1 ; <- warning hazard/acc-read-memory",
    );
}

#[test]
fn flat_is_global_in_gfx8_assembly() {
    let text = "flat_load_dword v2, v[0:1]\nflat_load_dword v3, v[0:1]\ns_waitcnt vmcnt(1)\nv_mov_b32 v4, v2";
    assert_marked("gfx803 --strict", text);
    assert_marked("gfx900", &format!("{text} ; <- error wait/read"));
}

#[test]
fn a_prefetch_of_the_next_lds_buffer_is_silent() {
    assert_marked(
        "gfx950",
        "
        buffer_load_dword v1, s[4:7], 0 offen lds
        .Lloop:
        s_waitcnt vmcnt(0) lgkmcnt(0)
        s_barrier
        buffer_load_dword v1, s[4:7], s8 offen lds
        ds_read_b32 v3, v2
        s_cbranch_execnz .Lloop
        s_endpgm",
    );
}

#[test]
fn a_partial_wait_lands_the_first_lds_buffer() {
    let loads = "buffer_load_dword v1, s[4:7], 0 offen lds\n".repeat(2);
    assert_marked("gfx950", &format!("{loads}s_waitcnt vmcnt(1)\nds_read_b32 v3, v2"));
    assert_marked(
        "gfx950",
        &format!("{loads}s_waitcnt vmcnt(2)\nds_read_b32 v3, v2 ; <- warning wait/lds-dma"),
    );
}

#[test]
fn a_partial_wait_lets_lds_reads_cross_a_barrier() {
    assert_marked(
        "gfx942",
        "ds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_waitcnt lgkmcnt(1)\ns_barrier\nds_write_b32 v0, v1",
    );
}

#[test]
fn a_finished_access_has_read_its_sources() {
    let text = |wait| {
        format!(
            "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2\nglobal_store_b32 v[0:1], v2, off\n{wait}\ns_nop 0\nv_mov_b32 v2, 0"
        )
    };
    assert_marked("gfx1250:xnack-", &text("s_wait_xcnt 0"));
    assert_marked("gfx1250:xnack-", &text("s_wait_storecnt 0"));
    assert_marked(
        "gfx1250:xnack-",
        &(text("s_wait_kmcnt 0") + " ; <- error wait/expert-memory-source"),
    );
}

#[test]
fn a_constant_index_names_one_register() {
    let text = |index| {
        format!(
            "global_load_dword v6, v[0:1], off\ns_set_gpr_idx_on {index}, gpr_idx(SRC0)\nv_mov_b32 v2, v4"
        )
    };
    assert_marked("gfx900", &(text(2) + " ; <- error wait/read"));
    assert_marked("gfx900", &text(3));
}

#[test]
fn vgpr_banks_are_told_apart() {
    assert_marked(
        "gfx1250:xnack-",
        "
        s_set_vgpr_msb 64
        ds_load_b32 v1, v0
        s_set_vgpr_msb 0
        v_mov_b32 v2, v1
        s_set_vgpr_msb 1
        v_mov_b32 v2, v1 ; <- error wait/read",
    );
}

#[test]
fn replay_clauses_draw_one_warning_unless_xnack_is_known() {
    let text =
        "s_load_dword s4, s[0:1], 0\ns_load_dword s0, s[2:3], 0\ns_waitcnt lgkmcnt(0)\n".repeat(3);
    let counts = ["gfx942", "gfx942 --strict", "gfx942:xnack+", "gfx942:xnack-"]
        .map(|options| check(options, &text).diagnostics.len());
    assert_eq!(counts, [1, 3, 3, 0]);
}

#[test]
fn a_mask_that_a_salu_has_replaced_is_only_doubted() {
    let text = |between, severity| {
        format!(
            "v_cmpx_eq_u32 vcc, v2, v3\n{between}\nv_readfirstlane_b32 s4, v0 ; <- {severity} hazard/valu-exec-lane-op"
        )
    };
    assert_marked("gfx942", &text("s_mov_b64 exec, -1", "warning"));
    assert_marked("gfx942", &text("s_mov_b64 s[0:1], -1", "error"));
}

#[test]
fn a_partial_write_that_moves_nothing_is_only_doubted() {
    let text = |part, severity| {
        format!(
            "v_cvt_f16_f32_sdwa v1, v2 dst_sel:{part}\nv_mov_b32 v3, v1 ; <- {severity} hazard/dst-sel-forwarding"
        )
    };
    assert_marked("gfx942", &text("WORD_0", "warning"));
    assert_marked("gfx942", &text("WORD_1", "error"));
}

#[test]
fn a_fresh_source_behind_another_mfma_is_only_doubted() {
    let text = |between, severity| {
        format!(
            "v_mov_b32 v3, 0\n{between}\nv_mfma_f32_16x16x4_f32 a[4:7], v2, v3, 0 ; <- {severity} hazard/valu-vgpr-mfma"
        )
    };
    assert_marked("gfx942", &text("v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, 0", "warning"));
    assert_marked("gfx942", &text("s_nop 0", "error"));
}

#[test]
fn a_mask_wait_may_sink_past_an_implicit_read_of_flat_scratch() {
    let text = "
        v_cndmask_b32 v0, v1, v2, s[2:3]
        s_mov_b64 s[2:3], 0
        flat_store_b32 v[4:5], v6
        s_waitcnt_depctr depctr_sa_sdst(0)";
    assert_marked("gfx1100 --wave-size 64 --strict", text);
}
