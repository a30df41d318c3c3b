//! Fills the memo for a long function on all cores.
//!
//! Each core solves one part as if nothing were in flight at its start. A few waits later its states are the true ones,
//! so the solution that follows finds nearly all its outcomes made. A wrong guess costs only time.

use amdgpu_program::{Cancel, Cancelled, Function};
use rayon::prelude::*;

use super::graph::{Graph, Segment};
use super::memo::Memo;
use super::solver::Solver;
use crate::model::Model;

/// In segments.
const SHORTEST_PART: usize = 256;
const MOST_PARTS: usize = 8;

pub fn rehearse(
    function: &Function,
    model: &Model,
    segments: &[Segment],
    graph: &Graph,
    memo: &mut Memo,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    // Within the pool, the other cores have work of their own.
    if segments.len() < 2 * SHORTEST_PART
        || rayon::current_thread_index().is_some()
        || !memo.meets_anew(segments)
    {
        return Ok(());
    }
    let parts = (segments.len() / SHORTEST_PART).min(rayon::current_num_threads()).min(MOST_PARTS);
    if parts == 1 {
        return Ok(());
    }
    let solve = |part: usize| {
        let [start, end] = [part, part + 1].map(|part| (segments.len() * part / parts) as u32);
        let mut own = Memo::default();
        Solver::new(function, model, segments, &mut own, cancel).solve_part(graph, start..end)?;
        Ok(own)
    };
    let memos: Vec<_> = (0..parts).into_par_iter().map(solve).collect::<Result<_, _>>()?;
    memos.into_iter().for_each(|own| memo.absorb(own));
    Ok(())
}
