//! The classes that LLVM sorts opcodes into.

bitflags::bitflags! {
    /// The classes of an opcode: LLVM's `TSFlags`, `MCInstrDesc` flags and helper tables.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Class: u128 {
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
        /// Runs on the double-precision unit (`isDPMACCInstruction`).
        const DPMACC = 1 << 60;
        /// The tied source only keeps the half that is not written.
        const TIED_SOURCE_NOT_READ = 1 << 61;
        /// A sample that the hardware may run as a plain load.
        const POINT_SAMPLE = 1 << 62;
        const FP8_DST_SEL = 1 << 63;
        const FP4_DST_SEL = 1 << 64;
        const BUFFER_INV = 1 << 65;
        const SOP1 = 1 << 66;
        const SOP2 = 1 << 67;
        const SOPC = 1 << 68;
        const VIMAGE = 1 << 69;
        const VSAMPLE = 1 << 70;
        /// A pair in the 12-byte encoding.
        const VOPD3 = 1 << 71;
        const SPILL = 1 << 72;
        /// `clamp` saturates an integer result.
        const INT_CLAMP = 1 << 73;
        const PACKED = 1 << 74;
        /// Takes 16-bit operands in gfx11's way, as halves or not.
        const TRUE16 = 1 << 75;
        /// Stands for an encoding on each processor that has it, or for none.
        const PSEUDO = 1 << 76;
        /// Takes more operands than it declares.
        const VARIADIC = 1 << 77;
        /// Has 32-bit operands, but DPP treats it as double precision.
        const DOUBLE_UNIT_32 = 1 << 78;
        const GATHER4 = 1 << 79;
        const IMAGE_ATOMIC = 1 << 80;
        const IMAGE_NO_RETURN = 1 << 81;
        /// The parts of an image address.
        const GRADIENTS = 1 << 82;
        const G16 = 1 << 83;
        const COORDINATES = 1 << 84;
        const LOD_CLAMP_OR_MIP = 1 << 85;
        /// A ray with 16-bit directions.
        const A16 = 1 << 86;
    }
}
