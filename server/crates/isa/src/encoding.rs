//! Machine code: which opcodes some words can be, and where their operands lie.

use std::sync::OnceLock;

use crate::table::{self, Decoded, Row, number};
use crate::target::TargetSet;
use crate::{Form, Mnemonic, Opcode, Processor, Role, Target};

/// The top bits of the first word tell the format, and so where its opcode lies.
const PREFIX_SHIFT: u32 = 23;

/// The bits of a register operand's code, above the 8 of its number.
pub mod register_code {
    pub const VECTOR: u64 = 1 << 8;
    pub const ACCUMULATOR: u64 = 1 << 9;
    /// An SDWA comparison has a bit that makes its destination VCC.
    pub const VCC: u64 = 1 << 10;
}

pub struct Encoding {
    target: Target,
    opcode: &'static str,
    form: OnceLock<Option<(&'static Mnemonic, &'static Form)>>,
    /// The instruction with every operand zero.
    blank: Box<[u32]>,
    layout: &'static Layout,
}

struct Layout {
    /// The bits that tell this encoding from others.
    fixed: Box<[u32]>,
    runs: Box<[Run]>,
}

/// Adjacent bits of one operand, in one word.
struct Run {
    operand: FieldName,
    low_bit: u8,
    at: u8,
    length: u8,
}

/// What a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldName {
    /// A position among [`Opcode::operands`].
    Operand(u8),
    /// A modifier for which the opcode has no operand.
    Extra(Role),
}

fn hexadecimal(words: &str) -> impl Iterator<Item = u32> {
    let parse = |word| u32::from_str_radix(word, 16).expect("the generator writes words so");
    words.split(' ').map(parse)
}

impl Encoding {
    /// The longest is an image instruction that lists its addresses, or a 64-bit literal after 12 bytes.
    pub const MOST_WORDS: usize = 5;

    /// Those that may start with this word, the most specific first.
    pub fn candidates(first: u32, target: Target) -> &'static [Self] {
        static MASKS: [Decoded<u32, u32>; 2 * Processor::COUNT] = [const { Decoded::new() }; _];
        static KNOWN: [Decoded<u32, &[Encoding]>; 2 * Processor::COUNT] =
            [const { Decoded::new() }; _];
        let rows = move |table: table::Table, key: u32| {
            let key = format!("{key:x}");
            let is_here =
                |mut row: Row| TargetSet::numbered(row.field()).contains(target).then_some(row);
            Vec::from_iter(table.rows(&key).filter_map(is_here))
        };
        let mask = MASKS[target.index()].get_or_decode(first >> PREFIX_SHIFT, || {
            let row = rows(table::PREFIXES, first >> PREFIX_SHIFT).pop();
            row.map_or(0, |mut row| hexadecimal(row.field()).sum())
        });
        if mask == 0 {
            return &[];
        }
        KNOWN[target.index()].get_or_decode(first & mask, || {
            let decode = |mut row: Row| Self {
                target,
                opcode: row.field(),
                form: OnceLock::new(),
                blank: hexadecimal(row.field()).collect(),
                layout: Layout::numbered(row.field()),
            };
            Vec::from_iter(rows(table::ENCODINGS, first & mask).into_iter().map(decode)).leak()
        })
    }

    pub fn form(&self) -> Option<(&'static Mnemonic, &'static Form)> {
        *self.form.get_or_init(|| {
            let opcode = Opcode::from_mir_name(self.opcode, self.target.processor)?;
            Mnemonic::of(opcode, 4 * self.words() as u8, self.target)
        })
    }

    /// How many it has, without a literal.
    pub fn words(&self) -> usize {
        self.blank.len()
    }

    /// Whether these words, which may be too few or too many, fit it as far as they go.
    pub fn admits(&self, words: &[u32]) -> bool {
        let mut all = words.iter().zip(&self.blank).zip(&self.layout.fixed);
        all.all(|((word, blank), fixed)| (word ^ blank) & fixed == 0)
    }

    /// A field's value, and the mask of the bits that the encoding has room for.
    pub fn field(&self, name: FieldName, words: &[u32]) -> (u64, u64) {
        let runs = self.layout.runs.iter().filter(|run| run.operand == name);
        runs.fold((0, 0), |(value, mask), run| {
            let word = usize::from(run.at / 32);
            let ones = (1 << run.length) - 1;
            let bits = u64::from(words[word] ^ self.blank[word]) >> (run.at % 32) & ones;
            (value | bits << run.low_bit, mask | ones << run.low_bit)
        })
    }
}

impl Layout {
    fn numbered(key: &'static str) -> &'static Self {
        static KNOWN: Decoded<&str, &Layout> = Decoded::new();
        KNOWN.get_or_decode(key, || {
            let mut row = table::LAYOUTS.linked(key);
            let fixed = hexadecimal(row.field()).collect();
            let runs = row.field().split_whitespace().flat_map(Run::list).collect();
            Box::leak(Box::new(Self { fixed, runs }))
        })
    }
}

impl Run {
    fn list(field: &'static str) -> impl Iterator<Item = Self> {
        let mut parts = field.split(':');
        let name = parts.next().unwrap_or_default();
        let extra = || FieldName::Extra(Role::from_name(name).unwrap_or(Role::Unnamed));
        let operand = name.parse().map_or_else(|_| extra(), FieldName::Operand);
        parts.map(move |run| {
            let mut numbers = run.split(',');
            let mut next = || number(numbers.next().unwrap_or_default());
            Self { operand, low_bit: next(), at: next(), length: next() }
        })
    }
}
