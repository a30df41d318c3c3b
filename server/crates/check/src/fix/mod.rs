//! Turns fixes into text edits.
//!
//! `placement` decides which lines a fix may change, `clauses` and `offsets` repair what depends on the
//! position of code, `lines` lays the changes out, and `style` spells each instruction as the file does.

mod all;
mod clauses;
mod lines;
mod offsets;
mod placement;
mod style;
mod title;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use amdgpu_isa::{Kind, Opcode};
use amdgpu_program::{Edit, FileId, Fix, Function, Instruction, Origin, Placed, Safety};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

pub use all::Fixed;

use crate::{Diagnostic, Snapshot, TextEdit};

/// A fix, ready to apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub title: String,
    pub safety: Safety,
    /// In order, and without overlap.
    pub edits: Vec<TextEdit>,
}

/// Changes to one function, each of which is safe to make in the text.
#[derive(Clone, Debug, Default)]
struct Plan {
    function: Option<usize>,
    edits: Vec<Edit>,
    at_calls: Vec<AtCall>,
}

/// An instruction to insert before a macro's call.
#[derive(Clone, Debug)]
struct AtCall {
    call: Origin,
    /// The first statement that the call gives.
    first: usize,
    instruction: Arc<Instruction>,
}

/// Spells the fixes of one snapshot, on demand.
pub struct Speller<'a> {
    snapshot: &'a Snapshot,
    editable: Vec<FileId>,
    distances: OnceCell<Vec<Vec<offsets::Distance>>>,
    has_altmacro: OnceCell<bool>,
    wait_styles: RefCell<HashMap<Opcode, style::WaitStyle>>,
}

impl<'a> Speller<'a> {
    /// A fix that would change any other file is withheld.
    pub fn new(snapshot: &'a Snapshot, editable: Vec<FileId>) -> Self {
        Self {
            snapshot,
            editable,
            distances: OnceCell::new(),
            has_altmacro: OnceCell::new(),
            wait_styles: RefCell::default(),
        }
    }

    /// The fixes of a diagnostic that can be made safely, best first.
    pub fn actions(&self, diagnostic: &Diagnostic) -> Vec<Action> {
        let stands_alone = |(fix, plan): &(&Fix, Plan)| {
            self.function(plan).is_none_or(|function| amdgpu_tuning::is_safe_alone(function, fix))
        };
        let plans = self.plans(diagnostic).filter(stands_alone);
        plans.filter_map(|(fix, plan)| self.action(fix, plan)).collect()
    }

    /// What the best fix does, without the cost of its edits.
    pub fn best_title(&self, diagnostic: &Diagnostic) -> Option<String> {
        self.plans(diagnostic).next().map(|(fix, plan)| self.title(fix, &plan))
    }

    /// Whether fix-all would act on it, without being allowed to change an include.
    pub fn can_fix(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.at.file == FileId::ROOT
            && self.plans(diagnostic).any(|(fix, _)| fix.safety == Safety::Safe)
    }

    /// Spells a change that no diagnostic asks for.
    pub fn rewrite(&self, function: usize, fix: &Fix) -> Option<Action> {
        self.action(fix, self.plan_rewrite(function, fix)?)
    }

    fn action(&self, fix: &Fix, plan: Plan) -> Option<Action> {
        let title = self.title(fix, &plan);
        let edits = self.spell([plan]).filter(|edits| !edits.is_empty())?;
        Some(Action { title, safety: fix.safety, edits })
    }

    /// The text edits that carry out all of these plans together.
    fn spell(&self, plans: impl IntoIterator<Item = Plan>) -> Option<Vec<TextEdit>> {
        let mut joined = BTreeMap::<_, Plan>::new();
        for plan in plans {
            let whole = joined.entry(plan.function).or_default();
            whole.function = plan.function;
            whole.edits.extend(plan.edits);
            whole.at_calls.extend(plan.at_calls);
        }
        let (mut edits, mut growth) = (Vec::new(), Vec::new());
        for mut plan in joined.into_values() {
            self.keep_clauses(&mut plan)?;
            self.keep_delay_hints(&mut plan);
            edits.extend(self.lay_out(&plan));
            growth.extend(self.growth(&plan));
        }
        edits.extend(self.corrections(growth)?);
        edits.sort_by_key(|edit| (edit.file, edit.start, edit.end));
        let apart = |(a, b): (&TextEdit, &TextEdit)| a.file != b.file || a.end <= b.start;
        edits.iter().tuple_windows().all(apart).then_some(edits)
    }

    /// A stale `s_delay_alu` costs only speed, so one that cannot be changed safely is left.
    fn keep_delay_hints(&self, plan: &mut Plan) {
        let Some(function) = self.function(plan) else { return };
        let edits = amdgpu_tuning::keep_delay_hints(function, plan.edits.clone());
        let own: HashSet<_> = plan.edits.iter().filter_map(Edit::subject).collect();
        let is_safe = |at| {
            self.is_alone(function, at) && (own.contains(&at) || self.can_rewrite(function, at))
        };
        if edits.iter().filter_map(Edit::subject).all(is_safe) {
            plan.edits = edits;
        }
    }

    fn function(&self, plan: &Plan) -> Option<&'a Function> {
        Some(&self.snapshot.functions()[plan.function?])
    }

    /// The text at `at`.
    fn written(&self, at: Origin) -> String {
        let span = at.span.start as usize..at.span.end as usize;
        self.snapshot.line(at).get(span).unwrap_or("").to_owned()
    }
}

/// What the place of one statement holds after the edits.
struct Slot<'a> {
    place: usize,
    before: Vec<Placed<'a>>,
    /// The statement itself, unless it has gone.
    own: Option<Placed<'a>>,
    after: Vec<Placed<'a>>,
}

/// The places that the edits change, in order.
fn slots<'a>(function: &'a Function, edits: &'a [Edit]) -> Vec<Slot<'a>> {
    let destinations = edits.iter().filter_map(|edit| destination(function, edit));
    let places = edits.iter().filter_map(Edit::subject).chain(destinations).sorted().dedup();
    let empty = |place| Slot { place, before: Vec::new(), own: None, after: Vec::new() };
    let mut slots = places.map(empty).collect_vec();
    let Some((first, last)) = slots.first().zip(slots.last()) else { return slots };
    for placed in function.layout(first.place..last.place + 1, edits) {
        let Ok(index) = slots.binary_search_by_key(&placed.place, |slot| slot.place) else {
            continue;
        };
        match &mut slots[index] {
            slot if placed.put_by.is_none() => slot.own = Some(placed),
            slot if slot.own.is_none() => slot.before.push(placed),
            slot => slot.after.push(placed),
        }
    }
    slots
}

/// The statement to which, or next to which, an edit takes another.
fn destination(function: &Function, edit: &Edit) -> Option<usize> {
    match *edit {
        Edit::Absorb { into, .. } => Some(into),
        Edit::Move { at, before } => {
            let block = &function.flow.blocks()[function.flow.block_of(at)];
            Some(before.min(block.statements.end - 1))
        }
        _ => None,
    }
}

fn inserted(edit: &Edit) -> Option<&Arc<Instruction>> {
    match edit {
        Edit::InsertBefore { instruction, .. } | Edit::InsertAfter { instruction, .. } => {
            Some(instruction)
        }
        _ => None,
    }
}

/// What an edit makes of a statement that it changes in place.
fn changed(function: &Function, edit: &Edit) -> Option<Arc<Instruction>> {
    match edit {
        Edit::Replace { instruction, .. } => Some(instruction.clone()),
        Edit::SetOperand { at, role, value } => {
            Some(function.instruction(*at).with_value(*role, *value).into())
        }
        _ => None,
    }
}

fn is_nop(instruction: &Instruction) -> bool {
    instruction.kind() == Kind::Nop
}

fn is_wait(instruction: &Instruction) -> bool {
    matches!(instruction.kind(), Kind::Wait(_))
}

/// The count of a nop, a wait or a clause.
fn count(instruction: &Instruction) -> Option<&amdgpu_program::Operand> {
    instruction.operands().iter().rfind(|operand| operand.immediate().is_some())
}
