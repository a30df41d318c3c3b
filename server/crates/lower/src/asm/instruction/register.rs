//! Reads registers, and knows which of them a target has.

use amdgpu_isa::{Bank, Feature, Generation, Register, Target};
use amdgpu_program::Span;
use amdgpu_syntax::asm::{Expr, ExprKind};

use super::argument::Reader;
use super::rules::REGISTER;
use super::{Checked, Rejection};

/// The trap registers are the numbered part of [`Bank::Special`].
fn bank(prefix: &str) -> Option<Bank> {
    Some(match prefix {
        "v" => Bank::Vgpr,
        "s" => Bank::Sgpr,
        "a" | "acc" => Bank::Agpr,
        "ttmp" => Bank::Special,
        _ => return None,
    })
}

/// The bank, number and half of a word such as `v7` or `v7.h`.
fn numbered(word: &str) -> Option<(Bank, i64, Option<bool>)> {
    let (word, half) = match word.as_bytes() {
        [.., b'.', half @ (b'l' | b'h')] => (&word[..word.len() - 2], Some(*half == b'h')),
        _ => (word, None),
    };
    let (prefix, number) = word.split_at(word.bytes().position(|byte| byte.is_ascii_digit())?);
    Some((bank(prefix)?, number.parse::<u32>().ok()?.into(), half))
}

/// MIR has a few more names, which in assembly are free for symbols.
fn named(word: &str) -> Option<Register> {
    Register::named(word).filter(|_| !matches!(word, "mode" | "asynccnt" | "tensorcnt"))
}

pub(super) fn is_register(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(word) => numbered(word).is_some() || named(word).is_some(),
        ExprKind::Range { .. } | ExprKind::List(_) => true,
        _ => false,
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Rejection {
    Rejection::new(&REGISTER, span, message)
}

/// How many registers of a bank assembly can name.
fn capacity(bank: Bank, target: Target) -> i64 {
    match (bank, target.generation()) {
        (Bank::Vgpr | Bank::Agpr, _) => 256,
        (Bank::Sgpr, Generation::Gfx6 | Generation::Gfx7) => 104,
        (Bank::Sgpr, Generation::Gfx8 | Generation::Gfx9) => 102,
        (Bank::Sgpr, _) => 106,
        (Bank::Special, generation) if generation < Generation::Gfx9 => 12,
        (Bank::Special, _) => 16,
    }
}

fn exists(name: &str, target: Target) -> bool {
    use Generation::*;
    let generation = target.generation();
    let stem = name.trim_start_matches("src_").trim_end_matches("_lo").trim_end_matches("_hi");
    match stem {
        "flat_scratch" => (Gfx7..=Gfx9).contains(&generation),
        "xnack_mask" => (Gfx8..=Gfx9).contains(&generation) && target.has(Feature::XnackSupport),
        "tba" | "tma" => generation < Gfx9,
        "null" => generation >= Gfx10,
        "vccz" | "execz" => generation < Gfx11,
        "shared_base" | "shared_limit" | "private_base" | "private_limit" => generation >= Gfx9,
        "pops_exiting_wave_id" => (Gfx9..=Gfx10).contains(&generation),
        "flat_scratch_base" => target.has(Feature::GloballyAddressableScratch),
        _ => true,
    }
}

impl Reader<'_> {
    /// `None` if the expression does not look like a register.
    pub(super) fn register(&mut self, expr: &Expr) -> Checked<Option<Register>> {
        let span = expr.span;
        let register = match &expr.kind {
            ExprKind::Name(word) => match (numbered(word), word) {
                (Some((bank, number, half)), _) => self.tuple(bank, number, number, half, span)?,
                (None, word) => {
                    let Some(register) = named(word) else { return Ok(None) };
                    if !exists(word, self.target) {
                        let message = format!("{} has no `{word}`", self.target.processor);
                        self.note(invalid(span, message));
                    }
                    register
                }
            },
            ExprKind::Range { prefix, first, last, half } => {
                let unknown =
                    || invalid(span, "a register range starts with `v`, `s`, `a` or `ttmp`");
                let bank = bank(prefix).ok_or_else(unknown)?;
                let first = self.number(first);
                let last = last.as_ref().map(|last| self.number(last)).transpose();
                let first = first?;
                self.tuple(bank, first, last?.unwrap_or(first), *half, span)?
            }
            ExprKind::List(members) => self.list(members, span)?,
            _ => return Ok(None),
        };
        Ok(Some(register))
    }

    fn tuple(
        &mut self,
        bank: Bank,
        first: i64,
        last: i64,
        half: Option<bool>,
        span: Span,
    ) -> Checked<Register> {
        let prefix = match bank {
            Bank::Vgpr => "v",
            Bank::Sgpr => "s",
            Bank::Agpr => "a",
            Bank::Special => "ttmp",
        };
        let capacity = capacity(bank, self.target);
        // On gfx1250 a tuple may run on past v255, into the next 256.
        let may_run_on = bank == Bank::Vgpr && self.target.generation() == Generation::Gfx125;
        if first < 0 || first >= capacity || last >= capacity && !may_run_on {
            let outside = if (0..capacity).contains(&first) { last } else { first };
            let (processor, highest) = (self.target.processor, capacity - 1);
            let message = format!(
                "{prefix}{outside} is out of range: {processor} has {prefix}0 to {prefix}{highest}"
            );
            return Err(invalid(span, message));
        }
        if last < first {
            return Err(invalid(
                span,
                format!("the range {prefix}[{first}:{last}] runs backwards"),
            ));
        }
        let (first, count) =
            (first as u32, u32::try_from(last - first).map_or(0, |it| it.wrapping_add(1)));
        let register = match (bank, count) {
            (Bank::Special, 1 | 2 | 4 | 8 | 16) => Register::ttmp(first, count),
            (Bank::Special, _) => None,
            (_, 1..=12 | 16 | 32) => Register::new(bank, first, count),
            _ => None,
        };
        let message = || format!("no instruction takes the tuple {prefix}[{first}:{last}]");
        let register = register.ok_or_else(|| invalid(span, message()))?;
        let alignment = count.next_power_of_two().min(4);
        if !register.is_vector() && first % alignment != 0 {
            self.note(invalid(span, format!("{register} must start at a multiple of {alignment}")));
        }
        match half {
            Some(_) if count > 1 => Err(invalid(span, "only a single register has halves")),
            Some(high) => Ok(register.half(high)),
            None => Ok(register),
        }
    }

    /// `[s0, s1]` or `[vcc_lo, vcc_hi]`.
    fn list(&mut self, members: &[Expr], span: Span) -> Checked<Register> {
        let mut registers = Vec::new();
        for member in members {
            // The assembler lets a pair such as `vcc` stand alone in brackets.
            let is_alone = |it: &Register| members.len() == 1 && it.bank() == Bank::Special;
            let register = self
                .register(member)?
                .filter(|it| it.count() == 1 || is_alone(it) && !it.is_ttmp());
            let register =
                register.ok_or_else(|| invalid(member.span, "expected one 32-bit register"))?;
            if registers.last().is_some_and(|last: &Register| last.offset(1) != Some(register)) {
                return Err(invalid(member.span, "the registers of a list must be consecutive"));
            }
            registers.push(register);
        }
        let (&first, count) = match &registers[..] {
            [] => return Err(invalid(span, "expected a register in the list")),
            [only] => return Ok(*only),
            [first, ..] => (first, registers.len()),
        };
        if first.bank() == Bank::Special && !first.is_ttmp() {
            let pair = Register::new(Bank::Special, first.index(), count as u32);
            let is_named = |pair: &Register| Register::names().any(|(_, known)| known == *pair);
            return pair
                .filter(is_named)
                .ok_or_else(|| invalid(span, "these registers are no tuple"));
        }
        let base = Register::ttmp(0, 1).filter(|_| first.is_ttmp()).map_or(0, Register::index);
        let number = i64::from(first.index() - base);
        self.tuple(first.bank(), number, number + count as i64 - 1, None, span)
    }
}
