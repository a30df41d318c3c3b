//! Completion in assembly.

use amdgpu_isa::symbolic::{delay, export, hwreg, sendmsg};
use amdgpu_isa::waits::Packing;
use amdgpu_isa::{
    Class, Form, Keyword, Kind, Modifier, Register, Target, mnemonic_aliases, mnemonics,
};
use amdgpu_lower::asm::directives;
use itertools::Itertools;

use super::typing::Typing;
use super::{Item, items, registers_nearby};
use crate::{Document, Sort, signature};

pub fn offer(document: Document, line: u32, before: &str, typed: &str) -> Option<Vec<Item>> {
    let typing = Typing::read(document, line, before)?;
    let target = document.target_at(line);
    let Some(head) = &typing.head else {
        return Some(heads(document, target, typing.is_second_half, typed));
    };
    let forms = target.map_or(Vec::new(), |it| signature::forms(&head.to_ascii_lowercase(), it));
    let (Some(target), Some(form)) = (target, forms.first()) else {
        return Some(names(document, &[Sort::Symbol, Sort::Label]));
    };
    let mut all = match (&typing.modifier, &typing.call) {
        (Some(name), _) => items(Sort::Modifier, Modifier::named(name)?.value_names()),
        (_, Some(call)) => arguments(call, target),
        _ if form.opcode().class().intersects(Class::BRANCH)
            && form.opcode().class().contains(Class::SOPP) =>
        {
            return Some(names(document, &[Sort::Label]));
        }
        _ => {
            let mut all = fields(form, target);
            all.extend(registers(document, line, &forms));
            all.extend(modifiers(&forms, target));
            all
        }
    };
    all.extend(names(document, &[Sort::Symbol]));
    Some(all)
}

fn heads(
    document: Document,
    target: Option<Target>,
    is_second_half: bool,
    typed: &str,
) -> Vec<Item> {
    let names = mnemonics(target).iter().copied();
    if is_second_half {
        return items(Sort::Instruction, names.filter(|name| name.starts_with("v_dual_")));
    }
    let mut all = items(Sort::Macro, document.names().macros.keys().map(|name| &**name).sorted());
    if !typed.starts_with('.') {
        let aliases = target.into_iter().flat_map(mnemonic_aliases).map(|(alias, _)| alias);
        all.extend(items(Sort::Instruction, names.chain(aliases)));
    }
    all.extend(items(Sort::Directive, directives()));
    all
}

fn names(document: Document, sorts: &[Sort]) -> Vec<Item> {
    let known = document.names().symbols.iter().filter(|(_, sort)| sorts.contains(sort));
    known.sorted_by_key(|(name, _)| *name).map(|(name, &sort)| Item::new(sort, &**name)).collect()
}

/// What goes inside `hwreg(`, `instid0(` and their like.
fn arguments(call: &str, target: Target) -> Vec<Item> {
    let field = delay::FIELDS.iter().find(|field| field.name == call);
    match call {
        "hwreg" => items(Sort::Modifier, hwreg::names(target)),
        "sendmsg" => items(Sort::Modifier, sendmsg::names(target)),
        _ => items(Sort::Modifier, field.into_iter().flat_map(|field| field.values).copied()),
    }
}

/// The counters of a wait, and the other operands that are written by name.
fn fields(form: &Form, target: Target) -> Vec<Item> {
    if let Kind::Wait(packing @ (Packing::Waitcnt | Packing::Depctr)) = form.opcode().kind() {
        let prefix = if packing == Packing::Depctr { "depctr_" } else { "" };
        let counter = |counter: amdgpu_isa::waits::Counter| Item {
            detail: Some(format!("0 to {}", counter.limit(target))),
            ..Item::new(Sort::Modifier, format!("{prefix}{}", counter.name(target)))
        };
        return packing.counters(target).map(counter).collect();
    }
    let words = |keyword: Keyword| match keyword {
        Keyword::Delay => items(Sort::Modifier, delay::FIELDS.iter().map(|field| field.name)),
        Keyword::Hwreg | Keyword::Sendmsg | Keyword::GprIdx => {
            items(Sort::Modifier, [keyword.name()])
        }
        Keyword::ExportTarget => {
            items(Sort::Modifier, export::targets(target).map(|(name, _)| name))
        }
        _ => Vec::new(),
    };
    form.slots().iter().filter_map(|slot| slot.keyword).flat_map(words).collect()
}

/// Those in use nearby and those with names, where some operand takes them.
fn registers(document: Document, line: u32, forms: &[&Form]) -> Vec<Item> {
    let slots = || forms.iter().flat_map(|form| form.slots());
    let known = registers_nearby(document, line).chain(Register::names().map(|(_, it)| it));
    let taken = known.filter(|&register| slots().any(|slot| slot.takes_shape(register)));
    let words = slots().flat_map(|slot| slot.fixed_words());
    items(Sort::Register, taken.map(|register| register.to_string()).chain(words))
}

fn modifiers(forms: &[&Form], target: Target) -> Vec<Item> {
    let of_form = |form: &&Form| {
        let class = form.opcode().class();
        let keywords = form.slots().iter().filter_map(|slot| slot.modifier());
        keywords.flat_map(move |keyword| keyword.modifiers(target, class))
    };
    let item = |modifier: &Modifier| Item {
        detail: Some(modifier.meaning.to_owned()),
        ..Item::new(
            Sort::Modifier,
            format!("{}{}", modifier.name, if modifier.is_bare() { "" } else { ":" }),
        )
    };
    forms.iter().flat_map(of_form).map(item).collect()
}
