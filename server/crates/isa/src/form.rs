//! The ways to write a mnemonic in assembly, in the order in which the assembler tries them.

use std::sync::OnceLock;

use crate::table::{self, Decoded, number};
use crate::target::TargetSet;
use crate::{Opcode, Processor, Slot, Target};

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
    target: Target,
    opcode: (&'static str, OnceLock<Opcode>),
    slots: (&'static str, OnceLock<&'static [Slot]>),
}

impl Form {
    /// Takes a mnemonic or an alias, in lower case and without a suffix. Empty if the target lacks it.
    pub fn all(mnemonic: &str, target: Target) -> &'static [Self] {
        static KNOWN: [Decoded<&str, &[Form]>; 2 * Processor::COUNT] =
            [const { Decoded::new() }; _];
        let known = &KNOWN[target.index()];
        known.get(mnemonic).unwrap_or_else(|| {
            let alias = aliases(mnemonic).find(|(_, set, _)| set.contains(target));
            let forms = Self::decode(alias.map_or(mnemonic, |(.., name)| name), target);
            match forms.first() {
                Some(first) => known.insert(alias.map_or(first.mnemonic, |it| it.0), forms.leak()),
                None => &[],
            }
        })
    }

    fn decode(mnemonic: &str, target: Target) -> Vec<Self> {
        let forms = table::FORMS.rows(mnemonic).filter_map(|mut row| {
            TargetSet::numbered(row.field()).contains(target).then_some(())?;
            Some(Self {
                mnemonic: row.key,
                variant: Variant::from_name(row.field())?,
                opcode: (row.field(), OnceLock::new()),
                size: number(row.field()),
                slots: (row.field(), OnceLock::new()),
                target,
            })
        });
        forms.collect()
    }

    pub fn opcode(&self) -> Opcode {
        *self.opcode.1.get_or_init(|| {
            Opcode::from_mir_name(self.opcode.0, self.target.processor)
                .expect("the generator writes every opcode that a form names")
        })
    }

    /// What is written after the mnemonic, in order. A pair has those of X, then those of Y.
    pub fn slots(&self) -> &'static [Slot] {
        self.slots.1.get_or_init(|| Slot::list(self.slots.0, self.target))
    }
}

fn aliases(alias: &str) -> impl Iterator<Item = (&'static str, TargetSet, &'static str)> {
    let rows = table::ALIASES.rows(alias);
    rows.map(|mut row| (row.key, TargetSet::numbered(row.field()), row.field()))
}

/// The mnemonics of a target, or of all targets, in alphabetical order and without aliases.
pub fn mnemonics(target: Option<Target>) -> Vec<&'static str> {
    let rows = table::FORMS.all().filter_map(|mut row| {
        let set = TargetSet::numbered(row.field());
        target.is_none_or(|target| set.contains(target)).then_some(row.key)
    });
    let mut names: Vec<&str> = rows.flat_map(|key| key.split("::")).collect();
    names.sort_unstable();
    names.dedup();
    names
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
