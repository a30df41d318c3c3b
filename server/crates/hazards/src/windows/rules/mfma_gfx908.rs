//! gfx908: the matrix unit and its accumulation registers, which have no interlocks.

use amdgpu_isa::{Feature, Opcode, Target};

use super::mfma::{BEHIND_ANOTHER_MFMA, LLVM_SEARCH_LIMIT, is_behind_another_mfma};
use super::prelude::*;
use super::{valu, valu_or_inline};
use crate::op::{VMEM_OR_DS, is_mfma};

const LONGEST_PASSES: u8 = 16;

pub static HAZARDS: [Hazard; 7] = [
    Hazard {
        rule: rule!("hazard/valu-vgpr-acc-write", Error, "gfx908",
            "An MFMA or `v_accvgpr_write` reads a VGPR that a VALU has just written. It needs 2 wait states.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards908`",
            "--target gfx908": "v_mov_b32 v1, 0" ["s_nop 1"] "v_accvgpr_write_b32 a0, v1"),
        targets: gfx908,
        producer: valu_or_inline,
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: feeds_matrix_unit,
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "an MFMA or `v_accvgpr_write` that reads it",
        timing: Timing::wait_states(|_| 2),
    },
    Hazard {
        rule: rule!("hazard/valu-exec-acc-write", Error, "gfx908",
            "An MFMA or `v_accvgpr_write` follows a VALU's write of EXEC. It needs 4 wait states. \
             If a SALU has set EXEC since, this is a warning: AMD's libraries leave them out.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards908`",
            "--target gfx908": "v_cmpx_eq_u32 vcc, v2, v3" ["s_nop 3"] "v_accvgpr_write_b32 a0, v1"),
        targets: gfx908,
        producer: valu_or_inline,
        watches: Some(Operands::written(Banks::EXEC)),
        consumer: feeds_matrix_unit,
        uses: None,
        consumers: "an MFMA or `v_accvgpr_write`",
        timing: super::AFTER_EXEC_WRITE,
    },
    Hazard {
        rule: rule!("hazard/mfma-result-acc", Error, "gfx908",
            "An AGPR is used while an MFMA of N passes still writes it. `v_accvgpr_read` needs N+2 wait states and \
             `v_accvgpr_write` N-1. Another MFMA needs 4 to read it as A or B, 2 as a C that overlaps, and none as the same C.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards908`",
            "--target gfx908": "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]" ["s_nop 9"] "v_accvgpr_read_b32 v2, a1"),
        targets: gfx908,
        producer: is_mfma,
        watches: Some(Operands::written(Banks::AGPR).explicit()),
        consumer: |opcode| is(opcode, Class::MAI),
        uses: Some(Operands::any(Banks::AGPR).explicit()),
        consumers: "`v_accvgpr_read`; other users need less",
        timing: Timing {
            need: Some(|pair| result_need(pair, passes_assumed(pair))),
            level: |pair| {
                Level::llvm_only_if(
                    pair.open.age >= result_need(pair, pair.producer.opcode().passes()),
                )
            },
            advance: Some(note_longest_mfma),
            remembered: LLVM_SEARCH_LIMIT,
            variants: &[Variant::beyond_llvm(&BEHIND_ANOTHER_MFMA, is_behind_another_mfma)],
            ..Timing::wait_states(|opening| passes_at_most(opening) + 2)
        },
    },
    Hazard {
        rule: rule!("hazard/mfma-src-c-acc-write", Error, "gfx908",
            "`v_accvgpr_write` overwrites the C operand of an MFMA that still reads it. It needs 5 wait states after 8 \
             passes, and 13 after 16.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards908`",
            "--target gfx908": "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[4:7]" ["s_nop 4"] "v_accvgpr_write_b32 a5, 0"),
        targets: gfx908,
        producer: is_mfma,
        watches: Some(Operands::read(Banks::AGPR).roles(&[Role::Src2])),
        consumer: |opcode| opcode.kind() == Kind::AccWrite,
        uses: Some(Operands::written(Banks::AGPR).explicit()),
        consumers: "`v_accvgpr_write` that overwrites its C",
        timing: Timing {
            need: Some(|pair| source_need(passes_assumed(pair))),
            level: |pair| {
                Level::llvm_only_if(pair.open.age >= source_need(pair.producer.opcode().passes()))
            },
            advance: Some(note_longest_mfma),
            remembered: LLVM_SEARCH_LIMIT,
            variants: &[Variant::beyond_llvm(&BEHIND_ANOTHER_MFMA, is_behind_another_mfma)],
            ..Timing::wait_states(|opening| source_need(passes_at_most(opening)))
        },
    },
    Hazard {
        rule: rule!("hazard/acc-write-use", Error, "gfx908",
            "An AGPR is read just after `v_accvgpr_write`. An MFMA needs 1 wait state to read it as C, and any other read needs 3.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards908`",
            "--target gfx908": "v_accvgpr_write_b32 a0, 0" ["s_nop 2"] "v_accvgpr_read_b32 v2, a0"),
        targets: gfx908,
        producer: |opcode| opcode.kind() == Kind::AccWrite,
        watches: Some(Operands::written(Banks::AGPR).explicit()),
        consumer: |opcode| is(opcode, Class::MAI),
        uses: Some(Operands::any(Banks::AGPR).explicit()),
        consumers: "`v_accvgpr_read`, or an MFMA that reads it as A or B (as C: 1)",
        timing: Timing {
            need: Some(|pair| match pair.role() {
                Role::Src2 => 1,
                Role::Vdst if is_mfma(pair.consumer.opcode()) => 0,
                _ => 3,
            }),
            level: |pair| Level::llvm_only_if(pair.role() == Role::Vdst),
            ..Timing::wait_states(|_| 3)
        },
    },
    Hazard {
        rule: rule!("hazard/acc-read-memory", Error, "gfx908",
            "A memory instruction reads the result of `v_accvgpr_read` too soon. It needs 2 wait states. For LDS this is a \
             warning: shipped kernels leave them out.",
            "LLVM `GCNHazardRecognizer::checkMAILdStHazards`",
            "--target gfx908": "v_accvgpr_read_b32 v2, a0" ["s_nop 1"] "global_store_dword v[0:1], v2, off"),
        targets: gfx908,
        producer: |opcode| opcode.kind() == Kind::AccRead,
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: |opcode| is(opcode, VMEM_OR_DS),
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a memory instruction that reads it",
        timing: Timing {
            level: |pair| Level::doubtful_if(pair.consumer.is(Class::DS)),
            ..Timing::wait_states(|_| 2)
        },
    },
    Hazard {
        rule: rule!("hazard/valu-acc-memory", Error, "gfx908",
            "A move to or from an AGPR sits between a VALU and the memory instruction that reads its result. The hardware \
             then misses the dependency, so it needs 1 more wait state.",
            "LLVM `GCNHazardRecognizer::checkMAILdStHazards`",
            "--target gfx908": "v_mov_b32 v2, 0" "v_accvgpr_read_b32 v3, a0" ["s_nop 0"] "global_store_dword v[0:1], v2, off"),
        targets: gfx908,
        producer: |opcode| valu(opcode) && !is(opcode, Class::MAI),
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: |opcode| is(opcode, VMEM_OR_DS),
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a memory instruction that reads it, if an AGPR move comes between",
        timing: Timing {
            advance: Some(|passing| {
                matches!(passing.op.kind, Kind::AccRead | Kind::AccWrite).then_some(1)
            }),
            need: Some(|pair| pair.window_if(pair.open.phase == 1)),
            ..Timing::wait_states(|_| 2)
        },
    },
];

fn gfx908(target: Target) -> bool {
    target.has(Feature::MaiInsts) && !target.has(Feature::Gfx90aInsts)
}

fn feeds_matrix_unit(opcode: Opcode) -> bool {
    is(opcode, Class::MAI) && opcode.kind() != Kind::AccRead
}

/// LLVM takes the passes of the longest MFMA since the producer, related or not. The phase holds them.
fn note_longest_mfma(passing: &Passing) -> Option<u8> {
    let opcode = passing.op.instruction.opcode();
    Some(if is_mfma(opcode) { passing.open.phase.max(opcode.passes()) } else { passing.open.phase })
}

fn passes_assumed(pair: &Pair) -> u8 {
    pair.producer.opcode().passes().max(if pair.strict { pair.open.phase } else { 0 })
}

fn passes_at_most(opening: &Opening) -> u8 {
    if opening.strict { LONGEST_PASSES } else { opening.producer.opcode().passes() }
}

fn result_need(pair: &Pair, passes: u8) -> u8 {
    match (pair.consumer.kind(), pair.role()) {
        (Kind::AccRead, _) => passes + 2,
        (Kind::AccWrite, _) => passes.saturating_sub(1),
        (_, Role::Vdst) => 0,
        _ if pair.is_same_tuple() => 0,
        (_, Role::Src2) => 2,
        _ => 4,
    }
}

fn source_need(passes: u8) -> u8 {
    passes.saturating_sub(3)
}
