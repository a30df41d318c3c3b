use super::complete;
use crate::testing::{Fixture, asm, mir};

/// Checks that each of `present` is offered, and none of `absent`.
#[track_caller]
fn check(fixture: Fixture, present: &str, absent: &str) {
    let items = complete(fixture.document(), fixture.cursor.line, &fixture.before_cursor()).items;
    let texts = Vec::from_iter(items.iter().map(|item| item.text.as_str()));
    for text in present.split_whitespace() {
        assert!(texts.contains(&text), "no {text} in {texts:?}");
    }
    for text in absent.split_whitespace() {
        assert!(!texts.contains(&text), "{text} is offered");
    }
}

#[test]
fn mnemonics_are_the_targets_own() {
    check(asm("gfx942", "  s_wait§"), "s_waitcnt", "s_wait_loadcnt v_mov_b32");
    check(asm("gfx1200", "loop: /* é */ S_WAIT§"), "s_wait_loadcnt", "");
    check(asm("gfx1100", "v_dual_mov_b32 v0, v1 :: §"), "v_dual_add_f32", "v_add_f32");
    check(mir("gfx942", "$vgpr0 = V_MFMA_F32_16X16X4§"), "V_MFMA_F32_16X16X4F32_e64", "killed");
    check(mir("gfx1030", "$vgpr0 = V_MFMA§"), "", "V_MFMA_F32_16X16X4F32_e64");
}

#[test]
fn modifiers_and_counters_fit_the_instruction() {
    check(asm("gfx942", "global_load_dword v1, v0, s[0:1] §"), "offset: sc0 nt", "glc clamp");
    check(asm("gfx1030", "global_load_dword v1, v0, s[0:1] §"), "glc dlc", "sc0");
    check(asm("gfx1200", "global_load_b32 v1, v0, s[0:1] th:§"), "TH_LOAD_NT", "offset:");
    check(asm("gfx942", "s_waitcnt vmcnt(0) §"), "lgkmcnt expcnt", "dscnt vcc");
    check(asm("gfx1100", "s_waitcnt_depctr §"), "depctr_va_vdst", "vmcnt");
    check(asm("gfx942", "s_getreg_b32 s0, hwreg(§"), "HW_REG_MODE", "hwreg");
    check(asm("gfx1100", "s_delay_alu instid0(§"), "VALU_DEP_1", "NEXT");
}

#[test]
fn registers_are_those_in_use_that_fit() {
    check(
        asm("gfx942", "s_load_dwordx2 s[4:5], s[0:1], 0\nv_mov_b32 v7, 0\ns_mov_b64 §"),
        "s[4:5] exec",
        "v7 m0",
    );
    check(mir("gfx942", "$vgpr7 = IMPLICIT_DEF\nS_NOP 0, implicit $§"), "$vgpr7 $exec", "killed");
}

#[test]
fn names_come_from_the_file_and_its_includes() {
    let text = |line| format!(".include \"common.inc\"\ntop:\n{line}");
    check(asm("gfx942", &text("cl§")), "clear", "shared");
    check(asm("gfx942", &text("s_branch §")), "top", "shared vcc");
    check(asm("gfx942", &text("v_mov_b32 v[sh§")), "shared", "top");
    check(asm("gfx942", &text(".amdhsa_next§")), ".amdhsa_next_free_vgpr", "");
    check(mir("gfx942", "%tile:vgpr_32 = IMPLICIT_DEF\nS_BRANCH %§"), "%tile %bb.0", "");
    check(mir("gfx942", "%0:vreg_1§"), "vreg_128", "");
}

#[test]
fn comments_and_strings_offer_nothing() {
    for text in ["; s_no§", "/* s_no§", "/*\ns_no§\n*/", ".include \"s_no§"] {
        check(asm("gfx942", &format!("s_nope = 1\n{text}")), "", "s_nop s_nope");
    }
    check(mir("gfx942", "; S_NO§"), "", "S_NOP");
}
