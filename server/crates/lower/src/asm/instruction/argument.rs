//! Reads the written operands and modifiers, before a form is chosen.

use amdgpu_isa::source_modifiers::{ABS, NEG, SEXT};
use amdgpu_isa::{Class, Feature, Form, Generation, Keyword, Mnemonic, Register, Target, Variant};
use amdgpu_program::Span;
use amdgpu_syntax::asm::{Cause, Expr, ExprKind, Operation, Symbols, UnaryOp};
use smallvec::SmallVec;

use super::register::is_register;
use super::rules::OPERAND;
use super::{Checked, Rejection};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Written {
    Register(Register),
    Integer(i64),
    Float(f64),
    /// A label or a relocation, whose value comes later.
    Symbol,
    Off,
    Keyword(Keyword, i64),
    /// Already reported. It fits any slot.
    Invalid,
}

/// `lit(x)` and `lit64(x)` ask for a literal, even for an inline constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Forced {
    Literal,
    Literal64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Argument {
    pub value: Written,
    /// The bits of [`amdgpu_isa::source_modifiers`] that were written around it.
    pub modifiers: i64,
    pub forced: Option<Forced>,
    /// Without those modifiers.
    pub span: Span,
    /// With them.
    pub whole: Span,
    /// The first word of a modifier.
    pub name: &'static str,
}

impl Argument {
    pub fn new(value: Written, span: Span) -> Self {
        Self { value, modifiers: 0, forced: None, span, whole: span, name: "" }
    }

    pub fn modifier(&self) -> Option<Keyword> {
        match self.value {
            Written::Keyword(keyword, _) if !keyword.is_positional() => Some(keyword),
            _ => None,
        }
    }
}

pub(super) type Arguments = SmallVec<[Argument; 10]>;

/// A statement whose operands have been read.
pub(super) struct Statement {
    pub mnemonic: &'static Mnemonic,
    pub variant: Option<Variant>,
    pub target: Target,
    pub arguments: Arguments,
    /// Where the arguments of a pair's second half begin.
    pub second: Option<usize>,
    /// How many addresses an image instruction lists in brackets.
    pub addresses: Option<usize>,
    pub mnemonic_span: Span,
    /// The first thing that was wrong with one operand on its own.
    pub problem: Option<Rejection>,
}

impl Statement {
    /// For arguments whose form is already known.
    pub fn of(mnemonic: &'static Mnemonic, target: Target, arguments: Arguments) -> Self {
        let (variant, second, addresses, mnemonic_span, problem) = Default::default();
        Self { mnemonic, variant, target, arguments, second, addresses, mnemonic_span, problem }
    }

    /// The forms that the mnemonic's suffix allows.
    pub fn forms(&self) -> impl Iterator<Item = &'static Form> + Clone {
        let forms = self.mnemonic.forms.iter();
        forms.filter(|form| self.variant.is_none_or(|variant| form.is_selected_by(variant)))
    }

    /// A load to LDS has one operand fewer, but is not what a load that lacks one was meant to be.
    pub fn likely_forms(&self) -> impl Iterator<Item = &'static Form> {
        let is_to_lds =
            |form: &Form| form.slots().iter().any(|it| it.keyword == Some(Keyword::Lds));
        let may_be = self.modifier(Keyword::Lds).is_some() || self.forms().all(is_to_lds);
        self.forms().filter(move |form| may_be || !is_to_lds(form))
    }

    /// The mnemonic as LLVM prints it.
    pub fn name(&self) -> &'static str {
        self.mnemonic.forms[0].mnemonic
    }

    /// The value of a modifier that was written, and where.
    pub fn modifier(&self, wanted: Keyword) -> Option<(i64, Span)> {
        self.arguments.iter().find_map(|argument| match argument.value {
            Written::Keyword(keyword, value) if keyword == wanted => Some((value, argument.span)),
            _ => None,
        })
    }
}

pub(super) struct Reader<'a> {
    pub mnemonic: &'static Mnemonic,
    pub target: Target,
    pub symbols: &'a mut dyn Symbols,
    pub arguments: Arguments,
    /// The modifiers that were joined into the last argument.
    pub joined: SmallVec<[&'static str; 4]>,
    second: Option<usize>,
    addresses: Option<usize>,
    problem: Option<Rejection>,
}

pub(super) fn invalid(span: Span, message: impl Into<String>) -> Rejection {
    Rejection::new(&OPERAND, span, message)
}

impl<'a> Reader<'a> {
    pub fn new(mnemonic: &'static Mnemonic, target: Target, symbols: &'a mut dyn Symbols) -> Self {
        let (arguments, joined) = (SmallVec::new(), SmallVec::new());
        Self {
            mnemonic,
            target,
            symbols,
            arguments,
            joined,
            second: None,
            addresses: None,
            problem: None,
        }
    }

    pub fn finish(self, operation: &Operation, variant: Option<Variant>) -> Statement {
        let Self { mnemonic, target, arguments, second, addresses, problem, .. } = self;
        let mnemonic_span = operation.mnemonic_span;
        Statement {
            mnemonic,
            variant,
            target,
            arguments,
            second,
            addresses,
            mnemonic_span,
            problem,
        }
    }

    /// Keeps the first problem, and lets reading go on.
    pub fn note(&mut self, problem: Rejection) {
        self.problem.get_or_insert(problem);
    }

    /// Whether an instruction is scalar, flat or a matrix product does not depend on its form.
    pub fn class(&self) -> Class {
        self.mnemonic.forms[0].opcode().class()
    }

    pub fn read(&mut self, operation: &Operation) {
        for (index, expr) in operation.operands.iter().enumerate() {
            let slot = self.mnemonic.forms[0].slots().get(self.arguments.len());
            match slot.and_then(|slot| slot.keyword).filter(|keyword| keyword.is_positional()) {
                Some(keyword @ (Keyword::Waitcnt | Keyword::Depctr)) => {
                    return self.push_packed(keyword, &operation.operands[index..]);
                }
                Some(keyword) => self.push_packed(keyword, std::slice::from_ref(expr)),
                None if self.push_modifier(expr) => {}
                None => self.push_operand(expr),
            }
        }
        if let Some(second) = &operation.second {
            self.second = Some(self.arguments.len());
            self.read(second);
        }
    }

    fn push_packed(&mut self, keyword: Keyword, exprs: &[Expr]) {
        // Zero makes a wait that is wrong wait for everything, so that nothing else is reported.
        let value = self.packed(keyword, exprs).unwrap_or_else(|problem| {
            self.note(problem);
            0
        });
        let span = Span { start: exprs[0].span.start, end: exprs[exprs.len() - 1].span.end };
        self.arguments.push(Argument::new(Written::Keyword(keyword, value), span));
    }

    fn push_operand(&mut self, expr: &Expr) {
        if let ExprKind::List(members) = &expr.kind
            && self.arguments.len() == 1
            && self.target.generation() >= Generation::Gfx10
            && self.class().contains(Class::IMAGE)
            && self.addresses.is_none()
        {
            self.addresses = Some(members.len());
            return members.iter().for_each(|member| self.push_operand(member));
        }
        let argument = self.source(expr).unwrap_or_else(|problem| {
            self.note(problem);
            Argument::new(Written::Invalid, expr.span)
        });
        self.arguments.push(argument);
    }

    /// The value of an expression that the assembler needs at once.
    pub fn number(&mut self, expr: &Expr) -> Checked<i64> {
        expr.evaluate(self.symbols).map_err(|error| invalid(error.span, error.to_string()))
    }

    /// A number in a range. `what` names it in the message.
    pub fn number_in(&mut self, expr: &Expr, min: i64, max: i64, what: &str) -> Checked<i64> {
        match self.number(expr)? {
            value if (min..=max).contains(&value) => Ok(value),
            value => Err(invalid(expr.span, format!("{what} must be {min} to {max}, not {value}"))),
        }
    }

    /// A register or a constant, with any of `-x`, `|x|`, `sext(x)` and `lit(x)` around it.
    fn source(&mut self, expr: &Expr) -> Checked<Argument> {
        if let Some(register) = self.register(expr)? {
            return Ok(Argument::new(Written::Register(register), expr.span));
        }
        let (modifier, inner) = match &expr.kind {
            ExprKind::Unary(UnaryOp::Minus, inner)
                if matches!(inner.kind, ExprKind::Unary(UnaryOp::Minus, _))
                    && self.mnemonic.negates() =>
            {
                return Err(invalid(expr.span, "`--x` is ambiguous here: write `neg(-x)`"));
            }
            ExprKind::Abs(inner) => (ABS, &**inner),
            ExprKind::Unary(UnaryOp::Minus, inner) if is_negatable(inner) => (NEG, &**inner),
            ExprKind::Call { name: "neg", arguments } if arguments.len() == 1 => {
                (NEG, &arguments[0])
            }
            ExprKind::Call { name: "abs", arguments } if arguments.len() == 1 => {
                (ABS, &arguments[0])
            }
            ExprKind::Call { name: "sext", arguments } if arguments.len() == 1 => {
                (SEXT, &arguments[0])
            }
            ExprKind::Call { name: name @ ("lit" | "lit64"), arguments }
                if arguments.len() == 1 =>
            {
                return self.forced_literal(name, &arguments[0], expr.span);
            }
            _ => return Ok(Argument::new(self.constant(expr)?, expr.span)),
        };
        let argument = self.source(inner)?;
        if argument.value == Written::Symbol {
            return Err(invalid(inner.span, "a source modifier needs a register or a known value"));
        }
        if argument.modifiers != 0 && (modifier, argument.modifiers) != (NEG, ABS) {
            return Err(invalid(expr.span, "only `-` around `|x|` combines two source modifiers"));
        }
        Ok(Argument { modifiers: argument.modifiers | modifier, whole: expr.span, ..argument })
    }

    fn forced_literal(&mut self, name: &str, inner: &Expr, span: Span) -> Checked<Argument> {
        let argument = self.source(inner)?;
        let forced = if name == "lit" { Forced::Literal } else { Forced::Literal64 };
        if !matches!(argument.value, Written::Integer(_) | Written::Float(_))
            || argument.forced.is_some()
        {
            return Err(invalid(inner.span, format!("`{name}` takes a constant")));
        }
        let is_vector = self.mnemonic.negates();
        if forced == Forced::Literal64 && is_vector && !self.target.has(Feature::BitLiterals64) {
            return Err(invalid(span, format!("{} has no 64-bit literals", self.target.processor)));
        }
        Ok(Argument { forced: Some(forced), span, whole: span, ..argument })
    }

    fn constant(&mut self, expr: &Expr) -> Checked<Written> {
        Ok(match &expr.kind {
            ExprKind::Float(value) => Written::Float(*value),
            ExprKind::Unary(UnaryOp::Minus, inner) if let ExprKind::Float(value) = inner.kind => {
                Written::Float(-value)
            }
            ExprKind::Name("off") if self.mnemonic.takes_off() => Written::Off,
            ExprKind::Binary(..) if starts_with_float(expr) => {
                return Err(invalid(expr.span, "the assembler does no arithmetic on floats"));
            }
            kind => match expr.evaluate(self.symbols) {
                Ok(value) => Written::Integer(value),
                Err(error)
                    if matches!(kind, ExprKind::Binary(..) | ExprKind::Unary(..))
                        && error.cause == Cause::Unknown
                        && self.class().intersects(Class::BRANCH | Class::CALL)
                        && self.class().intersects(Class::SOPP | Class::SOPK) =>
                {
                    return Err(invalid(
                        expr.span,
                        "a branch takes a plain label or a known number",
                    ));
                }
                Err(error) if error.cause == Cause::Unknown => Written::Symbol,
                Err(error) => return Err(invalid(error.span, error.to_string())),
            },
        })
    }
}

/// `-1` is a number, but `-v1` and `-|1|` have a source modifier.
fn is_negatable(expr: &Expr) -> bool {
    is_register(expr) || matches!(expr.kind, ExprKind::Abs(_) | ExprKind::Call { name: "abs", .. })
}

fn starts_with_float(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(_, first, _) | ExprKind::Unary(UnaryOp::Minus, first) => {
            starts_with_float(first)
        }
        kind => matches!(kind, ExprKind::Float(_)),
    }
}
