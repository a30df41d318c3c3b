//! Repeats a search for lines in one text after another, and looks again only at those that changed.

use amdgpu_lower::Text;
use amdgpu_lower::text::{Change, changed_lines};
use ropey::Rope;

/// Cutting out more parts than this takes longer than a search of the whole text.
const MANY_CHANGES: usize = 64;

#[derive(Default)]
pub struct Search {
    text: Text,
    found: Vec<u32>,
}

impl Search {
    /// `find` is the same each time. It judges every line alone, and gives their numbers in order.
    pub fn lines(&mut self, text: &Text, find: impl Fn(&Rope) -> Vec<u32>) -> &[u32] {
        let mut changes = changed_lines(&self.text, text);
        if changes.len() > MANY_CHANGES {
            (self.found, changes) = (find(text), Vec::new());
        }
        for Change { old, new } in changes {
            // The changes above it have been followed already.
            let old = new.start..new.start + old.len();
            let part = text.slice(text.line_to_char(new.start)..text.line_to_char(new.end));
            let added = find(&part.into()).into_iter().map(|line| new.start as u32 + line);
            let [first, end] = [old.start, old.end]
                .map(|bound| self.found.partition_point(|&line| (line as usize) < bound));
            for line in &mut self.found[end..] {
                *line = *line - old.end as u32 + new.end as u32;
            }
            self.found.splice(first..end, added);
        }
        self.text = text.clone();
        &self.found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::lines_containing;

    #[test]
    fn it_finds_what_a_whole_search_does() {
        let (mut random, mut search) = (fastrand::Rng::with_seed(1), Search::default());
        let (mut text, find) = (Text::default(), |text: &Rope| lines_containing(text, "ab"));
        for _ in 0..3000 {
            let at = random.usize(..=text.len_chars());
            text.replace(
                at..text.len_chars().min(at + random.usize(..3)),
                random.choice(["a", "b", "ab\nab", "\n", "\r", "é", ""]).unwrap(),
            );
            assert_eq!(search.lines(&text, find), find(&text));
        }
        assert!(find(&text).len() > 20);
    }
}
