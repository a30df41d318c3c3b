//! A language server and checker for AMDGPU assembly and LLVM MIR.

mod cli;
mod lsp;
mod memory;
mod workspace;

use std::process::ExitCode;

/// Macros and expressions nest, within limits, on the stack of the thread that checks them.
const STACK_BYTES: usize = 16 << 20;

/// Lowering makes many small values on several threads, and tree-sitter many more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    memory::configure();
    // The first thread's stack is too small on some systems. A panic has printed its message by now.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(cli::run);
    let status = thread.ok().and_then(|thread| thread.join().ok());
    ExitCode::from(status.unwrap_or(cli::Status::Failed) as u8)
}
