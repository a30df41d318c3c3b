//! Checks a document again and again, and redoes only what an edit can affect.

use std::sync::Arc;

use amdgpu_isa::{Class, Xnack};
use amdgpu_program::{Cancel, Cancelled, Finding, Function, Program, Selection};
use foldhash::HashMap;

use crate::flow::{Memo, Solution};
use crate::inspector::Inspector;
use crate::model::{Model, Purpose};
use crate::{clause, report, standalone};

#[derive(Default)]
pub struct Checker {
    memo: Memo,
    /// The size of the memo after its last sweep.
    swept: usize,
    selection: Selection,
    by_content: HashMap<(u64, bool), Arc<Checked>>,
    /// One for each function of the last check. `None` before registers are allocated.
    latest: Vec<Option<Arc<Checked>>>,
}

pub struct Checked {
    pub solution: Solution,
    suspects: standalone::Suspects,
}

pub fn classes_in(function: &Function) -> Class {
    function
        .statements
        .iter()
        .fold(Class::empty(), |all, statement| all | statement.instruction.class())
}

impl Checker {
    /// The findings of each function, in order.
    pub fn check(
        &mut self,
        program: &Program,
        selection: &Selection,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<Finding>>, Cancelled> {
        if self.selection != *selection {
            *self = Self { selection: selection.clone(), ..Self::default() };
        }
        let is_wanted = crate::rules().any(|rule| selection.includes(rule));
        let (mut by_content, mut latest) = (HashMap::default(), Vec::new());
        for function in &program.functions {
            if !is_wanted
                || !function.virtual_registers.is_empty()
                || function.statements.is_empty()
            {
                latest.push(None);
                continue;
            }
            let key = (function.fingerprint(), function.resources.expert_scheduling);
            let checked = match self.by_content.get(&key).or(by_content.get(&key)) {
                Some(checked) => Arc::clone(checked),
                None => {
                    let model =
                        Model::new(function, classes_in(function), selection, Purpose::Check);
                    let solution = Solution::new(function, model, &mut self.memo, cancel)?;
                    Arc::new(Checked { solution, suspects: standalone::Suspects::of(function) })
                }
            };
            by_content.insert(key, checked.clone());
            latest.push(Some(checked));
        }
        (self.by_content, self.latest) = (by_content, latest);
        if self.memo.len() > 2 * self.swept {
            if self.swept > 0 {
                self.memo.sweep();
            }
            self.swept = self.memo.len();
        }
        let findings = |(function, checked): (&Function, &Option<Arc<Checked>>)| {
            let Some(checked) = checked else { return Vec::new() };
            let mut findings = checked.suspects.findings(function, selection);
            findings.extend(
                checked
                    .solution
                    .violations
                    .iter()
                    .map(|violation| report::finding(violation, function)),
            );
            findings
        };
        Ok(program.functions.iter().zip(&self.latest).map(findings).collect())
    }

    /// One for each function of the last check.
    pub fn inspectors(&self) -> Vec<Inspector> {
        self.latest.iter().cloned().map(Inspector::new).collect()
    }
}

/// Whether a finding matters only if XNACK is on, which the file does not say. One of these a file is enough.
pub fn is_reported_once(finding: &Finding, function: &Function, selection: &Selection) -> bool {
    function.target.xnack == Xnack::Unspecified
        && !selection.strict
        && clause::is_replay_rule(finding.rule)
}
