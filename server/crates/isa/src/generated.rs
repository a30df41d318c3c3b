//! Generated from LLVM 22.1.8 by `cargo xtask isa`. See `table/README.md` for the licence.

use crate::Generation;
use crate::target::Description;
use Feature::*;

named_enum! {
    /// One of LLVM's subtarget features. A leading number moves to the end of its name.
    Feature {
        AddressableVgprs1024 = "1024-addressable-vgprs",
        BitInsts16 = "16-bit-insts",
        BitNumRecordsBufferResource45 = "45-bit-num-records-buffer-resource",
        BitLiterals64 = "64-bit-literals",
        A16 = "a16",
        AddMinMaxInsts = "add-min-max-insts",
        AddNoCarryInsts = "add-no-carry-insts",
        AddSubU64Insts = "add-sub-u64-insts",
        Addressablelocalmemorysize163840 = "addressablelocalmemorysize163840",
        Addressablelocalmemorysize32768 = "addressablelocalmemorysize32768",
        Addressablelocalmemorysize327680 = "addressablelocalmemorysize327680",
        Addressablelocalmemorysize65536 = "addressablelocalmemorysize65536",
        AgentScopeFineGrainedRemoteMemoryAtomics = "agent-scope-fine-grained-remote-memory-atomics",
        Allocate15xvgprs = "allocate1_5xvgprs",
        ApertureRegs = "aperture-regs",
        ArchitectedFlatScratch = "architected-flat-scratch",
        ArchitectedSgprs = "architected-sgprs",
        AshrPkInsts = "ashr-pk-insts",
        AssemblerPermissiveWavesize = "assembler-permissive-wavesize",
        AtomicBufferGlobalPkAddF16Insts = "atomic-buffer-global-pk-add-f16-insts",
        AtomicBufferGlobalPkAddF16NoRtnInsts = "atomic-buffer-global-pk-add-f16-no-rtn-insts",
        AtomicBufferPkAddBf16Inst = "atomic-buffer-pk-add-bf16-inst",
        AtomicCsubNoRtnInsts = "atomic-csub-no-rtn-insts",
        AtomicDsPkAdd16Insts = "atomic-ds-pk-add-16-insts",
        AtomicFaddNoRtnInsts = "atomic-fadd-no-rtn-insts",
        AtomicFaddRtnInsts = "atomic-fadd-rtn-insts",
        AtomicFlatPkAdd16Insts = "atomic-flat-pk-add-16-insts",
        AtomicFminFmaxFlatF32 = "atomic-fmin-fmax-flat-f32",
        AtomicFminFmaxFlatF64 = "atomic-fmin-fmax-flat-f64",
        AtomicFminFmaxGlobalF32 = "atomic-fmin-fmax-global-f32",
        AtomicFminFmaxGlobalF64 = "atomic-fmin-fmax-global-f64",
        AtomicGlobalPkAddBf16Inst = "atomic-global-pk-add-bf16-inst",
        AutoWaitcntBeforeBarrier = "auto-waitcnt-before-barrier",
        BackOffBarrier = "back-off-barrier",
        Bf16CvtInsts = "bf16-cvt-insts",
        Bf16PkInsts = "bf16-pk-insts",
        Bf16TransInsts = "bf16-trans-insts",
        Bf8CvtScaleInsts = "bf8-cvt-scale-insts",
        Bitop3Insts = "bitop3-insts",
        BlockVgprCsr = "block-vgpr-csr",
        BvhDualBvh8Insts = "bvh-dual-bvh-8-insts",
        CiInsts = "ci-insts",
        Clusters = "clusters",
        CubeInsts = "cube-insts",
        Cumode = "cumode",
        CvtFp8Vop1Bug = "cvt-fp8-vop1-bug",
        CvtNormInsts = "cvt-norm-insts",
        CvtPkF16F32Inst = "cvt-pk-f16-f32-inst",
        CvtPknormVop2Insts = "cvt-pknorm-vop2-insts",
        CvtPknormVop3Insts = "cvt-pknorm-vop3-insts",
        D16WriteVgpr32 = "d16-write-vgpr32",
        DefaultComponentBroadcast = "default-component-broadcast",
        DefaultComponentZero = "default-component-zero",
        DlInsts = "dl-insts",
        Dot1Insts = "dot1-insts",
        Dot10Insts = "dot10-insts",
        Dot11Insts = "dot11-insts",
        Dot12Insts = "dot12-insts",
        Dot13Insts = "dot13-insts",
        Dot2Insts = "dot2-insts",
        Dot3Insts = "dot3-insts",
        Dot4Insts = "dot4-insts",
        Dot5Insts = "dot5-insts",
        Dot6Insts = "dot6-insts",
        Dot7Insts = "dot7-insts",
        Dot8Insts = "dot8-insts",
        Dot9Insts = "dot9-insts",
        Dpp = "dpp",
        Dpp64bit = "dpp-64bit",
        DppSrc1Sgpr = "dpp-src1-sgpr",
        Dpp8 = "dpp8",
        DsSrc2Insts = "ds-src2-insts",
        Dumpcode = "dumpcode",
        EmulatedSystemScopeAtomics = "emulated-system-scope-atomics",
        EnableDs128 = "enable-ds128",
        EnableFlatScratch = "enable-flat-scratch",
        EnablePrtStrictNull = "enable-prt-strict-null",
        ExtendedImageInsts = "extended-image-insts",
        F16bf16ToFp6bf6CvtScaleInsts = "f16bf16-to-fp6bf6-cvt-scale-insts",
        F32ToF16bf16CvtSrInsts = "f32-to-f16bf16-cvt-sr-insts",
        FastDenormalF32 = "fast-denormal-f32",
        FastFmaf = "fast-fmaf",
        FlatAddressSpace = "flat-address-space",
        FlatAtomicFaddF32Inst = "flat-atomic-fadd-f32-inst",
        FlatBufferGlobalFaddF64Inst = "flat-buffer-global-fadd-f64-inst",
        FlatForGlobal = "flat-for-global",
        FlatGlobalInsts = "flat-global-insts",
        FlatGvsMode = "flat-gvs-mode",
        FlatInstOffsets = "flat-inst-offsets",
        FlatScratchInsts = "flat-scratch-insts",
        FlatSegmentOffsetBug = "flat-segment-offset-bug",
        FmaMixBf16Insts = "fma-mix-bf16-insts",
        FmaMixInsts = "fma-mix-insts",
        Fmacf64Inst = "fmacf64-inst",
        Fmaf = "fmaf",
        Fp4CvtScaleInsts = "fp4-cvt-scale-insts",
        Fp64 = "fp64",
        Fp6bf6CvtScaleInsts = "fp6bf6-cvt-scale-insts",
        Fp8ConversionInsts = "fp8-conversion-insts",
        Fp8CvtScaleInsts = "fp8-cvt-scale-insts",
        Fp8Insts = "fp8-insts",
        Fp8e5m3Insts = "fp8e5m3-insts",
        FullRate64Ops = "full-rate-64-ops",
        G16 = "g16",
        Gcn3Encoding = "gcn3-encoding",
        Gds = "gds",
        GetWaveIdInst = "get-wave-id-inst",
        Gfx10 = "gfx10",
        Gfx103Insts = "gfx10-3-insts",
        Gfx10Insts = "gfx10-insts",
        Gfx10AEncoding = "gfx10_a-encoding",
        Gfx10BEncoding = "gfx10_b-encoding",
        Gfx11 = "gfx11",
        Gfx11Insts = "gfx11-insts",
        Gfx12 = "gfx12",
        Gfx12Insts = "gfx12-insts",
        Gfx1250Insts = "gfx1250-insts",
        Gfx7Gfx8Gfx9Insts = "gfx7-gfx8-gfx9-insts",
        Gfx8Insts = "gfx8-insts",
        Gfx9 = "gfx9",
        Gfx9Insts = "gfx9-insts",
        Gfx90aInsts = "gfx90a-insts",
        Gfx940Insts = "gfx940-insts",
        Gfx950Insts = "gfx950-insts",
        GloballyAddressableScratch = "globally-addressable-scratch",
        Gws = "gws",
        HalfRate64Ops = "half-rate-64-ops",
        IeeeMinimumMaximumInsts = "ieee-minimum-maximum-insts",
        ImageGather4D16Bug = "image-gather4-d16-bug",
        ImageInsts = "image-insts",
        ImageStoreD16Bug = "image-store-d16-bug",
        InstFwdPrefetchBug = "inst-fwd-prefetch-bug",
        IntClampInsts = "int-clamp-insts",
        Inv2piInlineImm = "inv-2pi-inline-imm",
        KernargPreload = "kernarg-preload",
        LdsBarrierArriveAtomic = "lds-barrier-arrive-atomic",
        LdsBranchVmemWarHazard = "lds-branch-vmem-war-hazard",
        LdsMisalignedBug = "lds-misaligned-bug",
        Ldsbankcount16 = "ldsbankcount16",
        Ldsbankcount32 = "ldsbankcount32",
        LerpInst = "lerp-inst",
        LoadStoreOpt = "load-store-opt",
        LshlAddU64Inst = "lshl-add-u64-inst",
        MadIntraFwdBug = "mad-intra-fwd-bug",
        MadMacF32Insts = "mad-mac-f32-insts",
        MadMixInsts = "mad-mix-insts",
        MadU32Inst = "mad-u32-inst",
        MaiInsts = "mai-insts",
        MaxHardClauseLength32 = "max-hard-clause-length-32",
        MaxHardClauseLength63 = "max-hard-clause-length-63",
        MaxPrivateElementSize16 = "max-private-element-size-16",
        MaxPrivateElementSize4 = "max-private-element-size-4",
        MaxPrivateElementSize8 = "max-private-element-size-8",
        McastLoadInsts = "mcast-load-insts",
        MemoryAtomicFaddF32DenormalSupport = "memory-atomic-fadd-f32-denormal-support",
        MfmaInlineLiteralBug = "mfma-inline-literal-bug",
        MimgR128 = "mimg-r128",
        Min3Max3Pkf16 = "min3-max3-pkf16",
        Minimum3Maximum3F16 = "minimum3-maximum3-f16",
        Minimum3Maximum3F32 = "minimum3-maximum3-f32",
        Minimum3Maximum3Pkf16 = "minimum3-maximum3-pkf16",
        Movrel = "movrel",
        MsaaLoadDstSelBug = "msaa-load-dst-sel-bug",
        NegativeScratchOffsetBug = "negative-scratch-offset-bug",
        NegativeUnalignedScratchOffsetBug = "negative-unaligned-scratch-offset-bug",
        NoDataDepHazard = "no-data-dep-hazard",
        NoSdstCmpx = "no-sdst-cmpx",
        NsaClauseBug = "nsa-clause-bug",
        NsaEncoding = "nsa-encoding",
        NsaToVmemBug = "nsa-to-vmem-bug",
        Offset3fBug = "offset-3f-bug",
        PackedFp32Ops = "packed-fp32-ops",
        PackedTid = "packed-tid",
        PartialNsaEncoding = "partial-nsa-encoding",
        Permlane16Swap = "permlane16-swap",
        Permlane32Swap = "permlane32-swap",
        PkAddMinMaxInsts = "pk-add-min-max-insts",
        PkFmacF16Inst = "pk-fmac-f16-inst",
        PointSampleAccel = "point-sample-accel",
        PreciseMemory = "precise-memory",
        PrivEnabledTrap2NopBug = "priv-enabled-trap2-nop-bug",
        PrngInst = "prng-inst",
        PromoteAlloca = "promote-alloca",
        PseudoScalarTrans = "pseudo-scalar-trans",
        QsadInsts = "qsad-insts",
        R128A16 = "r128-a16",
        RealTrue16 = "real-true16",
        RelaxedBufferOobMode = "relaxed-buffer-oob-mode",
        RequiredExportPriority = "required-export-priority",
        RequiresCov6 = "requires-cov6",
        RestrictedSoffset = "restricted-soffset",
        SMemrealtime = "s-memrealtime",
        SMemtimeInst = "s-memtime-inst",
        SWakeupBarrierInst = "s-wakeup-barrier-inst",
        SadInsts = "sad-insts",
        SafeCuPrefetch = "safe-cu-prefetch",
        SafeSmemPrefetch = "safe-smem-prefetch",
        SaluFloat = "salu-float",
        ScalarAtomics = "scalar-atomics",
        ScalarDwordx3Loads = "scalar-dwordx3-loads",
        ScalarFlatScratchInsts = "scalar-flat-scratch-insts",
        ScalarStores = "scalar-stores",
        Sdwa = "sdwa",
        SdwaMav = "sdwa-mav",
        SdwaOmod = "sdwa-omod",
        SdwaOutModsVopc = "sdwa-out-mods-vopc",
        SdwaScalar = "sdwa-scalar",
        SdwaSdst = "sdwa-sdst",
        SeaIslands = "sea-islands",
        SetprioIncWgInst = "setprio-inc-wg-inst",
        SetregVgprMsbFixup = "setreg-vgpr-msb-fixup",
        SgprInitBug = "sgpr-init-bug",
        ShaderCyclesHiLoRegisters = "shader-cycles-hi-lo-registers",
        ShaderCyclesRegister = "shader-cycles-register",
        SiScheduler = "si-scheduler",
        SmemToVectorWriteHazard = "smem-to-vector-write-hazard",
        SouthernIslands = "southern-islands",
        Sramecc = "sramecc",
        SrameccSupport = "sramecc-support",
        TanhInsts = "tanh-insts",
        TensorCvtLutInsts = "tensor-cvt-lut-insts",
        Tgsplit = "tgsplit",
        TransposeLoadF4f6Insts = "transpose-load-f4f6-insts",
        TrapHandler = "trap-handler",
        TrigReducedRange = "trig-reduced-range",
        True16 = "true16",
        UnalignedAccessMode = "unaligned-access-mode",
        UnalignedBufferAccess = "unaligned-buffer-access",
        UnalignedDsAccess = "unaligned-ds-access",
        UnalignedScratchAccess = "unaligned-scratch-access",
        UnpackedD16Vmem = "unpacked-d16-vmem",
        UnsafeDsOffsetFolding = "unsafe-ds-offset-folding",
        UserSgprInit16Bug = "user-sgpr-init16-bug",
        ValuTransUseHazard = "valu-trans-use-hazard",
        VcmpxExecWarHazard = "vcmpx-exec-war-hazard",
        VcmpxPermlaneHazard = "vcmpx-permlane-hazard",
        VgprAlign2 = "vgpr-align2",
        VgprIndexMode = "vgpr-index-mode",
        VmemPrefInsts = "vmem-pref-insts",
        VmemToLdsLoadInsts = "vmem-to-lds-load-insts",
        VmemToScalarWriteHazard = "vmem-to-scalar-write-hazard",
        VmemWriteVgprInOrder = "vmem-write-vgpr-in-order",
        VolcanicIslands = "volcanic-islands",
        Vop3Literal = "vop3-literal",
        Vop3p = "vop3p",
        Vopd = "vopd",
        Vscnt = "vscnt",
        WaitXcnt = "wait-xcnt",
        WaitsBeforeSystemScopeStores = "waits-before-system-scope-stores",
        Wavefrontsize16 = "wavefrontsize16",
        Wavefrontsize32 = "wavefrontsize32",
        Wavefrontsize64 = "wavefrontsize64",
        Xf32Insts = "xf32-insts",
        Xnack = "xnack",
        XnackSupport = "xnack-support",
    }
}

named_enum! {
    /// LLVM's name for an operand. Implicit operands, and a few others, have none.
    Role {
        Unnamed = "",
        Vdst = "vdst",
        Src0 = "src0",
        Vdata = "vdata",
        Vaddr = "vaddr",
        Srsrc = "srsrc",
        Soffset = "soffset",
        Offset = "offset",
        Cpol = "cpol",
        VdataIn = "vdata_in",
        Swz = "swz",
        Saddr = "saddr",
        Addr = "addr",
        Data0 = "data0",
        Gds = "gds",
        AddrIn = "addr_in",
        Data1 = "data1",
        Waitvdst = "waitvdst",
        Waitvsrc = "waitvsrc",
        Attr = "attr",
        Attrchan = "attrchan",
        Offset0 = "offset0",
        Offset1 = "offset1",
        VdstIn = "vdst_in",
        Tgt = "tgt",
        Src1 = "src1",
        Src2 = "src2",
        Src3 = "src3",
        Vm = "vm",
        Compr = "compr",
        En = "en",
        Src0Modifiers = "src0_modifiers",
        Clamp = "clamp",
        Omod = "omod",
        OpSel = "op_sel",
        Round = "round",
        Dst = "dst",
        Callee = "callee",
        Mask = "mask",
        Fpdiff = "fpdiff",
        Exec = "exec",
        Numvgprs = "numvgprs",
        Fbexec = "fbexec",
        Fbcallee = "fbcallee",
        Src = "src",
        Idx = "idx",
        Val = "val",
        Data = "data",
        OrigExec = "orig_exec",
        Sdst = "sdst",
        Simm16 = "simm16",
        Sdata = "sdata",
        Sbase = "sbase",
        SdstIn = "sdst_in",
        Imm = "imm",
        Format = "format",
        Vaddr0 = "vaddr0",
        Vaddr1 = "vaddr1",
        Vaddr2 = "vaddr2",
        Vaddr3 = "vaddr3",
        R128 = "r128",
        Old = "old",
        DppCtrl = "dpp_ctrl",
        RowMask = "row_mask",
        BankMask = "bank_mask",
        BoundCtrl = "bound_ctrl",
        Src1Modifiers = "src1_modifiers",
        DstSel = "dst_sel",
        DstUnused = "dst_unused",
        Src0Sel = "src0_sel",
        Src1Sel = "src1_sel",
        Src2Modifiers = "src2_modifiers",
        Bitop3 = "bitop3",
        ByteSel = "byte_sel",
        ScaleSel = "scale_sel",
        OpSelHi = "op_sel_hi",
        NegLo = "neg_lo",
        NegHi = "neg_hi",
        Waitexp = "waitexp",
        High = "high",
        Cbsz = "cbsz",
        Blgp = "blgp",
        Abid = "abid",
        ScaleSrc0 = "scale_src0",
        ScaleSrc1 = "scale_src1",
        Src0Out = "src0_out",
        Fi = "fi",
        Vdst1 = "vdst1",
        SrcTiedDef = "srcTiedDef",
        IndexKey16bit = "index_key_16bit",
        MatrixAReuse = "matrix_a_reuse",
        MatrixBReuse = "matrix_b_reuse",
        IndexKey8bit = "index_key_8bit",
        IndexKey32bit = "index_key_32bit",
        MatrixAFmt = "matrix_a_fmt",
        MatrixBFmt = "matrix_b_fmt",
        MatrixAScale = "matrix_a_scale",
        MatrixBScale = "matrix_b_scale",
        MatrixAScaleFmt = "matrix_a_scale_fmt",
        MatrixBScaleFmt = "matrix_b_scale_fmt",
        Rsrc = "rsrc",
        Dmask = "dmask",
        Dim = "dim",
        A16 = "a16",
        Tfe = "tfe",
        Unorm = "unorm",
        Lwe = "lwe",
        Da = "da",
        Vaddr4 = "vaddr4",
        Vaddr5 = "vaddr5",
        Vaddr6 = "vaddr6",
        Vaddr7 = "vaddr7",
        Vaddr8 = "vaddr8",
        Vaddr9 = "vaddr9",
        Vaddr10 = "vaddr10",
        Vaddr11 = "vaddr11",
        RayOriginOut = "ray_origin_out",
        RayDirOut = "ray_dir_out",
        Ssamp = "ssamp",
        D16 = "d16",
        Samp = "samp",
        Dpp8 = "dpp8",
        VdstX = "vdstX",
        VdstY = "vdstY",
        Src0XModifiers = "src0X_modifiers",
        Src0X = "src0X",
        Vsrc1XModifiers = "vsrc1X_modifiers",
        Vsrc1X = "vsrc1X",
        Src0YModifiers = "src0Y_modifiers",
        Src0Y = "src0Y",
        Vsrc1YModifiers = "vsrc1Y_modifiers",
        Vsrc1Y = "vsrc1Y",
        Vsrc2Y = "vsrc2Y",
        Src2Y = "src2Y",
        Vsrc2YModifiers = "vsrc2Y_modifiers",
        Vsrc2X = "vsrc2X",
        Src2X = "src2X",
        ImmX = "immX",
        Vsrc2XModifiers = "vsrc2X_modifiers",
    }
}

pub(crate) static PROCESSORS: [Description; 53] = [
    Description::new("gfx600", Generation::Gfx6, &[
        Addressablelocalmemorysize32768, AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64,
        CubeInsts, CvtPknormVop2Insts, DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts,
        FastFmaf, Fp64, Gds, Gws, HalfRate64Ops, ImageInsts, Ldsbankcount32, LerpInst,
        MadMacF32Insts, MimgR128, Movrel, SMemtimeInst, SadInsts, SouthernIslands, TrigReducedRange,
        VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx601", Generation::Gfx6, &[
        Addressablelocalmemorysize32768, AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64,
        CubeInsts, CvtPknormVop2Insts, DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, Fp64,
        Gds, Gws, ImageInsts, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128, Movrel,
        SMemtimeInst, SadInsts, SouthernIslands, TrigReducedRange, VmemWriteVgprInOrder,
        Wavefrontsize64,
    ]),
    Description::new("gfx602", Generation::Gfx6, &[
        Addressablelocalmemorysize32768, AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64,
        CubeInsts, CvtPknormVop2Insts, DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, Fp64,
        Gds, Gws, ImageInsts, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128, Movrel,
        SMemtimeInst, SadInsts, SouthernIslands, TrigReducedRange, VmemWriteVgprInOrder,
        Wavefrontsize64,
    ]),
    Description::new("gfx700", Generation::Gfx7, &[
        Addressablelocalmemorysize65536, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, FlatAddressSpace, Fp64, Gds,
        Gfx7Gfx8Gfx9Insts, Gws, ImageInsts, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128,
        Movrel, QsadInsts, SMemtimeInst, SadInsts, SeaIslands, TrigReducedRange,
        UnalignedBufferAccess, VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx701", Generation::Gfx7, &[
        Addressablelocalmemorysize65536, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, FastFmaf, FlatAddressSpace, Fp64,
        Gds, Gfx7Gfx8Gfx9Insts, Gws, HalfRate64Ops, ImageInsts, Ldsbankcount32, LerpInst,
        MadMacF32Insts, MimgR128, Movrel, QsadInsts, SMemtimeInst, SadInsts, SeaIslands,
        TrigReducedRange, UnalignedBufferAccess, VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx702", Generation::Gfx7, &[
        Addressablelocalmemorysize65536, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, FastFmaf, FlatAddressSpace, Fp64,
        Gds, Gfx7Gfx8Gfx9Insts, Gws, ImageInsts, Ldsbankcount16, LerpInst, MadMacF32Insts, MimgR128,
        Movrel, QsadInsts, SMemtimeInst, SadInsts, SeaIslands, TrigReducedRange,
        UnalignedBufferAccess, VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx703", Generation::Gfx7, &[
        Addressablelocalmemorysize65536, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, FlatAddressSpace, Fp64, Gds,
        Gfx7Gfx8Gfx9Insts, Gws, ImageInsts, Ldsbankcount16, LerpInst, MadMacF32Insts, MimgR128,
        Movrel, QsadInsts, SMemtimeInst, SadInsts, SeaIslands, TrigReducedRange,
        UnalignedBufferAccess, VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx704", Generation::Gfx7, &[
        Addressablelocalmemorysize65536, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, FlatAddressSpace, Fp64, Gds,
        Gfx7Gfx8Gfx9Insts, Gws, ImageInsts, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128,
        Movrel, QsadInsts, SMemtimeInst, SadInsts, SeaIslands, TrigReducedRange,
        UnalignedBufferAccess, VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx705", Generation::Gfx7, &[
        Addressablelocalmemorysize65536, AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF32, AtomicFminFmaxGlobalF64, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, DsSrc2Insts, ExtendedImageInsts, FlatAddressSpace, Fp64, Gds,
        Gfx7Gfx8Gfx9Insts, Gws, ImageInsts, Ldsbankcount16, LerpInst, MadMacF32Insts, MimgR128,
        Movrel, QsadInsts, SMemtimeInst, SadInsts, SeaIslands, TrigReducedRange,
        UnalignedBufferAccess, VmemWriteVgprInOrder, Wavefrontsize64,
    ]),
    Description::new("gfx801", Generation::Gfx8, &[
        BitInsts16, Addressablelocalmemorysize65536, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, Dpp, DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf,
        FlatAddressSpace, Fp64, Gcn3Encoding, Gds, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gws, HalfRate64Ops,
        ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts,
        MimgR128, Movrel, QsadInsts, SMemrealtime, SMemtimeInst, SadInsts, ScalarStores, Sdwa,
        SdwaMav, SdwaOutModsVopc, TrigReducedRange, UnalignedBufferAccess, UnpackedD16Vmem,
        VgprIndexMode, VmemWriteVgprInOrder, VolcanicIslands, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx802", Generation::Gfx8, &[
        BitInsts16, Addressablelocalmemorysize65536, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, Dpp, DsSrc2Insts, ExtendedImageInsts, FastDenormalF32,
        FlatAddressSpace, Fp64, Gcn3Encoding, Gds, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gws, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128, Movrel,
        QsadInsts, SMemrealtime, SMemtimeInst, SadInsts, ScalarStores, Sdwa, SdwaMav,
        SdwaOutModsVopc, SgprInitBug, TrigReducedRange, UnalignedBufferAccess, UnpackedD16Vmem,
        VgprIndexMode, VmemWriteVgprInOrder, VolcanicIslands, Wavefrontsize64,
    ]),
    Description::new("gfx803", Generation::Gfx8, &[
        BitInsts16, Addressablelocalmemorysize65536, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, Dpp, DsSrc2Insts, ExtendedImageInsts, FastDenormalF32,
        FlatAddressSpace, Fp64, Gcn3Encoding, Gds, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gws, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128, Movrel,
        QsadInsts, SMemrealtime, SMemtimeInst, SadInsts, ScalarStores, Sdwa, SdwaMav,
        SdwaOutModsVopc, TrigReducedRange, UnalignedBufferAccess, UnpackedD16Vmem, VgprIndexMode,
        VmemWriteVgprInOrder, VolcanicIslands, Wavefrontsize64,
    ]),
    Description::new("gfx805", Generation::Gfx8, &[
        BitInsts16, Addressablelocalmemorysize65536, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, Dpp, DsSrc2Insts, ExtendedImageInsts, FastDenormalF32,
        FlatAddressSpace, Fp64, Gcn3Encoding, Gds, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gws, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MimgR128, Movrel,
        QsadInsts, SMemrealtime, SMemtimeInst, SadInsts, ScalarStores, Sdwa, SdwaMav,
        SdwaOutModsVopc, SgprInitBug, TrigReducedRange, UnalignedBufferAccess, UnpackedD16Vmem,
        VgprIndexMode, VmemWriteVgprInOrder, VolcanicIslands, Wavefrontsize64,
    ]),
    Description::new("gfx810", Generation::Gfx8, &[
        BitInsts16, Addressablelocalmemorysize65536, CiInsts, CubeInsts, CvtPknormVop2Insts,
        DefaultComponentZero, Dpp, DsSrc2Insts, ExtendedImageInsts, FastDenormalF32,
        FlatAddressSpace, Fp64, Gcn3Encoding, Gds, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gws,
        ImageGather4D16Bug, ImageInsts, ImageStoreD16Bug, IntClampInsts, Inv2piInlineImm,
        Ldsbankcount16, LerpInst, MadMacF32Insts, MimgR128, Movrel, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, ScalarStores, Sdwa, SdwaMav, SdwaOutModsVopc, TrigReducedRange,
        UnalignedBufferAccess, VgprIndexMode, VmemWriteVgprInOrder, VolcanicIslands,
        Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx900", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, Dpp,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, ImageGather4D16Bug, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MadMixInsts,
        NegativeScratchOffsetBug, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx902", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, Dpp,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, ImageGather4D16Bug, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MadMixInsts,
        NegativeScratchOffsetBug, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx904", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, Dpp,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, ImageGather4D16Bug, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts,
        NegativeScratchOffsetBug, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx906", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero,
        DlInsts, Dot1Insts, Dot10Insts, Dot2Insts, Dot7Insts, Dpp, DsSrc2Insts, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, Gcn3Encoding, Gds, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9,
        Gfx9Insts, Gws, HalfRate64Ops, ImageGather4D16Bug, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, NegativeScratchOffsetBug,
        QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts, ScalarAtomics,
        ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, SrameccSupport,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx908", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicBufferGlobalPkAddF16NoRtnInsts, AtomicFaddNoRtnInsts, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts,
        Dot1Insts, Dot10Insts, Dot2Insts, Dot3Insts, Dot4Insts, Dot5Insts, Dot6Insts, Dot7Insts,
        Dpp, DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, HalfRate64Ops, ImageGather4D16Bug,
        ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts,
        MaiInsts, MfmaInlineLiteralBug, NegativeScratchOffsetBug, PkFmacF16Inst, QsadInsts, R128A16,
        SMemrealtime, SMemtimeInst, SadInsts, ScalarAtomics, ScalarFlatScratchInsts, ScalarStores,
        Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, SrameccSupport, UnalignedBufferAccess,
        UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx909", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, Dpp,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, ImageGather4D16Bug, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MadMixInsts,
        NegativeScratchOffsetBug, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx90a", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicBufferGlobalPkAddF16Insts, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts,
        Dot1Insts, Dot10Insts, Dot2Insts, Dot3Insts, Dot4Insts, Dot5Insts, Dot6Insts, Dot7Insts,
        Dpp, Dpp64bit, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatBufferGlobalFaddF64Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fmacf64Inst, Fp64,
        FullRate64Ops, Gcn3Encoding, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gfx90aInsts,
        Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, KernargPreload, Ldsbankcount32, LerpInst,
        MadMacF32Insts, MaiInsts, NegativeScratchOffsetBug, PackedFp32Ops, PackedTid, PkFmacF16Inst,
        QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts, ScalarAtomics,
        ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, SrameccSupport,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprAlign2, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx90c", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, Dpp,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, ImageGather4D16Bug, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts, MadMixInsts,
        NegativeScratchOffsetBug, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx942", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536,
        AgentScopeFineGrainedRemoteMemoryAtomics, ApertureRegs, ArchitectedFlatScratch,
        AtomicBufferGlobalPkAddF16Insts, AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts,
        AtomicFaddRtnInsts, AtomicFlatPkAdd16Insts, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF64,
        AtomicGlobalPkAddBf16Inst, BackOffBarrier, CiInsts, CubeInsts, CvtFp8Vop1Bug, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot3Insts, Dot4Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp64bit,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatBufferGlobalFaddF64Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts,
        FmaMixInsts, Fmacf64Inst, Fp64, Fp8ConversionInsts, Fp8Insts, FullRate64Ops, Gcn3Encoding,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gfx90aInsts, Gfx940Insts, Gws, IntClampInsts,
        Inv2piInlineImm, KernargPreload, Ldsbankcount32, LerpInst, LshlAddU64Inst, MaiInsts,
        MemoryAtomicFaddF32DenormalSupport, NegativeScratchOffsetBug, PackedFp32Ops, PackedTid,
        PkFmacF16Inst, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts, ScalarAtomics,
        ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, SrameccSupport,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprAlign2, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, Xf32Insts, XnackSupport,
    ]),
    Description::new("gfx950", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize163840,
        AgentScopeFineGrainedRemoteMemoryAtomics, ApertureRegs, ArchitectedFlatScratch, AshrPkInsts,
        AtomicBufferGlobalPkAddF16Insts, AtomicBufferPkAddBf16Inst, AtomicDsPkAdd16Insts,
        AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFlatPkAdd16Insts, AtomicFminFmaxFlatF64,
        AtomicFminFmaxGlobalF64, AtomicGlobalPkAddBf16Inst, BackOffBarrier, Bf16CvtInsts,
        Bf8CvtScaleInsts, Bitop3Insts, CiInsts, CubeInsts, CvtNormInsts, CvtPkF16F32Inst,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot12Insts, Dot13Insts, Dot2Insts, Dot3Insts, Dot4Insts, Dot5Insts, Dot6Insts,
        Dot7Insts, Dpp, Dpp64bit, F16bf16ToFp6bf6CvtScaleInsts, F32ToF16bf16CvtSrInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatBufferGlobalFaddF64Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts,
        FmaMixInsts, Fmacf64Inst, Fp4CvtScaleInsts, Fp64, Fp6bf6CvtScaleInsts, Fp8ConversionInsts,
        Fp8CvtScaleInsts, Fp8Insts, FullRate64Ops, Gcn3Encoding, Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9,
        Gfx9Insts, Gfx90aInsts, Gfx940Insts, Gfx950Insts, Gws, IntClampInsts, Inv2piInlineImm,
        KernargPreload, Ldsbankcount32, LerpInst, LshlAddU64Inst, MaiInsts,
        MemoryAtomicFaddF32DenormalSupport, Minimum3Maximum3F32, Minimum3Maximum3Pkf16,
        NegativeScratchOffsetBug, PackedFp32Ops, PackedTid, Permlane16Swap, Permlane32Swap,
        PkFmacF16Inst, PrngInst, QsadInsts, R128A16, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        SrameccSupport, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VgprAlign2, VgprIndexMode, VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64,
        XnackSupport,
    ]),
    Description::new("gfx1010", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dpp, Dpp8,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FlatSegmentOffsetBug, FmaMixInsts, Fp64,
        G16, Gds, GetWaveIdInst, Gfx10, Gfx10Insts, Gfx8Insts, Gfx9Insts, Gws, ImageInsts,
        InstFwdPrefetchBug, IntClampInsts, Inv2piInlineImm, LdsBranchVmemWarHazard,
        LdsMisalignedBug, Ldsbankcount32, LerpInst, MadMacF32Insts, MaxHardClauseLength63, MimgR128,
        Movrel, NegativeUnalignedScratchOffsetBug, NoDataDepHazard, NoSdstCmpx, NsaClauseBug,
        NsaEncoding, NsaToVmemBug, Offset3fBug, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod,
        SdwaScalar, SdwaSdst, SmemToVectorWriteHazard, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, VcmpxExecWarHazard, VcmpxPermlaneHazard, VmemToLdsLoadInsts,
        VmemToScalarWriteHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
        XnackSupport,
    ]),
    Description::new("gfx1011", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, DsSrc2Insts,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts,
        FlatInstOffsets, FlatScratchInsts, FlatSegmentOffsetBug, FmaMixInsts, Fp64, G16, Gds,
        GetWaveIdInst, Gfx10, Gfx10Insts, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, InstFwdPrefetchBug,
        IntClampInsts, Inv2piInlineImm, LdsBranchVmemWarHazard, LdsMisalignedBug, Ldsbankcount32,
        LerpInst, MadMacF32Insts, MaxHardClauseLength63, MimgR128, Movrel,
        NegativeUnalignedScratchOffsetBug, NoDataDepHazard, NoSdstCmpx, NsaClauseBug, NsaEncoding,
        NsaToVmemBug, Offset3fBug, PkFmacF16Inst, QsadInsts, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        SmemToVectorWriteHazard, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VcmpxExecWarHazard, VcmpxPermlaneHazard, VmemToLdsLoadInsts, VmemToScalarWriteHazard,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32, XnackSupport,
    ]),
    Description::new("gfx1012", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, DsSrc2Insts,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts,
        FlatInstOffsets, FlatScratchInsts, FlatSegmentOffsetBug, FmaMixInsts, Fp64, G16, Gds,
        GetWaveIdInst, Gfx10, Gfx10Insts, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, InstFwdPrefetchBug,
        IntClampInsts, Inv2piInlineImm, LdsBranchVmemWarHazard, LdsMisalignedBug, Ldsbankcount32,
        LerpInst, MadMacF32Insts, MaxHardClauseLength63, MimgR128, Movrel,
        NegativeUnalignedScratchOffsetBug, NoDataDepHazard, NoSdstCmpx, NsaClauseBug, NsaEncoding,
        NsaToVmemBug, Offset3fBug, PkFmacF16Inst, QsadInsts, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        SmemToVectorWriteHazard, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VcmpxExecWarHazard, VcmpxPermlaneHazard, VmemToLdsLoadInsts, VmemToScalarWriteHazard,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32, XnackSupport,
    ]),
    Description::new("gfx1013", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dpp, Dpp8,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FlatSegmentOffsetBug, FmaMixInsts, Fp64,
        G16, Gds, GetWaveIdInst, Gfx10, Gfx10Insts, Gfx10AEncoding, Gfx8Insts, Gfx9Insts, Gws,
        ImageInsts, InstFwdPrefetchBug, IntClampInsts, Inv2piInlineImm, LdsBranchVmemWarHazard,
        LdsMisalignedBug, Ldsbankcount32, LerpInst, MadMacF32Insts, MaxHardClauseLength63, MimgR128,
        Movrel, NegativeUnalignedScratchOffsetBug, NoDataDepHazard, NoSdstCmpx, NsaClauseBug,
        NsaEncoding, NsaToVmemBug, Offset3fBug, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod,
        SdwaScalar, SdwaSdst, SmemToVectorWriteHazard, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, VcmpxExecWarHazard, VcmpxPermlaneHazard, VmemToLdsLoadInsts,
        VmemToScalarWriteHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
        XnackSupport,
    ]),
    Description::new("gfx1030", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1031", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1032", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1033", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1034", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1035", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1036", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, SMemrealtime,
        SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, ShaderCyclesRegister,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VmemToLdsLoadInsts,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1100", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, Allocate15xvgprs,
        ApertureRegs, ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFminFmaxFlatF32, AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero,
        DlInsts, Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MadIntraFwdBug, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        MsaaLoadDstSelBug, NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding,
        PkFmacF16Inst, PrivEnabledTrap2NopBug, QsadInsts, RealTrue16, SadInsts,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, UserSgprInit16Bug, ValuTransUseHazard, VcmpxPermlaneHazard,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1101", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, Allocate15xvgprs,
        ApertureRegs, ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFminFmaxFlatF32, AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero,
        DlInsts, Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MadIntraFwdBug, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        MsaaLoadDstSelBug, NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding,
        PkFmacF16Inst, PrivEnabledTrap2NopBug, QsadInsts, RealTrue16, SadInsts,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, ValuTransUseHazard, VcmpxPermlaneHazard, VmemWriteVgprInOrder,
        Vop3Literal, Vop3p, Vopd, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1102", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFminFmaxFlatF32,
        AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero, DlInsts,
        Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MadIntraFwdBug, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        MsaaLoadDstSelBug, NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding,
        PkFmacF16Inst, PrivEnabledTrap2NopBug, QsadInsts, RealTrue16, SadInsts,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, UserSgprInit16Bug, ValuTransUseHazard, VcmpxPermlaneHazard,
        VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1103", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFminFmaxFlatF32,
        AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero, DlInsts,
        Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MadIntraFwdBug, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        MsaaLoadDstSelBug, NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding,
        PkFmacF16Inst, PrivEnabledTrap2NopBug, QsadInsts, RealTrue16, SadInsts,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, ValuTransUseHazard, VcmpxPermlaneHazard, VmemWriteVgprInOrder,
        Vop3Literal, Vop3p, Vopd, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1150", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFminFmaxFlatF32,
        AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero, DlInsts,
        Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, DppSrc1Sgpr, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding, PkFmacF16Inst,
        PointSampleAccel, QsadInsts, RealTrue16, RequiredExportPriority, SadInsts, SaluFloat,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, VcmpxPermlaneHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd,
        Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1151", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, Allocate15xvgprs,
        ApertureRegs, ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFminFmaxFlatF32, AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero,
        DlInsts, Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp,
        DppSrc1Sgpr, Dpp8, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatAtomicFaddF32Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts,
        Fp64, G16, Gds, Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts,
        Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32,
        LerpInst, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding, PkFmacF16Inst,
        PointSampleAccel, QsadInsts, RealTrue16, RequiredExportPriority, SadInsts, SaluFloat,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, VcmpxPermlaneHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd,
        Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1152", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFminFmaxFlatF32,
        AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero, DlInsts,
        Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, DppSrc1Sgpr, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding, PkFmacF16Inst,
        PointSampleAccel, QsadInsts, RealTrue16, RequiredExportPriority, SadInsts, SaluFloat,
        ShaderCyclesRegister, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, VcmpxPermlaneHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd,
        Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1153", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFminFmaxFlatF32,
        AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero, DlInsts,
        Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, DppSrc1Sgpr, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding, PkFmacF16Inst,
        QsadInsts, RealTrue16, RequiredExportPriority, SadInsts, SaluFloat, ShaderCyclesRegister,
        True16, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VcmpxPermlaneHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx1200", Generation::Gfx12, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536,
        AgentScopeFineGrainedRemoteMemoryAtomics, Allocate15xvgprs, ApertureRegs,
        ArchitectedFlatScratch, ArchitectedSgprs, AtomicBufferGlobalPkAddF16Insts,
        AtomicBufferPkAddBf16Inst, AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFlatPkAdd16Insts, AtomicFminFmaxFlatF32, AtomicFminFmaxGlobalF32,
        AtomicGlobalPkAddBf16Inst, BackOffBarrier, BvhDualBvh8Insts, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32,
        DefaultComponentBroadcast, DlInsts, Dot10Insts, Dot11Insts, Dot12Insts, Dot7Insts,
        Dot8Insts, Dot9Insts, Dpp, DppSrc1Sgpr, Dpp8, ExtendedImageInsts, FastDenormalF32, FastFmaf,
        FlatAddressSpace, FlatAtomicFaddF32Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts,
        FmaMixInsts, Fp64, Fp8ConversionInsts, G16, Gfx103Insts, Gfx10Insts, Gfx10AEncoding,
        Gfx10BEncoding, Gfx11Insts, Gfx12, Gfx12Insts, Gfx8Insts, Gfx9Insts,
        IeeeMinimumMaximumInsts, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32,
        LerpInst, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128,
        Minimum3Maximum3F16, Minimum3Maximum3F32, Movrel, NoDataDepHazard, NoSdstCmpx, NsaEncoding,
        PackedTid, PartialNsaEncoding, PkFmacF16Inst, PseudoScalarTrans, QsadInsts,
        RestrictedSoffset, SadInsts, SaluFloat, ScalarDwordx3Loads, ShaderCyclesHiLoRegisters,
        True16, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VcmpxPermlaneHazard, Vop3Literal, Vop3p, Vopd, Vscnt, WaitsBeforeSystemScopeStores,
        Wavefrontsize32,
    ]),
    Description::new("gfx1201", Generation::Gfx12, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536,
        AgentScopeFineGrainedRemoteMemoryAtomics, Allocate15xvgprs, ApertureRegs,
        ArchitectedFlatScratch, ArchitectedSgprs, AtomicBufferGlobalPkAddF16Insts,
        AtomicBufferPkAddBf16Inst, AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFlatPkAdd16Insts, AtomicFminFmaxFlatF32, AtomicFminFmaxGlobalF32,
        AtomicGlobalPkAddBf16Inst, BackOffBarrier, BvhDualBvh8Insts, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32,
        DefaultComponentBroadcast, DlInsts, Dot10Insts, Dot11Insts, Dot12Insts, Dot7Insts,
        Dot8Insts, Dot9Insts, Dpp, DppSrc1Sgpr, Dpp8, ExtendedImageInsts, FastDenormalF32, FastFmaf,
        FlatAddressSpace, FlatAtomicFaddF32Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts,
        FmaMixInsts, Fp64, Fp8ConversionInsts, G16, Gfx103Insts, Gfx10Insts, Gfx10AEncoding,
        Gfx10BEncoding, Gfx11Insts, Gfx12, Gfx12Insts, Gfx8Insts, Gfx9Insts,
        IeeeMinimumMaximumInsts, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32,
        LerpInst, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128,
        Minimum3Maximum3F16, Minimum3Maximum3F32, Movrel, NoDataDepHazard, NoSdstCmpx, NsaEncoding,
        PackedTid, PartialNsaEncoding, PkFmacF16Inst, PseudoScalarTrans, QsadInsts,
        RestrictedSoffset, SadInsts, SaluFloat, ScalarDwordx3Loads, ShaderCyclesHiLoRegisters,
        True16, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VcmpxPermlaneHazard, Vop3Literal, Vop3p, Vopd, Vscnt, WaitsBeforeSystemScopeStores,
        Wavefrontsize32,
    ]),
    Description::new("gfx1250", Generation::Gfx125, &[
        AddressableVgprs1024, BitInsts16, BitNumRecordsBufferResource45, BitLiterals64, A16,
        AddMinMaxInsts, AddNoCarryInsts, AddSubU64Insts, Addressablelocalmemorysize327680,
        AgentScopeFineGrainedRemoteMemoryAtomics, ApertureRegs, ArchitectedFlatScratch,
        ArchitectedSgprs, AshrPkInsts, AtomicBufferGlobalPkAddF16Insts, AtomicBufferPkAddBf16Inst,
        AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFlatPkAdd16Insts,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, AtomicGlobalPkAddBf16Inst, Bf16CvtInsts, Bf16PkInsts,
        Bf16TransInsts, Bitop3Insts, CiInsts, Clusters, CubeInsts, Cumode, CvtNormInsts,
        CvtPkF16F32Inst, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32,
        DefaultComponentBroadcast, DlInsts, Dot7Insts, Dot8Insts, Dpp, DppSrc1Sgpr, Dpp8,
        EmulatedSystemScopeAtomics, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatAtomicFaddF32Inst, FlatBufferGlobalFaddF64Inst, FlatGlobalInsts, FlatGvsMode,
        FlatInstOffsets, FlatScratchInsts, FmaMixBf16Insts, FmaMixInsts, Fmacf64Inst, Fp64,
        Fp8ConversionInsts, Fp8e5m3Insts, G16, Gfx103Insts, Gfx10Insts, Gfx10AEncoding,
        Gfx10BEncoding, Gfx11Insts, Gfx12, Gfx12Insts, Gfx1250Insts, Gfx8Insts, Gfx9Insts,
        GloballyAddressableScratch, IeeeMinimumMaximumInsts, IntClampInsts, Inv2piInlineImm,
        KernargPreload, LdsBarrierArriveAtomic, Ldsbankcount32, LerpInst, LshlAddU64Inst,
        MadU32Inst, MaxHardClauseLength32, MaxHardClauseLength63, McastLoadInsts,
        MemoryAtomicFaddF32DenormalSupport, MimgR128, Min3Max3Pkf16, Minimum3Maximum3F16,
        Minimum3Maximum3F32, Minimum3Maximum3Pkf16, Movrel, NoDataDepHazard, NoSdstCmpx,
        PackedFp32Ops, PackedTid, Permlane16Swap, PkAddMinMaxInsts, PkFmacF16Inst, PrngInst,
        PseudoScalarTrans, QsadInsts, RestrictedSoffset, SWakeupBarrierInst, SadInsts, SaluFloat,
        ScalarDwordx3Loads, SetprioIncWgInst, SetregVgprMsbFixup, ShaderCyclesHiLoRegisters,
        SrameccSupport, TanhInsts, TensorCvtLutInsts, TransposeLoadF4f6Insts, True16,
        UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VcmpxPermlaneHazard,
        VgprAlign2, VmemPrefInsts, Vop3Literal, Vop3p, Vopd, Vscnt, WaitXcnt, Wavefrontsize32,
        Xnack, XnackSupport,
    ]),
    Description::new("gfx1251", Generation::Gfx125, &[
        AddressableVgprs1024, BitInsts16, BitNumRecordsBufferResource45, BitLiterals64, A16,
        AddMinMaxInsts, AddNoCarryInsts, AddSubU64Insts, Addressablelocalmemorysize327680,
        AgentScopeFineGrainedRemoteMemoryAtomics, ApertureRegs, ArchitectedFlatScratch,
        ArchitectedSgprs, AshrPkInsts, AtomicBufferGlobalPkAddF16Insts, AtomicBufferPkAddBf16Inst,
        AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFlatPkAdd16Insts,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, AtomicGlobalPkAddBf16Inst, Bf16CvtInsts, Bf16PkInsts,
        Bf16TransInsts, Bitop3Insts, CiInsts, Clusters, CubeInsts, Cumode, CvtNormInsts,
        CvtPkF16F32Inst, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32,
        DefaultComponentBroadcast, DlInsts, Dot7Insts, Dot8Insts, Dpp, Dpp64bit, DppSrc1Sgpr, Dpp8,
        EmulatedSystemScopeAtomics, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatAtomicFaddF32Inst, FlatBufferGlobalFaddF64Inst, FlatGlobalInsts, FlatGvsMode,
        FlatInstOffsets, FlatScratchInsts, FmaMixBf16Insts, FmaMixInsts, Fmacf64Inst, Fp64,
        Fp8ConversionInsts, Fp8e5m3Insts, G16, Gfx103Insts, Gfx10Insts, Gfx10AEncoding,
        Gfx10BEncoding, Gfx11Insts, Gfx12, Gfx12Insts, Gfx1250Insts, Gfx8Insts, Gfx9Insts,
        GloballyAddressableScratch, IeeeMinimumMaximumInsts, IntClampInsts, Inv2piInlineImm,
        KernargPreload, LdsBarrierArriveAtomic, Ldsbankcount32, LerpInst, LshlAddU64Inst,
        MadU32Inst, MaxHardClauseLength32, MaxHardClauseLength63, McastLoadInsts,
        MemoryAtomicFaddF32DenormalSupport, MimgR128, Min3Max3Pkf16, Minimum3Maximum3F16,
        Minimum3Maximum3F32, Minimum3Maximum3Pkf16, Movrel, NoDataDepHazard, NoSdstCmpx,
        PackedFp32Ops, PackedTid, Permlane16Swap, PkAddMinMaxInsts, PkFmacF16Inst, PrngInst,
        PseudoScalarTrans, QsadInsts, RestrictedSoffset, SWakeupBarrierInst, SadInsts, SaluFloat,
        ScalarDwordx3Loads, SetprioIncWgInst, ShaderCyclesHiLoRegisters, SrameccSupport, TanhInsts,
        TensorCvtLutInsts, TransposeLoadF4f6Insts, True16, UnalignedBufferAccess, UnalignedDsAccess,
        UnalignedScratchAccess, VcmpxPermlaneHazard, VgprAlign2, VmemPrefInsts, Vop3Literal, Vop3p,
        Vopd, Vscnt, WaitXcnt, Wavefrontsize32, Xnack, XnackSupport,
    ]),
    Description::new("gfx9-generic", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs, CiInsts,
        CubeInsts, CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, Dpp,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, Fp64, Gcn3Encoding, Gds,
        Gfx7Gfx8Gfx9Insts, Gfx8Insts, Gfx9, Gfx9Insts, Gws, ImageGather4D16Bug, ImageInsts,
        IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst, MadMacF32Insts,
        NegativeScratchOffsetBug, QsadInsts, R128A16, RequiresCov6, SMemrealtime, SMemtimeInst,
        SadInsts, ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar,
        SdwaSdst, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess, VgprIndexMode,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64, XnackSupport,
    ]),
    Description::new("gfx10-1-generic", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dpp, Dpp8,
        DsSrc2Insts, ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FlatSegmentOffsetBug, FmaMixInsts, Fp64,
        G16, Gds, GetWaveIdInst, Gfx10, Gfx10Insts, Gfx8Insts, Gfx9Insts, Gws, ImageInsts,
        InstFwdPrefetchBug, IntClampInsts, Inv2piInlineImm, LdsBranchVmemWarHazard,
        LdsMisalignedBug, Ldsbankcount32, LerpInst, MadMacF32Insts, MaxHardClauseLength63, MimgR128,
        Movrel, NegativeUnalignedScratchOffsetBug, NoDataDepHazard, NoSdstCmpx, NsaClauseBug,
        NsaEncoding, NsaToVmemBug, Offset3fBug, PkFmacF16Inst, QsadInsts, RequiresCov6,
        SMemrealtime, SMemtimeInst, SadInsts, ScalarAtomics, ScalarFlatScratchInsts, ScalarStores,
        Sdwa, SdwaOmod, SdwaScalar, SdwaSdst, SmemToVectorWriteHazard, UnalignedBufferAccess,
        UnalignedDsAccess, UnalignedScratchAccess, VcmpxExecWarHazard, VcmpxPermlaneHazard,
        VmemToLdsLoadInsts, VmemToScalarWriteHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p,
        Vscnt, Wavefrontsize32, XnackSupport,
    ]),
    Description::new("gfx10-3-generic", Generation::Gfx10, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        AtomicFminFmaxFlatF32, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF32,
        AtomicFminFmaxGlobalF64, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp8, ExtendedImageInsts,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatGlobalInsts, FlatInstOffsets,
        FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds, Gfx10, Gfx103Insts, Gfx10Insts,
        Gfx10AEncoding, Gfx10BEncoding, Gfx8Insts, Gfx9Insts, Gws, ImageInsts, IntClampInsts,
        Inv2piInlineImm, Ldsbankcount32, LerpInst, MaxHardClauseLength63, MimgR128, Movrel,
        NoDataDepHazard, NoSdstCmpx, NsaEncoding, PkFmacF16Inst, QsadInsts, RequiresCov6,
        SMemrealtime, SMemtimeInst, SadInsts, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        ShaderCyclesRegister, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx11-generic", Generation::Gfx11, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536, ApertureRegs,
        ArchitectedFlatScratch, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts, AtomicFminFmaxFlatF32,
        AtomicFminFmaxGlobalF32, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32, DefaultComponentZero, DlInsts,
        Dot10Insts, Dot12Insts, Dot5Insts, Dot7Insts, Dot8Insts, Dot9Insts, Dpp, Dpp8,
        ExtendedImageInsts, FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts, FmaMixInsts, Fp64, G16, Gds,
        Gfx103Insts, Gfx10Insts, Gfx10AEncoding, Gfx10BEncoding, Gfx11, Gfx11Insts, Gfx8Insts,
        Gfx9Insts, Gws, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32, LerpInst,
        MadIntraFwdBug, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128, Movrel,
        MsaaLoadDstSelBug, NoDataDepHazard, NoSdstCmpx, NsaEncoding, PackedTid, PartialNsaEncoding,
        PkFmacF16Inst, PrivEnabledTrap2NopBug, QsadInsts, RealTrue16, RequiredExportPriority,
        RequiresCov6, SadInsts, ShaderCyclesRegister, True16, UnalignedBufferAccess,
        UnalignedDsAccess, UnalignedScratchAccess, UserSgprInit16Bug, ValuTransUseHazard,
        VcmpxPermlaneHazard, VmemWriteVgprInOrder, Vop3Literal, Vop3p, Vopd, Vscnt, Wavefrontsize32,
    ]),
    Description::new("gfx12-generic", Generation::Gfx12, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536,
        AgentScopeFineGrainedRemoteMemoryAtomics, Allocate15xvgprs, ApertureRegs,
        ArchitectedFlatScratch, ArchitectedSgprs, AtomicBufferGlobalPkAddF16Insts,
        AtomicBufferPkAddBf16Inst, AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts, AtomicFaddRtnInsts,
        AtomicFlatPkAdd16Insts, AtomicFminFmaxFlatF32, AtomicFminFmaxGlobalF32,
        AtomicGlobalPkAddBf16Inst, BackOffBarrier, BvhDualBvh8Insts, CiInsts, CubeInsts,
        CvtNormInsts, CvtPknormVop2Insts, CvtPknormVop3Insts, D16WriteVgpr32,
        DefaultComponentBroadcast, DlInsts, Dot10Insts, Dot11Insts, Dot12Insts, Dot7Insts,
        Dot8Insts, Dot9Insts, Dpp, DppSrc1Sgpr, Dpp8, ExtendedImageInsts, FastDenormalF32, FastFmaf,
        FlatAddressSpace, FlatAtomicFaddF32Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts,
        FmaMixInsts, Fp64, Fp8ConversionInsts, G16, Gfx103Insts, Gfx10Insts, Gfx10AEncoding,
        Gfx10BEncoding, Gfx11Insts, Gfx12, Gfx12Insts, Gfx8Insts, Gfx9Insts,
        IeeeMinimumMaximumInsts, ImageInsts, IntClampInsts, Inv2piInlineImm, Ldsbankcount32,
        LerpInst, MaxHardClauseLength32, MemoryAtomicFaddF32DenormalSupport, MimgR128,
        Minimum3Maximum3F16, Minimum3Maximum3F32, Movrel, NoDataDepHazard, NoSdstCmpx, NsaEncoding,
        PackedTid, PartialNsaEncoding, PkFmacF16Inst, PseudoScalarTrans, QsadInsts, RequiresCov6,
        RestrictedSoffset, SadInsts, SaluFloat, ScalarDwordx3Loads, ShaderCyclesHiLoRegisters,
        True16, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VcmpxPermlaneHazard, Vop3Literal, Vop3p, Vopd, Vscnt, WaitsBeforeSystemScopeStores,
        Wavefrontsize32,
    ]),
    Description::new("gfx9-4-generic", Generation::Gfx9, &[
        BitInsts16, A16, AddNoCarryInsts, Addressablelocalmemorysize65536,
        AgentScopeFineGrainedRemoteMemoryAtomics, ApertureRegs, ArchitectedFlatScratch,
        AtomicBufferGlobalPkAddF16Insts, AtomicDsPkAdd16Insts, AtomicFaddNoRtnInsts,
        AtomicFaddRtnInsts, AtomicFlatPkAdd16Insts, AtomicFminFmaxFlatF64, AtomicFminFmaxGlobalF64,
        AtomicGlobalPkAddBf16Inst, BackOffBarrier, CiInsts, CubeInsts, CvtNormInsts,
        CvtPknormVop2Insts, CvtPknormVop3Insts, DefaultComponentZero, DlInsts, Dot1Insts,
        Dot10Insts, Dot2Insts, Dot3Insts, Dot4Insts, Dot5Insts, Dot6Insts, Dot7Insts, Dpp, Dpp64bit,
        FastDenormalF32, FastFmaf, FlatAddressSpace, FlatAtomicFaddF32Inst,
        FlatBufferGlobalFaddF64Inst, FlatGlobalInsts, FlatInstOffsets, FlatScratchInsts,
        FmaMixInsts, Fmacf64Inst, Fp64, FullRate64Ops, Gcn3Encoding, Gfx7Gfx8Gfx9Insts, Gfx8Insts,
        Gfx9, Gfx9Insts, Gfx90aInsts, Gfx940Insts, Gws, IntClampInsts, Inv2piInlineImm,
        KernargPreload, Ldsbankcount32, LerpInst, LshlAddU64Inst, MaiInsts,
        MemoryAtomicFaddF32DenormalSupport, NegativeScratchOffsetBug, PackedFp32Ops, PackedTid,
        PkFmacF16Inst, QsadInsts, R128A16, RequiresCov6, SMemrealtime, SMemtimeInst, SadInsts,
        ScalarAtomics, ScalarFlatScratchInsts, ScalarStores, Sdwa, SdwaOmod, SdwaScalar, SdwaSdst,
        SrameccSupport, UnalignedBufferAccess, UnalignedDsAccess, UnalignedScratchAccess,
        VgprAlign2, VgprIndexMode, VmemToLdsLoadInsts, VmemWriteVgprInOrder, Vop3p, Wavefrontsize64,
        XnackSupport,
    ]),
];

pub(crate) static PROCESSOR_ALIASES: &[(&str, &str)] = &[
    ("tahiti", "gfx600"), ("pitcairn", "gfx601"), ("verde", "gfx601"), ("hainan", "gfx602"),
    ("oland", "gfx602"), ("kaveri", "gfx700"), ("hawaii", "gfx701"), ("kabini", "gfx703"),
    ("mullins", "gfx703"), ("bonaire", "gfx704"), ("carrizo", "gfx801"), ("iceland", "gfx802"),
    ("tonga", "gfx802"), ("fiji", "gfx803"), ("polaris10", "gfx803"), ("polaris11", "gfx803"),
    ("tongapro", "gfx805"), ("stoney", "gfx810"),
];

/// Processor `p` has bit `2p` for wave32 and bit `2p + 1` for wave64.
pub(crate) static TARGET_SETS: &[u128] = &[
    // 0: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151
    // 1152 1153 1200 1201 1250 1251 9-generic 10-1-generic 10-3-generic 11-generic 12-generic
    // 9-4-generic
    0x2ffbfffffffffffaaaaaaaaaaaa,
    // 1: 600 601 602 700 701 702 703 704 705 801 802 803 805 810
    0xaaaaaaa,
    // 2: 900 902 904 906 908 909 90a 90c 942 950 9-generic 9-4-generic
    0x200800000000000aaaaa0000000,
    // 3: 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152
    // 1153 1200 1201 1250 1251 10-1-generic 10-3-generic 11-generic 12-generic
    0xff3fffffffffff000000000000,
    // 4: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 9-generic 9-4-generic
    0x200800000000000aaaaaaaaaaaa,
    // 5: 700 701 702 703 704 705
    0x2aa80,
    // 6: 801 802 803 805 810
    0xaa80000,
    // 7: 600 601 602
    0x2a,
    // 8: 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 11-generic 12-generic
    0xf003ffffc00000000000000000,
    // 9: 1250 1251
    0x3c0000000000000000000000,
    // 10: 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 10-1-generic 10-3-generic
    0xf0000003fffff000000000000,
    // 11: 1010/32 1011/32 1012/32 1013/32 1030/32 1031/32 1032/32 1033/32 1034/32 1035/32 1036/32
    // 1100/32 1101/32 1102/32 1103/32 1150/32 1151/32 1152/32 1153/32 1200/32 1201/32 1250 1251
    // 10-1-generic/32 10-3-generic/32 11-generic/32 12-generic/32
    0x553d5555555555000000000000,
    // 12: 90a 942 950 9-4-generic
    0x200000000000000a20000000000,
    // 13: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c
    // 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64 1036/64
    // 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 1200/64 1201/64 9-generic
    // 10-1-generic/64 10-3-generic/64 11-generic/64 12-generic/64
    0xaa82aaaaaaaaaa08aaaaaaaaaa,
    // 14: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153
    // 1200 1201 9-generic 10-1-generic 10-3-generic 11-generic 12-generic
    0xff83ffffffffff08aaaaaaaaaa,
    // 15: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153
    // 1200 1201 1250 1251 9-generic 10-1-generic 10-3-generic 11-generic 12-generic
    0xffbfffffffffff08aaaaaaaaaa,
    // 16: 90a 942 950 1250 1251 9-4-generic
    0x2003c0000000000a20000000000,
    // 17: 600 601 602 700 701 702 703 704 705
    0x2aaaa,
    // 18: 1250/64 1251/64
    0x280000000000000000000000,
    // 19: 1100/32 1101/32 1102/32 1103/32 1150/32 1151/32 1152/32 1153/32 1200/32 1201/32
    // 11-generic/32 12-generic/32
    0x50015555400000000000000000,
    // 20: 1250/32 1251/32
    0x140000000000000000000000,
    // 21: 1010/32 1011/32 1012/32 1013/32 1030/32 1031/32 1032/32 1033/32 1034/32 1035/32 1036/32
    // 10-1-generic/32 10-3-generic/32
    0x5000000155555000000000000,
    // 22: 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 1200/64 1201/64
    // 11-generic/64 12-generic/64
    0xa002aaaa800000000000000000,
    // 23: 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64 1036/64
    // 10-1-generic/64 10-3-generic/64
    0xa0000002aaaaa000000000000,
    // 24: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 9-generic 10-1-generic
    // 10-3-generic 9-4-generic
    0x20f8000003fffffaaaaaaaaaaaa,
    // 25: 1200 1201 1250 1251 12-generic
    0xc03fc000000000000000000000,
    // 26: 90a 942 950 1100 1101 1102 1103 1150 1151 1152 1153 11-generic 9-4-generic
    0x230003fffc00000a20000000000,
    // 27: 908 90a 942 950 1100 1101 1102 1103 1150 1151 1152 1153 11-generic 9-4-generic
    0x230003fffc00000a22000000000,
    // 28: 1100 1101 1102 1103 1150 1151 1152 1153 11-generic
    0x30003fffc00000000000000000,
    // 29: 1030 1031 1032 1033 1034 1035 1036 10-3-generic
    0xc0000003fff00000000000000,
    // 30: 600 601 602 700 701 702 703 704 705 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035
    // 1036 10-1-generic 10-3-generic
    0xf0000003fffff00000002aaaa,
    // 31: 950
    0x800000000000,
    // 32: 908 90a 942 950 9-4-generic
    0x200000000000000a22000000000,
    // 33: 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152
    // 1153 10-1-generic 10-3-generic 11-generic
    0x3f003fffffffff000000000000,
    // 34: 942 950 9-4-generic
    0x200000000000000a00000000000,
    // 35: 90a
    0x20000000000,
    // 36: 1200 1201 12-generic
    0xc003c000000000000000000000,
    // 37: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 9-generic 10-1-generic 10-3-generic
    0xf8000003fffff08aaaaaaaaaa,
    // 38: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035
    // 1036 9-generic 10-1-generic 10-3-generic 9-4-generic
    0x20f8000003fffffaaaaa0000000,
    // 39: 900 902 904 906 908 909 90c 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036
    // 9-generic 10-1-generic 10-3-generic
    0xf8000003fffff08aaa0000000,
    // 40: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031
    // 1032 1033 1034 1035 1036 9-generic 10-1-generic 10-3-generic 9-4-generic
    0x20f8000003fffffaaaaaaa80000,
    // 41: 801 802 803 805 810 900 902 904 906 908 909 90c 1010 1011 1012 1013 1030 1031 1032 1033
    // 1034 1035 1036 9-generic 10-1-generic 10-3-generic
    0xf8000003fffff08aaaaa80000,
    // 42: 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034
    // 1035 1036 9-generic 10-1-generic 10-3-generic 9-4-generic
    0x20f8000003fffffaaaaa8000000,
    // 43: 801 802 803 805
    0x2a80000,
    // 44: 810 900 902 904 906 908 909 90c 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036
    // 9-generic 10-1-generic 10-3-generic
    0xf8000003fffff08aaa8000000,
    // 45: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151
    // 1152 1153 9-generic 10-1-generic 10-3-generic 11-generic 9-4-generic
    0x23f803fffffffffaaaaaaaaaaaa,
    // 46: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153
    // 9-generic 10-1-generic 10-3-generic 11-generic
    0x3f803fffffffff08aaaaaaaaaa,
    // 47: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 9-generic
    0x8000000000000aaaaaa80000,
    // 48: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 9-generic
    0x8000000000000aaaaaaaaaaa,
    // 49: 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 9-generic
    0x8000000000000aaaaaaaaa80,
    // 50: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035
    // 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 9-generic 10-1-generic
    // 10-3-generic 11-generic 12-generic 9-4-generic
    0x2ffbfffffffffffaaaaa0000000,
    // 51: 801 802 803 805 810 900 902 904 906 908 909 90c 1010 1011 1012 1013 9-generic
    // 10-1-generic
    0x38000000000ff08aaaaa80000,
    // 52: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c 1010
    // 1011 1012 1013 9-generic 10-1-generic
    0x38000000000ff08aaaaaaaaaa,
    // 53: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031
    // 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251
    // 9-generic 10-1-generic 10-3-generic 11-generic 12-generic 9-4-generic
    0x2ffbfffffffffffaaaaaaa80000,
    // 54: 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 11-generic 12-generic
    0xf03fffffc00000000000000000,
    // 55: 700 701 702 703 704 705 801 802 803 805 810
    0xaaaaa80,
    // 56: 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153
    // 9-generic 10-1-generic 10-3-generic 11-generic 9-4-generic
    0x23f803fffffffffaaaaaaaaaa80,
    // 57: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035
    // 1036 1100 1101 1102 1103 1150 1151 1152 1153 9-generic 10-1-generic 10-3-generic 11-generic
    // 9-4-generic
    0x23f803fffffffffaaaaa0000000,
    // 58: 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153
    // 1200 1201 1250 1251 9-generic 10-1-generic 10-3-generic 11-generic 12-generic 9-4-generic
    0x2ffbfffffffffffaaaaaaaaaa80,
    // 59: 942 950 1200 1201 1250 1251 12-generic 9-4-generic
    0x2c03fc000000000a00000000000,
    // 60: 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010
    // 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 9-generic 10-1-generic 10-3-generic
    // 9-4-generic
    0x20f8000003fffffaaaaaaaaaa80,
    // 61: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 9-generic 9-4-generic
    0x200800000000000aaaaaaa80000,
    // 62: 942 950 1100 1101 1102 1103 1150 1151 1152 1153 11-generic 9-4-generic
    0x230003fffc00000a00000000000,
    // 63: 700 701 702 703 704 705 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036
    // 10-1-generic 10-3-generic
    0xf0000003fffff00000002aa80,
    // 64: 900 902 904 906 908 909 90a 90c 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036
    // 9-generic 10-1-generic 10-3-generic
    0xf8000003fffff0aaaa0000000,
    // 65: 1200/64 1201/64 12-generic/64
    0x80028000000000000000000000,
    // 66: 1200/32 1201/32 12-generic/32
    0x40014000000000000000000000,
    // 67: 801 802 803 805 810 900 902 904 906 908 909 90c 9-generic
    0x80000000000008aaaaa80000,
    // 68: 1013 1030 1031 1032 1033 1034 1035 1036 10-3-generic
    0xc0000003fffc0000000000000,
    // 69: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c
    // 9-generic
    0x80000000000008aaaaaaaaaa,
    // 70: 900 902 904 906 908 909 90c 9-generic
    0x80000000000008aaa0000000,
    // 71: 1150 1151 1152 1153 1200 1201 1250 1251 12-generic
    0xc03fffc0000000000000000000,
    // 72: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031
    // 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 9-generic 10-1-generic
    // 10-3-generic 11-generic 9-4-generic
    0x23f803fffffffffaaaaaaa80000,
    // 73: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 9-generic 10-1-generic
    // 9-4-generic
    0x2038000000000ffaaaaa0000000,
    // 74: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 9-generic
    // 10-1-generic 9-4-generic
    0x2038000000000ffaaaaaaa80000,
    // 75: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035
    // 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 9-generic 10-1-generic 10-3-generic
    // 11-generic 12-generic 9-4-generic
    0x2ff83ffffffffffaaaaa0000000,
    // 76: 1010 1011 1012 1013 10-1-generic
    0x30000000000ff000000000000,
    // 77: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151
    // 1152 1153 1200 1201 9-generic 10-1-generic 10-3-generic 11-generic 12-generic 9-4-generic
    0x2ff83ffffffffffaaaaaaaaaaaa,
    // 78: 1150 1151 1152 1153
    0x3fc0000000000000000000,
    // 79: 942 950 1030 1031 1032 1033 1034 1035 1036 10-3-generic 9-4-generic
    0x20c0000003fff00a00000000000,
    // 80: 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64 1036/64
    // 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 1200/64 1201/64 1250/64
    // 1251/64 10-1-generic/64 10-3-generic/64 11-generic/64 12-generic/64
    0xaa2aaaaaaaaaaa000000000000,
    // 81: 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 11-generic/64
    0x20002aaa800000000000000000,
    // 82: 1200/64 1201/64 1250/64 1251/64 12-generic/64
    0x802a8000000000000000000000,
    // 83: 1100/32 1101/32 1102/32 1103/32 1150/32 1151/32 1152/32 1153/32 11-generic/32
    0x10001555400000000000000000,
    // 84: 1200/32 1201/32 1250 1251 12-generic/32
    0x403d4000000000000000000000,
    // 85: 1251
    0x300000000000000000000000,
    // 86: 950 1250 1251
    0x3c0000000000800000000000,
    // 87: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010/64 1011/64 1012/64
    // 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64 1036/64 9-generic 10-1-generic/64
    // 10-3-generic/64 9-4-generic
    0x20a8000002aaaaaaaaaaaa80000,
    // 88: 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 1200/64 1201/64 1250/64
    // 1251/64 11-generic/64 12-generic/64
    0xa02aaaaa800000000000000000,
    // 89: 1100/32 1101/32 1102/32 1103/32 1150/32 1151/32 1152/32 1153/32 1200/32 1201/32 1250 1251
    // 11-generic/32 12-generic/32
    0x503d5555400000000000000000,
    // 90: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64
    // 1036/64 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 1200/64 1201/64
    // 1250/64 1251/64 9-generic 10-1-generic/64 10-3-generic/64 11-generic/64 12-generic/64
    // 9-4-generic
    0x2aaaaaaaaaaaaaaaaaaaaaaaaaa,
    // 91: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64
    // 1036/64 1100/64 1101/64 1102/64 1103/64 1150/64 1151/64 1152/64 1153/64 9-generic
    // 10-1-generic/64 10-3-generic/64 11-generic/64 9-4-generic
    0x22a802aaaaaaaaaaaaaaaaaaaaa,
    // 92: 1010/32 1011/32 1012/32 1013/32 1030/32 1031/32 1032/32 1033/32 1034/32 1035/32 1036/32
    // 1100/32 1101/32 1102/32 1103/32 1150/32 1151/32 1152/32 1153/32 10-1-generic/32
    // 10-3-generic/32 11-generic/32
    0x15001555555555000000000000,
    // 93: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64 1032/64 1033/64 1034/64 1035/64
    // 1036/64 9-generic 10-1-generic/64 10-3-generic/64 9-4-generic
    0x20a8000002aaaaaaaaaaaaaaaaa,
    // 94: 900 902 904 906 908 909 90a 90c 942 950 1010/64 1011/64 1012/64 1013/64 1030/64 1031/64
    // 1032/64 1033/64 1034/64 1035/64 1036/64 9-generic 10-1-generic/64 10-3-generic/64 9-4-generic
    0x20a8000002aaaaaaaaaa0000000,
    // 95: 942 950
    0xa00000000000,
    // 96: 942 950 1251
    0x300000000000a00000000000,
    // 97: 950 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 11-generic 12-generic
    0xf003ffffc00000800000000000,
    // 98: 906 908 90a 942 950 1011 1012 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150
    // 1151 1152 1153 1200 1201 10-3-generic 11-generic 12-generic 9-4-generic
    0x2fc03ffffffff3ca22800000000,
    // 99: 906 908 90a 942 950 1011 1012 1030 1031 1032 1033 1034 1035 1036 10-3-generic 9-4-generic
    0x20c0000003fff3ca22800000000,
    // 100: 908 90a 942 950 1011 1012 1030 1031 1032 1033 1034 1035 1036 10-3-generic 9-4-generic
    0x20c0000003fff3ca22000000000,
    // 101: 1011 1012 1030 1031 1032 1033 1034 1035 1036 10-3-generic
    0xc0000003fff3c000000000000,
    // 102: 906 908 90a 942 950 1011 1012 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103
    // 1150 1151 1152 1153 1200 1201 1250 1251 10-3-generic 11-generic 12-generic 9-4-generic
    0x2fc3fffffffff3ca22800000000,
    // 103: 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950
    // 9-generic 9-4-generic
    0x200800000000000aaaaaaaaaa80,
    // 104: 904 906 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101
    // 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 10-1-generic 10-3-generic 11-generic
    // 12-generic 9-4-generic
    0x2ff3fffffffffffa22a00000000,
    // 105: 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150
    // 1151 1152 1153 1200 1201 1250 1251 10-1-generic 10-3-generic 11-generic 12-generic
    // 9-4-generic
    0x2ff3fffffffffffa00000000000,
    // 106: 906 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101
    // 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 10-1-generic 10-3-generic 11-generic
    // 12-generic 9-4-generic
    0x2ff3fffffffffffa22800000000,
    // 107: 906 908 90a 942 950 9-4-generic
    0x200000000000000a22800000000,
    // 108: 801 802 803 805 810 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 10-1-generic
    // 10-3-generic
    0xf0000003fffff00000aa80000,
    // 109: 942 950 1250 1251 9-4-generic
    0x2003c0000000000a00000000000,
    // 110: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 1010 1011 1012 1013 9-generic 10-1-generic
    0x38000000000ff0aaaaaaaaaaa,
    // 111: 600 601 602 700 701 702 703 704 705 1010 1011 1012 1013 10-1-generic
    0x30000000000ff00000002aaaa,
    // 112: 900 902 909 90c
    0x880a0000000,
    // 113: 950 1200 1201 1250 1251 12-generic
    0xc03fc000000000800000000000,
    // 114: 908 90a
    0x22000000000,
    // 115: 942
    0x200000000000,
    // 116: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 1010 1011 1012 1013 1030 1031
    // 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251
    // 10-1-generic 10-3-generic 11-generic 12-generic
    0xff3fffffffffff00000aaaaaaa,
    // 117: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 9-generic 10-1-generic 9-4-generic
    0x2038000000000ffaaaaaaaaaaaa,
    // 118: 600 601 602 700 701 702 703 704 705 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035
    // 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 10-1-generic 10-3-generic
    // 11-generic 12-generic
    0xff3fffffffffff00000002aaaa,
    // 119: 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102
    // 1103 1150 1151 1152 1153 1200 1201 1250 1251 10-1-generic 10-3-generic 11-generic 12-generic
    // 9-4-generic
    0x2ff3fffffffffffa22000000000,
    // 120: 906 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 10-1-generic
    // 10-3-generic 9-4-generic
    0x20f0000003fffffa22800000000,
    // 121: 900 902 904 906 908 909 90c 1010 1011 1012 1013 9-generic 10-1-generic
    0x38000000000ff08aaa0000000,
    // 122: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1251 9-generic 9-4-generic
    0x200b00000000000aaaaaaa80000,
    // 123: 90a 942 950 1251 9-4-generic
    0x200300000000000a20000000000,
    // 124: 801 802 803 805 810 900 902 904 906 908 909 90c 1010 1011 1012 1013 1030 1031 1032 1033
    // 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 9-generic 10-1-generic
    // 10-3-generic 11-generic 12-generic
    0xff83ffffffffff08aaaaa80000,
    // 125: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 1010 1011 1012 1013 9-generic
    // 10-1-generic
    0x38000000000ff0aaaaaa80000,
    // 126: 942 950 1251 9-4-generic
    0x200300000000000a00000000000,
    // 127: 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 10-1-generic
    // 10-3-generic 9-4-generic
    0x20f0000003fffffa22000000000,
    // 128: 908
    0x2000000000,
    // 129: 810 900 902 904 906 908 909 90c 9-generic
    0x80000000000008aaa8000000,
    // 130: 900 902 904 906 908 909 90a 90c 9-generic
    0x8000000000000aaaa0000000,
    // 131: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 9-generic 9-4-generic
    0x300c00000000000ffffffffffff,
    // 132: 90a 942 950 9-4-generic
    0x300000000000000f30000000000,
    // 133: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c
    // 9-generic
    0xc000000000000cffffffffff,
    // 134: 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151
    // 1152 1153 1200 1201 10-1-generic 10-3-generic 11-generic 12-generic
    0xff03ffffffffff000000000000,
    // 135: 600 701
    0x303,
    // 136: 601 602 700 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90c 9-generic
    0xc000000000000cfffffffcfc,
    // 137: 600 701 90a 942 950 9-4-generic
    0x300000000000000f30000000303,
    // 138: 601 602 700 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942
    // 9-generic 9-4-generic
    0x300c000000000003ffffffffcfc,
    // 139: 950
    0xc00000000000,
    // 140: 600 701 942 9-4-generic
    0x300000000000000300000000303,
    // 141: 601 602 700 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 9-generic
    0xc000000000000ffffffffcfc,
    // 142: 601 602 700 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950
    // 9-generic 9-4-generic
    0x300c00000000000fffffffffcfc,
    // 143: 600 701 942 950 9-4-generic
    0x300000000000000f00000000303,
    // 144: 942 950 9-4-generic
    0x300000000000000f00000000000,
    // 145: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 9-generic
    0xc000000000000fffffffffff,
    // 146: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 9-generic 9-4-generic
    0x300c000000000003fffffffffff,
    // 147: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151
    // 1152 1153 9-generic 10-1-generic 10-3-generic 11-generic 9-4-generic
    0x33fc03fffffffffffffffffffff,
    // 148: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151
    // 1152 1153 1200 1201 1250 1251 9-generic 10-1-generic 10-3-generic 11-generic 12-generic
    // 9-4-generic
    0x3ffffffffffffffffffffffffff,
    // 149: 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 10-3-generic
    // 11-generic
    0x3c003fffffff00000000000000,
    // 150: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034
    // 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 9-generic 10-1-generic 10-3-generic
    // 11-generic 9-4-generic
    0x33fc03ffffffffffffff0000000,
    // 151: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034
    // 1035 1036 9-generic 10-1-generic 10-3-generic 9-4-generic
    0x30fc000003ffffffffff0000000,
    // 152: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 9-generic 10-1-generic
    // 10-3-generic 9-4-generic
    0x30fc000003fffffffffffffffff,
    // 153: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034
    // 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 9-generic 10-1-generic
    // 10-3-generic 11-generic 12-generic 9-4-generic
    0x3fffffffffffffffffff0000000,
    // 154: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030
    // 1031 1032 1033 1034 1035 1036 9-generic 10-1-generic 10-3-generic 9-4-generic
    0x30fc000003ffffffffffffc0000,
    // 155: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1011 1012 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153
    // 1200 1201 1250 1251 9-generic 10-3-generic 11-generic 12-generic 9-4-generic
    0x2fcbfffffffff3caaaaaaaaaaaa,
    // 156: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1011 1012 1030 1031 1032 1033 1034 1035 1036 1200 1201 1250 1251 9-generic
    // 10-3-generic 12-generic 9-4-generic
    0x2ccbfc0003fff3caaaaaaaaaaaa,
    // 157: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1200 1201 1250 1251 9-generic 12-generic 9-4-generic
    0x2c0bfc000000000aaaaaaaaaaaa,
    // 158: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1200 1201 1250 1251 9-generic
    // 10-1-generic 10-3-generic 12-generic
    0xcfbfc0003fffff8aaaaaaaaaaa,
    // 159: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1250 1251 9-generic 9-4-generic
    0x200bc0000000000aaaaaaaaaaaa,
    // 160: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251 9-generic 11-generic
    // 12-generic 9-4-generic
    0x2f0bfffffc00000aaaaaaaaaaaa,
    // 161: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1200 1201 1250 1251 9-generic 10-1-generic 12-generic 9-4-generic
    0x2c3bfc0000000ffaaaaaaaaaaaa,
    // 162: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201 1250 1251
    // 9-generic 10-1-generic 11-generic 12-generic 9-4-generic
    0x2f3bfffffc000ffaaaaaaaaaaaa,
    // 163: 600 601 602 700 701 702 703 704 705 801 802 803 805 810 900 902 904 906 908 909 90a 90c
    // 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1250 1251 9-generic
    // 10-1-generic 10-3-generic 9-4-generic
    0x20fbc00003fffffaaaaaaaaaaaa,
    // 164: 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102
    // 1103 1150 1151 1152 1153 10-1-generic 10-3-generic 11-generic 9-4-generic
    0x23f003fffffffffa22000000000,
    // 165: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 950 1100 1101 1102 1103 1150
    // 1151 1152 1153 1200 1201 1250 1251 9-generic 11-generic 12-generic 9-4-generic
    0x2f0bfffffc00000aaaaaaa80000,
    // 166: 600 601 602 700 701 702 703 704 705 900 902 904 906 908 909 90a 90c 942 950 1010 1011
    // 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200
    // 1201 1250 1251 9-generic 10-1-generic 10-3-generic 11-generic 12-generic 9-4-generic
    0x2ffbfffffffffffaaaaa002aaaa,
    // 167: 900 902 904 906 908 909 90a 90c 942 950 1100 1101 1102 1103 1150 1151 1152 1153 1200
    // 1201 1250 1251 9-generic 11-generic 12-generic 9-4-generic
    0x2f0bfffffc00000aaaaa0000000,
    // 168: 600 601 602 700 701 702 703 704 705 942 950
    0xa0000002aaaa,
    // 169: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 9-generic 9-4-generic
    0x2008000000000000aaaaaa80000,
    // 170: 900 902 904 906 908 909 90a 90c 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034
    // 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1250 1251 9-generic 10-1-generic
    // 10-3-generic 11-generic 9-4-generic
    0x23fbc3fffffffffaaaaa0000000,
    // 171: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 1010 1011 1012 1013 1030 1031
    // 1032 1033 1034 1035 1036 9-generic 10-1-generic 10-3-generic 9-4-generic
    0x20f8000003fffff2aaaaaa80000,
    // 172: 600 601 602 700 701 702 703 704 705 90a 942 950 9-4-generic
    0x200000000000000a2000002aaaa,
    // 173: 801 802 803 805 810 900 902 904 906 908 909 90a 90c 942 9-generic 9-4-generic
    0x2008000000000002aaaaaa80000,
    // 174: 900 902 904 906 908 909 90a 90c 942 9-generic 9-4-generic
    0x2008000000000002aaaa0000000,
    // 175: 90a 942 9-4-generic
    0x200000000000000220000000000,
    // 176: 904 906 908 90a 942 950 1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 1100 1101
    // 1102 1103 1150 1151 1152 1153 1250 1251 10-1-generic 10-3-generic 11-generic 9-4-generic
    0x23f3c3fffffffffa22a00000000,
];
