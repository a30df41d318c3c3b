//! Gives each virtual register of a function an index, a bank and a width.
//!
//! `%7` has index 7, so that equal lines share their instruction and an edit renumbers nothing.
//! Named registers, and numbers so high that the table would be mostly empty, come after the rest.

use std::sync::Arc;

use amdgpu_isa::{Bank, Target};
use amdgpu_program::{Finding, Value, VirtualRegister};
use foldhash::HashMap;

use super::body::Body;
use super::meaning::VirtualName;
use super::outline::Section;
use super::register::Kind;
use super::rules::INVALID;

/// The names of numbered registers, which all functions share.
#[derive(Default)]
pub struct Numerals(Vec<Arc<str>>);

impl Numerals {
    fn below(&mut self, end: usize) -> &[Arc<str>] {
        self.0.extend((self.0.len()..end).map(|number| number.to_string().into()));
        &self.0[..end]
    }
}

pub fn resolve(
    body: &mut Body<'_>,
    section: &Section,
    target: Target,
    numerals: &mut Numerals,
    findings: &mut Vec<Finding>,
) -> Vec<VirtualRegister> {
    let mentions = || body.with_virtuals.iter().flat_map(|(_, parsed)| &parsed.virtuals);
    let limit = 8 * (body.statements.len() + section.registers.len()) + 128;
    let dense = |name: &VirtualName| match *name {
        VirtualName::Number(number) => Some(number as usize).filter(|&number| number < limit),
        VirtualName::Word(_) => None,
    };
    let Some(numbered) = mentions().map(|m| dense(&m.name).map_or(0, |index| index + 1)).max()
    else {
        return Vec::new();
    };

    let mut kinds = vec![Kind::default(); numbered];
    let mut is_used = vec![false; numbered];
    let mut others: HashMap<&VirtualName, usize> = HashMap::default();
    let mut names = numerals.below(numbered).to_vec();
    for &(statement, parsed) in &body.with_virtuals {
        let mut operands = None;
        for mention in &parsed.virtuals {
            let index = dense(&mention.name).unwrap_or_else(|| {
                let index = *others.entry(&mention.name).or_insert_with(|| {
                    kinds.push(Kind::default());
                    is_used.push(true);
                    names.push(match &mention.name {
                        VirtualName::Number(number) => number.to_string().into(),
                        VirtualName::Word(word) => word.as_str().into(),
                    });
                    names.len() - 1
                });
                let instruction = &body.statements[statement].instruction;
                let operands = operands.get_or_insert_with(|| instruction.operands().to_vec());
                if let Value::Virtual { index: slot, .. } =
                    &mut operands[mention.operand as usize].value
                {
                    *slot = index as u32;
                }
                index
            });
            (kinds[index], is_used[index]) = (kinds[index].or(mention.kind), true);
        }
        if let Some(operands) = operands {
            let instruction = &mut body.statements[statement].instruction;
            *instruction = Arc::new(instruction.with_operands(operands.into()));
        }
    }

    let index = |name: &VirtualName| dense(name).or_else(|| others.get(name).copied());
    let mut classes = HashMap::default();
    for &(number, ref class, at) in &section.registers {
        let declared = *classes.entry(class).or_insert_with(|| Kind::of_class(class, target));
        if declared.is_none() {
            body.has_gap = true;
            findings.push(Finding::new(
                &INVALID,
                at,
                format!("`{class}` is not a register class or bank"),
            ));
        }
        if let Some(kind) =
            index(&VirtualName::Number(number)).and_then(|index| kinds.get_mut(index))
        {
            *kind = declared.unwrap_or_default().or(*kind);
        }
    }
    // A line that could not be read may have held the class.
    let lacks_class = !body.has_gap
        && kinds.iter().zip(is_used).any(|(kind, is_used)| is_used && kind.bits.is_none());
    for &(statement, parsed) in body.with_virtuals.iter().take_while(|_| lacks_class) {
        for mention in &parsed.virtuals {
            let Some(index) = index(&mention.name).filter(|&index| kinds[index].bits.is_none())
            else {
                continue;
            };
            kinds[index].bits = Some(32);
            let at = parsed.place(body.statements[statement].origin, mention.span);
            let message = format!("%{} has no register class or type", names[index]);
            findings.push(Finding::new(&INVALID, at, message));
        }
    }
    let register = |(name, kind): (Arc<str>, Kind)| {
        // Before banks are chosen, a value may be anywhere. Counting it as divergent is the safe side.
        let bank = kind.bank.unwrap_or(if kind.bits == Some(1) { Bank::Sgpr } else { Bank::Vgpr });
        VirtualRegister { name, bank, bits: kind.bits.unwrap_or(0).into() }
    };
    names.into_iter().zip(kinds).map(register).collect()
}
