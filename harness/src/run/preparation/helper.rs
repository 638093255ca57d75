//! A keeper in a process of its own, which outlasts the test that started it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::keeper;
use crate::cluster::LINGER;
use crate::host::helper::Job;
use crate::model::{BEFORE_ALL_FAILED, EventSink};
use crate::plan::{self, Planned};
use crate::run::fault::Fault;
use crate::run::prepared::{File, Notes, PAUSE};
use crate::run::runner::Runner;
use crate::run::{Control, Settings, entry, tidy};

/// All else comes from the variables that the helper inherits.
#[derive(Serialize, Deserialize)]
struct Order {
    notes: Notes,
    /// Selects a case that has this `before-all`, and with it the cluster.
    target: String,
    file: PathBuf,
    sets: Vec<(String, String)>,
    cluster: String,
    version: Option<String>,
}

/// Returns once the helper is the keeper.
pub async fn start(runner: &Runner, planned: &Planned, notes: &Notes) -> Result<()> {
    let cluster = &runner.cluster;
    let order = Order {
        notes: notes.clone(),
        target: planned.target.clone(),
        file: planned.case.path(),
        sets: planned.sets.clone(),
        cluster: cluster.name().to_owned(),
        version: (!cluster.is_users()).then(|| cluster.version.to_string()),
    };
    notes.write(File::Order, &order)?;
    let mut helper = Job::Prepare(notes.path(File::Order)).detach()?;
    while !notes.has_keeper() && helper.try_wait()?.is_none() {
        tokio::time::sleep(PAUSE).await;
    }
    Ok(())
}

/// Runs in the helper.
pub async fn prepare_for_others(order: &Path, settings: Settings) -> Result<()> {
    let order: Order = serde_json::from_slice(&std::fs::read(order)?)?;
    let (notes, control) =
        (order.notes.clone(), Control::new(EventSink::new(drop), &CancellationToken::new()));
    let alive = notes.lock(File::Keeper, &control.events).await?;
    let (runner, planned) = match open(order, settings, control).await {
        Ok(opened) => opened,
        Err(error) => return notes.fail(Fault::from(error).unjudged(BEFORE_ALL_FAILED)),
    };
    keeper::keep(Arc::clone(&runner), planned, notes, alive, LINGER).await;
    runner.preparations.end(&runner.control.events).await;
    let ended = tidy::end_run(&runner).await;
    runner.cluster.release().await.and(ended)
}

async fn open(order: Order, mut settings: Settings, control: Control) -> Result<(Arc<Runner>, Arc<Planned>)> {
    let selection = plan::select(&[order.target], &plan::Filter::default(), &order.sets)
        .map_err(|all| anyhow!(all.iter().join("\n")))?;
    let mut all = selection.cases.iter().flat_map(|case| &case.preparations);
    let planned = all.find(|it| it.case.path() == order.file).context("its file has changed")?;
    settings.version = order.version.map(|text| text.parse()).transpose()?;
    let runner = entry::join(&selection, settings, control).await?;
    ensure!(runner.cluster.name() == order.cluster, "two clusters fit, and it met the other");
    Ok((Arc::new(runner), Arc::clone(planned)))
}
