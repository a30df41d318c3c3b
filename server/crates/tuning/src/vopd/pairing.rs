//! The ways in which two operations can share an instruction.

use amdgpu_isa::{Generation, Kind, Target, WaveSize};
use amdgpu_program::pair::{Form, Half, Pair, Slot};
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
}

impl Pairer {
    pub fn new(function: &Function) -> Self {
        let target = function.target;
        let sets_window = target.generation() == Generation::Gfx125
            && function.statements.iter().any(|one| one.instruction.kind() == Kind::SetVgprMsb);
        Self { target, can_commute: !sets_window }
    }

    pub fn spellings(&self, half: Half) -> Spellings {
        let narrowed = half.narrowed().filter(|_| self.can_commute);
        let commuted = |half: Half| half.commuted().filter(|_| self.can_commute);
        let all = [Some(half), commuted(half), narrowed, narrowed.and_then(commuted)];
        let fits = |half: Half| {
            PLACES.map(|(form, slot)| conflict::misfit(&half, slot, form, self.target).is_none())
        };
        Spellings(
            all.into_iter()
                .flatten()
                .map(|half| Spelling { half, footprint: Footprint::of(&half), fits: fits(half) })
                .collect(),
        )
    }

    /// Every legal pair, the shortest and least changed first.
    pub fn pairs<'a>(self, a: &'a Spellings, b: &'a Spellings) -> impl Iterator<Item = Pair> + 'a {
        let generation = self.target.generation();
        let is_wave32 = self.target.wave_size == WaveSize::Wave32;
        arrangements(a, b)
            .filter(move |&(x, y, form)| {
                is_wave32 && conflict::clash(x.footprint, y.footprint, form, generation).is_none()
            })
            .map(joined)
            .filter(move |pair| conflict::scalars(pair).is_none() && self.caution(pair).is_none())
    }

    /// Why there is no legal pair, for the arrangement that comes closest.
    pub fn obstacle(self, a: &Spellings, b: &Spellings) -> Option<String> {
        if self.pairs(a, b).next().is_some() {
            return None;
        }
        if let Some(pair) = arrangements(a, b).map(joined).last() {
            let preferred =
                arrangements(a, b).map(joined).find(|one| one.form == pair.form).unwrap_or(pair);
            let conflict = conflict::find(&preferred, self.target).map(|one| one.to_string());
            return conflict.or(self.caution(&preferred).map(str::to_owned));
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

    /// Why a pair that the assembler takes must not be made.
    fn caution(&self, pair: &Pair) -> Option<&'static str> {
        let literals = || conflict::literals(&pair.x).chain(conflict::literals(&pair.y));
        if literals().any(|value| value == Value::Opaque) && literals().count() > 1 {
            return Some("a pair has room for one literal, and a symbol's value is not known");
        }
        let is_double = pair.x.result().count() > 1;
        let is_move = |half: &Half| half.sources[1..].iter().all(Option::is_none);
        let shares_source = (0..3)
            .any(|port| pair.x.vgpr(port).is_some_and(|x| pair.y.vgpr(port) == Some(x)))
            && !(is_move(&pair.x) && is_move(&pair.y));
        // llvm/llvm-project pull request 191264.
        if (is_double || shares_source) && pair.y.reads(pair.x.result()) {
            return Some("the pair would issue over several cycles, and Y reads what X writes");
        }
        // llvm/llvm-project pull request 224741. Allocations end at multiples of 16.
        let may_be_last = |port| pair.y.vgpr(port).is_some_and(|vgpr| vgpr.index() % 16 == 15);
        (is_double && (0..3).any(may_be_last))
            .then_some("beside a 64-bit X, Y must not read what may be the wave's last VGPR")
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

/// The ways in which each half fits its slot.
fn arrangements<'a>(a: &'a Spellings, b: &'a Spellings) -> impl Iterator<Item = Arrangement<'a>> {
    [(0, a, b), (0, b, a), (2, a, b), (2, b, a)].into_iter().flat_map(|(place, xs, ys)| {
        xs.fitting(place)
            .flat_map(move |x| ys.fitting(place + 1).map(move |y| (x, y, PLACES[place].0)))
    })
}

fn joined((x, y, form): Arrangement) -> Pair {
    Pair { x: x.half, y: y.half, form }
}
