//! Finds the functions of a file, their bodies, and what the IR module says about them.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::{Convention, Declared, Origin, Resources, Span};
use foldhash::HashMap;

use super::fact::{Attributes, Define, Fact, Figure, Shape};
use super::pages::Pages;
use crate::settings::Run;

/// One YAML document, or one function of a dump.
#[derive(Default)]
pub struct Section {
    pub name: Option<Arc<str>>,
    pub origin: Origin,
    pub is_dump: bool,
    pub is_entry_function: bool,
    pub resources: Resources,
    /// The number and class of each entry of `registers:`.
    pub registers: Vec<(u32, Arc<str>, Origin)>,
    /// Its lines. YAML keys may interrupt it.
    pub body: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub sections: Vec<Section>,
    pub runs: Vec<Run>,
    defines: HashMap<&'a str, &'a Define>,
    groups: HashMap<u32, &'a Attributes>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Between documents.
    Outside,
    Module,
    Header,
    Body,
    DumpGap,
    DumpHeader,
}

impl<'a> Outline<'a> {
    pub fn new(lines: &'a Pages) -> Self {
        let mut outline = Self::default();
        let mut place = Place::Outside;
        // As in YAML, a key ends the body if it is indented less than the body's first line.
        let mut body_indent = 0;
        let (mut id, mut number) = (0, 0);
        while number < lines.len() {
            let line = &lines[number];
            let is_name = matches!(line.facts(), [Fact::Name(..), ..]);
            let next = match (place, line.shape) {
                (_, Shape::Marker) => Place::Outside,
                (_, Shape::DumpGap) => Place::DumpGap,
                (_, Shape::DumpStart) => Place::DumpHeader,
                (Place::Body, Shape::Key) if is_name || line.indent < body_indent => Place::Header,
                (Place::Body | Place::DumpGap, _) | (_, Shape::Blank) => place,
                (Place::DumpHeader, Shape::Label) => Place::Body,
                (Place::DumpHeader, _) => place,
                (_, Shape::Module) => Place::Module,
                (Place::Module, Shape::Key) if is_name && line.indent == 0 => Place::Header,
                (Place::Module, _) => place,
                (_, Shape::Body | Shape::Label | Shape::Code) => Place::Body,
                _ => Place::Header,
            };
            let starts = match next {
                Place::DumpHeader => line.shape == Shape::DumpStart,
                Place::Header if place == Place::Body => is_name,
                Place::Header | Place::Body => matches!(place, Place::Outside | Place::Module),
                _ => false,
            };
            if starts {
                let origin = line.origin(number, Span::default());
                let is_dump = next == Place::DumpHeader;
                outline.sections.push(Section { origin, is_dump, ..Section::default() });
            }
            let following =
                if next == Place::Body { lines.next_landmark(number + 1) } else { number + 1 };
            if let (Place::Body, Some(section)) = (next, outline.sections.last_mut()) {
                if place != Place::Body {
                    let first = number + usize::from(line.shape == Shape::Body);
                    let code =
                        lines.range(first..lines.len()).find(|(_, it)| it.shape != Shape::Blank);
                    body_indent = code.map_or(0, |(_, it)| it.indent);
                    section.body.push(first..first);
                }
                if let Some(body) = section.body.last_mut() {
                    body.end = following;
                }
            }
            place = next;
            for fact in line.facts() {
                outline.note(fact, place, &mut id, |span| line.origin(number, span));
            }
            number = following;
        }
        outline.sections.retain(|section| !section.body.is_empty());
        outline
    }

    fn note(&mut self, fact: &'a Fact, place: Place, id: &mut u32, at: impl Fn(Span) -> Origin) {
        let in_header = matches!(place, Place::Header | Place::DumpHeader);
        match (fact, self.sections.last_mut().filter(|_| in_header)) {
            (Fact::Run(run), _) => match self.runs.last_mut() {
                Some(last) if last.continues => {
                    last.settings = run.settings.clone().or(&last.settings);
                    last.families.extend(&run.families);
                    last.continues = run.continues;
                }
                _ => self.runs.push(Run::clone(run)),
            },
            (Fact::Define(define), _) => drop(self.defines.insert(&define.name, define)),
            (Fact::AttributeGroup(number, group), _) => drop(self.groups.insert(*number, group)),
            (Fact::Name(name, span), Some(section)) if section.name.is_none() => {
                (section.name, section.origin) = (Some(name.clone()), at(*span));
            }
            (Fact::IsEntryFunction(is), Some(section)) => section.is_entry_function = *is,
            (&Fact::Figure(figure, value, span), Some(Section { resources, .. })) => {
                let declared = Some(Declared { value, origin: at(span) });
                match figure {
                    Figure::Occupancy => resources.occupancy = declared.filter(|_| value > 0),
                    Figure::LdsBytes => resources.lds_bytes = declared,
                    Figure::StackBytes => resources.scratch_bytes = declared,
                }
            }
            (Fact::Id(number), Some(_)) => *id = *number,
            (Fact::Class(class, span), Some(section)) => {
                section.registers.push((*id, class.clone(), at(*span)))
            }
            _ => {}
        }
    }

    pub fn define(&self, section: &Section) -> Option<&'a Define> {
        self.defines.get(section.name.as_deref()?).copied()
    }

    pub fn attributes(&self, section: &Section) -> Attributes {
        let Some(define) = self.define(section) else { return Attributes::default() };
        let groups = define.groups.iter().filter_map(|number| self.groups.get(number));
        groups.fold(define.attributes.clone(), |all, group| Attributes {
            settings: all.settings.or(&group.settings),
            workgroup_size: all.workgroup_size.or(group.workgroup_size.clone()),
        })
    }

    pub fn convention(&self, section: &Section) -> Convention {
        let stated = self.define(section).map_or(Convention::Callable, |define| define.convention);
        match (stated, section.is_entry_function) {
            (Convention::Callable, true) => Convention::Kernel,
            (Convention::Callable, false) | (_, true) => stated,
            // A dump shows no `isEntryFunction`.
            _ if section.is_dump => stated,
            _ => Convention::EntryByConventionOnly,
        }
    }
}
