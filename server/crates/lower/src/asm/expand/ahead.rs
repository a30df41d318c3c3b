//! Lowers the new instructions among the coming lines on other cores.
//!
//! It only fills the cache: a result is used if its symbols still have these values when its line is reached.

use amdgpu_isa::Target;
use amdgpu_syntax::asm::LineKind;
use rayon::prelude::*;

use super::instructions::Lowering;
use super::macros::Defined;
use super::symbols::Glance;
use super::{Mode, Names, Parsed, SourceLine, Table, Value};
use crate::asm::directive::{Block, Directive};

/// Fewer new instructions than this are lowered sooner than threads start.
const PARALLEL_LINES: usize = if cfg!(test) { 3 } else { 256 };

/// The assembler's state before those lines.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub target: Target,
    pub names: &'a Names,
    pub macros: &'a Table<Defined>,
    pub symbols: &'a Table<Value>,
    pub mode: &'a Mode,
}

impl Ahead<'_> {
    /// `None` if it is not worth another thread.
    pub fn work_on(self, lines: &[SourceLine]) -> Option<impl FnOnce() + Send> {
        // Past these, what looks like an instruction may be none.
        let ends_sight = |parsed: &Parsed| {
            matches!(
                parsed.directive,
                Some(Directive::Macro | Directive::Include | Directive::Open(Block::Metadata))
            )
        };
        if lines.len() < PARALLEL_LINES || self.mode.block.is_some() {
            return None;
        }
        let coming = lines.iter().map(|source| &*source.parsed).take_while(|it| !ends_sight(it));
        let is_new = |it: &&Parsed| {
            it.lowering.get().is_none()
                && !it.has_backslash
                && (it.line.kind() == LineKind::Instruction || self.word_size(it).is_some())
        };
        let new: Vec<_> = coming.filter(is_new).collect();
        (new.len() >= PARALLEL_LINES && rayon::current_num_threads() > 1).then_some(move || {
            new.into_par_iter().with_min_len(PARALLEL_LINES / 3).for_each(|parsed| {
                if let Some(lowering) = self.lower(parsed) {
                    parsed.lowering.get_or_init(|| lowering);
                }
            })
        })
    }

    fn word_size(self, parsed: &Parsed) -> Option<u8> {
        parsed.directive?.word_size().filter(|_| self.mode.sections.in_code())
    }

    /// `None` if it needs more than plain numbers.
    fn lower(self, parsed: &Parsed) -> Option<Lowering> {
        if let Some(size) = self.word_size(parsed) {
            return Some(Lowering::of_words(parsed, size, self.target));
        }
        if self.names.find(parsed.line.head()).is_some_and(|it| self.macros.peek(it).is_some()) {
            return None;
        }
        let mut is_complete = true;
        let glance = Glance::new(self.names, self.symbols, &mut is_complete);
        let lowering = Lowering::new(parsed, self.target, glance);
        is_complete.then_some(lowering)
    }
}
