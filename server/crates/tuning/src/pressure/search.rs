//! Looks for an order with a low peak.
//!
//! The one tool is a pass that rebuilds an order, from either end, in linear time. It takes the nodes
//! as a list of wishes names them, each after what it depends on, and slips in every node that is ready
//! and adds no register. The search repeats it with small seeded changes to the wishes.

use amdgpu_program::{Cancel, Cancelled};

use super::problem::{Problem, Weight};

/// How many nodes the passes may place in all, for a function of this many statements.
pub fn budget(statements: usize) -> usize {
    40_000 + 48 * statements
}

/// Passes that each block gets, whatever is left of the budget.
const PLAIN_PASSES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    /// How far the other registers go beyond what they may.
    excess: i32,
    peak: i32,
    /// Falls as the peak gets narrower, which leads the search across a plateau.
    breadth: u64,
}

struct Candidate {
    order: Vec<u32>,
    cost: Cost,
    /// The registers to be saved that are live at each place in the order.
    profile: Vec<i32>,
}

pub struct Search<'a> {
    problem: &'a Problem,
    others: i32,
    random: fastrand::Rng,
    pass: Pass<'a>,
}

impl<'a> Search<'a> {
    /// `others` is how many of the registers that are not being saved may be live.
    pub fn new(problem: &'a Problem, others: u32) -> Self {
        Self {
            problem,
            others: others as i32,
            random: fastrand::Rng::with_seed(0),
            pass: Pass::new(problem),
        }
    }

    /// A better order, if it finds one, and the lowest peak. It stops at a peak of `enough`.
    pub fn run(
        mut self,
        enough: u32,
        budget: &mut usize,
        cancel: &Cancel,
    ) -> Result<(Option<Vec<u32>>, u32), Cancelled> {
        let nodes = self.problem.values_of.len();
        let mut best = self.judge((0..nodes as u32).collect());
        let first = best.cost.peak;
        let (mut passes, mut last_gain) = (0, 0);
        let patience = PLAIN_PASSES + 4 * nodes;
        while best.cost.peak > enough as i32
            && passes - last_gain < patience
            && (passes < PLAIN_PASSES || *budget > 0)
        {
            cancel.check()?;
            *budget = budget.saturating_sub(nodes);
            let is_backward = passes % 2 == 1;
            let mut wishes = best.order.clone();
            let mut is_lazy = passes % 4 < 2;
            if passes >= PLAIN_PASSES {
                self.disturb(&mut wishes, &best, is_backward);
                is_lazy = self.random.bool();
            }
            let order = self.pass.run(&best.order, wishes, is_backward, is_lazy);
            let next = self.judge(order);
            passes += 1;
            if next.cost.peak < best.cost.peak {
                last_gain = passes;
            }
            if next.cost <= best.cost {
                best = next;
            }
        }
        Ok(((best.cost.peak < first).then_some(best.order), best.cost.peak as u32))
    }

    /// Carries a node across a peak, toward the end at which the pass starts.
    fn disturb(&mut self, wishes: &mut [u32], current: &Candidate, is_backward: bool) {
        let peaks: Vec<usize> =
            (0..wishes.len()).filter(|&at| current.profile[at] == current.cost.peak).collect();
        let peak = self.random.choice(peaks).unwrap_or(0);
        let reach = 2 << self.random.u32(0..=wishes.len().ilog2());
        let start = peak.saturating_sub(self.random.usize(..reach));
        let end = (peak + self.random.usize(..reach)).min(wishes.len() - 1);
        match is_backward {
            true => wishes[start..=end].rotate_left(1),
            false => wishes[start..=end].rotate_right(1),
        }
    }

    fn judge(&self, order: Vec<u32>) -> Candidate {
        let Problem { values, values_of, early_clobbers, live_in, .. } = self.problem;
        let mut seen = vec![0; values.len()];
        let (mut live, mut others, mut profile) = (*live_in, 0, Vec::with_capacity(order.len()));
        for &node in &order {
            let (mut before, mut unread) = (live, Weight::default());
            before += early_clobbers[node as usize];
            for &index in &values_of[node as usize] {
                let (value, seen) = (&values[index as usize], &mut seen[index as usize]);
                *seen += 1;
                match (
                    *seen == 1 && !value.is_live_in,
                    *seen == value.nodes.len() && !value.is_live_out,
                ) {
                    (true, true) => unread += value.weight,
                    (true, false) => live += value.weight,
                    (false, true) => live += -value.weight,
                    (false, false) => {}
                }
            }
            others = others.max(before.others).max(live.others + unread.others);
            profile.push(before.saved.max(live.saved + unread.saved));
        }
        let peak = profile.iter().copied().max().unwrap_or(0);
        let breadth = profile.iter().map(|&saved| 1 << (16 - (peak - saved).min(16))).sum();
        Candidate {
            order,
            cost: Cost { excess: (others - self.others).max(0), peak, breadth },
            profile,
        }
    }
}

/// The state of one pass. From the end, a value comes to life at its last node and dies at its first,
/// so the same steps serve in both directions.
struct Pass<'a> {
    problem: &'a Problem,
    is_backward: bool,
    order: Vec<u32>,
    nodes: Vec<Node>,
    /// For each value, its nodes that are not placed yet.
    unplaced: Vec<usize>,
    /// For each value of saved registers that dies in the pass, its last node in the old order.
    last: Vec<Option<u32>>,
    /// Nodes that may be ready and add no register.
    free: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its place in the old order, from the end at which the pass starts.
    rank: u32,
    waits_for: u32,
    /// What placing it now would add to the live registers.
    growth: Weight,
    is_wanted: bool,
    is_placed: bool,
}

impl<'a> Pass<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            is_backward: false,
            order: Vec::new(),
            nodes: Vec::new(),
            unplaced: Vec::new(),
            last: Vec::new(),
            free: Vec::new(),
        }
    }

    fn neighbours(
        &self,
        node: u32,
        are_earlier: bool,
    ) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.problem.graph.neighbours(node as usize, are_earlier != self.is_backward)
    }

    /// Whether a value is live where the pass starts, and where it ends.
    fn ends(&self, value: usize) -> (bool, bool) {
        let value = &self.problem.values[value];
        if self.is_backward {
            (value.is_live_out, value.is_live_in)
        } else {
            (value.is_live_in, value.is_live_out)
        }
    }

    /// A lazy pass puts off each node that frees no register until another needs it.
    fn run(
        &mut self,
        old: &[u32],
        mut wishes: Vec<u32>,
        is_backward: bool,
        is_lazy: bool,
    ) -> Vec<u32> {
        self.start(old, is_backward);
        if is_backward {
            wishes.reverse();
        }
        let mut needed = Vec::new();
        for skips in [is_lazy, false] {
            for &wish in &wishes {
                self.place_free();
                if self.nodes[wish as usize].is_placed || skips && !self.frees(wish) {
                    continue;
                }
                self.find_needed(wish, &mut needed);
                for node in needed.drain(..) {
                    self.place(node);
                    self.place_free();
                }
            }
        }
        if is_backward {
            self.order.reverse();
        }
        std::mem::take(&mut self.order)
    }

    /// Whether it is the last of a value's nodes in the old order, so that it frees a register to be saved.
    fn frees(&self, node: u32) -> bool {
        self.problem.values_of[node as usize]
            .iter()
            .any(|&value| self.last[value as usize] == Some(node))
    }

    fn start(&mut self, old: &[u32], is_backward: bool) {
        self.is_backward = is_backward;
        self.order.reserve(old.len());
        self.nodes.resize(old.len(), Node::default());
        for (&node, place) in old.iter().zip(0..) {
            let rank = if is_backward { old.len() as u32 - 1 - place } else { place };
            self.nodes[node as usize] = Node {
                rank,
                waits_for: self.neighbours(node, true).len() as u32,
                ..Node::default()
            };
        }
        self.unplaced.clear();
        self.last.clear();
        for (index, value) in self.problem.values.iter().enumerate() {
            self.unplaced.push(value.nodes.len());
            let (at_start, at_end) = self.ends(index);
            let last =
                value.nodes.iter().copied().max_by_key(|&node| self.nodes[node as usize].rank);
            self.last.push(last.filter(|_| !at_end && value.weight.saved > 0));
            if !at_start {
                value
                    .nodes
                    .iter()
                    .for_each(|&node| self.nodes[node as usize].growth += value.weight);
            }
            if let ([only], false) = (&value.nodes[..], at_end) {
                self.nodes[*only as usize].growth += -value.weight;
            }
        }
        self.free.extend(old.iter().filter(|&&node| self.nodes[node as usize].waits_for == 0));
        if !is_backward {
            self.free.reverse();
        }
    }

    /// A node and all that it depends on and is not placed, in their old order.
    fn find_needed(&mut self, node: u32, needed: &mut Vec<u32>) {
        needed.push(node);
        let mut next = 0;
        while let Some(&node) = needed.get(next) {
            for earlier in self.neighbours(node, true) {
                let state = &mut self.nodes[earlier];
                if !state.is_placed && !std::mem::replace(&mut state.is_wanted, true) {
                    needed.push(earlier as u32);
                }
            }
            next += 1;
        }
        needed.sort_unstable_by_key(|&node| self.nodes[node as usize].rank);
    }

    fn place_free(&mut self) {
        while let Some(node) = self.free.pop() {
            let Node { waits_for, growth, .. } = self.nodes[node as usize];
            if waits_for == 0 && growth <= Weight::default() {
                self.place(node);
            }
        }
    }

    fn place(&mut self, node: u32) {
        if std::mem::replace(&mut self.nodes[node as usize].is_placed, true) {
            return;
        }
        self.order.push(node);
        for later in self.neighbours(node, false) {
            self.nodes[later].waits_for -= 1;
            if self.nodes[later].waits_for == 0 {
                self.free.push(later as u32);
            }
        }
        for &index in &self.problem.values_of[node as usize] {
            let (value, (at_start, at_end)) =
                (&self.problem.values[index as usize], self.ends(index as usize));
            let unplaced = &mut self.unplaced[index as usize];
            let comes_to_life = !at_start && *unplaced == value.nodes.len();
            *unplaced -= 1;
            for _ in 0..usize::from(comes_to_life) + usize::from(!at_end && *unplaced == 1) {
                for &other in &value.nodes {
                    let state = &mut self.nodes[other as usize];
                    state.growth += -value.weight;
                    if !state.is_placed && state.waits_for == 0 {
                        self.free.push(other);
                    }
                }
            }
        }
    }
}
