//! Turns machine code into the instruction that its disassembly would lower to.
//!
//! Each slot of the opcode's form gets the argument that its field holds. From there on, the way
//! is that of a written statement.

use amdgpu_isa::source_modifiers::{ABS, DST_OP_SEL, NEG, NEG_HI, OP_SEL, OP_SEL_HI, SEXT};
use amdgpu_isa::{
    Bank, Banks, Class, Encoding, Feature, FieldName, Form, Generation, Keyword, Opcode,
    OperandInfo, OperandType, Register, Role, Slot, Takes, Target, cache_policy, register_code,
};
use amdgpu_program::{Instruction, Span};

use super::argument::{Argument, Arguments, Statement, Written};
use super::select::Choice;
use super::{build, constant, limits};

/// The codes of a source that are no register.
const ZERO: u64 = 128;
const MINUS_ONE: u64 = 193;
const MINUS_SIXTEEN: u64 = 208;
const FIRST_FLOAT: u64 = 240;
const LAST_FLOAT: u64 = 248;
const WIDE_LITERAL: u64 = 254;
const LITERAL: u64 = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecoded {
    /// More words could make it one.
    Short,
    Unknown,
}

type Read<T> = Result<T, Undecoded>;

/// The instruction that starts these words. `is_all` says that no more will follow them.
pub fn decode(words: &[u32], is_all: bool, target: Target) -> Read<Instruction> {
    let mut doubtful = None;
    let candidates = Encoding::candidates(words[0], target).iter();
    for encoding in candidates.filter(|encoding| encoding.admits(words)) {
        match Decoder::run(encoding, words, target) {
            Ok((instruction, true)) => return Ok(instruction),
            // Opcodes that differ only in their tuples share an encoding, and modifiers tell which.
            Ok((instruction, false)) => drop(doubtful.get_or_insert(instruction)),
            Err(Undecoded::Short) if !is_all && doubtful.is_none() => return Err(Undecoded::Short),
            Err(_) => {}
        }
    }
    doubtful.ok_or(Undecoded::Unknown)
}

struct Decoder<'a> {
    encoding: &'a Encoding,
    words: &'a [u32],
    form: &'static Form,
    opcode: Opcode,
    target: Target,
    literal_words: usize,
}

impl<'a> Decoder<'a> {
    /// Also says whether its tuples have the sizes that its modifiers ask for.
    fn run(encoding: &'a Encoding, words: &'a [u32], target: Target) -> Read<(Instruction, bool)> {
        if words.len() < encoding.words() {
            return Err(Undecoded::Short);
        }
        let (mnemonic, form) = encoding.form().ok_or(Undecoded::Unknown)?;
        let opcode = form.opcode();
        let mut decoder = Self { encoding, words, form, opcode, target, literal_words: 0 };
        let (mut arguments, mut choice) =
            (Arguments::new(), Choice { form, slots: <_>::default() });
        for slot in form.slots() {
            let Some(value) = decoder.written(slot)? else { continue };
            // No text has these spans, but an empty one would say that the operand was left out.
            let span = Span { start: arguments.len() as u32, end: arguments.len() as u32 + 1 };
            let modifiers = decoder.source_modifiers(slot);
            arguments.push(Argument { modifiers, ..Argument::new(value, span) });
            choice.slots.push(Some(slot));
        }
        let statement = Statement::of(mnemonic, target, arguments);
        let mut instruction = build::instruction(&statement, &choice);
        let has_right_tuples = limits::has_right_tuples(&statement, &choice, &instruction);
        // A literal may hold what the assembler would have made an inline constant.
        let size = 4 * (encoding.words() + decoder.literal_words) as u8;
        if size != instruction.size() {
            instruction = Instruction::new(opcode, instruction.operands().into(), [].into(), size);
        }
        Ok((instruction, has_right_tuples))
    }

    fn field(&self, position: u8) -> (u64, u64) {
        self.encoding.field(FieldName::Operand(position), self.words)
    }

    /// Zero if nothing encodes it.
    fn value_of(&self, role: Role) -> i64 {
        let name = self.opcode.position(role).map(|position| FieldName::Operand(position as u8));
        self.encoding.field(name.unwrap_or(FieldName::Extra(role)), self.words).0 as i64
    }

    fn modifiers_of(&self, source: Role) -> i64 {
        source.modifiers().map_or(0, |role| self.value_of(role))
    }

    /// `None` for a modifier that would be left out.
    fn written(&mut self, slot: &Slot) -> Read<Option<Written>> {
        match (slot.keyword, slot.operand) {
            (Some(keyword), _) => self.keyword(keyword, slot),
            (None, Some(position)) => self.operand(slot, position).map(Some),
            (None, None) if slot.takes.contains(Takes::OFF) => Ok(Some(Written::Off)),
            (None, None) => self.only_register(slot).map(Some),
        }
    }

    fn only_register(&self, slot: &Slot) -> Read<Written> {
        let registers = [self.target.vcc(), Register::VCC, Register::VCC_LO, Register::M0];
        let register = registers.into_iter().find(|&register| slot.takes_shape(register));
        register.map(Written::Register).ok_or(Undecoded::Unknown)
    }

    fn keyword(&self, keyword: Keyword, slot: &Slot) -> Read<Option<Written>> {
        let role = self.form.operand(slot).map(|info| info.role).or(slot.extra_role());
        let (bits, mask) = slot.operand.map_or((0, 0), |position| self.field(position));
        let is_optional = slot.takes.contains(Takes::OPTIONAL);
        let value = match keyword {
            Keyword::Attr => (bits << 2 | self.field(slot.operand.unwrap_or(0) + 1).0) as i64,
            Keyword::Cache | Keyword::Returning => {
                let returns = self.opcode.class().contains(Class::ATOMIC_RETURN);
                bits as i64 | (cache_policy::RETURN * i64::from(returns)) & !mask as i64
            }
            Keyword::Offset => self.offset(bits, mask),
            Keyword::Fi if self.opcode.position(Role::Dpp8).is_some() => {
                // The two markers of DPP8 differ in both their low bits.
                match self.value_of(Role::Fi) {
                    bits @ (0 | 3) => bits & 1,
                    _ => return Err(Undecoded::Unknown),
                }
            }
            Keyword::Fi => self.value_of(Role::Fi),
            Keyword::OpSel if mask == 0 => self.listed(OP_SEL) | self.result_half(),
            Keyword::OpSelHi if mask == 0 => self.listed(OP_SEL_HI),
            Keyword::NegLo if mask == 0 => self.listed(NEG),
            Keyword::NegHi if mask == 0 => self.listed(NEG_HI),
            Keyword::A16 if mask == 0 => self.opcode.class().contains(Class::A16).into(),
            // A word that the opcode always has, such as `offen`.
            _ if mask == 0 => i64::from(!is_optional),
            _ => bits as i64,
        };
        let is_default = match keyword {
            Keyword::OpSelHi if self.opcode.class().contains(Class::PACKED) => {
                value == self.listed_with(|_| true)
            }
            _ => value == role.map_or(0, build::unwritten_value),
        };
        let written = match keyword {
            Keyword::Returning => Keyword::Cache,
            Keyword::Swizzle => Keyword::Offset,
            Keyword::R128 if self.target.generation() == Generation::Gfx9 => Keyword::A16,
            _ => keyword,
        };
        let is_left_out = is_optional && is_default && keyword != Keyword::Dim;
        Ok((!is_left_out).then_some(Written::Keyword(written, value)))
    }

    /// One bit for each source.
    fn listed_with(&self, is_set: impl Fn(Role) -> bool) -> i64 {
        // A conversion to 8 bits has only the modifiers of a third source.
        let has = |role: Role| {
            role.modifiers().into_iter().chain([role]).any(|it| self.opcode.position(it).is_some())
        };
        let set =
            Role::SOURCES.into_iter().enumerate().filter(|&(_, role)| has(role) && is_set(role));
        set.map(|(index, _)| 1 << index).sum()
    }

    /// A list such as `op_sel`, which is encoded as one bit of each source's modifiers.
    fn listed(&self, bit: i64) -> i64 {
        self.listed_with(|role| self.modifiers_of(role) & bit != 0)
    }

    /// The element of `op_sel` after those of the sources, and that of a 16-bit accumulator.
    fn result_half(&self) -> i64 {
        if self.opcode.class().contains(Class::VOP3P)
            || self.modifiers_of(Role::Src0) & DST_OP_SEL == 0
        {
            return 0;
        }
        let operands = self.opcode.operands();
        let is_tied = |role| {
            operands[0].bits == 16
                && operands.iter().any(|it| it.role == role && it.tied_to.is_some())
        };
        (self.listed_with(|_| true) as u64 + 1).next_power_of_two() as i64
            | self.listed_with(is_tied)
    }

    fn source_modifiers(&self, slot: &Slot) -> i64 {
        let has_list = |role| self.opcode.position(role).is_some();
        let bits = match slot.takes {
            // A packed instruction has these bits in its lists.
            _ if has_list(Role::NegLo) => return 0,
            takes if takes.contains(Takes::NEG) => NEG | ABS,
            takes if takes.contains(Takes::SEXT) => SEXT,
            _ => return 0,
        };
        self.form.operand(slot).map_or(0, |info| self.modifiers_of(info.role) & bits)
    }

    fn offset(&self, bits: u64, mask: u64) -> i64 {
        let (class, generation) = (self.opcode.class(), self.target.generation());
        let is_signed = class.intersects(Class::GLOBAL | Class::SCRATCH)
            || class.contains(Class::FLAT) && generation >= Generation::Gfx12
            || class.contains(Class::SMEM) && generation >= Generation::Gfx9;
        let unused = if is_signed { mask.leading_zeros() % 64 } else { 0 };
        (bits as i64) << unused >> unused
    }

    fn operand(&mut self, slot: &Slot, mut position: u8) -> Read<Written> {
        let info = &self.opcode.operands()[usize::from(position)];
        if self.opcode.class().contains(Class::EXP) {
            let first = self.opcode.position(Role::Src0).unwrap_or(0) as u8;
            let channel = position - first;
            if self.value_of(Role::En) >> channel & 1 == 0 {
                return Ok(Written::Off);
            }
            // With `compr`, each register fills two channels.
            position = first + (channel >> self.value_of(Role::Compr));
        }
        let (bits, mask) = self.field(position);
        match info.value_type {
            _ if mask == 0 && !info.banks.is_empty() => self.only_register(slot),
            OperandType::Literal16 | OperandType::Literal32 => self.literal(1, info.value_type),
            OperandType::Literal64 => self.literal(2, info.value_type),
            _ if info.role == Role::Offset => Ok(Written::Integer(self.offset(bits, mask))),
            OperandType::Other | OperandType::Immediate | OperandType::Branch
                if info.banks.is_empty() =>
            {
                Ok(Written::Integer(bits as i64))
            }
            _ => self.coded(slot, info, bits, mask),
        }
    }

    /// A register or a constant.
    fn coded(&mut self, slot: &Slot, info: &OperandInfo, code: u64, mask: u64) -> Read<Written> {
        let count = u32::from(info.bits_in(self.target.wave_size).div_ceil(32)).max(1);
        let is_vector = match mask & register_code::VECTOR {
            0 => info.banks.intersects(Banks::VGPR | Banks::AGPR),
            _ => code & register_code::VECTOR != 0,
        };
        let number = code & 0xff;
        let register = match number {
            _ if code & register_code::VCC != 0 => Some(self.target.vcc()),
            _ if is_vector => self.vector(slot, info, code, count),
            ZERO..=MINUS_SIXTEEN | FIRST_FLOAT..=LAST_FLOAT | LITERAL => {
                return self.constant(slot, info, number);
            }
            WIDE_LITERAL if self.target.has(Feature::BitLiterals64) => {
                return self.constant(slot, info, number);
            }
            _ => Register::scalar_coded(number as u32, count, self.target),
        };
        register.filter(|&it| slot.takes_shape(it)).map(Written::Register).ok_or(Undecoded::Unknown)
    }

    fn vector(&self, slot: &Slot, info: &OperandInfo, code: u64, count: u32) -> Option<Register> {
        let mut number = code as u32 & 0xff;
        let class = self.opcode.class();
        if info.role == Role::VdstY && !class.contains(Class::VOPD3) {
            // The two results of a short pair have opposite parity, so Y has no low bit.
            number |= !self.value_of(Role::VdstX) as u32 & 1;
        }
        if slot.takes.contains(Takes::HALF) {
            let (number, is_high) = match info.is_definition {
                _ if !slot.takes.contains(Takes::ABOVE127) => (number % 128, number >= 128),
                true => (number, self.modifiers_of(Role::Src0) & DST_OP_SEL != 0),
                false => (number, self.modifiers_of(info.role) & OP_SEL != 0),
            };
            return Some(Register::new(Bank::Vgpr, number, 1)?.half(is_high));
        }
        let banks = [Bank::Vgpr, Bank::Agpr].into_iter();
        let mut banks = banks.skip(usize::from(code & register_code::ACCUMULATOR != 0));
        banks.find_map(|bank| {
            // The opcode may be shared with a target that packs its data.
            let declared = Register::new(bank, number, count).filter(|&it| slot.takes_shape(it));
            declared.or_else(|| Register::new(bank, number, slot.widths(bank).next()?))
        })
    }

    fn constant(&mut self, slot: &Slot, info: &OperandInfo, code: u64) -> Read<Written> {
        let kind = if code < WIDE_LITERAL { Takes::INLINE } else { Takes::LITERAL };
        if !slot.takes.contains(kind) {
            return Err(Undecoded::Unknown);
        }
        Ok(match code {
            ZERO..MINUS_ONE => Written::Integer((code - ZERO) as i64),
            MINUS_ONE..=MINUS_SIXTEEN => Written::Integer(-1 - (code - MINUS_ONE) as i64),
            FIRST_FLOAT..=LAST_FLOAT => Written::Float(
                constant::inline_floats(info.value_type)[(code - FIRST_FLOAT) as usize],
            ),
            WIDE_LITERAL => self.literal(2, info.value_type)?,
            _ => self.literal(1, info.value_type)?,
        })
    }

    /// All operands share one literal, which is at the end.
    fn literal(&mut self, count: usize, value_type: OperandType) -> Read<Written> {
        let mut start = self.encoding.words();
        match build::has_own_literal(self.opcode) {
            true => start = start.saturating_sub(count),
            false => self.literal_words = self.literal_words.max(count),
        }
        let words = self.words.get(start..start + count).ok_or(Undecoded::Short)?;
        let bits = words.iter().rev().fold(0, |all, &word| all << 32 | u64::from(word));
        Ok(match value_type {
            // A short literal is the high half of a double.
            OperandType::F64 | OperandType::Literal64 => {
                Written::Float(f64::from_bits(bits << (64 - 32 * count)))
            }
            // A float in a 16-bit integer operand keeps all its 32 bits.
            OperandType::I16 if bits >> 16 != 0 && bits >> 15 != 0x1ffff => {
                Written::Float(f32::from_bits(bits as u32).into())
            }
            OperandType::I16 => Written::Integer((bits as i32).into()),
            _ => Written::Integer((bits & u64::MAX >> (64 - value_type.constant_bits())) as i64),
        })
    }
}
