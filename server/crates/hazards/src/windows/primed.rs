//! The SGPRs that a VALU has read. On gfx11 and gfx12, only a later write to one of these is a hazard.

use amdgpu_isa::{Class, Generation, Kind, Register, Target, WaveSize};
use amdgpu_program::{Access, Operand};

use crate::op::{self, Banks, Op};

/// Sets of SGPRs, with VCC and the trap registers, as bits by number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Primed {
    by_llvm: u128,
    /// On gfx11, those that no later scalar read by a VALU has displaced.
    in_hardware: u128,
    /// On gfx12, enough `ds_nop` in a row unmark every register.
    ds_nops: u8,
}

fn bits(register: Register) -> u128 {
    register.slots().filter(|&slot| slot < 128).fold(0, |bits, slot| bits | 1 << slot)
}

/// gfx12 marks SGPRs by aligned pair.
fn pair(register: Register) -> u128 {
    3u128.checked_shl(register.slots().start as u32 & !1).unwrap_or(0)
}

/// The SGPRs and VCC that the instruction itself reads or writes.
pub fn masks<'a>(
    op: &Op<'a>,
    access: Access,
) -> impl Iterator<Item = (&'a Operand, Register)> + use<'a> {
    let instruction = op.instruction;
    instruction.operands().iter().filter_map(move |operand| {
        let register =
            operand.register().filter(|&register| Banks::MASK.intersects(Banks::of(register)))?;
        (operand.access.intersects(access) && op::is_real(instruction, operand))
            .then_some((operand, register))
    })
}

impl Primed {
    /// A caller or callee may have read any register.
    pub fn mark_all(&mut self, target: Target) {
        if target.generation() == Generation::Gfx12 {
            self.by_llvm = u128::MAX;
        }
    }

    pub fn has(&self, register: Register) -> bool {
        self.by_llvm & bits(register) != 0
    }

    pub fn has_in_hardware(&self, register: Register) -> bool {
        self.in_hardware & bits(register) != 0
    }

    pub(super) fn before_writes(&mut self, op: &Op, target: Target) {
        if target.generation() != Generation::Gfx12 || op.instruction.is_silent() {
            return;
        }
        let enough = if target.wave_size == WaveSize::Wave64 { 8 } else { 4 };
        self.ds_nops = if op.kind == Kind::DsNop { enough.min(self.ds_nops + 1) } else { 0 };
        if self.ds_nops == enough {
            self.by_llvm = 0;
        }
        if op.is(Class::VALU) && op.read.intersects(Banks::MASK) {
            self.by_llvm |=
                masks(op, Access::READ).fold(0, |all, (_, register)| all | pair(register));
        }
    }

    pub(super) fn after_writes(&mut self, op: &Op, target: Target) {
        let touches_masks = (op.read | op.written).intersects(Banks::MASK);
        if target.generation() != Generation::Gfx11
            || target.wave_size != WaveSize::Wave64
            || !touches_masks
        {
            return;
        }
        let written = masks(op, Access::WRITE).fold(0, |all, (_, register)| all | bits(register));
        self.by_llvm &= !written;
        self.in_hardware &= !written;
        if op.is(Class::VALU) && masks(op, Access::READ).next().is_some() {
            let as_mask =
                masks(op, Access::READ).filter(|(operand, _)| op::is_mask(op.instruction, operand));
            self.in_hardware = as_mask.fold(0, |all, (_, register)| all | bits(register));
            self.by_llvm |= self.in_hardware;
        }
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.by_llvm |= other.by_llvm;
        self.in_hardware |= other.in_hardware;
        self.ds_nops = self.ds_nops.min(other.ds_nops);
    }
}
