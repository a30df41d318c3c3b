//! The codes for the assembler's own language, and for code that cannot be analysed.

use amdgpu_program::{Example, Finding, Rule, Severity};

const fn rule(
    code: &'static str,
    severity: Severity,
    explanation: &'static str,
    [bad, good]: [&'static str; 2],
) -> Rule {
    let example = Example { options: "--target gfx900", bad, good };
    Rule { code, severity, explanation, targets: "All", source: "LLVM 22, `AsmParser`", example }
}

pub(super) static STATEMENT: Rule = rule(
    "syntax/statement",
    Severity::Error,
    "The line is not a label, an instruction or a directive, or its operands are malformed.",
    ["v_mov_b32 v[0, 1\n", "v_mov_b32 v[0], 1\n"],
);

pub(super) static DIRECTIVE: Rule = rule(
    "syntax/directive",
    Severity::Error,
    "A directive is unknown, has the wrong operands, or lacks the directive that opens or closes it.",
    [".if 1\ns_endpgm\n", ".if 1\ns_endpgm\n.endif\n"],
);

pub(super) static MACRO: Rule = rule(
    "syntax/macro",
    Severity::Error,
    "A macro is defined twice, or a call does not suit its parameters. \
     A space separates arguments as a comma does, unless an operator stands beside it.",
    [
        ".macro idle n\ns_nop \\n\n.endm\nidle 1 2\n",
        ".macro idle n\ns_nop \\n\n.endm\nidle 1 + 2\n",
    ],
);

pub(super) static INCLUDE: Rule = rule(
    "syntax/include",
    Severity::Error,
    "An included file cannot be read. It is looked for beside the document, in the include paths, \
     beside the including file, and in the working folder. \
     Later syntax errors are withheld, since the file may define what they lack.",
    [".include \"absent.inc\"\ns_endpgm\n", "s_endpgm\n"],
);

pub(super) static ERROR_DIRECTIVE: Rule = rule(
    "syntax/error-directive",
    Severity::Error,
    "The source stops its own assembly with `.error`. Often it wants a symbol from `--defsym`.",
    [
        ".ifndef tile\n.error \"no tile\"\n.endif\n",
        "tile = 8\n.ifndef tile\n.error \"no tile\"\n.endif\n",
    ],
);

pub(super) static UNDEFINED_SYMBOL: Rule = rule(
    "syntax/undefined-symbol",
    Severity::Error,
    "A label or symbol is used but not defined. In an instruction's constant it is a warning, \
     since the assembler leaves it to the linker; `.extern` says that this is meant.",
    ["s_branch done\ns_endpgm\n", "s_branch done\ndone:\ns_endpgm\n"],
);

pub(super) static REDEFINITION: Rule = rule(
    "syntax/redefinition",
    Severity::Error,
    "A label is defined twice. In a macro, `\\@` gives each call a label of its own.",
    ["a:\ns_nop 0\na:\ns_endpgm\n", "a:\ns_nop 0\nb:\ns_endpgm\n"],
);

pub(super) static PREPROCESSOR: Rule = rule(
    "coverage/preprocessor",
    Severity::Warning,
    "The C preprocessor is not run, so lines that depend on it are not checked. \
     Check the output of `clang -E -x assembler-with-cpp`.",
    ["#define IDLE s_nop 0\nIDLE\n", ".macro IDLE\ns_nop 0\n.endm\nIDLE\n"],
);

pub(super) static DATA_IN_CODE: Rule = rule(
    "coverage/data-in-code",
    Severity::Warning,
    "Data lies where it will be executed, and was not decoded. It may hold any instruction, so \
     what was pending before it is forgotten. Whole words are decoded if they are an instruction of the target.",
    ["s_nop 0\n.ascii \"abcd\"\ns_endpgm\n", "s_nop 0\ns_endpgm\n.ascii \"abcd\"\n"],
);

pub(super) static UNRESOLVED_JUMP: Rule = rule(
    "coverage/unresolved-jump",
    Severity::Warning,
    "The destination of a jump or call is unknown, so the paths through it are not checked. \
     Addresses are followed from `s_getpc_b64` and from calls, through additions and moves.",
    ["s_setpc_b64 s[4:5]\n", "s_getpc_b64 s[4:5]\ns_setpc_b64 s[4:5]\n"],
);

pub(super) static UNEVALUATED: Rule = rule(
    "coverage/unevaluated",
    Severity::Warning,
    "A condition or a count depends on the address of a label, which is not computed. \
     The lines that it governs are skipped. Check a disassembly instead.",
    ["a:\ns_nop 0\nb:\n.if b - a\n.endif\n", "a = 0\ns_nop 0\nb = 4\n.if b - a\n.endif\n"],
);

pub(super) static VGPR_BANK: Rule = Rule {
    code: "coverage/vgpr-bank",
    severity: Severity::Warning,
    explanation: "Paths meet with different `s_set_vgpr_msb` settings, so the same operand names \
                  different VGPRs. Only one setting is checked. Set the banks again after the label.",
    targets: "gfx1250, gfx1251",
    source: "LLVM 22, `AMDGPULowerVGPREncoding`",
    example: Example {
        options: "--target gfx1250",
        bad: "s_cbranch_scc1 a\ns_set_vgpr_msb 64\na:\nv_mov_b32 v0, 0\ns_endpgm\n",
        good: "s_cbranch_scc1 a\ns_set_vgpr_msb 64\na:\ns_set_vgpr_msb 0\nv_mov_b32 v0, 0\ns_endpgm\n",
    },
};

pub(super) static TARGET: Rule = Rule {
    code: "coverage/target",
    severity: Severity::Warning,
    explanation: "The file names a processor that LLVM 22 does not know. \
                  gfx940 and gfx941 are checked as gfx942. For any other, pass `--target`.",
    targets: "All",
    source: "LLVM 22, `GCNProcessors.td`",
    example: Example {
        options: "",
        bad: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx999\"\ns_endpgm\n",
        good: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\ns_endpgm\n",
    },
};

pub static LIMIT: Rule = rule(
    "coverage/limit",
    Severity::Warning,
    "The file passes a limit on line length, nesting or expanded size, so none of it is checked. \
     The usual cause is a macro or an include that never stops using itself.",
    [".rept 1000000000\ns_nop 0\n.endr\n", ".rept 1000\ns_nop 0\n.endr\n"],
);

/// Whether the expanded text may lack something or fail to assemble.
pub fn spoils_expansion(finding: &Finding) -> bool {
    finding.severity == Severity::Error
        || [PREPROCESSOR.code, UNEVALUATED.code].contains(&finding.rule.code)
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let own = [
        &STATEMENT,
        &DIRECTIVE,
        &MACRO,
        &INCLUDE,
        &ERROR_DIRECTIVE,
        &UNDEFINED_SYMBOL,
        &REDEFINITION,
        &PREPROCESSOR,
        &DATA_IN_CODE,
        &UNRESOLVED_JUMP,
        &UNEVALUATED,
        &VGPR_BANK,
        &TARGET,
        &LIMIT,
    ];
    own.into_iter().chain(super::instruction::rules())
}
