//! The operands that an instruction or macro takes, and which of them the cursor is in.

use std::ops::Range;

use amdgpu_isa::{
    Banks, Form, Modifier, Opcode, OperandInfo, Role, Target, Variant, alternatives, describe,
};
use amdgpu_syntax::mir::{self, TokenKind};
use itertools::Itertools;

use crate::completion::typing::Typing;
use crate::{Document, Sort};

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub label: String,
    pub description: Option<String>,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Bytes of the signature's label.
    pub label: Range<usize>,
    /// What may be written there.
    pub takes: String,
    pub is_modifier: bool,
}

pub struct Help {
    pub signatures: Vec<Signature>,
    pub active_signature: usize,
    /// Past the last parameter if the cursor is in none.
    pub active_parameter: usize,
}

impl Signature {
    fn add(&mut self, separator: &str, name: &str, takes: String, is_modifier: bool) {
        self.label.push_str(separator);
        let label = self.label.len()..self.label.len() + name.len();
        self.label.push_str(name);
        self.parameters.push(Parameter { label, takes, is_modifier });
    }

    fn operands(&self) -> usize {
        self.parameters.iter().filter(|parameter| !parameter.is_modifier).count()
    }
}

/// `before` is the cursor's line up to the cursor. It may be newer than the document.
pub fn help(document: Document, line: u32, before: &str) -> Option<Help> {
    if document.is_mir() {
        return help_in_mir(document.target_at(line)?, before);
    }
    let typing = Typing::read(document, line, before)?;
    let (head, operand) = (typing.head.as_deref()?, typing.operand);
    if let Some(signature) = of_macro(document, head) {
        return Some(Help {
            signatures: vec![signature],
            active_signature: 0,
            active_parameter: operand,
        });
    }
    let target = document.target_at(line)?;
    let signatures = of_mnemonic(&head.to_ascii_lowercase(), target);
    let site = document.sites_on(line).first().copied();
    let assembled = site.and_then(|site| of_opcode(site.instruction().opcode(), target, false));
    let active_signature = assembled
        .and_then(|own| signatures.iter().position(|it| it.label == own.label))
        .or_else(|| signatures.iter().position(|it| it.operands() > operand))
        .unwrap_or(0);
    let signature = signatures.get(active_signature)?;
    let modifier = typing.modifier.as_deref().and_then(Modifier::named).and_then(|modifier| {
        let names = |it: &Parameter| {
            signature.label[it.label.clone()].contains(modifier.name)
                || it.takes.contains(modifier.name)
        };
        signature.parameters.iter().position(|it| it.is_modifier && names(it))
    });
    Some(Help { active_parameter: modifier.unwrap_or(operand), signatures, active_signature })
}

fn help_in_mir(target: Target, before: &str) -> Option<Help> {
    let tokens = mir::tokens(before);
    let at = tokens.iter().position(|token| token.kind == TokenKind::Opcode)?;
    let opcode = Opcode::from_mir_name(tokens[at].text, target.processor)?;
    let results = opcode.operands().iter().filter(|operand| operand.is_definition).count();
    let commas = tokens[at..].iter().filter(|token| token.kind == TokenKind::Comma).count();
    let signatures = vec![of_opcode(opcode, target, true)?];
    Some(Help { signatures, active_signature: 0, active_parameter: results + commas })
}

fn of_macro(document: Document, name: &str) -> Option<Signature> {
    let at = document.names().macros.get(name)?;
    let mut signature = Signature { label: name.to_owned(), ..Signature::default() };
    let words = document.with_file(at.file).words([at.line]).into_iter();
    for (_, word) in words.filter(|(_, word)| word.sort == Sort::Parameter && word.defines) {
        let separator = if signature.parameters.is_empty() { " " } else { ", " };
        signature.add(separator, &word.text, String::new(), false);
    }
    Some(signature)
}

/// The forms that a mnemonic as written can mean. Half of a pair takes the operands of its VOP2 form.
pub(crate) fn forms(written: &str, target: Target) -> Vec<&'static Form> {
    if let Some(operation) = written.strip_prefix("v_dual_") {
        return forms(&format!("v_{operation}_e32"), target);
    }
    let (mnemonic, variant) = Variant::split(written);
    let all = Form::all(mnemonic, target).iter();
    all.filter(|form| variant.is_none_or(|variant| form.is_selected_by(variant))).collect()
}

pub(crate) fn of_mnemonic(written: &str, target: Target) -> Vec<Signature> {
    let signatures = forms(written, target).into_iter().map(|form| of_form(written, form));
    signatures.unique_by(|signature| signature.label.clone()).collect()
}

pub(crate) fn of_opcode(opcode: Opcode, target: Target, in_mir: bool) -> Option<Signature> {
    if in_mir {
        return Some(of_mir(opcode, target));
    }
    let mnemonic = opcode.mnemonic()?;
    let form = Form::all(mnemonic, target).iter().find(|form| form.opcode() == opcode)?;
    Some(of_form(mnemonic, form))
}

fn of_form(name: &str, form: &Form) -> Signature {
    let (x, y) = name.split_once("::").map_or((name, None), |(x, y)| (x, Some(y)));
    let mut signature =
        Signature { label: x.to_owned(), description: describe(name), parameters: Vec::new() };
    for (slot, parameter) in form.slots().iter().zip(form.signature()) {
        let separator = match y {
            Some(y) if form.operand(slot).is_some_and(|it| it.role == Role::VdstY) => {
                &format!(" :: {y} ")
            }
            _ if parameter.is_modifier || signature.parameters.is_empty() => " ",
            _ => ", ",
        };
        signature.add(separator, &parameter.label, parameter.takes, parameter.is_modifier);
    }
    signature
}

fn of_mir(opcode: Opcode, target: Target) -> Signature {
    let mut signature =
        Signature { description: opcode.mnemonic().and_then(describe), ..Signature::default() };
    let (results, sources): (Vec<_>, Vec<_>) =
        opcode.operands().iter().partition(|it| it.is_definition);
    let add = |signature: &mut Signature, operands: &[&OperandInfo], first| {
        for (index, operand) in operands.iter().enumerate() {
            let name = if operand.role == Role::Unnamed { "operand" } else { operand.role.name() };
            signature.add(
                if index == 0 { first } else { ", " },
                name,
                registers(operand, target),
                false,
            );
        }
    };
    add(&mut signature, &results, "");
    signature.label += &format!("{}{}", if results.is_empty() { "" } else { " = " }, opcode.name());
    add(&mut signature, &sources, " ");
    signature
}

/// Such as `64-bit VGPR or SGPR`. Empty for an immediate.
fn registers(operand: &OperandInfo, target: Target) -> String {
    match operand.banks == Banks::empty() {
        true => String::new(),
        false => {
            let banks = alternatives(
                operand.banks.iter_names().map(|(name, _)| name.replace("SCALAR", "SGPR")),
            );
            format!("{}-bit {banks}", operand.bits_in(target.wave_size))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Fixture, asm, mir};

    /// The active signature, with its active parameter between bars.
    fn shown(fixture: Fixture) -> Option<String> {
        let help = help(fixture.document(), fixture.cursor.line, &fixture.before_cursor())?;
        let Signature { label, parameters, .. } = &help.signatures[help.active_signature];
        let Range { start, end } = parameters.get(help.active_parameter)?.label;
        Some(format!("{}|{}|{}", &label[..start], &label[start..end], &label[end..]))
    }

    #[test]
    fn commas_outside_brackets_choose_the_parameter() {
        let at = |text| shown(asm("gfx942", text)).unwrap_or_default();
        assert_eq!(at("v_add_f32 v0, §"), "v_add_f32 vdst, |src0|, src1");
        assert_eq!(at("loop: V_ADD_F32 v[max(1, 2)], v1, §"), "v_add_f32 vdst, src0, |src1|");
        assert_eq!(at("ds_read_b32 v0, v1 offset:4§"), "ds_read_b32 vdst, addr |[offset:n]| [gds]");
        assert_eq!(at(".macro copy to, from=0\n.endm\ncopy 1, §"), "copy to, |from|");
        assert_eq!(at("v_add_f32 v0, ; §"), "");
    }

    #[test]
    fn mir_counts_results_first() {
        let fixture = mir("gfx942", "$vgpr0 = V_ADD_F32_e32 $vgpr1, §");
        assert_eq!(shown(fixture).unwrap(), "vdst = V_ADD_F32_e32 src0, |src1|");
    }
}
