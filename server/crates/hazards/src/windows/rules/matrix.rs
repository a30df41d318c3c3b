//! The wait states after an MFMA on gfx90a and later CDNA, from LLVM's `GCNHazardRecognizer`.

use amdgpu_isa::{Class, Feature, Role, Target};
use amdgpu_program::Instruction;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// The matrix core. Before gfx942 it runs all but f64.
    Xdl,
    F32,
    F64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cdna {
    Gfx90a,
    Gfx942,
    Gfx950,
}

#[derive(Clone, Copy)]
pub struct Matrix {
    pub unit: Unit,
    pub passes: u8,
    generation: Cdna,
}

/// Whether an F8F6F4 instruction reads either matrix as 8-bit floats, which doubles its time. Formats 0 and 1 are those.
pub fn has_8_bit_input(instruction: &Instruction, formats: [Role; 2]) -> bool {
    instruction.opcode().mnemonic().is_some_and(|mnemonic| mnemonic.ends_with("_f8f6f4"))
        && formats.iter().any(|&format| instruction.immediate(format).unwrap_or(0) <= 1)
}

impl Matrix {
    pub fn of(mfma: &Instruction, target: Target) -> Self {
        let generation = match (target.has(Feature::Gfx950Insts), target.has(Feature::Gfx940Insts))
        {
            (true, _) => Cdna::Gfx950,
            (_, true) => Cdna::Gfx942,
            _ => Cdna::Gfx90a,
        };
        let unit = match mfma.is(Class::DGEMM) {
            true => Unit::F64,
            false if generation == Cdna::Gfx90a || mfma.is(Class::XDL) => Unit::Xdl,
            false => Unit::F32,
        };
        let passes = mfma.opcode().passes()
            << u8::from(
                generation == Cdna::Gfx950 && has_8_bit_input(mfma, [Role::Cbsz, Role::Blgp]),
            );
        Self { unit, passes, generation }
    }

    fn is_small_f64(self) -> bool {
        self.unit == Unit::F64 && self.passes == 4
    }

    fn gfx950_extra(self) -> u8 {
        u8::from(self.generation == Cdna::Gfx950 && self.passes != 2)
    }

    /// Also for an MFMA that reads the result as A, B or the index.
    pub fn valu_read(self) -> u8 {
        match self.unit {
            Unit::Xdl => self.passes + 3 + self.gfx950_extra(),
            Unit::F32 => self.passes + 2,
            Unit::F64 if self.is_small_f64() => 6,
            Unit::F64 if self.generation == Cdna::Gfx950 => 19,
            Unit::F64 => 11,
        }
    }

    pub fn memory_read(self) -> u8 {
        match self.unit {
            Unit::F64 if self.is_small_f64() => 9,
            Unit::F64 => 18,
            _ => self.valu_read(),
        }
    }

    pub fn overwrite(self) -> u8 {
        if self.unit == Unit::F64 { self.valu_read().min(11) } else { self.valu_read() }
    }

    pub fn same_accumulator(self, next: Self) -> u8 {
        match self.generation {
            _ if self.is_small_f64() && next.is_small_f64() => 4,
            Cdna::Gfx942 | Cdna::Gfx950 if self.passes == 2 => 2,
            _ => 0,
        }
    }

    pub fn overlapping_accumulator(self, next: Self) -> u8 {
        match (self.unit, next.unit, self.generation) {
            (Unit::F64, Unit::Xdl, _) => 0,
            (Unit::F64, ..) if self.is_small_f64() => 4,
            (Unit::F64, _, Cdna::Gfx950) => 17,
            (Unit::F64, ..) => 9,
            (Unit::F32, ..) | (Unit::Xdl, Unit::Xdl, Cdna::Gfx90a) => self.passes,
            (Unit::Xdl, Unit::Xdl, Cdna::Gfx950) => self.passes + 2,
            (Unit::Xdl, ..) => self.passes + 1 + self.gfx950_extra(),
        }
    }
}
