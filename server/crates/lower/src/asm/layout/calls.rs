//! Gives each call of a local routine its own copy of that routine.
//!
//! With one shared copy, a path could enter from one call and return to another, and analyses
//! would report what is pending at the first as a fault after the second.

use amdgpu_isa::{Kind, Register};
use amdgpu_program::{Finding, Marks, Statement};
use foldhash::{HashMap, HashSet};

use super::flow::{Node, Shape};
use super::pointers::link_of;
use crate::asm::rules;

/// Statements that may be copied or searched, beyond a multiple of the function's own.
const SPARE_STATEMENTS: usize = 1 << 16;
const GROWTH: usize = 4;

struct Call {
    at: usize,
    node: usize,
    link: Register,
}

pub fn separate(
    shape: &mut Shape,
    statements: &[Statement],
    calls: &[usize],
    findings: &mut Vec<Finding>,
) {
    let call = |&at: &usize| {
        let node = shape.nodes.partition_point(|node| node.statements.end <= at);
        Some(Call { at, node, link: link_of(&statements[at].instruction)? })
    };
    let mut calls: Vec<_> = calls.iter().filter_map(call).collect();
    let mut budget = SPARE_STATEMENTS + GROWTH * statements.len();
    // A routine that calls another is the larger one, and is copied with the copies inside it.
    let mut sizes = HashMap::default();
    calls.sort_by_cached_key(|call| {
        let entries = shape.nodes[call.node].successors.clone();
        *sizes.entry(entries).or_insert_with(|| {
            routine(&shape.nodes, statements, call, &mut { budget }).map(|it| it.len())
        })
    });
    let mut is_reported = false;
    for call in &calls {
        if let Some(body) = routine(&shape.nodes, statements, call, &mut budget) {
            copy_if_shared(&mut shape.nodes, statements, call, &body);
            continue;
        }
        shape
            .marks
            .extend((call.at + 1 < statements.len()).then_some((call.at + 1, Marks::AFTER_GAP)));
        if !std::mem::replace(&mut is_reported, true) {
            let message = "there are too many calls to follow each, so what is pending across \
                           this and later ones is not checked";
            findings.push(Finding::new(
                &rules::UNRESOLVED_JUMP,
                statements[call.at].origin,
                message,
            ));
        }
    }
}

fn last<'a>(node: &Node, statements: &'a [Statement]) -> Option<&'a Statement> {
    statements[node.statements.clone()].last()
}

fn returns_to(node: &Node, statements: &[Statement], call: &Call) -> bool {
    last(node, statements).is_some_and(|last| last.instruction.kind() == Kind::SetPc)
        && node.successors.contains(&(call.node + 1))
}

/// The blocks on the paths from a call to its return, in order. `None` once the budget is spent.
fn routine(
    nodes: &[Node],
    statements: &[Statement],
    call: &Call,
    budget: &mut usize,
) -> Option<Vec<usize>> {
    let mut pending = nodes[call.node].successors.to_vec();
    let mut predecessors: HashMap<_, Vec<usize>> =
        pending.iter().map(|&it| (it, Vec::new())).collect();
    let mut returns = Vec::new();
    while let Some(index) = pending.pop() {
        let node = &nodes[index];
        *budget = budget.checked_sub(1)?;
        if returns_to(node, statements, call) {
            returns.push(index);
            continue;
        }
        let is_call = |it: &&Statement| it.instruction.is(amdgpu_isa::Class::CALL);
        if last(node, statements).filter(is_call).and_then(|it| link_of(&it.instruction))
            == Some(call.link)
        {
            continue;
        }
        for &next in &node.successors {
            let known = predecessors.entry(next).or_insert_with(|| {
                pending.push(next);
                Vec::new()
            });
            known.push(index);
        }
    }
    let mut body: HashSet<_> = returns.iter().copied().collect();
    while let Some(index) = returns.pop() {
        *budget = budget.checked_sub(nodes[index].statements.len())?;
        returns.extend(predecessors[&index].iter().filter(|&&before| body.insert(before)));
    }
    let mut body: Vec<_> = body.into_iter().collect();
    body.sort_unstable();
    Some(body)
}

/// The last call to be separated finds the routine its own.
fn copy_if_shared(nodes: &mut Vec<Node>, statements: &[Statement], call: &Call, body: &[usize]) {
    let is_shared = |node: &Node| returns_to(node, statements, call) && node.successors.len() > 1;
    if !body.iter().any(|&index| is_shared(&nodes[index])) {
        return;
    }
    let (first, after) = (nodes.len(), call.node + 1);
    let copied = |next: &mut usize| *next = body.binary_search(next).map_or(*next, |it| first + it);
    for &index in body {
        let mut copy = nodes[index].clone();
        if returns_to(&copy, statements, call) {
            nodes[index].successors.retain(|next| *next != after);
            copy.successors = smallvec::smallvec![after];
        } else {
            copy.successors.iter_mut().for_each(copied);
        }
        nodes.push(copy);
    }
    nodes[call.node].successors.iter_mut().for_each(copied);
}
