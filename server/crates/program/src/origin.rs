//! Where in the sources something was written.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

/// The document, or a file that it includes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    pub const ROOT: Self = Self(0);
}

/// A range of bytes within one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A [`Span`] in six bytes, which brings an operand from four words to three. It ends at 16 MiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedSpan([[u8; 3]; 2]);

impl PackedSpan {
    pub fn get(self) -> Span {
        let [start, end] = self.0.map(|[a, b, c]| u32::from_le_bytes([a, b, c, 0]));
        Span { start, end }
    }

    pub fn is_empty(self) -> bool {
        self.0[0] == self.0[1]
    }
}

impl From<Span> for PackedSpan {
    fn from(Span { start, end }: Span) -> Self {
        Self([start, end].map(|at| at.min(0xff_ffff).to_le_bytes()).map(|[a, b, c, _]| [a, b, c]))
    }
}

impl Hash for PackedSpan {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

/// A piece of one line. Inside a macro or a repeat, it is the line of the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub file: FileId,
    /// From 0.
    pub line: u32,
    /// Leaves out indentation, labels and comments.
    pub span: Span,
    /// The innermost expansion that reached this line.
    pub expansion: Option<ExpansionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpansionId(NonZeroU32);

impl ExpansionId {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}
