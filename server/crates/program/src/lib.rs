//! The one model that assembly and MIR lower to, and the findings that analyses make about it.

mod cancel;
mod edges;
mod edit;
mod expansions;
mod finding;
mod flow;
mod function;
mod generations;
mod instruction;
mod layout;
mod origin;
pub mod pair;
pub mod passes;
mod placement;
mod rule;
mod statements;
mod timing;
mod virtuals;

pub use cancel::{Cancel, Cancelled};
pub use edges::Edges;
pub use edit::{Edit, Fix, Safety};
pub use expansions::{Expansion, ExpansionKind, Expansions};
pub use finding::{Finding, Related};
pub use flow::{Block, ControlFlow};
pub use function::{Convention, Declared, Function, Marks, Resources, Statement};
pub use generations::Generations;
pub use instruction::{Access, AddressSpaces, Instruction, MemoryAccess, Operand, Value};
pub use layout::Placed;
pub use origin::{ExpansionId, FileId, Origin, PackedSpan, Span};
pub use placement::Placement;
pub use rule::{Example, Rule, Selection, Severity};
pub use statements::Statements;
pub use timing::longest_nop;
pub use virtuals::{VirtualRegister, VirtualRegisters};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Assembly,
    Mir,
}

impl Language {
    pub fn spell(self, register: amdgpu_isa::Register) -> String {
        match self {
            Self::Assembly => register.to_string(),
            Self::Mir => register.mir_name(),
        }
    }
}

/// One document and all that it includes, lowered.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// In source order.
    pub functions: Vec<Function>,
    pub expansions: Expansions,
}

impl Program {
    pub fn statement_count(&self) -> usize {
        self.functions.iter().map(|function| function.statements.len()).sum()
    }
}
