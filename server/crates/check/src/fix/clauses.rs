//! `s_clause N` binds the next N + 1 instructions, which must be of one kind and hold no wait. So an
//! insertion among them ends the clause there.

use std::collections::BTreeMap;

use amdgpu_isa::{Generation, Kind};
use amdgpu_program::{Edit, Function, Value};

use super::{Plan, Speller, count, inserted};

/// The bits of the immediate that hold the length, less one.
const LENGTH: i64 = 63;

/// A clause, and how many of its instructions come before some place.
struct Cut {
    clause: usize,
    kept: i64,
}

impl Speller<'_> {
    /// `None` if a clause would have to change and cannot.
    pub(super) fn keep_clauses(&self, plan: &mut Plan) -> Option<()> {
        let Some(function) = self.function(plan) else { return Some(()) };
        let mut shortest = BTreeMap::new();
        let mut shorten = |cut: Cut| {
            let kept = shortest.entry(cut.clause).or_insert(cut.kept);
            *kept = cut.kept.min(*kept);
        };
        for edit in &mut plan.edits {
            let (Some(at), Some(instruction)) = (edit.subject(), inserted(edit)) else { continue };
            let is_after = matches!(edit, Edit::InsertAfter { .. });
            match cut(function, at + usize::from(is_after)) {
                Some(Cut { clause, kept: 0 }) if self.can_rewrite(function, clause) => {
                    *edit = Edit::InsertBefore { at: clause, instruction: instruction.clone() };
                }
                cut => cut.into_iter().for_each(&mut shorten),
            }
        }
        plan.at_calls.iter().filter_map(|call| cut(function, call.first)).for_each(&mut shorten);
        for (at, kept) in shortest {
            if !self.can_rewrite(function, at) || !self.copies_are_equal(function, at) {
                return None;
            }
            let operand = count(function.instruction(at))?;
            let value = Value::Immediate(operand.immediate()? & !LENGTH | (kept - 1));
            plan.edits.push(match kept {
                0 | 1 => Edit::Delete { at },
                _ => Edit::SetOperand { at, role: operand.role, value },
            });
        }
        Some(())
    }
}

/// The clause that an insertion before the statement `place` would land in.
fn cut(function: &Function, place: usize) -> Option<Cut> {
    if function.target.generation() < Generation::Gfx10 {
        return None;
    }
    let emits_code = |at: &usize| !function.instruction(*at).is_silent();
    let earlier = (0..place).rev().filter(emits_code).zip(0..=LENGTH);
    let (clause, kept) =
        { earlier }.find(|(at, _)| function.instruction(*at).kind() == Kind::Clause)?;
    let length = (count(function.instruction(clause))?.immediate()? & LENGTH) + 1;
    (kept < length).then_some(Cut { clause, kept })
}
