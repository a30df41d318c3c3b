//! Where fixes go, and how they are spelled.

use crate::folder::Folder;

/// Lines that start with `+` are added by `--fix`, and those that start with `-` are removed.
#[track_caller]
fn check(options: &str, patch: &str) {
    let side = |own: char, other: char| -> String {
        let lines = patch.split_inclusive('\n').filter(|line| !line.starts_with(other));
        lines.map(|line| line.strip_prefix(own).unwrap_or(line)).collect()
    };
    let output = Folder::new(&[]).pipe(&format!("check --fix - {options}"), &side('-', '+'));
    assert_eq!(output.stdout, side('+', '-'), "{}", output.stderr);
    assert_eq!(output.status, i32::from(patch.contains("; withheld")), "{}", output.stderr);
}

const CDNA: &str = "--target gfx942:xnack-";

#[test]
fn a_new_line_follows_indentation_case_and_line_endings() {
    check(
        CDNA,
        "\tGLOBAL_LOAD_DWORD\tv1, v0, s[0:1]\r\n+\tS_WAITCNT\tvmcnt(0)\r\n\tV_MOV_B32\tv2, v1 ; é\r\n\tS_ENDPGM",
    );
    check(
        CDNA,
        "ds_read_b32   v1, v0\n+s_waitcnt     lgkmcnt(0)\nv_mov_b32     v2, v1\ns_endpgm\n",
    );
}

#[test]
fn a_label_on_the_line_stays_before_the_fix() {
    check(
        CDNA,
        "
      ds_read_b32 v1, v0
-loop: v_mov_b32 v2, v1
+loop: s_waitcnt lgkmcnt(0)
+      v_mov_b32 v2, v1
      ds_read_b32 v1, v0
      s_cbranch_scc1 loop
      s_endpgm
",
    );
}

#[test]
fn a_neighbouring_wait_keeps_its_symbols_separator_and_comment() {
    check(
        CDNA,
        "
  .set NONE, 0
  ds_read_b32 v1, v0
  global_load_dword v2, v0, s[0:1]
-  s_waitcnt lgkmcnt(NONE) & vmcnt(1) ; both
+  s_waitcnt lgkmcnt(NONE) & vmcnt(0) ; both
  v_add_f32 v3, v1, v2
  ds_read_b32 v1, v0
  global_load_dword v2, v0, s[0:1]
+  s_waitcnt vmcnt(0) & lgkmcnt(0)
  v_add_f32 v3, v1, v2
  s_endpgm
",
    );
}

#[test]
fn waits_are_numbers_where_the_file_writes_numbers() {
    check(
        CDNA,
        "
  ds_read_b32 v1, v0
  s_waitcnt 0xC07F
  v_mov_b32 v2, v1
  ds_read_b32 v1, v0
+  s_waitcnt 0xC07F
  v_mov_b32 v2, v1
  s_endpgm
",
    );
}

#[test]
fn a_neighbouring_nop_grows() {
    check(
        CDNA,
        "
  v_readfirstlane_b32 s0, v0
-  s_nop 0x1 // settle
+  s_nop 0x4 // settle
  global_load_dword v1, v0, s[0:1]
  s_endpgm
",
    );
}

#[test]
fn a_fix_inside_a_bundle_stays_in_it() {
    check(
        "--target gfx900:xnack- --select hazard",
        "
name: f
body: |
  bb.0:
    BUNDLE implicit-def $sgpr0, implicit-def $vgpr1 {
      $sgpr0 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec
+      S_NOP 3
      $sgpr1 = V_READLANE_B32 $vgpr0, $sgpr0
    }
    S_ENDPGM 0
...
",
    );
}

#[test]
fn a_wait_ends_the_clause_that_it_lands_in() {
    check(
        "--target gfx1030",
        "
  ds_read_b32 v8, v0
-  s_clause 0x2
+  s_clause 0x1
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1]
+  s_waitcnt lgkmcnt(0)
  global_load_dword v3, v8, s[0:1]
  ds_read_b32 v8, v0 offset:4
  s_endpgm
",
    );
}

#[test]
fn a_wait_for_the_first_of_a_clause_goes_before_the_clause() {
    check(
        "--target gfx1030",
        "
  ds_read_b32 v8, v0
+  s_waitcnt lgkmcnt(0)
  s_clause 0x1
  global_load_dword v1, v8, s[0:1]
  global_load_dword v2, v8, s[0:1]
  s_endpgm
",
    );
}

#[test]
fn relocations_after_getpc_are_corrected() {
    check(
        CDNA,
        "
  s_load_dword s5, s[0:1], 0
  s_getpc_b64 s[2:3]
  s_add_u32 s2, s2, table@rel32@lo+4
-  s_addc_u32 s5, s3, table@rel32@hi+12
+  s_waitcnt lgkmcnt(0)
+  s_addc_u32 s5, s3, table@rel32@hi+16
  s_endpgm
",
    );
}

#[test]
fn numeric_branches_that_a_fix_crosses_are_corrected() {
    check(
        CDNA,
        "
  s_cbranch_scc0 1
  s_nop 0
-  s_cbranch_scc1 4
+  s_cbranch_scc1 5
  ds_read_b32 v1, v0
+  s_waitcnt lgkmcnt(0)
  v_mov_b32 v2, v1
-  s_cbranch_vccz 65532
-  s_cbranch_vccnz -5
+  s_cbranch_vccz 65531
+  s_cbranch_vccnz -6
  s_endpgm
",
    );
}

#[test]
fn a_fix_is_withheld_if_an_offset_cannot_be_corrected() {
    check(
        CDNA,
        "
  .set SKIP, 3
  s_cbranch_scc1 SKIP
  ds_read_b32 v1, v0
  v_mov_b32 v2, v1 ; withheld
  s_endpgm
",
    );
}

#[test]
fn a_macro_that_holds_the_fault_is_fixed_once_for_its_worst_expansion() {
    check(
        CDNA,
        r"
  .macro use register
    ds_read_b32 v1, v0
    ds_read_b32 v2, v0
+    s_waitcnt lgkmcnt(0)
    v_mov_b32 v3, \register
  .endm
  use v1
  use v2
  s_endpgm
",
    );
}

#[test]
fn a_call_that_alone_goes_wrong_is_fixed_at_the_call() {
    check(
        CDNA,
        r"
  .macro use register
    v_mov_b32 v4, 0
    v_mov_b32 v3, \register
  .endm
  use v5
  ds_read_b32 v1, v0
+  s_waitcnt lgkmcnt(0)
  use v1
  s_endpgm
",
    );
}

#[test]
fn a_wait_is_not_moved_above_a_load_that_its_count_includes() {
    check(
        CDNA,
        r"
  .macro use register
    ds_read_b32 v4, v0
+    s_waitcnt lgkmcnt(1)
    v_mov_b32 v3, \register
  .endm
  ds_read_b32 v1, v0
  use v1
  s_endpgm
",
    );
}

#[test]
fn a_count_that_is_a_macro_argument_is_kept() {
    check(
        CDNA,
        r"
  .macro load count
    v_readfirstlane_b32 s0, v0
    s_nop \count
+    s_nop 2
    global_load_dword v1, v0, s[0:1]
  .endm
  load 1
  s_endpgm
",
    );
}

#[test]
fn a_repeat_is_fixed_in_its_body() {
    check(
        CDNA,
        "
  .rept 3
    ds_read_b32 v1, v0
+    s_waitcnt lgkmcnt(0)
    v_add_f32 v2, v1, v2
  .endr
  s_endpgm
",
    );
}

#[test]
fn a_misspelling_is_only_suggested() {
    check(CDNA, "v_mov_b33 v0, 0 ; withheld\ns_endpgm\n");
}

#[test]
fn a_relocation_in_a_bundle_is_corrected() {
    check("--target gfx900:xnack- --select wait", "
name: f
machineFunctionInfo:
  isEntryFunction: true
body: |
  bb.0:
    $sgpr5 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
    BUNDLE {
      $sgpr2_sgpr3 = S_GETPC_B64
      $sgpr2 = S_ADD_U32 $sgpr2, target-flags(amdgpu-rel32-lo) @g + 4, implicit-def $scc
-      $sgpr5 = S_ADDC_U32 $sgpr3, target-flags(amdgpu-rel32-hi) @g + 12, implicit-def $scc, implicit $scc
+      S_WAITCNT 49279
+      $sgpr5 = S_ADDC_U32 $sgpr3, target-flags(amdgpu-rel32-hi) @g + 16, implicit-def $scc, implicit $scc
    }
    S_ENDPGM 0
...
");
}

#[test]
fn a_silencer_stays_with_its_line() {
    check(
        CDNA,
        "
  ds_read_b32 v1, v0
+  s_waitcnt lgkmcnt(0)
  ; amdgpu-analyzer: ignore perf
  v_mov_b32 v2, v1
  s_endpgm
",
    );
}

#[test]
fn a_statement_that_a_comment_cuts_is_checked_and_left_whole() {
    check(
        CDNA,
        "global_load_dword v1, v0, s[0:1]\nv_mov_b32 v2, /* a\n*/ v1 ; withheld\ns_endpgm\n",
    );
}
