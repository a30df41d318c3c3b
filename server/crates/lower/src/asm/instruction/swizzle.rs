//! Reads the `swizzle(MODE, ...)` offset of `ds_swizzle_b32`.

use amdgpu_isa::Generation;
use amdgpu_program::Span;
use amdgpu_syntax::asm::{Expr, ExprKind};

use super::Checked;
use super::argument::Reader;
use super::modifier::invalid;

const USAGE: &str = "expected `QUAD_PERM, a, b, c, d`, `BITMASK_PERM, \"mask\"`, \
    `BROADCAST, size, lane`, `SWAP, size`, `REVERSE, size`, `FFT, mask` or `ROTATE, direction, count`";

/// Each lane reads lane `(number & and | or) ^ xor` of its group of 32.
fn masks(and: i64, or: i64, xor: i64) -> i64 {
    and | or << 5 | xor << 10
}

impl Reader<'_> {
    pub(super) fn swizzle(&mut self, arguments: &[Expr], span: Span) -> Checked<i64> {
        let mode = arguments.first().and_then(Expr::name).unwrap_or_default();
        Ok(match (mode, arguments.get(1..).unwrap_or_default()) {
            ("FFT" | "ROTATE", _) if self.target.generation() < Generation::Gfx9 => {
                return Err(invalid(arguments[0].span, format!("`{mode}` needs gfx9 or later")));
            }
            ("QUAD_PERM", lanes @ [_, _, _, _]) => {
                let add = |all: i64, lane| Ok(all << 2 | self.number_in(lane, 0, 3, "a lane")?);
                0x8000 | lanes.iter().rev().try_fold::<_, _, Checked<i64>>(0, add)?
            }
            ("BITMASK_PERM", [mask]) => bitmask(mask)?,
            ("BROADCAST", [size, lane]) => {
                let size = self.group_size(size, 2, 32)?;
                masks(32 - size, self.number_in(lane, 0, size - 1, "the lane")?, 0)
            }
            ("SWAP", [size]) => masks(31, 0, self.group_size(size, 1, 16)?),
            ("REVERSE", [size]) => masks(31, 0, self.group_size(size, 2, 32)? - 1),
            ("FFT", [mask]) => 0xe000 | self.number_in(mask, 0, 31, "the mask")?,
            ("ROTATE", [direction, count]) => {
                let direction = self.number_in(direction, 0, 1, "the direction")?;
                0xc000 | direction << 10 | self.number_in(count, 0, 31, "the count")? << 5
            }
            _ => return Err(invalid(span, USAGE)),
        })
    }

    fn group_size(&mut self, expr: &Expr, min: i64, max: i64) -> Checked<i64> {
        match self.number_in(expr, min, max, "the group size")? {
            size if size.count_ones() == 1 => Ok(size),
            _ => Err(invalid(expr.span, "the group size must be a power of two")),
        }
    }
}

/// Each bit of the lane number is cleared, set, preserved or inverted.
fn bitmask(expr: &Expr) -> Checked<i64> {
    let add = |all: i64, letter| match letter {
        '0' => Some(all << 1),
        '1' => Some(all << 1 | masks(0, 1, 0)),
        'p' => Some(all << 1 | masks(1, 0, 0)),
        'i' => Some(all << 1 | masks(1, 0, 1)),
        _ => None,
    };
    let value = match expr.kind {
        ExprKind::String(mask) if mask.len() == 5 => mask.chars().try_fold(0, add),
        _ => None,
    };
    value.ok_or_else(|| invalid(expr.span, "expected five of `0`, `1`, `p` and `i`, in quotes"))
}
