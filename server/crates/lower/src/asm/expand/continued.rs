//! Statements that a block comment cuts in pieces. To the assembler the line ends in a comment are blanks.

use amdgpu_syntax::asm::LineKind;

use super::source::MAX_LINE_BYTES;
use super::{Expander, Note, Run, SourceLine, limits};

/// A statement whose line ends in a comment.
pub struct Begun {
    first: SourceLine,
    /// The code of the lines since.
    rest: String,
}

impl Expander<'_> {
    /// For a line that ends in a comment, and for those after a begun statement.
    #[cold]
    pub(super) fn step_by_comment(&mut self, source: &SourceLine) -> Run {
        let line = &source.parsed.line;
        let Some(Begun { rest, .. }) = self.begun.as_mut().filter(|_| source.note != Note::TooLong)
        else {
            if line.kind() == LineKind::Empty {
                return self.run_line(source);
            }
            self.begun = Some(Begun { first: source.clone(), rest: String::new() });
            return Ok(());
        };
        if !line.text().is_empty() {
            rest.extend([" ", line.text()]);
        }
        let Some(Begun { first, rest }) = self.begun.take_if(|_| source.open_comment.is_none())
        else {
            return Ok(());
        };
        let first = SourceLine { open_comment: None, ..first };
        if rest.is_empty() {
            return self.run_line(&first);
        }
        let text = [first.parsed.line.text(), &rest].concat();
        if text.len() > MAX_LINE_BYTES {
            return Err(limits::long_line(self.origin(&first)));
        }
        let id = self.caches.reader.lines.parse(&[&text])[0];
        let (parsed, template) = (self.caches.reader.lines[id].clone(), first.statement_span());
        self.run_line(&SourceLine {
            parsed,
            template: Some(template),
            note: Note::Continued,
            ..first
        })
    }
}
