//! A text that knows how it came from its recent versions, so that telling them apart takes no look at all of it.

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ropey::Rope;

use super::Change;

/// More than a burst of keystrokes between two checks.
const REMEMBERED_EDITS: usize = 256;

#[derive(Clone, Debug)]
pub struct Text {
    rope: Rope,
    /// Only its copies have the same.
    id: u64,
    /// The latest first, each with the id of the text that it was made to.
    edits: Arc<VecDeque<(u64, Ends)>>,
    /// If many edits at once made it: the id of the text before them, and their lines.
    rewrite: Option<(u64, Arc<[Change]>)>,
}

/// The bytes that two texts are known to share at their start and at their end. Those do not overlap.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ends {
    pub start: usize,
    pub end: usize,
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Text {
    pub fn replace(&mut self, characters: Range<usize>, text: &str) {
        let start = self.char_to_byte(characters.start);
        let end = self.len_bytes() - self.char_to_byte(characters.end);
        let edits = Arc::make_mut(&mut self.edits);
        edits.truncate(REMEMBERED_EDITS - 1);
        edits.push_front((std::mem::replace(&mut self.id, new_id()), Ends { start, end }));
        self.rewrite = None;
        self.rope.remove(characters.clone());
        self.rope.insert(characters.start, text);
    }

    /// `rope` must differ from it only within these changes, which are in order and do not overlap.
    pub fn rewritten(&self, rope: Rope, changes: Vec<Change>) -> Self {
        Self { rewrite: Some((self.id, changes.into())), ..rope.into() }
    }

    pub(super) fn rewrite_of(&self, old: &Self) -> Option<&[Change]> {
        self.rewrite.as_ref().filter(|(id, _)| *id == old.id).map(|(_, changes)| &**changes)
    }

    pub(super) fn ends_kept_since(&self, old: &Self) -> Ends {
        let Some(count) = self.edits.iter().position(|&(id, _)| id == old.id) else {
            return Ends::default();
        };
        self.edits.range(..count).fold(self.edits[count].1, |all, (_, one)| Ends {
            start: all.start.min(one.start),
            end: all.end.min(one.end),
        })
    }
}

impl<T: Into<Rope>> From<T> for Text {
    fn from(text: T) -> Self {
        Self { rope: text.into(), id: new_id(), edits: Arc::default(), rewrite: None }
    }
}

impl Default for Text {
    fn default() -> Self {
        Rope::new().into()
    }
}

impl Deref for Text {
    type Target = Rope;

    fn deref(&self) -> &Rope {
        &self.rope
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.is_instance(other) || self.rope == other.rope
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.rope.fmt(formatter)
    }
}
