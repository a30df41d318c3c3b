//! The language server.
//!
//! `protocol` receives messages and `server` holds the open documents. Each document has a `worker`
//! that checks its newest text, and requests answer from a `view` of what the worker last finished.

mod actions;
mod answerer;
mod caches;
mod capabilities;
mod diagnostics;
mod dispatch;
mod document;
mod features;
mod includes;
mod positions;
mod protocol;
mod server;
mod settings;
mod transport;
mod view;
mod worker;

use std::sync::atomic::Ordering;

use anyhow::Result;
use tower_lsp_server::LspService;

use protocol::Backend;

/// Serves on standard input and output. Returns whether the client asked to shut down before it left.
pub fn serve() -> Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(crate::STACK_BYTES)
        .build()?;
    let inside = runtime.enter();
    let (output, writer) = transport::Output::open();
    let (service, socket) = LspService::build(|client| Backend::new(client, output.clone()))
        .custom_method("amdgpu-analyzer/status", Backend::status)
        .custom_method("amdgpu-analyzer/expand", Backend::expand)
        .custom_method("amdgpu-analyzer/pressure", Backend::pressure)
        .finish();
    drop(inside);
    let server = service.inner().server.clone();
    runtime.block_on(dispatch::run(service, socket, &output));
    // Workers may be waiting on its timers, and the process is about to end.
    std::mem::forget(runtime);
    output.close();
    let _ = writer.join();
    Ok(server.is_shut_down.load(Ordering::Relaxed))
}
