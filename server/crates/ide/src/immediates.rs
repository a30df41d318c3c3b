//! Spells out the fields of a packed immediate.

use amdgpu_isa::symbolic::{delay, hwreg, sendmsg};
use amdgpu_isa::{Kind, Role, Target};
use amdgpu_program::{Instruction, Operand};

/// The operand, and how assembly would write it by name.
pub(crate) fn decode(instruction: &Instruction, target: Target) -> Option<(&Operand, String)> {
    let first = || instruction.operands().iter().find(|operand| operand.immediate().is_some());
    let operand = instruction.operand(Role::Simm16).or_else(first)?;
    let value = operand.immediate()?;
    let fields = match instruction.kind() {
        Kind::Wait(packing) => match packing.decode(value, target) {
            waits if waits.is_empty() => "no wait".to_owned(),
            waits => waits.describe(target),
        },
        Kind::DelayAlu => delay::describe(value),
        Kind::GetReg | Kind::SetReg => hwreg::describe(value, target),
        Kind::SendMessage | Kind::SendMessageReturn => sendmsg::describe(value, target),
        _ => return None,
    };
    Some((operand, fields))
}
