//! Chooses the form that the assembler would: the first that takes every argument.

use amdgpu_isa::source_modifiers::SEXT;
use amdgpu_isa::{
    Bank, Class, Form, Generation, Keyword, OperandInfo, Register, Role, Slot, Takes, cache_policy,
};
use smallvec::SmallVec;

use super::argument::{Argument, Statement, Written};
use super::constant;

type Slots = SmallVec<[Option<&'static Slot>; 10]>;

pub(super) struct Choice {
    pub form: &'static Form,
    /// The slot of each argument. Only an approximation leaves some without.
    pub slots: Slots,
}

impl Choice {
    /// Each argument that sets an operand, with that operand's position.
    pub fn placed<'s>(
        &self,
        statement: &'s Statement,
    ) -> impl Iterator<Item = (&'s Argument, &'static Slot, usize)> {
        let pairs = statement.arguments.iter().zip(&self.slots);
        pairs.filter_map(|(argument, &slot)| Some((argument, slot?, usize::from(slot?.operand?))))
    }
}

/// How far a form got.
pub(super) struct Failure {
    /// The argument that did not fit, or their number if there were too few.
    pub argument: usize,
    /// The slot that had to be filled next. `None` if there was none left.
    pub slot: Option<&'static Slot>,
}

pub(super) fn takes_number(slot: &Slot, register: Register) -> bool {
    let is_high = register.bank() == Bank::Vgpr && register.index() >= 128;
    let is_odd = register.is_vector() && register.count() > 1 && register.index() % 2 == 1;
    // Only operands of one or two registers are ever limited to the first 128.
    (!is_high || register.count() > 2 || slot.takes.contains(Takes::ABOVE127))
        && (!is_odd || slot.takes.contains(Takes::ODD))
}

pub(super) fn takes_modifiers(slot: &Slot, argument: &Argument) -> bool {
    match argument.modifiers {
        0 => true,
        SEXT => slot.takes.contains(Takes::SEXT),
        _ => slot.takes.contains(Takes::NEG),
    }
}

fn takes(statement: &Statement, form: &Form, slot: &Slot, argument: &Argument) -> bool {
    match (argument.value, slot.keyword) {
        (Written::Keyword(written, value), Some(keyword)) => {
            let returns = value & cache_policy::RETURN != 0;
            keyword.is_filled_by(written, statement.target)
                && (keyword != Keyword::Returning || returns)
                && !(slot.takes.contains(Takes::NOT_RETURNING) && returns)
        }
        (Written::Keyword(..), None) | (_, Some(_)) => false,
        (Written::Register(register), None) => {
            slot.takes_shape(register)
                && takes_number(slot, register)
                && takes_modifiers(slot, argument)
        }
        (Written::Integer(_) | Written::Float(_), None) => {
            let can_fold = argument.modifiers != SEXT && statement.mnemonic.negates();
            (takes_modifiers(slot, argument) || can_fold && !slot.takes.contains(Takes::SEXT))
                && slot.takes.intersects(Takes::INLINE | Takes::LITERAL)
                && constant::fit(argument, form, slot, statement.target).is_some()
        }
        (Written::Symbol, None) => slot.takes.contains(Takes::SYMBOL),
        (Written::Off, None) => slot.takes.contains(Takes::OFF),
        (Written::Invalid, None) => true,
    }
}

pub(super) fn try_form(statement: &Statement, form: &'static Form) -> Result<Choice, Failure> {
    let mut slots = SmallVec::new();
    for slot in form.slots() {
        match statement.arguments.get(slots.len()) {
            Some(argument) if takes(statement, form, slot, argument) => slots.push(Some(slot)),
            _ if slot.takes.contains(Takes::OPTIONAL) => {}
            _ => return Err(Failure { argument: slots.len(), slot: Some(slot) }),
        }
    }
    if slots.len() < statement.arguments.len() {
        return Err(Failure { argument: slots.len(), slot: None });
    }
    let choice = Choice { form, slots };
    let role = |index: usize| Some(form.operand((*choice.slots.get(index)?)?)?.role);
    // Neither `::` nor the brackets of an address list has a slot, so their places are checked here.
    if let Some(second) = statement.second.filter(|&second| role(second) != Some(Role::VdstY)) {
        return Err(Failure { argument: second, slot: None });
    }
    let opcode = form.opcode();
    if opcode.class().contains(Class::IMAGE) {
        let is_address = |it: &&OperandInfo| it.role.is_address();
        if opcode.operands().iter().filter(is_address).count() != statement.addresses.unwrap_or(1) {
            return Err(Failure { argument: 1, slot: None });
        }
    }
    Ok(choice)
}

pub(super) fn choose(statement: &Statement) -> Option<Choice> {
    let mut choices = statement.forms().filter_map(|form| try_form(statement, form).ok());
    let Some(second) =
        statement.second.filter(|_| statement.target.generation() == Generation::Gfx125)
    else {
        return choices.next();
    };
    // A pair has the short encoding, unless its destinations are both even or both odd.
    let parity = |index: usize| match statement.arguments.get(index)?.value {
        Written::Register(register) => Some(register.index() % 2),
        _ => None,
    };
    let needs_long = parity(0) == parity(second);
    choices.min_by_key(|choice| choice.form.opcode().class().contains(Class::VOPD3) != needs_long)
}

/// For a statement that no form takes: the form with as many operands that takes most of them.
pub(super) fn approximate(statement: &Statement) -> Option<Choice> {
    let candidates = statement.forms().filter_map(|form| {
        let mut operands = form.slots().iter().filter(|slot| slot.modifier().is_none());
        let mut slots = Slots::new();
        for argument in &statement.arguments {
            slots.push(match argument.modifier() {
                Some(_) => form.slots().iter().find(|slot| takes(statement, form, slot, argument)),
                None => Some(operands.next()?),
            });
        }
        let is_filled = |slot: &&Slot| slots.iter().flatten().any(|it| std::ptr::eq(*it, *slot));
        let required = form.slots().iter().filter(|slot| !slot.takes.contains(Takes::OPTIONAL));
        let unfilled = required.filter(|slot| !is_filled(slot)).count();
        let misfits = statement.arguments.iter().zip(&slots).filter(|(argument, slot)| {
            !slot.is_some_and(|slot| takes(statement, form, slot, argument))
        });
        let faults = misfits.count() + unfilled;
        operands
            .all(|slot| slot.takes.contains(Takes::OPTIONAL))
            .then_some((faults, Choice { form, slots }))
    });
    candidates.min_by_key(|(faults, _)| *faults).map(|(_, choice)| choice)
}
