//! A set of statements that tells the position of each without a sort or a search.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

pub struct Ranks {
    start: usize,
    /// A bit for each of 64 statements, and how many members come before those.
    words: SmallVec<[(u64, usize); 16]>,
    count: usize,
}

impl Ranks {
    /// Members may come in any order, and more than once.
    pub fn of(within: RangeInclusive<usize>, members: impl Iterator<Item = usize>) -> Self {
        let (start, mut count) = (*within.start(), 0);
        let mut words: SmallVec<[_; 16]> = smallvec![(0_u64, 0); (within.end() - start) / 64 + 1];
        members.for_each(|at| words[(at - start) / 64].0 |= 1 << ((at - start) % 64));
        for (bits, before) in &mut words {
            *before = count;
            count += bits.count_ones() as usize;
        }
        Self { start, words, count }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// How many members come before a statement.
    pub fn below(&self, at: usize) -> usize {
        let (bits, before) = self.words[(at - self.start) / 64];
        before + (bits & !(u64::MAX << ((at - self.start) % 64))).count_ones() as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (self.start..).step_by(64).zip(&self.words).flat_map(|(first, &(bits, _))| {
            let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |it| first + it.trailing_zeros() as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_come_in_order_and_once() {
        let ranks = Ranks::of(10..=202, [202, 73, 10, 74, 73].into_iter());
        assert_eq!((Vec::from_iter(ranks.iter()), ranks.len()), (vec![10, 73, 74, 202], 4));
        assert_eq!([10, 11, 73, 74, 75, 202].map(|at| ranks.below(at)), [0, 1, 1, 2, 3, 3]);
    }
}
