//! What is done about a fault before it is reported.

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::timeout;

use super::{evidence, pulls};
use crate::model::shell::shell_line;
use crate::model::{DoubtKind, HIDDEN, Outcome, VersionRequest};
use crate::observe::{Resource, Target};
use crate::plan::Planned;
use crate::run::fixture::{Fault, Fixture};
use crate::run::runner::Runner;
use crate::run::secrets::Secrets;
use crate::run::verb::Steps;
use crate::run::{artifacts, health};
use crate::spec::{Feature, Place};

const PATIENCE: Duration = Duration::from_secs(60);

/// Turns an outcome on a sick cluster, or after a failed pull, into an error, and saves the evidence.
pub async fn review(played: Result<(), Fault>, steps: &Steps<'_>) -> Result<(), Fault> {
    let Steps { fixture, frozen, is_upgrading, .. } = steps;
    let Fixture { runner, api, namespace, workers, .. } = fixture;
    // That something did not happen means little if a node was dead. That something did happen stays true.
    if played.is_ok() && !fixture.planned.case.claims_constancy() {
        return Ok(());
    }
    let expected: Vec<&String> = workers.iter().filter(|node| !frozen.contains(*node)).collect();
    let sickness = match runner.breakdown().await {
        Some(breakdown) => Some(breakdown),
        // An `always` may break while the API server is down on purpose.
        None if *is_upgrading => None,
        None => health::check(&runner.api, &expected).await.err().map(|error| format!("{error:#}")),
    };
    let is_verdict = played.as_ref().err().is_none_or(|fault| fault.outcome == Outcome::Failed);
    let obstacle = match sickness {
        Some(why) => Some(format!("the cluster is no longer healthy ({why})")),
        None if is_verdict && !is_upgrading => pulls::obstacle(fixture, played.is_ok()).await,
        None => None,
    };
    let mut fault = match (played, obstacle) {
        (Ok(()), None) => return Ok(()),
        (Ok(()), Some(obstacle)) => Fault::error(obstacle),
        (Err(fault), Some(obstacle)) => fault.unjudged(&obstacle),
        (Err(fault), None)
            if fault.outcome == Outcome::Failed && api.breaks() > 0 && !api.expects_restarts =>
        {
            fault.unjudged("the API server was out of reach during the case")
        }
        (Err(fault), None) => fault,
    };
    fault = fault.details(evidence::gather(fixture).await);
    if let Some(root) = &runner.settings.artifacts {
        let info = &runner.cluster.info;
        let dir = root
            .join(format!("{}-{}", info.provider, info.version))
            .join(&fixture.planned.scenario)
            .join(namespace);
        let saved = timeout(PATIENCE, artifacts::save(fixture, &dir)).await;
        let trouble = saved.map_err(anyhow::Error::from).flatten().err();
        let trouble = trouble.map(|error| format!(" (incomplete: {error:#})"));
        let place = fixture.journal.secrets.spared(format!("artifacts: {}", dir.display()));
        fault = fault.details([place + &trouble.unwrap_or_default()]);
    }
    Err(fault)
}

/// What can be said against a case only once all its steps have passed. `policy` is the step that made a NetworkPolicy.
pub async fn last_doubts(fixture: &Fixture<'_>, policy: Option<Place>) -> Result<(), Fault> {
    let Fixture { runner, api, planned, namespace, watches, judge, .. } = fixture;
    watches.check_held()?;
    watches.misplaced().await.into_iter().try_for_each(|doubt| judge.doubt(doubt))?;
    // An operator or a folder of manifests may have made one.
    let policies = Resource::built_in("networking.k8s.io/v1", "networkpolicies", "NetworkPolicy", true);
    let has_one =
        Target::all(policies, Some(namespace)).list(api).await.is_ok_and(|it| !it.objects.is_empty());
    let Some(place) = policy.or_else(|| has_one.then(|| planned.case.place.clone())) else { return Ok(()) };
    let lack = runner.features.lacks(runner, Feature::NetworkPolicy).await;
    let Some(lack) = lack.unwrap_or_else(|error| Some(error.to_string())) else {
        return Ok(());
    };
    let help = "write `needs: {features: [network-policy]}`, which skips the case on such a cluster";
    let message = format!("the case has a NetworkPolicy, and {lack}");
    judge.doubt(place.doubt(DoubtKind::NetworkPolicy, message, help))
}

/// `hidden` are the names of the case's secret vars.
pub fn with_again(
    mut fault: Fault,
    runner: &Runner,
    planned: &Planned,
    hidden: &BTreeSet<String>,
    secrets: &Secrets,
) -> Fault {
    let start = ["kubelore".to_owned(), "run".to_owned(), planned.target.clone()];
    let (mut sets, mut words): (Vec<String>, Vec<String>) = Default::default();
    for (var, text) in &planned.sets {
        let text = if hidden.contains(var) { HIDDEN } else { text };
        sets.extend(["--set".to_owned(), format!("{var}={text}")]);
    }
    if !runner.cluster.is_users() {
        let minor = VersionRequest { patch: None, ..runner.cluster.version.into() };
        words.extend(["--k8s".to_owned(), runner.settings.version.unwrap_or(minor).to_string()]);
    }
    words.extend(runner.settings.cluster.flags());
    // Of a matrix's several, it is the one that has this version.
    let kubectl = runner
        .chosen_kubectl
        .as_ref()
        .and_then(|client| runner.settings.kubectl.iter().find(|it| it.led_to(client)));
    words.extend(kubectl.into_iter().flat_map(|choice| ["--kubectl".to_owned(), choice.to_string()]));
    words.extend(
        runner
            .settings
            .pod_security
            .iter()
            .flat_map(|level| ["--pod-security".to_owned(), level.to_string()]),
    );
    words.extend(planned.outside(runner.cluster.version.into()).map(|_| "--ignore-versions".to_owned()));
    words.extend(runner.settings.allow_cluster_wide.then(|| "--allow-cluster-wide".to_owned()));
    words.push("--keep".to_owned());
    if !runner.control.cancel.is_cancelled() {
        let [start, end] = [&start[..], &words].map(|own| secrets.spared(shell_line(own)));
        let parts = [start, secrets.line(&sets), end].into_iter().filter(|part| !part.is_empty());
        fault.failure.again = parts.collect::<Vec<_>>().join(" ");
    }
    fault
}
