//! gfx10: bugs of the first RDNA generation.

use amdgpu_isa::waits::Packing;
use amdgpu_isa::{Feature, Generation, Opcode, Register};
use amdgpu_program::{Access, Instruction};

use super::prelude::*;
use super::{compare, valu};
use crate::op::{self, BUFFER, Op, VMEM, VMEM_OR_DS};

pub static HAZARDS: [Hazard; 9] = [
    Hazard {
        rule: rule!("hazard/vmem-sgpr-overwrite", Error, "gfx10.1",
            "A scalar instruction overwrites an SGPR, M0 or EXEC that a vector memory or LDS instruction may not have read \
             yet. Any VALU in between, `vm_vsrc(0)`, or a wait for that instruction to finish makes it safe. LLVM accepts \
             only a wait on every counter; `--strict` follows it.",
            "LLVM `GCNHazardRecognizer::fixVMEMtoScalarWriteHazards`; Mesa `aco_insert_NOPs.cpp`",
            "--target gfx1010": "buffer_load_dword v1, v0, s[0:3], s4 offen" ["s_waitcnt_depctr depctr_vm_vsrc(0)"] "s_mov_b32 s4, 0"),
        targets: |target| target.has(Feature::VmemToScalarWriteHazard),
        producer: |opcode| is(opcode, VMEM_OR_DS),
        watches: Some(Operands::read(Banks::SCALAR)),
        consumer: |opcode| is(opcode, Class::SALU | Class::SMEM),
        uses: Some(Operands::written(Banks::SCALAR).explicit()),
        consumers: "a scalar instruction that overwrites it",
        timing: Timing {
            first_phase: |opening| counters_raised(opening.producer),
            level: |pair| Level::llvm_only_if(pair.open.phase == 0),
            ..Timing::until(
                |passing| until_sources_are_read(passing, Class::VALU),
                |_, _| Remedy::wait(Counter::VmVsrc, 0),
            )
        },
    },
    Hazard {
        rule: rule!("hazard/smem-sgpr-overwrite", Error, "gfx10.1",
            "A VALU overwrites an SGPR that a scalar load may not have read yet. `lgkmcnt(0)` makes it safe, and so does any \
             SALU that is not program control, such as `s_mov_b32 null, 0`.",
            "LLVM `GCNHazardRecognizer::fixSMEMtoVectorWriteHazards`",
            "--target gfx1010": "s_load_dword s4, s[0:1], 0x0" ["s_mov_b32 null, 0"] "v_readfirstlane_b32 s0, v0"),
        targets: |target| target.has(Feature::SmemToVectorWriteHazard),
        producer: |opcode| is(opcode, Class::SMEM),
        watches: Some(Operands::read(Banks::SCALAR)),
        consumer: valu,
        uses: Some(Operands::written(Banks::SCALAR)),
        consumers: "a VALU that overwrites it",
        timing: Timing::until(
            |passing| passing.unless(settles_smem_sources(passing.op)),
            |_, _| Remedy::ScalarMove,
        ),
    },
    Hazard {
        rule: rule!("hazard/vcmpx-exec-overwrite", Error, "gfx10.1",
            "A VALU overwrites EXEC before an earlier instruction of another unit has read it. `sa_sdst(0)`, or a VALU that \
             writes an SGPR, makes it safe.",
            "LLVM `GCNHazardRecognizer::fixVcmpxExecWARHazard`",
            "--target gfx1010": "s_mov_b32 s0, exec_lo" ["s_waitcnt_depctr depctr_sa_sdst(0)"] "v_cmpx_eq_u32 v0, v1"),
        targets: |target| target.has(Feature::VcmpxExecWarHazard),
        producer: |opcode| !valu(opcode),
        watches: Some(Operands::read(Banks::EXEC)),
        consumer: valu,
        uses: Some(Operands::written(Banks::EXEC)),
        consumers: "a VALU that overwrites EXEC",
        timing: Timing::until(
            |passing| {
                passing.unless(
                    passing.op.drains(Counter::SaSdst) || has_scalar_destination(passing.op),
                )
            },
            |_, _| Remedy::wait(Counter::SaSdst, 0),
        ),
    },
    Hazard {
        rule: rule!("hazard/lds-branch-vmem", Error, "gfx10.1",
            "A branch is all that separates an LDS instruction from a vector memory instruction, in either order. They can \
             then run out of order, unless `s_waitcnt_vscnt null, 0` comes between.",
            "LLVM `GCNHazardRecognizer::fixLdsBranchVmemWARHazard`",
            "--target gfx1010": "ds_write_b32 v0, v1" "s_branch .Lnext" ".Lnext:" ["s_waitcnt_vscnt null, 0"] "global_store_dword v[2:3], v1, off"),
        targets: |target| target.has(Feature::LdsBranchVmemWarHazard),
        producer: |opcode| is(opcode, VMEM_OR_DS),
        watches: None,
        consumer: |opcode| is(opcode, VMEM_OR_DS),
        uses: None,
        consumers: "the other kind of memory instruction, after a branch",
        timing: Timing {
            first_phase: |opening| u8::from(goes_to_lds(opening.producer.opcode())),
            need: Some(|pair| {
                u8::from(
                    pair.open.phase
                        == AFTER_BRANCH | u8::from(!goes_to_lds(pair.consumer.opcode())),
                )
            }),
            ..Timing::until(note_branch, |_, _| Remedy::wait(Counter::Store, 0))
        },
    },
    Hazard {
        rule: rule!("hazard/nsa-buffer-offset", Error, "gfx10.1",
            "A buffer instruction with bit 1 or 2 of its offset set follows an NSA image instruction of 16 bytes or more. \
             It needs 1 wait state.",
            "LLVM `GCNHazardRecognizer::checkNSAtoVMEMHazard`",
            "--target gfx1010:xnack-": "image_sample_d v[0:3], [v4, v6, v8, v10, v12, v14], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D"
                ["s_nop 0"] "buffer_load_dword v20, off, s[0:3], 0 offset:4"),
        targets: |target| target.has(Feature::NsaToVmemBug),
        producer: |opcode| is(opcode, Class::NSA),
        watches: None,
        consumer: |opcode| is(opcode, BUFFER),
        uses: None,
        consumers: "a buffer instruction with bit 1 or 2 of its offset set",
        timing: Timing {
            need: Some(|pair| {
                pair.window_if(
                    pair.consumer.immediate(Role::Offset).is_some_and(|offset| offset & 6 != 0),
                )
            }),
            ..Timing::wait_states(|opening| u8::from(opening.producer.size() >= 16))
        },
    },
    Hazard {
        rule: rule!("hazard/writelane-nsa", Warning, "gfx10.1",
            "An NSA image instruction follows `v_writelane` at once. Mesa keeps 1 instruction between them, and LLVM 22 does not.",
            "Mesa `aco_insert_NOPs.cpp`",
            "--target gfx1010": "v_writelane_b32 v20, s0, 1" ["s_nop 0"] "image_sample v[0:3], [v4, v6], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D"),
        targets: |target| target.has(Feature::NsaToVmemBug),
        producer: |opcode| opcode.kind() == Kind::WriteLane,
        watches: None,
        consumer: |opcode| is(opcode, Class::NSA),
        uses: None,
        consumers: "an NSA image instruction",
        timing: Timing::wait_states(|_| 1),
    },
    Hazard {
        rule: rule!("hazard/fp-atomic-denorm-mode", Error, "gfx10",
            "`s_denorm_mode` changes the mode that a floating-point atomic just before it has yet to read. It needs 3 wait \
             states, a VALU or a counter wait.",
            "LLVM `GCNHazardRecognizer::checkFPAtomicToDenormModeHazard`",
            "--target gfx1030": "global_atomic_fmax v[0:1], v2, off" ["s_nop 2"] "s_denorm_mode 0"),
        targets: |target| target.generation() == Generation::Gfx10,
        producer: |opcode| is(opcode, VMEM) && is(opcode, Class::FP_ATOMIC),
        watches: None,
        consumer: |opcode| opcode.kind() == Kind::DenormMode,
        uses: None,
        consumers: "`s_denorm_mode`",
        timing: Timing {
            advance: Some(|passing| {
                passing.unless(passing.op.is(Class::VALU) || is_counter_wait(passing.op))
            }),
            ..Timing::wait_states(|_| 3)
        },
    },
    Hazard {
        rule: rule!("hazard/vcmpx-permlane", Error, "gfx10.1, gfx11, gfx12, gfx1250",
            "A `v_permlane` is the first VALU after `v_cmpx`, and sees the old EXEC. It needs another VALU in between. The \
             hardware drops `v_nop`, so the fix moves a register to itself.",
            "LLVM `GCNHazardRecognizer::fixVcmpxPermlaneHazards`",
            "--target gfx1100": "v_cmpx_eq_u32 v0, v1" ["v_mov_b32 v3, v3"] "v_permlane16_b32 v2, v3, s0, s1"),
        targets: |target| target.has(Feature::VcmpxPermlaneHazard),
        producer: compare,
        watches: Some(Operands::written(Banks::EXEC)),
        consumer: |opcode| opcode.kind() == Kind::Permlane,
        uses: None,
        consumers: "any `v_permlane`",
        timing: Timing {
            level: |pair| Level::llvm_only_if(pair.open.phase == 1),
            ..Timing::until(until_real_valu, |pair, _| {
                let first_vgpr = pair
                    .consumer
                    .registers(Access::READ)
                    .chain(pair.consumer.writes())
                    .find(|register| register.is_vector());
                first_vgpr.map_or(Remedy::VectorNops(1), |register| {
                    Remedy::SelfMove(Register::from_slot(register.slots().start))
                })
            })
        },
    },
    Hazard {
        rule: rule!("hazard/smem-store-load", Warning, "gfx10.1",
            "A scalar load follows a scalar store through the same base register, and can return the old value. It needs \
             `lgkmcnt(0)`; a nop is no help. LLVM 22 does not add it.",
            "Mesa `src/amd/compiler/README-ISA.md`",
            "--target gfx1010:xnack-": "s_buffer_store_dword s4, s[0:3], 0x0" ["s_waitcnt lgkmcnt(0)"] "s_buffer_load_dword s5, s[0:3], 0x0"),
        targets: |target| {
            target.generation() == Generation::Gfx10 && target.has(Feature::ScalarStores)
        },
        producer: |opcode| is(opcode, Class::SCALAR_STORE),
        watches: Some(Operands::read(Banks::SGPR).roles(&[Role::Sbase])),
        consumer: |opcode| is(opcode, Class::SMEM) && !is(opcode, Class::STORE),
        uses: Some(Operands::read(Banks::SGPR).roles(&[Role::Sbase])),
        consumers: "a scalar load through the same base",
        timing: Timing::until(
            |passing| {
                passing.unless(passing.op.drains(Counter::Ds) || passing.overwrites_watched())
            },
            |_, _| Remedy::wait(Counter::Ds, 0),
        ),
    },
];

/// Where a memory instruction's end can be seen, as bits by [`Counter`].
pub fn counters_raised(memory: &Instruction) -> u8 {
    let only_stores = memory.is(Class::STORE)
        && memory.writes().next().is_none()
        && !op::is_lds_dma(memory.opcode());
    let vector = match only_stores {
        true => Counter::Store,
        false => Counter::Load,
    };
    u8::from(memory.is(VMEM)) << vector as u8
        | u8::from(memory.is(Class::LGKM_CNT)) << Counter::Ds as u8
}

/// The phase holds [`counters_raised`] that have yet to reach zero.
pub fn until_sources_are_read(passing: &Passing, closers: Class) -> Option<u8> {
    let op = passing.op;
    let is_full_wait =
        op.kind == Kind::Wait(Packing::Waitcnt) && op.instruction.first_immediate() == Some(0);
    let drained = [Counter::Load, Counter::Ds, Counter::Store]
        .into_iter()
        .filter(|&counter| op.drains(counter));
    let phase = passing.unless(op.is(closers) || is_full_wait || op.drains(Counter::VmVsrc))?;
    Some(drained.fold(phase, |phase, counter| phase & !(1 << counter as u8)))
}

fn is_counter_wait(op: &Op) -> bool {
    matches!(op.kind, Kind::Wait(Packing::Waitcnt | Packing::Single(_)) | Kind::WaitIdle)
}

fn settles_smem_sources(op: &Op) -> bool {
    match op.kind {
        Kind::Wait(_) | Kind::WaitIdle => op.drains(Counter::Ds),
        Kind::SetVskip | Kind::Version => false,
        _ => op.is(Class::SALU) && !op.is(Class::SOPP),
    }
}

fn has_scalar_destination(op: &Op) -> bool {
    let writes_implicitly =
        || op.instruction.opcode().implicit_writes().iter().any(|register| register.is_scalar());
    op.is(Class::VALU) && (op.instruction.operand(Role::Sdst).is_some() || writes_implicitly())
}

fn goes_to_lds(opcode: Opcode) -> bool {
    is(opcode, Class::DS) || op::is_lds_dma(opcode)
}

/// Joins the low bit of the phase, which tells LDS from other memory.
const AFTER_BRANCH: u8 = 2;

fn note_branch(passing: &Passing) -> Option<u8> {
    let phase = passing.unless(passing.op.is(VMEM_OR_DS) || passing.op.drains(Counter::Store))?;
    Some(if passing.op.is(Class::BRANCH) { phase | AFTER_BRANCH } else { phase })
}

/// Phase 1 follows a `v_nop` on gfx11 or later, which is enough for Mesa.
fn until_real_valu(passing: &Passing) -> Option<u8> {
    match passing.op.kind {
        Kind::VectorNop => Some(u8::from(passing.target.generation() >= Generation::Gfx11)),
        _ => passing.unless(passing.op.is(Class::VALU)),
    }
}
