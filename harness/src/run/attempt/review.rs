//! Asks the cluster for the facts of a verdict, and for the evidence of a fault.

use std::time::Duration;

use tokio::time::timeout;

use super::verdict::Facts;
use super::{artifacts, evidence, pulls};
use crate::model::DoubtKind;
use crate::observe::{Resource, Target};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::run::verb::Steps;
use crate::run::{features, health};
use crate::spec::{Feature, Place};

const PATIENCE: Duration = Duration::from_secs(60);

/// The verdict on what was `played`. It asks only for the facts that can change that.
pub async fn review(played: Result<(), Fault>, steps: &Steps<'_>) -> Result<(), Fault> {
    let Steps { fixture, frozen, is_upgrading, .. } = steps;
    let Fixture { runner, api, planned, namespace, workers, .. } = fixture;
    let claims_constancy = planned.case.claims_constancy();
    let mut facts = Facts { claims_constancy, is_upgrading: *is_upgrading, ..Facts::default() };
    if facts.is_settled(&played) {
        return Ok(());
    }
    facts.breakdown = runner.breakdown().await;
    if facts.minds_health() {
        let expected: Vec<&String> = workers.iter().filter(|node| !frozen.contains(*node)).collect();
        facts.sickness = health::check(&runner.api, &expected).await.err().map(|error| format!("{error:#}"));
    }
    if facts.minds_pulls(&played) {
        facts.failed_pull = pulls::obstacle(fixture, played.is_ok()).await;
    }
    facts.lost_server = api.breaks() > 0 && !api.expects_restarts;
    let Err(mut fault) = facts.verdict(played) else { return Ok(()) };
    fault = fault.details(evidence::gather(fixture).await);
    if let Some(root) = &runner.settings.artifacts {
        let info = &runner.cluster.info;
        let dir =
            root.join(format!("{}-{}", info.provider, info.version)).join(&planned.scenario).join(namespace);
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
    let lack = features::lacks(runner, Feature::NetworkPolicy).await;
    let Some(lack) = lack.unwrap_or_else(|error| Some(error.to_string())) else { return Ok(()) };
    let help = "write `needs: {features: [network-policy]}`, which skips the case on such a cluster";
    let message = format!("the case has a NetworkPolicy, and {lack}");
    judge.doubt(place.doubt(DoubtKind::NetworkPolicy, message, help))
}
