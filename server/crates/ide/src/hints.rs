//! Short notes that an editor shows within lines.

use std::ops::Range;

use amdgpu_check::Point;
use amdgpu_hazards::Inspector;
use amdgpu_isa::Kind;
use amdgpu_isa::waits::Packing;
use amdgpu_program::{FileId, Origin};
use amdgpu_resources::Counts;
use itertools::{Either, Itertools};
use serde::Deserialize;

use crate::page::abridged;
use crate::site::Site;
use crate::{Document, immediates, pressure};

/// Which kinds are shown.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Switches {
    pub decoded_waits: bool,
    pub wait_targets: bool,
    pub register_names: bool,
    pub pressure: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { decoded_waits: true, wait_targets: true, register_names: true, pressure: false }
    }
}

pub struct Hint {
    pub at: Point,
    pub text: String,
}

pub fn hints(document: Document, lines: Range<u32>, switches: Switches) -> Vec<Hint> {
    let sites = match document.file == FileId::ROOT {
        true => document.sites_from(lines).collect_vec(),
        false => lines.flat_map(|line| document.sites_on(line)).collect(),
    };
    let mut hints = Vec::new();
    for (line, sites) in &sites.into_iter().chunk_by(|site| document.line_of(site.origin())) {
        let (Some(line), Ok(())) = (line, document.cancel.check()) else { continue };
        let sites = sites.collect_vec();
        // A line that is assembled many times has no single register or queue.
        if let [site] = sites[..]
            && (site.origin().file, site.origin().line) == (document.file, line)
        {
            hints.extend(
                switches.register_names.then(|| register_names(site)).into_iter().flatten(),
            );
            hints.extend(switches.decoded_waits.then(|| decoded(site)).flatten());
            hints.extend(switches.wait_targets.then(|| waited_for(site)).flatten());
        }
        if switches.pressure {
            let live =
                sites.iter().map(|site| document.summary(site.owner).pressure.at[site.index]);
            let text = pressure::registers(live.fold(Counts::default(), Counts::max));
            hints.push(Hint { at: Point::new(line, document.line(line).len() as u32), text });
        }
    }
    hints
}

fn after(at: Origin, text: String) -> Hint {
    Hint { at: Point::new(at.line, at.span.end), text }
}

/// Whether a register is written with a name or a sum in its brackets.
pub(crate) fn is_symbolic(register: &str) -> bool {
    let index = register.split(['[', ']']).nth(1).filter(|_| !register.starts_with('['));
    index.is_some_and(|index| index.contains(|c: char| !c.is_ascii_digit() && !": ".contains(c)))
}

fn register_names(site: Site) -> impl Iterator<Item = Hint> {
    site.written_operands().unique_by(|(_, at)| at.span).filter_map(move |(operand, at)| {
        let register = operand.register()?;
        is_symbolic(&site.text(at)).then(|| after(at, register.to_string()))
    })
}

fn decoded(site: Site) -> Option<Hint> {
    if let Some(text) = site.disassembly() {
        return Some(after(site.origin(), text));
    }
    let (operand, fields) = immediates::decode(site.instruction(), site.target())?;
    let at = site.origin_of(operand)?;
    let is_plain_count = matches!(site.instruction().kind(), Kind::Wait(Packing::Single(_)));
    let written = site.text(at);
    (!is_plain_count && !written.contains('(') && written != fields).then(|| after(at, fields))
}

/// The results that a wait makes ready, or where there are none, the operations that it ends.
fn waited_for(site: Site) -> Option<Hint> {
    let waits = Some(site.instruction().waits(site.target())).filter(|waits| !waits.is_empty())?;
    let in_flight = site.inspect(Inspector::in_flight).into_iter();
    let ended = in_flight.filter(|it| waits.get(it.counter).is_some_and(|count| count <= it.count));
    let (results, others): (Vec<_>, Vec<_>) =
        ended.partition_map(|operation| match operation.register {
            Some(register) => Either::Left(site.document.spell(register)),
            None => Either::Right(site.at(operation.producer).name().to_owned()),
        });
    let names = abridged(if results.is_empty() { others } else { results }.into_iter().unique(), 3);
    (!names.is_empty()).then(|| after(site.origin(), format!("for {}", names.join(", "))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Fixture, asm, mir};

    fn shown(fixture: &Fixture, switches: Switches) -> Vec<String> {
        let hints = hints(fixture.document(), 0..100, switches).into_iter();
        hints.map(|hint| format!("{}:{} {}", hint.at.line, hint.at.byte, hint.text)).collect()
    }

    const LOADS: &str = "x = 2\nds_read_b64 v[x:x+1], v0\nds_read_b32 v[4], v0\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v0, v2";

    #[test]
    fn a_wait_names_only_what_it_releases() {
        assert_eq!(
            shown(&asm("gfx942", LOADS), Switches::default()),
            ["1:20 v[2:3]", "3:20 for v[2:3]"]
        );
    }

    #[test]
    fn each_kind_has_its_switch() {
        let pressure = Switches {
            decoded_waits: false,
            wait_targets: false,
            register_names: false,
            pressure: true,
        };
        assert_eq!(shown(&asm("gfx942", LOADS), pressure)[0], "1:24 3 VGPRs");
        assert_eq!(
            shown(&mir("gfx900", "S_WAITCNT 3952"), Switches { pressure: false, ..pressure }),
            [""; 0]
        );
    }

    #[test]
    fn packed_immediates_are_decoded() {
        let text = "S_WAITCNT 16240\nS_WAITCNT_DEPCTR 65507\n$sgpr0 = S_GETREG_B32 63489, implicit $mode\nS_NOP 3";
        assert_eq!(
            shown(&mir("gfx1010", text), Switches::default()),
            ["4:15 vmcnt(0)", "5:22 vm_vsrc(0)", "6:27 hwreg(HW_REG_MODE)"]
        );
    }

    #[test]
    fn words_show_their_instruction() {
        assert_eq!(
            shown(&asm("gfx942", ".long 0xd86c0000, 0x1000002"), Switches::default()),
            ["0:27 ds_read_b32 v1, v2"]
        );
    }

    #[test]
    fn a_repeated_line_has_no_single_register() {
        let text = "i = 0\n.rept 2\nv_mov_b32 v[i], 0\ni = i + 1\n.endr";
        assert_eq!(shown(&asm("gfx942", text), Switches::default()), [""; 0]);
    }
}
