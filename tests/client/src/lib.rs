//! An editor's side of the protocol, over the standard input and output of the built server.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use ropey::Rope;
use serde_json::{Value, json};

/// Only a test that has failed waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Client {
    pub process: Child,
    messages: Receiver<(Instant, Value)>,
    /// When the first message since this was taken left, and when the last one came. This client's own work on
    /// them lies outside.
    pub exchange: Option<Range<Instant>>,
    /// What the server has sent, other than responses, and no one has taken yet.
    pub inbox: VecDeque<Value>,
    next_id: i64,
    documents: HashMap<String, (i64, Rope)>,
    /// What the server offers.
    pub capabilities: Value,
    /// The answer to `workspace/configuration`.
    pub settings: Value,
}

/// The capabilities of an editor that supports all that the server can use, in UTF-16.
pub fn full_capabilities() -> Value {
    json!({
        "window": { "workDoneProgress": true },
        "workspace": {
            "workspaceEdit": { "documentChanges": true },
            "didChangeWatchedFiles": { "dynamicRegistration": true },
        },
        "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "publishDiagnostics": { "relatedInformation": true, "versionSupport": true, "tagSupport": { "valueSet": [1] } },
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix", "refactor", "source"] } },
                "isPreferredSupport": true,
                "dataSupport": true,
                "resolveSupport": { "properties": ["edit"] },
            },
        },
    })
}

impl Client {
    /// The server that Cargo built for this test, not yet initialized.
    pub fn spawn() -> Self {
        let program =
            std::env::var_os("CARGO_BIN_EXE_amdgpu-analyzer").expect("run by `cargo test`");
        Self::spawn_program(program.as_ref())
    }

    pub fn spawn_program(program: &Path) -> Self {
        let mut command = Command::new(program);
        let mut process =
            command.arg("server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output))
                .try_for_each(|message| sender.send(message))
        });
        let (inbox, documents) = Default::default();
        Self {
            process,
            messages,
            exchange: None,
            inbox,
            next_id: 0,
            documents,
            capabilities: Value::Null,
            settings: Value::Null,
        }
    }

    pub fn start() -> Self {
        Self::start_with(json!({ "capabilities": full_capabilities() }))
    }

    /// Takes the parameters of `initialize`.
    pub fn start_with(params: Value) -> Self {
        Self::spawn().initialize(params)
    }

    pub fn initialize(mut self, params: Value) -> Self {
        self.capabilities = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
        self
    }

    /// A full editor that counts in `utf-8` or `utf-16`.
    pub fn start_in(encoding: &str) -> Self {
        let mut capabilities = full_capabilities();
        capabilities["general"] = json!({ "positionEncodings": [encoding] });
        Self::start_with(json!({ "capabilities": capabilities }))
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.exchange.get_or_insert_with(|| Instant::now()..Instant::now());
        self.process.stdin.as_mut().unwrap().write_all(&message).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request without waiting, and returns its id.
    pub fn begin(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        self.send(json!({ "id": self.next_id, "method": method, "params": params }));
        json!(self.next_id)
    }

    /// The whole response with this id.
    pub fn response(&mut self, id: Value) -> Value {
        self.wait_for(|message| message.get("method").is_none() && message["id"] == id)
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    /// A `textDocument/` request.
    pub fn ask(&mut self, method: &str, uri: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": uri });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Takes the first message that matches. The server's own requests are answered on the way.
    pub fn wait_for(&mut self, matches: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.inbox.iter().position(&matches) {
            return self.inbox.remove(index).unwrap();
        }
        loop {
            let message = self.messages.recv_timeout(TIMEOUT);
            let (arrival, message) =
                message.unwrap_or_else(|why| panic!("{why}, after {:#?}", self.inbox));
            self.exchange.iter_mut().for_each(|exchange| exchange.end = arrival);
            if let (Some(method), Some(id)) = (message.get("method"), message.get("id")) {
                let result = (method == "workspace/configuration").then(|| json!([self.settings]));
                self.send(json!({ "id": id, "result": result }));
            }
            if matches(&message) {
                return message;
            }
            self.inbox.push_back(message);
        }
    }

    /// The next diagnostics for the document's current version.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        let version = self.documents[uri].0;
        let mut message = self.wait_for(|message| {
            let params = &message["params"];
            params.get("diagnostics").is_some()
                && params["uri"] == uri
                && params["version"] == version
        });
        serde_json::from_value(message["params"]["diagnostics"].take()).unwrap()
    }

    /// Opens a document, in the language that its name suggests, and waits for its diagnostics.
    pub fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.open_without_waiting(uri, text);
        self.diagnostics(uri)
    }

    pub fn open_without_waiting(&mut self, uri: &str, text: &str) {
        let language = if uri.ends_with(".mir") { "llvm-mir" } else { "amdgpu-asm" };
        let version = self.documents.get(uri).map_or(1, |(version, _)| version + 1);
        self.documents.insert(uri.into(), (version, text.into()));
        let item = json!({ "uri": uri, "languageId": language, "version": version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn text(&self, uri: &str) -> String {
        self.documents[uri].1.to_string()
    }

    /// Makes text edits, which are in order and refer to the current text, without waiting.
    pub fn edit(&mut self, uri: &str, edits: &[Value]) {
        let is_utf8 = self.is_utf8();
        let (version, text) = self.documents.get_mut(uri).unwrap();
        for edit in edits.iter().rev() {
            let [start, end] =
                ["start", "end"].map(|side| character_at(text, &edit["range"][side], is_utf8));
            text.remove(start..end);
            text.insert(start, edit["newText"].as_str().unwrap());
        }
        *version += 1;
        let document = json!({ "uri": uri, "version": version });
        let change = |edit: &Value| json!({ "range": edit["range"], "text": edit["newText"] });
        let changes: Vec<_> = edits.iter().rev().map(change).collect();
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    /// Replaces the first `old` in the document, without waiting.
    pub fn replace(&mut self, uri: &str, old: &str, new: &str) {
        self.edit(uri, &[json!({ "range": self.range_of(uri, old), "newText": new })]);
    }

    /// Applies a workspace edit in either form, and checks its versions.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().into_iter().flatten() {
            self.edit(uri, edits.as_array().unwrap());
        }
        for change in edit["documentChanges"].as_array().into_iter().flatten() {
            let uri = change["textDocument"]["uri"].as_str().unwrap();
            assert_eq!(change["textDocument"]["version"], self.documents[uri].0);
            self.edit(uri, change["edits"].as_array().unwrap());
        }
    }

    /// The range of the first `needle` in the document, in the agreed encoding.
    pub fn range_of(&self, uri: &str, needle: &str) -> Value {
        let text = self.text(uri);
        let start = text.find(needle).unwrap_or_else(|| panic!("no `{needle}` in {uri}"));
        let position = |offset: usize| {
            let before = text[..offset].rsplit('\n').next().unwrap();
            let character =
                if self.is_utf8() { before.len() } else { before.encode_utf16().count() };
            json!({ "line": text[..offset].matches('\n').count(), "character": character })
        };
        json!({ "start": position(start), "end": position(start + needle.len()) })
    }

    /// The code actions at the first `needle`, of these kinds or of all.
    pub fn actions(&mut self, uri: &str, needle: &str, only: Option<&[&str]>) -> Vec<Value> {
        let params = json!({ "range": self.range_of(uri, needle), "context": { "diagnostics": [], "only": only } });
        serde_json::from_value(self.ask("codeAction", uri, params)).unwrap()
    }

    /// A figure such as `VmRSS` or `VmHWM` of the server's process, in bytes. Only Linux gives it.
    pub fn memory(&self, figure: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let line = status.lines().find(|line| line.starts_with(figure))?;
        Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? << 10)
    }

    fn is_utf8(&self) -> bool {
        self.capabilities["positionEncoding"] == "utf-8"
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn character_at(text: &Rope, position: &Value, is_utf8: bool) -> usize {
    let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start = text.line_to_char(line);
    match is_utf8 {
        true => text.byte_to_char(text.char_to_byte(start) + units),
        false => text.utf16_cu_to_char(text.char_to_utf16_cu(start) + units),
    }
}

fn read_message(output: &mut impl BufRead) -> Option<(Instant, Value)> {
    let headers: Vec<_> =
        output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|header| header.strip_prefix("Content-Length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    Some((Instant::now(), serde_json::from_slice(&body).ok()?))
}

/// Each diagnostic as `line code`, with lines from 1.
pub fn brief(diagnostics: &[Value]) -> Vec<String> {
    let line = |found: &Value| found["range"]["start"]["line"].as_u64().unwrap() + 1;
    diagnostics
        .iter()
        .map(|found| format!("{} {}", line(found), found["code"].as_str().unwrap_or("")))
        .collect()
}
