//! Runs the assembler's language as llvm-mc does: symbols, conditions, macros and includes.

mod ahead;
mod arguments;
mod conditions;
mod continued;
mod data;
mod declarations;
mod includes;
mod instructions;
mod kept;
mod known;
mod limits;
mod macros;
mod output;
mod printing;
mod recall;
mod segments;
mod source;
mod symbols;
mod table;
mod window;
mod words;

use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{
    Cancel, Cancelled, Edit, Expansion as Call, ExpansionId, ExpansionKind, FileId, Finding, Fix,
    Marks, Origin, Rule, Safety, Span,
};
use amdgpu_syntax::asm::{Expr, LineKind};

use super::directive::{Directive, directives};
use super::{Definition, DefinitionKind, rules};
use crate::suggest::closest;
use crate::text::Text;
use crate::{Files, Options};
use conditions::Condition;
use data::Sections;
use declarations::OpenBlock;
use includes::Includes;
pub use kept::Stretch;
use limits::Budget;
use macros::{Collector, Defined};
pub use output::{Attribute, Declaration, Event, Field, LabelKind, Output, origins_mut};
pub use segments::{Expansion, Finished};
pub use source::Note;
use source::{Parsed, SourceLine};
pub use symbols::{Scope, Value};
pub use table::{Name, Names, Table};

/// What stays right whatever is edited.
#[derive(Default)]
pub struct Caches {
    pub names: Names,
    reader: window::Reader,
    variants: instructions::Variants,
    decodings: words::Decodings,
    files: includes::ParsedFiles,
}

impl Caches {
    fn forget_lowerings(&mut self) {
        let Self { names, reader, .. } = std::mem::take(self);
        *self = Self { names, reader, ..Self::default() };
        for parsed in self.reader.lines.iter_mut() {
            match Arc::get_mut(parsed) {
                Some(parsed) => drop(parsed.lowering.take()),
                None => *parsed = Arc::new(parsed.line.clone().into()),
            }
        }
    }
}

/// The state that is not kept by name.
#[derive(Clone, Default, PartialEq)]
struct Mode {
    conditions: Vec<Condition>,
    block: Option<OpenBlock>,
    sections: Sections,
    /// For the next statement.
    marks: Marks,
    open_comment: Option<u32>,
    alternate_macros: bool,
    /// After `.end`.
    ended: bool,
}

impl Mode {
    fn renumber(&mut self, renumber: impl Fn(FileId, &mut u32)) {
        let conditions = self.conditions.iter_mut().map(|condition| &mut condition.origin);
        for origin in conditions.chain(self.block.as_mut().map(|block| &mut block.origin)) {
            renumber(origin.file, &mut origin.line);
        }
        if let Some(line) = &mut self.open_comment {
            renumber(FileId::ROOT, line);
        }
    }
}

/// Where the lines being run come from.
#[derive(Clone, Copy, Default)]
struct Context {
    file: FileId,
    expansion: Option<ExpansionId>,
    /// Added to line numbers, for a macro that has moved since it was read.
    shift: u32,
    depth: u32,
    /// In a macro or a repeat.
    in_body: bool,
}

enum Stop {
    /// `.exitm`.
    Exit,
    Refused(Box<Finding>),
    Cancelled,
}

impl From<Cancelled> for Stop {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

type Run = Result<(), Stop>;

struct Expander<'a> {
    caches: &'a mut Caches,
    target: Option<Target>,
    cancel: &'a Cancel,
    includes: Includes<'a>,
    symbols: Table<Value>,
    macros: Table<Defined>,
    mode: Mode,
    /// The macro calls so far, which is `\@`.
    calls: u64,
    used_calls: bool,
    /// The VGPRs and SGPRs named since [`Name::NEXT_FREE`] were last raised.
    register_counts: [u16; 2],
    collector: Option<Collector>,
    /// The start of an instruction that is written as data.
    words: Vec<words::Word>,
    begun: Option<continued::Begun>,
    context: Context,
    budget: Budget,
    output: Output,
    printed: Option<String>,
}

impl<'a> Expander<'a> {
    fn new(
        caches: &'a mut Caches,
        target: Option<Target>,
        text: &Text,
        options: &'a Options,
        files: &'a dyn Files,
        cancel: &'a Cancel,
        print: bool,
    ) -> Self {
        let mut expander = Self {
            caches,
            target,
            cancel,
            includes: Includes::new(text, options, files),
            symbols: Table::default(),
            macros: Table::default(),
            mode: Mode::default(),
            calls: 0,
            used_calls: false,
            register_counts: [0; 2],
            collector: None,
            words: Vec::new(),
            begun: None,
            context: Context::default(),
            budget: Budget::for_document(text),
            output: Output::default(),
            printed: print.then(|| String::with_capacity(text.len_bytes())),
        };
        expander.predefine(options);
        expander
    }

    #[inline]
    fn step(&mut self, source: &SourceLine) -> Run {
        match source.open_comment.is_some() || self.begun.is_some() {
            true => self.step_by_comment(source),
            false => self.run_line(source),
        }
    }

    fn run_line(&mut self, source: &SourceLine) -> Run {
        let Parsed { line, directive, .. } = &*source.parsed;
        if self.mode.ended {
            return Ok(());
        }
        if source.note == Note::TooLong {
            return Err(limits::long_line(self.origin(source)));
        }
        self.check_open(source)?;
        if self.collector.is_some() {
            return self.collect(source);
        }
        if self.is_skipping() {
            if source.parsed.leading_directive().is_some() {
                self.run_conditional(source);
            }
            return Ok(());
        }
        if self.read_block_line(source) {
            return Ok(());
        }
        match source.note {
            Note::InlineAssembly(true) => {
                self.mode.marks |= Marks::INLINE_ASSEMBLY | Marks::AFTER_ASMSTART;
            }
            Note::InlineAssembly(false) => self.mode.marks -= Marks::INLINE_ASSEMBLY,
            Note::Continued => {
                self.mode.marks |= Marks::DECODED | Marks::OFF_LINE | Marks::AFTER_DIRECTIVE;
            }
            _ => {}
        }
        if line.labels().len() > 0 || line.kind() != LineKind::Instruction && directive.is_none() {
            if is_listing_header(line.text()) {
                return Ok(());
            }
            self.define_labels(source);
        }
        match line.kind() {
            LineKind::Empty => {}
            LineKind::Assignment => self.assign(source),
            LineKind::Hash => self.read_hash_line(source),
            LineKind::Stray => {
                let first = line.statement().chars().next().unwrap_or_default().escape_default();
                self.reject(
                    source,
                    &rules::STATEMENT,
                    format!("no statement starts with `{first}`"),
                );
                self.leave_gap();
            }
            LineKind::Instruction | LineKind::Directive => {
                let head =
                    *source.parsed.head.get_or_init(|| self.caches.names.intern(line.head()));
                match (self.macros.get(head).cloned(), directive) {
                    (Some(defined), _) => return self.call(source, &defined),
                    (None, Some(directive))
                        if directive
                            .word_size()
                            .is_some_and(|it| self.add_whole_words(source, it)) => {}
                    (None, Some(directive)) => return self.run_directive(source, *directive),
                    (None, None) if line.kind() == LineKind::Directive => {
                        self.reject_unknown(source)
                    }
                    (None, None) => self.add_instruction(source),
                }
            }
        }
        Ok(())
    }

    fn run_directive(&mut self, source: &SourceLine, directive: Directive) -> Run {
        use Directive::*;
        if directive != Debug {
            self.mode.marks |= Marks::AFTER_DIRECTIVE;
        }
        match directive {
            If(_) | ElseIf | Else | EndIf => self.run_conditional(source),
            Macro | Repeat(_) => self.start_collecting(source),
            ExitMacro | EndMacro if self.context.in_body => return Err(Stop::Exit),
            ExitMacro | EndMacro | EndRepeat | Close(_) | Field => {
                let message = format!("`{}` has no opening directive", source.parsed.line.head());
                self.reject(source, &rules::DIRECTIVE, message);
            }
            PurgeMacro => self.purge(source),
            AltMacro(on) => self.mode.alternate_macros = on,
            Include => return self.include(source),
            Set | Equivalent => self.assign(source),
            Error => {
                let line = &source.parsed.line;
                let message = line.rest().trim_matches('"');
                let message = if message.is_empty() { line.head() } else { message };
                self.reject(source, &rules::ERROR_DIRECTIVE, format!("the source says: {message}"));
            }
            End => self.mode.ended = true,
            Section(_) | Numbers(_) | Fill | Space | Data | Align { .. } => {
                self.print_directive(source);
                self.lay_out(source, directive);
            }
            Type | Global | Target | Isa | HsaKernel | Open(_) => {
                self.print_directive(source);
                self.declare(source, directive);
            }
            Debug | Other => {
                self.print_directive(source);
                self.note_source_file(source);
            }
        }
        Ok(())
    }

    /// Runs the lines of a macro, of one round of a repeat, or of an included file.
    fn run_nested(&mut self, call: Call, file: FileId, shift: u32, lines: &[SourceLine]) -> Run {
        self.cancel.check()?;
        let outer = self.context;
        if outer.depth == limits::MAX_DEPTH {
            return Err(self.too_deep(&call));
        }
        let cost = |source: &SourceLine| 1 + limits::length_cost(source.parsed.line.text());
        self.spend(1 + lines.iter().map(cost).sum::<u64>(), call.call)?;
        let in_body = outer.in_body || call.kind != ExpansionKind::Include;
        let id = ExpansionId::new(self.output.expansions.len());
        self.output.expansions.push(call);
        self.context =
            Context { file, expansion: Some(id), shift, depth: outer.depth + 1, in_body };
        let conditions = self.mode.conditions.len();
        let result = lines.iter().try_for_each(|line| self.step(line));
        // An include that ends in a comment has been reported.
        self.begun = None;
        self.abandon_collector();
        if matches!(result, Err(Stop::Exit)) {
            self.mode.conditions.truncate(conditions);
        } else if self.is_skipping() {
            self.abandon_conditions(conditions);
        }
        self.context = outer;
        result
    }

    /// Whether the lines that follow could change what the last ones mean.
    fn is_unfinished(&self) -> bool {
        self.collector.is_some() || !self.words.is_empty() || self.begun.is_some()
    }

    fn finish_document(&mut self) {
        self.end_words();
        self.abandon_collector();
        self.abandon_block();
        if !self.mode.ended {
            self.abandon_conditions(0);
            if let Some(line) = self.mode.open_comment {
                self.abandon_comment(line);
            }
        }
    }

    fn abandon_comment(&mut self, line: u32) {
        let text = &self.includes.files[self.context.file.0 as usize].text;
        let start = String::from(text.line(line as usize)).rfind("/*").unwrap_or(0) as u32;
        let Context { file, expansion, .. } = self.context;
        let at = Origin { file, line, span: Span { start, end: start + 2 }, expansion };
        self.report(Finding::new(&rules::STATEMENT, at, "this comment has no `*/`"));
        self.output.go_blind();
    }

    fn define_labels(&mut self, source: &SourceLine) {
        let line = &source.parsed.line;
        for (text, span) in line.labels() {
            self.end_words();
            let kind = if line.text()[..span.start as usize].ends_with('<') {
                LabelKind::Listed
            } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
                LabelKind::Numeric
            } else if self.mode.sections.in_code() {
                LabelKind::Code
            } else {
                LabelKind::Data
            };
            let name = self.caches.names.intern(text);
            if kind != LabelKind::Numeric {
                self.symbols.set(name, Some(Value::Label));
            }
            let origin = Origin { span: source.indented(span), ..self.origin(source) };
            self.output.push(Event::Label { name, origin, kind });
            let name = self.caches.names.text(name).clone();
            self.output.definitions.push(Definition { name, origin, kind: DefinitionKind::Label });
        }
        self.print_labels(source);
    }

    fn read_hash_line(&mut self, source: &SourceLine) {
        let text = &source.parsed.line.statement()[1..];
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_directive = match words.find(|word| !word.is_empty()) {
            Some("ifdef" | "ifndef" | "elif" | "endif" | "undef") => true,
            // After a space, these more likely start a sentence.
            Some("include" | "define" | "if" | "else") => !text.starts_with(' '),
            _ => false,
        };
        if is_directive {
            let message = "the C preprocessor is not run, so lines that depend on it are not \
                           checked; check the output of `clang -E -x assembler-with-cpp`";
            self.reject(source, &rules::PREPROCESSOR, message);
            self.output.go_blind();
            self.leave_gap();
        }
    }

    fn reject_unknown(&mut self, source: &SourceLine) {
        let head = source.parsed.line.head();
        // A listing shows a run of zero words so.
        if head == "..." {
            return;
        }
        let at = self.piece(source, Span { start: 0, end: head.len() as u32 });
        let message = format!("`{head}` is neither a directive nor a macro");
        let finding = Finding::new(&rules::DIRECTIVE, at, message);
        self.report(match closest(head, directives()) {
            Some(meant) => {
                let message = format!("{}; did you mean `{meant}`?", finding.message);
                suggest(Finding { message, ..finding }, source, meant)
            }
            None => finding,
        });
        self.leave_gap();
    }

    fn origin(&self, source: &SourceLine) -> Origin {
        let Context { file, expansion, shift, .. } = self.context;
        let line = source.number.wrapping_add(shift);
        Origin { file, line, span: source.statement_span(), expansion }
    }

    /// Takes a span within the statement.
    fn piece(&self, source: &SourceLine, span: Span) -> Origin {
        let start = source.parsed.line.statement_span().start;
        let span = source.indented(Span { start: start + span.start, end: start + span.end });
        Origin { span, ..self.origin(source) }
    }

    fn report(&mut self, finding: Finding) {
        self.budget.spent += limits::FINDING_COST * u64::from(self.context.in_body);
        self.output.findings.push(finding);
    }

    fn reject(&mut self, source: &SourceLine, rule: &'static Rule, message: impl Into<String>) {
        self.report(Finding::new(rule, self.origin(source), message));
    }

    /// The line may have been any instruction.
    fn leave_gap(&mut self) {
        self.end_words();
        self.mode.marks |= Marks::AFTER_GAP;
        self.output.push(Event::Unread);
    }

    /// Reports them if they are malformed.
    fn operands<'s>(&mut self, source: &'s SourceLine) -> Option<Vec<Expr<'s>>> {
        let operands = source.parsed.line.operands().map_err(|error| {
            let at = self.piece(source, error.span);
            self.report(Finding::new(&rules::STATEMENT, at, error.message));
        });
        operands.ok()
    }
}

/// Offers other text for the place of a finding, unless a macro's argument put it there.
fn suggest(finding: Finding, source: &SourceLine, text: &str) -> Finding {
    if source.template.is_some() {
        return finding;
    }
    let edits = vec![Edit::Text { at: finding.at, text: text.into() }];
    finding.with_fix(Fix { title: None, safety: Safety::Suggested, edits })
}

fn is_listing_header(text: &str) -> bool {
    text.ends_with("file format elf64-amdgpu") || text.starts_with("Disassembly of section ")
}
