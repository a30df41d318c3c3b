//! Gives each virtual register of a function an index, a bank and a width.
//!
//! `%7` has index 7, so that equal lines share their instruction and an edit renumbers nothing.
//! Named registers, and numbers so high that the table would be mostly empty, come after the rest.

use std::sync::Arc;

use amdgpu_isa::{Bank, Target};
use amdgpu_program::{
    Access, Finding, Operand, Origin, Span, Statement, Value, VirtualRegister, VirtualRegisters,
};
use foldhash::HashMap;

use super::body::Body;
use super::meaning::{Meaning, Mention};
use super::outline::Section;
use super::register::Kind;
use super::rules::INVALID;

#[derive(Default)]
pub struct Table {
    /// What is known of each register that is mentioned.
    kinds: Vec<Option<Kind>>,
    /// Lower numbers are their own index.
    limit: usize,
    /// How many indices those take.
    numbered: usize,
    /// Those of [`Body::with_virtuals`] that mention the rest.
    with_names: Vec<usize>,
    /// The names of the rest in order, and the index of each.
    names: Vec<Arc<String>>,
    indices: HashMap<Arc<String>, usize>,
}

fn mentions(meaning: &Meaning) -> &[Mention] {
    meaning.parsed.as_ref().map_or(&[], |parsed| &parsed.virtuals)
}

impl Table {
    pub fn of_numbered(body: &Body<'_>, section: &Section) -> Self {
        let limit = 8 * (body.count + section.registers.len()) + 128;
        let mut table = Self { limit, ..Self::default() };
        for (index, (_, meaning)) in body.with_virtuals.iter().enumerate() {
            if !table.add_numbered(mentions(meaning)) {
                table.with_names.push(index);
            }
        }
        Self { numbered: table.kinds.len(), ..table }
    }

    pub fn resolve(
        mut self,
        body: &Body<'_>,
        statements: &mut [Statement],
        section: &Section,
        target: Target,
        findings: &mut Vec<Finding>,
    ) -> VirtualRegisters {
        if body.with_virtuals.is_empty() {
            return VirtualRegisters::default();
        }
        for index in std::mem::take(&mut self.with_names) {
            let (statement, meaning) = body.with_virtuals[index];
            self.add_named(&mut statements[statement], meaning);
        }
        let has_gap = !self.declare(section, target, findings) || body.has_gap;
        // A line that could not be read may have held the class.
        if !has_gap && self.kinds.iter().flatten().any(|kind| kind.bits.is_none()) {
            for &(statement, _) in &body.with_virtuals {
                self.report_classless(&statements[statement], findings);
            }
        }
        let register = |(index, kind): (usize, &Option<Kind>)| {
            let Kind { bank, bits } = kind.unwrap_or_default();
            let bits = bits.map_or(0, |bits| bits.get().into());
            // Before banks are chosen, a value may be anywhere. Counting it as divergent is the safe side.
            let bank = bank.unwrap_or(if bits == 1 { Bank::Sgpr } else { Bank::Vgpr });
            VirtualRegister { name: self.name(index).cloned(), bank, bits }
        };
        let is_read = |operand: &Operand| {
            operand.access & (Access::READ | Access::UNDEF) == Access::READ
                && matches!(operand.value, Value::Virtual { .. })
        };
        let hold_values = statements.iter().flat_map(|it| it.instruction.operands()).any(is_read);
        VirtualRegisters::new(self.kinds.iter().enumerate().map(register).collect(), hold_values)
    }

    fn name(&self, index: usize) -> Option<&Arc<String>> {
        self.names.get(index.checked_sub(self.numbered)?)
    }

    fn add(&mut self, index: usize, kind: Kind) {
        if index >= self.kinds.len() {
            self.kinds.resize(index + 1, None);
        }
        self.kinds[index] = Some(self.kinds[index].unwrap_or_default().or(kind));
    }

    /// Whether that was all of them.
    fn add_numbered(&mut self, mentions: &[Mention]) -> bool {
        let mut is_all = true;
        for mention in mentions {
            match mention.number as usize {
                number if number < self.limit => self.add(number, mention.kind),
                _ => is_all = false,
            }
        }
        is_all
    }

    /// Also puts their indices into the instruction.
    fn add_named(&mut self, statement: &mut Statement, meaning: &Meaning) {
        let mut words = meaning.details.iter().flat_map(|details| &details.names);
        let mut operands = statement.instruction.operands().to_vec();
        let slots = operands.iter_mut().filter_map(|operand| match &mut operand.value {
            Value::Virtual { index, .. } => Some(index),
            _ => None,
        });
        for (slot, mention) in slots.zip(mentions(meaning)) {
            let name = match mention.number {
                Mention::NAMED => words.next().cloned().unwrap_or_default(),
                number if number as usize >= self.limit => number.to_string().into(),
                _ => continue,
            };
            let index = *self.indices.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.kinds.len()
            });
            self.add(index, mention.kind);
            *slot = index as u32;
        }
        statement.instruction = Arc::new(statement.instruction.with_operands(operands.into()));
    }

    /// Applies `registers:`. Returns whether every class there is known.
    fn declare(&mut self, section: &Section, target: Target, findings: &mut Vec<Finding>) -> bool {
        let (mut classes, before) = (HashMap::default(), findings.len());
        for &(number, ref class, at) in &section.registers {
            let declared = *classes.entry(class).or_insert_with(|| Kind::of_class(class, target));
            if declared.is_none() {
                let message = format!("`{class}` is not a register class or bank");
                findings.push(Finding::new(&INVALID, at, message));
            }
            let index = match number as usize {
                number if number < self.limit => Some(number).filter(|&it| it < self.numbered),
                _ => self.indices.get(&number.to_string()).copied(),
            };
            if let Some((index, declared)) = index.zip(declared) {
                let kind = declared.or(self.kinds[index].unwrap_or_default());
                // One that is never mentioned cannot lack a class.
                if self.kinds[index].is_some() || kind.bits.is_some() {
                    self.kinds[index] = Some(kind);
                }
            }
        }
        findings.len() == before
    }

    fn report_classless(&mut self, statement: &Statement, findings: &mut Vec<Finding>) {
        for operand in statement.instruction.operands() {
            let Value::Virtual { index, .. } = operand.value else { continue };
            let kind = self.kinds[index as usize].get_or_insert_default();
            if kind.bits.is_some() {
                continue;
            }
            kind.bits = Some(Kind::width(32));
            let name = self.name(index as usize).map_or(index.to_string(), |it| it.to_string());
            let start = statement.origin.span.start + operand.span.get().start;
            let span = Span { start, end: start + 1 + name.len() as u32 };
            let message = format!("%{name} has no register class or type");
            findings.push(Finding::new(&INVALID, Origin { span, ..statement.origin }, message));
        }
    }
}
