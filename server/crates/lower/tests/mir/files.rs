use amdgpu_isa::{WaveSize, Xnack};
use amdgpu_lower::Options;
use amdgpu_program::{Convention, Function};

use crate::{findings, function, lower, on};

pub const FILE: &str = r#"# RUN: llc -mcpu=gfx1100 -mattr=+wavefrontsize64 \
# RUN:   -run-pass post-RA-hazard-rec %s
--- |
  define amdgpu_kernel void @kernel(ptr %p) #0 {
    %x = load i32, ptr %p
    ret void
  }
  define amdgpu_ps void @"a shader"() { ret void }
  attributes #0 = { "amdgpu-flat-work-group-size"="64,256" "target-cpu"="gfx942" "target-features"="-xnack" }
...
---
name: kernel
stack:
  - { id: 0, name: slot, size: 4,
      stack-id: default }
machineFunctionInfo:
  isEntryFunction: true
  ldsSize:         1024
  occupancy:       8 # é
body:             |
  bb.0:
    successors: %bb.1(0x40000000), %bb.2(0x40000000)
    liveins: $vgpr0
    S_CBRANCH_SCC1 %bb.2, implicit $scc

  bb.1:
    ; CHECK: S_NOP
    %0:vgpr_32 = COPY $vgpr0
  bb.2:
    S_ENDPGM 0
...
---
name: 'a shader'
body: |
  bb.0:
    S_ENDPGM 0
---
name: callable
body: |
  bb.0:
    S_NOP 0
machineFunctionInfo: { occupancy: 3 }
...
"#;

fn successors(function: &Function) -> Vec<&[usize]> {
    function.flow.blocks().iter().map(|block| &block.successors[..]).collect()
}

#[test]
fn headers_attributes_and_run_lines_describe_each_function() {
    let lowered = lower(FILE, &Options::default());
    assert_eq!(findings(FILE, &lowered), "");
    assert_eq!(lowered.run_families, ["hazard"]);
    let [kernel, shader, callable] = &lowered.program.functions[..] else { panic!() };
    assert_eq!((&*kernel.name, kernel.convention), ("kernel", Convention::Kernel));
    assert_eq!(kernel.target, "gfx942:xnack-".parse().unwrap());
    assert_eq!(kernel.resources.workgroup_size, Some(64..=256));
    assert_eq!(kernel.resources.lds_bytes.unwrap().value, 1024);
    assert_eq!(kernel.resources.occupancy.unwrap().value, 8);
    assert_eq!(successors(kernel), [&[2, 1][..], &[2], &[]]);
    assert_eq!((&*shader.name, shader.convention), ("a shader", Convention::EntryByConventionOnly));
    assert_eq!(
        (shader.target.processor.name(), shader.target.wave_size),
        ("gfx1100", WaveSize::Wave64)
    );
    assert_eq!(
        (callable.convention, callable.resources.occupancy.unwrap().value),
        (Convention::Callable, 3)
    );
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let summary = |text: &str| {
        let lowered = lower(text, &Options::default());
        let functions = lowered.program.functions.iter();
        let lines = |function: &Function| {
            function.statements.iter().map(|s| s.origin.line).collect::<Vec<_>>()
        };
        (
            lowered.findings.len(),
            functions.map(|f| (f.fingerprint(), f.name.clone(), lines(f))).collect::<Vec<_>>(),
        )
    };
    for variant in [
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', " \r"),
        format!("\u{feff}{FILE}"),
        FILE.replace("  ", "\t"),
    ] {
        assert_eq!(summary(&variant), summary(FILE));
    }
}

#[test]
fn a_file_without_indentation_is_read() {
    let text = "---\nname: f\nbody: |\nbb.0:\nsuccessors:\nliveins: $vgpr0\nS_NOP 0\nbb.1:\nS_NOP 1\n...\n";
    assert_eq!(successors(&function(text, "gfx1010")), [&[][..], &[]]);
}

#[test]
fn successors_are_inferred_as_llc_does() {
    let text = "\
bb.0:
  S_CBRANCH_SCC1 %bb.7, implicit $scc
bb.1:
  S_BRANCH %bb.0
  DBG_VALUE $vgpr0, $noreg, !1, !DIExpression()
bb.2:
bb.7:
  %0:vgpr_32 = PHI undef %0, %bb.0, undef %0, %bb.7
";
    let function = function(text, "gfx900");
    assert_eq!(successors(&function), [&[3, 1][..], &[0], &[3], &[]]);
    assert_eq!(function.instruction(3).operands()[4].immediate(), Some(3));
}

#[test]
fn a_given_target_takes_only_what_its_run_lines_agree_on() {
    let text = "\
# RUN: llc -mcpu=gfx1100 -mattr=+wavefrontsize64
# RUN: llc -mcpu=gfx1100
# RUN: llc -mcpu=gfx1010 -mattr=+wavefrontsize64,-xnack
S_NOP 0
";
    assert_eq!(function(text, "gfx1100").target.wave_size, WaveSize::Wave32);
    assert_eq!(function(text, "gfx1010").target.wave_size, WaveSize::Wave64);
    assert_eq!(function(text, "gfx1010").target.xnack, Xnack::Off);
    assert_eq!(function(text, "gfx1010:xnack+").target.xnack, Xnack::On);
}

#[test]
fn a_missing_or_unknown_target_is_not_guessed() {
    assert_eq!(lower("S_NOP 0", &Options::default()).target, None);
    let options = Options { fallback_target: on("gfx900").target, ..Options::default() };
    assert!(lower("S_NOP 0", &options).target_is_fallback);
    let unknown = lower("# RUN: llc -mcpu=gfx9420\nS_NOP 0\n---\nS_NOP 1", &options);
    let [finding] = &unknown.findings[..] else { panic!() };
    assert_eq!(finding.rule.code, "coverage/unknown-processor");
}

#[test]
fn a_dump_is_read_and_the_ir_around_it_is_not() {
    let text = "\
; *** IR Dump After Something ***
define amdgpu_kernel void @k() {
  %1 = add i32 1, 2
}
# *** IR Dump After Machine Instruction Scheduler (machine-scheduler) ***:
# Machine code for function k: NoPHIs, TracksLiveness
Frame Objects:
  fi#0: size=4, align=4, at location [SP]
Function Live Ins: $vgpr0 in %0

0B\tbb.0 (%ir-block.5):
\t  successors: %bb.1(0x80000000); %bb.1(100.00%)
16B\t  %0:vgpr_32(s32) = COPY $vgpr0
24B\t  INLINEASM &\"\" [sideeffect] [attdialect], $0:[reguse:VGPR_32], %0:vgpr_32(s32)
28B\t  BUNDLE {
30B\t  }
32B\tbb.1:
\t; predecessors: %bb.0
48B\t  S_ENDPGM 0, debug-location !7; k.c:1:2

# End machine code for function k.
";
    let function = function(text, "gfx900");
    assert_eq!(
        (&*function.name, function.convention, function.statements.len()),
        ("k", Convention::Kernel, 4)
    );
    assert_eq!(successors(&function), [&[1][..], &[]]);
}
