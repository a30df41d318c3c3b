//! One block as a puzzle: nodes, the order that they must keep, and the values that they share.

use std::ops::{Add, AddAssign, Neg};

use amdgpu_isa::Bank;
use amdgpu_program::{Access, Function, Instruction, Operand, VirtualRegister};
use amdgpu_resources::liveness::{Lanes, Touch, registers_in};
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::Goal;
use crate::dependence::Graph;

/// A number of registers. Those that are to be saved decide a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    pub saved: i32,
    pub others: i32,
}

impl Weight {
    pub fn only_if(self, condition: bool) -> Self {
        let factor = i32::from(condition);
        Self { saved: self.saved * factor, others: self.others * factor }
    }

    pub fn each_max(self, other: Self) -> Self {
        Self { saved: self.saved.max(other.saved), others: self.others.max(other.others) }
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { saved: self.saved + other.saved, others: self.others + other.others }
    }
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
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

/// One 32-bit register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Virtual { register: u32, part: u32 },
    Physical(usize),
}

/// The values of a block, while it is read from the top.
struct Values {
    all: Vec<Value>,
    current: HashMap<Cell, usize>,
}

impl Values {
    /// A write that does not replace the whole cell joins its value, as a read does.
    fn touch(&mut self, node: u32, cell: Cell, weight: Weight, is_read: bool, replaces: bool) {
        let value = self.current.entry(cell).or_insert(self.all.len());
        if replaces || *value == self.all.len() {
            *value = self.all.len();
            self.all.push(Value { is_live_in: is_read, weight, ..Value::default() });
        }
        let nodes = &mut self.all[*value].nodes;
        if nodes.last() != Some(&node) {
            nodes.push(node);
        }
    }

    /// Physical registers count too, or putting off the copy of an argument would pass for a gain.
    fn touch_physical(&mut self, node: u32, instruction: &Instruction, goal: Goal) {
        for (access, is_read) in [(Access::READ, true), (Access::WRITE, false)] {
            let has_access =
                |operand: &&Operand| operand.access & (access | Access::UNDEF) == access;
            let registers =
                instruction.operands().iter().filter(has_access).filter_map(Operand::register);
            for register in registers.filter(|register| register.bank() != Bank::Special) {
                for slot in register.slots() {
                    self.touch(
                        node,
                        Cell::Physical(slot),
                        weigh(goal, register.bank(), 1),
                        is_read,
                        !is_read,
                    );
                }
            }
        }
    }

    /// Joins the values that live and die together, and drops those that no order changes.
    fn merged(self) -> Vec<Value> {
        let mut values = self.all;
        values.retain(|value| !(value.is_live_in && value.is_live_out));
        values.sort_unstable();
        values.dedup_by(|next, kept| {
            let is_alike = next.nodes == kept.nodes
                && (next.is_live_in, next.is_live_out) == (kept.is_live_in, kept.is_live_out);
            if is_alike {
                kept.weight += next.weight;
            }
            is_alike
        });
        values
    }
}

fn weigh(goal: Goal, bank: Bank, count: u32) -> Weight {
    match bank {
        Bank::Special => Weight::default(),
        _ if goal.is_saved(bank) => Weight { saved: count as i32, others: 0 },
        _ => Weight { saved: 0, others: count as i32 },
    }
}

impl Problem {
    pub fn new(function: &Function, lanes: &Lanes, block: usize, goal: Goal) -> Self {
        let statements = function.flow.blocks()[block].statements.clone();
        let room = 2 * statements.len();
        let mut values =
            Values { all: Vec::with_capacity(room), current: HashMap::with_capacity(room) };
        let mut early_clobbers = vec![Weight::default(); statements.len()];
        for (statement, node) in statements.clone().zip(0..) {
            values.touch_physical(node, function.instruction(statement), goal);
            for &Touch { register, reads, writes, is_early_clobber, .. } in lanes.touches(statement)
            {
                let VirtualRegister { bank, bits, .. } =
                    function.virtual_registers[register as usize];
                let weight = weigh(goal, bank, 1);
                for (part, _) in parts(reads) {
                    values.touch(node, Cell::Virtual { register, part }, weight, true, false);
                }
                for (part, is_whole) in parts(writes) {
                    values.touch(
                        node,
                        Cell::Virtual { register, part },
                        weight,
                        false,
                        is_whole || bits <= 16,
                    );
                }
                if is_early_clobber {
                    early_clobbers[node as usize] += weigh(goal, bank, registers_in(writes));
                }
            }
        }
        let mut live_in = Weight::default();
        for bank in [Bank::Vgpr, Bank::Agpr, Bank::Sgpr] {
            live_in += weigh(goal, bank, lanes.passing(block).of(bank));
        }
        for &(register, lanes) in lanes.live_out(block) {
            for (part, _) in parts(lanes) {
                match values.current.get(&Cell::Virtual { register, part }) {
                    Some(&value) => values.all[value].is_live_out = true,
                    None => {
                        live_in +=
                            weigh(goal, function.virtual_registers[register as usize].bank, 1)
                    }
                }
            }
        }
        values
            .all
            .iter()
            .filter(|value| value.is_live_in)
            .for_each(|value| live_in += value.weight);
        let values = values.merged();
        let mut values_of = vec![SmallVec::new(); statements.len()];
        for (value, index) in values.iter().zip(0..) {
            value.nodes.iter().for_each(|&node| values_of[node as usize].push(index));
        }
        Self { graph: Graph::new(function, statements), values, values_of, early_clobbers, live_in }
    }
}
