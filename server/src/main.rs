//! A language server and checker for AMDGPU assembly and LLVM MIR.

mod cli;
mod lsp;
mod workspace;

/// Macros and expressions nest, within limits, on the stack of the thread that checks them.
const STACK_BYTES: usize = 16 << 20;

/// Lowering makes many small values on several threads, and tree-sitter many more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
