//! Bounds on an expansion, so that one which never ends is refused at once.

use amdgpu_program::{Expansion, ExpansionKind, Finding, Origin};
use ropey::Rope;

use super::source::MAX_LINE_BYTES;
use super::{Expander, Run, SourceLine, Stop};
use crate::asm::rules::LIMIT;

/// Macros, repeats and includes within each other. llvm-mc's default is 20.
pub const MAX_DEPTH: u32 = 100;

/// Conditions and pushed sections that are open at once.
const MAX_OPEN: usize = 256;

/// The lines that macros, repeats and includes may give, and how many more for each line written.
const BASE_LINES: u64 = 2_000_000;
const LINES_PER_LINE: u64 = 100;

/// What takes longer than running a known line counts as several.
pub const SUBSTITUTION_COST: u64 = 4;
pub const FINDING_COST: u64 = 20;
pub const INCLUDE_COST: u64 = 50;

/// What a long text counts as, beyond its one line.
pub fn length_cost(text: &str) -> u64 {
    text.len() as u64 / 64
}

pub struct Budget {
    pub spent: u64,
    limit: u64,
}

impl Budget {
    pub fn for_document(text: &Rope) -> Self {
        Self { spent: 0, limit: BASE_LINES + LINES_PER_LINE * text.len_lines() as u64 }
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }
}

fn refuse(at: Origin, cause: &str) -> Stop {
    let message = format!("{cause}, so this file is not checked");
    Stop::Refused(Finding::new(&LIMIT, Origin { expansion: None, ..at }, message).into())
}

pub fn long_line(at: Origin) -> Stop {
    refuse(at, &format!("a line is longer than {} KiB", MAX_LINE_BYTES >> 10))
}

impl Expander<'_> {
    pub(super) fn spend(&mut self, lines: u64, at: Origin) -> Run {
        self.afford(lines, at)?;
        self.budget.spent += lines;
        Ok(())
    }

    pub(super) fn afford(&self, lines: u64, at: Origin) -> Run {
        if lines <= self.budget.left() {
            return Ok(());
        }
        let cause = format!("this expands past the limit of {} lines", self.budget.limit);
        Err(refuse(self.outermost(at), &cause))
    }

    pub(super) fn is_too_deep(&self) -> bool {
        self.mode.conditions.len() + self.mode.sections.depth() > MAX_OPEN
    }

    pub(super) fn check_open(&self, source: &SourceLine) -> Run {
        if !self.is_too_deep() {
            return Ok(());
        }
        let cause = format!("conditions or pushed sections nest over {MAX_OPEN} deep");
        Err(refuse(self.outermost(self.origin(source)), &cause))
    }

    pub(super) fn too_deep(&self, call: &Expansion) -> Stop {
        let cause = match &call.kind {
            ExpansionKind::Macro(name) => {
                format!("macros nest over {MAX_DEPTH} deep at `{name}`, as in an endless recursion")
            }
            ExpansionKind::Repeat { .. } => {
                format!("macros and repeats nest over {MAX_DEPTH} deep")
            }
            ExpansionKind::Include => format!("includes nest over {MAX_DEPTH} deep, as in a cycle"),
        };
        refuse(self.outermost(call.call), &cause)
    }

    fn outermost(&self, mut at: Origin) -> Origin {
        while let Some(id) = at.expansion {
            at = self.output.expansions[id.index()].call;
        }
        at
    }
}
