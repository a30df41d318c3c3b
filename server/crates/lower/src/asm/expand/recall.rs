//! What the lines of the document were when they were last read, for an edit that makes all of them run again.

use std::ops::Range;

use amdgpu_syntax::LineId;

use super::Note;
use crate::text::Text;
use crate::text::changed_lines;

/// Reading one line in this many takes about as long as catching up.
const FAR_SHARE: usize = 32;

/// A line's code, indent and note where no comment is open before it. `None` if it opens one, or if it has changed.
pub type Recalled = Option<(LineId, u32, Note)>;

#[derive(Default)]
pub struct Recall {
    text: Text,
    lines: Vec<Recalled>,
    /// The lines that the current run has read without it.
    declined: usize,
}

impl Recall {
    pub fn start_run(&mut self) {
        self.declined = 0;
    }

    /// It catches up with the edits only once a run has reached far, so that small ones cost nothing here.
    pub fn lines(&mut self, text: &Text, numbers: Range<u32>) -> Option<&mut [Recalled]> {
        if self.lines.is_empty() || !self.text.is_instance(text) {
            self.declined += numbers.len();
            if !self.lines.is_empty() && self.declined < text.len_lines() / FAR_SHARE {
                return None;
            }
            let (mut lines, mut done) = (Vec::with_capacity(text.len_lines()), 0);
            self.lines.resize(self.text.len_lines(), None);
            for change in changed_lines(&self.text, text) {
                lines.extend(&self.lines[done..change.old.start]);
                lines.resize(change.new.end, None);
                done = change.old.end;
            }
            lines.extend(&self.lines[done..]);
            (self.text, self.lines) = (text.clone(), lines);
        }
        Some(&mut self.lines[numbers.start as usize..numbers.end as usize])
    }
}
