//! The codes for statements that the assembler would reject.

use amdgpu_program::{Example, Rule, Severity};

const fn rule(code: &'static str, explanation: &'static str, example: Example) -> Rule {
    let source = "LLVM 22, `AMDGPUAsmParser`";
    Rule { code, severity: Severity::Error, explanation, targets: "All", source, example }
}

const fn on_gfx900(bad: &'static str, good: &'static str) -> Example {
    Example { options: "--target gfx900", bad, good }
}

pub(super) static UNKNOWN_MNEMONIC: Rule = rule(
    "syntax/unknown-mnemonic",
    "No processor has an instruction of this name, and no macro of this name is defined above it.",
    on_gfx900("v_mvo_b32 v0, 0\n", "v_mov_b32 v0, 0\n"),
);

pub(super) static UNSUPPORTED_INSTRUCTION: Rule = rule(
    "syntax/unsupported-instruction",
    "The target lacks this instruction, or lacks the encoding that its suffix asks for. \
     If many lines draw this, the target is probably wrong.",
    on_gfx900("ds_load_b32 v0, v1\n", "ds_read_b32 v0, v1\n"),
);

pub(super) static OPERAND: Rule = rule(
    "syntax/operand",
    "An operand is missing, surplus, or of a kind, width or value that the instruction does not take.",
    on_gfx900("v_add_f64 v0, v[2:3], v[4:5]\n", "v_add_f64 v[0:1], v[2:3], v[4:5]\n"),
);

pub(super) static REGISTER: Rule = rule(
    "syntax/register",
    "A register does not exist on the target, or a tuple is not aligned. \
     A pair of SGPRs starts at an even number, and a longer tuple at a multiple of 4. \
     On gfx90a, gfx942, gfx950 and gfx1250, a tuple of VGPRs or AGPRs starts at an even number.",
    on_gfx900("s_mov_b64 s[1:2], 0\n", "s_mov_b64 s[2:3], 0\n"),
);

pub(super) static MODIFIER: Rule = rule(
    "syntax/modifier",
    "A modifier is unknown, out of range, out of order, or not one that the instruction takes on \
     the target. The assembler takes modifiers in one fixed order.",
    on_gfx900(
        "global_load_dword v0, v[0:1], off offset:4096\n",
        "global_load_dword v0, v[0:1], off offset:4092\n",
    ),
);

pub(super) static CONSTANT_BUS: Rule = rule(
    "syntax/constant-bus",
    "A vector instruction reads more scalar values than the constant bus carries. \
     The limit is one before gfx10. From gfx10 it is two, but still one for a 64-bit shift. \
     Each distinct SGPR counts, as do a literal and an implicit VCC or M0. Inline constants do not.",
    on_gfx900("v_fma_f32 v0, s0, s1, v1\n", "v_fma_f32 v0, s0, s0, v1\n"),
);

pub(super) static LITERAL: Rule = rule(
    "syntax/literal",
    "An instruction has more literals than its encoding holds. \
     An encoding holds one value, which operands may share. Before gfx10, VOP3 holds none. \
     The integers -16 to 64, and ±0.5, ±1, ±2 and ±4, are inline constants and need no literal.",
    on_gfx900("v_fma_f32 v0, v1, v2, 3.0\n", "v_fma_f32 v0, v1, v2, 4.0\n"),
);

pub(in crate::asm) fn rules() -> Vec<&'static Rule> {
    vec![
        &UNKNOWN_MNEMONIC,
        &UNSUPPORTED_INSTRUCTION,
        &OPERAND,
        &REGISTER,
        &MODIFIER,
        &CONSTANT_BUS,
        &LITERAL,
    ]
}
