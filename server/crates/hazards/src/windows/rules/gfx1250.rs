//! gfx1250: transcendental and matrix instructions run beside the VALUs that follow them.

use amdgpu_isa::waits::Waits;
use amdgpu_isa::{Bank, Generation, Opcode, Register, Target};
use amdgpu_program::{Access, Instruction, Operand, Rule};

use super::gfx11::is_matrix_input;
use super::matrix::has_8_bit_input;
use super::prelude::*;
use super::valu;
use crate::op::{ANY_WMMA, HardwareField, moves_tensor};

/// The SGPRs whose writes are wrongly forwarded to readers of the flat scratch base.
const SHADOWED_SGPRS: [(u32, Register, u8); 2] = [
    (102, Register::FLAT_SCRATCH_BASE_LO, HardwareField::FLAT_SCRATCH_LO),
    (103, Register::FLAT_SCRATCH_BASE_HI, HardwareField::FLAT_SCRATCH_HI),
];
const SGPR_WRITES_TO_FLUSH: u8 = 10;

pub static HAZARDS: [Hazard; 7] = [
    Hazard {
        rule: rule!("hazard/trans-coexecution", Error, "gfx1250",
            "A VALU reads the result of the transcendental just before it, or overwrites its source. The two run side by \
             side, so they need another VALU in between; `s_nop` is no help.",
            "LLVM `GCNHazardRecognizer::fixVALUTransCoexecutionHazards`",
            "--target gfx1250": "v_rcp_f32 v1, v0" ["v_nop"] "v_mul_f32 v2, v1, v3"),
        targets: gfx1250,
        producer: |opcode| is(opcode, Class::TRANS),
        watches: Some(Operands::any(Banks::VGPR.union(Banks::SCALAR)).explicit()),
        consumer: |opcode| valu(opcode) && !is(opcode, Class::TRANS),
        uses: Some(Operands::any(Banks::VGPR.union(Banks::SCALAR)).explicit()),
        consumers: "a VALU that reads its result or overwrites its source",
        timing: Timing {
            need: Some(|pair| pair.window_if(pair.open.producer_writes != writes(pair))),
            variants: &[Variant::beyond_llvm(&SECOND_DESTINATION, writes_second_destination)],
            ..Timing::valus(|_| 1)
        },
    },
    Hazard {
        rule: rule!("hazard/wmma-coexecution-wmma", Error, "gfx1250",
            "A WMMA reads as A, B or the index the result of one that still runs. It needs 5 VALUs in between, or 9 after \
             a 16-cycle one; after a sparse one, 3 or 5. `s_nop` is no help.",
            "LLVM `GCNHazardRecognizer::checkWMMACoexecutionHazards`",
            "--target gfx1250": "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]" "v_nop" ["v_nop" "v_nop" "v_nop" "v_nop"]
                "v_wmma_f32_16x16x32_f16 v[24:31], v[16:23], v[8:15], v[24:31]"),
        targets: gfx1250,
        producer: is_xdl_wmma,
        watches: Some(Operands::written(Banks::VGPR).explicit()),
        consumer: is_xdl_wmma,
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "a WMMA that reads it as A, B or the index",
        timing: Timing {
            need: Some(|pair| pair.window_if(is_matrix_input(pair.consumer, pair.role()))),
            ..Timing::valus(|opening| shadow(opening.producer) + 1)
        },
    },
    Hazard {
        rule: rule!("hazard/wmma-coexecution-valu", Error, "gfx1250",
            "A VALU reads the result of a WMMA that still runs, or overwrites its result, A, B or index. It needs 4 other \
             VALUs in between, or 8 after a 16-cycle WMMA; after a sparse one, 2 or 4. `s_nop` is no help.",
            "LLVM `GCNHazardRecognizer::checkWMMACoexecutionHazards`",
            "--target gfx1250": "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]" ["v_nop" "v_nop" "v_nop" "v_nop"] "v_mov_b32 v24, v16"),
        targets: gfx1250,
        producer: is_xdl_wmma,
        watches: Some(Operands::any(Banks::VGPR).roles(&[
            Role::Vdst,
            Role::Src0,
            Role::Src1,
            Role::Src2,
        ])),
        consumer: |opcode| valu(opcode) && !is(opcode, ANY_WMMA),
        uses: Some(Operands::any(Banks::VGPR).explicit()),
        consumers: "a VALU that reads its result or overwrites any of its registers",
        timing: Timing {
            need: Some(|pair| pair.window_if(pair.open.producer_writes || writes(pair))),
            variants: &[
                Variant::beyond_llvm(&WMMA_SOURCE_C, overwrites_only_c),
                Variant::beyond_llvm(&WMMA_TRANS, |pair| pair.consumer.is(Class::TRANS)),
                Variant::beyond_llvm(&SECOND_DESTINATION, writes_second_destination),
            ],
            ..Timing::valus(|opening| {
                let is_tied_source = opening.register == opening.producer.register(Role::Vdst)
                    && !opening.is_written;
                if is_tied_source { 0 } else { shadow(opening.producer) }
            })
        },
    },
    Hazard {
        rule: rule!("hazard/scratch-base-forwarding", Error, "gfx1250",
            "The flat scratch base is read soon after a write of s102 or s103, whose value is forwarded in its place. It \
             needs `sa_sdst(0)` with `va_sdst(0)`, or 10 other ALU writes of SGPRs.",
            "LLVM `GCNHazardRecognizer::fixScratchBaseForwardingHazard`",
            "--target gfx1250": "s_mov_b32 s102, 0" ["s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)"] "s_mov_b32 s0, src_flat_scratch_base_lo"),
        targets: gfx1250,
        producer: |_| true,
        watches: Some(Operands::written(Banks::SGPR)),
        consumer: |opcode| is(opcode, Class::SALU | Class::VALU),
        uses: None,
        consumers: "a read of the flat scratch base",
        timing: Timing {
            window: |opening| u8::from(shadowed(opening.register).next().is_some()),
            need: Some(reads_shadowed_base),
            ..Timing::until(count_sgpr_writes, |_, _| {
                Remedy::Wait(Waits::of(Counter::SaSdst, 0).with(Counter::VaSdst, 0))
            })
        },
    },
    Hazard {
        rule: rule!("hazard/after-async-barrier-arrive", Error, "gfx1250",
            "An instruction follows `ds_atomic_async_barrier_arrive_b64`, which must have the memory pipeline to itself. \
             It needs `vm_vsrc(0)` straight after.",
            "LLVM `GCNHazardRecognizer::fixDsAtomicAsyncBarrierArriveB64`",
            "--target gfx1250": "s_wait_alu depctr_vm_vsrc(0)" "ds_atomic_async_barrier_arrive_b64 v0" ["s_wait_alu depctr_vm_vsrc(0)"] "v_mov_b32 v1, 0"),
        targets: gfx1250,
        producer: |opcode| opcode.kind() == Kind::AsyncBarrierArrive,
        watches: None,
        consumer: |opcode| !matches!(opcode.kind(), Kind::Wait(_)),
        uses: None,
        consumers: "any instruction",
        timing: Timing::until(
            |passing| passing.unless(passing.op.drains(Counter::VmVsrc)),
            |_, _| Remedy::wait(Counter::VmVsrc, 0),
        ),
    },
    Hazard {
        rule: rule!("hazard/perm-pk16-follower", Warning, "gfx1250",
            "`v_perm_pk16` is not followed at once by a VALU, which clears the state that it leaves. `v_nop` will do. The \
             change to LLVM that adds it is still under review.",
            "llvm/llvm-project pull request 214406",
            "--target gfx1250": "v_perm_pk16_b4_u4 v[0:1], v2, v3, v[4:5]" ["v_nop"] "s_mov_b32 s0, 0"),
        targets: gfx1250,
        producer: |opcode| opcode.kind() == Kind::PermPk16,
        watches: None,
        consumer: |opcode| !valu(opcode) && opcode.kind() != Kind::DelayAlu,
        uses: None,
        consumers: "anything but a VALU",
        timing: Timing::valus(|_| 1),
    },
    Hazard {
        rule: rule!("hazard/tensor-depth", Warning, "gfx1250",
            "A tensor load or store can issue while more than 10 are in flight. LLVM after 22 keeps the count that low, with \
             `s_wait_tensorcnt 10`.",
            "llvm/llvm-project pull request 214885",
            "--target gfx1250": ".Lloop: tensor_load_to_lds s[0:3], s[4:11]" ["s_wait_tensorcnt 10"] "s_cbranch_scc1 .Lloop"),
        targets: gfx1250,
        producer: moves_tensor,
        watches: None,
        consumer: moves_tensor,
        uses: None,
        consumers: "a tensor load or store, once 10 more have been issued",
        timing: Timing {
            need: Some(|pair| pair.window_if(pair.open.phase >= MOST_TENSORS)),
            beyond_llvm: true,
            ..Timing::until(count_tensors, |_, _| Remedy::wait(Counter::Tensor, MOST_TENSORS))
        },
    },
];

const MOST_TENSORS: u8 = 10;

/// The phase counts the tensor operations issued since this one, which a wait for no more than that many sees done.
fn count_tensors(passing: &Passing) -> Option<u8> {
    let count = passing.op.waits.get(Counter::Tensor);
    let since = passing.unless(count.is_some_and(|count| count <= passing.open.phase))?;
    Some((since + u8::from(moves_tensor(passing.op.instruction.opcode()))).min(MOST_TENSORS))
}

static WMMA_SOURCE_C: Rule = rule!("hazard/wmma-coexecution-src-c", Error, "gfx1250",
    "A VALU overwrites the C operand of a WMMA that still reads it. It needs as many VALUs in between as for A or B. LLVM \
     22 adds none, and wrong results on hardware are reported.",
    "llvm/llvm-project issue 222932",
    "--target gfx1250": "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[24:31]" ["v_nop" "v_nop" "v_nop" "v_nop"] "v_mov_b32 v24, 0");

static WMMA_TRANS: Rule = rule!("hazard/wmma-coexecution-trans", Warning, "gfx1250",
    "A transcendental uses the registers of a WMMA that still runs. It needs as many VALUs in between as any other VALU. \
     LLVM 22 adds none.",
    "LLVM after 22, `isCoexecutableVALUInst`",
    "--target gfx1250": "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]" ["v_nop" "v_nop" "v_nop" "v_nop"] "v_rcp_f32 v24, v16");

static SECOND_DESTINATION: Rule = rule!("hazard/coexecution-second-destination", Warning, "gfx1250",
    "A VOPD pair, or an instruction's second destination, overwrites a register of a WMMA or transcendental that still \
     runs. LLVM 22 checks only the first destination of a single instruction.",
    "llvm/llvm-project pull request 183573",
    "--target gfx1250": "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]" ["v_nop" "v_nop" "v_nop" "v_nop"]
        "v_dual_mov_b32 v24, 0 :: v_dual_mov_b32 v1, 0");

fn gfx1250(target: Target) -> bool {
    target.generation() == Generation::Gfx125
}

fn is_xdl_wmma(opcode: Opcode) -> bool {
    is(opcode, ANY_WMMA) && is(opcode, Class::XDL)
}

/// The VALUs that can issue while a WMMA runs.
fn shadow(wmma: &Instruction) -> u8 {
    let is_long = wmma.opcode().latency() >= 16
        || has_8_bit_input(wmma, [Role::MatrixAFmt, Role::MatrixBFmt]);
    (4 << u8::from(is_long)) >> u8::from(wmma.is(Class::SWMMAC))
}

fn writes(pair: &Pair) -> bool {
    pair.operand.is_some_and(|operand| operand.access.contains(Access::WRITE))
}

fn writes_second_destination(pair: &Pair) -> bool {
    writes(pair) && pair.role() != Role::Vdst
}

fn overwrites_only_c(pair: &Pair) -> bool {
    let is_input = |operand: &&Operand| {
        operand.role == Role::Vdst || is_matrix_input(pair.producer, operand.role)
    };
    let written = pair.operand.and_then(|operand| operand.register());
    let mut others =
        pair.producer.operands().iter().filter(is_input).filter_map(|operand| operand.register());
    !others.any(|other| written.is_some_and(|written| written.overlaps(other)))
}

fn shadowed(written: Option<Register>) -> impl Iterator<Item = (Register, u8)> {
    let is_written = move |index| {
        written
            .zip(Register::new(Bank::Sgpr, index, 1))
            .is_some_and(|(written, sgpr)| written.overlaps(sgpr))
    };
    SHADOWED_SGPRS
        .into_iter()
        .filter(move |&(index, ..)| is_written(index))
        .map(|(_, base, id)| (base, id))
}

fn reads_shadowed_base(pair: &Pair) -> u8 {
    let by_getreg =
        HardwareField::id_of(pair.consumer).filter(|_| pair.consumer.kind() == Kind::GetReg);
    u8::from(shadowed(pair.open.register).any(|(base, id)| {
        by_getreg == Some(id) || pair.consumer.reads().any(|read| read.overlaps(base))
    }))
}

/// The phase counts ALU instructions that write an SGPR.
fn count_sgpr_writes(passing: &Passing) -> Option<u8> {
    let count =
        passing.unless(passing.op.drains(Counter::SaSdst) && passing.op.drains(Counter::VaSdst))?;
    Some(
        count
            + u8::from(
                passing.op.is(Class::SALU | Class::VALU)
                    && passing.op.written.intersects(Banks::SCALAR),
            ),
    )
    .filter(|&count| count < SGPR_WRITES_TO_FLUSH)
}
