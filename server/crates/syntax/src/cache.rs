//! Parses each distinct line once. Generated kernels repeat two lines in three.

use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, Range};
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rayon::prelude::*;

use crate::tree::{self, Syntax};

/// Lines in one tree. It stays in the processor's cache, and an error costs little to isolate.
const BATCH: usize = 128;
/// Fewer new lines than this are parsed sooner than threads start.
const PARALLEL_LINES: usize = 1024;
const MAX_LINES: usize = 1 << 16;
const MAX_BYTES: usize = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineId(u32);

impl LineId {
    /// Counts from 0 without gaps, for tables beside the cache.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct LineCache<S> {
    hasher: RandomState,
    keys: HashTable<Key>,
    /// The text of all lines, end to end.
    text: String,
    /// Where each line starts in it, and where the last one ends.
    starts: Vec<u32>,
    /// The lines after these have an id and no syntax yet.
    lines: Vec<Arc<S>>,
    /// Lines and bytes.
    room: (usize, usize),
}

/// With its hash at hand, the table grows without a look at any text.
struct Key {
    hash: u32,
    id: LineId,
}

/// The table looks at both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn bytes_of(starts: &[u32], line: usize) -> Range<usize> {
    starts[line] as usize..starts[line + 1] as usize
}

impl<S> Default for LineCache<S> {
    fn default() -> Self {
        Self {
            hasher: RandomState::default(),
            keys: HashTable::new(),
            text: String::new(),
            starts: vec![0],
            lines: Vec::new(),
            room: (0, 0),
        }
    }
}

impl<S: Syntax> LineCache<S> {
    /// Takes lines without their line ends. They repeat more without comments and indentation.
    pub fn parse(&mut self, lines: &[&str]) -> Vec<LineId> {
        let ids = lines.iter().map(|line| self.identify(line)).collect();
        self.build_new(|new| {
            let parse = |batch| tree::parse::<S>(batch).into_iter().map(Arc::new);
            if new.len() < PARALLEL_LINES {
                new.chunks(BATCH).flat_map(parse).collect()
            } else {
                new.par_chunks(BATCH).flat_map_iter(parse).collect()
            }
        });
        ids
    }
}

impl<S> LineCache<S> {
    /// `build` makes the syntax of the lines that are new, in order.
    pub(crate) fn build_new(&mut self, build: impl FnOnce(&[&str]) -> Vec<Arc<S>>) {
        let new = self.lines.len()..self.keys.len();
        if !new.is_empty() {
            let new: Vec<_> = new.map(|line| &self.text[bytes_of(&self.starts, line)]).collect();
            self.lines.extend(build(&new));
        }
    }

    /// A new id has no syntax until [`Self::build_new`].
    #[inline]
    pub(crate) fn identify(&mut self, line: &str) -> LineId {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(line.as_bytes());
        let hash = hasher.finish() as u32;
        let text = |id: LineId| &self.text.as_bytes()[bytes_of(&self.starts, id.index())];
        let is_same = |key: &Key| key.hash == hash && text(key.id) == line.as_bytes();
        match self.keys.find(widened(hash), is_same) {
            Some(key) => key.id,
            None => self.add(line, hash),
        }
    }

    fn add(&mut self, line: &str, hash: u32) -> LineId {
        let id = LineId(self.keys.len() as u32);
        self.text.push_str(line);
        self.starts.push(self.text.len() as u32);
        self.keys.insert_unique(widened(hash), Key { hash, id }, |key| widened(key.hash));
        id
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Arc<S>> {
        self.lines.iter_mut()
    }

    /// Keeps this much more, or the end of a long document would drive out its start.
    pub(crate) fn make_room(&mut self, lines: usize, bytes: usize) {
        self.room = (lines, bytes);
    }

    /// Pages cost nothing until they are touched, and growing would touch them twice.
    pub(crate) fn reserve(&mut self, lines: usize, bytes: usize) {
        if self.keys.is_empty() {
            self.text.reserve(bytes);
            self.starts.reserve(lines);
            self.lines.reserve(lines);
        }
    }

    /// Bounds the memory. If it returns true, every [`LineId`] so far is void.
    pub fn forget_if_full(&mut self) -> bool {
        let full =
            self.lines.len() > MAX_LINES + self.room.0 || self.text.len() > MAX_BYTES + self.room.1;
        if full {
            self.keys.clear();
            self.text.clear();
            self.starts.truncate(1);
            self.lines.clear();
        }
        full
    }
}

impl<S> Index<LineId> for LineCache<S> {
    type Output = Arc<S>;

    fn index(&self, id: LineId) -> &Arc<S> {
        &self.lines[id.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asm::Shape;

    #[test]
    fn equal_lines_share_their_syntax() {
        let mut cache = LineCache::<Shape>::default();
        let ids = cache.parse(&["s_nop 0", "s_nop 1", "s_nop 0"]);
        assert_eq!(ids[0], ids[2]);
        assert_ne!(ids[0], ids[1]);
        assert_eq!(cache.parse(&["s_nop 1"]), [ids[1]]);
    }

    #[test]
    fn a_broken_line_costs_only_itself() {
        let lines = ["s_nop (", "a: s_nop 1", "/* open", "s_nop 2", "*/ \0 \"", "s_nop 3"];
        let mut cache = LineCache::<Shape>::default();
        for (id, text) in cache.parse(&lines).into_iter().zip(lines) {
            assert_eq!(*cache[id], tree::parse(&[text])[0]);
        }
    }

    #[test]
    fn many_lines_keep_their_order_and_are_then_forgotten() {
        let texts: Vec<_> = (0..=MAX_LINES).map(|number| format!("a{number} b")).collect();
        let lines: Vec<_> = texts.iter().map(String::as_str).collect();
        let mut cache = LineCache::<Shape>::default();
        for (id, text) in cache.parse(&lines).into_iter().zip(lines) {
            assert_eq!(cache[id].head_length as usize + 2, text.len());
        }
        cache.make_room(1, 0);
        assert!(!cache.forget_if_full());
        cache.make_room(0, 0);
        assert!(cache.forget_if_full());
        assert_eq!(cache.parse(&["s_endpgm"])[0].index(), 0);
        assert!(!cache.forget_if_full());
    }
}
