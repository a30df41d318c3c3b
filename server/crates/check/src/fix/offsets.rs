//! Distances that the text states as numbers: branch offsets, and the addends of relocations after
//! `s_getpc_b64`. A fix that adds or removes bytes within one corrects it, or is withheld.

use std::ops::Range;

use amdgpu_isa::{Class, Kind, Role};
use amdgpu_program::{Function, Instruction, Language, Marks, Origin, Placed, Span, Value};

use itertools::Itertools;

use super::style::format_like;
use super::{Plan, Speller, inserted, places, slots};
use crate::text::{TextEdit, parse_integer};

/// How many statements after `s_getpc_b64` are searched for the arithmetic on its result.
const ADDRESS_ARITHMETIC: usize = 12;

/// Position `2 * n` lies between statement `n` and its label. Position `2 * n + 1` is in or just after it.
type Position = usize;

/// Bytes added, or if negative removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Growth {
    function: usize,
    position: Position,
    bytes: i64,
}

/// Those of one function.
pub struct Distances {
    all: Vec<Distance>,
    /// What those that cannot be corrected span, in order and apart.
    rigid: Vec<Range<Position>>,
}

impl Distances {
    fn new(all: Vec<Distance>) -> Self {
        let rigid = all.iter().filter(|it| it.number.is_none()).map(|it| it.spans.clone());
        let merge = |one: Range<Position>, next: Range<Position>| match next.start < one.end {
            true => Ok(one.start..next.end.max(one.end)),
            false => Err((one, next)),
        };
        let rigid = rigid.filter(|spans| !spans.is_empty()).sorted_by_key(|spans| spans.start);
        Self { rigid: rigid.coalesce(merge).collect(), all }
    }

    fn is_rigid(&self, position: Position) -> bool {
        let next = self.rigid.get(self.rigid.partition_point(|spans| spans.end <= position));
        next.is_some_and(|spans| spans.contains(&position))
    }
}

struct Distance {
    spans: Range<Position>,
    /// `None` where the text cannot be corrected.
    number: Option<Number>,
}

struct Number {
    at: Origin,
    value: i64,
    unit: Unit,
}

enum Unit {
    /// In words.
    Branch { backward: bool },
    /// In bytes. The span is empty where no addend is written.
    Addend,
}

impl Speller<'_> {
    fn distances(&self, index: usize) -> &Distances {
        self.distances[index].get_or_init(|| {
            let function = &self.snapshot.functions()[index];
            Distances::new(self.branches(function).chain(self.addresses(function)).collect())
        })
    }

    /// Whether any function has some.
    pub(super) fn has_distances(&self) -> bool {
        let has = |index| !self.distances(index).all.is_empty();
        *self.has_distances.get_or_init(|| (0..self.distances.len()).any(has))
    }

    fn branches(&self, function: &Function) -> impl Iterator<Item = Distance> {
        let blocks = function.flow.blocks();
        let in_assembly = blocks.iter().filter(|_| function.language == Language::Assembly);
        in_assembly.filter_map(|block| {
            let at = block.statements.clone().last()?;
            let branch = function.instruction(at);
            let is_direct =
                branch.is(Class::BRANCH | Class::CALL) && !branch.is(Class::INDIRECT_BRANCH);
            if !is_direct || function.statements[at].marks.contains(Marks::COPY) {
                return None;
            }
            let operand = branch.operands().iter().find(|operand| operand.immediate().is_some())?;
            let words = i64::from(operand.immediate()? as i16);
            let target = 2 * written_start(function, *block.successors.first()?);
            let backward = words < 0;
            let spans = if backward { target..2 * at + 1 } else { 2 * at + 1..target };
            let number = self.piece(function, at, operand.span.get());
            let number = number.filter(|&at| parse_integer(self.written(at)).is_some());
            let unit = Unit::Branch { backward };
            Some(Distance { spans, number: number.map(|at| Number { at, value: words, unit }) })
        })
    }

    fn addresses(&self, function: &Function) -> Vec<Distance> {
        let mut distances = Vec::new();
        let reads = |at: &usize| function.instruction(*at).kind() == Kind::GetPc;
        for start in (0..function.own_statements().len()).filter(reads) {
            let (mut is_symbolic, mut is_moved, mut is_jump) = (false, false, false);
            let address = function.instruction(start).register(Role::Sdst);
            let following = (start + 1..function.statements.len()).take(ADDRESS_ARITHMETIC);
            for at in following.take_while(|at| !reads(at)) {
                let instruction = function.instruction(at);
                if instruction.is(Class::BRANCH | Class::CALL | Class::RETURN) {
                    if !is_symbolic && function.statements[at].marks.contains(Marks::RESOLVED) {
                        distances.extend(jumps(function, start, at));
                        is_jump = true;
                    }
                    break;
                }
                is_moved |= instruction.is(Class::SALU)
                    && instruction.reads().any(|read| address.is_some_and(|it| it.overlaps(read)));
                let is_symbol =
                    instruction.operands().iter().any(|operand| operand.value == Value::Opaque);
                if !is_symbol || !instruction.is(Class::SALU) {
                    continue;
                }
                is_symbolic = true;
                let text = self.written(function.statements[at].origin);
                let spans = 2 * start + 1..2 * at + 1;
                if let Some((span, value)) = addend(text, function.language) {
                    let number = self.piece(function, at, span);
                    let number = number.map(|at| Number { at, value, unit: Unit::Addend });
                    distances.push(Distance { spans, number });
                } else if function.language == Language::Assembly && !text.contains(['-', '@']) {
                    // A bare label is relative to its own place. The assembler works out a difference itself.
                    distances.push(Distance { spans, number: None });
                }
            }
            if is_moved && !is_symbolic && !is_jump && function.language == Language::Assembly {
                // A number was added to the address, which may now lie anywhere.
                distances.push(Distance { spans: 0..Position::MAX, number: None });
            }
        }
        distances
    }

    /// A piece of a statement that can be changed without changing any other statement.
    fn piece(&self, function: &Function, at: usize, span: Span) -> Option<Origin> {
        let origin = function.statements[at].origin;
        let span =
            Span { start: origin.span.start + span.start, end: origin.span.start + span.end };

        (self.can_rewrite(function, at) && self.is_alone(function, at))
            .then_some(Origin { span, ..origin })
    }

    /// Where the plan adds or removes bytes, in every expansion of the lines that it changes.
    pub(super) fn growth(&self, plan: &Plan) -> Vec<Growth> {
        let matters = |&index: &usize| match self.snapshot.lowered.program.expansions.is_empty() {
            true => !self.distances(index).all.is_empty(),
            false => self.has_distances(),
        };
        let known = plan.function.filter(matters).zip(self.function(plan));
        let Some((index, function)) = known else { return Vec::new() };
        let size = |instruction: &Instruction| i64::from(instruction.size());
        let mut growth = Vec::new();
        let places = places(function, &plan.edits);
        let layout = function.layout(places.iter().copied(), &plan.edits);
        for slot in slots(&places, &layout) {
            let sum =
                |pieces: &[Placed]| pieces.iter().map(|one| size(&one.instruction)).sum::<i64>();
            let from_start = slot.own.map_or(0, |own| size(&own.instruction)) + sum(slot.after)
                - size(function.instruction(slot.place));
            let copies = self.snapshot.copies_of(function.statements[slot.place].origin);
            let only = [(index, slot.place)];
            for &(function, at) in if copies.len() > 1 { copies } else { &only } {
                growth.push(Growth { function, position: 2 * at, bytes: sum(slot.before) });
                growth.push(Growth { function, position: 2 * at + 1, bytes: from_start });
            }
        }
        growth.extend(plan.at_calls.iter().map(|call| Growth {
            function: index,
            position: 2 * call.first,
            bytes: size(&call.instruction),
        }));
        growth.retain(|growth| growth.bytes != 0);
        growth
    }

    pub(super) fn can_correct(&self, plan: &Plan) -> bool {
        let is_free = |it: &Growth| !self.distances(it.function).is_rigid(it.position);
        let inserts =
            !plan.at_calls.is_empty() || plan.edits.iter().any(|it| inserted(it).is_some());
        self.growth(plan).iter().all(is_free)
            && (!inserts || self.keep_clauses(&mut plan.clone()).is_some())
    }

    /// `None` if a distance cannot be corrected.
    pub(super) fn corrections(&self, mut growth: Vec<Growth>) -> Option<Vec<TextEdit>> {
        growth.sort_unstable();
        let mut edits = Vec::new();
        for within in growth.chunk_by(|a, b| a.function == b.function) {
            for distance in &self.distances(within[0].function).all {
                let index = |position| within.partition_point(|growth| growth.position < position);
                let crossed = within.get(index(distance.spans.start)..index(distance.spans.end));
                let bytes: i64 = crossed.into_iter().flatten().map(|growth| growth.bytes).sum();
                if bytes != 0 {
                    let number = distance.number.as_ref()?;
                    edits.push(TextEdit::replace(number.at, self.corrected(number, bytes)?));
                }
            }
        }
        Some(edits)
    }

    fn corrected(&self, number: &Number, bytes: i64) -> Option<String> {
        let old = self.written(number.at);
        let Unit::Branch { backward } = number.unit else {
            let gap =
                if self.snapshot.language == Language::Mir || old.contains(' ') { " " } else { "" };
            let value = number.value + bytes;
            return Some(format!("{gap}{}{gap}{}", if value < 0 { '-' } else { '+' }, value.abs()));
        };
        let words = i16::try_from(number.value + if backward { -bytes } else { bytes } / 4).ok()?;
        let is_signed = old.starts_with('-');
        Some(format_like(old, if is_signed { words.into() } else { (words as u16).into() }))
    }
}

/// A block's first statement, or for a copy of a routine the one that it was copied from.
fn written_start(function: &Function, block: usize) -> usize {
    let start = function.flow.blocks()[block].statements.start;
    let copy = function.statements.get(start).filter(|it| it.marks.contains(Marks::COPY));
    copy.and_then(|copy| function.statements.iter().position(|it| it.origin == copy.origin))
        .unwrap_or(start)
}

/// The code between `s_getpc_b64` and where a jump by a plain number of bytes lands.
fn jumps(function: &Function, start: usize, jump: usize) -> impl Iterator<Item = Distance> {
    let blocks = function.flow.blocks();
    blocks[function.flow.block_of(jump)].successors.iter().map(move |&target| {
        let (from, to) = (2 * start + 1, 2 * written_start(function, target));
        Distance { spans: from.min(to)..from.max(to), number: None }
    })
}

/// The `+4` of `f@rel32@lo+4`, or of MIR's `target-flags(amdgpu-rel32-lo) @f + 4`, and its value.
fn addend(text: &str, language: Language) -> Option<(Span, i64)> {
    let is_name = |c: char| c.is_alphanumeric() || "@_.$&\"".contains(c);
    let symbol = match language {
        Language::Assembly => ["@rel", "@gotpcrel"].iter().find_map(|kind| text.find(kind))?,
        Language::Mir => {
            let flag =
                ["(amdgpu-rel", "(amdgpu-gotprel"].iter().find_map(|kind| text.find(kind))?;
            flag + text[flag..].find(") ")? + 2
        }
    };
    let after_symbol = text[symbol..].trim_start_matches(is_name);
    let offset = |rest: &str| (text.len() - rest.len()) as u32;
    let start = offset(after_symbol);
    let Some(number) = after_symbol.trim_start().strip_prefix(['+', '-']).map(str::trim_start)
    else {
        return Some((Span { start, end: start }, 0));
    };
    let rest = number.trim_start_matches(is_name);
    let sign = if after_symbol.trim_start().starts_with('-') { -1 } else { 1 };
    Some(match parse_integer(&number[..number.len() - rest.len()]) {
        Some(value) => (Span { start, end: offset(rest) }, sign * value),
        None => (Span { start, end: start }, 0),
    })
}
