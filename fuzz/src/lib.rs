//! What each fuzz target does with its input. A panic is a bug in the product.

mod edits;

use std::io;
use std::path::Path;

use amdgpu_check::{Input, REWRITES, Session, Settings, Snapshot, Speller};
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, FileId, Language};
use amdgpu_resources::Summary;
pub use edits::edits;

pub fn assembly(text: &str) {
    exercise(text, Language::Assembly);
}

pub fn mir(text: &str) {
    exercise(text, Language::Mir);
}

/// What follows a form feed is the text of every include.
pub fn macros(text: &str) {
    let (text, included) = text.split_once('\x0c').unwrap_or((text, ""));
    let (text, files, settings) = (text.into(), OneFile(Some(included.into())), settings());
    let input = input(&text, Language::Assembly, &settings, &files);
    assert_sound(&Session::default().expand(input, &Cancel::default()).unwrap().0);
    fix(&mut Session::default(), input);
}

/// Checks, measures, rewrites and fixes.
fn exercise(text: &str, language: Language) {
    let (text, settings, cancel) = (text.into(), settings(), Cancel::default());
    let (mut session, input) =
        (Session::default(), input(&text, language, &settings, &OneFile(None)));
    let snapshot = session.check(input, &cancel).unwrap();
    assert_sound(&snapshot);
    let speller = Speller::new(&snapshot, vec![FileId::ROOT]);
    for (index, function) in snapshot.functions().iter().enumerate() {
        Summary::of(function);
        let all = 0..function.statements.len();
        let offered = REWRITES.iter().filter(|rewrite| (rewrite.applies)(function, all.clone()));
        for rewrite in offered {
            if let Some(fix) = (rewrite.plan)(function, all.clone(), &snapshot.selection, &cancel) {
                speller.rewrite(index, &fix);
            }
        }
    }
    fix(&mut session, input);
}

fn fix(session: &mut Session, input: Input) {
    assert_sound(&session.fix_all(input, &|_, _| true, &Cancel::default()).unwrap().snapshot);
}

/// No analysis has crashed, and each diagnostic is on a line that exists.
fn assert_sound(snapshot: &Snapshot) {
    for diagnostic in &snapshot.diagnostics {
        assert!(!diagnostic.message.starts_with("a bug in"), "{}", diagnostic.message);
        let (at, text) = (diagnostic.at, &snapshot.file(diagnostic.at.file).text);
        assert!((at.line as usize) < text.len_lines(), "{diagnostic:?}");
    }
}

fn settings() -> Settings {
    let families = ["syntax", "coverage", "hazard", "wait", "vopd", "resource", "perf"];
    Settings {
        default_target: "gfx942".parse().ok(),
        select: families.map(String::from).into(),
        ..Settings::default()
    }
}

fn input<'a>(
    text: &'a Text,
    language: Language,
    settings: &'a Settings,
    files: &'a OneFile,
) -> Input<'a> {
    Input { text, language, path: None, settings, files }
}

/// A disk on which every path holds the same text, or none does.
struct OneFile(Option<Text>);

impl Files for OneFile {
    fn read(&self, _: &Path) -> io::Result<Text> {
        self.0.clone().ok_or(io::ErrorKind::NotFound.into())
    }
}
