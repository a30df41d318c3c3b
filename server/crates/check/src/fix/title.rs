//! Names a fix by what it does, as in "Change s_nop 3 to s_nop 4".

use amdgpu_isa::Kind;
use amdgpu_isa::waits::Packing;
use amdgpu_program::{Edit, Fix, Function, Instruction};
use itertools::Itertools;

use super::style::{fields, split};
use super::{Plan, Speller, changed, inserted};

/// A fix with more steps names only these.
const STEPS: usize = 3;

impl Speller<'_> {
    pub(super) fn title(&self, fix: &Fix, plan: &Plan) -> String {
        if let Some(title) = &fix.title {
            return title.clone();
        }
        let at_calls = plan.at_calls.iter().filter_map(|call| {
            let insertion = self.insertion(self.function(plan)?, call.first, &call.instruction);
            Some(format!("{insertion} before the call"))
        });
        let steps = plan.edits.iter().filter_map(|edit| self.step(plan, edit)).chain(at_calls);
        let mut steps = steps.dedup_with_count().map(|(times, step)| match times {
            1 => step,
            _ => format!("{step} {times} times"),
        });
        let mut title = steps.by_ref().take(STEPS).join(" and ");
        if let more @ 1.. = steps.count() {
            title += &format!(" and {more} more");
        }
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        title.split_whitespace().join(" ")
    }

    fn step(&self, plan: &Plan, edit: &Edit) -> Option<String> {
        match edit {
            Edit::Text { at, text } if text.is_empty() => {
                return Some(format!("remove {}", self.written(*at)));
            }
            Edit::Text { at, text } if at.span.start == at.span.end => {
                return Some(format!("insert {text}"));
            }
            Edit::Text { at, text } => {
                return Some(format!("change {} to {text}", self.written(*at)));
            }
            _ => {}
        }
        let (function, at) = (self.function(plan)?, edit.subject()?);
        if let Some(new) = inserted(edit) {
            return Some(self.insertion(function, at, new));
        }
        let old = self.written(function.statements[at].origin);
        if let Some(new) = changed(function, edit) {
            let text = self.print_changed(function, at, &new, std::iter::empty());
            return Some(format!("change {old} to {}", decoded(function, &new, text)));
        }
        let verb = if matches!(edit, Edit::Move { .. }) { "move" } else { "remove" };
        Some(format!("{verb} {old}"))
    }

    fn insertion(&self, function: &Function, near: usize, new: &Instruction) -> String {
        format!("insert {}", decoded(function, new, self.print_new(function, near, new)))
    }
}

/// Adds the counters of a wait that is written as a number.
fn decoded(function: &Function, new: &Instruction, text: String) -> String {
    let waits = new.waits(function.target);
    let is_packed =
        matches!(new.kind(), Kind::Wait(packing) if !matches!(packing, Packing::Single(_)));
    if !is_packed || waits.is_empty() || fields(split(&text).2).is_some() {
        return text;
    }
    format!("{text}: {}", waits.describe(function.target))
}
