//! Tells apart the findings that LLVM's own search can miss, so that they have a code of their own.

use amdgpu_isa::{Class, Role};
use amdgpu_program::{Access, Function, Instruction, Rule};
use foldhash::HashMap;

use crate::demand::{Demand, Remedy, rule};
use crate::op::{is_filler, is_mfma};

pub static RULE: Rule = rule!("hazard/short-path", Error, "all",
    "Paths rejoin between a producer and its consumer, and the distance is enough on one but not on another. LLVM 22 visits \
     each block once, so it can pad for the longer path alone. The message names the underlying rule.",
    "LLVM `getWaitStatesSince` in `GCNHazardRecognizer.cpp`",
    "--target gfx900": "v_readfirstlane_b32 s4, v0" "s_cbranch_execz .Ljoin" "s_nop 1" ".Ljoin:" "s_nop 1" ["s_nop 1"]
        "buffer_load_dword v1, v2, s[0:3], s4 offen");

/// How far back LLVM searches at most.
const REACH: u8 = 19;

pub fn applies(demand: &Demand, consumer: usize, function: &Function) -> bool {
    let (Remedy::WaitStates(missing) | Remedy::VectorNops(missing), Some(producer)) =
        (demand.remedy, demand.producer)
    else {
        return false;
    };
    let (blocks, producer) = (function.flow.blocks(), producer as usize);
    let (first, producer_block) =
        (function.flow.block_of(consumer), function.flow.block_of(producer));
    let straight = function.flow.leading_up_to(consumer);
    if demand.beyond_llvm || straight.contains(&producer) {
        return false;
    }
    let is_matrix = is_mfma(function.instruction(producer).opcode());
    let is_searched_far = function.instruction(producer).is(Class::MAI | Class::DOT)
        || function.instruction(consumer).is(Class::MAI);
    // LLVM searched before it put its own nops in front of the consumer.
    let padding = straight
        .rev()
        .map(|at| function.instruction(at))
        .take_while(|it| is_filler(it))
        .fold(0, |all, it| REACH.min(all + it.wait_states(function.target)));
    let reach = if is_searched_far { REACH + padding } else { demand.present + missing };
    let ticks = |at: usize| match demand.remedy {
        Remedy::VectorNops(_) => u8::from(function.instruction(at).is(Class::VALU)),
        _ => function.instruction(at).wait_states(function.target),
    };
    let used = || {
        function
            .instruction(consumer)
            .registers(Access::READ | Access::WRITE)
            .filter(|register| register.is_vector())
    };
    let is_related_mfma = |other: &Instruction| {
        let mut held = [Role::Vdst, Role::Src2].into_iter().filter_map(|role| other.register(role));
        is_mfma(other.opcode()) && held.any(|held| used().any(|register| register.overlaps(held)))
    };
    // The distances, as bits, at which the search can enter each block from below.
    let mut arrivals = HashMap::<usize, u64>::default();
    let (mut has_join, mut has_other_mfma) = (false, false);
    let mut open = vec![(first, consumer, 0)];
    'paths: while let Some((block, end, mut distance)) = open.pop() {
        for at in (blocks[block].statements.start..end).rev() {
            has_other_mfma |= (![first, producer_block].contains(&block)
                || block == first && at >= consumer)
                && is_related_mfma(function.instruction(at));
            distance += ticks(at);
            if at == producer || distance >= reach {
                continue 'paths;
            }
        }
        has_join |= blocks[block].predecessors.len() > 1;
        for &from in &blocks[block].predecessors {
            let seen = arrivals.entry(from).or_default();
            if *seen >> distance & 1 == 0 {
                *seen |= 1 << distance;
                open.push((from, blocks[from].statements.end, distance));
            }
        }
    }
    let has_longer_way = |seen: &u64| {
        seen.trailing_zeros() <= demand.present.into()
            && seen.ilog2() - seen.trailing_zeros() >= missing.into()
    };
    // Where two MFMAs meet, LLVM takes the distance of one and the figure of the other.
    arrivals.values().any(has_longer_way) || is_matrix && has_join && has_other_mfma
}
