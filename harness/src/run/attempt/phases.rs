//! The two halves of an attempt: what is judged, and what is cleaned up.

use std::time::Duration;

use futures::FutureExt;

use super::verdict::unless_interrupted;
use super::{always, review};
use crate::model::Phase;
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::run::verb::Steps;

/// How long `cleanup` may go on after Ctrl-C.
const CLEANUP_GRACE: Duration = Duration::from_secs(5);

/// `setup` and the steps.
pub async fn judge(steps: &mut Steps<'_>) -> Result<(), Fault> {
    let fixture @ Fixture { runner, planned, journal, watches, .. } = steps.fixture;
    let judge = async {
        let playing = async {
            // The doubts that the file alone shows end a case before its first step.
            planned.case.doubts.iter().try_for_each(|doubt| fixture.judge.doubt(doubt.clone()))?;
            steps.phase(Phase::Setup, &planned.case.setup).await?;
            always::play(steps).await?;
            let late = fixture.programs.late_failure().await?;
            late.map_or(Ok(()), |(reason, place)| {
                Err(Fault::failed(format!("after the script's end, {reason}")).at(&place))
            })
        };
        let played = tokio::select! {
            biased;
            overflow = journal.overflow() => Ok(Err(overflow)),
            broken = fixture.broken() => Ok(Err(broken)),
            played = tokio::time::timeout(planned.case.timeout, playing) => played,
        };
        journal.abandon_step();
        watches.finish_timelines().await;
        let mut played = played.unwrap_or_else(|_| Err(steps.out_of_time()));
        if played.is_ok() {
            played = match journal.overflow().now_or_never() {
                Some(overflow) => Err(overflow),
                None => review::last_doubts(fixture, steps.policy.take()).await,
            };
        }
        review::review(played.and_then(|()| fixture.broken().now_or_never().map_or(Ok(()), Err)), steps).await
    };
    let outcome = runner.control.cancel.run_until_cancelled(judge).await;
    journal.abandon_step();
    unless_interrupted(outcome)
}

pub async fn clean_up(steps: &mut Steps<'_>) -> Result<(), Fault> {
    let Fixture { runner, planned, journal, identity, .. } = steps.fixture;
    let cleanup = tokio::time::timeout(planned.case.timeout, async {
        let cleaned = steps.phase(Phase::Cleanup, &planned.case.cleanup).await;
        match identity.as_ref().filter(|_| !planned.case.is_preparation) {
            Some(identity) => cleaned.and(identity.undo_requests(runner.access()).await.map_err(Fault::from)),
            None => cleaned,
        }
    });
    let cleaned = runner.control.finish_within(CLEANUP_GRACE, cleanup).await;
    let cleaned = unless_interrupted(cleaned.map(|it| it.unwrap_or_else(|_| Err(steps.out_of_time()))));
    journal.abandon_step();
    cleaned
}
