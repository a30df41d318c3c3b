//! What can be written at the cursor, on this target.

mod asm;
mod mir;
pub(crate) mod typing;

use amdgpu_isa::{Register, describe};
use itertools::Itertools;

use crate::words::is_name_character;
use crate::{Document, Sort};

/// Editors ask again as the word grows, so a longer list would only cost time.
const MOST: usize = 400;
/// The registers offered are those that code this many lines around the cursor uses.
const REACH: u32 = 500;

pub struct Completions {
    /// The byte of the line at which the word being typed starts.
    pub start: u32,
    /// Those that start with the word come first.
    pub items: Vec<Item>,
    pub is_incomplete: bool,
}

#[derive(Debug)]
pub struct Item {
    pub text: String,
    pub sort: Sort,
    pub detail: Option<String>,
}

impl Item {
    fn new(sort: Sort, text: impl Into<String>) -> Self {
        Self { text: text.into(), sort, detail: None }
    }
}

fn items<T: Into<String>>(sort: Sort, texts: impl IntoIterator<Item = T>) -> Vec<Item> {
    texts.into_iter().map(|text| Item::new(sort, text)).collect()
}

/// `before` is the cursor's line up to the cursor. It may be newer than the document.
pub fn complete(document: Document, line: u32, before: &str) -> Completions {
    let is_typed = |c| is_name_character(c) || document.is_mir() && matches!(c, '%' | '-');
    let (finished, typed) = before.split_at(before.trim_end_matches(is_typed).len());
    let offered = match document.is_mir() {
        true => mir::offer(document, line, finished, typed),
        false => asm::offer(document, line, before, typed),
    };
    let ranked =
        offered.into_iter().flatten().filter_map(|item| Some((rank(typed, &item.text)?, item)));
    let ranked = ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, item)| item);
    let mut items = ranked.unique_by(|item| item.text.clone()).take(MOST + 1).collect_vec();
    let is_incomplete = items.len() > MOST;
    items.truncate(MOST);
    for item in items.iter_mut().filter(|item| item.sort == Sort::Instruction) {
        item.detail = match document.is_mir() {
            true => mir::mnemonic(document, line, &item.text).and_then(describe),
            false => describe(&item.text),
        };
    }
    Completions { start: finished.len() as u32, items, is_incomplete }
}

/// Enough of a long list to fill the answer.
fn best(typed: &str, texts: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut ranks = [Vec::new(), Vec::new()];
    for text in texts {
        let Some(rank) = rank(typed, &text) else { continue };
        let kept = &mut ranks[usize::from(rank)];
        kept.extend((kept.len() <= MOST).then_some(text));
        if ranks[0].len() > MOST {
            break;
        }
    }
    ranks.into_iter().flatten()
}

/// 0 for a prefix, and 1 if the text holds the typed letters in order.
pub(crate) fn rank(typed: &str, text: &str) -> Option<u8> {
    let mut rest = text.bytes();
    let holds = typed.bytes().all(|wanted| rest.any(|byte| byte.eq_ignore_ascii_case(&wanted)));
    let starts = text.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
    holds.then_some(u8::from(!starts))
}

fn registers_nearby(document: Document, line: u32) -> impl Iterator<Item = Register> {
    let sites = document.sites_from(line.saturating_sub(REACH)..line + REACH);
    let operands = sites.flat_map(|site| site.instruction().operands());
    operands
        .filter_map(|operand| operand.register())
        .unique()
        .sorted_by_key(|it| (it.slots().start, it.count()))
}

#[cfg(test)]
mod tests;
