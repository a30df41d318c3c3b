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

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use amdgpu_isa::{Kind, Opcode};
use amdgpu_program::{Edit, FileId, Fix, Function, Instruction, Origin, Placed, Safety};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

pub use all::Fixed;

use crate::text::Lines;
use crate::{Diagnostic, Snapshot, TextEdit};

/// This many edits are worth the start of other threads.
const MANY_EDITS: usize = 1024;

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
    /// For each file.
    sources: Vec<Lines<'a>>,
    /// For each function.
    distances: Vec<OnceLock<offsets::Distances>>,
    has_distances: OnceLock<bool>,
    has_altmacro: OnceLock<bool>,
    wait_styles: Mutex<HashMap<Opcode, style::WaitStyle>>,
}

impl<'a> Speller<'a> {
    /// A fix that would change any other file is withheld.
    pub fn new(snapshot: &'a Snapshot, editable: Vec<FileId>) -> Self {
        Self {
            snapshot,
            editable,
            sources: snapshot.files().map(|(_, file)| Lines::new(&file.text)).collect(),
            distances: snapshot.functions().iter().map(|_| OnceLock::new()).collect(),
            has_distances: OnceLock::new(),
            has_altmacro: OnceLock::new(),
            wait_styles: Mutex::default(),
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
        let (mut by_function, mut count) = (BTreeMap::<_, Vec<Plan>>::new(), 0);
        for plan in plans {
            count += plan.edits.len();
            by_function.entry(plan.function).or_default().push(plan);
        }
        let place = |edit: &TextEdit| (edit.file, edit.start, edit.end);
        let spell = |(function, parts): (_, Vec<Plan>)| {
            let mut plan = Plan { function, ..Plan::default() };
            for part in parts {
                plan.edits.extend(part.edits);
                plan.at_calls.extend(part.at_calls);
            }
            self.keep_clauses(&mut plan)?;
            self.keep_delay_hints(&mut plan);
            let mut edits = self.lay_out(&plan);
            edits.sort_by_key(place);
            Some((edits, self.growth(&plan)))
        };
        let spelled: Option<Vec<_>> = match count {
            ..MANY_EDITS => by_function.into_iter().map(spell).collect(),
            _ => by_function.into_par_iter().map(spell).collect(),
        };
        let (mut parts, growth): (Vec<_>, Vec<_>) = spelled?.into_iter().unzip();
        parts.push(self.corrections(growth.concat())?);
        let mut edits = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|part| edits.extend(part));
        // Sorting takes memory even where there is nothing to do.
        if !edits.is_sorted_by_key(place) {
            edits.sort_by_key(place);
        }
        let apart = |(a, b): (&TextEdit, &TextEdit)| a.file != b.file || a.end <= b.start;
        edits.iter().tuple_windows().all(apart).then_some(edits)
    }

    /// A stale `s_delay_alu` costs only speed, so one that cannot be changed safely is left.
    fn keep_delay_hints(&self, plan: &mut Plan) {
        let Some(function) = self.function(plan) else { return };
        let Some(edits) = amdgpu_tuning::keep_delay_hints(function, &plan.edits) else { return };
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

    fn source(&self, at: Origin) -> &Lines<'a> {
        &self.sources[at.file.0 as usize]
    }

    /// The line that holds `at`, without its ending.
    fn line_of(&self, at: Origin) -> &str {
        self.source(at).split(at.line).0
    }

    /// The text at `at`.
    fn written(&self, at: Origin) -> &str {
        self.line_of(at).get(at.span.start as usize..at.span.end as usize).unwrap_or("")
    }
}

/// What the place of one statement holds after the edits.
struct Slot<'a> {
    place: usize,
    before: &'a [Placed<'a>],
    /// The statement itself, unless it has gone.
    own: Option<&'a Placed<'a>>,
    after: &'a [Placed<'a>],
}

/// The places that the edits change, in order.
fn places(function: &Function, edits: &[Edit]) -> Vec<usize> {
    let destinations = edits.iter().filter_map(|edit| destination(function, edit));
    edits.iter().filter_map(Edit::subject).chain(destinations).sorted().dedup().collect()
}

/// Shares out a layout among some of its places, which follow each other.
fn slots<'a>(places: &'a [usize], layout: &'a [Placed<'a>]) -> impl Iterator<Item = Slot<'a>> {
    let mut rest = &layout[layout.partition_point(|placed| Some(&placed.place) < places.first())..];
    places.iter().map(move |&place| {
        let here;
        (here, rest) = rest.split_at(rest.iter().take_while(|one| one.place == place).count());
        match here.iter().position(|placed| placed.put_by.is_none()) {
            Some(own) => {
                Slot { place, before: &here[..own], own: Some(&here[own]), after: &here[own + 1..] }
            }
            None => Slot { place, before: here, own: None, after: &[] },
        }
    })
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
