//! Finds the statements that a line became, and names them.

use std::ops::Range;

use amdgpu_check::Point;
use amdgpu_hazards::Inspector;
use amdgpu_isa::{Register, Target};

use amdgpu_lower::asm::print;
use amdgpu_program::{FileId, Function, Instruction, Marks, Operand, Origin, Span};

use crate::Document;
use crate::page::code;

/// One statement of one function.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub document: Document<'a>,
    /// The function's index.
    pub owner: usize,
    pub index: usize,
}

impl<'a> Document<'a> {
    /// What these lines of the root file became, with all that they call, repeat or include.
    pub(crate) fn sites_from(self, lines: Range<u32>) -> impl Iterator<Item = Site<'a>> {
        let root = self.with_file(FileId::ROOT);
        let owners = match self.file == root.file {
            true => {
                self.functions_above(lines.start).saturating_sub(1)..self.functions_above(lines.end)
            }
            false => 0..0,
        };
        owners.flat_map(move |owner| {
            let statements = self.snapshot.functions()[owner].own_statements();
            let before =
                |line| statements.partition_point(|it| root.line_of(it.origin) < Some(line));
            (before(lines.start)..before(lines.end)).map(move |index| Site {
                document: self,
                owner,
                index,
            })
        })
    }

    /// The first function with code on these lines, and that code. A function's name stands for its first statement.
    pub fn selected(self, lines: Range<u32>) -> Option<(usize, Range<usize>)> {
        let mut sites = self.sites_from(lines.clone());
        let Some(first) = sites.next() else {
            let owner = self.function_at(lines.end - 1)?;
            let Function { origin, statements, .. } = &self.snapshot.functions()[owner];
            let is_named = origin.file == self.file && lines.contains(&origin.line);
            return (is_named && !statements.is_empty()).then_some((owner, 0..1));
        };
        let more = sites.take_while(|site| site.owner == first.owner).count();
        Some((first.owner, first.index..first.index + 1 + more))
    }

    /// The statements that are written on this line: one for each time that it was assembled.
    pub(crate) fn sites_on(self, line: u32) -> Vec<Site<'a>> {
        // A line that gives code outside any body is an instruction or a call, and is assembled once.
        let first = self.sites_from(line..line + 1).next();
        if first.is_some() || self.snapshot.lowered.program.expansions.is_empty() {
            return Vec::from_iter(first.filter(|it| it.origin().expansion.is_none()));
        }
        let copies = self.snapshot.copies_on(self.file, line).iter();
        copies.map(|&(owner, index)| Site { document: self, owner, index }).collect()
    }

    /// The register operand at a point. In a macro's body, that of the first call.
    pub(crate) fn register_at(self, point: Point) -> Option<(Site<'a>, Register, Origin)> {
        let site = *self.sites_on(point.line).first()?;
        site.written_operands().find_map(|(operand, at)| {
            let is_here = (at.span.start..=at.span.end).contains(&point.byte);
            Some((site, operand.register().filter(|_| is_here)?, at))
        })
    }

    /// In the document's language.
    pub(crate) fn spell(self, register: Register) -> String {
        self.snapshot.language.spell(register)
    }

    /// Such as `line 4`, or ``line 4 of `a.inc` ``.
    pub(crate) fn place(self, at: Origin) -> String {
        let name = self.snapshot.file(at.file).path.as_deref().and_then(|path| path.file_name());
        match name.filter(|_| at.file != self.file) {
            Some(name) => format!("line {} of {}", at.line + 1, code(name.to_string_lossy())),
            None => format!("line {}", at.line + 1),
        }
    }
}

impl<'a> Site<'a> {
    pub fn function(self) -> &'a Function {
        &self.document.snapshot.functions()[self.owner]
    }

    pub fn target(self) -> Target {
        self.function().target
    }

    pub fn instruction(self) -> &'a Instruction {
        self.function().instruction(self.index)
    }

    pub fn origin(self) -> Origin {
        self.function().statements[self.index].origin
    }

    /// Another statement of the same function.
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// The statements of the function that are at most `reach` away.
    pub fn around(self, reach: usize) -> impl Iterator<Item = Self> {
        let end = self.index.saturating_add(reach).min(self.function().statements.len() - 1);
        (self.index.saturating_sub(reach)..=end).map(move |index| self.at(index))
    }

    /// Asks the hazard engine, which has no answer until the text is checked.
    pub fn inspect<T>(self, question: impl Fn(&Inspector, &Function, usize) -> Vec<T>) -> Vec<T> {
        let inspector = self.document.snapshot.inspectors.get(self.owner);
        inspector.map_or(Vec::new(), |it| question(it, self.function(), self.index))
    }

    /// The text of an instruction that is written as words.
    pub fn disassembly(self) -> Option<String> {
        let is_words = self.function().statements[self.index].marks.contains(Marks::DECODED);
        is_words.then(|| print::instruction(self.instruction(), self.target(), &[]))
    }

    /// Where an operand is written. Spans do not fit a line into which macro arguments were put.
    pub fn origin_of(self, operand: &Operand) -> Option<Origin> {
        let statement = &self.function().statements[self.index];
        let at = statement.origin;
        let is_literal = at.expansion.is_none() || !self.document.snapshot.line(at).contains('\\');
        let Span { start, end } = operand.span.get();
        let span = Span { start: at.span.start + start, end: at.span.start + end };
        let fits =
            start < end && span.end <= at.span.end && !statement.marks.contains(Marks::DECODED);
        (is_literal && fits).then_some(Origin { span, ..at })
    }

    pub fn written_operands(self) -> impl Iterator<Item = (&'a Operand, Origin)> {
        let operands = self.instruction().operands().iter();
        operands.filter_map(move |operand| Some((operand, self.origin_of(operand)?)))
    }

    /// The text at a place in this statement.
    pub fn text(self, at: Origin) -> String {
        let line = self.document.snapshot.line(at);
        line.get(at.span.start as usize..at.span.end as usize).unwrap_or_default().to_owned()
    }

    /// The mnemonic, or in MIR the opcode.
    pub fn name(self) -> &'static str {
        let opcode = self.instruction().opcode();
        opcode.mnemonic().filter(|_| !self.document.is_mir()).unwrap_or(opcode.name())
    }

    /// Such as `` `s_nop` at line 4, from line 20 ``.
    pub fn mention(self) -> String {
        let (document, at) = (self.document, self.origin());
        let call = document.line_of(at).filter(|&line| (at.file, at.line) != (document.file, line));
        let call = call.map_or(String::new(), |line| format!(", from line {}", line + 1));
        format!("{} at {}{call}", code(self.name()), document.place(at))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::asm;

    #[test]
    fn a_selection_holds_what_its_calls_give_within_one_function() {
        let text = ".macro m\ns_nop 0\ns_nop 1\n.endm\na:\nm\ns_endpgm\nb:\ns_nop 0\nm\ns_endpgm";
        let fixture = asm("gfx942", text);
        let selected =
            [1..2, 4..5, 5..6, 6..11, 7..8, 9..11].map(|it| fixture.document().selected(it));
        let some = |owner, statements| Some((owner, statements));
        assert_eq!(
            selected,
            [None, some(0, 0..1), some(0, 0..2), some(0, 2..3), some(1, 0..1), some(1, 1..4)]
        );
    }
}
