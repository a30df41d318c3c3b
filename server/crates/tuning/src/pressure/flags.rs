//! Puts MIR's `undef` and `killed` flags right after a block is reordered.
//!
//! `dead` needs nothing: every write keeps its readers.

use std::sync::Arc;

use amdgpu_program::{Access, Edit, Function, Operand, Value};
use amdgpu_resources::liveness::Lanes;
use foldhash::{HashMap, HashSet};

pub fn repair(function: &Function, lanes: &Lanes, block: usize, order: &[usize]) -> Vec<Edit> {
    let is_kill = |operand: &&Operand| operand.access.contains(Access::READ | Access::LAST);
    let kills = order.iter().flat_map(|&at| function.instruction(at).operands()).filter(is_kill);
    // Only what was marked before is marked again.
    let killed: HashSet<u32> = kills.filter_map(virtual_index).collect();
    let mut live: HashMap<u32, u64> = lanes.live_out(block).iter().copied().collect();
    let mut read_later = HashSet::default();
    let mut edits = Vec::new();
    for &at in order.iter().rev() {
        let instruction = function.instruction(at);
        let touches = lanes.touches(at);
        for touch in touches {
            *live.entry(touch.register).or_default() &= !touch.writes;
        }
        for slot in instruction.writes().flat_map(|register| register.slots()) {
            read_later.remove(&slot);
        }
        let mut operands = instruction.operands().to_vec();
        for operand in &mut operands {
            let (writes, is_undef) =
                (operand.access.contains(Access::WRITE), operand.access.contains(Access::UNDEF));
            match operand.value {
                Value::Virtual { index, lanes } if !touches.is_empty() => {
                    let goes_on = live.get(&index).is_some_and(|&lanes| lanes != 0);
                    // A write to part of a register reads the rest, unless it is `undef`.
                    if writes && lanes != u64::MAX {
                        operand.access.set(Access::UNDEF, !goes_on);
                    } else if !writes && !is_undef && (goes_on || killed.contains(&index)) {
                        operand.access.set(Access::LAST, !goes_on);
                    }
                }
                Value::Register(register)
                    if !writes && register.slots().any(|slot| read_later.contains(&slot)) =>
                {
                    operand.access.remove(Access::LAST);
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

fn virtual_index(operand: &Operand) -> Option<u32> {
    match operand.value {
        Value::Virtual { index, .. } => Some(index),
        _ => None,
    }
}
