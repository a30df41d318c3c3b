//! Gives each call of a local routine its own copy of that routine.
//!
//! With one shared copy, a path could enter from one call and return to another, and analyses
//! would report what is pending at the first as a fault after the second. A call is whatever makes
//! the address that the routine returns through, which may be an `s_getpc_b64` before a branch.

use std::ops::Range;

use amdgpu_isa::{Kind, Register};
use amdgpu_program::{Finding, Marks};
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::flow::{Node, Shape};
use super::pointers::{Use, link_of};
use crate::asm::rules;

/// Statements that may be copied or searched, beyond a multiple of the function's own.
const SPARE_STATEMENTS: usize = 1 << 16;
const GROWTH: usize = 4;
const SMALL_FUNCTION: usize = 256;

struct Call<'a> {
    at: usize,
    node: usize,
    returns: &'a [Use],
    /// Every statement that puts an address in the same register.
    rivals: &'a [usize],
    /// A return ends a real call, but an address from `s_getpc_b64` may be used again.
    outlives_return: bool,
}

/// Takes the uses sorted, and with statements numbered within the function.
pub fn separate(shape: &mut Shape, uses: &[Use], findings: &mut Vec<Finding>) {
    let statements = &shape.statements;
    let link = |at: usize| link_of(statements.instruction(at));
    let node_of = |at| shape.nodes.partition_point(|node| node.statements.end <= at);
    let groups = uses.chunk_by(|a, b| a.maker == b.maker);
    let mut makers = HashMap::<Option<Register>, Vec<usize>>::default();
    for group in groups.clone() {
        makers.entry(link(group[0].maker)).or_default().push(group[0].maker);
    }
    let is_return = |it: &Use| statements.instruction(it.jump).kind() == Kind::SetPc;
    let call = |returns: &'_ [Use]| {
        returns.iter().all(is_return)
            && returns.iter().any(|it| shape.nodes[node_of(it.jump)].successors.len() > 1)
    };
    let mut calls: Vec<_> = groups
        .filter(|returns| call(returns))
        .map(|returns| {
            let at = returns[0].maker;
            let outlives_return = statements.instruction(at).kind() == Kind::GetPc;
            Call { at, node: node_of(at), returns, rivals: &makers[&link(at)], outlives_return }
        })
        .collect();
    let mut budget = SPARE_STATEMENTS + GROWTH * statements.len();
    let (mut sizes, mut search) = (HashMap::default(), budget);
    let mut size = |call: &Call| {
        let count =
            |body: Vec<usize>| body.iter().map(|&it| shape.nodes[it].statements.len()).sum();
        let size = || call.routine(&shape.nodes, &mut search).map_or(usize::MAX, count);
        *sizes.entry(call.returns[0].jump).or_insert_with(size)
    };
    // An address that lives through most of the function selects a variant, and is no return address.
    calls.retain(|call| {
        !call.outlives_return || size(call) < statements.len().max(SMALL_FUNCTION) / 2
    });
    // A routine that calls another is the larger one, and is copied with the copies inside it.
    calls.sort_by_cached_key(size);
    let mut makers_of = HashMap::<_, HashSet<_>>::default();
    for it in uses {
        makers_of.entry(it.to).or_default().insert(it.maker);
    }
    let (mut copied, mut is_reported) = (HashSet::default(), false);
    for call in &calls {
        if copied.contains(&call.node) {
            continue;
        }
        if let Some(body) = call.routine(&shape.nodes, &mut budget) {
            if call.copy_if_shared(&mut shape.nodes, &body, &makers_of) {
                copied.extend(body);
            }
            continue;
        }
        let resumed = call.returns.iter().map(|it| it.to).filter(|&to| to < statements.len());
        shape.marks.extend(resumed.map(|to| (to, Marks::AFTER_GAP)));
        if !std::mem::replace(&mut is_reported, true) {
            let message = "there are too many calls to follow each, so what is pending across \
                           this and later ones is not checked";
            findings.push(Finding::new(
                &rules::UNRESOLVED_JUMP,
                statements.statement(call.at).origin,
                message,
            ));
        }
    }
}

impl Call<'_> {
    fn returns_from(&self, node: &Node) -> bool {
        !node.statements.is_empty()
            && self.returns.iter().any(|it| it.jump + 1 == node.statements.end)
    }

    /// Where its own destinations are among a return's successors, which are in source order.
    fn own_exits(&self, nodes: &[Node], node: &Node) -> impl Iterator<Item = usize> {
        let own = self.returns.iter().filter(|it| it.jump + 1 == node.statements.end);
        own.filter_map(|it| {
            node.successors.binary_search_by_key(&it.to, |&next| nodes[next].statements.start).ok()
        })
    }

    fn is_replaced_in(&self, statements: &Range<usize>) -> bool {
        let next = self.rivals.get(self.rivals.partition_point(|&at| at < statements.start));
        next.is_some_and(|at| statements.contains(at))
    }

    /// The blocks on the paths from the call to a return, in order. `None` once the budget is spent.
    fn routine(&self, nodes: &[Node], budget: &mut usize) -> Option<Vec<usize>> {
        let mut pending = nodes[self.node].successors.to_vec();
        let mut predecessors: HashMap<_, Vec<usize>> =
            pending.iter().map(|&it| (it, Vec::new())).collect();
        let mut ends = Vec::new();
        while let Some(index) = pending.pop() {
            let node = &nodes[index];
            *budget = budget.checked_sub(1)?;
            if self.is_replaced_in(&node.statements) {
                continue;
            }
            let is_return = self.returns_from(node);
            ends.extend(is_return.then_some(index));
            let onward: SmallVec<[usize; 2]> = match is_return {
                false => node.successors.clone(),
                true if self.outlives_return => {
                    self.own_exits(nodes, node).map(|exit| node.successors[exit]).collect()
                }
                true => continue,
            };
            for next in onward {
                let known = predecessors.entry(next).or_insert_with(|| {
                    pending.push(next);
                    Vec::new()
                });
                known.push(index);
            }
        }
        let mut body: HashSet<_> = ends.iter().copied().collect();
        while let Some(index) = ends.pop() {
            *budget = budget.checked_sub(nodes[index].statements.len())?;
            ends.extend(predecessors[&index].iter().filter(|&&before| body.insert(before)));
        }
        let mut body: Vec<_> = body.into_iter().collect();
        body.sort_unstable();
        Some(body)
    }

    /// The last real call to be separated finds the routine its own.
    fn copy_if_shared(
        &self,
        nodes: &mut Vec<Node>,
        body: &[usize],
        makers_of: &HashMap<usize, HashSet<usize>>,
    ) -> bool {
        let is_shared = |node: &Node| self.returns_from(node) && node.successors.len() > 1;
        if body.is_empty()
            || !self.outlives_return && !body.iter().any(|&index| is_shared(&nodes[index]))
        {
            return false;
        }
        let first = nodes.len();
        let copied =
            |next: &mut usize| *next = body.binary_search(next).map_or(*next, |it| first + it);
        for &index in body {
            let node = &nodes[index];
            let exits: SmallVec<[usize; 2]> = self.own_exits(nodes, node).collect();
            let mut successors = match self.returns_from(node) {
                true => exits.iter().map(|&exit| node.successors[exit]).collect(),
                false => node.successors.clone(),
            };
            successors.iter_mut().for_each(copied);
            nodes.push(Node { statements: node.statements.clone(), successors });
            for exit in exits.into_iter().rev() {
                if makers_of[&nodes[nodes[index].successors[exit]].statements.start].len() == 1 {
                    nodes[index].successors.remove(exit);
                }
            }
        }
        nodes[self.node].successors.iter_mut().for_each(copied);
        true
    }
}
