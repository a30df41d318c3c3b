//! Symbols, conditions, macros, repeats and includes.

use std::sync::Arc;

use amdgpu_program::{FileId, Marks};

use super::*;

/// The operand of each `s_nop`.
#[track_caller]
fn nops(text: &str) -> String {
    let lowered = lower(text);
    assert_eq!(findings(&lowered), [""; 0], "{:?}", lowered.findings.first().map(|it| &it.message));
    code(&lowered).replace("s_nop ", "").replace(';', "")
}

#[test]
fn symbols_take_new_values() {
    assert_eq!(nops("a = 1\ns_nop a\n.set a, a + 1\ns_nop a\n.equ a, a * 3\ns_nop a"), "1 2 6");
    assert_eq!(code(&lower("s1 = 4\nv_mov_b32 v[s1+1], s1")), "v_mov_b32 v5, s1");
}

#[test]
fn a_symbol_may_wait_for_another() {
    assert_eq!(nops("k = 1\na = b + k\nk = 5\nb = 2\ns_nop a"), "3");
}

#[test]
fn the_assembler_defines_some_symbols() {
    let text = "s_nop .amdgcn.gfx_generation_number\ns_nop .option.machine_version_stepping";
    assert_eq!(code(&lower_with(text, &on("gfx90a"), &Folder(&[]))), "s_nop 9; s_nop 10");
    let counted = lower("v_mov_b32 v6, s2\ns_nop .amdgcn.next_free_vgpr + .amdgcn.next_free_sgpr");
    assert!(code(&counted).ends_with("s_nop 10"));
}

#[test]
fn one_branch_of_a_condition_runs() {
    let text = ".if 0\ns_nop 1\n.if 1\ns_nop 2\n.endif\n.elseif 1\ns_nop 3\n.else\ns_nop 4\n.endif";
    assert_eq!(nops(text), "3");
    assert_eq!(lower(text).index.inactive, [(FileId::ROOT, 1..5), (FileId::ROOT, 8..9)]);
    for (test, holds) in [
        (".ifdef a", true),
        (".ifdef later", false),
        (".ifnotdef b", true),
        (".ifdef .option.machine_version_major", false),
        (".ifeq 0", true),
        (".ifgt -1", false),
        (".IFLE -1", true),
        (".ifb", true),
        (".ifc x y , x y", true),
        (".ifnes \"a,\", \"a,\"", false),
    ] {
        let taken = nops(&format!("a:\n{test}\ns_nop 1\n.else\ns_nop 0\n.endif\nlater:"));
        assert_eq!(taken == "1", holds, "{test}");
    }
}

#[test]
fn arguments_are_split_as_llvm_splits_them() {
    let call = |arguments| {
        nops(&format!(".macro m a:req, b=7\ns_nop \\a\ns_nop \\b\n.endm\nm {arguments}"))
    };
    assert_eq!(call("1 2"), "1 2");
    assert_eq!(call("3 -1"), "2 7");
    assert_eq!(call("(1 + 2) (4)"), "3 4");
    assert_eq!(call("b=1, a=2"), "2 1");
    assert_eq!(call("\"1 + 1\","), "2 7");
    assert_eq!(nops(".macro m r:vararg\n.irp x, \\r\ns_nop \\x\n.endr\n.endm\nm 1, 2 3"), "1 2 3");
}

#[test]
fn parameters_join_with_text() {
    assert_eq!(nops(".macro .m a\ns_\\a\\()p 1\\@\ns_nop \\+\n.endm\n.m no\n.m no"), "10 0 11 1");
    assert_eq!(nops(".altmacro\n.macro m a, b\ns_nop a&b\n.endm\nk = 1\nm %k+1, <!3>"), "23");
}

#[test]
fn macros_nest_stop_and_go() {
    let countdown = ".macro m n\n.ifeq \\n\n.exitm\n.endif\ns_nop \\n\nm \\n-1\n.endm\nm 3";
    assert_eq!(nops(countdown), "3 2 1");
    let maker = ".macro make n\n.macro made\ns_nop \\n\n.endm\n.endm\n";
    assert_eq!(nops(&format!("{maker}make 1\nmade\n.purgem made\nmake 2\nmade")), "1 2");
    assert_eq!(nops(".macro V_NOP\ns_nop 5\n.endm\nV_NOP\n.end\nnonsense"), "5");
}

#[test]
fn repeats_count() {
    assert_eq!(nops("i = 0\n.rept 2\n.rept 2\ns_nop i\ni = i + 1\n.endr\n.endr"), "0 1 2 3");
    assert_eq!(
        nops(".irpc c, 12\ns_nop \\c\n.endr\n.rept 0\nbad\n.endr\n.rept 2\ns_nop \\+\n.endr"),
        "1 2 0 1"
    );
}

#[test]
fn equal_lines_share_an_instruction() {
    let lowered = lower("a = 1\ns_nop a\na = 2\ns_nop a\n  s_nop a ; again");
    let [_, second, third] = &lowered.program.functions[0].statements[..] else { panic!() };
    assert!(Arc::ptr_eq(&second.instruction, &third.instruction));
    assert!(second.marks.contains(Marks::AFTER_DIRECTIVE) && third.marks.is_empty());
}

#[test]
fn a_statement_knows_how_it_was_reached() {
    let options = Options { include_paths: vec!["lib".into()], ..on("gfx900") };
    let files = Folder(&[("lib/m.inc", "\n.macro m n\n  s_nop \\n\n.endm\n")]);
    let lowered = lower_with(".include \"m.inc\"\nm 11\n", &options, &files);
    let at = lowered.program.functions[0].statements[0].origin;
    assert_eq!((at.file, at.line, at.span.start, at.span.end), (FileId(1), 2, 2, 10));
    assert_eq!(lowered.program.expansions.get(at.expansion.unwrap()).call.line, 1);
    assert_eq!(lowered.expansion_at(FileId::ROOT, 1), ["s_nop 11"]);
}

#[test]
fn a_symbol_has_a_value_at_each_line() {
    let lowered = lower("\na = 1\n.rept 3\na = a + 1\n.endr\n\n");
    let values = [0, 1, 5].map(|line| lowered.symbol_value("a", FileId::ROOT, line));
    assert_eq!(values, [Some(1), Some(1), Some(4)]);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = ".macro m r\n v_add_f32 v[\\r], v1, v2\n.endm\nl:\n m 3\n s_branch l\n";
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t"),
        clean.replace('\n', " ; é → ü\n"),
        clean.replace("v_add_f32", "V_ADD_F32 /* é */").replace("s_branch", "S_BRANCH"),
        format!("\u{feff}{clean}"),
    ] {
        let (lowered, expected) = (lower(&variant), lower(clean));
        assert_eq!((code(&lowered), findings(&lowered)), (code(&expected), vec![]), "{variant:?}");
        assert_eq!(lowered.program.functions[0].flow, expected.program.functions[0].flow);
    }
}

#[test]
fn expand_prints_what_runs() {
    let text = ".macro m r\nl\\@: global_load_dword v[\\r], v[b:b+1], off offset:b*4 glc\n.endm\n\
                b = n+1 ; base\n.if 1\nm b+2\n.endif\ns_branch l0\n";
    let options = Options { symbols: vec![("n".into(), 1)], ..on("gfx900") };
    let expanded =
        Frontend::default().expand(&text.into(), &options, &Folder(&[]), &Cancel::default());
    let expected = ".set n, 1\n\t.set b, 2\nl0:\n\tglobal_load_dword v4, v[2:3], off offset:8 glc\n\ts_branch l0\n";
    assert_eq!(expanded.unwrap().1, expected);
}

#[test]
fn a_statement_goes_on_after_a_comment_of_several_lines() {
    let text = ".macro m a\ns_nop /* x\n*/ \\a\n.endm\n.set n, /*\n\n*/ 1 /* y\n*/ + 1\n\
                v_mov_b32 v0, /* a\nb */ v1 /* c\n*/\nl: /* d\n*/ m n";
    let lowered = lower(text);
    assert_eq!(findings(&lowered), [""; 0]);
    assert_eq!(code(&lowered), "v_mov_b32 v0, v1; s_nop 2");
    assert_eq!(findings(&lower("s_nop 1 /* a\n*/ s_nop 2")), ["1 syntax/modifier"]);
}
