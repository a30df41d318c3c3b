//! gfx90a and later CDNA: matrix and dot instructions, whose results no one waits for.

use amdgpu_isa::{Feature, Opcode, Target};
use amdgpu_program::{Access, Operand, Rule};

use super::matrix::{Matrix, Unit};
use super::prelude::*;
use super::{from_gfx942, valu};
use crate::op::{self, VMEM_OR_DS, is_mfma};

/// How far back LLVM searches for an MFMA.
pub const LLVM_SEARCH_LIMIT: u8 = 19;
/// A jump and the first instruction at its destination give two wait states.
const WAIT_STATES_OF_A_JUMP: u8 = 2;

pub static HAZARDS: [Hazard; 9] = [
    Hazard {
        rule: rule!("hazard/valu-vgpr-mfma", Error, "gfx90a, gfx942, gfx950",
            "An MFMA reads a register that a VALU has just written. It needs 2 wait states. Behind another MFMA, which \
             holds it up, this is a warning: AMD's libraries leave them out.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards90A`",
            "--target gfx942": "v_mov_b32 v1, 0" ["s_nop 1"] "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[0:3]"),
        targets: from_gfx90a,
        producer: |opcode| plain_valu(opcode) && !is(opcode, Class::DOT),
        watches: Some(Operands::written(Banks::VECTOR.union(Banks::MASK))),
        consumer: is_mfma,
        uses: Some(Operands::read(Banks::VECTOR.union(Banks::MASK)).explicit()),
        consumers: "an MFMA that reads it",
        timing: Timing {
            advance: Some(|passing| {
                Some(passing.open.phase | u8::from(is_mfma(passing.op.instruction.opcode())))
            }),
            level: |pair| Level::doubtful_if(pair.open.phase != 0),
            ..Timing::wait_states(|_| 2)
        },
    },
    Hazard {
        rule: rule!("hazard/valu-exec-mfma", Error, "gfx90a, gfx942, gfx950",
            "An MFMA follows a VALU's write of EXEC. It needs 4 wait states. \
             If a SALU has set EXEC since, this is a warning: AMD's libraries leave them out.",
            "LLVM `GCNHazardRecognizer::checkMAIHazards90A`",
            "--target gfx942": "v_cmpx_eq_u32 vcc, v2, v3" ["s_nop 3"] "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[0:3]"),
        targets: from_gfx90a,
        producer: plain_valu,
        watches: Some(Operands::written(Banks::EXEC)),
        consumer: is_mfma,
        uses: None,
        consumers: "any MFMA",
        timing: super::AFTER_EXEC_WRITE,
    },
    Hazard {
        rule: rule!("hazard/mfma-result-read", Error, "gfx90a, gfx942, gfx950",
            "An instruction reads the result of an MFMA before it is written. After N passes it needs N+3 wait states: \
             N+4 on gfx950 above 2 passes, and N+2 with f32 inputs from gfx942 on. After an f64 MFMA, a VALU needs 6 (4x4) \
             or 11 (16x16; 19 on gfx950), and a memory instruction or export 9 or 18.",
            "LLVM `GCNHazardRecognizer::checkMAIVALUHazards`",
            "--target gfx942": "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0" ["s_nop 6"] "v_accvgpr_read_b32 v4, a1"),
        targets: from_gfx90a,
        producer: is_mfma,
        watches: Some(Operands::written(Banks::VECTOR).explicit()),
        consumer: |opcode| is_mfma(opcode) || vector_user(opcode),
        uses: Some(Operands::any(Banks::VECTOR).explicit()),
        consumers: "an instruction that reads or overwrites the result, or an MFMA that reads it as A or B",
        timing: Timing {
            need: Some(result_need),
            remembered: LLVM_SEARCH_LIMIT,
            variants: &[
                Variant::beyond_llvm(&BEHIND_ANOTHER_MFMA, is_behind_another_mfma),
                Variant::new(&TWENTIETH_WAIT_STATE, |pair| pair.open.age == LLVM_SEARCH_LIMIT),
                Variant::beyond_llvm(&MIXED_ACCUMULATOR, |pair| {
                    is_accumulated(pair) && is_mixed_chain(pair)
                }),
                Variant::beyond_llvm(&F32_RESULT_XDL, |pair| {
                    is_accumulated(pair) && is_f32_into_xdl(pair)
                }),
                Variant::new(&SOURCE_C, is_accumulated),
                Variant::new(&SOURCE_AB, |pair| is_mfma(pair.consumer.opcode())),
                Variant::new(&OVERWRITE, overwrites),
            ],
            ..Timing::wait_states(|opening| {
                let longest = Matrix::of(opening.producer, opening.target);
                longest.valu_read().max(longest.memory_read())
            })
        },
    },
    Hazard {
        rule: rule!("hazard/mfma-src-c-overwrite", Error, "gfx90a, gfx942, gfx950",
            "An instruction overwrites the C operand of an MFMA that still reads it. After N passes it needs N-1 wait states.",
            "LLVM `GCNHazardRecognizer::checkMAIVALUHazards`",
            "--target gfx942": "v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], v[8:11]" ["s_nop 2"] "v_mov_b32 v9, 0"),
        targets: from_gfx90a,
        producer: is_mfma,
        watches: Some(Operands::read(Banks::VECTOR).roles(&[Role::Src2])),
        consumer: vector_user,
        uses: Some(Operands::written(Banks::VECTOR).explicit()),
        consumers: "an instruction that overwrites its C",
        timing: Timing {
            remembered: LLVM_SEARCH_LIMIT,
            variants: &[Variant::beyond_llvm(&BEHIND_ANOTHER_MFMA, is_behind_another_mfma)],
            ..Timing::wait_states(|opening| {
                let matrix = Matrix::of(opening.producer, opening.target);
                if matrix.unit == Unit::Xdl { matrix.passes.saturating_sub(1) } else { 0 }
            })
        },
    },
    Hazard {
        rule: rule!("hazard/mfma-open-at-jump", Warning, "gfx90a, gfx942, gfx950",
            "Control leaves the function while an MFMA still writes its result. The code that it goes to cannot know that \
             it must wait. Mesa settles every hazard before such a jump, and LLVM 22 does not.",
            "Mesa `aco_insert_NOPs.cpp`, `resolve_all_gfx6`",
            "--target gfx942": "s_waitcnt 0" "v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], 0" ["s_nop 4"] "s_setpc_b64 s[30:31]"),
        targets: from_gfx90a,
        producer: is_mfma,
        watches: None,
        consumer: op::jumps_indirectly,
        uses: None,
        consumers: "a call or return",
        timing: Timing::wait_states(|opening| {
            Matrix::of(opening.producer, opening.target).valu_read() - WAIT_STATES_OF_A_JUMP
        }),
    },
    Hazard {
        rule: rule!("hazard/dot-result", Error, "gfx90a, gfx942, gfx950",
            "An instruction reads or overwrites the result of a dot product too soon. It needs 3 wait states, unless it is \
             the same opcode and takes the result as its addend.",
            "LLVM `GCNHazardRecognizer::checkMAIVALUHazards`",
            "--target gfx942": "v_dot2_f32_f16 v0, v1, v2, v0" ["s_nop 2"] "v_mov_b32 v3, v0"),
        targets: from_gfx90a,
        producer: |opcode| is(opcode, Class::DOT),
        watches: Some(Operands::written(Banks::VECTOR).explicit()),
        consumer: vector_user,
        uses: Some(Operands::any(Banks::VECTOR).explicit()),
        consumers: "anything but the same opcode that accumulates on it",
        timing: Timing {
            need: Some(|pair| {
                pair.window_if(
                    pair.producer.opcode() != pair.consumer.opcode()
                        || !matches!(pair.role(), Role::Src2 | Role::Vdst),
                )
            }),
            ..Timing::wait_states(|_| 3)
        },
    },
    Hazard {
        rule: rule!("hazard/dot-result-mfma", Warning, "gfx942, gfx950",
            "An MFMA reads the result of a dot product too soon. AMD's guide gives any other opcode 3 wait states, and LLVM 22 \
             gives an MFMA none.",
            "AMD, *Instinct MI300 Instruction Set Architecture*, table 37, as the hipfire project transcribes it",
            "--target gfx942": "v_dot2_f32_f16 v0, v1, v2, v0" ["s_nop 2"] "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[0:3]"),
        targets: from_gfx942,
        producer: |opcode| is(opcode, Class::DOT),
        watches: Some(Operands::written(Banks::VECTOR).explicit()),
        consumer: is_mfma,
        uses: Some(Operands::read(Banks::VECTOR).explicit()),
        consumers: "an MFMA that reads it",
        timing: Timing::wait_states(|_| 3),
    },
    Hazard {
        rule: rule!("hazard/dgemm-fma64", Error, "gfx90a, gfx942, gfx950",
            "An f64 multiply-add follows an f64 MFMA too closely. It needs 2 wait states, whatever its registers.",
            "LLVM `GCNHazardRecognizer::checkMAIVALUHazards`",
            "--target gfx90a": "v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], 0" ["s_nop 1"] "v_fma_f64 v[6:7], v[8:9], v[8:9], v[6:7]"),
        targets: from_gfx90a,
        producer: |opcode| is(opcode, Class::DGEMM),
        watches: None,
        consumer: |opcode| opcode.kind() == Kind::Fma64,
        uses: None,
        consumers: "`v_fma_f64` or `v_fmac_f64`",
        timing: Timing::wait_states(|_| 2),
    },
    Hazard {
        rule: rule!("hazard/dgemm-between-valu-memory", Error, "gfx90a",
            "An f64 MFMA sits between a VALU and the memory instruction that reads its result. The hardware then misses the \
             dependency, so the two need 2 wait states.",
            "LLVM `GCNHazardRecognizer::checkMAIVALUHazards`",
            "--target gfx90a": "v_mov_b32 v8, 0" "v_mfma_f64_4x4x4f64 v[0:1], v[2:3], v[4:5], 0" ["s_nop 0"] "global_store_dword v[6:7], v8, off"),
        targets: |target| from_gfx90a(target) && !from_gfx942(target),
        producer: valu,
        watches: Some(Operands::written(Banks::VECTOR)),
        consumer: |opcode| is(opcode, VMEM_OR_DS),
        uses: Some(Operands::read(Banks::VECTOR).explicit()),
        consumers: "a memory instruction that reads it, if an f64 MFMA comes between",
        timing: Timing {
            advance: Some(|passing| passing.op.is(Class::DGEMM).then_some(1)),
            need: Some(|pair| pair.window_if(pair.open.phase == 1)),
            ..Timing::wait_states(|_| 2)
        },
    },
];

static OVERWRITE: Rule = rule!("hazard/mfma-result-overwrite", Error, "gfx90a, gfx942, gfx950",
    "An instruction overwrites a register that an MFMA has yet to write, so the MFMA's value lands last. It needs as many \
     wait states as a read; after an f64 MFMA, 6 (4x4) or 11 (16x16).",
    "LLVM `GCNHazardRecognizer::checkMAIVALUHazards`",
    "--target gfx942": "v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0" ["s_nop 6"] "v_mov_b32 v5, 0");

static SOURCE_AB: Rule = rule!("hazard/mfma-result-src-ab", Error, "gfx90a, gfx942, gfx950",
    "An MFMA reads another's result as A, B or the sparse index. Only C is forwarded, so it needs as many wait states as a VALU.",
    "LLVM `GCNHazardRecognizer::checkMAIHazards90A`",
    "--target gfx942": "v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0" ["s_nop 6"] "v_mfma_f32_16x16x16_f16 v[8:11], v[4:5], v[2:3], 0");

static SOURCE_C: Rule = rule!("hazard/mfma-result-src-c", Error, "gfx90a, gfx942, gfx950",
    "An MFMA's C overlaps another's result without being the same registers, so it is not forwarded. After N passes it \
     needs N wait states on gfx90a, N+1 on gfx942 and N+2 on gfx950. The same registers need none, except 2 after 2 passes \
     from gfx942 on, and 4 between f64 4x4 instructions.",
    "LLVM `GCNHazardRecognizer::checkMAIHazards90A`",
    "--target gfx942": "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0" ["s_nop 4"] "v_mfma_f32_16x16x16_f16 a[8:11], v[0:1], v[2:3], a[2:5]");

static MIXED_ACCUMULATOR: Rule = rule!("hazard/mfma-mixed-accumulator", Warning, "gfx942, gfx950",
    "Two different MFMAs accumulate in the same registers back to back. The accumulator is forwarded only along one \
     opcode, so the second needs the wait states of a partial overlap. LLVM 22 adds none.",
    "llvm/llvm-project pull request 218363",
    "--target gfx950": "v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[4:7], a[0:3]" ["s_nop 5"] "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]");

static F32_RESULT_XDL: Rule = rule!("hazard/mfma-f32-result-src-c", Warning, "gfx942, gfx950",
    "The C of an MFMA with narrow inputs overlaps the result of one with f32 inputs. After N passes AMD's guide gives it N \
     wait states, and LLVM 22 none.",
    "AMD, *Instinct MI300 Instruction Set Architecture*, table 37, as the hipfire project transcribes it",
    "--target gfx942": "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, 0" ["s_nop 7"] "v_mfma_f32_16x16x16_f16 a[8:11], v[0:1], v[2:3], a[2:5]");

pub static BEHIND_ANOTHER_MFMA: Rule = rule!("hazard/mfma-behind-mfma", Warning, "gfx908, gfx90a, gfx942, gfx950",
    "An operand spans the registers of two MFMAs, and the earlier one is not done. LLVM 22 looks only at the nearer one.",
    "The wait states of `GCNHazardRecognizer::checkMAIVALUHazards`, applied to each MFMA",
    "--target gfx942": "v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[22:23], 0" "v_mfma_f32_4x4x4_16b_f16 v[16:19], v[20:21], v[22:23], 0"
        "s_nop 4" ["s_nop 4"] "global_store_dwordx4 v[24:25], v[14:17], off");

static TWENTIETH_WAIT_STATE: Rule = rule!("hazard/mfma-twentieth-wait-state", Error, "gfx950",
    "The result of a 16-pass MFMA is used after 19 wait states, and it needs 20. LLVM 22 has the figure, but searches only 19 back.",
    "llvm/llvm-project pull request 126132",
    "--target gfx950": "v_mfma_f32_32x32x4_2b_f16 a[0:31], v[0:1], v[2:3], 0" "s_nop 15" "s_nop 2" ["s_nop 0"] "v_accvgpr_read_b32 v4, a1");

fn from_gfx90a(target: Target) -> bool {
    target.has(Feature::Gfx90aInsts)
}

fn plain_valu(opcode: Opcode) -> bool {
    valu(opcode) && !is_mfma(opcode)
}

fn vector_user(opcode: Opcode) -> bool {
    plain_valu(opcode) || is(opcode, VMEM_OR_DS | Class::EXP)
}

fn overwrites(pair: &Pair) -> bool {
    pair.operand.is_some_and(|operand| operand.access.contains(Access::WRITE))
}

fn is_accumulated(pair: &Pair) -> bool {
    is_mfma(pair.consumer.opcode()) && pair.role() == Role::Src2
}

fn is_mixed_chain(pair: &Pair) -> bool {
    let (producer, consumer) = matrices(pair);
    let is_mixed = from_gfx942(pair.target)
        && pair.producer.opcode().mnemonic() != pair.consumer.opcode().mnemonic();
    pair.is_same_tuple() && is_mixed && pair.open.age >= producer.same_accumulator(consumer)
}

fn is_f32_into_xdl(pair: &Pair) -> bool {
    let (producer, consumer) = matrices(pair);
    !pair.is_same_tuple() && (producer.unit, consumer.unit) == (Unit::F32, Unit::Xdl)
}

pub fn is_behind_another_mfma(pair: &Pair) -> bool {
    let Some(used) = pair.operand.and_then(Operand::register) else { return false };
    pair.others.iter().any(|other| {
        other.hazard == pair.open.hazard
            && other.age < pair.open.age
            && other.register.is_some_and(|register| register.overlaps(used))
    })
}

fn matrices(pair: &Pair) -> (Matrix, Matrix) {
    (Matrix::of(pair.producer, pair.target), Matrix::of(pair.consumer, pair.target))
}

fn result_need(pair: &Pair) -> u8 {
    let producer = Matrix::of(pair.producer, pair.target);
    if !is_mfma(pair.consumer.opcode()) {
        return match overwrites(pair) {
            true => producer.overwrite(),
            false if pair.consumer.is(VMEM_OR_DS | Class::EXP) => producer.memory_read(),
            false => producer.valu_read(),
        };
    }
    let consumer = Matrix::of(pair.consumer, pair.target);
    match pair.role() {
        Role::Vdst => 0,
        Role::Src2 if pair.is_same_tuple() && !is_mixed_chain(pair) => {
            producer.same_accumulator(consumer)
        }
        Role::Src2
            if pair.is_same_tuple() && (producer.unit, consumer.unit) == (Unit::F32, Unit::Xdl) =>
        {
            0
        }
        Role::Src2 => producer.overlapping_accumulator(consumer),
        _ => producer.valu_read(),
    }
}
