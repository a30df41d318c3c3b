//! Runs the handlers of requests, most of them on one thread. Each further thread keeps megabytes of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use amdgpu_check::panic_message;
use tokio::sync::{Mutex, oneshot};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

/// How long a handler waits for those before it, until it takes another thread.
const PATIENCE: Duration = Duration::from_millis(5);

pub struct Answerer {
    tasks: Sender<Box<dyn FnOnce() + Send>>,
    turn: Arc<Mutex<()>>,
}

impl Default for Answerer {
    fn default() -> Self {
        let (tasks, queue) = channel::<Box<dyn FnOnce() + Send>>();
        spawn_blocking(move || queue.into_iter().for_each(|task| task()));
        Self { tasks, turn: Arc::default() }
    }
}

impl Answerer {
    /// Returns once the handlers that have the turn or wait for it are done.
    pub async fn rest(&self) {
        drop(self.turn.lock().await);
    }

    /// The error is the message of a panic.
    pub async fn run<T: Send + 'static>(
        &self,
        handler: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, String> {
        let turn = timeout(PATIENCE, self.turn.clone().lock_owned()).await.ok();
        let has_turn = turn.is_some();
        let (sender, answer) = oneshot::channel();
        let task = move || {
            let result = catch_unwind(AssertUnwindSafe(handler));
            drop(turn);
            let _ = sender.send(result.map_err(|panic| panic_message(&*panic).to_owned()));
        };
        match has_turn {
            true => drop(self.tasks.send(Box::new(task))),
            false => drop(spawn_blocking(task)),
        }
        answer.await.map_err(|error| error.to_string())?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_answers_unless_it_is_held_up_and_it_outlives_a_panic() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let (answerer, thread) = (Answerer::default(), || std::thread::current().id());
            let first = answerer.run(thread).await.unwrap();
            assert_eq!(answerer.run(|| panic!("a bug")).await, Err::<(), _>("a bug".into()));
            assert_eq!(answerer.run(thread).await, Ok(first));

            let (release, held) = channel();
            let slow = answerer.run(move || held.recv().is_ok());
            let quick = answerer.run(move || release.send(()).is_ok());
            assert_eq!(futures::future::join(slow, quick).await, (Ok(true), Ok(true)));
        });
    }
}
