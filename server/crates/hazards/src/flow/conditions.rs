//! The scalar comparisons that branches test, and what a segment does to them.

use amdgpu_isa::{Class, Kind, Register};
use amdgpu_program::{Access, Function, Instruction, Marks, Value};

use super::graph::Segment;
use crate::op;

/// A scalar comparison, as the set of outcomes that set SCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub subject: Subject,
    pub outcomes: Outcomes,
}

/// What is compared. Tests of one subject tell about each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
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
pub type Outcomes = u64;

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
    /// The registers that it compares.
    pub fn registers(&self) -> Written {
        let register = |operand| if let Value::Register(it) = operand { bits(it) } else { 0 };
        register(self.operands[0]) | register(self.operands[1])
    }
}

/// Scalar registers as bits by slot. Those past the last bit share it.
pub type Written = u128;

fn bits(register: Register) -> Written {
    register.slots().fold(0, |bits, slot| bits | 1 << slot.min(127))
}

/// What a segment does to conditions.
#[derive(Default)]
pub struct Summary {
    pub written: Written,
    /// `Some` if it sets SCC, with the test if its operands are still whole at the end.
    pub scc: Option<Option<Test>>,
    /// The value of SCC on which it goes to its first successor.
    pub taken_if: Option<bool>,
}

impl Summary {
    pub fn of(function: &Function, segment: &Segment) -> Self {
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
            if is_opaque
                || summary.scc.flatten().is_some_and(|test| test.subject.registers() & written != 0)
            {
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
