//! Brings a function's hints into line with its code, as it is or after edits.

use std::borrow::Cow;
use std::sync::Arc;

use amdgpu_isa::{Generation, Role, Target};
use amdgpu_program::{Edit, Function, Placed, Value};

use super::encode::{Change, Wish, changes};
use super::hint::{Hint, Needs, is_hint};
use super::pipeline;
use crate::excerpt::Excerpt;

/// How far from an edit, in statements of the edited function, hints may need to change.
const REACH: usize = 64;

/// How many statements on each side show whether the author writes hints there.
const HABIT: usize = 16;

fn has_hints(function: &Function) -> bool {
    function.target.generation() >= Generation::Gfx11
        && function.statements.iter().any(|statement| is_hint(&statement.instruction))
}

/// Edits that replace all hints by those that LLVM would write.
pub fn recompute(function: &Function) -> Vec<Edit> {
    let wish = |needs| Wish { needs, is_written: false };
    let wishes: Vec<_> = pipeline::needs(function).into_iter().map(wish).collect();
    let layout = function.layout(0..wishes.len(), &[]);
    splice(&layout, &[], changes(function, &wishes, &vec![true; wishes.len()]), function.target)
}

/// Adds what keeps the `s_delay_alu` hints right to edits that are applied together.
///
/// A hint that an edit does not disturb stays as it was written, and a function without hints gets none.
/// `None` if the edits need nothing more.
pub fn keep_delay_hints(function: &Function, edits: &[Edit]) -> Option<Vec<Edit>> {
    let edits_hint = |edit: &Edit| match edit {
        Edit::InsertBefore { instruction, .. } | Edit::InsertAfter { instruction, .. } => {
            is_hint(instruction)
        }
        Edit::Replace { at, .. }
        | Edit::SetOperand { at, .. }
        | Edit::Delete { at }
        | Edit::Move { at, .. } => is_hint(function.instruction(*at)),
        Edit::Absorb { .. } | Edit::Text { .. } => false,
    };
    if edits.iter().all(|edit| edits_hint(edit) || matches!(edit, Edit::Text { .. }))
        || !has_hints(function)
    {
        return None;
    }
    let mut edits: Vec<_> = edits.iter().filter(|edit| !edits_hint(edit)).cloned().collect();
    edits.iter_mut().for_each(|edit| step_over_hint(function, edit));

    let (excerpt, edits) = Excerpt::around_edits(function, edits, 3 * REACH);
    let function = &excerpt.function;
    let layout = function.layout(0..function.statements.len(), &edits);
    let edited = function.edited(&edits);
    let near = near_edits(&edited, &layout);
    let wishes = wishes(function, &edited, &layout);
    let changes = changes(&edited, &wishes, &near);
    Some(excerpt.edits_outward(splice(&layout, &edits, changes, function.target)))
}

/// What is put before a statement goes before its hint too.
fn step_over_hint(function: &Function, edit: &mut Edit) {
    if let Edit::InsertBefore { at, .. } = edit
        && *at > function.flow.blocks()[function.flow.block_of(*at)].statements.start
        && is_hint(function.instruction(*at - 1))
        && function.statements[*at - 1].origin.expansion
            == function.statements[*at].origin.expansion
    {
        *at -= 1;
    }
}

/// The statements that an edit can concern: those around it, and those at the start of the next blocks.
fn near_edits(edited: &Function, layout: &[Placed]) -> Vec<bool> {
    let mut near = vec![false; layout.len()];
    let blocks = edited.flow.blocks();
    let mut left_at_entry = vec![0; blocks.len()];
    let is_edit = |index: usize| {
        let expected = index.checked_sub(1).map_or(0, |previous| layout[previous].place + 1);
        layout[index].put_by.is_some()
            || layout[index].place != expected
            || matches!(layout[index].instruction, Cow::Owned(_))
    };
    let mut pending: Vec<_> = (0..blocks.len()).rev().collect();
    while let Some(block) = pending.pop() {
        let mut left = left_at_entry[block];
        let mut statements = blocks[block].statements.clone();
        for index in statements.by_ref() {
            left = if is_edit(index) { REACH } else { left.saturating_sub(1) };
            near[index] |= left > 0;
        }
        // A deletion at the block's end shows at the statement after it.
        if statements.end < layout.len() && is_edit(statements.end) {
            left = REACH;
        }
        for &next in &blocks[block].successors {
            if left > left_at_entry[next] {
                left_at_entry[next] = left;
                pending.push(next);
            }
        }
    }
    near
}

fn written(function: &Function) -> Vec<Needs> {
    let mut written = vec![Needs::default(); function.statements.len()];
    for (at, statement) in function.statements.iter().enumerate() {
        let consumers = Hint::of(&statement.instruction)
            .into_iter()
            .flat_map(|hint| hint.consumers(function, at));
        for (dependency, consumer) in consumers {
            if let Some(consumer) = consumer {
                written[consumer].push(dependency);
            }
        }
    }
    written
}

fn wishes(function: &Function, edited: &Function, layout: &[Placed]) -> Vec<Wish> {
    let (written, before) = (written(function), pipeline::needs(function));
    // Where the author does without hints, none is added.
    let is_unhinted = |place: usize| {
        let mut around = place.saturating_sub(HABIT)..written.len().min(place + HABIT);
        around.clone().all(|at| written[at].is_empty()) && around.any(|at| !before[at].is_empty())
    };
    let wish = |(index, needs): (usize, Needs)| {
        let needs = if needs.is_empty() || is_unhinted(layout[index].place) {
            Needs::default()
        } else {
            needs
        };
        let Some(source) = layout[index].source else { return Wish { needs, is_written: false } };
        let is_broken = |dependency| {
            !pipeline::is_real(edited, index, dependency)
                && pipeline::is_real(function, source, dependency)
        };
        let was_left_out = written[source].is_empty() && !before[source].is_empty();
        match was_left_out
            || needs == before[source]
                && (needs == written[source] || !written[source].iter().any(is_broken))
        {
            true => Wish { needs: written[source], is_written: true },
            false => Wish { needs, is_written: false },
        }
    };
    pipeline::needs(edited).into_iter().enumerate().map(wish).collect()
}

/// Merges changes, which name statements of the edited function, into the edits that made it.
fn splice(
    layout: &[Placed],
    edits: &[Edit],
    changes: Vec<(usize, Change)>,
    target: Target,
) -> Vec<Edit> {
    let mut before_edit = vec![None; edits.len()];
    let mut last = Vec::new();
    for (index, change) in changes {
        let Placed { place: at, put_by, .. } = layout[index];
        match change {
            Change::Delete => last.push(Edit::Delete { at }),
            Change::Set(hint) => {
                last.push(Edit::SetOperand {
                    at,
                    role: Role::Simm16,
                    value: Value::Immediate(hint.bits()),
                });
            }
            Change::Insert(hint) => {
                let instruction = Arc::new(hint.instruction(target));
                let Some(edit) = put_by else {
                    last.push(Edit::InsertBefore { at, instruction });
                    continue;
                };
                before_edit[edit] = Some(match edits[edit] {
                    Edit::Move { before, .. } if before > at => {
                        Edit::InsertAfter { at, instruction }
                    }
                    Edit::InsertAfter { .. } => Edit::InsertAfter { at, instruction },
                    _ => Edit::InsertBefore { at, instruction },
                });
            }
        }
    }
    let merged = before_edit
        .into_iter()
        .zip(edits)
        .flat_map(|(hint, edit)| hint.into_iter().chain([edit.clone()]));
    merged.chain(last).collect()
}
