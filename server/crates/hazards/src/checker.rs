//! Checks a document again and again, and redoes only what an edit can affect.

use std::sync::Arc;

use amdgpu_isa::{Class, Xnack};
use amdgpu_program::{
    Cancel, Cancelled, Finding, Fix, Function, Generations, Program, Selection, passes,
};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::flow::{Memo, Solution};
use crate::hoist::{self, Hoist};
use crate::inspector::Inspector;
use crate::model::{Model, Purpose};
use crate::{clause, report, standalone};

/// A function with fewer statements is quick to solve again without the memo.
const SMALL_FUNCTION: usize = 4000;

/// This many new functions are worth the start of other threads.
const MANY_FUNCTIONS: usize = 8;

/// A function's fingerprint, and whether it asks for expert scheduling.
type Key = (u64, bool);

#[derive(Default)]
pub struct Checker {
    memo: Memo,
    /// The size of the memo after its last sweep.
    swept: usize,
    selection: Selection,
    by_content: Generations<Arc<Checked>, Key>,
    /// One for each function of the last check. `None` before registers are allocated.
    latest: Vec<Option<Arc<Checked>>>,
}

pub struct Checked {
    pub solution: Solution,
    suspects: standalone::Suspects,
    hoists: HashMap<usize, Hoist>,
}

pub fn classes_in(function: &Function) -> Class {
    function
        .statements
        .iter()
        .fold(Class::empty(), |all, statement| all | statement.instruction.class())
}

impl Checked {
    fn new(
        function: &Function,
        selection: &Selection,
        memo: &mut Memo,
        cancel: &Cancel,
    ) -> Result<Arc<Self>, Cancelled> {
        let solve = || {
            let model = Model::new(function, classes_in(function), selection, Purpose::Check);
            Solution::new(function, model, memo, cancel)
        };
        let (solution, suspects) =
            passes::both(function.statements.len(), solve, || standalone::Suspects::of(function));
        let solution = solution?;
        let hoists = hoist::hoists(function, &solution);
        Ok(Arc::new(Self { solution, suspects, hoists }))
    }

    /// As a number of statements that a quick pass would go through in that time.
    fn wording_cost(&self) -> usize {
        256 * self.solution.violations.len()
    }

    fn findings(&self, function: &Function, selection: &Selection) -> Vec<Finding> {
        let mut findings = self.suspects.findings(function);
        let word = |violation| report::finding(violation, function);
        let worded = passes::map(self.wording_cost(), &self.solution.violations, word);
        findings.reserve(worded.len());
        for (index, mut finding) in worded.into_iter().enumerate() {
            match self.hoists.get(&index) {
                Some(Hoist::Covered) => continue,
                Some(Hoist::Drain { edits, is_enough }) => {
                    let rest =
                        finding.fixes.iter().filter(|_| !is_enough).flat_map(|fix| &fix.edits);
                    let hoisted = Fix::safe(edits.iter().chain(rest).cloned().collect());
                    finding.fixes.insert(0, hoisted.titled("Wait before the loop"));
                }
                None => {}
            }
            findings.push(finding);
        }
        findings.retain(|finding| selection.includes(finding.rule));
        findings
    }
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
        let key = |function: &Function| {
            let is_checked = is_wanted
                && !function.virtual_registers.hold_values()
                && !function.statements.is_empty();
            is_checked.then(|| (function.fingerprint(), function.resources.expert_scheduling))
        };
        let unhashed =
            program.functions.iter().map(|it| &it.statements).filter(|it| !it.has_fingerprint());
        let keys = passes::map(unhashed.map(|it| it.len()).sum(), &program.functions, key);
        let new = self.check_new(program, &keys, cancel)?;
        let checked = |(function, key): (&Function, &Option<Key>)| {
            key.map(|key| {
                self.by_content.get(key, function.statements.len(), || new[&key].clone()).clone()
            })
        };
        self.latest = program.functions.iter().zip(&keys).map(checked).collect();
        self.by_content.end_round();
        if self.memo.len() > 2 * self.swept {
            if self.swept > 0 {
                self.memo.sweep();
            }
            self.swept = self.memo.len();
        }
        let findings = |(function, checked): (&Function, &Option<Arc<Checked>>)| {
            checked.as_ref().map_or_else(Vec::new, |checked| checked.findings(function, selection))
        };
        let cost = self.latest.iter().flatten().map(|checked| checked.wording_cost()).sum();
        Ok(passes::map(cost, program.functions.iter().zip(&self.latest), findings))
    }

    /// Solves each function that is not known, once. Small ones share all cores, if there are many.
    fn check_new(
        &mut self,
        program: &Program,
        keys: &[Option<Key>],
        cancel: &Cancel,
    ) -> Result<HashMap<Key, Arc<Checked>>, Cancelled> {
        let keyed = keys
            .iter()
            .zip(&program.functions)
            .filter_map(|(key, function)| Some(((*key)?, function)));
        let mut met = HashSet::default();
        let new: Vec<_> = keyed
            .filter(|(key, _)| self.by_content.peek(key).is_none() && met.insert(*key))
            .collect();
        let is_small =
            |(_, function): &(Key, &Function)| function.statements.len() < SMALL_FUNCTION;
        let are_many = new.iter().filter(|it| is_small(it)).count() >= MANY_FUNCTIONS;
        let (bulk, rest): (Vec<_>, Vec<_>) =
            new.into_iter().partition(|it| are_many && is_small(it));

        let mut all = HashMap::default();
        if are_many {
            let check = |(key, function)| {
                Ok((key, Checked::new(function, &self.selection, &mut Memo::default(), cancel)?))
            };
            all = bulk.into_par_iter().map(check).collect::<Result<_, Cancelled>>()?;
        }
        for (key, function) in rest {
            all.insert(key, Checked::new(function, &self.selection, &mut self.memo, cancel)?);
        }
        Ok(all)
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
