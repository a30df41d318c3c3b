use amdgpu_resources::{Counts, Occupancy, Summary, vgpr_steps};
use expect_test::expect;

use crate::{function, kernel};

#[test]
fn occupancy_names_its_limit_and_the_next_step() {
    let cases = [
        ("gfx908", "", 0, [72, 0, 0]),
        ("gfx908", "", 0, [24, 72, 0]),
        ("gfx90a", "", 0, [61, 8, 0]),
        ("gfx900", "", 0, [24, 0, 0]),
        ("gfx900", "", 0, [0, 0, 80]),
        ("gfx900:xnack-", "", 0, [0, 0, 80]),
        ("gfx700", "", 0, [28, 0, 50]),
        ("gfx900", r#""amdgpu-flat-work-group-size"="1024,1024""#, 0, [0, 0, 0]),
        ("gfx942", r#""amdgpu-flat-work-group-size"="256,256""#, 20480, [0, 0, 0]),
        ("gfx950", r#""amdgpu-flat-work-group-size"="256,256""#, 20480, [0, 0, 0]),
        ("gfx1010", "", 0, [128, 0, 106]),
        ("gfx1030", "", 0, [65, 0, 0]),
        ("gfx1100", "", 0, [97, 0, 0]),
        ("gfx1100", r#""target-features"="+wavefrontsize64""#, 0, [97, 0, 0]),
        (
            "gfx1100",
            r#""amdgpu-flat-work-group-size"="64,64" "target-features"="+cumode""#,
            32768,
            [0, 0, 0],
        ),
        ("gfx1250", "", 0, [1000, 0, 0]),
    ];
    let sentences = cases.map(|(target, attributes, lds, [vgprs, agprs, sgprs])| {
        let text = format!("--- |\n  define void @f() {attributes} {{\n...\n---\nname: f\nldsSize: {lds}\nbody: |\n");
        format!("{target}: {}\n", Occupancy::of(&function(&text, target), Counts { vgprs, agprs, sgprs }))
    });
    expect![[r#"
        gfx908: 3 waves, limited by 72 VGPRs; 64 gives 4
        gfx908: 3 waves, limited by 72 VGPRs; 64 gives 4
        gfx90a: 7 waves, limited by 72 VGPRs; 64 gives 8
        gfx900: 10 waves, the most that the processor runs
        gfx900: 9 waves, limited by 84 SGPRs; 80 gives 10
        gfx900:xnack-: 10 waves, the most that the processor runs
        gfx700: 9 waves, limited by 28 VGPRs and 50 SGPRs; 24 and 48 give 10
        gfx900: 8 waves, limited by workgroups of 1024
        gfx942: 3 waves, limited by 20480 bytes of LDS; 16384 gives 4
        gfx950: 8 waves, the most that the processor runs
        gfx1010: 8 waves, limited by 128 VGPRs; 112 gives 9
        gfx1030: 12 waves, limited by 65 VGPRs; 64 gives 16
        gfx1100: 12 waves, limited by 97 VGPRs; 96 gives 16
        gfx1100: 7 waves, limited by 97 VGPRs; 96 gives 8
        gfx1100: 2 waves, limited by 32768 bytes of LDS; 21845 gives 3
        gfx1250: 1 wave, limited by 1000 VGPRs; 512 gives 2
    "#]]
    .assert_eq(&sentences.concat());
}

#[test]
fn a_descriptor_decides_what_is_set_aside() {
    let sentence = |directives| {
        Summary::of(&function(&kernel("v_nop", directives), "gfx803")).occupancy.to_string()
    };
    assert_eq!(
        sentence("next_free_vgpr 65, next_free_sgpr 0"),
        "3 waves, limited by 65 VGPRs; 64 gives 4"
    );
    assert_eq!(
        sentence("next_free_vgpr 1, next_free_sgpr 78"),
        "9 waves, limited by 84 SGPRs; 80 gives 10"
    );
    assert!(
        sentence("next_free_vgpr 1, next_free_sgpr 78, reserve_flat_scratch 0")
            .starts_with("10 waves")
    );
}

#[test]
fn steps_end_at_the_last_register_that_code_can_name() {
    let steps = vgpr_steps(&function("s_endpgm", "gfx1100"));
    let steps: Vec<_> = steps.iter().map(|step| (step.vgprs, step.waves)).collect();
    assert_eq!(
        steps,
        [(96, 16), (120, 12), (144, 10), (168, 9), (192, 8), (216, 7), (240, 6), (256, 5)]
    );
}

#[test]
fn a_summary_counts_each_instruction_once() {
    let code = "v_dual_mov_b32 v0, 1 :: v_dual_mov_b32 v1, 2\ns_nop 3\nv_nop\ns_mov_b32 s4, 100\nds_load_b32 v2, v0";
    let summary = Summary::of(&function(code, "gfx1100"));
    assert_eq!((summary.instructions, summary.code_bytes), (5, 32));
    assert_eq!((summary.vopd_pairs, summary.nop_wait_states), (1, 5));
    assert_eq!(
        (summary.mix.valu, summary.mix.wait, summary.mix.salu, summary.mix.lds),
        (1, 2, 1, 1)
    );
    assert_eq!(summary.registers, Counts { vgprs: 3, agprs: 0, sgprs: 5 });
}
