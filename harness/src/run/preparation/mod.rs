//! `before-all` and `after-all`, from the side of the cases.
//!
//! The run that needs one starts its keeper, which plays `before-all`, waits until it is not used any more, and ends it.
//! That is a task of the run; or under nextest, where no test's process lasts, a helper process.
//!
//! Only the processes of one run of nextest share one. Nothing could show that the files, variables and images behind it
//! are still the same for a later run, so that waits, and then plays its own.

mod helper;
mod keeper;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::FutureExt;
use futures::future::BoxFuture;

pub use self::helper::prepare_for_others;
#[cfg(feature = "cli")]
pub use self::keeper::names;
use super::fault::Fault;
use super::prepared::{File, Notes, PAUSE, Prepared, Use, await_given};
use super::runner::Runner;
use crate::host::lock::{Lock, Mode};
use crate::host::{self, home};
use crate::plan::Planned;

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
    let mut locks = Vec::new();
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
        let mut all = Vec::new();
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
            if let Some(text) = notes.take::<String>(File::Trouble) {
                runner.notice(format!("in an earlier run, {text}"));
            }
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
