//! Explains what is under the cursor.

mod instruction;
mod name;
mod register;
mod timing;

use amdgpu_check::Point;
use amdgpu_isa::Modifier;
use amdgpu_program::Origin;

use crate::page::code;
use crate::words::Word;
use crate::{Document, Page, Sort, pressure};

pub struct Hover {
    pub at: Origin,
    pub page: Page,
}

pub fn hover(document: Document, point: Point) -> Option<Hover> {
    let word = document.word_at(point);
    if word.as_ref().is_some_and(|word| word.sort == Sort::Comment) {
        return None;
    }
    let covers = |at: Origin| (at.span.start..=at.span.end).contains(&point.byte);
    let sites = document.sites_on(point.line);
    let site = sites.first().copied().filter(|site| covers(site.origin()));
    let mut at = word.as_ref().map(|word| document.origin(point.line, word.span));

    // A diagnostic covers the whole statement, so every part of it says what is missing.
    let mut page = Page::default();
    let requirements = site.map_or(Vec::new(), timing::requirements);
    timing::missing(&mut page, &requirements);
    let mut is_explained =
        word.as_ref().is_some_and(|word| explain(&mut page, document, point.line, word));
    if let Some((site, register, operand)) = document.register_at(point) {
        register::physical(&mut page, site, register);
        at = if is_explained { at } else { Some(operand) };
        is_explained = true;
    }
    match (site, &word) {
        _ if is_explained => {}
        (Some(site), _) => {
            instruction::assembled(&mut page, site, sites.len());
            timing::met(&mut page, &requirements);
            timing::effects(&mut page, site);
            instruction::pairing(&mut page, site);
        }
        (None, Some(word)) if word.sort == Sort::Instruction => {
            instruction::unassembled(&mut page, document, point.line, &word.text);
        }
        (None, _) => {}
    }
    if let Some(site) = site {
        pressure::describe_peak(&mut page, site);
    }
    let at = at.or(site.map(|site| site.origin()))?;
    (!page.is_empty()).then_some(Hover { at, page })
}

/// Returns whether the word has an explanation of its own.
fn explain(page: &mut Page, document: Document, line: u32, word: &Word) -> bool {
    let explained = match word.sort {
        Sort::Symbol => name::symbol(page, document, line, &word.text),
        Sort::Label => name::label(page, document, line, word),
        Sort::Macro => name::macro_call(page, document, line, word),
        Sort::VirtualRegister => register::unallocated(page, document, line, word),
        Sort::Modifier if !document.is_mir() => Modifier::named(&word.text).map(|modifier| {
            page.paragraph(format!("{}: {}", code(modifier.name), modifier.meaning))
        }),
        _ => None,
    };
    explained.is_some()
}

#[cfg(test)]
mod tests;
