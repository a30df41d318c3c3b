//! How an instruction bears on the flow of control.

use amdgpu_isa::{Class, Kind, Role};
use amdgpu_program::Instruction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Branch {
        to: Destination,
        falls_through: bool,
        /// It is no `s_branch` or `s_cbranch_*`, whose destination every analysis expects among the successors.
        is_long: bool,
    },
    Call(Destination),
    /// Nothing runs after it.
    End,
    /// It starts an address for a later jump or call.
    GetPc,
    SetVgprBanks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The name that the statement refers to.
    Label,
    /// From the end of the instruction, which has this size.
    Bytes(i32, u8),
    /// The same once its segment has found the place, as a count of statements from this one.
    Statements(i32),
    Register,
    /// A distance in a register.
    Unknown,
}

impl Control {
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let opcode = instruction.opcode();
        match opcode.kind() {
            Kind::GetPc => return Some(Self::GetPc),
            Kind::SetVgprMsb => return Some(Self::SetVgprBanks),
            Kind::EndProgram | Kind::ReturnFromException => return Some(Self::End),
            Kind::SetPc => {
                return Some(Self::Branch {
                    to: Destination::Register,
                    falls_through: false,
                    is_long: true,
                });
            }
            _ if !instruction.is(Class::SALU) => return None,
            _ => {}
        }
        let offset = |role| match instruction.operand(role) {
            None => Destination::Register,
            Some(operand) if operand.register().is_some() => Destination::Unknown,
            Some(operand) => match operand.immediate() {
                Some(words) if role == Role::Simm16 => {
                    Destination::Bytes(i32::from(words as i16) * 4, instruction.size())
                }
                Some(bytes) => Destination::Bytes(bytes as i32, instruction.size()),
                None => Destination::Label,
            },
        };
        Some(match opcode.name() {
            "S_CODE_END" => Self::End,
            "S_ADD_PC_I64" => {
                Self::Branch { to: offset(Role::Src0), falls_through: false, is_long: true }
            }
            "S_SWAPPC_B64" | "S_CALL_B64" => Self::Call(offset(Role::Simm16)),
            name if instruction.is(Class::BRANCH) || name.starts_with("S_CBRANCH_") => {
                let to = offset(Role::Simm16);
                Self::Branch {
                    to,
                    falls_through: name != "S_BRANCH",
                    is_long: to == Destination::Register,
                }
            }
            _ => return None,
        })
    }

    /// In a listing, a branch keeps the offset of its encoding, which suits the addresses beside it.
    pub fn listed(self, encoded_words: Option<i16>) -> Self {
        self.aimed(|to| match (to, encoded_words) {
            (Destination::Bytes(_, size), Some(words)) => {
                Destination::Bytes(i32::from(words) * 4, size)
            }
            _ => to,
        })
    }

    pub fn aimed(self, aim: impl FnOnce(Destination) -> Destination) -> Self {
        match self {
            Self::Branch { to, falls_through, is_long } => {
                Self::Branch { to: aim(to), falls_through, is_long }
            }
            Self::Call(to) => Self::Call(aim(to)),
            _ => self,
        }
    }

    pub fn falls_through(self) -> bool {
        !matches!(self, Self::End | Self::Branch { falls_through: false, .. })
    }

    pub fn destination(self) -> Option<Destination> {
        match self {
            Self::Branch { to, .. } | Self::Call(to) => Some(to),
            _ => None,
        }
    }
}
