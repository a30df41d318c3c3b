//! Why two operations cannot share an instruction.

use std::fmt;

use amdgpu_isa::{Generation, Register, Target, WaveSize};
use amdgpu_program::pair::{Form, Half, Pair, Shape, Slot};
use amdgpu_program::{Rule, Value};
use smallvec::SmallVec;

use super::rules;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conflict {
    Wave64,
    /// The operation in this slot cannot run there.
    Slot(Slot),
    Modifier(&'static str),
    NotVgpr {
        port: usize,
        value: Value,
    },
    MaskNotVcc(Value),
    Literals(Value, Value),
    LiteralInVopd3(Value),
    Scalars {
        registers: SmallVec<[Register; 4]>,
        has_literal: bool,
    },
    DestinationOverlap(Register, Register),
    DestinationParity(Register, Register),
    Bank {
        port: usize,
        x: Register,
        y: Register,
        bank: u32,
    },
    ThirdSourceParity(Register, Register),
    RegisterWindow(Register, Register),
}

/// The first constraint that the pair breaks.
pub fn find(pair: &Pair, target: Target) -> Option<Conflict> {
    if target.wave_size == WaveSize::Wave64 {
        return Some(Conflict::Wave64);
    }
    let halves = [(&pair.x, Slot::X), (&pair.y, Slot::Y)];
    (halves.into_iter().find_map(|(half, slot)| misfit(half, slot, pair.form, target)))
        .or_else(|| {
            clash(Footprint::of(&pair.x), Footprint::of(&pair.y), pair.form, target.generation())
        })
        .or_else(|| scalars(&pair.x, &pair.y, pair.form))
}

/// Why a half cannot take a slot, whatever is in the other.
pub fn misfit(half: &Half, slot: Slot, form: Form, target: Target) -> Option<Conflict> {
    if !half.operation.fits(slot, form, target) {
        return Some(Conflict::Slot(slot));
    }
    let negation = (form == Form::Vopd && half.is_negated()).then_some("neg");
    if let Some(modifier) = half.modifier.or(negation) {
        return Some(Conflict::Modifier(modifier));
    }
    for port in 1..3 {
        let Some(source) = half.sources[port] else { continue };
        let value = source.operand.value;
        if port == 2 && half.operation.shape == Shape::Select {
            if form == Form::Vopd && value != Value::Register(Register::VCC_LO) {
                return Some(Conflict::MaskNotVcc(value));
            }
        } else if source.vgpr().is_none() {
            return Some(Conflict::NotVgpr { port, value });
        }
    }
    literals(half).next().filter(|_| form == Form::Vopd3).map(Conflict::LiteralInVopd3)
}

/// The VGPRs of a half.
#[derive(Clone, Copy)]
pub struct Footprint {
    result: Register,
    /// By port, each with a mask of its banks.
    sources: [Option<(Register, u8)>; 3],
    is_move: bool,
}

impl Footprint {
    pub fn of(half: &Half) -> Self {
        let banks = |vgpr: Register| {
            (0..vgpr.count()).fold(0, |all, n| all | 1 << ((vgpr.index() + n) % 4))
        };
        Self {
            result: half.result(),
            sources: [0, 1, 2].map(|port| half.vgpr(port).map(|vgpr| (vgpr, banks(vgpr)))),
            is_move: half.operation.shape == Shape::Unary,
        }
    }

    /// Of its destination.
    pub fn is_odd(self) -> bool {
        self.result.index() % 2 == 1
    }
}

/// Why the VGPRs of two halves do not go together.
pub fn clash(x: Footprint, y: Footprint, form: Form, generation: Generation) -> Option<Conflict> {
    let are_alike = |x: Register, y: Register| form == Form::Vopd && x.index() % 2 == y.index() % 2;
    if x.result.overlaps(y.result) {
        return Some(Conflict::DestinationOverlap(x.result, y.result));
    }
    if are_alike(x.result, y.result) {
        return Some(Conflict::DestinationParity(x.result, y.result));
    }
    // From gfx12, the second of two moves reads through the third port.
    let are_moves = generation >= Generation::Gfx12 && x.is_move && y.is_move;
    let sources = (0..3).find_map(|port| {
        let ((x, x_banks), (y, y_banks)) = x.sources[port].zip(y.sources[port])?;
        match x_banks & y_banks {
            _ if are_moves || x == y && generation == Generation::Gfx125 => window(x, y),
            _ if port == 2 && are_alike(x, y) => Some(Conflict::ThirdSourceParity(x, y)),
            0 => window(x, y),
            shared => Some(Conflict::Bank { port, x, y, bank: shared.trailing_zeros() }),
        }
    });
    sources.or_else(|| window(x.result, y.result))
}

/// Both halves take the high bits of their register numbers from one `s_set_vgpr_msb`.
fn window(x: Register, y: Register) -> Option<Conflict> {
    (x.index() / 256 != y.index() / 256).then_some(Conflict::RegisterWindow(x, y))
}

pub fn literals(half: &Half) -> impl Iterator<Item = Value> {
    let sources = half.sources.iter().flatten().filter(|source| source.is_literal);
    sources.map(|source| source.operand).chain(half.constant).map(|operand| operand.value)
}

pub fn scalars(x: &Half, y: &Half, form: Form) -> Option<Conflict> {
    let all = || literals(x).chain(literals(y));
    let mut known = all().filter_map(|value| match value {
        Value::Immediate(number) => Some((number as u32, value)),
        _ => None,
    });
    if let Some((bits, first)) = known.next()
        && let Some((_, other)) = known.find(|&(other, _)| other != bits)
    {
        return Some(Conflict::Literals(first, other));
    }
    let mut registers = SmallVec::new();
    let halves = [x, y];
    // The assembler counts the mask that the short form implies apart from a source that names it.
    let implied = |half: &Half| form == Form::Vopd && half.operation.shape == Shape::Select;
    for half in halves {
        for source in half.sources[..3 - usize::from(implied(half))].iter().flatten() {
            if let Some(register) = source.operand.register()
                && !register.is_vector()
                && register != Register::NULL
                && !registers.contains(&register)
            {
                registers.push(register);
            }
        }
    }
    if halves.into_iter().any(implied) {
        let is_named = registers.contains(&Register::VCC_LO);
        registers.push(if is_named { Register::VCC } else { Register::VCC_LO });
    }
    let has_literal = all().next().is_some();
    (registers.len() + usize::from(has_literal) > 2)
        .then_some(Conflict::Scalars { registers, has_literal })
}

impl Conflict {
    pub fn rule(&self) -> &'static Rule {
        match self {
            Self::Wave64 => &rules::WAVE32,
            Self::Slot(_) | Self::NotVgpr { .. } | Self::MaskNotVcc(_) | Self::Modifier(_) => {
                &rules::OPERAND
            }
            Self::Literals(..) | Self::LiteralInVopd3(_) => &rules::LITERAL,
            Self::Scalars { .. } => &rules::SCALAR_LIMIT,
            Self::DestinationOverlap(..) => &rules::DST_OVERLAP,
            Self::DestinationParity(..) => &rules::DST_PARITY,
            Self::Bank { .. } | Self::ThirdSourceParity(..) => &rules::SRC_BANK,
            Self::RegisterWindow(..) => &rules::REGISTER_WINDOW,
        }
    }
}

fn show(value: Value) -> String {
    match value {
        Value::Register(register) => register.to_string(),
        Value::Immediate(number @ -16..=64) => number.to_string(),
        Value::Immediate(number) => format!("{:#x}", number as u32),
        Value::Virtual { .. } => "a virtual register".to_owned(),
        Value::Opaque => "a symbol".to_owned(),
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parity = |register: &Register| ["even", "odd"][register.index() as usize % 2];
        match self {
            Self::Wave64 => write!(f, "VOPD runs only in wave32, and this is wave64 code"),
            Self::Slot(slot) => {
                write!(f, "neither operation can be the {slot:?} half of this pair")
            }
            Self::Modifier(name) => write!(f, "this pair cannot have {name}"),
            Self::NotVgpr { port, value } => {
                write!(f, "src{port} of a half must be a VGPR, and {} is not", show(*value))
            }
            Self::MaskNotVcc(mask) => {
                write!(f, "this pair can select only by vcc_lo, and not by {}", show(*mask))
            }
            Self::Literals(x, y) => {
                write!(
                    f,
                    "{} and {} are two literals, and a pair has room for one",
                    show(*x),
                    show(*y)
                )
            }
            Self::LiteralInVopd3(value) => {
                write!(
                    f,
                    "only VOPD3 can encode this pair, and it has no room for the literal {}",
                    show(*value)
                )
            }
            Self::Scalars { registers, has_literal } => {
                let mut names: Vec<_> = registers.iter().map(Register::to_string).collect();
                names.extend(has_literal.then(|| "a literal".to_owned()));
                let (count, last) = (names.len(), names.pop().unwrap_or_default());
                write!(
                    f,
                    "{} and {last} are {count} scalar values, and a pair can read 2",
                    names.join(", ")
                )
            }
            Self::DestinationOverlap(x, y) => {
                write!(f, "both halves write {}", x.intersection(*y).unwrap_or(*x))
            }
            Self::DestinationParity(x, y) => {
                write!(
                    f,
                    "destinations {x} and {y} are both {}; one must be even and one odd",
                    parity(x)
                )
            }
            Self::Bank { port, x, y, bank } if x == y => {
                write!(f, "both halves read {x} as src{port}, and bank {bank} can serve only one")
            }
            Self::Bank { port, x, y, bank } => {
                write!(
                    f,
                    "{x} and {y} are both in bank {bank}; the halves' src{port} must be in different banks"
                )
            }
            Self::ThirdSourceParity(x, y) => {
                write!(
                    f,
                    "addends {x} and {y} are both {}; one must be even and one odd",
                    parity(x)
                )
            }
            Self::RegisterWindow(x, y) => {
                write!(
                    f,
                    "{x} and {y} are in different windows of 256 VGPRs, and the halves share one"
                )
            }
        }
    }
}
