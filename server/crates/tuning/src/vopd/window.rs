//! A short stretch of a block, with its dependences as bit sets.

use std::cell::Cell;
use std::ops::Range;

use amdgpu_isa::{Class, Register};
use amdgpu_program::pair::{Half, Pair};
use amdgpu_program::{Function, Instruction};

use super::pairing::{Pairer, Spellings};
use crate::delay::is_hint;
use crate::dependence::Graph;
use crate::editable::Editable;
use crate::effects;

/// A set of the window's statements.
pub type Nodes = u64;

pub const CAPACITY: usize = Nodes::BITS as usize;

/// How many operations apart two partners may be. A pair counts as two, so that fusing brings nothing new in reach.
pub const REACH: usize = 24;

pub fn members(mut nodes: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let node = (nodes != 0).then(|| nodes.trailing_zeros() as usize)?;
        nodes &= nodes - 1;
        Some(node)
    })
}

pub fn contains(nodes: Nodes, node: usize) -> bool {
    nodes >> node & 1 == 1
}

/// For each node, all that must come before it and all that must come after.
#[derive(Clone)]
pub struct Precedence {
    pub before: [Nodes; CAPACITY],
    pub after: [Nodes; CAPACITY],
}

impl Precedence {
    /// Whether nothing has to come between two nodes.
    pub fn can_meet(&self, a: usize, b: usize) -> bool {
        self.after[a] & self.before[b] == 0 && self.after[b] & self.before[a] == 0
    }

    /// Makes two nodes that can meet stand for one instruction.
    pub fn join(&mut self, a: usize, b: usize) {
        let both = 1 << a | 1 << b;
        let before = (self.before[a] | self.before[b]) & !both;
        let after = (self.after[a] | self.after[b]) & !both;
        members(before).for_each(|node| self.after[node] |= after | both);
        members(after).for_each(|node| self.before[node] |= before | both);
        for node in [a, b] {
            (self.before[node], self.after[node]) = (before, after);
        }
    }
}

pub struct Window<'a> {
    pub function: &'a Function,
    pub range: Range<usize>,
    pub pairer: Pairer,
    pub precedence: Precedence,
    pub movable: Nodes,
    /// The nodes before which another statement may be put.
    pub open: Nodes,
    /// The nodes that can be half of a pair.
    pub candidates: Nodes,
    near: [Nodes; CAPACITY],
    spellings: Vec<Option<Spellings>>,
    /// For each node, the others that were tried as its partner, and those that suit it.
    partners: [Cell<(Nodes, Nodes)>; CAPACITY],
}

impl<'a> Window<'a> {
    /// `range` has at most [`CAPACITY`] statements. There is no window where nothing could pair.
    pub fn new(
        function: &'a Function,
        range: Range<usize>,
        editable: &Editable,
        pairer: Pairer,
    ) -> Option<Self> {
        let set = |test: &dyn Fn(usize) -> bool| {
            range.clone().rev().fold(0, |nodes, at| nodes << 1 | Nodes::from(test(at)))
        };
        let spell = |at| {
            let half = Half::of(function.instruction(at)).filter(|_| editable.is_free(at))?;
            Some(pairer.spellings(half))
        };
        // One size for all windows lets each take the memory of the last.
        let mut spellings = Vec::with_capacity(CAPACITY);
        spellings.extend(range.clone().map(spell));
        let near = near(function, range.clone(), set(&|at| spellings[at - range.start].is_some()));
        if near.iter().all(|&nodes| nodes == 0) {
            return None;
        }
        let movable =
            set(&|at| editable.is_free(at) && effects::is_arithmetic(function.instruction(at)));
        let fitting =
            set(&|at| spellings[at - range.start].as_ref().is_some_and(Spellings::fits_somewhere));
        Some(Self {
            function,
            pairer,
            precedence: precedence(&editable.graph(range.clone()), range.len(), movable),
            movable,
            open: set(&|at| editable.is_open(at)),
            candidates: fitting & movable,
            near,
            spellings,
            partners: std::array::from_fn(|_| Cell::default()),
            range,
        })
    }

    pub fn instruction(&self, node: usize) -> &'a Instruction {
        self.function.instruction(self.range.start + node)
    }

    pub fn spellings(&self, node: usize) -> Option<&Spellings> {
        self.spellings[node].as_ref()
    }

    /// The first legal pair of two candidates that is not delicate, or else the first.
    pub fn best_pair(&self, a: usize, b: usize) -> Option<Pair> {
        let (a, b) = (self.spellings(a.min(b))?, self.spellings(a.max(b))?);
        let robust = self.pairer.find_pair(a, b, |pair| !self.pairer.is_delicate(pair));
        robust.or_else(|| self.pairer.find_pair(a, b, |_| true))
    }

    /// The candidates within reach of a node.
    pub fn near(&self, node: usize) -> Nodes {
        self.near[node] & self.candidates
    }

    /// Whether two candidates could pair if no others did.
    pub fn are_partners(&self, a: usize, b: usize) -> bool {
        if !contains(self.near[a], b) {
            return false;
        }
        if !contains(self.partners[a].get().0, b) {
            let (first, second) = (a.min(b), a.max(b));
            let both = self.spellings(first).zip(self.spellings(second));
            let suits = self.precedence.can_meet(first, second)
                && both.is_some_and(|(a, b)| self.pairer.can_pair(a, b))
                && self.result_used(first, second).is_none();
            for (node, other) in [(a, b), (b, a)] {
                let note =
                    |(tried, suited)| (tried | 1 << other, suited | Nodes::from(suits) << other);
                self.partners[node].update(note);
            }
        }
        contains(self.partners[a].get().1, b)
    }

    /// The nodes that are known by now to be no partners of this one.
    pub fn unsuited(&self, node: usize) -> Nodes {
        let (tried, suited) = self.partners[node].get();
        tried & !suited
    }

    /// What the first node writes and the second reads or overwrites.
    pub fn result_used(&self, first: usize, second: usize) -> Option<Register> {
        if !contains(self.precedence.after[first], second) {
            return None;
        }
        let later = self.instruction(second);
        let mut results = self.instruction(first).writes();
        results.find_map(|result| {
            later.reads().chain(later.writes()).find_map(|used| used.intersection(result))
        })
    }
}

/// For each of `nodes`, the others within [`REACH`].
fn near(function: &Function, range: Range<usize>, nodes: Nodes) -> [Nodes; CAPACITY] {
    let (mut near, mut positions) = ([0; CAPACITY], [0; CAPACITY]);
    let (count, mut position) = (range.len(), 0);
    for (node, at) in range.enumerate() {
        let instruction = function.instruction(at);
        positions[node] = position;
        position += usize::from(instruction.is(Class::VOPD))
            + usize::from(!is_hint(instruction) && !instruction.is_silent());
    }
    let (mut first, mut last) = (0, 0);
    for node in members(nodes) {
        while positions[first] + REACH < positions[node] {
            first += 1;
        }
        while last + 1 < count && positions[last + 1] <= positions[node] + REACH {
            last += 1;
        }
        near[node] =
            nodes & Nodes::MAX << first & Nodes::MAX >> (CAPACITY - 1 - last) & !(1 << node);
    }
    near
}

fn precedence(graph: &Graph, count: usize, movable: Nodes) -> Precedence {
    let (mut before, mut after) = ([0; CAPACITY], [0; CAPACITY]);
    let mut last_still = None;
    for node in 0..count {
        // What cannot move keeps its order, dependent or not.
        let is_still = !contains(movable, node);
        let still = if is_still { last_still.replace(node) } else { None };
        let direct = graph.predecessors(node).chain(still);
        before[node] = direct.fold(0, |all, other| all | before[other] | 1 << other);
    }
    for node in (0..count).rev() {
        // The latest of the nodes before it hands its followers on to those before itself.
        let mut left: Nodes = before[node];
        while let Some(other) = left.checked_ilog2().map(|other| other as usize) {
            after[other] |= after[node] | 1 << node;
            left &= !(before[other] | 1 << other);
        }
    }
    Precedence { before, after }
}
