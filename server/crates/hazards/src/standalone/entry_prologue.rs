//! gfx1250: the first vector memory instruction of a wave must not be part of a clause.

use std::sync::Arc;

use amdgpu_isa::{Bank, Generation, Kind, Register, Role};
use amdgpu_program::{Edit, Finding, Fix, Function, Instruction, Operand, Rule};

use crate::demand::rule;
use crate::op::VMEM;

pub static RULE: Rule = rule!("hazard/entry-unclaused-vmem", Warning, "gfx1250, with a kernel descriptor",
    "A kernel does not open with a lone vector memory instruction. A wave's first one must not be part of a clause, so \
     later LLVM starts every kernel with `v_nop` and a prefetch. LLVM 22 does not. The fix prefetches from address 0 through \
     s[64:65], which the hardware never sets up.",
    "llvm/llvm-project pull request 208467; ROCm/rocm-libraries pull request 10776",
    "--target gfx1250": "kernel:" ["s_mov_b64 s[64:65], 0" "v_nop" "global_prefetch_b8 v0, s[64:65] scope:SCOPE_SE"]
        "global_load_b32 v1, v0, s[0:1]" "s_endpgm" ".rodata" ".amdhsa_kernel kernel" ".amdhsa_next_free_vgpr 2" ".amdhsa_next_free_sgpr 66" ".end_amdhsa_kernel");

/// `scope:SCOPE_SE` in the cache policy.
const SHADER_ENGINE_SCOPE: i64 = 1 << 3;
const FIRST_UNSET_SGPR: u32 = 64;
/// Room for a move, a `v_nop` and the prefetch, after a few settings of the wave.
const LONGEST_PROLOGUE: usize = 8;

/// How many statements at the entry make up the prologue, in any of the forms that LLVM has emitted.
pub fn prologue_length(function: &Function) -> usize {
    let opening = || {
        function.statements.iter().take(LONGEST_PROLOGUE).map(|statement| &statement.instruction)
    };
    let first_access = opening().position(|instruction| instruction.is(VMEM));
    let is_lone = |&at: &usize| {
        matches!(function.instruction(at).kind(), Kind::Prefetch | Kind::GlobalWriteBack)
    };
    let nop = opening().position(|instruction| instruction.kind() == Kind::VectorNop);
    first_access.filter(is_lone).zip(nop).map_or(0, |(access, nop)| access.max(nop) + 1)
}

pub fn finding(function: &Function) -> Option<Finding> {
    let target = function.target;
    if target.generation() != Generation::Gfx125
        || function.resources.descriptor.is_none()
        || prologue_length(function) > 0
    {
        return None;
    }
    function.statements.iter().find(|statement| statement.instruction.is(VMEM))?;
    let (base, v0) =
        (Register::new(Bank::Sgpr, FIRST_UNSET_SGPR, 2)?, Register::new(Bank::Vgpr, 0, 1)?);
    let prefetch = [
        Operand::read(Role::Saddr, base),
        Operand::read(Role::Vaddr, v0),
        Operand::constant(Role::Offset, 0),
        Operand::constant(Role::Cpol, SHADER_ENGINE_SCOPE),
    ];
    let prologue = [
        Instruction::named(
            "S_MOV_B64",
            target,
            [Operand::written(Role::Sdst, base), Operand::constant(Role::Src0, 0)],
        ),
        Instruction::named("V_NOP_e32", target, []),
        Instruction::named("GLOBAL_PREFETCH_B8_SADDR", target, prefetch),
    ];
    let mut edits: Vec<_> = prologue
        .into_iter()
        .map(|instruction| Edit::InsertBefore { at: 0, instruction: Arc::new(instruction) })
        .collect();
    let too_few =
        function.resources.next_free_sgpr.filter(|declared| declared.value < FIRST_UNSET_SGPR + 2);
    edits.extend(too_few.map(|declared| Edit::Text {
        at: declared.origin,
        text: (FIRST_UNSET_SGPR + 2).to_string(),
    }));
    let message = "the kernel's first vector memory instruction may be part of a clause: it needs v_nop and a lone prefetch at its entry";
    Some(
        Finding::new(&RULE, function.statements[0].origin, message)
            .with_fix(Fix::safe(edits).titled("Insert the entry prefetch")),
    )
}
