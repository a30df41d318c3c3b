//! gfx6 to gfx9: scalar state that its readers do not wait for.

use amdgpu_isa::{Feature, Generation, Register};
use amdgpu_program::Rule;

use super::prelude::*;
use super::{gfx8_and_gfx9, salu, up_to_gfx9, valu};
use crate::op::{self, HardwareField, VMEM, VMEM_OR_DS};

const VSKIP_BIT: u8 = 28;

pub static HAZARDS: [Hazard; 12] = [
    Hazard {
        rule: rule!("hazard/valu-sgpr-smem", Error, "gfx6",
            "A scalar load reads an SGPR that a VALU has just written. It needs 4 wait states.",
            "LLVM `GCNHazardRecognizer::checkSMRDHazards`",
            "--target gfx600": "v_readfirstlane_b32 s0, v0" ["s_nop 3"] "s_load_dword s4, s[0:1], 0x0"),
        targets: |target| target.generation() == Generation::Gfx6,
        producer: valu,
        watches: Some(Operands::written(Banks::SCALAR)),
        consumer: |opcode| is(opcode, Class::SMEM),
        uses: Some(Operands::read(Banks::SCALAR)),
        consumers: "a scalar load that reads it",
        timing: Timing::wait_states(|_| 4),
    },
    Hazard {
        rule: rule!("hazard/salu-descriptor-smem", Warning, "gfx6",
            "A scalar buffer load reads a descriptor that a SALU has just written. The hardware needs some distance, \
             and 4 wait states is LLVM's guess.",
            "LLVM `GCNHazardRecognizer::checkSMRDHazards`",
            "--target gfx600": "s_mov_b32 s3, 0" ["s_nop 3"] "s_buffer_load_dword s4, s[0:3], 0x0"),
        targets: |target| target.generation() == Generation::Gfx6,
        producer: salu,
        watches: Some(Operands::written(Banks::SCALAR)),
        consumer: |opcode| is(opcode, Class::BUFFER_SMEM),
        uses: Some(Operands::read(Banks::SCALAR)),
        consumers: "a scalar buffer load that reads it",
        timing: Timing::wait_states(|_| 4),
    },
    Hazard {
        rule: rule!("hazard/setreg-getreg", Error, "gfx6 to gfx9",
            "`s_getreg` reads a hardware register that `s_setreg` has just written. It needs 2 wait states.",
            "LLVM `GCNHazardRecognizer::checkGetRegHazards`",
            "--target gfx900": "s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0" ["s_nop 1"] "s_getreg_b32 s1, hwreg(HW_REG_MODE)"),
        targets: up_to_gfx9,
        producer: |opcode| opcode.kind() == Kind::SetReg,
        watches: None,
        consumer: |opcode| opcode.kind() == Kind::GetReg,
        uses: None,
        consumers: "`s_getreg` of the same register",
        timing: Timing { need: Some(if_same_register), ..Timing::wait_states(|_| 2) },
    },
    Hazard {
        rule: rule!("hazard/setreg-setreg", Error, "gfx6 to gfx9",
            "Two `s_setreg` write one hardware register in quick succession. They need 2 wait states, or 1 before gfx8.",
            "LLVM `GCNHazardRecognizer::checkSetRegHazards`",
            "--target gfx900": "s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0" ["s_nop 1"] "s_setreg_b32 hwreg(HW_REG_MODE, 4, 4), s1"),
        targets: up_to_gfx9,
        producer: |opcode| opcode.kind() == Kind::SetReg,
        watches: None,
        consumer: |opcode| opcode.kind() == Kind::SetReg,
        uses: None,
        consumers: "`s_setreg` of the same register",
        timing: Timing {
            need: Some(if_same_register),
            ..Timing::wait_states(|opening| 1 + u8::from(gfx8_and_gfx9(opening.target)))
        },
    },
    Hazard {
        rule: rule!("hazard/setreg-trapsts-rfe", Error, "gfx8, gfx9",
            "`s_rfe` follows a write of TRAPSTS at once. It needs 1 wait state.",
            "LLVM `GCNHazardRecognizer::checkRFEHazards`",
            "--target gfx900": "s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0" ["s_nop 0"] "s_rfe_b64 s[2:3]"),
        targets: gfx8_and_gfx9,
        producer: |opcode| opcode.kind() == Kind::SetReg,
        watches: None,
        consumer: |opcode| opcode.kind() == Kind::ReturnFromException,
        uses: None,
        consumers: "`s_rfe`",
        timing: Timing::wait_states(|opening| {
            u8::from(HardwareField::id_of(opening.producer) == Some(HardwareField::TRAP_STATUS))
        }),
    },
    Hazard {
        rule: rule!("hazard/setvskip-getreg", Warning, "gfx9",
            "`s_getreg` reads MODE just after `s_setvskip` has changed it. It needs 2 wait states, which LLVM 22 does not add.",
            "AMD, *Instinct MI200 Instruction Set Architecture*, section 4.5",
            "--target gfx90a": "s_setvskip s0, 0" ["s_nop 1"] "s_getreg_b32 s1, hwreg(HW_REG_MODE)"),
        targets: |target| target.generation() == Generation::Gfx9,
        producer: |opcode| opcode.kind() == Kind::SetVskip,
        watches: None,
        consumer: |opcode| opcode.kind() == Kind::GetReg,
        uses: None,
        consumers: "`s_getreg` of MODE",
        timing: Timing {
            need: Some(|pair| {
                pair.window_if(HardwareField::id_of(pair.consumer) == Some(HardwareField::MODE))
            }),
            ..Timing::wait_states(|_| 2)
        },
    },
    Hazard {
        rule: rule!("hazard/setreg-vskip-vector", Warning, "gfx6 to gfx9",
            "A vector instruction follows a write of MODE's `vskip` bit too closely to see it. It needs 2 wait states, \
             which LLVM 22 does not add.",
            "AMD, *Instinct MI200 Instruction Set Architecture*, section 4.5; Mesa `aco_insert_NOPs.cpp`",
            "--target gfx90a": "s_setreg_b32 hwreg(HW_REG_MODE, 28, 1), s0" ["s_nop 1"] "v_mov_b32 v0, v1"),
        targets: up_to_gfx9,
        producer: |opcode| opcode.kind() == Kind::SetReg,
        watches: None,
        consumer: |opcode| is(opcode, Class::VALU | VMEM_OR_DS | Class::EXP),
        uses: None,
        consumers: "any vector instruction",
        timing: Timing::wait_states(|opening| {
            2 * u8::from(
                HardwareField::of(opening.producer)
                    .is_some_and(|field| field.covers(HardwareField::MODE, VSKIP_BIT)),
            )
        }),
    },
    Hazard {
        rule: rule!("hazard/m0-message-gds", Error, "gfx8, gfx9",
            "A message, a trace or a GDS instruction reads M0 just after a SALU has written it. It needs 1 wait state.",
            "LLVM `GCNHazardRecognizer::checkReadM0Hazards`",
            "--target gfx900": "s_mov_b32 m0, s0" ["s_nop 0"] "s_sendmsg sendmsg(MSG_INTERRUPT)"),
        targets: up_to_gfx9,
        producer: salu,
        watches: Some(Operands::written(Banks::M0)),
        consumer: |opcode| {
            is(opcode, Class::DS) || matches!(opcode.kind(), Kind::SendMessage | Kind::TraceData)
        },
        uses: None,
        consumers: "`s_sendmsg`, `s_ttracedata` or GDS",
        timing: Timing {
            need: Some(if_message_or_gds),
            variants: &[Variant::beyond_llvm(&M0_MESSAGE_GFX6, |pair| !gfx8_and_gfx9(pair.target))],
            ..Timing::wait_states(|_| 1)
        },
    },
    Hazard {
        rule: rule!("hazard/m0-movrel-interp", Error, "gfx9",
            "`s_movrel`, an interpolation or an `addtid` access reads M0 just after a SALU has written it. It needs 1 wait state.",
            "LLVM `GCNHazardRecognizer::checkReadM0Hazards`",
            "--target gfx900": "s_mov_b32 m0, s0" ["s_nop 0"] "s_movrels_b32 s1, s2"),
        targets: |target| target.generation() == Generation::Gfx9,
        producer: salu,
        watches: Some(Operands::written(Banks::M0)),
        consumer: |opcode| {
            is(opcode, Class::VINTRP)
                || matches!(opcode.kind(), Kind::ScalarMoveRelative | Kind::AddTid)
        },
        uses: None,
        consumers: "`s_movrel`, `v_interp` or an `addtid` access",
        timing: Timing::wait_states(|_| 1),
    },
    Hazard {
        rule: rule!("hazard/m0-lds-dma", Warning, "gfx9",
            "A load into LDS, or an `lds_direct` operand, reads M0 just after a SALU has written it. AMD's guide and LLVM \
             ask for 1 wait state, though shipped kernels leave it out.",
            "LLVM `GCNHazardRecognizer::checkReadM0Hazards`",
            "--target gfx942": "s_mov_b32 m0, s0" ["s_nop 0"] "buffer_load_dword v1, s[4:7], 0 offen lds"),
        targets: |target| target.generation() == Generation::Gfx9,
        producer: salu,
        watches: Some(Operands::written(Banks::M0)),
        consumer: valu,
        uses: None,
        consumers: "a load into LDS, or an `lds_direct` operand",
        timing: Timing {
            need: Some(|pair| {
                pair.window_if(
                    pair.consumer.is(VMEM)
                        || pair.consumer.reads().any(|read| read == Register::LDS_DIRECT),
                )
            }),
            ..Timing::wait_states(|_| 1)
        },
    },
    Hazard {
        rule: rule!("wait/scalar-store-flush", Warning, "gfx8 to gfx10.1",
            "The program ends with a scalar store still in the scalar cache. Without `s_dcache_wb`, it can land in memory \
             that the next wave already uses.",
            "LLVM `SIInsertWaitcnts::run`",
            "--target gfx900": "s_store_dword s2, s[0:1], 0x0" ["s_dcache_wb"] "s_endpgm"),
        targets: |target| target.has(Feature::ScalarStores),
        producer: |opcode| is(opcode, Class::SCALAR_STORE) && !is(opcode, Class::LOAD),
        watches: None,
        consumer: |opcode| {
            opcode.kind() == Kind::EndProgram || opcode.name() == "SI_RETURN_TO_EPILOG"
        },
        uses: None,
        consumers: "the end of the program",
        timing: Timing::until(
            |passing| passing.unless(passing.op.kind == Kind::ScalarCacheWriteBack),
            |_, _| Remedy::ScalarCacheWriteBack,
        ),
    },
    Hazard {
        rule: rule!("hazard/valu-vccz-execz", Warning, "gfx6 to gfx9",
            "A VALU reads VCCZ or EXECZ as data just after a VALU has written VCC or EXEC. It needs 5 wait states, which \
             LLVM 22 does not add.",
            "AMD, *Instinct MI200 Instruction Set Architecture*, section 4.5; Mesa `aco_insert_NOPs.cpp`",
            "--target gfx90a": "v_cmp_eq_u32 vcc, v0, v1" ["s_nop 4"] "v_mov_b32 v2, src_vccz"),
        targets: up_to_gfx9,
        producer: valu,
        watches: Some(Operands::written(Banks::VCC.union(Banks::EXEC))),
        consumer: valu,
        uses: None,
        consumers: "a VALU that reads VCCZ or EXECZ",
        timing: Timing { need: Some(if_zero_flag_is_read), ..Timing::wait_states(|_| 5) },
    },
];

static M0_MESSAGE_GFX6: Rule = rule!("hazard/m0-message-gds-gfx6", Warning, "gfx6, gfx7",
    "A message, a trace or a GDS instruction reads M0 just after a SALU has written it. Mesa adds 1 wait state on these \
     targets too, and LLVM 22 does not.",
    "Mesa `aco_insert_NOPs.cpp`",
    "--target gfx700": "s_mov_b32 m0, s0" ["s_nop 0"] "s_sendmsg sendmsg(MSG_INTERRUPT)");

fn if_same_register(pair: &Pair) -> u8 {
    pair.window_if(HardwareField::id_of(pair.producer) == HardwareField::id_of(pair.consumer))
}

/// Before gfx8 the only source is Mesa, which has no use for GWS.
fn if_message_or_gds(pair: &Pair) -> u8 {
    let has_source = gfx8_and_gfx9(pair.target) || !pair.consumer.is(Class::GWS);
    pair.window_if(has_source && (!pair.consumer.is(Class::DS) || op::is_gds(pair.consumer)))
}

fn if_zero_flag_is_read(pair: &Pair) -> u8 {
    let is_vcc = pair.open.register.is_some_and(|register| register.overlaps(Register::VCC));
    let flag = if is_vcc { Register::VCCZ } else { Register::EXECZ };
    pair.window_if(pair.consumer.reads().any(|read| read == flag))
}
