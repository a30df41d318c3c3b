//! Liveness of virtual registers, by 16-bit lane.
//!
//! Each register is followed through the blocks on its own, so the work grows with what is live and
//! not with blocks times registers.

use std::ops::Range;

use amdgpu_isa::{Bank, Kind};
use amdgpu_program::{Access, Function, Instruction, Value};
use itertools::Itertools;

use super::Pressure;
use crate::Counts;

/// What one statement does to one virtual register.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    pub register: u32,
    /// Leaves out lanes that hold no value.
    pub reads: u64,
    pub writes: u64,
    /// An `undef` write leaves the other lanes without a value.
    discards: bool,
    pub is_early_clobber: bool,
}

impl Touch {
    fn ends(&self) -> u64 {
        if self.discards { u64::MAX } else { self.writes }
    }
}

/// How many 32-bit registers hold these lanes.
pub fn registers_in(lanes: u64) -> u32 {
    ((lanes | lanes >> 1) & 0x5555_5555_5555_5555).count_ones()
}

pub struct Lanes<'a> {
    function: &'a Function,
    touches: Vec<Touch>,
    /// Where each statement's touches start, and where the last one's end.
    starts: Vec<u32>,
    live_out: Vec<Vec<(u32, u64)>>,
    passing: Vec<Counts>,
}

/// What one block does to one register.
#[derive(Clone, Copy, Default)]
struct Effect {
    register: u32,
    block: u32,
    /// Read before the block writes them.
    exposed: u64,
    /// Read by a PHI in a successor.
    handed_on: u64,
    ends: u64,
    /// Written, and still holding their value at the block's end.
    leaves: u64,
}

/// One register in one block, while it is being followed.
#[derive(Clone, Copy, Default)]
struct Flow {
    is_visited: bool,
    is_touched: bool,
    ends: u64,
    needed_in: u64,
    needed_out: u64,
    live_in: u64,
    live_out: u64,
}

impl<'a> Lanes<'a> {
    pub fn new(function: &'a Function) -> Self {
        Self::listing(function, None)
    }

    /// To keep memory linear, a register that only passes through a block is counted there and not
    /// listed, except in the block `listed`.
    fn listing(function: &'a Function, listed: Option<usize>) -> Self {
        let blocks = function.flow.blocks();
        let mut lanes = Self {
            function,
            touches: Vec::new(),
            starts: vec![0],
            live_out: vec![Vec::new(); blocks.len()],
            passing: vec![Counts::default(); blocks.len()],
        };
        let mut effects = Vec::new();
        for statement in &function.statements {
            lanes.add_touches(&statement.instruction, &mut effects);
        }
        lanes.add_effects(&mut effects);
        let mut is_global = vec![false; function.virtual_registers.len()];
        for effect in &effects {
            is_global[effect.register as usize] |= effect.exposed | effect.handed_on != 0;
        }
        effects.retain(|effect| is_global[effect.register as usize]);
        effects.sort_unstable_by_key(|effect| effect.register);

        let mut live_in = vec![Vec::new(); blocks.len()];
        let (mut flows, mut visited) = (vec![Flow::default(); blocks.len()], Vec::new());
        for effects in effects.chunk_by(|a, b| a.register == b.register) {
            lanes.follow(effects, &mut flows, &mut visited);
            for block in visited.drain(..) {
                let flow = std::mem::take(&mut flows[block]);
                if !flow.is_touched && listed != Some(block) {
                    let bank = lanes.bank(effects[0].register);
                    lanes.passing[block].change(bank, 0, registers_in(flow.live_out));
                    continue;
                }
                let entry = |live| (live != 0).then_some((effects[0].register, live));
                live_in[block].extend(entry(flow.live_in));
                lanes.live_out[block].extend(entry(flow.live_out));
            }
        }
        lanes.drop_empty_reads(&live_in);
        lanes
    }

    pub fn touches(&self, statement: usize) -> &[Touch] {
        &self.touches[self.range(statement..statement + 1)]
    }

    /// What is live throughout a block that never names it.
    pub fn passing(&self, block: usize) -> Counts {
        self.passing[block]
    }

    /// The other registers that are live at the end of a block, with their lanes.
    pub fn live_out(&self, block: usize) -> &[(u32, u64)] {
        &self.live_out[block]
    }

    fn range(&self, statements: Range<usize>) -> Range<usize> {
        self.starts[statements.start] as usize..self.starts[statements.end] as usize
    }

    fn whole(&self, register: u32) -> u64 {
        u64::MAX
            >> (64
                - self.function.virtual_registers[register as usize].bits.div_ceil(16).clamp(1, 64))
    }

    fn add_touches(&mut self, instruction: &Instruction, effects: &mut Vec<Effect>) {
        let first = self.touches.len();
        // A bundle's header only repeats what its members do.
        let operands =
            if instruction.kind() == Kind::Bundle { &[] } else { instruction.operands() };
        let is_phi = instruction.kind() == Kind::Phi;
        for (position, operand) in operands.iter().enumerate() {
            let Value::Virtual { index: register, lanes } = operand.value else { continue };
            let lanes = lanes & self.whole(register);
            let (writes, is_undef) =
                (operand.access.contains(Access::WRITE), operand.access.contains(Access::UNDEF));
            if !writes && is_undef {
                continue;
            }
            if is_phi && !writes {
                let block = operands.get(position + 1).and_then(|block| block.immediate());
                let block = block.filter(|&block| (0..self.live_out.len() as i64).contains(&block));
                effects.extend(block.map(|block| Effect {
                    register,
                    block: block as u32,
                    handed_on: lanes,
                    ..Effect::default()
                }));
                continue;
            }
            let known = self.touches[first..].iter().position(|touch| touch.register == register);
            if known.is_none() {
                self.touches.push(Touch { register, ..Touch::default() });
            }
            let at = known.map_or(self.touches.len() - 1, |known| first + known);
            let touch = &mut self.touches[at];
            if writes {
                touch.writes |= lanes;
                touch.discards |= is_undef;
                touch.is_early_clobber |= operand.access.contains(Access::EARLY_CLOBBER);
            } else {
                touch.reads |= lanes;
            }
        }
        self.starts.push(self.touches.len() as u32);
    }

    fn add_effects(&self, effects: &mut Vec<Effect>) {
        let mut latest = vec![0; self.function.virtual_registers.len()];
        for (block, index) in self.function.flow.blocks().iter().zip(0..) {
            let first = effects.len();
            for touch in &self.touches[self.range(block.statements.clone())] {
                // One more than the position of the register's effect.
                let latest = &mut latest[touch.register as usize];
                if *latest <= first {
                    effects.push(Effect {
                        register: touch.register,
                        block: index,
                        ..Effect::default()
                    });
                    *latest = effects.len();
                }
                let effect = &mut effects[*latest - 1];
                effect.exposed |= touch.reads & !effect.ends;
                effect.ends |= touch.ends();
                effect.leaves = effect.leaves & !touch.ends() | touch.writes;
            }
        }
    }

    /// Finds where one register is needed, going backward from its reads, and then where among those
    /// places it has a value, going forward from its writes.
    fn follow(&self, effects: &[Effect], flows: &mut [Flow], visited: &mut Vec<usize>) {
        let blocks = self.function.flow.blocks();
        let mut work = Vec::new();
        for effect in effects {
            let flow = &mut flows[effect.block as usize];
            (flow.is_touched, flow.ends) = (true, flow.ends | effect.ends);
            work.push((effect.block as usize, effect.exposed, effect.handed_on));
        }
        while let Some((block, at_start, at_end)) = work.pop() {
            let flow = &mut flows[block];
            if !std::mem::replace(&mut flow.is_visited, true) {
                visited.push(block);
            }
            flow.needed_out |= at_end;
            let new = (at_start | at_end & !flow.ends) & !flow.needed_in;
            flow.needed_in |= new;
            if new != 0 {
                work.extend(blocks[block].predecessors.iter().map(|&before| (before, 0, new)));
            }
        }
        work.extend(effects.iter().map(|effect| (effect.block as usize, 0, effect.leaves)));
        while let Some((block, at_start, at_end)) = work.pop() {
            let flow = &mut flows[block];
            flow.live_in |= at_start & flow.needed_in;
            let new = (at_end | flow.live_in & !flow.ends) & flow.needed_out & !flow.live_out;
            flow.live_out |= new;
            if new != 0 {
                work.extend(blocks[block].successors.iter().map(|&after| (after, new, 0)));
            }
        }
    }

    fn drop_empty_reads(&mut self, live_in: &[Vec<(u32, u64)>]) {
        // With the block that each entry is for.
        let mut filled = vec![(usize::MAX, 0); self.function.virtual_registers.len()];
        for (index, block) in self.function.flow.blocks().iter().enumerate() {
            for &(register, lanes) in &live_in[index] {
                filled[register as usize] = (index, lanes);
            }
            let range = self.range(block.statements.clone());
            for touch in &mut self.touches[range] {
                let entry = &mut filled[touch.register as usize];
                let lanes = if entry.0 == index { entry.1 } else { 0 };
                touch.reads &= lanes;
                *entry = (index, lanes & !touch.ends() | touch.writes);
            }
        }
    }

    /// Goes backward through a block. `live` is all zeros before and after. `visit` sees each
    /// statement twice: with its results just after it, and then with its sources just before it.
    fn walk(&self, block: usize, live: &mut [u64], mut visit: impl FnMut(usize, Counts, &[u64])) {
        let set = |counts: &mut Counts, register: u32, lanes: &mut u64, new: u64| {
            if *lanes != new {
                counts.change(self.bank(register), registers_in(*lanes), registers_in(new));
                *lanes = new;
            }
        };
        let mut counts = self.passing[block];
        for &(register, lanes) in &self.live_out[block] {
            set(&mut counts, register, &mut live[register as usize], lanes);
        }
        let statements = self.function.flow.blocks()[block].statements.clone();
        for statement in statements.clone().rev() {
            let touches = self.touches(statement);
            for touch in touches.iter().filter(|touch| touch.writes != 0) {
                let lanes = &mut live[touch.register as usize];
                set(&mut counts, touch.register, lanes, *lanes | touch.writes);
            }
            visit(statement, counts, live);
            let mut early = Counts::default();
            for touch in touches {
                let lanes = &mut live[touch.register as usize];
                set(&mut counts, touch.register, lanes, *lanes & !touch.writes | touch.reads);
                if touch.is_early_clobber {
                    early.change(self.bank(touch.register), 0, registers_in(touch.writes));
                }
            }
            visit(statement, counts + early, live);
        }
        let touched = self.touches[self.range(statements)].iter().map(|touch| touch.register);
        for register in touched.chain(self.live_out[block].iter().map(|&(register, _)| register)) {
            live[register as usize] = 0;
        }
    }

    fn bank(&self, register: u32) -> Bank {
        self.function.virtual_registers[register as usize].bank
    }

    pub fn pressure(&self) -> Pressure {
        let mut at = vec![Counts::default(); self.function.statements.len()];
        let mut live = vec![0; self.function.virtual_registers.len()];
        for block in 0..self.live_out.len() {
            self.walk(block, &mut live, |statement, counts, _| {
                at[statement] = at[statement].max(counts)
            });
        }
        Pressure::new(self.function, at)
    }

    pub(super) fn live_at(function: &'a Function, statement: usize) -> Vec<String> {
        Self::listing(function, Some(function.flow.block_of(statement))).list(statement)
    }

    fn list(&self, wanted: usize) -> Vec<String> {
        let mut live = vec![0; self.function.virtual_registers.len()];
        let mut sides = Vec::new();
        self.walk(self.function.flow.block_of(wanted), &mut live, |statement, counts, live| {
            if statement == wanted {
                sides.push((counts, live.to_vec()));
            }
        });
        let Ok([(after_counts, after), (before_counts, mut before)]) = <[_; 2]>::try_from(sides)
        else {
            return Vec::new();
        };
        for touch in self.touches(wanted).iter().filter(|touch| touch.is_early_clobber) {
            before[touch.register as usize] |= touch.writes;
        }
        let live = (0..live.len() as u32).map(|register| {
            let bank = self.bank(register);
            let side =
                if after_counts.of(bank) >= before_counts.of(bank) { &after } else { &before };
            (register, side[register as usize])
        });
        let live = live
            .filter(|&(_, lanes)| lanes != 0)
            .sorted_by_key(|&(register, _)| self.bank(register) < Bank::Vgpr);
        live.map(|(register, lanes)| self.spell(register, lanes)).collect()
    }

    fn spell(&self, register: u32, lanes: u64) -> String {
        let name = &self.function.virtual_registers[register as usize].name;
        if registers_in(lanes) == registers_in(self.whole(register)) {
            return format!("%{name}");
        }
        let parts = (0..32).filter(|part| lanes >> (2 * part) & 3 != 0);
        format!("%{name}.{}", parts.map(|part| format!("sub{part}")).join("_"))
    }
}
