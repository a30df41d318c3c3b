//! The stretches of assembly whose lines cannot be read alone.

use std::ops::Range;

use amdgpu_check::text;
use amdgpu_lower::asm::{Block, Directive};
use amdgpu_syntax::asm::Comments;
use itertools::Itertools;
use ropey::Rope;

/// Ranges of lines, in order.
pub(crate) struct Regions {
    /// The lines that start inside a block comment.
    pub comments: Vec<Range<u32>>,
    /// The YAML between metadata directives.
    metadata: Vec<Range<u32>>,
}

impl Regions {
    pub fn find(source: &Rope) -> Self {
        let mut marks = text::lines_containing(source, "/*");
        if !marks.is_empty() {
            marks = marks.into_iter().merge(text::lines_containing(source, "*/")).dedup().collect();
        }
        let mut reader = Comments::default();
        let comments = between(source, marks, |line, _| {
            reader.strip(line, |_| {});
            reader.in_block
        });
        let marks = text::lines_containing(source, "_metadata");
        let metadata = between(source, marks, |line, is_inside| match first_directive(line) {
            Some(Directive::Open(Block::Metadata)) => true,
            Some(Directive::Close(Block::Metadata)) => false,
            _ => is_inside,
        });
        let metadata = metadata.into_iter().map(|lines| lines.start..lines.end - 1).collect();
        Self { comments, metadata }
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

/// The lines after each mark that opens a region, through the mark that closes it.
fn between(
    source: &Rope,
    marks: Vec<u32>,
    mut is_open_after: impl FnMut(&str, bool) -> bool,
) -> Vec<Range<u32>> {
    let (mut regions, mut start) = (Vec::new(), None);
    for mark in marks {
        if is_open_after(&text::line(source, mark), start.is_some()) {
            start.get_or_insert(mark + 1);
        } else {
            regions.extend(start.take().map(|start| start..mark + 1));
        }
    }
    regions.extend(start.map(|start| start..source.len_lines() as u32 + 1));
    regions
}

fn holds(regions: &[Range<u32>], line: u32) -> bool {
    let next = regions.partition_point(|region| region.end <= line);
    regions.get(next).is_some_and(|region| region.contains(&line))
}
