//! What moving allocated MIR entails.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::Register;
use amdgpu_program::{Access, Edit, Function, Language};

/// Adds edits that drop `killed` from a read which now has another read of its value after it.
pub fn repair_kills(function: &Function, statements: Range<usize>, edits: &mut Vec<Edit>) {
    if function.language != Language::Mir {
        return;
    }
    let layout = function.layout(statements, edits);
    let mut repairs = Vec::new();
    for (index, placed) in layout.iter().enumerate() {
        let is_read_later = |register: Register| {
            for (distance, later) in layout[index..].iter().enumerate() {
                if distance > 0 && later.instruction.reads().any(|read| read.overlaps(register)) {
                    return true;
                }
                if later.instruction.writes().any(|written| written.contains(register)) {
                    break;
                }
            }
            false
        };
        let mut operands: Box<[_]> = placed.instruction.operands().into();
        for operand in &mut operands {
            if operand.access.contains(Access::READ | Access::LAST)
                && operand.register().is_some_and(is_read_later)
            {
                operand.access -= Access::LAST;
            }
        }
        if let Some(at) = placed.source
            && *operands != *placed.instruction.operands()
        {
            repairs.push((at, Arc::new(placed.instruction.with_operands(operands))));
        }
    }
    for (at, instruction) in repairs {
        edits.retain(|edit| !matches!(edit, Edit::Replace { at: other, .. } if *other == at));
        edits.push(Edit::Replace { at, instruction });
    }
}
