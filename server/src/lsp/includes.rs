//! Included files, saved or not, and the search for a file's includer.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use amdgpu_check::text;
use amdgpu_lower::Files;
use amdgpu_lower::Text;
use foldhash::HashMap;
use tower_lsp_server::ls_types::Uri;

use super::server::Server;
use crate::workspace::disk::{self, Stamp};
use crate::workspace::{identity, language_by_name};

/// How much the search for an includer may read.
const SEARCH_BYTES: usize = 32 << 20;

/// How many folders above a file, and how many includes above it, are searched.
const SEARCH_DEPTH: usize = 3;

pub struct OpenFile {
    pub uri: Uri,
    pub version: i32,
    pub text: Text,
}

/// The files that one check sees, by identity. An open document hides its file.
#[derive(Default)]
pub struct Overlay {
    pub open: HashMap<PathBuf, OpenFile>,
    /// Giving the front end the same rope again lets it skip the file.
    pub saved: RefCell<HashMap<PathBuf, (Stamp, Text)>>,
    pub asked_for: RefCell<Vec<PathBuf>>,
}

impl Overlay {
    /// Takes the open documents as they are now, and forgets the files that are no longer read.
    pub fn update(&mut self, state: &super::server::State) {
        let files = state.documents.iter().filter_map(|(uri, document)| {
            let file = OpenFile {
                uri: uri.clone(),
                version: document.version,
                text: document.text.clone(),
            };
            Some((document.identity.clone()?, file))
        });
        self.open = files.collect();
        let asked_for = self.asked_for.take();
        self.saved.get_mut().retain(|file, _| asked_for.contains(file));
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let file = identity(path);
        self.asked_for.borrow_mut().push(file.clone());
        if let Some(open) = self.open.get(&file) {
            return Ok(open.text.clone());
        }
        let (stamp, mut saved) = (Stamp::of(&file)?, self.saved.borrow_mut());
        if let Some((_, text)) = saved.get(&file).filter(|(read_at, _)| *read_at == stamp) {
            return Ok(text.clone());
        }
        let text = disk::read(&file)?;
        saved.insert(file, (stamp, text.clone()));
        Ok(text)
    }
}

/// Whether the text has what only a whole program has, so that no includer need be looked for.
pub fn stands_alone(text: &Text) -> bool {
    !text::lines_containing(text, ".amdgcn_target").is_empty()
}

impl Server {
    /// The outermost file near `path` that seems to include it. Lowering that file shows whether it does.
    pub fn find_includer(&self, path: &Path) -> Option<PathBuf> {
        let mut budget = SEARCH_BYTES;
        let mut includer_of = |path: &PathBuf| {
            let name = path.file_name()?.to_str()?;
            let is_in_workspace =
                |folder: &Path| self.editor().roots.iter().any(|root| folder.starts_with(root));
            let above = path
                .ancestors()
                .skip(2)
                .take(SEARCH_DEPTH)
                .take_while(|folder| is_in_workspace(folder));
            let mut candidates = path.parent().into_iter().chain(above).flat_map(sources_in);
            candidates.find(|candidate| {
                let text =
                    (budget > 0 && candidate != path).then(|| disk::read(candidate).ok()).flatten();
                budget = budget.saturating_sub(text.as_ref().map_or(0, |text| text.len_bytes()));
                text.is_some_and(|text| names_include(&text, name))
            })
        };
        let first = includer_of(&path.to_owned());
        std::iter::successors(first, includer_of)
            .take(SEARCH_DEPTH)
            .filter(|found| found != path)
            .last()
    }
}

/// Small files first, since a wrapper is small and a generated kernel is not.
fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let is_source = |path: &Path| {
        language_by_name(path).is_some() || path.extension().is_some_and(|ending| ending == "inc")
    };
    let entries =
        folder.read_dir().into_iter().flatten().flatten().filter(|entry| is_source(&entry.path()));
    let sized = entries.filter_map(|entry| Some((entry.metadata().ok()?.len(), entry.path())));
    itertools::sorted(sized).map(|(_, path)| path).collect()
}

fn names_include(text: &Text, name: &str) -> bool {
    text::lines_containing(text, ".include").into_iter().any(|number| {
        let line = text::line(text, number);
        let path =
            line.trim_start().strip_prefix(".include").and_then(|rest| rest.split('"').nth(1));
        path.is_some_and(|path| Path::new(path).ends_with(name))
    })
}
