//! What is known of the texts of one step. It is kept in a file, to which the step's helpers add.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::sites::Site;

const NOTES: &str = "codes";
const FILE: &str = "found.json";

/// How a step says that its script ends.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Expected {
    #[default]
    Success,
    Any,
    /// In certain words.
    Failure,
}

/// What a step tells about the program that it runs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Facts {
    pub expected: Expected,
    /// A claim may be made of its errors, which the lines of `set -x` could satisfy.
    pub is_untraced: bool,
    /// An expression may read what it prints.
    pub is_read: bool,
    /// Later steps follow, and its jobs are judged after them.
    pub may_leave_jobs: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Found {
    /// Where the notes are.
    pub dir: PathBuf,
    /// Where the script starts.
    pub folder: PathBuf,
    /// The names in the step's `env`.
    pub env: Vec<String>,
    pub facts: Facts,
    /// The commands, by their numbers in the marks.
    pub sites: Vec<Site>,
    pub functions: HashMap<String, Function>,
    /// The words of each that stands for kubectl or helm.
    pub aliases: HashMap<String, Vec<String>>,
    /// Each variable's name with a value as it is written.
    pub assignments: Vec<(String, String)>,
    /// All the text so far, without comments.
    pub code: String,
    /// Each text that a command has handed on, with the same in marks. So its sites are the same in each round of a loop.
    pub marked: Vec<(usize, String, String)>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Function {
    /// It ends by leaving its caller.
    pub leaves: bool,
    /// It does that with `exit 0`.
    pub succeeds: bool,
    /// It runs a program that tells something of the world.
    pub sees: bool,
    /// It runs several commands, and ends by itself.
    pub is_sequence: bool,
}

impl Found {
    /// Holds it for one process at a time, until the file is dropped.
    pub fn open(dir: &Path) -> Result<(Self, File)> {
        let read = || -> Result<(Self, File)> {
            let lock = File::open(dir)?;
            lock.lock()?;
            Ok((serde_json::from_slice(&std::fs::read(dir.join(FILE))?)?, lock))
        };
        read().with_context(|| format!("cannot read the notes in {}", dir.display()))
    }

    /// Nothing is true of a name that is no function's.
    pub fn function(&self, name: &str) -> Function {
        self.functions.get(name).copied().unwrap_or_default()
    }

    pub fn notes(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.dir.join(NOTES)).unwrap_or_default()).into_owned()
    }

    pub fn save(&self) -> Result<()> {
        // A helper may be killed at any moment.
        let mut file = tempfile::NamedTempFile::new_in(&self.dir)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        Ok(file.persist(self.dir.join(FILE)).map(drop)?)
    }
}

/// Adds to those that the marks make.
pub fn add_notes(dir: &Path, lines: &str) -> std::io::Result<()> {
    File::options().create(true).append(true).open(dir.join(NOTES))?.write_all(lines.as_bytes())
}
