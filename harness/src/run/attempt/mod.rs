//! One attempt of one case, from its permit to its report.

mod always;
mod evidence;
mod phases;
mod pulls;
mod teardown;
mod verdict;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

pub use self::phases::{clean_up, judge};
pub use self::teardown::Teardown;
use super::fixture::{Fault, Fixture, Journal, Surroundings};
use super::permit::Permit;
use super::preparation::{self};
use super::restore::{self, Identity};
use super::runner::{Runner, too_few};
use super::verb::Steps;
use super::{health, pod_security};
use crate::cluster::pinned_claims;
use crate::expr::Scope;
use crate::model::{CaseReport, Event, EventSink};
use crate::observe::refusal;
use crate::plan::Planned;

pub async fn play(runner: Arc<Runner>, planned: Arc<Planned>, number: u32) -> (CaseReport, Teardown) {
    let (journal, hidden) = journal(&planned, number, runner.control.events.clone());
    let mut teardown = Teardown::default();
    let preparing = prepare(&runner, &planned, &journal, &mut teardown);
    let fault = match runner.control.cancel.run_until_cancelled(preparing).await {
        None => Some(Fault::interrupted()),
        Some(Err(fault)) => Some(fault),
        Some(Ok((fixture, scope))) => perform(&fixture, scope, &mut teardown).await.err(),
    };
    let fault = fault.map(|fault| verdict::with_again(fault, &runner, &planned, &hidden, &journal.secrets));
    (journal.conclude(fault), teardown)
}

/// A new one, and the names of the vars whose values it hides.
pub fn journal(planned: &Planned, number: u32, events: EventSink) -> (Arc<Journal>, BTreeSet<String>) {
    let journal = Journal::new(planned.report(number), events);
    let hidden = journal.secrets.learn_vars(&planned.case);
    (Arc::new(journal), hidden)
}

async fn prepare<'a>(
    runner: &'a Arc<Runner>,
    planned: &'a Planned,
    journal: &Arc<Journal>,
    teardown: &mut Teardown,
) -> Result<(Fixture<'a>, Scope), Fault> {
    let case = &planned.case;
    let prepared = preparation::join_all(runner, planned).await?;
    teardown.permit = Some(Permit::take(runner, &planned.id, &case.needs).await?);
    for feature in &case.needs.features {
        if let Some(lack) = runner.features.lacks(runner, *feature).await? {
            return Err(Fault::skipped(lack));
        }
    }
    journal.start_clock();
    let workers = workers(runner, case.asks_for_workers()).await?;
    if let Some(reason) = too_few(case, workers.len()) {
        return Err(Fault::skipped(reason));
    }
    teardown.needs = case.needs.clone();
    let note = match case.needs.alone {
        true => restore::own_note(runner, restore::alone_file(runner)).await?,
        false => restore::shared_note(runner).await?,
    };
    let namespace = teardown.create_namespace(runner, &case.name).await?;
    let identity = Some(Arc::new(Identity::new(runner, note, &namespace).await?));
    let (fixture, scope) =
        Fixture::open(runner, planned, journal, Surroundings { namespace, identity, workers, prepared })
            .await?;
    if let Some(level) = case.needs.pod_security
        && let Some(lack) = pod_security::lack(&fixture.api, &fixture.namespace, level).await
    {
        return Err(Fault::skipped(lack));
    }
    journal.start(&fixture.namespace, &fixture.workers, fixture.watches.infos());
    Ok((fixture, scope))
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

/// `setup`, the steps and `cleanup`. The first fault is the one that counts.
async fn perform(fixture: &Fixture<'_>, scope: Scope, teardown: &mut Teardown) -> Result<(), Fault> {
    let Fixture { runner, planned, journal, programs, .. } = fixture;
    let control = &runner.control;
    let mut steps = Steps::new(fixture, scope);
    let outcome = judge(&mut steps).await;
    journal.stop_clock();
    if !runner.cluster.is_users() {
        let pinned = control.cancel.run_until_cancelled(pinned_claims(&runner.api, &fixture.namespace)).await;
        for warning in pinned.and_then(Result::ok).unwrap_or_default() {
            journal.warn(&warning);
            runner.notice(format!("{}: {warning}", planned.id));
        }
    }

    if let Some(hold) = &control.hold {
        control.events.send(Event::CaseHeld(Box::new(journal.conclude(outcome.clone().err()))));
        if let Some(Ok(permit)) = control.cancel.run_until_cancelled(hold.acquire()).await {
            permit.forget();
        }
    }
    journal.start_clock();
    let cleaned = clean_up(&mut steps).await;
    programs.backgrounds.stop().await;
    control.cancel.run_until_cancelled(fixture.learn_secrets()).await;
    programs.backgrounds.logs().into_iter().for_each(|(step, log)| journal.keep_output(step, log));
    teardown.may_be_held = journal.mentions("finalizers");
    if let (Err(_), Err(also)) = (&outcome, &cleaned) {
        runner.notice(format!("{}: {}", planned.id, also.reason));
    }
    outcome.and(cleaned)
}
