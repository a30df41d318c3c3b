//! One block as a puzzle: nodes, the order that they must keep, and the values that they share.

use std::ops::{AddAssign, Neg};

use amdgpu_isa::Bank;
use amdgpu_program::Function;
use amdgpu_resources::liveness::{Lanes, registers_in};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::Goal;
use crate::dependence::Graph;

/// A number of registers. Those that are to be saved decide a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    pub saved: i32,
    pub others: i32,
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        self.saved += other.saved;
        self.others += other.others;
    }
}

impl Neg for Weight {
    type Output = Self;

    fn neg(self) -> Self {
        Self { saved: -self.saved, others: -self.others }
    }
}

/// Registers that are live from the first of some nodes to the last, in whatever order they come.
/// The dependences keep each read with its write, so the sets hold for every legal order.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value {
    pub nodes: SmallVec<[u32; 4]>,
    pub is_live_in: bool,
    pub is_live_out: bool,
    pub weight: Weight,
}

pub struct Problem {
    pub graph: Graph,
    pub values: Vec<Value>,
    /// For each node.
    pub values_of: Vec<SmallVec<[u32; 4]>>,
    /// Results that are live along with the node's sources.
    pub early_clobbers: Vec<Weight>,
    /// Live at the block's start, whatever the order.
    pub live_in: Weight,
}

/// The 32-bit parts that some lanes touch, and whether they cover each.
fn parts(lanes: u64) -> impl Iterator<Item = (u32, bool)> {
    let halves = (0..(64 - lanes.leading_zeros()).div_ceil(2))
        .map(move |part| (part, lanes >> (2 * part) & 3));
    halves.filter(|&(_, halves)| halves != 0).map(|(part, halves)| (part, halves == 3))
}

impl Problem {
    pub fn new(function: &Function, lanes: &Lanes, block: usize, goal: Goal) -> Self {
        let statements = function.flow.blocks()[block].statements.clone();
        let weigh =
            |register: u32, count: u32| match function.virtual_registers[register as usize].bank {
                Bank::Special => Weight::default(),
                bank if goal.is_saved(bank) => Weight { saved: count as i32, others: 0 },
                _ => Weight { saved: 0, others: count as i32 },
            };
        let mut values: Vec<Value> = Vec::new();
        let mut current = HashMap::<(u32, u32), usize>::default();
        let mut early_clobbers = vec![Weight::default(); statements.len()];
        for (statement, node) in statements.clone().zip(0..) {
            for touch in lanes.touches(statement) {
                let weight = weigh(touch.register, 1);
                let has_halves = function.virtual_registers[touch.register as usize].bits > 16;
                let reads = parts(touch.reads).map(|(part, _)| (part, true, false));
                let writes = parts(touch.writes)
                    .map(|(part, is_whole)| (part, false, is_whole || !has_halves));
                for (part, is_read, replaces) in reads.chain(writes) {
                    let value = current.entry((touch.register, part)).or_insert(values.len());
                    if replaces || *value == values.len() {
                        *value = values.len();
                        values.push(Value { is_live_in: is_read, weight, ..Value::default() });
                    }
                    if values[*value].nodes.last() != Some(&node) {
                        values[*value].nodes.push(node);
                    }
                }
                if touch.is_early_clobber {
                    early_clobbers[node as usize] +=
                        weigh(touch.register, registers_in(touch.writes));
                }
            }
        }
        let mut live_in = Weight::default();
        for &(register, lanes) in lanes.live_out(block) {
            for (part, _) in parts(lanes) {
                match current.get(&(register, part)) {
                    Some(&value) => values[value].is_live_out = true,
                    None => live_in += weigh(register, 1),
                }
            }
        }
        values.iter().filter(|value| value.is_live_in).for_each(|value| live_in += value.weight);
        values.retain(|value| !(value.is_live_in && value.is_live_out));

        values.sort_unstable();
        values.dedup_by(|next, kept| {
            let is_alike = (&next.nodes, next.is_live_in, next.is_live_out)
                == (&kept.nodes, kept.is_live_in, kept.is_live_out);
            if is_alike {
                kept.weight += next.weight;
            }
            is_alike
        });
        let mut values_of = vec![SmallVec::new(); statements.len()];
        for (value, index) in values.iter().zip(0..) {
            value.nodes.iter().for_each(|&node| values_of[node as usize].push(index));
        }
        Self { graph: Graph::new(function, statements), values, values_of, early_clobbers, live_in }
    }
}
