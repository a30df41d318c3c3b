//! The `.if` family.

use amdgpu_program::{Finding, Marks, Origin};

use super::{Event, Expander, SourceLine};
use crate::asm::directive::{Directive, Test};
use crate::asm::rules;

#[derive(Clone, PartialEq)]
pub struct Condition {
    /// The directive that opened the current branch, without its expansion.
    pub origin: Origin,
    branch: Branch,
    after_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Running,
    /// None has held so far.
    Waiting,
    /// No later one may run.
    Done,
}

const NOT_ZERO: Test = Test::Sign { negative: true, zero: false, positive: true };

impl Expander<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.mode.conditions.last().is_some_and(|last| last.branch != Branch::Running)
    }

    /// Does nothing for any other line.
    pub(super) fn run_conditional(&mut self, source: &SourceLine) {
        use Directive::{Else, ElseIf, EndIf, If};
        let Some(directive @ (If(_) | ElseIf | Else | EndIf)) = source.parsed.directive else {
            return;
        };
        self.mode.marks |= Marks::AFTER_DIRECTIVE;
        let origin = Origin { expansion: None, ..self.origin(source) };
        if let If(test) = directive {
            let branch = if self.is_skipping() { Branch::Done } else { self.decide(source, test) };
            return self.mode.conditions.push(Condition { origin, branch, after_else: false });
        }
        let Some(last) = self.mode.conditions.pop_if(|last| directive == EndIf || !last.after_else)
        else {
            let message = format!("`{}` follows no `.if`", source.parsed.line.head());
            return self.reject(source, &rules::DIRECTIVE, message);
        };
        let is_written_here = !self.context.in_body && last.origin.file == origin.file;
        if last.branch != Branch::Running && !self.is_skipping() && is_written_here {
            let (opening, closing) = (last.origin.line, origin.line);
            self.output.push(Event::Inactive { file: origin.file, opening, closing });
        }
        let branch = match (directive, last.branch) {
            (EndIf, _) => return,
            (Else, Branch::Waiting) => Branch::Running,
            (_, Branch::Waiting) => self.decide(source, NOT_ZERO),
            _ => Branch::Done,
        };
        self.mode.conditions.push(Condition { origin, branch, after_else: directive == Else });
    }

    fn decide(&mut self, source: &SourceLine, test: Test) -> Branch {
        match self.test(source, test) {
            Some(true) => Branch::Running,
            Some(false) => Branch::Waiting,
            None => {
                self.output.go_blind();
                self.leave_gap();
                Branch::Done
            }
        }
    }

    fn test(&mut self, source: &SourceLine, test: Test) -> Option<bool> {
        let line = &source.parsed.line;
        match test {
            Test::Sign { negative, zero, positive } => {
                let value = self.sole_number(source)?;
                Some([negative, zero, positive][(value.signum() + 1) as usize])
            }
            Test::Defined(wanted) => {
                let name = self.sole_name(source)?;
                Some(self.is_defined(name) == wanted)
            }
            Test::Blank(wanted) => Some(line.rest().is_empty() == wanted),
            Test::Same(wanted) => {
                let statement = line.statement();
                let Some(comma) = line.tokens().iter().find(|it| it.text(statement) == ",") else {
                    self.reject(source, &rules::DIRECTIVE, "expected two strings and a comma");
                    return None;
                };
                let left = &statement[line.head().len()..comma.span.start as usize];
                Some((left.trim() == statement[comma.span.end as usize..].trim()) == wanted)
            }
        }
    }

    /// Reports and closes all but the outermost `kept`.
    pub(super) fn abandon_conditions(&mut self, kept: usize) {
        if let Some(open) = self.mode.conditions.get(kept) {
            let at = Origin { expansion: self.context.expansion, ..open.origin };
            self.report(Finding::new(&rules::DIRECTIVE, at, "this has no `.endif`"));
            self.output.go_blind();
            self.mode.conditions.truncate(kept);
        }
    }
}
