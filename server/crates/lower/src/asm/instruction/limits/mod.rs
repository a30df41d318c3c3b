//! The limits on an instruction as a whole, which the assembler checks once it has chosen a form.

mod image;
mod matrix;
mod memory;
mod scalars;
mod vector;

use amdgpu_isa::{Class, Feature, Generation, Keyword, Kind, Register, Role, Target};
use amdgpu_program::{Instruction, Rule, Span};

use super::argument::Statement;
use super::rules::{MODIFIER, OPERAND, REGISTER};
use super::select::Choice;
use super::{Checked, Rejection};

struct Subject<'a> {
    statement: &'a Statement,
    choice: &'a Choice,
    instruction: &'a Instruction,
    target: Target,
}

impl Subject<'_> {
    fn is(&self, classes: Class) -> bool {
        self.instruction.is(classes)
    }

    /// The value of a modifier, or zero.
    fn value(&self, keyword: Keyword) -> i64 {
        self.statement.modifier(keyword).map_or(0, |(value, _)| value)
    }

    fn register(&self, role: Role) -> Option<Register> {
        self.instruction.register(role)
    }

    fn reject(
        &self,
        rule: &'static Rule,
        span: Option<Span>,
        message: impl Into<String>,
    ) -> Checked {
        let span =
            span.filter(|span| span.start < span.end).unwrap_or(self.statement.mnemonic_span);
        Err(Rejection::new(rule, span, message))
    }

    fn span(&self, role: Role) -> Option<Span> {
        self.instruction.operand(role).map(|operand| operand.span.get())
    }

    fn reject_operand(&self, role: Role, message: impl Into<String>) -> Checked {
        self.reject(&OPERAND, self.span(role), message)
    }

    fn reject_modifier(&self, keyword: Keyword, message: impl Into<String>) -> Checked {
        self.reject(&MODIFIER, self.statement.modifier(keyword).map(|(_, span)| span), message)
    }
}

pub(super) fn check(statement: &Statement, choice: &Choice, instruction: &Instruction) -> Checked {
    let subject = &Subject { statement, choice, instruction, target: statement.target };
    if subject.is(Class::IMAGE) {
        image::check(subject)?;
    }
    if subject.is(Class::SMEM
        | Class::FLAT
        | Class::MUBUF
        | Class::MTBUF
        | Class::DS
        | Class::IMAGE
        | Class::TENSOR_CNT)
    {
        memory::check(subject)?;
    } else if subject.is(Class::SALU) {
        scalars::check_literals(subject)?;
        wait_register(subject)?;
    } else {
        vector::check(subject)?;
        matrix::check(subject)?;
        // The `vopd` rules count the scalars of a pair.
        if !subject.is(Class::VOPD) {
            scalars::check_literals(subject)?;
            scalars::check_constant_bus(subject)?;
        }
    }
    alignment(subject)
}

/// Only the limits by which modifiers fix the sizes of tuples.
pub(super) fn has_right_tuples(
    statement: &Statement,
    choice: &Choice,
    instruction: &Instruction,
) -> bool {
    let subject = &Subject { statement, choice, instruction, target: statement.target };
    match subject.is(Class::IMAGE) {
        true => image::check(subject).is_ok(),
        false => matrix::check(subject).is_ok(),
    }
}

fn wait_register(subject: &Subject) -> Checked {
    let is_wait = matches!(subject.instruction.kind(), Kind::Wait(_));
    match subject.register(Role::Sdst) {
        Some(register)
            if is_wait
                && register != Register::NULL
                && subject.target.generation() >= Generation::Gfx11 =>
        {
            subject.reject_operand(Role::Sdst, "from gfx11, this operand must be `null`")
        }
        _ => Ok(()),
    }
}

/// The 96-bit transposing loads may put their result anywhere.
const UNALIGNED_RESULTS: [&str; 3] =
    ["ds_read_b96_tr_b6", "ds_load_tr6_b96", "global_load_tr6_b96"];

fn alignment(subject: &Subject) -> Checked {
    if !subject.target.has(Feature::VgprAlign2) {
        return Ok(());
    }
    for operand in subject.instruction.operands() {
        let Some(register) = operand.register().filter(|it| it.is_vector() && it.index() % 2 == 1)
        else {
            continue;
        };
        // GWS reads a pair, of which assembly names the first.
        let is_tuple = register.count() > 1 || subject.is(Class::GWS);
        let is_exempt =
            operand.role == Role::Vdst && UNALIGNED_RESULTS.contains(&subject.statement.name());
        if is_tuple && !is_exempt {
            let processor = subject.target.processor;
            let message = format!("{register} must start at an even register on {processor}");
            return subject.reject(&REGISTER, Some(operand.span.get()), message);
        }
    }
    Ok(())
}
