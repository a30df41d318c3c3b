//! What the hardware is: processors, registers, opcodes and packed immediates.

mod kind;
mod opcode;
mod register;
mod target;
pub mod waits;

pub use kind::Kind;
pub use opcode::{Class, Opcode, Role};
pub use register::{Bank, Register};
pub use target::{Feature, Generation, Processor, Target, WaveSize, Xnack};
