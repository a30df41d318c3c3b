//! What an opcode declares of each explicit operand.

use crate::table::{self, Decoded, number};
use crate::{Bank, Role, WaveSize};

named_enum! {
    /// How an operand's value is read. The numeric types take a register or a constant.
    OperandType {
        Other = "other",
        Register = "register",
        Immediate = "immediate",
        Branch = "branch",
        Modifiers = "modifiers",
        Literal16 = "literal16",
        Literal32 = "literal32",
        Literal64 = "literal64",
        I16 = "i16",
        I32 = "i32",
        I64 = "i64",
        Bf16 = "bf16",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
        V2I16 = "v2i16",
        V2Bf16 = "v2bf16",
        V2F16 = "v2f16",
        V2F16Splat = "v2f16-splat",
        V2F16Literal = "v2f16-literal",
        V2I32 = "v2i32",
        V2F32 = "v2f32",
    }
}

/// The bits of `src0_modifiers` and its like.
pub mod source_modifiers {
    pub const NEG: i64 = 1;
    pub const ABS: i64 = 2;
    pub const NEG_HI: i64 = ABS;
    pub const OP_SEL: i64 = 4;
    pub const OP_SEL_HI: i64 = 8;
    /// On `src0` of a VOP3 instruction: the result goes to the high half.
    pub const DST_OP_SEL: i64 = OP_SEL_HI;
    pub const SEXT: i64 = 16;
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Banks: u8 {
        /// SGPRs and the special registers.
        const SCALAR = 1 << 0;
        const VGPR = 1 << 1;
        const AGPR = 1 << 2;
    }
}

impl Banks {
    /// From the table's letters `v`, `a` and `s`.
    pub(crate) fn spelled(letters: &str) -> Self {
        let banks = [('s', Self::SCALAR), ('v', Self::VGPR), ('a', Self::AGPR)].into_iter();
        banks.filter(|&(letter, _)| letters.contains(letter)).map(|(_, bank)| bank).collect()
    }
}

impl From<Bank> for Banks {
    fn from(bank: Bank) -> Self {
        match bank {
            Bank::Sgpr | Bank::Special => Self::SCALAR,
            Bank::Vgpr => Self::VGPR,
            Bank::Agpr => Self::AGPR,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandInfo {
    pub role: Role,
    pub value_type: OperandType,
    /// Empty if it takes no register, and for the generic opcodes, which take any.
    pub banks: Banks,
    /// The width of its register. A lane mask says 64: see [`Self::bits_in`].
    pub bits: u16,
    pub is_lane_mask: bool,
    pub is_definition: bool,
    pub is_early_clobber: bool,
    /// The position of the definition that this source must share its register with.
    pub tied_to: Option<u8>,
}

impl OperandInfo {
    pub fn bits_in(&self, wave_size: WaveSize) -> u16 {
        if self.is_lane_mask { wave_size.lanes() as u16 } else { self.bits }
    }

    pub(crate) fn list(key: &'static str) -> &'static [Self] {
        static KNOWN: Decoded<&str, &[OperandInfo]> = Decoded::new();
        KNOWN.get_or_decode(key, || {
            let operands = table::OPERANDS.linked(key).field().split_whitespace();
            Vec::from_iter(operands.map(Self::decode)).leak()
        })
    }

    fn decode(text: &str) -> Self {
        let mut parts = text.split(':');
        let mut operand = Self {
            role: parts.next().and_then(Role::from_name).unwrap_or(Role::Unnamed),
            value_type: parts.next().and_then(OperandType::from_name).unwrap_or(OperandType::Other),
            banks: Banks::empty(),
            bits: 0,
            is_lane_mask: false,
            is_definition: false,
            is_early_clobber: false,
            tied_to: None,
        };
        for part in parts {
            match part.split_at(part.find(|it: char| it.is_ascii_digit()).unwrap_or(part.len())) {
                ("def", _) => operand.is_definition = true,
                ("early", _) => operand.is_early_clobber = true,
                ("mask", _) => {
                    (operand.banks, operand.bits, operand.is_lane_mask) = (Banks::SCALAR, 64, true);
                }
                ("=", position) => operand.tied_to = Some(number(position)),
                (banks, bits) => {
                    (operand.banks, operand.bits) = (Banks::spelled(banks), number(bits))
                }
            }
        }
        operand
    }
}

impl Role {
    pub const SOURCES: [Self; 3] = [Self::Src0, Self::Src1, Self::Src2];
    /// `vaddr`, or one of an image instruction's `vaddr0` and on.
    pub fn is_address(self) -> bool {
        self.name().starts_with("vaddr")
    }
    /// The operand that holds this source's [`source_modifiers`].
    pub fn modifiers(self) -> Option<Self> {
        Some(match self {
            Self::Src0 => Self::Src0Modifiers,
            Self::Src1 => Self::Src1Modifiers,
            Self::Src2 => Self::Src2Modifiers,
            Self::Src0X => Self::Src0XModifiers,
            Self::Src0Y => Self::Src0YModifiers,
            Self::Vsrc1X => Self::Vsrc1XModifiers,
            Self::Vsrc1Y => Self::Vsrc1YModifiers,
            Self::Vsrc2X => Self::Vsrc2XModifiers,
            Self::Vsrc2Y => Self::Vsrc2YModifiers,
            _ => return None,
        })
    }
}
