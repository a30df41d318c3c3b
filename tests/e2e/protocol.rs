//! The server's life cycle, and its answer to messages that are wrong.

use std::io::Write;

use serde_json::{Value, json};

use crate::client::{Client, brief};

const URI: &str = "untitled:kernel.s";

fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    let id = client.begin(method, params);
    client.response(id)["error"]["code"].take()
}

#[test]
fn exit_is_clean_only_after_shutdown() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::start();
        client.open(URI, "s_endpgm\n");
        if shuts_down {
            assert_eq!(client.request("shutdown", json!({})), Value::Null);
            assert_eq!(error_code(&mut client, "textDocument/codeAction", json!({})), -32600);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.process.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn the_server_leaves_when_its_input_closes() {
    let mut client = Client::start();
    client.open_without_waiting(URI, "s_endpgm\n");
    drop(client.process.stdin.take());
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn the_server_leaves_when_the_editor_dies() {
    let mut editor = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let mut client = Client::start_with(json!({ "processId": editor.id(), "capabilities": {} }));
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[test]
fn a_request_before_initialize_is_refused() {
    assert_eq!(error_code(&mut Client::spawn(), "textDocument/codeAction", json!({})), -32002);
}

#[test]
fn malformed_messages_get_an_error_and_the_server_goes_on() {
    let mut client = Client::start();
    let bodies: [(&[u8], i32); 5] = [
        (b"{\"jsonrpc\":", -32700),
        (b"\xff\xfe", -32700),
        (b"", -32700),
        (b"[1]", -32600),
        (b"{\"id\":1}", -32600),
    ];
    for (body, code) in bodies {
        client.send_bytes(body);
        assert_eq!(client.response(Value::Null)["error"]["code"], code, "{body:?}");
    }
    client.process.stdin.as_mut().unwrap().write_all(b"Content-Length: many\r\n\r\n{}").unwrap();
    assert_eq!(client.response(Value::Null)["error"]["code"], -32700);

    assert_eq!(error_code(&mut client, "no/such", json!({})), -32601);
    assert_eq!(error_code(&mut client, "$/noSuch", json!({})), -32601);
    assert_eq!(error_code(&mut client, "textDocument/codeAction", json!({ "range": 3 })), -32602);
    client.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    client.notify("$/noSuch", json!({}));
    assert_eq!(brief(&client.open(URI, "s_endpgm\n")), ["1 coverage/no-target"]);
}

#[test]
fn unknown_documents_and_places_are_ignored() {
    let mut client = Client::start();
    let range = |a: u32, b: u32| json!({ "start": { "line": a, "character": 99 }, "end": { "line": b, "character": 99 } });
    let change = |uri, version, range| json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "range": range, "text": "\n; amdgpu-analyzer: what" }] });
    client.notify("textDocument/didChange", change("untitled:other", 2, range(0, 0)));
    let params = json!({ "range": range(0, 0), "context": { "diagnostics": [] } });
    assert_eq!(client.ask("codeAction", "untitled:other", params), Value::Null);

    client.open(URI, "s_nop 0\ns_endpgm");
    client.notify("textDocument/didChange", change(URI, 2, range(1, 0)));
    client.notify("textDocument/didChange", change(URI, 3, range(7, u32::MAX)));
    let published = client.wait_for(|message| message["params"]["version"] == 3);
    let diagnostics = published["params"]["diagnostics"].as_array().unwrap();
    assert_eq!(brief(diagnostics), ["1 coverage/no-target", "3 coverage/bad-comment"]);
}

#[test]
fn closing_a_document_clears_its_diagnostics() {
    let mut client = Client::start();
    assert_eq!(client.open(URI, "s_endpgm\n").len(), 1);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    let published =
        client.wait_for(|message| message["method"] == "textDocument/publishDiagnostics");
    assert_eq!(published["params"]["diagnostics"], json!([]));
}
