//! What a function looks like after edits.
//!
//! An index in an edit names a place in the unedited function, which stays where it is when its statement moves or
//! goes. Each place yields what is put before it, then its own statement, then what is put after it. A move to a
//! block's end counts as put after the block's last statement. Replacements follow a statement wherever it goes.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use crate::{ControlFlow, Edit, Function, Instruction, Marks, Statement};

/// One statement of the edited function.
#[derive(Clone, Debug)]
pub struct Placed<'a> {
    pub instruction: Cow<'a, Arc<Instruction>>,
    /// The statement that it was, unless it is new.
    pub source: Option<usize>,
    /// The place that yields it.
    pub place: usize,
    /// The insertion or move that put it here, as an index into the edits.
    pub put_by: Option<usize>,
}

/// What the edits do to one statement.
#[derive(Default)]
struct Fate {
    instruction: Option<Arc<Instruction>>,
    deleted: bool,
    /// Its last move.
    moved_by: Option<usize>,
}

impl Function {
    /// What some places yield. They must ascend.
    pub fn layout<'a>(
        &'a self,
        places: impl IntoIterator<Item = usize>,
        edits: &'a [Edit],
    ) -> Vec<Placed<'a>> {
        let fates = self.fates(edits);
        let own = |at: usize, fate: Option<&Fate>| match fate.and_then(|it| it.instruction.clone())
        {
            Some(changed) => Cow::Owned(changed),
            None => Cow::Borrowed(&self.statements[at].instruction),
        };
        // Sorting by (place, is after) is stable, so edits at one place stay in order.
        let mut arrivals = Vec::new();
        for (index, edit) in edits.iter().enumerate() {
            let (place, after, source, instruction) = match *edit {
                Edit::InsertBefore { at, ref instruction } => {
                    (at, false, None, Cow::Borrowed(instruction))
                }
                Edit::InsertAfter { at, ref instruction } => {
                    (at, true, None, Cow::Borrowed(instruction))
                }
                Edit::Move { at, before }
                    if fates[&at].moved_by == Some(index) && !fates[&at].deleted =>
                {
                    let to_end =
                        self.flow.blocks()[self.flow.block_of(at)].statements.end == before;
                    (before - usize::from(to_end), to_end, Some(at), own(at, fates.get(&at)))
                }
                _ => continue,
            };
            arrivals.push((after, Placed { instruction, source, place, put_by: Some(index) }));
        }
        arrivals.sort_by_key(|(after, placed)| (placed.place, *after));

        let places = places.into_iter();
        let mut layout = Vec::with_capacity(places.size_hint().0 + arrivals.len());
        let mut arrivals = arrivals.into_iter().peekable();
        for place in places {
            while arrivals.next_if(|(_, placed)| placed.place < place).is_some() {}
            let mut arrive = |after: bool, layout: &mut Vec<_>| {
                while let Some((_, placed)) =
                    arrivals.next_if(|(side, placed)| (placed.place, *side) == (place, after))
                {
                    layout.push(placed);
                }
            };
            arrive(false, &mut layout);
            let fate = fates.get(&place);
            if fate.is_none_or(|fate| !fate.deleted && fate.moved_by.is_none()) {
                let instruction = own(place, fate);
                layout.push(Placed { instruction, source: Some(place), place, put_by: None });
            }
            arrive(true, &mut layout);
        }
        layout
    }

    fn fates(&self, edits: &[Edit]) -> HashMap<usize, Fate> {
        let mut fates = HashMap::<usize, Fate>::with_capacity(edits.len());
        for (index, edit) in edits.iter().enumerate() {
            match *edit {
                Edit::Replace { at, ref instruction } => {
                    fates.entry(at).or_default().instruction = Some(instruction.clone());
                }
                Edit::SetOperand { at, role, value } => {
                    let changed = &mut fates.entry(at).or_default().instruction;
                    let current = changed.as_deref().unwrap_or(self.instruction(at));
                    *changed = Some(Arc::new(current.with_value(role, value)));
                }
                Edit::Delete { at } | Edit::Absorb { at, .. } => {
                    fates.entry(at).or_default().deleted = true;
                }
                Edit::Move { at, .. } => fates.entry(at).or_default().moved_by = Some(index),
                Edit::InsertBefore { .. } | Edit::InsertAfter { .. } | Edit::Text { .. } => {}
            }
        }
        fates
    }

    /// A copy with the edits applied. A new statement takes the origin of its place. Text edits are ignored.
    pub fn edited(&self, edits: &[Edit]) -> Self {
        let layout = self.layout(0..self.statements.len(), edits);
        let position = |place: usize| layout.partition_point(|placed| placed.place < place);
        let flow = ControlFlow::new(self.flow.blocks().iter().map(|block| {
            let Range { start, end } = block.statements;
            (position(start)..position(end), block.successors.clone())
        }));
        let mut statements = Vec::with_capacity(layout.len());
        // A gap belongs to its place, so it passes to whatever now comes first after it.
        let mut passed = 0;
        for placed in layout {
            let skipped = &self.statements[passed.min(placed.place + 1)..=placed.place];
            let gap = skipped.iter().fold(Marks::empty(), |all, one| all | one.marks) & Marks::GAPS;
            passed = placed.place + 1;
            let model = &self.statements[placed.source.unwrap_or(placed.place)];
            let kept = match placed.source {
                Some(_) => model.marks - Marks::GAPS,
                None => model.marks & (Marks::BUNDLED | Marks::INLINE_ASSEMBLY),
            };
            let instruction = placed.instruction.into_owned();
            statements.push(Statement { instruction, origin: model.origin, marks: kept | gap });
        }
        self.with_code(statements, flow)
    }

    pub fn with_code(&self, statements: Vec<Statement>, flow: ControlFlow) -> Self {
        Self {
            name: self.name.clone(),
            resources: self.resources.clone(),
            virtual_registers: self.virtual_registers.clone(),
            statements: statements.into(),
            flow,
            ..*self
        }
    }
}
