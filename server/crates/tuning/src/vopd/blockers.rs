//! Says why an instruction does not pair with its neighbours.

use std::cell::LazyCell;

use amdgpu_program::Function;
use amdgpu_program::pair::Half;

use super::draft::Draft;
use super::fuse;
use super::window::{Window, members};
use crate::SURROUNDINGS;
use crate::editable::Editable;
use crate::excerpt::Excerpt;

/// How far away an instruction still counts as a neighbour.
const REACH: usize = 6;
const MOST: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbour {
    pub statement: usize,
    /// Why the two cannot pair, in plain text. `None` if they can.
    pub blocker: Option<String>,
}

/// The nearest instructions whose operations could pair with this statement's, the nearest first.
pub fn pair_neighbours(function: &Function, at: usize) -> Vec<Neighbour> {
    if !fuse::applies_to(function) || Half::of(function.instruction(at)).is_none() {
        return Vec::new();
    }
    let excerpt = Excerpt::new(function, [at], SURROUNDINGS);
    let (function, at) = (&excerpt.function, excerpt.inward(at));
    let Some((window, node, others)) = fuse::around(function, at, &Editable::new(function)) else {
        return Vec::new();
    };
    let prover = LazyCell::new(|| crate::prover(function));
    let draft = Draft::new(&window);
    let exists = |node| window.spellings(node).is_some_and(|one| one.exists_on(function.target));
    let near = others
        .into_iter()
        .filter(|&other| other.abs_diff(node) <= REACH && exists(other) && exists(node));
    let neighbour = |other: usize| {
        let blocker = obstacle(&window, node.min(other), node.max(other)).or_else(|| {
            let is_refused = fuse::proved(&draft, &window, (node, other), &prover).is_none();
            is_refused.then(|| "bringing them together would make a hazard".to_owned())
        });
        Neighbour { statement: excerpt.outward(window.range.start + other), blocker }
    };
    near.take(MOST).map(neighbour).collect()
}

fn obstacle(window: &Window, first: usize, second: usize) -> Option<String> {
    let line = |node: usize| window.function.statements[window.range.start + node].origin.line + 1;
    if let Some(register) = window.result_used(first, second) {
        let reads = window.instruction(second).reads().any(|read| read.overlaps(register));
        let verb = if reads { "reads" } else { "overwrites" };
        return Some(format!(
            "line {} {verb} {register}, which line {} writes",
            line(second),
            line(first)
        ));
    }
    let between = window.precedence.after[first] & window.precedence.before[second];
    if let Some(node) = members(between).next() {
        return Some(format!("line {} must stay between them", line(node)));
    }
    window.pairer.obstacle(window.spellings(first)?, window.spellings(second)?).or_else(|| {
        let is_stuck = Draft::new(window).landings(first, second).is_empty();
        is_stuck.then(|| "the lines between them cannot make room".to_owned())
    })
}
