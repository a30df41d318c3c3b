//! The statements of a function, listed only once something looks at them.
//!
//! After an edit most functions are as they were. Their fingerprints tell the analyses so, and no list is made.

use std::fmt;
use std::hash::{BuildHasher, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock, OnceLock};

use crate::{Statement, passes};

/// Clones share the list.
#[derive(Clone)]
pub struct Statements(Arc<Shared>);

struct Shared {
    list: LazyLock<Vec<Statement>, Box<dyn FnOnce() -> Vec<Statement> + Send>>,
    count: usize,
    last: Option<Statement>,
    fingerprint: OnceLock<u64>,
}

impl Statements {
    /// `fingerprint` must differ for lists that differ in more than their origins.
    pub fn deferred(
        count: usize,
        last: Statement,
        fingerprint: u64,
        list: impl FnOnce() -> Vec<Statement> + Send + 'static,
    ) -> Self {
        let (last, fingerprint) = (Some(last), fingerprint.into());
        Self(Shared { list: LazyLock::new(Box::new(list)), count, last, fingerprint }.into())
    }

    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.0.count == 0
    }

    /// Whether [`Self::fingerprint`] takes no pass over them.
    pub fn has_fingerprint(&self) -> bool {
        self.0.fingerprint.get().is_some()
    }

    pub fn is_listed(&self) -> bool {
        LazyLock::get(&self.0.list).is_some()
    }

    pub fn last(&self) -> Option<&Statement> {
        self.0.last.as_ref()
    }

    /// If two have the same, only their origins can differ. Equal ones need not have the same.
    pub fn fingerprint(&self) -> u64 {
        // A thread that waits for the other half may take up work that needs this cell too.
        let code = self.0.fingerprint.get().copied().unwrap_or_else(|| {
            let (first, second) = self.split_at(self.0.count / 2);
            let halves = passes::both(self.0.count, || Self::hash(first), || Self::hash(second));
            crate::instruction::fingerprint(&halves)
        });
        *self.0.fingerprint.get_or_init(|| code)
    }

    /// Of all but their origins.
    pub fn hash(statements: &[Statement]) -> u64 {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        // The hash of nothing is the seed, and would cancel what a later hash takes in beside it.
        hasher.write_usize(statements.len());
        for statement in statements {
            hasher
                .write_u64(statement.instruction.fingerprint() ^ u64::from(statement.marks.bits()));
        }
        hasher.finish()
    }
}

impl From<Vec<Statement>> for Statements {
    fn from(list: Vec<Statement>) -> Self {
        Self(Arc::new(Shared {
            count: list.len(),
            last: list.last().cloned(),
            fingerprint: OnceLock::new(),
            list: LazyLock::new(Box::new(|| list)),
        }))
    }
}

impl Deref for Statements {
    type Target = [Statement];

    #[inline]
    fn deref(&self) -> &[Statement] {
        &self.0.list
    }
}

impl<'a> IntoIterator for &'a Statements {
    type Item = &'a Statement;
    type IntoIter = std::slice::Iter<'a, Statement>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Statements {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self[..].fmt(formatter)
    }
}
