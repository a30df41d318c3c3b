//! How deeply each statement lies within narrowed EXEC masks.
//!
//! At depth 0 every lane of the wave is on. Between two points, the lanes that are on stay within
//! those of the first as long as the depth never falls below the first's.

use amdgpu_isa::{Class, Register, Role};
use amdgpu_program::{Function, Instruction, Value};
use smallvec::SmallVec;

/// Deeper nesting counts as this.
const DEEPEST: u8 = 200;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Depth {
    /// While the statement runs.
    pub during: u8,
    /// The least that the statement's own change to EXEC passes through, as between `if` and `else`.
    pub dip: u8,
}

#[derive(Clone, Default)]
struct Mask {
    depth: u8,
    /// SGPRs that hold an earlier mask, with its depth.
    saved: SmallVec<[(Register, u8); 8]>,
    /// The last change turned lanes on and saved the old mask: the first half of an `else`.
    is_between_arms: bool,
}

/// Each block takes the mask of the first path that reaches it. Code restores the mask where paths meet.
pub fn depths(function: &Function) -> Vec<Depth> {
    let blocks = function.flow.blocks();
    let mut depths = vec![Depth::default(); function.statements.len()];
    let mut is_seen = vec![false; blocks.len()];
    let mut work: Vec<_> = (0..blocks.len()).rev().map(|block| (block, Mask::default())).collect();
    while let Some((block, mut mask)) = work.pop() {
        if std::mem::replace(&mut is_seen[block], true) {
            continue;
        }
        for statement in blocks[block].statements.clone() {
            let during = mask.depth;
            depths[statement] = Depth { during, dip: mask.step(function.instruction(statement)) };
        }
        work.extend(blocks[block].successors.iter().map(|&next| (next, mask.clone())));
    }
    depths
}

impl Mask {
    /// Returns the dip.
    fn step(&mut self, instruction: &Instruction) -> u8 {
        let before = self.depth;
        let is_exec = |register: Register| register.overlaps(Register::EXEC);
        let mut dip = before;
        if !instruction.is_silent() && instruction.writes().any(is_exec) {
            (dip, self.depth) = self.change(instruction);
        }
        for written in
            instruction.writes().filter(|&register| register.is_scalar() && !is_exec(register))
        {
            self.saved.retain(|(register, _)| !register.overlaps(written));
            if instruction.is(Class::SALU) && instruction.reads().any(is_exec) {
                self.saved.push((written, before));
            }
        }
        dip
    }

    /// The dip and the new depth.
    fn change(&mut self, instruction: &Instruction) -> (u8, u8) {
        let depth = self.depth;
        let (outer, inner) = (depth.saturating_sub(1), (depth + 1).min(DEEPEST));
        let sources = [Role::Src0, Role::Src1]
            .map(|role| instruction.operand(role).map(|source| source.value));
        let saved = self
            .saved
            .iter()
            .find(|&&(register, _)| sources.contains(&Some(Value::Register(register))));
        let saved = saved.map(|&(_, depth)| depth);
        let is_exec = |source: Option<Value>| matches!(source, Some(Value::Register(r)) if r.overlaps(Register::EXEC));
        let is_all =
            sources.iter().any(|source| matches!(source, Some(Value::Immediate(-1 | 0xffff_ffff))));
        let name = instruction.opcode().name();
        let saves = name.contains("SAVEEXEC");
        let keeps_exec = saves || name.contains("WREXEC") || sources.into_iter().any(is_exec);
        let was_between_arms = std::mem::take(&mut self.is_between_arms);
        let back_to = |depth: u8| (depth, depth);
        match name.split('_').nth(1).unwrap_or_default() {
            _ if instruction.is(Class::VALU) => (depth, inner),
            "MOV" | "OR" if is_all => back_to(0),
            "WQM" => back_to(0),
            "MOV" => saved.map_or((0, 1), |saved| (saved.min(outer), saved)),
            "OR" if keeps_exec => {
                self.is_between_arms = saves;
                back_to(saved.map_or(outer, |saved| saved.min(outer)))
            }
            "AND" | "ANDN1" if keeps_exec => (depth, inner),
            "ANDN2" if is_exec(sources[0]) => (depth, inner),
            "XOR" if was_between_arms => (depth, inner),
            "XOR" | "ANDN2" if keeps_exec && depth > 0 => (outer, depth),
            _ => (0, 1),
        }
    }
}
