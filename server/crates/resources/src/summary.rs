//! The figures of one function.

use amdgpu_isa::{Class, Kind};
use amdgpu_program::{Function, Instruction};

use crate::{Counts, Occupancy, Pressure};

#[derive(Clone, Debug)]
pub struct Summary {
    /// Those that emit code.
    pub instructions: u32,
    /// In MIR, a pseudo-instruction that is expanded later may count as none.
    pub code_bytes: u64,
    pub mix: Mix,
    pub nop_wait_states: u32,
    pub vopd_pairs: u32,
    /// One more than the highest register named or, before allocation, the most that are live.
    pub registers: Counts,
    pub pressure: Pressure,
    pub occupancy: Occupancy,
}

/// Each instruction counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mix {
    pub valu: u32,
    pub matrix: u32,
    pub salu: u32,
    pub vmem: u32,
    pub smem: u32,
    pub lds: u32,
    pub export: u32,
    pub branch: u32,
    /// Waits, nops and delay hints.
    pub wait: u32,
    pub other: u32,
}

impl Mix {
    fn count_of(&mut self, instruction: &Instruction) -> &mut u32 {
        let is = |classes| instruction.is(classes);
        match instruction.kind() {
            Kind::Wait(_) | Kind::WaitIdle | Kind::Nop | Kind::VectorNop | Kind::DelayAlu => {
                &mut self.wait
            }
            _ if is(Class::BRANCH | Class::CALL | Class::RETURN) => &mut self.branch,
            _ if is(Class::MUBUF | Class::MTBUF | Class::IMAGE | Class::FLAT) => &mut self.vmem,
            _ if is(Class::DS | Class::LDSDIR) => &mut self.lds,
            _ if is(Class::SMEM) => &mut self.smem,
            _ if is(Class::EXP) => &mut self.export,
            _ if is(Class::WMMA | Class::SWMMAC) || instruction.opcode().passes() > 0 => {
                &mut self.matrix
            }
            _ if is(Class::VALU) => &mut self.valu,
            _ if is(Class::SALU) => &mut self.salu,
            _ => &mut self.other,
        }
    }

    pub fn named(&self) -> [(&'static str, u32); 10] {
        [
            ("valu", self.valu),
            ("matrix", self.matrix),
            ("salu", self.salu),
            ("vmem", self.vmem),
            ("smem", self.smem),
            ("lds", self.lds),
            ("export", self.export),
            ("branch", self.branch),
            ("wait", self.wait),
            ("other", self.other),
        ]
    }
}

impl Summary {
    pub fn of(function: &Function) -> Self {
        let pressure = Pressure::of(function);
        let registers = match function.virtual_registers.is_empty() {
            true => Counts::used_by(function),
            false => pressure.peak,
        };
        let mut summary = Self {
            instructions: 0,
            code_bytes: 0,
            mix: Mix::default(),
            nop_wait_states: 0,
            vopd_pairs: 0,
            registers,
            occupancy: Occupancy::of(function, registers),
            pressure,
        };
        let instructions =
            function.own_statements().iter().map(|statement| &*statement.instruction);
        for instruction in instructions.filter(|instruction| !instruction.is_silent()) {
            summary.instructions += 1;
            summary.code_bytes += u64::from(instruction.size());
            *summary.mix.count_of(instruction) += 1;
            summary.vopd_pairs += u32::from(instruction.is(Class::VOPD));
            if matches!(instruction.kind(), Kind::Nop | Kind::VectorNop) {
                summary.nop_wait_states += u32::from(instruction.wait_states(function.target));
            }
        }
        summary
    }
}
