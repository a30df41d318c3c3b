use amdgpu_check::text;
use amdgpu_program::{FileId, Language, Origin};
use itertools::Itertools;

use super::rename::rename;
use super::{definitions, highlights, references};
use crate::testing::{Fixture, asm, mir};

/// Such as `3:v1`, with lines from 0 and a `+` before those of an include.
fn place(fixture: &Fixture, at: Origin) -> String {
    format!("{}{}:{}", if at.file == FileId::ROOT { "" } else { "+" }, at.line, fixture.text(at))
}

fn defined(fixture: Fixture) -> String {
    definitions(fixture.document(), fixture.cursor)
        .into_iter()
        .map(|at| place(&fixture, at))
        .join(" ")
}

fn referred(fixture: Fixture) -> String {
    references(fixture.document(), fixture.cursor).iter().map(|it| place(&fixture, it.at)).join(" ")
}

/// The root file after the rename, or the refusal.
fn renamed(fixture: Fixture, name: &str) -> String {
    rename(fixture.document(), fixture.cursor, name).map_or_else(
        |refusal| refusal,
        |edits| {
            let own = edits.into_iter().filter(|edit| edit.file == FileId::ROOT).collect_vec();
            text::apply(fixture.document().text(), &own).to_string()
        },
    )
}

#[test]
fn a_name_leads_to_the_definition_in_force() {
    assert_eq!(defined(asm("gfx942", "n = 1\n.set n, 2\ns_nop §n\nn = 3")), "1:n");
    assert_eq!(defined(asm("gfx942", "s_branch §end\nend: s_endpgm")), "1:end");
    assert_eq!(defined(asm("", "s_branch §end\nend: s_endpgm")), "1:end");
    assert_eq!(defined(asm("gfx942", "1: s_branch §1f\n1: s_nop 0\n1: s_endpgm")), "1:1");
    assert_eq!(defined(asm("gfx942", ".macro a x\n.endm\n.macro b x\ns_nop \\§x\n.endm")), "2:x");
}

#[test]
fn names_cross_includes() {
    assert_eq!(defined(asm("gfx942", ".include \"com§mon.inc\"")), "+0:");
    assert_eq!(defined(asm("gfx942", ".include \"common.inc\"\n§clear 1")), "+1:clear");
    let text = ".include \"common.inc\"\n.if 0\ns_nop §shared ; shared\n.endif\nshared_too = 1";
    assert_eq!(referred(asm("gfx942", text)), "2:shared +0:shared +2:shared");
}

#[test]
fn a_register_leads_to_every_write_that_reaches_it() {
    let text = "v_mov_b32 v0, 0\nv_mov_b32 v0, 1\nv_mov_b32 v1, 1\nloop: ds_write_b64 v4, §v[0:1]\nv_mov_b32 v1, 2\ns_cbranch_scc0 loop\nv_mov_b32 v0, 3";
    assert_eq!(defined(asm("gfx942", text)), "1:v0 2:v1 4:v1");
    let text = "$vgpr0_vgpr1 = IMPLICIT_DEF\nS_NOP 0, implicit §$vgpr1";
    assert_eq!(defined(mir("gfx942", text)), "4:$vgpr0_vgpr1");
}

#[test]
fn highlights_follow_overlapping_ranges() {
    let fixture = asm("gfx942", "ds_read_b64 v[2:3], v0\nv_add_f32 v4, v2, §v3");
    let found = highlights(fixture.document(), fixture.cursor);
    let found = found.iter().map(|it| (place(&fixture, it.at), it.is_write)).collect_vec();
    assert_eq!(found, [("0:v[2:3]".to_owned(), true), ("1:v3".to_owned(), false)]);
}

#[test]
fn mir_names_stay_in_their_function() {
    let body = "%1:vgpr_32 = IMPLICIT_DEF\n%10:vgpr_32 = COPY §%1\n...\n---\nname: g\nbody: |\nbb.0:\n%1:vgpr_32 = IMPLICIT_DEF";
    assert_eq!(referred(mir("gfx942", body)), "4:%1 5:%1");
    assert_eq!(defined(mir("gfx942", body)), "4:%1");
    assert_eq!(defined(mir("gfx942", "S_BRANCH §%bb.1\nbb.10:\nbb.1.exit:")), "6:bb.1");
}

#[test]
fn a_kernel_is_renamed_in_its_descriptor_and_metadata() {
    let text = ".globl k\n§k: s_mov_b32 s0, k@rel32@lo ; k\n.amdhsa_kernel k\n.end_amdhsa_kernel\n.amdgpu_metadata\n  - .name: k\n    .symbol: 'k.kd'\n.end_amdgpu_metadata";
    let expected = ".globl go\ngo: s_mov_b32 s0, go@rel32@lo ; k\n.amdhsa_kernel go\n.end_amdhsa_kernel\n.amdgpu_metadata\n  - .name: go\n    .symbol: 'go.kd'\n.end_amdgpu_metadata";
    assert_eq!(renamed(asm("gfx942", text), "go"), expected);
}

#[test]
fn a_rename_leaves_modifiers_and_macros_of_the_same_name() {
    let text = ".macro offset\n.endm\n.set §offset, 4\noffset\nds_read_b64 v[offset:offset+1], v0 offset:offset";
    let expected = ".macro offset\n.endm\n.set n, 4\noffset\nds_read_b64 v[n:n+1], v0 offset:n";
    assert_eq!(renamed(asm("gfx942", text), "n"), expected);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let refusal = |text, name| renamed(asm("gfx942", text), name);
    assert_eq!(refusal("§a = 1\nb = 2", "b"), "b is already in use");
    assert_eq!(refusal("§a = 1", "v7"), "v7 already means something to the assembler");
    assert_eq!(
        refusal(".macro §m\n.endm", "s_nop"),
        "s_nop already means something to the assembler"
    );
    assert!(refusal("§a = 1", "1 x").starts_with("A name holds"));
    assert!(refusal("s_nop §outside", "x").starts_with("No definition of outside"));
    assert!(refusal("v_mov_b32 §v0, 0", "x").starts_with("Only labels"));
}

#[test]
fn blocks_are_renumbered() {
    let text = renamed(mir("gfx942", "successors: %bb.1(0x80000000)\nS_BRANCH %§bb.1\nbb.1:"), "7");
    assert!(text.contains("successors: %bb.7(0x80000000)\nS_BRANCH %bb.7\nbb.7:"), "{text}");
}

#[test]
fn a_virtual_register_keeps_its_place_in_the_header() {
    let text = "---\nname: f\nregisters:\n  - { id: 1, class: vgpr_32 }\nliveins:\n  - { reg: '$vgpr0', virtual-reg: '%1' }\nbody: |\n  bb.0:\n    §%1 = COPY $vgpr0\n";
    let rename = |name| renamed(Fixture::new(Language::Mir, "gfx942", text), name);
    assert_eq!(rename("%7"), text.replace('§', "").replace('1', "7"));
    assert_eq!(rename("x"), "The function's header needs %1 by number, so give it a number");
}
