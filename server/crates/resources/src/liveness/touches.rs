//! What a run of statements does to virtual registers, by 16-bit lane.

use std::num::NonZeroU32;
use std::ops::Range;

use amdgpu_isa::Kind;
use amdgpu_program::{Access, Function, Instruction, Value};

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

pub fn all_lanes(function: &Function, register: u32) -> u64 {
    u64::MAX >> (64 - function.virtual_registers[register as usize].bits.div_ceil(16).clamp(1, 64))
}

/// What one block does to one register.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub register: u32,
    /// If a PHI reads it, one more than the block from which it takes the value.
    pub source: Option<NonZeroU32>,
    /// Read before the block writes them.
    pub exposed: u64,
    pub ends: u64,
    /// Written, and still holding their value at the block's end.
    pub leaves: u64,
}

/// Lanes for each register, all empty between uses.
pub type Scratch = [u64];

/// The touches of one block's statements.
pub struct Touches {
    first: usize,
    touches: Vec<Touch>,
    /// Where each statement's touches start, and where the last one's end.
    starts: Vec<u32>,
    phi_reads: Vec<Effect>,
}

impl Touches {
    pub fn new(function: &Function, statements: Range<usize>) -> Self {
        let mut all = Self {
            first: statements.start,
            touches: Vec::with_capacity(3 * statements.len()),
            starts: vec![0],
            phi_reads: Vec::new(),
        };
        for statement in &function.statements[statements] {
            all.add(function, &statement.instruction);
        }
        all
    }

    pub fn of(&self, statement: usize) -> &[Touch] {
        let at = statement - self.first;
        &self.touches[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    fn add(&mut self, function: &Function, instruction: &Instruction) {
        let first = self.touches.len();
        // A bundle's header only repeats what its members do.
        let operands =
            if instruction.kind() == Kind::Bundle { &[] } else { instruction.operands() };
        let is_phi = instruction.kind() == Kind::Phi;
        for (position, operand) in operands.iter().enumerate() {
            let Value::Virtual { index: register, lanes } = operand.value else { continue };
            let lanes = lanes & all_lanes(function, register);
            let (writes, is_undef) =
                (operand.access.contains(Access::WRITE), operand.access.contains(Access::UNDEF));
            if !writes && is_undef {
                continue;
            }
            if is_phi && !writes {
                let block = operands.get(position + 1).and_then(|block| block.immediate());
                let source =
                    block.and_then(|block| NonZeroU32::MIN.checked_add(block.try_into().ok()?));
                let read = Effect { register, source, exposed: lanes, ..Effect::default() };
                self.phi_reads.extend(source.map(|_| read));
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

    pub fn effects(&self, positions: &mut Scratch) -> Box<[Effect]> {
        let mut effects = Vec::with_capacity(self.touches.len() + self.phi_reads.len());
        for touch in &self.touches {
            // One more than the position of the register's effect.
            let position = &mut positions[touch.register as usize];
            if *position == 0 {
                effects.push(Effect { register: touch.register, ..Effect::default() });
                *position = effects.len() as u64;
            }
            let effect = &mut effects[*position as usize - 1];
            effect.exposed |= touch.reads & !effect.ends;
            effect.ends |= touch.ends();
            effect.leaves = effect.leaves & !touch.ends() | touch.writes;
        }
        self.clear(positions, &[]);
        effects.extend(&self.phi_reads);
        effects.as_slice().into()
    }

    pub fn drop_empty_reads(&mut self, live_in: &[(u32, u64)], filled: &mut Scratch) {
        for &(register, lanes) in live_in {
            filled[register as usize] = lanes;
        }
        for touch in &mut self.touches {
            let lanes = &mut filled[touch.register as usize];
            touch.reads &= *lanes;
            *lanes = *lanes & !touch.ends() | touch.writes;
        }
        self.clear(filled, live_in);
    }

    fn clear(&self, scratch: &mut Scratch, listed: &[(u32, u64)]) {
        let touched = self.touches.iter().map(|touch| touch.register);
        for register in touched.chain(listed.iter().map(|&(register, _)| register)) {
            scratch[register as usize] = 0;
        }
    }

    /// Goes backward. `visit` sees each statement twice: with its results just after it, and then with its
    /// sources just before it. The counts leave out what only passes through.
    pub fn walk(
        &self,
        function: &Function,
        live_out: &[(u32, u64)],
        live: &mut Scratch,
        mut visit: impl FnMut(usize, Counts, &[u64]),
    ) {
        let bank = |register: u32| function.virtual_registers[register as usize].bank;
        let set = |counts: &mut Counts, register: u32, lanes: &mut u64, new: u64| {
            if *lanes != new {
                counts.change(bank(register), registers_in(*lanes), registers_in(new));
                *lanes = new;
            }
        };
        let mut counts = Counts::default();
        for &(register, lanes) in live_out {
            set(&mut counts, register, &mut live[register as usize], lanes);
        }
        for statement in (self.first..self.first + self.starts.len() - 1).rev() {
            let touches = self.of(statement);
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
                    early.change(bank(touch.register), 0, registers_in(touch.writes));
                }
            }
            visit(statement, counts + early, live);
        }
        self.clear(live, live_out);
    }

    /// For each statement, the more of its two sides.
    pub fn counts(
        &self,
        function: &Function,
        live_out: &[(u32, u64)],
        live: &mut Scratch,
    ) -> Vec<Counts> {
        let mut at = vec![Counts::default(); self.starts.len() - 1];
        self.walk(function, live_out, live, |statement, counts, _| {
            at[statement - self.first] = at[statement - self.first].max(counts)
        });
        at
    }
}
