//! gfx6 to gfx9: VALU results that are not forwarded, and store data that is read late.

use amdgpu_isa::Generation;
use amdgpu_program::{Access, Instruction, Rule};

use super::prelude::*;
use super::{from_gfx942, gfx8_and_gfx9, up_to_gfx9, valu, valu_or_inline};
use crate::op::{BUFFER, VMEM};

pub static HAZARDS: [Hazard; 7] = [
    Hazard {
        rule: rule!("hazard/valu-sgpr-vmem", Error, "gfx8, gfx9",
            "A vector memory instruction reads an SGPR that a VALU has just written. The hardware does not check this, so \
             it needs 5 wait states. For the EXEC mask after `v_cmpx` this is a warning: shipped kernels leave them out.",
            "LLVM `GCNHazardRecognizer::checkVMEMHazards`",
            "--target gfx900": "v_readfirstlane_b32 s4, v0" ["s_nop 4"] "buffer_load_dword v1, v2, s[0:3], s4 offen"),
        targets: up_to_gfx9,
        producer: valu,
        watches: Some(Operands::written(Banks::SCALAR)),
        consumer: |opcode| is(opcode, VMEM),
        uses: Some(Operands::read(Banks::SCALAR)),
        consumers: "a vector memory instruction that reads it",
        timing: Timing {
            level: |pair| Level::doubtful_if(is_implicit_exec(pair)),
            variants: &[Variant::beyond_llvm(&VALU_SGPR_VMEM_GFX6, |pair| {
                !gfx8_and_gfx9(pair.target)
            })],
            ..Timing::wait_states(|_| 5)
        },
    },
    Hazard {
        rule: rule!("hazard/valu-vcc-div-fmas", Error, "gfx6 to gfx9",
            "`v_div_fmas` reads VCC just after a VALU has written it. It needs 4 wait states.",
            "LLVM `GCNHazardRecognizer::checkDivFMasHazards`",
            "--target gfx900": "v_div_scale_f32 v0, vcc, v1, v2, v1" ["s_nop 3"] "v_div_fmas_f32 v3, v4, v5, v6"),
        targets: up_to_gfx9,
        producer: valu,
        watches: Some(Operands::written(Banks::VCC)),
        consumer: |opcode| opcode.kind() == Kind::DivFmas,
        uses: Some(Operands::read(Banks::VCC)),
        consumers: "`v_div_fmas`",
        timing: Timing::wait_states(|_| 4),
    },
    Hazard {
        rule: rule!("hazard/valu-sgpr-lane-select", Error, "gfx6 to gfx9",
            "`v_readlane` or `v_writelane` takes its lane number from an SGPR that a VALU has just written. It needs 4 wait states.",
            "LLVM `GCNHazardRecognizer::checkRWLaneHazards`",
            "--target gfx900": "v_readfirstlane_b32 s4, v0" ["s_nop 3"] "v_readlane_b32 s5, v1, s4"),
        targets: up_to_gfx9,
        producer: valu,
        watches: Some(Operands::written(Banks::SCALAR)),
        consumer: |opcode| matches!(opcode.kind(), Kind::ReadLane | Kind::WriteLane),
        uses: Some(Operands::read(Banks::SCALAR).roles(&[Role::Src1])),
        consumers: "`v_readlane` or `v_writelane` that selects a lane with it",
        timing: Timing::wait_states(|_| 4),
    },
    Hazard {
        rule: rule!("hazard/vgpr-dpp", Error, "gfx8, gfx9",
            "A DPP instruction permutes a VGPR that a VALU has just written. DPP reads the register file, not the forwarded \
             result, so it needs 2 wait states. LLVM also pads for the other operands and for writers that are not VALUs; \
             only `--strict` reports those.",
            "LLVM `GCNHazardRecognizer::checkDPPHazards`; Mesa `aco_insert_NOPs.cpp` for the permuted operand",
            "--target gfx900": "v_add_f32 v1, v2, v3" ["s_nop 1"] "v_mov_b32_dpp v4, v1 row_shr:1 row_mask:0xf bank_mask:0xf"),
        targets: up_to_gfx9,
        producer: |_| true,
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: |opcode| is(opcode, Class::DPP),
        uses: Some(Operands::read(Banks::VGPR)),
        consumers: "a DPP instruction that permutes it",
        timing: Timing {
            only_with: Class::DPP,
            level: |pair| {
                Level::llvm_only_if(!pair.producer.is(Class::VALU) || pair.role() != Role::Src0)
            },
            ..Timing::wait_states(|opening| {
                2 * u8::from(opening.strict || opening.producer.is(Class::VALU))
            })
        },
    },
    Hazard {
        rule: rule!("hazard/valu-exec-dpp", Error, "gfx8, gfx9",
            "A DPP instruction follows a VALU's write of EXEC, which is not forwarded to it. It needs 5 wait states.",
            "LLVM `GCNHazardRecognizer::checkDPPHazards`",
            "--target gfx900": "v_cmpx_eq_u32 vcc, v2, v3" ["s_nop 4"] "v_mov_b32_dpp v4, v1 row_shr:1 row_mask:0xf bank_mask:0xf"),
        targets: up_to_gfx9,
        producer: valu,
        watches: Some(Operands::written(Banks::EXEC)),
        consumer: |opcode| is(opcode, Class::DPP),
        uses: None,
        consumers: "any DPP instruction",
        timing: Timing::wait_states(|_| 5),
    },
    Hazard {
        rule: rule!("hazard/wide-store-data", Error, "gfx7 to gfx9",
            "A VALU overwrites the data of a store of more than 64 bits before the store has read it all. It needs 1 wait \
             state, or 2 on gfx942 and gfx950. A buffer store with an SGPR offset, and an image store with a 256-bit \
             descriptor, need none.",
            "LLVM `GCNHazardRecognizer::createsVALUHazard`; AMD, *Instinct MI200 Instruction Set Architecture*, section 4.5",
            "--target gfx942": "global_store_dwordx4 v[0:1], v[4:7], off" ["s_nop 1"] "v_mov_b32 v5, 0"),
        targets: |target| up_to_gfx9(target) && target.generation() != Generation::Gfx6,
        producer: |opcode| is(opcode, VMEM) && is(opcode, Class::STORE),
        watches: Some(Operands::any(Banks::VECTOR).roles(&[Role::Vdata])),
        consumer: valu_or_inline,
        uses: Some(Operands::written(Banks::VECTOR).explicit()),
        consumers: "a VALU that overwrites the data",
        timing: Timing {
            variants: &[Variant::beyond_llvm(&WIDE_STORE_SGPR_OFFSET, |pair| {
                has_sgpr_offset(pair.producer)
            })],
            ..Timing::wait_states(wide_store_window)
        },
    },
    Hazard {
        rule: rule!("hazard/interp-readlane", Error, "gfx6",
            "`v_readlane` or `v_readfirstlane` reads the result of `v_interp` at once, which hangs the GPU. It needs 1 wait \
             state, which LLVM 22 does not add.",
            "Mesa `src/amd/compiler/README-ISA.md`",
            "--target gfx600": "v_interp_p1_f32 v0, v1, attr0.x" ["s_nop 0"] "v_readfirstlane_b32 s0, v0"),
        targets: |target| target.generation() == Generation::Gfx6,
        producer: |opcode| is(opcode, Class::VINTRP),
        watches: Some(Operands::written(Banks::VGPR)),
        consumer: |opcode| matches!(opcode.kind(), Kind::ReadLane | Kind::ReadFirstLane),
        uses: Some(Operands::read(Banks::VGPR).explicit()),
        consumers: "`v_readlane` or `v_readfirstlane` that reads it",
        timing: Timing::wait_states(|_| 1),
    },
];

static VALU_SGPR_VMEM_GFX6: Rule = rule!("hazard/valu-sgpr-vmem-gfx6", Warning, "gfx6, gfx7",
    "A vector memory instruction reads an SGPR that a VALU has just written. Mesa adds 5 wait states on these targets \
     too, and LLVM 22 does not.",
    "Mesa `aco_insert_NOPs.cpp`",
    "--target gfx700": "v_readfirstlane_b32 s4, v0" ["s_nop 4"] "buffer_load_dword v1, v2, s[0:3], s4 offen");

static WIDE_STORE_SGPR_OFFSET: Rule = rule!("hazard/wide-store-sgpr-offset", Warning, "gfx942, gfx950",
    "A VALU overwrites the data of a wide buffer store that has an SGPR offset. AMD's guide and LLVM 22 exempt this form, \
     but later LLVM gives it 1 wait state.",
    "LLVM after 22, `GCNHazardRecognizer::checkSOFFSETWindowVALUHazardsHelper`",
    "--target gfx942": "buffer_store_dwordx4 v[4:7], v0, s[0:3], s4 offen" ["s_nop 0"] "v_mov_b32 v5, 0");

fn is_implicit_exec(pair: &Pair) -> bool {
    pair.operand.is_some_and(|operand| operand.access.contains(Access::IMPLICIT))
        && pair.open.register.is_some_and(|register| Banks::of(register) == Banks::EXEC)
}

fn has_sgpr_offset(store: &Instruction) -> bool {
    store.is(BUFFER) && store.register(Role::Soffset).is_some()
}

fn wide_store_window(opening: &Opening) -> u8 {
    let store = opening.producer;
    let has_short_descriptor = store.immediate(Role::R128).is_some_and(|r128| r128 != 0)
        && opening.target.generation() < Generation::Gfx9;
    if opening.register.is_none_or(|data| data.count() <= 2)
        || store.is(Class::IMAGE) && !has_short_descriptor
    {
        return 0;
    }
    1 + u8::from(from_gfx942(opening.target)) - u8::from(has_sgpr_offset(store))
}
