//! Forms in words, for messages and for signature help.

use crate::{Bank, Form, Keyword, Register, Role, Slot, Takes};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Such as `src0`, `vcc`, or `[offset:n]` for one that may be left out.
    pub label: String,
    /// What may be written there.
    pub takes: String,
    /// Modifiers follow the operands, without commas.
    pub is_modifier: bool,
}

/// `a`, `a or b`, `a, b or c`.
pub fn alternatives<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}

impl Slot {
    /// The word that it takes, if it takes no other: `vcc`, `m0` or `off`.
    pub fn fixed_words(&self) -> Vec<String> {
        let banks = [Bank::Vgpr, Bank::Agpr, Bank::Sgpr];
        if self.takes.intersects(Takes::HALF | Takes::INLINE | Takes::LITERAL)
            || banks.into_iter().any(|bank| self.widths(bank).next().is_some())
        {
            return Vec::new();
        }
        let registers = [Register::VCC, Register::VCC_LO, Register::M0].into_iter();
        let names = registers.filter(|&it| self.takes_shape(it)).map(|it| it.to_string());
        names.chain(self.takes.contains(Takes::OFF).then(|| "off".to_owned())).collect()
    }

    /// Such as `a VGPR, an SGPR or an inline constant`.
    pub fn describe(&self) -> String {
        let fixed = self.fixed_words();
        if !fixed.is_empty() {
            return alternatives(fixed.iter().map(|word| format!("`{word}`")));
        }
        if let Some(sample) = self.keyword.and_then(positional_sample) {
            return sample.to_owned();
        }
        let mut kinds = Vec::new();
        if self.takes.contains(Takes::HALF) {
            kinds.push("half a VGPR".to_owned());
        }
        for (bank, one) in
            [(Bank::Vgpr, "a VGPR"), (Bank::Agpr, "an AGPR"), (Bank::Sgpr, "an SGPR")]
        {
            let name = &one[one.len() - 4..];
            match Vec::from_iter(self.widths(bank))[..] {
                [] => {}
                [1] => kinds.push(one.to_owned()),
                ref widths => kinds.push(format!("{} {name}s", alternatives(widths))),
            }
        }
        let constant = match self.takes {
            takes if !takes.contains(Takes::LITERAL) && takes.contains(Takes::FLOAT) => {
                Some("an inline constant")
            }
            takes if takes.contains(Takes::FLOAT) => Some("a constant"),
            takes if takes.contains(Takes::SYMBOL) => Some("a label or a 16-bit offset"),
            takes if takes.contains(Takes::WIDE) => Some("a 32-bit number"),
            takes if takes.contains(Takes::NEGATIVE) => Some("a 16-bit number"),
            takes if takes.contains(Takes::LITERAL) => Some("an unsigned 16-bit number"),
            takes => takes.contains(Takes::INLINE).then_some("an unsigned 8-bit number"),
        };
        kinds.extend(constant.map(str::to_owned));
        kinds.extend(self.takes.contains(Takes::OFF).then(|| "`off`".to_owned()));
        alternatives(kinds)
    }
}

fn positional_sample(keyword: Keyword) -> Option<&'static str> {
    Some(match keyword {
        Keyword::Waitcnt => "counts such as `vmcnt(0) lgkmcnt(0)`",
        Keyword::Depctr => "counts such as `depctr_va_vdst(0)`",
        Keyword::Delay => "fields such as `instid0(VALU_DEP_1)`",
        Keyword::Hwreg => "`hwreg(register)` or `hwreg(register, offset, size)`",
        Keyword::Sendmsg => "`sendmsg(message)` or `sendmsg(message, operation, stream)`",
        Keyword::GprIdx => "modes such as `gpr_idx(SRC0, DST)`",
        Keyword::InterpSlot => "`p0`, `p10` or `p20`",
        Keyword::Attr => "an attribute such as `attr0.x`",
        Keyword::ExportTarget => "an export target such as `mrt0` or `pos0`",
        _ => return None,
    })
}

impl Form {
    /// One parameter for each of its slots.
    pub fn signature(&self) -> Vec<Parameter> {
        self.slots().iter().map(|slot| self.parameter(slot)).collect()
    }

    fn parameter(&self, slot: &Slot) -> Parameter {
        let opcode = self.opcode();
        let (label, takes) = match slot.modifier() {
            Some(keyword) => {
                let modifiers = Vec::from_iter(keyword.modifiers(self.target, opcode.class()));
                match modifiers[..] {
                    [only] if only.is_bare() => (only.name.to_owned(), only.meaning.to_owned()),
                    [only] => (format!("{}:n", only.name), only.meaning.to_owned()),
                    [first, ..] if keyword == Keyword::Offset => {
                        (format!("{}:n", first.name), first.meaning.to_owned())
                    }
                    _ => {
                        let names = modifiers.iter().map(|it| format!("`{}`", it.name));
                        let is_cache = keyword == Keyword::Returning;
                        let keyword = if is_cache { Keyword::Cache } else { keyword };
                        (keyword.name().to_owned(), alternatives(names))
                    }
                }
            }
            None => {
                let role = self.operand(slot).map(|operand| operand.role);
                let label = match role.filter(|&role| role != Role::Unnamed) {
                    Some(role) => role.name().to_owned(),
                    None => slot.fixed_words().pop().unwrap_or_else(|| "operand".to_owned()),
                };
                (label, slot.describe())
            }
        };
        let label = if slot.takes.contains(Takes::OPTIONAL) { format!("[{label}]") } else { label };
        Parameter { label, takes, is_modifier: slot.modifier().is_some() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(mnemonic: &str, target: &str) -> Vec<Parameter> {
        Form::all(mnemonic, target.parse().unwrap()).last().unwrap().signature()
    }

    #[test]
    fn signatures_follow_the_written_order_and_the_target() {
        let labels = |mnemonic, target| {
            Vec::from_iter(signature(mnemonic, target).into_iter().map(|it| it.label)).join(" ")
        };
        assert_eq!(labels("global_store_dword", "gfx942"), "vaddr vdata off [offset:n] [cache]");
        assert_eq!(signature("global_store_dword", "gfx942")[4].takes, "`sc0`, `nt` or `sc1`");
        assert_eq!(signature("ds_read_b64", "gfx90a")[0].takes, "2 VGPRs or 2 AGPRs");
        assert_eq!(signature("ds_read_b64", "gfx900")[0].takes, "2 VGPRs");
    }
}
