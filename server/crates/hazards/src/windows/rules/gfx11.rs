//! gfx11 and gfx12: VGPR dependencies that the hardware's scoreboard misses.

use amdgpu_isa::{Feature, Generation, Register, Target, WaveSize};
use amdgpu_program::{Access, Instruction, Operand};

use super::gfx10::{counters_raised, until_sources_are_read};
use super::prelude::*;
use super::valu;
use crate::op::{ANY_WMMA, Op, VMEM_OR_DS};

/// The most VALUs that `va_vdst` counts.
const VALUS_IN_FLIGHT: u8 = 15;

pub static HAZARDS: [Hazard; 6] = [
    Hazard {
        rule: rule!("hazard/lds-direct-valu", Error, "gfx11, gfx12",
            "A parameter or direct LDS load overwrites a VGPR that a recent VALU still uses. The load's own `wait_vdst` field \
             must be at most the number of VALUs in between, and 0 if a transcendental is among them.",
            "LLVM `GCNHazardRecognizer::fixLdsDirectVALUHazard`",
            "--target gfx1100": bad "v_add_f32 v2, v1, v1" "lds_param_load v1, attr0.x wait_vdst:15",
                good "v_add_f32 v2, v1, v1" "lds_param_load v1, attr0.x wait_vdst:0"),
        targets: has_lds_direct,
        producer: valu,
        watches: Some(Operands::any(Banks::VGPR)),
        consumer: |opcode| is(opcode, Class::LDSDIR),
        uses: Some(Operands::written(Banks::VGPR)),
        consumers: "a parameter or direct LDS load that overwrites it",
        timing: Timing {
            only_with: Class::LDSDIR,
            first_phase: |opening| u8::from(opening.producer.is(Class::TRANS)),
            advance: Some(|passing| {
                Some(
                    passing.unless(drains_valus(passing.op))?
                        | u8::from(passing.op.is(Class::TRANS)),
                )
            }),
            need: Some(|pair| {
                pair.window_if(
                    pair.consumer.immediate(Role::Waitvdst).unwrap_or(0)
                        > safe_valu_count(pair).into(),
                )
            }),
            remedy: |pair, _| Remedy::Field(Role::Waitvdst, Counter::VaVdst, safe_valu_count(pair)),
            ..Timing::valus(|_| VALUS_IN_FLIGHT)
        },
    },
    Hazard {
        rule: rule!("hazard/lds-direct-vmem", Error, "gfx11, gfx12",
            "A parameter or direct LDS load overwrites a VGPR that a memory instruction may not have read yet. It needs a \
             VALU, an export or `vm_vsrc(0)` first; on gfx12 the load has a field for that.",
            "LLVM `GCNHazardRecognizer::fixLdsDirectVMEMHazard`",
            "--target gfx1100": "ds_store_b32 v0, v1" ["s_waitcnt_depctr depctr_vm_vsrc(0)"] "lds_param_load v1, attr0.x"),
        targets: has_lds_direct,
        producer: |opcode| is(opcode, VMEM_OR_DS),
        watches: Some(Operands::any(Banks::VGPR)),
        consumer: |opcode| is(opcode, Class::LDSDIR),
        uses: Some(Operands::written(Banks::VGPR)),
        consumers: "a parameter or direct LDS load that overwrites it",
        timing: Timing {
            only_with: Class::LDSDIR,
            first_phase: |opening| counters_raised(opening.producer),
            need: Some(|pair| u8::from(!waits_for_sources(pair.consumer, pair.target))),
            level: |pair| Level::llvm_only_if(pair.open.phase == 0),
            ..Timing::until(
                |passing| {
                    until_sources_are_read(passing, Class::VALU | Class::EXP)
                        .filter(|_| !waits_for_sources(passing.op.instruction, passing.target))
                },
                |pair, _| match pair.target.generation() {
                    Generation::Gfx11 => Remedy::wait(Counter::VmVsrc, 0),
                    _ => Remedy::Field(Role::Waitvsrc, Counter::VmVsrc, 0),
                },
            )
        },
    },
    Hazard {
        rule: rule!("hazard/trans-use", Error, "gfx1100 to gfx1103, gfx11-generic",
            "A VALU reads a transcendental result before it is written. It needs `va_vdst(0)`, unless 6 VALUs, 2 \
             transcendentals, a memory instruction or an export come between.",
            "LLVM `GCNHazardRecognizer::fixVALUTransUseHazard`",
            "--target gfx1100": "v_rcp_f32 v1, v0" ["s_waitcnt_depctr depctr_va_vdst(0)"] "v_mul_f32 v2, v1, v3"),
        targets: |target| target.has(Feature::ValuTransUseHazard),
        producer: |opcode| is(opcode, Class::TRANS),
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: valu,
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a VALU that reads it",
        timing: Timing {
            // The phase counts transcendentals.
            advance: Some(|passing| {
                Some(
                    passing.unless(drains_valus(passing.op))?
                        + u8::from(passing.op.is(Class::TRANS)),
                )
                .filter(|&count| count < 2)
            }),
            remedy: |_, _| Remedy::wait(Counter::VaVdst, 0),
            ..Timing::valus(|_| 6)
        },
    },
    Hazard {
        rule: rule!("hazard/partial-forwarding", Error, "gfx11, wave64",
            "A VALU reads two fresh results, one written before a SALU changed EXEC and one after. One of them is then \
             forwarded for only half the wave. It needs `va_vdst(0)`, unless 3 VALUs come between the writes or 5 after the second.",
            "LLVM `GCNHazardRecognizer::fixVALUPartialForwardingHazard`",
            "--target gfx1100 --wave-size 64": "v_mov_b32 v0, 0" "s_mov_b64 exec, -1" "v_mov_b32 v1, 0"
                ["s_waitcnt_depctr depctr_va_vdst(0)"] "v_add_f32 v2, v0, v1"),
        targets: |target| {
            target.generation() == Generation::Gfx11 && target.wave_size == WaveSize::Wave64
        },
        producer: valu,
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: valu,
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a VALU that reads it with another result, across a change of EXEC",
        timing: Timing {
            advance: Some(note_exec_write),
            need: Some(|pair| pair.window_if(is_half_forwarded(pair))),
            remedy: |_, _| Remedy::wait(Counter::VaVdst, 0),
            ..Timing::valus(|_| MOST_BETWEEN_WRITES + MOST_AFTER_WRITES + 2)
        },
    },
    Hazard {
        rule: rule!("hazard/wmma-result-wmma", Error, "gfx11, gfx12, gfx1250",
            "A WMMA reads the result of the one before as A, B or the sparse index. It needs a VALU in between; `s_nop` is no help.",
            "LLVM `GCNHazardRecognizer::fixWMMAHazards`",
            "--target gfx1200": "v_wmma_f32_16x16x16_f16 v[8:15], v[0:3], v[4:7], v[8:15]" ["v_nop"]
                "v_wmma_f32_16x16x16_f16 v[16:23], v[8:11], v[4:7], v[16:23]"),
        targets: |target| target.generation() >= Generation::Gfx11,
        producer: |opcode| is(opcode, ANY_WMMA),
        watches: Some(Operands::written(Banks::VGPR).explicit()),
        consumer: |opcode| is(opcode, ANY_WMMA),
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a WMMA that reads it as A, B or the index",
        timing: Timing {
            need: Some(|pair| pair.window_if(is_matrix_input(pair.consumer, pair.role()))),
            ..Timing::valus(|_| 1)
        },
    },
    Hazard {
        rule: rule!("hazard/vopd-source-parity", Warning, "gfx11",
            "The halves of a VOPD pair read VGPRs of the same parity in the same source slot, and one of them is a fresh \
             result. The pair can then lose its interlock and read the old value. LLVM 22 forms such pairs; later LLVM does \
             not. A result counts as fresh for 4 VALUs, the longest dependency that `s_delay_alu` can state.",
            "llvm/llvm-project pull request 220348",
            "--target gfx1100": "v_mul_f32 v4, v10, v11" ["s_waitcnt_depctr depctr_va_vdst(0)"]
                "v_dual_add_f32 v0, v4, v8 :: v_dual_add_f32 v1, v6, v9"),
        targets: |target| {
            target.generation() == Generation::Gfx11 && target.wave_size == WaveSize::Wave32
        },
        producer: valu,
        watches: Some(Operands::written(Banks::VGPR).explicit()),
        consumer: |opcode| is(opcode, Class::VOPD),
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a VOPD pair that reads it beside a VGPR of the same parity",
        timing: Timing {
            beyond_llvm: true,
            advance: Some(|passing| passing.unless(drains_valus(passing.op))),
            need: Some(|pair| pair.window_if(shares_parity(pair))),
            remedy: |_, _| Remedy::wait(Counter::VaVdst, 0),
            ..Timing::valus(|_| 4)
        },
    },
];

fn shares_parity(pair: &Pair) -> bool {
    let slots = [[Role::Src0X, Role::Src0Y], [Role::Vsrc1X, Role::Vsrc1Y]];
    let parity = |role| {
        pair.consumer
            .register(role)
            .filter(|register| register.is_vector())
            .map(|register| register.index() % 2)
    };
    slots.iter().any(|slot| slot.contains(&pair.role()) && parity(slot[0]) == parity(slot[1]))
}

/// A, B or the sparse index, which a sparse WMMA holds where a dense one has C.
pub fn is_matrix_input(wmma: &Instruction, role: Role) -> bool {
    matches!(role, Role::Src0 | Role::Src1) || role == Role::Src2 && wmma.is(Class::SWMMAC)
}

fn has_lds_direct(target: Target) -> bool {
    matches!(target.generation(), Generation::Gfx11 | Generation::Gfx12)
}

/// These issue only when every earlier VALU has written its result.
fn drains_valus(op: &Op) -> bool {
    op.is(VMEM_OR_DS | Class::EXP) || op.drains(Counter::VaVdst)
}

/// Transcendentals finish out of order with the rest, so a count proves nothing once phase 1 has seen one.
fn safe_valu_count(pair: &Pair) -> u8 {
    if pair.open.phase == 1 { 0 } else { pair.open.age }
}

fn waits_for_sources(instruction: &Instruction, target: Target) -> bool {
    instruction.is(Class::LDSDIR)
        && target.generation() >= Generation::Gfx12
        && instruction.immediate(Role::Waitvsrc).unwrap_or(0) == 0
}

const MOST_BETWEEN_WRITES: u8 = 2;
const MOST_AFTER_WRITES: u8 = 4;

/// The phase is 0 until a SALU writes EXEC, and then one more than the VALUs that came first.
fn note_exec_write(passing: &Passing) -> Option<u8> {
    let Passing { op, open, .. } = passing;
    let is_overwritten = op.is(Class::VALU)
        && op
            .instruction
            .writes()
            .any(|written| open.register.is_some_and(|old| written.contains(old)));
    let phase = passing.unless(drains_valus(op) || is_overwritten)?;
    Some(if phase == 0 && op.is(Class::SALU) && op.written.contains(Banks::EXEC) {
        open.age + 1
    } else {
        phase
    })
}

/// Each source counts with its last write. The youngest of those must follow the write of EXEC, and another precede it.
fn is_half_forwarded(pair: &Pair) -> bool {
    let first = pair.open;
    let last_write = |source: Register| {
        let writes = pair.others.iter().filter(|open| {
            open.hazard == first.hazard
                && open.register.is_some_and(|written| written.overlaps(source))
        });
        writes.map(|open| open.age).min()
    };
    let is_source =
        |operand: &&Operand| operand.access & (Access::READ | Access::IMPLICIT) == Access::READ;
    let youngest = pair
        .consumer
        .operands()
        .iter()
        .filter(is_source)
        .filter_map(|operand| last_write(operand.register()?))
        .min();
    first.phase > 0
        && pair.operand.and_then(Operand::register).and_then(last_write) == Some(first.age)
        && youngest.is_some_and(|second| {
            second + first.phase <= first.age
                && second <= MOST_AFTER_WRITES
                && first.age - second - 1 <= MOST_BETWEEN_WRITES
        })
}
