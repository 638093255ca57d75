//! The changes that a watch has delivered and its reader may still ask for.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::SystemTime;

use serde_json::Value as Json;

use super::limits::{Broken, Limits};
use super::state::{Update, version_of};

pub struct Backlog {
    limits: Limits,
    changes: VecDeque<Kept>,
    /// With this, what has been read stays, and this is how many that are.
    read: Option<usize>,
    in_memory: usize,
    /// It has no name, so nobody else can read it, and it goes with this process.
    file: Option<File>,
    in_file: usize,
}

struct Kept {
    version: Option<u128>,
    gone: bool,
    at: SystemTime,
    size: usize,
    body: Body,
}

enum Body {
    Memory(Arc<Json>),
    /// Its offset.
    File(usize),
}

impl Backlog {
    pub fn new(limits: Limits) -> Self {
        Self { limits, changes: VecDeque::new(), read: None, in_memory: 0, file: None, in_file: 0 }
    }

    /// `size` is about that of the object's JSON.
    pub fn push(&mut self, Update { object, gone, at }: Update, size: usize) -> Result<(), Broken> {
        self.limits.check_changes(self.changes.len() + 1, self.in_memory + self.in_file + size)?;
        let version = version_of(&object);
        let (size, body) = if self.in_memory + size <= self.limits.in_memory {
            self.in_memory += size;
            (size, Body::Memory(object))
        } else {
            self.write(&object).map_err(unusable)?
        };
        self.changes.push_back(Kept { version, gone, at, size, body });
        Ok(())
    }

    fn write(&mut self, object: &Json) -> io::Result<(usize, Body)> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let (text, offset) = (serde_json::to_vec(object)?, self.in_file);
        file.write_all_at(&text, offset as u64)?;
        self.in_file += text.len();
        Ok((text.len(), Body::File(offset)))
    }

    /// The next change, unless it came after the version `end`.
    pub fn next(&mut self, end: Option<u128>) -> Result<Option<Update>, Broken> {
        let due = |kept: &&Kept| kept.version.zip(end).is_none_or(|(own, end)| own <= end);
        let Some(kept) = self.changes.get(self.read.unwrap_or(0)).filter(due) else { return Ok(None) };
        let update = Update { object: self.object(kept).map_err(unusable)?, gone: kept.gone, at: kept.at };
        if let Some(read) = &mut self.read {
            *read += 1;
        } else if let Some(Kept { size, body: Body::Memory(_), .. }) = self.changes.pop_front() {
            self.in_memory -= size;
        }
        if self.changes.is_empty() {
            self.in_file = 0;
        }
        Ok(Some(update))
    }

    fn object(&self, kept: &Kept) -> io::Result<Arc<Json>> {
        match kept.body {
            Body::Memory(ref object) => Ok(Arc::clone(object)),
            Body::File(offset) => {
                let mut text = vec![0; kept.size];
                self.file.as_ref().ok_or(io::ErrorKind::NotFound)?.read_exact_at(&mut text, offset as u64)?;
                Ok(Arc::new(serde_json::from_slice(&text)?))
            }
        }
    }

    /// Goes back to where this was first called.
    pub fn rewind(&mut self) {
        self.read = Some(0);
    }
}

fn unusable(error: io::Error) -> Broken {
    Broken::Other(format!("cannot keep the watch's changes in {}: {error}", std::env::temp_dir().display()))
}
