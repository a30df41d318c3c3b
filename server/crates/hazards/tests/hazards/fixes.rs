use amdgpu_hazards::{Prover, enable_expert_mode};
use amdgpu_program::{Edit, Selection};

use crate::fixture::{check, fixed};

#[test]
fn a_neighbouring_wait_or_nop_is_strengthened() {
    let loads = "ds_read_b32 v2, v0\nglobal_load_dword v3, v[0:1], off\n";
    assert_eq!(
        fixed("gfx942", &format!("{loads}s_waitcnt lgkmcnt(0)\nv_add_f32 v4, v2, v3\n")),
        format!("{loads}s_waitcnt lgkmcnt(0) vmcnt(0)\nv_add_f32 v4, v2, v3\n")
    );
    let text = |nops| {
        format!("v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, 0\n{nops}\nv_accvgpr_read_b32 v2, a0\n")
    };
    assert_eq!(fixed("gfx942", &text("s_nop 3")), text("s_nop 15\ns_nop 1"));
}

#[test]
fn gfx12_waits_for_two_counters_in_one_instruction() {
    assert_eq!(
        fixed("gfx1200", "flat_load_b32 v2, v[0:1]\nv_mov_b32 v3, v2\n"),
        "flat_load_b32 v2, v[0:1]\ns_wait_loadcnt_dscnt 0x0\nv_mov_b32 v3, v2\n"
    );
}

#[test]
fn a_wait_goes_in_the_field_of_the_consumer() {
    let text = |count| {
        format!(
            "lds_param_load v1, attr0.x\nlds_param_load v2, attr0.y\nv_interp_p10_f32 v3, v1, v0, v1 wait_exp:{count}\n"
        )
    };
    assert_eq!(fixed("gfx1100", &text(7)), text(1));
}

#[test]
fn expert_mode_comes_with_the_largest_safe_counts() {
    let snapshot = check(
        "gfx1200",
        "v_mov_b32 v1, 0\nv_mov_b32 v2, 0\nds_store_b32 v0, v1\nds_store_b32 v0, v2\nv_mov_b32 v1, 1\ns_endpgm",
    );
    let function = &snapshot.functions()[0];
    let expert =
        function.edited(&enable_expert_mode(function, &Selection::default()).unwrap().edits);
    let waits = expert
        .statements
        .iter()
        .map(|statement| statement.instruction.waits(expert.target).describe(expert.target));
    assert_eq!(
        waits.collect::<Vec<_>>(),
        ["", "", "", "va_vdst(1)", "", "va_vdst(0)", "", "vm_vsrc(1)", "", ""]
    );
    assert!(enable_expert_mode(&expert, &Selection::default()).is_none());
}

#[test]
fn the_prover_judges_each_edit_on_top_of_those_accepted() {
    let snapshot = check(
        "gfx942",
        "ds_read_b32 v1, v0\ns_waitcnt lgkmcnt(0)\ns_mov_b32 s0, 0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1\ns_endpgm",
    );
    let mut prover =
        Prover::new(&snapshot.functions()[0], &Selection::default(), &mut Default::default());
    assert!(prover.allows(&[Edit::Delete { at: 1 }]) && prover.allows(&[Edit::Delete { at: 3 }]));
    assert!(prover.accept(&[Edit::Delete { at: 1 }]));
    assert!(!prover.allows(&[Edit::Delete { at: 3 }]));
    assert!(!prover.allows(&[Edit::Move { at: 4, before: 2 }]));
}

#[test]
fn swapped_packed_sources_keep_their_modifiers() {
    assert_eq!(
        fixed(
            "gfx950",
            "v_pk_fma_f32 v[0:1], s[2:3], v[4:5], v[6:7] op_sel:[0,1,0] op_sel_hi:[0,1,1] neg_lo:[1,0,0]\n"
        ),
        "v_pk_fma_f32 v[0:1], v[4:5], s[2:3], v[6:7] op_sel:[1,0,0] op_sel_hi:[1,0,1] neg_lo:[0,1,0]\n"
    );
}

#[test]
fn the_twelfth_tensor_operation_in_flight_gets_a_wait() {
    let loads = |count| "tensor_load_to_lds s[0:3], s[4:11]\n".repeat(count);
    let text = |wait| format!("{}{wait}{}", loads(11), loads(1));
    assert_eq!(fixed("gfx1250", &loads(11)), loads(11));
    assert_eq!(fixed("gfx1250", &text("")), text("s_wait_tensorcnt 0xa\n"));
}
