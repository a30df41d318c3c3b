//! Liveness of virtual registers, by 16-bit lane.

use amdgpu_isa::Bank;
use amdgpu_program::Function;
use itertools::Itertools;

use super::Pressure;
use super::edges::{self, Edges};
use super::touches::{Touch, Touches, all_lanes, registers_in};
use crate::Counts;

pub struct Lanes<'a> {
    function: &'a Function,
    /// One of each for every block.
    touches: Vec<Touches>,
    edges: Vec<Edges>,
}

impl<'a> Lanes<'a> {
    pub fn new(function: &'a Function) -> Self {
        Self::listing(function, None)
    }

    fn listing(function: &'a Function, listed: Option<usize>) -> Self {
        let blocks = function.flow.blocks();
        let scratch = &mut vec![0; function.virtual_registers.len()];
        let mut touches = blocks
            .iter()
            .map(|block| Touches::new(function, block.statements.clone()))
            .collect_vec();
        let effects = touches.iter().map(|touches| touches.effects(scratch)).collect_vec();
        let effects = effects.iter().map(Box::as_ref).collect_vec();
        let edges = edges::solve(function, blocks, &effects, |block| block, listed);
        for (touches, edges) in touches.iter_mut().zip(&edges) {
            touches.drop_empty_reads(&edges.live_in, scratch);
        }
        Self { function, touches, edges }
    }

    pub fn touches(&self, statement: usize) -> &[Touch] {
        self.touches[self.function.flow.block_of(statement)].of(statement)
    }

    /// What is live throughout a block that never names it.
    pub fn passing(&self, block: usize) -> Counts {
        self.edges[block].passing
    }

    /// The other registers that are live at the end of a block, with their lanes.
    pub fn live_out(&self, block: usize) -> &[(u32, u64)] {
        &self.edges[block].live_out
    }

    fn bank(&self, register: u32) -> Bank {
        self.function.virtual_registers[register as usize].bank
    }

    pub fn pressure(&self) -> Pressure {
        let mut at = Vec::with_capacity(self.function.statements.len());
        let live = &mut vec![0; self.function.virtual_registers.len()];
        for (touches, edges) in self.touches.iter().zip(&self.edges) {
            let own = touches.counts(self.function, &edges.live_out, live);
            at.extend(own.into_iter().map(|counts| counts + edges.passing));
        }
        Pressure::new(self.function, at)
    }

    pub(super) fn live_at(function: &'a Function, statement: usize) -> Vec<String> {
        Self::listing(function, Some(function.flow.block_of(statement))).list(statement)
    }

    fn list(&self, wanted: usize) -> Vec<String> {
        let mut live = vec![0; self.function.virtual_registers.len()];
        let mut sides = Vec::new();
        let block = self.function.flow.block_of(wanted);
        self.touches[block].walk(
            self.function,
            self.live_out(block),
            &mut live,
            |statement, counts, live| {
                if statement == wanted {
                    sides.push((counts, live.to_vec()));
                }
            },
        );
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
        let name = self.function.virtual_name(register);
        if registers_in(lanes) == registers_in(all_lanes(self.function, register)) {
            return format!("%{name}");
        }
        let parts = (0..32).filter(|part| lanes >> (2 * part) & 3 != 0);
        format!("%{name}.{}", parts.map(|part| format!("sub{part}")).join("_"))
    }
}
