//! kubelore's own folders, and private files in them.

use std::fs::DirBuilder;
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, File};
use itertools::Itertools;
use sha2::{Digest, Sha256};

/// What must outlive a process: the ledger.
pub fn state() -> Result<PathBuf> {
    folder("state", dirs::state_dir().or_else(dirs::data_local_dir))
}

/// What can be made again: files copied out of images.
pub fn cache() -> Result<PathBuf> {
    folder("cache", dirs::cache_dir())
}

/// Where `ci/setup` puts the programs that the system has no package for.
pub fn programs() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("kubelore/bin"))
}

fn folder(name: &str, system: Option<PathBuf>) -> Result<PathBuf> {
    let path = match super::variable("KUBELORE_HOME") {
        Some(home) => std::path::absolute(home)?.join(name),
        None => system.context("there is no home folder; set KUBELORE_HOME")?.join("kubelore"),
    };
    private_dir(&path)?;
    Ok(path)
}

pub fn private_dir(path: &Path) -> Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .with_context(|| format!("cannot create {}", path.display()))
}

/// Writes a file of mode 0600, whole or not at all.
pub fn write_private(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
        file.write_all(content.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The paths in a folder, sorted; none if it does not exist.
pub fn children(dir: &Path) -> Vec<PathBuf> {
    dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).sorted().collect()
}

/// Those of a folder that is compiled in, at any depth.
pub fn embedded_files(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(embedded_files)).collect()
}

/// The last part of a path, as text.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A name for some content, short enough to read.
pub fn short_hash(bytes: impl AsRef<[u8]>) -> String {
    sha256(bytes)[..12].to_owned()
}

pub fn random_hex(digits: usize) -> String {
    std::iter::repeat_with(|| fastrand::digit(16)).take(digits).collect()
}
