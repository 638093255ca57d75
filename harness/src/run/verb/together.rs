//! The claims of one number of a KUTTL test.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use super::{Fields, Step, Steps, command, late, matching, still_after};
use crate::run::fault::Fault;
use crate::spec::Action;
use crate::spec::verb::matching::Match;
use crate::spec::verb::together::Together;

/// As in KUTTL. Each round's commands have their place in the report.
const PAUSE: Duration = Duration::from_secs(1);

pub async fn play(verb: &Together, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let claims = verb.0.iter().filter_map(|member| match &member.action {
        Action::Match(claim) | Action::NoMatch(claim) => Some(claim.as_ref()),
        _ => None,
    });
    let claims: Vec<&Match> = claims.collect();
    if claims.len() == verb.0.len() {
        return matching::wait_for(&claims, step, steps).await.map(|_| Fields::default());
    }
    let outcome = rounds(verb, claims, step, steps).await;
    steps.begin(step);
    outcome.map(|()| Fields::default())
}

/// Until one has no fault. A command may change the cluster, so it runs in each, between the asserts and the errors.
async fn rounds(
    verb: &Together,
    claims: Vec<&Match>,
    step: &Step,
    steps: &mut Steps<'_>,
) -> Result<(), Fault> {
    let (asserts, errors): (Vec<&Match>, Vec<&Match>) = claims.into_iter().partition(|it| it.count.is_none());
    let within = steps.within(step);
    let (deadline, mut earlier) = (Instant::now() + within, None);
    loop {
        let of_asserts = matching::look(&asserts, step, steps, deadline).await?;
        let ran = timeout_at(deadline, commands(verb, steps)).await;
        steps.fixture.journal.abandon_step();
        let Ok(ran) = ran else {
            return Err(earlier
                .or(of_asserts)
                .unwrap_or_else(|| Fault::failed(format!("its commands {}", late(within)))));
        };
        let of_commands = ran.err().map(|mut fault| {
            let when = still_after(within);
            fault.reason += &when;
            fault.failure.label += &when;
            fault
        });
        let of_errors = matching::look(&errors, step, steps, deadline).await?;
        let Some(fault) = of_asserts.or(of_commands).or(of_errors) else { return Ok(()) };
        if timeout_at(deadline, sleep(PAUSE)).await.is_err() {
            return Err(fault);
        }
        earlier = Some(fault);
    }
}

/// Up to the first that fails.
async fn commands(verb: &Together, steps: &mut Steps<'_>) -> Result<(), Fault> {
    for member in &verb.0 {
        let Some(spec) = member.action.command() else { continue };
        steps.variables.prepare(member).await?;
        command::play(spec, member, steps).await.map_err(|fault| fault.at(&member.place))?;
        steps.fixture.journal.end_step(true);
    }
    Ok(())
}
