//! Runs tree-sitter over a batch of lines, and hands each line's nodes to its language.

use std::cell::RefCell;

use amdgpu_program::Span;
use tree_sitter::{Language, Parser, Tree, TreeCursor};

/// The kind of a node that holds text which the grammar rejects.
pub const ERROR: u16 = u16::MAX;

/// What a language keeps of one line.
pub trait Syntax: Sized + Send + Sync {
    /// A grammar whose root is a run of lines.
    fn language() -> Language;

    fn build(text: &str, nodes: Nodes<'_>) -> Self;
}

/// A node copied out of its tree. Its descendants follow it.
#[derive(Clone, Copy, Debug)]
struct Record {
    kind: u16,
    missing: bool,
    span: Span,
    descendants: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Node<'a>(&'a [Record]);

impl<'a> Node<'a> {
    /// Tree-sitter's kind id.
    pub fn kind(self) -> u16 {
        self.0[0].kind
    }

    pub fn span(self) -> Span {
        self.0[0].span
    }

    /// Whether error recovery made it up.
    pub fn is_missing(self) -> bool {
        self.0[0].missing
    }

    pub fn children(self) -> Nodes<'a> {
        Nodes(&self.0[1..])
    }
}

/// Siblings, in order.
#[derive(Clone, Debug)]
pub struct Nodes<'a>(&'a [Record]);

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let (node, rest) = self.0.split_at(self.0.first()?.descendants as usize + 1);
        self.0 = rest;
        Some(Node(node))
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Each line's result is what it would be alone.
pub fn parse<S: Syntax>(lines: &[&str]) -> Vec<S> {
    PARSER.with_borrow_mut(|parser| {
        let language = S::language();
        if parser.language().is_none_or(|current| *current != language) {
            parser.set_language(&language).expect("the grammar suits this tree-sitter");
        }
        parse_together(parser, lines)
            .unwrap_or_else(|| lines.iter().map(|line| parse_alone(parser, line)).collect())
    })
}

fn tree_of(parser: &mut Parser, lines: &[&str]) -> Tree {
    let mut text = lines.join("\n");
    text.push('\n');
    parser.parse(text, None).expect("the parser has a language")
}

/// Fails if one line may have affected another.
fn parse_together<S: Syntax>(parser: &mut Parser, lines: &[&str]) -> Option<Vec<S>> {
    let tree = tree_of(parser, lines);
    if tree.root_node().has_error() {
        return None;
    }
    let mut cursor = tree.walk();
    let mut more = cursor.goto_first_child();
    let (mut parsed, mut records, mut start) = (Vec::with_capacity(lines.len()), Vec::new(), 0);
    for line in lines {
        let next_line = start + line.len() + 1;
        records.clear();
        while more {
            let node = cursor.node();
            if node.start_byte() >= next_line {
                break;
            }
            if node.end_byte() > next_line {
                return None;
            }
            copy_subtree(&mut cursor, start, line.len(), false, &mut records);
            more = cursor.goto_next_sibling();
        }
        parsed.push(S::build(line, Nodes(&records)));
        start = next_line;
    }
    Some(parsed)
}

fn parse_alone<S: Syntax>(parser: &mut Parser, line: &str) -> S {
    let tree = tree_of(parser, &[line]);
    let mut records = Vec::new();
    copy_subtree(&mut tree.walk(), 0, line.len(), true, &mut records);
    S::build(line, Nodes(&records[usize::from(!tree.root_node().is_error())..]))
}

/// Loops rather than recurses, because the input decides the depth.
fn copy_subtree(
    cursor: &mut TreeCursor<'_>,
    start: usize,
    length: usize,
    may_have_errors: bool,
    records: &mut Vec<Record>,
) {
    let within_line = |byte: usize| (byte - start).min(length) as u32;
    let mut open = smallvec::SmallVec::<[usize; 8]>::new();
    loop {
        let node = cursor.node();
        records.push(Record {
            kind: node.kind_id(),
            missing: may_have_errors && node.is_missing(),
            span: Span { start: within_line(node.start_byte()), end: within_line(node.end_byte()) },
            descendants: 0,
        });
        if node.child_count() > 0 && cursor.goto_first_child() {
            open.push(records.len() - 1);
            continue;
        }
        while let Some(&parent) = open.last() {
            if cursor.goto_next_sibling() {
                break;
            }
            cursor.goto_parent();
            records[parent].descendants = (records.len() - parent - 1) as u32;
            open.pop();
        }
        if open.is_empty() {
            return;
        }
    }
}
