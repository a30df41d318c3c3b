//! Leaves out the paths that need one scalar condition to be both true and false.

use std::ops::Range;

use amdgpu_isa::{Class, Kind, Register};
use amdgpu_program::{Access, Function, Instruction, Marks, Value};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::graph::{Edges, Graph, Segment};
use crate::op;

/// The most conditions remembered along one path.
const MOST_FACTS: usize = 3;
/// By the number of facts: a segment that has this many copies gets no more for so much knowledge.
const MOST_COPIES: [u8; MOST_FACTS + 1] = [u8::MAX, 16, 12, 8];

/// A scalar comparison, as the set of outcomes that set SCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Test {
    subject: Subject,
    outcomes: Outcomes,
}

/// What is compared. Tests of one subject tell about each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Subject {
    operands: [Value; 2],
    order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Order {
    Signed,
    Unsigned,
    /// The second operand picks a bit of the first, which is "equal" when clear.
    Bit,
    /// Against any small constant, as the counters of pipelined loops are. An outcome is a value of the register.
    Count,
}

/// One bit for each way that a comparison can come out.
type Outcomes = u64;

const LESS: Outcomes = 1;
const EQUAL: Outcomes = 2;

/// Counts below this are an outcome each. The two last bits are the larger ones and the negative ones.
const SMALL_COUNTS: i64 = 62;
const NEGATIVE: Outcomes = 1 << 63;

impl Test {
    fn of(instruction: &Instruction) -> Option<Self> {
        let Kind::ScalarCompare { less, equal, greater, signed } = instruction.kind() else {
            let Kind::BitCompare { set } = instruction.kind() else { return None };
            let subject = Subject { operands: Self::operands(instruction)?, order: Order::Bit };
            return Some(Self { subject, outcomes: if set { !EQUAL } else { EQUAL } });
        };
        let (operands, order, below, at) = match Self::operands(instruction)? {
            [counter, Value::Immediate(count @ 0..SMALL_COUNTS)] => {
                let below = ((1 << count) - 1) | if signed { NEGATIVE } else { 0 };
                ([counter, Value::Immediate(0)], Order::Count, below, 1 << count)
            }
            operands if signed && less != greater => (operands, Order::Signed, LESS, EQUAL),
            // Equality does not depend on the sign, so it is filed under one of the two.
            operands => (operands, Order::Unsigned, LESS, EQUAL),
        };
        let outcomes = [(less, below), (equal, at), (greater, !(below | at))]
            .into_iter()
            .filter_map(|(sets_scc, outcomes)| sets_scc.then_some(outcomes))
            .sum();
        Some(Self { subject: Subject { operands, order }, outcomes })
    }

    fn operands(instruction: &Instruction) -> Option<[Value; 2]> {
        let mut explicit = instruction
            .operands()
            .iter()
            .filter(|operand| !operand.access.contains(Access::IMPLICIT));
        let operands = [explicit.next()?.value, explicit.next()?.value];
        let is_known = |value: &Value| {
            matches!(value, Value::Immediate(_))
                || matches!(value, Value::Register(register) if register.is_scalar())
        };
        operands.iter().all(is_known).then_some(operands)
    }
}

impl Subject {
    fn uses(&self, written: &Written) -> bool {
        self.operands.iter().any(|operand| matches!(operand, Value::Register(register) if bits(*register) & written != 0))
    }
}

/// Scalar registers as bits by slot. Those past the last bit share it.
type Written = u128;

fn bits(register: Register) -> Written {
    register.slots().fold(0, |bits, slot| bits | 1 << slot.min(127))
}

/// What a segment does to conditions.
#[derive(Default)]
struct Summary {
    written: Written,
    /// `Some` if it sets SCC, with the test if its operands are still whole at the end.
    scc: Option<Option<Test>>,
    /// The value of SCC on which it goes to its first successor.
    taken_if: Option<bool>,
}

impl Summary {
    fn of(function: &Function, segment: &Segment) -> Self {
        let mut summary = Self::default();
        let mut branches = 0;
        for statement in &function.statements[segment.statements.clone()] {
            let instruction = &statement.instruction;
            let is_opaque = statement.marks.contains(Marks::AFTER_GAP)
                || op::jumps_indirectly(instruction.opcode())
                    && !statement.marks.contains(Marks::RESOLVED)
                || instruction.kind() == Kind::ScalarMoveRelative;
            let mut written = if is_opaque { Written::MAX } else { 0 };
            for register in instruction.writes().filter(|register| !register.is_vector()) {
                match register {
                    Register::SCC => summary.scc = Some(Test::of(instruction)),
                    _ => written |= bits(register),
                }
            }
            if is_opaque || summary.scc.flatten().is_some_and(|test| test.subject.uses(&written)) {
                summary.scc = Some(None);
            }
            summary.written |= written;
            if instruction.is(Class::BRANCH) && !instruction.is(Class::BARRIER) {
                branches += 1;
                summary.taken_if =
                    if let (Kind::BranchOnScc { taken_if }, 1) = (instruction.kind(), branches) {
                        Some(taken_if)
                    } else {
                        None
                    };
            }
        }
        summary
    }
}

/// What is known on a path: the test that SCC holds, and the outcomes still possible for each subject.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Knowledge {
    scc: Option<Test>,
    facts: SmallVec<[Test; MOST_FACTS + 1]>,
}

impl Knowledge {
    fn after(&self, summary: &Summary) -> Self {
        let is_whole = |test: &Test| !test.subject.uses(&summary.written);
        Self {
            scc: summary.scc.unwrap_or(self.scc.filter(is_whole)),
            facts: self.facts.iter().copied().filter(is_whole).collect(),
        }
    }

    /// `None` if SCC cannot have this value.
    fn given(mut self, scc: bool) -> Option<Self> {
        let Some(Test { subject, outcomes }) = self.scc else { return Some(self) };
        let known = self
            .facts
            .iter()
            .position(|fact| fact.subject == subject)
            .map_or(Outcomes::MAX, |at| self.facts.remove(at).outcomes);
        let outcomes = known & if scc { outcomes } else { !outcomes };

        self.facts.push(Test { subject, outcomes });
        (outcomes != 0).then_some(self)
    }
}

/// A range of segments, with a copy of each for each thing that can be known there.
pub struct Split {
    pub graph: Graph,
    /// The segment of each copy, counted from the start of the range.
    pub segments: Vec<u32>,
    /// The first this many copies are where the range is entered, with nothing known.
    pub entrances: u32,
}

/// `None` if no path within the range can be ruled out.
pub fn split(
    function: &Function,
    segments: &[Segment],
    graph: &Graph,
    range: Range<u32>,
) -> Option<Split> {
    let local = |segment: u32| (segment - range.start) as usize;
    let summaries: Vec<_> =
        range.clone().map(|segment| Summary::of(function, &segments[segment as usize])).collect();
    let branches = branches(range.clone().zip(&summaries));
    if branches.is_empty() {
        return None;
    }
    let is_entrance = |&segment: &u32| graph.is_entrance(segment, &range);
    let mut nodes: Vec<_> =
        range.clone().filter(is_entrance).map(|segment| (segment, Knowledge::default())).collect();
    let entrances = nodes.len() as u32;
    let mut known: HashMap<_, _> = nodes.iter().cloned().zip(0..).collect();
    let (mut successors, mut copies, mut is_pruned) = (Vec::new(), vec![0; range.len()], false);
    while let Some((segment, knowledge)) = nodes.get(successors.len()) {
        let (summary, targets) =
            (&summaries[local(*segment)], &graph.successors[*segment as usize]);
        let knowledge = knowledge.after(summary);
        let mut edges = Edges::new();
        for (edge, &to) in targets.iter().enumerate() {
            let along = match summary.taken_if.filter(|_| targets.len() == 2) {
                Some(taken_if) => knowledge.clone().given(taken_if == (edge == 0)),
                None => Some(knowledge.clone()),
            };
            let Some(mut along) = along else {
                is_pruned = true;
                continue;
            };
            if !range.contains(&to) {
                continue;
            }
            // What is asked again soonest is worth the most.
            let next_branch = |test: &Test| {
                let branches = branches.get(&test.subject)?;
                branches.get(branches.partition_point(|&branch| branch < to))
            };
            along.facts.retain(|fact| next_branch(fact).is_some());
            along.facts.sort_by_key(next_branch);
            along.facts.truncate(MOST_FACTS);
            along.scc = along
                .scc
                .filter(|test| next_branch(test).is_some() && summaries[local(to)].scc.is_none());
            while copies[local(to)] >= MOST_COPIES[along.facts.len().max(along.scc.iter().len())]
                && !known.contains_key(&(to, along.clone()))
                && along != Knowledge::default()
            {
                along.scc = along.facts.pop().and(along.scc);
            }
            edges.push(*known.entry((to, along)).or_insert_with_key(|node| {
                copies[local(to)] = copies[local(to)].saturating_add(1);
                nodes.push(node.clone());
                nodes.len() as u32 - 1
            }));
        }
        successors.push(edges);
    }
    is_pruned.then(|| Split {
        graph: Graph::new(successors),
        segments: nodes.into_iter().map(|(segment, _)| segment - range.start).collect(),
        entrances,
    })
}

/// For each subject that several branches test, their segments in order.
fn branches<'a>(summaries: impl Iterator<Item = (u32, &'a Summary)>) -> HashMap<Subject, Vec<u32>> {
    let mut branches = HashMap::<_, Vec<_>>::default();
    let mut held = None;
    for (segment, summary) in summaries {
        held = summary.scc.unwrap_or(held);
        if let Some(Test { subject, .. }) = held.filter(|_| summary.taken_if.is_some()) {
            branches.entry(subject).or_default().push(segment);
        }
    }
    branches.retain(|_, segments| segments.len() > 1);
    branches
}
