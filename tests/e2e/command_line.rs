//! `check`: its inputs, outputs and exit status.

use expect_test::expect;
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::kernels::{MISSING_WAIT, TARGET, WAIT, missing_wait, with_wait};

#[test]
fn the_exit_status_tells_clean_from_findings_from_failure() {
    let folder =
        Folder::new(&[("bad.s", &missing_wait()), ("good.s", &with_wait()), ("empty/a.txt", "")]);
    let failures = [
        "none.s",
        "empty",
        "good.s --target gfx99",
        "good.s --select hazzard",
        "good.s --fix --diff",
    ];
    assert_eq!(["good.s", "bad.s"].map(|path| folder.run(&format!("check {path}")).status), [0, 1]);
    assert_eq!(failures.map(|arguments| folder.run(&format!("check {arguments}")).status), [2; 5]);

    let mixed = folder.run("check none.s bad.s");
    assert!(mixed.status == 2 && mixed.stdout.contains(WAIT) && mixed.stderr.contains("none.s"));
}

#[test]
fn json_counts_lines_and_characters_from_one() {
    let folder = Folder::new(&[("k.s", &missing_wait().replace("  v_add", "/*é*/ v_add"))]);
    let [found] = &folder.run("check k.s --format json").findings()[..] else { panic!() };
    let fields = ["file", "line", "column", "end_line", "end_column", "code", "severity"];
    assert_eq!(
        json!(fields.map(|field| &found[field])),
        json!(["k.s", 4, 7, 4, 27, WAIT, "error"])
    );
    assert_eq!(
        json!([found["related"][0]["file"], found["related"][0]["line"]]),
        json!(["k.s", 2])
    );
}

#[test]
fn text_marks_both_ends_and_groups_repeats() {
    let text = format!("{TARGET}{}s_endpgm\n", "ds_read_b32 v1, v0\nv_mov_b32 v2, v1\n".repeat(5));
    let folder = Folder::new(&[("k.s", &text)]);
    let output = folder.run("check k.s").stdout;
    let last = &output[output.rfind("error[").unwrap()..];
    expect![[r#"
        error[wait/read]: v_mov_b32 reads v1, which ds_read_b32 writes on line 6: needs lgkmcnt(0), has no such wait
         --> k.s:7:1
          |
        6 | ds_read_b32 v1, v0
          | ------------------ ds_read_b32 writes v1 here
        7 | v_mov_b32 v2, v1
          | ^^^^^^^^^^^^^^^^
          |
          = fix: Insert s_waitcnt lgkmcnt(0)
          = note: 2 more in this file, on lines 9, 11

              5  wait/read
        Checked 1 file: 5 errors. --fix can repair 5.
    "#]].assert_eq(last);
    assert_eq!(output.matches("error[").count(), 3);
    assert_eq!(folder.run("check k.s --no-group").stdout.matches("error[").count(), 5);
}

#[test]
fn sarif_and_github_name_the_place_and_the_rule() {
    let folder = Folder::new(&[("src/a,b%.s", &missing_wait())]);
    let log: Value = serde_json::from_str(&folder.run("check . --format sarif").stdout).unwrap();
    let (result, rule) =
        (&log["runs"][0]["results"][0], &log["runs"][0]["tool"]["driver"]["rules"][0]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        json!([
            result["ruleId"],
            rule["id"],
            result["level"],
            place["artifactLocation"]["uri"],
            place["region"]["startLine"]
        ]),
        json!([WAIT, WAIT, "error", "src/a%2Cb%25.s", 4])
    );
    let github = folder.run("check . --format github").stdout.replace('\\', "/");
    let start =
        format!("::error file=src/a%2Cb%25.s,line=4,col=3,endLine=4,endColumn=23,title={WAIT}::");
    assert!(github.starts_with(&start) && github.lines().count() == 1, "{github}");
}

#[test]
fn text_from_a_file_stays_text() {
    let comment = "; amdgpu-analyzer: \x1b[2J\u{9b}%0A[a](b){0}\u{202e}\n";
    let folder = Folder::new(&[("k.s", &format!("{TARGET}{comment}"))]);
    let [text, github, sarif] = ["text", "github", "sarif"]
        .map(|format| folder.run(&format!("check k.s --format {format}")).stdout);
    assert!(text.contains("[2J") && !(text + &github).contains(['\x1b', '\u{9b}', '\u{202e}']));
    assert!(github.contains("%250A") && sarif.contains("[a] (b){{0}}"));
}

#[test]
fn a_folder_is_searched_in_order_and_each_file_is_checked_once() {
    let bad = missing_wait();
    let names = ["b.asm", "a/z.S", "c.gcn", "d.amdgcn", "notes.txt", ".git/x.s"];
    let folder = Folder::new(&names.map(|name| (name, bad.as_str())));
    let expected = ["a/z.S", "b.asm", "c.gcn", "d.amdgcn"].map(|name| format!("{name}:4 {WAIT}"));
    assert_eq!(folder.check(". b.asm"), expected);
}

#[test]
fn standard_input_is_checked_in_either_language() {
    let folder = Folder::new(&[]);
    let found =
        folder.pipe("check - --format json --target gfx942:xnack-", MISSING_WAIT).findings();
    assert_eq!(json!([found[0]["file"], found[0]["line"]]), json!(["<stdin>", 3]));
    let mir = "---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n";
    assert_eq!(folder.pipe("check - --target gfx942 --select syntax", mir).status, 0);
}

#[test]
fn a_diff_shows_the_fix_and_changes_nothing() {
    let folder = Folder::new(&[("k.s", &missing_wait()), ("good.s", &with_wait())]);
    let output = folder.run("check k.s --diff");
    expect![[r#"
        --- k.s
        +++ k.s
        @@ -1,5 +1,6 @@
         .amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"
           global_load_dword v1, v0, s[0:1]
           global_load_dword v2, v0, s[0:1] offset:4
        +  s_waitcnt vmcnt(1)
           v_add_f32 v3, v1, v1
           s_endpgm
    "#]]
    .assert_eq(&output.stdout);
    assert_eq!((output.status, folder.read("k.s")), (1, missing_wait()));
    assert_eq!(folder.run("check good.s --diff").status, 0);
}

#[test]
fn a_run_line_chooses_the_family_until_a_flag_does() {
    let mir = "# RUN: llc -mcpu=gfx900 -run-pass=post-RA-hazard-rec %s\n---\nname: f\n\
        machineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n\
        \x20   $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0\n    $sgpr3 = S_MOV_B32 $sgpr2\n    S_ENDPGM 0\n...\n";
    let folder = Folder::new(&[("t.mir", mir)]);
    assert_eq!(folder.check("t.mir"), [""; 0]);
    assert!(
        folder.check("t.mir --select wait").iter().any(|found| found.starts_with("t.mir:9 wait/"))
    );
}

#[test]
fn a_finding_in_a_macro_appears_once_with_its_chain() {
    let body = ".macro copy\n ds_read_b32 v1, v0\n v_mov_b32 v2, v1\n.endm\n.rept 3\n copy\n.endr\ns_endpgm\n";
    let folder = Folder::new(&[("k.s", &format!("{TARGET}{body}"))]);
    let [found] = &folder.run("check k.s --format json").findings()[..] else { panic!() };
    let lines: Vec<_> =
        found["related"].as_array().unwrap().iter().map(|note| &note["line"]).collect();
    assert_eq!(json!([found["line"], lines]), json!([4, [3, 7, 6]]));
    assert!(found["message"].as_str().unwrap().ends_with("(in 3 expansions)"));
}

#[test]
fn an_include_is_reported_once_and_fixed_only_if_it_was_asked_for() {
    let includer = format!("{TARGET}.include \"lib/body.s\"\n");
    let folder =
        Folder::new(&[("a.s", &includer), ("b.s", &includer), ("lib/body.s", MISSING_WAIT)]);
    assert_eq!(folder.check("."), [format!("lib/body.s:3 {WAIT}")]);
    assert_eq!(folder.check("a.s b.s --fix").len(), 1);
    assert_eq!(folder.read("lib/body.s"), MISSING_WAIT);
    assert_eq!(folder.check(". --fix"), [""; 0]);
    assert_eq!(TARGET.to_owned() + &folder.read("lib/body.s"), with_wait());
}

#[test]
fn a_macro_from_an_include_is_reported_and_fixed_at_its_calls() {
    let call = "ds_read_b32 v1, v0\ncopy\n";
    let text = format!("{TARGET}.include \"lib.inc\"\n{call}{call}s_endpgm\n");
    let folder =
        Folder::new(&[("k.s", &text), ("lib.inc", ".macro copy\nv_mov_b32 v2, v1\n.endm\n")]);
    assert_eq!(folder.check("k.s"), [4, 6].map(|line| format!("k.s:{line} {WAIT}")));
    assert_eq!(folder.check("k.s --fix"), [""; 0]);
    assert_eq!(folder.read("k.s"), text.replace("copy", "s_waitcnt lgkmcnt(0)\ncopy"));
}

#[test]
fn hints_are_reported_and_fixed_only_when_selected_and_never_in_an_include() {
    let body = "s_waitcnt vmcnt(0)\nv_mov_b32 v0, 0\n";
    let folder = Folder::new(&[
        ("k.s", &format!("{TARGET}{body}.include \"part.s\"\ns_endpgm\n")),
        ("part.s", body),
    ]);
    assert_eq!(folder.check(". --fix"), [""; 0]);
    assert_eq!(folder.check(". --select perf"), ["k.s:2 perf/redundant-wait"]);
    assert_eq!(folder.run("check . --select perf").status, 0);
    assert_eq!(folder.check(". --select perf --fix"), [""; 0]);
    assert_eq!(
        (folder.read("k.s").contains("s_waitcnt"), folder.read("part.s")),
        (false, body.into())
    );
}

#[test]
fn select_does_not_hide_that_a_file_was_past_a_limit() {
    let folder = Folder::new(&[("k.s", &format!("{TARGET}.rept 1000000000\ns_nop 0\n.endr\n"))]);
    assert_eq!(folder.check("k.s --select hazard"), ["k.s:2 coverage/limit"]);
}

#[test]
fn completions_cover_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::new(&[]).run(&format!("completions {shell}")).stdout.contains("no-strict"));
    }
}
