//! Liveness of physical registers.
//!
//! A vector write changes only the lanes that are on. So it ends the old value's life only if every
//! later read has those lanes on, or fewer.

use std::collections::BTreeSet;
use std::ops::Range;

use amdgpu_isa::{Bank, Kind, Register};
use amdgpu_program::{Access, Function, Instruction, Language, passes};
use itertools::Itertools;

use super::Live;
use super::exec::{self, Depth};
use crate::Counts;

/// For each register, the least depth of EXEC on the way to a read of it.
type Needs = Vec<u8>;
const DEAD: u8 = u8::MAX;

pub struct Slots<'a> {
    function: &'a Function,
    /// The tables hold these registers: SGPRs, then VGPRs, then AGPRs.
    used: Counts,
    depths: Vec<Depth>,
    /// At the start of each block.
    needs: Vec<Needs>,
    has_value: Vec<Vec<bool>>,
}

impl<'a> Slots<'a> {
    pub fn new(function: &'a Function) -> Self {
        let depths = vec![Depth::default(); function.statements.len()];
        let mut slots = Self {
            function,
            used: Counts::used_by(function),
            depths,
            needs: Vec::new(),
            has_value: Vec::new(),
        };
        // What is read before any write at all is an input.
        let depths;
        (slots.needs, depths) = passes::both(
            function.statements.len(),
            || slots.find_needs(),
            || exec::depths(function),
        );
        slots.has_value = slots.find_values();
        if depths != slots.depths {
            slots.depths = depths;
            slots.needs = slots.find_needs();
        }
        slots
    }

    fn banks(&self) -> [(Bank, Range<usize>); 3] {
        let [sgprs, vgprs, agprs] =
            [self.used.sgprs, self.used.vgprs, self.used.agprs].map(|count| count as usize);
        let end = sgprs + vgprs + agprs;
        [
            (Bank::Sgpr, 0..sgprs),
            (Bank::Vgpr, sgprs..sgprs + vgprs),
            (Bank::Agpr, sgprs + vgprs..end),
        ]
    }

    fn slots(&self, register: Register) -> Range<usize> {
        let first = register.index()
            + match register.bank() {
                Bank::Special => return 0..0,
                Bank::Sgpr => 0,
                Bank::Vgpr => self.used.sgprs,
                Bank::Agpr => self.used.sgprs + self.used.vgprs,
            };
        first as usize..(first + register.count()) as usize
    }

    fn needs_after(&self, block: usize, needs: &[Needs]) -> Needs {
        let mut after = vec![DEAD; self.banks()[2].1.end];
        for &next in &self.function.flow.blocks()[block].successors {
            after.iter_mut().zip(&needs[next]).for_each(|(need, &other)| *need = other.min(*need));
        }
        after
    }

    fn find_needs(&self) -> Vec<Needs> {
        let blocks = self.function.flow.blocks();
        let mut needs = vec![vec![DEAD; self.banks()[2].1.end]; blocks.len()];
        let mut work: BTreeSet<usize> = (0..blocks.len()).collect();
        while let Some(block) = work.pop_last() {
            let mut current = self.needs_after(block, &needs);
            for statement in blocks[block].statements.clone().rev() {
                self.step_back(statement, &mut current, |_, _| {});
            }
            if current != needs[block] {
                needs[block] = current;
                work.extend(&blocks[block].predecessors);
            }
        }
        needs
    }

    /// Tells `changed` of each register that comes to life or dies.
    fn step_back(&self, statement: usize, needs: &mut [u8], mut changed: impl FnMut(Bank, bool)) {
        let (instruction, depth) = (self.function.instruction(statement), self.depths[statement]);
        if depth.dip < depth.during {
            let vectors = needs[self.used.sgprs as usize..].iter_mut();
            vectors
                .for_each(|need| *need = if *need == DEAD { DEAD } else { depth.dip.min(*need) });
        }
        for register in writes(instruction).filter(|register| !register.is_half()) {
            for need in &mut needs[self.slots(register)] {
                if *need != DEAD && (!register.is_vector() || *need >= depth.during) {
                    *need = DEAD;
                    changed(register.bank(), false);
                }
            }
        }
        for register in reads(instruction) {
            for need in &mut needs[self.slots(register)] {
                if *need == DEAD {
                    changed(register.bank(), true);
                }
                *need = depth.during.min(*need);
            }
        }
    }

    fn find_values(&self) -> Vec<Vec<bool>> {
        let blocks = self.function.flow.blocks();
        let needed = |needs: &Needs| needs.iter().map(|&need| need != DEAD).collect();
        let mut values: Vec<Vec<bool>> = self.needs.iter().map(needed).collect();
        let mut work: BTreeSet<usize> = (0..blocks.len()).collect();
        while let Some(block) = work.pop_first() {
            let mut current = values[block].clone();
            for register in blocks[block]
                .statements
                .clone()
                .flat_map(|at| writes(self.function.instruction(at)))
            {
                current[self.slots(register)].fill(true);
            }
            for &next in &blocks[block].successors {
                let pairs = values[next].iter_mut().zip(&current);
                if pairs.fold(false, |grew, (old, &new)| {
                    grew | (new & !std::mem::replace(old, *old | new))
                }) {
                    work.insert(next);
                }
            }
        }
        values
    }

    fn count(&self, needs: &[u8]) -> Counts {
        let [sgprs, vgprs, agprs] = self
            .banks()
            .map(|(_, slots)| needs[slots].iter().filter(|&&need| need != DEAD).count() as u32);
        Counts { vgprs, agprs, sgprs }
    }

    /// Goes backward through a block. `visit` sees each statement twice: just after it, where the
    /// counts include results that nothing reads, and then just before it.
    fn walk(&self, block: usize, mut visit: impl FnMut(usize, Counts, &[u8])) {
        let statements = self.function.flow.blocks()[block].statements.clone();
        let (mut has_value, mut first_writes) = (self.has_value[block].clone(), Vec::new());
        for statement in statements.clone() {
            for register in writes(self.function.instruction(statement)) {
                let new = self
                    .slots(register)
                    .filter(|&slot| !std::mem::replace(&mut has_value[slot], true));
                first_writes.extend(new.map(|slot| (statement, register.bank(), slot)));
            }
        }
        let mut needs = self.needs_after(block, &self.needs);
        needs
            .iter_mut()
            .zip(has_value)
            .filter(|(_, has_value)| !has_value)
            .for_each(|(need, _)| *need = DEAD);
        let mut counts = self.count(&needs);
        for statement in statements.rev() {
            let mut with_results = counts;
            for register in writes(self.function.instruction(statement)).dedup() {
                let unread = needs[self.slots(register)].iter().filter(|&&need| need == DEAD);
                with_results.change(register.bank(), 0, unread.count() as u32);
            }
            visit(statement, with_results, &needs);
            while let Some((_, bank, slot)) = first_writes.pop_if(|&mut (at, ..)| at == statement) {
                counts.change(
                    bank,
                    u32::from(std::mem::replace(&mut needs[slot], DEAD) != DEAD),
                    0,
                );
            }
            self.step_back(statement, &mut needs, |bank, lives| {
                counts.change(bank, u32::from(!lives), u32::from(lives))
            });
            visit(statement, counts, &needs);
        }
    }

    pub fn counts(&self) -> Vec<Counts> {
        let mut at = vec![Counts::default(); self.function.statements.len()];
        let mut rest = &mut at[..];
        let blocks = self.function.flow.blocks().iter().enumerate().map(|(index, block)| {
            let own = rest.split_off_mut(..block.statements.len()).unwrap_or_default();
            (index, block.statements.start, own)
        });
        passes::map(self.function.statements.len(), blocks, |(block, first, own)| {
            self.walk(block, |at, counts, _| own[at - first] = own[at - first].max(counts));
        });
        at
    }

    pub fn live_at(&self, wanted: usize) -> Live {
        let mut sides = Vec::new();
        self.walk(self.function.flow.block_of(wanted), |statement, counts, needs| {
            if statement == wanted {
                sides.push((counts, needs.to_vec()));
            }
        });
        let Ok([(after_counts, mut after), (before_counts, before)]) = <[_; 2]>::try_from(sides)
        else {
            return Live::default();
        };
        for register in writes(self.function.instruction(wanted)) {
            after[self.slots(register)].fill(0);
        }
        let mut live = Live::default();
        let [sgprs, vgprs, agprs] = self.banks();
        for (bank, slots) in [vgprs, agprs, sgprs] {
            let side =
                if after_counts.of(bank) >= before_counts.of(bank) { &after } else { &before };
            let is_free = |slot: usize| after[slot] == DEAD && before[slot] == DEAD;
            live.registers.extend(self.spell(bank, slots.clone().map(|slot| side[slot] != DEAD)));
            live.free.extend(self.spell(bank, slots.map(is_free)));
        }
        live
    }

    /// Each run of chosen registers in a bank.
    fn spell(&self, bank: Bank, chosen: impl Iterator<Item = bool>) -> Vec<String> {
        let mut first = 0;
        let runs = chosen.dedup_with_count().filter_map(|(count, is_chosen)| {
            first += count as u32;
            Register::new(bank, first - count as u32, count as u32).filter(|_| is_chosen)
        });
        let spell = |run: Register| match self.function.language {
            Language::Assembly => run.to_string(),
            Language::Mir => {
                let text = run.to_string();
                format!("${}gpr{}", &text[..1], &text[1..])
            }
        };
        runs.map(spell).collect()
    }
}

/// A bundle's header only repeats what its members do.
fn registers(
    instruction: &Instruction,
    access: Access,
    unless: Access,
) -> impl Iterator<Item = Register> {
    let operands = if instruction.kind() == Kind::Bundle { &[] } else { instruction.operands() };
    let chosen =
        operands.iter().filter(move |operand| operand.access & (access | unless) == access);
    chosen.filter_map(|operand| operand.register())
}

fn reads(instruction: &Instruction) -> impl Iterator<Item = Register> {
    registers(instruction, Access::READ, Access::UNDEF)
}

fn writes(instruction: &Instruction) -> impl Iterator<Item = Register> {
    registers(instruction, Access::WRITE, Access::empty())
}
