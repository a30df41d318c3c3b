use std::sync::Arc;

use amdgpu_isa::{Bank, Register, Role};
use amdgpu_lower::mir::print;
use amdgpu_program::{Access, Marks, Value};
use expect_test::expect;

use crate::{findings, function, lower, on};

fn reprinted(text: &str, target: &str) -> String {
    let function = function(text, target);
    let lines = function
        .statements
        .iter()
        .map(|s| print::instruction(&s.instruction, &function, &[]) + "\n");
    lines.collect()
}

#[test]
fn printing_gives_back_what_was_read() {
    let text = "\
renamable $vgpr2 = V_FMAC_F32_e32 killed $vgpr3, undef $vgpr4, $vgpr2, implicit $mode, implicit $exec
$vgpr1, dead $sgpr_null = V_ADD_CO_U32_e64 $sgpr6, $vgpr1, 0, implicit $exec
V_CMP_EQ_U32_e32 0, $vgpr2, implicit-def $vcc, implicit $exec
S_WAITCNT_VSCNT undef $sgpr_null, 0
S_ENDPGM 0, implicit $vgpr0_hi16
";
    assert_eq!(reprinted(text, "gfx1100"), text);
}

#[test]
fn missing_implicit_operands_are_added_and_vcc_follows_the_wave_size() {
    let text = "$vgpr0 = V_CNDMASK_B32_e32 0, $vgpr1";
    let reads = |target| function(text, target).instruction(0).reads().skip(1).collect::<Vec<_>>();
    assert_eq!(reads("gfx900"), [Register::VCC, Register::EXEC]);
    assert_eq!(reads("gfx1100"), [Register::VCC_LO, Register::EXEC]);
}

#[test]
fn older_operand_lists_keep_their_roles() {
    let text = "\
$vgpr1 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 8, 1, 1, 0, 0, 1, implicit $exec
$sgpr0 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 4, 0, 1
$vgpr0 = V_MUL_LO_U32 $vgpr1, $vgpr2, implicit $exec
S_ENDPGM
";
    expect![[r#"
        $vgpr1 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 8, 3, 1, implicit $exec
        $sgpr0 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 4, 4
        $vgpr0 = V_MUL_LO_U32_e64 $vgpr1, $vgpr2, implicit $exec
        S_ENDPGM 0
    "#]]
    .assert_eq(&reprinted(text, "gfx1010"));
}

#[test]
fn older_opcode_names_lead_to_their_successors() {
    let text = "\
$vgpr0, $vgpr1 = V_DUAL_MOV_B32_e32_X_MOV_B32_e32 0, 0
$sgpr0 = ENTER_WWM -1
$vgpr0 = BUFFER_LOAD_DWORD_LDS_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, 0, 0, 0, 0
";
    let function = function(text, "gfx1100");
    let names = [0, 1].map(|at| function.instruction(at).opcode().name());
    assert_eq!(names, ["V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx11", "ENTER_STRICT_WWM"]);
    assert_eq!(function.instruction(2).writes().count(), 0);
}

#[test]
fn symbolic_immediates_are_their_numbers() {
    let text = "\
S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1
S_WAITCNT .Vmcnt_0
S_WAITCNT_DEPCTR .VaVdst_0
";
    let numbers = "S_DELAY_ALU 1169\nS_WAITCNT 1015\nS_WAITCNT_DEPCTR 3999\n";
    assert_eq!(reprinted(text, "gfx1100"), numbers);
}

#[test]
fn a_literal_adds_to_the_size() {
    let function =
        function("$sgpr0 = S_MOV_B32 64\n$sgpr0 = S_MOV_B32 65\n$sgpr0 = S_MOVK_I32 65", "gfx900");
    assert_eq!([0, 1, 2].map(|at| function.instruction(at).size()), [4, 8, 4]);
}

#[test]
fn virtual_registers_have_banks_widths_and_lanes() {
    let text = "\
registers:
  - { id: 0, class: sreg_64 }
body: |
  undef %2.sub1:areg_96 = COPY %0.sub0
  %x:_(<2 x s16>) = G_IMPLICIT_DEF
  %4000000000:vreg_1 = COPY %x(<2 x s16>)
";
    let function = function(text, "gfx908");
    let register = |statement, operand: usize| {
        let Value::Virtual { index, lanes } =
            function.instruction(statement).operands()[operand].value
        else {
            panic!()
        };
        let register = &function.virtual_registers[index as usize];
        (function.virtual_name(index), register.bank, register.bits, lanes)
    };
    assert_eq!(register(0, 0), ("2".into(), Bank::Agpr, 96, 0b1100));
    assert_eq!(register(0, 1), ("0".into(), Bank::Sgpr, 64, 0b11));
    assert_eq!(register(2, 0), ("4000000000".into(), Bank::Sgpr, 64, u64::MAX));
    assert_eq!(register(2, 1), ("x".into(), Bank::Vgpr, 32, u64::MAX));
}

#[test]
fn equal_lines_share_an_instruction_and_bundles_are_marked() {
    let function = function("S_NOP 0\nBUNDLE {\n  S_NOP 0\n}\nS_NOP 1", "gfx900");
    assert!(Arc::ptr_eq(&function.statements[0].instruction, &function.statements[2].instruction));
    let bundled = function.statements.iter().map(|statement| statement.marks == Marks::BUNDLED);
    assert_eq!(bundled.collect::<Vec<_>>(), [false, false, true, false]);
}

#[test]
fn a_change_keeps_the_rest_of_the_text() {
    let text = "undef %0.sub0:vreg_64 = nuw  DS_READ_B32_gfx9 %1:vgpr_32, 0x10, 0, implicit $exec :: (load (s32))";
    let function = function(text, "gfx900");
    let old = function.instruction(0);
    let mut operands = old.with_value(Role::Offset, Value::Immediate(4)).operands().to_vec();
    operands[0].access.remove(Access::UNDEF);
    operands[1].access.insert(Access::LAST);
    assert_eq!(
        print::instruction(&old.with_operands(operands.into()), &function, &[(old, text)]),
        "%0.sub0:vreg_64 = nuw  DS_READ_B32_gfx9 killed %1:vgpr_32, 4, 0, implicit $exec :: (load (s32))"
    );
}

#[test]
fn each_fault_draws_one_finding() {
    let text = "\
bb.0
  $vgpr0 = V_MOV_B32_e23 0
  $vgpr0 = V_ADD_F32_e32 $vgpr1
  $vgpr0_vgpr2 = IMPLICIT_DEF
  kiled $vgpr0 = IMPLICIT_DEF
  %0:vreg_46 = IMPLICIT_DEF
  S_DELAY_ALU .id0_SOON
  S_NOP 99999999999999999999
  INLINEASM &\"; only a comment\", 1
  INLINEASM &\"; a comment\\0As_nop 0\", 1
  S_CBRANCH_SCC0 %bb.0, implicit %0
  S_BRANCH %bb.7
---
bb.0:
  BUNDLE {
  S_NOP 0, implicit %1, implicit %1
bb.0:
  }
";
    expect![[r#"
        [bb.0] syntax/invalid-mir: expected `:` after the block's label
        [V_MOV_B32_e23] syntax/unknown-opcode: LLVM 22 has no opcode `V_MOV_B32_e23`; did you mean `V_MOV_B32_e32`?
        [V_ADD_F32_e32] syntax/invalid-mir: V_ADD_F32_e32 lacks its operand `src1`
        [$vgpr0_vgpr2] syntax/invalid-mir: `$vgpr0_vgpr2` is not a register
        [kiled] syntax/invalid-mir: `kiled` is not a register flag
        [vreg_46] syntax/invalid-mir: `vreg_46` is not a register class or bank; did you mean `vreg_64`?
        [.id0_SOON] syntax/invalid-mir: `.id0_SOON` is not an operand of S_DELAY_ALU
        [99999999999999999999] syntax/invalid-mir: `99999999999999999999` is not a 64-bit number
        [INLINEASM] coverage/inline-assembly: the instructions in this inline assembly are not checked; check the compiler's assembly output to include them
        [%bb.7] syntax/undefined-block: this function has no bb.7
        [BUNDLE] syntax/invalid-mir: this bundle has no `}`
        [%1] syntax/invalid-mir: %1 has no register class or type
        [bb.0] syntax/invalid-mir: bb.0 is already defined
        [}] syntax/invalid-mir: no bundle is open
    "#]].assert_eq(&findings(text, &lower(text, &on("gfx1100"))));
}

#[test]
fn what_follows_a_broken_line_is_marked() {
    let text =
        "bb.0:\nsuccessors: %bb.2\nS_NOP 0\nS_BRANCH (\nbb.1:\nS_NOP 1\nS_NOP 2\nbb.2:\nS_NOP 3";
    let function = &lower(text, &on("gfx900")).program.functions[0];
    let marked = function.statements.iter().map(|statement| statement.marks == Marks::AFTER_GAP);
    assert_eq!(marked.collect::<Vec<_>>(), [false, true, false, true]);
}
