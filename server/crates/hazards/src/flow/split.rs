//! Leaves out the paths that need one scalar condition to be both true and false.

use std::ops::Range;

use amdgpu_program::{Edges, Function};
use foldhash::HashMap;
use tinyvec::ArrayVec;

use super::conditions::{Outcomes, Summary, Test, Written};
use super::graph::{Graph, Segment};

/// The most conditions remembered along one path.
const MOST_FACTS: usize = 3;
/// By the number of facts: a segment that has this many copies gets no more for so much knowledge.
const MOST_COPIES: [u8; MOST_FACTS + 1] = [u8::MAX, 16, 12, 8];

/// A range of segments, with a copy of each for each thing that can be known there.
pub struct Split {
    pub graph: Graph,
    /// The segment of each copy, counted from the start of the range.
    pub segments: Vec<u32>,
    /// The first this many copies are where the range is entered, with nothing known.
    pub entrances: u32,
}

/// A [`Test`] whose subject is an index into [`Conditions::subjects`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Fact {
    subject: u32,
    outcomes: Outcomes,
}

/// What is known on a path: the test that SCC holds, and the outcomes still possible for each subject.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Knowledge {
    scc: Option<Fact>,
    facts: ArrayVec<[Fact; MOST_FACTS + 1]>,
}

impl Knowledge {
    fn len(&self) -> usize {
        self.facts.len().max(self.scc.iter().len())
    }

    /// `None` if SCC cannot have this value.
    fn given(mut self, scc: bool) -> Option<Self> {
        let Some(Fact { subject, outcomes }) = self.scc else { return Some(self) };
        let known = self.facts.iter().position(|fact| fact.subject == subject);
        let known = known.map_or(Outcomes::MAX, |at| self.facts.remove(at).outcomes);
        let outcomes = known & if scc { outcomes } else { !outcomes };
        self.facts.push(Fact { subject, outcomes });
        (outcomes != 0).then_some(self)
    }
}

struct Subject {
    registers: Written,
    /// The segments that branch on it, in order, if there are several.
    branches: Vec<u32>,
}

/// A [`Summary`] with its test as a fact.
struct Effect {
    written: Written,
    scc: Option<Option<Fact>>,
    taken_if: Option<bool>,
}

/// The tests in a range. Its segments are counted from its start.
#[derive(Default)]
struct Conditions {
    subjects: Vec<Subject>,
    /// Equal segments share one.
    effects: Vec<Effect>,
    effect_of: Vec<u32>,
    /// For each segment, the registers that a test may read, from its start on, before they are written.
    tested: Vec<Written>,
}

impl Conditions {
    fn of(function: &Function, segments: &[Segment]) -> Self {
        let Self { mut subjects, mut effects, mut effect_of, tested } = Self::default();
        let (mut by_key, mut numbers, mut held) = (HashMap::default(), HashMap::default(), None);
        for (index, segment) in (0..).zip(segments) {
            let effect = *by_key.entry(segment.key).or_insert_with(|| {
                let fact = |Test { subject, outcomes }| {
                    let subject = *numbers.entry(subject).or_insert_with(|| {
                        subjects.push(Subject { registers: subject.registers(), branches: vec![] });
                        subjects.len() as u32 - 1
                    });
                    Fact { subject, outcomes }
                };
                let Summary { written, scc, taken_if } = Summary::of(function, segment);
                effects.push(Effect { written, scc: scc.map(|test| test.map(fact)), taken_if });
                effects.len() - 1
            });
            effect_of.push(effect as u32);
            held = effects[effect].scc.unwrap_or(held);
            if let Some(Fact { subject, .. }) = held.filter(|_| effects[effect].taken_if.is_some())
            {
                subjects[subject as usize].branches.push(index);
            }
        }
        subjects.iter_mut().filter(|it| it.branches.len() == 1).for_each(|it| it.branches.clear());
        Self { subjects, effects, effect_of, tested }
    }

    /// What is tested only after a jump backwards is not worth a copy.
    fn find_tested(&mut self, graph: &Graph, range: &Range<u32>) {
        self.tested = vec![0; range.len()];
        for segment in range.clone().rev() {
            let onward = graph.successors[segment as usize].iter();
            let onward = onward.filter(|&&to| segment < to && to < range.end);
            let tested = onward.fold(0, |all, to| all | self.tested[(to - range.start) as usize]);
            let Effect { written, scc, .. } = self.effect(segment - range.start);
            let own = scc.flatten().map_or(0, |it| self.subjects[it.subject as usize].registers);
            self.tested[(segment - range.start) as usize] = (tested | own) & !written;
        }
    }

    fn effect(&self, segment: u32) -> &Effect {
        &self.effects[self.effect_of[segment as usize] as usize]
    }

    fn after(&self, segment: u32, mut knowledge: Knowledge) -> Knowledge {
        let Effect { written, scc, .. } = self.effect(segment);
        let is_whole = |fact: &Fact| self.subjects[fact.subject as usize].registers & written == 0;
        knowledge.facts.retain(is_whole);
        Knowledge { scc: scc.unwrap_or(knowledge.scc.filter(is_whole)), ..knowledge }
    }

    /// Keeps what is asked again from this segment on. What is asked soonest is worth the most.
    fn useful_at(&self, segment: u32, mut knowledge: Knowledge) -> Knowledge {
        if knowledge.len() == 0 {
            return knowledge;
        }
        let branches = |fact: &Fact| &self.subjects[fact.subject as usize].branches;
        let is_asked = |fact: &Fact| branches(fact).last() >= Some(&segment);
        let scc = knowledge.scc.filter(|it| is_asked(it) && self.effect(segment).scc.is_none());
        let is_tested = |fact: &Fact| {
            let registers = self.subjects[fact.subject as usize].registers;
            registers & !self.tested[segment as usize] == 0
                || scc.is_some_and(|it| it.subject == fact.subject)
        };
        knowledge.facts.retain(|fact| is_asked(fact) && is_tested(fact));
        knowledge.facts.sort_by_key(|fact| {
            branches(fact)[branches(fact).partition_point(|&branch| branch < segment)]
        });
        knowledge.facts.truncate(MOST_FACTS);
        Knowledge { scc, ..knowledge }
    }
}

/// The copies so far.
struct Copies {
    all: Vec<Version>,
    /// Many copies in a row know the same, and most know nothing, which comes first.
    knowledge: Vec<Knowledge>,
    /// For each segment, its latest copy, and to how many an edge has led.
    by_segment: Vec<(Option<u32>, u8)>,
}

#[derive(Clone, Copy)]
struct Version {
    segment: u32,
    /// An index into [`Copies::knowledge`].
    knowledge: u32,
    /// The copy of the same segment before it.
    earlier: Option<u32>,
}

impl Copies {
    fn knowledge(&self, copy: u32) -> &Knowledge {
        &self.knowledge[self.all[copy as usize].knowledge as usize]
    }

    fn add(&mut self, segment: u32, knowledge: Knowledge) -> u32 {
        let knowledge = if knowledge.len() > 0 {
            if self.knowledge.last() != Some(&knowledge) {
                self.knowledge.push(knowledge);
            }
            self.knowledge.len() as u32 - 1
        } else {
            0
        };
        let copy = self.all.len() as u32;
        let earlier = self.by_segment[segment as usize].0.replace(copy);
        self.all.push(Version { segment, knowledge, earlier });
        copy
    }

    /// Forgets facts until there is a copy for the rest, or room for one.
    fn find_or_add(&mut self, segment: u32, mut knowledge: Knowledge) -> u32 {
        let (latest, count) = self.by_segment[segment as usize];
        loop {
            let mut own = std::iter::successors(latest, |&copy| self.all[copy as usize].earlier);
            if let Some(copy) = own.find(|&copy| *self.knowledge(copy) == knowledge) {
                return copy;
            }
            if knowledge.len() == 0 || count < MOST_COPIES[knowledge.len()] {
                self.by_segment[segment as usize].1 = count.saturating_add(1);
                return self.add(segment, knowledge);
            }
            knowledge.scc = knowledge.facts.pop().and(knowledge.scc);
        }
    }
}

/// `None` if no path within the range can be ruled out.
pub fn split(
    function: &Function,
    segments: &[Segment],
    graph: &Graph,
    range: Range<u32>,
) -> Option<Split> {
    let mut conditions =
        Conditions::of(function, &segments[range.start as usize..range.end as usize]);
    if conditions.subjects.iter().all(|subject| subject.branches.is_empty()) {
        return None;
    }
    conditions.find_tested(graph, &range);
    let mut copies = Copies {
        all: Vec::with_capacity(2 * range.len()),
        knowledge: vec![Knowledge::default()],
        by_segment: vec![(None, 0); range.len()],
    };
    for segment in range.clone().filter(|&segment| graph.is_entrance(segment, &range)) {
        copies.add(segment - range.start, Knowledge::default());
    }
    let (entrances, mut is_pruned) = (copies.all.len() as u32, false);
    let mut successors = Edges::with_capacity(2 * range.len(), 3 * range.len());
    while let Some(&Version { segment, .. }) = copies.all.get(successors.nodes()) {
        let knowledge = conditions.after(segment, *copies.knowledge(successors.nodes() as u32));
        let targets = &graph.successors[(range.start + segment) as usize];
        for (edge, to) in targets.iter().enumerate() {
            let along = match conditions.effect(segment).taken_if.filter(|_| targets.len() == 2) {
                Some(taken_if) => knowledge.given(taken_if == (edge == 0)),
                None => Some(knowledge),
            };
            is_pruned |= along.is_none();
            if let Some(along) = along.filter(|_| range.contains(to)) {
                let to = to - range.start;
                successors.push(copies.find_or_add(to, conditions.useful_at(to, along)));
            }
        }
        successors.finish_node();
    }
    let segments = copies.all.into_iter().map(|copy| copy.segment);
    is_pruned.then(|| Split {
        graph: Graph::new(successors),
        segments: segments.collect(),
        entrances,
    })
}
