//! `sleep`.

use super::{Fields, Step, Steps};
use crate::run::fault::Fault;
use crate::spec::verb::sleep::Sleep;

pub async fn play(verb: &Sleep, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    tokio::time::sleep(verb.0).await;
    Ok(Fields::default())
}
