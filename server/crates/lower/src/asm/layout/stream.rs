//! Joins the segments of an expansion into one run of statements, and sorts their events by kind.

use amdgpu_program::{Expansions, Finding, Origin};
use foldhash::HashMap;

use super::joined::Joined;
use super::resources::Kernel;
use crate::asm::control::Control;
use crate::asm::expand::{Attribute, Event, LabelKind, Name, Output, origins_mut};
use crate::asm::{Index, rules};

/// Each `at` is the index of the statement that follows.
#[derive(Default)]
pub struct Stream {
    pub statements: Joined,
    pub controls: Vec<(usize, Control)>,
    pub labels: Vec<Label>,
    pub references: Vec<Reference>,
    pub fillers: Vec<(usize, Filler)>,
    pub data: Vec<Data>,
    /// The stronger one, for each name that has any.
    pub attributes: HashMap<Name, Attribute>,
    pub kernels: Vec<Kernel>,
    pub expansions: Expansions,
    pub findings: Vec<Finding>,
    /// Something went unread that may define any name.
    pub is_blind: bool,
    pub index: Index,
}

pub struct Label {
    pub at: usize,
    pub name: Name,
    pub origin: Origin,
    pub kind: LabelKind,
    /// How many of [`Stream::data`] come before it.
    pub data_before: usize,
}

pub struct Reference {
    pub at: usize,
    pub name: Name,
    pub origin: Origin,
    pub is_relocated: bool,
}

/// Bytes between statements.
#[derive(Clone, Copy)]
pub enum Filler {
    Bytes(u64),
    Align(u64),
    Uncounted,
    /// A line that has a finding of its own.
    Unread,
}

/// Data among the code that was not decoded.
pub struct Data {
    pub at: usize,
    pub origin: Origin,
    pub is_word: bool,
}

impl Stream {
    pub fn join<'a>(outputs: impl Iterator<Item = &'a Output>) -> Self {
        let mut stream = Self::default();
        for output in outputs {
            let (first, kept) = (stream.statements.len(), &output.kept);
            let placement = stream.expansions.append(&kept.expansions, &kept.placement);
            let rebase = |origin| placement.place_expansion(origin);
            if !kept.definitions.all.is_empty() {
                stream.index.definitions.push((kept.definitions.clone(), placement.clone()));
            }
            stream.add_findings(output, rebase);

            stream.statements.push(&kept.stretch, &placement);
            let controls = output.controls.iter();
            stream.controls.extend(controls.map(|&(at, control)| (first + at as usize, control)));
            for (at, event) in &output.events {
                stream.add_event(first + *at as usize, event, rebase);
            }
        }
        stream
    }

    fn add_findings(&mut self, output: &Output, rebase: impl Fn(Origin) -> Origin) {
        for (index, finding) in output.findings.iter().enumerate() {
            let is_blind = self.is_blind || output.blind_after.is_some_and(|after| index >= after);
            if !is_blind || finding.rule.code == rules::INCLUDE.code {
                let mut finding = finding.clone();
                origins_mut(&mut finding).for_each(|origin| *origin = rebase(*origin));
                self.findings.push(finding);
            }
        }
        self.is_blind |= output.blind_after.is_some();
    }

    fn add_data(&mut self, at: usize, origin: Origin, is_word: bool) {
        let is_labelled = self.labels.last().is_some_and(|it| it.data_before == self.data.len());
        if is_labelled || self.data.last().is_none_or(|last| last.at != at) {
            self.data.push(Data { at, origin, is_word });
        }
    }

    fn add_event(&mut self, at: usize, event: &Event, rebase: impl Fn(Origin) -> Origin) {
        match *event {
            Event::Label { name, origin, kind } => {
                let data_before = self.data.len();
                self.labels.push(Label { at, name, origin: rebase(origin), kind, data_before });
            }
            Event::Reference { name, origin, is_relocated } => {
                self.references.push(Reference { at, name, origin: rebase(origin), is_relocated });
            }
            Event::Bytes { count, origin, is_word } => {
                self.fillers.push((at, count.map_or(Filler::Uncounted, Filler::Bytes)));
                self.add_data(at, rebase(origin), is_word);
            }
            Event::Align(bytes) => self.fillers.push((at, Filler::Align(bytes))),
            Event::Unread => self.fillers.push((at, Filler::Unread)),
            Event::Attribute(name, Attribute::Global) => {
                self.attributes.entry(name).or_insert(Attribute::Global);
            }
            Event::Attribute(name, attribute) => drop(self.attributes.insert(name, attribute)),
            Event::Descriptor { kernel, origin } => {
                let name = kernel.or(self.labels.last().map(|label| label.name));
                self.attributes.extend(name.map(|name| (name, Attribute::Function)));
                let descriptor = Some(rebase(origin));
                self.kernels.push(Kernel { name, descriptor, fields: Vec::new() });
            }
            Event::Metadata => self.kernels.push(Kernel::default()),
            Event::MetadataOf(name) => {
                self.kernels.iter_mut().rev().take(1).for_each(|it| it.name = Some(name));
            }
            Event::Field { field, ref value, origin } => {
                if let Some(kernel) = self.kernels.last_mut() {
                    kernel.fields.push((field, value.clone(), rebase(origin)));
                }
            }
            Event::Include { origin, file } => self.index.includes.push((rebase(origin), file)),
            Event::SourceFile { number, ref name } => {
                self.index.sources.push((number, name.clone()))
            }
            Event::Inactive { file, opening, closing } => {
                self.index.inactive.push((file, opening + 1..closing));
            }
        }
    }
}
