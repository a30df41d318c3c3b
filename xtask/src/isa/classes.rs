//! Describes each of the assembler's operand classes by the sample operands that it accepts.

use std::collections::{BTreeMap, BTreeSet};

use super::dump::{Dump, Targets};
use super::rows;
use super::tables::Tables;

const WIDTHS: [u32; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

const NAMED_REGISTERS: &str = "vcc vcc_lo vcc_hi exec exec_lo exec_hi m0 null flat_scratch \
    flat_scratch_lo flat_scratch_hi xnack_mask xnack_mask_lo xnack_mask_hi tba tba_lo tba_hi tma \
    tma_lo tma_hi scc vccz execz lds_direct shared_base shared_limit private_base private_limit \
    pops_exiting_wave_id src_flat_scratch_base_lo src_flat_scratch_base_hi";

const OTHERS: [(&str, &[&str]); 15] = [
    ("optional", &[""]),
    ("half", &["v0.l"]),
    ("above127", &["v200", "v200.l", "v[200:201]"]),
    ("inline", &["1"]),
    ("negative", &["-1"]),
    ("literal", &["0x1234"]),
    ("wide", &["0x123456"]),
    ("float", &["1.0"]),
    ("symbol", &["label"]),
    ("off", &["off"]),
    ("neg", &["-v0", "-v[0:1]", "-v0.l", "-s0"]),
    ("sext", &["sext(v0)", "sext(v[0:1])", "sext(v0.l)"]),
    ("odd", &["v[1:2]", "v[1:3]", "v[1:4]", "v[1:5]", "v[1:6]", "v[1:7]", "v[1:8]", "v[1:9]"]),
    ("odd", &["v[1:10]", "v[1:11]", "v[1:12]", "v[1:16]", "v[1:32]"]),
    ("odd", &["a[1:2]", "a[1:3]", "a[1:4]", "a[1:5]", "a[1:8]", "a[1:16]", "a[1:32]"]),
];

/// A word of the table, and an operand that earns it.
fn plain_samples() -> Vec<(String, String)> {
    let tuples = ["v", "a", "s", "ttmp"].into_iter().flat_map(|bank| {
        WIDTHS.map(|width| (format!("{bank}{width}"), format!("{bank}[0:{}]", width - 1)))
    });
    let named = NAMED_REGISTERS.split(' ').map(|name| (name.into(), name.into()));
    let others = OTHERS
        .iter()
        .flat_map(|&(word, texts)| texts.iter().map(move |&text| (word.into(), text.into())));
    tuples.chain(named).chain(others).collect()
}

fn keywords() -> impl Iterator<Item = Vec<&'static str>> {
    rows(include_str!("../../isa/keywords.tsv"))
}

pub fn probes() -> Vec<String> {
    let plain = plain_samples().into_iter().map(|(_, text)| text);
    plain.chain(keywords().map(|keyword| keyword[1].into())).collect()
}

pub enum Class {
    /// Punctuation, the second mnemonic of a pair, or the channel of an attribute.
    Filler,
    /// One fixed spelling, such as the `vcc` of an `_e32` form, that is no operand of the opcode.
    Token(usize),
    Keyword {
        number: usize,
        roles: &'static str,
    },
    Value(usize),
}

/// Describes the classes in `classes.tsv`. Those that behave alike share a number.
pub fn describe(dump: &Dump, probes: &[String], tables: &mut Tables) -> BTreeMap<u16, Class> {
    let samples = plain_samples();
    let mut accepted: BTreeMap<u16, Vec<(Targets, BTreeSet<&str>)>> = BTreeMap::new();
    for probed in &dump.probed {
        let dialect = dump.dialects.values().find(|&targets| targets & probed.target != 0);
        let texts = probes.iter().zip(&probed.accepted).filter(|(_, accepted)| **accepted == 1);
        let entry = (dialect.copied().unwrap_or(0), texts.map(|(text, _)| text.as_str()).collect());
        accepted.entry(probed.class).or_default().push(entry);
    }
    accepted.iter().map(|(&class, texts)| (class, describe_one(texts, &samples, tables))).collect()
}

fn describe_one(
    dialects: &[(Targets, BTreeSet<&str>)],
    samples: &[(String, String)],
    tables: &mut Tables,
) -> Class {
    let anywhere: BTreeSet<&str> = dialects.iter().flat_map(|(_, texts)| texts).copied().collect();
    // To a class that takes labels any word is a label, and `a16` is also a register.
    let takes_any_word = anywhere.contains("label");
    let is_format = anywhere.contains("format:1");
    let keyword = keywords().find(|keyword| {
        let is_register = keyword[1] == "a16" && anywhere.contains("a[0:0]");
        anywhere.contains(keyword[1]) && (keyword[0] == "format" || !takes_any_word) && !is_register
    });

    let mut variants: BTreeMap<String, Targets> = BTreeMap::new();
    for (targets, texts) in dialects {
        let earned = samples.iter().filter(|(_, text)| texts.contains(text.as_str()));
        let mut words: Vec<&str> = earned.map(|(word, _)| word.as_str()).collect();
        words.dedup();
        words.retain(|&word| word != "off" || !takes_any_word);
        if let Some(keyword) = &keyword {
            // The parser of a buffer format supplies a default, and swallows the next operand too.
            let numbers = ["inline", "negative", "literal", "wide"];
            words.retain(|word| *word == "optional" || numbers.contains(word) && !is_format);
            words.extend(is_format.then_some("optional"));
            words.push(keyword[0]);
            // The cache policy of an atomic tells the opcode that returns from the one that does not.
            let returns = ["glc", "sc0"].iter().any(|text| anywhere.contains(text));
            words.extend((keyword[0] == "cache" && !returns).then_some("not_returning"));
        }
        *variants.entry(words.join(" ")).or_default() |= targets;
    }
    let is_token = anywhere.iter().all(|text| ["vcc", "vcc_lo", "m0", "off"].contains(text));
    let fields: Vec<String> = variants
        .into_iter()
        .map(|(words, targets)| format!("{}:{words}", tables.target_set(targets)))
        .collect();
    let number = tables.intern("classes", fields.join("\t"));
    match keyword {
        _ if anywhere.is_empty() => Class::Filler,
        Some(keyword) => Class::Keyword { number, roles: keyword[2] },
        None if is_token => Class::Token(number),
        None => Class::Value(number),
    }
}
