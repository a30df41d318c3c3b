//! gfx11 and gfx12: an SGPR that a VALU has read is cached, and a later write to it is seen late.

use amdgpu_isa::{Generation, Opcode, Register, Target, WaveSize};
use amdgpu_program::{Access, Instruction, Rule};

use super::prelude::*;
use super::{salu, valu};
use crate::op::{self, BUFFER};
use crate::windows::primed::masks;

/// SALUs after which a SALU's write is visible to another SALU. A VALU needs one more.
const SALUS_TO_COMMIT: u8 = 10;

/// Bits of the phase in `hazard/lane-mask-write`.
const BY_VALU: u8 = 1;
const LLVM_ONLY: u8 = 2;

pub static HAZARDS: [Hazard; 3] = [
    Hazard {
        rule: rule!("hazard/lane-mask-write", Error, "gfx11, wave64",
            "An SGPR that a VALU has used as a lane mask is overwritten and then read, and the read can see the old value. \
             It needs `sa_sdst(0)` after a SALU's write, and `va_sdst(0)` or `va_vcc(0)` after a VALU's. LLVM waits even \
             with no reader, and after a VALU has read another SGPR; `--strict` follows it.",
            "LLVM `GCNHazardRecognizer::fixVALUMaskWriteHazard`; Mesa `src/amd/compiler/README-ISA.md`",
            "--target gfx1100 --wave-size 64": "v_cndmask_b32 v0, v1, v2, s[2:3]" "s_mov_b64 s[2:3], 0"
                ["s_waitcnt_depctr depctr_sa_sdst(0)"] "s_mov_b64 s[4:5], s[2:3]"),
        targets: |target| {
            target.generation() == Generation::Gfx11 && target.wave_size == WaveSize::Wave64
        },
        producer: alu,
        watches: Some(Operands::written(Banks::MASK).explicit_or_vcc()),
        consumer: |opcode| !matches!(opcode.kind(), Kind::Wait(_)),
        uses: None,
        consumers: "an instruction that reads it",
        timing: Timing {
            window: if_primed,
            first_phase: |opening| {
                let in_hardware = opening
                    .register
                    .is_some_and(|register| opening.primed.has_in_hardware(register));
                u8::from(opening.producer.is(Class::VALU)) * BY_VALU
                    + u8::from(!in_hardware) * LLVM_ONLY
            },
            // LLVM lets a wait sink past instructions that read no SGPR, but not out of the block.
            need: Some(|pair| {
                u8::from(pair.consumer.is(Class::TERMINATOR) || reads_sgpr(pair.consumer))
            }),
            level: |pair| {
                let is_safe_reader =
                    pair.open.phase & BY_VALU != 0 && !pair.consumer.is(Class::VALU);
                Level::llvm_only_if(
                    pair.open.phase & LLVM_ONLY != 0 || is_safe_reader || !reads_watched(pair),
                )
            },
            ..Timing::until(
                |passing| {
                    passing.unless(
                        passing.op.drains(mask_counter(passing.open.phase, passing.open.register)),
                    )
                },
                |pair, _| Remedy::wait(mask_counter(pair.open.phase, pair.open.register), 0),
            )
        },
    },
    Hazard {
        rule: rule!("hazard/sgpr-salu-write", Error, "gfx12",
            "A SALU writes an SGPR whose pair a VALU has read, and the next reader can see the old value. It needs \
             `sa_sdst(0)`, a scalar, buffer or image memory instruction, or 10 other SALUs (11 before a VALU). LLVM does \
             not count SALUs; `--strict` follows it. A callable function must assume that every pair has been read.",
            "LLVM `AMDGPUWaitSGPRHazards`; Mesa `aco_insert_NOPs.cpp` for the count",
            "--target gfx1200": "v_mov_b32 v0, s2" "s_mov_b32 s2, 0" ["s_wait_alu depctr_sa_sdst(0)"] "s_add_co_u32 s4, s2, 1"),
        targets: gfx12,
        producer: salu,
        watches: Some(Operands::written(Banks::MASK).explicit_or_vcc()),
        consumer: alu,
        uses: None,
        consumers: "a SALU or VALU that reads it",
        timing: Timing {
            window: if_primed,
            need: Some(|pair| {
                u8::from(reads_watched(pair) || op::jumps_indirectly(pair.consumer.opcode()))
            }),
            level: |pair| {
                jump_level(pair).min(Level::llvm_only_if(
                    pair.open.phase >= SALUS_TO_COMMIT + u8::from(pair.consumer.is(Class::VALU)),
                ))
            },
            ..Timing::until(count_salus, |_, _| Remedy::wait(Counter::SaSdst, 0))
        },
    },
    Hazard {
        rule: rule!("hazard/sgpr-valu-write", Error, "gfx12",
            "A VALU writes an SGPR whose pair a VALU has read, and the next VALU to read it can see the old value. It needs \
             `va_sdst(0)`, or `va_vcc(0)` for VCC. A SALU's read of such a register, or a scalar, buffer or image memory \
             instruction, does as well.",
            "LLVM `AMDGPUWaitSGPRHazards`",
            "--target gfx1200": "v_mov_b32 v0, s2" "v_cmp_eq_u32 s2, v0, v1" ["s_wait_alu depctr_va_sdst(0)"] "v_cndmask_b32 v2, v3, v4, s2"),
        targets: gfx12,
        producer: valu,
        watches: Some(Operands::written(Banks::MASK).explicit_or_vcc()),
        consumer: |opcode| valu(opcode) || op::jumps_indirectly(opcode),
        uses: None,
        consumers: "a VALU that reads it",
        timing: Timing {
            window: if_primed,
            need: Some(|pair| u8::from(!pair.consumer.is(Class::VALU) || reads_watched(pair))),
            level: jump_level,
            variants: &[Variant::new(&CARRY, is_vcc_carry)],
            ..Timing::until(until_valu_write_commits, |pair, _| {
                Remedy::wait(valu_counter(pair.open.register), 0)
            })
        },
    },
];

static CARRY: Rule = rule!("hazard/carry-vcc", Error, "gfx12",
    "A carry-in reads VCC just after the carry-out, once a VALU has read VCC before. LLVM and Mesa both put `va_vcc(0)` \
     between them. AMD lists the pair as a fast forwarding path, and no source shows that it is safe or that it fails, so \
     it has a code of its own.",
    "LLVM `AMDGPUWaitSGPRHazards`",
    "--target gfx1200": "v_cndmask_b32 v0, v1, v2, vcc_lo" "v_add_co_u32 v2, vcc_lo, v2, v4" ["s_wait_alu depctr_va_vcc(0)"]
        "v_add_co_ci_u32 v3, vcc_lo, v3, v5, vcc_lo");

fn gfx12(target: Target) -> bool {
    target.generation() == Generation::Gfx12
}

fn alu(opcode: Opcode) -> bool {
    is(opcode, Class::SALU | Class::VALU)
}

fn if_primed(opening: &Opening) -> u8 {
    u8::from(opening.register.is_some_and(|register| opening.primed.has(register)))
}

fn is_vcc(register: Option<Register>) -> bool {
    register.is_some_and(|register| register.overlaps(Register::VCC))
}

/// Of the implicit operands, only VCC counts.
fn reads_sgpr(instruction: &Instruction) -> bool {
    let sgprs = Operands::read(Banks::MASK).explicit_or_vcc();
    instruction
        .operands()
        .iter()
        .any(|operand| operand.register().is_some_and(|register| sgprs.includes(operand, register)))
}

/// The two halves of VCC count as one register.
fn reads_watched(pair: &Pair) -> bool {
    let watched = if is_vcc(pair.open.register) { Some(Register::VCC) } else { pair.open.register };
    let mut reads =
        pair.consumer.operands().iter().filter(|operand| operand.access.contains(Access::READ));
    reads.any(|operand| {
        operand.register().zip(watched).is_some_and(|(read, watched)| read.overlaps(watched))
            && op::is_real(pair.consumer, operand)
    })
}

/// Whether the code at the other end of a jump reads the register is not known.
fn jump_level(pair: &Pair) -> Level {
    Level::doubtful_if(
        !reads_watched(pair)
            || op::jumps_indirectly(pair.consumer.opcode()) && pair.producer.is(Class::VALU),
    )
}

fn is_vcc_carry(pair: &Pair) -> bool {
    is_vcc(pair.open.register)
        && matches!(pair.producer.kind(), Kind::CarryOut | Kind::CarryInOut)
        && pair.consumer.kind() == Kind::CarryInOut
}

fn valu_counter(register: Option<Register>) -> Counter {
    if is_vcc(register) { Counter::VaVcc } else { Counter::VaSdst }
}

fn mask_counter(phase: u8, register: Option<Register>) -> Counter {
    if phase & BY_VALU == 0 { Counter::SaSdst } else { valu_counter(register) }
}

/// These wait for every SGPR write, and a new write of VCC takes over from the last.
fn commits(passing: &Passing) -> bool {
    let op = passing.op;
    op.is(Class::SMEM | BUFFER | Class::IMAGE)
        || is_vcc(passing.open.register)
            && op.written.contains(Banks::VCC)
            && alu(op.instruction.opcode())
}

fn count_salus(passing: &Passing) -> Option<u8> {
    let op = passing.op;
    let count = passing.unless(commits(passing) || op.drains(Counter::SaSdst))?;
    Some((count + u8::from(op.is(Class::SALU) && !op.is(Class::SOPP))).min(SALUS_TO_COMMIT + 1))
}

fn until_valu_write_commits(passing: &Passing) -> Option<u8> {
    let Passing { op, open, primed, .. } = passing;
    let is_alike = |read: Register| primed.has(read) && is_vcc(Some(read)) == is_vcc(open.register);
    let salu_waits = op.is(Class::SALU) && masks(op, Access::READ).any(|(_, read)| is_alike(read));
    passing.unless(commits(passing) || salu_waits || op.drains(valu_counter(open.register)))
}
