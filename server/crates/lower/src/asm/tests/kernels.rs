//! Functions, their targets and what they declare.

use amdgpu_isa::WaveSize;
use amdgpu_program::Convention;

use super::*;

fn names(text: &str) -> Vec<String> {
    lower(text).program.functions.iter().map(|function| function.name.to_string()).collect()
}

fn target(text: &str, options: &Options) -> Option<(String, u32)> {
    let target = lower_with(text, options, &Folder(&[])).target?;
    Some((target.to_string(), target.wave_size.lanes()))
}

#[test]
fn symbols_start_functions() {
    assert_eq!(
        names(".type a,@function\na: s_nop 0\n.type b,@function\nb: s_endpgm\nc: s_endpgm"),
        ["a", "b"]
    );
    assert_eq!(names("a: s_nop 0\nloop: s_branch loop\nb: s_endpgm"), ["a", "b"]);
    assert_eq!(names("a: s_cbranch_scc0 c\ns_endpgm\nb: s_nop 0\nc: s_endpgm"), ["a"]);
    assert_eq!(names("s_nop 0\na: s_endpgm"), ["(unnamed)"]);
}

#[test]
fn only_a_return_through_the_link_register_makes_a_callable() {
    let convention = |text| lower(text).program.functions[0].convention;
    assert_eq!(convention("f: s_setpc_b64 s[30:31]"), Convention::Callable);
    assert_eq!(convention("f: s_swappc_b64 s[30:31], s[4:5]\ns_endpgm"), Convention::Kernel);
}

#[test]
fn the_target_comes_from_options_then_the_file() {
    let named = ".amdgcn_target \"amdgcn-amd-amdhsa-unknown-gfx90a:sramecc+:xnack-\"";
    let (none, is) = (Options::default(), |name: &str, lanes| Some((name.to_owned(), lanes)));
    assert_eq!(target("s_endpgm", &none), None);
    assert_eq!(target(named, &on("gfx900")), is("gfx90a:xnack-", 64));
    assert_eq!(
        target(named, &Options { target: "gfx1100".parse().ok(), ..none.clone() }).unwrap().1,
        32
    );
    assert_eq!(
        target("// RUN: llvm-mc -mcpu=gfx1030 -mattr=+wavefrontsize64", &none),
        is("gfx1030", 64)
    );
    assert_eq!(target(".hsa_code_object_isa 9,0,6,\"AMD\",\"AMDGPU\"", &none), is("gfx906", 64));
    assert_eq!(target("; .amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"", &none), None);
}

#[test]
fn a_later_descriptor_sets_the_wave_size() {
    let text = "k: v_cmp_eq_u32 vcc, v0, v1\n.amdhsa_kernel k\n.amdhsa_wavefront_size32 1-1\n.end_amdhsa_kernel";
    let lowered = lower_with(text, &on("gfx1100"), &Folder(&[]));
    assert_eq!((lowered.target.unwrap().wave_size, findings(&lowered)), (WaveSize::Wave64, vec![]));
}

#[test]
fn descriptors_and_metadata_declare_resources() {
    let lowered = lower(
        "k: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr max(k.used, 1)\n\
         .amdhsa_reserve_vcc 0\n.end_amdhsa_kernel\n.set k.used, 12\n\
         .amdgpu_metadata\n---\namdhsa.kernels:\n  - .symbol: other.kd\n    .max_flat_workgroup_size: 64\n  \
         - .args:\n      - .size: 8\n    .reqd_workgroup_size:\n      - 16\n      - 8\n      - 1\n    \
         .symbol: 'k.kd'\namdhsa.version:\n  - 1\n...\n.end_amdgpu_metadata",
    );
    let resources = &lowered.program.functions[0].resources;
    assert_eq!(findings(&lowered), [""; 0]);
    assert_eq!(resources.next_free_vgpr.map(|it| (it.value, it.origin.line)), Some((12, 3)));
    assert_eq!(
        (resources.reserve_vcc, resources.workgroup_size.clone()),
        (Some(false), Some(128..=128))
    );
}

#[test]
fn code_object_v2_declares_them_too() {
    let text = ".amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\nworkitem_vgpr_count = 2*4\n.end_amd_kernel_code_t\ns_endpgm";
    assert_eq!(lower(text).program.functions[0].resources.next_free_vgpr.unwrap().value, 8);
}

#[test]
fn inline_assembly_points_to_its_source() {
    let lowered = lower(
        "k:\n.file 1 \"dir\" \"k.hip\"\n.loc 1 12 3\ns_nop 0\n;;#ASMSTART\ns_nop 1\n;;#ASMEND\ns_nop 2",
    );
    let sources =
        lowered.program.functions[0].statements.iter().map(|it| lowered.inline_source(it.origin));
    let messages: Vec<_> = sources.map(|source| source.map(|it| it.message)).collect();
    assert_eq!(messages, [None, Some("this inline assembly comes from k.hip:12".into()), None]);
}

#[test]
fn a_marker_within_a_block_comment_starts_no_inline_assembly() {
    let lowered = lower("/*\n;;#ASMSTART\n*/\ns_nop 0\n/*\n*/ ;;#ASMSTART\ns_nop 1");
    let statements = lowered.program.functions[0].statements.iter();
    let inline = statements.map(|it| it.marks.contains(amdgpu_program::Marks::INLINE_ASSEMBLY));
    assert_eq!(Vec::from_iter(inline), [false, true]);
}

#[test]
fn banks_follow_the_control_flow() {
    let text = "s_set_vgpr_msb 0x49\ns_branch a\ns_set_vgpr_msb 0\na: v_fmac_f32 v1, v2, v3";
    let lowered = lower_with(text, &on("gfx1250"), &Folder(&[]));
    let last = &lowered.program.functions[0].statements[3].instruction;
    let vgprs: Vec<_> = last.reads().filter(|it| it.is_vector()).map(|it| it.index()).collect();
    assert_eq!((vgprs, last.writes().next().unwrap().index()), (vec![258, 515, 257], 257));
    assert!(code(&lowered).ends_with("v1, v2, v3"));
}
