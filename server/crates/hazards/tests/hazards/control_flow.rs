use crate::fixture::{assert_marked, assert_strict_only, check};

#[test]
fn the_shorter_arm_of_a_diamond_counts_whichever_comes_first() {
    for (first, second) in [("s_nop 2", "s_nop 0"), ("s_nop 0", "s_nop 2")] {
        let text = format!(
            "v_readfirstlane_b32 s4, v0\ns_cbranch_execz .Lelse\n{first}\ns_branch .Ljoin\n.Lelse:\n{second}\ns_nop 0\n.Ljoin:
             buffer_load_dword v1, v2, s[0:3], s4 offen\ns_endpgm"
        );
        let messages: Vec<_> =
            check("gfx900", &text).diagnostics.into_iter().map(|found| found.message).collect();
        assert_eq!(
            messages,
            [
                "buffer_load_dword reads s4, which v_readfirstlane_b32 writes on line 1: needs 5 wait states, has 3 on the shortest path (hazard/valu-sgpr-vmem)"
            ]
        );
    }
}

#[test]
fn a_load_is_followed_around_a_loop() {
    assert_marked(
        "gfx1030",
        "
        .Lloop:
        v_add_f32 v3, v2, v3 ; <- error wait/read
        global_load_dword v2, v[0:1], off
        s_cbranch_execnz .Lloop
        s_endpgm",
    );
}

#[test]
fn one_missing_wait_gives_one_finding() {
    assert_marked(
        "gfx942:xnack+",
        "
        s_load_dwordx2 s[4:5], s[0:1], 0
        s_load_dword s0, s[4:5], 0 ; <- error wait/read
        s_add_u32 s6, s4, s5
        s_endpgm",
    );
}

const CORRELATED: &str = "
    global_load_dword v2, v1, s[2:3]
    s_cmp_lt_i32 s8, 1
    s_cbranch_scc1 .Lskip
    s_waitcnt vmcnt(0)
    .Lskip:
    s_cmp_ge_i32 s8, 1
    s_cbranch_scc0 .Ldone
    v_mov_b32 v4, v2 ; <- warning wait/read
    .Ldone:
    s_endpgm";

#[test]
fn a_path_that_needs_a_condition_both_ways_is_left_out() {
    assert_strict_only("gfx942", CORRELATED);
}

#[test]
fn a_path_stays_when_the_condition_may_have_changed() {
    let real = CORRELATED.replace("warning", "error");
    assert_marked("gfx942", &real.replace(".Lskip:", ".Lskip: s_add_u32 s8, s8, 1"));
    assert_marked("gfx942", &real.replace("s_cmp_ge_i32 s8, 1", "s_cmp_ge_i32 s8, 0"));
    assert_marked("gfx942", &real.replace("s_cmp_ge_i32", "s_cmp_ge_u32"));
}

const PIPELINED: &str = "
    global_load_dword v2, v1, s[2:3]
    s_cmp_le_u32 s8, 2
    s_cbranch_scc1 .Lshort
    s_waitcnt vmcnt(0)
    .Lshort:
    s_cmp_eq_u32 s8, 0
    s_cbranch_scc1 .Ldone
    s_cmp_eq_u32 s8, 1
    s_cbranch_scc1 .Ldone
    s_cmp_eq_u32 s8, 2
    s_cbranch_scc1 .Ldone
    v_mov_b32 v4, v2 ; <- warning wait/read
    .Ldone:
    s_endpgm";

#[test]
fn tests_of_one_counter_against_small_constants_tell_about_each_other() {
    assert_strict_only("gfx942", PIPELINED);
    let real = PIPELINED.replace("warning", "error");
    assert_marked("gfx942", &real.replace("s_cmp_le_u32 s8, 2", "s_cmp_le_u32 s8, 3"));
    // A negative count passes the signed test and none of the others.
    assert_marked("gfx942", &real.replace("s_cmp_le_u32", "s_cmp_le_i32"));
}

#[test]
fn conditions_that_are_asked_later_do_not_crowd_out_a_near_one() {
    let others = |label: &str| {
        (20..26)
            .map(|flag| {
                format!("s_cmp_eq_u32 s{flag}, 0\ns_cbranch_scc1 .L{label}{flag}\ns_nop 0\n.L{label}{flag}:\n")
            })
            .collect::<String>()
    };
    let middle = CORRELATED.replace("s_endpgm", &others("after"));
    assert_strict_only("gfx942", &format!("{}{middle}s_endpgm", others("before")));
}

#[test]
fn expert_mode_is_followed_through_the_control_flow() {
    assert_marked(
        "gfx1200",
        "
        v_mov_b32 v1, 0
        ds_store_b32 v0, v1
        s_cbranch_execz .Ljoin
        s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
        .Ljoin:
        v_mov_b32 v2, 0
        ds_store_b32 v0, v2 ; <- error wait/expert-valu-result
        s_wait_alu depctr_vm_vsrc(0)
        s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 0
        v_mov_b32 v3, 0
        ds_store_b32 v0, v3
        s_endpgm",
    );
}

#[test]
fn a_call_drains_all_but_its_own_address() {
    let text = "s_load_dwordx2 s[4:5], s[0:1], 0\nglobal_load_dword v2, v[0:1], off\ns_swappc_b64 s[30:31], s[4:5]\nv_mov_b32 v3, v2\ns_endpgm";
    let snapshot = check("gfx942", text);
    let waits = snapshot.diagnostics.iter().filter(|found| found.rule.code.starts_with("wait"));
    assert_eq!(waits.map(|found| found.at.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn llvm_searches_far_back_from_an_mfma_and_so_misses_short_paths() {
    assert_marked(
        "gfx942",
        "
        v_add_f32 v19, v54, v19
        s_cbranch_scc1 .Ljoin
        s_nop 7
        .Ljoin:
        v_mfma_f32_32x32x2_f32 v[2:17], v52, v19, v[2:17] ; <- error hazard/short-path",
    );
}

#[test]
fn a_wait_across_an_unrolled_countdown_is_only_doubted() {
    let text = |steps, severity| {
        let countdown =
            "s_sub_i32 s5, s5, 1\ns_cmp_eq_i32 s5, 0\ns_cbranch_scc1 .Ldone\n".repeat(steps);
        format!(
            "ds_read_b32 v2, v0\n{countdown}s_waitcnt 0\n.Ldone:\nv_mov_b32 v3, v2 ; <- {severity} wait/read"
        )
    };
    assert_marked("gfx942", &text(8, "warning"));
    assert_marked("gfx942", &text(7, "error"));
}

#[test]
fn llvm_searches_as_far_for_a_dot_product() {
    assert_marked(
        "gfx942",
        "
        v_dot2_f32_f16 v0, v1, v2, v0
        s_cbranch_scc1 .Ljoin
        s_nop 7
        .Ljoin:
        v_mov_b32 v3, v0 ; <- error hazard/short-path",
    );
}

#[test]
fn blocks_of_one_branch_are_told_apart() {
    assert_marked(
        "gfx900",
        "
        s_mov_b32 vcc_lo, 0
        s_cbranch_execz .Lend
        s_cbranch_scc0 .Lend
        s_cbranch_vccz .Lend ; <- error wait/vccz-stale
        .Lend:
        s_endpgm",
    );
}

#[test]
fn each_copy_of_repeated_code_names_its_own_producer() {
    const COPIES: u32 = 50;
    const SKIPS: u32 = 40;
    let skips = "s_cbranch_execz 1\nv_mov_b32 v5, 0\n".repeat(SKIPS as usize);
    let copy = format!("ds_read_b32 v0, v1\n{skips}v_mov_b32 v2, v0\ns_branch 0\n");
    let found = check("gfx900", &(copy.repeat(COPIES as usize) + "s_endpgm")).diagnostics;
    let lines = Vec::from_iter(found.iter().map(|it| (it.related[0].at.line, it.at.line)));
    let starts = (0..COPIES).map(|copy| copy * (2 * SKIPS + 3));
    assert_eq!(lines, Vec::from_iter(starts.map(|start| (start, start + 2 * SKIPS + 1))));
}
