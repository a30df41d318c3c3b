use std::io;
use std::path::Path;

use amdgpu_check::{Input, Session, Settings, Snapshot};
use amdgpu_isa::WaveSize;
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, Language, Severity};
use itertools::Itertools;

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Text> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Takes a target and flags, as in `gfx1100 --wave-size 64 --strict`.
fn with_input<T>(options: &str, text: &str, run: impl FnOnce(Input) -> T) -> T {
    let target = options.split_whitespace().find(|word| word.starts_with("gfx")).unwrap();
    let settings = Settings {
        target: Some(target.parse().unwrap()),
        wave_size: options.contains("--wave-size 64").then_some(WaveSize::Wave64),
        strict: options.contains("--strict").then_some(true),
        ..Settings::default()
    };
    let language = if text.starts_with("---") { Language::Mir } else { Language::Assembly };
    run(Input {
        text: &Text::from(text),
        language,
        path: None,
        settings: &settings,
        files: &NoFiles,
    })
}

pub fn check_in(session: &mut Session, options: &str, text: &str) -> Snapshot {
    with_input(options, text, |input| session.check(input, &Cancel::default()).unwrap())
}

pub fn check(options: &str, text: &str) -> Snapshot {
    check_in(&mut Session::default(), options, text)
}

pub fn fixed(options: &str, text: &str) -> String {
    let fixed = with_input(options, text, |input| {
        Session::default().fix_all(input, &|_, _| true, &Cancel::default()).unwrap()
    });
    fixed.snapshot.lowered.files[0].text.to_string()
}

/// Each line that ends in `; <- error CODE` or `; <- warning CODE` must draw just that, and no other line anything.
#[track_caller]
pub fn assert_marked(options: &str, text: &str) {
    let marked = (0..)
        .zip(text.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("; <- ")?.1.to_owned())));
    let snapshot = check(options, text);
    let found = snapshot.diagnostics.iter().map(|diagnostic| {
        let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        (diagnostic.at.line, format!("{severity} {}", diagnostic.rule.code))
    });
    assert_eq!(found.collect_vec(), marked.collect_vec(), "{options}\n{text}");
}

/// The marked lines are reported with `--strict` alone, as LLVM's rule.
#[track_caller]
pub fn assert_strict_only(target: &str, text: &str) {
    assert_marked(target, &text.replace("; <- ", "; "));
    assert_marked(&format!("{target} --strict"), text);
    let snapshot = check(&format!("{target} --strict"), text);
    assert!(
        snapshot.diagnostics.iter().all(|diagnostic| diagnostic.message.contains("LLVM's rule"))
    );
}
