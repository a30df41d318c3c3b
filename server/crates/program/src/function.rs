//! A kernel, shader or callable function.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use amdgpu_isa::Target;

use crate::{ControlFlow, Instruction, Language, Origin, Statements, VirtualRegisters};

bitflags::bitflags! {
    /// What only the place of a statement tells.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u16 {
        /// Inside the braces of a MIR bundle. The `BUNDLE` header is a statement before them.
        const BUNDLED = 1 << 0;
        /// An indirect jump, call or return whose destinations are the block's successors.
        const RESOLVED = 1 << 1;
        /// Between a compiler's `ASMSTART` and `ASMEND`.
        const INLINE_ASSEMBLY = 1 << 2;
        /// Code that could not be read comes just before it. That may have been any wait, so analyses forget what was pending.
        const AFTER_GAP = 1 << 3;
        /// Decoded from data words or joined across a comment, so its own text cannot be edited.
        const DECODED = 1 << 4;
        /// A symbol assignment, conditional, macro definition or other directive comes just before it. Text that
        /// moves across one may change its meaning.
        const AFTER_DIRECTIVE = 1 << 5;
        /// A copy of a local routine's statement, made for one call so that each returns only to its own caller.
        /// Copies follow all other statements, and are not part of the code's size.
        const COPY = 1 << 6;
        /// Its words or its text are not exactly one line, so nothing can be written beside it.
        const OFF_LINE = 1 << 7;
        /// The first after an `ASMSTART`. Even empty inline assembly may claim registers.
        const AFTER_ASMSTART = 1 << 8;
    }
}

impl Marks {
    /// The marks that describe what lies before a statement.
    pub const GAPS: Self = Self::AFTER_GAP.union(Self::AFTER_DIRECTIVE);
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub instruction: Arc<Instruction>,
    pub origin: Origin,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    /// A compute entry point: it starts with nothing in flight.
    Kernel,
    /// A graphics entry point.
    Shader,
    /// It starts with the caller's operations in flight.
    Callable,
    /// MIR with an entry point's calling convention but `isEntryFunction: false`. LLVM's passes differ on which decides.
    EntryByConventionOnly,
}

/// A figure that the source states. The origin spans its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declared {
    pub value: u32,
    pub origin: Origin,
}

/// What a kernel descriptor, its metadata, or MIR's function info and attributes declare.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// The directive that opens the kernel descriptor.
    pub descriptor: Option<Origin>,
    pub next_free_vgpr: Option<Declared>,
    pub next_free_sgpr: Option<Declared>,
    pub accum_offset: Option<Declared>,
    pub lds_bytes: Option<Declared>,
    pub scratch_bytes: Option<Declared>,
    pub occupancy: Option<Declared>,
    pub workgroup_size: Option<RangeInclusive<u32>>,
    pub reserve_vcc: Option<bool>,
    pub reserve_flat_scratch: Option<bool>,
    pub reserve_xnack_mask: Option<bool>,
    pub workgroup_processor_mode: Option<bool>,
    /// MIR asks for expert scheduling through an attribute or its `RUN:` line.
    pub expert_scheduling: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Arc<str>,
    /// The label or `name:` line.
    pub origin: Origin,
    pub language: Language,
    pub target: Target,
    pub convention: Convention,
    pub resources: Resources,
    pub statements: Statements,
    pub flow: ControlFlow,
    /// Empty once registers are allocated.
    pub virtual_registers: VirtualRegisters,
}

impl Function {
    pub fn instruction(&self, statement: usize) -> &Instruction {
        &self.statements[statement].instruction
    }

    /// Without the `%`.
    pub fn virtual_name(&self, register: u32) -> String {
        let name = self.virtual_registers.get(register as usize).and_then(|it| it.name.as_deref());
        name.cloned().unwrap_or_else(|| register.to_string())
    }

    /// Whether it has copies of local routines.
    pub fn has_copies(&self) -> bool {
        self.statements.last().is_some_and(|last| last.marks.contains(Marks::COPY))
    }

    /// The statements without those copies.
    pub fn own_statements(&self) -> &[Statement] {
        let is_own = |statement: &Statement| !statement.marks.contains(Marks::COPY);
        match self.has_copies() {
            true => &self.statements[..self.statements.partition_point(is_own)],
            false => &self.statements,
        }
    }

    /// A hash of these statements alone.
    pub fn fingerprint_of(&self, statements: Range<usize>) -> u64 {
        Statements::hash(&self.statements[statements])
    }

    /// A hash of the code that does not change when it merely moves in the file. It leaves out `resources`.
    pub fn fingerprint(&self) -> u64 {
        crate::instruction::fingerprint(&(
            self.statements.fingerprint(),
            self.target,
            self.convention,
            &self.flow,
            &self.virtual_registers,
        ))
    }
}
