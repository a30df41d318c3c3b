//! Evaluates each block over symbols, to show that a rewrite keeps the meaning.
//!
//! It shares nothing with the rewrites: it reads operands by their LLVM names and knows its own algebra.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use amdgpu_isa::{Bank, Class, Kind, Register};
use amdgpu_program::{Access, AddressSpaces, Block, Function, Instruction, Operand, Value};

/// The hash of an expression.
type Term = u64;

fn term(parts: impl Hash) -> Term {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

/// Sixteen bits of storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cell {
    Physical(usize),
    Virtual(u32, u32),
}

#[derive(Debug, Default, PartialEq)]
struct State {
    cells: BTreeMap<Cell, Term>,
    /// The stores so far to each address space.
    memory: BTreeMap<u8, Term>,
    effects: Vec<(&'static str, Term)>,
}

struct Machine<'a> {
    function: &'a Function,
    state: State,
}

/// How the registers, or the memory effects and their order, first differ at the end of a block.
pub fn difference(before: &Function, after: &Function) -> Option<String> {
    let (old, new) = (before.flow.blocks(), after.flow.blocks());
    if !old.iter().map(|block| &block.successors).eq(new.iter().map(|block| &block.successors)) {
        return Some("the control flow differs".to_owned());
    }
    old.iter().zip(new).enumerate().find_map(|(index, (old, new))| {
        let (old, new) = (evaluate(before, old), evaluate(after, new));
        let mut cells = old.cells.keys().chain(new.cells.keys());
        match cells.find(|cell| old.cells.get(cell) != new.cells.get(cell)) {
            Some(Cell::Physical(half)) => {
                Some(format!("block {index}: {} differs", Register::from_slot(half / 2)))
            }
            Some(cell) => Some(format!("block {index}: {cell:?} differs")),
            None => (old != new).then(|| format!("block {index}: the memory effects differ")),
        }
    })
}

fn evaluate(function: &Function, block: &Block) -> State {
    let mut machine = Machine { function, state: State::default() };
    block.statements.clone().for_each(|at| machine.execute(function.instruction(at)));
    machine.state
}

impl Machine<'_> {
    fn cells(&self, value: Value) -> Vec<Cell> {
        match value {
            Value::Register(Register::NULL) | Value::Immediate(_) | Value::Opaque => Vec::new(),
            Value::Register(register) => register.halves().map(Cell::Physical).collect(),
            Value::Virtual { index, lanes } => {
                let count =
                    self.function.virtual_registers[index as usize].bits.div_ceil(16).clamp(1, 64);
                (0..count)
                    .filter(|lane| lanes >> lane & 1 == 1)
                    .map(|lane| Cell::Virtual(index, lane))
                    .collect()
            }
        }
    }

    fn read(&self, value: Value) -> Term {
        let content = |cell| self.state.cells.get(&cell).copied().unwrap_or(term(cell));
        match value {
            Value::Immediate(number) if i32::try_from(number).is_ok() => {
                term(i64::from(number as u32))
            }
            Value::Immediate(number) => term(number),
            _ => term(self.cells(value).into_iter().map(content).collect::<Vec<_>>()),
        }
    }

    /// A vector register keeps its old value in the lanes that EXEC leaves out.
    fn write(&mut self, value: Value, result: Term, exec: Term) {
        let is_vector = match value {
            Value::Virtual { index, .. } => {
                self.function.virtual_registers[index as usize].bank != Bank::Sgpr
            }
            _ => matches!(value, Value::Register(register) if register.is_vector()),
        };
        for (part, cell) in self.cells(value).into_iter().enumerate() {
            let old = self.state.cells.get(&cell).copied();
            self.state.cells.insert(cell, term((result, part, is_vector.then_some((exec, old)))));
        }
    }

    fn execute(&mut self, instruction: &Instruction) {
        if matches!(
            instruction.kind(),
            Kind::Wait(_) | Kind::Nop | Kind::VectorNop | Kind::DelayAlu
        ) {
            return;
        }
        let exec = self.read(Value::Register(Register::EXEC));
        let results = match instruction.opcode().vopd() {
            Some((x, y, _)) => [(x, "X"), (y, "Y")]
                .map(|(opcode, side)| {
                    self.arithmetic(instruction, opcode.name(), side).expect("a known half")
                })
                .to_vec(),
            None => match self.arithmetic(instruction, instruction.opcode().name(), "") {
                Some(result) => vec![result],
                None => self.uninterpreted(instruction),
            },
        };
        results.into_iter().for_each(|(destination, result)| self.write(destination, result, exec));
    }

    /// The operations that have several spellings.
    fn arithmetic(
        &self,
        instruction: &Instruction,
        name: &str,
        side: &str,
    ) -> Option<(Value, Term)> {
        let name = name.strip_prefix("V_")?.trim_end_matches("_e32").trim_end_matches("_e64");
        let find = |role: &str| {
            let is_named = |operand: &&Operand| operand.role.name().trim_start_matches('v') == role;
            instruction.operands().iter().find(is_named).map(|operand| operand.value)
        };
        let number = |role: &str| match find(role) {
            Some(Value::Immediate(number)) => number,
            _ => 0,
        };
        let source = |index: usize| {
            let value = find(&format!("src{index}{side}"))?;
            Some(term((self.read(value), number(&format!("src{index}{side}_modifiers")))))
        };
        let plain = |value: Value| term((self.read(value), 0i64));
        let constant = || find(&format!("imm{side}")).or(find("imm")).map(plain);
        let symmetric = |name: &str, a: Term, b: Term| term((name, a.min(b), a.max(b)));
        let destination = find(&format!("dst{side}"))?;
        let (a, b) = (source(0)?, source(1));
        let name = if side == "Y" && find("bitop3").is_some() { "BITOP3_B32" } else { name };
        let result = match (name, number("bitop3")) {
            ("MOV_B32", _) => a,
            ("FMA_F32" | "FMA_F64", _) => term((symmetric("fma", a, b?), source(2)?)),
            ("FMAC_F32", _) => term((symmetric("fma", a, b?), plain(destination))),
            ("FMAAK_F32", _) => term((symmetric("fma", a, b?), constant()?)),
            ("FMAMK_F32", _) => term((symmetric("fma", a, constant()?), b?)),
            ("DOT2C_F32_F16" | "DOT2C_F32_BF16", _) => {
                term((symmetric(name, a, b?), plain(destination)))
            }
            ("CNDMASK_B32", _) => {
                let mask = source(2).unwrap_or(plain(Value::Register(self.function.target.vcc())));
                term((name, a, b?, mask))
            }
            ("SUBREV_F32", _) => term(("SUB_F32", b?, a)),
            ("SUB_F32" | "SUB_U32" | "LSHLREV_B32" | "LSHRREV_B32" | "ASHRREV_I32", _) => {
                term((name, a, b?))
            }
            ("BITOP3_B32", _) if side.is_empty() && find("src2") != Some(Value::Immediate(0)) => {
                return None;
            }
            // Bit 4a + 2b + c of the table is the result, and c is zero.
            ("BITOP3_B32", table) => match [0, 2, 4, 6].map(|bit| table >> bit & 1) {
                [0, 0, 0, 1] => symmetric("AND_B32", a, b?),
                [0, 1, 1, 1] => symmetric("OR_B32", a, b?),
                [0, 1, 1, 0] => symmetric("XOR_B32", a, b?),
                [1, 0, 0, 1] => symmetric("XNOR_B32", a, b?),
                rows => term((rows, a, b?)),
            },
            _ if COMMUTATIVE.contains(&name) => symmetric(name, a, b?),
            _ => return None,
        };
        let mode = name.contains("_F").then(|| self.read(Value::Register(Register::MODE)));
        Some((destination, term((result, mode, number("clamp"), number("omod")))))
    }

    fn uninterpreted(&mut self, instruction: &Instruction) -> Vec<(Value, Term)> {
        let name = instruction.opcode().name();
        let is_input =
            |operand: &&Operand| operand.access.contains(Access::READ) || operand.access.is_empty();
        let inputs: Vec<_> = instruction
            .operands()
            .iter()
            .filter(is_input)
            .map(|one| self.read(one.value))
            .collect();
        let stated = instruction.memory().iter().map(|access| access.spaces).reduce(|a, b| a | b);
        let spaces = stated.unwrap_or(if instruction.is(Class::DS) {
            AddressSpaces::LDS
        } else {
            AddressSpaces::all()
        });
        let is_invariant =
            stated.is_some() && instruction.memory().iter().all(|access| access.invariant);
        let sees_memory = instruction.is(Class::LOAD) && !is_invariant;
        let seen: Vec<_> = spaces
            .iter()
            .filter(|_| sees_memory)
            .map(|space| self.state.memory.get(&space.bits()).copied())
            .collect();
        let result = term((name, inputs, seen));

        let changes_memory = instruction.is(Class::STORE | Class::SIDE_EFFECTS | Class::CALL)
            || instruction.memory().iter().any(|access| access.ordered);
        let is_counted = instruction.is(Class::LOAD) && self.function.virtual_registers.is_empty();
        if changes_memory || is_counted || instruction.is(Class::TERMINATOR) {
            self.state.effects.push((name, result));
        }
        for space in spaces.iter().filter(|_| changes_memory) {
            let stores = self.state.memory.entry(space.bits()).or_default();
            *stores = term((*stores, result));
        }
        let outputs =
            instruction.operands().iter().filter(|operand| operand.access.contains(Access::WRITE));
        outputs.enumerate().map(|(index, output)| (output.value, term((result, index)))).collect()
    }
}

const COMMUTATIVE: &[&str] = &[
    "ADD_F32",
    "MUL_F32",
    "MUL_LEGACY_F32",
    "MAX_F32",
    "MIN_F32",
    "ADD_U32",
    "MAX_I32",
    "MIN_I32",
    "AND_B32",
    "OR_B32",
    "XOR_B32",
    "XNOR_B32",
    "ADD_F64_pseudo",
    "MUL_F64_pseudo",
    "MAX_NUM_F64",
    "MIN_NUM_F64",
];
