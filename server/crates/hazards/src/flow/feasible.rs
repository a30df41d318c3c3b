//! Solves the code around each violation again, on the paths that its conditions allow.
//!
//! That costs several times a plain solution, so it starts on a short range. The range grows until the states that
//! leave it are the plain ones, which makes the rest of the plain solution hold.

use std::borrow::Cow;
use std::ops::Range;

use amdgpu_program::Cancelled;
use itertools::Itertools;

use super::graph::{self, Graph};
use super::solver::{Solved, Solver};
use crate::demand::Violation;

/// The segments searched for conditions on each side, beyond as many as lie between producer and consumer.
const MARGIN: u32 = 4;

/// `None` if every violation stays as it is.
pub fn refine(
    solver: &mut Solver,
    graph: &Graph,
    plain: &[Solved],
    violations: &[Violation],
) -> Result<Option<Vec<Solved>>, Cancelled> {
    let mut solved = Cow::Borrowed(plain);
    let mut done: Vec<Range<u32>> = Vec::new();
    for mut range in suspect_ranges(solver, graph, violations) {
        if done.last().is_some_and(|last| range.end <= last.end) {
            continue;
        }
        loop {
            while let Some(last) = done.pop_if(|last| range.start < last.end) {
                range.start = range.start.min(last.start);
            }
            let Some(new) = solve_range(solver, graph, plain, range.clone())? else { break };
            let compared =
                || range.clone().zip(&new).map(|(at, new)| (at, new, &plain[at as usize]));
            let history = &solver.history;
            if compared()
                .all(|(_, new, old)| history[new.exit].has_violations_of(&history[old.exit]))
            {
                break;
            }
            let leaves =
                |at: u32| graph.successors[at as usize].iter().any(|to| !range.contains(to));
            if compared().any(|(at, new, old)| leaves(at) && !solver.are_alike(new.exit, old.exit))
            {
                range = widened(range, 0, graph);
                continue;
            }
            solved.to_mut()[range.start as usize..range.end as usize].clone_from_slice(&new);
            done.push(range);
            break;
        }
    }
    Ok(match solved {
        Cow::Owned(solved) => Some(solved),
        Cow::Borrowed(_) => None,
    })
}

/// Adds its own length and a margin on each side.
fn widened(range: Range<u32>, margin: u32, graph: &Graph) -> Range<u32> {
    let more = range.len() as u32 + margin;
    range.start.saturating_sub(more)..(range.end + more).min(graph.len() as u32)
}

/// Disjoint ranges, in order, around the violations that have a branch between producer and consumer.
fn suspect_ranges(solver: &Solver, graph: &Graph, violations: &[Violation]) -> Vec<Range<u32>> {
    let (flow, segments) = (&solver.function.flow, solver.segments);
    let ranges = violations.iter().flat_map(|violation| {
        let consumer = violation.at as usize;
        let straight = flow.leading_up_to(consumer);
        let producers =
            violation.demands.iter().filter_map(|demand| Some(demand.producer? as usize));
        producers.filter(move |producer| !straight.contains(producer)).map(move |producer| {
            let [one, other] = [producer, consumer].map(|at| graph::segment_of(segments, at));
            widened(one.min(other)..one.max(other) + 1, MARGIN, graph)
        })
    });
    let merge = |one: Range<u32>, next: Range<u32>| match next.start < one.end {
        true => Ok(one.start..one.end.max(next.end)),
        false => Err((one, next)),
    };
    ranges.sorted_by_key(|range| range.start).coalesce(merge).collect()
}

/// Solves a copy of each segment for each set of known conditions, and joins the copies.
fn solve_range(
    solver: &mut Solver,
    graph: &Graph,
    plain: &[Solved],
    range: Range<u32>,
) -> Result<Option<Vec<Solved>>, Cancelled> {
    let Some(split) = solver.memo.split(solver.function, solver.segments, graph, range.clone())
    else {
        return Ok(None);
    };
    let segment_of = |copy: u32| range.start + split.segments[copy as usize];

    let inflow = (0..split.entrances).map(segment_of).map(|segment| {
        let outside =
            graph.predecessors[segment as usize].iter().filter(|from| !range.contains(from));
        let exits = outside.map(|&from| plain[from as usize].exit);
        solver.join(exits.chain((segment == 0).then_some(solver.start)))
    });
    let inflow = inflow.collect_vec();
    let copies = solver.solve(&split.graph, segment_of, &inflow)?;
    // A copy that takes in all the others is the answer as it stands.
    let mut joined = vec![(None, None); range.len()];
    for (&copy, &segment) in copies.iter().zip(&split.segments) {
        let (entry, first) = &mut joined[segment as usize];
        *entry = solver.join(entry.iter().copied().chain([copy.entry]));
        first.get_or_insert(copy);
    }
    let solve = |(segment, (entry, first)): (u32, (_, Option<Solved>))| {
        first.filter(|it| entry == Some(it.entry)).unwrap_or_else(|| solver.run(segment, entry))
    };
    Ok(Some(range.zip(joined).map(solve).collect()))
}
