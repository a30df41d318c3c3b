//! What an instruction does beyond the registers that it lists.

use std::ops::Range;

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Kind, Register};
use amdgpu_program::{AddressSpaces, Convention, Function, Instruction};

/// Instructions that finish later and tell a counter.
pub const MEMORY: Class = Class::LOAD
    .union(Class::STORE)
    .union(Class::SMEM)
    .union(Class::DS)
    .union(Class::VM_CNT)
    .union(Class::EXP_CNT)
    .union(Class::LGKM_CNT);

pub const CONTROL: Class =
    Class::BRANCH.union(Class::TERMINATOR).union(Class::CALL).union(Class::RETURN);

pub const MATRIX: Class = Class::MAI.union(Class::WMMA).union(Class::SWMMAC);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    /// Only its registers tie it down.
    Free,
    /// A plain load or store.
    Memory,
    /// It keeps its order with memory instructions and its like, but arithmetic may pass it.
    Sequenced,
    /// Nothing may pass it.
    Fixed,
}

/// Pseudo-instructions that use registers which they do not list, or whose place has a meaning.
const FIXED: &[&str] = &["PHI", "G_PHI", "SCHED_", "IGLP_", "EH_LABEL", "V_INDIRECT", "S_INDIRECT"];

pub fn ordering(instruction: &Instruction) -> Ordering {
    use Kind::*;
    let name = instruction.opcode().name();
    match instruction.kind() {
        Wait(_) | Nop | VectorNop | DelayAlu | Clause => Ordering::Sequenced,
        Barrier | BarrierSignal | BarrierSignalFirst | BarrierWait => Ordering::Sequenced,
        Bundle | InlineAssembly | GetPc | GetReg | SetReg | ScalarQuery => Ordering::Fixed,
        ScalarMoveRelative | VectorMoveRelative { .. } => Ordering::Fixed,
        _ if instruction.is(CONTROL | Class::SOPP)
            || instruction.opcode().mnemonic().is_none()
                && FIXED.iter().any(|one| name.starts_with(one))
            || instruction.reads().any(|register| register == Register::LDS_DIRECT) =>
        {
            Ordering::Fixed
        }
        _ if !instruction.is(Class::SIDE_EFFECTS) && instruction.is(MEMORY) => Ordering::Memory,
        _ if !instruction.is(Class::SIDE_EFFECTS) => Ordering::Free,
        _ if instruction.is(MEMORY | Class::VALU)
            || matches!(name, "WAVE_BARRIER" | "ATOMIC_FENCE") =>
        {
            Ordering::Sequenced
        }
        _ => Ordering::Fixed,
    }
}

/// Whether it is an ordinary ALU instruction, which a rewrite of scheduled code may move.
pub fn is_arithmetic(instruction: &Instruction) -> bool {
    instruction.is(Class::VALU | Class::SALU)
        && !instruction.is(MATRIX | Class::META)
        && ordering(instruction) == Ordering::Free
}

pub fn runs_unseen_code(instruction: &Instruction) -> bool {
    instruction.is(Class::CALL) || instruction.kind() == Kind::InlineAssembly
}

/// Whether the function may start with a caller's operations in flight.
pub fn is_callable(function: &Function) -> bool {
    matches!(function.convention, Convention::Callable | Convention::EntryByConventionOnly)
}

/// The slots that hold a register's value.
pub fn storage(register: Register) -> Range<usize> {
    match register {
        Register::NULL => 0..0,
        Register::VCCZ => Register::VCC.slots(),
        Register::EXECZ => Register::EXEC.slots(),
        _ => register.slots(),
    }
}

/// The memory that an instruction may reach.
pub fn spaces(instruction: &Instruction) -> AddressSpaces {
    let stated = instruction.memory().iter().map(|access| access.spaces).reduce(|a, b| a | b);
    let moves_between_spaces = instruction.is(Class::VALU);
    match stated {
        _ if moves_between_spaces => AddressSpaces::all(),
        Some(spaces) => spaces,
        None if instruction.is(Class::DS | Class::LDSDIR) => {
            AddressSpaces::LDS | AddressSpaces::GDS
        }
        None => AddressSpaces::all(),
    }
}

/// Whether it counts memory instructions, unlike the fields of `s_wait_alu`.
pub fn counts_memory(counter: Counter) -> bool {
    counter <= Counter::Tensor
}
