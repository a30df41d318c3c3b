//! Opcodes, as LLVM describes them for one processor.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use crate::table::{self, Decoded, Row, number};
use crate::target::TargetSet;
use crate::{Class, Kind, OperandInfo, Processor, Register, Role};

/// The sizes that an image opcode was declared with, in 32-bit registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub data: u8,
    pub address: u8,
    /// Offset, bias and depth-compare values, which come before the coordinates.
    pub extra_arguments: u8,
}

/// What many opcodes share.
struct Traits {
    class: Class,
    size: u8,
    schedule: &'static str,
    implicit_writes: Box<[Register]>,
    implicit_reads: Box<[Register]>,
}

struct Facts {
    /// Hashes the same in every run, unlike an address, so results that break ties by hash do too.
    identity: u64,
    name: &'static str,
    processor: Processor,
    class: Class,
    kind: Kind,
    traits: &'static Traits,
    operands: &'static [OperandInfo],
    mnemonic: Option<&'static str>,
    is_available: bool,
    size: u8,
    latency: u16,
    /// An image opcode's sizes, or the names of a pair's components.
    extra: &'static str,
}

/// A cheap handle. Assembly and MIR spellings of one instruction give equal handles.
#[derive(Clone, Copy)]
pub struct Opcode(&'static Facts);

impl Opcode {
    /// Finds any of LLVM's opcodes, whether or not the processor has it.
    pub fn from_mir_name(name: &str, processor: Processor) -> Option<Self> {
        static KNOWN: [Decoded<&str, Opcode>; Processor::COUNT] = [const { Decoded::new() }; _];
        let known = &KNOWN[processor.index()];
        known.get(name).or_else(|| {
            let facts = decode(table::OPCODES.row(name)?, processor);
            Some(known.insert(facts.name, Self(Box::leak(Box::new(facts)))))
        })
    }

    /// The names that MIR for this processor can hold, in alphabetical order.
    pub fn mir_names(processor: Processor) -> &'static [&'static str] {
        static KNOWN: Decoded<Processor, &[&str]> = Decoded::new();
        KNOWN
            .get_or_decode(processor, || Self::find_mir_names(processor).collect::<Vec<_>>().leak())
    }

    fn find_mir_names(processor: Processor) -> impl Iterator<Item = &'static str> {
        table::OPCODES.all().filter_map(move |mut row| {
            let (class, _) = (traits(row.field()).class, row.field());
            let mut spellings = spellings(row.field()).peekable();
            let is_anywhere = spellings.peek().is_none() && class.contains(Class::PSEUDO);
            // The compiler names an encoding only where there is no pseudo for it.
            let is_used = class.intersects(Class::PSEUDO | Class::IMAGE | Class::VOPD)
                || row.key.contains("_dpp8");
            (is_anywhere || is_used && spellings.any(|(set, ..)| set.has(processor)))
                .then_some(row.key)
        })
    }

    /// The name in MIR, such as `V_ADDC_U32_e32`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn processor(self) -> Processor {
        self.0.processor
    }

    /// The name in assembly on this processor, without an encoding suffix. A pair has `::` between its two.
    pub fn mnemonic(self) -> Option<&'static str> {
        self.0.mnemonic
    }

    /// False for an instruction that only other processors have.
    pub fn is_available(self) -> bool {
        self.0.is_available
    }

    pub fn class(self) -> Class {
        self.0.class
    }

    pub fn kind(self) -> Kind {
        self.0.kind
    }

    /// The explicit operands, in MIR's order: definitions first.
    pub fn operands(self) -> &'static [OperandInfo] {
        self.0.operands
    }

    /// Where the operand with this role is among [`Self::operands`].
    pub fn position(self, role: Role) -> Option<usize> {
        self.0.operands.iter().position(|operand| operand.role == role)
    }

    /// VCC and EXEC are listed whole in either wave size, as LLVM declares them.
    pub fn implicit_reads(self) -> &'static [Register] {
        &self.0.traits.implicit_reads
    }

    pub fn implicit_writes(self) -> &'static [Register] {
        &self.0.traits.implicit_writes
    }

    /// Bytes, without a literal.
    pub fn size(self) -> u8 {
        self.0.size
    }

    /// Cycles in LLVM's scheduling model. F8F6F4 forms double it with an 8-bit input.
    pub fn latency(self) -> u16 {
        self.0.latency
    }

    /// Passes of a matrix instruction, or zero. F8F6F4 forms double it with an 8-bit input.
    pub fn passes(self) -> u8 {
        let multiplies = self.position(Role::Src1).is_some();
        match self.class() {
            class if class.contains(Class::MAI) && multiplies => self.0.latency as u8,
            class if class.contains(Class::XDL) => self.0.latency as u8 / 4,
            _ => 0,
        }
    }

    pub fn image(self) -> Option<Image> {
        let mut sizes = self.class().contains(Class::IMAGE).then(|| self.0.extra.split(' '))?;
        let mut next = || sizes.next().map(number);
        Some(Image { data: next()?, address: next()?, extra_arguments: next()? })
    }

    /// The X and Y components of a pair, and whether it has the 12-byte encoding.
    pub fn vopd(self) -> Option<(Self, Self, bool)> {
        let (x, y) = self.class().contains(Class::VOPD).then(|| self.0.extra.split_once(' '))??;
        let component = |name| Self::from_mir_name(name, self.0.processor);
        Some((component(x)?, component(y)?, self.class().contains(Class::VOPD3)))
    }

    /// The pair of these components, if their processor has it.
    pub fn pair(x: Self, y: Self, vopd3: bool) -> Option<Self> {
        let prefix = format!("V_DUAL_{}_X_{}_", x.name().get(2..)?, y.name().get(2..)?);
        table::OPCODES
            .from(&prefix)
            .take_while(|row| row.key.starts_with(&prefix))
            .filter_map(|row| Self::from_mir_name(row.key, x.0.processor))
            .find(|pair| pair.is_available() && pair.vopd() == Some((x, y, vopd3)))
    }
}

fn traits(key: &'static str) -> &'static Traits {
    static KNOWN: Decoded<&str, &Traits> = Decoded::new();
    KNOWN.get_or_decode(key, || {
        let registers =
            |names: &str| names.split_whitespace().filter_map(Register::named).collect();
        let mut row = table::TRAITS.linked(key);
        Box::leak(Box::new(Traits {
            class: row.field().split(' ').filter_map(Class::from_name).collect(),
            size: number(row.field()),
            schedule: row.field(),
            implicit_writes: registers(row.field()),
            implicit_reads: registers(row.field()),
        }))
    })
}

/// The size and mnemonic that an opcode has on each set of targets.
fn spellings(key: &str) -> impl Iterator<Item = (TargetSet, u8, &'static str)> + use<> {
    table::SPELLINGS.linked(key).field().split_whitespace().filter_map(|spelling| {
        let mut parts = spelling.splitn(3, ':');
        Some((TargetSet::numbered(parts.next()?), number(parts.next()?), parts.next()?))
    })
}

fn decode(mut row: Row, processor: Processor) -> Facts {
    let traits = traits(row.field());
    let operands = OperandInfo::list(row.field());
    let mut spellings = spellings(row.field()).peekable();
    let is_encoded = spellings.peek().is_some();
    let spelling = spellings.find(|(set, ..)| set.has(processor));
    let name = row.key;
    Facts {
        identity: FixedState::default().hash_one((name, processor)),
        name,
        processor,
        class: traits.class,
        // A DPP8 form has no pseudo, so its name ends with its family of encodings.
        kind: Kind::of(row.key.split_once("_dpp8").map_or(row.key, |(base, _)| base)),
        traits,
        operands,
        mnemonic: spelling.map(|(.., mnemonic)| mnemonic),
        is_available: spelling.is_some() || !is_encoded && traits.class.contains(Class::PSEUDO),
        size: spelling.map_or(traits.size, |(_, size, _)| size),
        latency: latency(traits, operands, processor),
        extra: row.field(),
    }
}

fn latency(traits: &Traits, operands: &[OperandInfo], processor: Processor) -> u16 {
    let modelled = table::SCHEDULES.rows(traits.schedule).find_map(|mut row| {
        TargetSet::numbered(row.field()).has(processor).then(|| number(row.field()))
    });
    // LLVM's model works out copies and F8F6F4 forms for each instruction. These are its lower figures.
    let result_bits = operands.first().map_or(0, |result| result.bits);
    modelled.unwrap_or(match traits.class {
        class if class.contains(Class::MAI) && result_bits == 128 => 4,
        class if class.intersects(Class::MAI | Class::WMMA) => 8,
        _ => 1,
    })
}

impl PartialEq for Opcode {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Opcode {}

impl Hash for Opcode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.identity.hash(state);
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opcode(name: &str, processor: &str) -> Opcode {
        Opcode::from_mir_name(name, Processor::from_name(processor).unwrap()).unwrap()
    }

    #[test]
    fn spelling_and_availability_follow_the_processor() {
        let mnemonic = |processor| opcode("V_ADD_CO_U32_e32", processor).mnemonic();
        assert_eq!(mnemonic("gfx700"), Some("v_add_i32"));
        assert_eq!(mnemonic("gfx803"), Some("v_add_u32"));
        assert_eq!(mnemonic("gfx900"), Some("v_add_co_u32"));
        assert!(!opcode("V_MFMA_F32_4X4X1F32_e64", "gfx900").is_available());
        assert!(opcode("COPY", "gfx900").is_available());
        assert_eq!(opcode("S_LOAD_DWORD_IMM", "gfx600").size(), 4);
        assert_eq!(opcode("S_LOAD_DWORD_IMM", "gfx900").size(), 8);
    }

    #[test]
    fn passes_follow_the_processor() {
        let passes = |name, processor| opcode(name, processor).passes();
        assert_eq!(passes("V_MFMA_F32_32X32X8F16_e64", "gfx90a"), 16);
        assert_eq!(passes("V_MFMA_F32_32X32X8F16_vgprcd_e64", "gfx942"), 8);
        assert_eq!(passes("V_MFMA_F64_16X16X4F64_e64", "gfx950"), 16);
        assert_eq!(passes("V_MFMA_F32_16X16X128_F8F6F4_f4_f4_e64", "gfx950"), 4);
        assert_eq!(passes("V_MFMA_SCALE_F32_32X32X64_F8F6F4_f4_f4_e64", "gfx950"), 8);
        assert_eq!(passes("V_WMMA_I32_16X16X64_IU8_w32_twoaddr", "gfx1250"), 4);
        assert_eq!(passes("V_ACCVGPR_READ_B32_e64", "gfx908"), 0);
    }

    #[test]
    fn operands_have_roles_ties_and_widths() {
        let mac = opcode("V_MAC_F32_e32", "gfx900");
        let roles: Vec<Role> = mac.operands().iter().map(|operand| operand.role).collect();
        assert_eq!(roles, [Role::Vdst, Role::Src0, Role::Src1, Role::Src2]);
        assert_eq!(mac.operands()[3].tied_to, Some(0));
        assert_eq!(mac.implicit_reads(), [Register::MODE, Register::EXEC]);
        assert!(opcode("V_CMP_EQ_F32_e64", "gfx1100").operands()[0].is_lane_mask);
    }

    #[test]
    fn an_encoding_without_a_pseudo_keeps_its_unit() {
        assert!(opcode("V_EXP_F32_dpp8_gfx11", "gfx1100").class().contains(Class::TRANS));
    }

    #[test]
    fn a_pair_and_its_components_find_each_other() {
        let pair = opcode("V_DUAL_FMAC_F32_e32_X_MOV_B32_e32_gfx12", "gfx1200");
        let (x, y, vopd3) = pair.vopd().unwrap();
        assert_eq!((x.name(), y.name(), vopd3), ("V_FMAC_F32_e32", "V_MOV_B32_e32", false));
        assert_eq!(Opcode::pair(x, y, false), Some(pair));
        assert_eq!(Opcode::pair(x, y, true), None);
    }

    #[test]
    fn every_class_and_register_in_the_table_is_known() {
        for mut row in table::TRAITS.all() {
            let classes = row.field().split_whitespace();
            assert_eq!(classes.clone().find(|name| Class::from_name(name).is_none()), None);
            let mut registers = row.fields().skip(2).flat_map(str::split_whitespace);
            assert_eq!(registers.find(|name| Register::named(name).is_none()), None);
        }
    }
}
