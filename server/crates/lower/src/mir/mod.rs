//! Lowers LLVM MIR: `.mir` files from LLVM 12 on, and `-print-after` dumps.
//!
//! Each line is read once, alone. After an edit only the changed lines are read again, and only the functions
//! that hold them are put together again.

mod body;
mod code;
mod fact;
mod immediate;
mod instruction;
mod lines;
mod meaning;
mod memory;
mod older;
mod operand;
mod outline;
mod pages;
pub mod print;
mod problem;
mod register;
mod rules;
mod virtuals;

use amdgpu_isa::Target;
use amdgpu_program::{
    Cancel, Cancelled, Convention, Finding, Function, Language, Resources, passes,
};

use self::code::{Code, Kept, KeptBodies};
use self::lines::Lines;
use self::outline::{Outline, Section};
use self::pages::Pages;
pub use self::register::FLAGS;
pub use self::rules::rules;
use crate::settings::Settings;
use crate::text::{Change, Text};
use crate::{Files, Lowered, Options, SourceFile};

/// Lowers one document again and again, and redoes only what changed since the last text.
#[derive(Default)]
pub struct Frontend {
    lines: Lines,
    kept: KeptBodies,
}

/// A function, but for its body.
struct Head {
    section: Section,
    target: Target,
    convention: Convention,
    resources: Resources,
}

/// What is done about a function's body.
enum Plan {
    Read,
    ReadAndKeep,
    Reuse(Kept),
}

impl Frontend {
    pub fn lower(
        &mut self,
        text: &Text,
        options: &Options,
        _files: &dyn Files,
        cancel: &Cancel,
    ) -> Result<Lowered, Cancelled> {
        cancel.check()?;
        let changes = self.lines.update(text);
        self.kept = code::follow(std::mem::take(&mut self.kept), &changes);
        let file = SourceFile { path: options.path.clone(), text: text.clone() };
        let mut lowered = Lowered { files: vec![file], ..Lowered::default() };
        let heads = heads(self.lines.all(), options, &mut lowered);

        let (mut wanted, mut plans) = (Vec::new(), Vec::with_capacity(heads.len()));
        let mut old = std::mem::take(&mut self.kept);
        for head in &heads {
            let kept = old.remove(&head.start()).filter(|it| it.fits(&head.section, head.target));
            plans.push(kept.map_or_else(|| self.plan(head, &changes, &mut wanted), Plan::Reuse));
        }
        drop(old);
        self.lines.lower(text, &wanted, cancel)?;

        let unread = heads.iter().zip(&plans).filter(|(_, plan)| !matches!(plan, Plan::Reuse(_)));
        let count = unread.flat_map(|(head, _)| &head.section.body).map(|it| it.len()).sum();
        let build = |(head, plan): (Head, _)| {
            let (start, mut findings) = (head.start(), Vec::new());
            cancel.check()?;
            let (code, kept) = head.code(plan, self.lines.all(), &mut findings);
            Ok((head.with_code(code), findings, kept.map(|kept| (start, kept))))
        };
        let mut bodies = Vec::new();
        lowered.program.functions.reserve(heads.len());
        for built in passes::map(count, heads.into_iter().zip(plans), build) {
            let (function, findings, kept) = built?;
            lowered.program.functions.push(function);
            lowered.findings.extend(findings);
            bodies.extend(kept);
        }
        self.kept = bodies.into_iter().collect();
        lowered.findings.sort_by_key(|finding| finding.at);
        Ok(lowered)
    }

    /// For a body that must be read. Adds the lines that lack a meaning to `wanted`.
    fn plan(&self, head: &Head, changes: &[Change], wanted: &mut Vec<(usize, Target)>) -> Plan {
        let (known, mut is_edited) = (wanted.len(), false);
        for body in &head.section.body {
            let lines = self.lines.all().range(body.clone());
            let new = lines.filter(|(_, line)| line.needs_meaning(head.target));
            new.for_each(|(number, _)| wanted.push((number, head.target)));
            let next = changes.get(changes.partition_point(|it| it.new.end < body.start));
            is_edited |= next.is_some_and(|it| it.new.start <= body.end);
        }
        // The analyses will look at new code, and the next edit is likely to be in it too.
        match head.section.body[..] {
            [_] if !is_edited && wanted.len() == known => Plan::ReadAndKeep,
            _ => Plan::Read,
        }
    }
}

impl Head {
    fn start(&self) -> usize {
        self.section.body[0].start
    }

    fn code(&self, plan: Plan, lines: &Pages, findings: &mut Vec<Finding>) -> (Code, Option<Kept>) {
        let mut read = || Code::read(lines, &self.section, self.target, findings);
        let kept = match plan {
            Plan::Read => return (read(), None),
            Plan::Reuse(kept) => kept,
            Plan::ReadAndKeep => match read() {
                code if !findings.is_empty() || code.statements.is_empty() => return (code, None),
                code => Kept::new(code, &self.section, self.target),
            },
        };
        (kept.code(self.start()), Some(kept))
    }

    fn with_code(self, code: Code) -> Function {
        let Self { section, target, convention, resources } = self;
        let Code { statements, flow, virtual_registers, is_dumped_kernel } = code;
        Function {
            name: section.name.unwrap_or_default(),
            origin: section.origin,
            language: Language::Mir,
            target,
            convention: if is_dumped_kernel { Convention::Kernel } else { convention },
            resources,
            statements,
            flow,
            virtual_registers,
        }
    }
}

/// Also fills in what `lowered` says of the whole file.
fn heads(lines: &Pages, options: &Options, lowered: &mut Lowered) -> Vec<Head> {
    let mut outline = Outline::new(lines);
    lowered.run_families =
        outline.runs.iter().flat_map(|run| run.families.iter().copied()).collect();
    lowered.run_families.sort_unstable();
    lowered.run_families.dedup();
    let run = Settings::of_runs(&outline.runs, options);
    let (mut heads, mut first_target, mut skipped) = (Vec::new(), None, Vec::new());
    for section in std::mem::take(&mut outline.sections) {
        let attributes = outline.attributes(&section);
        let settings = attributes.settings.or(&run);
        let Some(found @ (target, _)) = settings.target(options) else {
            skipped.push((section.origin, settings.processor));
            continue;
        };
        first_target.get_or_insert(found);
        let is_graphics = outline.define(&section).is_some_and(|define| define.is_graphics);
        let resources = Resources {
            workgroup_size: attributes
                .workgroup_size
                .or(is_graphics.then_some(1..=target.wave_size.lanes())),
            workgroup_processor_mode: settings.workgroup_processor_mode,
            expert_scheduling: settings.expert_scheduling == Some(true),
            ..section.resources.clone()
        };
        heads.push(Head { convention: outline.convention(&section), section, target, resources });
    }
    if let Some((target, is_fallback)) = first_target.or_else(|| run.target(options)) {
        (lowered.target, lowered.target_is_fallback) = (Some(target), is_fallback);
    }
    // A file with no target at all is reported as a whole.
    skipped.retain(|(_, named)| named.is_some() || lowered.target.is_some());
    skipped.dedup_by(|(_, a), (_, b)| a.is_some() && a == b);
    lowered.findings.extend(skipped.into_iter().map(|(at, named)| {
        let cause = named.map_or("this function names no processor".to_owned(), |name| {
            format!("`{name}` is not a processor that LLVM 22 knows")
        });
        let message = format!("{cause}, so its code is not checked; give one with --target");
        Finding::new(&rules::UNKNOWN_PROCESSOR, at, message)
    }));
    heads
}
