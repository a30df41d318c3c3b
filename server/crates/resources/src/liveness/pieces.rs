//! The pressure of a long function with virtual registers, again and again.
//!
//! What each piece of a block does, and what is live within it, are remembered by content. After an edit only
//! the registers that cross pieces are followed again.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use amdgpu_program::{Block, ControlFlow, Function, Generations, passes};
use foldhash::quality::FixedState;
use itertools::Itertools;

use super::touches::{Effect, Touches};
use super::{Pressure, edges};
use crate::Counts;

const SHORTEST_PIECE: usize = 256;
/// A live register is followed through each piece, so one block must not have too many.
const PIECES_IN_BLOCK: usize = 64;

#[derive(Default)]
pub struct Pieces {
    /// By the piece's code, with a hash of its registers' banks and widths.
    effects: Generations<(u64, Box<[Effect]>)>,
    /// By all that, and by what is live at its ends.
    counts: Generations<Vec<Counts>>,
}

impl Pieces {
    pub fn pressure(&mut self, function: &Function) -> Pressure {
        let (flow, exits) = cut(function);
        let scratch = &mut vec![0; function.virtual_registers.len()];
        let mut keys = Vec::with_capacity(flow.blocks().len());
        let code = |piece: &Block| function.fingerprint_of(piece.statements.clone());
        let codes = passes::map(function.statements.len(), flow.blocks(), code);
        for (piece, code) in flow.blocks().iter().zip(codes) {
            let mut find = || {
                let effects = Touches::new(function, piece.statements.clone()).effects(scratch);
                (kinds(function, &effects), effects)
            };
            let known = self.effects.get(code, piece.statements.len(), &mut find);
            if known.0 != kinds(function, &known.1) {
                *known = find();
            }
            keys.push((code, known.0));
        }
        let known = |(code, _): &_| &*self.effects.peek(code).expect("this round has used it").1;
        let effects = keys.iter().map(known).collect_vec();
        let edges = edges::solve(function, flow.blocks(), &effects, |block| exits[block], None);

        let mut at = Vec::with_capacity(function.statements.len());
        for ((piece, edges), key) in flow.blocks().iter().zip(&edges).zip(keys) {
            let key = FixedState::default().hash_one((key, &edges.live_in, &edges.live_out));
            let own = self.counts.get(key, piece.statements.len(), || {
                let mut touches = Touches::new(function, piece.statements.clone());
                touches.drop_empty_reads(&edges.live_in, scratch);
                touches.counts(function, &edges.live_out, scratch)
            });
            at.extend(own.iter().map(|&counts| counts + edges.passing));
        }
        Pressure::new(function, at)
    }

    pub fn end_round(&mut self) {
        self.effects.end_round();
        self.counts.end_round();
    }
}

fn kinds(function: &Function, effects: &[Effect]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for effect in effects {
        let register = &function.virtual_registers[effect.register as usize];
        hasher.write_u32(register.bits << 2 | register.bank as u32);
    }
    hasher.finish()
}

/// The flow between pieces, and the last piece of each block.
fn cut(function: &Function) -> (ControlFlow, Vec<usize>) {
    let blocks = function.flow.blocks();
    let (mut pieces, mut exits) = (Vec::new(), Vec::with_capacity(blocks.len()));
    for block in blocks {
        let mut rest = block.statements.clone();
        let least = SHORTEST_PIECE.max(rest.len() / PIECES_IN_BLOCK).next_power_of_two();
        while let Some(end) = next_cut(function, rest.clone(), least) {
            pieces.push((rest.start..end, [pieces.len() + 1].into_iter().collect()));
            rest.start = end;
        }
        exits.push(pieces.len());
        pieces.push((rest, block.successors.clone()));
    }
    for &exit in &exits {
        for next in &mut pieces[exit].1 {
            *next = next.checked_sub(1).map_or(0, |before| exits[before] + 1);
        }
    }
    (ControlFlow::new(pieces), exits)
}

/// The code chooses the cuts, so that those after an edit soon fall where they were.
fn next_cut(function: &Function, rest: Range<usize>, least: usize) -> Option<usize> {
    let is_chosen =
        |&at: &usize| function.instruction(at).fingerprint().is_multiple_of(least as u64);
    (rest.start + least..rest.end.saturating_sub(least)).find(is_chosen)
}
