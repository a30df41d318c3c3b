//! `amdgpu-analyzer.toml`: the nearest one above a file gives its settings.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use amdgpu_check::Settings;
use anyhow::{Context, Result, anyhow};
use foldhash::HashMap;
use globset::{GlobBuilder, GlobSet};

use super::disk;

pub const FILE_NAME: &str = "amdgpu-analyzer.toml";

struct Configuration {
    folder: PathBuf,
    settings: Settings,
    /// Later ones win.
    overrides: Vec<(GlobSet, Settings)>,
}

impl Configuration {
    fn load(folder: &Path) -> Result<Self> {
        let mut table: toml::Table = disk::read(&folder.join(FILE_NAME))?.to_string().parse()?;
        let overrides = table.remove("overrides").map(toml::Value::try_into::<Vec<toml::Table>>);
        let overrides = overrides.transpose().context("`overrides` is written `[[overrides]]`")?;
        let settings =
            |table: toml::Table| anyhow::Ok(table.try_into::<Settings>()?.relative_to(folder));
        let overrides = overrides.into_iter().flatten().map(|mut table| {
            let files = table.remove("files").context("each `[[overrides]]` needs `files`")?;
            let globs: Vec<String> = files.try_into().context("`files` is a list of globs")?;
            Ok((glob_set(&globs)?, settings(table)?))
        });
        Ok(Self {
            folder: folder.to_owned(),
            overrides: overrides.collect::<Result<_>>()?,
            settings: settings(table)?,
        })
    }

    fn settings_for(&self, path: &Path) -> Settings {
        let path = path.strip_prefix(&self.folder).unwrap_or(path);
        let matching = self.overrides.iter().filter(|(globs, _)| globs.is_match(path));
        matching.fold(self.settings.clone(), |weaker, (_, settings)| settings.clone().or(&weaker))
    }
}

/// As in `.gitignore`, a glob without a slash matches at any depth, and a folder matches all within it.
fn glob_set(globs: &[String]) -> Result<GlobSet> {
    let mut set = GlobSet::builder();
    for glob in globs.iter().map(|glob| glob.trim_end_matches('/')) {
        let depth = if glob.contains('/') { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        for within in ["", "/**"] {
            set.add(
                GlobBuilder::new(&format!("{depth}{glob}{within}"))
                    .literal_separator(true)
                    .build()?,
            );
        }
    }
    Ok(set.build()?)
}

type Loaded = Result<Arc<Configuration>, String>;

/// Reads each configuration file once.
#[derive(Default)]
pub struct Configurations(Mutex<HashMap<PathBuf, Option<Loaded>>>);

impl Configurations {
    pub fn settings_for(&self, path: &Path) -> Result<Settings> {
        let path = super::normalize(path);
        let mut known = self.0.lock().expect("no panic holds this lock");
        let nearest = path.ancestors().skip(1).find_map(|folder| {
            let load = || {
                let file = folder.join(FILE_NAME);
                let explain =
                    |error| format!("{}: {}", file.display(), format!("{error:#}").trim_end());
                file.exists().then(|| Configuration::load(folder).map(Arc::new).map_err(explain))
            };
            known.entry(folder.to_owned()).or_insert_with(load).clone()
        });
        let nearest = nearest.transpose().map_err(|message| anyhow!(message))?;
        Ok(nearest.map(|configuration| configuration.settings_for(&path)).unwrap_or_default())
    }
}
