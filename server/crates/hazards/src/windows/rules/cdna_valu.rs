//! gfx942 and gfx950: VALU results that the next VALU cannot have yet.

use amdgpu_isa::Feature;
use amdgpu_isa::source_modifiers::{DST_OP_SEL, OP_SEL};
use amdgpu_program::{Access, Instruction};

use super::prelude::*;
use super::{compare, from_gfx942, valu, valu_or_inline};

/// SDWA's `dst_sel` for the whole register.
const DWORD: i64 = 6;
/// `BYTE_0` and `WORD_0`, which leave the result where it is.
const LOWEST_PARTS: [i64; 2] = [0, 4];

pub static HAZARDS: [Hazard; 7] = [
    Hazard {
        rule: rule!("hazard/trans-result-valu", Error, "gfx942, gfx950",
            "An ordinary VALU reads a transcendental result at once. It needs 1 wait state.",
            "LLVM `GCNHazardRecognizer::checkVALUHazards`",
            "--target gfx942": "v_rcp_f32 v1, v0" ["s_nop 0"] "v_mul_f32 v2, v1, v3"),
        targets: from_gfx942,
        producer: |opcode| is(opcode, Class::TRANS),
        watches: Some(Operands::written(Banks::VGPR).explicit()),
        consumer: |opcode| valu(opcode) && !is(opcode, Class::TRANS),
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a VALU, other than a transcendental, that reads it",
        timing: Timing::wait_states(|_| 1),
    },
    Hazard {
        rule: rule!("hazard/dst-sel-forwarding", Error, "gfx942, gfx950",
            "A VALU uses a VGPR of which the one before has written only a part, through `dst_sel` or `op_sel`. The \
             forwarded value is not yet in place, so it needs 1 wait state. LLVM also pads after packed instructions and \
             before whole overwrites; only `--strict` reports those. After `BYTE_0` or `WORD_0` it is a warning: AMD's \
             libraries leave it out.",
            "LLVM `getDstSelForwardingOperand`",
            "--target gfx942": "v_add_f16_sdwa v1, v2, v3 dst_sel:WORD_1 dst_unused:UNUSED_PAD" ["s_nop 0"] "v_mov_b32 v4, v1"),
        targets: from_gfx942,
        producer: |opcode| {
            is(opcode, Class::SDWA | Class::VOP3 | Class::VOP3P) && !is(opcode, Class::MAI)
                || opcode.kind() == Kind::InlineAssembly
        },
        watches: Some(Operands::written(Banks::VECTOR)),
        consumer: valu_or_inline,
        uses: Some(Operands::any(Banks::VECTOR)),
        consumers: "a VALU that reads it or writes its other part",
        timing: Timing {
            level: dst_sel_level,
            ..Timing::wait_states(|opening| {
                let is_result = opening.producer.kind() == Kind::InlineAssembly
                    || opening.register == opening.producer.register(Role::Vdst);
                u8::from(
                    is_result
                        && partial_write(opening.producer)
                            .is_some_and(|level| opening.strict || level != Level::Llvm),
                )
            })
        },
    },
    Hazard {
        rule: rule!("hazard/valu-sgpr-valu", Error, "gfx942, gfx950",
            "A VALU reads as data an SGPR that a VALU has just written. It needs 2 wait states. A carry-in or a lane mask \
             needs none by AMD's guide; LLVM pads those too, and only `--strict` reports them.",
            "LLVM `GCNHazardRecognizer::checkVALUHazards`; AMD, *Instinct MI300 Instruction Set Architecture*, section 4.5",
            "--target gfx942": "v_readfirstlane_b32 s4, v0" ["s_nop 1"] "v_add_u32 v1, s4, v2"),
        targets: from_gfx942,
        producer: valu,
        watches: Some(Operands::written(Banks::SCALAR)),
        consumer: valu,
        uses: Some(Operands::read(Banks::SCALAR).explicit_or_vcc()),
        consumers: "a VALU that reads it as data",
        timing: Timing {
            level: |pair| Level::llvm_only_if(pair.uses_as_mask()),
            ..Timing::wait_states(|_| 2)
        },
    },
    Hazard {
        rule: rule!("hazard/valu-exec-lane-op", Error, "gfx942, gfx950",
            "`v_readlane`, `v_readfirstlane` or `v_writelane` follows a VALU's write of EXEC. It needs 4 wait states. \
             If a SALU has set EXEC since, this is a warning: AMD's libraries leave them out.",
            "LLVM `GCNHazardRecognizer::checkVALUHazards`",
            "--target gfx942": "v_cmpx_eq_u32 vcc, v2, v3" ["s_nop 3"] "v_readfirstlane_b32 s4, v0"),
        targets: from_gfx942,
        producer: valu,
        watches: Some(Operands::written(Banks::EXEC)),
        consumer: |opcode| {
            matches!(opcode.kind(), Kind::ReadLane | Kind::ReadFirstLane | Kind::WriteLane)
        },
        uses: None,
        consumers: "`v_readlane`, `v_readfirstlane` or `v_writelane`",
        timing: super::AFTER_EXEC_WRITE,
    },
    Hazard {
        rule: rule!("hazard/valu-vgpr-readlane", Error, "gfx942, gfx950",
            "`v_readlane` or `v_readfirstlane` reads a VGPR that a VALU has just written. It needs 1 wait state.",
            "LLVM `GCNHazardRecognizer::checkVALUHazards`",
            "--target gfx942": "v_add_u32 v0, v1, v2" ["s_nop 0"] "v_readfirstlane_b32 s4, v0"),
        targets: from_gfx942,
        producer: valu,
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: |opcode| matches!(opcode.kind(), Kind::ReadLane | Kind::ReadFirstLane),
        uses: Some(Operands::read(Banks::VGPR).roles(&[Role::Src0])),
        consumers: "`v_readlane` or `v_readfirstlane` that reads it",
        timing: Timing::wait_states(|_| 1),
    },
    Hazard {
        rule: rule!("hazard/vcmpx-permlane-swap", Error, "gfx950",
            "A lane swap follows `v_cmpx` too closely to see the new EXEC. It needs 4 wait states.",
            "LLVM `GCNHazardRecognizer::checkPermlaneHazards`",
            "--target gfx950": "v_cmpx_eq_u32 vcc, v2, v3" ["s_nop 3"] "v_permlane16_swap_b32 v0, v1"),
        targets: |target| target.has(Feature::Gfx950Insts),
        producer: compare,
        watches: Some(Operands::written(Banks::EXEC)),
        consumer: |opcode| opcode.kind() == Kind::Permlane,
        uses: None,
        consumers: "`v_permlane16_swap` or `v_permlane32_swap`",
        timing: Timing::wait_states(|_| 4),
    },
    Hazard {
        rule: rule!("hazard/valu-vgpr-permlane-swap", Error, "gfx950",
            "A lane swap reads a VGPR that a VALU has just written. It needs 2 wait states.",
            "LLVM `GCNHazardRecognizer::checkPermlaneHazards`",
            "--target gfx950": "v_add_u32 v0, v2, v3" ["s_nop 1"] "v_permlane16_swap_b32 v0, v1"),
        targets: |target| target.has(Feature::Gfx950Insts),
        producer: valu,
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: |opcode| opcode.kind() == Kind::Permlane,
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a lane swap that reads it",
        timing: Timing::wait_states(|_| 2),
    },
];

/// Whether the instruction moves its result into a part of the destination, or only LLVM thinks so.
fn partial_write(instruction: &Instruction) -> Option<Level> {
    let has = |role, bit| instruction.immediate(role).is_some_and(|modifiers| modifiers & bit != 0);
    if instruction.kind() == Kind::InlineAssembly {
        return Some(Level::Llvm);
    }
    if instruction.is(Class::SDWA) {
        return instruction
            .immediate(Role::DstSel)
            .filter(|&part| part != DWORD)
            .map(|part| Level::doubtful_if(LOWEST_PARTS.contains(&part)));
    }
    if instruction.is(Class::FP4_DST_SEL)
        || instruction.is(Class::FP8_DST_SEL) && has(Role::Src2Modifiers, OP_SEL)
    {
        return Some(Level::Sure);
    }
    let is_packed = instruction.is(Class::VOP3P) && instruction.kind() != Kind::MixHalf;
    has(Role::Src0Modifiers, DST_OP_SEL).then_some(Level::llvm_only_if(is_packed))
}

/// A consumer that keeps a part of its destination reads it too.
fn dst_sel_level(pair: &Pair) -> Level {
    let reads = pair.operand.is_some_and(|operand| operand.access.contains(Access::READ));
    let keeps_part = partial_write(pair.consumer).is_some_and(|level| level != Level::Llvm)
        || pair.consumer.is(Class::VOP3_OPSEL);
    partial_write(pair.producer)
        .unwrap_or(Level::Llvm)
        .min(Level::llvm_only_if(!reads && !keeps_part))
}
