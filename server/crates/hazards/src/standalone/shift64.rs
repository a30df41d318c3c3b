//! gfx90a: a 64-bit shift reads one VGPR past its amount.

use std::sync::Arc;

use amdgpu_isa::{Bank, Feature, Kind, Register, Role, Target};
use amdgpu_program::{Access, Edit, Finding, Fix, Function, Instruction, Operand, Rule, Value};

use crate::demand::rule;

pub static RULE: Rule = rule!("hazard/shift64-last-vgpr", Error, "gfx90a",
    "The amount of a 64-bit shift is the last VGPR of a block of 8, and the kernel does not have the next VGPR. The hardware \
     then takes the amount from the wrong register. The fix moves it to another one.",
    "LLVM `GCNHazardRecognizer::fixShift64HighRegBug`",
    "--target gfx90a": bad "v_lshlrev_b64 v[0:1], v7, v[2:3]", good "v_mov_b32 v0, v7" "v_lshlrev_b64 v[0:1], v0, v[2:3]");

const BLOCK: u32 = 8;

fn amount(instruction: &Instruction) -> Option<Register> {
    let amount =
        instruction.register(Role::Src0).filter(|_| instruction.kind() == Kind::Shift64)?;
    (amount.bank() == Bank::Vgpr && amount.index() % BLOCK == BLOCK - 1).then_some(amount)
}

pub fn is_suspect(instruction: &Instruction, target: Target) -> bool {
    instruction.kind() == Kind::Shift64
        && target.has(Feature::Gfx90aInsts)
        && !target.has(Feature::Gfx940Insts)
        && amount(instruction).is_some()
}

pub fn findings(function: &Function, suspects: &[usize]) -> Vec<Finding> {
    let shifts: Vec<_> = suspects
        .iter()
        .copied()
        .filter(|&at| is_suspect(function.instruction(at), function.target))
        .collect();
    if shifts.is_empty() {
        return Vec::new();
    }
    let mut is_used = vec![false; Register::SLOTS];
    for register in function
        .statements
        .iter()
        .flat_map(|statement| statement.instruction.registers(Access::READ | Access::WRITE))
    {
        is_used[register.slots()].fill(true);
    }
    let declared = function
        .resources
        .accum_offset
        .or(function.resources.next_free_vgpr)
        .map_or(0, |declared| declared.value);
    let finding = |at: usize| {
        let amount = amount(function.instruction(at))?;
        let next = amount
            .offset(1)
            .filter(|next| !is_used[next.slots().start] && next.index() >= declared)?;
        let message = format!(
            "the shift amount is in {amount}, and the kernel does not use {next}: it needs the amount in another VGPR"
        );
        let fix = Fix::safe(move_amount(function, at, amount)?)
            .titled("Move the shift amount to another VGPR");
        Some(Finding::new(&RULE, function.statements[at].origin, message).with_fix(fix))
    };
    shifts.into_iter().filter_map(finding).collect()
}

fn move_amount(function: &Function, at: usize, amount: Register) -> Option<Vec<Edit>> {
    let (shift, target) = (function.instruction(at), function.target);
    let result = shift.register(Role::Vdst)?;
    let set = |role, register| Edit::SetOperand { at, role, value: Value::Register(register) };
    if shift.register(Role::Src1) != Some(result) {
        let low = Register::new(Bank::Vgpr, result.index(), 1)?;
        let copy = Instruction::named(
            "V_MOV_B32_e32",
            target,
            [Operand::written(Role::Vdst, low), Operand::read(Role::Src0, amount)],
        );
        return Some(vec![
            Edit::InsertBefore { at, instruction: Arc::new(copy) },
            set(Role::Src0, low),
        ]);
    }
    // The shift works in place, so its registers trade places with others for the moment.
    let moved = if result.overlaps(amount) { result } else { amount };
    let is_free = |spare: &Register| {
        !shift.registers(Access::READ | Access::WRITE).any(|used| used.overlaps(*spare))
    };
    let spare = (0..BLOCK)
        .step_by(moved.count() as usize)
        .filter_map(|index| Register::new(Bank::Vgpr, index, moved.count()))
        .find(is_free)?;
    let mut edits = Vec::new();
    for (one, other) in
        spare.slots().map(Register::from_slot).zip(moved.slots().map(Register::from_slot))
    {
        let read = |role, register| {
            Operand::new(
                role,
                Access::READ | Access::TIED | Access::UNDEF,
                Value::Register(register),
            )
        };
        let operands = [
            Operand::written(Role::Vdst, one),
            Operand::written(Role::Vdst1, other),
            read(Role::Src0, other),
            read(Role::Src1, one),
        ];
        let instruction = Arc::new(Instruction::named("V_SWAP_B32", target, operands));
        edits.extend([
            Edit::InsertBefore { at, instruction: instruction.clone() },
            Edit::InsertAfter { at, instruction },
        ]);
    }
    edits.push(set(Role::Src0, Register::from_slot(spare.slots().end - 1)));
    if moved == result {
        edits.extend([set(Role::Vdst, spare), set(Role::Src1, spare)]);
    }
    Some(edits)
}
