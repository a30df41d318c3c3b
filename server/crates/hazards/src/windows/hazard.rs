//! The declaration of a hazard: a window that a producer opens, and that a consumer must stay out of.

use amdgpu_isa::{Class, Opcode, Register, Role, Target};
use amdgpu_program::{Access, Instruction, Operand, Rule};

use super::Open;
use crate::demand::{Level, Remedy};
use crate::op::{self, Banks, Op};

pub struct Hazard {
    pub rule: Rule,
    pub targets: fn(Target) -> bool,
    pub producer: fn(Opcode) -> bool,
    /// Each of these operands of the producer opens a window. With `None` the instruction itself opens one.
    pub watches: Option<Operands>,
    pub consumer: fn(Opcode) -> bool,
    /// The consumer's operands that conflict when they overlap the watched register. With `None` any consumer does.
    pub uses: Option<Operands>,
    /// The consumers in words, for a hover on the producer.
    pub consumers: &'static str,
    pub timing: Timing,
}

/// How long a window lasts and what closes it.
pub struct Timing {
    pub clock: Clock,
    /// The most that any consumer needs after this producer. Zero opens no window.
    pub window: fn(&Opening) -> u8,
    /// The age up to which other windows can still see this one, if more than its length.
    pub remembered: u8,
    /// What this consumer needs, if less than the window.
    pub need: Option<fn(&Pair) -> u8>,
    pub level: fn(&Pair) -> Level,
    /// The phase that a window starts in. Its meaning is the hazard's own.
    pub first_phase: fn(&Opening) -> u8,
    /// The phase after another instruction has issued, or `None` once the window is closed.
    pub advance: Option<fn(&Passing) -> Option<u8>>,
    /// Takes how many ticks of the clock are missing.
    pub remedy: fn(&Pair, u8) -> Remedy,
    /// Cases with a code of their own. The first that matches is used.
    pub variants: &'static [Variant],
    pub beyond_llvm: bool,
    /// The window is not tracked in a function with no instruction of these classes.
    pub only_with: Class,
}

pub struct Variant {
    pub rule: &'static Rule,
    pub applies: fn(&Pair) -> bool,
    pub beyond_llvm: bool,
}

impl Variant {
    pub const fn new(rule: &'static Rule, applies: fn(&Pair) -> bool) -> Self {
        Self { rule, applies, beyond_llvm: false }
    }

    /// A case that LLVM 22 misses.
    pub const fn beyond_llvm(rule: &'static Rule, applies: fn(&Pair) -> bool) -> Self {
        Self { rule, applies, beyond_llvm: true }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    WaitStates,
    Valus,
    /// Only `advance` closes the window.
    Stopped,
}

impl Timing {
    /// A window counted in wait states and filled with `s_nop`.
    pub const fn wait_states(window: fn(&Opening) -> u8) -> Self {
        Self {
            clock: Clock::WaitStates,
            window,
            remembered: 0,
            need: None,
            level: |_| Level::Sure,
            first_phase: |_| 0,
            advance: None,
            remedy: |_, missing| Remedy::WaitStates(missing),
            variants: &[],
            beyond_llvm: false,
            only_with: Class::all(),
        }
    }

    /// A window counted in VALU instructions and filled with `v_nop`.
    pub const fn valus(window: fn(&Opening) -> u8) -> Self {
        Self {
            clock: Clock::Valus,
            remedy: |_, missing| Remedy::VectorNops(missing),
            ..Self::wait_states(window)
        }
    }

    /// A window that stays open until `advance` closes it.
    pub const fn until(
        advance: fn(&Passing) -> Option<u8>,
        remedy: fn(&Pair, u8) -> Remedy,
    ) -> Self {
        Self { clock: Clock::Stopped, advance: Some(advance), remedy, ..Self::wait_states(|_| 1) }
    }
}

impl Hazard {
    pub fn rules(&'static self) -> impl Iterator<Item = &'static Rule> {
        std::iter::once(&self.rule).chain(self.timing.variants.iter().map(|variant| variant.rule))
    }

    /// What the most demanding consumer needs straight after a producer.
    pub fn usual_remedy(&self, open: &Open, producer: &Instruction, target: Target) -> Remedy {
        (self.timing.remedy)(
            &Pair {
                producer,
                consumer: producer,
                operand: None,
                open,
                others: &[],
                target,
                strict: false,
            },
            open.window,
        )
    }
}

/// A producer about to open a window.
pub struct Opening<'a> {
    pub producer: &'a Instruction,
    pub register: Option<Register>,
    pub is_written: bool,
    pub target: Target,
    pub strict: bool,
    pub primed: &'a super::Primed,
}

/// An instruction that issues while a window is open.
pub struct Passing<'a> {
    pub op: &'a Op<'a>,
    pub open: &'a Open,
    pub target: Target,
    pub primed: &'a super::Primed,
}

impl Passing<'_> {
    pub fn unless(&self, closed: bool) -> Option<u8> {
        (!closed).then_some(self.open.phase)
    }

    pub fn overwrites_watched(&self) -> bool {
        self.open.register.is_some_and(|register| self.op.writes(register))
    }
}

/// A consumer inside a producer's window.
pub struct Pair<'a> {
    pub producer: &'a Instruction,
    pub consumer: &'a Instruction,
    /// The consumer's operand that overlaps the watched register.
    pub operand: Option<&'a Operand>,
    pub open: &'a Open,
    /// All open windows, of every hazard.
    pub others: &'a [Open],
    pub target: Target,
    pub strict: bool,
}

impl Pair<'_> {
    pub fn role(&self) -> Role {
        self.operand.map_or(Role::Unnamed, |operand| operand.role)
    }

    /// Whether the consumer's operand is exactly the watched register.
    pub fn is_same_tuple(&self) -> bool {
        self.operand.and_then(Operand::register) == self.open.register
    }

    pub fn uses_as_mask(&self) -> bool {
        self.operand.is_some_and(|operand| op::is_mask(self.consumer, operand))
    }

    pub fn window_if(&self, condition: bool) -> u8 {
        if condition { self.open.window } else { 0 }
    }
}

/// A choice among an instruction's register operands.
#[derive(Clone, Copy)]
pub struct Operands {
    pub access: Access,
    pub banks: Banks,
    roles: &'static [Role],
    /// The banks in which implicit operands count too.
    implicit: Banks,
}

impl Operands {
    pub const fn read(banks: Banks) -> Self {
        Self { access: Access::READ, banks, roles: &[], implicit: banks }
    }

    pub const fn written(banks: Banks) -> Self {
        Self { access: Access::WRITE, ..Self::read(banks) }
    }

    pub const fn any(banks: Banks) -> Self {
        Self { access: Access::READ.union(Access::WRITE), ..Self::read(banks) }
    }

    pub const fn explicit(self) -> Self {
        Self { implicit: Banks::empty(), ..self }
    }

    pub const fn explicit_or_vcc(self) -> Self {
        Self { implicit: Banks::VCC, ..self }
    }

    pub const fn roles(self, roles: &'static [Role]) -> Self {
        Self { roles, ..self }
    }

    /// A quick test that rules most instructions out.
    pub fn may_be_in(&self, op: &Op) -> bool {
        self.access.contains(Access::READ) && op.read.intersects(self.banks)
            || self.access.contains(Access::WRITE) && op.written.intersects(self.banks)
    }

    pub fn candidates<'a>(&self, op: &Op<'a>) -> &'a [Operand] {
        if self.access == Access::WRITE { op.results } else { op.instruction.operands() }
    }

    pub fn includes(&self, operand: &Operand, register: Register) -> bool {
        let banks =
            if operand.access.contains(Access::IMPLICIT) { self.implicit } else { self.banks };
        operand.access.intersects(self.access)
            && banks.intersects(Banks::of(register))
            && (self.roles.is_empty() || self.roles.contains(&operand.role))
    }
}
