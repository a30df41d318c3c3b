//! The ways to write a mnemonic in assembly, in the order in which the assembler tries them.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::table::{self, Decoded, Row, number};
use crate::target::TargetSet;
use crate::{
    Class, Keyword, Opcode, OperandInfo, Processor, Register, Slot, Takes, Target, WaveSize,
};

named_enum! {
    /// The family of encodings that a mnemonic's suffix selects.
    Variant {
        Plain = "plain",
        E64 = "e64",
        Sdwa = "sdwa",
        Dpp = "dpp",
        E64Dpp = "e64_dpp",
    }
}

impl Variant {
    /// Splits `v_add_f32_e64` into its mnemonic and the variant that it asks for.
    pub fn split(written: &str) -> (&str, Option<Self>) {
        let variants = [Self::E64Dpp, Self::E64, Self::Plain, Self::Dpp, Self::Sdwa].into_iter();
        let mut splits =
            variants.filter_map(|it| Some((written.strip_suffix(it.suffix())?, Some(it))));
        splits.next().unwrap_or((written, None))
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Plain => "_e32",
            Self::E64 => "_e64",
            Self::Sdwa => "_sdwa",
            Self::Dpp => "_dpp",
            Self::E64Dpp => "_e64_dpp",
        }
    }
}

pub struct Form {
    /// The mnemonic that LLVM prints. A pair has both: `v_dual_mov_b32::v_dual_add_f32`.
    pub mnemonic: &'static str,
    pub variant: Variant,
    /// Bytes, without a literal.
    pub size: u8,
    pub(crate) target: Target,
    opcode: (&'static str, OnceLock<Opcode>),
    slots: &'static [Slot],
}

impl Form {
    /// The forms of [`Mnemonic::named`], or none.
    pub fn all(mnemonic: &str, target: Target) -> &'static [Self] {
        Mnemonic::named(mnemonic, target).map_or(&[], |mnemonic| &mnemonic.forms)
    }

    fn decode(mut row: Row, target: Target) -> Option<Self> {
        TargetSet::numbered(row.field()).contains(target).then_some(())?;
        Some(Self {
            mnemonic: row.key,
            variant: Variant::from_name(row.field())?,
            opcode: (row.field(), OnceLock::new()),
            size: number(row.field()),
            slots: Slot::list(row.field(), target),
            target,
        })
    }

    pub fn opcode(&self) -> Opcode {
        *self.opcode.1.get_or_init(|| {
            Opcode::from_mir_name(self.opcode.0, self.target.processor)
                .expect("the generator writes every opcode that a form names")
        })
    }

    /// The operand that one of its slots sets.
    pub fn operand(&self, slot: &Slot) -> Option<&'static OperandInfo> {
        self.opcode().operands().get(usize::from(slot.operand?))
    }

    /// Whether a mnemonic with this variant's suffix can mean this form.
    pub fn is_selected_by(&self, variant: Variant) -> bool {
        let is = |class| self.opcode().class().contains(class);
        self.variant == variant
            && match variant {
                Variant::Plain => !is(Class::VOP3),
                Variant::E64 => is(Class::VOP3),
                Variant::Sdwa => is(Class::SDWA),
                Variant::Dpp | Variant::E64Dpp => is(Class::DPP),
            }
    }

    /// What is written after the mnemonic, in order. A pair has those of X, then those of Y.
    pub fn slots(&self) -> &'static [Slot] {
        self.slots
    }
}

/// A mnemonic on one target.
pub struct Mnemonic {
    /// Never empty.
    pub forms: Box<[Form]>,
    /// How many operands its forms have before their first modifier.
    pub operands: RangeInclusive<usize>,
    takes: Takes,
    keywords: u128,
}

impl Mnemonic {
    /// Takes a mnemonic or an alias, in lower case and without a suffix.
    pub fn named(name: &str, target: Target) -> Option<&'static Self> {
        static KNOWN: [Decoded<&str, &Mnemonic>; 2 * Processor::COUNT] =
            [const { Decoded::new() }; _];
        let known = &KNOWN[target.index()];
        known.get(name).or_else(|| {
            let alias = aliases(name).find(|(_, set, _)| set.contains(target));
            let mnemonic = Self::decode(alias.map_or(name, |(.., name)| name), target)?;
            let key = alias.map_or(mnemonic.forms[0].mnemonic, |(alias, ..)| alias);
            Some(known.insert(key, Box::leak(Box::new(mnemonic))))
        })
    }

    /// The two halves of a VOPD instruction.
    pub fn pair(x: &str, y: &str, target: Target) -> Option<&'static Self> {
        Self::named(&[x, "::", y].concat(), target)
    }

    /// An opcode's mnemonic, and the fullest of its forms for so many bytes. The assembler lets some
    /// leave out `vcc`.
    pub fn of(
        opcode: Opcode,
        bytes: u8,
        mut target: Target,
    ) -> Option<(&'static Self, &'static Form)> {
        let vcc = target.vcc();
        if opcode.class().contains(Class::VOPD) {
            target.wave_size = WaveSize::Wave32;
        }
        let mnemonic = Self::named(opcode.mnemonic()?, target)?;
        let is_right = |slot: &Slot| {
            let is_vcc = slot.takes_shape(Register::VCC) || slot.takes_shape(Register::VCC_LO);
            slot.operand.is_some() || !is_vcc || slot.takes_shape(vcc)
        };
        let forms = mnemonic.forms.iter();
        let own = forms.filter(|it| it.opcode.0 == opcode.name() && it.slots.iter().all(is_right));
        Some((
            mnemonic,
            own.max_by_key(|form| (Reverse(form.size.abs_diff(bytes)), form.slots.len()))?,
        ))
    }

    fn decode(name: &str, target: Target) -> Option<Self> {
        let forms: Box<[Form]> =
            table::FORMS.rows(name).filter_map(|row| Form::decode(row, target)).collect();
        let slots = forms.iter().flat_map(Form::slots);
        let counts = |left_out: Takes| {
            let is_counted =
                move |it: &&Slot| it.modifier().is_none() && !it.takes.intersects(left_out);
            forms.iter().map(move |form| form.slots.iter().filter(is_counted).count())
        };
        Some(Self {
            operands: counts(Takes::OPTIONAL).min()?..=counts(Takes::empty()).max()?,
            takes: slots.clone().map(|slot| slot.takes).collect(),
            keywords: slots.filter_map(|slot| slot.keyword).fold(0, |all, it| all | 1 << it as u32),
            forms,
        })
    }

    /// Whether some form takes `-x` and `|x|`.
    pub fn negates(&self) -> bool {
        self.takes.contains(Takes::NEG)
    }

    pub fn takes_off(&self) -> bool {
        self.takes.contains(Takes::OFF)
    }

    /// Whether some form has a slot with this keyword.
    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords >> keyword as u32 & 1 == 1
    }
}

fn aliases(alias: &str) -> impl Iterator<Item = (&'static str, TargetSet, &'static str)> {
    let rows = table::ALIASES.rows(alias);
    rows.map(|mut row| (row.key, TargetSet::numbered(row.field()), row.field()))
}

/// The mnemonics of a target, or of all targets, in alphabetical order and without aliases.
pub fn mnemonics(target: Option<Target>) -> &'static [&'static str] {
    static KNOWN: Decoded<Option<usize>, &[&str]> = Decoded::new();
    KNOWN.get_or_decode(target.map(Target::index), || {
        let rows = table::FORMS.all().filter_map(|mut row| {
            let set = TargetSet::numbered(row.field());
            target.is_none_or(|target| set.contains(target)).then_some(row.key)
        });
        let mut names: Vec<&str> = rows.flat_map(|key| key.split("::")).collect();
        names.sort_unstable();
        names.dedup();
        Box::leak(names.into_boxed_slice())
    })
}

/// Each alias that the target accepts, with the mnemonic that it stands for.
pub fn mnemonic_aliases(target: Target) -> impl Iterator<Item = (&'static str, &'static str)> {
    table::ALIASES.all().filter_map(move |mut row| {
        TargetSet::numbered(row.field()).contains(target).then(|| (row.key, row.field()))
    })
}

/// The processors that accept a mnemonic, an alias, or one half of a pair.
pub fn processors_with(mnemonic: &str) -> Vec<Processor> {
    let sets = |name: &str| -> Vec<TargetSet> {
        let is_half = name.starts_with("v_dual_");
        let rows = table::FORMS.from(if is_half { "v_dual_" } else { name });
        rows.take_while(|row| row.key == name || is_half && row.key.starts_with("v_dual_"))
            .filter(|row| row.key.split("::").any(|half| half == name))
            .map(|mut row| TargetSet::numbered(row.field()))
            .collect()
    };
    let mut all = sets(mnemonic);
    for (_, aliased, name) in aliases(mnemonic) {
        all.extend(sets(name).into_iter().map(|set| set.intersection(aliased)));
    }
    Processor::all().filter(|&processor| all.iter().any(|set| set.has(processor))).collect()
}
