//! Reads modifiers such as `offset:16`, `glc` and `op_sel:[0,1]`.

use amdgpu_isa::symbolic::format;
use amdgpu_isa::{Feature, Generation, Keyword, Modifier, ModifierValue, Target, alternatives};
use amdgpu_program::Span;
use amdgpu_syntax::asm::{Expr, ExprKind};

use super::argument::{Argument, Reader, Written};
use super::register::is_register;
use super::rules::MODIFIER;
use super::{Checked, Rejection};
use crate::suggest::closest;

pub(super) fn invalid(span: Span, message: impl Into<String>) -> Rejection {
    Rejection::new(&MODIFIER, span, message)
}

/// A word, or `no` and the name of a flag. The second result is false for the latter.
fn bare(word: &str) -> Option<(&'static Modifier, bool)> {
    let negated = || Modifier::named(word.strip_prefix("no")?);
    let is_flag = |modifier: &&Modifier| matches!(modifier.value, ModifierValue::Flag(_));
    Modifier::named(word).map(|it| (it, true)).or_else(|| Some((negated().filter(is_flag)?, false)))
}

impl Reader<'_> {
    /// The keyword of the mnemonic's slot for this modifier.
    fn slot_for(&self, modifier: &Modifier) -> Option<Keyword> {
        let slots = [modifier.keyword, Keyword::Returning, Keyword::Swizzle, Keyword::R128];
        slots.into_iter().find(|&slot| {
            self.mnemonic.has(slot) && slot.is_filled_by(modifier.keyword, self.target)
        })
    }

    /// Returns false if the expression is an operand. A word such as `lds` or `a16` can be either.
    pub(super) fn push_modifier(&mut self, expr: &Expr) -> bool {
        let (position, operands) = (self.arguments.len(), &self.mnemonic.operands);
        let read = match &expr.kind {
            ExprKind::Modifier { name, value } => match Modifier::named(name) {
                Some(modifier) => self.modifier(modifier, Some(value), true, expr.span),
                None => Err(self.unknown(name, expr.span)),
            },
            ExprKind::Name(word) if position >= *operands.start() => {
                let is_last = position >= *operands.end()
                    || self.arguments.last().and_then(Argument::modifier).is_some();
                match bare(word) {
                    Some((modifier, is_set))
                        if is_last || modifier.is_bare() && self.slot_for(modifier).is_some() =>
                    {
                        self.modifier(modifier, None, is_set, expr.span)
                    }
                    None if is_last && !is_register(expr) && *word != "off" => {
                        Err(self.unknown(word, expr.span))
                    }
                    _ => return false,
                }
            }
            _ => return false,
        };
        read.unwrap_or_else(|problem| self.note(problem));
        true
    }

    fn unknown(&self, name: &str, span: Span) -> Rejection {
        let span = Span { start: span.start, end: span.start + name.len() as u32 };
        let usable = Modifier::all().iter().filter(|modifier| {
            self.slot_for(modifier).is_some() && modifier.exists(self.target, self.class())
        });
        invalid(span, format!("unknown modifier `{name}`"))
            .suggesting(name, usable.map(|it| it.name))
    }

    fn modifier(
        &mut self,
        modifier: &'static Modifier,
        value: Option<&Expr>,
        is_set: bool,
        span: Span,
    ) -> Checked {
        let (name, target) = (modifier.name, self.target);
        let mnemonic = self.mnemonic.forms[0].mnemonic;
        if !modifier.exists(target, self.class()) && self.slot_for(modifier).is_some() {
            let others = modifier.keyword.modifiers(target, self.class());
            let others = others.filter(|_| modifier.keyword != Keyword::DppCtrl);
            let others = alternatives(others.map(|other| format!("`{}`", other.name)));
            let hint = if others.is_empty() { others } else { format!("; it takes {others}") };
            let message = format!("`{mnemonic}` has no `{name}` on {}{hint}", target.processor);
            return Err(invalid(span, message));
        }
        let value = match (modifier.value, value) {
            (ModifierValue::Word(bits) | ModifierValue::Flag(bits), None) => {
                bits * i64::from(is_set)
            }
            (_, None) => {
                return Err(invalid(span, format!("`{name}` needs a value, after a colon")));
            }
            (_, Some(value)) => self
                .modifier_value(modifier, value)
                .map_err(|problem| Rejection { rule: &MODIFIER, ..problem })?,
        };
        let argument =
            Argument { name, ..Argument::new(Written::Keyword(modifier.keyword, value), span) };
        match modifier.keyword {
            Keyword::Cache | Keyword::Format => self.join(argument, value),
            _ => {
                self.arguments.push(argument);
                Ok(())
            }
        }
    }

    /// Several words make one cache policy, and `dfmt` and `nfmt` make one format.
    fn join(&mut self, mut argument: Argument, mut value: i64) -> Checked {
        let name = argument.name;
        match self.arguments.last_mut() {
            Some(Argument { value: Written::Keyword(keyword, bits), span, whole, .. })
                if Some(*keyword) == argument.modifier() =>
            {
                if self.joined.contains(&name) || name == "format" {
                    return Err(invalid(argument.span, format!("`{name}` is given twice")));
                }
                *bits = if name == "dfmt" { *bits & !format::DEFAULT } else { *bits } | value;
                (span.end, whole.end) = (argument.span.end, argument.span.end);
                self.joined.push(name);
            }
            _ if argument.modifier() == Some(Keyword::Format) => {
                value |= if name == "nfmt" { format::DEFAULT } else { 0 };
                argument.value = Written::Keyword(Keyword::Format, value);
                self.joined = [name].into_iter().collect();
                self.place_format(argument)?;
            }
            _ => {
                self.joined = [name].into_iter().collect();
                self.arguments.push(argument);
            }
        }
        Ok(())
    }

    /// `format:` follows the last operand, but its slot is before it, where the old syntax has it.
    fn place_format(&mut self, argument: Argument) -> Checked {
        let (count, operands) = (self.arguments.len(), *self.mnemonic.operands.end());
        let is_old = argument.name != "format";
        let position = match count.cmp(&operands) {
            _ if !self.mnemonic.has(Keyword::Format) => count,
            std::cmp::Ordering::Equal if !is_old => count - 1,
            std::cmp::Ordering::Less if is_old || self.target.generation() >= Generation::Gfx10 => {
                count
            }
            _ => {
                let place = if is_old { "before" } else { "after" };
                let message = format!("`{}` goes right {place} the last operand", argument.name);
                return Err(invalid(argument.span, message));
            }
        };
        self.arguments.insert(position, argument);
        Ok(())
    }

    fn modifier_value(&mut self, modifier: &Modifier, expr: &Expr) -> Checked<i64> {
        let name = modifier.name;
        let expected = |what: String| invalid(expr.span, format!("`{name}` takes {what}"));
        let misnamed = |word: &str| {
            let names = modifier.value_names();
            match closest(word, names.iter().copied()) {
                Some(_) => invalid(expr.span, format!("`{name}` cannot be `{word}`"))
                    .suggesting(word, names),
                None => expected(alternatives(names)),
            }
        };
        match (modifier.value, &expr.kind) {
            (_, ExprKind::Call { name: "swizzle", arguments })
                if self.slot_for(modifier) == Some(Keyword::Swizzle) =>
            {
                self.swizzle(arguments, expr.span)
            }
            (ModifierValue::Word(_) | ModifierValue::Flag(_), _) => {
                Err(expected("no value".into()))
            }
            (ModifierValue::Number { min, max, base }, _) => {
                let value = self.number_in(expr, min, max, name)?;
                // Before gfx11, `bound_ctrl:0` sets the bit too, as it does in AMD's own assembler.
                let is_always_set = modifier.keyword == Keyword::BoundCtrl
                    && self.target.generation() < Generation::Gfx11;
                Ok(if is_always_set { 1 } else { base + value })
            }
            (ModifierValue::Choice(choices), _) => {
                let written = self.number(expr)?;
                let choice =
                    choices.iter().find(|choice| choice.0 == written).map(|choice| choice.1);
                choice.ok_or_else(|| expected(alternatives(choices.iter().map(|choice| choice.0))))
            }
            (ModifierValue::Names(names, shift), ExprKind::Name(word)) => {
                let position = names.iter().position(|known| known == word);
                position.map(|position| (position as i64) << shift).ok_or_else(|| misnamed(word))
            }
            (ModifierValue::Names(names, shift), _) => {
                Ok(self.number_in(expr, 0, names.len() as i64 - 1, name)? << shift)
            }
            (ModifierValue::Constants(constants), _) => {
                let word = expr.name().unwrap_or_default();
                let short = word.strip_prefix("SQ_RSRC_IMG_").unwrap_or(word);
                let constant = constants.iter().find(|constant| constant.0 == short);
                constant.map(|constant| constant.1).ok_or_else(|| misnamed(word))
            }
            (ModifierValue::List { min, max, bits }, ExprKind::List(members))
                if (min..=max).contains(&members.len()) =>
            {
                members.iter().rev().try_fold(0, |all, member| {
                    Ok(all << bits | self.number_in(member, 0, (1 << bits) - 1, "each element")?)
                })
            }
            (ModifierValue::List { min, max, .. }, _) => {
                let limit = if min == max { "" } else { "up to " };
                Err(expected(format!("{limit}{max} numbers in brackets")))
            }
            (ModifierValue::BufferFormat, ExprKind::List(names)) => {
                self.buffer_format(names, expr.span)
            }
            (ModifierValue::BufferFormat, _) => self.number_in(expr, 0, 127, name),
        }
    }

    /// One unified format, or a data format and a number format in either order.
    fn buffer_format(&self, names: &[Expr], span: Span) -> Checked<i64> {
        let target = self.target;
        let unsupported = |span| invalid(span, format!("{} has no such format", target.processor));
        if self.arguments.len() < *self.mnemonic.operands.end() {
            return Err(invalid(span, "a format with names goes right after the last operand"));
        }
        if let [only] = names
            && let Some(unified) = only.name().and_then(|name| format::unified(name, target))
        {
            return Ok(unified);
        }
        let (mut data, mut numeric) = (None, None);
        for expr in names {
            let name = expr.name().unwrap_or_default();
            let replaced = match (format::data(name), format::numeric(name, target)) {
                (Some(value), _) => data.replace(value),
                (_, Some(value)) => numeric.replace(value),
                _ => return Err(unsupported(expr.span)),
            };
            if replaced.is_some() {
                return Err(invalid(expr.span, "expected one data format and one number format"));
            }
        }
        let data = data.unwrap_or(format::DEFAULT as usize);
        let encoded =
            format::encode(data, numeric.unwrap_or(0), target).filter(|_| !names.is_empty());
        encoded.ok_or_else(|| unsupported(span))
    }
}

/// The modifier that makes a vector atomic return the old value.
pub(super) fn returning(target: Target) -> &'static str {
    match target.generation() {
        Generation::Gfx12 | Generation::Gfx125 => "th:TH_ATOMIC_RETURN",
        _ if target.has(Feature::Gfx940Insts) => "sc0",
        _ => "glc",
    }
}
