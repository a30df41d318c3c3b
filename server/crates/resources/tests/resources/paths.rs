//! Compares the liveness of virtual registers with a search of every path, on random graphs.

use std::collections::HashSet;

use amdgpu_program::{Access, Function, Value};
use amdgpu_resources::Pressure;

use crate::function;

const REGISTERS: u32 = 4;

fn generate(random: &mut fastrand::Rng) -> String {
    let blocks = random.usize(1..6);
    let mut text = String::from("---\n");
    for block in 0..blocks {
        let successors: Vec<_> =
            (0..random.usize(..3)).map(|_| format!("%bb.{}", random.usize(..blocks))).collect();
        text += &format!("bb.{block}:\nsuccessors: {}\n", successors.join(", "));
        for _ in 0..random.usize(..5) {
            let (register, part) =
                (random.u32(..REGISTERS), random.choice(["", ".sub0", ".sub1"]).unwrap());
            let flags = random
                .choice(["implicit", "implicit", "implicit-def", "implicit-def undef"])
                .unwrap();
            text += &format!("S_NOP 0, {flags} %{register}{part}:vreg_64\n");
        }
        text += "S_NOP 1\n";
    }
    text
}

/// Whether the first thing to happen to a part on some path from a statement is a read or, going
/// backward, a write.
fn reaches(function: &Function, from: usize, register: u32, part: u32, is_forward: bool) -> bool {
    let (mut seen, mut work) = (HashSet::new(), vec![from]);
    while let Some(at) = work.pop() {
        if !seen.insert(at) {
            continue;
        }
        let operand = function.instruction(at).operands().last().unwrap();
        if let Value::Virtual { index, lanes } = operand.value
            && index == register
        {
            let (covers, writes) =
                (lanes >> (2 * part) & 1 == 1, operand.access.contains(Access::WRITE));
            if covers && writes != is_forward {
                return true;
            }
            if writes && (covers || operand.access.contains(Access::UNDEF)) {
                continue;
            }
        }
        let blocks = function.flow.blocks();
        let block = &blocks[function.flow.block_of(at)];
        match is_forward {
            true if at + 1 < block.statements.end => work.push(at + 1),
            false if at > block.statements.start => work.push(at - 1),
            true => work.extend(block.successors.iter().map(|&next| blocks[next].statements.start)),
            false => {
                work.extend(block.predecessors.iter().map(|&next| blocks[next].statements.end - 1))
            }
        }
    }
    false
}

#[test]
fn a_part_is_live_where_a_path_leads_from_a_write_to_a_read() {
    let mut live_in_all = 0;
    for seed in 0..400 {
        let text = generate(&mut fastrand::Rng::with_seed(seed));
        let function = function(&text, "gfx900");
        let pressure = Pressure::of(&function);
        for end in function.flow.blocks().iter().map(|block| block.statements.end - 1) {
            let is_live = |&(register, part): &(u32, u32)| {
                [true, false]
                    .iter()
                    .all(|&is_forward| reaches(&function, end, register, part, is_forward))
            };
            let live = (0..REGISTERS)
                .flat_map(|register| [(register, 0), (register, 1)])
                .filter(is_live)
                .count();
            assert_eq!(pressure.at[end].vgprs as usize, live, "statement {end} of\n{text}");
            live_in_all += live;
        }
    }
    assert!(live_in_all > 200);
}
