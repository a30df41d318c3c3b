//! The stretches of assembly whose lines cannot be read alone.

use std::ops::Range;

use amdgpu_check::text;
use amdgpu_lower::Text;
use amdgpu_lower::asm::{Block, Directive};
use amdgpu_syntax::asm::Comments;
use memchr::memmem::Finder;
use ropey::Rope;

use crate::document::Searches;

/// Ranges of lines, in order.
pub(crate) struct Regions {
    /// The lines that start inside a block comment.
    pub comments: Vec<Range<u32>>,
    /// The YAML between metadata directives.
    metadata: Vec<Range<u32>>,
}

impl Regions {
    pub fn find(source: &Text, Searches { openers, directives, .. }: &mut Searches) -> Self {
        let directives = directives.lines(source, |text| text::lines_containing(text, "_metadata"));
        let comments = comments(source, openers.lines(source, possible_openers));
        Self { comments, metadata: metadata(source, directives) }
    }

    /// A reader in the state that this line starts in.
    pub fn comments_at(&self, line: u32) -> Comments {
        Comments { in_block: holds(&self.comments, line) }
    }

    pub fn is_metadata(&self, line: u32) -> bool {
        holds(&self.metadata, line)
    }
}

/// The directive that a line starts with.
pub(crate) fn first_directive(line: &str) -> Option<Directive> {
    let code = line.trim_start_matches([' ', '\t', '\u{feff}']);
    let name = code.split(|c: char| !crate::words::is_name_character(c)).next()?;
    name.starts_with('.').then(|| Directive::named(name))?
}

fn comments(source: &Rope, openers: &[u32]) -> Vec<Range<u32>> {
    let mut regions: Vec<Range<u32>> = Vec::new();
    for &first in openers {
        if regions.last().is_some_and(|region| first < region.end) {
            continue;
        }
        let (mut reader, end) = (Comments::default(), source.len_lines() as u32);
        let closes = |&line: &u32| {
            reader.strip(&text::line(source, line), |_| {});
            !reader.in_block
        };
        let last = (first..end).find(closes).unwrap_or(end - 1);
        regions.extend((last > first).then_some(first + 1..last + 1));
    }
    regions
}

/// The lines that may leave a comment open. Generated kernels close one on most lines, so those are skipped.
fn possible_openers(source: &Rope) -> Vec<u32> {
    let (opener, closer) = (Finder::new("/*"), Finder::new("*/"));
    let (mut lines, mut offset) = (Vec::new(), 0);
    for chunk in source.chunks().map(str::as_bytes) {
        let stays_open = |&at: &usize| {
            let rest = &chunk[at + 2..];
            closer
                .find(rest)
                .is_none_or(|end| memchr::memchr2(b'\n', b'\r', &rest[..end]).is_some())
        };
        let cut = chunk.ends_with(b"/").then(|| chunk.len() - 1);
        let starts = opener.find_iter(chunk).filter(stays_open).chain(cut);
        lines.extend(starts.map(|at| source.byte_to_line(offset + at) as u32));
        offset += chunk.len();
    }
    lines
}

fn metadata(source: &Rope, directives: &[u32]) -> Vec<Range<u32>> {
    let (mut regions, mut start) = (Vec::new(), None);
    for &line in directives {
        match first_directive(&text::line(source, line)) {
            Some(Directive::Open(Block::Metadata)) => start = start.or(Some(line + 1)),
            Some(Directive::Close(Block::Metadata)) => {
                regions.extend(start.take().map(|it| it..line))
            }
            _ => {}
        }
    }
    regions.extend(start.map(|start| start..source.len_lines() as u32));
    regions
}

fn holds(regions: &[Range<u32>], line: u32) -> bool {
    let next = regions.partition_point(|region| region.end <= line);
    regions.get(next).is_some_and(|region| region.contains(&line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_those_that_reading_every_line_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["/*", "*/", "/", "*", "\n", "\n", "\r\n", ";", "\"", "#", " x "];
        let text: String = (0..40_000).map(|_| random.choice(pieces).unwrap()).collect();
        let source = Text::from(text);
        let (regions, mut reader) =
            (Regions::find(&source, &mut Searches::default()), Comments::default());
        for line in 0..source.len_lines() as u32 {
            assert_eq!(regions.comments_at(line), reader, "line {line}");
            reader.strip(&text::line(&source, line), |_| {});
        }
    }
}
