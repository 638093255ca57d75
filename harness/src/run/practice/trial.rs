//! The test of an exercise: it fails at first, passes after its solution, and fails after a cheat.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::StreamExt;

use super::{Parts, State, Verdict};
use crate::cluster::Request;
use crate::host::process::Exec;
use crate::model::{CaseReport, ClusterInfo, Outcome};
use crate::object::kinds;
use crate::plan::Planned;
use crate::run::runner::Runner;
use crate::run::{Control, Settings, attempt, entry, namespace, tidy};

/// How an exercise did in its test.
pub enum Tried {
    Passed(Duration),
    Skipped(String),
    /// With the part that went otherwise.
    Failed(&'static str, Box<CaseReport>),
}

/// Tries them side by side, and tells of each as it ends. Those that declare settings take turns, on clusters of their own.
pub async fn try_out(
    all: &[Parts],
    settings: &Settings,
    control: &Control,
    mut tell: impl FnMut(&Parts, &ClusterInfo, Tried),
) -> Result<()> {
    for group in all.chunk_by(|a, b| a.steps.case.cluster == b.steps.case.cluster) {
        let (options, declared) = (settings.cluster.clone(), group[0].steps.case.cluster.clone());
        let request = Request { options, version: settings.version, declared, ..Request::default() };
        let runner = entry::enter(&request, None, settings.clone(), control.clone()).await?;
        let trials: Vec<_> =
            group.iter().map(|parts| async { (&*parts, one(&runner, parts).await) }).collect();
        let (mut trials, mut outcome) =
            (futures::stream::iter(trials).buffer_unordered(settings.jobs()), Ok(()));
        while let Some((parts, tried)) = trials.next().await {
            match tried {
                Ok(tried) => tell(parts, &runner.cluster.info, tried),
                Err(error) => outcome = outcome.and(Err(error.context(parts.name.clone()))),
            }
        }
        if outcome.is_err() {
            runner.leave_untidy();
        }
        outcome.and(tidy::leave(&runner).await)?;
    }
    Ok(())
}

async fn one(runner: &Runner, parts: &Parts) -> Result<Tried> {
    ensure!(runner.is_open(), crate::model::INTERRUPTED);
    let workers = attempt::workers(runner, true).await?;
    if let Some(lack) = parts.lack(runner, workers.len()).await? {
        return Ok(Tried::Skipped(lack));
    }
    let namespace = namespace::name_for("practice");
    runner.create_namespace(&namespace).await?;
    let tried =
        stages(runner, State { namespace: namespace.clone(), workers, ..State::default() }, parts).await;
    runner.delete_namespace(&namespace).await?;
    namespace::await_no_pods(&runner.api, &namespace, false).await?;
    tried
}

async fn stages(runner: &Runner, mut state: State, parts: &Parts) -> Result<Tried> {
    use Verdict::{NotYet, Solved};
    let Parts { steps, solved, solution, .. } = parts;
    let (scale, delete) = (["scale", "--replicas=0"], ["delete", "--wait=false"]);
    let started = std::time::Instant::now();
    // A check may act, so it runs twice: it must neither mend the fault nor undo the remedy.
    let stages: [(&[&str], &Planned, Verdict, &str); 8] = [
        (&[], steps, Solved, "`steps` did not pass"),
        (&[], solved, NotYet, "`solved` must fail at first"),
        (&[], solved, NotYet, "`solved` must fail a second time"),
        (&[], solution, Solved, "`solution` did not pass"),
        (&[], solved, Solved, "`solved` must pass after `solution`"),
        (&[], solved, Solved, "`solved` must pass a second time"),
        (&scale, solved, NotYet, "`solved` must fail once the workloads are scaled to zero"),
        (&delete, solved, NotYet, "`solved` must fail once the workloads are deleted"),
    ];
    for (cheat, part, wanted, complaint) in stages {
        if !cheat.is_empty() && !try_cheat(runner, &state.namespace, cheat).await? {
            continue;
        }
        let report = state.play(runner, part).await;
        ensure!(!runner.control.cancel.is_cancelled(), crate::model::INTERRUPTED);
        let is_check = std::ptr::eq(part, solved.as_ref());
        let is_right =
            if is_check { Verdict::of(&report) == wanted } else { report.outcome == Outcome::Passed };
        if !is_right {
            return Ok(Tried::Failed(complaint, Box::new(report)));
        }
    }
    Ok(Tried::Passed(started.elapsed()))
}

/// Says whether there was anything to do it to.
async fn try_cheat(runner: &Runner, namespace: &str, words: &[&str]) -> Result<bool> {
    let programs = runner.programs(namespace, None)?;
    let kubectl = || Exec::new(&runner.kubectl().program).env("KUBECONFIG", programs.kubeconfig());
    let kinds = if words[0] == "scale" { "deployments,statefulsets" } else { &kinds::workloads().join(",") };
    let names = kubectl().args(["get", kinds, "--output=name"]).run().await?;
    if names.trim().is_empty() {
        return Ok(false);
    }
    kubectl().args(words).args([kinds, "--all"]).run().await.context("cannot try a cheat").map(|_| true)
}
