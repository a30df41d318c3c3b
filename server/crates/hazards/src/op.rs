//! What the rules ask about one instruction.

use std::ops::Range;

use amdgpu_isa::waits::{Counter, Waits};
use amdgpu_isa::{Bank, Class, Generation, Kind, Opcode, Register, Role, Target};
use amdgpu_program::{Access, Instruction, Operand};

/// Names a statement. It is the statement's index, except in states that the memo keeps.
pub type Site = u64;

pub const BUFFER: Class = Class::MUBUF.union(Class::MTBUF);
pub const VMEM: Class = BUFFER.union(Class::IMAGE).union(Class::FLAT);
pub const VMEM_OR_DS: Class = VMEM.union(Class::DS);
pub const ANY_WMMA: Class = Class::WMMA.union(Class::SWMMAC);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Banks: u8 {
        const VGPR = 1 << 0;
        const AGPR = 1 << 1;
        /// With the trap registers and the other named scalars.
        const SGPR = 1 << 2;
        const VCC = 1 << 3;
        const EXEC = 1 << 4;
        const M0 = 1 << 5;
        /// SCC, MODE, `null` and the read-only sources.
        const OTHER = 1 << 6;
        const VECTOR = Self::VGPR.bits() | Self::AGPR.bits();
        const MASK = Self::SGPR.bits() | Self::VCC.bits();
        const SCALAR = Self::MASK.bits() | Self::EXEC.bits() | Self::M0.bits();
    }
}

impl Banks {
    /// By its first register.
    pub fn of(register: Register) -> Self {
        const VCC: Range<usize> = Register::VCC.slots();
        const EXEC: Range<usize> = Register::EXEC.slots();
        const SCALARS: [Banks; Register::SCC.slots().start] = {
            let mut banks = [Banks::SGPR; _];
            (banks[VCC.start], banks[VCC.start + 1]) = (Banks::VCC, Banks::VCC);
            (banks[EXEC.start], banks[EXEC.start + 1]) = (Banks::EXEC, Banks::EXEC);
            banks[Register::M0.slots().start] = Banks::M0;
            banks[Register::NULL.slots().start] = Banks::OTHER;
            banks
        };
        match register.bank() {
            Bank::Vgpr => Self::VGPR,
            Bank::Agpr => Self::AGPR,
            _ => *SCALARS.get(register.slots().start).unwrap_or(&Self::OTHER),
        }
    }
}

/// An instruction, with what every rule would otherwise work out again.
pub struct Op<'a> {
    pub instruction: &'a Instruction,
    pub kind: Kind,
    pub read: Banks,
    pub written: Banks,
    /// The operands from the first that it writes to the last.
    pub results: &'a [Operand],
    pub waits: Waits,
}

impl<'a> Op<'a> {
    pub fn new(instruction: &'a Instruction, target: Target) -> Self {
        let (mut read, mut written) = (Banks::empty(), Banks::empty());
        let mut results = 0..0;
        for (at, operand) in instruction.operands().iter().enumerate() {
            let Some(register) = operand.register() else { continue };
            let bank = Banks::of(register);
            if operand.access.contains(Access::READ) {
                read |= bank;
            }
            if operand.access.contains(Access::WRITE) {
                results = if written.is_empty() { at } else { results.start }..at + 1;
                written |= bank;
            }
        }
        Self {
            instruction,
            kind: instruction.kind(),
            read,
            written,
            results: &instruction.operands()[results],
            waits: instruction.waits(target),
        }
    }

    pub fn is(&self, classes: Class) -> bool {
        self.instruction.is(classes)
    }

    pub fn drains(&self, counter: Counter) -> bool {
        self.waits.get(counter) == Some(0)
    }

    pub fn writes(&self, register: Register) -> bool {
        self.instruction.writes().any(|written| written.overlaps(register))
    }
}

pub fn is(opcode: Opcode, classes: Class) -> bool {
    opcode.class().intersects(classes)
}

pub fn is_mfma(opcode: Opcode) -> bool {
    is(opcode, Class::MAI) && !matches!(opcode.kind(), Kind::AccRead | Kind::AccWrite)
}

/// A tensor load or store, and not the wait for them.
pub fn moves_tensor(opcode: Opcode) -> bool {
    is(opcode, Class::TENSOR_CNT) && !is(opcode, Class::SOPP)
}

/// Moves data between memory and LDS with no register in between. LLVM classes most of these as VALU too.
pub fn is_lds_dma(opcode: Opcode) -> bool {
    is(opcode, Class::TENSOR_CNT)
        || is(opcode, Class::VALU) && is(opcode, Class::MUBUF | Class::FLAT)
}

pub fn is_gds_only(opcode: Opcode) -> bool {
    is(opcode, Class::GWS) || opcode.kind() == Kind::GdsOnly
}

pub fn is_gds(instruction: &Instruction) -> bool {
    is_gds_only(instruction.opcode())
        || instruction.is(Class::DS) && instruction.immediate(Role::Gds).is_some_and(|gds| gds != 0)
}

/// A call, a return or an indirect jump.
pub fn jumps_indirectly(opcode: Opcode) -> bool {
    is(opcode, Class::CALL | Class::RETURN | Class::INDIRECT_BRANCH)
        && opcode.kind() != Kind::EndProgram
}

/// Does no work of its own: a wait, a nop, a hint or a marker.
pub fn is_filler(instruction: &Instruction) -> bool {
    instruction.is(Class::META)
        || matches!(
            instruction.kind(),
            Kind::Wait(_) | Kind::Nop | Kind::VectorNop | Kind::DelayAlu | Kind::Bundle
        )
}

/// Whether a VALU uses the operand as a lane mask or a carry-in, rather than as data.
pub fn is_mask(instruction: &Instruction, operand: &Operand) -> bool {
    let is_implicit_vcc = operand.access.contains(Access::IMPLICIT)
        && operand.register().is_some_and(|register| register.overlaps(Register::VCC));
    operand.access.contains(Access::READ)
        && match instruction.kind() {
            Kind::CndMask | Kind::CarryInOut => is_implicit_vcc || operand.role == Role::Src2,
            Kind::DivFmas => is_implicit_vcc,
            _ => false,
        }
}

/// Whether the opcode itself uses the operand. MIR adds others that only keep liveness right.
pub fn is_real(instruction: &Instruction, operand: &Operand) -> bool {
    let opcode = instruction.opcode();
    let declared = if operand.access.contains(Access::WRITE) {
        opcode.implicit_writes()
    } else {
        opcode.implicit_reads()
    };
    !operand.access.contains(Access::IMPLICIT)
        || operand
            .register()
            .is_some_and(|register| declared.iter().any(|other| other.overlaps(register)))
}

/// The field of a hardware register that `s_getreg` or `s_setreg` names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HardwareField {
    pub id: u8,
    pub offset: u8,
    pub width: u8,
}

impl HardwareField {
    pub const MODE: u8 = 1;
    pub const STATUS: u8 = 2;
    pub const TRAP_STATUS: u8 = 3;
    pub const STATE_PRIV: u8 = 4;
    pub const EXCP_FLAG_PRIV: u8 = 17;
    pub const EXCP_FLAG_USER: u8 = 18;
    pub const FLAT_SCRATCH_LO: u8 = 20;
    pub const FLAT_SCRATCH_HI: u8 = 21;
    pub const SCHED_MODE: u8 = 26;

    pub fn of(instruction: &Instruction) -> Option<Self> {
        matches!(instruction.kind(), Kind::GetReg | Kind::SetReg).then_some(())?;
        let bits = instruction.immediate(Role::Simm16)?;
        Some(Self {
            id: bits as u8 & 63,
            offset: (bits >> 6) as u8 & 31,
            width: ((bits >> 11) as u8 & 31) + 1,
        })
    }

    pub fn id_of(instruction: &Instruction) -> Option<u8> {
        Self::of(instruction).map(|field| field.id)
    }

    pub fn covers(self, id: u8, bit: u8) -> bool {
        self.id == id && (self.offset..self.offset + self.width).contains(&bit)
    }

    pub fn encode(self) -> i64 {
        i64::from(self.id) | i64::from(self.offset) << 6 | i64::from(self.width - 1) << 11
    }
}

/// The id of the message that `s_sendmsg` sends.
pub fn message_id(instruction: &Instruction, target: Target) -> Option<i64> {
    let mask = if target.generation() >= Generation::Gfx11 { 0xff } else { 0xf };
    instruction
        .first_immediate()
        .filter(|_| instruction.kind() == Kind::SendMessage)
        .map(|bits| bits & mask)
}

/// `MSG_GS_DONE` before gfx11, and `MSG_DEALLOC_VGPRS` from then on.
pub const GS_DONE_OR_DEALLOC: i64 = 3;
