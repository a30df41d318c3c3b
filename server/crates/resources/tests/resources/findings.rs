use amdgpu_program::{Edit, Selection};
use amdgpu_resources::Checker;
use expect_test::expect;

use crate::{kernel, program};

/// Describes the findings, and requires that their fixes leave none.
fn check(text: &str, target: &str) -> String {
    let find = |text: &str| {
        Checker::default().check(&program(text, target), &Selection::default()).concat()
    };
    let (mut lines, mut described) =
        (text.lines().map(String::from).collect::<Vec<_>>(), String::new());
    let findings = find(text);
    for finding in &findings {
        described +=
            &format!("{:?} {}: {}\n", finding.severity, finding.rule.code, finding.message);
        for fix in &finding.fixes {
            described += &format!("  {:?}: {}\n", fix.safety, fix.title.as_deref().unwrap());
            for edit in &fix.edits {
                let Edit::Text { at, text } = edit else { panic!() };
                lines[at.line as usize]
                    .replace_range(at.span.start as usize..at.span.end as usize, text);
            }
        }
    }
    assert_eq!(
        find(&lines.join("\n")).len(),
        findings.iter().filter(|finding| finding.fixes.is_empty()).count()
    );
    described
}

#[test]
fn declarations_that_do_not_fit_the_code_are_reported() {
    let cases = [
        ("gfx900", "v_mov_b32 v8, 0", "next_free_vgpr 8, next_free_sgpr 0"),
        ("gfx900", "v_mov_b32 v7, 0", "next_free_vgpr 5, next_free_sgpr 0"),
        ("gfx908", "v_accvgpr_write_b32 a8, 0", "next_free_vgpr 8, next_free_sgpr 0"),
        (
            "gfx942",
            "v_accvgpr_write_b32 a4, 0",
            "next_free_vgpr 8, next_free_sgpr 0, accum_offset 4",
        ),
        (
            "gfx942",
            "v_accvgpr_write_b32 a3, v4",
            "next_free_vgpr 8, next_free_sgpr 0, accum_offset 4",
        ),
        ("gfx900", "s_mov_b32 s10, 0", "next_free_vgpr 1, next_free_sgpr 8"),
        ("gfx900", "s_mov_b32 s9, 0", "next_free_vgpr 1, next_free_sgpr 8"),
        ("gfx1100", "s_mov_b32 s99, 0", "next_free_vgpr 1, next_free_sgpr 8"),
        (
            "gfx942",
            "v_accvgpr_write_b32 a3, v4",
            "next_free_vgpr 512, next_free_sgpr 0, accum_offset 256",
        ),
        ("gfx900", "s_mov_b32 s9, 0", "next_free_vgpr 1, next_free_sgpr 96"),
        ("gfx900", "v_nop", "next_free_vgpr 1, next_free_sgpr 0, group_segment_fixed_size 65540"),
    ];
    expect![[r#"
        Error resource/undeclared-vgpr: v8 is beyond the 8 vector registers that the kernel declares
          Safe: Change .amdhsa_next_free_vgpr to 9
        Warning resource/undeclared-vgpr: v7 is beyond the 5 vector registers that the kernel declares; it works only because they are rounded up to 8
          Safe: Change .amdhsa_next_free_vgpr to 8
        Error resource/undeclared-vgpr: a8 is beyond the 8 vector registers that the kernel declares
          Safe: Change .amdhsa_next_free_vgpr to 9
        Error resource/undeclared-vgpr: a4 is beyond the 8 vector registers that the kernel declares, with AGPRs from 4
          Safe: Change .amdhsa_next_free_vgpr to 9
        Error resource/beyond-accum-offset: v4 is among the AGPRs, which the kernel declares to start at 4
          Safe: Change .amdhsa_next_free_vgpr to 12 and .amdhsa_accum_offset to 8
        Error resource/undeclared-sgpr: s10 is beyond the 8 SGPRs that the kernel declares
          Safe: Change .amdhsa_next_free_sgpr to 11
        Warning resource/undeclared-sgpr: s9 is beyond the 8 SGPRs that the kernel declares; it works only because they are rounded up to 10
          Safe: Change .amdhsa_next_free_sgpr to 10
        Warning resource/undeclared-sgpr: s99 is beyond the 8 SGPRs that the kernel declares; it works only because this processor gives every wave all of them
          Safe: Change .amdhsa_next_free_sgpr to 100
        Warning resource/unused-registers: 512 VGPRs are declared and 12 used, which lowers occupancy from 8 to 1
          Suggested: Change .amdhsa_next_free_vgpr to 12 and .amdhsa_accum_offset to 8
        Warning resource/unused-registers: 96 SGPRs are declared and 10 used, which lowers occupancy from 10 to 7
          Suggested: Change .amdhsa_next_free_sgpr to 10
        Error resource/too-much-lds: 65540 bytes of LDS, but a workgroup on gfx900 can have at most 65536
    "#]].assert_eq(&cases.map(|(target, code, directives)| check(&kernel(code, directives), target)).concat());
}

#[test]
fn declarations_that_cost_nothing_or_may_be_needed_are_left_alone() {
    for (code, directives) in [
        ("v_mov_b32 v7, s7", "next_free_vgpr 8, next_free_sgpr 8"),
        ("v_mov_b32 v0, 0", "next_free_vgpr 24, next_free_sgpr 74"),
        ("v_mov_b32 v0, 0", "next_free_vgpr 65, next_free_sgpr 8"),
        ("v_mov_b32 v0, 0", "next_free_vgpr 64, next_free_sgpr 8, group_segment_fixed_size 65536"),
        (";;#ASMSTART\n;;#ASMEND", "next_free_vgpr 128, next_free_sgpr 8"),
        ("s_set_gpr_idx_on s0, gpr_idx(SRC0)", "next_free_vgpr 128, next_free_sgpr 8"),
    ] {
        assert_eq!(check(&kernel(code, directives), "gfx900"), "", "{directives}");
    }
}

#[test]
fn a_stated_occupancy_must_be_within_reach() {
    let body = "%0:vreg_1024 = IMPLICIT_DEF\n%1:vreg_1024 = IMPLICIT_DEF\nS_NOP 0, implicit %0, implicit %1";
    let stating =
        |waves| check(&format!("---\nname: f\noccupancy: {waves}\nbody: |\n{body}"), "gfx908");
    expect![[r#"
        Warning resource/unmet-occupancy: occupancy 5 is stated, but the live registers allow 4 waves, limited by 64 VGPRs; 48 gives 5
          Suggested: Change occupancy to 4
    "#]].assert_eq(&stating(5));
    assert_eq!(stating(4), "");
    assert_eq!(stating(10), "", "the most that fits is what LLVM fills in");
}
