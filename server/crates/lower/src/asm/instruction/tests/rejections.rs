use expect_test::{Expect, expect};

use super::{lower, show, target};

/// Each line is a target, a statement that is wrong, `=>`, and a near miss that is right.
fn check(lines: &str, expected: Expect) {
    let reports = lines.trim().lines().map(|line| {
        let (name, texts) = line.trim().split_once(' ').unwrap();
        let (bad, good) = texts.split_once(" => ").unwrap();
        if let Err(rejection) = lower(target(name), good) {
            panic!("{good}: {}", rejection.message);
        }
        let rejection = lower(target(name), bad).expect_err(bad);
        let marked = &bad[rejection.span.start as usize..rejection.span.end as usize];
        let fix = rejection.replacement.map(|text| format!(" -> {text}")).unwrap_or_default();
        format!("{} <{marked}{fix}> {}\n", rejection.rule.code, rejection.message)
    });
    expected.assert_eq(&reports.collect::<String>());
}

#[test]
fn mnemonics() {
    check(
        "gfx900 v_mvo_b32_e32 v0, 0 => v_mov_b32_e32 v0, 0
         gfx900 ds_load_b32 v0, v1 => ds_read_b32 v0, v1
         gfx900 v_accvgpr_read_b32 v0, a0 => v_mov_b32 v0, v0
         gfx900 v_fma_f32_e32 v0, v1, v2, v3 => v_fma_f32_e64 v0, v1, v2, v3
         gfx1100 v_dual_mov_b32 v0, v1 => v_mov_b32 v0, v1
         gfx1100 v_dual_and_b32 v0, v1, v2 :: v_dual_mov_b32 v1, v2 => v_dual_mov_b32 v1, v2 :: v_dual_and_b32 v0, v1, v2",
        expect![[r#"
            syntax/unknown-mnemonic <v_mvo_b32 -> v_mov_b32> unknown instruction `v_mvo_b32_e32`; did you mean `v_mov_b32`?
            syntax/unsupported-instruction <ds_load_b32 -> ds_read_b32> on gfx900, `ds_load_b32` is called `ds_read_b32`
            syntax/unsupported-instruction <v_accvgpr_read_b32> gfx900 has no `v_accvgpr_read_b32`; it is on gfx908, gfx90a, gfx942, gfx950
            syntax/unsupported-instruction <v_fma_f32_e32 -> v_fma_f32> `v_fma_f32` has no `_e32` form on gfx900
            syntax/unsupported-instruction <v_dual_mov_b32> `v_dual_mov_b32` is half of a pair, and needs `::` and the other half
            syntax/unsupported-instruction <v_dual_and_b32> `v_dual_and_b32` cannot be the first half of a pair
        "#]],
    );
}

#[test]
fn operands() {
    check(
        "gfx900 v_add_u32 v0, vcc, v1, v2 => v_add_co_u32 v0, vcc, v1, v2
         gfx900 global_load_dword v0, v[0:1] => global_load_dword v0, v[0:1], off
         gfx900 global_load_dword v0, v0, off => global_load_dword v0, v0, s[0:1]
         gfx900 v_add_f32_e32 v0, v1, s2 => v_add_f32_e64 v0, v1, s2
         gfx900 v_and_b32 v0, -v1, v2 => v_and_b32 v0, -1, v2
         gfx1100 v_cmp_eq_f32 vcc, v0, v1 => v_cmp_eq_f32 vcc_lo, v0, v1
         gfx900 s_movk_i32 s0, 0x10000 => s_movk_i32 s0, 0xffff
         gfx900 v_add_f16 v0, 65520.0, v1 => v_add_f16 v0, 65519.0, v1
         gfx900 s_nop later => s_nop four
         gfx900 s_branch later+4 => s_branch later
         gfx900 s_waitcnt vmcnt(64) => s_waitcnt vmcnt(63)
         gfx1100 s_waitcnt_depctr va_vdst(0) => s_waitcnt_depctr depctr_va_vdst(0)
         gfx900 s_getreg_b32 s0, hwreg(HW_REG_MOED) => s_getreg_b32 s0, hwreg(HW_REG_MODE)
         gfx1010 image_load v[0:1], v0, s[0:7] dmask:1 dim:1D => image_load v[0:1], v0, s[0:7] dmask:1 dim:1D tfe
         gfx1010 image_load v0, [v0, v2], s[0:7] dmask:1 dim:3D => image_load v0, [v0, v2], s[0:7] dmask:1 dim:3D a16
         gfx90a v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[2:17] => v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[16:31]",
        expect![[r#"
            syntax/operand <v_add_u32 v0, vcc, v1, v2> `v_add_u32` takes 3 operands, not 4: vdst, src0, src1
            syntax/operand <global_load_dword v0, v[0:1]> `global_load_dword` takes 3 operands, not 2: vdst, vaddr, saddr
            syntax/operand <v0> expected 2 VGPRs, found v0
            syntax/operand <_e32 -> _e64> these operands need the `_e64` encoding, not `_e32`
            syntax/operand <-v1> this operand takes no `-` or `|x|`
            syntax/operand <vcc -> vcc_lo> in wave32 this operand is `vcc_lo`, not `vcc`
            syntax/operand <0x10000> expected a 16-bit number, found 65536
            syntax/operand <65520.0> this constant does not fit the operand
            syntax/operand <later> expected a constant, found a symbol without a value
            syntax/operand <later+4> a branch takes a plain label or a known number
            syntax/operand <64> vmcnt must be 0 to 63, not 64
            syntax/operand <va_vdst -> depctr_va_vdst> expected depctr_hold_cnt, depctr_sa_sdst, depctr_va_vdst, depctr_va_sdst, depctr_va_ssrc, depctr_va_vcc or depctr_vm_vsrc
            syntax/operand <HW_REG_MOED -> HW_REG_MODE> gfx900 has no `HW_REG_MOED`; did you mean `HW_REG_MODE`?
            syntax/operand <v[0:1]> with this `dmask`, `d16` and `tfe` the data takes 1 register
            syntax/operand <v0> with this `dim` and `a16` the address takes 3 registers
            syntax/operand <a[2:17]> a[2:17] must be the destination, or clear of it
        "#]],
    );
}

#[test]
fn registers() {
    check(
        "gfx900 s_mov_b32 s102, 0 => s_mov_b32 s101, 0
         gfx900 s_load_dwordx4 s[2:5], s[0:1], 0 => s_load_dwordx4 s[4:7], s[0:1], 0
         gfx90a v_add_f64 v[1:2], v[2:3], v[4:5] => v_add_f64 v[0:1], v[2:3], v[4:5]
         gfx900 s_mov_b64 [s0, s2], 0 => s_mov_b64 [s0, s1], 0
         gfx900 v_mov_b32 v[1:0], 0 => v_mov_b32 v[1:1], 0
         gfx900 v_mov_b32 v[0:0x7fffffffffffffff], 0 => v_mov_b32 v[0:0], 0
         gfx900 s_mov_b32 null, 0 => s_mov_b32 m0, 0",
        expect![[r#"
            syntax/register <s102> s102 is out of range: gfx900 has s0 to s101
            syntax/register <s[2:5]> s[2:5] must start at a multiple of 4
            syntax/register <v[1:2]> v[1:2] must start at an even register on gfx90a
            syntax/register <s2> the registers of a list must be consecutive
            syntax/register <v[1:0]> the range v[1:0] runs backwards
            syntax/register <v[0:0x7fffffffffffffff]> v9223372036854775807 is out of range: gfx900 has v0 to v255
            syntax/register <null> gfx900 has no `null`
        "#]],
    );
}

#[test]
fn modifiers() {
    check(
        "gfx900 buffer_load_dword v0, v1, s[0:3], 0 ofen => buffer_load_dword v0, v1, s[0:3], 0 offen
         gfx900 buffer_load_dword v0, v1, s[0:3], 0 => buffer_load_dword v0, off, s[0:3], 0
         gfx900 buffer_load_dword v0, off, s[0:3], 0 glc offset:4 => buffer_load_dword v0, off, s[0:3], 0 offset:4 glc
         gfx942 global_load_dword v0, v[0:1], off glc => s_load_dword s0, s[0:1], 0 glc
         gfx942 global_atomic_add v0, v[0:1], v2, off => global_atomic_add v0, v[0:1], v2, off sc0
         gfx1010 global_load_dword v0, v[0:1], off offset:2048 => global_load_dword v0, v[0:1], off offset:-2048
         gfx900 s_buffer_load_dword s0, s[0:3], -4 => s_load_dword s0, s[0:1], -4
         gfx1200 global_store_b32 v[0:1], v2, off th:TH_LOAD_NT => global_store_b32 v[0:1], v2, off th:TH_STORE_NT
         gfx900 ds_read2_b32 v[0:1], v1 offset:4 => ds_read2_b32 v[0:1], v1 offset1:4
         gfx900 v_mov_b32 v0, v1 row_shr:16 => v_mov_b32 v0, v1 row_shr:15
         gfx1100 v_add_f16_e64 v0.l, v1.l, v2.l op_sel:[1,0,0] => v_add_f16_e64 v0.l, v1.h, v2.l op_sel:[1,0,0]",
        expect![[r#"
            syntax/modifier <ofen -> offen> unknown modifier `ofen`; did you mean `offen`?
            syntax/modifier <buffer_load_dword v0, v1, s[0:3], 0> with these operands, `buffer_load_dword` needs `idxen` or `offen`
            syntax/modifier <offset:4> `offset` must come before `glc`
            syntax/modifier <glc> `global_load_dword` has no `glc` on gfx942; it takes `sc0`, `nt` or `sc1`
            syntax/modifier <global_atomic_add> an atomic with a destination needs `sc0`
            syntax/modifier <offset:2048> the offset must be -2048 to 2047 on gfx1010, not 2048
            syntax/modifier <-4> the offset must be 0 to 1048575 on gfx900, not -4
            syntax/modifier <th:TH_LOAD_NT> this instruction takes hints that start with `TH_STORE`
            syntax/modifier <offset:4> `ds_read2_b32` takes no `offset` on gfx900
            syntax/modifier <16> row_shr must be 1 to 15, not 16
            syntax/modifier <op_sel:[1,0,0]> `op_sel` contradicts v1.l
        "#]],
    );
}

#[test]
fn scalar_values() {
    check(
        "gfx900 v_fma_f32 v0, s0, s1, v1 => v_fma_f32 v0, s0, s0, 1.0
         gfx900 v_cndmask_b32 v0, s0, v1, vcc => v_cndmask_b32 v0, 0, v1, vcc
         gfx1010 v_fma_f32 v0, s0, s1, 100 => v_fma_f32 v0, s0, null, 100
         gfx1200 v_lshlrev_b64 v[0:1], s0, s[2:3] => v_lshlrev_b64 v[0:1], v0, s[2:3]
         gfx900 v_fma_f32 v0, v1, v2, 3.0 => v_fma_f32 v0, v1, v2, 4.0
         gfx900 s_add_u32 s0, 100, 200 => s_add_u32 s0, -100, 0xffffff9c
         gfx900 buffer_load_dword v0, off, s[0:3], 65 => buffer_load_dword v0, off, s[0:3], 64",
        expect![[r#"
            syntax/constant-bus <s1> this reads s0 and s1, but the constant bus carries one scalar value
            syntax/constant-bus <s0> this reads vcc and s0, but the constant bus carries one scalar value
            syntax/constant-bus <100> this reads s0 and s1 and a literal, but the constant bus carries two scalar values
            syntax/constant-bus <s[2:3]> this reads s0 and s[2:3], but the constant bus carries one scalar value
            syntax/literal <3.0> on gfx900, this encoding takes no literal: put the value in a register
            syntax/literal <200> an instruction holds only one literal
            syntax/literal <65> this needs a literal, but the operand takes an SGPR or an inline constant
        "#]],
    );
}

#[test]
fn a_wrong_statement_still_has_the_effects_that_are_clear() {
    let meant = |text| lower(target("gfx900"), text).unwrap_err().instruction.map(|it| show(&it));
    let right = |text| Some(show(&lower(target("gfx900"), text).unwrap()));
    assert_eq!(meant("s_waitcn vmcnt(1)"), right("s_waitcnt vmcnt(1)"));
    assert_eq!(meant("s_waitcnt vmcnt(99)"), right("s_waitcnt 0"));
    assert_eq!(meant("ds_read_b32 v0, v1 glc"), right("ds_read_b32 v0, v1"));
    assert!(meant("ds_read_b64 v0, v1").unwrap().contains("vdst:=v0 addr:v1"));
    assert_eq!(meant("ds_read_b32 v0"), None);
}
