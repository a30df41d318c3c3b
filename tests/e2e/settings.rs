//! Flags, `amdgpu-analyzer.toml`, comments and the path, and which of them wins.

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::kernels::{MISSING_WAIT, TARGET, WAIT, missing_wait};

const TOML: &str = "amdgpu-analyzer.toml";

/// It draws an error that names the generation that it was read for.
const PROBE: &str =
    ".if .amdgcn.gfx_generation_number == 9\n.error \"gfx9\"\n.else\n.error \"later\"\n.endif\n";

fn is_gfx9(files: &[(&str, &str)], arguments: &str) -> bool {
    let found = Folder::new(files)
        .run(&format!("check --format json --select syntax {arguments}"))
        .findings();
    assert_eq!(found.len(), 1, "{found:?}");
    found[0]["message"].as_str().unwrap().contains("gfx9")
}

#[test]
fn each_source_of_the_target_beats_the_next() {
    let comment = format!("; amdgpu-analyzer: target=gfx1100\n{TARGET}{PROBE}");
    let directive = format!("{TARGET}{PROBE}");
    let (forced, default) = ((TOML, "target = 'gfx900'"), (TOML, "default-target = 'gfx1100'"));
    assert!(!is_gfx9(&[forced, ("k.s", PROBE)], "k.s --target gfx1200"));
    assert!(is_gfx9(&[forced, ("k.s", &comment)], "k.s"));
    assert!(!is_gfx9(&[("k.s", &comment)], "k.s"));
    assert!(is_gfx9(&[default, ("k.s", &directive)], "k.s"));
    assert!(!is_gfx9(&[default, ("gfx90a/k.s", PROBE)], "gfx90a/k.s"));
    assert!(is_gfx9(&[("gfx1100/conv_gfx90a_fp16.s", PROBE)], "."));
}

#[test]
fn a_guessed_target_is_a_note_and_a_missing_one_a_warning() {
    let folder = Folder::new(&[("gfx942/k.s", "s_endpgm\n"), ("k.s", "s_endpgm\n")]);
    assert_eq!(folder.check("gfx942"), ["gfx942/k.s:1 coverage/assumed-target"]);
    assert_eq!(folder.run("check gfx942").status, 0);
    assert_eq!(folder.check("k.s --select hazard"), ["k.s:1 coverage/no-target"]);
}

#[test]
fn the_nearest_file_gives_settings_by_glob() {
    let toml = "default-target = 'gfx942:xnack-'\ninclude-paths = ['lib']\ndefsym = { ON = 1 }\n\
        [[overrides]]\nfiles = ['old', '*.asm']\nseverity = { wait = 'warning' }\n\
        [[overrides]]\nfiles = ['src/old/*.asm']\nignore = ['wait']\n";
    let source = ".if ON\n.include \"empty.inc\"\n.endif\n".to_owned() + MISSING_WAIT;
    let names = ["src/a.s", "src/b.asm", "src/old/c.s", "src/old/d.asm"];
    let folder = Folder::new(&[(TOML, toml), ("lib/empty.inc", "")]);
    names.iter().for_each(|name| folder.write(name, &source));
    let found = folder.run("check src --format json").findings();
    assert_eq!(
        json!(found.iter().map(|found| &found["severity"]).collect::<Vec<_>>()),
        json!(["error", "warning", "warning"])
    );
    assert_eq!(folder.check("src/old/d.asm --select wait").len(), 1);
}

#[test]
fn a_wrong_setting_stops_the_check_and_is_named() {
    let cases = [
        ("targte = 'gfx942'", "targte"),
        ("target = 'gfx9999'", "gfx9999"),
        ("wave-size = 16", "32 or 64"),
        ("ignore = ['hazrd']", "did you mean `hazard`"),
        ("[[overrides]]\nstrict = true", "needs `files`"),
        ("[[overrides]]\nfiles = ['[']", "glob"),
        ("\nstrict = ", "line 2"),
    ];
    for (toml, cause) in cases {
        let output = Folder::new(&[(TOML, toml), ("a.s", TARGET), ("b.s", TARGET)]).run("check .");
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:?}");
        assert_eq!(output.stderr.matches(TOML).count(), 1, "{output:?}");
    }
}

#[test]
fn the_schema_lists_exactly_the_settings() {
    let schema: Value =
        serde_json::from_str(include_str!("../../schemas/amdgpu-analyzer.schema.json")).unwrap();
    let read = |settings| serde_json::from_value::<amdgpu_check::Settings>(settings);
    let refusal = read(json!({ "?": 0 })).unwrap_err().to_string();
    let mut known: Vec<_> = refusal.split('`').skip(3).step_by(2).collect();
    known.sort_unstable();
    let definitions = schema["definitions"].as_object().unwrap();
    assert_eq!(itertools::sorted(definitions.keys()).collect::<Vec<_>>(), known);
    for (name, definition) in definitions {
        let overrides = &schema["properties"]["overrides"]["items"];
        assert!([&schema, overrides].iter().all(|table| table["properties"].get(name).is_some()));
        assert_ne!(read(json!({ name: definition["examples"][0] })).unwrap(), Default::default());
    }
}

#[test]
fn comments_silence_a_line_or_a_region() {
    let check = |text: String| Folder::new(&[("k.s", &text)]).check("k.s");
    let around = |before: &str, after: &str| {
        missing_wait()
            .replace("  v_add_f32 v3, v1, v1", &format!("{before}  v_add_f32 v3, v1, v1{after}"))
    };
    assert_eq!(check(around("", " ; amdgpu-analyzer: ignore wait -- the data is unused")), [""; 0]);
    assert_eq!(check(around("// amdgpu-analyzer: ignore wait\n", "")), [""; 0]);
    assert_eq!(check(around("/* amdgpu-analyzer: disable wait */\n\n", "")), [""; 0]);

    let closed = "; amdgpu-analyzer: disable wait\n; amdgpu-analyzer: enable wait\n";
    assert_eq!(
        check(around(closed, "")),
        ["k.s:4 coverage/unused-silencer".into(), format!("k.s:6 {WAIT}")]
    );
    assert_eq!(
        check(around("", " ; amdgpu-analyzer: ignore wait, hazard")),
        ["k.s:4 coverage/unused-silencer"]
    );
    assert_eq!(
        check(around("", " ; amdgpu-analyzer: ignore wiat")),
        [format!("k.s:4 {WAIT}"), "k.s:4 coverage/bad-comment".into()]
    );
}

#[test]
fn a_silencer_of_a_code_that_did_not_run_is_not_judged() {
    let text = missing_wait().replace("v3, v1, v1", "v3, v1, v1 ; amdgpu-analyzer: ignore wait");
    assert_eq!(Folder::new(&[("k.s", &text)]).check("k.s --ignore wait"), [""; 0]);
}
