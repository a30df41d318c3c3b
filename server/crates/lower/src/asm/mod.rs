mod instruction;
pub mod print;

use amdgpu_program::{Cancel, Cancelled};
use ropey::Rope;

use crate::{Files, Lowered, Options};

/// Lowers one document again and again, and redoes only what changed since the last text.
#[derive(Default)]
pub struct Frontend {}

impl Frontend {
    pub fn lower(
        &mut self,
        _text: &Rope,
        _options: &Options,
        _files: &dyn Files,
        cancel: &Cancel,
    ) -> Result<Lowered, Cancelled> {
        cancel.check()?;
        Ok(Lowered::default())
    }
}
