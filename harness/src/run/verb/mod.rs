//! Plays steps. Each verb has a file here, and an arm in each `match`.

mod call;
mod command;
mod consistently;
mod delete;
mod disk;
mod eventually;
mod expect;
mod group;
mod image;
mod lookbacks;
mod matching;
mod merge;
mod node;
mod sleep;
mod steps;
mod together;
mod upgrade;
mod values;

use std::time::Duration;

use serde_json::Value as Json;
use tokio::time::Instant;

pub use self::steps::Steps;
use super::fault::Fault;
use super::fixture::Fixture;
use crate::cluster::Cluster;
use crate::expr::Value;
use crate::object::word;
use crate::observe::{NotServed, Resource};
use crate::spec::verb::image::Image;
use crate::spec::{Action, Step};

/// Between the tries of an `until` or a `while`.
const PAUSE: Duration = Duration::from_millis(300);

/// What a step's result has beside `started` and `ended`.
#[derive(Default)]
struct Fields {
    values: Vec<(String, Value)>,
    /// It is the output of a command that failed, and nothing asks whether it did.
    is_void: bool,
    /// The doubts of the values.
    carried: Vec<crate::expr::Carried>,
}

impl Fields {
    fn of<'a>(values: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self {
            values: values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            ..Self::default()
        }
    }
}

async fn play(step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    match &step.action {
        Action::Kubectl(verb) | Action::Command(verb) | Action::Script(verb) => {
            command::play(verb, step, steps).await
        }
        Action::Match(verb) | Action::NoMatch(verb) => matching::play(verb, step, steps).await,
        Action::Merge(verb) => merge::play(verb, step, steps).await,
        Action::Call(verb) => call::play(verb, step, steps).await,
        Action::Expect(verb) => expect::play(verb, step, steps).await,
        Action::Eventually(verb) => eventually::play(verb, step, steps).await,
        Action::Consistently(verb) => consistently::play(verb, step, steps).await,
        Action::Let(_) | Action::Record(_) | Action::Measure(_) => values::play(step, steps).await,
        Action::Image(verb) => image::play(verb, step, steps).await,
        Action::Disk(verb) => disk::play(verb, step, steps).await,
        Action::Node(verb) => node::play(verb, step, steps).await,
        Action::Upgrade(verb) => upgrade::play(verb, step, steps).await,
        Action::Group(verb) => group::play(verb, step, steps).await,
        Action::Sleep(verb) => sleep::play(verb, step, steps).await,
        Action::Delete(verb) => delete::play(verb, step, steps).await,
        Action::Together(verb) => together::play(verb, step, steps).await,
    }
}

/// Why a cluster cannot run the step.
pub fn lack(action: &Action, cluster: &Cluster) -> Option<String> {
    match action {
        Action::Image(verb) => cluster
            .registry
            .lack()
            .or(cluster.own_images.lack().filter(|_| matches!(**verb, Image::Push { .. }))),
        Action::Upgrade(_) => cluster.upgrader.lack(),
        Action::Disk(_) => cluster.disks.lack(),
        Action::Node(_) => cluster.freezer.lack(),
        Action::Kubectl(_)
        | Action::Command(_)
        | Action::Script(_)
        | Action::Merge(_)
        | Action::Match(_)
        | Action::NoMatch(_)
        | Action::Call(_)
        | Action::Expect(_)
        | Action::Eventually(_)
        | Action::Consistently(_)
        | Action::Let(_)
        | Action::Record(_)
        | Action::Measure(_)
        | Action::Group(_)
        | Action::Delete(_)
        | Action::Together(_)
        | Action::Sleep(_) => None,
    }
}

fn within(step: &Step) -> Duration {
    step.within.unwrap_or_else(|| step.action.patience())
}

fn late(limit: Duration) -> String {
    format!("did not end in {}", humantime::format_duration(limit))
}

/// Ends the label of a claim whose time is up.
fn still_after(limit: Duration) -> String {
    format!(", still after {}", humantime::format_duration(limit))
}

/// For work of kubelore's own, which says nothing of Kubernetes when it takes too long.
async fn in_time<T>(step: &Step, work: impl Future<Output = anyhow::Result<T>>) -> Result<T, Fault> {
    Ok(tokio::time::timeout(within(step), work).await.map_err(|_| Fault::error(late(within(step))))??)
}

/// That of a manifest. Until `deadline`, it waits for a type that a controller is still to install.
async fn resource(manifest: &Json, fixture: &Fixture<'_>, deadline: Instant) -> anyhow::Result<Resource> {
    let kind = word(&manifest["kind"]);
    let name = match word(&manifest["apiVersion"]).rsplit_once('/') {
        Some((group, version)) => format!("{kind}.{version}.{group}"),
        None => manifest["apiVersion"]
            .as_str()
            .map_or_else(|| kind.to_owned(), |version| format!("{kind}.{version}.")),
    };
    loop {
        match fixture.runner.catalog.resolve(&name).await {
            Err(error) if error.is::<NotServed>() && Instant::now() < deadline => {
                tokio::time::sleep(PAUSE).await
            }
            resolved => return resolved,
        }
    }
}
