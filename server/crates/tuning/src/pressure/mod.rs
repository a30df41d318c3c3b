//! `perf/pressure`: reorders the blocks of MIR with virtual registers so that fewer are live at once.

mod flags;
mod pass;
mod problem;
mod schedule;
mod search;

use std::cmp::Reverse;

use amdgpu_isa::Bank;
use amdgpu_program::{
    Cancel, Cancelled, Edit, Example, Finding, Fix, Function, Marks, Rule, Severity,
};
use amdgpu_resources::liveness::Lanes;
use amdgpu_resources::{Counts, Occupancy, Pressure};

use self::problem::Problem;
use self::search::Search;
pub use self::search::patience;
use crate::rounds::{Barren, Key};

macro_rules! example {
    ($first:literal, $second:literal) => {
        concat!(
            "---\nname: f\nbody: |\n  bb.0:\n    %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n",
            "    %1:vreg_64 = DS_READ_B64_gfx9 %0, 0, 0, implicit $exec\n    ",
            $first,
            "\n    ",
            $second,
            "\n    %4:vgpr_32 = V_AND_B32_e32 %2.sub0, %2.sub1, implicit $exec\n",
            "    S_ENDPGM 0, implicit %0, implicit %3, implicit %4\n...\n"
        )
    };
}

pub static PRESSURE: Rule = Rule {
    code: "perf/pressure",
    severity: Severity::Hint,
    explanation: "Another order of the same instructions keeps fewer registers live at once. The fix \
        moves instructions within their blocks, and parts loads that were clustered where that helps. \
        That hides less latency, so it pays mostly when it adds a wave or avoids a spill.",
    targets: "all, in MIR with virtual registers",
    source: "LLVM, GCNRegPressure.cpp",
    example: Example {
        options: "--target gfx900 --select perf/pressure",
        bad: example!(
            "%2:vreg_64 = DS_READ_B64_gfx9 %0, 8, 0, implicit $exec",
            "%3:vgpr_32 = V_AND_B32_e32 %1.sub0, %1.sub1, implicit $exec"
        ),
        good: example!(
            "%3:vgpr_32 = V_AND_B32_e32 %1.sub0, %1.sub1, implicit $exec",
            "%2:vreg_64 = DS_READ_B64_gfx9 %0, 8, 0, implicit $exec"
        ),
    },
};

/// SGPRs may grow this far for the sake of vector registers. All processors have more.
const SPARE_SGPRS: u32 = 96;

/// Which registers to save, and how many of the others may be live.
#[derive(Clone, Copy, Hash)]
struct Goal {
    saves_sgprs: bool,
    others: u32,
}

impl Goal {
    fn saved(self, counts: Counts) -> u32 {
        if self.saves_sgprs { counts.sgprs } else { counts.vgprs + counts.agprs }
    }

    fn is_saved(self, bank: Bank) -> bool {
        (bank == Bank::Sgpr) == self.saves_sgprs
    }
}

/// Sits on the peak.
pub fn hint(
    function: &Function,
    patience: usize,
    barren: &mut Barren,
    cancel: &Cancel,
) -> Result<Option<Finding>, Cancelled> {
    // A line that could not be read may use any register.
    if function.statements.iter().any(|statement| statement.marks.contains(Marks::AFTER_GAP)) {
        return Ok(None);
    }
    let lanes = Lanes::new(function);
    let before = lanes.pressure();
    let Counts { vgprs, agprs, sgprs } = before.peak;
    let waves = |counts| Occupancy::of(function, counts).waves;
    let alone = |sgprs| waves(Counts { sgprs, ..Counts::default() });
    let spare = (sgprs..=SPARE_SGPRS).rev().step_by(8).find(|&more| alone(more) == alone(sgprs));
    let goals = [
        Goal { saves_sgprs: false, others: spare.unwrap_or(sgprs) },
        Goal { saves_sgprs: true, others: vgprs + agprs },
    ];
    for goal in goals {
        let edits = reschedule(function, &lanes, &before, goal, patience, barren, cancel)?;
        if edits.is_empty() {
            continue;
        }
        let (old, new) = (before.peak, Pressure::of(&function.edited(&edits)).peak);
        let need = |counts: Counts| {
            (counts.vector(function.target), counts.vgprs + counts.agprs, counts.sgprs)
        };
        if need(new) >= need(old) || waves(new) < waves(old) {
            continue;
        }
        let banks = [("VGPRs", Bank::Vgpr), ("AGPRs", Bank::Agpr), ("SGPRs", Bank::Sgpr)];
        let figures = banks.map(|(name, bank)| (name, old.of(bank), new.of(bank)));
        let figures = figures.into_iter().chain([("waves", waves(old), waves(new))]);
        let changes = figures
            .filter(|(_, old, new)| old != new)
            .map(|(name, old, new)| format!("{old} to {new} {name}"));
        let gain = changes.collect::<Vec<_>>().join(", ");
        let peak =
            (0..before.at.len()).rev().max_by_key(|&at| goal.saved(before.at[at])).unwrap_or(0);
        let message = format!("register pressure peaks here; another order goes from {gain}");
        let fix =
            Fix::safe(edits).titled(format!("Reschedule to lower register pressure ({gain})"));
        return Ok(Some(
            Finding::new(&PRESSURE, function.statements[peak].origin, message).with_fix(fix),
        ));
    }
    Ok(None)
}

/// Works on the blocks from the highest peak down, and leaves those alone that are low enough already.
fn reschedule(
    function: &Function,
    lanes: &Lanes,
    before: &Pressure,
    goal: Goal,
    patience: usize,
    barren: &mut Barren,
    cancel: &Cancel,
) -> Result<Vec<Edit>, Cancelled> {
    let blocks = function.flow.blocks();
    let peak = |block: usize| {
        before.at[blocks[block].statements.clone()].iter().map(|&at| goal.saved(at)).max()
    };
    let mut peaks: Vec<_> =
        (0..blocks.len()).filter_map(|block| Some((peak(block)?, block))).collect();
    peaks.sort_by_key(|&(peak, _)| Reverse(peak));
    let is_barren = |&&(_, block): &&(u32, usize)| {
        barren.contains(|| Key::new(function, blocks[block].statements.clone(), goal))
    };
    let mut reached = peaks.iter().find(is_barren).map_or(0, |&(peak, _)| peak);
    let mut orders = Vec::new();
    for &(peak, block) in &peaks {
        if peak <= reached {
            break;
        }
        let problem = Problem::new(function, lanes, block, goal);
        let (order, gain) =
            Search::new(&problem, goal.others, patience, cancel).run(peak - reached)?;
        let start = blocks[block].statements.start;
        let order =
            with_debug_values(function, order.into_iter().map(|node| start + node as usize));
        if gain < peak - reached {
            reached = peak - gain;
            barren.insert(Key::new(function, order.iter().copied(), goal));
        }
        orders.push((peak, block, order));
    }
    let mut edits = Vec::new();
    for (_, block, order) in orders.into_iter().filter(|&(peak, ..)| peak > reached) {
        edits.extend(moves(&order, blocks[block].statements.end));
        edits.extend(flags::repair(function, lanes, block, &order));
    }
    Ok(edits)
}

/// Puts each debug value back after the statement that it followed.
fn with_debug_values(
    function: &Function,
    order: impl ExactSizeIterator<Item = usize> + Clone,
) -> Vec<usize> {
    let start = order.clone().min().unwrap_or(0);
    let end = start + order.len();
    let follows =
        |at: &usize| *at > start && function.instruction(*at).opcode().name().starts_with("DBG_");
    let with_followers = |at| [at].into_iter().chain((at + 1..end).take_while(follows));
    order.filter(|at| !follows(at)).flat_map(with_followers).collect()
}

/// The fewest moves that give this order: a longest rising subsequence stays where it is.
fn moves(order: &[usize], end: usize) -> Vec<Edit> {
    let (mut tails, mut lengths) = (Vec::new(), Vec::with_capacity(order.len()));
    for &at in order {
        let length = tails.partition_point(|&tail| tail < at);
        match tails.get_mut(length) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
        lengths.push(length + 1);
    }
    let (mut wanted, mut before, mut moves) = (tails.len(), end, Vec::new());
    for (&at, length) in order.iter().zip(lengths).rev() {
        match length == wanted {
            true => (wanted, before) = (wanted - 1, at),
            false => moves.push(Edit::Move { at, before }),
        }
    }
    moves.reverse();
    moves
}
