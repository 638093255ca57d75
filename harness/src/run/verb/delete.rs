//! KUTTL's `delete`. kubectl would ask for the dependents to go too, which a Job's pods otherwise do not.

use serde_json::{Value as Json, json};
use tokio::time::{Instant, sleep};

use super::{Fields, PAUSE, Step, Steps, late, resource};
use crate::object::{name, word};
use crate::observe::{Resource, Target};
use crate::run::fixture::{Fault, Fixture};
use crate::spec::verb::delete::Delete;

pub async fn play(verb: &Delete, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let (fixture @ Fixture { runner, api, .. }, within) = (steps.fixture, steps.within(step));
    steps.begin(step);
    let deadline: Instant = Instant::now() + within;
    let manifest: Json = json!({"apiVersion": verb.api_version, "kind": verb.kind});
    let resource: Resource = resource(&manifest, fixture, deadline).await?;
    let namespace: &str = verb.namespace.as_deref().unwrap_or(&fixture.namespace);
    if !(runner.may_prepare() || (resource.namespaced && namespace == fixture.namespace)) {
        return Err(Fault::error(
            "this deletes outside the case's namespace, on an existing cluster: give --allow-cluster-wide",
        ));
    }
    let escaped = |part: &str| -> String { form_urlencoded::byte_serialize(part.as_bytes()).collect() };
    let all: Target = Target::all(resource, Some(&escaped(namespace)));
    let collection: String = all.resource.path(all.namespace.as_deref());
    let target = Target { name: verb.name.clone(), labels: verb.labels.clone(), ..all };
    let objects: Vec<Json> = target.list(api).await?.objects;
    let path = |object: &Json| format!("{collection}/{}", escaped(&name(object)));
    for object in &objects {
        api.delete_exactly(&path(object), Some(word(&object["metadata"]["uid"]))).await?;
    }
    for object in &objects {
        let is_it = |now: Json| now["metadata"]["uid"] == object["metadata"]["uid"];
        while api.get_if_there(&path(object)).await?.is_some_and(is_it) {
            if Instant::now() >= deadline {
                return Err(Fault::failed(format!("the deletion of {} {}", name(object), late(within))));
            }
            sleep(PAUSE).await;
        }
    }
    Ok(Fields::default())
}
