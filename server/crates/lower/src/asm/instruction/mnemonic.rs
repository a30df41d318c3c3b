//! Finds the forms of a mnemonic, or says why the target has none.

use std::borrow::Cow;

use amdgpu_isa::{
    Feature, Form, Generation, Mnemonic, Opcode, Processor, Target, Variant, WaveSize,
    mnemonic_aliases, mnemonics, processors_with,
};
use amdgpu_program::Span;
use amdgpu_syntax::asm::Operation;

use super::rules::{UNKNOWN_MNEMONIC, UNSUPPORTED_INSTRUCTION};
use super::{Checked, Rejection};

fn lower_case(text: &str) -> Cow<'_, str> {
    match text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => text.to_ascii_lowercase().into(),
        false => text.into(),
    }
}

/// The mnemonic, and the variant that its suffix asks for.
pub(super) fn resolve(
    operation: &Operation,
    target: Target,
) -> Checked<(&'static Mnemonic, Option<Variant>)> {
    let written = lower_case(operation.mnemonic);
    let (name, variant) = Variant::split(&written);
    let found = match &operation.second {
        None => Mnemonic::named(name, target),
        Some(second) => Mnemonic::pair(name, &lower_case(second.mnemonic), target),
    };
    let Some(mnemonic) = found else {
        return Err(match &operation.second {
            None => missing(name, operation, target),
            Some(second) => missing_pair(name, operation, second, target),
        });
    };
    match variant {
        Some(variant) if !mnemonic.forms.iter().any(|form| form.is_selected_by(variant)) => {
            let message =
                format!("`{name}` has no `{}` form on {}", variant.suffix(), target.processor);
            let mut rejection = unsupported(operation.mnemonic_span, message);
            rejection.replacement = Some(name.to_owned());
            Err(rejection)
        }
        _ => Ok((mnemonic, variant)),
    }
}

fn unsupported(span: Span, message: String) -> Rejection {
    Rejection::new(&UNSUPPORTED_INSTRUCTION, span, message)
}

fn missing(name: &str, operation: &Operation, target: Target) -> Rejection {
    let start = operation.mnemonic_span.start;
    let span = Span { start, end: start + name.len() as u32 };
    let processors = processors_with(name);
    if processors.is_empty() {
        let message = format!("unknown instruction `{}`", operation.mnemonic);
        let known = mnemonics(Some(target)).iter().copied();
        let likely = known.filter(|known| known.get(..1) == name.get(..1));
        return Rejection::new(&UNKNOWN_MNEMONIC, span, message).suggesting(name, likely);
    }
    if processors.contains(&target.processor) {
        let other = if target.wave_size == WaveSize::Wave32 { 64 } else { 32 };
        return unsupported(
            span,
            match name.starts_with("v_dual_") {
                true => format!("`{name}` is half of a pair, and needs `::` and the other half"),
                false => format!("`{name}` needs wave{other}"),
            },
        );
    }
    let processor = target.processor;
    let replacement = local_name(name, &processors, target);
    let message = match replacement {
        Some(local) => format!("on {processor}, `{name}` is called `{local}`"),
        None => format!("{processor} has no `{name}`; it is on {}", summary(&processors)),
    };
    Rejection { replacement: replacement.map(str::to_owned), ..unsupported(span, message) }
}

/// The target's name for an instruction that other processors call `name`.
fn local_name(name: &str, processors: &[Processor], target: Target) -> Option<&'static str> {
    let other = Target::from(*processors.first()?);
    let is_here = |local: &&str| Mnemonic::named(local, target).is_some();
    let same_opcode = Form::all(name, other)
        .iter()
        .find_map(|form| Opcode::from_mir_name(form.opcode().name(), target.processor)?.mnemonic());
    let renamed = || {
        let aliases = mnemonic_aliases(other).filter(|(_, usual)| *usual == name);
        aliases.map(|(alias, _)| alias).find(is_here)
    };
    same_opcode.filter(is_here).or_else(renamed)
}

/// Names whole generations where it can: `gfx908, gfx90a, gfx11`.
fn summary(processors: &[Processor]) -> String {
    let is_concrete = |processor: &Processor| !processor.has(Feature::RequiresCov6);
    let mut names: Vec<String> = Vec::new();
    for processor in processors.iter().copied().filter(is_concrete) {
        let generation = processor.generation();
        let mut family =
            Processor::all().filter(is_concrete).filter(|it| it.generation() == generation);
        names.push(match family.all(|member| processors.contains(&member)) {
            true if generation < Generation::Gfx12 => format!("{generation:?}").to_lowercase(),
            _ => processor.to_string(),
        });
    }
    names.dedup();
    names.join(", ")
}

fn missing_pair(name: &str, first: &Operation, second: &Operation, target: Target) -> Rejection {
    let second_name = lower_case(second.mnemonic);
    for (name, half) in [(name, first), (&second_name, second)] {
        if mnemonics(Some(target)).binary_search(&name).is_err() {
            return missing(name, half, target);
        }
        if !name.starts_with("v_dual_") {
            let message = format!("`{name}` cannot be half of a pair: each starts with `v_dual_`");
            return unsupported(half.mnemonic_span, message);
        }
    }
    // Whatever can be one half can be so beside a move.
    let (name, half, position) = match Mnemonic::pair(name, "v_dual_mov_b32", target) {
        None => (name, first, "first"),
        Some(_) if Mnemonic::pair("v_dual_mov_b32", &second_name, target).is_none() => {
            (&*second_name, second, "second")
        }
        Some(_) => {
            let message = format!("no encoding pairs `{name}` with `{second_name}`");
            return unsupported(second.mnemonic_span, message);
        }
    };
    unsupported(half.mnemonic_span, format!("`{name}` cannot be the {position} half of a pair"))
}
