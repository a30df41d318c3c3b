//! gfx950: packed f32 arithmetic whose low lane takes the high half of only its second source.

use std::sync::Arc;

use amdgpu_isa::{Feature, Kind, Role, Target, source_modifiers};
use amdgpu_program::{Edit, Finding, Fix, Function, Instruction, Operand, Rule, Value};

use crate::demand::rule;

pub static RULE: Rule = rule!("hazard/packed-f32-op-sel", Error, "gfx950",
    "`v_pk_add_f32`, `v_pk_mul_f32` or `v_pk_fma_f32` sets `op_sel` for its second source and not its first. The low lane \
     is then wrong now and then. The fix swaps the two sources. LLVM 22 emits this form.",
    "ROCm/rocMLIR pull request 2459; LLVM after 22, `GCNHazardRecognizer::fixPkF32InvalidOpSel`",
    "--target gfx950": bad "v_pk_mul_f32 v[0:1], v[2:3], v[4:5] op_sel:[0,1]",
        good "v_pk_mul_f32 v[0:1], v[4:5], v[2:3] op_sel:[1,0]");

pub fn is_faulty(instruction: &Instruction, target: Target) -> bool {
    let takes_high_half =
        |role| instruction.immediate(role).is_some_and(|it| it & source_modifiers::OP_SEL != 0);
    instruction.kind() == Kind::PackedArithmetic32
        && target.has(Feature::Gfx950Insts)
        && takes_high_half(Role::Src1Modifiers)
        && !takes_high_half(Role::Src0Modifiers)
}

pub fn finding(function: &Function, at: usize) -> Option<Finding> {
    let instruction = function.instruction(at);
    is_faulty(instruction, function.target).then(|| {
        let message =
            "op_sel takes the high half of the second source only, which can give a wrong low lane";
        let edit = Edit::Replace { at, instruction: Arc::new(commuted(instruction)) };
        Finding::new(&RULE, function.statements[at].origin, message)
            .with_fix(Fix::safe(vec![edit]).titled("Swap the first two sources"))
    })
}

fn commuted(instruction: &Instruction) -> Instruction {
    let swapped = |operand: &Operand| {
        let other = match (operand.role, operand.value) {
            (Role::Src0, _) => Role::Src1,
            (Role::Src1, _) => Role::Src0,
            (Role::Src0Modifiers, _) => Role::Src1Modifiers,
            (Role::Src1Modifiers, _) => Role::Src0Modifiers,
            // These hold one bit for each source.
            (Role::OpSel | Role::OpSelHi | Role::NegLo | Role::NegHi, Value::Immediate(bits)) => {
                let value = Value::Immediate(bits & !3 | (bits & 1) << 1 | bits >> 1 & 1);
                return Operand { value, ..*operand };
            }
            _ => return *operand,
        };
        Operand { role: operand.role, ..*instruction.operand(other).unwrap_or(operand) }
    };
    instruction.with_operands(instruction.operands().iter().map(swapped).collect())
}
