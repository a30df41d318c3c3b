//! The `resource` family.

use amdgpu_program::{Example, Rule, Severity};

macro_rules! kernel {
    ($code:literal, $vgprs:literal, $sgprs:literal, $accum_offset:literal $(, $more:literal)?) => {
        concat!(
            "k:\n  ", $code, "\n  s_endpgm\n.rodata\n.amdhsa_kernel k\n  .amdhsa_next_free_vgpr ", $vgprs,
            "\n  .amdhsa_next_free_sgpr ", $sgprs, "\n  .amdhsa_accum_offset ", $accum_offset,
            $("\n  ", $more,)? "\n.end_amdhsa_kernel\n"
        )
    };
}

macro_rules! unallocated {
    ($waves:literal) => {
        concat!(
            "---\nname: f\nmachineFunctionInfo: { occupancy: ",
            $waves,
            " }\nbody: |\n  bb.0:\n",
            "    %0:vreg_1024 = IMPLICIT_DEF\n    %1:vreg_1024 = IMPLICIT_DEF\n",
            "    S_ENDPGM 0, implicit %0, implicit %1\n...\n"
        )
    };
}

const OPTIONS: &str = "--target gfx942";
const DESCRIPTOR: &str = "LLVM, AMDGPUUsage.rst (kernel descriptor) and AMDGPUBaseInfo.cpp";

pub static UNDECLARED_VGPR: Rule = Rule {
    code: "resource/undeclared-vgpr",
    severity: Severity::Error,
    explanation: "A wave gets only the VGPRs and AGPRs that its kernel descriptor declares. The count is \
        rounded up to the processor's granule; a register that only this rounding covers is a warning.",
    targets: "all",
    source: DESCRIPTOR,
    example: Example {
        options: OPTIONS,
        bad: kernel!("v_mov_b32 v8, 0", 8, 8, 8),
        good: kernel!("v_mov_b32 v8, 0", 9, 8, 12),
    },
};

pub static UNDECLARED_SGPR: Rule = Rule {
    code: "resource/undeclared-sgpr",
    severity: Severity::Error,
    explanation: "A wave gets only the SGPRs that its kernel descriptor declares, and VCC and its like \
        after them. A register that only the rounding to a granule covers is a warning. So is any from \
        gfx10 on, where every wave gets all SGPRs.",
    targets: "all",
    source: DESCRIPTOR,
    example: Example {
        options: OPTIONS,
        bad: kernel!("s_mov_b32 s20, 0", 4, 8, 4),
        good: kernel!("s_mov_b32 s20, 0", 4, 21, 4),
    },
};

pub static BEYOND_ACCUM_OFFSET: Rule = Rule {
    code: "resource/beyond-accum-offset",
    severity: Severity::Error,
    explanation: "VGPRs and AGPRs share one file, in which the AGPRs start at `.amdhsa_accum_offset`. So \
        no VGPR may have a number that high. In a kernel that uses no AGPR, this is a warning.",
    targets: "gfx90a, gfx942, gfx950",
    source: DESCRIPTOR,
    example: Example {
        options: OPTIONS,
        bad: kernel!("v_accvgpr_write_b32 a0, v4", 16, 8, 4),
        good: kernel!("v_accvgpr_write_b32 a0, v4", 16, 8, 8),
    },
};

pub static UNUSED_REGISTERS: Rule = Rule {
    code: "resource/unused-registers",
    severity: Severity::Warning,
    explanation: "The kernel descriptor declares so many registers that the code never names that fewer \
        waves fit. Kernels with calls, indexed registers or inline assembly are left alone. So is a count \
        exactly one above an occupancy step, which is how LLVM lowers occupancy on purpose.",
    targets: "all",
    source: DESCRIPTOR,
    example: Example {
        options: OPTIONS,
        bad: kernel!("v_mov_b32 v0, 0", 256, 8, 4),
        good: kernel!("v_mov_b32 v0, 0", 64, 8, 4),
    },
};

pub static TOO_MUCH_LDS: Rule = Rule {
    code: "resource/too-much-lds",
    severity: Severity::Error,
    explanation: "The kernel asks for more LDS than one workgroup can have, so it cannot be launched.",
    targets: "all",
    source: DESCRIPTOR,
    example: Example {
        options: OPTIONS,
        bad: kernel!("s_nop 0", 4, 8, 4, ".amdhsa_group_segment_fixed_size 65540"),
        good: kernel!("s_nop 0", 4, 8, 4, ".amdhsa_group_segment_fixed_size 65536"),
    },
};

pub static UNMET_OCCUPANCY: Rule = Rule {
    code: "resource/unmet-occupancy",
    severity: Severity::Warning,
    explanation: "More virtual registers are live at once than the function's `occupancy:` allows, so it \
        will spill or run with fewer waves. `perf/pressure` may find a better order. The figure that LLVM \
        fills in before it schedules, the most that LDS and the workgroup size allow, is not a demand.",
    targets: "all",
    source: "LLVM, SIMachineFunctionInfo.cpp and GCNRegPressure.cpp",
    example: Example { options: "--target gfx908", bad: unallocated!(5), good: unallocated!(4) },
};

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [
        &UNDECLARED_VGPR,
        &UNDECLARED_SGPR,
        &BEYOND_ACCUM_OFFSET,
        &UNUSED_REGISTERS,
        &TOO_MUCH_LDS,
        &UNMET_OCCUPANCY,
    ]
    .into_iter()
}
