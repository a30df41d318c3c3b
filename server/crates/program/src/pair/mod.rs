//! VOPD: two operations in one instruction. Both read their sources before either writes.

mod half;
mod operation;

use std::sync::Arc;

use amdgpu_isa::{Class, Generation, Opcode, Register, Target};

pub use half::{Half, Source};
use half::{Roles, build};
pub use operation::{Form, OPERATIONS, Operation, Shape, Slot};

use crate::{Access, Edit, Fix, Function, Instruction, Operand};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub x: Half,
    pub y: Half,
    pub form: Form,
}

impl Pair {
    pub fn of(instruction: &Instruction) -> Option<Self> {
        if !instruction.is(Class::VOPD) {
            return None;
        }
        let (halves, _) = instruction.opcode().name().strip_prefix("V_DUAL_")?.rsplit_once('_')?;
        let (halves, form) =
            halves.strip_suffix("_e96").map_or((halves, Form::Vopd), |rest| (rest, Form::Vopd3));
        let (x, y) = halves.split_once("_X_")?;
        let x = Half::read(instruction, Operation::of(x)?, &Roles::X)?;
        let y = Half::read(instruction, Operation::of(y)?, &Roles::Y)?;
        Some(Self { x, y, form })
    }

    pub fn opcode(&self, target: Target) -> Option<Opcode> {
        let [x, y] = [self.x, self.y].map(|half| half.operation.component(self.form));
        let family = match (target.generation(), self.form) {
            (_, Form::Vopd3) => "e96_gfx1250",
            (Generation::Gfx11, _) => "gfx11",
            (Generation::Gfx12, _) => "gfx12",
            _ => "gfx1250",
        };
        let name = ["V_DUAL_", x[0], x[1], "_X_", y[0], y[1], "_", family].concat();
        Opcode::from_mir_name(&name, target.processor)
    }

    pub fn instruction(&self, target: Target) -> Option<Instruction> {
        Some(build(self.opcode(target)?, &[(&self.x, &Roles::X), (&self.y, &Roles::Y)]))
    }

    /// The halves in an order that keeps the meaning, if there is one.
    fn in_sequence(&self) -> Option<[Half; 2]> {
        let Self { x, y, .. } = *self;
        match (x.result().overlaps(y.result()), y.reads(x.result()), x.reads(y.result())) {
            (false, false, _) => Some([x, y]),
            (false, true, false) => Some([y, x]),
            _ => None,
        }
    }
}

/// The implicit operands that MIR adds to an operation beyond its own, such as the tuple that a move is part of.
pub fn extra_operands(instruction: &Instruction) -> impl Iterator<Item = &Operand> {
    let is_own = |register: Register| {
        [Register::EXEC, Register::MODE, Register::VCC].iter().any(|own| own.contains(register))
    };
    instruction.operands().iter().filter(move |operand| {
        operand.access.contains(Access::IMPLICIT)
            && !operand.access.contains(Access::TIED)
            && !operand.register().is_some_and(is_own)
    })
}

/// Replaces a pair by its halves. There is no such fix where each half reads what the other writes.
pub fn split(function: &Function, at: usize) -> Option<Fix> {
    let instruction = function.instruction(at);
    let [mut first, second] = Pair::of(instruction)?.in_sequence()?;
    // The second half may still need what the first one read last.
    for source in first.sources.iter_mut().flatten() {
        source.operand.access -= Access::LAST;
    }
    let extra = |access: Access| {
        let kept = extra_operands(instruction).filter(move |one| one.access.contains(access));
        kept.copied()
    };
    let first = first.instruction(function.target)?.with_extra_operands(extra(Access::WRITE));
    let second = second.instruction(function.target)?.with_extra_operands(extra(Access::READ));
    let edits = vec![
        Edit::Replace { at, instruction: Arc::new(first) },
        Edit::InsertAfter { at, instruction: Arc::new(second) },
    ];
    Some(Fix::safe(edits).titled("Split VOPD"))
}

impl Instruction {
    pub fn with_extra_operands(self, extra: impl IntoIterator<Item = Operand>) -> Self {
        let mut extra = extra.into_iter().peekable();
        if extra.peek().is_none() {
            return self;
        }
        self.with_operands(self.operands().iter().copied().chain(extra).collect())
    }
}
