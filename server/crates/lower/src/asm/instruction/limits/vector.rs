//! Limits on the sources and modifiers of vector ALU instructions.

use amdgpu_isa::source_modifiers::ABS;
use amdgpu_isa::{Banks, Class, Feature, Generation, Keyword, Kind, Register, Role};

use super::super::rules::OPERAND;

use super::{Checked, Subject};

/// The operations that swap their sources, so that the first is not read first.
const REVERSED: [&str; 5] = ["subrev", "subbrev", "lshlrev", "lshrrev", "ashrrev"];

pub(super) fn check(subject: &Subject) -> Checked {
    lds_direct(subject)?;
    if subject.statement.arguments.iter().any(|it| it.modifier().is_some() || it.modifiers != 0) {
        absolute_values(subject)?;
        clamp(subject)?;
        halves(subject)?;
        op_sel(subject)?;
        negations(subject)?;
    }
    if subject.is(Class::PACKED) {
        packed_scalars(subject)?;
    }
    if subject.is(Class::DPP) {
        dpp(subject)?;
    }
    if subject.is(Class::SDWA) {
        sdwa(subject)?;
    }
    Ok(())
}

fn lds_direct(subject: &Subject) -> Checked {
    let mut operands = subject.instruction.operands().iter();
    let Some(operand) = operands.rfind(|it| it.register() == Some(Register::LDS_DIRECT)) else {
        return Ok(());
    };
    let target = subject.target;
    let is_reversed = subject.statement.name().split('_').any(|word| REVERSED.contains(&word));
    let message = if target.has(Feature::Gfx90aInsts) || target.generation() >= Generation::Gfx11 {
        format!("{} has no `lds_direct`", target.processor)
    } else if is_reversed || subject.is(Class::SDWA) {
        "this instruction cannot read `lds_direct`".to_owned()
    } else if operand.role != Role::Src0 {
        "only the first source can be `lds_direct`".to_owned()
    } else {
        return Ok(());
    };
    subject.reject_operand(operand.role, message)
}

/// A pair has no bits for `|x|`, and `v_div_scale` has its scalar result where they would be.
fn absolute_values(subject: &Subject) -> Checked {
    let is_scale = matches!(subject.statement.name(), "v_div_scale_f32" | "v_div_scale_f64")
        && subject.target.generation() < Generation::Gfx11;
    let mut placed = subject.choice.placed(subject.statement);
    let operands = subject.instruction.operands();
    let found = placed.find(|(argument, _, position)| {
        let lacks_bit =
            is_scale && operands[*position].role != Role::Src1 || subject.is(Class::VOPD3);
        lacks_bit && argument.modifiers & ABS != 0
    });
    match found {
        Some((argument, ..)) => {
            subject.reject(&OPERAND, Some(argument.span), "this operand takes no `|x|`")
        }
        None => Ok(()),
    }
}

fn clamp(subject: &Subject) -> Checked {
    let is_missing = subject.is(Class::INT_CLAMP) && !subject.target.has(Feature::IntClampInsts);
    if is_missing && subject.value(Keyword::Clamp) != 0 {
        return subject
            .reject_modifier(Keyword::Clamp, "an integer result can be clamped from gfx8");
    }
    Ok(())
}

fn halves(subject: &Subject) -> Checked {
    let op_sel = subject.value(Keyword::OpSel);
    let present = [Role::Src0, Role::Src1, Role::Src2, Role::Vdst]
        .map(|role| subject.instruction.operand(role));
    for (bit, operand) in present.into_iter().flatten().enumerate() {
        if let Some(register) = operand.register().filter(|it| op_sel != 0 && it.is_half())
            && register.is_high_half() != (op_sel >> bit & 1 == 1)
        {
            return subject
                .reject_modifier(Keyword::OpSel, format!("`op_sel` contradicts {register}"));
        }
    }
    Ok(())
}

fn op_sel(subject: &Subject) -> Checked {
    let (op_sel, target) = (subject.value(Keyword::OpSel), subject.target);
    if subject.instruction.kind() == Kind::Permlane && op_sel > 3 {
        return subject.reject_modifier(Keyword::OpSel, "here `op_sel` has only two bits");
    }
    if !subject.is(Class::DOT) {
        return Ok(());
    }
    if target.has(Feature::Gfx940Insts) {
        let message = format!("a dot product cannot select halves on {}", target.processor);
        if op_sel != 0 {
            return subject.reject_modifier(Keyword::OpSel, message);
        }
        if subject.statement.modifier(Keyword::OpSelHi).is_some() {
            return subject.reject_modifier(Keyword::OpSelHi, message);
        }
    }
    if target.generation() >= Generation::Gfx11 && !subject.is(Class::VOP3P) && op_sel & 3 != 0 {
        return subject
            .reject_modifier(Keyword::OpSel, "`op_sel` cannot select within a packed source");
    }
    Ok(())
}

fn negations(subject: &Subject) -> Checked {
    if !subject.is(Class::DOT | Class::WMMA | Class::SWMMAC) || subject.is(Class::DPP) {
        return Ok(());
    }
    let opcode = subject.instruction.opcode();
    for keyword in [Keyword::NegLo, Keyword::NegHi] {
        for (bit, role) in Role::SOURCES.into_iter().enumerate() {
            let can_negate = role.modifiers().and_then(|role| opcode.position(role)).is_some();
            if !can_negate && subject.value(keyword) >> bit & 1 == 1 {
                return subject.reject_modifier(keyword, format!("source {bit} cannot be negated"));
            }
        }
    }
    Ok(())
}

/// From gfx12, packed 32-bit arithmetic reads only the first register of a scalar pair.
fn packed_scalars(subject: &Subject) -> Checked {
    if subject.target.generation() < Generation::Gfx12
        || !matches!(subject.statement.name(), "v_pk_add_f32" | "v_pk_mul_f32" | "v_pk_fma_f32")
    {
        return Ok(());
    }
    let high = subject.statement.modifier(Keyword::OpSelHi).map_or(-1, |(bits, _)| bits);
    for (bit, role) in Role::SOURCES.into_iter().enumerate() {
        let is_scalar = subject.register(role).is_some_and(|register| !register.is_vector());
        if is_scalar && (subject.value(Keyword::OpSel) | high) >> bit & 1 == 1 {
            return subject
                .reject_operand(role, "a scalar source needs 0 in both `op_sel` and `op_sel_hi`");
        }
    }
    Ok(())
}

fn dpp(subject: &Subject) -> Checked {
    let target = subject.target;
    let is_double = subject.instruction.opcode().operands().iter().any(|info| {
        let is_data = info.role == Role::Vdst || Role::SOURCES.contains(&info.role);
        is_data && info.banks == Banks::VGPR && info.bits == 64
    }) || subject.is(Class::DOUBLE_UNIT_32)
        && target.generation() == Generation::Gfx125;
    if let Some((control, _)) = subject.statement.modifier(Keyword::DppCtrl)
        && is_double
        && target.has(Feature::Dpp64bit)
        && control >> 4 != 0x15
    {
        let only =
            if target.generation() < Generation::Gfx10 { "row_newbcast" } else { "row_share" };
        let message = format!("the double-precision unit has only `{only}`");
        return subject.reject_modifier(Keyword::DppCtrl, message);
    }
    match subject.instruction.operand(Role::Src1) {
        Some(source)
            if !target.has(Feature::DppSrc1Sgpr)
                && !source.register().is_some_and(Register::is_vector) =>
        {
            let message =
                format!("with DPP, the second source must be a VGPR on {}", target.processor);
            subject.reject_operand(Role::Src1, message)
        }
        _ => Ok(()),
    }
}

fn sdwa(subject: &Subject) -> Checked {
    let is_relative =
        matches!(subject.instruction.kind(), Kind::VectorMoveRelative { source: true, .. });
    if is_relative && subject.register(Role::Src0).is_none_or(|it| !it.is_vector()) {
        return subject.reject_operand(Role::Src0, "a relative move reads a VGPR");
    }
    let accumulates = subject.instruction.operand(Role::Src2).is_some();
    if accumulates && subject.statement.modifier(Keyword::DstSel).is_some_and(|(part, _)| part != 6)
    {
        return subject.reject_modifier(Keyword::DstSel, "an accumulator needs `dst_sel:DWORD`");
    }
    Ok(())
}
