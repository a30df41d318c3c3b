//! What an `s_delay_alu` says, and of which instructions.

use std::fmt;

use amdgpu_isa::{Kind, Role, Target};
use amdgpu_program::{Function, Instruction, Operand};

/// The furthest that a hint's second instruction can be from its first.
pub const LONGEST_SKIP: usize = 5;

/// One `instid` field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dependency(u8);

pub enum Producer {
    /// The n-th last VALU instruction that is not transcendental.
    Valu(u8),
    /// The n-th last transcendental one.
    Trans(u8),
    Salu,
    Other,
}

impl Dependency {
    pub const VALU_REACH: u8 = 4;
    pub const TRANS_REACH: u8 = 3;

    pub fn valu(back: u8) -> Self {
        Self(back)
    }

    pub fn trans(back: u8) -> Self {
        Self(4 + back)
    }

    pub fn salu(cycles: u8) -> Self {
        Self(8 + cycles)
    }

    pub fn producer(self) -> Producer {
        match self.0 {
            1..=4 => Producer::Valu(self.0),
            5..=7 => Producer::Trans(self.0 - 4),
            9..=11 => Producer::Salu,
            _ => Producer::Other,
        }
    }
}

impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.producer() {
            Producer::Valu(back) => write!(f, "VALU_DEP_{back}"),
            Producer::Trans(back) => write!(f, "TRANS32_DEP_{back}"),
            Producer::Salu => write!(f, "SALU_CYCLE_{}", self.0 - 8),
            Producer::Other => write!(f, "{}", self.0),
        }
    }
}

/// What one instruction is to wait for: as much as one hint can say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs([Dependency; 2]);

impl Needs {
    pub fn iter(self) -> impl Iterator<Item = Dependency> {
        self.0.into_iter().filter(|one| one.0 != 0)
    }

    pub fn count(self) -> usize {
        self.iter().count()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// A third is dropped.
    pub fn push(&mut self, dependency: Dependency) {
        if let Some(free) = self.0.iter_mut().find(|one| one.0 == 0) {
            *free = dependency;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    first: Dependency,
    /// How many instructions the second one is after the first.
    skip: usize,
    second: Dependency,
}

impl Hint {
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let bits = is_hint(instruction).then(|| instruction.first_immediate())??;
        let field = |shift: u32| Dependency((bits >> shift & 15) as u8);
        Some(Self { first: field(0), skip: (bits >> 4 & 7) as usize, second: field(7) })
    }

    pub fn new(needs: Needs) -> Self {
        Self { first: needs.0[0], skip: 0, second: needs.0[1] }
    }

    /// The hint that also serves a later instruction, if there is room.
    pub fn with(self, skip: usize, needs: Needs) -> Option<Self> {
        let fits = self.second.0 == 0 && needs.count() == 1 && skip <= LONGEST_SKIP;
        fits.then_some(Self { skip, second: needs.0[0], ..self })
    }

    pub fn bits(self) -> i64 {
        i64::from(self.first.0) | (self.skip as i64) << 4 | i64::from(self.second.0) << 7
    }

    pub fn instruction(self, target: Target) -> Instruction {
        Instruction::named("S_DELAY_ALU", target, [Operand::constant(Role::Simm16, self.bits())])
    }

    /// Each dependency with the statement that it delays, where the hint stands at `at`.
    pub fn consumers(
        self,
        function: &Function,
        at: usize,
    ) -> impl Iterator<Item = (Dependency, Option<usize>)> {
        let fields = [(self.first, 0), (self.second, self.skip)].into_iter();
        fields
            .filter(|(dependency, _)| dependency.0 != 0)
            .map(move |(dependency, skip)| (dependency, issued_after(function, at).nth(skip)))
    }
}

pub fn is_hint(instruction: &Instruction) -> bool {
    instruction.kind() == Kind::DelayAlu
}

/// The later statements that emit code, in source order.
pub fn issued_after(function: &Function, at: usize) -> impl Iterator<Item = usize> {
    (at + 1..function.statements.len()).filter(|&next| !function.instruction(next).is_silent())
}
