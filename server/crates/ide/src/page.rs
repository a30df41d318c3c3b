//! The text of a hover.
//!
//! Prose is ours. Whatever comes from a user's file goes through [`code`] or [`Page::code`], so it stays text.

use std::fmt::Display;

use itertools::Itertools;

/// Longer lists and listings end with a count of the rest.
const MOST_ITEMS: usize = 12;
const MOST_LINES: usize = 40;

#[derive(Debug, Default)]
pub struct Page(Vec<Block>);

#[derive(Debug)]
enum Block {
    Code { language: &'static str, text: String },
    Paragraph(String),
    List { title: String, items: Vec<String> },
}

/// A code span that its text cannot end.
pub(crate) fn code(text: impl Display) -> String {
    let text = text.to_string().replace(char::is_control, " ");
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let gap = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// Such as `1 wait state` or `3 wait states`.
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = match (number.as_str(), noun.ends_with('s')) {
        ("1", _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{number} {noun}{ending}")
}

/// The first few, and then how many are left out.
pub(crate) fn abridged(items: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut items = items.into_iter();
    let mut shown = items.by_ref().take(most).collect_vec();
    shown.extend(
        Some(items.count()).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more")),
    );
    shown
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

impl Page {
    pub(crate) fn code(&mut self, is_mir: bool, lines: impl IntoIterator<Item = String>) {
        let language = if is_mir { "llvm-mir" } else { "amdgpu-asm" };
        self.0.push(Block::Code { language, text: abridged(lines, MOST_LINES).join("\n") });
    }

    /// Adds nothing for an empty text.
    pub(crate) fn paragraph(&mut self, text: impl Into<String>) {
        self.0.extend(Some(text.into()).filter(|text| !text.is_empty()).map(Block::Paragraph));
    }

    /// Adds nothing for an empty list.
    pub(crate) fn list(
        &mut self,
        title: impl Into<String>,
        items: impl IntoIterator<Item = String>,
    ) {
        let items = abridged(items, MOST_ITEMS);
        if !items.is_empty() {
            self.0.push(Block::List { title: title.into(), items });
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn render(&self, as_markdown: bool) -> String {
        let strong = if as_markdown { "**" } else { "" };
        let render = |block: &Block| match block {
            Block::Code { language, text } if as_markdown => {
                let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
                format!("{fence}{language}\n{text}\n{fence}")
            }
            Block::Code { text, .. } | Block::Paragraph(text) => text.clone(),
            Block::List { title, items } => {
                format!("{strong}{title}{strong}\n- {}", items.join("\n- "))
            }
        };
        self.0.iter().map(render).join("\n\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_cannot_leave_its_code_span_or_block() {
        assert_eq!(code("a` [x](y) ``\n\n# b"), "``` a` [x](y) ``  # b ```");
        let mut page = Page::default();
        page.code(false, ["```".to_owned(), "![x](y)".to_owned()]);
        assert_eq!(page.render(true), "````amdgpu-asm\n```\n![x](y)\n````");
        assert_eq!(page.render(false), "```\n![x](y)");
    }
}
