//! The operations that can be one half of a pair, after LLVM's `VOPDInstructions.td`.

use amdgpu_isa::{Generation, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    X,
    Y,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// 8 bytes, and a literal.
    Vopd,
    /// gfx1250's 12 bytes: any destinations, negation and a third source, but no literal.
    Vopd3,
}

/// Which of the three source ports an operation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Unary,
    Binary,
    Ternary,
    /// The third port reads the destination.
    Accumulate,
    /// The third port reads a lane mask.
    Select,
    /// `src0 * src1 + K`.
    AddConstant,
    /// `src0 * K + src1`, where `src1` comes through the third port.
    MultiplyConstant,
}

#[derive(Debug)]
pub struct Operation {
    /// The MIR opcode, without `V_` and the encoding.
    pub name: &'static str,
    pub shape: Shape,
    /// What gives the same result with the first two sources exchanged.
    commuted: Option<&'static str>,
    /// Its slots on gfx11 and gfx12, in gfx1250's 8-byte form, and in VOPD3.
    slots: [&'static [Slot]; 3],
    /// The truth table through which VOPD3 runs it as `v_dual_bitop2_b32`.
    pub table: Option<u8>,
}

const BOTH: &[Slot] = &[Slot::X, Slot::Y];
const X: &[Slot] = &[Slot::X];
const Y: &[Slot] = &[Slot::Y];
const NO: &[Slot] = &[];

const fn ordered(name: &'static str, shape: Shape, slots: [&'static [Slot]; 3]) -> Operation {
    Operation { name, shape, commuted: None, slots, table: None }
}

const fn symmetric(name: &'static str, shape: Shape, slots: [&'static [Slot]; 3]) -> Operation {
    Operation { commuted: Some(name), ..ordered(name, shape, slots) }
}

const fn bitwise(name: &'static str, table: u8, before_gfx1250: &'static [Slot]) -> Operation {
    Operation { table: Some(table), ..symmetric(name, Shape::Binary, [before_gfx1250, NO, Y]) }
}

pub static OPERATIONS: &[Operation] = {
    use Shape::*;
    &[
        ordered("MOV_B32", Unary, [BOTH; 3]),
        symmetric("FMAC_F32", Accumulate, [BOTH; 3]),
        symmetric("ADD_F32", Binary, [BOTH; 3]),
        symmetric("MUL_F32", Binary, [BOTH; 3]),
        ordered("CNDMASK_B32", Select, [BOTH; 3]),
        Operation { commuted: Some("SUBREV_F32"), ..ordered("SUB_F32", Binary, [BOTH; 3]) },
        Operation { commuted: Some("SUB_F32"), ..ordered("SUBREV_F32", Binary, [BOTH; 3]) },
        symmetric("MUL_LEGACY_F32", Binary, [BOTH; 3]),
        symmetric("MAX_F32", Binary, [BOTH; 3]),
        symmetric("MIN_F32", Binary, [BOTH; 3]),
        symmetric("FMAAK_F32", AddConstant, [BOTH, BOTH, NO]),
        ordered("FMAMK_F32", MultiplyConstant, [BOTH, BOTH, NO]),
        symmetric("DOT2C_F32_F16", Accumulate, [BOTH; 3]),
        symmetric("DOT2C_F32_BF16", Accumulate, [BOTH; 3]),
        symmetric("ADD_U32", Binary, [Y, Y, BOTH]),
        ordered("LSHLREV_B32", Binary, [Y, Y, BOTH]),
        ordered("SUB_U32", Binary, [NO, Y, BOTH]),
        ordered("LSHRREV_B32", Binary, [NO, Y, BOTH]),
        ordered("ASHRREV_I32", Binary, [NO, Y, BOTH]),
        symmetric("MAX_I32", Binary, [NO, Y, Y]),
        symmetric("MIN_I32", Binary, [NO, Y, Y]),
        bitwise("AND_B32", 0x40, Y),
        bitwise("OR_B32", 0x54, NO),
        bitwise("XOR_B32", 0x14, NO),
        bitwise("XNOR_B32", 0x41, NO),
        ordered("BITOP3_B32", Binary, [NO, NO, Y]),
        symmetric("FMA_F32", Ternary, [NO, NO, BOTH]),
        symmetric("FMA_F64", Ternary, [NO, NO, X]),
        symmetric("ADD_F64_pseudo", Binary, [NO, NO, X]),
        symmetric("MUL_F64_pseudo", Binary, [NO, NO, X]),
        symmetric("MAX_NUM_F64", Binary, [NO, NO, X]),
        symmetric("MIN_NUM_F64", Binary, [NO, NO, X]),
    ]
};

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Operation {
    pub fn named(name: &str) -> Option<&'static Self> {
        OPERATIONS.iter().find(|operation| operation.name == name)
    }

    /// Takes an opcode's name after `V_`, in any encoding.
    pub(super) fn of(opcode: &str) -> Option<&'static Self> {
        let encodings = ["_dpp", "_dpp8", "_e64", "_e32"];
        let name =
            encodings.iter().fold(opcode, |name, end| name.strip_suffix(end).unwrap_or(name));
        Self::named(if name == "BITOP2_B32" { "BITOP3_B32" } else { name })
    }

    pub fn commuted(&self) -> Option<&'static Self> {
        Self::named(self.commuted?)
    }

    pub fn fits(&self, slot: Slot, form: Form, target: Target) -> bool {
        let slots = match (target.generation(), form) {
            (Generation::Gfx11 | Generation::Gfx12, Form::Vopd) => self.slots[0],
            (Generation::Gfx125, Form::Vopd) => self.slots[1],
            (Generation::Gfx125, Form::Vopd3) => self.slots[2],
            _ => NO,
        };
        slots.contains(&slot)
    }

    pub fn is_bitop(&self) -> bool {
        self.name == "BITOP3_B32"
    }

    /// The suffix of its shortest opcode.
    pub(super) fn encoding(&self) -> &'static str {
        match self.shape {
            Shape::AddConstant | Shape::MultiplyConstant => "",
            _ if self.shape == Shape::Ternary || self.is_bitop() => "_e64",
            _ => "_e32",
        }
    }

    /// Its part of a pair's opcode name: a name and an encoding.
    pub fn component(&self, form: Form) -> [&'static str; 2] {
        if self.is_bitop() || form == Form::Vopd3 && self.table.is_some() {
            return ["BITOP2_B32", "_e64"];
        }
        [self.name, self.encoding()]
    }
}
