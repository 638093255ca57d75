//! `upgrade`.

use super::{Fields, Step, Steps, in_time};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::spec::verb::upgrade::Upgrade;

pub async fn play(verb: &Upgrade, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    let Fixture { runner, programs, versions, .. } = steps.fixture;
    let (upgrader, hop) =
        (runner.cluster.upgrader.get()?, steps.minors.hop(verb.to, verb.only).map_err(Fault::error)?);
    steps.is_upgrading = true;
    let reached = in_time(step, upgrader.hop(hop, &runner.control.events)).await;
    steps.is_upgrading = false;
    let version = reached?;
    if hop.control_plane {
        let follower = if runner.chosen_kubectl.is_none() { upgrader.kubectl(hop).await } else { None };
        let client = follower.as_ref().unwrap_or(runner.kubectl());
        client.skew(version.into()).into_iter().for_each(|warning| runner.notice(warning));
        programs.switch_to(&client.program)?;
        programs.forget_old_types(&version.to_string())?;
        runner.catalog.forget().await;
        runner.schemas.forget().await;
        versions.set(version, client.version);
        versions.bind(&mut steps.variables.scope);
    }
    steps.tell(format!("version: {version}"));
    Ok(Fields::of([("version", version.to_string().as_str().into())]))
}
