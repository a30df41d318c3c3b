//! Screens the client's messages, and ends the process when the client is gone.
//!
//! tower-lsp-server stops reading after one message that it cannot decode. So such a message is
//! swapped for a request whose answer is the error that JSON-RPC prescribes.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use amdgpu_check::Input;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWriteExt};
use tokio::runtime::Handle;
use tower_lsp_server::jsonrpc::{ErrorCode, Id, Request};

pub const REJECT: &str = "amdgpu-analyzer/reject";

/// Room for the largest document, with its escapes.
const MESSAGE_BYTES: u64 = 2 * Input::MAX_BYTES as u64;

const HEADER_BYTES: u64 = 4096;

/// How long answers that are under way may take once the client has left.
const GRACE: Duration = Duration::from_secs(2);

pub fn input(runtime: Handle) -> impl AsyncRead + Unpin {
    let (reader, mut writer) = tokio::io::duplex(1 << 20);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(body)) = next_body(&mut stdin) {
            let body = screen(body);
            let mut message = format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes();
            message.extend(body);
            if runtime.block_on(writer.write_all(&message)).is_err() {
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
