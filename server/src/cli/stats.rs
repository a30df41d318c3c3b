//! `stats`: each function's registers, occupancy and instruction mix.

use std::path::PathBuf;

use amdgpu_check::Session;
use amdgpu_program::{Cancel, Function};
use amdgpu_resources::{Limit, Summary};
use anyhow::{Result, anyhow, bail};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::inputs::{self, Document, Reader};
use super::report::printable;
use super::{Status, complain, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders, or - for standard input.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the figures.
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    input: inputs::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct Row {
    file: String,
    function: String,
    target: String,
    wave_size: u32,
    instructions: u32,
    code_bytes: u64,
    vgprs: u32,
    agprs: u32,
    sgprs: u32,
    max_live_vgprs: u32,
    max_live_agprs: u32,
    max_live_sgprs: u32,
    peak_line: Option<u32>,
    lds_bytes: Option<u32>,
    scratch_bytes: Option<u32>,
    occupancy: u32,
    limited_by: Vec<&'static str>,
    occupancy_text: String,
    mix: serde_json::Map<String, serde_json::Value>,
    nop_wait_states: u32,
    vopd_pairs: u32,
    #[serde(skip)]
    plot: String,
}

/// The rows of one file, and why they may fall short.
struct Measured {
    rows: Vec<Row>,
    unread: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let sources = arguments.input.find(&arguments.paths)?;
    let results =
        Reader::new(arguments.input.settings()).each(&sources, |_, document| measure(&document))?;
    let (files, errors): (Vec<Measured>, Vec<_>) = results.into_iter().partition_result();
    let rows = files.iter().flat_map(|file| &file.rows).collect_vec();
    print(match arguments.format {
        Format::Json => serde_json::to_string(&rows)? + "\n",
        Format::Text => rows.chunk_by(|a, b| a.file == b.file).map(table).join("\n"),
    })?;
    let mut status = Status::Clean;
    for unread in files.iter().filter_map(|file| file.unread.as_deref()) {
        anstream::eprintln!("warning: {}", printable(unread));
        status = Status::Findings;
    }
    Ok(errors.iter().map(complain).fold(status, Status::max))
}

fn measure(document: &Document) -> Result<Measured> {
    let file = document.path.display().to_string();
    let snapshot = Session::for_one_text().lower(document.input(), &Cancel::default());
    let snapshot = snapshot.map_err(|_| anyhow!("reading {file} was cancelled"))?;
    if snapshot.lowered.target.is_none() {
        bail!("{file} names no target; give one with --target");
    }
    let row = |function: &Function| {
        let summary = Summary::of(function);
        // Inside a macro or an include, the line is that of the outermost call.
        let peak = summary
            .pressure
            .peak_at
            .and_then(|at| snapshot.chain(function.statements[at].origin).last());
        Row::new(&file, function, &summary, peak.map(|origin| origin.line + 1))
    };
    let unread = snapshot.lowered.findings.first().map(|first| {
        format!("the figures for {file} may leave out code: {}; `check` tells more", first.message)
    });
    Ok(Measured { rows: snapshot.functions().par_iter().map(row).collect(), unread })
}

impl Row {
    fn new(file: &str, function: &Function, summary: &Summary, peak_line: Option<u32>) -> Self {
        let Summary { registers, pressure, occupancy, .. } = summary;
        let limited_by = occupancy.limits.iter().map(|limit| match limit {
            Limit::Vgprs { .. } => "vgprs",
            Limit::Sgprs { .. } => "sgprs",
            Limit::LdsBytes { .. } => "lds",
            Limit::WorkgroupSize(_) => "workgroup_size",
        });
        Self {
            file: file.to_owned(),
            function: function.name.to_string(),
            target: function.target.to_string(),
            wave_size: function.target.wave_size.lanes(),
            instructions: summary.instructions,
            code_bytes: summary.code_bytes,
            vgprs: registers.vgprs,
            agprs: registers.agprs,
            sgprs: registers.sgprs,
            max_live_vgprs: pressure.peak.vgprs,
            max_live_agprs: pressure.peak.agprs,
            max_live_sgprs: pressure.peak.sgprs,
            peak_line,
            lds_bytes: function.resources.lds_bytes.map(|bytes| bytes.value),
            scratch_bytes: function.resources.scratch_bytes.map(|bytes| bytes.value),
            occupancy: occupancy.waves,
            limited_by: limited_by.collect(),
            occupancy_text: occupancy.to_string(),
            mix: summary
                .mix
                .named()
                .into_iter()
                .map(|(name, count)| (name.into(), count.into()))
                .collect(),
            nop_wait_states: summary.nop_wait_states,
            vopd_pairs: summary.vopd_pairs,
            plot: plot(&pressure.at.iter().map(|live| live.vgprs + live.agprs).collect_vec()),
        }
    }
}

/// Live vector registers along the function, from none to the peak.
fn plot(live: &[u32]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (peak, width) = (live.iter().copied().max().unwrap_or(0).max(1), live.len().min(16));
    let bar = |column: usize| {
        let part = &live[column * live.len() / width..(column + 1) * live.len() / width];
        BARS[(part.iter().max().unwrap_or(&0) * 7 / peak) as usize]
    };
    (0..width).map(bar).collect()
}

const HEADINGS: [&str; 9] =
    ["function", "instrs", "bytes", "VGPRs", "AGPRs", "SGPRs", "live", "pressure", "occupancy"];

fn table(rows: &[&Row]) -> String {
    let cells = |row: &&Row| {
        [
            printable(&row.function),
            row.instructions.to_string(),
            row.code_bytes.to_string(),
            row.vgprs.to_string(),
            row.agprs.to_string(),
            row.sgprs.to_string(),
            format!("{}v {}a {}s", row.max_live_vgprs, row.max_live_agprs, row.max_live_sgprs),
            row.plot.clone(),
            row.occupancy_text.clone(),
        ]
    };
    let lines =
        [HEADINGS.map(String::from)].into_iter().chain(rows.iter().map(cells)).collect_vec();
    // One long mangled name should not push every row aside.
    let width = |column: usize| {
        lines.iter().map(|line| line[column].chars().count()).filter(|&width| width <= 40).max()
    };
    let widths = (0..HEADINGS.len()).map(|column| width(column).unwrap_or(0)).collect_vec();
    let mut text =
        format!("{} ({}, wave{})\n", printable(&rows[0].file), rows[0].target, rows[0].wave_size);
    for (line, row) in lines.iter().zip([None].into_iter().chain(rows.iter().map(Some))) {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| match column {
            1..=6 => format!("{cell:>width$}"),
            _ => format!("{cell:width$}"),
        };
        text += line.iter().zip(&widths).enumerate().map(pad).join("  ").trim_end();
        text += &row.map_or("\n".into(), |row| format!("\n  {}\n", details(row)));
    }
    text
}

fn details(row: &Row) -> String {
    let mix = row.mix.iter().map(|(name, count)| (count.as_u64().unwrap_or(0), name.as_str()));
    let mix = mix.sorted_by_key(|&(count, _)| std::cmp::Reverse(count));
    let rest = [
        (row.nop_wait_states.into(), "wait states in nops"),
        (row.vopd_pairs.into(), "VOPD pairs"),
    ];
    let counts = mix
        .chain(rest)
        .filter(|&(count, _)| count > 0)
        .map(|(count, name)| format!("{count} {name}"));
    counts.chain(row.peak_line.map(|line| format!("peak on line {line}"))).join(", ")
}
