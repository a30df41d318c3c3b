//! Occupancy and register pressure, for lenses, the chart and the hover at the peak.

use amdgpu_program::{Origin, Span};
use amdgpu_resources::{Counts, live_at, vgpr_steps};
use itertools::Itertools;
use serde::Serialize;

use crate::page::{abridged, code, count};
use crate::site::Site;
use crate::{Document, Page};

/// A chart has fewer pixels than this.
const MOST_SAMPLES: usize = 1000;
/// A hover does not wait for the liveness of a longer function. A lens will have worked it out.
const QUICK_STATEMENTS: usize = 2000;

#[derive(Serialize)]
pub struct Chart {
    pub function: String,
    pub summary: String,
    pub peak: Sample,
    pub samples: Vec<Sample>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sample {
    pub line: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    /// What VGPRs and AGPRs take of the register file, which is what the steps measure.
    pub vector: u32,
}

#[derive(Serialize)]
pub struct Step {
    pub vgprs: u32,
    pub waves: u32,
}

/// The index of each function that has code in this file, and the start of its first line.
pub fn functions(document: Document) -> Vec<(usize, Origin)> {
    let all = document.snapshot.functions().iter().enumerate();
    let with_code = all.filter(|(_, function)| !function.statements.is_empty());
    let start = |function| Some(document.origin(document.extent(function)?.start, Span::default()));
    with_code.filter_map(|(index, function)| Some((index, start(function)?))).collect()
}

/// Such as `3 waves, limited by 72 VGPRs; 64 gives 4`.
pub fn occupancy(document: Document, function: usize) -> String {
    document.summary(function).occupancy.to_string()
}

/// Where the most vector registers are live, and a title that says how many.
pub fn peak(document: Document, function: usize) -> Option<(Origin, String)> {
    let pressure = &document.summary(function).pressure;
    let site = Site { document, owner: function, index: pressure.peak_at? };
    let at = document.snapshot.chain(site.origin()).filter(|at| at.file == document.file).last();
    let at = at.unwrap_or(site.origin());
    Some((at, format!("Peak: {} live at line {}", registers(pressure.at[site.index]), at.line + 1)))
}

/// Such as `33 VGPRs, 4 SGPRs`.
pub(crate) fn registers(counts: Counts) -> String {
    let others = [(counts.agprs, "AGPR"), (counts.sgprs, "SGPR")].into_iter().filter(|it| it.0 > 0);
    std::iter::once((counts.vgprs, "VGPR"))
        .chain(others)
        .map(|(number, bank)| count(number, bank))
        .join(", ")
}

/// For the function at a line. Where lines share a sample, it is the highest of them.
pub fn chart(document: Document, line: u32) -> Option<Chart> {
    let index = document.function_at(line).or_else(|| Some(functions(document).first()?.0))?;
    let function = &document.snapshot.functions()[index];
    let live = function.own_statements().iter().zip(&document.summary(index).pressure.at);
    let samples = live.filter_map(|(statement, &counts)| {
        let Counts { vgprs, agprs, sgprs } = counts;
        let (line, vector) = (document.line_of(statement.origin)?, counts.vector(function.target));
        Some(Sample { line, vgprs, agprs, sgprs, vector })
    });
    let highest = |samples: &[Sample]| samples.iter().rev().copied().max_by_key(|it| it.vector);
    let merge = |one: Sample, next: Sample| match one.line == next.line {
        true => Ok(if next.vector > one.vector { next } else { one }),
        false => Err((one, next)),
    };
    let lines = samples.coalesce(merge).collect_vec();
    let steps =
        vgpr_steps(function).into_iter().map(|it| Step { vgprs: it.vgprs, waves: it.waves });
    Some(Chart {
        function: function.name.to_string(),
        summary: occupancy(document, index),
        peak: highest(&lines)?,
        samples: lines.chunks(lines.len().div_ceil(MOST_SAMPLES)).filter_map(highest).collect(),
        steps: steps.collect(),
    })
}

/// Adds what is live and what is free, if the statement is its function's peak.
pub(crate) fn describe_peak(page: &mut Page, site: Site) {
    let document = site.document;
    if site.function().statements.len() > QUICK_STATEMENTS && !document.has_summary(site.owner) {
        return;
    }
    let summary = document.summary(site.owner);
    if summary.pressure.peak_at != Some(site.index)
        || summary.pressure.peak.vector(site.target()) == 0
    {
        return;
    }
    let live = live_at(site.function(), site.index);
    let list = |title, names: Vec<String>| {
        (!names.is_empty())
            .then(|| format!("{title}: {}", abridged(names.iter().map(code), 64).join(", ")))
    };
    let items = [
        Some(summary.occupancy.to_string()),
        list("Live", live.registers),
        list("Free", live.free),
    ];
    let title = format!("Peak pressure: {}", registers(summary.pressure.at[site.index]));
    page.list(title, items.into_iter().flatten());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::asm;

    #[test]
    fn a_long_function_keeps_its_peak_among_few_samples() {
        let nops = "s_nop 0\n".repeat(1500);
        let text =
            format!("{nops}ds_read_b128 v[4:7], v0\nds_write_b128 v0, v[4:7]\n{nops}s_endpgm");
        let chart = chart(asm("gfx942", &text).document(), 0).unwrap();
        assert!(chart.samples.len() <= MOST_SAMPLES);
        assert_eq!((chart.peak.line, chart.peak.vgprs), (1500, 5));
        assert!(chart.samples.iter().any(|sample| sample.line == 1500));
    }
}
