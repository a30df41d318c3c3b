//! Chooses the form that the assembler would: the first that takes every argument.

use amdgpu_isa::source_modifiers::SEXT;
use amdgpu_isa::{
    Bank, Class, Form, Generation, Keyword, Register, Role, Slot, Takes, Variant, cache_policy,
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
    /// The slots that need a modifier and have none.
    pub fn unfilled(&self) -> impl Iterator<Item = &'static Slot> {
        self.form.slots().iter().filter(|&slot| {
            !slot.takes.contains(Takes::OPTIONAL) && !self.slots.contains(&Some(slot))
        })
    }

    /// Each argument that sets an operand, with that operand's position.
    pub fn placed<'s>(
        &self,
        statement: &'s Statement,
    ) -> impl Iterator<Item = (&'s Argument, &'static Slot, usize)> {
        let pairs = statement.arguments.iter().zip(&self.slots);
        pairs.filter_map(|(argument, &slot)| Some((argument, slot?, usize::from(slot?.operand?))))
    }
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

/// The assembler reads `-` and `|x|` at any position where some form has bits for them.
/// It then works them into a constant, or lets SDWA take them whatever its type.
fn negates_elsewhere(statement: &Statement, form: &Form, slot: &Slot, argument: &Argument) -> bool {
    let position = form.slots().iter().position(|it| std::ptr::eq(it, slot));
    let mut others = statement.mnemonic.forms.iter().filter_map(|it| it.slots().get(position?));
    let has_place = match argument.value {
        Written::Register(_) => form.variant == Variant::Sdwa,
        _ => form.variant == Variant::Sdwa || !slot.takes.contains(Takes::SEXT),
    };
    let is_long_pair =
        statement.second.is_some() && statement.target.generation() == Generation::Gfx125;
    has_place
        && argument.modifiers != SEXT
        && (is_long_pair || others.any(|other| other.takes.contains(Takes::NEG)))
}

pub(super) fn takes(statement: &Statement, form: &Form, slot: &Slot, argument: &Argument) -> bool {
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
                && (takes_modifiers(slot, argument)
                    || negates_elsewhere(statement, form, slot, argument))
        }
        (Written::Integer(_) | Written::Float(_), None) => {
            (takes_modifiers(slot, argument) || negates_elsewhere(statement, form, slot, argument))
                && slot.takes.intersects(Takes::INLINE | Takes::LITERAL)
                && constant::fit(argument, form, slot, statement.target).is_some()
        }
        (Written::Symbol, None) => slot.takes.contains(Takes::SYMBOL),
        (Written::Off, None) => slot.takes.contains(Takes::OFF),
        (Written::Invalid, None) => true,
    }
}

pub(super) fn try_form(statement: &Statement, form: &'static Form) -> Option<Choice> {
    let mut slots = Slots::new();
    for slot in form.slots() {
        match statement.arguments.get(slots.len()) {
            Some(argument) if takes(statement, form, slot, argument) => slots.push(Some(slot)),
            _ if slot.takes.contains(Takes::OPTIONAL) => {}
            _ => return None,
        }
    }
    let choice = Choice { form, slots };
    (choice.slots.len() == statement.arguments.len() && is_punctuated(statement, &choice))
        .then_some(choice)
}

/// Neither `::` nor the brackets of an address list has a slot, so their places are checked here.
fn is_punctuated(statement: &Statement, choice: &Choice) -> bool {
    let opcode = choice.form.opcode();
    let role = |index: usize| Some(choice.form.operand((*choice.slots.get(index)?)?)?.role);
    let addresses = || opcode.operands().iter().filter(|it| it.role.is_address()).count();
    statement.second.is_none_or(|second| role(second) == Some(Role::VdstY))
        && (!opcode.class().contains(Class::IMAGE)
            || addresses() == statement.addresses.unwrap_or(1))
}

pub(super) fn choose(statement: &Statement) -> Option<Choice> {
    let mut choices = statement.forms().filter_map(|form| try_form(statement, form));
    let is_gfx125 = statement.target.generation() == Generation::Gfx125;
    let Some(second) = statement.second.filter(|_| is_gfx125) else { return choices.next() };
    // A pair has the short encoding, unless its destinations have equal parity, it negates,
    // or its first half is one that the assembler always gives the long one.
    let parity = |index: usize| match statement.arguments.get(index)?.value {
        Written::Register(register) => Some(register.index() % 2),
        _ => None,
    };
    let needs_long = parity(0) == parity(second)
        || statement.arguments.iter().any(|it| it.modifiers != 0)
        || statement.name().starts_with("v_dual_dot2acc_f32_bf16");
    choices.min_by_key(|choice| choice.form.opcode().class().contains(Class::VOPD3) != needs_long)
}

/// For a statement that no form takes: those with as many operands that are the least wrong.
pub(super) fn approximate(statement: &Statement) -> Vec<Choice> {
    let choices = statement.likely_forms().filter_map(|form| place_loosely(statement, form));
    let scored: Vec<_> = choices.map(|choice| (faults(statement, &choice), choice)).collect();
    let fewest = scored.iter().map(|(faults, _)| *faults).min();
    scored.into_iter().filter(|(faults, _)| Some(*faults) == fewest).map(|it| it.1).collect()
}

/// Places operands in order whatever they are, and modifiers in any order.
fn place_loosely(statement: &Statement, form: &'static Form) -> Option<Choice> {
    let mut operands = form.slots().iter().filter(|slot| slot.modifier().is_none());
    let mut slots = Slots::new();
    for argument in &statement.arguments {
        slots.push(match argument.modifier() {
            Some(_) => form.slots().iter().find(|slot| takes(statement, form, slot, argument)),
            None => Some(operands.next()?),
        });
    }
    let choice = Choice { form, slots };
    let is_complete = operands.all(|slot| slot.takes.contains(Takes::OPTIONAL));
    (is_complete && is_punctuated(statement, &choice)).then_some(choice)
}

/// A modifier is more often forgotten than an operand is wrong, and is least often written by mistake.
fn faults(statement: &Statement, choice: &Choice) -> usize {
    let written =
        statement.arguments.iter().zip(&choice.slots).map(|(argument, slot)| match slot {
            Some(slot) if takes(statement, choice.form, slot, argument) => 0,
            Some(_) => 2,
            None => 3,
        });
    choice.unfilled().count() + written.sum::<usize>()
}
