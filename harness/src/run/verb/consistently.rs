//! `consistently`.

use super::{Fields, Step, Steps};
use crate::run::fault::Fault;
use crate::run::fixture::Guard;
use crate::spec::verb::consistently::Consistently;

pub async fn play(verb: &Consistently, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    let guard = Guard::open(steps.fixture, &verb.condition, steps.variables.scope.clone()).await?;
    guard.keep(steps.fixture, tokio::time::sleep(verb.duration)).await?;
    Ok(Fields::default())
}
