//! The writes whose value a physical register may hold at a statement.

use amdgpu_isa::Register;
use foldhash::HashMap;

use crate::site::Site;

pub(crate) struct Reaching<'a> {
    /// In source order.
    pub sites: Vec<Site<'a>>,
    /// Some part of the register is not written on some path from the function's entry.
    pub from_entry: bool,
}

/// Walks back along every path until each half of each register has met a write.
pub(crate) fn reaching(site: Site, register: Register) -> Reaching {
    let (function, flow) = (site.function(), &site.function().flow);
    let halves = |other: Register| {
        let shared = register.intersection(other).map_or(0..0, Register::halves);
        shared.fold(0_u64, |mask, half| mask | 1 << ((half - register.halves().start) % 64))
    };
    let (mut writes, mut from_entry) = (Vec::new(), false);
    let mut searched = HashMap::<usize, u64>::default();
    let mut stack = vec![(flow.block_of(site.index), site.index, halves(register))];
    while let Some((number, end, mut wanted)) = stack.pop() {
        let block = &flow.blocks()[number];
        for index in (block.statements.start..end).rev() {
            let written =
                function.instruction(index).writes().fold(0, |mask, it| mask | halves(it));
            if written & wanted != 0 {
                writes.push(index);
                wanted &= !written;
            }
            if wanted == 0 {
                break;
            }
        }
        from_entry |= number == 0 && wanted != 0;
        for &previous in &block.predecessors {
            let done = searched.entry(previous).or_default();
            if wanted & !*done != 0 {
                stack.push((previous, flow.blocks()[previous].statements.end, wanted & !*done));
                *done |= wanted;
            }
        }
    }
    writes.sort_unstable();
    writes.dedup();
    Reaching { sites: writes.into_iter().map(|index| site.at(index)).collect(), from_entry }
}
