//! The statements of many segments as one run, without a copy.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::{Instruction, Marks, Placement, Statement, Statements};
use foldhash::quality::FixedState;
use smallvec::SmallVec;

use crate::asm::expand::Stretch;

#[derive(Default)]
pub struct Joined {
    /// None is empty.
    parts: SmallVec<[Part; 2]>,
    /// Where each of them ends in the run.
    ends: SmallVec<[u32; 4]>,
}

#[derive(Clone)]
struct Part {
    stretch: Arc<Stretch>,
    range: Range<usize>,
    placement: Placement,
}

impl Part {
    fn own(&self) -> &[Statement] {
        &self.stretch.statements[self.range.clone()]
    }

    fn placed(&self, statement: &Statement) -> Statement {
        Statement { origin: self.placement.place(statement.origin), ..statement.clone() }
    }
}

impl Joined {
    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    pub fn push(&mut self, stretch: &Arc<Stretch>, placement: &Placement) {
        let range = 0..stretch.statements.len();
        self.push_part(Part { stretch: stretch.clone(), range, placement: placement.clone() });
    }

    fn push_part(&mut self, part: Part) {
        if !part.range.is_empty() {
            self.ends.push((self.len() + part.range.len()) as u32);
            self.parts.push(part);
        }
    }

    /// The index of a part, and that of the statement in its list.
    #[inline]
    fn find(&self, at: usize) -> (usize, usize) {
        let part = self.ends.partition_point(|&end| end as usize <= at);
        (part, self.parts[part].range.end - (self.ends[part] as usize - at))
    }

    #[inline]
    pub fn instruction(&self, at: usize) -> &Instruction {
        let (part, own) = self.find(at);
        &self.parts[part].stretch.statements[own].instruction
    }

    /// Each with the index of its first statement. A slice may hold only a part of one.
    pub fn stretches(&self) -> impl Iterator<Item = (usize, &Stretch)> {
        self.parts
            .iter()
            .zip(&self.ends)
            .map(|(part, &end)| (end as usize - part.range.len(), &*part.stretch))
    }

    pub fn statement(&self, at: usize) -> Statement {
        let (part, own) = self.find(at);
        self.parts[part].placed(&self.parts[part].stretch.statements[own])
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = Self::default();
        while slice.len() < range.len() {
            let (part, start) = self.find(range.start + slice.len());
            let part = &self.parts[part];
            let end = part.range.end.min(start + range.len() - slice.len());
            slice.push_part(Part { range: start..end, ..part.clone() });
        }
        slice
    }

    /// With these marks added.
    pub fn into_list(mut self, marks: &[(usize, Marks)]) -> Vec<Statement> {
        let mut list = self.take_whole().unwrap_or_else(|| {
            let mut list = Vec::with_capacity(self.len());
            for part in &self.parts {
                list.extend(part.own().iter().map(|statement| part.placed(statement)));
            }
            list
        });
        marks.iter().for_each(|&(at, marks)| list[at].marks |= marks);
        list
    }

    /// The list of its only part, if that is the run as it stands and no one else needs it.
    fn take_whole(&mut self) -> Option<Vec<Statement>> {
        let [Part { stretch, range, placement }] = &mut self.parts[..] else { return None };
        let is_same = range.len() == stretch.statements.len() && placement.changes_nothing();
        Arc::get_mut(stretch).filter(|_| is_same).map(|it| std::mem::take(&mut it.statements))
    }

    /// The same, for when they are needed. It is not empty.
    pub fn deferred(self, marks: Vec<(usize, Marks)>) -> Statements {
        let mut hasher = FixedState::default().build_hasher();
        self.parts
            .iter()
            .for_each(|part| (part.stretch.fingerprint, &part.range).hash(&mut hasher));
        marks.hash(&mut hasher);
        let (count, mut last) = (self.len(), self.statement(self.len() - 1));
        last.marks.extend(marks.iter().filter(|(at, _)| at + 1 == count).map(|&(_, marks)| marks));
        Statements::deferred(count, last, hasher.finish(), move || self.into_list(&marks))
    }
}
