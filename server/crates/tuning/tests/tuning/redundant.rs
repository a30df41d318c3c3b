//! Waits and nops that nobody needs.

use crate::support::Setup;

const GFX942: Setup = Setup("gfx942", "perf/redundant");
const GFX12: Setup = Setup("gfx1200", "perf/redundant");

const LOAD: &str = "global_load_dword v1, v0, s[0:1]";

#[test]
fn a_wait_goes_or_weakens() {
    let code = format!("{LOAD}\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, 0");
    assert_eq!(GFX942.findings(&code), ["2 perf/redundant-wait: nothing needs vmcnt(0) here"]);
    let loads =
        format!("{LOAD}\nglobal_load_dword v2, v0, s[0:1]\nglobal_load_dword v3, v0, s[0:1]");
    GFX942.assert_fix(
        &format!("{loads}\ns_waitcnt vmcnt(0) lgkmcnt(0)\nv_mov_b32 v4, v1"),
        &format!("{loads}\ns_waitcnt vmcnt(2)\nv_mov_b32 v4, v1"),
    );
    GFX942.assert_silent(&format!("{loads}\ns_waitcnt vmcnt(0)\nv_mov_b32 v4, v3"));
}

#[test]
fn of_two_waits_that_cover_each_other_one_stays() {
    let code = format!("{LOAD}\ns_waitcnt vmcnt(0)\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1");
    assert_eq!(GFX942.findings(&code).len(), 1);
    GFX942.assert_fix(&code, &format!("{LOAD}\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1"));
}

#[test]
fn one_path_that_needs_a_wait_keeps_it() {
    GFX942.assert_silent(&format!(
        "s_cbranch_scc0 join\n{LOAD}\njoin:\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1"
    ));
    GFX942.assert_silent(&format!(
        "top:\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1\n{LOAD}\ns_cbranch_scc0 top"
    ));
}

#[test]
fn a_missing_wait_does_not_make_a_later_one_spare() {
    GFX942
        .assert_silent(&format!("{LOAD}\nv_mov_b32 v2, v1\ns_waitcnt vmcnt(0)\nv_mov_b32 v3, v1"));
}

#[test]
fn a_wait_that_is_too_weak_is_not_spare() {
    let loads = format!("{LOAD}\nglobal_load_dword v2, v0, s[0:1]\ns_waitcnt vmcnt(1)");
    GFX942.assert_silent(&format!("{loads}\nv_mov_b32 v3, v2"));
    GFX942.assert_silent(&format!("{loads}\nv_mov_b32 v4, 0\nv_add_f32 v3, v1, v2"));
}

#[test]
fn a_store_protects_only_the_wait_that_completes_it() {
    let start =
        format!("global_store_dword v0, v9, s[0:1]\n{LOAD}\ns_waitcnt vmcnt(1)\nv_mov_b32 v2, 0");
    GFX942.assert_fix(&format!("{start}\ns_waitcnt vmcnt(0)"), &start);
}

#[test]
fn a_routine_that_is_called_twice_keeps_what_either_call_needs() {
    let call = "s_call_b64 s[4:5], routine";
    let routine =
        "routine:\nv_mov_b32 v3, 0\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1\ns_setpc_b64 s[4:5]";
    GFX942.assert_silent(&format!("{call}\n{LOAD}\n{call}\ns_endpgm\n{routine}"));
}

#[test]
fn a_wait_that_may_order_memory_is_kept() {
    let cases = [
        "global_store_dword v0, v1, s[0:1]\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, 0",
        "ds_write_b32 v0, v1\nv_mov_b32 v2, 0\ns_waitcnt lgkmcnt(0)",
        "s_waitcnt vmcnt(0) lgkmcnt(0)\ns_barrier",
        "s_waitcnt vmcnt(0)\nv_mov_b32 v2, 0\ns_barrier",
        "s_barrier\ns_waitcnt vmcnt(0)",
        "ds_read_b32 v1, v0\ns_waitcnt lgkmcnt(0)\ns_cbranch_scc0 next\nnext:\nglobal_load_dword v2, v0, s[0:1]\ns_barrier",
        "s_waitcnt vmcnt(0)\nglobal_atomic_add v0, v1, s[0:1]",
        "global_atomic_add v2, v0, v1, s[0:1] sc0\nv_mov_b32 v3, 0\ns_waitcnt vmcnt(0)",
        "global_load_dword v1, v0, s[0:1] sc1\nv_mov_b32 v3, 0\ns_waitcnt vmcnt(0)",
        "global_load_dword v1, v0, s[0:1]\ns_waitcnt vmcnt(0)\nglobal_store_dword v0, v2, s[0:1]",
        "global_load_lds_dword v0, s[0:1]\nv_mov_b32 v3, 0\ns_waitcnt vmcnt(0)",
        "s_waitcnt vmcnt(0)\nbuffer_inv sc1",
        "buffer_wbl2 sc1\ns_waitcnt vmcnt(0)",
        "s_waitcnt lgkmcnt(0)\ns_sendmsg sendmsg(MSG_INTERRUPT)",
        "s_waitcnt vmcnt(0)\ns_memtime s[0:1]",
    ];
    cases.into_iter().for_each(|code| GFX942.assert_silent(code));
    GFX12.assert_silent("global_store_b32 v0, v1, s[0:1]\nv_mov_b32 v2, 0\ns_wait_storecnt 0");
    Setup("gfx1250", "perf/redundant")
        .assert_silent("v_mov_b32 v2, 0\ns_wait_asynccnt 0\ns_wait_tensorcnt 0");
}

#[test]
fn a_store_protects_only_its_own_counter() {
    assert_eq!(GFX942.findings("global_store_dword v0, v1, s[0:1]\ns_waitcnt lgkmcnt(0)").len(), 1);
    assert_eq!(GFX12.findings("global_store_b32 v0, v1, s[0:1]\ns_wait_loadcnt 0").len(), 1);
}

#[test]
fn the_calling_convention_keeps_its_waits() {
    GFX942.assert_silent(&format!(
        "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n{LOAD}\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, 0\ns_setpc_b64 s[30:31]"
    ));
}

#[test]
fn a_wait_before_unread_code_is_kept() {
    let snapshot = GFX942.check(&format!("{LOAD}\ns_waitcnt vmcnt(0)\nv_unknown v2, v1\ns_endpgm"));
    assert!(snapshot.diagnostics.iter().all(|found| !found.rule.code.starts_with("perf")));
}

#[test]
fn a_nop_goes_or_shortens() {
    GFX942.assert_fix(
        "v_mov_b32 v1, 0\ns_nop 3\nv_mov_b32 v2, v1",
        "v_mov_b32 v1, 0\nv_mov_b32 v2, v1",
    );
    let dpp = "v_mov_b32_dpp v2, v1 row_shr:1 row_mask:0xf bank_mask:0xf";
    GFX942.assert_fix(
        &format!("v_mov_b32 v1, 0\ns_nop 7\n{dpp}"),
        &format!("v_mov_b32 v1, 0\ns_nop 1\n{dpp}"),
    );
    GFX942.assert_silent(&format!("v_mov_b32 v1, 0\ns_nop 0\ns_nop 0\n{dpp}"));
}

#[test]
fn a_nop_that_only_llvm_insists_on_is_kept() {
    GFX942
        .assert_silent("v_add_co_u32 v0, vcc, v1, v2\ns_nop 1\nv_addc_co_u32 v3, vcc, v4, v5, vcc");
}

#[test]
fn padding_and_measured_distances_are_kept() {
    GFX942.assert_silent("s_endpgm\ns_nop 0\ns_nop 0");
    GFX942.assert_silent("s_getpc_b64 s[0:1]\ns_nop 0\ns_add_u32 s0, s0, far@rel32@lo+8\ns_endpgm");
}

#[test]
fn an_alu_wait_is_spare_only_without_its_hazard() {
    let carry = "v_add_co_u32 v0, vcc_lo, v1, v2\ns_wait_alu depctr_va_vcc(0)\nv_add_co_ci_u32 v3, vcc_lo, v4, v5, vcc_lo";
    let found = GFX12.findings(&format!("{carry}\n{carry}"));
    assert_eq!(found, ["2 perf/redundant-wait: nothing needs va_vcc(0) here"]);
}

#[test]
fn a_plain_scalar_load_orders_no_memory() {
    let text =
        |load| format!("{load}\ns_waitcnt lgkmcnt(0)\nglobal_load_dword v2, v0, s[0:1]\ns_barrier");
    assert_eq!(GFX942.findings(&text("s_load_dword s4, s[0:1], 0")).len(), 1);
    GFX942.assert_silent(&text("s_load_dword s4, s[0:1], 0 glc"));
}

#[test]
fn a_long_run_of_spare_waits_goes_and_the_needed_one_stays() {
    let spare = |count: usize| "v_mov_b32 v3, v4\ns_waitcnt lgkmcnt(0)\n".repeat(count);
    for before in [3, 9, 20] {
        let code = format!("ds_read_b32 v1, v0\n{}v_mov_b32 v2, v1\n{}", spare(before), spare(5));
        let moves = |count| "v_mov_b32 v3, v4\n".repeat(count);
        let left = format!(
            "ds_read_b32 v1, v0\n{}s_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1\n{}",
            moves(before),
            moves(5)
        );
        Setup("gfx942", "perf/redundant").assert_fix(&code, &left);
    }
}

#[test]
fn a_function_with_over_a_thousand_errors_gets_no_hints() {
    let has_hint = |errors: usize| {
        let code = "ds_read_b32 v1, v0\nv_mov_b32 v2, v1\n".repeat(errors) + "s_nop 3\ns_endpgm";
        let found = Setup("gfx942", "wait,perf/redundant").check(&code).diagnostics;
        found.iter().any(|one| one.rule.code == "perf/redundant-nop")
    };
    assert!(has_hint(1000));
    assert!(!has_hint(1001));
}

#[test]
fn a_wait_that_the_fix_of_a_fault_makes_spare_goes_too() {
    let setup = Setup("gfx942:xnack-", "wait,perf/redundant");
    let loads = format!("{LOAD}\nglobal_load_dword v2, v0, s[0:1]");
    let (first, second) = ("v_mov_b32 v3, v2", "v_mov_b32 v4, v1");
    setup.assert_fix(
        &format!("s_nop 0\n{loads}\n{first}\ns_waitcnt vmcnt(1)\n{second}"),
        &format!("{loads}\ns_waitcnt vmcnt(0)\n{first}\n{second}"),
    );
}
