use amdgpu_resources::{Counts, Pressure, live_at};

use crate::function;

/// A comment gives the VGPRs that are live at its statement.
fn check(text: &str) {
    let function = function(text, "gfx900");
    let lines: Vec<_> = text.lines().collect();
    let mut checked = 0;
    for (statement, live) in function.statements.iter().zip(Pressure::of(&function).at) {
        let line = lines[statement.origin.line as usize];
        if let Some((_, expected)) = line.split_once("; ") {
            assert_eq!(live.vgprs.to_string(), expected, "{line}");
            checked += 1;
        }
    }
    assert_eq!(checked, text.matches("; ").count());
}

#[test]
fn a_register_lives_from_its_write_to_its_last_read() {
    check(
        "v_mov_b32 v1, 0 ; 2
         v_mov_b32 v9, 0 ; 3
         v_add_f32 v2, v0, v1 ; 2
         s_nop 0 ; 1
         v_mov_b32 v1, v2 ; 1
         s_endpgm ; 0",
    );
}

#[test]
fn a_loop_keeps_what_its_next_round_reads() {
    check(
        "v_mov_b32 v1, 0
         again:
         v_mov_b32 v2, v1 ; 2
         s_cbranch_scc0 again ; 1
         s_nop 0 ; 0
         s_endpgm",
    );
}

#[test]
fn a_write_under_a_partial_mask_keeps_the_old_value() {
    check(
        "v_mov_b32 v1, 0
         s_and_saveexec_b64 s[0:1], vcc ; 1
         v_mov_b32 v1, 1
         s_or_b64 exec, exec, s[0:1]
         v_mov_b32 v2, v1
         s_nop 0 ; 0
         v_mov_b32 v1, 2
         v_mov_b32 v2, v1
         s_endpgm",
    );
}

#[test]
fn a_write_ends_the_old_value_for_reads_under_the_same_mask_or_a_narrower_one() {
    check(
        "v_mov_b32 v1, 0
         s_and_saveexec_b64 s[0:1], vcc ; 0
         v_mov_b32 v1, 1
         s_and_saveexec_b64 s[2:3], vcc ; 1
         v_mov_b32 v2, v1
         s_or_b64 exec, exec, s[2:3]
         v_mov_b32 v2, v1
         s_or_b64 exec, exec, s[0:1] ; 0
         s_endpgm",
    );
}

#[test]
fn the_other_arm_of_a_branch_reads_the_old_value() {
    check(
        "v_mov_b32 v1, 0
         s_and_saveexec_b64 s[0:1], vcc ; 1
         s_xor_b64 s[0:1], exec, s[0:1]
         v_mov_b32 v1, 1
         s_andn2_saveexec_b64 s[0:1], s[0:1]
         v_mov_b32 v2, v1
         s_or_b64 exec, exec, s[0:1] ; 0
         s_endpgm",
    );
}

#[test]
fn a_first_write_under_a_partial_mask_has_no_old_value_to_keep() {
    check(
        "s_and_saveexec_b64 s[0:1], vcc ; 0
         v_mov_b32 v1, 1 ; 1
         s_mov_b64 exec, s[0:1]
         v_mov_b32 v2, v1
         s_endpgm",
    );
}

#[test]
fn virtual_registers_live_by_lane() {
    check(
        "---
         undef %0.sub1:vreg_128 = IMPLICIT_DEF ; 1
         %0.sub2_sub3 = IMPLICIT_DEF ; 3
         S_NOP 0, implicit %0, implicit undef %1:vreg_512 ; 3
         early-clobber %2:vreg_64 = COPY %0.sub2_sub3 ; 4
         undef %3.hi16:vgpr_32 = COPY %2.lo16 ; 1
         %4:_(<3 x s32>) = G_IMPLICIT_DEF ; 4
         S_ENDPGM 0, implicit %3 ; 1",
    );
}

#[test]
fn a_phi_reads_each_source_at_the_end_of_its_block() {
    check(
        "---
         bb.0:
           %0:vreg_64 = IMPLICIT_DEF
         bb.5:
           %1:vreg_64 = PHI %0, %bb.0, %2, %bb.5 ; 2
           S_NOP 0, implicit %1
           S_NOP 0 ; 0
           %2:vreg_64 = IMPLICIT_DEF
           S_CBRANCH_SCC0 %bb.5, implicit $scc ; 2
         bb.2:
           S_ENDPGM 0 ; 0",
    );
}

#[test]
fn the_peak_lists_what_is_live_and_what_is_free() {
    let code = "v_mov_b32 v4, s2\nv_accvgpr_write_b32 a1, v4\nglobal_store_dword v[0:1], v4, off\ns_endpgm";
    let kernel = function(code, "gfx908");
    let pressure = Pressure::of(&kernel);
    assert_eq!(
        (pressure.peak, pressure.peak_at),
        (Counts { vgprs: 3, agprs: 1, sgprs: 1 }, Some(0))
    );
    let live = live_at(&kernel, 1);
    assert_eq!(live.registers, ["v[0:1]", "v4", "a1"]);
    assert_eq!(live.free, ["v[2:3]", "a0", "s[0:2]"]);

    let mir = "---\n%s:sreg_32 = IMPLICIT_DEF\n%1:vreg_96 = IMPLICIT_DEF\nbb.1:\nS_NOP 0\nbb.2:\nS_NOP 0, implicit %1.sub1_sub2, implicit %s";
    assert_eq!(live_at(&function(mir, "gfx908"), 2).registers, ["%1.sub1_sub2", "%s"]);
}
