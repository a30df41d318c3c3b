//! Puts MIR's `undef` and `killed` flags right after a block is reordered.
//!
//! A life of a virtual register starts at a write of all of it, or at an `undef` write of a part. Any
//! other write of a part counts as reading the register. `dead` needs nothing: every write keeps its readers.

use std::sync::Arc;

use amdgpu_program::{Access, Edit, Function, Value};
use amdgpu_resources::liveness::Lanes;
use foldhash::{HashMap, HashSet};

/// The lives of registers in the old order.
#[derive(Default)]
struct Lives {
    /// By statement and register, the statement that started the life which it reads or writes.
    read: HashMap<(usize, u32), Option<usize>>,
    written: HashMap<(usize, u32), Option<usize>>,
    /// By register and start, those that end at a `killed`, and those that start at an `undef`.
    killed: HashSet<(u32, Option<usize>)>,
    partial: HashSet<(u32, Option<usize>)>,
}

impl Lives {
    fn new(function: &Function, block: usize) -> Self {
        let (mut lives, mut starts) = (Self::default(), HashMap::default());
        for at in function.flow.blocks()[block].statements.clone() {
            for (register, _, access) in virtuals(function, at, Access::READ) {
                let start = starts.get(&register).copied();
                lives.read.insert((at, register), start);
                lives.killed.extend(access.contains(Access::LAST).then_some((register, start)));
            }
            for (register, lanes, access) in virtuals(function, at, Access::WRITE) {
                if lanes == u64::MAX || access.contains(Access::UNDEF) {
                    starts.insert(register, at);
                    lives.partial.extend((lanes != u64::MAX).then_some((register, Some(at))));
                }
                lives.written.insert((at, register), starts.get(&register).copied());
            }
        }
        lives
    }

    /// The statements and registers whose writes now open a life that started at an `undef`.
    fn openers(&mut self, function: &Function, order: &[usize]) -> HashSet<(usize, u32)> {
        let writes = order.iter().flat_map(|&at| {
            virtuals(function, at, Access::WRITE).map(move |(register, ..)| (at, register))
        });
        writes.filter(|write| self.partial.remove(&(write.1, self.written[write]))).collect()
    }
}

fn virtuals(
    function: &Function,
    at: usize,
    access: Access,
) -> impl Iterator<Item = (u32, u64, Access)> {
    function.instruction(at).operands().iter().filter_map(move |operand| match operand.value {
        Value::Virtual { index, lanes } if operand.access.contains(access) => {
            Some((index, lanes, operand.access))
        }
        _ => None,
    })
}

pub fn repair(function: &Function, lanes: &Lanes, block: usize, order: &[usize]) -> Vec<Edit> {
    let mut lives = Lives::new(function, block);
    let openers = lives.openers(function, order);
    let mut live: HashMap<u32, u64> = lanes.live_out(block).iter().copied().collect();
    // Virtual registers that a later write of a part reads, and physical slots that are read later.
    let (mut continued, mut read_later) = (HashSet::default(), HashSet::default());
    let mut edits = Vec::new();
    for &at in order.iter().rev() {
        let (instruction, touches) = (function.instruction(at), lanes.touches(at));
        for touch in touches.iter().filter(|touch| touch.writes != 0) {
            *live.entry(touch.register).or_default() &= !touch.writes;
            continued.remove(&touch.register);
        }
        for slot in instruction.writes().flat_map(|register| register.slots()) {
            read_later.remove(&slot);
        }
        let mut operands = instruction.operands().to_vec();
        for operand in &mut operands {
            let access = &mut operand.access;
            match operand.value {
                // Bundle headers and PHIs do not move.
                Value::Virtual { index, .. }
                    if touches.iter().all(|touch| touch.register != index) => {}
                Value::Virtual { index, lanes } => {
                    let is_live = live.get(&index).is_some_and(|&lanes| lanes != 0);
                    if !access.contains(Access::WRITE) {
                        let was_killed = lives.killed.contains(&(index, lives.read[&(at, index)]));
                        let is_last = !is_live
                            && !continued.contains(&index)
                            && !access.contains(Access::UNDEF);
                        access.set(Access::LAST, was_killed && is_last);
                    } else if lanes != u64::MAX {
                        access.set(Access::UNDEF, !is_live && openers.contains(&(at, index)));
                        continued.extend((!access.contains(Access::UNDEF)).then_some(index));
                    }
                }
                Value::Register(register)
                    if register.slots().any(|slot| read_later.contains(&slot)) =>
                {
                    access.remove(Access::LAST);
                }
                _ => {}
            }
        }
        for touch in touches {
            *live.entry(touch.register).or_default() |= touch.reads;
        }
        read_later.extend(instruction.reads().flat_map(|register| register.slots()));
        if operands != instruction.operands() {
            edits.push(Edit::Replace {
                at,
                instruction: Arc::new(instruction.with_operands(operands.into())),
            });
        }
    }
    edits
}
