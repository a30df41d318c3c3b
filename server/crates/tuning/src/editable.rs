//! Which statements a rewrite may touch.

use std::ops::Range;
use std::sync::OnceLock;

use amdgpu_isa::Kind;
use amdgpu_program::{FileId, Function, Marks, Operand, Value};
use foldhash::HashSet;

use crate::dependence::{Graph, Loaded};

/// How far after `s_getpc_b64` a relocation may count its distance from it.
const RELOCATION_REACH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Freedom {
    Free,
    /// It heads a group that must stay as it is.
    Head,
    /// Inside such a group, or not written as a line of this file.
    Sealed,
}

pub struct Editable<'a> {
    function: &'a Function,
    freedom: Vec<Freedom>,
    loaded: OnceLock<Loaded>,
}

impl<'a> Editable<'a> {
    pub fn new(function: &'a Function) -> Self {
        let statements = &function.statements;
        let mut freedom = Vec::with_capacity(statements.len());
        let mut sealed_until = 0;
        let copies = statements.iter().rev().take_while(|one| one.marks.contains(Marks::COPY));
        let copied: HashSet<_> = copies.map(|copy| copy.origin.line).collect();
        for (at, statement) in statements.iter().enumerate() {
            let origin = statement.origin;
            // A macro's line stands for all its expansions, and a routine's for all its calls.
            let is_foreign = origin.file != FileId::ROOT
                || origin.expansion.is_some()
                || copied.contains(&origin.line)
                || statement.marks.intersects(Marks::DECODED | Marks::BUNDLED);
            let members = group_after(function, at);
            freedom.push(match members {
                _ if is_foreign || at < sealed_until => Freedom::Sealed,
                0 => Freedom::Free,
                _ => Freedom::Head,
            });
            sealed_until = sealed_until.max(at + 1 + members);
        }
        Self { function, freedom, loaded: OnceLock::new() }
    }

    /// The dependences within part of a stretch.
    pub fn graph(&self, statements: Range<usize>) -> Graph {
        let loaded = self.loaded.get_or_init(|| Loaded::of(self.function));
        Graph::knowing(self.function, statements, loaded)
    }

    /// Whether the statement may change, move or go.
    pub fn is_free(&self, at: usize) -> bool {
        self.freedom[at] == Freedom::Free
    }

    /// Whether another statement may be put before it.
    pub fn is_open(&self, at: usize) -> bool {
        self.freedom[at] < Freedom::Sealed
    }

    /// Cuts a range wherever nothing may move across: at blocks, directives and unread code.
    pub fn stretches(&self, statements: Range<usize>) -> impl Iterator<Item = Range<usize>> + 'a {
        let (function, mut start) = (self.function, statements.start);
        std::iter::from_fn(move || {
            if start >= statements.end {
                return None;
            }
            let block = &function.flow.blocks()[function.flow.block_of(start)];
            let limit = block.statements.end.min(statements.end);
            let is_cut = |&at: &usize| function.statements[at].marks.intersects(Marks::GAPS);
            let end = (start + 1..limit).find(is_cut).unwrap_or(limit);
            Some(std::mem::replace(&mut start, end)..end)
        })
    }
}

/// How many of the next statements count on their distance from this one.
fn group_after(function: &Function, at: usize) -> usize {
    let instruction = function.instruction(at);
    if instruction.kind() == Kind::Clause {
        return (instruction.first_immediate().unwrap_or(0) & 63) as usize + 1;
    }
    if instruction.kind() != Kind::GetPc {
        return 0;
    }
    let mut next = function.statements[at + 1..].iter().take(RELOCATION_REACH);
    let has_symbol = |operands: &[Operand]| operands.iter().any(|one| one.value == Value::Opaque);
    next.rposition(|statement| has_symbol(statement.instruction.operands()))
        .map_or(0, |last| last + 1)
}
