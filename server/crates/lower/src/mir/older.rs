//! Opcode names and operand lists of LLVM 12 to 21.

use amdgpu_isa::{Class, Opcode, Processor, Role};
use amdgpu_program::{Access, Value};

use super::operand::Written;

/// Pieces of names, and what took their place.
const RENAMED: [(&str, &str); 19] = [
    ("SI_MASK_BRANCH", "SI_MASKED_UNREACHABLE"),
    ("SI_KILL_CLEANUP", "SI_MASKED_UNREACHABLE"),
    ("S_ADD_U64_CO_PSEUDO", "S_ADD_CO_PSEUDO"),
    ("S_SUB_U64_CO_PSEUDO", "S_SUB_CO_PSEUDO"),
    ("V_MOV_B32_indirect", "V_MOV_B32_indirect_write"),
    ("V_SET_INACTIVE_B64", "V_SET_INACTIVE_B32"),
    ("G_AMDGPU_ATOMIC_INC", "G_ATOMICRMW_UINC_WRAP"),
    ("G_AMDGPU_ATOMIC_DEC", "G_ATOMICRMW_UDEC_WRAP"),
    ("G_AMDGPU_ATOMIC_F", "G_ATOMICRMW_F"),
    ("_INTRIN_BVH", "_BVH"),
    ("WWM", "STRICT_WWM"),
    ("PSEUDO_WM", "STRICT_WQM"),
    ("_FMIN_X2", "_MIN_F64"),
    ("_FMAX_X2", "_MAX_F64"),
    ("_B16_", "_B16_fake16_"),
    ("8_OP_SEL_", "8_fake16_"),
    ("MSAA_LOAD_", "MSAA_LOAD_X_"),
    ("CMPSWAP_V1_", "CMPSWAP_V2_"),
    ("CMPSWAP_V2_", "CMPSWAP_V4_"),
];

/// Suffixes that an opcode got when it came to have siblings.
const ADDED: [&str; 4] = ["_e64", "_gfx10", "_gfx11", "_fake16"];

/// The nearest opcode that LLVM 22 has.
pub fn opcode(name: &str, processor: Processor) -> Option<Opcode> {
    let renamed = RENAMED.iter().map(|(old, new)| name.replacen(old, new, 1));
    let suffixed = ADDED.iter().map(|suffix| format!("{name}{suffix}"));
    // Image addresses of 9 to 12 registers were padded to 16.
    let unpadded = (9..=12).rev().map(|size| name.replacen("_V16", &format!("_V{size}"), 1));
    renamed.chain(suffixed).chain(unpadded).find_map(|name| Opcode::from_mir_name(&name, processor))
}

/// Brings an operand list whose length is not the opcode's closer to LLVM 22's.
pub fn rearrange(operands: &mut Vec<Written>, opcode: Opcode) {
    // A buffer load into LDS had a result that it never wrote.
    let has_no_result = opcode.operands().first().is_some_and(|first| !first.is_definition);
    if has_no_result && opcode.class().contains(Class::MUBUF | Class::VALU) {
        operands.retain(|written| {
            written.operand.access & (Access::WRITE | Access::IMPLICIT) != Access::WRITE
        });
    }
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
