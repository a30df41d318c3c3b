//! One function's blocks and edges.

use std::ops::Range;

use amdgpu_program::{ControlFlow, Finding, Marks, Statements};
use smallvec::SmallVec;

use super::addresses::Miss;
use super::functions::{Code, Jump, Place};
use super::joined::Joined;
use super::ranks::Ranks;
use super::{banks, calls, pointers};
use crate::asm::control::{Control, Destination};
use crate::asm::rules;

/// Statements are numbered within the function.
#[derive(Clone)]
pub struct Node {
    pub statements: Range<usize>,
    pub successors: SmallVec<[usize; 2]>,
}

/// Where each jump or call that stays in the function leads. Statements are numbered in the stream.
pub struct Edges {
    /// A jump, and one of its destinations. Sorted by jump.
    pub taken: Vec<(usize, usize)>,
    /// Numbered within the function.
    pub uses: Vec<pointers::Use>,
}

#[derive(Default)]
pub struct Shape {
    pub statements: Joined,
    /// The function's own blocks, then copies of them.
    pub nodes: Vec<Node>,
    pub own_nodes: usize,
    pub marks: Vec<(usize, Marks)>,
    /// Through the calling convention's link register.
    pub returns: bool,
    pub sets_banks: bool,
}

pub fn shape(
    code: &Code,
    bounds: Range<Place>,
    jumps: &[Jump],
    starts: &[Place],
    findings: &mut Vec<Finding>,
) -> Shape {
    let statements = &code.stream.statements;
    let range = bounds.start.at..bounds.end.at.min(statements.len());
    let is_inside = |place: &Place| range.start <= place.at && *place < bounds.end;
    let direct = jumps.iter().filter_map(|jump| Some((jump.at, *jump.to.as_ref()?.as_ref().ok()?)));
    let taken = direct.filter(|(_, to)| is_inside(to)).map(|(at, to)| (at, to.at)).collect();
    let mut edges = Edges { taken, uses: Vec::new() };
    let (nodes, leaving) = pointers::follow(code, &bounds, jumps, &mut edges);

    let mut shape =
        Shape { statements: statements.slice(range.clone()), nodes, ..Shape::default() };
    shape.own_nodes = shape.nodes.len();
    for jump in jumps {
        shape.sets_banks |= jump.control == Control::SetVgprBanks;
        let Some(destination) = jump.control.destination() else { continue };
        let at = jump.at - range.start;
        let is_call = matches!(jump.control, Control::Call(_));
        if !edges.from(jump.at).is_empty() {
            let is_long = matches!(jump.control, Control::Branch { is_long: true, .. });
            shape.marks.extend((is_call || is_long).then_some((at, Marks::RESOLVED)));
            continue;
        }
        let is_conventional = pointers::uses_link_register(shape.statements.instruction(at));
        shape.returns |= is_conventional && !is_call;
        let is_function =
            |place: &Place| starts.binary_search_by_key(&place.at, |it| it.at).is_ok();
        let cause = match &jump.to {
            _ if is_conventional || leaving.contains(&jump.at) => continue,
            Some(Err(Miss::Unread)) => continue,
            Some(Ok(place)) if is_function(place) => continue,
            Some(Ok(_)) => "this leads into another function",
            Some(Err(_)) if matches!(destination, Destination::Bytes(..)) => {
                "no instruction is known to start at this offset"
            }
            _ => "the destination is unknown",
        };
        let message = format!("{cause}, so the paths through it are not checked");
        let origin = shape.statements.statement(at).origin;
        findings.push(Finding::new(&rules::UNRESOLVED_JUMP, origin, message));
    }
    let labels = &code.stream.labels;
    let own = &labels[labels.partition_point(|label| label.at <= range.start)..];
    let mut firsts = shape.nodes.iter().map(|node| node.statements.start).peekable();
    for at in own.iter().map(|label| label.at - range.start).take_while(|&at| at < range.len()) {
        while firsts.next_if(|&first| first < at).is_some() {}
        shape.marks.extend((firsts.peek() != Some(&at)).then_some((at, Marks::AFTER_DIRECTIVE)));
    }
    edges.uses.sort_unstable();
    edges.uses.dedup();
    calls::separate(&mut shape, &edges.uses, findings);
    shape
}

impl Edges {
    pub fn from(&self, jump: usize) -> &[(usize, usize)] {
        let rest = &self.taken[self.taken.partition_point(|&(at, _)| at < jump)..];
        &rest[..rest.iter().take_while(|&&(at, _)| at == jump).count()]
    }
}

/// A call that leaves the function comes back, so it does not end a block.
pub fn nodes(range: &Range<usize>, jumps: &[Jump], edges: &Edges) -> Vec<Node> {
    let ends_block = |jump: &&Jump| match jump.control {
        Control::Call(_) => !edges.from(jump.at).is_empty(),
        Control::Branch { .. } | Control::End => true,
        Control::GetPc | Control::SetVgprBanks => false,
    };
    let falls_through =
        |jump: &Jump| matches!(jump.control, Control::Branch { falls_through: true, .. });
    let enders = jumps.iter().filter(ends_block);
    let after_jumps = enders.clone().map(|jump| jump.at + 1).filter(|&at| at < range.end);
    let targets = edges.taken.iter().map(|&(_, to)| to);
    let firsts =
        Ranks::of(range.start..=range.end, after_jumps.chain(targets).chain([range.start]));
    let mut all = firsts.iter().enumerate().peekable();
    let (mut enders, mut taken) = (enders.peekable(), edges.taken.iter().peekable());
    let mut nodes = Vec::with_capacity(firsts.len());
    while let Some((index, first)) = all.next() {
        let next = all.peek().map(|&(_, next)| next);
        let end = next.unwrap_or(range.end);
        let ender = enders.next_if(|jump| jump.at + 1 == end);
        let mut successors = SmallVec::new();
        while let Some(&(_, to)) = taken.next_if(|&&(at, _)| at + 1 == end) {
            successors.push(firsts.below(to));
        }
        if next.is_some() && ender.is_none_or(falls_through) {
            successors.push(index + 1);
        }
        nodes.push(Node { statements: first - range.start..end - range.start, successors });
    }
    nodes
}

impl Shape {
    /// It has statements.
    pub fn apply(mut self, findings: &mut Vec<Finding>) -> (Statements, ControlFlow) {
        let flow = |nodes: Vec<Node>| {
            ControlFlow::new(nodes.into_iter().map(|node| (node.statements, node.successors)))
        };
        if self.nodes.len() == self.own_nodes && !self.sets_banks {
            return (self.statements.deferred(self.marks), flow(self.nodes));
        }
        let mut statements = self.statements.into_list(&self.marks);
        for copy in &mut self.nodes[self.own_nodes..] {
            let first = statements.len();
            statements.extend_from_within(copy.statements.clone());
            statements[first..].iter_mut().for_each(|statement| statement.marks |= Marks::COPY);
            copy.statements = first..statements.len();
        }
        let flow = flow(self.nodes);
        if self.sets_banks {
            banks::apply(&mut statements, &flow, findings);
        }
        (statements.into(), flow)
    }
}
