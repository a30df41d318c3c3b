//! Finds the lines in which two texts differ.

use std::ops::Range;

use foldhash::HashMap;
use ropey::{Rope, RopeSlice};

use super::version::{Ends, Text};

/// A change of fewer lines is not searched for parts that are the same.
const SHORT: usize = 64;

/// A run of lines that may differ between two texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// In order. All lines before, between and after the changes are equal.
pub fn changed_lines(old: &Text, new: &Text) -> Vec<Change> {
    if let Some(known) = new.rewrite_of(old) {
        return known.to_vec();
    }
    let Some(mut rest) = outermost_change(old, new) else { return Vec::new() };
    let mut changes = Vec::new();
    for (from, to) in shared_bytes(old, new, &rest) {
        // The lines at its ends lie partly outside it.
        let first = old.byte_to_line(from.start) + 1;
        let count = old.byte_to_line(from.end).saturating_sub(first);
        let to = new.byte_to_line(to) + 1;
        let holds =
            |lines: &Range<usize>, first| lines.start <= first && first + count <= lines.end;
        if count > 0 && holds(&rest.old, first) && holds(&rest.new, to) {
            changes.push(Change { old: rest.old.start..first, new: rest.new.start..to });
            (rest.old.start, rest.new.start) = (first + count, to + count);
        }
    }
    changes.push(rest);
    changes
}

/// Takes lines of the old text.
pub fn is_edited(changes: &[Change], lines: Range<usize>) -> bool {
    changes.get(above(changes, lines.start)).is_some_and(|next| next.old.start < lines.end)
}

/// The new number of a line that has not changed.
pub fn moved(changes: &[Change], line: usize) -> usize {
    changes[..above(changes, line)].last().map_or(line, |last| line - last.old.end + last.new.end)
}

fn above(changes: &[Change], line: usize) -> usize {
    changes.partition_point(|change| change.old.end <= line)
}

/// The runs of chunks that two ropes share within a change: their bytes in the old, and their start in the new.
fn shared_bytes(old: &Rope, new: &Rope, within: &Change) -> Vec<(Range<usize>, usize)> {
    fn chunks(text: &Rope, lines: Range<usize>) -> impl Iterator<Item = (*const str, usize)> {
        let bytes = text.line_to_byte(lines.start)..text.line_to_byte(lines.end);
        let placed = text.byte_slice(bytes.clone()).chunks().scan(bytes.start, |next, chunk| {
            Some((chunk, std::mem::replace(next, *next + chunk.len())))
        });
        placed.map(|(chunk, start)| (std::ptr::from_ref(chunk), start))
    }
    if within.old.len().min(within.new.len()) < SHORT {
        return Vec::new();
    }
    let places: HashMap<_, _> = chunks(old, within.old.clone()).collect();
    let mut runs = Vec::<(Range<usize>, usize)>::new();
    for (chunk, to) in chunks(new, within.new.clone()) {
        let Some(&from) = places.get(&chunk) else { continue };
        let end = from + (chunk as *const [u8]).len();
        match runs.last_mut() {
            Some((run, start)) if run.end == from && *start + run.len() == to => run.end = end,
            _ => runs.push((from..end, to)),
        }
    }
    runs
}

fn outermost_change(old: &Text, new: &Text) -> Option<Change> {
    if old.is_instance(new) {
        return None;
    }
    let Ends { start, end } = new.ends_kept_since(old);
    let [was, is] = [old, new].map(|text| text.byte_slice(start..text.len_bytes() - end));
    let prefix = start + common_length::<false>(was, is);
    if prefix + end == old.len_bytes() && prefix + end == new.len_bytes() {
        return None;
    }
    // The two can disagree about a carriage return that only one follows with a line feed.
    let start = old.byte_to_line(prefix).min(new.byte_to_line(prefix));
    let room = old.len_bytes().min(new.len_bytes()) - old.line_to_byte(start);
    let suffix = (end + common_length::<true>(was, is)).min(room);
    let whole_lines = |text: &Rope| {
        let byte = text.len_bytes() - suffix;
        let line = text.byte_to_line(byte);
        text.len_lines() - line - usize::from(text.line_to_byte(line) != byte)
    };
    let kept = whole_lines(old).min(whole_lines(new));
    Some(Change { old: start..old.len_lines() - kept, new: start..new.len_lines() - kept })
}

/// Ropes share the chunks that an edit left alone, so most are compared by address.
fn common_length<const FROM_END: bool>(left: RopeSlice, right: RopeSlice) -> usize {
    fn chunks(text: RopeSlice<'_>, from_end: bool) -> impl Iterator<Item = &[u8]> {
        let backward = || text.chunks_at_byte(text.len_bytes()).0.reversed();
        if from_end { backward() } else { text.chunks() }.map(str::as_bytes)
    }
    let (mut left_chunks, mut right_chunks) = (chunks(left, FROM_END), chunks(right, FROM_END));
    let (mut left, mut right, mut length): (&[u8], &[u8], _) = (&[], &[], 0);
    loop {
        for (rest, chunks) in [(&mut left, &mut left_chunks), (&mut right, &mut right_chunks)] {
            while rest.is_empty() {
                let Some(chunk) = chunks.next() else { return length };
                *rest = chunk;
            }
        }
        let count = left.len().min(right.len());
        let [a, b] = [&mut left, &mut right].map(|rest| {
            let taken = if FROM_END {
                rest.split_off(rest.len() - count..)
            } else {
                rest.split_off(..count)
            };
            taken.unwrap_or_default()
        });
        if !std::ptr::eq(a, b) && a != b {
            let equal = a.iter().zip(b).map(|(a, b)| a == b);
            let mismatch = if FROM_END {
                equal.rev().position(|same| !same)
            } else {
                { equal }.position(|same| !same)
            };
            return length + mismatch.unwrap_or(count);
        }
        length += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_lines_are_named() {
        let change = |old: &str, new: &str| changed_lines(&Text::from(old), &Text::from(new));
        assert_eq!(change("a\nb\n", "a\nb\n"), []);
        assert_eq!(change("a\nb\nc\n", "a\nc\n"), [Change { old: 1..2, new: 1..1 }]);
        assert_eq!(change("a\nb\nc", "a\nxb\nc"), [Change { old: 1..2, new: 1..2 }]);
    }

    #[test]
    fn edits_far_apart_are_told_apart() {
        let old = Text::from("a line of some length\n".repeat(10_000));
        let mut new = old.clone();
        for at in [9000, 5000, 1000].map(|line| old.line_to_char(line)) {
            new.replace(at..at, "b\n");
        }
        let changes = changed_lines(&old, &new);
        assert_eq!(changes.len(), 3);
        assert!(changes.iter().all(|change| change.new.len() < 200), "{changes:?}");
    }

    #[test]
    fn lines_outside_a_change_are_equal() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |length| -> String {
            let length = random.usize(..length);
            (0..length).map(|_| ['a', 'é', 'è', '\n', '\r'][random.usize(..5)]).collect()
        };
        let lines = |text: &Rope| text.lines().map(String::from).collect::<Vec<_>>();
        for round in 0..3000 {
            let old = Text::from(text(if round % 50 == 0 { 12_000 } else { 8 }));
            let mut new = old.clone();
            for edit in 0..1 + round % 4 / 2 + old.len_chars() / 1500 {
                let at = (round * 7 + edit * 2711) % (new.len_chars() + 1);
                new.replace(at..(at + round % 3).min(new.len_chars()), &text(3));
            }
            if round % 7 == 0 {
                new = Rope::clone(&new).into();
            }
            let mut patched = lines(&old);
            for change in changed_lines(&old, &new).into_iter().rev() {
                patched.splice(change.old, lines(&new)[change.new].to_vec());
            }
            assert_eq!(patched, lines(&new));
        }
    }
}
