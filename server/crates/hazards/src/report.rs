//! Puts a violation into words, with its fix.

use std::ops::Range;
use std::sync::Arc;

use amdgpu_isa::waits::Waits;
use amdgpu_isa::{Class, Target};
use amdgpu_program::{Edit, Finding, Fix, Function, Instruction, Language, Value, pair};

use crate::demand::{Demand, Level, Link, Remedy, Violation};
use crate::remedy::{self, Change};
use crate::{op, short_path};

pub const LLVM_ONLY: &str = " (LLVM's rule: the hardware does not need it)";

/// The most producers that one finding links to.
const MOST_RELATED: usize = 4;

pub fn finding(violation: &Violation, function: &Function) -> Finding {
    let at = violation.at as usize;
    let demand = &violation.demands[0];
    let fillers = fillers_before(function, at);
    let suffix = if demand.level == Level::Llvm { LLVM_ONLY } else { "" };
    let message = format!(
        "{}: {}{suffix}",
        situation(demand, at, function),
        shortfall(violation, &fillers, function.target)
    );
    let mut finding = Finding::new(demand.rule, function.statements[at].origin, message);
    finding.severity = demand.severity();
    if short_path::applies(demand, at, function) {
        finding.message += &format!(" on the shortest path ({})", demand.rule.code);
        finding.rule = &short_path::RULE;
    }
    for demand in violation.demands.iter().take(MOST_RELATED) {
        let Some(producer) = demand.producer else { continue };
        let subject = name(function, producer as usize);
        let message = match demand.link {
            Link::Register { register, producer_writes, .. } => format!(
                "{subject} {} {} here",
                if producer_writes { "writes" } else { "reads" },
                function.language.spell(register)
            ),
            _ => format!("{subject} issues here"),
        };
        finding = finding.with_related(function.statements[producer as usize].origin, message);
    }
    // Two single instructions need no wait where a pair does.
    if demand.rule.code == "hazard/vopd-source-parity" {
        finding.fixes.extend(pair::split(function, at));
    }
    finding.with_fix(Fix::safe(edits(violation.remedy, at, &fillers, function.target)))
}

pub fn edits(remedy: Remedy, at: usize, fillers: &[&Instruction], target: Target) -> Vec<Edit> {
    let edit = |change| match change {
        Change::Insert(instruction) => {
            Edit::InsertBefore { at, instruction: Arc::new(instruction) }
        }
        Change::Set { back, role, value } => {
            Edit::SetOperand { at: at - back, role, value: Value::Immediate(value) }
        }
    };
    remedy::changes(remedy, fillers, target).into_iter().map(edit).collect()
}

/// The waits and nops just before a statement in its block, in order.
pub fn fillers_before(function: &Function, at: usize) -> Vec<&Instruction> {
    fillers_in(function, function.flow.leading_up_to(at))
}

/// The waits and nops that end a range of statements.
pub fn fillers_in(
    function: &Function,
    Range { start, end: at }: Range<usize>,
) -> Vec<&Instruction> {
    let count =
        (start..at).rev().take_while(|&before| op::is_filler(function.instruction(before))).count();
    (at - count..at).map(|before| function.instruction(before)).collect()
}

pub fn name(function: &Function, at: usize) -> &'static str {
    let opcode = function.instruction(at).opcode();
    match function.language {
        Language::Assembly if opcode.class().contains(Class::VOPD) => "the VOPD pair",
        Language::Assembly => opcode.mnemonic().unwrap_or(opcode.name()),
        Language::Mir => opcode.name(),
    }
}

fn situation(demand: &Demand, at: usize, function: &Function) -> String {
    let consumer = name(function, at);
    let Some(producer) = demand.producer.map(|producer| producer as usize) else {
        return match demand.link {
            Link::Told(words) => format!("{consumer} {words}"),
            _ => consumer.to_owned(),
        };
    };
    let origin = function.statements[producer].origin;
    let elsewhere =
        if origin.file == function.statements[at].origin.file { "" } else { " of another file" };
    let (producer, line) =
        (name(function, producer), format!("on line {}{elsewhere}", origin.line + 1));
    match demand.link {
        Link::Register { register, producer_writes, consumer_writes } => {
            let (uses, used) = (
                if consumer_writes { "overwrites" } else { "reads" },
                if producer_writes { "writes" } else { "reads" },
            );
            let register = function.language.spell(register);
            format!("{consumer} {uses} {register}, which {producer} {used} {line}")
        }
        Link::Order => format!("{consumer} follows {producer} {line}"),
        Link::Told(words) => format!("{consumer} {words} {producer} {line}"),
    }
}

pub fn plural(count: u8, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// A remedy in words. A count is the total with the `present` that are already there.
pub fn needed(remedy: Remedy, present: u8, target: Target) -> String {
    match remedy {
        Remedy::Wait(waits) => waits.describe(target),
        Remedy::Field(_, counter, count) => {
            format!("{} in its own field", Waits::of(counter, count).describe(target))
        }
        Remedy::ScalarMove => "a SALU or lgkmcnt(0) in between".to_owned(),
        Remedy::SelfMove(_) => "a VALU other than v_nop in between".to_owned(),
        Remedy::CopyVcc => "a write of all of VCC".to_owned(),
        Remedy::ScalarCacheWriteBack => "s_dcache_wb".to_owned(),
        Remedy::VectorNops(missing) => plural(present + missing, "VALU"),
        Remedy::WaitStates(missing) => plural(present + missing, "wait state"),
    }
}

/// What is there in place of a remedy, in words.
pub fn present(remedy: Remedy, present: u8, fillers: &[&Instruction], target: Target) -> String {
    let waits = match remedy {
        Remedy::Wait(waits) => waits,
        Remedy::VectorNops(_) | Remedy::WaitStates(_) => return present.to_string(),
        Remedy::Field(..) => return "a weaker one".to_owned(),
        _ => return "none".to_owned(),
    };
    let before = fillers
        .iter()
        .flat_map(|filler| filler.waits(target).iter())
        .filter(|&(counter, _)| waits.get(counter).is_some());
    let weaker = before.fold(Waits::default(), |all, (counter, count)| all.with(counter, count));
    if weaker.is_empty() { "no such wait".to_owned() } else { weaker.describe(target) }
}

fn shortfall(violation: &Violation, fillers: &[&Instruction], target: Target) -> String {
    let first = &violation.demands[0];
    // A count goes with one producer, and a wait covers them all.
    let remedy =
        if matches!(first.remedy, Remedy::Wait(_)) { violation.remedy } else { first.remedy };
    format!(
        "needs {}, has {}",
        needed(remedy, first.present, target),
        present(remedy, first.present, fillers, target)
    )
}
