//! Finds the label that each reference means, and reports those that are missing or doubled.

use amdgpu_program::{Edit, Finding, Fix, Origin, Safety, Severity};
use foldhash::{HashMap, HashSet};

use super::stream::{Reference, Stream};
use crate::asm::expand::{LabelKind, Name, Names, Table, Value};
use crate::asm::rules;
use crate::suggest::closest;

/// Symbols that are set to one another before one is a label.
const MAX_ALIASES: usize = 8;
/// Each suggestion compares the name with every label.
const MAX_SUGGESTIONS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// An index into [`Stream::labels`].
    Label(usize),
    /// `.`
    Here,
    /// A constant, or a symbol of another file.
    Other,
    /// It has been reported.
    Undefined,
}

/// One for each of the stream's references.
pub fn resolve(stream: &mut Stream, names: &Names, symbols: &Table<Value>) -> Vec<Meaning> {
    let mut named: Vec<Option<u32>> = vec![None; names.count()];
    let mut numeric = HashMap::<Name, Vec<usize>>::default();
    // One finding for each written place, however often it is expanded.
    let (mut findings, mut reported) = (Vec::new(), HashSet::default());
    for (index, label) in stream.labels.iter().enumerate() {
        match (label.kind, &mut named[label.name.index()]) {
            (LabelKind::Numeric, _) => numeric.entry(label.name).or_default().push(index),
            (LabelKind::Listed, Some(_)) => {}
            (_, Some(_)) if !reported.insert(Origin { expansion: None, ..label.origin }) => {}
            (_, Some(first)) => {
                let message = format!("`{}` is already defined", names.text(label.name));
                let finding = Finding::new(&rules::REDEFINITION, label.origin, message);
                findings.push(
                    finding.with_related(stream.labels[*first as usize].origin, "first here"),
                );
            }
            (_, slot) => *slot = Some(index as u32),
        }
    }
    let nearest = |text: &str, at: usize| {
        let (number, direction) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let labels = numeric.get(&names.find(number)?)?;
        let next = labels.partition_point(|&label| stream.labels[label].at <= at);
        match direction {
            "b" => labels.get(next.checked_sub(1)?).copied(),
            "f" => labels.get(next).copied(),
            _ => None,
        }
    };
    let alias = |name: &Name| match symbols.peek(*name)? {
        Value::Deferred(deferred) => deferred.alias(),
        _ => None,
    };
    let mut meaning = |reference: &Reference| {
        let mut aliases = std::iter::successors(Some(reference.name), alias).take(MAX_ALIASES);
        let label = aliases.find_map(|name| named[name.index()]).map(|label| label as usize);
        let text = || &**names.text(reference.name);
        match label.or_else(|| nearest(text(), reference.at)) {
            Some(label) => Meaning::Label(label),
            None if text() == "." => Meaning::Here,
            None if symbols.peek(reference.name).is_some()
                || reference.is_relocated
                || stream.attributes.contains_key(&reference.name) =>
            {
                Meaning::Other
            }
            None if !reported.insert(Origin { expansion: None, ..reference.origin }) => {
                Meaning::Undefined
            }
            None => {
                findings.push(undefined(
                    stream,
                    names,
                    reference,
                    findings.len() < MAX_SUGGESTIONS,
                ));
                Meaning::Undefined
            }
        }
    };
    let meanings = stream.references.iter().map(&mut meaning).collect();
    if !stream.is_blind {
        stream.findings.append(&mut findings);
    }
    meanings
}

fn undefined(stream: &Stream, names: &Names, reference: &Reference, suggests: bool) -> Finding {
    let Reference { at, origin, .. } = *reference;
    let name = names.text(reference.name);
    let is_jump = stream.controls.binary_search_by_key(&at, |&(at, _)| at).is_ok();
    let is_local = name.starts_with(".L") || name.starts_with(|c: char| c.is_ascii_digit());
    let mut finding =
        Finding::new(&rules::UNDEFINED_SYMBOL, origin, format!("`{name}` is not defined"));
    if !is_jump && !is_local {
        finding.severity = Severity::Warning;
        finding.message += ", so it is left to the linker";
    }
    let known = stream.index.definitions().map(|definition| &**definition.name);
    let Some(meant) = suggests.then(|| closest(name, known)).flatten() else { return finding };
    finding.message += &format!("; did you mean `{meant}`?");
    if (origin.span.end - origin.span.start) as usize != name.len() || origin.expansion.is_some() {
        return finding;
    }
    let edits = vec![Edit::Text { at: origin, text: meant.into() }];
    finding.with_fix(Fix { title: None, safety: Safety::Suggested, edits })
}
