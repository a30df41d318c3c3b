//! Standard input and output. It screens the client's messages, and ends the process when the client is gone.
//!
//! tower-lsp-server stops reading after one message that it cannot decode. So such a message is
//! swapped for a request whose answer is the error that JSON-RPC prescribes.

use std::io::{self, BufRead, Read, Write};
use std::pin::Pin;
use std::sync::mpsc::{Sender, channel};
use std::task::{Context, Poll};
use std::thread::JoinHandle;
use std::time::Duration;

use amdgpu_check::Input;
use serde::Serialize;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::runtime::Handle;
use tower_lsp_server::jsonrpc::{ErrorCode, Id, Request};
use tower_lsp_server::ls_types::{Diagnostic, Uri};

pub const REJECT: &str = "amdgpu-analyzer/reject";

/// Room for the largest document, with its escapes.
const MESSAGE_BYTES: u64 = 2 * Input::MAX_BYTES as u64;

const HEADER_BYTES: u64 = 4096;

/// How long answers that are under way may take once the client has left.
const GRACE: Duration = Duration::from_secs(2);

/// Standard output, which a thread of its own writes one whole message at a time.
#[derive(Clone)]
pub struct Output {
    messages: Sender<Option<Vec<u8>>>,
    unflushed: Vec<u8>,
}

impl Output {
    /// The thread ends once it has written all that came before [`Self::close`].
    pub fn open() -> (Self, JoinHandle<()>) {
        let (messages, queue) = channel::<Option<Vec<u8>>>();
        let writer = std::thread::spawn(move || {
            let mut stdout = io::stdout().lock();
            for message in queue.into_iter().map_while(|message| message) {
                if stdout.write_all(&message).and_then(|()| stdout.flush()).is_err() {
                    std::process::exit(1);
                }
            }
        });
        (Self { messages, unflushed: Vec::new() }, writer)
    }

    pub fn close(&self) {
        let _ = self.messages.send(None);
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
        let mut body =
            br#"{"jsonrpc":"2.0","method":"textDocument/publishDiagnostics","params":"#.to_vec();
        if serde_json::to_writer(&mut body, &Params { uri, version, diagnostics }).is_ok() {
            body.push(b'}');
            let _ = self.messages.send(Some(frame(&body)));
        }
    }
}

/// The library flushes only between messages.
impl AsyncWrite for Output {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.unflushed.extend(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        let messages = std::mem::take(&mut self.unflushed);
        Poll::Ready(self.messages.send(Some(messages)).map_err(io::Error::other))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}

fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

pub fn input(runtime: Handle) -> impl AsyncRead + Unpin {
    let (reader, mut writer) = tokio::io::duplex(1 << 20);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(body)) = next_body(&mut stdin) {
            if runtime.block_on(writer.write_all(&frame(&screen(body)))).is_err() {
                break;
            }
        }
        drop(writer);
        std::thread::sleep(GRACE);
        std::process::exit(1);
    });
    reader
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
        0..=MESSAGE_BYTES => _ = input.take(length).read_to_end(&mut body)?,
        _ => _ = io::copy(&mut input.take(length), &mut io::sink())?,
    }
    Ok(Some(body))
}

fn screen(body: Vec<u8>) -> Vec<u8> {
    let reject = |id: &Id, code: ErrorCode| json!({ "jsonrpc": "2.0", "id": id, "method": REJECT, "params": [code.code()] });
    let replacement = match serde_json::from_slice::<Request>(&body) {
        Err(error) if error.is_data() => reject(&Id::Null, ErrorCode::InvalidRequest),
        Err(_) => reject(&Id::Null, ErrorCode::ParseError),
        Ok(_) if str::from_utf8(&body).is_err() => reject(&Id::Null, ErrorCode::ParseError),
        Ok(request) => match (request.method(), request.id()) {
            // The library would leave these unanswered, and refuse `shutdown` with empty parameters.
            (method, Some(id)) if method.starts_with("$/") => reject(id, ErrorCode::MethodNotFound),
            ("shutdown", Some(id)) => json!({ "jsonrpc": "2.0", "id": id, "method": "shutdown" }),
            _ => return body,
        },
    };
    replacement.to_string().into_bytes()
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
