use expect_test::{Expect, expect};

use super::hover;
use crate::testing::{Fixture, asm, mir};

fn shown(fixture: &Fixture) -> String {
    hover(fixture.document(), fixture.cursor)
        .map_or(String::new(), |it| it.page.render(true) + "\n")
}

fn check(fixture: Fixture, expected: Expect) {
    expected.assert_eq(&shown(&fixture));
}

const LOADS: &str = "global_load_dword v1, v0, s[0:1]\nglobal_load_dword v2, v0, s[0:1] offset:4\n";

#[test]
fn a_consumer_names_the_counter_that_it_lacks() {
    check(
        asm("gfx1030", &format!("{LOADS}§v_readfirstlane_b32 s2, v1")),
        expect![[r#"
            **Missing before it**
            - Needs vmcnt(1) for `v1` after `global_load_dword` at line 1; has no such wait. An instruction reads a register that a load has yet to write.

            ```amdgpu-asm
            v_readfirstlane_b32 vdst, src0
            ```

            Copies the first active lane of a VGPR to an SGPR.

            `vdst`: an SGPR; `src0`: a VGPR

            On gfx1030: 4 bytes, latency 5 in LLVM's model.
        "#]],
    );
}

#[test]
fn a_result_in_mir_names_what_its_statement_lacks() {
    let text = "$vgpr1 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec\n§$vgpr2 = V_MOV_B32_e32 $vgpr1, implicit $exec";
    let fixture = mir("gfx942", text);
    assert!(shown(&fixture).contains("lgkmcnt(0)"));
    let found = &fixture.document().snapshot.diagnostics;
    assert!(found.iter().any(|it| it.message.contains("reads $vgpr1, which")), "{found:?}");
}

#[test]
fn an_alu_wait_is_shown_with_its_instruction() {
    let hover = shown(&asm("gfx1010", "global_load_dword v1, v0, s[0:1]\n§s_mov_b32 s0, 0"));
    assert!(hover.contains("Needs vm_vsrc(0) in s_waitcnt_depctr"), "{hover}");
}

#[test]
fn a_consumer_counts_wait_states() {
    let text = |nop| format!("v_readfirstlane_b32 s0, v0\ns_nop {nop}\n§v_readlane_b32 s1, v1, s0");
    check(
        asm("gfx900", &text(1)),
        expect![[r#"
            **Missing before it**
            - Needs 4 wait states for `s0` after `v_readfirstlane_b32` at line 1; has 2. `v_readlane` or `v_writelane` takes its lane number from an SGPR that a VALU has just written.

            ```amdgpu-asm
            v_readlane_b32 vdst, src0, src1
            ```

            Copies a chosen lane of a VGPR to an SGPR, whether or not it is active.

            `vdst`: an SGPR; `src0`: a VGPR; `src1`: an SGPR or an inline constant

            On gfx900: 8 bytes, latency 1 in LLVM's model.

            **Needed after it**
            - 5 wait states before a vector memory instruction that reads it
            - 4 wait states before `v_readlane` or `v_writelane` that selects a lane with it
        "#]],
    );
    assert!(shown(&asm("gfx900", &text(3))).contains("**Satisfied**\n- Needs 4 wait states"));
}

#[test]
fn a_producer_lists_its_consumers() {
    check(
        asm("gfx942", "v_mfma_f32_16x16x4_f32§ a[0:3], v0, v1, 0\nds_write_b128 v0, v[4:7]"),
        expect![[r#"
            ```amdgpu-asm
            v_mfma_f32_16x16x4_f32 vdst, src0, src1, src2 [cbsz:n] [abid:n] [blgp:n]
            ```

            Multiplies a 16×4 by a 4×16 matrix of 32-bit floats, and adds a matrix of 32-bit floats.

            `vdst`: 4 AGPRs; `src0`, `src1`: a VGPR or an AGPR; `src2`: 4 AGPRs or an inline constant

            On gfx942: 8 bytes, 8 passes, latency 8 in LLVM's model.

            **Needed after it**
            - 10 wait states before an instruction that reads or overwrites the result, or an MFMA that reads it as A or B
            - 8 wait states before a call or return

            **Peak pressure: 6 VGPRs, 4 AGPRs**
            - 8 waves, the most that the processor runs
            - Live: `v[0:1]`, `v[4:7]`, `a[0:3]`
            - Free: `v[2:3]`
        "#]],
    );
}

#[test]
fn a_wait_shows_the_queue_and_what_it_protects() {
    check(
        asm("gfx1030", &format!("{LOADS}s_waitcnt vm§cnt(1)\nv_mov_b32 v3, v1")),
        expect![[r#"
        ```amdgpu-asm
        s_waitcnt vmcnt(1)
        ```

        Waits until the counters of pending memory operations and exports fall to these counts.

        On gfx1030: 4 bytes.

        **In flight on vmcnt**
        - `vmcnt(1)` releases `global_load_dword` at line 1, `v1`: done here
        - `vmcnt(0)` releases `global_load_dword` at line 2, `v2`: stays in flight

        **Protects**
        - `v_mov_b32` at line 4, which waits for `v1` after `global_load_dword` at line 1
    "#]],
    );
}

#[test]
fn a_nop_shows_what_it_protects() {
    let text = "$sgpr0 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec\nS_NOP §3\n$sgpr1 = V_READLANE_B32 $vgpr1, $sgpr0";
    check(
        mir("gfx900", text),
        expect![[r#"
        ```llvm-mir
        S_NOP simm16
        ```

        Does nothing for one more wait state than its count.

        On gfx900: 4 bytes.

        Gives 4 wait states.

        **Protects**
        - `V_READLANE_B32` at line 7, which waits for `$sgpr0` after `V_READFIRSTLANE_B32` at line 5
    "#]],
    );
}

#[test]
fn packed_immediates_are_decoded() {
    for (fixture, fields) in [
        (mir("gfx900", "S_WAITCNT §3952"), "S_WAITCNT vmcnt(0)\n"),
        (mir("gfx1010", "S_WAITCNT_DEPCTR §65507"), "vm_vsrc(0)\n"),
        (asm("gfx1100", "s_delay_alu §0x491"), "instid0(VALU_DEP_1) | instskip(NEXT)"),
        (asm("gfx900", "§s_setreg_imm32_b32 0xf801, 7"), "hwreg(HW_REG_MODE)"),
        (asm("gfx900", ".long §0x7e020302"), "v_mov_b32 v1, v2\n"),
    ] {
        assert!(shown(&fixture).contains(fields), "{}", shown(&fixture));
    }
}

#[test]
fn a_register_shows_aliases_writers_and_whether_it_is_pending() {
    let text = "x = 1\nds_read_b32 v[x], v0\ns_cbranch_scc0 join\ns_waitcnt 0\nv_mov_b32 v1, 0\njoin: v_mov_b32 v2, §v1";
    check(
        asm("gfx942", text),
        expect![[r#"
            **Missing before it**
            - Needs lgkmcnt(0) for `v1` after `ds_read_b32` at line 2; has no such wait. An instruction reads a register that a load has yet to write.

            `v1`: 1 VGPR, also written `v[x]`

            **Value before this line from**
            - `ds_read_b32` at line 2
            - `v_mov_b32` at line 5

            **Pending**
            - Written by `ds_read_b32` at line 2, until `lgkmcnt(0)`
        "#]],
    );
}

#[test]
fn a_virtual_register_shows_its_definition() {
    check(
        mir("gfx942", "%1:vreg_64 = IMPLICIT_DEF\n%10:vgpr_32 = COPY %§1.sub0"),
        expect![[r#"
            `%1`: 2 VGPRs, 1 use, last at line 6

            ```llvm-mir
            %1:vreg_64 = IMPLICIT_DEF  ; line 5
            ```
        "#]],
    );
}

#[test]
fn a_symbol_has_the_value_of_its_line() {
    check(
        asm("gfx942", "n = 4\nn = n * 8\ns_mov_b32 s0, §n\nn = 0"),
        expect![[r#"
            ```amdgpu-asm
            n = 32  // 0x20
            ```

            Set at line 2: `n = n * 8`
        "#]],
    );
}

#[test]
fn a_macro_call_shows_its_expansion_and_what_that_lacks() {
    check(
        asm("gfx942", ".include \"common.inc\"\nds_read_b32 v3, v0\n§clear 1 + 2"),
        expect![[r#"
            **Missing before it**
            - Needs lgkmcnt(0) for `v3` after `ds_read_b32` at line 2; has no such wait. An instruction overwrites a register that a load has yet to write, so the load's value can land last.

            ```amdgpu-asm
            .macro clear to
            ```

            Defined at line 2 of `common.inc`. Here it gives 1 instruction:

            ```amdgpu-asm
            v_mov_b32 v3, 16
            ```
        "#]],
    );
}

#[test]
fn a_near_pair_shows_what_blocks_it() {
    let shown = shown(&asm("gfx1100", "§v_sub_f32 v0, v4, v5\nv_lshlrev_b32 v2, v8, v9"));
    assert!(shown.contains("**VOPD**\n- Not with `v_lshlrev_b32` at line 2: "), "{shown}");
}

#[test]
fn only_the_peak_lists_live_and_free_registers() {
    let text = "ds_read_b64 v[4:5], v0\ns_waitcnt 0\nds_write_b64 v0, v[4:5]\ns_endpgm";
    let at_peak = shown(&asm("gfx942", &format!("§{text}")));
    expect![[r#"
        **Peak pressure: 3 VGPRs**
        - 8 waves, the most that the processor runs
        - Live: `v0`, `v[4:5]`
        - Free: `v[1:3]`
    "#]]
    .assert_eq(&at_peak[at_peak.find("**Peak").unwrap()..]);
    assert!(!shown(&asm("gfx942", &format!("{text}§"))).contains("Peak"));
}

#[test]
fn an_instruction_is_described_without_a_target_or_on_the_wrong_one() {
    check(
        asm("gfx900", "§V_MFMA_F32_16X16X32_F16 a[0:3]"),
        expect![[r#"
        ```amdgpu-asm
        v_mfma_f32_16x16x32_f16
        ```

        Multiplies a 16×32 by a 32×16 matrix of 16-bit floats, and adds a matrix of 32-bit floats.

        Exists on gfx950.
    "#]],
    );
    assert!(shown(&asm("", "§s_endpgm")).contains("Exists on gfx600"));
}

#[test]
fn comments_and_blank_space_have_no_hover() {
    for text in ["s_nop 0 ; s_§nop", "/*\n§s_nop 0\n*/", "s_nop 0\n §", "§  s_nop 0"] {
        assert_eq!(shown(&asm("gfx942", text)), "", "{text}");
    }
}
