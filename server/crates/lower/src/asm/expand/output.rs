//! What expanding a stretch of lines gives: statements, and the events between them.

use std::mem::take;
use std::sync::Arc;

use amdgpu_isa::Target;
use amdgpu_program::{
    Edit, Expansion, ExpansionKind, FileId, Finding, Origin, Placement, Statement,
};
use foldhash::HashMap;

use super::kept::{Kept, Listed, Stretch};
use super::symbols::Value;
use super::table::Name;
use crate::asm::Definition;
use crate::asm::control::Control;

/// Its origins number their expansions within it.
#[derive(Default)]
pub struct Output {
    /// Once it is finished, these four are in `kept`.
    pub(super) statements: Vec<Statement>,
    pub(super) listed: Listed,
    pub(super) expansions: Vec<Expansion>,
    pub(super) definitions: Vec<Definition>,
    pub kept: Kept,
    /// Each with the number of statements before it.
    pub events: Vec<(u32, Event)>,
    /// The statements that bear on the flow.
    pub controls: Vec<(u32, Control)>,
    pub findings: Vec<Finding>,
    /// How many findings came before something went unread that may define any name.
    pub blind_after: Option<usize>,
    pub targets: Vec<Declaration>,
    /// It read a symbol that holds the version of the processor.
    pub tests_target: bool,
    /// Where a symbol's latest assignment is among the definitions, and the line that led to it.
    assignments: HashMap<Name, (usize, Origin)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Declaration {
    Processor(Target),
    Lanes(i64),
}

#[derive(Clone)]
pub enum Event {
    Label {
        name: Name,
        origin: Origin,
        kind: LabelKind,
    },
    /// The next statement uses a name that has no value.
    Reference {
        name: Name,
        origin: Origin,
        is_relocated: bool,
    },
    /// Data among the code.
    Bytes {
        count: Option<u64>,
        origin: Origin,
        /// A whole word, which is no instruction.
        is_word: bool,
    },
    Align(u64),
    /// Something that could not be read, and has been reported.
    Unread,
    Attribute(Name, Attribute),
    /// Without a name, it belongs to the label before it.
    Descriptor {
        kernel: Option<Name>,
        origin: Origin,
    },
    /// A kernel's entry in the metadata starts.
    Metadata,
    /// Names the kernel of this entry.
    MetadataOf(Name),
    Field {
        field: Field,
        value: Value,
        origin: Origin,
    },
    Include {
        origin: Origin,
        file: FileId,
    },
    /// What `.file` numbers for `.loc`.
    SourceFile {
        number: u32,
        name: Arc<str>,
    },
    /// The lines between these two directives were skipped.
    Inactive {
        file: FileId,
        opening: u32,
        closing: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelKind {
    Code,
    Data,
    /// `1:`, which may repeat.
    Numeric,
    /// A symbol in a listing.
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Global,
    Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    NextFreeVgpr,
    NextFreeSgpr,
    AccumOffset,
    LdsBytes,
    ScratchBytes,
    ReserveVcc,
    ReserveFlatScratch,
    ReserveXnackMask,
    WorkgroupProcessorMode,
    MaxWorkgroupSize,
    /// One of the three dimensions.
    RequiredWorkgroupSize,
}

impl Event {
    pub fn origin_mut(&mut self) -> Option<&mut Origin> {
        match self {
            Self::Label { origin, .. }
            | Self::Reference { origin, .. }
            | Self::Bytes { origin, .. }
            | Self::Descriptor { origin, .. }
            | Self::Field { origin, .. }
            | Self::Include { origin, .. } => Some(origin),
            _ => None,
        }
    }
}

pub fn origins_mut(finding: &mut Finding) -> impl Iterator<Item = &mut Origin> {
    let edits = finding.fixes.iter_mut().flat_map(|fix| &mut fix.edits);
    let edited = edits.filter_map(|edit| match edit {
        Edit::Text { at, .. } => Some(at),
        _ => None,
    });
    let related = finding.related.iter_mut().map(|related| &mut related.at);
    std::iter::once(&mut finding.at).chain(related).chain(edited)
}

impl Output {
    pub fn push(&mut self, event: Event) {
        self.events.push((self.statements.len() as u32, event));
    }

    /// Keeps a symbol's last assignment for each written line, or loops over a counter would flood the index.
    pub fn assign(&mut self, name: Name, definition: Definition) {
        let mut written = definition.origin;
        while let Some(outer) = written.expansion.map(|id| &self.expansions[id.index()])
            && outer.kind != ExpansionKind::Include
        {
            written = outer.call;
        }
        match self.assignments.get(&name) {
            Some(&(index, last)) if last == written => self.definitions[index] = definition,
            _ => {
                self.assignments.insert(name, (self.definitions.len(), written));
                self.definitions.push(definition);
            }
        }
    }

    /// `sources` are the first lines of the segment and of the macros that it uses.
    pub fn finish(&mut self, sources: impl Iterator<Item = u32>) {
        self.assignments = HashMap::default();
        for (at, control) in &mut self.controls {
            *control = control.aimed(|to| self.listed.settle(*at as usize, to));
        }
        self.kept = Kept {
            stretch: Stretch::new(take(&mut self.statements), take(&mut self.listed)).into(),
            expansions: take(&mut self.expansions).into(),
            definitions: Arc::new(take(&mut self.definitions).into()),
            placement: Placement::new(sources),
        };
    }

    pub fn shrink_to_fit(&mut self) {
        self.statements.shrink_to_fit();
        self.events.shrink_to_fit();
        self.controls.shrink_to_fit();
        self.listed.addresses.shrink_to_fit();
        self.expansions.shrink_to_fit();
        self.definitions.shrink_to_fit();
    }

    pub fn go_blind(&mut self) {
        self.blind_after.get_or_insert(self.findings.len());
    }

    /// Visits every line number that it holds.
    pub fn renumber(&mut self, renumber: impl Fn(FileId, &mut u32)) {
        let visit = |origin: &mut Origin| renumber(origin.file, &mut origin.line);
        self.kept.placement.renumber(&renumber);
        self.findings.iter_mut().flat_map(origins_mut).for_each(visit);
        for (_, event) in &mut self.events {
            if let Event::Inactive { file, opening, closing } = event {
                renumber(*file, opening);
                renumber(*file, closing);
            }
            event.origin_mut().map(visit);
        }
    }
}
