//! Times the server, as an editor sees it.

use std::time::{Duration, Instant};

use amdgpu_test_client::{Client, full_capabilities};
use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::{Value, json};

use super::inputs::Shape;
use super::{Measure, Workload};

/// How many places are edited, and asked about.
const PLACES: usize = 40;

/// Lines that an editor shows at once.
const SCREEN: usize = 60;

fn position(line: usize, character: usize) -> Value {
    json!({ "line": line, "character": character })
}

struct Editor {
    client: Client,
    uri: String,
    measures: Vec<Measure>,
}

impl Editor {
    fn time<T>(&mut self, name: &str, action: impl FnOnce(&mut Client, &str) -> T) -> T {
        let start = Instant::now();
        let result = action(&mut self.client, &self.uri);
        self.record(name, start.elapsed());
        self.client.inbox.clear();
        result
    }

    fn record(&mut self, name: &str, time: Duration) {
        match self.measures.iter_mut().find(|measure| measure.name == name) {
            Some(measure) => measure.times.push(time),
            None => self.measures.push(Measure {
                name: name.into(),
                times: vec![time],
                ..Measure::default()
            }),
        }
    }

    /// Replaces `count` lines, and waits for the diagnostics.
    fn replace(&mut self, name: &str, line: usize, count: usize, text: &str) {
        let range = json!({ "start": position(line, 0), "end": position(line + count, 0) });
        self.time(name, |client, uri| {
            client.edit(uri, &[json!({ "range": range, "newText": text })]);
            client.diagnostics(uri)
        });
    }

    /// Makes an edit and takes it back, three times.
    fn toggle(&mut self, name: &str, line: usize, old: &str, new: &str) {
        let lines = |text: &str| text.matches('\n').count();
        for _ in 0..3 {
            self.replace(name, line, lines(old), new);
            self.replace(name, line, lines(new), old);
        }
    }

    fn ask_at(&mut self, line: usize, text: &str) {
        let at = position(line, text.find(',').unwrap_or(text.len() - 1).saturating_sub(1));
        let screen =
            json!({ "start": position(line.saturating_sub(SCREEN), 0), "end": position(line, 0) });
        let context = json!({ "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 });
        for method in [
            "hover",
            "completion",
            "signatureHelp",
            "definition",
            "references",
            "documentHighlight",
        ] {
            self.ask(method, json!({ "position": at, "context": context.clone().as_object().filter(|_| method == "references") }));
        }
        self.ask("codeAction", json!({ "range": { "start": at, "end": at }, "context": context }));
        self.ask("inlayHint", json!({ "range": screen }));
        self.ask("semanticTokens/range", json!({ "range": screen }));
    }

    fn ask(&mut self, method: &str, params: Value) {
        self.time(method, |client, uri| client.ask(method, uri, params));
    }

    fn type_in_a_burst(&mut self, line: usize, comment: &str) {
        self.time("100 keystrokes in a burst", |client, uri| {
            let keys = [comment, "\n"].concat();
            for (column, text) in
                std::iter::once((0, keys.as_str())).chain((0..99).map(|n| (comment.len() + n, "x")))
            {
                let at = position(line, column);
                client
                    .edit(uri, &[json!({ "range": { "start": at, "end": at }, "newText": text })]);
            }
            client.diagnostics(uri)
        });
    }

    /// The edits that reach furthest.
    fn make_hard_edits(&mut self, shape: Shape, lines: &[&str]) {
        let middle = lines.len() / 2;
        let find = |start: &str, from| {
            (from..lines.len()).find(|&line| lines[line].trim_start().starts_with(start))
        };
        self.toggle(
            "edit the first line",
            0,
            "",
            if shape.is_mir() { "# note\n" } else { "; note\n" },
        );
        if let Some(line) = find(".set base", 0) {
            self.toggle("edit a .set that all lines use", line, lines[line], ".set base, 2\n");
        }
        if let Some(line) = find(".macro tile", 0) {
            self.toggle("edit a macro that all kernels use", line + 1, "", "  s_nop 0\n");
        }
        if let Some(line) = find(".Lloop", middle).or(find("bb.1", middle)) {
            let at = position(line, lines[line].len() - 3);
            self.ask("rename", json!({ "position": at, "newName": if shape.is_mir() { "bb.9" } else { "renamed" } }));
            self.toggle("edit a loop head", line + 1, "", lines[line + 1]);
            if !shape.is_mir() {
                self.toggle("edit a label", line, lines[line], ".Lrenamed:\n");
                self.toggle("open a block comment", line, "", "/*\n");
            }
            let is_plain = |text: &&&str| text.contains("v_") || text.contains("V_");
            let paste: String = lines[line..]
                .iter()
                .take(200)
                .filter(is_plain)
                .cycle()
                .take(10_000)
                .copied()
                .collect();
            self.toggle("paste 10,000 lines", line + 1, "", &paste);
        }
        self.type_in_a_burst(middle, "    ; ");
    }
}

impl Workload {
    pub fn time_server(&self, seed: u64) -> Result<Vec<Measure>> {
        let text = std::fs::read_to_string(&self.file)?;
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let options = json!({ "defaultTarget": "gfx942:xnack-" });
        let params =
            json!({ "capabilities": full_capabilities(), "initializationOptions": options });
        let client = Client::spawn_program(&self.program).initialize(params);
        let uri = format!("untitled:bench.{}", if self.shape.is_mir() { "mir" } else { "s" });
        let mut editor = Editor { client, uri, measures: Vec::new() };
        editor.time("open", |client, uri| client.open(uri, &text));

        // Deleting a wait makes an error appear. Where there are none, any instruction will do.
        let starting = |start: &str| {
            let matches =
                |&line: &usize| lines[line].trim_start().to_lowercase().starts_with(start);
            Some((0..lines.len() - 1).filter(matches).collect::<Vec<_>>())
                .filter(|found| found.len() > 4)
        };
        let places = ["s_wait", "tile", "global_store"]
            .into_iter()
            .find_map(starting)
            .context("nothing to edit")?;
        let mut random = Rng::with_seed(seed);
        for line in (0..PLACES).filter_map(|_| random.choice(&places).copied()) {
            editor.replace("edit", line, 1, "");
            editor.ask_at(line, lines[line + 1]);
            editor.replace("edit", line, 0, lines[line]);
        }
        editor.measures[1].bytes = editor.client.memory("VmHWM");
        for method in ["documentSymbol", "foldingRange", "codeLens", "semanticTokens/full"] {
            editor.ask(method, json!({}));
        }
        editor.time("workspace/symbol", |client, _| {
            client.request("workspace/symbol", json!({ "query": "kernel1" }))
        });
        editor.make_hard_edits(self.shape, &lines);
        if let Some(last) = editor.measures.last_mut() {
            last.bytes = editor.client.memory("VmHWM");
        }
        Ok(editor.measures)
    }
}
