//! What an instruction does beyond the registers that it lists.

use std::ops::Range;

use amdgpu_isa::waits::{Counter, Waits};
use amdgpu_isa::{Class, Register, Target};
use amdgpu_program::{AddressSpaces, Instruction};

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

/// Opcodes that use registers which they do not list, or whose place has a meaning.
const FIXED: &[&str] = &[
    "PHI",
    "G_PHI",
    "INLINEASM",
    "BUNDLE",
    "SCHED_",
    "IGLP_",
    "EH_LABEL",
    "V_MOVREL",
    "V_SWAPREL",
    "V_INDIRECT",
    "S_MOVREL",
    "S_INDIRECT",
    "S_GETPC",
    "S_GET_PC",
    "S_SET",
    "S_GETREG",
    "S_MEMTIME",
    "S_MEMREALTIME",
    "S_DENORM_MODE",
    "S_ROUND_MODE",
];

/// Opcodes whose side effects do not concern arithmetic.
const SEQUENCED: &[&str] =
    &["S_WAIT", "S_NOP", "S_DELAY_ALU", "S_CLAUSE", "S_BARRIER", "WAVE_BARRIER", "ATOMIC_FENCE"];

pub fn ordering(instruction: &Instruction) -> Ordering {
    let is_among = |prefixes: &[&str]| {
        let name = instruction.opcode().name();
        prefixes.iter().any(|prefix| name.starts_with(prefix))
    };
    let is_plain_valu = instruction.is(Class::VOP2 | Class::VOPC | Class::VOP3P | Class::VOPD);
    if instruction.is(CONTROL)
        || !is_plain_valu && is_among(FIXED)
        || instruction.reads().any(|register| register == Register::LDS_DIRECT)
    {
        return Ordering::Fixed;
    }
    match (instruction.is(MEMORY), instruction.is(Class::SIDE_EFFECTS)) {
        (false, false) => Ordering::Free,
        (true, false) => Ordering::Memory,
        (true, true) if instruction.is(Class::SOPP) && !is_among(SEQUENCED) => Ordering::Fixed,
        (true, true) => Ordering::Sequenced,
        (false, true) if instruction.is(Class::VALU) || is_among(SEQUENCED) => Ordering::Sequenced,
        (false, true) => Ordering::Fixed,
    }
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

pub fn waits(instruction: &Instruction, _target: Target) -> Waits {
    match instruction.opcode().name().starts_with("S_WAIT") {
        true => Waits::of(Counter::Load, 0).with(Counter::Export, 0),
        false => Waits::default(),
    }
}
