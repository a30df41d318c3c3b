//! Renames labels, symbols, macros, MIR blocks and virtual registers, or says why that would break the file.

use amdgpu_check::{Point, TextEdit};
use amdgpu_isa::{Modifier, Register, Variant, processors_with};
use amdgpu_lower::asm::Directive;
use amdgpu_program::{Origin, Span};

use super::{Occurrence, names};
use crate::words::{Word, is_name_character};
use crate::{Document, Sort};

/// Why the rename is refused.
pub type Refusal = String;

/// The name at the point, if it can be renamed.
pub fn prepare(document: Document, point: Point) -> Result<Origin, Refusal> {
    subject(document, point).map(|(word, _)| document.origin(point.line, word.span))
}

pub fn rename(document: Document, point: Point, name: &str) -> Result<Vec<TextEdit>, Refusal> {
    let (word, occurrences) = subject(document, point)?;
    let new = Word { text: spell(word.sort, name.trim())?, ..word.clone() };
    if new.text != word.text && is_taken(document, point.line, &new) {
        return Err(format!("{} is already in use", new.text));
    }
    let mut edits =
        Vec::from_iter(occurrences.iter().map(|it| TextEdit::replace(it.at, new.text.clone())));
    if word.sort == Sort::VirtualRegister {
        edits.extend(header_edit(document, point.line, &word, &new, &occurrences)?);
    }
    edits.sort_by_key(|edit| (edit.file, edit.start));
    Ok(edits)
}

fn subject(document: Document, point: Point) -> Result<(Word, Vec<Occurrence>), Refusal> {
    let word =
        document.word_at(point).filter(|it| names::is_name(it) && it.sort != Sort::Parameter);
    let word = word
        .filter(|it| it.text.starts_with(|c: char| !c.is_ascii_digit()) && !it.text.contains('\\'));
    let word =
        word.ok_or("Only labels, symbols, macros, blocks and virtual registers can be renamed")?;
    let occurrences = names::occurrences(document, point.line, &word);
    if !occurrences.iter().any(|it| it.is_write) && word.sort != Sort::VirtualRegister {
        return Err(format!(
            "No definition of {} is written out in this file or its includes",
            word.text
        ));
    }
    Ok((word, occurrences))
}

fn spell(sort: Sort, name: &str) -> Result<String, Refusal> {
    let is_number = |text: &str| text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    let is_word = |text: &str| {
        text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_character)
    };
    let bare = name.trim_start_matches('%');
    match sort {
        Sort::Block => match bare.trim_start_matches("bb.") {
            number if is_number(number) => Ok(format!("bb.{number}")),
            _ => Err("A block is named by a number, as in bb.7".into()),
        },
        Sort::VirtualRegister if is_number(bare) || is_word(bare) && !bare.contains('.') => {
            Ok(format!("%{bare}"))
        }
        Sort::VirtualRegister => {
            Err("A virtual register is named by a number, or by a word without dots".into())
        }
        _ if !is_word(name) || name == "." => {
            Err("A name holds letters, digits, '_', '.' and '$', and does not start with a digit"
                .into())
        }
        _ if is_reserved(sort, name) => {
            Err(format!("{name} already means something to the assembler"))
        }
        _ => Ok(name.to_owned()),
    }
}

fn is_reserved(sort: Sort, name: &str) -> bool {
    if sort == Sort::Macro {
        let lower = name.to_ascii_lowercase();
        return Directive::named(name).is_some()
            || !processors_with(Variant::split(&lower).0).is_empty();
    }
    let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered = prefix != name && matches!(prefix, "v" | "s" | "a" | "acc" | "ttmp");
    let is_flag = Modifier::named(name).is_some_and(Modifier::is_bare);
    is_numbered || is_flag || name == "off" || Register::named(name).is_some()
}

fn is_taken(document: Document, line: u32, new: &Word) -> bool {
    let is_built = !names::defining(document, line, &new.text, new.sort == Sort::Macro).is_empty();
    let is_listed = new.sort == Sort::VirtualRegister && listed(document, line, new).is_some();
    is_built || is_listed || !names::occurrences(document, line, new).is_empty()
}

/// The number in the function's `registers:` entry for a virtual register.
fn listed(document: Document, line: u32, register: &Word) -> Option<Origin> {
    const KEY: &str = "id:";
    let number = &register.text[1..];
    let body = names::function_lines(document, line).map(|line| (line, document.line(line)));
    let header = body.take_while(|(_, text)| !text.trim_start().starts_with("body:"));
    header.filter(|(_, text)| text.contains("class:")).find_map(|(line, text)| {
        let value = text.split_once(KEY)?.1.trim_start();
        let start = (text.len() - value.len()) as u32;
        let span = Span { start, end: start + number.len() as u32 };
        (value.split(',').next()?.trim() == number).then(|| document.origin(line, span))
    })
}

/// A function's YAML can refer to numbered registers only.
fn header_edit(
    document: Document,
    line: u32,
    old: &Word,
    new: &Word,
    occurrences: &[Occurrence],
) -> Result<Option<TextEdit>, Refusal> {
    let entry = listed(document, line, old);
    if new.text[1..].parse::<u32>().is_ok() {
        return Ok(entry.map(|at| TextEdit::replace(at, new.text[1..].to_owned())));
    }
    let followed_by = |marks: &[char]| {
        occurrences.iter().any(|it| {
            let line = document.line(it.at.line);
            let rest = line[it.at.span.end as usize..].trim_start_matches(is_name_character);
            rest.starts_with(marks)
        })
    };
    match followed_by(&['\'', '"']) || entry.is_some() && !followed_by(&[':']) {
        true => {
            Err(format!("The function's header needs {} by number, so give it a number", old.text))
        }
        false => Ok(None),
    }
}
