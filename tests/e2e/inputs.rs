//! `expand`, local routines, code objects and `.long` words.

use std::process::Command;

use crate::folder::{Folder, PROGRAM};

const TARGET: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n";

/// Uses most of the assembler's language.
const MACROS: &str = r#"
.macro load to:req, from=0, flags:vararg
  global_load_dword v[\to], v[base:base+1], off offset:\from*4 \flags
.endm
.altmacro
.macro numbered n, text
skip\n: text
.endm
base = 2
k:
.irp n, 0, 1
  load base + 2 + \n, \n, glc slc
.endr
.rept 2
  numbered %base, <s_cbranch_scc0 1f>
  .if base == 2
    s_mov_b32 s0, -base << 4 | 1
  .else
    v_add_f32 v0, -|v[base]|, 0.5
  .endif
  .set base, base + 2
1:
.endr
.noaltmacro
  s_mov_b32 s1, later
  s_endpgm
later = 7
"#;

fn kernel(processor: &str, body: &str, fields: &str) -> String {
    format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\n.globl k\n.type k,@function\nk:\n{body}\
         s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n\
         .amdhsa_next_free_sgpr 8\n{fields}.end_amdhsa_kernel\n"
    )
}

fn assemble(folder: &Folder, name: &str, options: &str) -> Vec<u8> {
    let mut command = Command::new("llvm-mc-22");
    command
        .args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", "-"])
        .args(options.split(' '));
    let output = command.arg(folder.path(name)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn expand_prints_code_and_reports_what_spoils_it() {
    let folder = Folder::new(&[("m.inc", ".macro idle n\ns_nop \\n+1\n.endm\n")]);
    let output = folder.pipe("expand - --target gfx900 -I .", ".include \"m.inc\"\nidle 2\n");
    assert_eq!((output.status, &*output.stdout), (0, "\ts_nop 3\n"));
    let output = folder.pipe("expand - --target gfx900", ".include \"absent\"\ns_nop 0\n");
    assert!(output.status == 1 && output.stderr.contains("cannot find `absent`"), "{output:?}");
    let output = folder.pipe("expand - --target gfx900", ".rept 1000000000\ns_nop 0\n.endr\n");
    assert!(output.status == 2 && output.stdout.is_empty(), "{output:?}");
}

#[test]
fn a_routine_is_checked_for_each_call_and_fixed_once() {
    let calls = |routine: &str| {
        format!(
            "{TARGET}global_load_dword v2, v[0:1], off\ns_call_b64 s[4:5], f\ns_waitcnt vmcnt(0)\n\
             global_load_dword v3, v[0:1], off\ns_call_b64 s[4:5], f\nv_mov_b32 v4, v2\ns_endpgm\n\
             f:\n{routine}s_setpc_b64 s[4:5]\n"
        )
    };
    let reader = "v_add_f32 v5, v2, v3\n";
    let folder = Folder::new(&[("idle.s", &calls("")), ("reads.s", &calls(reader))]);
    assert_eq!(folder.check("idle.s"), [""; 0]);
    assert_eq!(folder.check("reads.s"), ["reads.s:10 wait/read"]);
    assert_eq!(folder.run("check reads.s --fix").status, 0);
    assert_eq!(folder.read("reads.s"), calls(&format!("s_waitcnt vmcnt(0)\n{reader}")));
}

#[test]
fn a_fix_corrects_the_offsets_of_calls() {
    let text = |first: u32, wait: &str| {
        format!(
            "{TARGET}s_call_b64 s[4:5], {first}\nds_read_b32 v0, v0\n{wait}v_mov_b32 v1, v0\n\
             s_call_b64 s[4:5], 1\ns_endpgm\ns_setpc_b64 s[4:5]\n"
        )
    };
    let folder = Folder::new(&[("k.s", &text(5, ""))]);
    assert_eq!(folder.run("check k.s --fix").status, 0);
    assert_eq!(folder.read("k.s"), text(6, "s_waitcnt lgkmcnt(0)\n"));
}

#[test]
fn no_fix_moves_code_under_a_computed_address() {
    let text = format!(
        "{TARGET}s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, 28\ns_branch go\ngo:\nds_read_b32 v0, v0\n\
         v_mov_b32 v1, v0\ns_nop 0\ns_setpc_b64 s[4:5]\ns_endpgm\n"
    );
    let folder = Folder::new(&[("k.s", &text)]);
    assert_eq!(folder.check("k.s --fix"), ["k.s:7 wait/read"]);
    assert_eq!(folder.read("k.s"), text);
}

#[test]
fn words_are_checked_and_fixed_without_llvm() {
    let text = |wait| format!("{TARGET}.long 0xd86c0000, 0\n{wait}.long 0x7e020300\ns_endpgm\n");
    let folder = Folder::new(&[("k.s", &text(""))]);
    let mut command = Command::new(PROGRAM);
    command.args(["check", "--fix"]).arg(folder.path("k.s"));
    assert!(command.env("LLVM_OBJDUMP", folder.path("absent")).output().unwrap().status.success());
    assert_eq!(folder.read("k.s"), text("s_waitcnt lgkmcnt(0)\n"));
}

#[test]
fn what_is_not_a_code_object_is_refused() {
    let folder = Folder::new(&[("cut.co", "\x7fELF"), ("all.co", "__CLANG_OFFLOAD_BUNDLE__")]);
    let output = folder.run("check cut.co all.co");
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("cut.co") && output.stderr.contains("--unbundle"), "{output:?}");
}

#[test]
#[ignore = "needs LLVM 22; `.ci/run llvm` runs it"]
fn with_llvm_an_expansion_assembles_to_the_same_object() {
    let folder = Folder::new(&[("k.s", &format!("{TARGET}{MACROS}"))]);
    let output = folder.run("expand k.s");
    assert_eq!(output.status, 0, "{output:?}");
    folder.write("expanded.s", output.stdout);
    assert!(
        assemble(&folder, "k.s", "-mcpu=gfx900") == assemble(&folder, "expanded.s", "-mcpu=gfx900")
    );
}

#[test]
#[ignore = "needs LLVM 22; `.ci/run llvm` runs it"]
fn with_llvm_a_code_object_gives_its_target_and_is_never_written() {
    let body = "ds_read_b32 v0, v0\nv_cmp_eq_u32 vcc, v0, v1\n";
    for (id, fields, options) in [
        ("gfx90a:xnack-", ".amdhsa_accum_offset 8\n", "-mcpu=gfx90a -mattr=-xnack"),
        ("gfx1030", ".amdhsa_wavefront_size32 0\n", "-mcpu=gfx1030 -mattr=+wavefrontsize64"),
    ] {
        let folder = Folder::new(&[("k.s", &kernel(id, body, fields))]);
        let object = assemble(&folder, "k.s", options);
        folder.write("k.o", &object);
        assert_eq!(folder.check("k.o"), ["k.o:6 wait/read"]);
        let listing = folder.run("expand k.o").stdout;
        assert!(
            listing.contains(id) && listing.lines().nth(5).unwrap().contains("vcc,"),
            "{listing}"
        );
        assert_eq!(folder.run("check k.o --fix").status, 2);
        assert!(std::fs::read(folder.path("k.o")).unwrap() == object);
    }
}

#[test]
#[ignore = "needs LLVM 22; `.ci/run llvm` runs it"]
fn with_llvm_words_are_checked_however_they_are_split() {
    // `ds_read_b32 v0, v0`, then `v_mov_b32 v1, v0`.
    let text = |first: &str, second: &str| {
        format!("{TARGET}.long 0xd86c0000{first}0{second}0x7e020300\ns_endpgm\n")
    };
    let (comma, new_line) = (", ", "\n.long ");
    let folder =
        Folder::new(&[("lines.s", &text(comma, new_line)), ("split.s", &text(new_line, comma))]);
    assert_eq!(folder.check(". --fix"), ["split.s:3 wait/read"]);
    assert_eq!(folder.read("lines.s"), text(comma, "\ns_waitcnt lgkmcnt(0)\n.long "));
    assert_eq!(folder.read("split.s"), text(new_line, comma));
}
