//! Which results are still in the ALU pipelines when an instruction wants them.
//!
//! The figures and the cases that end a delay are those of LLVM's `AMDGPUInsertDelayAlu`.

use std::collections::BTreeSet;
use std::ops::Range;

use amdgpu_isa::waits::Counter;
use amdgpu_isa::{Class, Generation, Kind, Register, Target};
use amdgpu_program::{Access, Function, Instruction, Marks, Operand};
use smallvec::SmallVec;

use super::hint::{self, Dependency, Needs, Producer};

/// No result stays in flight for more instructions than this.
const MEMORY: usize = 48;

/// The latency of a scalar result that comes beside a vector one.
const CARRY_OUT: u8 = 2;

/// How many instructions are searched for a hint's producer before it is given the benefit of the doubt.
const SEARCH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Valu,
    Trans,
    Salu,
}

fn unit(instruction: &Instruction, target: Target) -> Option<Unit> {
    let is_long = target.generation() == Generation::Gfx125 && instruction.is(Class::XDL);
    match () {
        _ if instruction.is_silent() => None,
        _ if instruction.is(Class::TRANS) || is_long => Some(Unit::Trans),
        _ if instruction.is(Class::VALU) => Some(Unit::Valu),
        _ => instruction.is(Class::SALU).then_some(Unit::Salu),
    }
}

/// A result on its way to one 32-bit register, or a half of it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct InFlight {
    register: Register,
    unit: Unit,
    cycles: u8,
    /// The instructions of each kind that have issued since, its own included.
    valus: u8,
    transcendentals: u8,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Pipelines {
    results: SmallVec<[InFlight; 16]>,
    /// The last SGPR that a VALU instruction wrote.
    scalar_result: Option<Register>,
}

fn explicit(instruction: &Instruction, access: Access) -> impl Iterator<Item = &Operand> {
    let operands = instruction.operands().iter();
    operands
        .filter(move |one| one.access.contains(access) && !one.access.contains(Access::IMPLICIT))
}

fn drains_valu(instruction: &Instruction, target: Target) -> bool {
    let memory = Class::DS | Class::EXP | Class::FLAT | Class::IMAGE | Class::MUBUF | Class::MTBUF;
    match instruction.kind() {
        Kind::SendMessageReturn => true,
        Kind::Wait(_) => instruction.waits(target).get(Counter::VaVdst) == Some(0),
        _ => instruction.is(memory),
    }
}

impl Pipelines {
    fn issue(&mut self, instruction: &Instruction, target: Target) -> Needs {
        if instruction.is_silent() || hint::is_hint(instruction) {
            return Needs::default();
        }
        let has_register = || instruction.registers(Access::all()).next().is_some();
        if instruction.is(Class::SMEM) || instruction.is(Class::SALU) && has_register() {
            self.finish_scalar_result();
        }
        let unit = unit(instruction, target);
        let mut needs = Needs::default();
        if drains_valu(instruction, target) {
            self.results.clear();
        } else if unit.is_some() {
            needs = self.take_sources(instruction);
        }
        if let Some(unit) = unit {
            self.start_results(instruction, unit);
        }
        let cycles = instruction.wait_states(target);
        self.results.retain(|result| {
            result.cycles = result.cycles.saturating_sub(cycles);
            result.valus += u8::from(unit == Some(Unit::Valu));
            result.transcendentals += u8::from(unit == Some(Unit::Trans));
            result.cycles > 0
                && match result.unit {
                    Unit::Valu => result.valus <= Dependency::VALU_REACH,
                    Unit::Trans => result.transcendentals <= Dependency::TRANS_REACH,
                    Unit::Salu => true,
                }
        });
        needs
    }

    /// A scalar instruction waits for the last VALU write of an SGPR, and so for all before it.
    fn finish_scalar_result(&mut self) {
        let is_last = |result: &&InFlight| Some(result.register) == self.scalar_result;
        let Some(&last) = self.results.iter().find(is_last) else { return };
        self.scalar_result = None;
        if last.unit == Unit::Valu {
            self.results.retain(|result| result.unit != Unit::Valu || result.valus < last.valus);
        }
    }

    fn take_sources(&mut self, instruction: &Instruction) -> Needs {
        let mut taken = SmallVec::<[InFlight; 8]>::new();
        for operand in explicit(instruction, Access::READ) {
            let is_kept_lanes =
                instruction.kind() == Kind::WriteLane && operand.access.contains(Access::TIED);
            if let Some(register) = operand.register().filter(|_| !is_kept_lanes) {
                self.results.retain(|result| {
                    let is_read = result.register.overlaps(register);
                    taken.extend(is_read.then_some(*result));
                    !is_read
                });
            }
        }
        let of = |unit| taken.iter().filter(move |result| result.unit == unit);
        let since_trans = of(Unit::Trans).map(|result| result.valus).min().unwrap_or(u8::MAX);
        let trans = of(Unit::Trans).map(|result| result.transcendentals).min();
        // A VALU result that is older than the transcendental one arrives before it.
        let valu =
            of(Unit::Valu).map(|result| result.valus).min().filter(|&back| back <= since_trans);
        let salu = of(Unit::Salu).map(|result| result.cycles).max();
        let mut needs = Needs::default();
        let all =
            [trans.map(Dependency::trans), valu.map(Dependency::valu), salu.map(Dependency::salu)];
        all.into_iter().flatten().for_each(|dependency| needs.push(dependency));
        needs
    }

    fn start_results(&mut self, instruction: &Instruction, unit: Unit) {
        let longest = if unit == Unit::Salu { 4 } else { MEMORY as u16 };
        let latency = instruction.opcode().latency().min(longest) as u8;
        for (index, written) in
            explicit(instruction, Access::WRITE).filter_map(Operand::register).enumerate()
        {
            let cycles = if index > 0 && !written.is_vector() { CARRY_OUT } else { latency };
            if unit != Unit::Salu && !written.is_vector() {
                self.scalar_result = Some(Register::from_slot(written.slots().start));
            }
            self.results.retain(|result| !result.register.overlaps(written));
            let pieces =
                written.slots().filter_map(|slot| Register::from_slot(slot).intersection(written));
            let start =
                |register| InFlight { register, unit, cycles, valus: 0, transcendentals: 0 };
            self.results.extend(pieces.map(start));
        }
    }

    /// Takes the worse case of both, and tells whether that changed anything.
    fn join(&mut self, other: &Self) -> bool {
        let before = self.results.clone();
        for result in &other.results {
            let is_same =
                |one: &&mut InFlight| (one.register, one.unit) == (result.register, result.unit);
            match self.results.iter_mut().find(is_same) {
                Some(known) => {
                    known.cycles = known.cycles.max(result.cycles);
                    known.valus = known.valus.min(result.valus);
                    known.transcendentals = known.transcendentals.min(result.transcendentals);
                }
                None => self.results.push(*result),
            }
        }
        self.results != before
    }

    fn run(
        mut self,
        function: &Function,
        statements: Range<usize>,
        mut visit: impl FnMut(usize, Needs),
    ) -> Self {
        for at in statements {
            if function.statements[at].marks.contains(Marks::AFTER_GAP) {
                self.results.clear();
            }
            visit(at, self.issue(function.instruction(at), function.target));
        }
        self
    }
}

/// What each statement should be told to wait for.
pub fn needs(function: &Function) -> Vec<Needs> {
    let blocks = function.flow.blocks();
    let mut needs = vec![Needs::default(); function.statements.len()];
    let mut entries = vec![Pipelines::default(); blocks.len()];
    let mut pending: BTreeSet<_> = (0..blocks.len()).collect();
    let mut is_visited = vec![false; blocks.len()];
    while let Some(index) = pending.pop_first() {
        let Range { start, end } = blocks[index].statements;
        // What enters a long block cannot matter far into it.
        let is_settled =
            std::mem::replace(&mut is_visited[index], true) && end - start > 4 * MEMORY;
        let range = start..if is_settled { start + 4 * MEMORY } else { end };
        let exit = entries[index].clone().run(function, range, |at, found| needs[at] = found);
        for &next in blocks[index].successors.iter().filter(|_| !is_settled) {
            if entries[next].join(&exit) {
                pending.insert(next);
            }
        }
    }
    needs
}

/// Whether, on some path, the producer that a dependency names writes something that the consumer uses.
pub fn is_real(function: &Function, consumer: usize, dependency: Dependency) -> bool {
    let (wanted, back) = match dependency.producer() {
        Producer::Valu(back) => (Unit::Valu, back),
        Producer::Trans(back) => (Unit::Trans, back),
        Producer::Salu => (Unit::Salu, 4),
        Producer::Other => return true,
    };
    let user = function.instruction(consumer);
    if hint::is_hint(user) {
        return false;
    }
    let feeds = |producer: &Instruction| {
        let used = || user.registers(Access::READ | Access::WRITE);
        let mut results = producer
            .writes()
            .filter(|&result| result != Register::NULL || user.reads().any(|read| read == result));
        results.any(|result| used().any(|register| register.overlaps(result)))
    };
    let blocks = function.flow.blocks();
    let mut paths = vec![(function.flow.block_of(consumer), consumer, back)];
    let mut budget = SEARCH;
    'paths: while let Some((block, end, mut left)) = paths.pop() {
        for statement in function.statements[blocks[block].statements.start..end].iter().rev() {
            let producer = &*statement.instruction;
            let is_wanted =
                unit(producer, function.target) == Some(wanted) && !producer.is(Class::SOPP);
            // SALU_CYCLE counts cycles, so any of the last few instructions may be meant.
            let counts = is_wanted
                || wanted == Unit::Salu && !producer.is_silent() && !hint::is_hint(producer);
            left -= u8::from(counts);
            if is_wanted && (left == 0 || wanted == Unit::Salu) && feeds(producer) {
                return true;
            }
            if left == 0 {
                continue 'paths;
            }
            budget = budget.saturating_sub(1);
            if budget == 0 || statement.marks.contains(Marks::AFTER_GAP) {
                return true;
            }
        }
        budget = budget.saturating_sub(1);
        if budget == 0 {
            return true;
        }
        paths.extend(
            blocks[block]
                .predecessors
                .iter()
                .map(|&from| (from, blocks[from].statements.end, left)),
        );
    }
    function.statements[consumer].marks.contains(Marks::AFTER_GAP)
}
