//! Says why no form takes a statement, from the forms that are the least wrong.

use amdgpu_isa::source_modifiers::SEXT;
use amdgpu_isa::{Class, Keyword, Register, Slot, Takes, Variant, alternatives};
use amdgpu_program::Span;

use super::argument::{Argument, Statement, Written, invalid};
use super::rules::{LITERAL, REGISTER};
use super::select::{self, Choice};
use super::{Rejection, modifier};

pub(super) fn explain(statement: &Statement, nearest: &[Choice]) -> Rejection {
    if let Some(rejection) = needs_other_suffix(statement) {
        return rejection;
    }
    let Some(first) = nearest.first() else { return wrong_count(statement) };
    for (index, argument) in statement.arguments.iter().enumerate() {
        let misfits = nearest.iter().filter_map(|choice| {
            choice.slots[index]
                .filter(|slot| !select::takes(statement, choice.form, slot, argument))
        });
        if let Some(slot) = misfits.copied().reduce(|all, slot| all.union(&slot)) {
            return wrong_operand(statement, argument, &slot);
        }
    }
    let mut placed = statement.arguments.iter().zip(&first.slots);
    match placed.find(|(_, slot)| slot.is_none()) {
        Some((argument, _)) => unwanted_modifier(statement, argument),
        None => {
            missing_modifier(statement, nearest).unwrap_or_else(|| wrong_order(statement, first))
        }
    }
}

fn whole(statement: &Statement) -> Span {
    let end = statement.arguments.iter().map(|argument| argument.whole.end).max();
    Span { end: end.unwrap_or(statement.mnemonic_span.end), ..statement.mnemonic_span }
}

fn needs_other_suffix(statement: &Statement) -> Option<Rejection> {
    let written = statement.variant?.suffix();
    let choice = statement.mnemonic.forms.iter().find_map(|it| select::try_form(statement, it))?;
    let (end, suffix) = (statement.mnemonic_span.end, choice.form.variant.suffix());
    let message = format!("these operands need the `{suffix}` encoding, not `{written}`");
    let rejection = invalid(Span { start: end - written.len() as u32, end }, message);
    // A longer encoding does the same, where SDWA and DPP would not.
    let is_safe = matches!(choice.form.variant, Variant::E64 | Variant::E64Dpp);
    Some(Rejection { replacement: is_safe.then(|| suffix.to_owned()), ..rejection })
}

/// Shows the fullest form whose number of operands is nearest to what was written.
fn wrong_count(statement: &Statement) -> Rejection {
    let operands = statement.arguments.iter().filter(|it| it.modifier().is_none());
    let written = operands.clone().count();
    let signatures = statement.likely_forms().map(|form| {
        let parameters = form.signature().into_iter().filter(|it| !it.is_modifier);
        parameters.map(|parameter| parameter.label).collect::<Vec<_>>()
    });
    let labels =
        signatures.min_by_key(|labels| (labels.len().abs_diff(written), labels.len() < written));
    let (labels, name) = (labels.unwrap_or_default(), statement.name().replace("::", " :: "));
    let is_image = statement.mnemonic.forms[0].opcode().class().contains(Class::IMAGE);
    let message = match (statement.addresses, labels.len()) {
        (Some(count), _) if written - count + 1 == *statement.mnemonic.operands.start() => {
            format!("`{name}` takes no list of {count} addresses")
        }
        (None, count) if is_image && count == written => "separate addresses go in brackets".into(),
        (_, count) if count == written => format!("`::` is misplaced among {}", labels.join(", ")),
        (_, 0) => format!("`{name}` takes no operands"),
        (_, 1) => format!("`{name}` takes 1 operand, not {written}"),
        (_, count) => {
            format!("`{name}` takes {count} operands, not {written}: {}", labels.join(", "))
        }
    };
    invalid(whole(statement), message)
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
            invalid(argument.whole, format!("this operand takes no {what}"))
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
            invalid(span, format!("expected {expected}, found a symbol without a value"))
        }
        Written::Off => invalid(span, format!("expected {expected}, found `off`")),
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

fn unwanted_modifier(statement: &Statement, argument: &Argument) -> Rejection {
    let (word, target) = (argument.name, statement.target);
    let is_for_it = |slot: &Slot| {
        slot.keyword
            .zip(argument.modifier())
            .is_some_and(|(slot, it)| slot.is_filled_by(it, target))
    };
    let message = if statement.forms().any(|form| form.slots().iter().any(is_for_it)) {
        match argument.modifier() {
            Some(Keyword::Cache) => {
                "only an atomic with a destination returns the old value".into()
            }
            _ => format!("`{word}` does not go with the other operands and modifiers"),
        }
    } else {
        let (name, suffix) = (statement.name(), statement.variant.map_or("", Variant::suffix));
        format!("`{name}{suffix}` takes no `{word}` on {}", target.processor)
    };
    modifier::invalid(argument.span, message)
}

fn missing_modifier(statement: &Statement, nearest: &[Choice]) -> Option<Rejection> {
    let mut names: Vec<String> = Vec::new();
    for choice in nearest {
        let class = choice.form.opcode().class();
        let name = match choice.unfilled().next()?.keyword? {
            Keyword::DppCtrl => "a lane pattern such as `row_shr:1`".to_owned(),
            Keyword::Returning => format!("`{}`", modifier::returning(statement.target)),
            keyword => format!("`{}`", keyword.modifiers(statement.target, class).next()?.name),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let message =
        format!("with these operands, `{}` needs {}", statement.name(), alternatives(names));
    Some(modifier::invalid(whole(statement), message))
}

/// Everything has a slot, so some argument comes after one whose slot is no earlier.
fn wrong_order(statement: &Statement, choice: &Choice) -> Rejection {
    let rank = |index: usize| {
        let placed = choice.slots[index];
        choice.form.slots().iter().position(|slot| placed.is_some_and(|it| std::ptr::eq(it, slot)))
    };
    let pairs =
        (0..statement.arguments.len()).flat_map(|late| (0..late).map(move |early| (early, late)));
    let repeated = pairs.clone().find(|&(early, late)| rank(early) == rank(late));
    let Some((early, late)) =
        repeated.or(pairs.clone().find(|&(early, late)| rank(early) > rank(late)))
    else {
        return invalid(whole(statement), "no encoding takes these operands together");
    };
    let (first, second) = (&statement.arguments[early], &statement.arguments[late]);
    let (earlier, word) = (first.name, second.name);
    modifier::invalid(
        second.span,
        match second.modifier() {
            None => format!("an operand cannot follow `{earlier}`"),
            Some(_) if repeated.is_none() => format!("`{word}` must come before `{earlier}`"),
            Some(_) if word == earlier => format!("`{word}` is given twice"),
            Some(Keyword::Cache) => format!("`{word}` must be next to `{earlier}`"),
            Some(_) => format!("`{word}` conflicts with `{earlier}`"),
        },
    )
}
