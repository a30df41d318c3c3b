//! What the hardware is: processors, registers, opcodes and packed immediates.

/// An enum whose members each have a name in LLVM or in the table.
macro_rules! named_enum {
    ($(#[$comment:meta])* $name:ident { $($member:ident = $text:literal,)* }) => {
        $(#[$comment])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($member,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$member,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$member => $text,)*
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$member),)*
                    _ => None,
                }
            }
        }
    };
}

mod class;
mod constant;
mod description;
mod encoding;
mod form;
#[rustfmt::skip]
mod generated;
mod kind;
mod mir_register;
mod modifier;
mod opcode;
mod operand;
mod register;
mod register_class;
mod signature;
mod slot;
pub mod symbolic;
mod table;
mod target;
pub mod waits;

pub use class::Class;
pub use description::describe;
pub use encoding::{Encoding, FieldName, register_code};
pub use form::{Form, Mnemonic, Variant, mnemonic_aliases, mnemonics, processors_with};
pub use generated::{Feature, Role};
pub use kind::Kind;
pub use modifier::{Modifier, ModifierValue, cache_policy};
pub use opcode::{Image, Opcode};
pub use operand::{Banks, OperandInfo, OperandType, source_modifiers};
pub use register::{Bank, Register};
pub use register_class::{RegisterClass, sub_register_lanes};
pub use signature::{Parameter, alternatives};
pub use slot::{Keyword, Slot, Takes};
pub use target::{Generation, Processor, Target, WaveSize, Xnack};
