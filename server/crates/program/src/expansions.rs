//! Every macro call, round of a repeat and inclusion of a document, in parts that its texts share.

use std::sync::Arc;

use crate::{ExpansionId, Origin, Placement};

/// The ids that share an entry of [`Expansions::pages`].
const PAGE: usize = 64;

/// One call of a macro, one round of a repeat, or one inclusion of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub kind: ExpansionKind,
    /// The call or directive. Its own `expansion` leads outward.
    pub call: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    Macro(Arc<str>),
    Repeat { round: u32 },
    Include,
}

#[derive(Clone, Debug, Default)]
pub struct Expansions {
    parts: Vec<(Arc<Vec<Expansion>>, Placement)>,
    /// The part that holds the first id of each page.
    pages: Vec<u32>,
    count: usize,
}

impl Expansions {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Returns the placement for all origins that count their expansions within this part.
    pub fn append(&mut self, part: &Arc<Vec<Expansion>>, placement: &Placement) -> Placement {
        let placement = placement.after_expansions(self.count);
        if !part.is_empty() {
            self.count += part.len();
            self.pages.resize(self.count.div_ceil(PAGE), self.parts.len() as u32);
            self.parts.push((part.clone(), placement.clone()));
        }
        placement
    }

    #[inline]
    fn find(&self, id: ExpansionId) -> (&Expansion, &Placement) {
        let parts = &self.parts[self.pages[id.index() / PAGE] as usize..];
        let found = parts.iter().find_map(|(part, placement)| {
            Some((part.get(id.index() - placement.expansions_before())?, placement))
        });
        found.expect("the id is of this document")
    }

    pub fn get(&self, id: ExpansionId) -> Expansion {
        let (expansion, placement) = self.find(id);
        Expansion { kind: expansion.kind.clone(), call: placement.place(expansion.call) }
    }

    /// The call or directive of each, in order.
    pub fn calls(&self) -> impl Iterator<Item = Origin> {
        let parts = self.parts.iter();
        parts.flat_map(|(part, placement)| part.iter().map(|it| placement.place(it.call)))
    }

    /// `at`, then each call, repeat or include that led to it.
    #[inline]
    pub fn chain(&self, at: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(Some(at), |inner| {
            let (expansion, placement) = self.find(inner.expansion?);
            Some(placement.place(expansion.call))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_count_through_parts_of_any_length() {
        let (mut all, mut lines) = (Expansions::default(), 0..);
        for length in [3, 0, 1, 200, 60, 64, 1] {
            let call = |line| Origin { line, ..Origin::default() };
            let one = |line| Expansion { kind: ExpansionKind::Include, call: call(line) };
            let part = lines.by_ref().take(length).map(one).collect();
            let mut placement = Placement::new([0]);
            placement.renumber(|_, line| *line += 10);
            all.append(&Arc::new(part), &placement);
        }
        let found = (0..all.len()).map(|index| all.get(ExpansionId::new(index)).call.line);
        assert_eq!(Vec::from_iter(found), Vec::from_iter(10..339));
        assert!(all.calls().map(|call| call.line).eq(10..339));
    }
}
