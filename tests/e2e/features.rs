//! Every request of the editor features, in both position encodings, with non-ASCII text before the cursor.

use serde_json::{Value, json};

use crate::client::{Client, full_capabilities};

const ASM: &str = "file:///kernel.s";
const MIR: &str = "file:///kernel.mir";

const ASM_TEXT: &str = r#".amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"
/* é😀 */ .set base, 2
.macro clear to
  v_mov_b32 v[\to], 0
.endm
.globl kernel
/* é😀 */ kernel:
/* é😀 */ ds_read_b64 v[base:base+1], v0
/* é😀 */ s_waitcnt 0
/* é😀 */ ds_read_b32 v4, v0
/* é😀 */ v_add_f32 v5, v4, v3
/* é😀 */ clear 7
.if 0
  s_nop 0 ; é😀
.endif
  s_endpgm
"#;

const MIR_TEXT: &str = "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none %s
---
name: kernel
body: |
  bb.0:
    /* é😀 */ %0:vreg_64 = IMPLICIT_DEF
    /* é😀 */ S_WAITCNT 3952
    /* é😀 */ %1:vgpr_32 = V_ADD_F32_e32 %0.sub0, %0.sub1, implicit $mode, implicit $exec
    /* é😀 */ S_BRANCH %bb.1
  bb.1:
    S_ENDPGM 0, implicit %1
...
";

fn capabilities(encoding: &str) -> Value {
    let mut all = full_capabilities();
    all["general"] = json!({ "positionEncodings": [encoding] });
    all["window"]["showDocument"] = json!({ "support": true });
    all["workspace"]["symbol"] = json!({});
    for feature in
        "completion definition references documentHighlight foldingRange inlayHint codeLens"
            .split(' ')
    {
        all["textDocument"][feature] = json!({});
    }
    let document = &mut all["textDocument"];
    document["signatureHelp"]["signatureInformation"]["parameterInformation"] =
        json!({ "labelOffsetSupport": true });
    document["rename"] = json!({ "prepareSupport": true });
    document["documentSymbol"] = json!({ "hierarchicalDocumentSymbolSupport": true });
    document["semanticTokens"] = json!({ "requests": { "range": true }, "tokenTypes": [], "tokenModifiers": [], "formats": ["relative"] });
    all
}

fn start(capabilities: Value) -> Client {
    let mut client = Client::start_with(json!({ "capabilities": capabilities }));
    client.open(ASM, ASM_TEXT);
    client.open(MIR, MIR_TEXT);
    client
}

fn in_both_encodings(test: impl Fn(&mut Client)) {
    for encoding in ["utf-8", "utf-16"] {
        test(&mut start(capabilities(encoding)));
    }
}

/// The parameters for the start of the first `needle`.
fn at(client: &Client, uri: &str, needle: &str) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": client.range_of(uri, needle)["start"] })
}

fn ask_at(client: &mut Client, method: &str, uri: &str, needle: &str) -> Value {
    let mut params = at(client, uri, needle);
    params["context"] =
        json!({ "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false });
    client.ask(method, uri, params)
}

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap()).collect()
}

fn starts(client: &Client, uri: &str, needles: &[&str]) -> Value {
    needles.iter().map(|needle| client.range_of(uri, needle)["start"].take()).collect()
}

fn whole_file() -> Value {
    json!({ "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } } })
}

#[test]
fn hover() {
    in_both_encodings(|client| {
        for (uri, word, expected) in [(ASM, "v_add_f32", "lgkmcnt(0)"), (MIR, "3952", "vmcnt(0)")] {
            let hover = ask_at(client, "hover", uri, word);
            assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
            assert_eq!(hover["range"], client.range_of(uri, word));
        }
    });
}

#[test]
fn completion() {
    in_both_encodings(|client| {
        for (uri, typed, rest, label) in
            [(ASM, "s_waitc", "nt 0", "s_waitcnt"), (MIR, "S_BRAN", "CH %", "S_BRANCH")]
        {
            let list = ask_at(client, "completion", uri, rest);
            let edit = json!({ "range": client.range_of(uri, typed), "newText": label });
            assert_eq!(list["items"][0]["textEdit"], edit);
        }
    });
}

#[test]
fn signature_help() {
    in_both_encodings(|client| {
        for (uri, operand) in [(ASM, "v4, v3"), (MIR, "%0.sub0")] {
            let help = ask_at(client, "signatureHelp", uri, operand);
            let index = |value: &Value| value.as_u64().unwrap() as usize;
            let signature = &help["signatures"][index(&help["activeSignature"])];
            let label = &signature["parameters"][index(&help["activeParameter"])]["label"];
            assert_eq!(
                &signature["label"].as_str().unwrap()[index(&label[0])..index(&label[1])],
                "src0"
            );
        }
    });
}

#[test]
fn definition() {
    in_both_encodings(|client| {
        for (uri, from, to) in
            [(ASM, "base+1", "base"), (ASM, "v3", "v[base:base+1]"), (MIR, "%0.sub1", "%0")]
        {
            let expected = json!([{ "uri": uri, "range": client.range_of(uri, to) }]);
            assert_eq!(ask_at(client, "definition", uri, from), expected);
        }
    });
}

#[test]
fn references_and_highlights() {
    in_both_encodings(|client| {
        for (uri, uses) in
            [(ASM, ["base, 2", "base:", "base+"]), (MIR, ["%0:", "%0.sub0", "%0.sub1"])]
        {
            for method in ["references", "documentHighlight"] {
                let found = ask_at(client, method, uri, uses[1]);
                assert_eq!(json!(each(&found, "/range/start")), starts(client, uri, &uses));
            }
            let mut params = at(client, uri, uses[1]);
            params["context"] = json!({ "includeDeclaration": false });
            let found = client.ask("references", uri, params);
            assert_eq!(json!(each(&found, "/range/start")), starts(client, uri, &uses[1..]));
        }
    });
}

#[test]
fn rename() {
    in_both_encodings(|client| {
        for (uri, text, old, new) in
            [(ASM, ASM_TEXT, "base", "first"), (MIR, MIR_TEXT, "%0", "%pair")]
        {
            assert_eq!(ask_at(client, "prepareRename", uri, old), client.range_of(uri, old));
            let mut params = at(client, uri, old);
            params["newName"] = json!("not a name");
            let refused = client.begin("textDocument/rename", params.clone());
            assert_eq!(client.response(refused)["error"]["code"], -32803);

            params["newName"] = json!(new);
            let edit = client.ask("rename", uri, params);
            client.apply(&edit);
            assert_eq!(client.text(uri), text.replace(old, new));
        }
    });
}

#[test]
fn symbols_and_folding() {
    in_both_encodings(|client| {
        let symbols = client.ask("documentSymbol", ASM, json!({}));
        let names = starts(client, ASM, &["base", "clear", "kernel:"]);
        assert_eq!(json!(each(&symbols, "/selectionRange/start")), names);
        let symbols = client.ask("documentSymbol", MIR, json!({}));
        assert_eq!(each(&symbols[0]["children"], "/name"), ["bb.0", "bb.1"]);

        let found = client.request("workspace/symbol", json!({ "query": "KRNL" }));
        assert_eq!(each(&found, "/location/uri"), [MIR, ASM]);
        assert_eq!(found[1]["location"]["range"]["start"], names[2]);

        for (uri, lines) in [(ASM, [2, 6, 12]), (MIR, [2, 4, 9])] {
            assert_eq!(each(&client.ask("foldingRange", uri, json!({})), "/startLine"), lines);
        }
    });
}

#[test]
fn semantic_tokens() {
    in_both_encodings(|client| {
        let cases = [
            (ASM, "v_add_f32", "keyword"),
            (ASM, "  s_nop 0 ; é😀", "comment"),
            (MIR, "vreg_64", "type"),
        ];
        for (uri, word, expected) in cases {
            let tokens = client.ask("semanticTokens/range", uri, whole_file());
            assert_eq!(tokens, client.ask("semanticTokens/full", uri, json!({})));
            let data: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
            let (mut line, mut start) = (0, 0);
            let token = data.chunks(5).find(|token| {
                (line, start) =
                    (line + token[0], if token[0] == 0 { start + token[1] } else { token[1] });
                let position = |character| json!({ "line": line, "character": character });
                json!({ "start": position(start), "end": position(start + token[2]) })
                    == client.range_of(uri, word)
            });
            let legend = &client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
            assert_eq!(legend[token.expect(word)[3]], expected);
        }
    });
}

#[test]
fn inlay_hints_and_their_switches() {
    in_both_encodings(|client| {
        let hints = client.ask("inlayHint", ASM, whole_file());
        assert_eq!(
            each(&hints, "/label"),
            ["v[2:3]", "vmcnt(0) expcnt(0) lgkmcnt(0)", "for v[2:3]"]
        );
        assert_eq!(hints[0]["position"], client.range_of(ASM, "base+1]")["end"]);
        let hints = client.ask("inlayHint", MIR, whole_file());
        assert_eq!(each(&hints, "/position"), [&client.range_of(MIR, "3952")["end"]]);

        let settings =
            json!({ "inlayHints": { "decodedWaits": false, "pressure": true }, "codeLens": false });
        client.notify(
            "workspace/didChangeConfiguration",
            json!({ "settings": { "amdgpu-analyzer": settings } }),
        );
        let hints = client.ask("inlayHint", MIR, whole_file());
        assert_eq!(each(&hints, "/label")[..3], ["2 VGPRs"; 3]);
        assert_eq!(client.ask("codeLens", MIR, json!({})), json!([]));
    });
}

#[test]
fn a_lens_goes_to_the_peak() {
    in_both_encodings(|client| {
        let lenses = client.ask("codeLens", MIR, json!({}));
        let [occupancy, peak] =
            [0, 1].map(|at| client.request("codeLens/resolve", lenses[at].clone()));
        assert!(occupancy["command"]["title"].as_str().unwrap().starts_with("10 waves"));
        assert_eq!(peak["command"]["title"], "Peak: 2 VGPRs live at line 6");
        client.request("workspace/executeCommand", peak["command"].clone());
        let shown = client.wait_for(|message| message["method"] == "window/showDocument");
        assert_eq!(shown["params"]["selection"]["start"], client.range_of(MIR, "%0")["start"]);
    });
}

#[test]
fn status_expansion_and_pressure() {
    in_both_encodings(|client| {
        let mut ask = |method, uri, needle| {
            let params = at(client, uri, needle);
            client.request(&format!("amdgpu-analyzer/{method}"), params)
        };
        let status = ask("status", ASM, "v_add");
        assert_eq!((&status["target"], &status["waveSize"]), (&json!("gfx942:xnack-"), &json!(64)));
        assert_eq!(ask("expand", ASM, "clear 7")["text"], "v_mov_b32 v7, 0\n");
        let whole = ask("expand", ASM, "v_add")["text"].to_string();
        assert!(whole.contains("s_endpgm") && !whole.contains(".macro"), "{whole}");
        assert_eq!(each(&ask("pressure", MIR, "S_BRANCH")["samples"], "/vgprs"), [2, 2, 2, 1, 1]);
    });
}

#[test]
fn a_plain_client_gets_only_what_it_can_show() {
    let mut client =
        start(json!({ "textDocument": { "hover": {}, "documentSymbol": {}, "rename": {} } }));
    assert_eq!(client.capabilities["renameProvider"], true);
    for absent in ["inlayHintProvider", "semanticTokensProvider", "codeLensProvider"] {
        assert_eq!(client.capabilities[absent], Value::Null);
    }
    let hover = ask_at(&mut client, "hover", ASM, "v_add_f32");
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(!hover["contents"]["value"].as_str().unwrap().contains("```"));
    assert_eq!(client.ask("documentSymbol", MIR, json!({}))[1]["containerName"], "kernel");
}
