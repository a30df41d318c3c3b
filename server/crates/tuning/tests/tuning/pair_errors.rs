//! Illegal pairs, and their fixes.

use amdgpu_isa::{Opcode, Target};
use amdgpu_program::pair::{Form, OPERATIONS, Slot};

use crate::support::{Setup, mir, tidy};

const GFX11: Setup = Setup("gfx1100", "vopd");
const GFX12: Setup = Setup("gfx1200", "vopd");
const GFX1250: Setup = Setup("gfx1250", "vopd");

#[test]
fn each_constraint_is_named_with_its_registers() {
    let cases = [
        (
            GFX11,
            "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v8",
            "src-bank: v4 and v8 are both in bank 0",
        ),
        (
            GFX12,
            "v_dual_add_f32 v0, v4, v5 :: v_dual_add_f32 v1, v4, v6",
            "src-bank: both halves read v4",
        ),
        (
            GFX11,
            "v_dual_fmac_f32 v0, v4, v5 :: v_dual_fmamk_f32 v1, v6, 7, v2",
            "src-bank: addends v0 and v2 are both even",
        ),
        (
            GFX11,
            "v_dual_mov_b32 v1, v4 :: v_dual_mov_b32 v3, v5",
            "dst-parity: destinations v1 and v3 are both odd",
        ),
        (
            GFX11,
            "v_dual_mov_b32 v0, 100 :: v_dual_mov_b32 v1, 200",
            "literal: 0x64 and 0xc8 are two literals",
        ),
        (
            GFX11,
            "v_dual_fmaak_f32 v0, v4, v5, 1.0 :: v_dual_mov_b32 v1, 200",
            "literal: 0x3f800000 and 0xc8",
        ),
        (
            GFX11,
            "v_dual_cndmask_b32 v0, s0, v4 :: v_dual_mov_b32 v1, 99",
            "scalar-limit: s0, vcc_lo and a literal are 3",
        ),
        (
            Setup("gfx1100-wave64", "vopd"),
            "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v5",
            "wave32: ",
        ),
        (
            GFX1250,
            "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v0, v5",
            "dst-overlap: both halves write v0",
        ),
        (
            GFX1250,
            "v_dual_add_f64 v[0:1], v[4:5], v[8:9] :: v_dual_mov_b32 v2, v13",
            "src-bank: v[4:5] and v13 are both in bank 1",
        ),
        (
            GFX1250,
            "v_dual_fma_f32 v0, v4, v5, v6 :: v_dual_fma_f32 v2, v5, v6, v10",
            "src-bank: v6 and v10 are both in bank 2",
        ),
        (
            GFX11,
            "v_dual_cndmask_b32 v0, s0, v4 :: v_dual_mov_b32 v1, vcc_lo",
            "scalar-limit: s0, vcc_lo and vcc are 3",
        ),
    ];
    for (setup, code, expected) in cases {
        let found = setup.findings(code);
        assert!(
            found.len() == 1 && found[0].starts_with(&format!("1 vopd/{expected}")),
            "{code}: {found:?}"
        );
    }
}

#[test]
fn near_misses_are_legal() {
    GFX12.assert_silent("v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v8");
    GFX11.assert_silent("v_dual_add_f32 v0, v4, v5 :: v_dual_add_f32 v1, v5, v4");
    GFX11.assert_silent("v_dual_fmaak_f32 v0, v4, v5, 200 :: v_dual_mov_b32 v1, 200");
    GFX11.assert_silent("v_dual_mov_b32 v0, 1.0 :: v_dual_mov_b32 v1, 200");
    GFX11.assert_silent("v_dual_cndmask_b32 v0, s0, v4 :: v_dual_cndmask_b32 v1, s0, v5");
    GFX11.assert_silent(".globl far\nv_dual_mov_b32 v0, far :: v_dual_mov_b32 v1, far");
    GFX1250.assert_silent("v_dual_mov_b32 v0, 0 :: v_dual_dot2acc_f32_f16 v1, v4, v6");
    GFX1250.assert_silent("v_dual_add_f32 v0, v4, v5 :: v_dual_add_f32 v2, v4, v6");
    GFX1250.assert_silent("v_dual_fma_f32 v0, v4, v5, v6 :: v_dual_fma_f32 v2, v5, v6, v8");
}

#[test]
fn sources_are_swapped_in_their_own_spelling() {
    let fixes = GFX12
        .quick_fixes(".set b, 8\nv_dual_add_f32 v0, v4, v5 :: v_dual_sub_f32 v1, v[b], v7 ; why");
    let expected = [
        (
            "Swap the sources of the second half",
            "v_dual_add_f32 v0, v4, v5 :: v_dual_subrev_f32 v1, v7, v[b] ; why",
        ),
        ("Split VOPD", "v_add_f32 v0, v4, v5 ; why\nv_sub_f32 v1, v[b], v7"),
    ];
    assert_eq!(
        fixes,
        expected.map(|(title, code)| (title.to_owned(), format!(".set b, 8\n{code}\n")))
    );
}

#[test]
fn a_split_reads_before_it_overwrites() {
    GFX11.assert_fix(
        "v_dual_mov_b32 v0, v5 :: v_dual_mov_b32 v2, v0",
        "v_mov_b32 v2, v0\nv_mov_b32 v0, v5",
    );
    assert_eq!(GFX11.quick_fixes("v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v2, v0"), []);
}

#[test]
fn a_swap_that_would_lose_an_interlock_gives_way_to_a_split() {
    let code =
        "v_mov_b32 v4, 0\nv_mov_b32 v6, 0\nv_dual_add_f32 v0, v4, v4 :: v_dual_add_f32 v1, v8, v6";
    assert!(!GFX11.fix_all(code).contains("::"));
}

#[test]
fn every_kind_of_half_splits() {
    let code = tidy(
        "v_dual_fma_f32 v0, -v4, v5, v6 :: v_dual_bitop2_b32 v2, v5, v6 bitop3:0x14
         v_dual_cndmask_b32 v0, -v4, v5, s2 :: v_dual_bitop2_b32 v2, v5, v6 bitop3:0x10
         v_dual_mul_f64 v[0:1], v[4:5], -v[8:9] :: v_dual_fmac_f32 v2, -v6, v10
         v_dual_fmaak_f32 v0, v4, v5, 100 :: v_dual_fmamk_f32 v1, v5, 100, v6
         v_dual_cndmask_b32 v0, v4, v5 :: v_dual_lshlrev_b32 v1, 2, v6",
    );
    let split = GFX1250.rewritten(&code, "Split", 0..5).unwrap();
    assert_eq!((split.lines().count(), split.contains("::")), (10, false));
}

#[test]
fn a_dot_product_that_exists_only_in_pairs_splits_to_its_long_form() {
    let code = "v_dual_dot2acc_f32_f16 v0, v4, v5 :: v_dual_dot2acc_f32_bf16 v2, v5, v6";
    let bf16 = "v_dot2_f32_bf16 v2, v5, v6, v2";
    assert_eq!(GFX11.fix_all(code), format!("v_dot2acc_f32_f16 v0, v4, v5\n{bf16}\n"));
    assert_eq!(GFX12.fix_all(code), format!("v_dot2_f32_f16 v0, v4, v5, v0\n{bf16}\n"));
}

#[test]
fn mir_pairs_are_checked_and_split() {
    let code = mir(
        "$vgpr0, $vgpr2 = V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx11 $vgpr4, $vgpr5, implicit $exec",
    );
    let split = "$vgpr0 = V_MOV_B32_e32 $vgpr4, implicit $exec\n$vgpr2 = V_MOV_B32_e32 $vgpr5, implicit $exec";
    GFX11.assert_fix(&code, &mir(split));
}

#[test]
fn every_pair_that_the_slots_allow_is_in_the_instruction_table() {
    let forms = [
        ("gfx1100", Form::Vopd, "gfx11"),
        ("gfx1200", Form::Vopd, "gfx12"),
        ("gfx1250", Form::Vopd, "gfx1250"),
        ("gfx1250", Form::Vopd3, "e96_gfx1250"),
    ];
    for (name, form, family) in forms {
        let target: Target = name.parse().unwrap();
        let fitting =
            |slot| OPERATIONS.iter().filter(move |operation| operation.fits(slot, form, target));
        for (x, y) in fitting(Slot::X).flat_map(|x| fitting(Slot::Y).map(move |y| (x, y))) {
            let [x_name, y_name] = [x, y].map(|one| one.component(form).concat());
            let name = format!("V_DUAL_{x_name}_X_{y_name}_{family}");
            assert!(
                Opcode::from_mir_name(&name, target.processor).is_some_and(Opcode::is_available),
                "{name}"
            );
        }
    }
}
