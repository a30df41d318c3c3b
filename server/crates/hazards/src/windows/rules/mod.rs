//! Every hazard, by the hardware that has it.

mod cdna_valu;
mod gcn_scalar;
mod gcn_vector;
mod gfx10;
mod gfx11;
mod gfx1250;
mod matrix;
mod mfma;
mod mfma_gfx908;
mod sgpr_writes;

use amdgpu_isa::{Class, Feature, Generation, Kind, Opcode, Target};

use super::Hazard;
use super::hazard::Timing;
use crate::demand::Level;
use crate::op::{Banks, is};

/// What every file of rules uses.
mod prelude {
    pub use amdgpu_isa::waits::Counter;
    pub use amdgpu_isa::{Class, Kind, Role};

    pub(crate) use crate::demand::rule;
    pub use crate::demand::{Level, Remedy};
    pub use crate::op::{Banks, is};
    pub use crate::windows::hazard::{Hazard, Opening, Operands, Pair, Passing, Timing, Variant};
}

pub fn hazards() -> impl Iterator<Item = &'static Hazard> {
    let families: [&[Hazard]; 9] = [
        &gcn_scalar::HAZARDS,
        &gcn_vector::HAZARDS,
        &cdna_valu::HAZARDS,
        &mfma_gfx908::HAZARDS,
        &mfma::HAZARDS,
        &gfx10::HAZARDS,
        &gfx11::HAZARDS,
        &sgpr_writes::HAZARDS,
        &gfx1250::HAZARDS,
    ];
    families.into_iter().flatten()
}

/// The wait for a VALU's write of EXEC. The phase is 1 once a SALU has written EXEC over it.
const AFTER_EXEC_WRITE: Timing = Timing {
    advance: Some(|passing| {
        let sets_exec = passing.op.is(Class::SALU) && passing.op.written.contains(Banks::EXEC);
        Some(passing.open.phase | u8::from(sets_exec))
    }),
    level: |pair| Level::doubtful_if(pair.open.phase != 0),
    ..Timing::wait_states(|_| 4)
};

fn up_to_gfx9(target: Target) -> bool {
    target.generation() <= Generation::Gfx9
}

fn gfx8_and_gfx9(target: Target) -> bool {
    matches!(target.generation(), Generation::Gfx8 | Generation::Gfx9)
}

fn from_gfx942(target: Target) -> bool {
    target.has(Feature::Gfx940Insts)
}

fn valu(opcode: Opcode) -> bool {
    is(opcode, Class::VALU)
}

/// LLVM cannot see into inline assembly, and takes it for a VALU.
fn valu_or_inline(opcode: Opcode) -> bool {
    valu(opcode) || opcode.kind() == Kind::InlineAssembly
}

fn salu(opcode: Opcode) -> bool {
    is(opcode, Class::SALU)
}

fn compare(opcode: Opcode) -> bool {
    valu(opcode) && is(opcode, Class::VOPC | Class::COMPARE)
}
