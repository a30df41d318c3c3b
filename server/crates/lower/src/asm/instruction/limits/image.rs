//! The modifiers of an image instruction fix how many data and address registers it has.

use amdgpu_isa::{Class, Feature, Generation, Keyword, Role};

use super::{Checked, Subject};

/// For each `dim`: its coordinates, and how many of those have a gradient.
const DIMENSIONS: [(u32, u32); 8] =
    [(1, 1), (2, 2), (3, 3), (3, 2), (2, 1), (3, 2), (3, 2), (4, 2)];
const FIRST_MSAA: i64 = 6;

pub(super) fn check(subject: &Subject) -> Checked {
    if subject.is(Class::BVH) {
        return match subject.is(Class::A16) == (subject.value(Keyword::A16) != 0) {
            true => Ok(()),
            false => {
                subject.reject_modifier(Keyword::A16, "the size of the ray does not match `a16`")
            }
        };
    }
    data(subject)?;
    if subject.target.generation() >= Generation::Gfx10 {
        address(subject)?;
    }
    Ok(())
}

fn data(subject: &Subject) -> Checked {
    let mask = subject.value(Keyword::Dmask) & 0xf;
    if subject.is(Class::LOAD) && subject.is(Class::STORE) && ![1, 3, 0xf].contains(&mask) {
        return subject
            .reject_modifier(Keyword::Dmask, "an atomic's `dmask` must be 0x1, 0x3 or 0xf");
    }
    if subject.is(Class::GATHER4) && mask.count_ones() != 1 {
        return subject.reject_modifier(Keyword::Dmask, "a gather's `dmask` must have one bit set");
    }
    let Some(data) = subject.register(Role::Vdata) else { return Ok(()) };
    let channels = if subject.is(Class::GATHER4) { 4 } else { mask.count_ones().max(1) };
    let is_packed =
        subject.value(Keyword::D16) != 0 && !subject.target.has(Feature::UnpackedD16Vmem);
    let expected = channels.div_ceil(1 + u32::from(is_packed)) + subject.value(Keyword::Tfe) as u32;
    if data.count() != expected {
        let message =
            format!("with this `dmask`, `d16` and `tfe` the data takes {}", registers(expected));
        return subject.reject_operand(Role::Vdata, message);
    }
    Ok(())
}

fn registers(count: u32) -> String {
    format!("{count} register{}", if count == 1 { "" } else { "s" })
}

fn address_registers(subject: &Subject, dimension: i64) -> u32 {
    let (coordinates, slopes) = DIMENSIONS[dimension as usize];
    let is_a16 = subject.value(Keyword::A16) != 0;
    let components = coordinates * u32::from(subject.is(Class::COORDINATES))
        + u32::from(subject.is(Class::LOD_CLAMP_OR_MIP));
    // Each of the two directions packs its 16-bit gradients on its own.
    let gradients = match subject.is(Class::G16) || is_a16 && !subject.target.has(Feature::G16) {
        _ if !subject.is(Class::GRADIENTS) => 0,
        true => 2 * slopes.div_ceil(2),
        false => 2 * slopes,
    };
    let extra = subject.instruction.opcode().image().map_or(0, |image| image.extra_arguments);
    u32::from(extra) + components.div_ceil(1 + u32::from(is_a16)) + gradients
}

fn address(subject: &Subject) -> Checked {
    let Some((dimension, _)) = subject.statement.modifier(Keyword::Dim) else {
        return subject
            .reject_modifier(Keyword::Dim, "from gfx10, an image instruction needs `dim`");
    };
    if subject.is(Class::MSAA) && dimension < FIRST_MSAA {
        return subject.reject_modifier(Keyword::Dim, "`dim` must be `2D_MSAA` or `2D_MSAA_ARRAY`");
    }
    let operands = subject.instruction.operands().iter();
    let addresses = operands.filter(|operand| operand.role.is_address());
    let counts = addresses.filter_map(|operand| operand.register()).map(|it| it.count());
    let (listed, written) = (counts.clone().count() as u32, counts.sum::<u32>());
    let expected = address_registers(subject, dimension);
    let is_padded = match subject.is(Class::NSA) {
        // The last in a list may be a tuple, of which only the first is read.
        true => listed == expected,
        // No tuple has 13 to 15 registers, and older assemblers had none of 5 to 7.
        false => matches!((expected, written), (5..=7, 8) | (13.., 16)),
    };
    if written != expected && !is_padded {
        let message =
            format!("with this `dim` and `a16` the address takes {}", registers(expected));
        return subject.reject_operand(Role::Vaddr0, message);
    }
    Ok(())
}
