//! Lowers LLVM MIR: `.mir` files from LLVM 12 on, and `-print-after` dumps.
//!
//! Each line is read once, alone. After an edit only the changed lines are read again, and one quick
//! pass over what is known of all lines puts the functions together.

mod body;
mod fact;
mod immediate;
mod instruction;
mod lines;
mod meaning;
mod memory;
mod older;
mod operand;
mod outline;
pub mod print;
mod problem;
mod register;
mod rules;
mod virtuals;

use amdgpu_isa::{Kind, Target};
use amdgpu_program::{
    Cancel, Cancelled, Convention, Finding, Function, Language, Resources, passes,
};
use ropey::Rope;

use self::body::Body;
use self::lines::{Line, Lines};
use self::outline::{Outline, Section};
pub use self::register::FLAGS;
pub use self::rules::rules;
use crate::settings::Settings;
use crate::{Files, Lowered, Options, SourceFile};

/// Lowers one document again and again, and redoes only what changed since the last text.
#[derive(Default)]
pub struct Frontend {
    lines: Lines,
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
        text: &Rope,
        options: &Options,
        _files: &dyn Files,
        cancel: &Cancel,
    ) -> Result<Lowered, Cancelled> {
        cancel.check()?;
        self.lines.update(text);
        let file = SourceFile { path: options.path.clone(), text: text.clone() };
        let mut lowered = Lowered { files: vec![file], ..Lowered::default() };
        let heads = heads(self.lines.all(), options, &mut lowered);

        let mut wanted = Vec::new();
        for &Head { ref section, target, .. } in &heads {
            let body = section.body.iter().cloned().flatten();
            let new = body.filter(|&number| self.lines.all()[number].needs_meaning(target));
            wanted.extend(new.map(|number| (number, target)));
        }
        self.lines.lower(text, &wanted, cancel)?;

        let lines = self.lines.all();
        let build = |head: Head| {
            let mut findings = Vec::new();
            cancel.check().map(|()| (head.with_body(lines, &mut findings), findings))
        };
        for built in passes::map(lines.len(), heads, build) {
            let (function, findings) = built?;
            lowered.program.functions.push(function);
            lowered.findings.extend(findings);
        }
        lowered.findings.sort_by_key(|finding| finding.at);
        Ok(lowered)
    }
}

impl Head {
    fn with_body(self, lines: &[Line], findings: &mut Vec<Finding>) -> Function {
        let Self { section, target, mut convention, resources } = self;
        let mut body = Body::read(lines, &section.body, findings);
        let flow = body.flow(section.is_dump, findings);
        let virtual_registers = virtuals::resolve(&mut body, &section, target, findings);
        let statements = body.statements;
        // A dump shows no calling convention, but only an entry point ends the program.
        let mut kinds = statements.iter().map(|statement| statement.instruction.opcode().kind());
        if section.is_dump && kinds.any(|kind| kind == Kind::EndProgram) {
            convention = Convention::Kernel;
        }
        Function {
            name: section.name.unwrap_or_default(),
            origin: section.origin,
            language: Language::Mir,
            target,
            convention,
            resources,
            statements: statements.into(),
            flow,
            virtual_registers,
        }
    }
}

/// Also fills in what `lowered` says of the whole file.
fn heads(lines: &[Line], options: &Options, lowered: &mut Lowered) -> Vec<Head> {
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
