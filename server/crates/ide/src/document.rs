//! One file of a snapshot, as a request sees it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use amdgpu_check::{Search, Snapshot, text};
use amdgpu_isa::Target;
use amdgpu_lower::Text;
use amdgpu_lower::asm::{Definition, DefinitionKind};
use amdgpu_program::{Cancel, FileId, Function, Language, Origin, Span};
use amdgpu_resources::Summary;
use foldhash::HashMap;

use crate::Sort;
use crate::regions::Regions;

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub snapshot: &'a Snapshot,
    /// It is not the root when the file is read through an includer.
    pub file: FileId,
    pub memo: &'a Memo,
    pub cancel: &'a Cancel,
}

/// What requests work out about one snapshot, kept for the next request.
pub struct Memo {
    summaries: Box<[OnceLock<Summary>]>,
    regions: Box<[OnceLock<Regions>]>,
    names: OnceLock<Names>,
    /// Shared by all snapshots of the document.
    searches: Arc<Mutex<HashMap<FileId, Searches>>>,
}

/// For the lines that may start or end a region, and for those that may start a block.
#[derive(Default)]
pub(crate) struct Searches {
    pub openers: Search,
    pub directives: Search,
    pub blocks: Search,
}

/// Macros have a namespace of their own.
#[derive(Default)]
pub(crate) struct Names {
    pub symbols: HashMap<Arc<str>, Sort>,
    /// The line of each macro's last definition.
    pub macros: HashMap<Arc<str>, Origin>,
}

impl Memo {
    pub fn new(snapshot: &Snapshot) -> Self {
        Self {
            summaries: snapshot.functions().iter().map(|_| OnceLock::new()).collect(),
            regions: snapshot.files().map(|_| OnceLock::new()).collect(),
            names: OnceLock::new(),
            searches: Arc::default(),
        }
    }

    /// For a later snapshot of the same document.
    pub fn next(&self, snapshot: &Snapshot) -> Self {
        Self { searches: self.searches.clone(), ..Self::new(snapshot) }
    }
}

impl<'a> Document<'a> {
    pub(crate) fn with_file(self, file: FileId) -> Self {
        Self { file, ..self }
    }

    pub(crate) fn is_mir(self) -> bool {
        self.snapshot.language == Language::Mir
    }

    pub(crate) fn text(self) -> &'a Text {
        &self.snapshot.file(self.file).text
    }

    pub fn lines(self) -> Range<u32> {
        0..self.text().len_lines() as u32
    }

    pub(crate) fn line(self, number: u32) -> Cow<'a, str> {
        text::line(self.text(), number)
    }

    pub(crate) fn origin(self, line: u32, span: Span) -> Origin {
        Origin { file: self.file, line, span, expansion: None }
    }

    /// The line of this file that stands for `at`: its own, or that of the outermost call.
    pub(crate) fn line_of(self, at: Origin) -> Option<u32> {
        let here = self.snapshot.chain(at).filter(|at| at.file == self.file);
        here.last().map(|at| at.line)
    }

    /// From the function's name to its last statement, if it is in this file.
    pub(crate) fn extent(self, function: &Function) -> Option<Range<u32>> {
        let line = |at| self.line_of(at);
        let first = line(function.origin).or_else(|| line(function.statements.first()?.origin))?;
        let earlier = || function.own_statements().iter().rev().find_map(|it| line(it.origin));
        let last = function.statements.last().filter(|_| !function.has_copies());
        let last = last.and_then(|it| line(it.origin)).or_else(earlier);
        Some(first..last.unwrap_or(first).max(first) + 1)
    }

    /// How many functions start above a line of the root file.
    pub(crate) fn functions_above(self, line: u32) -> usize {
        let root = self.with_file(FileId::ROOT);
        self.snapshot.functions().partition_point(|it| root.line_of(it.origin) < Some(line))
    }

    /// The index of the last function that starts at or before the line.
    pub(crate) fn function_at(self, line: u32) -> Option<usize> {
        if self.file == FileId::ROOT {
            return self.functions_above(line.saturating_add(1)).checked_sub(1);
        }
        let starts = |function| self.extent(function).is_some_and(|lines| lines.start <= line);
        self.snapshot.functions().iter().rposition(starts)
    }

    pub fn target_at(self, line: u32) -> Option<Target> {
        let function = self.function_at(line).map(|index| &self.snapshot.functions()[index]);
        function.map(|function| function.target).or(self.snapshot.lowered.target)
    }

    pub(crate) fn summary(self, function: usize) -> &'a Summary {
        let summarise = || Summary::of(&self.snapshot.functions()[function]);
        self.memo.summaries[function].get_or_init(summarise)
    }

    pub(crate) fn has_summary(self, function: usize) -> bool {
        self.memo.summaries[function].get().is_some()
    }

    pub(crate) fn regions(self) -> &'a Regions {
        let find = || self.search(|searches| Regions::find(self.text(), searches));
        self.memo.regions[self.file.0 as usize].get_or_init(find)
    }

    pub(crate) fn search<T>(self, find: impl FnOnce(&mut Searches) -> T) -> T {
        let mut searches = self.memo.searches.lock().unwrap_or_else(PoisonError::into_inner);
        find(searches.entry(self.file).or_default())
    }

    pub(crate) fn definitions(
        self,
    ) -> impl DoubleEndedIterator<Item = Definition<&'a Arc<str>>> + Clone {
        self.snapshot.lowered.index.definitions()
    }

    pub(crate) fn names(self) -> &'a Names {
        self.memo.names.get_or_init(|| {
            let mut names = Names::default();
            // The last definition counts. A counter has thousands.
            for Definition { name, origin, kind } in self.definitions().rev() {
                match Sort::of(kind) {
                    Sort::Macro => drop(names.macros.entry(name.clone()).or_insert(origin)),
                    _ if names.symbols.contains_key(name) => {}
                    sort => drop(names.symbols.insert(name.clone(), sort)),
                }
            }
            names
        })
    }
}

impl Sort {
    pub(crate) fn of(kind: DefinitionKind) -> Self {
        match kind {
            DefinitionKind::Label => Self::Label,
            DefinitionKind::Symbol { .. } => Self::Symbol,
            DefinitionKind::Macro { .. } => Self::Macro,
        }
    }
}
