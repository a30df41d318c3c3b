//! Remembers what each segment does to each state, by content.
//!
//! A remembered state knows its producers only as instructions, so it holds wherever equal code leads to it: after an
//! edit, and in the next copy of an unrolled loop. Every answer is a pure function of its key, which makes a check after an
//! edit equal to a fresh one.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use amdgpu_program::{Function, Instruction, Statement};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::graph::{Graph, Segment};
use super::split::{self, Split};
use crate::demand::Violation;
use crate::machine::{Code, KnownParts, Machine, State};
use crate::model::Model;
use crate::op::Site;

/// One segment in this many is a sample.
const SAMPLED: u64 = 32;
const MOST_SAMPLES: usize = 1 << 14;

/// What a segment, or a join, makes of the state that it is given.
///
/// The sites of its inputs count the producers of that state, and then the statements of the segment or the producers of
/// the other state.
#[derive(Debug)]
pub struct Outcome {
    pub hash: u64,
    /// Its sites are indices into `sources`. An edit goes through all outcomes and few states, so they lie apart.
    state: Box<State>,
    /// The instructions of the first few, which the machine looks at again.
    producers: Box<[Arc<Instruction>]>,
    /// The site that each producer has among the inputs.
    pub sources: Box<[u32]>,
    /// How many producers the first input has.
    pub inherited: u32,
    pub is_join: bool,
    /// With the sites of the inputs.
    pub violations: Box<[Violation]>,
}

impl Outcome {
    /// For a state without producers.
    pub fn initial(state: State) -> Arc<Self> {
        Arc::new(Self::new(&state, 0, |_| unreachable!("no instruction has run")))
    }

    fn new<'a>(
        state: &State,
        inherited: usize,
        instruction: impl Fn(Site) -> &'a Arc<Instruction>,
    ) -> Self {
        // A copy has no spare capacity.
        let (mut state, mut numbering) = (Box::new(state.clone()), Numbering::default());
        state.relocate_examined(|site| numbering.of(site));
        let producers: Box<[_]> =
            numbering.sites.iter().map(|&it| instruction(it.into()).clone()).collect();
        state.counters.relocate(|site| numbering.of(site));
        let mut hasher = FixedState::default().build_hasher();
        state.hash(&mut hasher);
        producers.iter().for_each(|producer| hasher.write_u64(producer.fingerprint()));
        Self {
            hash: hasher.finish(),
            state,
            producers,
            sources: numbering.sites[..].into(),
            inherited: inherited as u32,
            is_join: false,
            violations: Box::default(),
        }
    }

    /// `site` gives that of each producer.
    pub fn state(&self, site: impl Fn(usize) -> Site) -> State {
        let mut state = State::clone(&self.state);
        state.relocate(|producer| site(producer as usize));
        state
    }

    /// Whether two outcomes of one segment ask for the same remedies in the same places.
    pub fn has_violations_of(&self, other: &Self) -> bool {
        self.asked().eq(other.asked())
    }

    fn asked(&self) -> impl Iterator<Item = impl PartialEq + use<>> {
        self.violations.iter().map(|it| (it.at.checked_sub(self.inherited.into()), it.remedy))
    }
}

/// Numbers sites in the order in which they are met.
#[derive(Default)]
struct Numbering {
    sites: SmallVec<[u32; 64]>,
    /// By site, one more than its number.
    numbers: Vec<u32>,
}

impl Numbering {
    fn of(&mut self, site: Site) -> Site {
        if self.numbers.len() <= site as usize {
            self.numbers.resize((site as usize + 1).next_multiple_of(128), 0);
        }
        let number = &mut self.numbers[site as usize];
        if *number == 0 {
            self.sites.push(site as u32);
            *number = self.sites.len() as u32;
        }
        (*number - 1).into()
    }
}

struct Inputs<'a> {
    entry: &'a Outcome,
    statements: &'a [Statement],
}

impl<'a> Inputs<'a> {
    fn shared(&self, site: Site) -> &'a Arc<Instruction> {
        match (site as usize).checked_sub(self.entry.sources.len()) {
            Some(own) => &self.statements[own].instruction,
            None => &self.entry.producers[site as usize],
        }
    }
}

impl Code for Inputs<'_> {
    fn instruction(&self, site: Site) -> &Instruction {
        self.shared(site)
    }
}

#[derive(Default)]
pub struct Memo {
    /// By a segment's key and a state, or by two states.
    outcomes: HashMap<(u64, u64), Arc<Outcome>>,
    splits: HashMap<u64, Option<Arc<Split>>>,
    /// The keys of a few of the segments that it has met.
    samples: HashSet<u64>,
}

impl Memo {
    pub fn len(&self) -> usize {
        self.outcomes.len() + self.splits.len()
    }

    /// Forgets what no solution holds any more.
    pub fn sweep(&mut self) {
        self.outcomes.retain(|_, outcome| Arc::strong_count(outcome) > 1);
        self.splits.clear();
    }

    /// Whether many of these segments seem to be new to it. From now on they do not.
    pub fn meets_anew(&mut self, segments: &[Segment]) -> bool {
        if self.samples.len() > MOST_SAMPLES {
            self.samples.clear();
        }
        let samples = segments.iter().map(|it| it.key).filter(|key| key.is_multiple_of(SAMPLED));
        let new = samples.filter(|&key| self.samples.insert(key)).count();
        new as u64 * SAMPLED > segments.len() as u64 / 4
    }

    pub fn absorb(&mut self, other: Self) {
        self.outcomes.extend(other.outcomes);
    }

    pub fn split(
        &mut self,
        function: &Function,
        segments: &[Segment],
        graph: &Graph,
        range: Range<u32>,
    ) -> Option<Arc<Split>> {
        let mut shape = FixedState::default().build_hasher();
        for segment in range.clone() {
            (segments[segment as usize].key, graph.is_entrance(segment, &range)).hash(&mut shape);
            for to in &graph.successors[segment as usize] {
                shape.write_u32(if range.contains(to) { to - range.start } else { u32::MAX });
            }
        }
        let split = || split::split(function, segments, graph, range).map(Arc::new);
        self.splits.entry(shape.finish()).or_insert_with(split).clone()
    }

    /// Of two producers that are equally strict, that of `one` stays.
    pub fn join(&mut self, one: &Outcome, other: &Outcome, model: &Model) -> Arc<Outcome> {
        let joined = self.outcomes.entry((one.hash, other.hash)).or_insert_with(|| {
            let (mut state, inherited) = (State::clone(&one.state), one.sources.len());
            state.join(&other.state(|producer| (inherited + producer) as Site), model);
            let outcome = Outcome::new(&state, inherited, |site| {
                let site = site as usize;
                site.checked_sub(inherited)
                    .map_or_else(|| &one.producers[site], |it| &other.producers[it])
            });
            Arc::new(Outcome { is_join: true, ..outcome })
        });
        joined.clone()
    }

    pub fn run(
        &mut self,
        segment: &Segment,
        entry: &Outcome,
        function: &Function,
        model: &Model,
        parts: &mut KnownParts,
    ) -> Arc<Outcome> {
        let outcome = self.outcomes.entry((segment.key, entry.hash)).or_insert_with(|| {
            let statements = &function.statements[segment.statements.clone()];
            let code = Inputs { entry, statements };
            let mut machine = Machine::new(model, &code);
            std::mem::swap(&mut machine.parts, parts);
            machine.start(State::clone(&entry.state), segment.starts_block);
            for (site, statement) in (entry.sources.len() as Site..).zip(statements) {
                machine.step(site, statement.marks);
            }
            std::mem::swap(&mut machine.parts, parts);
            machine.state.normalize(model);
            let outcome =
                Outcome::new(&machine.state, entry.sources.len(), |site| code.shared(site));
            Arc::new(Outcome { violations: machine.violations.into(), ..outcome })
        });
        outcome.clone()
    }
}
