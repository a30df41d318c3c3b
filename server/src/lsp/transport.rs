//! Standard input and output. It decodes the client's messages, and ends the process when the client is gone.
//!
//! The transport of tower-lsp-server stops reading after one message that it cannot decode, and keeps a buffer as
//! large as the largest document.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use amdgpu_check::Input;
use serde::Serialize;
use tokio::sync::mpsc::Receiver;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::{Diagnostic, Uri};

/// Room for the largest document, with its escapes.
const MESSAGE_BYTES: u64 = 2 * Input::MAX_BYTES as u64;

const HEADER_BYTES: u64 = 4096;

/// How far reading may run ahead of the server.
const QUEUED_MESSAGES: usize = 128;

/// How long answers that are under way may take once the client has left.
const GRACE: Duration = Duration::from_secs(2);

/// Standard output, which a thread of its own writes one whole message at a time.
#[derive(Clone)]
pub struct Output {
    messages: Sender<Option<Vec<u8>>>,
}

impl Output {
    /// The thread ends once it has written all that came before [`Self::close`].
    pub fn open() -> (Self, JoinHandle<()>) {
        let (messages, queue) = channel::<Option<Vec<u8>>>();
        let writer = std::thread::spawn(move || {
            let mut stdout = BufWriter::new(io::stdout().lock());
            for body in queue.into_iter().map_while(|message| message) {
                let header = write!(stdout, "Content-Length: {}\r\n\r\n", body.len());
                if header
                    .and_then(|()| stdout.write_all(&body))
                    .and_then(|()| stdout.flush())
                    .is_err()
                {
                    std::process::exit(1);
                }
            }
        });
        (Self { messages }, writer)
    }

    pub fn close(&self) {
        let _ = self.messages.send(None);
    }

    pub fn send(&self, message: &impl Serialize) {
        if let Ok(body) = serde_json::to_vec(message) {
            let _ = self.messages.send(Some(body));
        }
    }

    pub fn respond(&self, id: &Id, result: &impl Serialize) {
        #[derive(Serialize)]
        struct Success<'a, T> {
            jsonrpc: &'a str,
            id: &'a Id,
            result: &'a T,
        }
        self.send(&Success { jsonrpc: "2.0", id, result });
    }

    /// Any thread may publish. Going through the library would build a JSON tree first, which for a few
    /// hundred diagnostics takes as long as the check.
    pub fn publish(&self, uri: &Uri, version: Option<i32>, diagnostics: &[&Diagnostic]) {
        #[derive(Serialize)]
        struct Params<'a> {
            uri: &'a Uri,
            #[serde(skip_serializing_if = "Option::is_none")]
            version: Option<i32>,
            diagnostics: &'a [&'a Diagnostic],
        }
        #[derive(Serialize)]
        struct Notification<'a> {
            jsonrpc: &'a str,
            method: &'a str,
            params: Params<'a>,
        }
        let params = Params { uri, version, diagnostics };
        self.send(&Notification {
            jsonrpc: "2.0",
            method: "textDocument/publishDiagnostics",
            params,
        });
    }
}

pub enum Message {
    /// Or a notification.
    Request(Request),
    Response(Response),
    /// With the error that JSON-RPC prescribes.
    Broken(Error),
}

pub fn input() -> Receiver<Message> {
    let (sender, messages) = tokio::sync::mpsc::channel(QUEUED_MESSAGES);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(body)) = next_body(&mut stdin) {
            if sender.blocking_send(decode(body)).is_err() {
                break;
            }
        }
        drop(sender);
        std::thread::sleep(GRACE);
        std::process::exit(1);
    });
    messages
}

/// `None` at the end of input. A body that has no length, or too great a one, comes back empty.
fn next_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = 0;
    loop {
        let mut header = Vec::new();
        if input.take(HEADER_BYTES).read_until(b'\n', &mut header)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&header).to_ascii_lowercase();
        if header.trim().is_empty() {
            break;
        }
        // The remains of a broken message may come before the name.
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().unwrap_or(0);
        }
    }
    let mut body = Vec::new();
    match length {
        0..=MESSAGE_BYTES => {
            body.reserve_exact(length as usize);
            input.take(length).read_to_end(&mut body)?;
        }
        _ => _ = io::copy(&mut input.take(length), &mut io::sink())?,
    }
    Ok(Some(body))
}

fn decode(body: Vec<u8>) -> Message {
    let Ok(text) = String::from_utf8(body) else { return Message::Broken(Error::parse_error()) };
    match text.parse::<Request>() {
        Ok(request) if request.method().is_empty() => {
            text.parse().map_or(Message::Request(request), Message::Response)
        }
        Ok(request) => Message::Request(request),
        Err(error) if error.is_data() => Message::Broken(Error::invalid_request()),
        Err(_) => Message::Broken(Error::parse_error()),
    }
}

/// Ends the process when the editor's does, in case something else keeps the pipe open.
#[cfg(unix)]
pub fn exit_with(process: u32) {
    use rustix::process::{Pid, test_kill_process};
    let pid = i32::try_from(process).ok().and_then(Pid::from_raw);
    // From inside a container, the editor cannot be seen at all.
    let Some(pid) = pid.filter(|pid| test_kill_process(*pid).is_ok()) else { return };
    std::thread::spawn(move || {
        while test_kill_process(pid).is_ok() {
            std::thread::sleep(Duration::from_secs(1));
        }
        std::process::exit(1);
    });
}

#[cfg(not(unix))]
pub fn exit_with(_process: u32) {}
