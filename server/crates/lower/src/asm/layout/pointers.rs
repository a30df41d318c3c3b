//! Follows addresses of code from `s_getpc_b64` and from calls to the jumps that use them.
//!
//! Only the low register of an address is tracked.

use std::ops::Range;

use amdgpu_isa::{Bank, Class, Kind, Register, Role};
use amdgpu_program::{Instruction, Value};
use foldhash::{HashMap, HashSet};

use super::flow::{Edges, Node, nodes};
use super::functions::{Code, Jump, Place};
use super::joined::Joined;
use crate::asm::control::{Control, Destination};

/// How many statements from an addition are searched for the label or constant that it adds.
const REACH: usize = 8;
const STRETCH: usize = 256;

/// Each finds the jumps that the last one made reachable.
const MAX_ROUNDS: usize = 8;
/// Blocks and statements visited in one round, for each statement of the function.
const STEPS_PER_STATEMENT: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// This many bytes after the end of a statement.
    After(usize, i64),
    /// Where a call returns to.
    Return(usize),
    /// The arithmetic on it only takes it there.
    Label(Place),
    /// A function that the linker supplies.
    Outside,
}

#[derive(Clone, Copy)]
struct Pointer {
    register: Register,
    aim: Aim,
}

/// A jump or a call through an address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    /// The call or `s_getpc_b64` that the address comes from.
    pub maker: usize,
    pub jump: usize,
    pub to: usize,
}

fn low(register: Register) -> Register {
    Register::from_slot(register.slots().start)
}

pub fn link_of(call: &Instruction) -> Option<Register> {
    call.register(Role::Sdst).map(low)
}

/// The register that a jump or a call takes its destination from.
pub fn source_of(jump: &Instruction) -> Option<Register> {
    let is_indirect = jump.kind() == Kind::SetPc || jump.is(Class::CALL);
    jump.register(Role::Src0).filter(|_| is_indirect).map(low)
}

/// Whether it is a call or a return as the calling convention has them, through `s[30:31]`.
pub fn uses_link_register(jump: &Instruction) -> bool {
    let register = if jump.kind() == Kind::SetPc { source_of(jump) } else { link_of(jump) };
    register.is_some() && register == Register::new(Bank::Sgpr, 30, 1)
}

/// What the statements after `s_getpc_b64` name, as `target` in `target-.Lpost_getpc`.
fn named_aim(code: &Code, get_pc: usize) -> Option<Aim> {
    let statements = &code.stream.statements;
    let following = (get_pc + 1..statements.len()).take(REACH).map(|at| statements.instruction(at));
    let is_plain = |it: &&Instruction| {
        it.kind() != Kind::GetPc && !it.is(Class::BRANCH | Class::CALL | Class::RETURN)
    };
    let end = get_pc + 1 + following.take_while(is_plain).count();
    let mut named = code.named(get_pc + 1..end);
    let aim = named.find(|place| !matches!(place, Ok(place) if place.at == get_pc + 1))?;
    Some(aim.map_or(Aim::Outside, Aim::Label))
}

/// The label that the address from this `s_getpc_b64` is moved to.
pub fn aimed(code: &Code, get_pc: usize) -> Option<Place> {
    match named_aim(code, get_pc)? {
        Aim::Label(place) => Some(place),
        _ => None,
    }
}

/// Adds the edges of jumps through registers. Returns the blocks, and the jumps that go to another function.
pub fn follow(
    code: &Code,
    bounds: &Range<Place>,
    jumps: &[Jump],
    edges: &mut Edges,
) -> (Vec<Node>, HashSet<usize>) {
    let statements = &code.stream.statements;
    let range = bounds.start.at..bounds.end.at.min(statements.len());
    let mut leaving = HashSet::default();
    let is_indirect = |jump: &Jump| jump.control.destination() == Some(Destination::Register);
    let rounds = if jumps.iter().any(is_indirect) { MAX_ROUNDS } else { 0 };
    let mut touching = HashMap::default();
    for _ in 0..rounds {
        let nodes = nodes(&range, jumps, edges);
        let mut walk = Walk {
            code,
            range: &range,
            nodes: &nodes,
            touching: &mut touching,
            steps: STEPS_PER_STATEMENT * range.len(),
            seen: HashSet::default(),
            uses: Vec::new(),
        };
        for jump in jumps {
            let Some(register) = link_of(statements.instruction(jump.at)) else { continue };
            if jump.control == Control::GetPc {
                let aim = named_aim(code, jump.at).unwrap_or(Aim::After(jump.at, 0));
                walk.run(jump.at, [jump.at + 1], Pointer { register, aim });
            } else if matches!(jump.control, Control::Call(_)) {
                let entries = edges.from(jump.at).iter().map(|&(_, to)| to);
                walk.run(jump.at, entries, Pointer { register, aim: Aim::Return(jump.at) });
            }
        }
        let known = edges.taken.len();
        edges.uses.clear();
        for (maker, jump, aim) in walk.uses {
            let is_call = statements.instruction(jump).is(Class::CALL);
            let place = match aim {
                // A relocation that was not applied leaves zero.
                Aim::Outside | Aim::After(_, 0) if is_call => None,
                Aim::Outside => None,
                Aim::Label(place) => Some(place),
                Aim::Return(call) => Some(Place { at: call + 1, label: 0 }),
                Aim::After(at, bytes) => match code.after(at, bytes) {
                    Ok(place) => Some(place),
                    Err(_) => continue,
                },
            };
            match place {
                Some(place) if range.start <= place.at && place < bounds.end => {
                    edges.taken.push((jump, place.at));
                    let base = range.start;
                    edges.uses.push(Use {
                        maker: maker - base,
                        jump: jump - base,
                        to: place.at - base,
                    });
                }
                Some(place) if !code.is_labelled(place.at) => {}
                _ => drop(leaving.insert(jump)),
            }
        }
        edges.taken.sort();
        edges.taken.dedup();
        if edges.taken.len() == known {
            return (nodes, leaving);
        }
    }
    (nodes(&range, jumps, edges), leaving)
}

struct Walk<'a, 's> {
    code: &'a Code<'s>,
    range: &'a Range<usize>,
    nodes: &'a [Node],
    /// The scalar statements that name a register, in each stretch of [`STRETCH`] that was searched.
    touching: &'a mut HashMap<(Register, usize), Vec<usize>>,
    steps: usize,
    /// Where the current address has been, and in which register.
    seen: HashSet<(u32, Register)>,
    /// The maker of an address, a jump that uses it, and what it points to by then.
    uses: Vec<(usize, usize, Aim)>,
}

impl Walk<'_, '_> {
    fn first_touching(&mut self, range: Range<usize>, register: Register) -> Option<usize> {
        let statements = &self.code.stream.statements;
        let first = (range.start / STRETCH..range.end.div_ceil(STRETCH)).find_map(|stretch| {
            let touching = self.touching.entry((register, stretch)).or_insert_with(|| {
                let all = stretch * STRETCH..statements.len().min((stretch + 1) * STRETCH);
                all.filter(|&at| touches(statements.instruction(at), register)).collect()
            });
            touching.get(touching.partition_point(|&at| at < range.start)).copied()
        });
        first.filter(|&at| at < range.end)
    }

    fn run(&mut self, maker: usize, from: impl IntoIterator<Item = usize>, pointer: Pointer) {
        let (statements, base) = (&self.code.stream.statements, self.range.start);
        let nodes = self.nodes;
        let start_of =
            |&node: &usize, pointer| (base + nodes[node].statements.start, Some(node), pointer);
        let mut pending: Vec<_> = from.into_iter().map(|at| (at, None, pointer)).collect();
        self.seen.clear();
        while let Some((at, node, pointer)) = pending.pop() {
            if at >= self.range.end
                || self.steps == 0
                || !self.seen.insert((at as u32, pointer.register))
            {
                continue;
            }
            self.steps -= 1;
            let find = || nodes.partition_point(|node| node.statements.end <= at - base);
            let Node { statements: own, successors } = &nodes[node.unwrap_or_else(find)];
            let Some(at) = self.first_touching(at..base + own.end, pointer.register) else {
                pending.extend(successors.iter().map(|next| start_of(next, pointer)));
                continue;
            };
            let instruction = statements.instruction(at);
            let is_used = source_of(instruction) == Some(pointer.register);
            self.uses.extend(is_used.then_some((maker, at, pointer.aim)));
            let kept = !instruction.writes().any(|written| written.overlaps(pointer.register));
            // A jump takes an address to its own destination, and to none of the jump's others.
            let onward = match pointer.aim {
                _ if !is_used || instruction.is(Class::CALL) => Some(at + 1),
                Aim::Label(place) => Some(place.at),
                Aim::After(from, bytes) => self.code.after(from, bytes).ok().map(|place| place.at),
                Aim::Return(_) | Aim::Outside => None,
            };
            let onward = onward.filter(|&at| at >= base);
            let results =
                kept.then_some(pointer).into_iter().chain(derive(statements, at, pointer));
            for result in results {
                if at + 1 < base + own.end || is_used {
                    pending.extend(onward.map(|at| (at, None, result)));
                } else {
                    pending.extend(successors.iter().map(|next| start_of(next, result)));
                }
            }
        }
    }
}

fn touches(instruction: &Instruction, register: Register) -> bool {
    instruction.writes().any(|written| written.overlaps(register))
        || instruction.is(Class::SALU) && instruction.reads().any(|read| low(read) == register)
}

/// The address that a statement makes from this one.
fn derive(statements: &Joined, at: usize, pointer: Pointer) -> Option<Pointer> {
    let instruction = statements.instruction(at);
    let holds = |role| instruction.register(role).map(low) == Some(pointer.register);
    let other = if holds(Role::Src0) { Role::Src1 } else { Role::Src0 };
    let sign = match instruction.opcode().name() {
        _ if !holds(Role::Src0) && !holds(Role::Src1) => return None,
        "S_MOV_B32" | "S_MOV_B64" | "S_CMOV_B32" | "S_CMOV_B64" | "S_CSELECT_B32"
        | "S_CSELECT_B64" => 0,
        "S_ADD_U32" | "S_ADD_I32" | "S_ADD_U64" => 1,
        "S_SUB_U32" | "S_SUB_I32" | "S_SUB_U64" if holds(Role::Src0) => -1,
        _ => return None,
    };
    let moved = |from, bytes: i64| {
        Some(Aim::After(from, bytes + sign * i64::from(constant(statements, at, other, REACH)?)))
    };
    let aim = match pointer.aim {
        Aim::After(from, bytes) if sign != 0 => moved(from, bytes)?,
        Aim::Return(call) if sign != 0 => moved(call, 0)?,
        aim => aim,
    };
    Some(Pointer { register: low(instruction.register(Role::Sdst)?), aim })
}

/// An operand's value, if it is a number or the statements just above make it from numbers.
fn constant(statements: &Joined, at: usize, role: Role, reach: usize) -> Option<i32> {
    let register = match statements.instruction(at).operand(role)?.value {
        Value::Immediate(value) => return Some(value as i32),
        Value::Register(register) => register,
        _ => return None,
    };
    let writes = |at: &usize| statements.instruction(*at).writes().any(|it| it.overlaps(register));
    let writer = (at.saturating_sub(reach)..at).rev().find(writes)?;
    let operand = |role| constant(statements, writer, role, reach - (at - writer));
    match statements.instruction(writer).opcode().name() {
        "S_MOV_B32" => operand(Role::Src0),
        "S_ABS_I32" => Some(operand(Role::Src0)?.wrapping_abs()),
        "S_ADD_U32" | "S_ADD_I32" => Some(operand(Role::Src0)?.wrapping_add(operand(Role::Src1)?)),
        _ => None,
    }
}
