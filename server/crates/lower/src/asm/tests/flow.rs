//! Branches, long jumps, calls and listings.

use amdgpu_program::{Block, Function};

use super::*;

/// Each block as its first line, from 1, and those of its successors. A copy has a prime.
#[track_caller]
fn graph_on(processor: &str, text: &str) -> String {
    let lowered = lower_with(text, &on(processor), &Folder(&[]));
    assert_eq!(findings(&lowered), [""; 0]);
    let describe = |function: &Function| {
        let name = |block: &Block| match function.statements.get(block.statements.start) {
            None => "end".to_owned(),
            Some(first) => {
                let is_copy = block.statements.start >= function.own_statements().len();
                format!("{}{}", first.origin.line + 1, if is_copy { "'" } else { "" })
            }
        };
        let blocks = function.flow.blocks();
        let edges = |block: &Block| {
            let successors: Vec<_> =
                block.successors.iter().map(|&next| name(&blocks[next])).collect();
            format!("{}>{}", name(block), successors.join(","))
        };
        blocks.iter().map(edges).collect::<Vec<_>>().join(" ")
    };
    lowered.program.functions.iter().map(describe).collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn graph(text: &str) -> String {
    graph_on("gfx900", text)
}

#[test]
fn a_branch_lists_its_target_first() {
    assert_eq!(
        graph("s_nop 0\na: s_nop 0\ns_cbranch_scc0 a\ns_branch b\ns_endpgm\nb:"),
        "1>2 2>2,4 4>end 5> end>"
    );
    assert_eq!(graph("1: s_branch 1f\n1: s_branch 1b\nx = y\ny: s_branch x"), "1>2 2>2 | 4>4");
}

#[test]
fn a_numeric_offset_counts_literals_and_padding() {
    assert_eq!(graph("s_cbranch_scc0 2\ns_mov_b32 s0, 0x1234\ns_branch 65532"), "1>3,2 2>3 3>1");
    assert_eq!(graph("s_branch 4\n.p2align 4\ns_nop 0\ns_endpgm"), "1>4 3>4 4>");
    for offset in [1, 9, -9] {
        let lowered = lower(&format!("s_branch {offset}\ns_mov_b32 s0, 0x1234\ns_endpgm"));
        assert_eq!(findings(&lowered), ["1 coverage/unresolved-jump"]);
    }
}

#[test]
fn a_listing_survives_deleted_and_added_lines() {
    let listing = "k.o:\tfile format elf64-amdgpu\nDisassembly of section .text:\n0000000000000000 <k>:\n\
                   s_cbranch_scc0 3 // 000000000000: BF840002 <k+0xc>\n\
                   v_nop // 000000000008: 7E000000\n\
                   s_nop 0\n\
                   s_endpgm // 000000000010: BF810000\n\
                   s_nop 0 // 000000000014: BF800000\n\
                   0000000000000100 <j>:\n\
                   s_endpgm // 000000000100: BF810000";
    assert_eq!(graph(listing), "4>6,5 5>6 6> 8> | 10>");
}

#[test]
fn long_branches_are_followed() {
    let jump = |arithmetic| {
        graph(&format!(
            "s_getpc_b64 s[4:5]\n{arithmetic}\ns_addc_u32 s5, s5, 0\ns_setpc_b64 s[4:5]\ns_nop 0\n.Lto: s_endpgm"
        ))
    };
    assert_eq!(jump(".Lpc: s_add_u32 s4, s4, (.Lto-.Lpc)&4294967295"), "1>6 5>6 6>");
    assert_eq!(jump("s_add_u32 s4, s4, 16"), "1>6 5>6 6>");
    assert_eq!(jump("s_add_i32 s6, .Lto, 4\ns_add_u32 s4, s4, s6"), "1>7 6>7 7>");
    assert_eq!(jump("s_add_i32 s6, 16, 4\ns_add_u32 s4, s4, s6"), "1>7 6>7 7>");
    assert_eq!(
        graph_on("gfx1250", "s_add_pc_i64 .Lto-.Lpc\n.Lpc: s_nop 0\n.Lto: s_endpgm"),
        "1>3 2>3 3>"
    );
}

#[test]
fn an_address_that_is_overwritten_is_lost() {
    let lowered = lower("s_getpc_b64 s[4:5]\ns_mov_b32 s4, s9\ns_setpc_b64 s[4:5]");
    assert_eq!(findings(&lowered), ["3 coverage/unresolved-jump"]);
}

#[test]
fn each_call_returns_to_its_own_caller() {
    let text = "s_call_b64 s[4:5], f\ns_call_b64 s[4:5], f\ns_endpgm\nf: s_setpc_b64 s[4:5]";
    assert_eq!(graph(text), "1>4' 2>4 3> 4>3 4'>2");
}

#[test]
fn an_address_taken_before_a_branch_makes_a_call() {
    let call = "s_getpc_b64 s[4:5]\ns_cbranch_scc0 f\n";
    let text = format!("{call}{call}s_endpgm\nf: s_add_u32 s6, s4, 4\ns_setpc_b64 s[6:7]");
    assert_eq!(graph(&text), "1>6',3 3>6',5 5> 6> 6'>3 6'>5");
}

#[test]
fn routines_call_routines() {
    let text = "s_call_b64 s[4:5], f\ns_call_b64 s[4:5], f\ns_endpgm\n\
                f: s_call_b64 s[6:7], g\ns_setpc_b64 s[4:5]\ng: s_setpc_b64 s[6:7]";
    assert_eq!(graph(text), "1>4' 2>4 3> 4>6 5>3 6>5 4'>6' 5'>2 6'>5'");
}

#[test]
fn a_call_through_a_register_has_each_routine_that_it_may_hold() {
    let text = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f+4\ns_cbranch_scc0 go\n\
                s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g+4\n\
                go: s_swappc_b64 s[6:7], s[4:5]\ns_endpgm\n\
                f: s_setpc_b64 s[6:7]\ng: s_setpc_b64 s[6:7]";
    assert_eq!(graph(text), "1>6,4 4>6 6>8,9 7> 8>7 9>7");
}

#[test]
fn calls_and_tail_calls_leave_the_function() {
    let text = ".type f,@function\nf: s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g@rel32@lo+4\n\
                s_swappc_b64 s[30:31], s[4:5]\ns_setpc_b64 s[4:5]\n\
                .type g,@function\ng: s_setpc_b64 s[30:31]";
    assert_eq!(graph(text), "2> | 7>");
}
