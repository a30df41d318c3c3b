//! The statements of many segments as one run, without a copy.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::{ExpansionId, Instruction, Marks, Origin, Statement, Statements};
use foldhash::quality::FixedState;
use smallvec::SmallVec;

use crate::asm::expand::Kept;

#[derive(Default)]
pub struct Joined {
    /// None is empty.
    parts: SmallVec<[Part; 2]>,
    /// Where each of them ends in the run.
    ends: SmallVec<[u32; 4]>,
}

struct Part {
    kept: Kept,
    range: Range<usize>,
    /// How many expansions come before its own.
    base: usize,
}

/// Takes an origin whose expansion is numbered within a segment.
pub fn rebased(origin: Origin, base: usize) -> Origin {
    Origin { expansion: origin.expansion.map(|id| ExpansionId::new(base + id.index())), ..origin }
}

impl Part {
    fn own(&self) -> &[Statement] {
        &self.kept.list[self.range.clone()]
    }

    fn placed(&self, statement: &Statement) -> Statement {
        let origin = rebased(self.kept.locate(statement.origin), self.base);
        Statement { origin, ..statement.clone() }
    }
}

impl Joined {
    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    pub fn push(&mut self, kept: &Kept, base: usize) {
        self.push_range(kept, 0..kept.list.len(), base);
    }

    fn push_range(&mut self, kept: &Kept, range: Range<usize>, base: usize) {
        if !range.is_empty() {
            self.ends.push((self.len() + range.len()) as u32);
            self.parts.push(Part { kept: kept.clone(), range, base });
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
        &self.parts[part].kept.list[own].instruction
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.parts.iter().flat_map(Part::own).map(|statement| &*statement.instruction)
    }

    pub fn statement(&self, at: usize) -> Statement {
        let (part, own) = self.find(at);
        self.parts[part].placed(&self.parts[part].kept.list[own])
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = Self::default();
        while slice.len() < range.len() {
            let (part, start) = self.find(range.start + slice.len());
            let Part { kept, range: own, base } = &self.parts[part];
            slice.push_range(kept, start..own.end.min(start + range.len() - slice.len()), *base);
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
        let [Part { kept, range, base: 0 }] = &mut self.parts[..] else { return None };
        let is_same = range.len() == kept.list.len() && !kept.has_moved();
        Arc::get_mut(&mut kept.list).filter(|_| is_same).map(std::mem::take)
    }

    /// The same, for when they are needed. It is not empty.
    pub fn deferred(self, marks: Vec<(usize, Marks)>) -> Statements {
        let mut hasher = FixedState::default().build_hasher();
        self.parts.iter().for_each(|part| (part.kept.fingerprint, &part.range).hash(&mut hasher));
        marks.hash(&mut hasher);
        let (count, mut last) = (self.len(), self.statement(self.len() - 1));
        last.marks.extend(marks.iter().filter(|(at, _)| at + 1 == count).map(|&(_, marks)| marks));
        Statements::deferred(count, last, hasher.finish(), move || self.into_list(&marks))
    }
}
