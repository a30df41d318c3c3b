use amdgpu_hazards::{Checker, Inspector};
use amdgpu_program::{Cancel, Function, Selection};
use itertools::Itertools;

use crate::fixture::check;

fn inspect(target: &str, text: &str) -> (Inspector, Function) {
    let (snapshot, mut checker) = (check(target, text), Checker::default());
    checker.check(&snapshot.lowered.program, &Selection::default(), &Cancel::default()).unwrap();
    (checker.inspectors().remove(0), snapshot.functions()[0].clone())
}

#[test]
fn a_consumer_knows_what_it_needs_and_has_across_blocks() {
    let text = "v_readfirstlane_b32 s4, v0\ns_nop 5\ns_cbranch_execz .Lnext\n.Lnext:\nbuffer_load_dword v1, v2, s[0:3], s4 offen";
    let (inspector, function) = inspect("gfx900", text);
    let found = inspector
        .requirements(&function, 3)
        .into_iter()
        .map(|need| (need.producer, need.needed, need.present, need.met));
    assert_eq!(found.collect_vec(), [(Some(0), "5 wait states".to_owned(), "7".to_owned(), true)]);
    let owed =
        inspector.obligations(&function, 0).into_iter().map(|owed| (owed.rule.code, owed.needs));
    assert!(
        owed.collect_vec().contains(&("hazard/valu-sgpr-lane-select", "4 wait states".to_owned()))
    );
}

#[test]
fn a_wait_knows_its_queue_and_what_it_protects() {
    let text = "global_load_dword v2, v[0:1], off\nglobal_store_dword v[0:1], v4, off\ns_waitcnt vmcnt(1)\ns_mov_b32 s0, 0\nv_mov_b32 v3, v2";
    let (inspector, function) = inspect("gfx942:xnack-", text);
    assert_eq!(
        inspector.in_flight(&function, 2).iter().map(|op| (op.producer, op.count)).collect_vec(),
        [(0, 1), (1, 0)]
    );
    assert_eq!(
        inspector.protects(&function, 2).iter().map(|it| (it.consumer, it.producer)).collect_vec(),
        [(4, Some(0))]
    );
}
