//! Inline constants: the values that a source can hold without a literal.

use crate::{Feature, OperandType, Processor};

/// 0.5, 1, 2 and 4 in each format, which are inline with either sign, and then 1/2π.
const BF16: [u64; 5] = [0x3f00, 0x3f80, 0x4000, 0x4080, 0x3e22];
const F16: [u64; 5] = [0x3800, 0x3c00, 0x4000, 0x4400, 0x3118];
const F32: [u64; 5] = [0x3f00_0000, 0x3f80_0000, 0x4000_0000, 0x4080_0000, 0x3e22_f983];
const F64: [u64; 5] =
    [0x3fe0 << 48, 0x3ff0 << 48, 0x4000 << 48, 0x4010 << 48, 0x3fc4_5f30_6dc9_c882];

impl OperandType {
    /// The width of a constant for it, or of one element where a constant fills both.
    pub fn constant_bits(self) -> u32 {
        match self {
            Self::I16 | Self::Bf16 | Self::F16 | Self::Literal16 => 16,
            Self::I64 | Self::F64 | Self::Literal64 => 64,
            _ => 32,
        }
    }

    /// Whether these bits, as MIR holds them, need no literal in an operand of this type.
    pub fn is_inline(self, value: i64, processor: Processor) -> bool {
        let (floats, sign) = match self {
            Self::Literal16 | Self::Literal32 | Self::Literal64 | Self::V2F16Literal => {
                return false;
            }
            Self::Bf16 | Self::V2Bf16 => (BF16, 1 << 15),
            Self::F16 | Self::V2F16 | Self::V2F16Splat => (F16, 1 << 15),
            Self::I64 | Self::F64 => (F64, 1 << 63),
            _ => (F32, 1 << 31),
        };
        // The constants of a 16-bit integer are those of a 32-bit one.
        let unused = 64 - if self == Self::I16 { 32 } else { self.constant_bits() };
        let mut bits = (value as u64) << unused >> unused;
        if self == Self::V2F16Splat && processor.has(Feature::Gfx11Insts) {
            bits = if bits >> 16 == bits & 0xffff { bits & 0xffff } else { 0 };
        }
        (-16..=64).contains(&(value << unused >> unused))
            || floats[..4].contains(&(bits & !sign))
            || bits == floats[4] && processor.has(Feature::Inv2piInlineImm)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_constants_depend_on_the_type_and_the_processor() {
        let [old, new] = ["gfx700", "gfx900"].map(|name| Processor::from_name(name).unwrap());
        assert!(OperandType::I32.is_inline(0xffff_fff0, old));
        assert!(!OperandType::I64.is_inline(0xffff_fff0, old));
        assert!(!OperandType::I32.is_inline(65, old));
        assert!(OperandType::F16.is_inline(0xc400, new));
        assert!(!OperandType::F32.is_inline(0xc400, new));
        assert!(OperandType::F32.is_inline(0x3e22_f983, new));
        assert!(!OperandType::F32.is_inline(0x3e22_f983, old));
    }
}
