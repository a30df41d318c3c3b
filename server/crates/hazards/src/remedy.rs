//! Turns a remedy into the smallest change that gives it.

use amdgpu_isa::waits::{Packing, Waits};
use amdgpu_isa::{Generation, Kind, Register, Role, Target, WaveSize};
use amdgpu_program::{Access, Instruction, Operand, Value, longest_nop};
use smallvec::SmallVec;

use crate::demand::Remedy;

pub enum Change {
    /// Goes just before the consumer.
    Insert(Instruction),
    /// Sets an immediate of the instruction this far before the consumer, which is itself 0.
    Set { back: usize, role: Role, value: i64 },
}

type Changes = SmallVec<[Change; 2]>;

/// `fillers` are the waits, nops and markers just before the consumer, in order.
pub fn changes(remedy: Remedy, fillers: &[&Instruction], target: Target) -> Changes {
    // A `v_nop` is counted by `va_vdst`, so a count that is right after it is too weak before it.
    let neighbours = (1..)
        .zip(fillers.iter().rev().copied())
        .take_while(|(_, filler)| filler.kind() != Kind::VectorNop);
    let insert = |name, operands: &[Operand]| {
        Change::Insert(Instruction::named(name, target, operands.iter().copied()))
    };
    let self_move = |name, destination, register| {
        let source =
            Operand::new(Role::Src0, Access::READ | Access::UNDEF, Value::Register(register));
        insert(name, &[Operand::written(destination, register), source])
    };
    let one = |change| Changes::from_iter([change]);
    match remedy {
        Remedy::Wait(waits) => wait(waits, neighbours, target),
        Remedy::WaitStates(count) => wait_states(count, neighbours, target),
        Remedy::Field(role, _, count) => one(Change::Set { back: 0, role, value: count.into() }),
        Remedy::VectorNops(count) => (0..count).map(|_| insert("V_NOP_e32", &[])).collect(),
        Remedy::ScalarMove => one(insert(
            "S_MOV_B32",
            &[Operand::written(Role::Sdst, Register::NULL), Operand::constant(Role::Src0, 0)],
        )),
        Remedy::SelfMove(register) => one(self_move("V_MOV_B32_e32", Role::Vdst, register)),
        Remedy::CopyVcc => {
            let (name, vcc) = match target.wave_size {
                WaveSize::Wave32 => ("S_MOV_B32", Register::VCC_LO),
                WaveSize::Wave64 => ("S_MOV_B64", Register::VCC),
            };
            one(insert(name, &[Operand::written(Role::Sdst, vcc), Operand::read(Role::Src0, vcc)]))
        }
        Remedy::ScalarCacheWriteBack => one(insert("S_DCACHE_WB", &[])),
    }
}

fn wait<'a>(
    mut missing: Waits,
    neighbours: impl Iterator<Item = (usize, &'a Instruction)>,
    target: Target,
) -> Changes {
    let mut changes = Changes::new();
    let take = |packing: Packing, missing: &mut Waits| {
        let mut taken = Waits::default();
        for counter in packing.counters(target) {
            taken.set(counter, missing.get(counter));
            missing.set(counter, None);
        }
        taken
    };
    for (back, neighbour) in neighbours {
        let Kind::Wait(packing) = neighbour.kind() else { continue };
        let is_legacy = packing == Packing::Waitcnt && target.generation() >= Generation::Gfx12;
        if is_legacy || neighbour.reads().any(Register::is_scalar) {
            continue;
        }
        let taken = take(packing, &mut missing);
        if !taken.is_empty() {
            let value = packing.encode(neighbour.waits(target).and(taken), target);
            changes.push(Change::Set { back, role: Role::Simm16, value });
        }
    }
    while let Some((counter, _)) = missing.iter().next() {
        let packing = Packing::holding(counter, missing, target);
        changes.push(Change::Insert(Instruction::wait(
            packing,
            take(packing, &mut missing),
            target,
        )));
        missing.set(counter, None);
    }
    changes
}

fn wait_states<'a>(
    mut missing: u8,
    neighbours: impl Iterator<Item = (usize, &'a Instruction)>,
    target: Target,
) -> Changes {
    let mut changes = Changes::new();
    let longest = longest_nop(target);
    for (back, nop) in neighbours.filter(|(_, neighbour)| neighbour.kind() == Kind::Nop) {
        let present = nop.wait_states(target);
        let added = missing.min(longest - present);
        if added > 0 {
            changes.push(Change::Set {
                back,
                role: Role::Simm16,
                value: i64::from(present + added - 1),
            });
            missing -= added;
        }
    }
    while missing > 0 {
        changes.push(Change::Insert(Instruction::nop(missing.min(longest), target)));
        missing = missing.saturating_sub(longest);
    }
    changes
}
