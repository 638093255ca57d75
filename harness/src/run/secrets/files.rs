//! Files that a run writes for the user while it may still learn more.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Secrets;

/// Each with the number of values that were known when it was written.
pub type Files = BTreeMap<PathBuf, usize>;

impl Secrets {
    /// Creates its folder too.
    pub fn write(&self, path: &Path, text: &str) -> Result<()> {
        self.learn_manifest(text);
        self.known.files.lock().insert(path.to_owned(), self.count());
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| std::fs::write(path, self.hidden(text).as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Takes what has been learned since out of the files of `write`. Returns what went wrong.
    pub fn revise_files(&self) -> Vec<anyhow::Error> {
        let (files, count) = (std::mem::take(&mut *self.known.files.lock()), self.count());
        let revise = |path: &Path| match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            read => match self.hidden(&read?) {
                Cow::Owned(hidden) => std::fs::write(path, hidden),
                Cow::Borrowed(_) => Ok(()),
            },
        };
        let outdated = files.into_iter().filter(|(_, then)| *then < count);
        let revised = outdated.map(|(path, _)| {
            revise(&path).with_context(|| format!("cannot take secrets out of {}", path.display()))
        });
        revised.filter_map(Result::err).collect()
    }
}
