//! Fuses instructions into pairs, where that leaves no new hazard.

use std::cell::LazyCell;
use std::ops::Range;

use amdgpu_hazards::Prover;
use amdgpu_isa::{Generation, WaveSize};
use amdgpu_program::{Cancel, Cancelled, Edit, Finding, Fix, Function};
use foldhash::HashMap;
use rayon::prelude::*;

use super::draft::{Draft, Fusion};
use super::pairing::Pairer;
use super::window::{CAPACITY, REACH, Window};
use super::{matching, rules};
use crate::LARGE;
use crate::editable::Editable;
use crate::proofs::Proofs;
use crate::rounds::{Barren, Key};

/// How many places for one pair are put to the hazard rules.
const LANDINGS: usize = 2;

/// How many statements before a window help to tell it from its like.
const LEAD_IN: usize = 8;

pub fn applies_to(function: &Function) -> bool {
    super::exists_on(function.target) && function.target.wave_size == WaveSize::Wave32
}

/// As many pairs as can be found among `statements`. The prover accepts them all.
pub fn all(
    function: &Function,
    statements: Range<usize>,
    editable: &Editable,
    barren: &mut Barren,
    proofs: &mut Proofs,
    cancel: &Cancel,
) -> Result<Vec<Fusion>, Cancelled> {
    let pairer = Pairer::new(function);
    let window = |range: &Range<usize>| Window::new(function, range.clone(), editable, pairer);
    let key = |range: &Range<usize>| {
        Key::new(function, range.start.saturating_sub(LEAD_IN)..range.end, ())
    };
    let stretches: Vec<_> = editable.stretches(statements.clone()).collect();
    // Proofs build on each other, but the windows that come up if all succeed can be drafted in any order.
    let draft_stretch = |stretch: &Range<usize>| {
        let mut drafts = Vec::new();
        sweep(stretch.clone(), cancel, |range| {
            if barren.contains(|| key(&range)) {
                return None;
            }
            let fusions = window(&range).map_or_else(Vec::new, |window| proposal(&window));
            let end = fusions.last().map(|last| last.statements.end);
            drafts.push((range, fusions));
            end
        });
        drafts
    };
    let is_large = statements.len() >= LARGE;
    // In a large function, or on gfx11, some pair is nearly sure to make a hazard.
    let is_hopeful = !is_large
        && function.target.generation() != Generation::Gfx11
        && proofs.can_do_without_prover();
    let drafts: Vec<_> = match () {
        _ if is_large => {
            proofs.beside(|| stretches.par_iter().flat_map_iter(draft_stretch).collect())
        }
        _ if is_hopeful => stretches.iter().flat_map(draft_stretch).collect(),
        _ => Vec::new(),
    };
    cancel.check()?;
    let is_proved =
        is_hopeful && proofs.allows_at_once(&edits(drafts.iter().flat_map(|(_, it)| it)));

    let (mut drafts, mut fusions) = (HashMap::from_iter(drafts), Vec::new());
    for stretch in stretches {
        sweep(stretch, cancel, |range| {
            let window = LazyCell::new(|| window(&range));
            let mut found = match drafts.remove(&range) {
                Some(drafted) => drafted,
                None if barren.contains(|| key(&range)) => return None,
                None => window.as_ref().map_or_else(Vec::new, proposal),
            };
            if !is_proved && !found.is_empty() && !proofs.prover().accept(&edits(&found)) {
                let retry = |window| one_by_one(window, proofs.prover());
                found = window.as_ref().map_or_else(Vec::new, retry);
            }
            if found.is_empty() {
                barren.insert(key(&range));
            }
            let end = found.last().map(|last| last.statements.end);
            fusions.extend(found);
            end
        });
    }
    cancel.check().map(|()| fusions)
}

fn edits<'a>(fusions: impl IntoIterator<Item = &'a Fusion>) -> Vec<Edit> {
    fusions.into_iter().flat_map(|fusion| &fusion.edits).cloned().collect()
}

/// Goes through a stretch in windows. `search` tells where its changes end.
fn sweep(
    Range { mut start, end }: Range<usize>,
    cancel: &Cancel,
    mut search: impl FnMut(Range<usize>) -> Option<usize>,
) {
    while cancel.check().is_ok() {
        let window_end = end.min(start + CAPACITY);
        let changed = search(start..window_end);
        if window_end == end {
            return;
        }
        // What is left at the window's end gets another chance in the next.
        start = changed.unwrap_or(0).max(window_end - REACH);
    }
}

/// The most pairs, before the hazard rules have had their say.
fn proposal(window: &Window) -> Vec<Fusion> {
    let matching = matching::find(window);
    if matching.is_empty() {
        return Vec::new();
    }
    let mut draft = Draft::new(window);
    for &(a, b) in &matching {
        if let Some(&landing) = draft.landings(a, b).first()
            && let Some(pair) = window.best_pair(a, b)
        {
            draft.fuse(a, b, &pair, landing);
        }
    }
    draft.fusions()
}

/// Where some pair makes a hazard, each is proved on its own, and the nodes that are left try other partners.
fn one_by_one(window: &Window, prover: &mut Prover) -> Vec<Fusion> {
    let matching = matching::find(window);
    let mut draft = Draft::new(window);
    let others = matching::by_distance(window).filter(|pair| !matching.contains(pair));
    for (a, b) in matching.iter().copied().chain(others) {
        if let Some((fused, _)) = proved(&draft, window, (a, b), prover) {
            draft = fused;
        }
    }
    let mut fusions = draft.fusions();
    fusions.retain(|fusion| prover.accept(&fusion.edits));
    fusions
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
