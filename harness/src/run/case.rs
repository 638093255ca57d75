//! One attempt of one case, from its permit to its report.

use std::sync::Arc;

use super::attempt::{self, Teardown};
use super::fault::Fault;
use super::fixture::{Fixture, Journal, Surroundings};
use super::permit::Permit;
use super::restore::Identity;
use super::runner::Runner;
use super::verb::Steps;
use super::{pod_security, preparation, tidy};
use crate::cluster::pinned_claims;
use crate::expr::Scope;
use crate::model::{CaseReport, Event};
use crate::plan::Planned;

pub async fn play(runner: Arc<Runner>, planned: Arc<Planned>, number: u32) -> (CaseReport, Teardown) {
    let journal = Journal::new(&planned, number, runner.control.events.clone());
    let mut teardown = Teardown::default();
    let preparing = prepare(&runner, &planned, &journal, &mut teardown);
    let fault = match attempt::unless_interrupted(runner.control.cancel.run_until_cancelled(preparing).await)
    {
        Err(fault) => Some(fault),
        Ok((fixture, scope)) => perform(&fixture, scope, &mut teardown).await.err(),
    };
    let fault = fault.map(|fault| attempt::with_again(fault, &runner, &planned, &journal));
    (journal.conclude(fault), teardown)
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
    if let Some(lack) = attempt::missing_feature(runner, case).await? {
        return Err(Fault::skipped(lack));
    }
    journal.start_clock();
    let workers = attempt::workers(runner, case.asks_for_workers()).await?;
    if let Some(reason) = attempt::too_few(case, workers.len()) {
        return Err(Fault::skipped(reason));
    }
    teardown.needs = case.needs.clone();
    let note = match case.needs.alone {
        true => tidy::own_note(runner, tidy::alone_file(runner)).await?,
        false => tidy::shared_note(runner).await?,
    };
    let namespace = teardown.create_namespace(runner, &case.name).await?;
    let identity = Some(Arc::new(Identity::new(runner.access(), note, &namespace).await?));
    let surroundings = Surroundings { namespace, identity, workers, prepared };
    let (fixture, scope) = Fixture::open(runner, planned, journal, surroundings).await?;
    if let Some(level) = case.needs.pod_security
        && let Some(lack) = pod_security::lack(&fixture.api, &fixture.namespace, level).await
    {
        return Err(Fault::skipped(lack));
    }
    journal.start(&fixture.namespace, &fixture.workers, fixture.watches.infos());
    Ok((fixture, scope))
}

/// `setup`, the steps and `cleanup`. The first fault is the one that counts.
async fn perform(fixture: &Fixture<'_>, scope: Scope, teardown: &mut Teardown) -> Result<(), Fault> {
    let Fixture { runner, planned, journal, programs, .. } = fixture;
    let control = &runner.control;
    let mut steps = Steps::new(fixture, scope);
    let outcome = attempt::judge(&mut steps).await;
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
    let cleaned = attempt::clean_up(&mut steps).await;
    programs.backgrounds.stop().await;
    control.cancel.run_until_cancelled(fixture.learn_secrets()).await;
    programs.backgrounds.logs().into_iter().for_each(|(step, log)| journal.keep_output(step, log));
    teardown.may_be_held = journal.mentions("finalizers");
    if let (Err(_), Err(also)) = (&outcome, &cleaned) {
        runner.notice(format!("{}: {}", planned.id, also.reason));
    }
    outcome.and(cleaned)
}
