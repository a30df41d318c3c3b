//! Finds included files, and runs them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdgpu_program::{Expansion, ExpansionKind, FileId, Finding};
use amdgpu_syntax::asm::{Expr, ExprKind};
use foldhash::HashMap;

use super::window::Window;
use super::{Event, Expander, Run, SourceLine, limits};
use crate::asm::rules;
use crate::text::Text;
use crate::{Files, Options, SourceFile};

pub type ParsedFiles = HashMap<FileId, (Text, Arc<[SourceLine]>)>;

/// What an `.include` found.
pub struct Inclusion {
    includer: FileId,
    name: String,
    found: Result<(FileId, Text), String>,
}

pub struct Includes<'a> {
    options: &'a Options,
    reader: &'a dyn Files,
    /// In the order of their first inclusion.
    pub files: Vec<SourceFile>,
    pub journal: Vec<Inclusion>,
}

impl<'a> Includes<'a> {
    pub fn new(text: &Text, options: &'a Options, reader: &'a dyn Files) -> Self {
        let files = vec![SourceFile { path: options.path.clone(), text: text.clone() }];
        Self { options, reader, files, journal: Vec::new() }
    }

    /// Opens these files again, if each is what it was.
    pub fn replay(&mut self, inclusions: &[Inclusion]) -> bool {
        let known = self.files.len();
        let holds =
            inclusions.iter().all(|old| match (self.open(old.includer, &old.name), &old.found) {
                (Ok((file, text)), Ok((old_file, old_text))) => {
                    file == *old_file && text == *old_text
                }
                (Err(why), Err(old_why)) => why == *old_why,
                _ => false,
            });
        if !holds {
            self.files.truncate(known);
        }
        holds
    }

    fn open(&mut self, includer: FileId, name: &str) -> Result<(FileId, Text), String> {
        let folder = |file: FileId| self.files[file.0 as usize].path.as_deref()?.parent();
        let searched = self.options.include_paths.iter().map(PathBuf::as_path);
        let folders = folder(FileId::ROOT).into_iter().chain(searched).chain(folder(includer));
        let paths: Vec<_> = folders.chain([Path::new("")]).map(|it| it.join(name)).collect();
        for path in paths {
            // A document that includes itself is read as a second file, whose lines edits do not move.
            let known = self.files.iter().skip(1).position(|it| it.path.as_ref() == Some(&path));
            let index = match known.ok_or(()).map_err(|()| self.reader.read(&path)) {
                Ok(index) => index + 1,
                Err(Ok(text)) => {
                    self.files.push(SourceFile { path: Some(path), text });
                    self.files.len() - 1
                }
                Err(Err(error)) if error.kind() == ErrorKind::NotFound => continue,
                Err(Err(error)) => return Err(format!("cannot read `{name}`: {error}")),
            };
            return Ok((FileId(index as u32), self.files[index].text.clone()));
        }
        Err(format!("cannot find `{name}`; name its folder with `-I` or in `include-paths`"))
    }
}

impl Expander<'_> {
    pub(super) fn include(&mut self, source: &SourceLine) -> Run {
        let Some(operands) = self.operands(source) else { return Ok(()) };
        let [Expr { kind: ExprKind::String(name), span }] = operands[..] else {
            self.reject(source, &rules::DIRECTIVE, "expected a file name in quotes");
            return Ok(());
        };
        let (includer, origin) = (self.context.file, self.piece(source, span));
        self.spend(limits::INCLUDE_COST, origin)?;
        let name = name.replace("\\\\", "\\");
        let found = self.includes.open(includer, &name);
        self.includes.journal.push(Inclusion { includer, name, found: found.clone() });
        let (file, text) = match found {
            Ok(found) => found,
            Err(message) => {
                self.report(Finding::new(&rules::INCLUDE, origin, message));
                self.output.go_blind();
                self.leave_gap();
                return Ok(());
            }
        };
        self.output.push(Event::Include { origin, file });
        let lines = match self.caches.files.get(&file) {
            Some((known, lines)) if *known == text => lines.clone(),
            _ => {
                let mut window = Window::default();
                window.read_include(&mut self.caches.reader, &text);
                let lines: Arc<[_]> = std::iter::from_fn(|| window.take_line().cloned()).collect();
                self.caches.files.insert(file, (text, lines.clone()));
                lines
            }
        };
        if lines.last().is_some_and(|last| last.open_comment.is_some()) {
            self.report(Finding::new(&rules::INCLUDE, origin, "this file ends inside a comment"));
            self.output.go_blind();
        }
        let call = Expansion { kind: ExpansionKind::Include, call: self.origin(source) };
        self.run_nested(call, file, 0, &lines)
    }
}
