//! The opcodes that rules single out, where no [`crate::Class`] tells them apart.

use crate::waits::{Counter, Packing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Other,
    AccRead,
    AccWrite,
    /// LDS accesses addressed by M0 and the lane number.
    AddTid,
    AsyncBarrierArrive,
    Barrier,
    BarrierSignal,
    /// Writes SCC when the barrier unit answers.
    BarrierSignalFirst,
    BarrierLeave,
    BarrierWait,
    BitCompare {
        set: bool,
    },
    BranchOnScc {
        taken_if: bool,
    },
    BranchOnVcc,
    Bundle,
    /// Adds or subtracts with a carry in and a carry out.
    CarryInOut,
    CarryOut,
    Clause,
    CndMask,
    DelayAlu,
    DenormMode,
    DivFmas,
    DsNop,
    EndProgram,
    Fma64,
    /// Goes to GDS with or without the `gds` modifier. GWS has its own class.
    GdsOnly,
    GetPc,
    GetReg,
    GlobalInvalidate,
    GlobalWriteBack,
    GprIndexOff,
    GprIndexOn,
    GprIndexSet,
    InlineAssembly,
    InstructionPrefetch,
    /// Invalidates the vector L0 or L1 cache, before gfx12.
    L1Invalidate,
    /// DS instructions that move data between lanes and touch no memory.
    LdsCrossLane,
    Mad64,
    /// Adds or multiplies two pairs of f32.
    PackedArithmetic32,

    /// A mixed-precision multiply-add that writes one half of its destination.
    MixHalf,
    Nop,
    PermPk16,
    Permlane,
    Phi,
    Prefetch,
    ReadFirstLane,
    ReadLane,
    ReturnFromException,
    ScalarCacheWriteBack,
    /// An integer comparison, with the outcomes that set SCC.
    ScalarCompare {
        less: bool,
        equal: bool,
        greater: bool,
        signed: bool,
    },
    ScalarMove,
    ScalarMoveRelative,
    /// Answers through the scalar-memory counter without being a memory access.
    ScalarQuery,
    SendMessage,
    SendMessageReturn,
    SetPc,
    SetPriority,
    SetReg,
    SetVgprMsb,
    SetVskip,
    Shift64,
    /// Copies from LDS to memory.
    StoreFromLds,
    TraceData,
    VectorMoveRelative {
        source: bool,
        destination: bool,
    },
    VectorNop,
    Version,
    Wait(Packing),
    WaitIdle,
    WriteLane,
}

/// LLVM's suffixes for the encodings and variants of one operation.
const VARIANT_SUFFIXES: [&str; 10] =
    ["_dpp8", "_dpp", "_sdwa", "_e32", "_e64", "_fake16", "_t16", "_soft", "_mode", "_gfx9"];

impl Kind {
    /// Takes the opcode's name in MIR.
    pub fn of(name: &str) -> Self {
        use Counter::*;
        let compare = |[less, equal, greater]: [bool; 3], signed| Self::ScalarCompare {
            less,
            equal,
            greater,
            signed,
        };
        let single = |counter| Self::Wait(Packing::Single(counter));
        match VARIANT_SUFFIXES
            .iter()
            .fold(name, |name, suffix| name.strip_suffix(suffix).unwrap_or(name))
        {
            "BUNDLE" => Self::Bundle,
            "PHI" | "G_PHI" => Self::Phi,
            "INLINEASM" | "INLINEASM_BR" => Self::InlineAssembly,

            "S_WAITCNT" => Self::Wait(Packing::Waitcnt),
            "S_WAITCNT_DEPCTR" => Self::Wait(Packing::Depctr),
            "S_WAIT_LOADCNT_DSCNT" => Self::Wait(Packing::WithDs(Load)),
            "S_WAIT_STORECNT_DSCNT" => Self::Wait(Packing::WithDs(Store)),
            "S_WAIT_LOADCNT" | "S_WAITCNT_VMCNT" => single(Load),
            "S_WAIT_STORECNT" | "S_WAITCNT_VSCNT" => single(Store),
            "S_WAIT_DSCNT" | "S_WAITCNT_LGKMCNT" => single(Ds),
            "S_WAIT_EXPCNT" | "S_WAITCNT_EXPCNT" => single(Export),
            "S_WAIT_SAMPLECNT" => single(Sample),
            "S_WAIT_BVHCNT" => single(Bvh),
            "S_WAIT_KMCNT" => single(Km),
            "S_WAIT_XCNT" => single(X),
            "S_WAIT_ASYNCCNT" => single(Async),
            "S_WAIT_TENSORCNT" => single(Tensor),
            "S_WAIT_IDLE" => Self::WaitIdle,
            "S_NOP" => Self::Nop,
            "S_DELAY_ALU" => Self::DelayAlu,
            "S_CLAUSE" => Self::Clause,

            "S_BARRIER" => Self::Barrier,
            "S_BARRIER_SIGNAL_IMM" | "S_BARRIER_SIGNAL_M0" => Self::BarrierSignal,
            "S_BARRIER_SIGNAL_ISFIRST_IMM" | "S_BARRIER_SIGNAL_ISFIRST_M0" => {
                Self::BarrierSignalFirst
            }
            "S_BARRIER_LEAVE" => Self::BarrierLeave,
            "S_BARRIER_WAIT" => Self::BarrierWait,
            "S_CMP_EQ_I32" | "S_CMPK_EQ_I32" => compare([false, true, false], true),
            "S_CMP_EQ_U32" | "S_CMPK_EQ_U32" | "S_CMP_EQ_U64" => {
                compare([false, true, false], false)
            }
            "S_CMP_LG_I32" | "S_CMPK_LG_I32" => compare([true, false, true], true),
            "S_CMP_LG_U32" | "S_CMPK_LG_U32" | "S_CMP_LG_U64" => {
                compare([true, false, true], false)
            }
            "S_CMP_LT_I32" | "S_CMPK_LT_I32" => compare([true, false, false], true),
            "S_CMP_LT_U32" | "S_CMPK_LT_U32" => compare([true, false, false], false),
            "S_CMP_LE_I32" | "S_CMPK_LE_I32" => compare([true, true, false], true),
            "S_CMP_LE_U32" | "S_CMPK_LE_U32" => compare([true, true, false], false),
            "S_CMP_GT_I32" | "S_CMPK_GT_I32" => compare([false, false, true], true),
            "S_CMP_GT_U32" | "S_CMPK_GT_U32" => compare([false, false, true], false),
            "S_CMP_GE_I32" | "S_CMPK_GE_I32" => compare([false, true, true], true),
            "S_CMP_GE_U32" | "S_CMPK_GE_U32" => compare([false, true, true], false),
            "S_BITCMP0_B32" | "S_BITCMP0_B64" => Self::BitCompare { set: false },
            "S_BITCMP1_B32" | "S_BITCMP1_B64" => Self::BitCompare { set: true },
            "S_CBRANCH_SCC0" => Self::BranchOnScc { taken_if: false },
            "S_CBRANCH_SCC1" => Self::BranchOnScc { taken_if: true },
            "S_CBRANCH_VCCZ" | "S_CBRANCH_VCCNZ" => Self::BranchOnVcc,
            "S_ENDPGM" | "S_ENDPGM_SAVED" | "S_ENDPGM_ORDERED_PS_DONE" => Self::EndProgram,
            "S_GETPC_B64" | "S_GETPC_B64_pseudo" => Self::GetPc,
            "S_SETPC_B64" | "S_SETPC_B64_return" => Self::SetPc,
            "S_RFE_B64" | "S_RFE_RESTORE_B64" => Self::ReturnFromException,
            "S_GETREG_B32" | "S_GETREG_B32_const" => Self::GetReg,
            "S_SETREG_B32" | "S_SETREG_IMM32_B32" => Self::SetReg,
            "S_DENORM_MODE" => Self::DenormMode,
            "S_SETPRIO" => Self::SetPriority,
            "S_SETVSKIP" => Self::SetVskip,
            "S_SET_VGPR_MSB" => Self::SetVgprMsb,
            "S_SET_GPR_IDX_ON" => Self::GprIndexOn,
            "S_SET_GPR_IDX_IDX" => Self::GprIndexSet,
            "S_SET_GPR_IDX_OFF" => Self::GprIndexOff,
            "S_INST_PREFETCH" => Self::InstructionPrefetch,
            "S_VERSION" => Self::Version,
            "S_MOV_B32" | "S_MOVK_I32" | "S_MOV_B64" => Self::ScalarMove,
            "S_MOVRELS_B32" | "S_MOVRELS_B64" | "S_MOVRELD_B32" | "S_MOVRELD_B64"
            | "S_MOVRELSD_2_B32" => Self::ScalarMoveRelative,
            "S_SENDMSG" | "S_SENDMSGHALT" => Self::SendMessage,
            "S_SENDMSG_RTN_B32" | "S_SENDMSG_RTN_B64" => Self::SendMessageReturn,
            "S_TTRACEDATA" => Self::TraceData,
            "S_MEMTIME"
            | "S_MEMREALTIME"
            | "S_GET_BARRIER_STATE_M0"
            | "S_GET_BARRIER_STATE_IMM" => Self::ScalarQuery,
            "S_DCACHE_WB" | "S_DCACHE_WB_VOL" => Self::ScalarCacheWriteBack,

            "V_NOP" => Self::VectorNop,
            "V_ACCVGPR_READ_B32" => Self::AccRead,
            "V_ACCVGPR_WRITE_B32" => Self::AccWrite,
            "V_ADD_CO_U32" | "V_SUB_CO_U32" | "V_SUBREV_CO_U32" => Self::CarryOut,
            "V_ADDC_U32" | "V_SUBB_U32" | "V_SUBBREV_U32" => Self::CarryInOut,
            "V_CNDMASK_B32" | "V_CNDMASK_B16" => Self::CndMask,
            "V_DIV_FMAS_F32" | "V_DIV_FMAS_F64" => Self::DivFmas,
            "V_PK_ADD_F32" | "V_PK_MUL_F32" | "V_PK_FMA_F32" => Self::PackedArithmetic32,
            "V_FMA_F64" | "V_FMAC_F64" => Self::Fma64,
            "V_MAD_U64_U32" | "V_MAD_I64_I32" | "V_MAD_U64_U32_gfx11" | "V_MAD_I64_I32_gfx11" => {
                Self::Mad64
            }
            "V_MAD_MIXLO_F16" | "V_MAD_MIXHI_F16" | "V_FMA_MIXLO_F16" | "V_FMA_MIXHI_F16" => {
                Self::MixHalf
            }
            "V_LSHLREV_B64" | "V_LSHLREV_B64_pseudo" | "V_LSHRREV_B64" | "V_ASHRREV_I64" => {
                Self::Shift64
            }
            "V_READFIRSTLANE_B32" => Self::ReadFirstLane,
            "V_READLANE_B32" => Self::ReadLane,
            "V_WRITELANE_B32" => Self::WriteLane,
            "V_MOVRELS_B32" => Self::VectorMoveRelative { source: true, destination: false },
            "V_MOVRELD_B32" => Self::VectorMoveRelative { source: false, destination: true },
            "V_MOVRELSD_B32" | "V_MOVRELSD_2_B32" | "V_SWAPREL_B32" => {
                Self::VectorMoveRelative { source: true, destination: true }
            }
            "V_PERM_PK16_B4_U4" | "V_PERM_PK16_B6_U4" | "V_PERM_PK16_B8_U4" => Self::PermPk16,
            "V_PERMLANE16_B32"
            | "V_PERMLANEX16_B32"
            | "V_PERMLANE64_B32"
            | "V_PERMLANE16_VAR_B32"
            | "V_PERMLANEX16_VAR_B32"
            | "V_PERMLANE16_SWAP_B32"
            | "V_PERMLANE32_SWAP_B32"
            | "V_PERMLANE_BCAST_B32"
            | "V_PERMLANE_UP_B32"
            | "V_PERMLANE_DOWN_B32"
            | "V_PERMLANE_XOR_B32"
            | "V_PERMLANE_IDX_GEN_B32" => Self::Permlane,

            "DS_NOP" => Self::DsNop,
            "DS_READ_ADDTID_B32" | "DS_WRITE_ADDTID_B32" => Self::AddTid,
            "DS_PERMUTE_B32" | "DS_BPERMUTE_B32" | "DS_BPERMUTE_FI_B32" | "DS_SWIZZLE_B32" => {
                Self::LdsCrossLane
            }
            "DS_ORDERED_COUNT" | "DS_ADD_GS_REG_RTN" | "DS_SUB_GS_REG_RTN" => Self::GdsOnly,
            "DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64" => Self::AsyncBarrierArrive,
            "BUFFER_WBINVL1" | "BUFFER_WBINVL1_SC" | "BUFFER_WBINVL1_VOL" | "BUFFER_GL0_INV"
            | "BUFFER_GL1_INV" => Self::L1Invalidate,
            "GLOBAL_INV" => Self::GlobalInvalidate,
            "GLOBAL_WB" | "GLOBAL_WBINV" => Self::GlobalWriteBack,
            "GLOBAL_PREFETCH_B8"
            | "GLOBAL_PREFETCH_B8_SADDR"
            | "FLAT_PREFETCH_B8"
            | "FLAT_PREFETCH_B8_SADDR" => Self::Prefetch,
            "BUFFER_STORE_LDS_DWORD"
            | "TENSOR_STORE_FROM_LDS"
            | "TENSOR_STORE_FROM_LDS_D2"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B8"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B8_SADDR"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B32"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B32_SADDR"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B64"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B64_SADDR"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B128"
            | "GLOBAL_STORE_ASYNC_FROM_LDS_B128_SADDR" => Self::StoreFromLds,
            _ => Self::Other,
        }
    }
}
