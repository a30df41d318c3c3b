//! Wave state that changes what an instruction needs: the scheduling mode, relative addressing, and VCCZ.

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Generation, Kind, Register, Role, Target};
use amdgpu_program::{Access, Instruction, Operand};

use super::rules;
use crate::demand::{Demand, Level, Link, Remedy};
use crate::model::Model;
use crate::op::{Banks, HardwareField, Op, Site};

/// The bit of `SCHED_MODE` that turns off the checks between VALUs and memory instructions.
const EXPERT_BIT: u8 = 1;

/// The instruction that turns expert scheduling mode 2 on or off.
pub fn set_expert_mode(on: bool, target: Target) -> Instruction {
    let field = HardwareField { id: HardwareField::SCHED_MODE, offset: 0, width: 2 };
    let operands = [
        Operand::constant(Role::Imm, i64::from(on) << EXPERT_BIT),
        Operand::constant(Role::Simm16, field.encode()),
    ];
    Instruction::named("S_SETREG_IMM32_B32", target, operands)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Vccz {
    #[default]
    Right,
    /// LLVM trusts it only within a block.
    Unproven,
    StaleSince(Site),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes {
    /// On along some path.
    pub expert: bool,
    /// The operands that `s_set_gpr_idx_on` made relative: three sources, then the destination.
    indexed: u8,
    /// The index in M0, if every path gives the same constant.
    index: Option<u8>,
    vccz: Vccz,
}

impl Modes {
    /// As bits: three sources, then the destination.
    pub fn relative_operands(&self, op: &Op) -> u8 {
        match op.kind {
            Kind::VectorMoveRelative { source, destination } => {
                u8::from(source) | u8::from(destination) << 3
            }
            _ if op.is(Class::VALU) => self.indexed,
            _ => 0,
        }
    }

    /// For an operand that is relative, its index if that is known.
    pub fn index_of(&self, op: &Op, operand: &Operand) -> Option<Option<u8>> {
        let slots = Some(self.relative_operands(op)).filter(|&slots| slots != 0)?;
        let slot = [Role::Src0, Role::Src1, Role::Src2, Role::Vdst]
            .iter()
            .position(|&role| role == operand.role)?;
        // MIR names the whole tuple in an implicit operand.
        let is_spelt_out = op.instruction.operands().iter().any(|other| {
            other.access.contains(Access::IMPLICIT)
                && other.register().is_some_and(Register::is_vector)
        });
        (slots >> slot & 1 == 1 && operand.register()?.is_vector() && !is_spelt_out)
            .then_some(self.index)
    }

    pub fn start_block(&mut self, model: &Model) {
        if model.mirrors_llvm() && model.target.generation() <= Generation::Gfx9 {
            self.vccz = self.vccz.max(Vccz::Unproven);
        }
    }

    pub fn issue(&mut self, site: Site, op: &Op, smem_in_flight: bool, model: &Model) {
        let instruction = op.instruction;
        let generation = model.target.generation();
        if let Some(field) = HardwareField::of(instruction)
            .filter(|field| field.covers(HardwareField::SCHED_MODE, EXPERT_BIT))
            && op.kind == Kind::SetReg
            && generation >= Generation::Gfx12
        {
            // A value from an SGPR may be either, and checking is the safe guess.
            self.expert = instruction
                .immediate(Role::Imm)
                .is_none_or(|value| value >> (EXPERT_BIT - field.offset) & 1 == 1);
        }
        match op.kind {
            Kind::GprIndexOn => {
                self.indexed = instruction.immediate(Role::Src1).map_or(15, |slots| slots as u8)
            }
            Kind::GprIndexOff => self.indexed = 0,
            _ => {}
        }
        if op.written.contains(Banks::M0) {
            let sets_index =
                matches!(op.kind, Kind::ScalarMove | Kind::GprIndexOn | Kind::GprIndexSet);
            let constant =
                instruction.immediate(Role::Src0).or(instruction.immediate(Role::Simm16));
            self.index = constant.filter(|_| sets_index).and_then(|index| u8::try_from(index).ok());
        }
        if generation > Generation::Gfx9 || op.is(Class::META) {
            return;
        }
        // Up to gfx9 a write of half of VCC leaves VCCZ as it was, and on gfx6 and gfx7 any scalar load can corrupt it.
        let is_corruptible = generation <= Generation::Gfx7 && smem_in_flight;
        if op.written.contains(Banks::VCC) && op.kind != Kind::Bundle {
            let writes_half = instruction
                .writes()
                .any(|written| [Register::VCC_LO, Register::VCC_HI].contains(&written));
            self.vccz =
                if writes_half || is_corruptible { Vccz::StaleSince(site) } else { Vccz::Right };
        } else if is_corruptible && op.is(Class::SMEM) {
            self.vccz = Vccz::StaleSince(site);
        }
    }

    pub fn demands(
        &self,
        op: &Op,
        smem_in_flight: bool,
        model: &Model,
        ask: &mut impl FnMut(Demand),
    ) {
        if op.kind != Kind::BranchOnVcc
            || op
                .instruction
                .operands()
                .iter()
                .any(|operand| operand.access.contains(Access::UNDEF))
        {
            return;
        }
        let (producer, link, level) = match self.vccz {
            Vccz::Right => return,
            Vccz::Unproven => {
                (None, Link::Told("reads VCCZ, and its block does not write VCC"), Level::Llvm)
            }
            Vccz::StaleSince(site) => {
                (Some(site), Link::Told("reads a VCCZ that may not match VCC after"), Level::Sure)
            }
        };
        let demand =
            Demand::new(&rules::VCCZ_STALE, producer, link, Remedy::CopyVcc).at_level(level);
        ask(demand);
        if smem_in_flight && model.target.generation() <= Generation::Gfx7 {
            ask(Demand { remedy: Remedy::wait(Counter::Ds, 0), ..demand });
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.expert |= other.expert;
        self.indexed |= other.indexed;
        self.index = self.index.filter(|_| self.index == other.index);
        if !matches!(self.vccz, Vccz::StaleSince(_)) {
            self.vccz = self.vccz.max(other.vccz);
        }
    }

    pub fn relocate(&mut self, mut to: impl FnMut(Site) -> Site) {
        if let Vccz::StaleSince(site) = &mut self.vccz {
            *site = to(*site);
        }
    }
}
