//! Sequences of edits, after each of which the incremental result must equal a fresh one.

use amdgpu_check::{Session, Snapshot};
use amdgpu_lower::Text;
use amdgpu_program::{Cancel, Language};
use amdgpu_test_client::Client;
use serde_json::{Value, json};

use crate::{OneFile, assert_sound, input, settings};

const REQUESTS: [&str; 5] =
    ["hover", "completion", "signatureHelp", "definition", "documentHighlight"];

/// A script is a document, then edits, each after a form feed. An edit's first three characters are its line,
/// its column and how much it deletes, counted from `0`; the rest is inserted. A server, if given, gets them too.
pub fn edits(script: &str, mut server: Option<&mut Client>) {
    let mut parts = script.split('\x0c');
    let mut text = Text::from(parts.next().unwrap_or_default());
    let (language, uri) = match script.starts_with('#') {
        true => (Language::Mir, "untitled:fuzz.mir"),
        false => (Language::Assembly, "untitled:fuzz.s"),
    };
    let (mut session, settings) = (Session::default(), settings());
    let check = |session: &mut Session, text: &Text| {
        let input = input(text, language, &settings, &OneFile(None));
        described(&session.check(input, &Cancel::default()).unwrap())
    };
    check(&mut session, &text);
    // The server would read an include from the disk.
    let can_include = |text: &Text| text.to_string().to_lowercase().contains(".inc");
    if let Some(server) = server.as_mut().filter(|_| !can_include(&text)) {
        server.inbox.clear();
        server.open(uri, &text.to_string());
    } else {
        server = None;
    }
    for edit in parts {
        let mut characters = edit.chars();
        let mut number = || characters.next().map_or(0, |it| (it as usize).abs_diff('0' as usize));
        let start =
            (text.line_to_char(number() % text.len_lines()) + number()).min(text.len_chars());
        let end = (start + number()).min(text.len_chars());
        let range = json!({ "start": position(&text, start), "end": position(&text, end) });
        text.replace(start..end, characters.as_str());
        assert_eq!(check(&mut session, &text), check(&mut Session::default(), &text));
        server = server.filter(|_| !can_include(&text));
        if let Some(server) = &mut server {
            send(server, uri, range, characters.as_str());
        }
    }
}

fn send(server: &mut Client, uri: &str, range: Value, inserted: &str) {
    server.edit(uri, &[json!({ "range": range, "newText": inserted })]);
    let diagnostics = server.diagnostics(uri);
    assert!(!json!(diagnostics).to_string().contains("\"a bug in"), "{diagnostics:?}");
    for method in REQUESTS {
        server.ask(method, uri, json!({ "position": range["start"] }));
    }
    server.ask("codeAction", uri, json!({ "range": range, "context": { "diagnostics": [] } }));
    server.ask("inlayHint", uri, json!({ "range": range }));
    for method in ["semanticTokens/full", "documentSymbol", "foldingRange", "codeLens"] {
        server.ask(method, uri, json!({}));
    }
}

fn position(text: &Text, character: usize) -> Value {
    let line = text.char_to_line(character);
    let units = text.slice(text.line_to_char(line)..character).len_utf16_cu();
    json!({ "line": line, "character": units })
}

fn described(snapshot: &Snapshot) -> Vec<String> {
    assert_sound(snapshot);
    let diagnostics = snapshot.diagnostics.iter();
    diagnostics.map(|it| format!("{} {:?} {}", it.at.line, it.at.span, it.message)).collect()
}
