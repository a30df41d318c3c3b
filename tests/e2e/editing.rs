//! Diagnostics and code actions, as an editor sees them.

use serde_json::{Value, json};

use crate::client::{Client, brief, full_capabilities};
use crate::folder::Folder;
use crate::kernels::{MISSING_WAIT, TARGET, WAIT, missing_wait, with_wait};

const URI: &str = "untitled:kernel.s";

/// The next diagnostics that have another count of errors and warnings.
fn problems_after(client: &mut Client, uri: &str, before: usize) -> Vec<String> {
    let all = std::iter::repeat_with(|| problems(client.diagnostics(uri)));
    { all }.find(|found| found.len() != before).unwrap()
}

fn problems(mut diagnostics: Vec<Value>) -> Vec<String> {
    diagnostics.retain(|found| found["severity"] != 4);
    brief(&diagnostics)
}

fn titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[test]
fn a_quick_fix_clears_its_diagnostic_in_both_encodings() {
    for encoding in ["utf-8", "utf-16"] {
        let mut client = Client::start_in(encoding);
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        let text = with_wait()
            .replace("  s_waitcnt", "/*é😀*/ s_waitcnt")
            .replace("  v_add", "/*😀*/ v_add");
        assert_eq!(client.open(URI, &text), [Value::Null; 0]);
        client.replace(URI, "vmcnt(1)", "vmcnt(2)");
        let [found] = &client.diagnostics(URI)[..] else { panic!() };
        assert_eq!(found["range"], client.range_of(URI, "v_add_f32 v3, v1, v1"));
        let producer = client.range_of(URI, "global_load_dword v1, v0, s[0:1]");
        assert_eq!(
            found["relatedInformation"][0]["location"],
            json!({ "uri": URI, "range": producer })
        );

        let actions = client.actions(URI, "v_add", Some(&["quickfix"]));
        assert_eq!(titles(&actions), ["Change s_waitcnt vmcnt(2) to s_waitcnt vmcnt(1)"]);
        assert_eq!(
            (&actions[0]["isPreferred"], &actions[0]["diagnostics"][0]),
            (&json!(true), found)
        );
        client.apply(&actions[0]["edit"]);
        assert_eq!((client.diagnostics(URI), client.text(URI)), (vec![], text));
    }
}

#[test]
fn fixes_are_titled_by_what_they_do() {
    let mut client = Client::start();
    let hazard = |nop| {
        format!("{TARGET}v_readfirstlane_b32 s0, v0\n{nop}global_load_dword v1, v0, s[0:1]\n")
    };
    let mir = "# amdgpu-analyzer: target=gfx900:xnack-\n---\nname: f\nbody: |\n  bb.0:\n    S_WAITCNT 0\n\
        \x20   $vgpr1 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 0, implicit $exec\n\
        \x20   $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec\n...\n";
    for (uri, text, at, title) in [
        (URI, missing_wait(), "v_add", "Insert s_waitcnt vmcnt(1)"),
        (URI, hazard(""), "global", "Insert s_nop 4"),
        (URI, hazard("s_nop 3\n"), "global", "Change s_nop 3 to s_nop 4"),
        ("untitled:f.mir", mir.into(), "V_MOV", "Insert S_WAITCNT 3952: vmcnt(0)"),
    ] {
        client.open(uri, &text);
        assert_eq!(titles(&client.actions(uri, at, Some(&["quickfix"])))[0], title);
    }
}

#[test]
fn fix_all_comes_at_once_on_save_and_on_demand_from_the_menu() {
    let copy = "ds_read_b32 v1, v0\nv_mov_b32 v2, v1\n";
    let text = format!("{TARGET}{copy}{copy}s_endpgm");
    let fixed = text.replace("v_mov", "s_waitcnt lgkmcnt(0)\nv_mov");
    let mut client = Client::start();
    client.open(URI, &text);
    let [on_save] = &client.actions(URI, "s_endpgm", Some(&["source.fixAll"]))[..] else {
        panic!()
    };
    client.apply(&on_save["edit"]);
    assert_eq!(client.text(URI), fixed);

    client.open(URI, &text);
    let menu = client.actions(URI, "v_mov", None);
    let every = menu
        .iter()
        .find(|action| action["title"].as_str().unwrap().starts_with("Fix every wait/"))
        .unwrap();
    assert_eq!(every["edit"], Value::Null);
    let resolved = client.request("codeAction/resolve", every.clone());
    client.apply(&resolved["edit"]);
    assert_eq!(client.text(URI), fixed);
    let late = client.begin("codeAction/resolve", every.clone());
    assert_eq!(client.response(late)["error"]["code"], -32801);
}

#[test]
fn a_plain_client_gets_only_what_it_supports() {
    let mut client = Client::start_with(json!({ "capabilities": {} }));
    assert_eq!(client.capabilities["codeActionProvider"], Value::Null);
    assert_eq!(client.open(URI, &missing_wait())[0]["relatedInformation"], Value::Null);
    assert!(client.inbox.is_empty());

    let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
    let mut client = Client::start_with(
        json!({ "capabilities": { "textDocument": { "codeAction": literals } } }),
    );
    client.open(URI, &missing_wait());
    let [action] = &client.actions(URI, "v_add", None)[..] else { panic!() };
    assert!(action["edit"]["changes"][URI].is_array() && action.get("isPreferred").is_none());
}

#[test]
fn a_burst_of_edits_applies_in_order_and_is_answered_at_its_end() {
    let mut client = Client::start();
    client.open(URI, &(with_wait() + &"s_nop 0\n".repeat(5000)));
    let at = |character| json!({ "line": 3, "character": character });
    for (column, letter) in ["; "]
        .into_iter()
        .chain(["x"; 100])
        .scan(0, |end, text| Some((std::mem::replace(end, *end + text.len()), text)))
    {
        client.edit(
            URI,
            &[json!({ "range": { "start": at(column), "end": at(column) }, "newText": letter })],
        );
    }
    assert_eq!(problems(client.diagnostics(URI)), [format!("5 {WAIT}")]);
    let versions: Vec<_> =
        client.inbox.iter().filter_map(|message| message["params"]["version"].as_i64()).collect();
    assert!(versions.len() < 100 && versions.is_sorted(), "{versions:?}");
}

#[test]
fn a_cancelled_request_is_answered_and_too_many_problems_are_counted() {
    let mut client = Client::start();
    let text = TARGET.to_owned() + &"ds_read_b32 v1, v0\nv_mov_b32 v2, v1\n".repeat(1500);
    client.open_without_waiting(URI, &text);
    let context = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let params = json!({ "textDocument": { "uri": URI }, "range": client.range_of(URI, "ds_"), "context": context });
    let id = client.begin("textDocument/codeAction", params);
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    let shown = client.diagnostics(URI);
    assert!(
        shown.len() == 1001 && shown[1000]["message"].as_str().unwrap().starts_with("500 more")
    );
}

#[test]
fn settings_arrive_at_the_start_by_notification_or_on_request() {
    let options =
        json!({ "defaultTarget": "gfx942:xnack-", "defsym": [], "strict": null, "waveSize": 16 });
    let mut client =
        Client::start_with(json!({ "capabilities": {}, "initializationOptions": options }));
    assert_eq!(problems(client.open(URI, MISSING_WAIT)), [format!("3 {WAIT}")]);
    let complaint = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(complaint["params"]["message"].as_str().unwrap().contains("waveSize"));
    let section = json!({ "defaultTarget": "gfx942:xnack-", "ignore": ["wait"] });
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "amdgpu-analyzer": section } }),
    );
    assert_eq!(problems_after(&mut client, URI, 1), [""; 0]);

    let mut capabilities = full_capabilities();
    capabilities["workspace"]["configuration"] = json!(true);
    let mut client = Client::start_with(json!({ "capabilities": capabilities }));
    client.wait_for(|message| message["method"] == "workspace/configuration");
    assert_eq!(problems(client.open(URI, MISSING_WAIT)), ["1 coverage/no-target"]);
    client.settings = section;
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    assert_eq!(problems_after(&mut client, URI, 1), [""; 0]);
}

#[test]
fn watched_files_bring_new_settings_and_includes() {
    let folder = Folder::new(&[]);
    let (mut client, uri) = (Client::start(), folder.uri("k.s"));
    client.wait_for(|message| message["method"] == "client/registerCapability");
    assert_eq!(problems(client.open(&uri, &format!("{TARGET}.include \"body.inc\"\n"))).len(), 1);
    let write = |client: &mut Client, name, text: &str| {
        folder.write(name, text);
        client.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": [{ "uri": folder.uri(name), "type": 1 }] }),
        );
    };
    write(&mut client, "body.inc", "s_endpgm\n");
    assert_eq!(problems_after(&mut client, &uri, 1), [""; 0]);
    write(&mut client, "body.inc", MISSING_WAIT);
    assert_eq!(problems_after(&mut client, &uri, 0), [format!("2 {WAIT}")]);
    write(&mut client, "amdgpu-analyzer.toml", "ignore = ['wait']");
    assert_eq!(problems_after(&mut client, &uri, 1), [""; 0]);
}

#[test]
fn an_include_is_read_through_its_includer_which_sees_unsaved_edits() {
    let (includer, body) = (
        format!("{TARGET}.set DATA, 1\n.include \"body.inc\"\n"),
        MISSING_WAIT.replace("v1, v1", "v[DATA], v1"),
    );
    let folder = Folder::new(&[("k.s", &includer), ("body.inc", &body)]);
    let (mut client, outer, inner) = (Client::start(), folder.uri("k.s"), folder.uri("body.inc"));
    assert_eq!(problems(client.open(&inner, &body)), [format!("3 {WAIT}")]);
    let [found] = &client.open(&outer, &includer)[..] else { panic!() };
    assert!(
        found["range"]["start"]["line"] == 2
            && found["message"].as_str().unwrap().starts_with("body.inc:3: ")
    );

    let actions = client.actions(&inner, "v_add", Some(&["source.fixAll"]));
    client.apply(&actions[0]["edit"]);
    assert_eq!(problems(client.diagnostics(&inner)), [""; 0]);
    assert_eq!(problems_after(&mut client, &outer, 1), [""; 0]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": inner } }));
    assert_eq!(problems_after(&mut client, &outer, 0), [format!("3 {WAIT}")]);
}

#[test]
fn hints_follow_the_problems_and_move_with_the_text() {
    let mut client = Client::start();
    let text = missing_wait().replace("  s_endpgm", "  s_waitcnt lgkmcnt(0)\n  s_endpgm");
    assert_eq!(brief(&client.open(URI, &text)), [format!("4 {WAIT}")]);
    client.replace(URI, "  v_add", "  s_waitcnt vmcnt(1)\n  v_add");
    let is_hint = |found: &Value| found["code"] == "perf/redundant-wait";
    let hint = std::iter::repeat_with(|| client.diagnostics(URI)).flatten().find(is_hint).unwrap();
    assert_eq!(
        json!([hint["severity"], hint["tags"], hint["range"]["start"]["line"]]),
        json!([4, [1], 5])
    );
    let actions = client.actions(URI, "lgkmcnt", Some(&["quickfix"]));
    assert_eq!(actions[0]["diagnostics"][0], hint);

    client.replace(URI, "  global_load", "\n  global_load");
    assert!(brief(&client.diagnostics(URI)).contains(&"7 perf/redundant-wait".into()));
}

#[test]
fn a_rewrite_is_offered_at_the_cursor_and_worked_out_when_picked() {
    let mut client = Client::start();
    let pair = "v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3";
    client.open(URI, &format!("; amdgpu-analyzer: target=gfx1100\n  {pair} ; both\n  s_endpgm\n"));
    let menu = client.actions(URI, "v_dual", Some(&["refactor"]));
    let split = menu.into_iter().find(|action| action["title"] == "Split VOPD").unwrap();
    let resolved = client.request("codeAction/resolve", split);
    client.apply(&resolved["edit"]);
    let text = client.text(URI).replace("_e32", "");
    assert!(
        text.ends_with("\n  v_mov_b32 v0, v2 ; both\n  v_mov_b32 v1, v3\n  s_endpgm\n"),
        "{text}"
    );
}

#[test]
fn a_slow_check_shows_its_progress_and_does_not_hold_up_a_hover() {
    let (mut client, slow) = (Client::start(), "untitled:slow.s");
    client.open(URI, &with_wait());
    let is_done = |message: &Value| message["params"]["uri"] == slow;
    // How much work is slow depends on the machine.
    let shows_progress = |rounds: &u32| {
        let body = format!(".rept {rounds}\nds_read_b32 v1, v0\nv_mov_b32 v2, v1\n.endr\n");
        client.open_without_waiting(slow, &format!("{TARGET}{body}"));
        let first = client
            .wait_for(|message| is_done(message) || message["params"]["value"]["kind"] == "begin");
        if is_done(&first) {
            return false;
        }
        let hover = client.ask(
            "hover",
            URI,
            json!({ "position": client.range_of(URI, "s_waitcnt")["start"] }),
        );
        hover.is_object() && !client.inbox.drain(..).any(|message| is_done(&message))
    };
    assert!((13..20).map(|power| 1 << power).find(shows_progress).is_some());
    client.wait_for(|message| message["params"]["value"]["kind"] == "end");
}
