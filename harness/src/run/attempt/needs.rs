//! Whether a cluster has what a case needs.

use anyhow::{Context, Result, bail};

use crate::observe::refusal;
use crate::run::runner::Runner;
use crate::run::{features, health, verb};
use crate::spec::Case;

/// Why the case cannot run on this cluster.
pub fn lack(runner: &Runner, case: &Case) -> Option<String> {
    if !case.preparations.is_empty() && !runner.may_prepare() {
        return Some(
            "it has a `before-all`, and this is an existing cluster: give --allow-cluster-wide".into(),
        );
    }
    let mut steps = case.preparations.iter().chain([case]).flat_map(Case::all_steps);
    let of_steps = steps.find_map(|step| verb::lack(&step.action, &runner.cluster));
    let alone = || runner.cluster.alone.lack().filter(|_| case.needs.alone);
    of_steps.or_else(alone).or_else(|| too_few(case, runner.workers()?))
}

/// Why it cannot, by the first of its features that the cluster lacks.
pub async fn missing_feature(runner: &Runner, case: &Case) -> Result<Option<String>> {
    for feature in &case.needs.features {
        if let lack @ Some(_) = features::lacks(runner, *feature).await? {
            return Ok(lack);
        }
    }
    Ok(None)
}

pub fn too_few(case: &Case, workers: usize) -> Option<String> {
    let needed = case.needs.workers;
    (workers < needed).then(|| format!("it needs {needed} schedulable nodes, and this cluster has {workers}"))
}

pub async fn workers(runner: &Runner, are_needed: bool) -> Result<Vec<String>> {
    let workers = match health::workers(&runner.api).await {
        // A user who may not list nodes can still run the cases that do not ask about them.
        Err(error) if refusal(&error) == Some(403) && !are_needed => Vec::new(),
        listed => listed.context("cannot list the nodes")?,
    };
    let made = runner.workers().unwrap_or(0);
    if workers.len() < made {
        let few = format!("only {} of its {made} workers take pods", workers.len());
        bail!("the cluster is not healthy: {}", runner.breakdown().await.unwrap_or(few));
    }
    Ok(workers)
}
