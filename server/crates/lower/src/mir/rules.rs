//! The findings of reading MIR.

use amdgpu_program::{Example, Rule, Severity};

macro_rules! function {
    ($body:literal) => {
        concat!(
            "---\nname: f\nmachineFunctionInfo: { isEntryFunction: true }\nbody: |\n  bb.0:\n    ",
            $body,
            "\n...\n"
        )
    };
}

const OPTIONS: &str = "--target gfx942";

pub static INVALID: Rule = Rule {
    code: "syntax/invalid-mir",
    severity: Severity::Error,
    explanation: "LLVM's MIR parser rejects this line. An instruction that cannot be read may have been \
        any wait, so nothing that was pending before it is reported after it.",
    targets: "all",
    source: "LLVM, MIParser.cpp",
    example: Example {
        options: OPTIONS,
        bad: function!("$vgpr0_vgpr2 = IMPLICIT_DEF"),
        good: function!("$vgpr0_vgpr1 = IMPLICIT_DEF"),
    },
};

pub static UNKNOWN_OPCODE: Rule = Rule {
    code: "syntax/unknown-opcode",
    severity: Severity::Error,
    explanation: "The opcode is none of LLVM 22's, and no earlier name of one. MIR's names are \
        case-sensitive, and most vector opcodes end with their encoding, such as `_e32`.",
    targets: "all",
    source: "LLVM, MIParser.cpp",
    example: Example {
        options: OPTIONS,
        bad: function!("S_ENDPGN 0"),
        good: function!("S_ENDPGM 0"),
    },
};

pub static UNDEFINED_BLOCK: Rule = Rule {
    code: "syntax/undefined-block",
    severity: Severity::Error,
    explanation: "A branch or a `successors:` list names a block that the function does not have.",
    targets: "all",
    source: "LLVM, MIParser.cpp",
    example: Example {
        options: OPTIONS,
        bad: function!("S_BRANCH %bb.1"),
        good: function!("S_BRANCH %bb.0"),
    },
};

pub static INLINE_ASSEMBLY: Rule = Rule {
    code: "coverage/inline-assembly",
    severity: Severity::Warning,
    explanation: "In MIR, inline assembly is a string. Its register operands are checked as LLVM checks \
        them, but the instructions in the string are not. Check the compiler's assembly output to \
        include them.",
    targets: "all",
    source: "LLVM, GCNHazardRecognizer.cpp",
    example: Example {
        options: OPTIONS,
        bad: function!("INLINEASM &\"s_sleep 1\", 1"),
        good: function!("S_SLEEP 1"),
    },
};

pub static UNKNOWN_PROCESSOR: Rule = Rule {
    code: "coverage/unknown-processor",
    severity: Severity::Warning,
    explanation: "A function is not checked, because neither its `target-cpu` attribute nor a `RUN:` \
        line names a processor that LLVM 22 knows.",
    targets: "all",
    source: "LLVM, GCNProcessors.td",
    example: Example {
        options: "",
        bad: concat!(
            "--- |\n  define void @f() \"target-cpu\"=\"gfx9420\" { ret void }\n...\n",
            function!("S_ENDPGM 0")
        ),
        good: concat!(
            "--- |\n  define void @f() \"target-cpu\"=\"gfx942\" { ret void }\n...\n",
            function!("S_ENDPGM 0")
        ),
    },
};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&INVALID, &UNKNOWN_OPCODE, &UNDEFINED_BLOCK, &INLINE_ASSEMBLY, &UNKNOWN_PROCESSOR].into_iter()
}
