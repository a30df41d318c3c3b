//! Sections, and the data and padding that lie among the code.

use amdgpu_program::Marks;
use amdgpu_syntax::asm::Expr;
use smallvec::SmallVec;

use super::words::words_of;
use super::{Event, Expander, SourceLine};
use crate::asm::directive::{Directive, Switch};

/// Only whether a section holds code matters.
#[derive(Clone, Default, PartialEq)]
pub struct Sections {
    /// Whether the current and the previous one hold data.
    is_data: [bool; 2],
    pushed: Vec<[bool; 2]>,
}

impl Sections {
    pub fn in_code(&self) -> bool {
        !self.is_data[0]
    }

    pub fn depth(&self) -> usize {
        self.pushed.len()
    }

    fn switch(&mut self, switch: Switch, operands: &str) {
        let [current, previous] = self.is_data;
        if switch == Switch::Push {
            self.pushed.push(self.is_data);
        }
        self.is_data = match switch {
            Switch::Code => [false, current],
            Switch::Data => [true, current],
            Switch::Named | Switch::Push => [!names_code(operands), current],
            Switch::Pop => self.pushed.pop().unwrap_or(self.is_data),
            Switch::Previous => [previous, current],
        };
    }
}

/// Takes the operands of `.section`: a name, and flags such as `"ax"` or `#execinstr`.
fn names_code(operands: &str) -> bool {
    let mut parts = operands.split(',').map(str::trim);
    let name = parts.next().unwrap_or_default().trim_matches('"');
    let is_executable =
        |flags: &str| flags == "#execinstr" || flags.starts_with('"') && flags.contains('x');
    name.starts_with(".text") || name == ".hsatext" || parts.take(3).any(is_executable)
}

impl Expander<'_> {
    pub(super) fn lay_out(&mut self, source: &SourceLine, directive: Directive) {
        if let Directive::Section(switch) = directive {
            self.end_words();
            return self.mode.sections.switch(switch, source.parsed.line.rest());
        }
        if !self.mode.sections.in_code() {
            return;
        }
        if let Directive::Align { is_power } = directive {
            let first = source.parsed.line.first_operand().ok();
            let value = first.and_then(|first| self.number(source, &first)).unwrap_or(0);
            let bytes = if is_power { 1 << value.clamp(0, 32) } else { value.clamp(1, 1 << 32) };
            self.end_words();
            return self.output.push(Event::Align(bytes as u64));
        }
        let operands = match directive {
            Directive::Data => Vec::new(),
            _ => self.operands(source).unwrap_or_default(),
        };
        let mut scope = self.scope();
        let value = |operand: &Expr| operand.evaluate(&mut scope).ok();
        let values: SmallVec<[_; 4]> = operands.iter().map(value).collect();

        let unsigned = |index: usize| u64::try_from((*values.get(index)?)?).ok();
        let count = match directive {
            _ if let Some(size) = directive.word_size()
                && values.iter().all(Option::is_some) =>
            {
                return self.add_words(source, &words_of(values.into_iter().flatten(), size));
            }
            Directive::Numbers(size) => Some(values.len() as u64 * u64::from(size)),
            Directive::Fill if values.len() > 1 => {
                unsigned(0).zip(unsigned(1)).and_then(|(count, size)| count.checked_mul(size))
            }
            _ => unsigned(0),
        };
        if count != Some(0) {
            self.end_words();
            self.mode.marks |= Marks::AFTER_GAP;
            self.output.push(Event::Bytes { count, origin: self.origin(source), is_word: false });
        }
    }
}
