//! KUTTL's `delete`. kubectl would ask for the dependents to go too, which a Job's pods otherwise do not.

use serde_json::{Value as Json, json};
use tokio::time::{Instant, sleep};

use super::{Fields, PAUSE, Step, Steps, late, resource};
use crate::object::name;
use crate::observe::{Api, Target};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::run::restore::{Address, Rescue};
use crate::spec::verb::delete::Delete;

pub async fn play(verb: &Delete, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let (fixture @ Fixture { runner, api, programs, identity, .. }, within) =
        (steps.fixture, steps.within(step));
    steps.begin(step);
    let deadline = Instant::now() + within;
    let manifest = json!({"apiVersion": verb.api_version, "kind": verb.kind});
    let resource = resource(&manifest, fixture, deadline).await?;
    let namespace = verb.namespace.as_deref().unwrap_or(&fixture.namespace);
    let is_outside = !resource.namespaced || namespace != fixture.namespace;
    if is_outside && !runner.may_prepare() {
        return Err(Fault::error(
            "this deletes outside the case's namespace, on an existing cluster: give --allow-cluster-wide",
        ));
    }
    let escaped: String = form_urlencoded::byte_serialize(namespace.as_bytes()).collect();
    let all = Target::all(resource, Some(&escaped));
    let target = Target { name: verb.name.clone(), labels: verb.labels.clone(), ..all };
    let objects = target.list(api).await?.objects;
    let identity = identity.as_deref().filter(|_| is_outside);
    Rescue::from_step(&runner.cluster, &fixture.namespace, &runner.control.events, &objects).await?;
    // The audit log must have it as the case's doing.
    let sender = match identity.and_then(|it| it.token.as_ref()) {
        Some(_) => Api::connect(&programs.kubeconfig()).await?,
        None => api.clone(),
    };
    for object in &objects {
        let address = Address::of(&target.resource, object);
        let options = json!({"preconditions": {"uid": object["metadata"]["uid"]}});
        sender.delete_with(&address.path(), &options).await?;
        identity.map_or(Ok(()), |it| it.note_request(&address, Some(object), None))?;
    }
    for object in &objects {
        let is_it = |now: Json| now["metadata"]["uid"] == object["metadata"]["uid"];
        while api.get_if_there(&Address::of(&target.resource, object).path()).await?.is_some_and(is_it) {
            if Instant::now() >= deadline {
                return Err(Fault::failed(format!("the deletion of {} {}", name(object), late(within))));
            }
            sleep(PAUSE).await;
        }
    }
    Ok(Fields::default())
}
