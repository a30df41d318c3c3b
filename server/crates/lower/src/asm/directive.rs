//! The assembler's directives, sorted by what they mean to the analysis.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    If(Test),
    ElseIf,
    Else,
    EndIf,
    Macro,
    EndMacro,
    ExitMacro,
    PurgeMacro,
    AltMacro(bool),
    Repeat(Repeat),
    EndRepeat,
    Include,
    Set,
    /// Like `Set`, but the symbol must be new.
    Equivalent,
    Error,
    End,
    Section(Switch),
    /// Numbers of this many bytes each.
    Numbers(u8),
    Fill,
    Space,
    /// Bytes that are not counted.
    Data,
    Align {
        is_power: bool,
    },
    Type,
    /// Names symbols that another file may define or use.
    Global,
    Target,
    /// Code object v2's target.
    Isa,
    /// Code object v2's mark of a kernel.
    HsaKernel,
    Open(Block),
    Close(Block),
    /// A field of the kernel descriptor.
    Field,
    /// Debug information, which does not keep instructions apart.
    Debug,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// The signs of the value for which it holds.
    Sign {
        negative: bool,
        zero: bool,
        positive: bool,
    },
    Defined(bool),
    Blank(bool),
    Same(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Count,
    Values,
    Characters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Code,
    Data,
    Named,
    Push,
    Pop,
    Previous,
}

/// Lines between two directives that are not statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Descriptor,
    /// Code object v2's descriptor.
    KernelCode,
    Metadata,
}

const fn sign(negative: bool, zero: bool, positive: bool) -> Directive {
    Directive::If(Test::Sign { negative, zero, positive })
}

const FIELDS: &str = "\
    .amdhsa_accum_offset .amdhsa_dx10_clamp .amdhsa_enable_private_segment \
    .amdhsa_exception_fp_denorm_src .amdhsa_exception_fp_ieee_div_zero \
    .amdhsa_exception_fp_ieee_inexact .amdhsa_exception_fp_ieee_invalid_op \
    .amdhsa_exception_fp_ieee_overflow .amdhsa_exception_fp_ieee_underflow \
    .amdhsa_exception_int_div_zero .amdhsa_float_denorm_mode_16_64 .amdhsa_float_denorm_mode_32 \
    .amdhsa_float_round_mode_16_64 .amdhsa_float_round_mode_32 .amdhsa_forward_progress \
    .amdhsa_fp16_overflow .amdhsa_group_segment_fixed_size .amdhsa_ieee_mode \
    .amdhsa_inst_pref_size .amdhsa_kernarg_size .amdhsa_memory_ordered \
    .amdhsa_named_barrier_count .amdhsa_next_free_sgpr .amdhsa_next_free_vgpr \
    .amdhsa_private_segment_fixed_size .amdhsa_reserve_flat_scratch .amdhsa_reserve_vcc \
    .amdhsa_reserve_xnack_mask .amdhsa_round_robin_scheduling .amdhsa_shared_vgpr_count \
    .amdhsa_system_sgpr_private_segment_wavefront_offset .amdhsa_system_sgpr_workgroup_id_x \
    .amdhsa_system_sgpr_workgroup_id_y .amdhsa_system_sgpr_workgroup_id_z \
    .amdhsa_system_sgpr_workgroup_info .amdhsa_system_vgpr_workitem_id .amdhsa_tg_split \
    .amdhsa_user_sgpr_count .amdhsa_user_sgpr_dispatch_id .amdhsa_user_sgpr_dispatch_ptr \
    .amdhsa_user_sgpr_flat_scratch_init .amdhsa_user_sgpr_kernarg_preload_length \
    .amdhsa_user_sgpr_kernarg_preload_offset .amdhsa_user_sgpr_kernarg_segment_ptr \
    .amdhsa_user_sgpr_private_segment_buffer .amdhsa_user_sgpr_private_segment_size \
    .amdhsa_user_sgpr_queue_ptr .amdhsa_uses_dynamic_stack .amdhsa_wavefront_size32 \
    .amdhsa_workgroup_processor_mode";

const SPELLINGS: &[(Directive, &str)] = &[
    (sign(true, false, true), ".if .ifne"),
    (sign(false, true, false), ".ifeq"),
    (sign(true, false, false), ".iflt"),
    (sign(true, true, false), ".ifle"),
    (sign(false, false, true), ".ifgt"),
    (sign(false, true, true), ".ifge"),
    (Directive::If(Test::Defined(true)), ".ifdef"),
    (Directive::If(Test::Defined(false)), ".ifndef .ifnotdef"),
    (Directive::If(Test::Blank(true)), ".ifb"),
    (Directive::If(Test::Blank(false)), ".ifnb"),
    (Directive::If(Test::Same(true)), ".ifc .ifeqs"),
    (Directive::If(Test::Same(false)), ".ifnc .ifnes"),
    (Directive::ElseIf, ".elseif"),
    (Directive::Else, ".else"),
    (Directive::EndIf, ".endif"),
    (Directive::Macro, ".macro"),
    (Directive::EndMacro, ".endm .endmacro"),
    (Directive::ExitMacro, ".exitm"),
    (Directive::PurgeMacro, ".purgem"),
    (Directive::AltMacro(true), ".altmacro"),
    (Directive::AltMacro(false), ".noaltmacro"),
    (Directive::Repeat(Repeat::Count), ".rept .rep"),
    (Directive::Repeat(Repeat::Values), ".irp"),
    (Directive::Repeat(Repeat::Characters), ".irpc"),
    (Directive::EndRepeat, ".endr"),
    (Directive::Include, ".include"),
    (Directive::Set, ".set .equ"),
    (Directive::Equivalent, ".equiv"),
    (Directive::Error, ".error .err .abort"),
    (Directive::End, ".end"),
    (Directive::Section(Switch::Code), ".text .hsatext"),
    (Directive::Section(Switch::Data), ".data .rodata .bss .tdata .tbss"),
    (Directive::Section(Switch::Named), ".section"),
    (Directive::Section(Switch::Push), ".pushsection"),
    (Directive::Section(Switch::Pop), ".popsection"),
    (Directive::Section(Switch::Previous), ".previous"),
    (Directive::Numbers(1), ".byte .dc.b"),
    (Directive::Numbers(2), ".short .value .2byte .dc .dc.w"),
    (Directive::Numbers(4), ".long .int .4byte .dc.l"),
    (Directive::Numbers(8), ".quad .8byte .dc.a"),
    (Directive::Fill, ".fill"),
    (Directive::Space, ".space .skip .zero"),
    (
        Directive::Data,
        ".ascii .asciz .string .base64 .octa .float .single .double .sleb128 .uleb128 .incbin .org \
         .dc.d .dc.s .dcb .dcb.b .dcb.d .dcb.l .dcb.s .dcb.w .ds .ds.b .ds.d .ds.l .ds.p .ds.s \
         .ds.w .ds.x",
    ),
    (Directive::Align { is_power: true }, ".p2align .p2alignw .p2alignl"),
    (Directive::Align { is_power: false }, ".align .align32 .balign .balignw .balignl"),
    (Directive::Type, ".type"),
    (Directive::Global, ".globl .global .weak .extern .comm .common .lcomm .amdgpu_lds"),
    (Directive::Target, ".amdgcn_target .amd_amdgpu_isa"),
    (Directive::Isa, ".hsa_code_object_isa"),
    (Directive::HsaKernel, ".amdgpu_hsa_kernel"),
    (Directive::Open(Block::Descriptor), ".amdhsa_kernel"),
    (Directive::Close(Block::Descriptor), ".end_amdhsa_kernel"),
    (Directive::Open(Block::KernelCode), ".amd_kernel_code_t"),
    (Directive::Close(Block::KernelCode), ".end_amd_kernel_code_t"),
    (
        Directive::Open(Block::Metadata),
        ".amdgpu_metadata .amd_amdgpu_hsa_metadata .amdgpu_pal_metadata",
    ),
    (
        Directive::Close(Block::Metadata),
        ".end_amdgpu_metadata .end_amd_amdgpu_hsa_metadata .end_amdgpu_pal_metadata",
    ),
    (Directive::Field, FIELDS),
    (Directive::Debug, ".loc .loc_label .file .line"),
    (
        Directive::Other,
        ".size .local .hidden .internal .protected .ident .version .symver .weakref .subsection \
         .addrsig .addrsig_sym .cg_profile .reloc .warning .print .macros_on .macros_off \
         .no_dead_strip .pseudoprobe .lto_discard .lto_set_conditional .memtag \
         .amdhsa_code_object_version .hsa_code_object_version .amd_amdgpu_pal_metadata",
    ),
];

fn spellings() -> impl Iterator<Item = (&'static str, Directive)> {
    SPELLINGS.iter().flat_map(|&(meaning, names)| names.split(' ').map(move |name| (name, meaning)))
}

/// The name of every directive, with its dot.
pub fn directives() -> impl Iterator<Item = &'static str> {
    spellings().map(|(name, _)| name)
}

impl Directive {
    /// The size of its numbers, if they can be an instruction's words.
    pub(crate) fn word_size(self) -> Option<u8> {
        match self {
            Self::Numbers(size @ (4 | 8)) => Some(size),
            _ => None,
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        static ALL: LazyLock<HashMap<&str, Directive>> = LazyLock::new(|| spellings().collect());
        let known = ALL.get(name).or_else(|| ALL.get(&*name.to_ascii_lowercase())).copied();
        known.or(name.starts_with(".cfi_").then_some(Self::Debug))
    }
}
