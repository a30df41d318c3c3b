//! The ways in which two operations can share an instruction.

use amdgpu_isa::{Generation, Kind, Target, WaveSize};
use amdgpu_program::pair::{Form, Half, Pair, Slot, Source};
use amdgpu_program::{Function, Value};
use smallvec::SmallVec;

use super::conflict::{self, Conflict, Footprint};

const PLACES: [(Form, Slot); 4] =
    [(Form::Vopd, Slot::X), (Form::Vopd, Slot::Y), (Form::Vopd3, Slot::X), (Form::Vopd3, Slot::Y)];

#[derive(Clone, Copy)]
pub struct Pairer {
    target: Target,
    /// After `s_set_vgpr_msb`, a register's number depends on its position.
    can_commute: bool,
}

/// An operation in each spelling that keeps its meaning, the written one first.
pub struct Spellings(SmallVec<[Spelling; 2]>);

struct Spelling {
    half: Half,
    footprint: Footprint,
    /// Which of the [`PLACES`] it can take.
    fits: [bool; 4],
    /// It reads a scalar register or a literal.
    has_scalar: bool,
}

impl Pairer {
    pub fn new(function: &Function) -> Self {
        let target = function.target;
        let sets_window = target.generation() == Generation::Gfx125
            && function.statements.iter().any(|one| one.instruction.kind() == Kind::SetVgprMsb);
        Self { target, can_commute: !sets_window }
    }

    pub fn spellings(&self, half: Half) -> Spellings {
        let mut spellings = SmallVec::new();
        let mut add = |half: &Half| {
            let fits = |(form, slot)| conflict::misfit(half, slot, form, self.target).is_none();
            let is_scalar = |source: &Source| {
                source.is_literal || source.operand.register().is_some() && source.vgpr().is_none()
            };
            spellings.push(Spelling {
                footprint: Footprint::of(half),
                fits: PLACES.map(fits),
                has_scalar: half.constant.is_some() || half.sources.iter().flatten().any(is_scalar),
                half: *half,
            });
        };
        add(&half);
        if self.can_commute {
            half.commuted().iter().for_each(&mut add);
            if let Some(narrowed) = &half.narrowed() {
                add(narrowed);
                narrowed.commuted().iter().for_each(&mut add);
            }
        }
        Spellings(spellings)
    }

    pub fn can_pair(self, a: &Spellings, b: &Spellings) -> bool {
        // Half of all pairs fail here, whatever their spelling.
        let fits_vopd3 = |half: &Spellings| half.0.iter().any(|one| one.fits[2] || one.fits[3]);
        (a.0[0].footprint.is_odd() != b.0[0].footprint.is_odd() || fits_vopd3(a) && fits_vopd3(b))
            && find_arrangement(a, b, |arrangement| self.is_legal(arrangement)).is_some()
    }

    /// The shortest and least changed of the legal pairs that pass a test.
    pub fn find_pair(
        self,
        a: &Spellings,
        b: &Spellings,
        mut passes: impl FnMut(&Pair) -> bool,
    ) -> Option<Pair> {
        find_arrangement(a, b, |one| self.is_legal(one) && passes(&joined(one))).map(joined)
    }

    fn is_legal(self, (x, y, form): Arrangement) -> bool {
        self.target.wave_size == WaveSize::Wave32
            && conflict::clash(x.footprint, y.footprint, form, self.target.generation()).is_none()
            && (!(x.has_scalar || y.has_scalar)
                || conflict::scalars(&x.half, &y.half, form).is_none())
            && caution(&x.half, &y.half).is_none()
    }

    /// Why there is no legal pair, for the arrangement that comes closest.
    pub fn obstacle(self, a: &Spellings, b: &Spellings) -> Option<String> {
        if self.can_pair(a, b) {
            return None;
        }
        let in_form = |form| find_arrangement(a, b, |one| one.2 == form);
        if let Some(pair) = in_form(Form::Vopd3).or_else(|| in_form(Form::Vopd)).map(joined) {
            let conflict = conflict::find(&pair, self.target).map(|one| one.to_string());
            return conflict.or(caution(&pair.x, &pair.y).map(str::to_owned));
        }
        // The halves fit no two slots. An operand is a nearer miss than an opcode.
        let (a, b) = (a.0[0].half, b.0[0].half);
        let forms = [Form::Vopd3, Form::Vopd].into_iter();
        let pairs = forms.flat_map(|form| [Pair { x: a, y: b, form }, Pair { x: b, y: a, form }]);
        let mut fitting = pairs.filter(|pair| {
            pair.x.operation.fits(Slot::X, pair.form, self.target)
                && pair.y.operation.fits(Slot::Y, pair.form, self.target)
        });
        let conflict = fitting.next().and_then(|pair| conflict::find(&pair, self.target));
        let is_x = |half: Half| half.operation.fits(Slot::X, Form::Vopd3, self.target);
        let missing = if is_x(a) && is_x(b) { Slot::Y } else { Slot::X };
        Some(conflict.unwrap_or(Conflict::Slot(missing)).to_string())
    }

    /// Whether the pair is open to gfx11's source-parity hazard, should a source be fresh.
    pub fn is_delicate(&self, pair: &Pair) -> bool {
        let same_parity = |port| {
            let both = pair.x.vgpr(port).zip(pair.y.vgpr(port));
            both.is_some_and(|(x, y)| x.index() % 2 == y.index() % 2)
        };
        self.target.generation() == Generation::Gfx11 && (0..2).any(same_parity)
    }
}

/// Why a pair that the assembler takes must not be made.
fn caution(x: &Half, y: &Half) -> Option<&'static str> {
    let literals = || conflict::literals(x).chain(conflict::literals(y));
    if literals().any(|value| value == Value::Opaque) && literals().count() > 1 {
        return Some("a pair has room for one literal, and a symbol's value is not known");
    }
    let is_double = x.result().count() > 1;
    let is_move = |half: &Half| half.sources[1..].iter().all(Option::is_none);
    let shares_source = (0..3)
        .any(|port| x.vgpr(port).is_some_and(|vgpr| y.vgpr(port) == Some(vgpr)))
        && !(is_move(x) && is_move(y));
    // llvm/llvm-project pull request 191264.
    if (is_double || shares_source) && y.reads(x.result()) {
        return Some("the pair would issue over several cycles, and Y reads what X writes");
    }
    // llvm/llvm-project pull request 224741. Allocations end at multiples of 16.
    let may_be_last = |port| y.vgpr(port).is_some_and(|vgpr| vgpr.index() % 16 == 15);
    (is_double && (0..3).any(may_be_last))
        .then_some("beside a 64-bit X, Y must not read what may be the wave's last VGPR")
}

impl Spellings {
    pub fn fits_somewhere(&self) -> bool {
        self.0.iter().any(|one| one.fits.contains(&true))
    }

    /// Whether its operation can be in a pair on the target, with the right operands.
    pub fn exists_on(&self, target: Target) -> bool {
        let fits = |half: &Half| {
            PLACES.iter().any(|&(form, slot)| half.operation.fits(slot, form, target))
        };
        self.0.iter().any(|one| fits(&one.half))
    }

    fn fitting(&self, place: usize) -> impl Iterator<Item = &Spelling> {
        self.0.iter().filter(move |one| one.fits[place])
    }
}

type Arrangement<'a> = (&'a Spelling, &'a Spelling, Form);

/// The first of the ways in which each half fits its slot that passes a test.
fn find_arrangement<'a>(
    a: &'a Spellings,
    b: &'a Spellings,
    mut passes: impl FnMut(Arrangement) -> bool,
) -> Option<Arrangement<'a>> {
    for (place, xs, ys) in [(0, a, b), (0, b, a), (2, a, b), (2, b, a)] {
        for x in xs.fitting(place) {
            let mut arrangements = ys.fitting(place + 1).map(|y| (x, y, PLACES[place].0));
            if let Some(found) = arrangements.find(|&one| passes(one)) {
                return Some(found);
            }
        }
    }
    None
}

fn joined((x, y, form): Arrangement) -> Pair {
    Pair { x: x.half, y: y.half, form }
}
