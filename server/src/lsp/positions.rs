//! Converts between the protocol's positions and bytes. Places outside the text are clamped to it.

use amdgpu_check::{Point, text};
use ropey::Rope;
use tower_lsp_server::ls_types::{Position, Range};

/// The unit in which the client counts within a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    fn units(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
        }
    }

    pub fn point(self, text: &Rope, position: Position) -> Point {
        let last = text.len_lines() as u32 - 1;
        let (number, mut units) = match position.line > last {
            true => (last, u32::MAX),
            false => (position.line, position.character),
        };
        let line = text::line(text, number);
        let is_past = |&(_, character): &(usize, char)| {
            units.checked_sub(self.units(character)).map(|left| units = left).is_none()
        };
        Point::new(
            number,
            line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at) as u32,
        )
    }

    /// A byte of `u32::MAX` stands for the end of the line.
    pub fn position(self, text: &Rope, point: Point) -> Position {
        // In ASCII a byte is a unit, and finding the line is most of the cost.
        if text.len_bytes() == text.len_chars() && point.byte != u32::MAX {
            return Position::new(point.line, point.byte);
        }
        Position::new(point.line, self.column(&text::line(text, point.line), point.byte))
    }

    pub fn column(self, line: &str, byte: u32) -> u32 {
        let before = &line[..line.floor_char_boundary(byte as usize)];
        before.chars().map(|character| self.units(character)).sum()
    }

    /// The indices of the rope's characters.
    pub fn characters(self, text: &Rope, range: Range) -> std::ops::Range<usize> {
        let index = |position| {
            let Point { line, byte } = self.point(text, position);
            text.byte_to_char(text.line_to_byte(line as usize) + byte as usize)
        };
        index(range.start)..index(range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_units_and_stop_at_the_end_of_the_line() {
        let text = Rope::from("é😀x\r\nab");
        let byte = |encoding: Encoding, unit| encoding.point(&text, Position::new(0, unit)).byte;
        assert_eq!([0, 1, 2, 3, 4, 99].map(|unit| byte(Encoding::Utf16, unit)), [0, 2, 2, 6, 7, 7]);
        assert_eq!([1, 2, 6, 8].map(|unit| byte(Encoding::Utf8, unit)), [0, 2, 6, 7]);
        assert_eq!(Encoding::Utf16.position(&text, Point::new(0, 6)), Position::new(0, 3));
        assert_eq!(Encoding::Utf16.point(&text, Position::new(9, 0)), Point::new(1, 2));
    }
}
