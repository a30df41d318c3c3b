//! An instruction with its operands resolved. Equal lines share one.

use std::hash::{BuildHasher, Hash, Hasher};

use amdgpu_isa::{Bank, Class, Opcode, Register, Role};
use foldhash::quality::FixedState;

use crate::{PackedSpan, Span};

bitflags::bitflags! {
    /// What an instruction does with a register operand. The flags after `TIED` come from MIR.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        const READ = 1 << 0;
        const WRITE = 1 << 1;
        /// Not one of the opcode's explicit operands, as EXEC, or the VCC of an `_e32` form.
        const IMPLICIT = 1 << 2;
        /// A source that must be the destination's register. It is an operand of its own, as in MIR.
        const TIED = 1 << 3;
        const UNDEF = 1 << 4;
        /// `killed` on a read, `dead` on a write.
        const LAST = 1 << 5;
        const EARLY_CLOBBER = 1 << 6;
        const RENAMABLE = 1 << 7;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Register(Register),
    /// An index into [`crate::Function::virtual_registers`], and a mask of its 16-bit lanes. All ones is the whole register.
    Virtual {
        index: u32,
        lanes: u64,
    },
    /// An integer, the bits of a float, or a modifier, as MIR holds it.
    Immediate(i64),
    /// A label, a relocation, `off`, or anything else without a value here.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub role: Role,
    /// Empty unless the value is a register.
    pub access: Access,
    pub value: Value,
    /// Relative to the start of the statement, after macro arguments are put in. Empty if it was not written.
    pub span: PackedSpan,
}

// Operands are the largest part of a model.
const _: () = assert!(size_of::<Operand>() <= 24);

/// In two words, since every new instruction is hashed.
impl Hash for Operand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (sort, value) = match self.value {
            Value::Register(it) => (0, (it.halves().start << 16 | it.halves().end) as u64),
            Value::Immediate(value) => (1, value as u64),
            Value::Opaque => (2, 0),
            Value::Virtual { index, lanes } => {
                state.write_u128(index.into());
                (3, lanes)
            }
        };
        let Span { start, end } = self.span.get();
        let usage = (self.role as u64) << 8 | u64::from(self.access.bits());
        let rest = usage << 48 | u64::from(start) << 24 | u64::from(end);
        state.write_u128(u128::from(rest ^ sort << 46) << 64 | u128::from(value));
    }
}

impl Operand {
    pub fn new(role: Role, access: Access, value: Value) -> Self {
        Self { role, access, value, span: PackedSpan::default() }
    }

    pub fn constant(role: Role, value: i64) -> Self {
        Self::new(role, Access::empty(), Value::Immediate(value))
    }

    pub fn read(role: Role, register: Register) -> Self {
        Self::new(role, Access::READ, Value::Register(register))
    }

    pub fn written(role: Role, register: Register) -> Self {
        Self::new(role, Access::WRITE, Value::Register(register))
    }

    pub fn register(&self) -> Option<Register> {
        match self.value {
            Value::Register(register) => Some(register),
            _ => None,
        }
    }

    pub fn immediate(&self) -> Option<i64> {
        match self.value {
            Value::Immediate(value) => Some(value),
            _ => None,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct AddressSpaces: u8 {
        /// Global, constant and buffer memory.
        const GLOBAL = 1 << 0;
        const LDS = 1 << 1;
        const GDS = 1 << 2;
        const SCRATCH = 1 << 3;
        const FLAT = Self::GLOBAL.bits() | Self::LDS.bits() | Self::SCRATCH.bits();
    }
}

/// One of MIR's memory operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    pub loads: bool,
    pub stores: bool,
    pub spaces: AddressSpaces,
    /// Volatile or atomic.
    pub ordered: bool,
    pub invariant: bool,
    /// The IR value or stack object, such as `%ir.p`.
    pub base: Option<Box<str>>,
    pub offset: i64,
    pub bytes: Option<u32>,
    /// The metadata numbers of `!alias.scope` and `!noalias`.
    pub scope: Option<u32>,
    pub no_alias: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    opcode: Opcode,
    class: Class,
    operands: Box<[Operand]>,
    memory: Box<[MemoryAccess]>,
    size: u8,
    extent: [u16; 3],
    fingerprint: u64,
}

impl Instruction {
    /// Takes every operand, implicit ones too. A modifier that is left out is zero.
    pub fn new(
        opcode: Opcode,
        operands: Box<[Operand]>,
        memory: Box<[MemoryAccess]>,
        size: u8,
    ) -> Self {
        let fingerprint = fingerprint(&(opcode, &operands, &memory, size));
        let mut extent = [0; 3];
        for register in operands.iter().filter_map(Operand::register) {
            let end = match register.bank() {
                Bank::Sgpr => &mut extent[0],
                Bank::Vgpr => &mut extent[1],
                Bank::Agpr => &mut extent[2],
                Bank::Special => continue,
            };
            *end = (register.index() + register.count()).max(u32::from(*end)) as u16;
        }
        Self { opcode, class: opcode.class(), operands, memory, size, extent, fingerprint }
    }

    /// A new instruction from its explicit operands, in MIR's order.
    pub fn build(opcode: Opcode, explicit: impl IntoIterator<Item = Operand>) -> Self {
        let implicit = |access: Access| {
            move |&register| {
                Operand::new(Role::Unnamed, access | Access::IMPLICIT, Value::Register(register))
            }
        };
        let writes = opcode.implicit_writes().iter().map(implicit(Access::WRITE));
        let reads = opcode.implicit_reads().iter().map(implicit(Access::READ));
        Self::new(
            opcode,
            explicit.into_iter().chain(writes).chain(reads).collect(),
            Box::default(),
            opcode.size(),
        )
    }

    pub fn with_operands(&self, operands: Box<[Operand]>) -> Self {
        Self::new(self.opcode, operands, self.memory.clone(), self.size)
    }

    /// A copy in which the operand with this role has another value.
    pub fn with_value(&self, role: Role, value: Value) -> Self {
        let mut operands = self.operands.to_vec();
        match operands.iter_mut().find(|operand| operand.role == role) {
            Some(operand) => operand.value = value,
            None => operands.push(Operand::new(role, Access::empty(), value)),
        }
        self.with_operands(operands.into())
    }

    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    pub fn class(&self) -> Class {
        self.class
    }

    /// Whether it is in any of these classes.
    pub fn is(&self, classes: Class) -> bool {
        self.class.intersects(classes)
    }

    pub fn operands(&self) -> &[Operand] {
        &self.operands
    }

    /// Empty in assembly.
    pub fn memory(&self) -> &[MemoryAccess] {
        &self.memory
    }

    /// Encoded bytes, with any literal.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// One more than its highest SGPR, VGPR and AGPR.
    pub fn extent(&self) -> [u16; 3] {
        self.extent
    }

    /// A hash of everything in it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn operand(&self, role: Role) -> Option<&Operand> {
        self.operands.iter().find(|operand| operand.role == role)
    }

    pub fn register(&self, role: Role) -> Option<Register> {
        self.operand(role)?.register()
    }

    pub fn immediate(&self, role: Role) -> Option<i64> {
        self.operand(role)?.immediate()
    }

    /// The physical registers with any of these accesses.
    pub fn registers(&self, access: Access) -> impl Iterator<Item = Register> + Clone {
        self.operands
            .iter()
            .filter(move |operand| operand.access.intersects(access))
            .filter_map(Operand::register)
    }

    pub fn reads(&self) -> impl Iterator<Item = Register> + Clone {
        self.registers(Access::READ)
    }

    pub fn writes(&self) -> impl Iterator<Item = Register> + Clone {
        self.registers(Access::WRITE)
    }
}

pub(crate) fn fingerprint(value: &impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
