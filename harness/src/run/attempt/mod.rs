//! One attempt of one case, from its turn to its report.

mod claims;
mod command;
mod fault;
mod journal;
mod provided;
mod reads;
mod remains;
mod steps;
mod verdict;
mod watches;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use self::fault::Fault;
use self::journal::Journal;
pub use self::remains::Remains;
use self::steps::Player;
use self::watches::Watches;
use super::kubectl::Kubectl;
use super::stage::{Stage, too_few};
use super::turn::Turn;
use super::{health, namespace, restore};
use crate::expr::{Scope, Value};
use crate::model::{CaseReport, Event, Phase, Version};
use crate::observe::{Resource, Target, refusal};
use crate::plan::Planned;

/// How long `cleanup` may go on after Ctrl-C.
const CLEANUP_GRACE: Duration = Duration::from_secs(5);

/// What the steps of an attempt work with.
struct Setting<'a> {
    stage: &'a Stage,
    planned: &'a Planned,
    namespace: String,
    workers: Vec<String>,
    journal: Arc<Journal>,
    kubectl: Kubectl,
    watches: Watches,
}

impl Setting<'_> {
    /// Reads the Secrets of the attempt's namespace, or of `other`. A user who may not cannot have printed them.
    async fn learn_secrets(&self, other: Option<&str>) {
        let secrets = Target::all(Resource::core("secrets", "Secret", true), other.or(Some(&self.namespace)));
        for secret in secrets.list(&self.stage.api).await.iter().flat_map(|listing| &listing.objects) {
            self.journal.secrets.learn_object(secret);
        }
    }
}

pub async fn play(stage: Arc<Stage>, planned: Arc<Planned>, number: u32) -> (CaseReport, Remains) {
    let journal = Arc::new(Journal::new(planned.report(number), stage.control.events.clone()));
    let mut remains = Remains::default();
    let preparing = prepare(&stage, &planned, &journal, &mut remains);
    let fault = match stage.control.cancel.run_until_cancelled(preparing).await {
        None => Some(Fault::interrupted()),
        Some(Err(fault)) => Some(fault),
        Some(Ok((setting, scope))) => perform(&setting, scope, &mut remains).await.err(),
    };
    (journal.conclude(fault.map(|fault| verdict::with_again(fault, &stage, &planned))), remains)
}

async fn prepare<'a>(
    stage: &'a Stage,
    planned: &'a Planned,
    journal: &Arc<Journal>,
    remains: &mut Remains,
) -> Result<(Setting<'a>, Scope), Fault> {
    let case = &planned.case;
    remains.turn = Some(Turn::take(stage, &case.needs).await?);
    journal.start_clock();
    let workers = workers(stage, planned).await?;
    if let Some(reason) = too_few(case, workers.len()) {
        return Err(Fault::skipped(reason));
    }
    remains.needs = case.needs.clone();
    if case.needs.alone {
        restore::remember(stage).await?;
    }
    let namespace = namespace::name_for(&case.name);
    let scope = first_scope(stage, planned, &namespace, &workers);
    let watches = Watches::new(case, &scope, &namespace, journal)?;
    journal.start(&namespace, &workers, watches.infos());

    remains.namespace = Some(namespace.clone());
    let created = namespace::create(&stage.api, &namespace, &stage.id).await;
    // If it was refused, then whatever has that name is not this attempt's to delete.
    remains.namespace.take_if(|_| created.as_ref().is_err_and(|error| refusal(error).is_some()));
    created?;
    namespace::await_usable(&stage.api, &namespace, stage.cluster.version()).await?;
    let kubectl = Kubectl::new(stage, &namespace, planned.folder.on_disk(stage.cluster.state_dir())?)?;
    let journal = Arc::clone(journal);
    Ok((Setting { stage, planned, namespace, workers, journal, kubectl, watches }, scope))
}

async fn workers(stage: &Stage, planned: &Planned) -> Result<Vec<String>> {
    let workers = match health::workers(&stage.api).await {
        // A user who may not list nodes can still run the cases that do not ask about them.
        Err(error) if refusal(&error) == Some(403) && !reads::asks_for_workers(&planned.case) => Vec::new(),
        listed => listed.context("cannot list the nodes")?,
    };
    let made = stage.workers().unwrap_or(0);
    if workers.len() < made {
        let few = format!("only {} of its {made} workers take pods", workers.len());
        bail!("the cluster is not healthy: {}", stage.breakdown().await.unwrap_or(few));
    }
    Ok(workers)
}

fn first_scope(stage: &Stage, planned: &Planned, namespace: &str, workers: &[String]) -> Scope {
    let mut scope = Scope::new(Arc::clone(&planned.case.definitions));
    let Version { major, minor, patch } = stage.cluster.version();
    let version = [("major", major), ("minor", minor), ("patch", patch)];
    scope.bind("version", Value::map(version.map(|(part, number)| (part, i64::from(number).into()))));
    scope.bind("ns", namespace.into());
    scope.bind("workers", Value::list(workers.iter().map(|name| name.as_str().into())));
    if let Some(registry) = stage.cluster.registry() {
        scope.bind("registry", format!("{registry}/{namespace}").as_str().into());
    }
    for (name, value) in &planned.case.vars {
        scope.bind(name, value.into());
    }
    scope
}

/// `setup`, the steps and `cleanup`. The first fault is the one that counts.
async fn perform(setting: &Setting<'_>, scope: Scope, remains: &mut Remains) -> Result<(), Fault> {
    let Setting { stage, planned, journal, watches, .. } = setting;
    let (case, control) = (&planned.case, &stage.control);
    let breaks = stage.api.breaks();
    let mut player = Player::new(setting, scope);
    let judge = async {
        let played = tokio::time::timeout(case.timeout, player.setup_and_steps()).await;
        journal.abandon_step();
        watches.finish_timelines().await;
        let played = played.unwrap_or_else(|_| Err(player.out_of_time())).and_then(|()| watches.check_held());
        verdict::review(played, setting, &player.frozen, breaks).await
    };
    let outcome =
        control.cancel.run_until_cancelled(judge).await.unwrap_or_else(|| Err(Fault::interrupted()));
    journal.abandon_step();
    journal.stop_clock();

    if let Some(hold) = &control.hold {
        (control.events)(Event::CaseHeld(Box::new(journal.conclude(outcome.clone().err()))));
        if let Some(Ok(permit)) = control.cancel.run_until_cancelled(hold.acquire()).await {
            permit.forget();
        }
    }
    journal.start_clock();
    let cleanup = tokio::time::timeout(case.timeout, player.phase(Phase::Cleanup, &case.cleanup));
    let cleaned = match control.finish_within(CLEANUP_GRACE, cleanup).await {
        Some(Ok(cleaned)) => cleaned,
        Some(Err(_)) => Err(player.out_of_time()),
        None => Err(Fault::interrupted()),
    };
    journal.abandon_step();
    control.cancel.run_until_cancelled(setting.learn_secrets(None)).await;
    remains.disks = std::mem::take(&mut player.disks);
    remains.may_be_held = journal.mentions("finalizers");
    if let (Err(_), Err(also)) = (&outcome, &cleaned) {
        stage.notice(journal.secrets.hide(&format!("{}: {}", planned.id, also.reason)));
    }
    outcome.and(cleaned)
}
