//! The folder that a scenario's paths are relative to, and the files that are compiled in.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, File, include_dir};
use itertools::Itertools;

use crate::host::home::{self, embedded_files};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
static MANIFESTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/manifests");
static ROOTS: [(&str, &Dir); 2] = [("scenarios", &SCENARIOS), ("manifests", &MANIFESTS)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folder {
    Disk(PathBuf),
    /// `scenarios/NAME/`, as compiled into the program.
    BuiltIn(&'static str),
}

impl Folder {
    /// A real folder for kubectl to run in. The built-in files are written under `cache`, once.
    pub fn on_disk(&self, cache: &Path) -> Result<PathBuf> {
        match self {
            Self::Disk(path) => Ok(path.clone()),
            Self::BuiltIn(name) => write_out(cache)
                .map(|scenarios| scenarios.join(name))
                .with_context(|| format!("cannot write the built-in scenarios to {}", cache.display())),
        }
    }

    pub(super) fn has(&self, path: &str) -> bool {
        match self {
            Self::Disk(folder) => folder.join(path).exists(),
            Self::BuiltIn(name) => built_in(name, path).is_some(),
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }

    pub fn read(&self, path: &str) -> io::Result<String> {
        io::read_to_string(&self.bytes(path)?[..])
    }

    pub fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_start(path, usize::MAX)
    }

    /// `None` if there is no such file.
    pub fn bytes_if_there(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        self.has(path).then(|| self.bytes(path)).transpose()
    }

    /// No more than the first `most` bytes.
    pub(super) fn read_start(&self, path: &str, most: usize) -> io::Result<Vec<u8>> {
        let file: Box<dyn Read> = match self {
            Self::Disk(folder) if folder.join(path).is_file() => Box::new(fs::File::open(folder.join(path))?),
            Self::BuiltIn(name) if let Some(DirEntry::File(file)) = built_in(name, path) => {
                Box::new(file.contents())
            }
            _ => return Err(io::Error::other("not a file")),
        };
        let mut bytes: Vec<u8> = Vec::new();
        file.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// The names in the folder at `path`, sorted.
    pub fn list(&self, path: &str) -> Vec<String> {
        let paths = match self {
            Self::Disk(folder) => home::children(&folder.join(path)),
            Self::BuiltIn(name) => {
                let entries = built_in(name, path).into_iter().flat_map(DirEntry::children);
                entries.map(|entry| entry.path().into()).sorted().collect()
            }
        };
        paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }
}

/// The names of the built-in scenarios.
pub fn built_ins() -> impl Iterator<Item = &'static str> {
    SCENARIOS.dirs().filter_map(|folder| folder.path().to_str()).sorted()
}

/// `path` is relative to the folder of the scenario.
fn built_in(scenario: &str, path: &str) -> Option<&'static DirEntry<'static>> {
    let mut whole = Path::new("scenarios").join(scenario);
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => whole.pop().then_some(())?,
            other => whole.push(other),
        }
    }
    ROOTS.iter().find_map(|(name, root)| root.get_entry(whole.strip_prefix(name).ok()?))
}

/// The path and the text of each file in `manifests/NAME/`.
pub fn built_in_manifests(scenario: &str) -> Vec<(String, String)> {
    let Some(folder) = MANIFESTS.get_dir(scenario) else { return Vec::new() };
    let name = |file: &File| Some(file.path().strip_prefix(folder.path()).ok()?.to_str()?.to_owned());
    let named = |file: &File| name(file).zip(file.contents_utf8().map(str::to_owned));
    embedded_files(folder).into_iter().filter_map(named).collect()
}

/// The copy is named by its content and appears in one rename, so that any number of programs can share it.
fn write_out(cache: &Path) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    // The recordings are large, and no step reads them.
    let files = ROOTS.iter().flat_map(|(_, root)| embedded_files(root));
    for file in files.filter(|file| file.path().extension().is_none_or(|it| it != "gz")) {
        (file.path(), file.contents()).hash(&mut hasher);
    }
    let copy = cache.join(format!("built-in-{:016x}", hasher.finish()));
    if !copy.is_dir() {
        fs::create_dir_all(cache)?;
        let draft = tempfile::tempdir_in(cache)?;
        for (name, root) in ROOTS {
            fs::create_dir(draft.path().join(name))?;
            root.extract(draft.path().join(name))?;
        }
        fs::rename(draft.path(), &copy).or_else(|error| if copy.is_dir() { Ok(()) } else { Err(error) })?;
    }
    Ok(copy.join("scenarios"))
}
