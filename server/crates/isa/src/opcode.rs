//! Opcodes, as LLVM describes them for one processor.

use crate::{Processor, Register};

bitflags::bitflags! {
    /// The classes of an opcode: LLVM's `TSFlags`, `MCInstrDesc` flags and helper tables.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Class: u64 {
        const SALU = 1 << 0;
        const VALU = 1 << 1;
        const SOPP = 1 << 2;
        const SOPK = 1 << 3;
        const VOP1 = 1 << 4;
        const VOP2 = 1 << 5;
        const VOPC = 1 << 6;
        const VOP3 = 1 << 7;
        const VOP3P = 1 << 8;
        const VOP3_OPSEL = 1 << 9;
        const VINTRP = 1 << 10;
        const VINTERP = 1 << 11;
        const SDWA = 1 << 12;
        const DPP = 1 << 13;
        const TRANS = 1 << 14;
        const MUBUF = 1 << 15;
        const MTBUF = 1 << 16;
        const SMEM = 1 << 17;
        /// MIMG, VIMAGE or VSAMPLE.
        const IMAGE = 1 << 18;
        const EXP = 1 << 19;
        /// Flat, global and scratch.
        const FLAT = 1 << 20;
        const GLOBAL = 1 << 21;
        const SCRATCH = 1 << 22;
        const DS = 1 << 23;
        const GWS = 1 << 24;
        const LDSDIR = 1 << 25;
        const VM_CNT = 1 << 26;
        const EXP_CNT = 1 << 27;
        const LGKM_CNT = 1 << 28;
        const ASYNC_CNT = 1 << 29;
        const TENSOR_CNT = 1 << 30;
        const MAI = 1 << 31;
        const DGEMM = 1 << 32;
        /// `getMAIIsGFX940XDL` or `getWMMAIsXDL`.
        const XDL = 1 << 33;
        const DOT = 1 << 34;
        const WMMA = 1 << 35;
        const SWMMAC = 1 << 36;
        const ATOMIC_RETURN = 1 << 37;
        const ATOMIC_NO_RETURN = 1 << 38;
        const FP_ATOMIC = 1 << 39;
        const SCALAR_STORE = 1 << 40;
        /// A scalar access through a buffer descriptor.
        const BUFFER_SMEM = 1 << 41;
        const D16 = 1 << 42;
        const VOPD = 1 << 43;
        const LOAD = 1 << 44;
        const STORE = 1 << 45;
        const SIDE_EFFECTS = 1 << 46;
        const BRANCH = 1 << 47;
        const INDIRECT_BRANCH = 1 << 48;
        /// Control never falls through.
        const BARRIER = 1 << 49;
        const TERMINATOR = 1 << 50;
        const CALL = 1 << 51;
        const RETURN = 1 << 52;
        const COMPARE = 1 << 53;
        const COMMUTABLE = 1 << 54;
        /// Emits no code.
        const META = 1 << 55;
        /// Image opcodes that use the sampler, load MSAA samples, or walk a BVH.
        const SAMPLER = 1 << 56;
        const MSAA = 1 << 57;
        const BVH = 1 << 58;
        /// An image opcode whose addresses are separate registers.
        const NSA = 1 << 59;
        /// Runs on the double-precision unit (`getIsDPMACCInstruction`).
        const DPMACC = 1 << 60;
    }
}

/// LLVM's name for an operand, in camel case: `src0_modifiers` is `Src0Modifiers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// An implicit operand, or one that LLVM gives no name.
    Unnamed,
    Vdst,
    Sdst,
    Src0,
    Src1,
    Src2,
    Simm16,
}

/// A cheap handle. Assembly and MIR spellings of one instruction give equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(u32);

impl Opcode {
    pub fn from_mir_name(_name: &str, _processor: Processor) -> Option<Self> {
        todo!()
    }

    /// The name in MIR, such as `V_ADDC_U32_e32`.
    pub fn name(self) -> &'static str {
        todo!()
    }

    /// The name in assembly on this processor, without an encoding suffix.
    pub fn mnemonic(self) -> Option<&'static str> {
        todo!()
    }

    pub fn kind(self) -> crate::Kind {
        crate::Kind::of(self.name())
    }

    pub fn class(self) -> Class {
        todo!()
    }

    pub fn implicit_reads(self) -> &'static [Register] {
        todo!()
    }

    pub fn implicit_writes(self) -> &'static [Register] {
        todo!()
    }

    /// Bytes, without a literal.
    pub fn size(self) -> u8 {
        todo!()
    }

    /// Cycles in LLVM's scheduling model.
    pub fn latency(self) -> u16 {
        todo!()
    }

    /// Passes of a matrix instruction. F8F6F4 forms double it with an 8-bit input.
    pub fn passes(self) -> u8 {
        todo!()
    }
}
