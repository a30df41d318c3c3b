use amdgpu_program::Marks;

use super::{Folder, code, findings, lower, lower_with, on};

fn decoded(target: &str, text: &str) -> String {
    let lowered = lower_with(text, &on(target), &Folder(&[]));
    [code(&lowered)].into_iter().chain(findings(&lowered)).collect::<Vec<_>>().join(" | ")
}

#[test]
fn an_instruction_may_span_lines_and_macros() {
    let text = ".macro word a\n.long \\a\n.endm\n.long 0xbf800001, 0xbe8000ff\n.set n, 0x1234\n\
                word n\n.long -1\ns_endpgm";
    let lowered = lower(text);
    assert_eq!(code(&lowered), "s_nop 1; s_mov_b32 s0, 0x1234; s_endpgm");
    assert_eq!(findings(&lowered), ["7 coverage/data-in-code"]);
    let marks = |at: usize| lowered.program.functions[0].statements[at].marks;
    assert!(marks(1).contains(Marks::DECODED | Marks::OFF_LINE));
    assert!(marks(2).contains(Marks::AFTER_GAP));
}

#[test]
fn an_instruction_that_is_cut_short_is_reported() {
    for end in ["", "\ns_nop 0", "\na: .long 0xbf800000", "\n.p2align 4\n.long 0xbf800000"] {
        let found = findings(&lower(&format!("s_nop 0\n.long 0xbe8000ff{end}")));
        assert_eq!(found, ["2 coverage/data-in-code"], "{end}");
    }
}

#[test]
fn a_known_line_may_be_the_literal_of_the_line_above() {
    let text = ".long 0xbf800001\n.long 0xbe8000ff\n.long 0xbf800001\n.long 0xbf800001";
    assert_eq!(decoded("gfx900", text), "s_nop 1; s_mov_b32 s0, 0xbf800001; s_nop 1");
}

#[test]
fn a_line_follows_its_symbols() {
    let text = "n = 0\n.rept 2\n.long 0xbf800000 + n\nn = n + 1\n.endr";
    assert_eq!(decoded("gfx900", text), "s_nop 0; s_nop 1");
}

#[test]
fn words_mean_what_they_do_on_the_target() {
    let cases = [
        ("gfx700", "0xbe800368"),
        ("gfx900", "0xbe80007c"),
        ("gfx1100", "0xbe80007c"),
        ("gfx942", "0xdbfe0010, 0x08000001"),
        ("gfx900", "0xdc509ff8, 0x017f0002"),
        ("gfx900", "0xd2850000, 0x00020501"),
        ("gfx950", "0xd3ac0000, 0x00020b04, 0xd3ad0c00, 0x84021908"),
        ("gfx1100", "0x64020583"),
        ("gfx1100", "0xc8060501, 0x00000703"),
        ("gfx1200", "0xd3800000, 0x00000000, 0x00000001"),
        ("gfx900", "0xbe800109"),
        ("gfx1030", "0xf0000f08, 0x00000402"),
        ("gfx900", "0x7c8404f9, 0x06060001"),
    ];
    let all = cases.map(|(target, words)| decoded(target, &format!(".long {words}")) + "\n");
    expect_test::expect![[r#"
        s_mov_b32 s0, flat_scratch_lo
        s_mov_b32 s0, m0
        s_mov_b32 s0, null
        ds_read_b128 a[8:11], v1 offset:16
        global_load_dword v1, v[2:3], off offset:-8
        v_mul_lo_u32 v0, v1, v2
        v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[8:11], v[12:15], v[0:3], v4, v5 op_sel_hi:[0,0,0,0] cbsz:4 blgp:4
        v_add_f16 v1.l, v3.h, v2.l
        v_dual_fmac_f32 v0, v1, v2 :: v_dual_mul_f32 v1, v3, v3
        image_load v[0:2], v1, s[0:7] dmask:14 dim:1D
        s_mov_b64 s[0:1], s[8:9]
        image_load v[4:7], v[2:3], s[0:7] dmask:15 dim:2D
        v_cmp_eq_f32_sdwa vcc, v1, v2
    "#]]
    .assert_eq(&all.concat());
}
