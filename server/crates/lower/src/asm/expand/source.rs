//! Lines as the expander takes them: without comments, parsed, and with their place.

use std::sync::{Arc, OnceLock};

use amdgpu_program::Span;
use amdgpu_syntax::asm::{Line, LineKind};

use super::instructions::Lowering;
use super::table::Name;
use crate::asm::directive::Directive;

pub const MAX_LINE_BYTES: usize = 1 << 18;

/// All that equal lines share.
pub struct Parsed {
    pub line: Line,
    pub directive: Option<Directive>,
    pub has_backslash: bool,
    pub head: OnceLock<Name>,
    /// The instruction, with the values that its symbols had when it was first met.
    pub lowering: OnceLock<Lowering>,
}

impl From<Line> for Parsed {
    fn from(line: Line) -> Self {
        let is_directive = line.kind() == LineKind::Directive;
        Self {
            directive: is_directive.then(|| Directive::named(line.head())).flatten(),
            has_backslash: memchr::memchr(b'\\', line.text().as_bytes()).is_some(),
            line,
            head: OnceLock::new(),
            lowering: OnceLock::new(),
        }
    }
}

impl Parsed {
    /// In a line that it skips or collects, the assembler sees no directive after a label.
    pub fn leading_directive(&self) -> Option<Directive> {
        self.directive.filter(|_| self.line.labels().len() == 0)
    }
}

#[derive(Clone)]
pub struct SourceLine {
    pub parsed: Arc<Parsed>,
    pub number: u32,
    pub indent: u32,
    /// If arguments were put in, the statement's span in the line as it was written.
    pub template: Option<Span>,
    pub note: Note,
    /// The line on which a block comment began that is still open after this one.
    pub open_comment: Option<u32>,
}

/// What the stripped part of a line says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    None,
    InlineAssembly(bool),
    /// A listing's comment, with the low half of the first word, which is a branch's offset.
    Address {
        address: u64,
        low_half: Option<i16>,
    },
    TooLong,
    /// It holds the code of later lines too, from which a comment parted it.
    Continued,
}

impl Note {
    pub fn in_comment(comment: &str) -> Option<Self> {
        match comment.trim_ascii_end() {
            ";;#ASMSTART" => Some(Self::InlineAssembly(true)),
            ";;#ASMEND" => Some(Self::InlineAssembly(false)),
            _ => {
                let (address, words) = comment.strip_prefix("// ")?.split_at_checked(12)?;
                let low_half = words.strip_prefix(':')?.get(5..9);
                let low_half = low_half.and_then(|digits| u16::from_str_radix(digits, 16).ok());
                let address = u64::from_str_radix(address, 16).ok()?;
                Some(Self::Address { address, low_half: low_half.map(|half| half as i16) })
            }
        }
    }
}

impl SourceLine {
    pub fn of(parsed: Arc<Parsed>) -> Self {
        Self { parsed, number: 0, indent: 0, template: None, note: Note::None, open_comment: None }
    }

    pub fn statement_span(&self) -> Span {
        self.template.unwrap_or_else(|| self.indented(self.parsed.line.statement_span()))
    }

    /// Where a piece of the parsed text was written, or else the whole statement.
    pub fn indented(&self, Span { start, end }: Span) -> Span {
        self.template.unwrap_or(Span { start: start + self.indent, end: end + self.indent })
    }
}
