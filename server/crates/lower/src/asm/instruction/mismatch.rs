//! Says why no form takes a statement, from the forms that got furthest.

use amdgpu_isa::source_modifiers::SEXT;
use amdgpu_isa::{Class, Form, Keyword, Register, Slot, Takes, Variant, alternatives};
use amdgpu_program::Span;

use super::Rejection;
use super::argument::{Argument, Statement, Written, invalid};
use super::modifier;
use super::rules::{LITERAL, REGISTER};
use super::select::{self, Failure};

type Failures = [(&'static Form, Failure)];

pub(super) fn explain(statement: &Statement) -> Rejection {
    if let Some(rejection) = needs_other_suffix(statement) {
        return rejection;
    }
    let failed = |form| Some((form, select::try_form(statement, form).err()?));
    let mut failures: Vec<_> = statement.forms().filter_map(failed).collect();
    let furthest = failures.iter().map(|(_, failure)| failure.argument).max().unwrap_or(0);
    failures.retain(|(_, failure)| failure.argument == furthest);
    let is_operand = |slot: &&Slot| slot.modifier().is_none();
    let operands = failures.iter().filter_map(|(_, failure)| failure.slot).filter(is_operand);
    let expected = operands.copied().reduce(|all, slot| all.union(&slot));

    let name = statement.name();
    match (statement.arguments.get(furthest), expected) {
        (Some(argument), Some(slot)) if argument.modifier().is_none() => {
            wrong_operand(statement, argument, &slot)
        }
        (argument, Some(slot)) => {
            let span = argument.map_or(whole(statement), |argument| argument.span);
            invalid(span, format!("`{name}` needs another operand: {}", slot.describe()))
        }
        (Some(argument), None) if argument.modifier().is_none() => surplus(statement, furthest),
        (argument, None) => wrong_modifier(statement, argument, &failures),
    }
}

fn whole(statement: &Statement) -> Span {
    let end = statement.arguments.iter().map(|argument| argument.span.end).max();
    Span { end: end.unwrap_or(statement.mnemonic_span.end), ..statement.mnemonic_span }
}

fn needs_other_suffix(statement: &Statement) -> Option<Rejection> {
    let written = statement.variant?.suffix();
    let form =
        statement.mnemonic.forms.iter().find(|it| select::try_form(statement, it).is_ok())?;
    let end = statement.mnemonic_span.end;
    let suffix = form.variant.suffix();
    let message = format!("these operands need the `{suffix}` encoding, not `{written}`");
    let rejection = invalid(Span { start: end - written.len() as u32, end }, message);
    // A longer encoding does the same, where SDWA and DPP would not.
    let is_safe = matches!(form.variant, Variant::E64 | Variant::E64Dpp);
    Some(Rejection { replacement: is_safe.then(|| suffix.to_owned()), ..rejection })
}

fn surplus(statement: &Statement, index: usize) -> Rejection {
    let (name, span) = (statement.name(), statement.arguments[index].span);
    let is_image = statement.mnemonic.forms[0].opcode().class().contains(Class::IMAGE);
    invalid(
        span,
        match statement.addresses {
            _ if statement.second == Some(index) => {
                "the first half has the wrong number of operands".into()
            }
            Some(count) if index == 1 => format!("`{name}` takes no list of {count} addresses"),
            None if index == 1 && is_image => "separate address registers go in brackets".into(),
            _ if statement.arguments[..index].iter().any(|it| it.modifier().is_some()) => {
                "an operand cannot follow a modifier".into()
            }
            _ => format!("`{name}` takes {index} operand{}", if index == 1 { "" } else { "s" }),
        },
    )
}

fn wrong_operand(statement: &Statement, argument: &Argument, slot: &Slot) -> Rejection {
    let (span, expected) = (argument.span, slot.describe());
    let takes_constants = slot.takes.intersects(Takes::INLINE | Takes::LITERAL);
    let fits_plain = match argument.value {
        Written::Register(register) => slot.takes_shape(register),
        Written::Integer(_) | Written::Float(_) => takes_constants,
        _ => false,
    };
    match argument.value {
        _ if fits_plain && !select::takes_modifiers(slot, argument) => {
            let what = if argument.modifiers == SEXT { "`sext`" } else { "`-` or `|x|`" };
            invalid(span, format!("this operand takes no {what}"))
        }
        Written::Register(register) if fits_plain && !select::takes_number(slot, register) => {
            misplaced(register, span, statement)
        }
        Written::Register(register) if fits_plain => {
            invalid(span, format!("no encoding takes {register} beside the other operands"))
        }
        Written::Register(register) => {
            let other_wave = [Register::VCC, Register::VCC_LO].contains(&register)
                && slot.takes_shape(statement.target.vcc());
            if other_wave {
                let (lanes, vcc) = (statement.target.wave_size.lanes(), statement.target.vcc());
                let message = format!("in wave{lanes} this operand is `{vcc}`, not `{register}`");
                return Rejection { replacement: Some(vcc.to_string()), ..invalid(span, message) };
            }
            invalid(span, format!("expected {expected}, found {register}"))
        }
        Written::Integer(_) | Written::Float(_)
            if slot.takes.contains(Takes::FLOAT) && !slot.takes.contains(Takes::LITERAL) =>
        {
            Rejection::new(
                &LITERAL,
                span,
                format!("this needs a literal, but the operand takes {expected}"),
            )
        }
        Written::Integer(_) | Written::Float(_) if slot.takes.contains(Takes::FLOAT) => {
            invalid(span, "this constant does not fit the operand")
        }
        Written::Integer(value) => invalid(span, format!("expected {expected}, found {value}")),
        Written::Symbol => {
            invalid(span, format!("expected {expected}, but this has no value here"))
        }
        _ => invalid(span, format!("expected {expected}")),
    }
}

fn misplaced(register: Register, span: Span, statement: &Statement) -> Rejection {
    let message = match register.count() > 1 && register.index() % 2 == 1 {
        true => {
            format!("{register} must start at an even register on {}", statement.target.processor)
        }
        false => "a 16-bit operand of this encoding reaches only v0 to v127".to_owned(),
    };
    Rejection::new(&REGISTER, span, message)
}

/// A modifier that has no slot at this point, or the lack of one that is required.
fn wrong_modifier(
    statement: &Statement,
    argument: Option<&Argument>,
    failures: &Failures,
) -> Rejection {
    let (name, target) = (statement.name(), statement.target);
    let fills = |slot: &Slot, argument: &Argument| {
        slot.keyword
            .zip(argument.modifier())
            .is_some_and(|(slot, it)| slot.is_filled_by(it, target))
    };
    let position =
        |form: &Form, it: &Argument| form.slots().iter().position(|slot| fills(slot, it));
    let Some(argument) = argument else { return missing_modifier(statement, failures) };
    let rejection = |message: String| modifier::invalid(argument.span, message);
    let (word, keyword) = (argument.name, argument.modifier());

    let earlier = statement.arguments.iter().take_while(|it| !std::ptr::eq(*it, argument));
    if let Some(twin) = earlier.clone().find(|other| other.modifier() == keyword) {
        return rejection(match keyword {
            _ if twin.name == word => format!("`{word}` is given twice"),
            Some(Keyword::Cache) => format!("`{word}` must be next to `{}`", twin.name),
            _ => format!("`{word}` conflicts with `{}`", twin.name),
        });
    }
    if statement.forms().all(|form| position(form, argument).is_none()) {
        let suffix = statement.variant.map_or("", Variant::suffix);
        return rejection(format!("`{name}{suffix}` takes no `{word}` on {}", target.processor));
    }
    // In some form that has them all, the modifiers are out of order.
    let modifiers = statement.arguments.iter().filter(|it| it.modifier().is_some());
    let complete =
        statement.forms().find(|form| modifiers.clone().all(|it| position(form, it).is_some()));
    if let Some(form) = complete {
        let before = modifiers.clone().zip(modifiers.skip(1));
        if let Some((first, second)) =
            before.into_iter().find(|(a, b)| position(form, a) > position(form, b))
        {
            let message = format!("`{}` must come before `{}`", second.name, first.name);
            return modifier::invalid(second.span, message);
        }
    }
    if failures.iter().all(|(_, failure)| failure.slot.is_some()) {
        return missing_modifier(statement, failures);
    }
    rejection(match keyword {
        Some(Keyword::Cache) => "an atomic that returns its old value needs a destination".into(),
        _ => format!("`{word}` does not go with the other operands and modifiers"),
    })
}

fn missing_modifier(statement: &Statement, failures: &Failures) -> Rejection {
    let mut names: Vec<String> = Vec::new();
    for (form, failure) in failures {
        let Some(keyword) = failure.slot.and_then(|slot| slot.keyword) else { continue };
        let mut modifiers = keyword.modifiers(statement.target, form.opcode().class());
        let name = match keyword {
            Keyword::DppCtrl => "a lane pattern such as `row_shr:1`".to_owned(),
            Keyword::Returning => format!("`{}`", modifier::returning(statement.target)),
            _ => {
                modifiers.next().map_or(keyword.name().into(), |first| format!("`{}`", first.name))
            }
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let message =
        format!("with these operands `{}` needs {}", statement.name(), alternatives(names));
    modifier::invalid(whole(statement), message)
}
