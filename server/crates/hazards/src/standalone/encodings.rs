//! Forms that the assembler takes and the hardware gets wrong.

use amdgpu_isa::{Class, Feature, Generation, Kind, Role};
use amdgpu_program::{Finding, Function, Instruction, Rule};

use crate::demand::rule;

pub static RULES: [&Rule; 7] = [
    &BRANCH_OFFSET,
    &NSA_IN_CLAUSE,
    &NSA_SIZE,
    &PREFETCH,
    &FLAT_OFFSET,
    &MAD64_OVERLAP,
    &CLAUSE_LENGTH,
];

static BRANCH_OFFSET: Rule = rule!("hazard/branch-offset-3f", Error, "gfx10.1",
    "A branch has the offset 0x3f, which the hardware gets wrong. The assembler adds a nop where the target is a label, but \
     not where it is a number.",
    "Mesa `src/amd/compiler/README-ISA.md`; LLVM `AMDGPUAsmBackend`",
    "--target gfx1010": bad "s_branch 63" ".rept 64" "s_endpgm" ".endr", good "s_branch 64" ".rept 65" "s_endpgm" ".endr");

static NSA_IN_CLAUSE: Rule = rule!("hazard/nsa-in-clause", Error, "gfx10.1",
    "An NSA image instruction is inside an `s_clause`, where its results are unpredictable.",
    "Mesa `src/amd/compiler/README-ISA.md`; LLVM's feature `nsa-clause-bug`",
    "--target gfx1010":
        bad "s_clause 1" "image_load v0, v[4:5], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D" "image_load v1, [v4, v6], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D",
        good "image_load v0, v[4:5], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D" "image_load v1, [v4, v6], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D");

static NSA_SIZE: Rule = rule!("hazard/nsa-size", Warning, "gfx10.1",
    "An NSA image instruction is longer than 12 bytes, which is 5 addresses. Longer ones are unstable before gfx10.3.",
    "Mesa `src/amd/compiler/README-ISA.md`",
    "--target gfx1010": bad "image_sample_d v0, [v4, v6, v8, v10, v12, v14], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D",
        good "image_sample_d v0, v[4:9], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D");

static PREFETCH: Rule = rule!("hazard/inst-prefetch", Warning, "gfx10.1",
    "`s_inst_prefetch` can hang the shader.",
    "Mesa `src/amd/compiler/README-ISA.md`; LLVM's feature `inst-fwd-prefetch-bug`",
    "--target gfx1010": bad "s_inst_prefetch 1" "s_endpgm", good "s_endpgm");

static FLAT_OFFSET: Rule = rule!("hazard/flat-offset", Warning, "gfx10.1",
    "A FLAT instruction has an offset, which the hardware ignores when the address is in global memory. Global and scratch \
     instructions are not affected.",
    "Mesa `src/amd/compiler/README-ISA.md`; LLVM's feature `flat-segment-offset-bug`",
    "--target gfx1010": bad "flat_store_dword v[0:1], v2 offset:4", good "flat_store_dword v[0:1], v2");

static MAD64_OVERLAP: Rule = rule!("hazard/mad64-overlap", Warning, "gfx1100 to gfx1103",
    "The result of a 64-bit multiply-add overlaps one of its factors, and the first half can be forwarded into the second.",
    "LLVM's feature `mad-intra-fwd-bug`",
    "--target gfx1100": bad "v_mad_u64_u32 v[0:1], null, v0, v2, 0", good "v_mad_u64_u32 v[4:5], null, v0, v2, 0");

static CLAUSE_LENGTH: Rule = rule!("hazard/clause-length", Warning, "gfx10 and later",
    "An `s_clause` is longer than the hardware handles: 32 instructions on gfx11 and gfx12, and 63 on the others.",
    "LLVM `SIInsertHardClauses`",
    "--target gfx1100": bad "s_clause 32", good "s_clause 31");

/// The instructions that an `s_clause` covers.
fn clause_length(clause: &Instruction) -> usize {
    (clause.first_immediate().unwrap_or(0) & 63) as usize + 1
}

pub fn finding(function: &Function, at: usize) -> Option<Finding> {
    let (instruction, target) = (function.instruction(at), function.target);
    if target.generation() < Generation::Gfx10 {
        return None;
    }
    let is_plain_flat =
        instruction.is(Class::FLAT) && !instruction.is(Class::GLOBAL | Class::SCRATCH);
    let (rule, message) = match instruction.kind() {
        Kind::InstructionPrefetch if target.has(Feature::InstFwdPrefetchBug) => {
            (&PREFETCH, "s_inst_prefetch can hang this processor")
        }
        Kind::Mad64 if target.has(Feature::MadIntraFwdBug) && overlaps_itself(instruction) => {
            (&MAD64_OVERLAP, "the result overlaps a factor: it needs other registers")
        }
        Kind::Clause
            if clause_length(instruction)
                > if matches!(target.generation(), Generation::Gfx11 | Generation::Gfx12) {
                    32
                } else {
                    63
                } =>
        {
            (&CLAUSE_LENGTH, "the clause is longer than this processor handles")
        }
        _ if instruction.is(Class::NSA)
            && target.has(Feature::NsaClauseBug)
            && is_in_clause(function, at) =>
        {
            (&NSA_IN_CLAUSE, "an NSA image instruction must not be inside s_clause")
        }
        _ if instruction.is(Class::NSA)
            && target.has(Feature::NsaClauseBug)
            && instruction.size() > 12 =>
        {
            (&NSA_SIZE, "an NSA image instruction must have at most 5 addresses here")
        }
        _ if is_plain_flat
            && target.has(Feature::FlatSegmentOffsetBug)
            && instruction.immediate(Role::Offset).is_some_and(|offset| offset != 0) =>
        {
            (
                &FLAT_OFFSET,
                "the offset of a FLAT instruction is ignored for global addresses: it must be 0",
            )
        }
        _ if instruction.is(Class::BRANCH)
            && target.has(Feature::Offset3fBug)
            && instruction.first_immediate() == Some(0x3f) =>
        {
            (
                &BRANCH_OFFSET,
                "a branch offset of 0x3f goes wrong: use a label, or add a nop and branch by 0x40",
            )
        }
        _ => return None,
    };
    Some(Finding::new(rule, function.statements[at].origin, message))
}

fn overlaps_itself(instruction: &Instruction) -> bool {
    let mut factors =
        [Role::Src0, Role::Src1].into_iter().filter_map(|role| instruction.register(role));
    instruction
        .register(Role::Vdst)
        .is_some_and(|result| factors.any(|factor| factor.overlaps(result)))
}

fn is_in_clause(function: &Function, at: usize) -> bool {
    let earlier = (0..at)
        .rev()
        .map(|before| function.instruction(before))
        .filter(|instruction| !instruction.is_silent());
    earlier
        .take(64)
        .enumerate()
        .any(|(between, clause)| clause.kind() == Kind::Clause && between < clause_length(clause))
}
