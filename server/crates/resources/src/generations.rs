//! A cache that keeps what the last round used.

use foldhash::HashMap;

pub struct Generations<T> {
    old: HashMap<u64, T>,
    new: HashMap<u64, T>,
}

impl<T> Default for Generations<T> {
    fn default() -> Self {
        Self { old: HashMap::default(), new: HashMap::default() }
    }
}

impl<T> Generations<T> {
    pub fn get(&mut self, key: u64, make: impl FnOnce() -> T) -> &mut T {
        self.new.entry(key).or_insert_with(|| self.old.remove(&key).unwrap_or_else(make))
    }

    /// Takes a key of this round.
    pub fn known(&self, key: u64) -> &T {
        &self.new[&key]
    }

    /// One that used nothing forgets nothing.
    pub fn end_round(&mut self) {
        if !self.new.is_empty() {
            std::mem::swap(&mut self.old, &mut self.new);
            self.new.clear();
        }
    }
}
