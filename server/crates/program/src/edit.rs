//! Changes to a function, in terms of its statements. The layer above spells them in the file's language and style.

use std::sync::Arc;

use amdgpu_isa::Role;

use crate::{Instruction, Origin, Value};

/// Indices name statements of the function as it was before any edit. Edits at one place apply in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// After any label of the statement.
    InsertBefore {
        at: usize,
        instruction: Arc<Instruction>,
    },
    InsertAfter {
        at: usize,
        instruction: Arc<Instruction>,
    },
    /// Operands that equal those of a replaced or absorbed statement keep its spelling.
    Replace {
        at: usize,
        instruction: Arc<Instruction>,
    },
    /// Changes one operand or modifier, and keeps the rest of the text.
    SetOperand {
        at: usize,
        role: Role,
        value: Value,
    },
    Delete {
        at: usize,
    },
    /// Deletes `at`, whose work and comments go to the statement `into`.
    Absorb {
        at: usize,
        into: usize,
    },
    /// Moves a statement and its comments within a block. `before` may be the block's end.
    Move {
        at: usize,
        before: usize,
    },
    /// Replaces a piece of a line, such as a misspelt mnemonic or a declared figure.
    Text {
        at: Origin,
        text: String,
    },
}

impl Edit {
    /// The statement that it changes or adjoins.
    pub fn subject(&self) -> Option<usize> {
        match *self {
            Self::InsertBefore { at, .. }
            | Self::InsertAfter { at, .. }
            | Self::Replace { at, .. }
            | Self::SetOperand { at, .. }
            | Self::Delete { at }
            | Self::Absorb { at, .. }
            | Self::Move { at, .. } => Some(at),
            Self::Text { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    /// Keeps the meaning, so `--fix` and fix-all apply it.
    Safe,
    /// A guess, which only a person should apply.
    Suggested,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// `None` is titled from its edits, as in "Change s_nop 3 to s_nop 4".
    pub title: Option<String>,
    pub safety: Safety,
    pub edits: Vec<Edit>,
}

impl Fix {
    pub fn safe(edits: Vec<Edit>) -> Self {
        Self { title: None, safety: Safety::Safe, edits }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }
}
