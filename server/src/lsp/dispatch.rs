//! Starts the handler of each message in order, and lets those that must wait go on side by side.

use std::cell::Cell;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tokio::task::JoinSet;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::{ClientSocket, LspService};
use tower_service::Service;

use super::protocol::Backend;
use super::transport::{self, Message, Output};

type Reply = Box<dyn FnOnce(&Id, &Output) + Send>;

tokio::task_local! {
    /// What [`directly`] has set aside for the request that is being handled.
    static REPLY: Cell<Option<Reply>>;
}

/// For a result that can be as long as the document. The library would turn it into a JSON tree of several kilobytes
/// for each location, so it gets an empty one, and the real one is sent in its place.
pub fn directly<T: Default>(result: impl Serialize + Send + 'static) -> T {
    let reply: Reply = Box::new(move |id, output| output.respond(id, &result));
    REPLY.with(|slot| slot.set(Some(reply)));
    T::default()
}

/// Returns once the client has left, and the answers under way are sent.
pub async fn run(mut service: LspService<Backend>, socket: ClientSocket, output: &Output) {
    let (own_requests, mut responses) = socket.split();
    let sender = output.clone();
    tokio::spawn(own_requests.map(move |request| sender.send(&request)).collect::<()>());
    let (mut input, mut waiting) = (transport::input(), JoinSet::new());
    while let Some(message) = input.recv().await {
        match message {
            Message::Request(request) => {
                let is_last = request.method() == "exit";
                start(&mut service, request, output, &mut waiting).await;
                if is_last {
                    break;
                }
            }
            Message::Response(response) => drop(responses.send(response).await),
            Message::Broken(error) => output.send(&Response::from_error(Id::Null, error)),
        }
        while waiting.try_join_next().is_some() {}
    }
    while waiting.join_next().await.is_some() {}
}

async fn start(
    service: &mut LspService<Backend>,
    request: Request,
    output: &Output,
    waiting: &mut JoinSet<()>,
) {
    // The library would leave the first unanswered, and refuse `shutdown` with empty parameters.
    let request = match (request.method(), request.id()) {
        (method, Some(id)) if method.starts_with("$/") => {
            return output.send(&Response::from_error(id.clone(), Error::method_not_found()));
        }
        ("shutdown", Some(id)) => Request::build("shutdown").id(id.clone()).finish(),
        _ => request,
    };
    let (is_first, output) = (request.method() == "initialize", output.clone());
    if std::future::poll_fn(|context| service.poll_ready(context)).await.is_err() {
        return;
    }
    let handler = service.call(request);
    let mut answer = Box::pin(REPLY.scope(Cell::new(None), async move {
        let Ok(Some(response)) = handler.await else { return };
        match REPLY.with(Cell::take).filter(|_| response.is_ok()) {
            Some(reply) => reply(response.id(), &output),
            None => output.send(&response),
        }
    }));
    if is_first {
        // The service is not ready for another message until it has answered this one.
        answer.await;
    } else if (&mut answer).now_or_never().is_none() {
        waiting.spawn(answer);
    }
}
