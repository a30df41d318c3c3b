//! Remembers what each segment does to each state, by content.
//!
//! A remembered state names a statement by its segment's content and its offset there, so it stays valid when code
//! moves. Every answer is a pure function of its key, which makes a check after an edit equal to a fresh one.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::Function;
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::conditions::{self, Split};
use super::graph::{Graph, LONGEST_SEGMENT, Segment};
use crate::demand::Violation;
use crate::machine::{Machine, State};
use crate::model::Model;
use crate::op::Site;

pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

const OFFSET_BITS: u64 = LONGEST_SEGMENT as u64;

/// Translates between statement indices and the names that outlive edits.
#[derive(Debug)]
pub struct Names {
    pub segments: Vec<Segment>,
    keys: Vec<u64>,
    starts: HashMap<u64, u32>,
}

impl Names {
    pub fn new(function: &Function, segments: Vec<Segment>, model: &Model) -> Self {
        let seed = hash(model);
        let mut starts = HashMap::with_capacity_and_hasher(segments.len(), Default::default());
        let mut repeats =
            HashMap::<u64, u32>::with_capacity_and_hasher(segments.len(), Default::default());
        let key = |segment: &Segment| {
            let content = seed ^ function.fingerprint_of(segment.statements.clone());
            let repeat = repeats.entry(content).and_modify(|count| *count += 1).or_default();
            let key = hash((content, *repeat, segment.starts_block)) & !OFFSET_BITS;
            starts.insert(key, segment.statements.start as u32);
            key
        };
        let keys = segments.iter().map(key).collect();
        Self { segments, keys, starts }
    }

    pub fn segment_of(&self, statement: usize) -> usize {
        self.segments.partition_point(|segment| segment.statements.end <= statement)
    }

    pub fn index(&self, name: Site) -> Site {
        u64::from(self.starts[&(name & !OFFSET_BITS)]) + (name & OFFSET_BITS)
    }

    /// `near` is the segment that the statement is most likely in.
    fn name(&self, index: Site, near: usize) -> Site {
        let index = index as usize;
        let segment = if self.segments[near].statements.contains(&index) {
            near
        } else {
            self.segment_of(index)
        };
        self.keys[segment] | (index - self.segments[segment].statements.start) as u64
    }
}

/// A state under lasting names.
#[derive(Debug)]
pub struct Kept {
    pub hash: u64,
    state: State,
}

impl Kept {
    pub fn new(state: State) -> Arc<Self> {
        Arc::new(Self { hash: hash(&state), state })
    }

    pub fn open(&self, names: &Names) -> State {
        let mut state = self.state.clone();
        state.relocate(|name| names.index(name));
        state
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub exit: Arc<Kept>,
    violations: Box<[Violation]>,
}

impl Outcome {
    /// Whether two outcomes of one segment ask for the same remedies in the same places.
    pub fn has_violations_of(&self, other: &Self) -> bool {
        let asked = |violation: &Violation| (violation.at, violation.remedy);
        self.violations.iter().map(asked).eq(other.violations.iter().map(asked))
    }

    pub fn violations<'a>(&'a self, names: &'a Names) -> impl Iterator<Item = Violation> + 'a {
        self.violations.iter().cloned().map(|mut violation| {
            violation.relocate(|name| names.index(name));
            violation
        })
    }
}

#[derive(Default)]
pub struct Memo {
    outcomes: HashMap<(u64, u64), Arc<Outcome>>,
    joins: HashMap<(u64, u64), Arc<Kept>>,
    splits: HashMap<u64, Option<Arc<Split>>>,
}

impl Memo {
    pub fn len(&self) -> usize {
        self.outcomes.len() + self.joins.len() + self.splits.len()
    }

    /// Forgets what no solution holds any more.
    pub fn sweep(&mut self) {
        self.outcomes.retain(|_, outcome| Arc::strong_count(outcome) > 1);
        self.joins.retain(|_, state| Arc::strong_count(state) > 1);
        self.splits.clear();
    }

    pub fn split(
        &mut self,
        function: &Function,
        names: &Names,
        graph: &Graph,
        range: Range<u32>,
    ) -> Option<Arc<Split>> {
        let mut shape = FixedState::default().build_hasher();
        for segment in range.clone() {
            (names.keys[segment as usize], graph.is_entrance(segment, &range)).hash(&mut shape);
            for to in &graph.successors[segment as usize] {
                shape.write_u32(if range.contains(to) { to - range.start } else { u32::MAX });
            }
        }
        let split = || conditions::split(function, &names.segments, graph, range).map(Arc::new);
        self.splits.entry(shape.finish()).or_insert_with(split).clone()
    }

    pub fn join(&mut self, one: &Kept, other: &Kept, model: &Model) -> Arc<Kept> {
        let joined = self.joins.entry((one.hash, other.hash)).or_insert_with(|| {
            let mut state = one.state.clone();
            state.join(&other.state, model);
            Kept::new(state)
        });
        joined.clone()
    }

    pub fn run(
        &mut self,
        segment: usize,
        entry: &Kept,
        names: &Names,
        function: &Function,
        machine: &mut Machine,
        model: &Model,
    ) -> Arc<Outcome> {
        let outcome = self.outcomes.entry((names.keys[segment], entry.hash)).or_insert_with(|| {
            let Segment { statements, starts_block } = &names.segments[segment];
            machine.start(entry.open(names), *starts_block);
            statements
                .clone()
                .for_each(|at| machine.step(at as Site, function.statements[at].marks));
            let name = |index| names.name(index, segment);
            machine.state.relocate(name);
            machine.state.normalize(model);
            machine.violations.iter_mut().for_each(|violation| violation.relocate(name));
            Arc::new(Outcome {
                exit: Kept::new(machine.state.clone()),
                violations: machine.violations.drain(..).collect(),
            })
        });
        outcome.clone()
    }
}
