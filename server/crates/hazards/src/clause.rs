//! Runs of memory instructions that a page fault replays as a whole.

use amdgpu_isa::{Class, Generation, Kind, Register};
use amdgpu_program::{Instruction, Rule};

use crate::demand::{Demand, Level, Link, Remedy, rule};
use crate::machine::Code;
use crate::model::Model;
use crate::op::{Op, Site, VMEM};

pub static RULES: [&Rule; 3] = [&SMEM_CLAUSE, &VMEM_CLAUSE, &LONG_CLAUSE];

static SMEM_CLAUSE: Rule = rule!("hazard/smem-replay-clause", Error, "with XNACK",
    "In a run of scalar memory instructions, one overwrites a register that one of them reads. A page fault replays the \
     whole run, with the new value. Any other instruction ends the run. When XNACK is unspecified, this is one warning a \
     file. LLVM also ends a run before every store; `--strict` follows it.",
    "LLVM `GCNHazardRecognizer::checkSoftClauseHazards`",
    "--target gfx942:xnack+": "s_load_dword s4, s[0:1], 0x0" ["s_nop 0"] "s_load_dwordx2 s[0:1], s[2:3], 0x0");

static VMEM_CLAUSE: Rule = rule!("hazard/vmem-replay-clause", Error, "gfx8 and gfx9 with XNACK",
    "In a run of vector memory instructions, one overwrites a register that one of them reads. A page fault replays the \
     whole run, with the new value. Any other instruction ends the run. When XNACK is unspecified, this is one warning a \
     file. LLVM also ends a run before every store; `--strict` follows it.",
    "LLVM `GCNHazardRecognizer::checkSoftClauseHazards`",
    "--target gfx942:xnack+": "global_load_dword v4, v[0:1], off" ["s_nop 0"] "global_load_dword v0, v[2:3], off");

static LONG_CLAUSE: Rule = rule!("hazard/long-replay-clause", Warning, "with XNACK",
    "A run of memory instructions overwrites a register that it reads more than 5 instructions earlier. A replay is as \
     wrong as in a short run, but LLVM 22 looks only 5 back in a function with no AGPRs.",
    "LLVM `GCNHazardRecognizer::checkSoftClauseHazards`, without its `MaxLookAhead`",
    "--target gfx942:xnack+": "global_load_dword v4, v[0:1], off" "global_load_dword v5, v[2:3], off" "global_load_dword v6, v[2:3], off"
        "global_load_dword v7, v[2:3], off" "global_load_dword v8, v[2:3], off" "global_load_dword v9, v[2:3], off"
        ["s_nop 0"] "global_load_dword v0, v[2:3], off");

const LLVM_LOOK_BACK: usize = 5;
/// No more than `vmcnt` can count are in flight.
const LONGEST_RUN: usize = 63;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Clause {
    /// Oldest first.
    members: Vec<Site>,
    is_scalar: bool,
}

/// A register that `writer` overwrites and `reader` reads.
fn clobbered(writer: &Instruction, reader: &Instruction) -> Option<Register> {
    writer
        .writes()
        .find_map(|written| reader.reads().find_map(|read| read.intersection(written)))
        .filter(|&register| register != Register::NULL)
}

impl Clause {
    fn admits(op: &Op, model: &Model) -> bool {
        (op.is(Class::SMEM) || op.is(VMEM) && model.target.generation() <= Generation::Gfx9)
            && model.replay_level().is_some()
    }

    pub fn demand(&self, op: &Op, code: &dyn Code, model: &Model) -> Option<Demand> {
        if self.members.is_empty()
            || !Self::admits(op, model)
            || self.is_scalar != op.is(Class::SMEM)
        {
            return None;
        }
        let members = || self.members.iter().rev().map(|&site| (site, code.instruction(site)));
        let (to_writer, (writer_site, writer)) =
            members().enumerate().find(|(_, (_, member))| member.writes().next().is_some())?;
        let consumer = op.instruction;
        let with_consumer = members().enumerate().find_map(|(back, (site, member))| {
            let link = |register, consumer_writes: bool| Link::Register {
                register,
                producer_writes: !consumer_writes,
                consumer_writes,
            };
            let link = clobbered(consumer, member)
                .map(|register| link(register, true))
                .or_else(|| Some(link(clobbered(member, consumer)?, false)))?;
            Some((back, site, link))
        });
        // An older conflict would have ended the run, unless it came with the first instruction that writes.
        let among_members = || {
            members()
                .enumerate()
                .skip(to_writer)
                .find(|(_, (_, member))| clobbered(writer, member).is_some())
        };
        let conflict = match clobbered(consumer, consumer) {
            Some(_) => Some((
                0,
                writer_site,
                Link::Told("overwrites its own source, and would be replayed with"),
            )),
            None => among_members().map(|(back, _)| {
                (back, writer_site, Link::Told("extends a run that has lost a source to"))
            }),
        };
        let conflict = conflict.into_iter().chain(with_consumer).min_by_key(|&(back, ..)| back);
        let is_seen_by_llvm = |back: usize| back.max(to_writer) < LLVM_LOOK_BACK;
        let level = model.replay_level()?;
        let short = if self.is_scalar { &SMEM_CLAUSE } else { &VMEM_CLAUSE };
        let (rule, level, site, link) = match conflict {
            Some((back, site, link)) if is_seen_by_llvm(back) => (short, level, site, link),
            _ if op.is(Class::STORE) && model.is_strict() => {
                (short, Level::Llvm, writer_site, Link::Told("is a store in one run with"))
            }
            Some((_, site, link)) => (&LONG_CLAUSE, level, site, link),
            None => return None,
        };
        Some(Demand::new(rule, Some(site), link, Remedy::WaitStates(1)).at_level(level))
    }

    pub fn end(&mut self) {
        self.members.clear();
        self.is_scalar = false;
    }

    pub fn issue(&mut self, site: Site, op: &Op, model: &Model) {
        if op.is(Class::META) || op.kind == Kind::Bundle {
            return;
        }
        let is_member = Self::admits(op, model);
        if !is_member || self.is_scalar != op.is(Class::SMEM) {
            self.end();
        }
        if is_member {
            if self.members.len() == LONGEST_RUN {
                self.members.remove(0);
            }
            self.members.push(site);
            self.is_scalar = op.is(Class::SMEM);
        }
    }

    /// A branch ends a run, so only the path that falls through can bring one.
    pub fn join(&mut self, other: &Self) {
        if other.members.len() > self.members.len() {
            self.clone_from(other);
        }
    }

    pub fn relocate(&mut self, mut to: impl FnMut(Site) -> Site) {
        self.members.iter_mut().for_each(|site| *site = to(*site));
    }
}

pub fn is_replay_rule(rule: &Rule) -> bool {
    RULES.iter().any(|other| std::ptr::eq(*other, rule))
}
