//! The rules of the wait counters.

use amdgpu_program::Rule;

use crate::demand::rule;

pub static ALL: [&Rule; 24] = [
    &READ,
    &OVERWRITE,
    &INDEXED_REGISTER,
    &EXPORT_SOURCE,
    &EXPORT_EXEC,
    &STORE_SOURCE,
    &LDS_DIRECT,
    &LDS_DMA,
    &LDS_BARRIER,
    &BARRIER_SCC,
    &XCNT,
    &VCCZ_STALE,
    &GDS_DRAIN,
    &EXPERT_VALU_RESULT,
    &EXPERT_VALU_SOURCE,
    &EXPERT_MEMORY_SOURCE,
    &EXPERT_SOURCE_BEHIND_WAIT,
    &BARRIER_DRAIN,
    &FUNCTION_ENTRY,
    &RETURN_DRAIN,
    &SCALAR_LOAD_STORE,
    &INVALIDATE_DRAIN,
    &GS_DONE_DRAIN,
    &DEALLOC_SCRATCH,
];

pub static READ: Rule = rule!("wait/read", Error, "all",
    "An instruction reads a register that a load has yet to write. The hardware does not track this: a wait must bring the \
     load's counter down to the number of operations issued since. Scalar loads return in any order, so only 0 proves them \
     done. On gfx11 and gfx12, a 16-bit load holds the whole VGPR.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx942": "global_load_dword v2, v[0:1], off" "global_load_dword v3, v[0:1], off offset:4" ["s_waitcnt vmcnt(1)"] "v_mov_b32 v4, v2");

pub static OVERWRITE: Rule = rule!("wait/overwrite", Error, "all",
    "An instruction overwrites a register that a load has yet to write, so the load's value can land last. Two LDS loads \
     land in order, and so do two vector loads of one kind before gfx12. LLVM waits between LDS loads too; `--strict` follows it.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx942": "global_load_dword v2, v[0:1], off" ["s_waitcnt vmcnt(0)"] "v_mov_b32 v2, 0");

pub static INDEXED_REGISTER: Rule = rule!("wait/indexed-register", Warning, "with `v_movrel` or `s_set_gpr_idx_on`",
    "An operand is relative to an index that is not a known constant, and a load has yet to write one of the 32 VGPRs from \
     its base. With a constant index, the exact register is checked.",
    "LLVM `SIInsertWaitcnts`, which waits for the whole indexed tuple",
    "--target gfx1030": "global_load_dword v6, v[0:1], off" "s_mov_b32 m0, s0" ["s_waitcnt vmcnt(0)"] "v_movrels_b32 v2, v4");

pub static EXPORT_SOURCE: Rule = rule!("wait/export-source", Error, "with exports or GDS",
    "An instruction overwrites a VGPR that an export or a GDS instruction has yet to read. It needs a wait on `expcnt`.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx900": "exp pos0 v0, v1, v2, v3 done" ["s_waitcnt expcnt(0)"] "v_mov_b32 v1, 0");

pub static EXPORT_EXEC: Rule = rule!("wait/export-exec", Error, "with exports or GDS",
    "An instruction overwrites EXEC, which an export or a GDS instruction reads only once it is granted. It needs `expcnt(0)`.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx900": "exp pos0 v0, v1, v2, v3 done" ["s_waitcnt expcnt(0)"] "s_mov_b64 exec, -1");

pub static STORE_SOURCE: Rule = rule!("wait/store-source", Error, "gfx6",
    "An instruction overwrites data that a store has yet to read. It needs a wait on `expcnt`.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx600": "buffer_store_dword v1, off, s[0:3], 0" ["s_waitcnt expcnt(0)"] "v_mov_b32 v1, 0");

pub static LDS_DIRECT: Rule = rule!("wait/lds-direct", Error, "gfx11, gfx12",
    "An instruction uses a VGPR that a parameter or direct LDS load has yet to write. It needs a wait on `expcnt`, which \
     `v_interp` holds in its own `wait_exp` field.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx1100": "lds_param_load v1, attr0.x" ["s_waitcnt expcnt(0)"] "v_mov_b32 v2, v1");

pub static LDS_DMA: Rule = rule!("wait/lds-dma", Warning, "with loads into LDS",
    "LDS is read while a load into it is in flight, and nothing has filled any other part of it yet. Such a load counts on \
     `vmcnt`, or on `asynccnt` or `tensorcnt`, and not on the LDS counter. Once one load has landed, the code may be double \
     buffering, and is left in peace unless MIR's alias scopes name the same object. `--strict` waits wherever LLVM does.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx942": "buffer_load_dword v1, s[4:7], 0 offen lds" ["s_waitcnt vmcnt(0)"] "ds_read_b32 v3, v2");

pub static LDS_BARRIER: Rule = rule!("wait/lds-barrier", Warning, "all",
    "An LDS access reaches a barrier with no wait after it, and a conflicting access follows the barrier. A barrier does not \
     wait for memory, so another wave can get there first. Any wait on the LDS counter, even a partial one, is taken as \
     deliberate.",
    "LLVM *User Guide for AMDGPU Backend*, \"Memory Model\"",
    "--target gfx942": "ds_write_b32 v0, v1" ["s_waitcnt lgkmcnt(0)"] "s_barrier" "ds_read_b32 v3, v2");

pub static BARRIER_SCC: Rule = rule!("wait/barrier-scc", Error, "gfx12, gfx1250",
    "An instruction uses SCC before `s_barrier_signal_isfirst` has written it. It needs `kmcnt(0)`, or `s_barrier_wait` on \
     the same barrier.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx1200": "s_barrier_signal_isfirst -1" ["s_wait_kmcnt 0"] "s_cselect_b32 s0, 1, 0");

pub static XCNT: Rule = rule!("wait/xcnt", Error, "gfx1250",
    "An instruction overwrites a source of a memory access whose address is not yet translated. A page fault would replay \
     the access with the new value. It needs a wait on `xcnt`. This is a warning when XNACK is unspecified, and with \
     `:xnack-` only `--strict` reports it.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx1250:xnack+": "global_store_b32 v[0:1], v2, off" ["s_wait_xcnt 0"] "v_mov_b32 v0, 0");

pub static VCCZ_STALE: Rule = rule!("wait/vccz-stale", Error, "gfx6 to gfx9",
    "A branch reads a VCCZ that may not match VCC. A write of half of VCC does not update it, and on gfx6 and gfx7 a scalar \
     load corrupts it. Copying VCC to itself, after any such load is done, puts it right.",
    "LLVM `SIInsertWaitcnts::insertWaitcntInBlock`",
    "--target gfx900": "s_mov_b32 vcc_lo, 0" ["s_mov_b64 vcc, vcc"] "s_cbranch_vccz .Lend" ".Lend:" "s_endpgm");

pub static GDS_DRAIN: Rule = rule!("wait/gds-drain", Error, "with GDS",
    "An ordered count, GWS or GS register instruction does not run alone. Earlier GDS instructions must be done before it, \
     and it needs `lgkmcnt(0)` straight after.",
    "LLVM `SIInsertWaitcnts::insertForcedWaitAfter`",
    "--target gfx900": "ds_gws_barrier v0 gds" ["s_waitcnt lgkmcnt(0)"] "v_mov_b32 v1, 0");

pub static EXPERT_VALU_RESULT: Rule = rule!("wait/expert-valu-result", Error, "gfx12, gfx1250, in expert mode",
    "A memory instruction uses a VGPR that a VALU has yet to write. Expert scheduling mode 2 turns this interlock off, so it \
     needs `va_vdst` at the number of VALUs since. Ordinary, transcendental, f64 and matrix VALUs finish in order only within \
     their class.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx1200": "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2" "v_mov_b32 v1, 0" "v_mov_b32 v2, 0"
        ["s_wait_alu depctr_va_vdst(1)"] "ds_store_b32 v0, v1");

pub static EXPERT_VALU_SOURCE: Rule = rule!("wait/expert-valu-source", Error, "gfx12, gfx1250, in expert mode",
    "A load overwrites a VGPR that a VALU has yet to read. It needs a wait on `va_vdst`. LLVM 22 adds none, and wrong \
     results on hardware are reported.",
    "llvm/llvm-project pull request 201619; ROCm/llvm-project pull request 1793",
    "--target gfx1200": "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2" "v_add_f32 v2, v1, v1"
        ["s_wait_alu depctr_va_vdst(0)"] "ds_load_b32 v1, v0");

pub static EXPERT_MEMORY_SOURCE: Rule = rule!("wait/expert-memory-source", Error, "gfx12, gfx1250, in expert mode",
    "An instruction overwrites a VGPR that a memory instruction has yet to read. It needs a wait on `vm_vsrc`, or one that \
     shows the memory instruction done. LDS, FLAT and other instructions read in order only within their class.",
    "LLVM `SIInsertWaitcnts`; ROCm/rocm-systems issue 11864 for the other waits",
    "--target gfx1200": "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2" "ds_store_b32 v0, v1"
        ["s_wait_alu depctr_vm_vsrc(0)"] "v_mov_b32 v1, 0");

pub static EXPERT_SOURCE_BEHIND_WAIT: Rule = rule!("wait/expert-source-behind-wait", Warning, "gfx12, gfx1250, in expert mode",
    "A memory instruction's source is overwritten after a wait on a counter that the instruction does not raise. LLVM 22 \
     takes any such wait in place of `vm_vsrc`, but it proves nothing about this instruction.",
    "LLVM `WaitcntBrackets::simplifyVmVsrc`; ROCm/rocm-systems issue 11864 for which wait implies which",
    "--target gfx1200": "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2" "global_load_b32 v4, v[2:3], off" "ds_store_b32 v0, v1"
        "s_wait_loadcnt 0" ["s_wait_alu depctr_vm_vsrc(0)"] "v_mov_b32 v1, v4");

pub static BARRIER_DRAIN: Rule = rule!("wait/barrier-drain", Warning, "gfx6 to gfx908, with `--strict`",
    "A barrier is reached with memory operations in flight. LLVM drains every counter first, in case one of them raises an \
     exception. Shipped kernels prefetch across barriers.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx908 --strict": "global_load_dword v2, v[0:1], off" ["s_waitcnt vmcnt(0)"] "s_barrier");

pub static FUNCTION_ENTRY: Rule = rule!("wait/function-entry", Warning, "all",
    "A callable function does not start by draining its counters. Under LLVM's calling convention, the caller may still be \
     loading the arguments.",
    "LLVM `SIInsertWaitcnts::run`",
    "--target gfx942": ["s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)"] "v_mov_b32 v0, v1" "s_setpc_b64 s[30:31]");

pub static RETURN_DRAIN: Rule = rule!("wait/return-drain", Warning, "all",
    "A function returns with a load in flight. Under LLVM's calling convention, the caller does not wait. LLVM drains \
     operations with no result too; `--strict` follows it.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx942": "s_waitcnt 0" "global_load_dword v0, v[2:3], off" ["s_waitcnt vmcnt(0)"] "s_setpc_b64 s[30:31]");

pub static SCALAR_LOAD_STORE: Rule = rule!("wait/scalar-load-store", Warning, "all, in MIR with `--strict`",
    "A store goes to the IR pointer that a scalar load is still reading. The two take different paths to memory, so LLVM \
     waits for the load.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx900:xnack-": "---" "name: kernel" "machineFunctionInfo: { isEntryFunction: true }" "body: |" "  bb.0:"
        "    $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0 :: (load (s32) from %ir.p, addrspace 1)" ["    S_WAITCNT 49279"]
        "    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec :: (store (s32) into %ir.p, addrspace 1)" "...");

pub static INVALIDATE_DRAIN: Rule = rule!("wait/invalidate-drain", Warning, "gfx6 to gfx11, with `--strict`",
    "The vector cache is invalidated with loads in flight. LLVM waits for them first, for the sake of its memory model.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx1030 --strict": "global_load_dword v2, v[0:1], off" ["s_waitcnt vmcnt(0)"] "buffer_gl0_inv");

pub static GS_DONE_DRAIN: Rule = rule!("wait/gs-done-drain", Warning, "gfx6 to gfx10",
    "A geometry shader sends `MSG_GS_DONE` with accesses in flight, so the next stage can read its output too soon. It needs `vmcnt(0)`.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx900": "buffer_store_dword v1, off, s[0:3], 0" ["s_waitcnt vmcnt(0)"] "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)");

pub static DEALLOC_SCRATCH: Rule = rule!("wait/dealloc-scratch-store", Error, "gfx11, gfx12, gfx1250",
    "`MSG_DEALLOC_VGPRS` is sent with a scratch store in flight. It frees the wave's scratch too, so the store must be done first.",
    "LLVM `SIInsertWaitcnts`",
    "--target gfx1100": "scratch_store_b32 off, v0, s0" ["s_waitcnt_vscnt null, 0"] "s_nop 0" "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)");
