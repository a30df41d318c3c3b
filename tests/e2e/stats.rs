//! The `stats` command.

use expect_test::expect;

use crate::folder::Folder;

const KERNEL: &str = "\
.amdgcn_target \"amdgcn-amd-amdhsa--gfx908\"
.macro load
  global_load_dwordx4 v[68:71], v[0:1], off
.endm
copy:
  load
  s_waitcnt vmcnt(0)
  s_nop 2
  global_store_dwordx4 v[0:1], v[68:71], off
  s_endpgm
";

#[test]
fn the_table_and_the_json_give_the_same_figures() {
    let folder = Folder::new(&[("k.s", KERNEL)]);
    expect![[r#"
        k.s (gfx908, wave64)
        function  instrs  bytes  VGPRs  AGPRs  SGPRs      live  pressure  occupancy
        copy           5     28     72      0      0  6v 0a 0s  ████▁     3 waves, limited by 72 VGPRs; 64 gives 4
          2 vmem, 2 wait, 1 branch, 3 wait states in nops, peak on line 6
    "#]].assert_eq(&folder.run("stats k.s").stdout);
    let rows = folder.run("stats k.s --format json").findings();
    expect![[r#"
        [
          {
            "agprs": 0,
            "code_bytes": 28,
            "file": "k.s",
            "function": "copy",
            "instructions": 5,
            "lds_bytes": null,
            "limited_by": [
              "vgprs"
            ],
            "max_live_agprs": 0,
            "max_live_sgprs": 0,
            "max_live_vgprs": 6,
            "mix": {
              "branch": 1,
              "export": 0,
              "lds": 0,
              "matrix": 0,
              "other": 0,
              "salu": 0,
              "smem": 0,
              "valu": 0,
              "vmem": 2,
              "wait": 2
            },
            "nop_wait_states": 3,
            "occupancy": 3,
            "occupancy_text": "3 waves, limited by 72 VGPRs; 64 gives 4",
            "peak_line": 6,
            "scratch_bytes": null,
            "sgprs": 0,
            "target": "gfx908",
            "vgprs": 72,
            "vopd_pairs": 0,
            "wave_size": 64
          }
        ]"#]]
    .assert_eq(&serde_json::to_string_pretty(&rows).unwrap());
}

#[test]
fn figures_that_may_fall_short_say_so() {
    let folder =
        Folder::new(&[("bare.s", "s_endpgm\n"), ("k.s", &KERNEL.replace("s_nop", "s_nope"))]);
    let unread = folder.run("stats k.s");
    assert!(unread.status == 1 && unread.stderr.contains("may leave out code"), "{unread:?}");
    let bare = folder.run("stats bare.s k.s");
    assert!(
        bare.status == 2 && bare.stderr.contains("--target") && bare.stdout.contains("copy"),
        "{bare:?}"
    );
}
