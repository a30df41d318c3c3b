//! Rebuilds the order of a window, from either end, in linear time.
//!
//! It takes the nodes as a list of wishes names them, each after what it depends on, and slips in every node that is
//! ready and adds no register. From the end, a value comes to life at its last node and dies at its first, so the same
//! steps serve in both directions. Ties go by the old order, so the result does not depend on how nodes are numbered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::problem::Weight;
use super::schedule::Schedule;

#[derive(Clone, Default)]
pub struct Plan {
    pub window: Range<usize>,
    pub is_backward: bool,
    /// Puts off each node that frees no register until another needs it.
    pub is_lazy: bool,
    /// The node of this rank is wished for first.
    pub first: usize,
}

/// Nodes are named by rank: their place in the window's old order, from the end at which the pass starts.
#[derive(Default)]
pub struct Pass {
    plan: Plan,
    nodes: Vec<Node>,
    /// For each of the block's values.
    values: Vec<Value>,
    /// Ready, and adding no register.
    free: BinaryHeap<Reverse<u32>>,
    order: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    id: u32,
    waits_for: u32,
    /// It is the last of a value's nodes in the old order, and so frees a register to be saved.
    frees: bool,
    is_wanted: bool,
    is_placed: bool,
}

#[derive(Clone, Copy, Default)]
struct Value {
    /// How many of its nodes in the window are not placed yet, and the XOR of their ranks.
    left: u32,
    ranks: u32,
    /// The next of them brings it to life.
    opens: bool,
    /// The last of them ends it.
    closes: bool,
}

impl Pass {
    /// The window's nodes in their new order.
    pub fn run(&mut self, old: &Schedule, plan: Plan) -> &[u32] {
        self.plan = plan;
        self.start(old);
        let (count, first) = (self.nodes.len() as u32, self.plan.first as u32);
        let mut needed = Vec::new();
        for skips in [self.plan.is_lazy, false] {
            for wish in std::iter::once(first).chain(0..count) {
                let Node { is_placed, frees, waits_for, .. } = self.nodes[wish as usize];
                if is_placed || skips && !frees {
                    continue;
                }
                if waits_for == 0 {
                    self.place_with_free(old, wish);
                    continue;
                }
                self.find_needed(old, wish, &mut needed);
                needed.drain(..).for_each(|rank| self.place_with_free(old, rank));
            }
        }
        if self.plan.is_backward {
            self.order.reverse();
        }
        &self.order
    }

    fn rank(&self, old: &Schedule, node: usize) -> Option<u32> {
        let (Range { start, end }, place) = (&self.plan.window, old.places[node] as usize);
        let rank = if self.plan.is_backward {
            (end - 1).wrapping_sub(place)
        } else {
            place.wrapping_sub(*start)
        };
        (rank < end - start).then_some(rank as u32)
    }

    fn start(&mut self, old: &Schedule) {
        let (problem, Plan { window, is_backward, .. }) = (old.problem, self.plan.clone());
        self.values.resize(problem.values.len(), Value::default());
        self.nodes.clear();
        self.order.clear();
        for rank in 0..window.len() {
            let place = if is_backward { window.end - 1 - rank } else { window.start + rank };
            let id = old.order[place];
            let earlier = problem.graph.neighbours(id as usize, !is_backward);
            let waits_for = earlier.filter(|&node| self.rank(old, node).is_some()).count() as u32;
            let mut frees = false;
            for index in problem.values_of[id as usize].iter().map(|&index| index as usize) {
                let (life, value) = (old.lives[index], &mut self.values[index]);
                let [starts, ends] = life.ends_in(&window);
                let last;
                (value.opens, value.closes, last) = if is_backward {
                    (ends, starts, life.first)
                } else {
                    (starts, ends, life.last)
                };
                value.left += 1;
                value.ranks ^= rank as u32;
                frees |= (last == place as i32) & (problem.values[index].weight.saved > 0);
            }
            self.nodes.push(Node { id, waits_for, frees, ..Node::default() });
        }
        (0..window.len() as u32).for_each(|rank| self.offer(old, rank));
        if let Some(Reverse(rank)) = self.free.pop() {
            self.place_with_free(old, rank);
        }
    }

    /// A node and all that it depends on and is not placed, in their old order.
    fn find_needed(&mut self, old: &Schedule, rank: u32, needed: &mut Vec<u32>) {
        needed.push(rank);
        let mut next = 0;
        while let Some(&rank) = needed.get(next) {
            let id = self.nodes[rank as usize].id as usize;
            for earlier in old.problem.graph.neighbours(id, !self.plan.is_backward) {
                let Some(rank) = self.rank(old, earlier) else { continue };
                let node = &mut self.nodes[rank as usize];
                if !node.is_placed && !std::mem::replace(&mut node.is_wanted, true) {
                    needed.push(rank);
                }
            }
            next += 1;
        }
        needed.sort_unstable();
    }

    /// Notes a node if it is free. What it would add only falls as others are placed.
    fn offer(&mut self, old: &Schedule, rank: u32) {
        let Node { id, waits_for: 0, is_placed: false, .. } = self.nodes[rank as usize] else {
            return;
        };
        let mut growth = Weight::default();
        for index in old.problem.values_of[id as usize].iter().map(|&index| index as usize) {
            let (value, weight) = (self.values[index], old.problem.values[index].weight);
            growth +=
                weight.only_if(value.opens) + -weight.only_if(value.closes & (value.left == 1));
        }
        if growth <= Weight::default() {
            self.free.push(Reverse(rank));
        }
    }

    fn place_with_free(&mut self, old: &Schedule, rank: u32) {
        self.place(old, rank);
        while let Some(Reverse(rank)) = self.free.pop() {
            self.place(old, rank);
        }
    }

    fn place(&mut self, old: &Schedule, rank: u32) {
        let (problem, node) = (old.problem, &mut self.nodes[rank as usize]);
        if std::mem::replace(&mut node.is_placed, true) {
            return;
        }
        let id = node.id as usize;
        self.order.push(id as u32);
        for index in problem.values_of[id].iter().map(|&index| index as usize) {
            let value = &mut self.values[index];
            value.left -= 1;
            value.ranks ^= rank;
            let (has_opened, Value { left, ranks, closes, .. }) =
                (std::mem::take(&mut value.opens), *value);
            if left == 1 && (closes || has_opened) {
                self.offer(old, ranks);
            } else if left > 1 && has_opened {
                for &node in &problem.values[index].nodes {
                    if let Some(rank) = self.rank(old, node as usize) {
                        self.offer(old, rank);
                    }
                }
            }
        }
        for later in problem.graph.neighbours(id, self.plan.is_backward) {
            if let Some(rank) = self.rank(old, later) {
                self.nodes[rank as usize].waits_for -= 1;
                self.offer(old, rank);
            }
        }
    }
}
