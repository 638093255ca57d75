//! `expect`.

use super::{Fields, Step, Steps};
use crate::run::fault::Fault;
use crate::run::fixture::Moment;
use crate::spec::verb::expect::Expect;

pub async fn play(verb: &Expect, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    steps.fixture.judge.demand(&verb.0, &steps.variables.scope, Moment::Decisive, "").await?;
    Ok(Fields::default())
}
