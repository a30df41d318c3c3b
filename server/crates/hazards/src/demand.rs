//! What a rule asks for before an instruction.

use amdgpu_isa::waits::{Counter, Waits};
use amdgpu_isa::{Register, Role};
use amdgpu_program::{Rule, Severity};
use smallvec::SmallVec;

use crate::op::Site;

/// How sure we are that the hardware needs something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// LLVM insists, and the hardware does not.
    Llvm,
    /// It rests on something that the file does not show, or shipped code ignores it.
    Doubtful,
    /// As sure as the rule's severity says.
    Sure,
}

impl Level {
    pub fn llvm_only_if(condition: bool) -> Self {
        if condition { Self::Llvm } else { Self::Sure }
    }

    pub fn doubtful_if(condition: bool) -> Self {
        if condition { Self::Doubtful } else { Self::Sure }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remedy {
    Wait(Waits),
    /// Lowers a wait that the consumer holds in a field of its own.
    Field(Role, Counter, u8),
    /// `s_mov_b32 null, 0`.
    ScalarMove,
    /// `v_mov_b32` of a register to itself.
    SelfMove(Register),
    /// `s_mov` of VCC to itself.
    CopyVcc,
    ScalarCacheWriteBack,
    VectorNops(u8),
    WaitStates(u8),
}

impl Remedy {
    pub fn wait(counter: Counter, count: u8) -> Self {
        Self::Wait(Waits::of(counter, count))
    }

    /// Remedies are settled in this order, because each can stand in for those after it.
    pub fn rank(self) -> u8 {
        match self {
            Self::Wait(waits) if waits.iter().any(|(counter, _)| counter < Counter::HoldCnt) => 0,
            Self::Wait(_) => 1,
            Self::Field(_, Counter::VaVdst, _) => 2,
            Self::Field(..) => 3,
            Self::ScalarMove => 4,
            Self::SelfMove(_) => 5,
            Self::CopyVcc => 6,
            Self::ScalarCacheWriteBack => 7,
            Self::VectorNops(_) => 8,
            Self::WaitStates(_) => 9,
        }
    }

    /// The weakest remedy that does for two of the same rank.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Wait(one), Self::Wait(other)) => Self::Wait(one.and(other)),
            (Self::Field(role, counter, one), Self::Field(_, _, other)) => {
                Self::Field(role, counter, one.min(other))
            }
            (Self::VectorNops(one), Self::VectorNops(other)) => Self::VectorNops(one.max(other)),
            (Self::WaitStates(one), Self::WaitStates(other)) => Self::WaitStates(one.max(other)),
            _ => self,
        }
    }

    /// Larger for a remedy that stalls longer.
    fn strength(self) -> u8 {
        match self {
            Self::Wait(waits) => waits.iter().map(|(_, count)| !count).max().unwrap_or(0),
            Self::Field(_, _, count) => !count,
            Self::VectorNops(count) | Self::WaitStates(count) => count,
            _ => 0,
        }
    }
}

/// How the consumer depends on the producer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Register {
        register: Register,
        producer_writes: bool,
        consumer_writes: bool,
    },
    /// It comes too soon after the producer.
    Order,
    /// Completes "CONSUMER ...". The producer, if there is one, follows.
    Told(&'static str),
}

impl Link {
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register { register, .. } => Some(register),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub rule: &'static Rule,
    pub level: Level,
    pub producer: Option<Site>,
    pub link: Link,
    /// What is still missing.
    pub remedy: Remedy,
    /// The wait states or VALUs that are already there.
    pub present: u8,
    /// LLVM 22 lacks the rule. Its remedy stands apart, so that it hides none of LLVM's findings.
    pub beyond_llvm: bool,
}

impl Demand {
    pub fn new(rule: &'static Rule, producer: Option<Site>, link: Link, remedy: Remedy) -> Self {
        Self { rule, level: Level::Sure, producer, link, remedy, present: 0, beyond_llvm: false }
    }

    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub fn severity(&self) -> Severity {
        if self.level == Level::Sure { self.rule.severity } else { Severity::Warning }
    }
}

/// Demands on one statement that one remedy meets.
#[derive(Clone, Debug)]
pub struct Violation {
    pub at: Site,
    pub remedy: Remedy,
    /// The gravest comes first, then one for each other producer.
    pub demands: SmallVec<[Demand; 1]>,
}

impl Violation {
    /// Takes demands whose remedies have one rank.
    pub fn new(at: Site, mut demands: SmallVec<[Demand; 1]>) -> Self {
        let remedy = demands.iter().fold(demands[0].remedy, |all, demand| all.and(demand.remedy));
        demands.sort_by_key(|demand| {
            std::cmp::Reverse((
                demand.level != Level::Llvm,
                demand.severity(),
                demand.remedy.strength(),
            ))
        });
        let mut violation = Self { at, remedy, demands };
        violation.keep_one_for_each_producer();
        violation
    }

    fn keep_one_for_each_producer(&mut self) {
        let mut producers = SmallVec::<[_; 4]>::new();
        self.demands.retain(|demand| {
            let is_new = !producers.contains(&demand.producer);
            producers.push(demand.producer);
            is_new
        });
    }

    pub fn relocate(&mut self, to: impl Fn(Site) -> Site) {
        self.at = to(self.at);
        for demand in &mut self.demands {
            demand.producer = demand.producer.map(&to);
        }
        self.keep_one_for_each_producer();
    }
}

/// A [`Rule`] whose example is `before`, the missing `fix`, and `after`.
macro_rules! rule {
    ($code:literal, $severity:ident, $targets:literal, $explanation:literal, $source:literal,
     $options:literal: $($before:literal)* [$($fix:literal)*] $($after:literal)*) => {
        $crate::demand::rule!($code, $severity, $targets, $explanation, $source,
            $options: bad $($before)* $($after)*, good $($before)* $($fix)* $($after)*)
    };
    ($code:literal, $severity:ident, $targets:literal, $explanation:literal, $source:literal,
     $options:literal: bad $($bad:literal)*, good $($good:literal)*) => {
        amdgpu_program::Rule {
            code: $code,
            severity: amdgpu_program::Severity::$severity,
            explanation: $explanation,
            targets: $targets,
            source: $source,
            example: amdgpu_program::Example { options: $options, bad: concat!($($bad, "\n"),*), good: concat!($($good, "\n"),*) },
        }
    };
}
pub(crate) use rule;
