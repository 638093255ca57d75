//! `merge`: kubectl creates each object, or patches it if it is there.

use itertools::Itertools;
use serde_json::Value as Json;
use tokio::time::Instant;

use super::{Fields, Step, Steps, command, resource};
use crate::expr::Template;
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::run::programs::WRITE_RACES;
use crate::run::restore::Address;
use crate::spec::verb::merge::Merge;
use crate::spec::{Command, Located, Program, Stdin};

pub async fn play(verb: &Merge, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let objects: Vec<Json> =
        verb.objects.iter().map(|it| steps.variables.manifest(&it.value)).try_collect()?;
    for (written, object) in verb.objects.iter().zip(objects) {
        merge(&object, verb, step, steps).await.map_err(|fault| fault.at(&written.place))?;
        steps.fixture.journal.end_step(true);
    }
    Ok(Fields::default())
}

async fn merge(object: &Json, verb: &Merge, step: &Step, steps: &mut Steps<'_>) -> Result<(), Fault> {
    let fixture @ Fixture { api, journal, runner, namespace, identity, .. } = steps.fixture;
    if object["items"].is_array() {
        return Err(Fault::error(
            "kubectl would take an object with `items` for a list of others, and create those",
        ));
    }
    let resource = resource(object, fixture, Instant::now() + steps.within(step)).await?;
    let mut address = Address::of(&resource, object);
    let named = address.namespace.take().filter(|it| resource.namespaced && !it.is_empty());
    address.namespace = resource.namespaced.then(|| named.clone().unwrap_or_else(|| namespace.clone()));
    let is_outside = address.home() != Some(namespace);
    if is_outside && !runner.may_prepare() {
        return Err(Fault::error(format!(
            "{address} is outside the case's namespace, and this is an existing cluster: give --allow-cluster-wide"
        )));
    }
    fixture.follow_secrets_in(named.as_deref().or(Some(namespace))).await;
    let mut races = 0;
    loop {
        // One with a `generateName` is always new.
        let before = if address.name.is_empty() { None } else { api.get_if_there(&address.path()).await? };
        let (mut words, mut input) = (arguments(&address, before.is_some()), object.clone());
        words.extend(
            named.iter().filter(|_| before.is_some()).flat_map(|it| ["--namespace".into(), it.clone()]),
        );
        words.extend((verb.is_lenient && before.is_none()).then(|| "--validate=false".to_owned()));
        words.extend(is_outside.then(|| "--output=json".to_owned()));
        // Then all that differs in the answer is this patch's doing.
        if let Some(before) = before.as_ref().filter(|_| is_outside && runner.cluster.audit.is_none()) {
            input["metadata"]["resourceVersion"] = before["metadata"]["resourceVersion"].clone();
        }
        let stdin = Located { value: Template::plain(&format!("{input:#}\n")), place: step.place.clone() };
        let args: Vec<Template> = words.iter().map(|word| Template::plain(word)).collect();
        let kubectl = Command { stdin: Some(Stdin::Text(stdin)), ..Command::new(Program::Kubectl, args) };
        races += 1;
        match command::play(&kubectl, step, steps).await {
            // A controller was quicker.
            Err(fault) if races < WRITE_RACES && is_lost_race(&fault) => journal.end_step(true),
            Err(fault) => return Err(fault),
            Ok(fields) => {
                let Some(identity) = identity.as_ref().filter(|_| is_outside) else { return Ok(()) };
                let stdout =
                    fields.values.iter().find(|(name, _)| name == "stdout").map(|(_, it)| it.to_text());
                let after: Json =
                    serde_json::from_str(&stdout.unwrap_or_default()).map_err(anyhow::Error::from)?;
                let made = Address::of(&resource, &after);
                return Ok(identity.note_request(&made, before.as_ref(), Some(&after))?);
            }
        }
    }
}

fn arguments(address: &Address, is_there: bool) -> Vec<String> {
    let target = match address.api_version.split_once('/') {
        Some((group, version)) => format!("{}.{version}.{group}/{}", address.plural, address.name),
        None => format!("{}/{}", address.plural, address.name),
    };
    let words: &[&str] = if is_there {
        &["patch", &target, "--type=merge", "--patch-file=/dev/stdin"]
    } else {
        &["create", "-f", "-"]
    };
    words.iter().map(|word| (*word).to_owned()).collect()
}

fn is_lost_race(fault: &Fault) -> bool {
    ["(AlreadyExists)", "(Conflict)"].iter().any(|reason| fault.reason.contains(reason))
}
