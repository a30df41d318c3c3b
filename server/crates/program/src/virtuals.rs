//! The registers of a function before allocation.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use amdgpu_isa::Bank;

use crate::instruction::fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VirtualRegister {
    /// Without the `%`. `None` if it is the register's index.
    pub name: Option<Arc<String>>,
    pub bank: Bank,
    pub bits: u32,
}

/// Quick to copy and to hash, as most edits leave them alone.
#[derive(Clone, Debug, Default)]
pub struct VirtualRegisters {
    list: Option<Arc<[VirtualRegister]>>,
    fingerprint: u64,
    hold_values: bool,
}

impl VirtualRegisters {
    pub fn new(list: Arc<[VirtualRegister]>, hold_values: bool) -> Self {
        Self { fingerprint: fingerprint(&list), list: Some(list), hold_values }
    }

    /// One that is never read, or only as `undef`, holds none. Allocation may leave such registers behind.
    pub fn hold_values(&self) -> bool {
        self.hold_values
    }
}

impl Deref for VirtualRegisters {
    type Target = [VirtualRegister];

    #[inline]
    fn deref(&self) -> &[VirtualRegister] {
        self.list.as_deref().unwrap_or_default()
    }
}

impl Hash for VirtualRegisters {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}
