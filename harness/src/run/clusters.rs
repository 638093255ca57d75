//! One version: each cluster that its cases need, in turn, and on each the cases with each kubectl.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use tokio::task::JoinHandle;

use super::entry::{self, request};
use super::schedule::{self, Results};
use super::{Control, Settings, preparation, tidy};
use crate::cluster::{self, Client, Cluster, DEFAULT_VERSION, Request, Unserved};
use crate::model::{ClusterInfo, Event, EventSink, INTERRUPTED, Run, Skip, VersionRequest};
use crate::plan::{Group, Planned, Selection};

/// The first cluster of a version, on its way.
pub struct Early(JoinHandle<Result<Cluster>>);

impl Early {
    pub fn start(selection: &Selection, settings: &Settings, control: &Control) -> Option<Self> {
        let applies = |planned: &Planned| settings.outside(planned, settings.version).is_none();
        let group = settings.groups(selection).into_iter().find(|it| selection.cases_of(it).any(applies))?;
        let (request, Control { events, cancel, .. }) =
            (request(selection, settings, &group, settings.version), control.clone());
        let notices = EventSink::new(move |event| {
            if let Event::Notice(_) = event {
                events.send(event);
            }
        });
        Some(Self(tokio::spawn(async move { cluster::acquire(&request, &notices, &cancel).await })))
    }
}

/// A run in which nothing has happened yet.
pub fn blank(
    selection: &Selection,
    settings: &Settings,
    version: Option<VersionRequest>,
    client: Option<&Client>,
) -> Run {
    let cluster = ClusterInfo {
        provider: settings.cluster.provider(),
        version: version.map(|version| version.to_string()).unwrap_or_default(),
        kubectl: client.and_then(|client| client.version).map(|version| version.to_string()),
        kubectl_chosen: client.is_some(),
        feature_gates: settings.cluster.gates(),
        ..ClusterInfo::default()
    };
    let started = Some(chrono::Utc::now().format("%FT%TZ").to_string());
    Run { cluster, started, shard: selection.shard.clone(), scenarios: selection.infos(), ..Run::default() }
}

/// A run under way.
struct Open<'a> {
    client: Option<&'a Client>,
    run: Run,
    results: Results<'a>,
    has_warned: bool,
}

struct Clusters<'a, F> {
    selection: &'a Selection,
    settings: &'a Settings,
    control: &'a Control,
    runs: Vec<Open<'a>>,
    early: Option<Early>,
    /// Called when the first cluster is up.
    ready: Option<F>,
    /// Of a cluster that has run, so that the others get the same.
    version: Option<VersionRequest>,
    /// Up to when the time has been counted for a run.
    counted: Instant,
}

/// Returns a run for each of `clients`.
pub async fn run(
    selection: &Selection,
    settings: &Settings,
    clients: &[Option<Client>],
    control: &Control,
    early: Option<Early>,
    ready: impl FnOnce(),
) -> Vec<Run> {
    let named = match selection.shard {
        // It may start no cluster, and must still name the version of the other shards.
        Some(_) => settings.expected_version().await,
        None => settings.version.or(settings.cluster.makes_clusters().then_some(DEFAULT_VERSION)),
    };
    let open = clients.iter().map(Option::as_ref).map(|client| {
        let results = Results::new(selection, &control.events);
        Open { client, run: blank(selection, settings, named, client), results, has_warned: false }
    });
    let runs: Vec<Open> = open.collect();
    let attempts = selection.cases.len() * settings.repeat() as usize * runs.len();
    control.events.send(Event::RunStarted { run: runs[0].run.clone(), attempts });

    let (ready, version, counted) = (Some(ready), settings.version, Instant::now());
    let mut clusters = Clusters { selection, settings, control, runs, early, ready, version, counted };
    let mut error = None;
    for group in settings.groups(selection) {
        if let Err(fault) = clusters.group(&group).await {
            error = Some(format!("{fault:#}"));
            break;
        }
    }
    let interrupted = control.cancel.is_cancelled();
    let error = error.filter(|error| !(interrupted && error == INTERRUPTED));
    clusters.runs[0].run.seconds += clusters.counted.elapsed().as_secs_f64();
    let ended = clusters.runs.into_iter().map(|Open { run, results, .. }| {
        let run = Run { error: error.clone().or(run.error), interrupted, cases: results.into_cases(), ..run };
        control.events.send(Event::RunEnded(Box::new(run.clone())));
        run
    });
    ended.collect()
}

impl<F: FnOnce()> Clusters<'_, F> {
    /// An error is one that the other groups would meet too.
    async fn group(&mut self, group: &Group) -> Result<()> {
        let Self { selection, settings, control, .. } = *self;
        if self.version.is_none() && !group.is_default() {
            self.version = settings.expected_version().await;
            let named = self.version.map(|version| version.to_string()).unwrap_or_default();
            self.runs.iter_mut().for_each(|open| open.run.cluster.version.clone_from(&named));
        }
        let version = self.version;
        self.runs.iter_mut().for_each(|open| open.results.skip_outside(group, settings, version));
        let kubectl = self.runs[0].client.map(|client| client.program.clone());
        let version = version.filter(|_| settings.cluster.node_image.is_none()).or(settings.version);
        let request = Request { kubectl, ..request(selection, settings, group, version) };
        // More than once only for an upgrade with each kubectl, or if a case spoils its cluster.
        while self.runs.iter().any(|open| open.results.owes(group)) {
            let acquired = match self.early.take() {
                Some(early) => early.0.await.unwrap_or_else(|panic| Err(panic.into())),
                None if control.cancel.is_cancelled() => break,
                None => cluster::acquire(&request, &control.events, &control.cancel).await,
            };
            let cluster = match acquired {
                Ok(cluster) => Arc::new(cluster),
                Err(error) => return self.unserved(group, error),
            };
            if let Some(ready) = self.ready.take().filter(|_| !control.cancel.is_cancelled()) {
                ready();
            }
            let played = self.play(&cluster, group).await;
            cluster.release().await.and(played)?;
        }
        Ok(())
    }

    fn unserved(&mut self, group: &Group, error: anyhow::Error) -> Result<()> {
        let Some(unserved) = error.downcast_ref::<Unserved>() else { return Err(error) };
        let is_refused = matches!(unserved, Unserved::Refused(_));
        self.runs.iter_mut().for_each(|open| open.run.refused |= is_refused);
        if is_refused && group.settings.is_empty() {
            return Err(error);
        }
        let (skip, why) = ((!is_refused).then_some(Skip::Cluster), Some(unserved.to_string()));
        self.runs.iter_mut().for_each(|open| open.results.give_up(group, skip, |_| why.clone()));
        Ok(())
    }

    /// Returns early if the cluster cannot serve the next kubectl.
    async fn play(&mut self, cluster: &Arc<Cluster>, group: &Group) -> Result<()> {
        let Self { settings, control, .. } = *self;
        self.version = Some(cluster.version.into());
        let last = self.runs.len() - 1;
        for (index, open) in self.runs.iter_mut().enumerate().filter(|(_, open)| open.results.owes(group)) {
            let client = open.client.unwrap_or(&cluster.kubectl);
            let (kubectl, own) = (client.version.map(|version| version.to_string()), &mut open.run.cluster);
            let (feature_gates, kubectl_chosen) = (settings.cluster.gates(), own.kubectl_chosen);
            *own = ClusterInfo { kubectl, kubectl_chosen, feature_gates, ..cluster.info.clone() };
            if let Some(warning) = client.skew(cluster.version.into()).filter(|_| !open.has_warned) {
                open.has_warned = true;
                control.events.notice(warning);
            }

            let is_followed = index < last && !group.upgrades;
            let chosen = open.client.cloned();
            let opening =
                entry::open(Arc::clone(cluster), chosen, is_followed, settings.clone(), control.clone());
            let Some(runner) = control.cancel.run_until_cancelled(opening).await else { break };
            let runner = Arc::new(runner?);
            control.events.send(Event::ClusterReady {
                cluster: own.clone(),
                settings: Box::new(group.settings.clone()),
                attempts: group.attempts.len(),
                kubeconfig: cluster.kubeconfig.clone(),
                kubectl: client.program.clone(),
            });
            let reserving = preparation::reserve(&runner, self.selection.cases_of(group).collect());
            let _reserved = control.cancel.run_until_cancelled(reserving).await.transpose()?;
            schedule::play(&runner, group, &mut open.results).await;
            open.run.error = runner.preparations.end(&runner.control.events).await.or(open.run.error.take());
            tidy::end_run(&runner).await?;
            open.run.seconds += std::mem::replace(&mut self.counted, Instant::now()).elapsed().as_secs_f64();
            if !is_followed || !runner.is_open() {
                break;
            }
        }
        Ok(())
    }
}
