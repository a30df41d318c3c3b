//! Macros and repeats: collecting a body, and running it.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::{Expansion, ExpansionKind, FileId, Finding, Origin};
use amdgpu_syntax::asm::Comments;
use foldhash::quality::FixedState;

use super::arguments::{Parameter, Reader, Substitution};
use super::source::MAX_LINE_BYTES;
use super::{Expander, Name, Run, SourceLine, Stop, Value, limits};
use crate::asm::directive::{Directive, Repeat};
use crate::asm::{Definition, DefinitionKind, rules};

/// After this many rounds, the cost of a whole repeat is foreseen from them.
const SAMPLE_ROUNDS: u64 = 16;

struct Macro {
    name: Arc<str>,
    parameters: Vec<Parameter>,
    /// Its lines are numbered from the `.macro` line.
    body: Vec<SourceLine>,
    /// The symbol that counts its calls, if it uses `\+`.
    counter: Option<Name>,
    fingerprint: u64,
}

/// A macro and its place, which an edit above it changes.
#[derive(Clone)]
pub struct Defined {
    definition: Arc<Macro>,
    pub file: FileId,
    pub line: u32,
}

impl PartialEq for Defined {
    fn eq(&self, other: &Self) -> bool {
        let identity = |it: &Self| (it.definition.fingerprint, it.file, it.line);
        identity(self) == identity(other)
    }
}

impl Defined {
    pub fn lines(&self) -> Range<u32> {
        self.line..self.line + 1 + self.definition.body.last().map_or(0, |last| last.number)
    }
}

/// The body of a macro or a repeat, while its end is awaited.
pub struct Collector {
    opening: SourceLine,
    body: Vec<SourceLine>,
    depth: u32,
}

impl Collector {
    fn is_macro(&self) -> bool {
        self.opening.parsed.directive == Some(Directive::Macro)
    }
}

impl Expander<'_> {
    pub(super) fn start_collecting(&mut self, source: &SourceLine) {
        self.collector = Some(Collector { opening: source.clone(), body: Vec::new(), depth: 0 });
    }

    pub(super) fn collect(&mut self, source: &SourceLine) -> Run {
        let Some(collector) = &mut self.collector else { return Ok(()) };
        let (opens, closes) = match (collector.is_macro(), source.parsed.leading_directive()) {
            (true, Some(Directive::Macro)) | (false, Some(Directive::Repeat(_))) => (true, false),
            (true, Some(Directive::EndMacro)) | (false, Some(Directive::EndRepeat)) => {
                (false, true)
            }
            _ => (false, false),
        };
        if !closes || collector.depth > 0 {
            collector.depth = collector.depth + u32::from(opens) - u32::from(closes);
            if !source.parsed.line.text().is_empty() {
                collector.body.push(source.clone());
            }
            return Ok(());
        }
        let Some(Collector { opening, body, .. }) = self.collector.take() else { return Ok(()) };
        if let Some(Directive::Repeat(kind)) = opening.parsed.directive {
            return self.repeat(&opening, kind, &body);
        }
        if let Err(message) = self.define(&opening, body, self.origin(source).line) {
            self.reject(&opening, &rules::MACRO, message);
            self.output.go_blind();
        }
        Ok(())
    }

    pub(super) fn abandon_collector(&mut self) {
        if let Some(collector) = self.collector.take() {
            let closing = if collector.is_macro() { ".endm" } else { ".endr" };
            self.reject(&collector.opening, &rules::DIRECTIVE, format!("this has no `{closing}`"));
            self.output.go_blind();
        }
    }

    fn define(
        &mut self,
        opening: &SourceLine,
        mut body: Vec<SourceLine>,
        last_line: u32,
    ) -> Result<(), String> {
        let mut reader = Reader::new(&opening.parsed.line);
        let token = reader.name()?;
        let (text, parameters) =
            (token.text(opening.parsed.line.statement()), reader.parameters()?);
        let (id, origin) = (self.caches.names.intern(text), self.piece(opening, token.span));
        if self.macros.get(id).is_some() {
            let message = format!("`{text}` is already a macro; `.purgem` removes the first");
            self.report(Finding::new(&rules::MACRO, origin, message));
            return Ok(());
        }
        let mut hasher = FixedState::default().build_hasher();
        parameters.hash(&mut hasher);
        for line in &mut body {
            line.number -= opening.number;
            let place = (line.number, line.indent, line.template, line.note);
            (line.parsed.line.text(), place).hash(&mut hasher);
        }
        let counts = body.iter().any(|line| line.parsed.line.text().contains("\\+"));
        let counter = counts.then(|| self.caches.names.intern(&format!("{text} calls")));
        if let Some(counter) = counter {
            self.symbols.set(counter, None);
        }
        let name = self.caches.names.text(id).clone();
        let kind = DefinitionKind::Macro { more_lines: last_line.saturating_sub(origin.line) };
        self.output.definitions.push(Definition { name: name.clone(), origin, kind });
        let definition = Macro { name, parameters, body, counter, fingerprint: hasher.finish() };
        let Origin { file, line, .. } = origin;
        self.macros.set(id, Some(Defined { definition: definition.into(), file, line }));
        Ok(())
    }

    pub(super) fn purge(&mut self, source: &SourceLine) {
        let Some(name) = self.sole_name(source) else { return };
        if self.macros.get(name).is_none() {
            let message = format!("`{}` is not a macro", self.caches.names.text(name));
            self.reject(source, &rules::MACRO, message);
        }
        self.macros.set(name, None);
    }

    pub(super) fn call(&mut self, source: &SourceLine, defined: &Defined) -> Run {
        let Macro { name, parameters, body, counter, .. } = &*defined.definition;
        if parameters.is_empty() && !source.parsed.line.tokens().is_empty() {
            self.reject(source, &rules::MACRO, "the macro takes no arguments");
        }
        let reader = Reader::new(&source.parsed.line);
        let Some(arguments) = self.arguments(source, reader, parameters) else { return Ok(()) };
        let round = counter.map_or(0, |counter| {
            let round = self.scope().value_of(counter).unwrap_or(0);
            self.symbols.set(counter, Some(Value::Number(round + 1)));
            round as u64
        });
        let call = self.origin(source);
        let lines = self.substitute(call, body, parameters, &arguments, Some(self.calls), round)?;
        self.calls += 1;
        let call = Expansion { kind: ExpansionKind::Macro(name.clone()), call };
        exited(self.run_nested(call, defined.file, defined.line, &lines))
    }

    fn arguments(
        &mut self,
        source: &SourceLine,
        reader: Reader<'_>,
        parameters: &[Parameter],
    ) -> Option<Vec<String>> {
        let (alternate, findings) = (self.mode.alternate_macros, self.output.findings.len());
        let mut evaluate = |text: &str| self.leading_number(source, text);
        let arguments = reader.arguments(parameters, alternate.then_some(&mut evaluate));
        match arguments {
            _ if self.output.findings.len() > findings => {}
            Ok(arguments) => return Some(arguments),
            Err(message) => self.reject(source, &rules::MACRO, message),
        }
        self.leave_gap();
        None
    }

    /// The value and length of the expression that starts a call's remaining text.
    fn leading_number(&mut self, source: &SourceLine, text: &str) -> Option<(i64, usize)> {
        const HEAD: &str = ".quad ";
        let id = self.caches.reader.lines.parse(&[&[HEAD, text].concat()])[0];
        let line = &self.caches.reader.lines[id].clone().line;
        let expression = line.first_operand().ok()?;
        let value = expression.evaluate(&mut self.scope());
        let value = value.map_err(|error| self.report_unevaluated(source, line.statement(), error));
        Some((value.ok()?, expression.span.end as usize - HEAD.len()))
    }

    fn repeat(&mut self, opening: &SourceLine, kind: Repeat, body: &[SourceLine]) -> Run {
        let Some((count, parameters, values)) = self.rounds(opening, kind) else {
            self.leave_gap();
            return Ok(());
        };
        let (call, spent) = (self.origin(opening), self.budget.spent);
        self.afford(count.saturating_mul(body.len() as u64 + 1), call)?;
        let calls = (kind != Repeat::Count).then_some(self.calls);
        exited((0..count).try_for_each(|round| {
            if round == SAMPLE_ROUNDS {
                let each = (self.budget.spent - spent) / SAMPLE_ROUNDS;
                self.afford(each.saturating_mul(count - round), call)?;
            }
            let arguments = values.get(round as usize..=round as usize).unwrap_or_default();
            let lines = self.substitute(call, body, &parameters, arguments, calls, round)?;
            let call = Expansion { kind: ExpansionKind::Repeat { round: round as u32 }, call };
            self.run_nested(call, self.context.file, self.context.shift, &lines)
        }))
    }

    /// How many there are, and the parameter with its value in each.
    fn rounds(
        &mut self,
        opening: &SourceLine,
        kind: Repeat,
    ) -> Option<(u64, Vec<Parameter>, Vec<String>)> {
        if kind == Repeat::Count {
            let count = u64::try_from(self.sole_number(opening)?);
            let complain = |_| self.reject(opening, &rules::DIRECTIVE, "the count is negative");
            return Some((count.map_err(complain).ok()?, Vec::new(), Vec::new()));
        }
        let mut reader = Reader::new(&opening.parsed.line);
        let name =
            reader.name().map_err(|why| self.reject(opening, &rules::DIRECTIVE, why)).ok()?;
        let mut values = self.arguments(opening, reader, &[])?;
        if kind == Repeat::Characters {
            values = values.concat().chars().map(String::from).collect();
        }
        let parameter = Parameter::named(name.text(opening.parsed.line.statement()));
        Some((values.len() as u64, vec![parameter], values))
    }

    fn substitute<'b>(
        &mut self,
        call: Origin,
        body: &'b [SourceLine],
        parameters: &[Parameter],
        arguments: &[String],
        calls: Option<u64>,
        round: u64,
    ) -> Result<Cow<'b, [SourceLine]>, Stop> {
        let alternate = self.mode.alternate_macros;
        let substitution = Substitution { parameters, arguments, calls, round, alternate };
        let mut changed = Vec::new();
        for (index, source) in body.iter().enumerate() {
            if !(source.parsed.has_backslash || alternate && !parameters.is_empty()) {
                continue;
            }
            let template = source.parsed.line.text();
            self.spend(limits::length_cost(template) * (1 + parameters.len() as u64 / 8), call)?;
            let text = substitution.apply(template);
            if text.len() > MAX_LINE_BYTES {
                return Err(limits::long_line(call));
            }
            if text != template {
                self.spend(limits::SUBSTITUTION_COST + limits::length_cost(&text), call)?;
                self.used_calls |= template.contains("\\@");
                changed.push((index, text));
            }
        }
        if changed.is_empty() {
            return Ok(Cow::Borrowed(body));
        }
        // An argument in quotes can bring a comment with it.
        let strip = |text| Comments::default().strip(text, |_| ()).code;
        let texts: Vec<_> = changed.iter().map(|(_, text)| strip(text)).collect();
        self.caches.reader.forget_if_full();
        let ids =
            self.caches.reader.lines.parse(&texts.iter().map(|text| &**text).collect::<Vec<_>>());
        let mut lines = body.to_vec();
        for ((index, _), id) in changed.iter().zip(ids) {
            let line = &mut lines[*index];
            let span = line.statement_span();
            let start = if span.start == span.end { line.indent } else { span.start };
            line.template = Some(amdgpu_program::Span { start, ..span });
            line.parsed = self.caches.reader.lines[id].clone();
        }
        Ok(Cow::Owned(lines))
    }
}

/// `.exitm` leaves only the innermost macro or repeat.
fn exited(result: Run) -> Run {
    if matches!(result, Err(Stop::Exit)) { Ok(()) } else { result }
}
