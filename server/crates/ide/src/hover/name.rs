//! Symbols, labels and macros. Each function returns `None` for a name that it knows nothing of.

use itertools::Itertools;

use super::timing;
use crate::navigation::names;
use crate::page::{code, count};
use crate::words::Word;
use crate::{Document, Page, pressure};

pub fn symbol(page: &mut Page, document: Document, line: u32, name: &str) -> Option<()> {
    let value = document.snapshot.lowered.symbol_value(name, document.file, line);
    let definitions = names::defining(document, line, name, false);
    let text = match value {
        Some(value @ ..10) => format!("{name} = {value}"),
        Some(value) => format!("{name} = {value}  // {value:#x}"),
        None if definitions.is_empty() => return None,
        None => format!("{name}  // no value here"),
    };
    page.code(false, [text]);
    if let [at] = definitions[..]
        && (at.file, at.line) != (document.file, line)
    {
        page.paragraph(format!(
            "Set at {}: {}",
            document.place(at),
            code(document.snapshot.line(at).trim())
        ));
    }
    Some(())
}

pub fn label(page: &mut Page, document: Document, line: u32, word: &Word) -> Option<()> {
    let at = *names::definitions(document, line, word).first()?;
    let function = document.snapshot.functions().iter().position(|it| *it.name == word.text);
    let kind = if function.is_some() { "Function" } else { "Label" };
    page.paragraph(format!("{kind} {} at {}", code(&word.text), document.place(at)));
    page.paragraph(
        function.map_or(String::new(), |function| pressure::occupancy(document, function)),
    );
    Some(())
}

pub fn macro_call(page: &mut Page, document: Document, line: u32, word: &Word) -> Option<()> {
    let at = *names::defining(document, line, &word.text, true).first()?;
    timing::missing(page, &missing_inside(document, line));
    page.code(false, [document.snapshot.line(at).trim().to_owned()]);
    let expansion = document.snapshot.lowered.expansion_at(document.file, line);
    if !word.defines && !expansion.is_empty() {
        let size = count(expansion.len(), "instruction");
        page.paragraph(format!("Defined at {}. Here it gives {size}:", document.place(at)));
        page.code(false, expansion);
    }
    Some(())
}

/// What the first few statements lack that diagnostics on this call point to.
fn missing_inside(document: Document, line: u32) -> timing::Requirements {
    let diagnostics = document.snapshot.diagnostics.iter();
    let here = diagnostics.filter(|it| (it.at.file, it.at.line) == (document.file, line));
    let inside = here.flat_map(|it| &it.related).map(|it| (it.at.file, it.at.line)).collect_vec();
    let sites = document.sites_from(line..line + 1);
    let flagged = sites.filter(|site| inside.contains(&(site.origin().file, site.origin().line)));
    flagged.take(16).flat_map(timing::requirements).collect()
}
