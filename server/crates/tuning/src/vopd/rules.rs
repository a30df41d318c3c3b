//! The declarations of the VOPD rules.

use amdgpu_program::{Example, Rule, Severity};

pub static ALL: &[&Rule] = &[
    &WAVE32,
    &DST_PARITY,
    &DST_OVERLAP,
    &SRC_BANK,
    &LITERAL,
    &SCALAR_LIMIT,
    &OPERAND,
    &REGISTER_WINDOW,
    &UNPAIRED,
];

const TARGETS: &str = "gfx11, gfx12, gfx1250";
const BANKS: &str = "LLVM, InstInfo::getInvalidCompOperandIndex";
const CONSTRAINTS: &str = "LLVM, checkVOPDRegConstraints";
const GFX1100: &str = "--target gfx1100";

pub static WAVE32: Rule = Rule {
    code: "vopd/wave32",
    severity: Severity::Error,
    explanation: "VOPD exists only in wave32. In wave64, write the halves as two instructions.",
    targets: TARGETS,
    source: "LLVM, VOPDInstructions.td",
    example: Example {
        options: "--target gfx1100 --wave-size 64",
        bad: "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v5",
        good: "v_mov_b32 v0, v4\nv_mov_b32 v1, v5",
    },
};

pub static DST_PARITY: Rule = Rule {
    code: "vopd/dst-parity",
    severity: Severity::Error,
    explanation: "One destination of a pair must be even and the other odd. The encoding leaves out \
        the low bit of the second. gfx1250's VOPD3 form lifts this, but has no literal.",
    targets: TARGETS,
    source: BANKS,
    example: Example {
        options: GFX1100,
        bad: "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v2, v5",
        good: "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v5",
    },
};

pub static DST_OVERLAP: Rule = Rule {
    code: "vopd/dst-overlap",
    severity: Severity::Error,
    explanation: "The halves of a pair cannot write the same register.",
    targets: TARGETS,
    source: BANKS,
    example: Example {
        options: "--target gfx1250",
        bad: "v_dual_add_f64 v[0:1], v[4:5], v[8:9] :: v_dual_mov_b32 v1, v6",
        good: "v_dual_add_f64 v[0:1], v[4:5], v[8:9] :: v_dual_mov_b32 v2, v6",
    },
};

pub static SRC_BANK: Rule = Rule {
    code: "vopd/src-bank",
    severity: Severity::Error,
    explanation: "Sources in the same position of both halves must be in different VGPR banks. A \
        register's bank is its number modulo 4, and a 64-bit source takes two. Outside VOPD3, two \
        addends (of `fmac`, `dot2acc` or `fmamk`) must also differ in parity. From gfx12 two moves \
        are exempt, and gfx1250 lets both halves read the same register.",
    targets: TARGETS,
    source: BANKS,
    example: Example {
        options: GFX1100,
        bad: "v_dual_add_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v8, v7",
        good: "v_dual_add_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v7, v8",
    },
};

pub static LITERAL: Rule = Rule {
    code: "vopd/literal",
    severity: Severity::Error,
    explanation: "A pair has room for one literal, which both halves may use. The constant of \
        `fmaak` and `fmamk` is a literal whatever its value. VOPD3 has room for none.",
    targets: TARGETS,
    source: CONSTRAINTS,
    example: Example {
        options: GFX1100,
        bad: "v_dual_mov_b32 v0, 100 :: v_dual_mov_b32 v1, 200",
        good: "v_dual_mov_b32 v0, 100 :: v_dual_mov_b32 v1, 100",
    },
};

pub static SCALAR_LIMIT: Rule = Rule {
    code: "vopd/scalar-limit",
    severity: Severity::Error,
    explanation: "A pair reads at most two scalar values. Each distinct SGPR counts, and so do a \
        literal and the mask of `v_dual_cndmask_b32`.",
    targets: TARGETS,
    source: "LLVM, AMDGPUAsmParser::validateConstantBusLimitations",
    example: Example {
        options: GFX1100,
        bad: "v_dual_cndmask_b32 v0, s0, v4 :: v_dual_mov_b32 v1, s1",
        good: "v_dual_cndmask_b32 v0, s0, v4 :: v_dual_mov_b32 v1, s0",
    },
};

pub static OPERAND: Rule = Rule {
    code: "vopd/operand",
    severity: Severity::Error,
    explanation: "Every source of a half but the first and a lane mask must be a VGPR, and the only \
        modifier is VOPD3's `neg`. In assembly, these are `syntax` errors.",
    targets: TARGETS,
    source: CONSTRAINTS,
    example: Example {
        options: GFX1100,
        bad: "---\nname: f\nbody: |\n  bb.0:\n    $vgpr0, $vgpr1 = \
            V_DUAL_MOV_B32_e32_X_ADD_F32_e32_gfx11 0, $vgpr2, $sgpr0, implicit $exec, implicit $mode\n...",
        good: "---\nname: f\nbody: |\n  bb.0:\n    $vgpr0, $vgpr1 = \
            V_DUAL_MOV_B32_e32_X_ADD_F32_e32_gfx11 0, $sgpr0, $vgpr2, implicit $exec, implicit $mode\n...",
    },
};

pub static REGISTER_WINDOW: Rule = Rule {
    code: "vopd/register-window",
    severity: Severity::Error,
    explanation: "Registers in the same position of both halves must lie in the same window of 256 \
        VGPRs. One `s_set_vgpr_msb` gives the high bits of both.",
    targets: "gfx1250",
    source: "LLVM, getVGPRLoweringOperandTables",
    example: Example {
        options: "--target gfx1250",
        bad: "---\nname: f\nbody: |\n  bb.0:\n    $vgpr0, $vgpr257 = \
            V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx1250 0, 0, implicit $exec\n...",
        good: "---\nname: f\nbody: |\n  bb.0:\n    $vgpr256, $vgpr257 = \
            V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx1250 0, 0, implicit $exec\n...",
    },
};

pub static UNPAIRED: Rule = Rule {
    code: "perf/vopd",
    severity: Severity::Hint,
    explanation: "Two instructions can issue together as a VOPD pair. The fix brings them together \
        where no dependence forbids it, swaps sources or halves as needed, and makes no hazard.",
    targets: "gfx11, gfx12, gfx1250, in wave32",
    source: CONSTRAINTS,
    example: Example {
        options: "--target gfx1100 --select perf/vopd",
        bad: "v_add_f32 v0, v4, v5\nv_mul_f32 v1, v7, v8",
        good: "v_dual_add_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v7, v8",
    },
};
