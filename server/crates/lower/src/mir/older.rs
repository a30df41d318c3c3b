//! Opcode names and operand lists of LLVM 12 to 21.

use amdgpu_isa::{Class, Opcode, Processor, Role};
use amdgpu_program::{Access, Value};

use super::operand::Written;

const RENAMED: [(&str, &str); 2] = [
    ("SI_MASK_BRANCH", "SI_MASKED_UNREACHABLE"),
    ("S_BUFFER_LOAD_DWORD", "S_BUFFER_LOAD_DWORD_IMM"),
];

pub fn opcode(name: &str, processor: Processor) -> Option<Opcode> {
    let renamed = RENAMED.iter().find(|(old, _)| *old == name).map(|(_, new)| (*new).to_owned());
    let candidates = [renamed, Some(format!("{name}_e64"))];
    candidates.into_iter().flatten().find_map(|name| Opcode::from_mir_name(&name, processor))
}

/// Brings an operand list whose length is not the opcode's closer to LLVM 22's.
pub fn rearrange(operands: &mut Vec<Written>, opcode: Opcode) {
    let is_explicit = |written: &&Written| !written.operand.access.contains(Access::IMPLICIT);
    let extra = operands.iter().filter(is_explicit).count().saturating_sub(opcode.operands().len());
    let Some(policy) = opcode.position(Role::Cpol) else { return };
    // Until LLVM 12, each bit of the cache policy was an operand. Buffers had `tfe` among them.
    let bits: &[i64] = match extra {
        _ if opcode.class().contains(Class::IMAGE) => return,
        1 if opcode.class().contains(Class::SMEM) => &[1, 4],
        2 if opcode.class().contains(Class::FLAT) => &[1, 2, 4],
        3 => &[1, 2, 0, 4],
        _ => return,
    };
    let flags = operands.get(policy..policy + bits.len()).unwrap_or_default();
    let set =
        flags.iter().zip(bits).map(|(flag, bit)| Some(flag.operand.immediate()?.clamp(0, 1) * bit));
    if let Some(value) = set.sum::<Option<i64>>().filter(|_| !flags.is_empty()) {
        operands[policy].operand.value = Value::Immediate(value);
        operands.drain(policy + 1..policy + bits.len());
    }
}
