//! A document's session, which its worker lends to the requests that go through the whole file again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use amdgpu_check::Session;

use crate::memory;

/// No one waits for it. Whoever finds it taken starts a new one, and a panic drops the one that it interrupts.
#[derive(Default)]
pub struct Caches(Mutex<Option<Session>>);

impl Caches {
    pub fn with<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.slot().take().unwrap_or_default();
        let result = work(&mut session);
        let _other = self.slot().replace(session);
        result
    }

    /// For work that lowers most lines again. A request's thread would not reuse what the worker has freed.
    pub fn lend<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        rayon::spawn(memory::release);
        self.with(work)
    }

    fn slot(&self) -> MutexGuard<'_, Option<Session>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
