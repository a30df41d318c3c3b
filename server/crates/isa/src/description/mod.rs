//! One sentence for each mnemonic, composed from its operation, types and suffixes.
//!
//! These are for people to read. Nothing that is analysed depends on them.

mod families;
mod memory;

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Variant, mnemonics, table};

static OPERATIONS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let rows = include_str!("operations.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.flat_map(|(keys, text)| keys.split(' ').map(move |key| (key, text))).collect()
});

/// A mnemonic's words, with the types set apart.
struct Name<'a> {
    words: Vec<&'a str>,
    types: Vec<&'a str>,
}

/// Such as `signed 16-bit integer` for `i16`.
fn type_name(word: &str) -> Option<String> {
    let (kind, bits) = word.split_at(word.find(|it: char| it.is_ascii_digit())?);
    Some(match (kind, bits.parse::<u16>().ok()) {
        _ if word == "f8f6f4" => "8-, 6- or 4-bit float".to_owned(),
        ("b", Some(bits)) => format!("{bits}-bit value"),
        ("i", Some(bits)) => format!("signed {bits}-bit integer"),
        ("u", Some(bits)) => format!("unsigned {bits}-bit integer"),
        ("iu", Some(bits)) => format!("signed or unsigned {bits}-bit integer"),
        ("f", Some(bits)) => format!("{bits}-bit float"),
        ("bf" | "fp" | "xf", Some(_)) => format!("{} float", word.to_uppercase()),
        _ => return None,
    })
}

fn one(word: &str) -> Option<String> {
    let name = type_name(word)?;
    let article = if name.starts_with(['u', '8', 'F', 'X']) { "an" } else { "a" };
    Some(format!("{article} {name}"))
}

fn many(word: &str) -> Option<String> {
    Some(type_name(word)? + "s")
}

impl<'a> Name<'a> {
    fn new(mnemonic: &'a str) -> Self {
        let (types, words) = mnemonic.split('_').partition(|word| type_name(word).is_some());
        Self { words, types }
    }

    fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// The sentence that `operations.tsv` has for a key.
    fn listed(&self, key: &str) -> Option<String> {
        let text = *OPERATIONS.get(key)?;
        let (Some(first), Some(last)) = (self.types.first(), self.types.last()) else {
            return Some(text.to_owned());
        };
        let text = text.replace("{one}", &one(last)?).replace("{many}", &many(last)?);
        Some(text.replace("{result}", &one(first)?))
    }

    fn arithmetic(&self) -> Option<String> {
        let operation = |words: &[&str]| {
            let key = words.join("_");
            self.listed(&format!("v_{key}")).or_else(|| self.listed(&key))
        };
        match self.words[1..] {
            ["pk", ref rest @ ..] => Some(operation(rest)? + " Does so for both halves of a pair."),
            ["dual", ref rest @ ..] => Some(operation(rest)? + " One half of a VOPD pair."),
            ["s", ref rest @ ..] => Some(operation(rest)? + " Reads and writes SGPRs."),
            ["cmp" | "cmpx" | "cmps" | "cmpsx" | "cmpk", _] => families::comparison(self),
            ["cvt", ..] => {
                self.listed(&self.words[1..].join("_")).or_else(|| families::conversion(self))
            }
            ["mfma" | "smfmac" | "wmma" | "swmmac", ..] if !self.has("ld") => {
                families::matrix(self)
            }
            ["load" | "store" | "atomic" | "scratch" | "buffer", ..] if !self.has("prefetch") => {
                memory::describe(self)
            }
            ref words => self.listed(&words.join("_")),
        }
    }
}

/// Takes a mnemonic or an alias of any target, in lower case, with or without an encoding's suffix.
pub fn describe(mnemonic: &str) -> Option<String> {
    let mut mnemonic = Variant::split(mnemonic).0;
    if mnemonics(None).binary_search(&mnemonic).is_err() {
        mnemonic = table::ALIASES.row(mnemonic)?.fields().last()?;
    }
    let name = Name::new(mnemonic);
    name.listed(mnemonic).or_else(|| name.listed(&name.words.join("_"))).or_else(|| {
        match *name.words.first()? {
            "s" | "v" => name.arithmetic(),
            "image" if !name.has("atomic") => families::image(&name),
            _ => memory::describe(&name),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Processor, mnemonic_aliases};

    #[test]
    fn every_mnemonic_and_alias_has_a_whole_sentence() {
        let targets = ["gfx700", "gfx942", "gfx1100", "gfx1250"].map(Processor::from_name);
        let aliases = targets.into_iter().flat_map(|it| mnemonic_aliases(it.unwrap().into()));
        let names = mnemonics(None).iter().copied().chain(aliases.map(|(alias, _)| alias));
        let is_whole = |text: String| text.ends_with('.') && !text.contains('{');
        let missing = Vec::from_iter(names.filter(|name| !describe(name).is_some_and(is_whole)));
        assert_eq!(missing, [""; 0]);
        assert_eq!(describe("v_add_f33"), None);
    }

    #[test]
    fn sentences_say_what_the_words_of_the_mnemonic_mean() {
        let cases = [
            ("v_add_f32_e64", "Adds two 32-bit floats."),
            (
                "v_mad_u32_u24",
                "Multiplies two unsigned 24-bit integers, and adds an unsigned 32-bit integer.",
            ),
            ("v_pk_mul_f16", "Multiplies two 16-bit floats. Does so for both halves of a pair."),
            ("s_andn2_saveexec_b64", "Saves EXEC, then sets it to `src & ~exec`."),
            (
                "v_cmpx_nlt_f64",
                "Compares two 64-bit floats for `!(a < b)`, and writes the lane mask to EXEC.",
            ),
            (
                "s_cmpk_lg_u32",
                "Compares an unsigned 32-bit integer with a 16-bit constant for `a != b`, and sets SCC.",
            ),
            ("v_cvt_pk_fp8_f32", "Converts two 32-bit floats to FP8 floats."),
            (
                "v_mfma_f32_32x32x8f16",
                "Multiplies a 32×8 by an 8×32 matrix of 16-bit floats, and adds a matrix of 32-bit floats.",
            ),
            (
                "global_load_sbyte_d16_hi",
                "Loads a signed byte from global memory, into the high half of a VGPR.",
            ),
            ("s_buffer_load_dwordx4", "Loads 128 bits from a buffer, through the scalar cache."),
            (
                "ds_write2st64_b64",
                "Stores 64 bits to LDS, at each of two addresses, whose offsets count 64 elements.",
            ),
            (
                "ds_max_rtn_f32",
                "Atomically keeps the larger of two 32-bit floats in LDS, and returns the old value.",
            ),
            (
                "buffer_atomic_umin_x2",
                "Atomically keeps the smaller of two unsigned 64-bit integers in a buffer.",
            ),
            (
                "image_sample_c_lz_o",
                "Samples an image, with a depth comparison, at mip level 0, with a texel offset.",
            ),
        ];
        for (mnemonic, sentence) in cases {
            assert_eq!(describe(mnemonic).unwrap(), sentence);
        }
    }
}
