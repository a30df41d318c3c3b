//! Spells instructions as the file does: its letter case, its gap after the mnemonic, and its way of
//! writing waits.

use std::sync::PoisonError;

use amdgpu_program::{Function, Instruction, Language};
use itertools::Itertools;

use super::{Speller, count, is_wait};
use crate::text::parse_integer;

/// How many of a file's waits decide its style.
const SAMPLE: usize = 64;

#[derive(Clone)]
pub struct WaitStyle {
    /// Between two fields, such as ` & `.
    separator: String,
    /// A wait written as a number, if all are.
    number: Option<String>,
}

impl Speller<'_> {
    /// A new instruction that goes next to the statement `near`.
    pub(super) fn print_new(&self, function: &Function, near: usize, new: &Instruction) -> String {
        let neighbour = self.written(function.statements[near].origin);
        // Half of a split instruction keeps the names of its registers.
        let is_alike = !is_wait(new) && !super::is_nop(new) && self.can_rewrite(function, near);
        let written = [(function.instruction(near), neighbour)];
        let text = print(function, new, &written[..usize::from(is_alike)]);
        if function.language == Language::Mir {
            return text;
        }
        let (mnemonic, _, operands) = split(&text);
        let Some(fields) = fields(operands).filter(|_| is_wait(new)) else {
            return dress(mnemonic, operands, neighbour);
        };
        let style = self.wait_style(new);
        let operands = match (&style.number, count(new).and_then(|count| count.immediate())) {
            (Some(number), Some(value)) => format_like(number, value),
            _ => fields.join(&style.separator),
        };
        dress(mnemonic, &operands, neighbour)
    }

    /// What the statement `at` becomes, in as much of its own text as still holds.
    pub(super) fn print_changed(
        &self,
        function: &Function,
        at: usize,
        new: &Instruction,
        absorbed: impl Iterator<Item = usize>,
    ) -> String {
        let statements = std::iter::once(at).chain(absorbed).map(|at| &function.statements[at]);
        let sources =
            statements.map(|old| (&*old.instruction, self.written(old.origin))).collect_vec();
        let (old, text) = sources[0];
        if let Some(text) = with_new_number(old, text, new)
            .or_else(|| self.with_new_fields(function, old, text, new))
        {
            return text;
        }
        let printed = print(function, new, &sources);
        let (mnemonic, _, operands) = split(&printed);
        match function.language {
            Language::Assembly => dress(mnemonic, operands, text),
            Language::Mir => printed,
        }
    }

    /// Changes only the fields of a wait that differ, so that their order and symbols survive.
    fn with_new_fields(
        &self,
        function: &Function,
        old: &Instruction,
        text: &str,
        new: &Instruction,
    ) -> Option<String> {
        if old.opcode() != new.opcode() || !is_wait(new) || function.language == Language::Mir {
            return None;
        }
        let (mnemonic, gap, operands) = split(text);
        let [before, after] = [old, new].map(|wait| print(function, wait, &[]));
        let (written, before, after) =
            (fields(operands)?, fields(split(&before).2)?, fields(split(&after).2)?);
        let find = |fields: &[&'_ str], like: &str| {
            fields.iter().position(|field| name(field) == name(like))
        };
        let kept = written.iter().filter_map(|&field| {
            let was = find(&before, field).map(|at| before[at]);
            let is = find(&after, field).map(|at| after[at]);
            if was == is { Some(field) } else { is }
        });
        let added = after.iter().copied().filter(|field| find(&written, field).is_none());
        let separator =
            separator(operands).map_or_else(|| self.wait_style(new).separator, str::to_owned);
        Some(format!("{mnemonic}{gap}{}", kept.chain(added).join(&separator)))
    }

    fn wait_style(&self, like: &Instruction) -> WaitStyle {
        let learn = || {
            let statements =
                self.snapshot.functions().iter().flat_map(|function| &function.statements);
            let waits =
                statements.filter(|statement| statement.instruction.opcode() == like.opcode());
            let texts =
                waits.take(SAMPLE).map(|statement| self.written(statement.origin)).collect_vec();
            let operands = texts.iter().map(|text| split(text).2).collect_vec();
            // Authors who name their counters still write `s_waitcnt 0`.
            let all_numbers = operands.iter().all(|text| parse_integer(text).is_some());
            let number = operands.iter().find(|text| all_numbers && parse_integer(text) != Some(0));
            WaitStyle {
                separator: operands
                    .iter()
                    .find_map(|text| separator(text))
                    .unwrap_or(" ")
                    .to_owned(),
                number: number.map(|text| text.to_string()),
            }
        };
        let mut styles = self.wait_styles.lock().unwrap_or_else(PoisonError::into_inner);
        styles.entry(like.opcode()).or_insert_with(learn).clone()
    }
}

fn print(function: &Function, new: &Instruction, written: &[(&Instruction, &str)]) -> String {
    match function.language {
        Language::Assembly => amdgpu_lower::asm::print::instruction(new, function.target, written),
        Language::Mir => amdgpu_lower::mir::print::instruction(new, function, written),
    }
}

/// The mnemonic, the blanks after it, and the operands.
pub fn split(text: &str) -> (&str, &str, &str) {
    let (mnemonic, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    let (gap, operands) = rest.split_at(rest.len() - rest.trim_start().len());
    (mnemonic, gap, operands)
}

/// Joins a mnemonic and its operands in the manner of `model`.
fn dress(mnemonic: &str, operands: &str, model: &str) -> String {
    let (their_mnemonic, their_gap, _) = split(model);
    let is_upper = their_mnemonic.starts_with(|c: char| c.is_ascii_uppercase());
    let mnemonic = if is_upper { &mnemonic.to_ascii_uppercase() } else { mnemonic };
    let column = their_mnemonic.len() + their_gap.len();
    match their_gap {
        _ if operands.is_empty() => mnemonic.to_owned(),
        "" | " " => [mnemonic, " ", operands].concat(),
        _ if their_gap.contains('\t') => format!("{mnemonic}\t{operands}"),
        _ => format!("{mnemonic:width$} {operands}", width = column - 1),
    }
}

/// The text with one number changed, if that is all that differs.
fn with_new_number(old: &Instruction, text: &str, new: &Instruction) -> Option<String> {
    if old.opcode() != new.opcode() || old.operands().len() != new.operands().len() {
        return None;
    }
    let pairs = old.operands().iter().zip(new.operands());
    let differing = pairs.filter(|(was, is)| (was.value, was.access) != (is.value, is.access));
    let (was, is) = differing.exactly_one().ok()?;
    let span = was.span.get().start as usize..was.span.get().end as usize;
    let number =
        text.get(span.clone()).filter(|number| parse_integer(number) == was.immediate())?;
    let number = format_like(number, was.immediate().and(is.immediate())?);
    Some([&text[..span.start], &number, &text[span.end..]].concat())
}

const SEPARATORS: [char; 4] = [' ', '\t', '&', ','];

/// The fields of `vmcnt(N + 1) & lgkmcnt(0)`. `None` for any other form.
pub fn fields(operands: &str) -> Option<Vec<&str>> {
    let (mut fields, mut rest) = (Vec::new(), operands);
    while !rest.is_empty() {
        let mut depth = 0;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ')' && depth == 0
        })?;
        fields.push(&rest[..=end]);
        rest = rest[end + 1..].trim_start_matches(SEPARATORS);
    }
    let is_named = |field: &&str| {
        !name(field).is_empty() && name(field).chars().all(|c| c.is_ascii_alphabetic() || c == '_')
    };
    (!fields.is_empty() && fields.iter().all(is_named)).then_some(fields)
}

fn name(field: &str) -> &str {
    field.split('(').next().unwrap_or("").trim_end().trim_end_matches("_sat")
}

fn separator(operands: &str) -> Option<&str> {
    let [first, _, ..] = fields(operands)?[..] else { return None };
    let rest = &operands[first.len()..];
    Some(&rest[..rest.len() - rest.trim_start_matches(SEPARATORS).len()])
        .filter(|gap| !gap.is_empty())
}

/// A number in the base and letter case of `model`.
pub fn format_like(model: &str, value: i64) -> String {
    let (sign, size) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
    match model.split_once(['x', 'X']) {
        Some((_, digits)) if digits.contains(char::is_uppercase) => format!("{sign}0x{size:X}"),
        Some(_) => format!("{sign}0x{size:x}"),
        None => value.to_string(),
    }
}
