//! Chooses many pairs that can all be made together.
//!
//! It starts from the nearest partners, which cost the least motion, and then grows the matching along augmenting
//! paths. Two pairs can exclude each other, by each having to come first, so every path is checked for cycles.

use super::window::{CAPACITY, Nodes, Precedence, REACH, Window, contains, members};

/// How many partners are tried on the way from one unpaired node.
const ATTEMPTS: u32 = 6;

type Mates = [Option<u8>; CAPACITY];

/// Every two candidates, the nearest first.
pub fn by_distance(window: &Window) -> impl Iterator<Item = (usize, usize)> {
    let candidates = window.candidates;
    (1..window.range.len().min(2 * REACH)).flat_map(move |distance| {
        members(candidates & candidates >> distance).map(move |first| (first, first + distance))
    })
}

/// Pairs of nodes, ascending.
pub fn find(window: &Window) -> Vec<(usize, usize)> {
    let mut mates = [None; CAPACITY];
    let mut precedence = window.precedence.clone();
    for (a, b) in by_distance(window) {
        if mates[a].or(mates[b]).is_none() && precedence.can_meet(a, b) && window.are_partners(a, b)
        {
            precedence.join(a, b);
            (mates[a], mates[b]) = (Some(b as u8), Some(a as u8));
        }
    }
    let mut unpaired = members(window.candidates).filter(|&node| mates[node].is_none()).count();
    for node in members(window.candidates) {
        if mates[node].is_none() && unpaired >= 2 {
            let mut search = Search { window, seen: 1 << node, attempts: ATTEMPTS };
            if let Some(larger) = search.augment(mates, node) {
                mates = larger;
                unpaired -= 1;
            }
            unpaired -= 1;
        }
    }
    pairs(&mates).collect()
}

fn pairs(mates: &Mates) -> impl Iterator<Item = (usize, usize)> {
    (0..CAPACITY).filter_map(|a| Some((a, usize::from(mates[a]?))).filter(|&(a, b)| a < b))
}

/// Of two at the same distance from `node`, the earlier comes first.
fn from_nearest(nodes: Nodes, node: usize) -> impl Iterator<Item = usize> {
    // In both, the nearest is the lowest bit.
    let (mut earlier, mut later) = (nodes.reverse_bits() >> (CAPACITY - 1 - node), nodes >> node);
    std::iter::from_fn(move || {
        let (back, ahead) = (earlier.trailing_zeros() as usize, later.trailing_zeros() as usize);
        if back <= ahead {
            earlier &= earlier.checked_sub(1)?;
            return Some(node - back);
        }
        later &= later - 1;
        Some(node + ahead)
    })
}

struct Search<'a> {
    window: &'a Window<'a>,
    seen: Nodes,
    attempts: u32,
}

impl Search<'_> {
    /// Finds `node` a partner, taking one from another pair if the node that is left over finds a new one.
    fn augment(&mut self, mates: Mates, node: usize) -> Option<Mates> {
        let with = |other: usize| {
            let mut mates = mates;
            (mates[node], mates[other]) = (Some(other as u8), Some(node as u8));
            mates
        };
        let others = self.window.near(node) & !self.seen & !self.window.unsuited(node);
        let single =
            members(others).fold(0, |all, one| all | Nodes::from(mates[one].is_none()) << one);
        for other in from_nearest(single, node).chain(from_nearest(others & !single, node)) {
            if self.attempts == 0 {
                break;
            }
            if contains(self.seen, other) || !self.window.are_partners(node, other) {
                continue;
            }
            self.attempts -= 1;
            let mut next = with(other);
            let Some(displaced) = mates[other].map(usize::from) else {
                if is_acyclic(&next, &self.window.precedence) {
                    return Some(next);
                }
                continue;
            };
            next[displaced] = None;
            self.seen |= 1 << other | 1 << displaced;
            if let Some(larger) = self.augment(next, displaced) {
                return Some(larger);
            }
        }
        None
    }
}

/// Each pair can meet on its own.
fn is_acyclic(mates: &Mates, precedence: &Precedence) -> bool {
    // What each pair's nodes come before, other than each other.
    let mut later = [0; CAPACITY];
    let mut left: Nodes = 0;
    for (a, b) in pairs(mates) {
        later[a] = (precedence.after[a] | precedence.after[b]) & !(1 << a | 1 << b);
        later[b] = later[a];
        left |= 1 << a | 1 << b;
    }
    // Without a cycle, some pair comes before none of those that are left.
    loop {
        let before = left;
        for node in members(before.reverse_bits()).map(|bit| CAPACITY - 1 - bit) {
            left &= !(Nodes::from(later[node] & left == 0) << node);
        }
        if left == 0 || left == before {
            return left == 0;
        }
    }
}
