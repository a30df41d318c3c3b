//! Lowers an instruction's line once for each set of values that its symbols take.

use std::hash::BuildHasher;
use std::sync::Arc;

use amdgpu_isa::{Class, Target};
use amdgpu_program::{Finding, Instruction, Marks, Origin, Span, Statement};
use amdgpu_syntax::asm::Symbols;
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::symbols::Reads;
use super::{Event, Expander, Name, Note, Parsed, SourceLine, Value, is_listing_header, suggest};
use crate::asm::control::Control;
use crate::asm::instruction::{self, Rejection};
use crate::asm::rules;

const MAX_VARIANTS: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct Lowering {
    pub reads: Box<[(Name, Option<i64>)]>,
    /// After a rejection, what was probably meant.
    pub instruction: Option<Arc<Instruction>>,
    rejection: Option<Box<Rejection>>,
    pub control: Option<Control>,
}

impl Lowering {
    pub fn of(instruction: Arc<Instruction>) -> Self {
        let control = Control::of(&instruction);
        Self { instruction: Some(instruction), control, ..Self::default() }
    }

    /// The instruction, if it is valid and names no symbol.
    pub fn unconditional(&self) -> Option<&Arc<Instruction>> {
        self.instruction.as_ref().filter(|_| self.reads.is_empty() && self.rejection.is_none())
    }

    pub fn words(&self) -> usize {
        self.instruction.as_ref().map_or(0, |instruction| usize::from(instruction.size() / 4))
    }

    pub fn new(parsed: &Parsed, target: Target, mut scope: impl Symbols + Into<Reads>) -> Self {
        let result = match parsed.line.operation() {
            Ok(operation) => instruction::lower(&operation, target, &mut scope),
            Err(error) => Err(Rejection::new(&rules::STATEMENT, error.span, error.message)),
        };
        let (instruction, rejection) = match result {
            Ok(instruction) => (Some(instruction), None),
            Err(mut rejection) => {
                (rejection.instruction.take().map(|it| *it), Some(rejection.into()))
            }
        };
        Self {
            control: instruction.as_ref().and_then(Control::of),
            reads: Box::from(&scope.into()[..]),
            instruction: instruction.map(Arc::new),
            rejection,
        }
    }
}

/// The lowerings of a line after its first, by a hash of the line and the values.
#[derive(Default)]
pub struct Variants(HashMap<u64, (Arc<Parsed>, Arc<Lowering>)>);

impl Variants {
    fn remember(&mut self, key: u64, line: Arc<Parsed>, lowering: Arc<Lowering>) {
        if self.0.len() > MAX_VARIANTS {
            self.0.clear();
        }
        self.0.insert(key, (line, lowering));
    }
}

impl Expander<'_> {
    /// Forgets the lowerings whose symbols now have other numbers, so that they are redone ahead.
    pub(super) fn forget_stale_lowerings(&mut self) {
        let is_stale = |&(name, was): &(Name, _)| match self.symbols.peek(name) {
            Some(&Value::Number(now)) => was != Some(now),
            _ => false,
        };
        for parsed in self.caches.reader.lines.iter_mut().filter_map(Arc::get_mut) {
            if parsed.lowering.get().is_some_and(|known| known.reads.iter().any(is_stale)) {
                parsed.lowering.take();
            }
        }
    }

    pub(super) fn add_instruction(&mut self, source: &SourceLine) {
        let Some(target) = self.target else { return self.print_directive(source) };
        self.end_words();
        let parsed = &source.parsed;
        let first = parsed.lowering.get_or_init(|| Lowering::new(parsed, target, self.scope()));
        if first.reads.is_empty() {
            return self.add_lowered(source, first);
        }
        let mut scope = self.scope();
        let reads: Reads =
            first.reads.iter().map(|&(name, _)| (name, scope.value_of(name))).collect();
        if *reads == *first.reads {
            return self.add_lowered(source, first);
        }
        let key = FixedState::default().hash_one((Arc::as_ptr(parsed), &reads));
        let known = self.caches.variants.0.get(&key);
        let known = known.filter(|(line, it)| Arc::ptr_eq(line, parsed) && *it.reads == *reads);
        let variant = known.map(|(_, lowering)| lowering.clone()).unwrap_or_else(|| {
            let lowering = Arc::new(Lowering::new(parsed, target, self.scope()));
            self.caches.variants.remember(key, parsed.clone(), lowering.clone());
            lowering
        });
        self.add_lowered(source, &variant);
    }

    fn add_lowered(&mut self, source: &SourceLine, lowering: &Lowering) {
        if let Some(rejection) = &lowering.rejection {
            if is_listing_header(source.parsed.line.text()) {
                return;
            }
            let at = self.piece(source, rejection.span);
            let finding = Finding::new(rejection.rule, at, &rejection.message);
            self.report(match &rejection.replacement {
                Some(text) => suggest(finding, source, text),
                None => finding,
            });
        }
        self.print_instruction(source, lowering);
        let Some(instruction) = lowering.instruction.clone() else { return self.leave_gap() };
        for &(name, value) in &lowering.reads {
            if value.is_none() && lowering.rejection.is_none() {
                self.add_reference(source, name);
            }
        }
        let mut control = lowering.control;
        if let Note::Address { address, low_half } = source.note {
            self.output.listed.push(self.output.statements.len(), address);
            let encoded_words = low_half.filter(|_| instruction.is(Class::SOPP | Class::SOPK));
            control = control.map(|control| control.listed(encoded_words));
        }
        self.add_written(instruction, control, self.origin(source));
    }

    /// The assembler counts the registers of an instruction, but not those of words.
    #[inline]
    pub(super) fn add_written(
        &mut self,
        instruction: Arc<Instruction>,
        control: Option<Control>,
        origin: Origin,
    ) {
        let [sgprs, vgprs, _] = instruction.extent();
        for (all, count) in self.register_counts.iter_mut().zip([vgprs, sgprs]) {
            *all = count.max(*all);
        }
        self.add_statement(instruction, control, origin);
    }

    #[inline]
    pub(super) fn add_statement(
        &mut self,
        instruction: Arc<Instruction>,
        control: Option<Control>,
        origin: Origin,
    ) {
        if let Some(control) = control {
            self.output.controls.push((self.output.statements.len() as u32, control));
        }
        let marks = self.mode.marks;
        self.mode.marks &= Marks::INLINE_ASSEMBLY;
        self.output.statements.push(Statement { instruction, origin, marks });
    }

    fn add_reference(&mut self, source: &SourceLine, name: Name) {
        let written = self.caches.names.text(name).clone();
        let line = &source.parsed.line;
        let start = line.statement().rfind(&*written).unwrap_or(0) as u32;
        let text = written.split('@').next().unwrap_or_default();
        let is_relocated = text.len() < written.len();
        let name = if is_relocated { self.caches.names.intern(text) } else { name };
        let origin = self.piece(source, Span { start, end: start + text.len() as u32 });
        self.output.push(Event::Reference { name, origin, is_relocated });
    }
}
