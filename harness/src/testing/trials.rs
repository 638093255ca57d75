//! Cases as libtest trials.
//!
//! The run schedules the cases, as it does for `kubelore run`; a trial only waits for its case's result.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use parking_lot::{Condvar, Mutex};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::environment::{self, Environment};
use crate::launch::catch_signals;
use crate::model::{CaseReport, ClusterInfo, Doubt, Event, EventSink, Exit, Outcome, Problem, Report};
use crate::plan::Selection;
use crate::report::{self, fail};
use crate::run::{self, Control};
use crate::spec;

pub fn run(folders: &[PathBuf], runtime: &Runtime, cancel: &CancellationToken) -> Result<Exit, Vec<Problem>> {
    let arguments = Arguments::from_args();
    if folders.is_empty() {
        return Err(vec![Problem::new("the suite has no scenarios").help("add `.folder(PATH)`".to_owned())]);
    }
    let environment = Environment::read()?;
    let scenarios = environment.filter.narrow(spec::find_paths(folders)?)?;
    let mut selection = Selection::of(scenarios, &environment.settings.vars)?;
    // Before the filters, which differ between the processes of nextest.
    environment.sharding.narrow(&mut selection, report::durations)?;
    let version = runtime.block_on(environment.settings.expected_version());
    let Environment { mut settings, outputs, .. } = environment;
    let gated = version.filter(|_| !settings.ignore_versions);
    settings.ignore_versions |= arguments.ignored || arguments.include_ignored;
    settings.jobs = settings.jobs.or(arguments.test_threads.and_then(|threads| threads.try_into().ok()));

    let results = Arc::new(Results::default());
    let (mut trials, mut running) = (Vec::new(), false);
    selection.cases.retain(|planned| {
        let (id, results, repeat) = (planned.id.clone(), Arc::clone(&results), settings.repeat());
        let trial = Trial::ignorable_test(&planned.id, move || results.of(&id, repeat));
        let trial = trial.with_ignored_flag(gated.is_some_and(|version| planned.outside(version).is_some()));
        let chosen = !arguments.is_filtered_out(&trial);
        running |= chosen && !arguments.is_ignored(&trial);
        trials.push(trial);
        chosen
    });
    // A shard without cases still owes its report.
    if arguments.list || arguments.bench || (selection.cases.is_empty() && selection.shard.is_none()) {
        // No trial runs, so none can fail.
        let _ = libtest_mimic::run(&arguments, trials);
        return Ok(Exit::Success);
    }
    if running {
        selection.check_filled()?;
        runtime.block_on(settings.check_hops(&selection))?;
    } else {
        // With the version known, the run skips every case without a cluster, and still reports.
        settings.version = gated;
    }
    let outputs = outputs.prepare()?;
    if let Err(error) = catch_signals(runtime, cancel) {
        return Ok(fail(Exit::Environment, &error.into()));
    }
    let inbox = Arc::clone(&results);
    let control = Control::new(EventSink::new(move |event| inbox.take(event)), cancel);
    let listing = std::thread::spawn(move || drop(libtest_mimic::run(&arguments, trials)));
    let run = {
        let _ended = Ended(&results);
        runtime.block_on(run::once(&selection, &settings, &control))
    };
    // It prints, so a reader that has stopped must not keep an interrupted run from writing its reports.
    let (listed, patience) = (runtime.spawn_blocking(|| listing.join()), Duration::from_secs(1));
    runtime.block_on(control.finish_within(patience, listed));
    if let Some(error) = &run.error {
        fail(Exit::Environment, &anyhow::anyhow!("{error}"));
    }
    Ok(outputs.finish(&Report::new(vec![run])))
}

#[derive(Default)]
struct Results {
    inbox: Mutex<Inbox>,
    news: Condvar,
}

#[derive(Default)]
struct Inbox {
    cluster: ClusterInfo,
    attempts: HashMap<String, Vec<CaseReport>>,
    warned: Vec<Doubt>,
    /// Why no more will come.
    over: Option<String>,
}

/// Lets the trials go, even if the run panics.
struct Ended<'a>(&'a Results);

impl Drop for Ended<'_> {
    fn drop(&mut self) {
        self.0.update(|inbox| _ = inbox.over.get_or_insert_with(|| "the run was interrupted".into()));
    }
}

impl Results {
    fn update(&self, change: impl FnOnce(&mut Inbox)) {
        change(&mut self.inbox.lock());
        self.news.notify_all();
    }

    fn take(&self, event: Event) {
        match event {
            Event::ClusterReady { cluster, .. } => self.update(|inbox| inbox.cluster = cluster),
            Event::CaseEnded(mut case) => {
                let again = environment::again(&case.id);
                case.failure.iter_mut().for_each(|failure| failure.again.clone_from(&again));
                self.update(|inbox| {
                    report::warn(case.warning_doubts(), &mut inbox.warned);
                    inbox.attempts.entry(case.id.clone()).or_default().push(*case);
                });
            }
            Event::RunEnded(run) => {
                let why = run.error.and_then(|error| Some(report::plain(error.lines().next()?).to_string()));
                self.update(|inbox| inbox.over = why);
            }
            other => environment::tell(&other),
        }
    }

    fn of(&self, id: &str, repeat: u32) -> Result<Completion, Failed> {
        let complete =
            |inbox: &Inbox| inbox.attempts.get(id).is_some_and(|ended| ended.len() >= repeat as usize);
        let mut inbox = self.inbox.lock();
        self.news.wait_while(&mut inbox, |inbox| !complete(inbox) && inbox.over.is_none());
        let attempts = inbox.attempts.get(id).map_or(&[][..], Vec::as_slice);
        let with = |outcomes: &[Outcome]| attempts.iter().find(|case| outcomes.contains(&case.outcome));
        match (with(&[Outcome::Failed, Outcome::Error]), with(&[Outcome::Skipped])) {
            (Some(case), _) => Err(report::failure(case, &inbox.cluster, console::colors_enabled()).into()),
            _ if !complete(&inbox) => {
                Err(format!("not run: {}", inbox.over.as_deref().unwrap_or_default()).into())
            }
            (_, Some(case)) => Ok(Completion::ignored_with(case.reason.as_deref().unwrap_or_default())),
            _ => Ok(Completion::Completed),
        }
    }
}
