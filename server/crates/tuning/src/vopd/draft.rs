//! A window with some pairs made, and the edits that lead to it.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::pair::{self, Pair};
use amdgpu_program::{Edit, Instruction};
use smallvec::SmallVec;

use super::window::{Nodes, Precedence, Window, contains};
use crate::motion;

/// How many other statements may move to bring two together.
const BYSTANDERS: usize = 6;

#[derive(Clone)]
struct Line {
    node: usize,
    /// The node before which it has been put.
    moved_to: Option<usize>,
    /// The node that it absorbed, and their pair.
    fused: Option<(usize, Arc<Instruction>)>,
}

type Lines = SmallVec<[Line; BYSTANDERS]>;

#[derive(Clone)]
pub struct Draft<'a> {
    window: &'a Window<'a>,
    lines: Vec<Line>,
    precedence: Precedence,
    fused: Nodes,
}

/// Edits that do not interleave with any others.
pub struct Fusion {
    pub statements: Range<usize>,
    /// Ascending.
    pub pairs: Vec<(usize, usize)>,
    pub edits: Vec<Edit>,
}

impl Line {
    fn place(&self) -> usize {
        self.moved_to.unwrap_or(self.node)
    }

    /// The nodes and places that it involves.
    fn span(&self) -> Range<usize> {
        let other = self.fused.as_ref().map_or(self.node, |(other, _)| *other);
        let (low, high) = (self.node.min(other), self.node.max(other));
        low.min(self.place())..high.max(self.place()) + 1
    }
}

impl<'a> Draft<'a> {
    pub fn new(window: &'a Window) -> Self {
        let lines = (0..window.range.len()).map(|node| Line { node, moved_to: None, fused: None });
        Self { window, lines: lines.collect(), precedence: window.precedence.clone(), fused: 0 }
    }

    pub fn can_fuse(&self, a: usize, b: usize) -> bool {
        self.fused & (1 << a | 1 << b) == 0
            && self.precedence.can_meet(a, b)
            && self.window.are_partners(a, b)
    }

    /// The lines that two nodes are on, ascending.
    fn lines_of(&self, a: usize, b: usize) -> (usize, usize) {
        let [a, b] = [a, b].map(|node| self.lines.iter().position(|line| line.node == node));
        (a.min(b).unwrap_or(0), a.max(b).unwrap_or(0))
    }

    /// The lines before which the pair of two nodes can stand, by how little has to move.
    pub fn landings(&self, a: usize, b: usize) -> SmallVec<[usize; 8]> {
        let (first, last) = self.lines_of(a, b);
        let followers = self.precedence.after[self.lines[first].node];
        let leaders = self.precedence.before[self.lines[last].node];
        let between = self.lines[first + 1..last].iter();
        let mut displaced = between.fold(0, |nodes, line| nodes | 1 << line.node) & leaders;
        let mut landings = SmallVec::<[_; 8]>::new();
        for (index, line) in (first..).zip(&self.lines[first..=last]) {
            let count = displaced.count_ones() as usize;
            if index != first + 1
                && count <= BYSTANDERS
                && displaced & !self.window.movable == 0
                && contains(self.window.open, line.place())
            {
                landings.push((count + usize::from(index != first && index != last), index));
            }
            if index != first {
                displaced = displaced & !(1 << line.node) | followers & 1 << line.node;
            }
        }
        landings.sort_unstable();
        landings.into_iter().map(|(_, line)| line).collect()
    }

    pub fn fuse(&mut self, a: usize, b: usize, pair: &Pair, landing: usize) -> Option<()> {
        let window = self.window;
        let extra =
            [a, b].into_iter().flat_map(|node| pair::extra_operands(window.instruction(node)));
        let instruction =
            pair.instruction(window.function.target)?.with_extra_operands(extra.copied());

        let (first, last) = self.lines_of(a, b);
        let (early, late) = (self.lines[first].clone(), self.lines[last].clone());
        let place = self.lines[landing].place();
        let (mut above, mut below) = (Lines::new(), Lines::new());
        let (mut leaders, mut followers) = (Lines::new(), Lines::new());
        for (index, line) in (first + 1..).zip(&self.lines[first + 1..last]) {
            let moved = || Line { moved_to: Some(place), ..line.clone() };
            match index < landing {
                true if contains(self.precedence.after[early.node], line.node) => {
                    followers.push(moved())
                }
                true => above.push(line.clone()),
                false if contains(self.precedence.before[late.node], line.node) => {
                    leaders.push(moved())
                }
                false => below.push(line.clone()),
            }
        }
        let (mut kept, absorbed) = match landing {
            _ if landing == first => (early, late.node),
            _ if landing == last && followers.is_empty() => (late, early.node),
            _ => (Line { moved_to: Some(place), ..early }, late.node),
        };
        kept.fused = Some((absorbed, Arc::new(instruction)));
        let lines = above.into_iter().chain(leaders).chain([kept]).chain(followers).chain(below);
        self.lines.splice(first..=last, lines);
        self.precedence.join(a, b);
        self.fused |= 1 << a | 1 << b;
        Some(())
    }

    /// All that has changed, in order.
    pub fn fusions(&self) -> Vec<Fusion> {
        self.stretches().into_iter().map(|nodes| self.fusion(nodes)).collect()
    }

    /// The change that a node is part of.
    pub fn fusion_around(&self, node: usize) -> Option<Fusion> {
        Some(self.fusion(self.stretches().into_iter().find(|nodes| nodes.contains(&node))?))
    }

    fn stretches(&self) -> Vec<Range<usize>> {
        let changed =
            self.lines.iter().filter(|line| line.moved_to.is_some() || line.fused.is_some());
        let mut spans: Vec<_> = changed.map(Line::span).collect();
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|next, open| {
            let overlaps = next.start < open.end;
            if overlaps {
                open.end = open.end.max(next.end);
            }
            overlaps
        });
        spans
    }

    fn fusion(&self, nodes: Range<usize>) -> Fusion {
        let start = self.window.range.start;
        let lines = self.lines.iter().filter(|line| nodes.contains(&line.node));
        let count = |line: &Line| 2 * line.fused.iter().len() + line.moved_to.iter().len();
        let (mut pairs, mut edits) =
            (Vec::new(), Vec::with_capacity(lines.clone().map(count).sum()));
        for line in lines {
            let at = start + line.node;
            if let Some((other, instruction)) = &line.fused {
                let other = start + other;
                edits.push(Edit::Replace { at, instruction: instruction.clone() });
                edits.push(Edit::Absorb { at: other, into: at });
                pairs.push((at.min(other), at.max(other)));
            }
            edits.extend(line.moved_to.map(|place| Edit::Move { at, before: start + place }));
        }
        pairs.sort_unstable();
        let statements = start + nodes.start..start + nodes.end;
        motion::repair_kills(self.window.function, statements.clone(), &mut edits);
        Fusion { statements, pairs, edits }
    }
}
