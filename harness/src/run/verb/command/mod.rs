//! `kubectl`, `command` and `script`: once, again and again, or in the background.

mod call;
mod outcome;

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use humantime::format_duration;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use self::call::Call;
use super::{Fields, PAUSE, Steps, still_after};
use crate::expr::{Scope, Value};
use crate::host::process::{Output, Status};
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, Judged, Moment, OVERTIME};
use crate::spec::{Command, Repeat, Step};

const RESULT: &str = "result";

pub async fn play(spec: &Command, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let call = Call::begin(spec, step, steps)?;
    if spec.background {
        return in_background(&call, steps).await;
    }
    let within = call.within;
    let started = Instant::now();
    let mut output = call.run().await?;
    // When the last run began. One that only ended after `for` may have looked long before.
    let mut began = Duration::ZERO;
    loop {
        call.check(&output)?;
        let Some(repeat) = &spec.repeat else { return call.accept(&output, steps) };
        let (Repeat::Until(condition) | Repeat::While(condition, _)) = repeat;
        steps.variables.look([condition.value.as_ref()]).await?;
        let (judge, mut scope) = (&steps.fixture.judge, steps.variables.scope.clone());
        let is_unread = steps.fixture.planned.case.asking_how_in(&condition.value, RESULT).is_empty();
        let bind = if call.is_void(&output) && is_unread { Scope::bind_failed } else { Scope::bind };
        bind(&mut scope, RESULT, Value::map(fields(&output)));
        let (moment, left) = match repeat {
            Repeat::Until(_) => (Moment::Awaited, within.saturating_sub(started.elapsed()) + OVERTIME),
            Repeat::While(..) => (Moment::Decisive, within),
        };
        let slow = |_| Fault::error(format!("the condition was not judged in {}", format_duration(within)));
        let judged = timeout(left, judge.judge(condition, &scope, moment)).await.map_err(slow)??;
        let when = match (repeat, &judged) {
            (Repeat::Until(_), Judged::Holds) => return call.accept(&output, steps),
            (Repeat::While(_, duration), Judged::Holds) => {
                let fields = call.accept(&output, steps)?;
                if began >= *duration {
                    return Ok(fields);
                }
                sleep(PAUSE).await;
                began = started.elapsed();
                output = call.run().await?;
                continue;
            }
            (Repeat::While(..), _) => format!(", after {:.1}s", started.elapsed().as_secs_f64()),
            (Repeat::Until(_), _) => {
                let again = async {
                    sleep(PAUSE).await;
                    call.run().await
                };
                if let Ok(ran) = timeout_at(started + within, again).await {
                    output = ran?;
                    continue;
                }
                still_after(within)
            }
        };
        return Err(judge.unmet(condition, &scope, judged, &when).await.details(call.transcript(&output)));
    }
}

/// Starts it, and waits for the output that `until` asks for.
async fn in_background(call: &Call<'_>, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let (Fixture { judge, .. }, Steps { variables, .. }) = (call.fixture, steps);
    let ready = async {
        let (mut printed, deadline) = (call.start()?, Instant::now() + call.within);
        loop {
            let output = printed.borrow_and_update().output();
            let Some(condition) = call.step.action.claim() else { return Ok((output, 1)) };
            variables.look([condition.value.as_ref()]).await?;
            let mut scope = variables.scope.clone();
            scope.bind(RESULT, Value::map(fields(&output)));
            let judged = judge.judge(condition, &scope, Moment::Awaited).await?;
            if judged.holds() {
                return Ok((output, 1));
            } else if Instant::now() >= deadline {
                return Err(judge.unmet(condition, &scope, judged, &still_after(call.within)).await);
            }
            // The condition may read a watch as well.
            timeout(PAUSE, printed.changed()).await.ok();
        }
    };
    let output = call.track(ready).await?;
    Ok(Fields::of(fields(&output)))
}

fn fields(output: &Output) -> Vec<(&'static str, Value)> {
    // As a shell tells of a signal.
    let killed =
        if let Status::Ended(status) = output.status { status.signal().map(|it| 128 + it) } else { None };
    // One that still runs has none.
    let code = output.code().or(killed).map(|code| ("code", i64::from(code).into()));
    let streams = [("stdout", &output.stdout), ("stderr", &output.stderr)];
    code.into_iter().chain(streams.map(|(name, text)| (name, text.as_str().into()))).collect()
}
