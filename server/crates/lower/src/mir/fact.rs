//! What a line says about the file's structure. It is read once, and depends on no other line.

use std::ops::RangeInclusive;
use std::sync::Arc;

use amdgpu_program::{Convention, Span};

use crate::settings::{Run, Settings};

/// What a line looks like, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Or a comment.
    Blank,
    /// `---` or `...`
    Marker,
    /// `--- |`, or a line of LLVM IR that defines a function.
    Module,
    /// `body: |`
    Body,
    /// Another YAML key.
    Key,
    Label,
    /// Starts as only an instruction does.
    Code,
    /// The banner or the last line of a `-print-after` dump.
    DumpGap,
    DumpStart,
    Other,
}

#[derive(Clone, Debug)]
pub enum Fact {
    Name(Arc<str>, Span),
    IsEntryFunction(bool),
    Figure(Figure, u32, Span),
    /// The `id:` of an entry in `registers:` or another list.
    Id(u32),
    Class(Arc<str>, Span),
    Run(Box<Run>),
    Define(Box<Define>),
    AttributeGroup(u32, Box<Attributes>),
}

#[derive(Clone, Copy, Debug)]
pub enum Figure {
    Occupancy,
    LdsBytes,
    StackBytes,
}

#[derive(Clone, Debug)]
pub struct Define {
    pub name: Box<str>,
    pub convention: Convention,
    /// A graphics stage, whose workgroup is one wave unless an attribute says otherwise.
    pub is_graphics: bool,
    pub groups: Vec<u32>,
    pub attributes: Attributes,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub settings: Settings,
    pub workgroup_size: Option<RangeInclusive<u32>>,
}

/// Spans are relative to `text`, which has no indentation.
pub fn read(text: &str) -> (Shape, Vec<Fact>) {
    let shape = shape(text);
    let facts = match shape {
        Shape::Blank => text
            .split_once("RUN:")
            .map(|(_, line)| Fact::Run(Run::read(line).into()))
            .into_iter()
            .collect(),
        Shape::Module => define(text).into_iter().collect(),
        Shape::DumpStart => dumped_name(text).into_iter().collect(),
        Shape::Other if text.starts_with("attributes #") => group(text).into_iter().collect(),
        Shape::Other if text.starts_with(['-', '{']) => properties(text),
        Shape::Key => properties(text),
        _ => Vec::new(),
    };
    (shape, facts)
}

const DUMP_START: &str = "# Machine code for function ";

fn shape(text: &str) -> Shape {
    let word_end = text.find(|c: char| !is_key_char(c)).unwrap_or(text.len());
    let (word, rest) = text.split_at(word_end);
    let Some(first) = text.bytes().next() else { return Shape::Blank };
    match first {
        b'#' if text.starts_with(DUMP_START) => Shape::DumpStart,
        b'#' if text.starts_with("# End machine code") => Shape::DumpGap,
        b'#' | b';' | b'*'
            if text.trim_start_matches(['#', ';', ' ']).starts_with("*** IR Dump") =>
        {
            Shape::DumpGap
        }
        b'#' | b';' => Shape::Blank,
        b'$' | b'%' => Shape::Code,
        b'-' if word == "---" && rest.trim_start().starts_with('|') => Shape::Module,
        b'-' if word == "---" => Shape::Marker,
        b'.' if text.starts_with("...") => Shape::Marker,
        b'0'..=b'9' if word.ends_with('B') && rest.trim_start().starts_with("bb.") => Shape::Label,
        _ if word == "bb" && rest.starts_with('.') => Shape::Label,
        _ if word == "define" => Shape::Module,
        _ if word == "body" && rest.trim_start().starts_with(':') => Shape::Body,
        _ if word == "successors" => Shape::Other,
        _ if !word.is_empty() && rest.trim_start().starts_with(':') => Shape::Key,
        b'A'..=b'Z' => Shape::Code,
        b'a'..=b'z' if rest.trim_start().starts_with(['$', '%']) => Shape::Code,
        _ => Shape::Other,
    }
}

fn is_key_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn span(start: usize, text: &str) -> Span {
    Span { start: start as u32, end: (start + text.len()) as u32 }
}

/// The keys that matter, in block or flow style. Their names alone tell them apart.
fn properties(line: &str) -> Vec<Fact> {
    let line = line.split(" #").next().unwrap_or(line);
    let fact = |(colon, _)| {
        let before: &str = line[..colon].trim_end();
        let key = &before[before.trim_end_matches(is_key_char).len()..];
        let rest = line[colon + 1..].trim_start().trim_start_matches(['\'', '"']);
        let is_name = key == "name" && key.len() == before.len();
        let ends = |c| matches!(c, '\'' | '"') || !is_name && matches!(c, ',' | '}' | ':');
        let value = rest.split(ends).next()?.trim_end();
        let span = span(line.len() - rest.len(), value);
        let figure = |figure| Some(Fact::Figure(figure, value.parse().ok()?, span));
        match key {
            "name" if is_name => Some(Fact::Name(value.into(), span)),
            "isEntryFunction" => Some(Fact::IsEntryFunction(value.eq_ignore_ascii_case("true"))),
            "occupancy" => figure(Figure::Occupancy),
            "ldsSize" => figure(Figure::LdsBytes),
            "stackSize" => figure(Figure::StackBytes),
            "id" => Some(Fact::Id(value.parse().ok()?)),
            "class" => Some(Fact::Class(value.into(), span)),
            _ => None,
        }
    };
    line.match_indices(':').filter_map(fact).collect()
}

fn dumped_name(line: &str) -> Option<Fact> {
    let name = line.strip_prefix(DUMP_START)?.split(':').next()?;
    Some(Fact::Name(name.into(), span(DUMP_START.len(), name)))
}

fn define(line: &str) -> Option<Fact> {
    let (before, after) = line.split_once('@')?;
    let name = match after.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => after.split('(').next()?.trim_end(),
    };
    let has = |names: &[&str]| before.split_ascii_whitespace().any(|word| names.contains(&word));
    let is_graphics =
        has(&["amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps"]);
    let convention = match is_graphics || has(&["amdgpu_cs"]) {
        true => Convention::Shader,
        false if has(&["amdgpu_kernel", "spir_kernel"]) => Convention::Kernel,
        false => Convention::Callable,
    };
    let group = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let groups = after.split('#').skip(1).filter_map(group).collect();
    let attributes = attributes(after);
    Some(Fact::Define(Box::new(Define {
        name: name.into(),
        convention,
        is_graphics,
        groups,
        attributes,
    })))
}

fn group(line: &str) -> Option<Fact> {
    let (number, rest) = line.strip_prefix("attributes #")?.split_once('=')?;
    Some(Fact::AttributeGroup(number.trim().parse().ok()?, Box::new(attributes(rest))))
}

fn attributes(text: &str) -> Attributes {
    let value = |quoted_key: &str| {
        let rest = text.split_once(quoted_key)?.1.trim_start().strip_prefix('=')?;
        rest.split('"').nth(1)
    };
    let mut settings = Settings {
        processor: value("\"target-cpu\"").filter(|name| !name.is_empty()).map(Box::from),
        expert_scheduling: value("\"amdgpu-expert-scheduling-mode\"").map(|on| on == "true"),
        ..Settings::default()
    };
    settings.add_features(value("\"target-features\"").unwrap_or_default());
    let workgroup_size = value("\"amdgpu-flat-work-group-size\"").and_then(|sizes| {
        let (least, most) = sizes.split_once(',')?;
        Some(least.trim().parse().ok()?..=most.trim().parse().ok()?)
    });
    Attributes { settings, workgroup_size }
}
