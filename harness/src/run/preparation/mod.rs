//! `before-all` and `after-all`, from the side of the cases.
//!
//! The run that needs one starts its keeper, which plays `before-all`, waits until it is not used any more, and ends it.
//! That is a task of the run; or under nextest, where no test's process lasts, a helper process.
//!
//! Only the processes of one run of nextest share one. Nothing could show that the files, variables and images behind it
//! are still the same for a later run, so that waits, and then plays its own.

mod helper;
mod keeper;
mod notes;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures::FutureExt;
use futures::future::BoxFuture;
use indexmap::IndexMap;
use itertools::Itertools;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

pub use self::helper::prepare_for_others;
#[cfg(feature = "cli")]
pub use self::keeper::names;
pub use self::notes::forget_ended;
use self::notes::{File, Given, Notes};
use super::fixture::{Fault, Journal};
use super::programs::Log;
use super::restore;
use super::runner::Runner;
use crate::expr::Scope;
use crate::host::lock::{Lock, Mode};
use crate::host::{self, home};
use crate::model::BEFORE_ALL_FAILED;
use crate::plan::Planned;

const PAUSE: Duration = Duration::from_millis(50);

/// Those that a run uses, by their folders, each after those that it imports.
#[derive(Default)]
pub struct Preparations(Mutex<IndexMap<PathBuf, Use>>);

struct Use {
    lock: Lock,
    /// If it is a task of this run: with its name.
    keeper: Option<(String, JoinHandle<()>)>,
}

/// A `before-all` that has passed.
#[derive(Clone)]
pub struct Prepared {
    notes: Notes,
    pub given: Arc<Given>,
}

fn nextest_run() -> Option<String> {
    host::text_variable("NEXTEST_RUN_ID").or_else(|| host::text_variable("NEXTEST"))
}

fn tell_of_waiting(runner: &Runner, planned: &Planned) {
    runner.control.events.progress(format!("waiting until another run is done with the {}", planned.id));
}

/// Keeps other runs from those of these cases. All take them in one order, so that no two wait for each other.
pub async fn reserve(runner: &Runner, cases: Vec<&Planned>) -> Result<Vec<Lock>> {
    let mut all: BTreeMap<PathBuf, &Planned> = BTreeMap::new();
    for planned in cases.iter().flat_map(|it| &it.preparations).filter(|_| nextest_run().is_none()) {
        all.insert(Notes::of(&runner.cluster, planned)?.0, planned);
    }
    let mut locks: Vec<Lock> = Vec::new();
    for (dir, planned) in all {
        home::private_dir(&dir)?;
        let notes = Notes(dir);
        locks.push(match Lock::try_take(&notes.path(File::Reserved), Mode::Exclusive)? {
            Some(lock) => lock,
            None => {
                tell_of_waiting(runner, planned);
                notes.lock(File::Reserved, &runner.control.events).await?
            }
        });
    }
    Ok(locks)
}

/// Waits for each `before-all` of a case, and starts those that nobody has.
pub fn join_all<'a>(
    runner: &'a Arc<Runner>,
    planned: &'a Planned,
) -> BoxFuture<'a, Result<Vec<Prepared>, Fault>> {
    async move {
        let mut all: Vec<Prepared> = Vec::new();
        for preparation in &planned.preparations {
            let notes = Notes::of(&runner.cluster, preparation)?;
            let mut used = runner.preparations.0.lock().await;
            if !used.contains_key(&notes.0) {
                used.insert(notes.0.clone(), enter(runner, preparation, &notes).await?);
            }
            drop(used);
            all.push(await_given(notes).await?);
        }
        Ok(all)
    }
    .boxed()
}

async fn enter(runner: &Arc<Runner>, planned: &Arc<Planned>, notes: &Notes) -> Result<Use> {
    let texts: Vec<&str> = planned.case.files.iter().map(|file| file.text.as_str()).collect();
    let run = nextest_run().unwrap_or_else(|| runner.id.clone());
    let fingerprint =
        home::sha256(format!("{:?}", (texts, &planned.case.vars, run, &runner.kubectl().program)));
    home::private_dir(&notes.0)?;
    loop {
        let gate = notes.lock(File::Gate, &runner.control.events).await?;
        let has_keeper = notes.has_keeper();
        if has_keeper && notes.read::<String>(File::Fingerprint).as_ref() != Some(&fingerprint) {
            if !notes.path(File::Wanted).exists() {
                tell_of_waiting(runner, planned);
                notes.write(File::Wanted, &())?;
            }
        } else if let Some(lock) = Lock::try_take(&notes.path(File::Users), Mode::Shared)? {
            if has_keeper {
                return Ok(Use { lock, keeper: None });
            }
            notes
                .take::<String>(File::Trouble)
                .into_iter()
                .for_each(|text| runner.notice(format!("in an earlier run, {text}")));
            notes.clear();
            notes.write(File::Fingerprint, &fingerprint)?;
            runner.control.events.progress(format!("running the {}", planned.id));
            if runner.settings.is_one_of_many && runner.cluster.outlives_run {
                return helper::start(runner, planned, notes).await.map(|()| Use { lock, keeper: None });
            }
            let alive = notes.lock(File::Keeper, &runner.control.events).await?;
            let keeping =
                keeper::keep(Arc::clone(runner), Arc::clone(planned), notes.clone(), alive, Duration::ZERO);
            return Ok(Use { lock, keeper: Some((planned.id.clone(), tokio::spawn(keeping))) });
        }
        drop(gate);
        tokio::time::sleep(PAUSE).await;
    }
}

async fn await_given(notes: Notes) -> Result<Prepared, Fault> {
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
    pub fn lend(&self, scope: &mut Scope, journal: &Journal, namespace: &str) -> Result<()> {
        self.given.names.iter().for_each(|(name, saved)| scope.restore(name, saved));
        journal.secrets.adopt(&self.given.secrets);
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

    pub fn logs(&self) -> Vec<Log> {
        self.notes.read(File::Logs).unwrap_or_default()
    }
}

impl Preparations {
    /// Gives them up, and waits for the end of those that this run keeps. Returns what went wrong in that.
    pub async fn end(&self, runner: &Runner) -> Option<String> {
        let mut troubles: Vec<String> = Vec::new();
        while let Some((dir, Use { lock, keeper })) = self.pop().await {
            drop(lock);
            let (notes, Some((id, keeper))) = (Notes(dir), keeper) else { continue };
            runner.control.events.progress(format!("ending the {id}, once no other run uses it"));
            troubles.extend(keeper.await.err().map(|panic| format!("kubelore itself failed: {panic}")));
            troubles.extend(notes.take::<String>(File::Trouble));
        }
        (!troubles.is_empty()).then(|| troubles.iter().join("\n"))
    }

    async fn pop(&self) -> Option<(PathBuf, Use)> {
        self.0.lock().await.pop()
    }
}

/// Undoes what those of killed or kept runs made.
pub async fn sweep(runner: &Runner) -> Result<()> {
    for notes in home::children(&Notes::root(&runner.cluster)?).into_iter().map(Notes) {
        let is_left = || notes.path(File::Changes).exists() && !notes.has_keeper();
        if is_left() {
            let _gate = notes.lock(File::Gate, &runner.control.events).await?;
            if is_left() {
                runner.control.events.progress("removing what the `before-all` of an earlier run made");
                // Only the cases of that `before-all` need it gone.
                if let Err(error) = restore::undo_noted(runner, &notes.path(File::Changes)).await {
                    runner.notice(format!("{error:#}"));
                }
            }
        }
    }
    Ok(())
}
