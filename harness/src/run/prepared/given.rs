//! What a case gets from a `before-all`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::notes::{File, Given, Notes, PAUSE};
use crate::expr::Scope;
use crate::model::BEFORE_ALL_FAILED;
use crate::run::fault::Fault;
use crate::run::programs::Log;
use crate::run::secrets::Secrets;

/// A `before-all` that has passed.
#[derive(Clone)]
pub struct Prepared {
    notes: Notes,
    pub given: Arc<Given>,
}

/// Waits until its steps have ended.
pub async fn await_given(notes: Notes) -> Result<Prepared, Fault> {
    loop {
        let has_keeper = notes.has_keeper();
        match notes.read::<Given>(File::Given) {
            Some(Given { fault: Some(fault), .. }) => return Err(fault),
            Some(given) => return Ok(Prepared { notes, given: Arc::new(given) }),
            None if has_keeper => tokio::time::sleep(PAUSE).await,
            None => return Err(abandoned()),
        }
    }
}

fn abandoned() -> Fault {
    Fault::error("the process that ran it has gone").unjudged(BEFORE_ALL_FAILED)
}

impl Prepared {
    /// Gives an attempt the names, and takes note of its namespace.
    pub fn lend(&self, scope: &mut Scope, secrets: &Secrets, namespace: &str) -> Result<()> {
        self.given.names.iter().for_each(|(name, saved)| scope.restore(name, saved));
        secrets.add(&self.given.secrets);
        let path = self.notes.path(File::Namespaces);
        let file = std::fs::File::options().create(true).append(true).open(&path);
        let written = file.and_then(|mut file| file.write_all(format!("{namespace}\n").as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Waits until one of its programs has ended.
    pub async fn broken(&self) -> Fault {
        loop {
            match self.notes.read(File::Broken) {
                Some(fault) => return fault,
                None if self.notes.has_keeper() => tokio::time::sleep(PAUSE * 4).await,
                None => return abandoned(),
            }
        }
    }

    pub fn learned(&self) -> PathBuf {
        self.notes.learned(&self.given.namespace)
    }

    pub fn logs(&self) -> Vec<Log> {
        self.notes.read(File::Logs).unwrap_or_default()
    }
}
