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
use crate::text::Text;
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

        let mut old = std::mem::take(&mut self.kept);
        let kept = |head: Head| {
            let kept = old.remove(&head.start()).filter(|it| it.fits(&head.section, head.target));
            (head, kept)
        };
        let heads = Vec::from_iter(heads.into_iter().map(kept));
        drop(old);
        let (mut wanted, mut count) = (Vec::new(), 0);
        for (Head { section, target, .. }, _) in heads.iter().filter(|(_, kept)| kept.is_none()) {
            for body in &section.body {
                self.lines.all().without_meaning(body.clone(), *target, &mut wanted);
                count += body.len();
            }
        }
        self.lines.lower(text, &wanted, cancel)?;

        let build = |(head, kept): (Head, _)| {
            let (start, mut findings) = (head.start(), Vec::new());
            cancel.check()?;
            let (code, kept) = head.code(kept, self.lines.all(), &mut findings);
            Ok((head.with_code(code), findings, kept.map(|kept| (start, kept))))
        };
        let mut bodies = Vec::new();
        lowered.program.functions.reserve(heads.len());
        for built in passes::map(count, heads, build) {
            let (function, findings, kept) = built?;
            lowered.program.functions.push(function);
            lowered.findings.extend(findings);
            bodies.extend(kept);
        }
        self.kept = bodies.into_iter().collect();
        lowered.findings.sort_by_key(|finding| finding.at);
        Ok(lowered)
    }
}

impl Head {
    fn start(&self) -> usize {
        self.section.body[0].start
    }

    fn code(
        &self,
        kept: Option<Kept>,
        lines: &Pages,
        findings: &mut Vec<Finding>,
    ) -> (Code, Option<Kept>) {
        if let Some(kept) = kept {
            return (kept.code(self.start()), Some(kept));
        }
        let code = Code::read(lines, &self.section, self.target, findings);
        let can_keep =
            self.section.body.len() == 1 && findings.is_empty() && !code.statements.is_empty();
        let kept = can_keep.then(|| Kept::new(code.clone(), &self.section, self.target));
        (code, kept)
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
