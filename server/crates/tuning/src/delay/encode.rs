//! Packs what each instruction is to wait for into hints, and reuses the hints that are there.

use std::ops::Range;

use amdgpu_program::Function;

use super::hint::{Hint, LONGEST_SKIP, Needs, is_hint};
use crate::editable::Editable;

/// What a statement is to be told.
#[derive(Clone, Copy)]
pub struct Wish {
    pub needs: Needs,
    /// It is told so already, and keeps a hint of its own if it has one.
    pub is_written: bool,
}

pub enum Change {
    /// Before the statement.
    Insert(Hint),
    Set(Hint),
    Delete,
}

/// An instruction, and the hint that stands just before it.
#[derive(Clone, Copy)]
struct Issue {
    at: usize,
    hint: Option<usize>,
}

struct Encoder<'a> {
    function: &'a Function,
    editable: Editable<'a>,
    wishes: &'a [Wish],
    near: &'a [bool],
    changes: Vec<(usize, Change)>,
}

/// The changes that grant the wishes. A hint stays as it is unless it could reach a statement that is `near`.
pub fn changes(function: &Function, wishes: &[Wish], near: &[bool]) -> Vec<(usize, Change)> {
    let mut encoder =
        Encoder { function, editable: Editable::new(function), wishes, near, changes: Vec::new() };
    for block in function.flow.blocks() {
        let issues = encoder.issues(block.statements.clone());
        let mut served = 0;
        for (index, &issue) in issues.iter().enumerate() {
            let reach = &issues[index..issues.len().min(index + 1 + LONGEST_SKIP)];
            served = encoder.serve(issue, reach, served);
        }
    }
    encoder.changes
}

impl Encoder<'_> {
    /// Deletes the hints that stand before no instruction.
    fn issues(&mut self, block: Range<usize>) -> Vec<Issue> {
        let (mut issues, mut hint) = (Vec::with_capacity(block.len()), None);
        let function = self.function;
        for at in block.filter(|&at| !function.instruction(at).is_silent()) {
            if !is_hint(function.instruction(at)) {
                issues.push(Issue { at, hint: hint.take() });
            } else if let Some(dangling) = hint.replace(at).filter(|_| self.near[at]) {
                self.delete(dangling);
            }
        }
        if let Some(dangling) = hint.filter(|&at| self.near[at]) {
            self.delete(dangling);
        }
        issues
    }

    fn delete(&mut self, hint: usize) {
        self.changes.extend(self.editable.is_free(hint).then_some((hint, Change::Delete)));
    }

    /// Earlier hints have dealt with the statements before `served`. Returns how far they and this one's do.
    fn serve(&mut self, Issue { at, hint: own }: Issue, reach: &[Issue], served: usize) -> usize {
        let written = own.and_then(|own| Some((own, Hint::of(self.function.instruction(own))?)));
        let is_settled = !reach.iter().any(|issue| self.near[issue.at]);
        if is_settled || self.is_stuck(reach[0]) {
            let consumers =
                written.into_iter().flat_map(|(own, hint)| hint.consumers(self.function, own));
            return consumers
                .filter_map(|(_, consumer)| consumer)
                .fold(served, |end, last| end.max(last + 1));
        }
        if at < served || self.wishes[at].needs.is_empty() {
            own.into_iter().for_each(|own| self.delete(own));
            return served;
        }
        let (hint, last) = self.hint_for(reach);
        match written {
            Some((_, written)) if written == hint => {}
            Some((own, _)) => self.changes.push((own, Change::Set(hint))),
            None => self.changes.push((at, Change::Insert(hint))),
        }
        last + 1
    }

    /// Whether its hint cannot change, or it has none and can get none.
    fn is_stuck(&self, issue: Issue) -> bool {
        match issue.hint {
            Some(hint) => !self.editable.is_free(hint),
            None => !self.editable.is_open(issue.at),
        }
    }

    /// The hint for the first instruction, and the last statement that it serves.
    fn hint_for(&self, reach: &[Issue]) -> (Hint, usize) {
        let hint = Hint::new(self.wishes[reach[0].at].needs);
        let is_next = |issue: &Issue| {
            !self.wishes[issue.at].needs.is_empty() || issue.hint.is_some() && self.is_stuck(*issue)
        };
        let shared = reach[1..].iter().position(is_next).and_then(|index| {
            let (skip, next) = (index + 1, reach[index + 1]);
            let keeps_own = next.hint.is_some() && self.wishes[next.at].is_written;
            let is_unwanted = self.is_stuck(next) && !self.wishes[next.at].is_written;
            let can_share = !keeps_own && !is_unwanted;
            hint.with(skip, self.wishes[next.at].needs).filter(|_| can_share).zip(Some(next.at))
        });
        shared.unwrap_or((hint, reach[0].at))
    }
}
