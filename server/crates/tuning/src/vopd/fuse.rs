//! Fuses instructions into pairs, where that leaves no new hazard.

use std::ops::{DerefMut, Range};

use amdgpu_hazards::Prover;
use amdgpu_isa::WaveSize;
use amdgpu_program::{Cancel, Cancelled, Edit, Finding, Fix, Function};

use super::draft::{Draft, Fusion};
use super::pairing::Pairer;
use super::window::{CAPACITY, REACH, Window};
use super::{matching, rules};
use crate::cache::Barren;
use crate::editable::Editable;

/// How many places for one pair are put to the hazard rules.
const LANDINGS: usize = 2;

pub fn applies_to(function: &Function) -> bool {
    super::exists_on(function.target) && function.target.wave_size == WaveSize::Wave32
}

/// As many pairs as can be found among `statements`. The prover accepts them all.
pub fn all<'a>(
    function: &Function,
    statements: Range<usize>,
    editable: &Editable,
    barren: &Barren,
    prover: &mut impl DerefMut<Target = Prover<'a>>,
    cancel: &Cancel,
) -> Result<Vec<Fusion>, Cancelled> {
    let pairer = Pairer::new(function);
    let mut fusions = Vec::new();
    for Range { mut start, end } in editable.stretches(statements) {
        loop {
            cancel.check()?;
            let range = start..end.min(start + CAPACITY);
            fusions.extend(barren.search(function, range.clone(), || {
                let window = Window::new(function, range.clone(), editable, pairer);
                window.map_or_else(Vec::new, |window| in_window(&window, prover))
            }));
            if range.end == end {
                break;
            }
            // What is left at the window's end gets another chance in the next.
            let changed = fusions.last().map_or(0, |fusion: &Fusion| fusion.statements.end);
            start = changed.max(range.end - REACH);
        }
    }
    Ok(fusions)
}

fn in_window<'a>(window: &Window, prover: &mut impl DerefMut<Target = Prover<'a>>) -> Vec<Fusion> {
    let matching = matching::find(window);
    if matching.is_empty() {
        return Vec::new();
    }
    let mut draft = Draft::new(window);
    for &(a, b) in &matching {
        if let (Some(pair), Some(&landing)) = (window.best_pair(a, b), draft.landings(a, b).first())
        {
            draft.fuse(a, b, &pair, landing);
        }
    }
    let fusions = draft.fusions();
    if accept(prover, fusions.iter().flat_map(|fusion| &fusion.edits)) {
        return fusions;
    }
    // Some pair makes a hazard, so each is proved on its own, and the nodes that are left try other partners.
    let mut draft = Draft::new(window);
    let others = matching::by_distance(window).filter(|pair| !matching.contains(pair));
    for (a, b) in matching.iter().copied().chain(others) {
        if let Some((fused, _)) = proved(&draft, window, (a, b), prover) {
            draft = fused;
        }
    }
    let mut fusions = draft.fusions();
    fusions.retain(|fusion| accept(prover, &fusion.edits));
    fusions
}

fn accept<'a>(prover: &mut Prover, edits: impl IntoIterator<Item = &'a Edit>) -> bool {
    let edits: Vec<_> = edits.into_iter().cloned().collect();
    edits.is_empty() || prover.accept(&edits)
}

/// The draft with one more pair, in the first way that makes no hazard.
pub fn proved<'a>(
    draft: &Draft<'a>,
    window: &Window,
    (a, b): (usize, usize),
    prover: &Prover,
) -> Option<(Draft<'a>, Fusion)> {
    if !draft.can_fuse(a, b) {
        return None;
    }
    let pair = window.best_pair(a, b)?;
    draft.landings(a, b).into_iter().take(LANDINGS).find_map(|landing| {
        let mut fused = draft.clone();
        fused.fuse(a, b, &pair, landing)?;
        let fusion = fused.fusion_around(a)?;
        prover.allows(&fusion.edits).then_some((fused, fusion))
    })
}

/// The window around a statement, its node, and the other nodes from the nearest.
pub fn around<'a>(
    function: &'a Function,
    at: usize,
    editable: &Editable,
) -> Option<(Window<'a>, usize, Vec<usize>)> {
    let near = at.saturating_sub(CAPACITY / 2)..function.statements.len().min(at + CAPACITY / 2);
    let range = editable.stretches(near).find(|stretch| stretch.contains(&at))?;
    let window = Window::new(function, range, editable, Pairer::new(function))?;
    let node = at - window.range.start;
    window.spellings(node)?;
    let mut others: Vec<_> = (0..window.range.len()).filter(|&other| other != node).collect();
    others.retain(|&other| window.spellings(other).is_some());
    others.sort_by_key(|&other| (other.abs_diff(node), other < node));
    Some((window, node, others))
}

pub fn has_partner(function: &Function, at: usize, editable: &Editable) -> bool {
    around(function, at, editable).is_some_and(|(window, node, others)| {
        let draft = Draft::new(&window);
        others
            .into_iter()
            .any(|other| draft.can_fuse(node, other) && !draft.landings(node, other).is_empty())
    })
}

/// Pairs one statement with its nearest partner.
pub fn one(function: &Function, at: usize, editable: &Editable, prover: &Prover) -> Option<Fusion> {
    let (window, node, others) = around(function, at, editable)?;
    let draft = Draft::new(&window);
    let fused = others.into_iter().find_map(|other| proved(&draft, &window, (node, other), prover));
    fused.map(|(_, fusion)| fusion)
}

impl Fusion {
    pub fn fix(self) -> Fix {
        let title = match self.pairs.len() {
            1 => "Fuse to VOPD".to_owned(),
            count => format!("Fuse to VOPD: {count} interleaved pairs"),
        };
        Fix::safe(self.edits).titled(title)
    }

    pub fn finding(self, function: &Function) -> Finding {
        let origin = |at: usize| function.statements[at].origin;
        let (first, second) = self.pairs[0];
        let mut message =
            format!("this can issue together with line {} as a VOPD pair", origin(second).line + 1);
        match self.pairs.len() - 1 {
            0 => {}
            1 => message += ", and so can 1 more pair around them",
            more => message += &format!(", and so can {more} more pairs around them"),
        }
        let mut finding = Finding::new(&rules::UNPAIRED, origin(first), message)
            .with_related(origin(second), "its partner");
        for &(first, second) in &self.pairs[1..] {
            finding = finding.with_related(
                origin(first),
                format!("pairs with line {}", origin(second).line + 1),
            );
        }
        finding.with_fix(self.fix())
    }
}
