//! Checks and fixes a snippet of assembly or MIR.

use std::io;
use std::path::Path;

use amdgpu_check::{Input, REWRITES, Session, Settings, Snapshot, Speller, text};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, FileId, Function, Language};

use crate::symbolic::difference;

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Text> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// A target, and the codes that are selected.
#[derive(Clone, Copy)]
pub struct Setup<'a>(pub &'a str, pub &'a str);

/// Drops blank lines at the ends, and each line's indentation.
pub fn tidy(code: &str) -> String {
    code.trim().lines().flat_map(|line| [line.trim(), "\n"]).collect()
}

/// A MIR kernel of one block.
pub fn mir(body: &str) -> String {
    let lines: String = tidy(body).lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "---\nname: f\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n{lines}...\n"
    )
}

fn normal(code: &str) -> String {
    if code.starts_with("---") { code.to_owned() } else { tidy(code) }
}

impl Setup<'_> {
    fn with_input<T>(self, code: &str, work: impl FnOnce(Input) -> T) -> T {
        let (target, wave64) =
            self.0.strip_suffix("-wave64").map_or((self.0, false), |name| (name, true));
        let settings = Settings {
            target: Some(target.parse().unwrap()),
            wave_size: wave64.then_some(amdgpu_isa::WaveSize::Wave64),
            select: self.1.split(',').map(str::to_owned).collect(),
            strict: Some(true),
            ..Settings::default()
        };
        let language = if code.starts_with("---") { Language::Mir } else { Language::Assembly };
        let text = Text::from(normal(code));
        work(Input { text: &text, language, path: None, settings: &settings, files: &NoFiles })
    }

    pub fn check(self, code: &str) -> Snapshot {
        self.with_input(code, |input| Session::default().check(input, &Cancel::default()).unwrap())
    }

    pub fn function(self, code: &str) -> Function {
        let snapshot = Setup(self.0, "syntax").check(code);
        assert!(snapshot.diagnostics.is_empty(), "{}\n{code}", snapshot.diagnostics[0].message);
        snapshot.functions()[0].clone()
    }

    /// Each as `LINE CODE: MESSAGE`.
    pub fn findings(self, code: &str) -> Vec<String> {
        self.function(code);
        let found = self.check(code).diagnostics.into_iter();
        found.map(|one| format!("{} {}: {}", one.at.line + 1, one.rule.code, one.message)).collect()
    }

    pub fn problems(self, code: &str) -> Vec<String> {
        Setup(self.0, "syntax,hazard,wait,vopd").findings(code)
    }

    /// The text after all safe fixes.
    pub fn fix_all(self, code: &str) -> String {
        let fix =
            |input: Input| Session::default().fix_all(input, &|_, _| true, &Cancel::default());
        self.with_input(code, fix).unwrap().snapshot.file(FileId::ROOT).text.to_string()
    }

    /// The same, having required that they keep the meaning and add no problem.
    pub fn fixed(self, code: &str) -> String {
        let fixed = self.fix_all(code);
        self.assert_sound(code, &fixed);
        fixed
    }

    pub fn assert_sound(self, before: &str, after: &str) {
        let (old, new) = (self.problems(before), self.problems(after));
        assert!(new.len() <= old.len(), "{new:?} in\n{after}\nfrom\n{before}");
        assert_eq!(after.matches("; a remark").count(), before.matches("; a remark").count());
        let change = difference(&self.function(before), &self.function(after));
        assert_eq!(change, None, "in\n{after}\nfrom\n{before}");
    }

    #[track_caller]
    pub fn assert_fix(self, before: &str, after: &str) {
        assert_eq!(self.fixed(before), normal(after));
    }

    #[track_caller]
    pub fn assert_silent(self, code: &str) {
        assert_eq!(self.findings(code), [""; 0], "in\n{code}");
    }

    /// The title and result of each fix of the first finding.
    pub fn quick_fixes(self, code: &str) -> Vec<(String, String)> {
        let snapshot = self.check(code);
        let actions = Speller::new(&snapshot, vec![FileId::ROOT]).actions(&snapshot.diagnostics[0]);
        let apply = |edits| text::apply(&snapshot.file(FileId::ROOT).text, edits).to_string();
        actions.iter().map(|action| (action.title.clone(), apply(&action.edits))).collect()
    }

    /// The text after the rewrite whose title starts so, if it is offered for these statements and has a result.
    pub fn rewritten(
        self,
        code: &str,
        title: &str,
        statements: std::ops::Range<usize>,
    ) -> Option<String> {
        let snapshot = self.check(code);
        let function = &snapshot.functions()[0];
        let rewrite = REWRITES.iter().find(|rewrite| rewrite.title.starts_with(title)).unwrap();
        (rewrite.applies)(function, statements.clone()).then_some(())?;
        let fix = (rewrite.plan)(function, statements, &snapshot.selection, &Cancel::default())?;
        let action = Speller::new(&snapshot, vec![FileId::ROOT]).rewrite(0, &fix).unwrap();
        let result = text::apply(&snapshot.file(FileId::ROOT).text, &action.edits).to_string();
        self.assert_sound(code, &result);
        Some(result)
    }
}
