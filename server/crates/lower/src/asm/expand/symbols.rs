//! Symbols: assigning them, and their values in expressions.

use std::sync::Arc;

use amdgpu_isa::{Feature, Generation, Processor, Target};
use amdgpu_program::{Finding, Marks, Span};
use amdgpu_syntax::asm::{Cause, Expr, ExprKind, LineKind, Symbols, Unevaluated};
use smallvec::SmallVec;

use super::table::Journal;
use super::{Expander, Name, Names, Parsed, SourceLine, Table, limits};
use crate::Options;
use crate::asm::directive::Directive;
use crate::asm::{Definition, DefinitionKind, rules};

/// Bound one look-up through symbols that are defined by each other.
const MAX_DEFERRED_DEPTH: u32 = 32;
const MAX_DEFERRED_STEPS: u64 = 256;

#[derive(Clone, PartialEq)]
pub enum Value {
    Number(i64),
    /// Old assemblers define it and llvm-mc for HSA does not, so it has a value but `.ifdef` denies it.
    Implied(i64),
    Label,
    Deferred(Arc<Deferred>),
}

/// An expression with a name that had no value yet. It is evaluated where it is used.
pub struct Deferred {
    /// Its last operand is the expression.
    parsed: Arc<Parsed>,
    /// The symbols that did have a value keep that one.
    reads: Reads,
}

impl PartialEq for Deferred {
    fn eq(&self, other: &Self) -> bool {
        self.parsed.line.text() == other.parsed.line.text() && self.reads == other.reads
    }
}

impl Eq for Deferred {}

impl Deferred {
    /// The name that the expression is, if it is nothing more.
    pub fn alias(&self) -> Option<Name> {
        self.parsed.line.operands().ok()?.last()?.name()?;
        self.reads.first().map(|&(name, _)| name)
    }
}

pub type Reads = SmallVec<[(Name, Option<i64>); 4]>;

/// Looks symbols up, and notes which.
pub struct Scope<'a> {
    names: &'a mut Names,
    symbols: &'a mut Table<Value>,
    target: Option<Target>,
    pub reads: Reads,
    depth: u32,
    steps: u64,
    /// Of the budget for the whole expansion.
    spent: Option<&'a mut u64>,
}

impl<'a> Scope<'a> {
    pub fn new(
        names: &'a mut Names,
        symbols: &'a mut Table<Value>,
        target: Option<Target>,
    ) -> Self {
        Self { names, symbols, target, reads: Reads::new(), depth: 0, steps: 0, spent: None }
    }

    pub fn value_of(&mut self, name: Name) -> Option<i64> {
        match self.symbols.get(name)? {
            Value::Number(number) | Value::Implied(number) => Some(*number),
            Value::Label => None,
            deferred => {
                let deferred = deferred.clone();
                self.resolve(&deferred)
            }
        }
    }

    pub fn resolve(&mut self, value: &Value) -> Option<i64> {
        let deferred = match value {
            Value::Number(number) | Value::Implied(number) => return Some(*number),
            Value::Label => return None,
            Value::Deferred(deferred) => deferred,
        };
        let cost = 1 + limits::length_cost(deferred.parsed.line.text());
        self.steps = if self.depth == 0 { 0 } else { self.steps + cost };
        self.spent.iter_mut().for_each(|spent| **spent += cost);
        if self.depth == MAX_DEFERRED_DEPTH || self.steps >= MAX_DEFERRED_STEPS {
            return None;
        }
        let expression = deferred.parsed.line.operands().ok()?.pop()?;
        self.depth += 1;
        let value = expression.evaluate(&mut Captured { reads: &deferred.reads, scope: self });
        self.depth -= 1;
        value.ok()
    }
}

impl Symbols for Scope<'_> {
    fn value(&mut self, name: &str) -> Option<i64> {
        let name = self.names.intern(name);
        let value = self.value_of(name);
        note(&mut self.reads, name, value);
        value
    }

    /// As LLVM's `AMDGPUMCExpr` computes them.
    fn call(&mut self, name: &str, arguments: &[i64]) -> Option<i64> {
        let target = self.target?;
        match (name, arguments) {
            ("totalnumvgprs", &[agprs, vgprs])
                if agprs != 0 && target.has(Feature::Gfx90aInsts) =>
            {
                Some((vgprs.wrapping_add(3) & !3).wrapping_add(agprs))
            }
            ("totalnumvgprs", &[agprs, vgprs]) => Some(agprs.max(vgprs)),
            ("extrasgprs", &[vcc, flat_scratch, xnack]) => Some(match target.generation() {
                Generation::Gfx6 | Generation::Gfx7 if flat_scratch != 0 => 4,
                Generation::Gfx8 | Generation::Gfx9
                    if flat_scratch != 0 || target.has(Feature::ArchitectedFlatScratch) =>
                {
                    6
                }
                Generation::Gfx8 | Generation::Gfx9 if xnack != 0 => 4,
                _ => 2 * i64::from(vcc != 0),
            }),
            _ => None,
        }
    }
}

impl From<Scope<'_>> for Reads {
    fn from(scope: Scope<'_>) -> Self {
        scope.reads
    }
}

/// Looks at plain numbers without changing any table, so that threads can share them.
pub struct Glance<'a> {
    names: &'a Names,
    symbols: &'a Table<Value>,
    reads: Reads,
    /// Cleared if anything else is asked for.
    is_complete: &'a mut bool,
}

impl<'a> Glance<'a> {
    pub fn new(names: &'a Names, symbols: &'a Table<Value>, is_complete: &'a mut bool) -> Self {
        Self { names, symbols, reads: Reads::new(), is_complete }
    }
}

impl Symbols for Glance<'_> {
    fn value(&mut self, name: &str) -> Option<i64> {
        let name = self.names.find(name);
        let Some((name, Some(&Value::Number(value)))) = name.map(|it| (it, self.symbols.peek(it)))
        else {
            *self.is_complete = false;
            return None;
        };
        note(&mut self.reads, name, Some(value));
        Some(value)
    }

    fn call(&mut self, _name: &str, _arguments: &[i64]) -> Option<i64> {
        *self.is_complete = false;
        None
    }
}

impl From<Glance<'_>> for Reads {
    fn from(glance: Glance<'_>) -> Self {
        glance.reads
    }
}

/// A name is mostly repeated within a few, as in `v[a:a+3]`, and a repeat does no harm.
fn note(reads: &mut Reads, name: Name, value: Option<i64>) {
    if !reads.iter().rev().take(8).any(|&(known, _)| known == name) {
        reads.push((name, value));
    }
}

struct Captured<'a, 's> {
    reads: &'a Reads,
    scope: &'a mut Scope<'s>,
}

impl Symbols for Captured<'_, '_> {
    fn value(&mut self, name: &str) -> Option<i64> {
        let name = self.scope.names.intern(name);
        let captured = self.reads.iter().find(|(known, _)| *known == name);
        captured.and_then(|&(_, value)| value).or_else(|| self.scope.value_of(name))
    }

    fn call(&mut self, name: &str, arguments: &[i64]) -> Option<i64> {
        self.scope.call(name, arguments)
    }
}

/// The major, minor and stepping numbers, as in `gfx90a` and `gfx10-3-generic`.
fn version(processor: Processor) -> [i64; 3] {
    let digits = processor.name().trim_start_matches("gfx");
    let number = |text: &str, radix| i64::from_str_radix(text, radix).unwrap_or(0);
    if let Some(family) = digits.strip_suffix("-generic") {
        let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
        return [number(major, 10), number(minor, 10), 0];
    }
    let (major, rest) = digits.split_at(digits.len().saturating_sub(2));
    [number(major, 10), number(rest, 16) >> 4, number(rest, 16) & 15]
}

const VERSION_SYMBOLS: [[&str; 2]; 3] = [
    [".amdgcn.gfx_generation_number", ".option.machine_version_major"],
    [".amdgcn.gfx_generation_minor", ".option.machine_version_minor"],
    [".amdgcn.gfx_generation_stepping", ".option.machine_version_stepping"],
];

pub fn reads_version(journal: &Journal<Value>, names: &Names) -> bool {
    let mut versions = VERSION_SYMBOLS.as_flattened().iter().filter_map(|text| names.find(text));
    versions.any(|version| journal.reads.iter().any(|&(name, _)| name == version))
}

/// For `s_version`.
const MICROCODE_SYMBOLS: [(&str, i64); 7] = [
    ("UC_VERSION_GFX7", 0),
    ("UC_VERSION_GFX10", 4),
    ("UC_VERSION_GFX11", 6),
    ("UC_VERSION_GFX12", 9),
    ("UC_VERSION_W64_BIT", 0x2000),
    ("UC_VERSION_W32_BIT", 0x4000),
    ("UC_VERSION_MDP_BIT", 0x8000),
];

impl Expander<'_> {
    pub(super) fn predefine(&mut self, options: &Options) {
        let version = self.target.into_iter().flat_map(|target| version(target.processor));
        let version = VERSION_SYMBOLS.into_iter().zip(version);
        let version = version.flat_map(|([current, old], number)| {
            [(current, Value::Number(number)), (old, Value::Implied(number))]
        });
        let given = options.symbols.iter().map(|(name, value)| (name.as_str(), *value));
        let numbers = MICROCODE_SYMBOLS.into_iter().chain(given.clone());
        for (name, value) in numbers.map(|(name, it)| (name, Value::Number(it))).chain(version) {
            self.symbols.set(self.caches.names.intern(name), Some(value));
        }
        for name in Name::NEXT_FREE {
            self.symbols.set(name, Some(Value::Number(0)));
        }
        self.symbols.take_journal();
        given.for_each(|(name, value)| self.print(format_args!(".set {name}, {value}")));
    }

    pub(super) fn raise_register_counts(&mut self) {
        let counts = std::mem::take(&mut self.register_counts);
        for (name, count) in Name::NEXT_FREE.into_iter().zip(counts.map(i64::from)) {
            let is_lower = |value: &Value| matches!(value, Value::Number(old) if *old < count);
            if count > 0 && self.symbols.get(name).is_some_and(is_lower) {
                self.symbols.set(name, Some(Value::Number(count)));
            }
        }
    }

    pub(super) fn is_defined(&mut self, name: Name) -> bool {
        !matches!(self.symbols.get(name), None | Some(Value::Implied(_)))
    }

    pub(super) fn scope(&mut self) -> Scope<'_> {
        if self.register_counts != [0; 2] {
            self.raise_register_counts();
        }
        let scope = Scope::new(&mut self.caches.names, &mut self.symbols, self.target);
        Scope { spent: Some(&mut self.budget.spent), ..scope }
    }

    /// For `name = value`, `.set` and their like.
    pub(super) fn assign(&mut self, source: &SourceLine) {
        self.mode.marks |= Marks::AFTER_DIRECTIVE;
        let line = &source.parsed.line;
        let Some(operands) = self.operands(source) else { return };
        let (text, span, expression) = match (line.kind(), &operands[..]) {
            (LineKind::Assignment, [value]) => {
                (line.head(), Span { start: 0, end: line.head().len() as u32 }, value)
            }
            (
                LineKind::Directive,
                [Expr { kind: ExprKind::Name(name) | ExprKind::String(name), span }, value],
            ) => (*name, *span, value),
            _ => return self.reject(source, &rules::DIRECTIVE, "expected a name and one value"),
        };
        let (name, origin) = (self.caches.names.intern(text), self.piece(source, span));
        if source.parsed.directive == Some(Directive::Equivalent) && self.is_defined(name) {
            let message = format!("`{text}` is already defined");
            return self.report(Finding::new(&rules::REDEFINITION, origin, message));
        }
        let Some(value) = self.value_or_deferred(source, expression) else { return };
        let number = if let Value::Number(number) = value { Some(number) } else { None };
        self.print_assignment(source, span, number);
        self.symbols.set(name, Some(value));
        let (text, kind) = (self.caches.names.text(name), DefinitionKind::Symbol { value: number });
        self.output.assign(name, Definition { name: text.clone(), origin, kind });
    }

    /// Takes the last operand of the line.
    pub(super) fn value_or_deferred(&mut self, source: &SourceLine, last: &Expr) -> Option<Value> {
        let mut scope = self.scope();
        let (result, reads) = (last.evaluate(&mut scope), scope.reads);
        match result {
            Ok(number) => Some(Value::Number(number)),
            Err(Unevaluated { cause: Cause::Unknown, .. }) => {
                Some(Value::Deferred(Deferred { parsed: source.parsed.clone(), reads }.into()))
            }
            Err(error) => {
                self.report_unevaluated(source, source.parsed.line.statement(), error);
                None
            }
        }
    }

    /// A value that is needed at once.
    pub(super) fn number(&mut self, source: &SourceLine, expression: &Expr) -> Option<i64> {
        let result = expression.evaluate(&mut self.scope());
        let statement = source.parsed.line.statement();
        result.map_err(|error| self.report_unevaluated(source, statement, error)).ok()
    }

    pub(super) fn report_unevaluated(
        &mut self,
        source: &SourceLine,
        text: &str,
        error: Unevaluated,
    ) {
        let name = &text[error.span.start as usize..error.span.end as usize];
        let is_own_text = text == source.parsed.line.statement();
        let at = if is_own_text { self.piece(source, error.span) } else { self.origin(source) };
        if error.cause != Cause::Unknown {
            return self.report(Finding::new(&rules::STATEMENT, at, error.to_string()));
        }
        let symbol = self.caches.names.intern(name);
        let root = self.first_without_value(symbol);
        let root_text = self.caches.names.text(root).clone();
        let is_defined = &*root_text == "." || self.symbols.get(root).is_some();
        self.report(if is_defined {
            let message = format!(
                "`{name}` depends on an address or on itself, so the lines that need it are not checked"
            );
            Finding::new(&rules::UNEVALUATED, at, message)
        } else {
            let message = format!("`{root_text}` has no value here; define it above, or with `--defsym`");
            Finding::new(&rules::UNDEFINED_SYMBOL, at, message)
        });
    }

    /// Follows a symbol that waits for others to the one that is to blame.
    fn first_without_value(&mut self, mut name: Name) -> Name {
        for _ in 0..MAX_DEFERRED_DEPTH {
            let Some(Value::Deferred(deferred)) = self.symbols.get(name).cloned() else { break };
            let mut waiting = deferred.reads.iter().filter(|(_, value)| value.is_none());
            let Some(next) = waiting.find(|it| self.scope().value_of(it.0).is_none()) else {
                break;
            };
            name = next.0;
        }
        name
    }

    pub(super) fn sole_number(&mut self, source: &SourceLine) -> Option<i64> {
        let [expression] = &self.operands(source)?[..] else {
            self.reject(source, &rules::DIRECTIVE, "expected one expression");
            return None;
        };
        self.number(source, expression)
    }

    pub(super) fn sole_name(&mut self, source: &SourceLine) -> Option<Name> {
        match self.operands(source)?[..] {
            [Expr { kind: ExprKind::Name(name) | ExprKind::String(name), .. }] => {
                Some(self.caches.names.intern(name))
            }
            _ => {
                self.reject(source, &rules::DIRECTIVE, "expected one name");
                None
            }
        }
    }
}
