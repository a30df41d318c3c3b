//! Reports the pairs that are illegal.

use std::cell::LazyCell;
use std::sync::Arc;

use amdgpu_isa::{Class, WaveSize};
use amdgpu_program::pair::{self, Pair};
use amdgpu_program::{Edit, Finding, Fix, Function, Rule, Selection, Severity};
use foldhash::HashSet;

use super::conflict;
use super::pairing::Pairer;

/// How many legal pairs are remembered before starting afresh.
const MEMORY: usize = 1 << 18;

/// Checks one document again and again, and looks at each distinct legal pair once.
#[derive(Default)]
pub struct PairChecker {
    /// The fingerprints of pairs, and of functions that have no others.
    legal: HashSet<u64>,
}

impl PairChecker {
    pub fn check(&mut self, function: &Function, selection: &Selection) -> Vec<Finding> {
        let mut findings = Vec::new();
        let is_wanted = |rule: &&Rule| selection.includes(rule) && rule.severity > Severity::Hint;
        if !super::exists_on(function.target) || !super::rules::ALL.iter().any(is_wanted) {
            return findings;
        }
        if self.legal.len() > MEMORY {
            self.legal.clear();
        }
        let (whole, mut is_legal) = (function.fingerprint(), true);
        if self.legal.contains(&whole) {
            return findings;
        }
        let is_wave32 = function.target.wave_size == WaveSize::Wave32;
        let pairer = LazyCell::new(|| Pairer::new(function));
        let prover = LazyCell::new(|| crate::prover(function));
        for (at, statement) in function.statements.iter().enumerate() {
            let instruction = &statement.instruction;
            if !instruction.is(Class::VOPD)
                || is_wave32 && self.legal.contains(&instruction.fingerprint())
            {
                continue;
            }
            let Some(pair) = Pair::of(instruction) else { continue };
            let Some(conflict) = conflict::find(&pair, function.target) else {
                self.legal.insert(instruction.fingerprint());
                continue;
            };
            is_legal = false;
            if selection.includes(conflict.rule()) {
                let mut finding =
                    Finding::new(conflict.rule(), statement.origin, conflict.to_string());
                let repair = rearrange(function, at, &pair, *pairer, |edits| prover.allows(edits));
                finding.fixes.extend(repair.into_iter().chain(pair::split(function, at)));
                findings.push(finding);
            }
        }
        self.legal.extend(is_legal.then_some(whole));
        findings
    }
}

/// Exchanges sources or halves so that the pair is legal.
fn rearrange(
    function: &Function,
    at: usize,
    written: &Pair,
    pairer: Pairer,
    mut allows: impl FnMut(&[Edit]) -> bool,
) -> Option<Fix> {
    let (x, y) = (pairer.spellings(written.x), pairer.spellings(written.y));
    let edits = |pair: &Pair| {
        let extra = pair::extra_operands(function.instruction(at)).copied();
        let instruction = Arc::new(pair.instruction(function.target)?.with_extra_operands(extra));
        Some(vec![Edit::Replace { at, instruction }])
    };
    let robust =
        pairer.find_pair(&x, &y, |pair| !pairer.is_delicate(pair) && edits(pair).is_some());
    let pair = robust
        .or_else(|| pairer.find_pair(&x, &y, |pair| edits(pair).is_some_and(|it| allows(&it))))?;
    Some(Fix::safe(edits(&pair)?).titled(title(written, &pair)))
}

fn title(written: &Pair, repaired: &Pair) -> &'static str {
    let is_changed = |half| half != written.x && half != written.y;
    match (
        repaired.x.result() != written.x.result(),
        is_changed(repaired.x),
        is_changed(repaired.y),
    ) {
        (true, false, false) => "Swap the halves",
        (true, _, _) => "Swap the halves and their sources",
        (false, true, false) => "Swap the sources of the first half",
        (false, false, true) => "Swap the sources of the second half",
        (false, true, true) => "Swap the sources of both halves",
        (false, false, false) => "Use the other VOPD encoding",
    }
}
