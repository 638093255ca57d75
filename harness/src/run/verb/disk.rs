//! `disk`.

use super::{Fields, Step, Steps, in_time};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::spec::verb::disk::Disk;

pub async fn play(verb: &Disk, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    let Fixture { runner, namespace, .. } = steps.fixture;
    let class = in_time(step, runner.cluster.disks.get()?.class(namespace, verb.bytes)).await?;
    steps.tell(format!("storage_class: {class}"));
    Ok(Fields::of([("storage_class", class.as_str().into())]))
}
