//! Writes an instruction as assembly: the inverse of lowering, for fixes.

use std::borrow::Cow;

use amdgpu_isa::source_modifiers::{ABS, NEG, SEXT};
use amdgpu_isa::symbolic::{delay, export, hwreg, sendmsg};
use amdgpu_isa::waits::Packing;
use amdgpu_isa::{
    Bank, Class, Form, Keyword, Kind, Mnemonic, Modifier, OperandType, Register, Role, Slot, Takes,
    Target, Variant, cache_policy,
};
use amdgpu_program::{Instruction, Operand, Value};

use super::instruction::{inline_float, unwritten_value};

/// In lower case, without indentation. An operand that is equal to one in `written` keeps that spelling.
pub fn instruction(
    instruction: &Instruction,
    target: Target,
    written: &[(&Instruction, &str)],
) -> String {
    let printer = Printer { instruction, target, written };
    // A pseudo without an encoding on this target has only its name in MIR.
    Mnemonic::of(instruction.opcode(), instruction.size(), target).map_or_else(
        || instruction.opcode().name().to_owned(),
        |(mnemonic, form)| printer.print(mnemonic, form),
    )
}

/// A VGPR above 255 is written by its low bits, and `s_set_vgpr_msb` gives the rest.
fn unbanked(register: Register) -> Register {
    let is_banked = register.bank() == Bank::Vgpr && register.index() > 255;
    match Register::new(Bank::Vgpr, register.index() % 256, register.count()) {
        Some(low) if is_banked && register.is_half() => low.half(register.is_high_half()),
        Some(low) if is_banked => low,
        _ => register,
    }
}

struct Printer<'a> {
    instruction: &'a Instruction,
    target: Target,
    written: &'a [(&'a Instruction, &'a str)],
}

impl Printer<'_> {
    fn print(&self, mnemonic: &Mnemonic, form: &Form) -> String {
        let (first, second) = form.mnemonic.split_once("::").unwrap_or((form.mnemonic, ""));
        let mut text = String::with_capacity(96);
        text.extend([first, self.suffix(mnemonic, form)]);
        let (mut separator, mut format) = (" ", None);
        for slot in form.slots() {
            let operand = self.operand(slot);
            if operand.is_some_and(|operand| operand.role == Role::VdstY) {
                text.extend([" :: ", second]);
                separator = " ";
            }
            match slot.modifier() {
                // Its slot is before the last operand, but it is written after it.
                Some(Keyword::Format) => {
                    format = self.modifier(Keyword::Format, slot, operand);
                    continue;
                }
                Some(keyword) if let Some(piece) = self.modifier(keyword, slot, operand) => {
                    text.extend([" ", &piece]);
                }
                None if let Some(piece) = self.positional(slot, operand) => {
                    let (open, close) = self.brackets(form, slot);
                    text.extend([separator, open, &piece, close]);
                }
                _ => {}
            }
            text.extend(format.take().map(|format| format!(" {format}")));
            separator = if slot.keyword == Some(Keyword::ExportTarget) { " " } else { ", " };
        }
        text
    }

    /// Separate image addresses go in one list.
    fn brackets(&self, form: &Form, slot: &Slot) -> (&'static str, &'static str) {
        if !self.instruction.is(Class::NSA) {
            return ("", "");
        }
        let is_address = |slot: &&Slot| form.operand(slot).is_some_and(|it| it.role.is_address());
        let mut addresses = form.slots().iter().filter(is_address);
        let is_here = |end: Option<&Slot>| end == Some(slot);
        let open = if is_here(addresses.next()) { "[" } else { "" };
        (open, if is_here(addresses.next_back()) { "]" } else { "" })
    }

    /// Needed where another encoding would be chosen, and kept where the old text had one.
    fn suffix(&self, mnemonic: &Mnemonic, form: &Form) -> &'static str {
        let has_other = mnemonic.forms.iter().any(|it| it.variant < form.variant);
        let had_one = || {
            self.written.iter().any(|(_, text)| {
                let mnemonic = text.split_whitespace().next().unwrap_or_default();
                Variant::split(&mnemonic.to_ascii_lowercase()).1.is_some()
            })
        };
        let has_choice = self.instruction.is(Class::VOP1 | Class::VOP2 | Class::VOPC)
            && form.is_selected_by(form.variant)
            && !form.slots().is_empty();
        if has_other || has_choice && had_one() { form.variant.suffix() } else { "" }
    }

    fn operand(&self, slot: &Slot) -> Option<&Operand> {
        let Some(position) = slot.operand else {
            return self.instruction.operand(slot.extra_role()?);
        };
        match self.instruction.opcode().operands()[usize::from(position)].role {
            Role::Unnamed => self.instruction.operands().get(usize::from(position)),
            role => self.instruction.operand(role),
        }
    }

    /// The old text of an equal operand, from the same place if there is one.
    fn spelling(&self, operand: &Operand) -> Option<&str> {
        let is_source = |instruction: &Instruction, role| {
            let opcode = instruction.opcode();
            opcode
                .position(role)
                .is_some_and(|it| opcode.operands()[it].value_type >= OperandType::Literal16)
        };
        let mut best = None;
        for &(old, text) in self.written {
            for it in old.operands().iter().filter(|it| it.value == operand.value) {
                let is_same_place =
                    it.role == operand.role && old.kind() == self.instruction.kind();
                let is_movable = it.register().is_some()
                    || is_source(old, it.role) && is_source(self.instruction, operand.role);
                let spelled = text.get(it.span.get().start as usize..it.span.get().end as usize);
                // Two labels are equal as values, but their spans tell them apart.
                let rank = (it.span != operand.span, !is_same_place);
                if let Some(spelled) = spelled.filter(|spelled| !spelled.is_empty())
                    && (is_same_place || is_movable)
                    && best.is_none_or(|(best, _)| rank < best)
                {
                    best = Some((rank, spelled));
                }
            }
        }
        best.map(|(_, spelled)| spelled)
    }

    fn positional(&self, slot: &Slot, operand: Option<&Operand>) -> Option<Cow<'_, str>> {
        let Some(operand) = operand else { return slot.fixed_words().pop().map(Cow::Owned) };
        let is_unwritten = operand.span.is_empty();
        if slot.takes.contains(Takes::OPTIONAL)
            && is_unwritten
            && self.instruction.kind() == Kind::EndProgram
        {
            return None;
        }
        // An export with `compr` names each of its two registers twice.
        let operand = match operand.role {
            role if self.instruction.immediate(Role::Compr) != Some(1) || role == Role::Tgt => {
                operand
            }
            Role::Src0 | Role::Src1 => self.instruction.operand(Role::Src0)?,
            _ => self.instruction.operand(Role::Src1)?,
        };
        let print = || match (operand.value, slot.keyword) {
            // Plain `scc` can also be a cache modifier.
            (Value::Register(Register::SCC), _) => "src_scc".to_owned(),
            (Value::Register(register), _) => unbanked(register).to_string(),
            (Value::Immediate(value), Some(keyword)) => self.packed(keyword, value),
            (Value::Immediate(value), None) => self.constant(value, slot),
            _ => "off".to_owned(),
        };
        let text = self.spelling(operand).map_or_else(|| print().into(), Cow::Borrowed);
        let role =
            operand.role.modifiers().filter(|_| slot.takes.intersects(Takes::NEG | Takes::SEXT));
        let mut modifiers = role.and_then(|role| self.instruction.immediate(role)).unwrap_or(0);
        if modifiers == 0 {
            return Some(text);
        }
        // In a packed instruction these bits come from `neg_lo` and `neg_hi`.
        let source = Role::SOURCES.iter().position(|&it| it == operand.role);
        for (list, bit) in [(Role::NegLo, NEG), (Role::NegHi, ABS)] {
            let listed =
                self.instruction.immediate(list).zip(source).map_or(0, |(all, at)| all >> at & 1);
            modifiers &= !(bit * listed);
        }
        Some(Cow::Owned(match modifiers & (NEG | ABS | SEXT) {
            0 => return Some(text),
            SEXT => format!("sext({text})"),
            NEG if operand.register().is_none() => format!("neg({text})"),
            NEG => format!("-{text}"),
            ABS => format!("|{text}|"),
            _ => format!("-|{text}|"),
        }))
    }

    fn constant(&self, value: i64, slot: &Slot) -> String {
        use OperandType::{Branch, F64, I16, I64, Immediate, Literal64, Other};
        let operands = self.instruction.opcode().operands();
        let value_type = slot.operand.map_or(Other, |at| operands[usize::from(at)].value_type);
        let is_count = matches!(self.instruction.kind(), Kind::Wait(_));
        let is_inline = value_type >= I16 && value_type.is_inline(value, self.target.processor);
        let double = f64::from_bits(value as u64);
        match value_type {
            _ if (-16..=64).contains(&value) && !is_count && value_type != Literal64 => {
                value.to_string()
            }
            _ if is_inline && let Some(float) = inline_float(value, value_type) => {
                format!("{float:?}")
            }
            Branch => value.to_string(),
            F64 | Literal64 if double.is_normal() => format!("{double:?}"),
            F64 | Literal64 if value as u32 == 0 => format!("{:#x}", (value >> 32) as u32),
            F64 | Literal64 if value >> 32 == 0 => format!("lit64({value:#x})"),
            // A float in a 16-bit integer operand keeps all its 32 bits.
            I16 if !(-0x8000..=0xffff).contains(&value) => {
                format!("{:?}", f32::from_bits(value as u32))
            }
            Immediate | I16 if value < 0 => format!("-{:#x}", value.unsigned_abs()),
            I64 | F64 | Literal64 => format!("{value:#x}"),
            _ => format!("{:#x}", value as u32),
        }
    }

    fn packed(&self, keyword: Keyword, value: i64) -> String {
        let target = self.target;
        let counts = |packing: Packing, prefix: &str| {
            let name = |counter| packing.spelling(counter, target);
            let counts = packing.decode(value, target).iter();
            let counts =
                counts.map(|(counter, count)| format!("{prefix}{}({count})", name(counter)));
            Some(Vec::from_iter(counts).join(" ")).filter(|text| !text.is_empty())
        };
        let named = match keyword {
            Keyword::Waitcnt => counts(Packing::Waitcnt, ""),
            Keyword::Depctr => counts(Packing::Depctr, "depctr_"),
            Keyword::Delay => Some(delay::describe(value)),
            Keyword::Hwreg => Some(hwreg::describe(value, target)),
            Keyword::Sendmsg => Some(sendmsg::describe(value, target)),
            Keyword::InterpSlot => {
                ["p10", "p20", "p0"].get(value as usize).map(|&it| it.to_owned())
            }
            Keyword::ExportTarget => {
                export::targets(target).find(|it| it.1 == value).map(|it| it.0)
            }
            Keyword::Attr => {
                // Some interpolation opcodes have no operand names, but the channel is always next.
                let mut operands =
                    self.instruction.operands().iter().filter_map(Operand::immediate);
                let channel = self.instruction.immediate(Role::Attrchan).or(operands.next_back());
                Some(format!(
                    "attr{value}.{}",
                    ["x", "y", "z", "w"][channel.unwrap_or(0) as usize & 3]
                ))
            }
            _ => None,
        };
        named.unwrap_or_else(|| format!("{value:#x}"))
    }

    fn modifier(&self, keyword: Keyword, slot: &Slot, operand: Option<&Operand>) -> Option<String> {
        let mut modifiers = keyword.modifiers(self.target, self.instruction.opcode().class());
        let is_optional = slot.takes.contains(Takes::OPTIONAL);
        let Some((operand, value)) = operand.and_then(|it| Some((it, it.immediate()?))) else {
            return modifiers.next().filter(|_| !is_optional).map(|word| word.name.to_owned());
        };
        if let Some(spelled) =
            self.spelling(operand).filter(|it| !it.contains("fmt:") || keyword != Keyword::Format)
        {
            return Some(spelled.to_owned());
        }
        let is_unwritten = operand.span.is_empty();
        match keyword {
            _ if is_optional && is_unwritten && value == unwritten_value(operand.role) => None,
            Keyword::Cache | Keyword::Returning => {
                let words = modifiers.filter_map(|modifier| self.cache_word(modifier, value));
                Some(Vec::from_iter(words).join(" ")).filter(|text| !text.is_empty())
            }
            // A packed instruction's lists have an element for each source, and none for the result.
            _ if self.instruction.is(Class::VOP3P) => {
                let sources =
                    Role::SOURCES.iter().filter_map(|&role| self.instruction.operand(role)).count();
                modifiers
                    .find_map(|it| it.with_length(sources).spell(value).or_else(|| it.spell(value)))
            }
            _ => modifiers.find_map(|modifier| modifier.spell(value)),
        }
    }

    fn cache_word(&self, modifier: &Modifier, policy: i64) -> Option<String> {
        use cache_policy::{BYPASS, FOR_ATOMICS, HINT, SCOPE};
        let (hint, scope) = (policy & HINT, policy & SCOPE);
        match modifier.name {
            "th" if hint == 0 => None,
            "th" => {
                let family = self.instruction.opcode().hint_family();
                let is_bypass = hint == 3 && scope == SCOPE && family != FOR_ATOMICS;
                modifier.spell(family | hint | (BYPASS * i64::from(is_bypass)))
            }
            "scope" => modifier.spell(scope).filter(|_| scope != 0),
            _ => (0..i64::BITS).find_map(|bit| modifier.spell(policy & 1 << bit)),
        }
    }
}
