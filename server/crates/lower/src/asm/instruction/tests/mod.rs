mod llvm_mc;
mod printing;
mod rejections;

use amdgpu_isa::{Target, WaveSize};
use amdgpu_program::{Access, Instruction, Operand, Value};
use amdgpu_syntax::asm::Line;
use expect_test::{Expect, expect};

use super::Rejection;

/// `gfx1100/64` asks for wave64.
fn target(name: &str) -> Target {
    match name.strip_suffix("/64") {
        Some(name) => Target { wave_size: WaveSize::Wave64, ..name.parse().unwrap() },
        None => name.parse().unwrap(),
    }
}

/// The symbol `four` is 4, and all others are labels.
fn lower(target: Target, text: &str) -> Result<Instruction, Rejection> {
    let line = Line::parse(text);
    let operation = line.operation().unwrap_or_else(|error| panic!("{text}: {}", error.message));
    super::lower(&operation, target, &mut |name: &str| (name == "four").then_some(4))
}

/// Like MIR, but with roles, and without the modifiers that are zero.
fn show(instruction: &Instruction) -> String {
    let operand = |operand: &Operand| {
        let value = match operand.value {
            Value::Immediate(0) => return None,
            Value::Immediate(value) => value.to_string(),
            Value::Register(register) => register.to_string(),
            _ => "?".to_owned(),
        };
        let access = if operand.access.contains(Access::WRITE) { "=" } else { "" };
        let tie = if operand.access.contains(Access::TIED) { "~" } else { "" };
        let role = if operand.role.name().is_empty() { "" } else { ":" };
        Some(format!(" {}{role}{access}{tie}{value}", operand.role.name()))
    };
    let operands: String = instruction.operands().iter().filter_map(operand).collect();
    format!("{} ({}){operands}", instruction.opcode().name(), instruction.size())
}

/// Lowers each line, which starts with its target.
fn check(lines: &str, expected: Expect) {
    let lowered = lines.trim().lines().map(|line| {
        let (name, text) = line.trim().split_once(' ').unwrap();
        show(&lower(target(name), text).unwrap_or_else(|it| panic!("{text}: {}", it.message)))
            + "\n"
    });
    expected.assert_eq(&lowered.collect::<String>());
}

#[test]
fn the_shortest_encoding_that_takes_the_operands_is_chosen() {
    check(
        "gfx900 v_add_f32 v0, s1, v2
         gfx900 V_ADD_F32 v0, v2, s1
         gfx900 v_add_f32 v0, 1.5, v[four]
         gfx900 v_add_f32 v0, -|v1|, v2 mul:2
         gfx900 v_add_f32 v0, neg(1.5), v2
         gfx900 v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0
         gfx1100 v_add_f16 v200.h, v1.l, v2.h
         gfx1100 v_add_f16 v0, v1, v2
         gfx700 s_load_dword s0, s[2:3], 0x100",
        expect![[r#"
            V_ADD_F32_e32 (4) vdst:=v0 src0:s1 src1:v2 mode exec
            V_ADD_F32_e64 (8) vdst:=v0 src0:v2 src1:s1 mode exec
            V_ADD_F32_e32 (8) vdst:=v0 src0:1069547520 src1:v4 mode exec
            V_ADD_F32_e64 (8) vdst:=v0 src0_modifiers:3 src0:v1 src1:v2 omod:1 mode exec
            V_ADD_F32_e32 (8) vdst:=v0 src0:-1077936128 src1:v2 mode exec
            V_MOV_B32_dpp (8) vdst:=v0 old:~v0 src0:v1 dpp_ctrl:273 row_mask:15 bank_mask:15 bound_ctrl:1 exec
            V_ADD_F16_t16_e64 (8) vdst:=v200.h src0_modifiers:8 src0:v1.l src1_modifiers:4 src1:v2.h mode exec
            V_ADD_F16_fake16_e32 (4) vdst:=v0 src0:v1 src1:v2 mode exec
            S_LOAD_DWORD_IMM (8) sdst:=s0 sbase:s[2:3] offset:256
        "#]],
    );
}

#[test]
fn one_mnemonic_is_a_different_opcode_on_different_targets() {
    check(
        "gfx803 v_add_u32 v0, vcc, v1, v2
         gfx900 v_add_u32 v0, v1, v2
         gfx803 ds_read_b32 v0, v1 offset:four*2
         gfx900 ds_read_b32 v0, v1
         gfx1100 ds_read_b32 v0, v1
         gfx1200 buffer_load_dword v0, off, s[0:3], null",
        expect![[r#"
            V_ADD_CO_U32_e32 (4) vdst:=v0 src0:v1 src1:v2 =vcc exec
            V_ADD_U32_e32 (4) vdst:=v0 src0:v1 src1:v2 exec
            DS_READ_B32 (8) vdst:=v0 addr:v1 offset:8 m0 exec
            DS_READ_B32_gfx9 (8) vdst:=v0 addr:v1 exec
            DS_READ_B32_gfx9 (8) vdst:=v0 addr:v1 exec
            BUFFER_LOAD_DWORD_VBUFFER_OFFSET (12) vdata:=v0 srsrc:s[0:3] soffset:null exec
        "#]],
    );
}

#[test]
fn registers_that_are_not_written_are_there() {
    check(
        "gfx1010 v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo
         gfx1010/64 v_cndmask_b32 v0, v1, v2
         gfx900 v_mac_f32 v0, v1, v2
         gfx900 v_swap_b32 v0, v1
         gfx900 v_mov_b32_sdwa v0, v1 dst_sel:WORD_1
         gfx900 v_mov_b32_sdwa v0, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PAD
         gfx900 buffer_atomic_add v0, v1, s[0:3], 0 offen glc
         gfx942 global_load_lds_dword v0, s[2:3] nt
         gfx1200 v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[16:23]
         gfx1100 v_dual_fmac_f32 v0, v1, v2 :: v_dual_fmaak_f32 v3, v4, v5, 100",
        expect![[r#"
            V_ADDC_U32_e32 (4) vdst:=v0 src0:v1 src1:v2 =vcc_lo vcc_lo exec
            V_CNDMASK_B32_e32 (4) vdst:=v0 src0:v1 src1:v2 vcc exec
            V_MAC_F32_e32 (4) vdst:=v0 src0:v1 src1:v2 src2:~v0 mode exec
            V_SWAP_B32 (4) vdst:=v0 vdst1:=v1 src0:~v1 src1:~v0 exec
            V_MOV_B32_sdwa (8) vdst:=v0 src0:v1 dst_sel:5 dst_unused:2 src0_sel:6 exec ~v0
            V_MOV_B32_sdwa (8) vdst:=v0 src0_modifiers:16 src0:v1 dst_sel:5 src0_sel:6 exec
            BUFFER_ATOMIC_ADD_OFFEN_RTN (8) vdata:=v0 vdata_in:~v0 vaddr:v1 srsrc:s[0:3] cpol:1 exec
            GLOBAL_LOAD_LDS_DWORD_SADDR (8) saddr:s[2:3] vaddr:v0 cpol:2 m0 exec
            V_WMMA_F32_16X16X16_F16_w32_twoaddr (8) vdst:=v[0:7] src0:v[8:11] src1:v[12:15] src2:v[16:23] exec
            V_DUAL_FMAC_F32_e32_X_FMAAK_F32_gfx11 (12) vdstX:=v0 vdstY:=v3 src0X:v1 vsrc1X:v2 src2X:~v0 src0Y:v4 vsrc1Y:v5 imm:100 mode exec
        "#]],
    );
}

#[test]
fn operands_are_in_the_order_of_mir() {
    check(
        "gfx900 global_load_dword v0, v1, s[2:3] offset:-8 glc slc
         gfx1200 global_atomic_add_u32 v0, v1, v2, s[2:3] th:TH_ATOMIC_RETURN scope:SCOPE_SYS
         gfx900 tbuffer_load_format_x v0, off, s[0:3], s4 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]
         gfx900 tbuffer_load_format_x v0, off, s[0:3], nfmt:7, dfmt:4, s4
         gfx1010 image_sample v0, [v5, v3], s[0:7], s[8:11] dmask:1 dim:2D
         gfx900 exp mrt0 v0, v0, v1, v1 done compr",
        expect![[r#"
            GLOBAL_LOAD_DWORD_SADDR (8) vdst:=v0 saddr:s[2:3] vaddr:v1 offset:-8 cpol:3 exec
            GLOBAL_ATOMIC_ADD_SADDR_RTN (12) vdst:=v0 vaddr:v1 vdata:v2 saddr:s[2:3] cpol:25 exec
            TBUFFER_LOAD_FORMAT_X_OFFSET (8) vdata:=v0 srsrc:s[0:3] soffset:s4 format:116 exec
            TBUFFER_LOAD_FORMAT_X_OFFSET (8) vdata:=v0 srsrc:s[0:3] soffset:s4 format:116 exec
            IMAGE_SAMPLE_V1_V2_nsa_gfx10 (12) vdata:=v0 vaddr0:v5 vaddr1:v3 srsrc:s[0:7] ssamp:s[8:11] dmask:1 dim:1 exec
            EXP_DONE (8) src0:v0 src1:v1 src2:? src3:? compr:1 en:15 exec
        "#]],
    );
}

#[test]
fn halves_and_negations_go_into_the_source_modifiers() {
    check(
        "gfx900 v_pk_add_f16 v0, v1, v2
         gfx900 v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]
         gfx900 v_mad_f16 v0, v1, v2, v3 op_sel:[0,0,0,1]
         gfx900 v_add_i16 v0, v1, v2 op_sel:[0,0,1]",
        expect![[r#"
            V_PK_ADD_F16 (8) vdst:=v0 src0_modifiers:8 src0:v1 src1_modifiers:8 src1:v2 mode exec
            V_PK_ADD_F16 (8) vdst:=v0 src0_modifiers:4 src0:v1 src1_modifiers:10 src1:v2 op_sel:1 op_sel_hi:2 neg_hi:2 mode exec
            V_MAD_F16_gfx9_e64 (8) vdst:=v0 src0_modifiers:8 src0:v1 src1:v2 src2:v3 op_sel:8 mode exec
            V_ADD_I16_e64 (8) vdst:=v0 src0_modifiers:8 src0:v1 src1:v2 op_sel:4 exec
        "#]],
    );
}

#[test]
fn named_fields_are_packed() {
    check(
        "gfx900 s_waitcnt vmcnt(1) & lgkmcnt(0)
         gfx1100 s_waitcnt vmcnt_sat(100), expcnt(1)
         gfx1200 s_wait_alu depctr_sa_sdst(0)
         gfx1100 s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
         gfx1200 s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
         gfx900 s_getreg_b32 s0, {id: 1, size: four}
         gfx900 s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)
         gfx900 ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)
         gfx1100 lds_param_load v0, attr3.y wait_vdst:2",
        expect![[r#"
            S_WAITCNT (4) simm16:113
            S_WAITCNT (4) simm16:65521
            S_WAITCNT_DEPCTR (4) simm16:65438
            S_DELAY_ALU (4) simm16:1169
            S_SETREG_IMM32_B32 (8) imm:2 simm16:2074 =mode mode
            S_GETREG_B32 (4) sdst:=s0 simm16:6145 mode
            S_SENDMSG (4) simm16:290 exec m0
            DS_SWIZZLE_B32 (8) vdst:=v0 addr:v1 offset:120 exec
            LDS_PARAM_LOAD (4) vdst:=v0 attr:3 attrchan:1 waitvdst:2 m0 exec
        "#]],
    );
}

#[test]
fn constants_take_the_type_of_their_operand() {
    check(
        "gfx900 v_add_f16 v0, 1.0, v1
         gfx900 v_add_f16 v0, 65504.0, v1
         gfx900 v_mov_b32 v0, 0xfffffff0
         gfx900 v_ceil_f64 v[0:1], 0x40080000
         gfx1250 v_ceil_f64 v[0:1], 0.1
         gfx900 s_add_u32 s0, s0, callee@rel32@lo+4
         gfx900 s_branch done
         gfx900 s_branch 0xfffe
         gfx900 v_madak_f32 v0, 100, v1, 100",
        expect![[r#"
            V_ADD_F16_e32 (4) vdst:=v0 src0:15360 src1:v1 mode exec
            V_ADD_F16_e32 (8) vdst:=v0 src0:31743 src1:v1 mode exec
            V_MOV_B32_e32 (4) vdst:=v0 src0:-16 exec
            V_CEIL_F64_e32 (8) vdst:=v[0:1] src0:4613937818241073152 mode exec
            V_CEIL_F64_e32 (12) vdst:=v[0:1] src0:4591870180066957722 mode exec
            S_ADD_U32 (8) sdst:=s0 src0:s0 src1:? =scc
            S_BRANCH (4) simm16:?
            S_BRANCH (4) simm16:-2
            V_MADAK_F32 (8) vdst:=v0 src0:100 src1:v1 imm:100 mode exec
        "#]],
    );
}

#[test]
fn a_word_is_a_modifier_only_where_one_can_stand() {
    check(
        "gfx90a v_accvgpr_read_b32 v0, a16
         gfx900 image_load v0, v1, s[0:7] dmask:1 a16
         gfx90a buffer_load_dword v0, off, s[0:3], s4 scc
         gfx900 s_mov_b32 s0, scc
         gfx900 v_mov_b32 v0, lds",
        expect![[r#"
            V_ACCVGPR_READ_B32_e64 (8) vdst:=v0 src0:a16 exec
            IMAGE_LOAD_V1_V1 (8) vdata:=v0 vaddr:v1 srsrc:s[0:7] dmask:1 r128:1 exec
            BUFFER_LOAD_DWORD_OFFSET (8) vdata:=v0 srsrc:s[0:3] soffset:s4 cpol:16 exec
            S_MOV_B32 (4) sdst:=s0 src0:scc
            V_MOV_B32_e32 (8) vdst:=v0 src0:? exec
        "#]],
    );
}
