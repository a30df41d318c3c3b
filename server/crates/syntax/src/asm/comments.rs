//! Takes comments off lines before they are parsed, so that more of them are equal.

use std::borrow::Cow;
use std::ops::Range;

/// Reads lines in order, since a block comment can span them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    pub in_block: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stripped<'a> {
    /// Trimmed. A comment in the middle becomes spaces, so that columns stay.
    pub code: Cow<'a, str>,
    /// The byte of the line at which `code` starts.
    pub indent: u32,
}

impl<'a> Stripped<'a> {
    /// The code and the indent of a line within [`Comments::plain_length`].
    #[inline]
    pub fn plain(line: &'a str) -> (&'a str, u32) {
        let code = line.strip_prefix('\u{feff}').unwrap_or(line).trim_ascii_start();
        (code.trim_ascii_end(), (line.len() - code.len()) as u32)
    }
}

impl Comments {
    /// How much of the coming text surely holds no comment. One search does for many lines.
    pub fn plain_length(&self, text: &str) -> usize {
        let length = || memchr::memchr2(b';', b'/', text.as_bytes()).unwrap_or(text.len());
        if self.in_block { 0 } else { length() }
    }

    /// Gives the bytes of each comment, with its delimiters, to `on_comment`.
    pub fn strip<'a>(
        &mut self,
        line: &'a str,
        mut on_comment: impl FnMut(Range<usize>),
    ) -> Stripped<'a> {
        let mut code = Cow::Borrowed(line);
        let (mut start, mut end) = (if line.starts_with('\u{feff}') { 3 } else { 0 }, line.len());
        let mut from = start;
        while let Some(comment) = self.next_comment(line.as_bytes(), from) {
            from = comment.end;
            on_comment(comment.clone());
            if code[start..comment.start].trim_ascii().is_empty() {
                start = comment.end;
            } else if line[comment.end..].trim_ascii().is_empty() {
                end = comment.start;
            } else {
                code.to_mut().replace_range(comment.clone(), &" ".repeat(comment.len()));
            }
        }
        start = end - code[start..end].trim_ascii_start().len();
        end = start + code[start..end].trim_ascii_end().len();
        let code = match code {
            Cow::Borrowed(_) => Cow::Borrowed(&line[start..end]),
            Cow::Owned(blanked) => Cow::Owned(blanked[start..end].to_owned()),
        };
        Stripped { code, indent: start as u32 }
    }

    fn next_comment(&mut self, line: &[u8], mut from: usize) -> Option<Range<usize>> {
        if self.in_block {
            return (from < line.len()).then(|| from..self.block_end(line, from));
        }
        // What follows a leading `#` is a comment to the assembler, so nothing in it opens a block.
        if line[from..].trim_ascii_start().starts_with(b"#") {
            return None;
        }
        loop {
            let at = from + memchr::memchr3(b';', b'/', b'"', line.get(from..)?)?;
            let is_character = at > 0 && line[at - 1] == b'\'' && line.get(at + 1) == Some(&b'\'');
            from = match line[at..] {
                _ if is_character => at + 1,
                [b';', ..] | [b'/', b'/', ..] => return Some(at..line.len()),
                [b'/', b'*', ..] => return Some(at..self.block_end(line, at + 2)),
                [b'"', ..] => string_end(line, at + 1),
                _ => at + 1,
            };
        }
    }

    fn block_end(&mut self, line: &[u8], from: usize) -> usize {
        let mut slashes = memchr::memchr_iter(b'/', &line[from..]).map(|at| from + at);
        let closing = slashes.find(|&at| at > from && line[at - 1] == b'*');
        self.in_block = closing.is_none();
        closing.map_or(line.len(), |at| at + 1)
    }
}

fn string_end(line: &[u8], mut at: usize) -> usize {
    while at < line.len() && line[at] != b'"' {
        at += if line[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strip(text: &str) -> Vec<(u32, String)> {
        let mut comments = Comments::default();
        let lines = text.lines().map(|line| comments.strip(line, |_| ()));
        lines.map(|line| (line.indent, line.code.into_owned())).collect()
    }

    #[test]
    fn code_keeps_its_columns() {
        assert_eq!(strip("\u{feff}\ta ; é"), [(4, "a".into())]);
        assert_eq!(strip("/*é*/ a /**/ b // c"), [(7, "a      b".into())]);
    }

    #[test]
    fn a_block_spans_lines() {
        assert_eq!(strip("a /*/\n; b\n*/ c"), [(0, "a".into()), (3, "".into()), (3, "c".into())]);
        assert_eq!(strip("a ; /*\n# /*\nb")[2], (0, "b".into()));
    }

    #[test]
    fn quotes_hide_comment_marks() {
        assert_eq!(strip(r#"a "\";//" ';' 4/2 ; b"#), [(0, r#"a "\";//" ';' 4/2"#.into())]);
    }
}
