//! What waits and nops do, and how to make them.

use amdgpu_isa::waits::{Counter, Packing, Waits};
use amdgpu_isa::{Class, Generation, Kind, Opcode, Register, Role, Target};

use crate::{Access, Instruction, Operand, Value};

/// The most wait states that one `s_nop` gives. The hardware ignores the higher bits of its count.
pub fn longest_nop(target: Target) -> u8 {
    match target.generation() {
        Generation::Gfx6 | Generation::Gfx7 => 8,
        Generation::Gfx12 | Generation::Gfx125 => 128,
        _ => 16,
    }
}

impl Instruction {
    pub fn kind(&self) -> Kind {
        self.opcode().kind()
    }

    /// The immediate of a program-control instruction.
    pub fn first_immediate(&self) -> Option<i64> {
        self.operands().iter().find_map(Operand::immediate)
    }

    /// Whether it emits no code that we can see.
    pub fn is_silent(&self) -> bool {
        self.is(Class::META) || matches!(self.kind(), Kind::Bundle | Kind::InlineAssembly)
    }

    /// The wait states that it puts between its neighbours.
    pub fn wait_states(&self, target: Target) -> u8 {
        match self.kind() {
            Kind::Nop => {
                (self.first_immediate().unwrap_or(0) as u8 & (longest_nop(target) - 1)) + 1
            }
            _ => u8::from(!self.is_silent()),
        }
    }

    /// What a wait instruction waits for. A count that comes from an SGPR proves nothing.
    pub fn waits(&self, target: Target) -> Waits {
        match self.kind() {
            Kind::Wait(packing)
                if let Some(count) = self.first_immediate()
                    && self.registers(Access::all()).all(|register| !register.is_scalar()) =>
            {
                packing.decode(count, target)
            }
            Kind::WaitIdle => {
                let counters = Counter::ALL.into_iter().filter(|counter| counter.limit(target) > 0);
                counters.fold(Waits::default(), |waits, counter| waits.with(counter, 0))
            }
            _ => Waits::default(),
        }
    }

    /// An instruction by its name in MIR, which every target that calls for it must have.
    pub fn named(name: &str, target: Target, explicit: impl IntoIterator<Item = Operand>) -> Self {
        let opcode = Opcode::from_mir_name(name, target.processor);
        Self::build(
            opcode.unwrap_or_else(|| panic!("{name} is not in the instruction table")),
            explicit,
        )
    }

    /// An `s_nop` of 1 to [`longest_nop`] wait states.
    pub fn nop(wait_states: u8, target: Target) -> Self {
        Self::named("S_NOP", target, [Operand::constant(Role::Simm16, i64::from(wait_states) - 1)])
    }

    /// The wait instruction with this packing, for those of `waits` that it holds.
    pub fn wait(packing: Packing, waits: Waits, target: Target) -> Self {
        let count = Operand::constant(Role::Simm16, packing.encode(waits, target));
        if let Packing::Single(counter) = packing
            && target.generation() < Generation::Gfx12
        {
            let name = format!("S_WAITCNT_{}", counter.name(target).to_uppercase());
            return Self::named(
                &name,
                target,
                [
                    Operand::new(
                        Role::Sdst,
                        Access::READ | Access::UNDEF,
                        Value::Register(Register::NULL),
                    ),
                    count,
                ],
            );
        }
        let name = match packing {
            Packing::Waitcnt => "S_WAITCNT".to_owned(),
            Packing::Depctr => "S_WAITCNT_DEPCTR".to_owned(),
            Packing::WithDs(counter) => {
                format!("S_WAIT_{}_DSCNT", counter.name(target).to_uppercase())
            }
            Packing::Single(counter) => format!("S_WAIT_{}", counter.name(target).to_uppercase()),
        };
        Self::named(&name, target, [count])
    }
}
