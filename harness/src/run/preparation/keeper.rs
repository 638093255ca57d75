//! The life of one `before-all`: its steps, the wait for its users, `after-all`, and the removal of what it made.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures::FutureExt;
use futures::future::join_all;
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value as Json;

use crate::expr::Scope;
use crate::host::lock::{Lock, Mode, Wait};
use crate::model::{BEFORE_ALL_FAILED, EventSink};
use crate::plan::Planned;
use crate::run::attempt::{self, Followers, Teardown};
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, Journal, Surroundings};
use crate::run::namespace;
use crate::run::permit::Permit;
use crate::run::prepared::{File, Given, Notes, PAUSE};
use crate::run::programs::Log;
use crate::run::restore::{Identity, Note};
use crate::run::runner::Runner;
use crate::run::tidy::{self, GRACE};
use crate::run::verb::Steps;

/// `alive` is the keeper's lock. After its last user it waits for the next for `linger`.
pub async fn keep(runner: Arc<Runner>, planned: Arc<Planned>, notes: Notes, alive: Lock, linger: Duration) {
    let journal = Journal::new(&planned, 1, EventSink::new(drop));
    let (mut teardown, cancel) = (Teardown::default(), &runner.control.cancel);
    let opened = cancel.run_until_cancelled(open(&runner, &planned, &journal, &notes, &mut teardown)).await;
    let (sole, troubles) = match attempt::unless_interrupted(opened) {
        Ok((fixture, scope, note, turn)) => {
            let mut steps = Steps::new(&fixture, scope);
            let played = attempt::judge(&mut steps).await;
            drop(turn);
            let told = tell(&notes, &steps, played).await;
            let sole = tokio::select! {
                sole = await_idle(&runner, &notes, linger), if told.is_ok() => sole,
                never = pass_on(&fixture, &notes), if told.is_ok() => never,
                else => None,
            };
            let untold = told.err().map(|error| format!("{error:#}"));
            (sole, untold.into_iter().chain(end(&mut steps, &notes, &note).await).collect())
        }
        Err(fault) => {
            notes.fail(failed(fault, &journal)).ok();
            (await_idle(&runner, &notes, linger).await, Vec::new())
        }
    };
    teardown.clear(&runner, Followers::None).await;
    if !troubles.is_empty() && !cancel.is_cancelled() {
        notes.write(File::Trouble, &troubles.join("\n")).ok();
    }
    // In this order, nobody joins a keeper that has ended.
    drop((alive, sole));
}

/// The right to play the steps: beside no `alone` case, and no other `before-all`, which may install the same things.
type Turn = (Lock, Permit);

async fn take_turn(runner: &Runner, planned: &Planned) -> Result<Turn> {
    let wait = Wait { who: &planned.id, what: "its turn", events: &runner.control.events };
    let lock = Lock::take(&runner.cluster.state_dir().join("before-all.lock"), &wait).await?;
    Ok((lock, Permit::take(runner, &planned.id, &planned.case.needs).await?))
}

async fn open<'a>(
    runner: &'a Arc<Runner>,
    planned: &'a Planned,
    journal: &Arc<Journal>,
    notes: &Notes,
    teardown: &mut Teardown,
) -> Result<(Fixture<'a>, Scope, Arc<Note>, Turn), Fault> {
    let prepared = super::join_all(runner, planned).await?;
    let turn = take_turn(runner, planned).await?;
    tidy::undo_noted(runner, &notes.path(File::Changes)).await?;
    let note = tidy::own_note(runner, notes.path(File::Changes)).await?;
    let workers = attempt::workers(runner, planned.case.asks_for_workers()).await?;
    let namespace = teardown.create_namespace(runner, &planned.case.name).await?;
    let identity = Some(Arc::new(Identity::new(runner.access(), Arc::clone(&note), &namespace).await?));
    let surroundings = Surroundings { namespace, identity, workers, prepared };
    let (fixture, scope) = Fixture::open(runner, planned, journal, surroundings).await?;
    Ok((fixture, scope, note, turn))
}

/// As its cases report it.
fn failed(fault: Fault, journal: &Journal) -> Fault {
    let fault =
        if fault.reason.starts_with(BEFORE_ALL_FAILED) { fault } else { fault.unjudged(BEFORE_ALL_FAILED) };
    hidden(fault, journal)
}

fn hidden(fault: Fault, journal: &Journal) -> Fault {
    let report = journal.conclude(Some(fault.clone()));
    let (reason, failure) = (report.reason.unwrap_or_default(), report.failure.unwrap_or_default());
    Fault { reason, failure: Box::new(failure), ..fault }
}

async fn tell(notes: &Notes, steps: &Steps<'_>, played: Result<(), Fault>) -> Result<()> {
    let fixture @ Fixture { journal, namespace, .. } = steps.fixture;
    fixture.runner.control.cancel.run_until_cancelled(fixture.learn_secrets()).await;
    let names = played.and_then(|()| names(steps));
    let (namespace, secrets) = (namespace.clone(), journal.secrets.known());
    let fault = names.as_ref().err().map(|fault| failed(fault.clone(), journal));
    notes.write(File::Given, &Given { namespace, secrets, fault, names: names.unwrap_or_default() })
}

/// Those that its steps have bound, for another process.
pub fn names(steps: &Steps) -> Result<IndexMap<String, Json>, Fault> {
    let bound = steps.fixture.planned.case.exports().into_iter();
    let scope = &steps.variables.scope;
    let saved = bound.filter(|(name, _)| scope.value(&name.value).is_some()).map(|(name, _)| {
        let unfit = || {
            Fault::error("later steps can read only JSON values, times and durations: keep this one as text")
                .at(&name.place)
        };
        Ok((name.value.clone(), scope.saved(&name.value).ok_or_else(unfit)?))
    });
    saved.collect()
}

/// Tells the cases what the programs print, and that one has ended.
async fn pass_on(fixture: &Fixture<'_>, notes: &Notes) -> Option<Lock> {
    let (backgrounds, mut ended) = (&fixture.programs.backgrounds, fixture.broken().boxed().fuse());
    loop {
        let fault = tokio::time::timeout(PAUSE * 4, &mut ended).await.ok();
        fixture.pass_secrets_on(&notes.learned(&fixture.namespace));
        if backgrounds.has_news() {
            let logs: Vec<Log> = backgrounds.logs().into_iter().map(|(_, log)| log).collect();
            notes.write(File::Logs, &logs).ok();
        }
        fault.map(|fault| notes.write(File::Broken, &hidden(fault, &fixture.journal)));
    }
}

/// Returns the lock that keeps new users out, unless the run is cancelled.
async fn await_idle(runner: &Runner, notes: &Notes, linger: Duration) -> Option<Lock> {
    let idle = async {
        let (mut since, mut seen) = (Instant::now(), None);
        loop {
            let gate = notes.lock(File::Gate, &runner.control.events).await.ok()?;
            let sole = Lock::try_take(&notes.path(File::Users), Mode::Exclusive).ok()?;
            // A short case may come and go between two looks.
            let cases = notes.path(File::Namespaces).metadata().ok().map(|it| it.len());
            if std::mem::replace(&mut seen, cases) != cases || sole.is_none() {
                since = Instant::now();
            }
            if sole.is_some() && (since.elapsed() >= linger || notes.path(File::Wanted).exists()) {
                return sole;
            }
            drop((sole, gate));
            tokio::time::sleep(PAUSE).await;
        }
    };
    runner.control.cancel.run_until_cancelled(idle).await.flatten()
}

/// Returns what went wrong.
async fn end(steps: &mut Steps<'_>, notes: &Notes, note: &Note) -> Vec<String> {
    let Fixture { runner, planned, journal, programs, .. } = steps.fixture;
    let is_removed = runner.cluster_lasts && !runner.settings.keep;
    let ready = async {
        if is_removed {
            // The cases' objects may have finalizers, which only what `before-all` started will take off.
            let namespaces = std::fs::read_to_string(notes.path(File::Namespaces)).unwrap_or_default();
            let waits =
                namespaces.lines().unique().map(|it| namespace::await_gone_if_deleted(&runner.api, it));
            join_all(waits.collect::<Vec<_>>()).await;
            // What fails here is tried again, and named, at the end of the run.
            tidy::undo_cases(runner).await.ok();
        }
        take_turn(runner, planned).await
    };
    let _turn = runner.control.cancel.run_until_cancelled(ready).await;
    let cleaned = attempt::clean_up(steps).await.err().map(|fault| hidden(fault, journal));
    let mut troubles = Vec::from_iter(cleaned.map(|Fault { reason, failure, .. }| {
        let place = failure.source.map(|source| format!("{source}: ")).unwrap_or_default();
        [place + &reason].into_iter().chain(failure.details.into_iter().skip(1)).join("\n")
    }));
    if is_removed {
        let undo = async {
            // Its programs may have finalizers to take off. Until they have stopped, they may also write again.
            note.undo(runner.access()).await?;
            programs.backgrounds.stop().await;
            tidy::undo_noted(runner, &notes.path(File::Changes)).await
        };
        let undone = runner.control.finish_within(GRACE, undo).await;
        troubles.extend(undone.and_then(Result::err).map(|error| format!("{error:#}")));
    } else if runner.cluster.is_users() {
        // What is kept in the user's cluster is theirs to delete.
        note.remove().ok();
    }
    programs.backgrounds.stop().await;
    troubles
}
