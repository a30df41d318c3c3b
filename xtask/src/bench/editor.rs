//! Times the server, as an editor sees it.

use std::process::Command;
use std::time::Duration;

use amdgpu_test_client::{Client, full_capabilities};
use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::{Value, json};

use super::goals::LARGE;
use super::inputs::Shape;
use super::{Measure, Workload};

/// What a user waits for after a keystroke.
pub const WHILE_TYPING: [&str; 6] =
    ["edit", "hover", "completion", "codeAction", "inlayHint", "semanticTokens/range"];

const SYMBOL: &str = "edit a .set that all lines use";
const MACRO: &str = "edit a macro that all kernels use";
const COMMENT: &str = "open a block comment";
const TARGET: &str = "change the target";
pub const FAR_REACHING: [&str; 4] = [SYMBOL, MACRO, COMMENT, TARGET];
/// The cold check that takes turns with them.
pub const CHECK_BETWEEN: &str = "check, between far-reaching edits";

/// How many places are edited, and asked about.
const PLACES: usize = 40;

/// How often the rarer actions are timed, and those that go through the whole file.
const ROUNDS: usize = 9;
const SLOW_ROUNDS: usize = 3;

/// Lines that an editor shows at once.
const SCREEN: usize = 60;

/// Longer than the pause after which the server looks for hints.
const PAUSE: Duration = Duration::from_millis(500);

fn position(line: usize, character: usize) -> Value {
    json!({ "line": line, "character": character })
}

struct Editor<'a> {
    client: Client,
    uri: String,
    shape: Shape,
    /// As the document was opened, with their ends. Every edit is taken back.
    lines: Vec<&'a str>,
    measures: Vec<Measure>,
    /// None for a file so large that the server would start to look for hints meanwhile.
    check: Option<Command>,
    checks: Measure,
}

impl Editor<'_> {
    fn time<T>(&mut self, name: &str, action: impl FnOnce(&mut Client, &str) -> T) -> T {
        self.client.exchange = None;
        let result = action(&mut self.client, &self.uri);
        let exchange = self.client.exchange.take().expect("every action sends a message");
        let time = exchange.end - exchange.start;
        match self.measures.iter_mut().find(|measure| measure.name == name) {
            Some(measure) => measure.times.push(time),
            None => self.measures.push(Measure::new(name, vec![time])),
        }
        self.client.inbox.clear();
        result
    }

    /// Shows the peak so far beside the latest kind of action.
    fn note_memory(&mut self) {
        if let Some(last) = self.measures.last_mut() {
            last.bytes = self.client.memory("VmHWM");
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

    /// Makes an edit and takes it back, several times. `@` stands for a number that differs each time.
    fn toggle(&mut self, name: &str, line: usize, old: &str, new: &str) {
        let lines = |text: &str| text.matches('\n').count();
        for round in 1..=ROUNDS {
            self.replace(name, line, lines(old), &new.replace('@', &round.to_string()));
            self.replace(name, line, lines(new), old);
            if let Some(check) = self.check.as_ref().filter(|_| FAR_REACHING.contains(&name)) {
                self.checks.add_run(check).expect("it ran before");
            }
        }
        self.note_memory();
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        match method.starts_with("amdgpu-analyzer/") {
            true => self.request(method, params),
            false => self.time(method, |client, uri| client.ask(method, uri, params)),
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.time(method, |client, _| client.request(method, params))
    }

    fn ask_at(&mut self, line: usize, text: &str) {
        let at = position(line, text.find(',').unwrap_or(text.len() - 1).saturating_sub(1));
        for method in ["hover", "completion", "signatureHelp", "definition", "documentHighlight"] {
            self.ask(method, json!({ "position": at }));
        }
        let context = json!({ "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 });
        self.ask("references", json!({ "position": at, "context": context }));
        self.ask("codeAction", json!({ "range": { "start": at, "end": at }, "context": context }));
        let screen =
            json!({ "start": position(line.saturating_sub(SCREEN), 0), "end": position(line, 0) });
        self.ask("inlayHint", json!({ "range": screen }));
        self.ask("semanticTokens/range", json!({ "range": screen }));
    }

    /// The server keeps some of these answers until the next edit.
    fn ask_about_the_file(&mut self, label: usize) {
        let at = position(label, self.lines[label].trim_end().len() - 3);
        for method in ["documentSymbol", "foldingRange", "semanticTokens/full"] {
            self.ask(method, json!({}));
        }
        self.request("workspace/symbol", json!({ "query": "kernel1" }));
        let lens = self.ask("codeLens", json!({}))[1].take();
        let command = self.request("codeLens/resolve", lens)["command"].take();
        self.request("workspace/executeCommand", command);
        for method in ["amdgpu-analyzer/status", "amdgpu-analyzer/pressure", "prepareRename"] {
            self.ask(method, json!({ "position": at }));
        }
        let name = if self.shape.is_mir() { "bb.99999" } else { "renamed" };
        self.ask("rename", json!({ "position": at, "newName": name }));
    }

    /// Each of these goes through the whole file again.
    fn run_whole_file_actions(&mut self, wait: usize) {
        if let Some(line) = self.find(".set tile0").or(self.find(".macro tile")) {
            let at = position(line, self.lines[line].find("tile").unwrap_or(0));
            let context = json!({ "includeDeclaration": true });
            for method in ["references", "rename"] {
                let params = json!({ "position": at, "context": context, "newName": "renamed" });
                let name = format!("{method}, of a name on most lines");
                self.time(&name, |client, uri| client.ask(method, uri, params));
            }
            self.note_memory();
        }
        self.ask("amdgpu-analyzer/expand", json!({ "position": position(0, 0) }));
        self.note_memory();
        self.replace("edit", wait, 1, "");
        let range = json!({ "start": position(0, 0), "end": position(self.lines.len(), 0) });
        let params = json!({ "range": range, "context": { "diagnostics": [] } });
        let offered = self.client.ask("codeAction", &self.uri, params);
        let is_fix_all = |action: &&Value| action["kind"] == "source.fixAll.amdgpu-analyzer";
        if let Some(action) = offered.as_array().into_iter().flatten().find(is_fix_all) {
            let resolve =
                |client: &mut Client, _: &str| client.request("codeAction/resolve", action.clone());
            self.time("codeAction/resolve, to fix all", resolve);
            self.note_memory();
        }
        self.replace("edit", wait, 0, self.lines[wait]);
    }

    /// Lets the server look for `perf` hints. It sends none if it finds none, so its CPU time tells when it is done.
    fn pause(&mut self) {
        std::thread::sleep(PAUSE);
        let path = format!("/proc/{}/stat", self.client.process.id());
        let ticks = || {
            let figures = std::fs::read_to_string(&path).unwrap_or_default();
            figures.split(' ').skip(13).take(2).collect::<String>()
        };
        let mut before = String::new();
        while std::mem::replace(&mut before, ticks()) != before {
            std::thread::sleep(PAUSE / 5);
        }
    }

    fn type_in_a_burst(&mut self, line: usize) {
        let comment = "    ; ";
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
        self.replace("edit", line, 1, "");
    }

    fn find(&self, start: &str) -> Option<usize> {
        self.lines.iter().position(|line| line.trim_start().starts_with(start))
    }

    /// The edits that reach furthest.
    fn make_hard_edits(&mut self, label: usize) {
        let (is_mir, head) = (self.shape.is_mir(), self.lines[label + 1]);
        let opener = if is_mir { '#' } else { ';' };
        self.toggle("edit the first line", 0, "", &format!("{opener} note\n"));
        self.toggle("edit a loop head", label + 1, "", head);
        let renamed = if is_mir { "  bb.99999:\n" } else { ".Lrenamed:\n" };
        self.toggle("edit a label", label, self.lines[label], renamed);
        (0..ROUNDS).for_each(|_| self.type_in_a_burst(label));
        let is_plain = |text: &&&str| {
            ["v_", "V_", "tile "].iter().any(|part| text.contains(part)) && !text.contains('\\')
        };
        let plain = self.lines[label..].iter().take(200).filter(is_plain);
        let paste: String = plain.cycle().take(10_000).copied().collect();
        self.toggle("paste 10,000 lines", label + 1, "", &paste);
        if let Some(line) = self.find(".set base") {
            self.toggle(SYMBOL, line, self.lines[line], ".set base, @\n");
        }
        if let Some(line) = self.find(".macro tile") {
            self.toggle(MACRO, line + 1, "", "  s_nop @\n");
        }
        if !is_mir {
            self.toggle(COMMENT, label, "", "/*\n");
        }
        let other = if self.shape == Shape::Rdna { "gfx1201" } else { "gfx950:xnack-" };
        self.toggle(TARGET, 0, "", &format!("{opener} amdgpu-analyzer: target={other}\n"));
    }
}

impl Workload {
    pub fn time_server(&self, seed: u64) -> Result<Vec<Measure>> {
        let text = std::fs::read_to_string(&self.file)?;
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let all = |is_wanted: &dyn Fn(&str) -> bool| {
            let numbers = (0..lines.len() - 1).filter(|&line| is_wanted(lines[line].trim()));
            numbers.collect::<Vec<_>>()
        };
        // Deleting a wait makes an error appear. Where there are none, any instruction will do.
        let starting = |start| all(&|line| line.to_lowercase().starts_with(start));
        let mut places = ["s_wait", "tile", "global_store"].into_iter().map(starting);
        let places = places.find(|found| found.len() > 4).context("nothing to edit")?;
        let is_loop =
            |line: &str| line.starts_with("bb.") && line.ends_with("1:") || line.contains("loop");
        let labels = all(&|line| line.ends_with(':') && is_loop(line) || line.ends_with(">:"));
        let label = *labels.get(labels.len() / 2).context("no label to edit")?;

        let options = json!({ "defaultTarget": "gfx942:xnack-" });
        let params =
            json!({ "capabilities": full_capabilities(), "initializationOptions": options });
        let start = || Client::spawn_program(&self.program).initialize(params.clone());
        let uri = format!("untitled:bench.{}", if self.shape.is_mir() { "mir" } else { "s" });
        let check = (self.lines <= LARGE).then(|| self.command("check", &self.file));
        let checks = Measure::new(CHECK_BETWEEN, Vec::new());
        let mut editor = Editor {
            client: start(),
            uri,
            shape: self.shape,
            lines,
            measures: Vec::new(),
            check,
            checks,
        };

        for round in 0..SLOW_ROUNDS {
            if round > 0 {
                editor.client = start();
            }
            editor.time("open", |client, uri| client.open(uri, &text));
        }
        editor.note_memory();
        let mut random = Rng::with_seed(seed);
        for line in (0..PLACES).filter_map(|_| random.choice(&places).copied()) {
            editor.replace("edit", line, 1, "");
            editor.ask_at(line, editor.lines[line + 1]);
            editor.replace("edit", line, 0, editor.lines[line]);
        }
        editor.note_memory();
        for _ in 0..ROUNDS {
            editor.replace("edit", label, 1, editor.lines[label]);
            editor.ask_about_the_file(label);
        }
        editor.note_memory();
        editor.pause();
        editor.replace("edit after a pause for hints", label, 1, editor.lines[label]);
        editor.note_memory();
        editor.make_hard_edits(label);
        (0..SLOW_ROUNDS).for_each(|_| editor.run_whole_file_actions(places[places.len() / 2]));
        editor.measures.extend(editor.check.map(|_| editor.checks));
        Ok(editor.measures)
    }
}
