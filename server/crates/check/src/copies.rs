//! The statements of each line that a macro, a repeat, an include or a copied routine gave.

use amdgpu_lower::Lowered;
use amdgpu_program::{FileId, Function, Marks, Origin};

/// A function and one of its statements.
pub type Place = (usize, usize);

#[derive(Default)]
pub struct Copies {
    /// Where the lines of each file start among all lines, and their count.
    files: Vec<usize>,
    /// Where the places of each line start, and their count.
    starts: Vec<u32>,
    places: Vec<Place>,
}

impl Copies {
    pub fn of(Lowered { program, files, .. }: &Lowered) -> Self {
        let may_have = |(_, it): &(_, &Function)| it.has_copies() || !program.expansions.is_empty();
        let functions = program.functions.iter().enumerate().filter(may_have);
        if functions.clone().next().is_none() {
            return Self::default();
        }
        let mut copies = Self { files: vec![0], ..Self::default() };
        let mut count = 0;
        for file in files {
            count += file.text.len_lines();
            copies.files.push(count);
        }
        let Self { files, starts, places } = &mut copies;
        let index = |at: Origin| files[at.file.0 as usize] + at.line as usize;
        let mut is_copied = vec![false; count + 1];
        starts.resize(count + 1, 0);
        for one in functions.clone().flat_map(|(_, function)| &function.statements) {
            starts[index(one.origin)] += 1;
            is_copied[index(one.origin)] |=
                one.origin.expansion.is_some() || one.marks.contains(Marks::COPY);
        }
        let mut end = 0;
        for (start, &is_copied) in starts.iter_mut().zip(&is_copied) {
            end += *start * u32::from(is_copied);
            *start = end;
        }
        places.resize(end as usize, (0, 0));
        for (owner, function) in functions.rev() {
            let lines = function.statements.iter().map(|one| index(one.origin)).enumerate().rev();
            for (statement, line) in lines.filter(|&(_, line)| is_copied[line]) {
                starts[line] -= 1;
                places[starts[line] as usize] = (owner, statement);
            }
        }
        copies
    }

    /// In order. Empty for any other line.
    pub fn on(&self, file: FileId, line: u32) -> &[Place] {
        match self.files.get(file.0 as usize..) {
            Some(&[first, end, ..]) if first + (line as usize) < end => {
                let starts = &self.starts[first + line as usize..];
                &self.places[starts[0] as usize..starts[1] as usize]
            }
            _ => &[],
        }
    }
}
