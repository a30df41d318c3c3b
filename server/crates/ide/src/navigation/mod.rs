//! Definitions, references and renaming.

pub(crate) mod names;
pub mod rename;
pub(crate) mod writers;

use amdgpu_check::Point;
use amdgpu_isa::Register;
use amdgpu_program::{Access, Origin};
use itertools::Itertools;

use crate::site::Site;
use crate::words::Word;
use crate::{Document, Sort};

/// How many statements on each side of the cursor are highlighted. No screen shows more.
const HIGHLIGHTED: usize = 500;
/// A generated kernel can use one register on most of its lines. The nearest uses are listed.
const MOST_USES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub at: Origin,
    /// It defines a name or writes a register.
    pub is_write: bool,
}

enum Subject<'a> {
    Name(Word),
    Register(Site<'a>, Register),
}

/// In `v[base]`, the name wins where the cursor is on it.
fn subject(document: Document, point: Point) -> Option<Subject> {
    let name = document.word_at(point).filter(names::is_name).map(Subject::Name);
    name.or_else(|| document.register_at(point).map(|(site, it, _)| Subject::Register(site, it)))
}

/// For a physical register, the writes that can reach the statement.
pub fn definitions(document: Document, point: Point) -> Vec<Origin> {
    match subject(document, point) {
        Some(Subject::Name(word)) => names::definitions(document, point.line, &word),
        Some(Subject::Register(site, register)) => {
            let write = |site: Site| {
                let written = touches(site, register).find(|it| it.is_write);
                written.map_or(site.origin(), |it| it.at)
            };
            let writes = writers::reaching(site, register).sites.into_iter().map(write);
            writes.unique_by(|at| (at.file, at.line)).collect()
        }
        None => included(document, point),
    }
}

fn included(document: Document, point: Point) -> Vec<Origin> {
    if document.word_at(point).is_none_or(|word| word.sort == Sort::Comment) {
        return Vec::new();
    }
    let includes = document.snapshot.lowered.index.includes.iter();
    let here = includes.filter(|(at, _)| (at.file, at.line) == (document.file, point.line));
    here.map(|&(_, file)| Origin { file, ..Origin::default() }).unique().collect()
}

/// For a physical register, the operands of the function that overlap it.
pub fn references(document: Document, point: Point) -> Vec<Occurrence> {
    match subject(document, point) {
        Some(Subject::Name(word)) => names::occurrences(document, point.line, &word),
        Some(Subject::Register(site, register)) => overlapping(site, register, usize::MAX),
        None => includers(document, point),
    }
}

fn includers(document: Document, point: Point) -> Vec<Occurrence> {
    let files = included(document, point);
    let includes = document.snapshot.lowered.index.includes.iter();
    let same = includes.filter(|(_, file)| files.iter().any(|at| at.file == *file));
    same.map(|&(at, _)| Occurrence { at, is_write: false })
        .unique_by(|it| (it.at.file, it.at.line))
        .collect()
}

/// The references that are in this file and near the cursor.
pub fn highlights(document: Document, point: Point) -> Vec<Occurrence> {
    let reach = HIGHLIGHTED as u32;
    let near = point.line.saturating_sub(reach)..point.line + reach;
    let mut found = match subject(document, point) {
        Some(Subject::Name(word)) => names::occurrences_within(document, point.line, &word, near),
        Some(Subject::Register(site, register)) => overlapping(site, register, HIGHLIGHTED),
        None => Vec::new(),
    };
    found.retain(|it| it.at.file == document.file);
    found
}

fn overlapping(site: Site, register: Register, reach: usize) -> Vec<Occurrence> {
    let uses =
        |other: &Site| other.instruction().registers(Access::all()).any(|it| it.overlaps(register));
    let distance = |other: &Site| other.index.abs_diff(site.index);
    let nearest = site.around(reach).filter(uses).k_smallest_by_key(MOST_USES, distance);
    let all = nearest.sorted_by_key(|other| other.index).flat_map(|other| touches(other, register));
    all.unique_by(|it| (it.at.file, it.at.line, it.at.span)).collect()
}

fn touches(site: Site, register: Register) -> impl Iterator<Item = Occurrence> {
    let operands = site.instruction().operands().iter();
    let same = operands.filter(move |it| it.register().is_some_and(|it| it.overlaps(register)));
    same.filter_map(move |operand| {
        Some(Occurrence {
            at: site.origin_of(operand)?,
            is_write: operand.access.contains(Access::WRITE),
        })
    })
}

#[cfg(test)]
mod tests;
