//! A case's steps, with its `always` conditions judged beside them.

use futures::FutureExt;
use futures::future::try_join_all;
use tokio_util::sync::CancellationToken;

use crate::model::Phase;
use crate::run::fault::Fault;
use crate::run::fixture::Guard;
use crate::run::verb::Steps;

pub async fn play(steps: &mut Steps<'_>) -> Result<(), Fault> {
    let fixture = steps.fixture;
    let (case, journal) = (&fixture.planned.case, &fixture.journal);
    for condition in &case.always {
        steps.variables.prepare_claim(condition).await?;
    }
    let guards =
        case.always.iter().map(|condition| Guard::open(fixture, condition, steps.variables.scope.clone()));
    let guards = try_join_all(guards.collect::<Vec<_>>()).await?;
    let done = CancellationToken::new();
    let keeping = guards.into_iter().map(|guard| {
        let condition = guard.condition;
        guard.keep(fixture, done.cancelled()).map(move |kept| kept.map_err(|fault| (Some(condition), fault)))
    });
    let keeping = try_join_all(keeping.collect::<Vec<_>>());
    let playing = async {
        steps.phase(Phase::Steps, &case.steps).await.map_err(|fault| (None, fault))?;
        done.cancel();
        Ok(())
    };
    let (judged, outcome) = match tokio::try_join!(keeping, playing) {
        Ok(_) => (case.always.iter().collect(), Ok(())),
        Err((broken, fault)) => (Vec::from_iter(broken), Err(fault)),
    };
    if outcome.is_err() && !judged.is_empty() {
        journal.amend_step(|step| step.cut_short = true);
    }
    journal.abandon_step();
    for condition in judged {
        journal.begin_step(steps.report("always", condition.value.text(), true));
        journal.end_step(outcome.is_ok());
    }
    outcome
}
