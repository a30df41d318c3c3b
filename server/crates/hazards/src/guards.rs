//! Instructions that always need something just before them.

use amdgpu_isa::waits::{Counter, Packing, Waits};
use amdgpu_isa::{Generation, Kind, Target};
use amdgpu_program::{Instruction, Rule};

use crate::demand::{Demand, Link, Remedy, rule};
use crate::op::{self, GS_DONE_OR_DEALLOC, HardwareField, Op};

pub static RULES: [&Rule; 5] = [&DEALLOC, &GETREG, &ASYNC_ARRIVE, &SETREG_MODE, &GDS_END];

static DEALLOC: Rule = rule!("hazard/dealloc-vgprs-nop", Error, "gfx11, gfx12",
    "`MSG_DEALLOC_VGPRS` is sent without an `s_nop` just before it.",
    "LLVM `SIInsertWaitcnts::run`",
    "--target gfx1100": "global_store_b32 v[0:1], v2, off" ["s_nop 0"] "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)");

static GETREG: Rule = rule!("hazard/getreg-not-idle", Error, "gfx1250",
    "`s_getreg` reads STATUS, STATE_PRIV or the exception flags while earlier instructions can still change them. It needs \
     every field of `s_wait_alu` at 0.",
    "LLVM `GCNHazardRecognizer::fixGetRegWaitIdle`",
    "--target gfx1250": "v_mov_b32 v0, 0" ["s_wait_alu 0"] "s_getreg_b32 s0, hwreg(HW_REG_WAVE_STATUS)");

static ASYNC_ARRIVE: Rule = rule!("hazard/async-barrier-arrive", Error, "gfx1250",
    "`ds_atomic_async_barrier_arrive_b64` must have the memory pipeline to itself. It needs `vm_vsrc(0)` just before it.",
    "LLVM `GCNHazardRecognizer::fixDsAtomicAsyncBarrierArriveB64`",
    "--target gfx1250": ["s_wait_alu depctr_vm_vsrc(0)"] "ds_atomic_async_barrier_arrive_b64 v0" "s_wait_alu depctr_vm_vsrc(0)");

static SETREG_MODE: Rule = rule!("hazard/setreg-mode-vnops", Error, "gfx1250",
    "`s_setreg` writes MODE without two `v_nop` just before it. Like LLVM 22, this checks only a write of bit 0 alone.",
    "LLVM `GCNHazardRecognizer::fixSetRegMode`",
    "--target gfx1250": ["v_nop" "v_nop"] "s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 1), s0");

static GDS_END: Rule = rule!("hazard/gds-end-program", Error, "with GDS",
    "Only a wait separates an ordered count, GWS or GS register instruction from `s_endpgm`. It needs an `s_nop` as well.",
    "LLVM `SIInsertWaitcnts::insertForcedWaitAfter`",
    "--target gfx900": "ds_gws_barrier v0 gds" "s_waitcnt lgkmcnt(0)" ["s_nop 0"] "s_endpgm");

/// `fillers` are the waits and nops between the instruction and the one before it.
pub fn demand(
    op: &Op,
    previous: Option<&Instruction>,
    fillers: &[&Instruction],
    target: Target,
) -> Option<Demand> {
    let count = |kind| fillers.iter().filter(|filler| filler.kind() == kind).count();
    let nop = || (count(Kind::Nop) == 0).then_some(Remedy::WaitStates(1));
    let drain = |counters: &mut dyn Iterator<Item = Counter>| {
        let is_missing = |&counter: &Counter| {
            !fillers.iter().any(|filler| filler.waits(target).get(counter) == Some(0))
        };
        let missing = counters
            .filter(is_missing)
            .fold(Waits::default(), |waits, counter| waits.with(counter, 0));
        (!missing.is_empty()).then_some(Remedy::Wait(missing))
    };
    let (rule, remedy, words) = match (op.kind, target.generation()) {
        (Kind::SendMessage, Generation::Gfx11 | Generation::Gfx12)
            if op::message_id(op.instruction, target) == Some(GS_DONE_OR_DEALLOC) =>
        {
            (&DEALLOC, nop()?, "frees the VGPRs")
        }
        (Kind::EndProgram, _)
            if previous.is_some_and(|previous| op::is_gds_only(previous.opcode())) =>
        {
            (&GDS_END, nop()?, "follows a GDS instruction")
        }
        (Kind::GetReg, Generation::Gfx125) if reads_status(op.instruction) => (
            &GETREG,
            drain(&mut Packing::Depctr.counters(target))?,
            "reads state that earlier instructions can still change",
        ),
        (Kind::AsyncBarrierArrive, _) => (
            &ASYNC_ARRIVE,
            drain(&mut [Counter::VmVsrc].into_iter())?,
            "must not overlap other memory instructions",
        ),
        (Kind::SetReg, Generation::Gfx125)
            if HardwareField::of(op.instruction)
                == Some(HardwareField { id: HardwareField::MODE, offset: 0, width: 1 }) =>
        {
            (
                &SETREG_MODE,
                Remedy::VectorNops(
                    2usize.checked_sub(count(Kind::VectorNop)).filter(|&missing| missing > 0)?
                        as u8,
                ),
                "writes MODE",
            )
        }
        _ => return None,
    };
    Some(Demand::new(rule, None, Link::Told(words), remedy))
}

fn reads_status(getreg: &Instruction) -> bool {
    let volatile = [
        HardwareField::STATUS,
        HardwareField::STATE_PRIV,
        HardwareField::EXCP_FLAG_PRIV,
        HardwareField::EXCP_FLAG_USER,
    ];
    HardwareField::id_of(getreg).is_some_and(|id| volatile.contains(&id))
}
