//! Cuts the stream into functions.
//!
//! A kernel with a descriptor always starts one. Any other symbol does so only if no jump crosses
//! it, so that a local routine is analysed with its callers.

use std::cell::OnceCell;
use std::ops::Range;

use amdgpu_isa::{Kind, Target};
use amdgpu_program::{Convention, Finding, Function, Language, Resources, VirtualRegisters};
use foldhash::HashMap;

use super::addresses::{Addresses, Miss};
use super::flow;
use super::labels::Meaning;
use super::stream::{Data, Stream};
use crate::asm::control::{Control, Destination};
use crate::asm::expand::{Attribute, LabelKind, Name, Names};
use crate::asm::rules;

/// The name of code that comes before any symbol.
const UNNAMED: &str = "(unnamed)";

/// The `s_nop`s that alignment may put between two functions.
const MAX_PADDING: usize = 1024;

/// The stream, with what its references mean.
pub struct Code<'a> {
    pub stream: &'a Stream,
    meanings: Vec<Meaning>,
    addresses: OnceCell<Addresses<'a>>,
}

/// Before a statement. The label tells the end of one function from the start of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub at: usize,
    pub label: usize,
}

impl Place {
    pub fn unlabelled(at: usize) -> Self {
        Self { at, label: usize::MAX }
    }
}

impl Code<'_> {
    /// The labels that these statements name without a relocation, or `Err` for what has no place.
    pub fn named(&self, statements: Range<usize>) -> impl Iterator<Item = Result<Place, Miss>> {
        let Stream { references, labels, .. } = self.stream;
        let first = references.partition_point(|reference| reference.at < statements.start);
        let all = references[first..].iter().zip(&self.meanings[first..]);
        all.take_while(move |(it, _)| it.at < statements.end).map(|(reference, meaning)| {
            match *meaning {
                _ if reference.is_relocated => Err(Miss::Elsewhere),
                Meaning::Label(label) => Ok(Place { at: labels[label].at, label }),
                Meaning::Here => Ok(Place::unlabelled(reference.at)),
                Meaning::Other => Err(Miss::Elsewhere),
                Meaning::Undefined => Err(Miss::Unread),
            }
        })
    }

    /// The place this many bytes after the end of a statement.
    pub fn after(&self, at: usize, bytes: i64) -> Result<Place, Miss> {
        self.beyond(at, bytes, self.stream.statements.instruction(at).size())
    }

    fn beyond(&self, at: usize, bytes: i64, size: u8) -> Result<Place, Miss> {
        let addresses = self.addresses.get_or_init(|| Addresses::of(self.stream));
        addresses.find(at, bytes.saturating_add(size.into())).map(Place::unlabelled)
    }

    pub fn is_labelled(&self, at: usize) -> bool {
        self.stream.labels.binary_search_by_key(&at, |label| label.at).is_ok()
    }

    /// `None` for a statement that does not jump, or jumps through a register.
    fn destination(&self, at: usize, control: Control) -> Option<Result<Place, Miss>> {
        Some(match control.destination()? {
            Destination::Label => self.named(at..at + 1).next().unwrap_or(Err(Miss::Unread)),
            Destination::Bytes(bytes, size) => self.beyond(at, bytes.into(), size),
            Destination::Statements(count) => {
                Ok(Place::unlabelled(at.wrapping_add_signed(count as isize)))
            }
            Destination::Unknown => Err(Miss::Elsewhere),
            Destination::Register => return None,
        })
    }

    /// Whether the code above runs into this statement. Padding after an end does not.
    fn is_fallen_into(&self, at: usize) -> bool {
        let Stream { statements, controls, .. } = self.stream;
        let is_padding = |from: usize| {
            at - from < MAX_PADDING
                && (from..at).rev().all(|at| statements.instruction(at).kind() == Kind::Nop)
        };
        match controls[..controls.partition_point(|&(other, _)| other < at)].last() {
            Some(&(last, control)) => control.falls_through() || !is_padding(last + 1),
            None => at > 0,
        }
    }
}

/// A statement that bears on the flow, with its destination if the text gives one.
pub struct Jump {
    pub at: usize,
    pub control: Control,
    pub to: Option<Result<Place, Miss>>,
}

pub fn split(
    stream: &mut Stream,
    meanings: Vec<Meaning>,
    mut resources: HashMap<Name, Resources>,
    names: &Names,
    target: Target,
) -> Vec<Function> {
    let code = Code { stream, meanings, addresses: OnceCell::new() };
    let jump = |&(at, control)| Jump { at, control, to: code.destination(at, control) };
    let jumps: Vec<_> = code.stream.controls.iter().map(jump).collect();
    let mut starts = starts(&code, &jumps, &resources, names);
    let mut findings = executed_data(&code, &jumps, target);
    let is_named = starts.first().is_some_and(|first| first.at == 0);
    starts.splice(..0, (!is_named).then_some(Place { at: 0, label: 0 }));
    starts.push(Place::unlabelled(code.stream.statements.len() + 1));

    let mut functions = Vec::with_capacity(starts.len());
    for (index, bounds) in starts.windows(2).map(|pair| pair[0]..pair[1]).enumerate() {
        let within = |at| jumps.partition_point(|jump| jump.at < at);
        let jumps = &jumps[within(bounds.start.at)..within(bounds.end.at)];
        let label = code.stream.labels.get(bounds.start.label).filter(|_| is_named || index > 0);
        let shape = flow::shape(&code, bounds, jumps, &starts, &mut findings);
        if shape.statements.len() == 0 {
            continue;
        }
        let origin = label.map_or_else(|| shape.statements.statement(0).origin, |it| it.origin);
        let resources = label.and_then(|it| resources.remove(&it.name)).unwrap_or_default();
        let is_callable = shape.returns && resources.descriptor.is_none();
        let (statements, flow) = shape.apply(&mut findings);
        functions.push(Function {
            name: label.map_or_else(|| UNNAMED.into(), |label| names.text(label.name).clone()),
            origin,
            language: Language::Assembly,
            target,
            convention: if is_callable { Convention::Callable } else { Convention::Kernel },
            resources,
            statements,
            flow,
            virtual_registers: VirtualRegisters::default(),
        });
    }
    stream.findings.append(&mut findings);
    functions
}

/// The label of each function, in order.
fn starts(
    code: &Code,
    jumps: &[Jump],
    resources: &HashMap<Name, Resources>,
    names: &Names,
) -> Vec<Place> {
    let Stream { labels, attributes, .. } = code.stream;
    let is_declared = attributes.values().any(|&attribute| attribute == Attribute::Function);
    let is_candidate = |place: &Place| {
        let label = &labels[place.label];
        let is_symbol = match (label.kind, attributes.get(&label.name)) {
            (LabelKind::Numeric, _) => false,
            (_, Some(Attribute::Function)) => return true,
            (LabelKind::Data, _) => false,
            (LabelKind::Listed, _) | (_, Some(Attribute::Global)) => true,
            (LabelKind::Code, None) => !is_declared && !names.text(label.name).starts_with(".L"),
        };
        is_symbol && !code.is_fallen_into(label.at)
    };
    let places = labels.iter().enumerate().map(|(label, it)| Place { at: it.at, label });
    let mut candidates: Vec<_> = places.filter(is_candidate).collect();

    // The running sum of these is the number of jumps across each candidate.
    let mut crossings = vec![0; candidates.len() + 1];
    let region = |place: Place| candidates.partition_point(|&candidate| candidate <= place);
    for jump in jumps {
        let pointed =
            (jump.control == Control::GetPc).then(|| super::pointers::aimed(code, jump.at));
        let direct = jump.to.as_ref().and_then(|to| to.as_ref().ok().copied());
        if let Some(to) = direct.or(pointed.flatten()) {
            let (from, to) = (region(Place::unlabelled(jump.at)), region(to));
            crossings[from.min(to)] += 1;
            crossings[from.max(to)] -= 1;
        }
    }
    let mut crossed = crossings.into_iter().scan(0, |sum, step| Some((*sum += step, *sum > 0).1));
    let is_kernel = |place: &Place| {
        resources.get(&labels[place.label].name).is_some_and(|it| it.descriptor.is_some())
    };
    candidates.retain(|place| crossed.next() != Some(true) || place.at == 0 || is_kernel(place));
    // Of several names for one function, the declared one counts.
    let rank = |place: &Place| {
        (is_kernel(place), attributes.get(&labels[place.label].name) == Some(&Attribute::Function))
    };
    candidates.dedup_by(|later, earlier| {
        let is_same = later.at == earlier.at;
        if is_same && rank(later) >= rank(earlier) && rank(later).1 {
            *earlier = *later;
        }
        is_same
    });
    candidates
}

/// Data after an end or a jump is a table or padding, unless something leads to its label.
fn executed_data(code: &Code, jumps: &[Jump], target: Target) -> Vec<Finding> {
    let Stream { data, labels, attributes, .. } = code.stream;
    if data.is_empty() {
        return Vec::new();
    }
    let mut is_entered = vec![false; data.len() + 1];
    let destinations = jumps.iter().filter_map(|jump| jump.to.as_ref()?.as_ref().ok());
    let functions =
        labels.iter().filter(|it| attributes.get(&it.name) == Some(&Attribute::Function));
    let entries = destinations.filter_map(|place| labels.get(place.label));
    for label in entries.chain(functions) {
        is_entered[label.data_before] |=
            data.get(label.data_before).is_some_and(|it| it.at == label.at);
    }
    let is_executed = |(index, it): &(usize, &Data)| {
        is_entered[*index] || it.at == 0 && *index == 0 || code.is_fallen_into(it.at)
    };
    let finding = |(_, it): (_, &Data)| {
        let message = match it.is_word {
            true => format!(
                "these words are executed but were not checked: no {} instruction starts here",
                target.processor
            ),
            false => "this data is executed but was not checked; write it as `.long` words".into(),
        };
        Finding::new(&rules::DATA_IN_CODE, it.origin, message)
    };
    data.iter().enumerate().filter(is_executed).map(finding).collect()
}
