//! Where a register's value comes from, and whether it has arrived.

use amdgpu_hazards::Inspector;
use amdgpu_isa::{Bank, Register};
use itertools::Itertools;

use crate::navigation::{names, writers};
use crate::page::{abridged, code, count};
use crate::site::Site;
use crate::words::Word;
use crate::{Document, Page};

/// How many statements on each side are searched for other spellings.
const REACH: usize = 1000;

pub fn physical(page: &mut Page, site: Site, register: Register) {
    let document = site.document;
    let size = match register.bank() {
        Bank::Special => String::new(),
        bank => format!(": {}", registers(bank, register.count())),
    };
    let aliases = abridged(aliases(site, register).into_iter().map(code), 6).join(", ");
    let aliases = if aliases.is_empty() { aliases } else { format!(", also written {aliases}") };
    page.paragraph(format!("{}{size}{aliases}", code(document.spell(register))));

    let reaching = writers::reaching(site, register);
    let entry = reaching.from_entry.then(|| "The function's entry".to_owned());
    page.list(
        "Value before this line from",
        reaching.sites.iter().map(|it| it.mention()).chain(entry),
    );

    let pending = site.inspect(Inspector::in_flight).into_iter().filter_map(|operation| {
        let producer = site.at(operation.producer);
        let is_result = producer.instruction().writes().any(|it| it.overlaps(register));
        let is_held = operation.register.is_some_and(|it| it.overlaps(register));
        let wait = format!("{}({})", operation.counter.name(site.target()), operation.count);
        let verb = if is_result { "Written" } else { "Read" };
        (is_result || is_held)
            .then(|| format!("{verb} by {}, until {}", producer.mention(), code(wait)))
    });
    page.list("Pending", pending);
}

fn registers(bank: Bank, number: u32) -> String {
    count(number, &format!("{bank:?}").to_uppercase())
}

/// The hardware's other names for it, and the expressions by which nearby code reaches it.
fn aliases(site: Site, register: Register) -> Vec<String> {
    let own = site.document.spell(register);
    let names =
        Register::names().filter(|&(_, it)| it == register).map(|(name, _)| name.to_owned());
    if site.document.is_mir() {
        return vec![register.to_string()];
    }
    let written = site.around(REACH).flat_map(|other| {
        let same =
            other.instruction().operands().iter().filter(|it| it.register() == Some(register));
        same.filter_map(move |operand| Some(other.text(other.origin_of(operand)?)))
    });
    let symbolic = written.filter(|text| crate::hints::is_symbolic(text));
    names.chain(symbolic).filter(|name| *name != own).unique().collect()
}

pub fn unallocated(page: &mut Page, document: Document, line: u32, word: &Word) -> Option<()> {
    let function = &document.snapshot.functions()[document.function_at(line)?];
    let (name, all) = (&word.text[1..], &function.virtual_registers);
    let numbered = name.parse().ok().and_then(|index: usize| all.get(index));
    let named = || all.iter().rfind(|it| it.name.as_deref().is_some_and(|own| own == name));
    let register = numbered.filter(|it| it.name.is_none()).or_else(named)?;
    let (writes, reads): (Vec<_>, Vec<_>) =
        names::occurrences(document, line, word).into_iter().partition(|it| it.is_write);
    let size = match register.bank {
        _ if register.bits == 0 => String::new(),
        Bank::Special => format!("{} bits, ", register.bits),
        bank => format!("{}, ", registers(bank, register.bits.div_ceil(32))),
    };
    let last = reads.last().map(|it| format!(", last at {}", document.place(it.at)));
    page.paragraph(format!(
        "{}: {size}{}{}",
        code(&word.text),
        count(reads.len(), "use"),
        last.unwrap_or_default()
    ));
    let lines = writes.iter().map(|it| it.at.line).dedup();
    let definitions =
        lines.map(|line| format!("{}  ; line {}", document.line(line).trim(), line + 1));
    if !writes.is_empty() {
        page.code(true, definitions);
    }
    Some(())
}
