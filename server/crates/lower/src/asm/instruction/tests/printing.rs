use amdgpu_isa::waits::{Counter, Packing, Waits};
use amdgpu_isa::{Bank, Register, Role};
use amdgpu_program::{Instruction, Value};

use super::{lower, target};
use crate::asm::print;

#[test]
fn text_in_the_printers_style_comes_back_unchanged() {
    let cases = [
        ("gfx900", "s_nop 4"),
        ("gfx900", "v_nop"),
        ("gfx900", "s_endpgm"),
        ("gfx900", "v_swap_b32 v0, v1"),
        ("gfx900", "v_add_f32_e64 v0, -|v1|, 0.5 clamp"),
        ("gfx900", "v_addc_co_u32 v0, vcc, v1, v2, vcc"),
        ("gfx900", "buffer_load_dword v0, v1, s[0:3], 0 offen offset:16 glc slc"),
        ("gfx1010", "s_mov_b32 null, 0"),
        ("gfx1010", "v_mov_b32_dpp v0, v1 row_xmask:3 fi:1"),
        ("gfx1010", "image_sample v0, [v5, v3], s[0:7], s[8:11] dmask:1 dim:2D"),
        ("gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)"),
        ("gfx1100", "v_dual_cndmask_b32 v0, v1, v2 :: v_dual_fmamk_f32 v3, v4, 0x1234, v7"),
        ("gfx1200", "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2"),
        ("gfx1250", "global_prefetch_b8 v0, s[0:1] th:TH_LOAD_NT scope:SCOPE_SE"),
    ];
    for (name, text) in cases {
        assert_eq!(
            print::instruction(&lower(target(name), text).unwrap(), target(name), &[]),
            text
        );
    }
}

#[test]
fn waits_show_their_fields() {
    let wait = |name, packing, waits| {
        print::instruction(&Instruction::wait(packing, waits, target(name)), target(name), &[])
    };
    let both = Waits::of(Counter::Load, 1).with(Counter::Ds, 0);
    assert_eq!(wait("gfx900", Packing::Waitcnt, both), "s_waitcnt vmcnt(1) lgkmcnt(0)");
    assert_eq!(wait("gfx1200", Packing::WithDs(Counter::Load), both), "s_wait_loadcnt_dscnt 0x100");
    let stores = Waits::of(Counter::Store, 0);
    assert_eq!(
        wait("gfx1010", Packing::Single(Counter::Store), stores),
        "s_waitcnt_vscnt null, 0x0"
    );
    let sources = Waits::of(Counter::VmVsrc, 0);
    assert_eq!(wait("gfx1010", Packing::Depctr, sources), "s_waitcnt_depctr depctr_vm_vsrc(0)");
    assert_eq!(wait("gfx1200", Packing::Depctr, sources), "s_wait_alu depctr_vm_vsrc(0)");
}

#[test]
fn a_change_keeps_the_spelling_of_the_other_operands() {
    let change = |name, text, role, value| {
        let old = lower(target(name), text).unwrap();
        print::instruction(&old.with_value(role, value), target(name), &[(&old, text)])
    };
    let v9 = Value::Register(Register::new(Bank::Vgpr, 9, 1).unwrap());
    assert_eq!(
        change("gfx900", "v_add_f32_e32 v[four], four*100, v1", Role::Src1, v9),
        "v_add_f32_e32 v[four], four*100, v9"
    );
    assert_eq!(
        change("gfx1100", "lds_param_load v[four+1], attr0.z", Role::Waitvdst, Value::Immediate(3)),
        "lds_param_load v[four+1], attr0.z wait_vdst:3"
    );
}
