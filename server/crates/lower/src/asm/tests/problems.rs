//! Each fault gives one finding, and what passes a limit is refused.

use amdgpu_program::{Marks, Severity};

use super::*;

#[test]
fn a_fault_gives_one_finding() {
    for (text, expected) in [
        ("s_nop 0\n) x\ns_endpgm", "2 syntax/statement"),
        ("s_nop 0 /* open\ns_branch a\n", "1 syntax/statement"),
        ("s_branch a\n.macro m\na:", "2 syntax/directive"),
        (".macro m\n.if 0\n.endm\nm\nbad", "2 syntax/directive"),
        (".else", "1 syntax/directive"),
        (".endr", "1 syntax/directive"),
        (".glbl k", "1 syntax/directive"),
        (".rept -1\n.endr", "1 syntax/directive"),
        (".amdhsa_kernel k\n.amdhsa_next_fre_vgpr 1\n.end_amdhsa_kernel", "2 syntax/directive"),
        (".amdhsa_kernel k\ns_nop 0\ns_nop 0", "1 syntax/directive"),
        (".macro m a:req\n.endm\nm", "3 syntax/macro"),
        (".macro m\n.endm\n.macro m\n.endm", "3 syntax/macro"),
        (".if absent\na = 1\n.endif\nv_mov_b32 v[a], 0", "1 syntax/undefined-symbol"),
        (".include \"absent\"\nits_macro\ns_branch its_label", "1 syntax/include"),
        ("#include \"a.h\"\n#define A 1\nITS_MACRO(A)", "1 coverage/preprocessor"),
        ("s_branch 1b\n1:", "1 syntax/undefined-symbol"),
        ("s_branch 2\nbad\ns_nop 0\ns_endpgm", "2 syntax/unknown-mnemonic"),
        ("a = absent\n.rept a\n.endr", "2 syntax/undefined-symbol"),
        (".macro m\n.endm\nm 1", "3 syntax/macro"),
        ("a = 1 / 0", "1 syntax/statement"),
        ("a = 1\n.equiv a, 2", "2 syntax/redefinition"),
    ] {
        assert_eq!(findings(&lower(text)), [expected], "{text}");
    }
}

#[test]
fn near_misses_give_none() {
    for text in [
        "# include the tail\n# 1 \"a.S\"\n# if zero, skip",
        ".if 0\nbad (\n.error\n.endif",
        ".if 0\na: .endif\n.endif",
        ".macro unused\nbad\n.endm",
        "s_mov_b32 s0, later\nlater = 1",
        ".extern x\ns_mov_b32 s0, x\ns_add_u32 s0, s0, f@rel32@lo+4",
        ".section .rodata\n.long 1\n.ascii \"a;b\"\n.text\ns_endpgm\n.fill 4, 4, 0\ntable: .long 1",
    ] {
        assert_eq!(findings(&lower(text)), [""; 0], "{text}");
    }
}

#[test]
fn analysis_goes_on_after_a_broken_line() {
    let lowered = lower("s_nop 1\nv_mov_b32 v[\ns_nop 2\ns_nop 3");
    let statements = lowered.program.functions[0].statements.iter();
    let gaps: Vec<_> = statements.map(|it| it.marks.contains(Marks::AFTER_GAP)).collect();
    assert_eq!(gaps, [false, true, false]);
}

#[test]
fn a_misspelt_symbol_is_a_warning_with_a_suggestion() {
    let lowered = lower("stride = 4\ns_mov_b32 s0, strdie");
    let [finding] = &lowered.findings[..] else { panic!() };
    assert_eq!(
        (finding.severity, finding.at.span.start, finding.fixes.len()),
        (Severity::Warning, 14, 1)
    );
    assert!(finding.message.ends_with("did you mean `stride`?"));
}

#[test]
fn what_never_ends_is_refused() {
    let files = Folder(&[("a", ".include \"b\""), ("b", ".include \"a\"")]);
    let long = format!(".byte {}", "1,".repeat(200_000));
    let wide = format!(".rept 100000\n.long {}1\n.endr", "1,".repeat(500));
    for (text, cause) in [
        (".rept 1000000000\n.endr", "past the limit"),
        (".rept 2000\n.rept 2000\n.rept 2000\n.endr\n.endr\n.endr", "past the limit"),
        (".macro m\nm\nm\n.endm\nm", "endless recursion"),
        (".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", "longer than"),
        (".include \"a\"", "cycle"),
        (&long, "longer than"),
        (&wide, "past the limit"),
        (&".if 1\n".repeat(300), "conditions"),
    ] {
        let lowered = lower_with(text, &on("gfx900"), &files);
        let [finding] = &lowered.findings[..] else { panic!("{cause}") };
        assert!(finding.message.contains(cause), "{}", finding.message);
        assert!(lowered.program.functions.is_empty());
    }
}

#[test]
fn symbols_that_define_each_other_have_no_value() {
    let lowered = lower("a = b + b\nb = a + a\n.if a\n.endif");
    assert_eq!(findings(&lowered), ["3 coverage/unevaluated"]);
}

#[test]
fn a_byte_order_mark_within_a_line_is_a_space() {
    let lowered = lower("v_mov_b32 \u{feff}v1, \u{feff}'a'\n.error \u{feff}\"no\"");
    assert_eq!(findings(&lowered), ["2 syntax/error-directive"]);
}
