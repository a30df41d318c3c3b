//! Tree-sitter grammars for LLVM MIR and AMDGPU assembly.

#![allow(unsafe_code, reason = "the generated parsers are C")]

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_amdgpu_asm() -> *const ();
    fn tree_sitter_llvm_mir() -> *const ();
}

// SAFETY: the tree-sitter CLI generated this function, which returns a static language.
pub const LANGUAGE_ASM: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_amdgpu_asm) };
// SAFETY: as above.
pub const LANGUAGE_MIR: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_llvm_mir) };

pub const ASM_HIGHLIGHTS_QUERY: &str = include_str!("../../asm/queries/highlights.scm");
pub const MIR_HIGHLIGHTS_QUERY: &str = include_str!("../../mir/queries/highlights.scm");
