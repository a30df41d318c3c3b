//! Applies `s_set_vgpr_msb`, so that analyses see the VGPRs above 255 by their true numbers.
//!
//! The setting holds two high bits for each of three sources and the destination. Which operands
//! those are is from LLVM's `getVGPRLoweringOperandTables`.

use std::sync::Arc;

use amdgpu_isa::{Bank, Class, Kind, Role};
use amdgpu_program::{Access, ControlFlow, Finding, Instruction, Operand, Statement, Value};
use foldhash::HashMap;

use crate::asm::rules;

const BANK_SIZE: u32 = 256;

fn setting(instruction: &Instruction) -> Option<u8> {
    let is_setter = instruction.kind() == Kind::SetVgprMsb;
    // The high byte only records the setting before it.
    is_setter.then(|| instruction.immediate(Role::Simm16).unwrap_or(0) as u8)
}

/// Which pair of bits applies to an operand.
fn field(instruction: &Instruction, operand: &Operand) -> Option<u8> {
    use Role::*;
    // The constant of `v_fmamk` takes the place of the second source.
    let has_middle_constant = |opcode: amdgpu_isa::Opcode| opcode.name().starts_with("V_FMAMK");
    let halves = instruction.opcode().vopd();
    Some(match operand.role {
        Vdst | VdstX | VdstY => 3,
        _ if operand.access.contains(Access::TIED) => 3,
        Vdata if !instruction.is(Class::FLAT) => 3,
        Src1 if has_middle_constant(instruction.opcode()) => 2,
        Vsrc1X if halves.is_some_and(|(x, ..)| has_middle_constant(x)) => 2,
        Vsrc1Y if halves.is_some_and(|(_, y, _)| has_middle_constant(y)) => 2,
        Src0 | Src0X | Src0Y | Addr | Vaddr | Vaddr0 => 0,
        Src1 | Vsrc1X | Vsrc1Y | Data0 | Vdata | Vaddr1 => 1,
        Src2 | Vsrc2X | Vsrc2Y | Data1 | Vaddr2 => 2,
        _ => return None,
    })
}

/// `None` if the setting changes nothing.
fn banked(instruction: &Instruction, setting: u8) -> Option<Instruction> {
    let moved = |operand: &Operand| {
        let register = operand.register().filter(|register| register.bank() == Bank::Vgpr)?;
        let bank = (setting >> (2 * field(instruction, operand)?)) & 3;
        let value = Value::Register(register.offset(u32::from(bank) * BANK_SIZE)?);
        Some(Operand { value, ..*operand })
    };
    let operands: Box<[_]> =
        instruction.operands().iter().map(|it| moved(it).unwrap_or(*it)).collect();
    (*operands != *instruction.operands()).then(|| instruction.with_operands(operands))
}

pub fn apply(statements: &mut [Statement], flow: &ControlFlow, findings: &mut Vec<Finding>) {
    let blocks = flow.blocks();
    // The setting at each block's start, and the bits in which paths disagree.
    let mut entries: Vec<Option<(u8, u8)>> = vec![None; blocks.len()];
    entries[0] = Some((0, 0));
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        let own = statements[blocks[index].statements.clone()].iter().rev();
        let last = own.filter_map(|statement| setting(&statement.instruction)).next();
        let (bits, unsure) = last.map(|bits| (bits, 0)).or(entries[index]).unwrap_or_default();
        for &next in &blocks[index].successors {
            let joined = entries[next]
                .map_or((bits, unsure), |old| (old.0, old.1 | unsure | (old.0 ^ bits)));
            if entries[next].replace(joined) != Some(joined) {
                pending.push(next);
            }
        }
    }
    let mut known = HashMap::default();
    for (block, entry) in blocks.iter().zip(entries) {
        let (mut bits, mut unsure) = entry.unwrap_or_default();
        for statement in &mut statements[block.statements.clone()] {
            let instruction = &statement.instruction;
            if let Some(new) = setting(instruction) {
                (bits, unsure) = (new, 0);
            }
            if unsure != 0 && banked(instruction, unsure).is_some() {
                let message = "paths reach this with different `s_set_vgpr_msb` settings, and only \
                               one is checked; set the banks again after the label";
                findings.push(Finding::new(&rules::VGPR_BANK, statement.origin, message));
                unsure = 0;
            }
            if bits != 0 {
                let new =
                    || banked(instruction, bits).map_or_else(|| instruction.clone(), Arc::new);
                let key = (instruction.fingerprint(), bits);
                statement.instruction = known.entry(key).or_insert_with(new).clone();
            }
        }
    }
}
