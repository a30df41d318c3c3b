//! Compares what a function declares with what it uses.

use amdgpu_isa::{Bank, Class, Feature, Kind, Register};
use amdgpu_program::{
    Access, Declared, Edit, Finding, Fix, Function, Generations, Marks, Origin, Program, Rule,
    Safety, Selection, Severity,
};

use crate::limits::Limits;
use crate::liveness::Pieces;
use crate::occupancy::Demand;
use crate::rules::{self, rules};
use crate::{Counts, Pressure};

/// The liveness of a function with fewer statements is quick to find again as a whole.
const SMALL_FUNCTION: usize = 4000;

#[derive(Default)]
pub struct Checker {
    /// The peak and its statement, by a function's fingerprint.
    peaks: Generations<(Counts, Option<usize>)>,
    /// The registers that it names.
    used: Generations<Counts>,
    pieces: Pieces,
}

impl Checker {
    /// The findings of each function.
    pub fn check(&mut self, program: &Program, selection: &Selection) -> Vec<Vec<Finding>> {
        if !rules().any(|rule| selection.includes(rule)) {
            return Vec::new();
        }
        let mut check = |function: &Function| {
            let (limits, statements) = (Limits::of(function), &function.statements);
            let peak = || {
                let is_long = statements.len() > SMALL_FUNCTION;
                let mut find = || {
                    let pressure = if is_long {
                        self.pieces.pressure(function)
                    } else {
                        Pressure::of(function)
                    };
                    (pressure.peak, pressure.peak_at)
                };
                // A long function that has none yet has just been edited.
                match is_long && !statements.has_fingerprint() {
                    true => find(),
                    false => *self.peaks.get(function.fingerprint(), statements.len(), find),
                }
            };
            let used = || {
                *self
                    .used
                    .get(statements.fingerprint(), statements.len(), || Counts::used_by(function))
            };
            let mut findings =
                Kernel::new(function, limits, used).map_or(Vec::new(), |kernel| kernel.findings());
            findings.extend(too_much_lds(function, &limits));
            findings.extend(unmet_occupancy(function, &limits, peak));
            findings.retain(|finding| selection.includes(finding.rule));
            findings
        };
        let findings = program.functions.iter().map(&mut check).collect();
        self.peaks.end_round();
        self.used.end_round();
        self.pieces.end_round();
        findings
    }
}

fn too_much_lds(function: &Function, limits: &Limits) -> Option<Finding> {
    let lds = function.resources.lds_bytes.filter(|lds| lds.value > limits.addressable_lds)?;
    let (processor, most) = (function.target.processor.name(), limits.addressable_lds);
    let message = format!(
        "{} bytes of LDS, but a workgroup on {processor} can have at most {most}",
        lds.value
    );
    Some(Finding::new(&rules::TOO_MUCH_LDS, lds.origin, message))
}

fn unmet_occupancy(
    function: &Function,
    limits: &Limits,
    peak: impl FnOnce() -> (Counts, Option<usize>),
) -> Option<Finding> {
    let stated = function.resources.occupancy.filter(|_| !function.virtual_registers.is_empty())?;
    // LLVM's scheduler leaves the special SGPRs out of its figure.
    let occupancy =
        |registers| Demand::without_special_sgprs(function, registers).occupancy(limits);
    if stated.value >= occupancy(Counts::default()).waves {
        return None;
    }
    let (peak, at) = peak();
    let occupancy = occupancy(peak);
    let at = at.filter(|_| occupancy.waves < stated.value)?;
    let message =
        format!("occupancy {} is stated, but the live registers allow {occupancy}", stated.value);
    let title = format!("Change occupancy to {}", occupancy.waves);
    let fix = Fix {
        title: Some(title),
        safety: Safety::Suggested,
        edits: vec![set(stated, occupancy.waves)],
    };
    let finding = Finding::new(&rules::UNMET_OCCUPANCY, stated.origin, message);
    Some(
        finding
            .with_related(function.statements[at].origin, "the most vector registers are live here")
            .with_fix(fix),
    )
}

fn set(declared: Declared, value: u32) -> Edit {
    Edit::Text { at: declared.origin, text: value.to_string() }
}

/// A function with a kernel descriptor.
struct Kernel<'a> {
    function: &'a Function,
    limits: Limits,
    used: Counts,
    declared: Demand,
}

impl<'a> Kernel<'a> {
    fn new(function: &'a Function, limits: Limits, used: impl FnOnce() -> Counts) -> Option<Self> {
        function.resources.next_free_vgpr.or(function.resources.next_free_sgpr)?;
        let used = used();
        Some(Self { function, limits, used, declared: Demand::of(function, used) })
    }

    fn findings(&self) -> Vec<Finding> {
        let vgprs = self.undeclared_vgpr().or_else(|| self.beyond_accum_offset());
        let undeclared: Vec<_> = vgprs.into_iter().chain(self.undeclared_sgpr()).collect();
        match undeclared.is_empty() {
            true => self.unused_registers().into_iter().collect(),
            false => undeclared,
        }
    }

    fn accum_offset(&self) -> Option<Declared> {
        self.function
            .resources
            .accum_offset
            .filter(|_| self.function.target.has(Feature::Gfx90aInsts))
    }

    /// Sits on the first use of the highest register of a bank.
    fn at_highest(
        &self,
        rule: &'static Rule,
        bank: Bank,
        declared: Declared,
        rest: &str,
    ) -> Option<Finding> {
        let highest = Register::new(bank, self.used.of(bank).checked_sub(1)?, 1)?;
        let mut statements = self.function.statements.iter();
        let user = statements.find(|statement| {
            statement.instruction.registers(Access::all()).any(|r| r.overlaps(highest))
        })?;
        Some(
            Finding::new(rule, user.origin, format!("{highest} is {rest}"))
                .with_related(declared.origin, "declared here"),
        )
    }

    /// Makes room for all VGPRs and AGPRs. `tight` also gives up what is not needed.
    fn vector_fix(&self, tight: bool) -> Option<Fix> {
        let next_free = self.function.resources.next_free_vgpr?;
        let least_offset = self.used.vgprs.max(1).next_multiple_of(4);
        let offset = self
            .accum_offset()
            .map(|old| (old, if tight { least_offset } else { old.value.max(least_offset) }));
        let needed = match offset {
            Some((_, offset)) if self.used.agprs > 0 => offset.saturating_add(self.used.agprs),
            _ => self.used.vector(self.function.target).max(1),
        };
        let total = if tight { needed } else { needed.max(next_free.value) };
        let changes = [("next_free_vgpr", Some((next_free, total))), ("accum_offset", offset)];
        let changes = changes.into_iter().filter_map(|(name, change)| Some((name, change?)));
        (total <= self.limits.addressable_vgprs()).then(|| fix(changes, tight))
    }

    fn undeclared_vgpr(&self) -> Option<Finding> {
        let declared = self.function.resources.next_free_vgpr?;
        let first_agpr = self.accum_offset().map_or(0, |offset| offset.value);
        let agpr_end =
            if self.used.agprs > 0 { first_agpr.saturating_add(self.used.agprs) } else { 0 };
        let (end, bank) = (self.used.vgprs, Bank::Vgpr).max((agpr_end, Bank::Agpr));
        if end <= declared.value {
            return None;
        }
        let granule = self.limits.vgpr_granule;
        let allocated = declared.value.max(1).next_multiple_of(granule);
        let start = if bank == Bank::Agpr && first_agpr > 0 {
            format!(", with AGPRs from {first_agpr}")
        } else {
            String::new()
        };
        let rest = format!(
            "beyond the {} vector registers that the kernel declares{start}",
            declared.value
        );
        let finding = self.at_highest(&rules::UNDECLARED_VGPR, bank, declared, &rest)?;
        let excuse = (end <= allocated).then(|| format!("they are rounded up to {allocated}"));
        Some(Finding {
            fixes: self.vector_fix(false).into_iter().collect(),
            ..excused(finding, excuse)
        })
    }

    fn beyond_accum_offset(&self) -> Option<Finding> {
        let offset = self.accum_offset().filter(|offset| self.used.vgprs > offset.value)?;
        let rest =
            format!("among the AGPRs, which the kernel declares to start at {}", offset.value);
        let mut finding =
            self.at_highest(&rules::BEYOND_ACCUM_OFFSET, Bank::Vgpr, offset, &rest)?;
        if self.used.agprs == 0 {
            finding.severity = Severity::Warning;
        }
        Some(Finding { fixes: self.vector_fix(false).into_iter().collect(), ..finding })
    }

    fn undeclared_sgpr(&self) -> Option<Finding> {
        let declared =
            self.function.resources.next_free_sgpr.filter(|next| self.used.sgprs > next.value)?;
        let rest = format!("beyond the {} SGPRs that the kernel declares", declared.value);
        let finding = self.at_highest(&rules::UNDECLARED_SGPR, Bank::Sgpr, declared, &rest)?;
        let excuse = match self.limits.allocated_sgprs(self.declared.all_sgprs()) {
            None => Some("this processor gives every wave all of them".to_owned()),
            Some(allocated) => {
                let usable = allocated - self.declared.special_sgprs;
                (self.used.sgprs <= usable).then(|| format!("they are rounded up to {usable}"))
            }
        };
        Some(
            excused(finding, excuse)
                .with_fix(fix([("next_free_sgpr", (declared, self.used.sgprs))], false)),
        )
    }

    fn unused_registers(&self) -> Option<Finding> {
        let (resources, limits) = (&self.function.resources, &self.limits);
        let waves = self.declared.waves(limits);
        let needed = Demand {
            vgprs: self.used.vector(self.function.target),
            sgprs: self.used.sgprs,
            ..self.declared.clone()
        };
        let better = needed.waves(limits);
        if better <= waves || self.hides_registers() {
            return None;
        }
        let (origin, what, fix): (Origin, _, _) = if limits.waves_with_vgprs(self.declared.vgprs)
            == waves
        {
            let is_deliberate = self.declared.vgprs == limits.vgprs_for(waves + 1) + 1;
            let declared = resources.next_free_vgpr.filter(|_| !is_deliberate)?;
            (
                declared.origin,
                format!("{} VGPRs are declared and {} used", declared.value, needed.vgprs),
                self.vector_fix(true)?,
            )
        } else {
            let declared = resources.next_free_sgpr?;
            let what = format!("{} SGPRs are declared and {} used", declared.value, needed.sgprs);
            (declared.origin, what, fix([("next_free_sgpr", (declared, needed.sgprs))], true))
        };
        let message = format!("{what}, which lowers occupancy from {better} to {waves}");
        Some(Finding::new(&rules::UNUSED_REGISTERS, origin, message).with_fix(fix))
    }

    /// Whether it may use registers that its text does not name.
    fn hides_registers(&self) -> bool {
        let statements = &self.function.statements;
        statements.is_empty()
            || statements.iter().any(|statement| {
                let instruction = &statement.instruction;
                let leaves = instruction.is(Class::CALL | Class::INDIRECT_BRANCH)
                    || instruction.kind() == Kind::SetPc;
                statement.marks.intersects(Marks::AFTER_GAP | Marks::AFTER_ASMSTART)
                    || leaves && !statement.marks.contains(Marks::RESOLVED)
                    || matches!(
                        instruction.kind(),
                        Kind::GprIndexOn
                            | Kind::ScalarMoveRelative
                            | Kind::VectorMoveRelative { .. }
                    )
            })
    }
}

/// Lowers a finding to a warning if there is a reason why the code works all the same.
fn excused(mut finding: Finding, excuse: Option<String>) -> Finding {
    if let Some(excuse) = excuse {
        finding.severity = Severity::Warning;
        finding.message += &format!("; it works only because {excuse}");
    }
    finding
}

/// Declaring less may undo a choice that was made on purpose, so it is only suggested.
fn fix<'a>(
    changes: impl IntoIterator<Item = (&'a str, (Declared, u32))>,
    declares_less: bool,
) -> Fix {
    let changes = changes.into_iter().filter(|(_, (old, new))| old.value != *new);
    let (titles, edits): (Vec<_>, _) = changes
        .map(|(name, (old, new))| (format!(".amdhsa_{name} to {new}"), set(old, new)))
        .unzip();
    let safety = if declares_less { Safety::Suggested } else { Safety::Safe };
    Fix { title: Some(format!("Change {}", titles.join(" and "))), safety, edits }
}
