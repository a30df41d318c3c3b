use amdgpu_program::{Access, Function, Value};
use amdgpu_resources::Pressure;

use crate::support::{Setup, mir};

const GFX900: Setup = Setup("gfx900", "perf/pressure");

/// Two loads, and then what uses each. `between` follows the second load.
fn clustered(between: &str) -> String {
    mir(&format!(
        "%0:vgpr_32 = IMPLICIT_DEF
         %1:vreg_64 = DS_READ_B64_gfx9 %0, 0, 0, implicit $exec :: (load (s64), addrspace 3)
         %2:vreg_64 = DS_READ_B64_gfx9 %0, 8, 0, implicit $exec :: (load (s64), addrspace 3) ; second
         {between}
         %3:vgpr_32 = V_AND_B32_e32 %1.sub0, %1.sub1, implicit $exec
         %4:vgpr_32 = V_AND_B32_e32 %2.sub0, %2.sub1, implicit $exec
         S_ENDPGM 0, implicit %0, implicit %3, implicit %4"
    ))
}

#[test]
fn clustered_loads_are_parted() {
    let code = clustered("DBG_VALUE %2, $noreg");
    let gain =
        "9 perf/pressure: register pressure peaks here; another order goes from 5 to 4 VGPRs";
    assert_eq!(GFX900.findings(&code), [gain]);
    let fixed = GFX900.fixed(&code);
    assert!(fixed.contains("; second\n    DBG_VALUE"), "{fixed}");
    assert_eq!(Pressure::of(&GFX900.function(&fixed)).peak.vgprs, 4);
    GFX900.assert_silent(&fixed);
}

#[test]
fn nothing_crosses_a_change_of_exec_or_a_scheduling_barrier() {
    GFX900.assert_silent(&clustered("$exec = S_MOV_B64 -1"));
    GFX900.assert_silent(&clustered("SCHED_BARRIER 0"));
}

#[test]
fn a_load_passes_only_stores_to_other_memory() {
    let code = |space| {
        mir(&format!(
            "%0:vreg_64 = IMPLICIT_DEF
             %1:vreg_128 = FLAT_LOAD_DWORDX4 %0, 0, 0 :: (load (s128), addrspace 1)
             %2:vreg_64 = IMPLICIT_DEF
             FLAT_STORE_DWORDX2 %0, %2, 0, 0 :: (store (s64), addrspace {space})
             S_ENDPGM 0, implicit %0, implicit %1"
        ))
    };
    assert_eq!(GFX900.findings(&code(3)).len(), 1);
    GFX900.assert_silent(&code(1));
}

#[test]
fn putting_off_the_copy_of_an_argument_is_no_gain() {
    GFX900.assert_silent(&mir("%0:vgpr_32 = COPY $vgpr0
         %1:vgpr_32 = COPY $vgpr1
         %2:vgpr_32 = V_MUL_F32_e32 %0, %0
         DS_WRITE_B32_gfx9 %2, %2, 0, 0
         DS_WRITE_B32_gfx9 %1, %1, 0, 0"));
}

#[test]
fn undef_and_killed_follow_the_new_order() {
    GFX900.assert_fix(
        &mir("%0:vgpr_32 = IMPLICIT_DEF
              undef %1.sub0:vreg_64 = V_MOV_B32_e32 %0, implicit $exec
              %2:vreg_128 = DS_READ_B128_gfx9 %0, 0, 0, implicit $exec
              %1.sub1:vreg_64 = V_MOV_B32_e32 killed %0, implicit $exec, implicit %2
              S_ENDPGM 0, implicit %1"),
        &mir("%0:vgpr_32 = IMPLICIT_DEF
              %2:vreg_128 = DS_READ_B128_gfx9 %0, 0, 0, implicit $exec
              undef %1.sub1:vreg_64 = V_MOV_B32_e32 %0, implicit $exec, implicit %2
              %1.sub0:vreg_64 = V_MOV_B32_e32 killed %0, implicit $exec
              S_ENDPGM 0, implicit %1"),
    );
}

/// A loop of random arithmetic, tuples that are built in parts, carries, loads and stores.
fn generate(random: &mut fastrand::Rng) -> String {
    let mut values = vec!["%0".to_owned()];
    let mut lines = vec!["%0:vgpr_32 = COPY $vgpr0".to_owned(), "bb.1:".to_owned()];
    let mut unfinished = Vec::new();
    for number in 1..random.usize(10..50) {
        let [a, b] = [(); 2]
            .map(|()| values[random.usize(values.len().saturating_sub(12)..values.len())].clone());
        let (line, results) = match random.u8(..10) {
            0 | 1 => (
                format!("%{number}:vreg_128 = DS_READ_B128_gfx9 {a}, 0, 0"),
                vec![".sub0", ".sub3"],
            ),
            2 => (format!("DS_WRITE_B32_gfx9 {a}, {b}, 0, 0"), vec![]),
            3 => {
                unfinished.push(number);
                (format!("undef %{number}.sub0:vreg_64 = V_XOR_B32_e32 {a}, {b}"), vec![".sub0"])
            }
            4 if let Some(tuple) = unfinished.pop() => {
                values.push(format!("%{tuple}.sub1"));
                (format!("%{tuple}.sub1:vreg_64 = V_OR_B32_e32 {a}, {b}"), vec![])
            }
            5 => (format!("%{number}:vgpr_32 = V_ADDC_U32_e32 {a}, {b}"), vec![""]),
            6 => (format!("%0:vgpr_32 = V_MIN_F32_e32 {a}, {b}"), vec![]),
            _ => (format!("%{number}:vgpr_32 = V_SUB_F32_e32 {a}, {b}"), vec![""]),
        };
        lines.push(line);
        values.extend(results.iter().map(|part| format!("%{number}{part}")));
    }
    let result = random.choice(values).unwrap();
    mir(&format!(
        "{}\nS_CBRANCH_SCC0 %bb.1\nbb.2:\nS_ENDPGM 0, implicit {result}",
        lines.join("\n")
    ))
}

/// Each tuple's first write is `undef`, and no later one is.
fn assert_undef_is_right(function: &Function) {
    let mut written = Vec::new();
    for operand in function.statements.iter().flat_map(|statement| statement.instruction.operands())
    {
        if let Value::Virtual { index, lanes } = operand.value
            && lanes != u64::MAX
            && operand.access.contains(Access::WRITE)
        {
            assert_eq!(
                operand.access.contains(Access::UNDEF),
                !written.contains(&index),
                "%{index}"
            );
            written.push(index);
        }
    }
}

#[test]
fn rescheduling_keeps_the_meaning_and_lowers_the_peak() {
    let mut lowered = 0;
    for seed in 0..60 {
        let code = generate(&mut fastrand::Rng::with_seed(seed));
        let fixed = GFX900.fixed(&code);
        let [before, after] = [&code, &fixed].map(|text| GFX900.function(text));
        assert_undef_is_right(&after);
        let [old, new] = [before, after].map(|function| Pressure::of(&function).peak.vgprs);
        assert!(new < old || fixed == code, "seed {seed}");
        lowered += usize::from(new < old);
    }
    assert!(lowered > 40, "only {lowered}");
}

#[test]
fn one_fix_leaves_nothing_for_a_new_search() {
    for seed in 0..30 {
        let code = generate(&mut fastrand::Rng::with_seed(100 + seed));
        if !GFX900.findings(&code).is_empty() {
            let (_, fixed) = GFX900.quick_fixes(&code).remove(0);
            GFX900.assert_silent(&fixed);
        }
    }
}
