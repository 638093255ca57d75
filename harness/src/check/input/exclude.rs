//! The patterns of `--exclude` and of `exclude`, which are written as in a `.gitignore`.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files::{home, real};
use crate::model::Problem;

/// Each list with the folder that its patterns start from.
#[derive(Clone, Debug, Default)]
pub struct Excluded(Vec<(PathBuf, Gitignore)>);

impl Excluded {
    pub fn add(&mut self, folder: &Path, patterns: &[String]) -> Result<(), Problem> {
        let refused = |error: ignore::Error| Problem::new(format!("cannot exclude: {error}"));
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            let anchored = pattern.strip_prefix("./").map(|it| format!("/{it}"));
            builder.add_line(None, anchored.as_ref().unwrap_or(pattern)).map_err(refused)?;
        }
        let matcher = builder.build().map_err(refused)?;
        self.0.extend((!matcher.is_empty()).then(|| (real(folder), matcher)));
        Ok(())
    }

    /// Also if a folder above it is.
    pub fn has(&self, path: &Path) -> bool {
        self.0.iter().any(|(folder, matcher)| {
            let home = home(path);
            // Outside that folder, only a pattern that may match at any depth can.
            let inside = home.strip_prefix(folder).or(home.strip_prefix("/")).unwrap_or(&home);
            matcher.matched_path_or_any_parents(inside, path.is_dir()).is_ignore()
        })
    }

    /// For a copy of the repository.
    pub fn moved(&self, to: impl Fn(&Path) -> Option<PathBuf>) -> Self {
        Self(self.0.iter().map(|(folder, it)| (to(folder).unwrap_or(folder.clone()), it.clone())).collect())
    }
}
