//! Reads operands that pack named fields into one immediate, such as `vmcnt(0) lgkmcnt(0)`.

use amdgpu_isa::symbolic::{self, delay, export, hwreg, sendmsg};
use amdgpu_isa::waits::{Packing, Waits};
use amdgpu_isa::{Keyword, alternatives};
use amdgpu_program::Span;
use amdgpu_syntax::asm::{BinaryOp, Expr, ExprKind};
use smallvec::SmallVec;

use super::argument::{Reader, invalid};
use super::{Checked, Rejection};
use crate::suggest::closest;

/// `name(argument)`.
struct Field<'e, 'a> {
    name: &'a str,
    argument: &'e Expr<'a>,
    /// Of the name.
    span: Span,
}

type Fields<'e, 'a> = SmallVec<[Field<'e, 'a>; 3]>;

/// The assembler takes whatever starts with a call for fields, and anything else for a number.
fn starts_with_call(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(_, left, _) => starts_with_call(left),
        kind => matches!(kind, ExprKind::Call { .. }),
    }
}

fn collect<'e, 'a>(
    expr: &'e Expr<'a>,
    separator: BinaryOp,
    fields: &mut Fields<'e, 'a>,
) -> Checked {
    match &expr.kind {
        ExprKind::Binary(operator, left, right) if *operator == separator => {
            collect(left, separator, fields)?;
            collect(right, separator, fields)
        }
        ExprKind::Call { name, arguments } if arguments.len() == 1 => {
            let span = Span { start: expr.span.start, end: expr.span.start + name.len() as u32 };
            fields.push(Field { name, argument: &arguments[0], span });
            Ok(())
        }
        _ => Err(invalid(expr.span, "expected a name and one value in parentheses")),
    }
}

/// The position of a word among those that may stand there.
fn one_of(word: Option<&str>, span: Span, names: &[&'static str]) -> Checked<usize> {
    let word = word.unwrap_or_default();
    names
        .iter()
        .position(|&name| name == word)
        .ok_or_else(|| invalid(span, format!("expected {}", alternatives(names))))
}

impl Reader<'_> {
    /// Only waits take more than one expression.
    pub(super) fn packed(&mut self, keyword: Keyword, exprs: &[Expr]) -> Checked<i64> {
        let expr = &exprs[0];
        match (keyword, &expr.kind) {
            (Keyword::Waitcnt, _) if starts_with_call(expr) => self.waits(Packing::Waitcnt, exprs),
            (Keyword::Depctr, _) if starts_with_call(expr) => self.waits(Packing::Depctr, exprs),
            _ if exprs.len() > 1 => Err(invalid(exprs[1].span, "a number must stand alone here")),
            (Keyword::Delay, _) if starts_with_call(expr) => delay_fields(expr),
            (Keyword::Waitcnt | Keyword::Delay, _) => self.number(expr),
            (Keyword::Depctr, _) => self.number_in(expr, -0x8000, 0xffff, "the immediate"),
            (Keyword::Hwreg, ExprKind::Call { name: "hwreg", arguments }) => match &arguments[..] {
                [register] => self.hardware_field(Some(register), None, None),
                [register, offset, size] => {
                    self.hardware_field(Some(register), Some(offset), Some(size))
                }
                _ => Err(invalid(
                    expr.span,
                    "expected a register, or a register, an offset and a size",
                )),
            },
            (Keyword::Hwreg, ExprKind::Fields(fields)) => self.structured_field(fields),
            (Keyword::Sendmsg, ExprKind::Call { name: "sendmsg", arguments }) => {
                self.message(arguments, expr.span)
            }
            (Keyword::GprIdx, ExprKind::Call { name: "gpr_idx", arguments }) => {
                index_modes(arguments)
            }
            (Keyword::GprIdx, _) => self.number_in(expr, 0, 15, "the mode"),
            (Keyword::InterpSlot, _) => {
                Ok(one_of(expr.name(), expr.span, &["p10", "p20", "p0"])? as i64)
            }
            (Keyword::Attr, _) => expr.name().and_then(attribute).ok_or_else(|| {
                invalid(expr.span, "expected `attr0` to `attr32`, then `.x`, `.y`, `.z` or `.w`")
            }),
            (Keyword::ExportTarget, _) => {
                let found = export::targets(self.target).find(|it| Some(&*it.0) == expr.name());
                let message = || format!("{} has no such export target", self.target.processor);
                found.map(|(_, value)| value).ok_or_else(|| invalid(expr.span, message()))
            }
            _ => self.number_in(expr, 0, 0xffff, "the immediate"),
        }
    }

    fn waits(&mut self, packing: Packing, exprs: &[Expr]) -> Checked<i64> {
        let target = self.target;
        let mut fields = Fields::new();
        exprs.iter().try_for_each(|expr| collect(expr, BinaryOp::And, &mut fields))?;
        let prefix = if packing == Packing::Depctr { "depctr_" } else { "" };
        let spelling = |counter| packing.spelling(counter, target);
        let mut waits = Waits::default();
        for Field { name, argument, span } in fields {
            let saturating = name.strip_suffix("_sat").filter(|_| packing == Packing::Waitcnt);
            let short = saturating.unwrap_or(name).strip_prefix(prefix);
            let Some(counter) = packing.counters(target).find(|&it| Some(spelling(it)) == short)
            else {
                let names = Vec::from_iter(
                    packing.counters(target).map(|it| prefix.to_owned() + spelling(it)),
                );
                let message = format!("expected {}", alternatives(&names));
                let meant =
                    if short.is_some() { name.to_owned() } else { prefix.to_owned() + name };
                let replacement =
                    closest(&meant, names.iter().map(String::as_str)).map(str::to_owned);
                return Err(Rejection { replacement, ..invalid(span, message) });
            };
            if packing == Packing::Depctr && waits.get(counter).is_some() {
                return Err(invalid(span, format!("`{name}` is given twice")));
            }
            let limit = i64::from(counter.limit(target));
            let count = match saturating {
                Some(_) => (self.number(argument)? as u64).min(limit as u64) as i64,
                None => self.number_in(argument, 0, limit, name)?,
            };
            waits.set(counter, Some(count as u8));
        }
        Ok(packing.encode(waits, target))
    }

    /// The value of a name, if it has one, or else a number up to `max`.
    fn named_or_number(
        &mut self,
        expr: &Expr,
        named: Option<i64>,
        max: i64,
        names: impl Iterator<Item = &'static str>,
    ) -> Checked<i64> {
        match (named, expr.name()) {
            (Some(value), _) => Ok(value),
            (None, Some(name))
                if symbolic::is_known(name) || self.symbols.value(name).is_none() =>
            {
                let message = format!("{} has no `{name}`", self.target.processor);
                Err(invalid(expr.span, message).suggesting(name, names))
            }
            _ => self.number_in(expr, 0, max, "the number"),
        }
    }

    fn hardware_field(
        &mut self,
        register: Option<&Expr>,
        offset: Option<&Expr>,
        size: Option<&Expr>,
    ) -> Checked<i64> {
        let target = self.target;
        let register = register.map_or(Ok(0), |expr| {
            let named = expr.name().and_then(|name| hwreg::register(name, target));
            self.named_or_number(expr, named, 63, hwreg::names(target))
        })?;
        let offset = offset.map_or(Ok(0), |expr| self.number_in(expr, 0, 31, "the offset"))?;
        let size = size.map_or(Ok(32), |expr| self.number_in(expr, 1, 32, "the size"))?;
        Ok(hwreg::Field { register, offset, size }.encode())
    }

    /// `{id: 1, offset: 0, size: 4}`.
    fn structured_field(&mut self, fields: &[Expr]) -> Checked<i64> {
        let mut values = [None; 3];
        for field in fields {
            let ExprKind::Modifier { name, value } = &field.kind else {
                return Err(invalid(field.span, "expected a field such as `id: 1`"));
            };
            let span = Span { start: field.span.start, end: field.span.start + name.len() as u32 };
            if values[one_of(Some(name), span, &["id", "offset", "size"])?]
                .replace(&**value)
                .is_some()
            {
                return Err(invalid(span, format!("`{name}` is given twice")));
            }
        }
        self.hardware_field(values[0], values[1], values[2])
    }

    /// A message that is named must be valid. One that is a number need only fit.
    fn message(&mut self, arguments: &[Expr], span: Span) -> Checked<i64> {
        let target = self.target;
        let ([first] | [first, _] | [first, _, _]) = arguments else {
            return Err(invalid(
                span,
                "expected a message, then perhaps an operation and a stream",
            ));
        };
        let named = first.name().and_then(|name| sendmsg::message(name, target));
        let last = sendmsg::last_message(target);
        let message = self.named_or_number(first, named, last, sendmsg::names(target))?;
        let operations = sendmsg::operations(message, target);
        let expected = |span| match operations {
            [] => invalid(span, "this message has no operations"),
            _ => invalid(
                span,
                format!("this message needs {}", alternatives(operations.iter().map(|it| it.0))),
            ),
        };
        let operation = match arguments.get(1) {
            None if named.is_some() && !operations.is_empty() => return Err(expected(first.span)),
            None => 0,
            Some(expr) => {
                let known = expr.name().and_then(|name| sendmsg::operation(message, name, target));
                let value =
                    self.named_or_number(expr, known, 7, operations.iter().map(|it| it.0))?;
                if named.is_some() && operations.iter().all(|it| it.1 != value) {
                    return Err(expected(expr.span));
                }
                value
            }
        };
        let stream = match arguments.get(2) {
            Some(expr) if named.is_some() && !sendmsg::has_streams(message, operation, target) => {
                return Err(invalid(expr.span, "this operation has no streams"));
            }
            Some(expr) => self.number_in(expr, 0, 3, "the stream")?,
            None => 0,
        };
        Ok(sendmsg::encode(message, operation, stream))
    }
}

fn delay_fields(expr: &Expr) -> Checked<i64> {
    let mut fields = Fields::new();
    collect(expr, BinaryOp::Or, &mut fields)?;
    fields.iter().try_fold(0, |all, Field { name, argument, span }| {
        let names = delay::FIELDS.each_ref().map(|field| field.name);
        let field = &delay::FIELDS[one_of(Some(name), *span, &names)?];
        Ok(all | (one_of(argument.name(), argument.span, field.values)? as i64) << field.shift)
    })
}

fn index_modes(arguments: &[Expr]) -> Checked<i64> {
    arguments.iter().try_fold(0, |all, mode| {
        match 1 << one_of(mode.name(), mode.span, &["SRC0", "SRC1", "SRC2", "DST"])? {
            bit if all & bit == 0 => Ok(all | bit),
            _ => Err(invalid(mode.span, "this mode is given twice")),
        }
    })
}

/// The number of `attr3.y` above two bits of its channel.
fn attribute(word: &str) -> Option<i64> {
    let (number, channel) = word.strip_prefix("attr")?.split_once('.')?;
    let channel = ["x", "y", "z", "w"].iter().position(|&known| known == channel)?;
    let number = number.parse::<u8>().ok().filter(|&number| number <= 32)?;
    Some(i64::from(number) << 2 | channel as i64)
}
