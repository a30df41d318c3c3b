//! A cache that keeps what the last round used, and what fits beside it.
//!
//! Code that an edit takes away often comes back, as when a comment is opened and then closed.

use std::hash::Hash;

use foldhash::HashMap;

/// Weights count statements.
pub struct Generations<T, K = u64> {
    entries: HashMap<K, Entry<T>>,
    round: u64,
    /// The weight of all entries, and of those that this round has used.
    held: usize,
    used: usize,
    /// The most that a round has used since the last sweep.
    most_used: usize,
}

struct Entry<T> {
    value: T,
    weight: usize,
    last_round: Option<u64>,
}

impl<T, K> Default for Generations<T, K> {
    fn default() -> Self {
        Self { entries: HashMap::default(), round: 0, held: 0, used: 0, most_used: 0 }
    }
}

impl<T, K: Hash + Eq> Generations<T, K> {
    pub fn get(&mut self, key: K, weight: usize, make: impl FnOnce() -> T) -> &mut T {
        let entry = self.entries.entry(key).or_insert_with(|| {
            let weight = weight.max(1);
            self.held += weight;
            Entry { value: make(), weight, last_round: None }
        });
        if entry.last_round.replace(self.round) != Some(self.round) {
            self.used += entry.weight;
        }
        &mut entry.value
    }

    /// It does not count as a use.
    pub fn peek(&self, key: &K) -> Option<&T> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    /// Forgets what the round did not use, if the cache has grown by a quarter.
    pub fn end_round(&mut self) {
        self.most_used = self.most_used.max(self.used);
        if self.held > self.most_used + self.most_used / 4 {
            self.entries.retain(|_, entry| entry.last_round == Some(self.round));
            (self.held, self.most_used) = (self.used, self.used);
        }
        (self.round, self.used) = (self.round + 1, 0);
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// How many of the keys were new.
    fn round(cache: &mut Generations<()>, keys: Range<u64>, weight: usize) -> usize {
        let mut new = 0;
        keys.for_each(|key| *cache.get(key, weight, || new += 1));
        cache.end_round();
        new
    }

    #[test]
    fn what_is_left_out_stays_until_other_code_needs_the_room() {
        let cache = &mut Generations::default();
        assert_eq!([0..100, 0..10, 0..0, 0..100].map(|keys| round(cache, keys, 1)), [100, 0, 0, 0]);
        assert_eq!(round(cache, 100..101, 50), 1);
        assert_eq!(round(cache, 0..101, 1), 100);
    }

    #[test]
    fn versions_of_one_function_do_not_pile_up() {
        let cache = &mut Generations::default();
        for version in 0..10 {
            round(cache, version..version + 1, 1000);
            assert_eq!(cache.entries.len(), 1);
        }
    }
}
