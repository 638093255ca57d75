//! `steps`: a group, which may repeat.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::{Fields, PAUSE, Step, Steps, late, within};
use crate::run::fault::Fault;
use crate::run::fixture::{Judged, Moment};
use crate::spec::verb::group::Group;

pub async fn play(verb: &Group, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let mut unmet = None;
    let ended =
        timeout(step.within.unwrap_or(Duration::MAX), rounds(verb.repeat, step, steps, &mut unmet)).await;
    let ended = ended.unwrap_or_else(|_| match unmet {
        Some(unmet) => Err(unmet.details([format!("the group {}", late(within(step)))])),
        None => Err(Fault::failed(late(within(step)))),
    });
    ended.map(|()| Fields::default())
}

/// Keeps in `unmet` why the last round was not enough, for a caller that cuts the next one short.
async fn rounds(
    repeat: Option<u32>,
    step: &Step,
    steps: &mut Steps<'_>,
    unmet: &mut Option<Fault>,
) -> Result<(), Fault> {
    let (started, until) = (Instant::now(), step.action.claim());
    for round in 1.. {
        steps.all(step.action.members()).await?;
        let last = repeat.map_or(until.is_none() || started.elapsed() >= within(step), |most| round >= most);
        let Some(condition) = until else { if last { break } else { continue } };
        // Again, since the round's own `let` may have brought in a watch.
        steps.variables.prepare_claim(condition).await?;
        steps.variables.look([condition.value.as_ref()]).await?;
        let (judge, scope) = (&steps.fixture.judge, &steps.variables.scope);
        *unmet = match judge.judge(condition, scope, Moment::Awaited).await? {
            Judged::Holds => None,
            judged => Some(judge.unmet(condition, scope, judged, &format!(", after round {round}")).await),
        };
        if last || unmet.is_none() {
            steps.fixture.journal.begin_step(steps.report("expect", condition.value.text(), true));
            return unmet.take().map_or(Ok(()), Err);
        }
        if repeat.is_none() {
            tokio::time::sleep(PAUSE).await;
        }
    }
    Ok(())
}
