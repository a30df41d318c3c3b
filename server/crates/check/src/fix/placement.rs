//! Decides where in the text a fix goes. A line of a macro or repeat stands for all its expansions, so a
//! change to it must suit each of them.

use std::cmp::Reverse;
use std::sync::Arc;

use amdgpu_isa::waits::Packing;
use amdgpu_isa::{Class, Kind};
use amdgpu_program::{
    Access, Edit, ExpansionKind, FileId, Fix, Function, Instruction, Language, Marks, Operand,
    Origin, Value,
};
use itertools::Itertools;

use super::{AtCall, Plan, Speller, changed, count, destination, inserted, is_nop, is_wait};
use crate::diagnostic::{Occurrence, is_missing_wait};
use crate::{Diagnostic, text};

impl Speller<'_> {
    /// The fixes of a diagnostic that have a safe place.
    pub(super) fn plans<'d>(
        &self,
        diagnostic: &'d Diagnostic,
    ) -> impl Iterator<Item = (&'d Fix, Plan)> {
        let occurrences = diagnostic.occurrences.iter();
        let strongest = occurrences.min_by_key(|occurrence| Reverse(self.strength(occurrence)));
        let fixes = strongest.into_iter().flat_map(|occurrence| {
            occurrence.fixes.iter().enumerate().map(|(rank, fix)| (occurrence.function, rank, fix))
        });
        fixes.filter_map(move |(function, rank, fix)| {
            let plan = match function {
                Some(function) if is_missing_wait(diagnostic.rule) => {
                    self.plan_wait(function, fix, diagnostic.at)?
                }
                _ => self.plan_for_all(diagnostic, rank)?,
            };
            // The statement may go on after the comment, and then its places are not exact.
            let is_cut =
                |edit: &Edit| matches!(*edit, Edit::Text { at, .. } if self.opens_comment(at));
            (self.can_correct(&plan) && !plan.edits.iter().any(is_cut)).then_some((fix, plan))
        })
    }

    pub(super) fn plan_rewrite(&self, function: usize, fix: &Fix) -> Option<Plan> {
        self.plan_exact(Some(function), fix, 1)
    }

    /// Orders the fixes for one line's expansions, so that the one taken serves the others too.
    fn strength(&self, occurrence: &Occurrence) -> Option<usize> {
        let function = &self.snapshot.functions()[occurrence.function?];
        let edits = &occurrence.fixes.first()?.edits;
        let new =
            edits.iter().filter_map(|edit| inserted(edit).cloned().or(changed(function, edit)));
        let weight = |new: Arc<Instruction>| {
            let target = function.target;
            let drained =
                new.waits(target).iter().map(|(counter, count)| counter.limit(target) - count);
            drained.chain([new.wait_states(target)]).map(usize::from).sum::<usize>()
        };
        Some(new.map(weight).sum())
    }

    /// A change that could harm other expansions stands only if each of them asks for the same text.
    fn plan_for_all(&self, diagnostic: &Diagnostic, rank: usize) -> Option<Plan> {
        let occurrences = &diagnostic.occurrences;
        let plan = |occurrence: &Occurrence| {
            self.plan_exact(occurrence.function, occurrence.fixes.get(rank)?, occurrences.len())
        };
        let mut plans: Vec<_> = occurrences.iter().map(plan).collect::<Option<_>>()?;
        let agree = plans.len() == 1 || plans.iter().map(|plan| self.lay_out(plan)).all_equal();
        agree.then(|| plans.swap_remove(0))
    }

    fn plan_exact(&self, function: Option<usize>, fix: &Fix, copies: usize) -> Option<Plan> {
        let plan = Plan { function, edits: fix.edits.clone(), at_calls: Vec::new() };
        let is_safe = |edit: &Edit| {
            if let Edit::Text { at, .. } = *edit {
                return self.editable.contains(&at.file) && self.is_literal(at);
            }
            let (Some(function), Some(at)) = (self.function(&plan), edit.subject()) else {
                return false;
            };
            let origin = function.statements[at].origin;
            // Other files may call a macro that an include defines.
            let is_private = origin.file == FileId::ROOT || !self.is_in_macro(origin);
            let can_travel =
                destination(function, edit).is_none_or(|to| self.can_travel(function, at, to));
            self.can_rewrite(function, at)
                && self.snapshot.copies_of(origin).len() <= copies
                && is_private
                && can_travel
        };
        plan.edits.iter().all(is_safe).then_some(plan)
    }

    /// Waiting longer is safe in every expansion, so this looks for the place that costs least.
    fn plan_wait(&self, index: usize, fix: &Fix, shown_at: Origin) -> Option<Plan> {
        let function = &self.snapshot.functions()[index];
        let mut plan = Plan { function: Some(index), ..Plan::default() };
        for edit in &fix.edits {
            let edit = match edit.subject() {
                Some(at) if inserted(edit).is_some() => after_program_counter(function, at, edit),
                Some(at) if !self.can_strengthen(function, at, shown_at) => {
                    self.as_insertion(function, at, edit)?
                }
                _ => edit.clone(),
            };
            if let Some(at_call) = self.at_call(function, &edit, shown_at) {
                plan.at_calls.push(at_call);
                continue;
            }
            if let (Some(at), Some(new)) = (edit.subject(), inserted(&edit))
                && !self.can_insert(function, at, new)
            {
                return None;
            }
            plan.edits.push(edit);
        }
        Some(plan)
    }

    fn can_insert(&self, function: &Function, at: usize, new: &Instruction) -> bool {
        let statement = &function.statements[at];
        // A remedy that names a register, such as a move to itself, suits only the same instruction.
        let is_explicit = |operand: &Operand| !operand.access.contains(Access::IMPLICIT);
        let names_register = new.is(Class::VALU) && new.operands().iter().any(is_explicit);
        self.editable.contains(&statement.origin.file)
            && !statement.marks.contains(Marks::OFF_LINE)
            && (!names_register || self.copies_are_equal(function, at))
    }

    fn can_strengthen(&self, function: &Function, at: usize, shown_at: Origin) -> bool {
        let origin = function.statements[at].origin;

        let is_at_fault = origin.expansion == shown_at.expansion;
        let is_spacer = is_nop(function.instruction(at)) || is_wait(function.instruction(at));
        self.can_rewrite(function, at)
            && (self.is_alone(function, at)
                || (is_at_fault || !is_spacer) && self.copies_are_equal(function, at))
    }

    /// Where a wait or nop cannot be made stronger, a second one follows it.
    fn as_insertion(&self, function: &Function, at: usize, edit: &Edit) -> Option<Edit> {
        let (old, mut instruction) = (function.instruction(at), changed(function, edit)?);
        if is_nop(old) && is_nop(&instruction) {
            let operand = count(&instruction)?;
            let more = operand.immediate()? - count(old)?.immediate()?;
            let value = Value::Immediate((more - 1).max(0));
            instruction = instruction.with_value(operand.role, value).into();
        } else if !is_wait(&instruction) {
            return None;
        }
        let is_last = function.flow.blocks()[function.flow.block_of(at)].statements.end == at + 1;
        Some(match is_last {
            true => Edit::InsertAfter { at, instruction },
            false => Edit::InsertBefore { at: at + 1, instruction },
        })
    }

    /// Moves an insertion out of a macro to its call, if nothing that it passes changes what it does.
    fn at_call(&self, function: &Function, edit: &Edit, call: Origin) -> Option<AtCall> {
        let Edit::InsertBefore { at, instruction } = edit else { return None };
        let is_inside = |statement: usize| {
            let origin = function.statements[statement].origin;
            self.snapshot.expansions(origin).any(|expansion| expansion.call == call)
        };
        if !is_inside(*at) || !self.editable.contains(&call.file) {
            return None;
        }
        let first = (0..=*at).rev().take_while(|&statement| is_inside(statement)).last()?;
        let blocks = function.flow.blocks();
        let block = &blocks[function.flow.block_of(*at)];
        let mut sources =
            block.predecessors.iter().filter_map(|&from| blocks[from].statements.clone().last());
        let is_entered_at_call = block.statements.start < first
            || block.statements.start == first && !sources.any(is_inside);
        let counted = Class::VM_CNT | Class::LGKM_CNT | Class::EXP_CNT | Class::LOAD | Class::STORE;
        let is_memory_wait =
            is_wait(instruction) && instruction.kind() != Kind::Wait(Packing::Depctr);
        let can_pass = |statement: usize| {
            is_nop(instruction) || is_memory_wait && !function.instruction(statement).is(counted)
        };
        // The growth of a call that is itself repeated is not tracked.
        let moves_offsets = call.expansion.is_some() && self.has_distances();
        (is_entered_at_call && (first..*at).all(can_pass) && !moves_offsets).then(|| AtCall {
            call,
            first,
            instruction: instruction.clone(),
        })
    }

    pub(super) fn can_rewrite(&self, function: &Function, at: usize) -> bool {
        let statement = &function.statements[at];
        self.editable.contains(&statement.origin.file)
            && !statement.marks.contains(Marks::DECODED)
            && self.is_literal(statement.origin)
    }

    /// Whether no other statement comes from the same line.
    pub(super) fn is_alone(&self, function: &Function, at: usize) -> bool {
        self.snapshot.copies_of(function.statements[at].origin).len() <= 1
    }

    /// Whether the text is what was assembled, with no macro argument put in.
    fn is_literal(&self, at: Origin) -> bool {
        let has_altmacro = || {
            let mut files = self.snapshot.files();
            files.any(|(_, file)| !text::lines_containing(&file.text, ".altmacro").is_empty())
        };
        let may_hold_argument = || {
            self.line_of(at).contains('\\')
                || self.is_in_macro(at) && *self.has_altmacro.get_or_init(has_altmacro)
        };
        at.expansion.is_none() || !may_hold_argument()
    }

    fn is_in_macro(&self, at: Origin) -> bool {
        self.snapshot.expansions(at).any(|around| matches!(around.kind, ExpansionKind::Macro(_)))
    }

    pub(super) fn copies_are_equal(&self, function: &Function, at: usize) -> bool {
        let copies = self.snapshot.copies_of(function.statements[at].origin).iter();
        let instruction =
            |&(index, at): &(usize, usize)| self.snapshot.functions()[index].instruction(at);
        copies.map(instruction).all(|copy| copy == function.instruction(at))
    }

    /// Text keeps its meaning only if it crosses no `.set`, `.if` or macro boundary.
    fn can_travel(&self, function: &Function, from: usize, to: usize) -> bool {
        if function.language == Language::Mir {
            return true;
        }
        let passed = function.statements[from.min(to)..=from.max(to)].iter();
        passed.map(|statement| statement.origin).tuple_windows().all(|(above, below)| {
            let is_inert = |line| {
                let line = self.line_of(Origin { line, ..above }).trim();
                let inert = [";", "//", "/*", "*", ".loc", ".cfi_"];
                line.is_empty()
                    || line.ends_with(':')
                    || inert.iter().any(|start| line.starts_with(start))
            };
            (above.file, above.expansion) == (below.file, below.expansion)
                && (above.line + 1..below.line).all(is_inert)
        })
    }
}

/// A label after `s_getpc_b64` names the address that it read, so nothing may come between the two.
fn after_program_counter(function: &Function, at: usize, edit: &Edit) -> Edit {
    match edit {
        Edit::InsertAfter { instruction, .. }
            if function.instruction(at).kind() == Kind::GetPc
                && at + 1 < function.statements.len() =>
        {
            Edit::InsertBefore { at: at + 1, instruction: instruction.clone() }
        }
        _ => edit.clone(),
    }
}
