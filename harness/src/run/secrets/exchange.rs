//! Values on their way to and from other processes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Origin, Secrets};
use crate::host::home;

#[derive(Default)]
pub struct Exchanged {
    /// How many values each folder has been given.
    told: HashMap<(PathBuf, Origin), usize>,
    /// The files whose values are known.
    heard: HashSet<PathBuf>,
}

impl Secrets {
    /// Every form of the values that this process's cases have handled, for another process to `add`.
    pub fn known(&self) -> BTreeSet<String> {
        self.known.values.read().up_to(Origin::Cases).iter().map(ToString::to_string).collect()
    }

    /// Adds a file with what is new here to a folder, and learns those of other processes.
    pub fn exchange(&self, folder: &Path) -> Result<()> {
        let Exchanged { told, heard } = &mut *self.known.exchanged.lock();
        let told = told.entry((folder.to_owned(), self.origin)).or_default();
        let new: Vec<_> = self.known.values.read().up_to(self.origin)[*told..].iter().cloned().collect();
        if !new.is_empty() {
            let file = folder.join(home::random_hex(12));
            home::private_dir(folder)?;
            home::write_private(&file, serde_json::to_vec(&new)?)?;
            *told += new.len();
            heard.insert(file);
        }
        for file in home::children(folder) {
            // One that is still being written has another name, and is no whole list.
            if !heard.contains(&file)
                && let Ok(bytes) = std::fs::read(&file)
                && let Ok(values) = serde_json::from_slice::<Vec<String>>(&bytes)
            {
                self.with(Origin::Elsewhere).add(&values);
                heard.insert(file);
            }
        }
        Ok(())
    }
}
