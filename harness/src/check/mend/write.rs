//! Saves a changed file, whole or not at all.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, fchown};

use anyhow::{Context, Result, ensure};

use super::files::Changed;
use crate::host::lock::Unfinished;

/// It keeps its mode and, where this user may give it, its owner.
pub fn write(Changed { path, old, new, .. }: &Changed) -> Result<()> {
    let _unfinished = Unfinished::default();
    let known = fs::metadata(path)?;
    ensure!(!known.permissions().readonly(), "it is read-only");
    let mut copy = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    copy.write_all(new.as_bytes())?;
    let give = |owner: Option<u32>| fchown(copy.as_file(), owner, Some(known.gid()));
    give(Some(known.uid())).or_else(|_| give(None)).ok();
    copy.as_file().set_permissions(known.permissions())?;
    copy.as_file().sync_all()?;
    ensure!(fs::read(path)? == old.as_bytes(), "it has changed since it was read");
    copy.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_changed_since_it_was_read_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let changed = Changed {
            path: folder.path().join("a"),
            old: "old".into(),
            new: "new".into(),
            has_secrets: false,
            findings: 1,
        };
        fs::write(&changed.path, "theirs").unwrap();
        assert!(write(&changed).unwrap_err().to_string().contains("has changed"));
        assert_eq!(fs::read_to_string(&changed.path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
