//! An object as rules see it: without nulls, with defaults, and with its pod template under `pod`.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use crate::object::{kinds, word};

static TABLE: LazyLock<Json> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("defaults.yaml")).expect("the table of defaults is YAML")
});

pub fn filled(kind: &str, manifest: &Json, namespace: Option<&str>) -> Json {
    let mut object = without_nulls(manifest);
    fill(&mut object, &TABLE["any"]);
    fill(&mut object, &TABLE[kind]);
    if let Some(namespace) = namespace {
        fill(&mut object, &json!({"metadata": {"namespace": namespace}}));
    }
    let (strategy, steps) = match kind {
        "Deployment" => ("strategy", json!({"maxSurge": "25%", "maxUnavailable": "25%"})),
        "DaemonSet" => ("updateStrategy", json!({"maxSurge": 0, "maxUnavailable": 1})),
        "StatefulSet" => ("updateStrategy", json!({"partition": 0})),
        _ => ("", Json::Null),
    };
    if object["spec"][strategy]["type"] == "RollingUpdate" {
        fill(&mut object["spec"][strategy], &json!({"rollingUpdate": steps}));
    }
    if kind == "Service" {
        for port in items_mut(object.pointer_mut("/spec/ports")) {
            fill(port, &json!({"targetPort": port["port"]}));
        }
    }
    if let Some(template) = kinds::template_mut(kind, &mut object) {
        object["pod"] = pod(template);
    }
    object
}

/// Fills in the template, and returns the copy in which each container says whether it is an init container.
fn pod(template: &mut Json) -> Json {
    fill(template, &TABLE["pod"]);
    for list in ["containers", "initContainers"] {
        items_mut(template["spec"].get_mut(list)).for_each(container);
    }
    let mut pod = Json::from_iter(["metadata", "spec"].map(|key| (key, template[key].clone())));
    for (list, is_init) in [("containers", false), ("initContainers", true)] {
        items_mut(pod["spec"].get_mut(list)).for_each(|it| fill(it, &json!({"isInit": is_init})));
    }
    pod
}

fn container(container: &mut Json) {
    let name = word(&container["image"]).rsplit('/').next().unwrap_or_default();
    let is_latest = !name.contains(':') || name.split('@').next().is_some_and(|it| it.ends_with(":latest"));
    fill(container, &json!({"imagePullPolicy": if is_latest { "Always" } else { "IfNotPresent" }}));
    let Some(resources) = container.get_mut("resources") else { return };
    fill(resources, &json!({"requests": resources["limits"]}));
    let amounts = resources.as_object_mut().into_iter().flat_map(|it| it.values_mut());
    for amount in amounts.filter_map(Json::as_object_mut).flat_map(|it| it.values_mut()) {
        if amount.is_number() {
            *amount = amount.to_string().into();
        }
    }
}

fn items_mut(list: Option<&mut Json>) -> impl Iterator<Item = &mut Json> {
    list.and_then(Json::as_array_mut).into_iter().flatten()
}

pub fn has_nulls(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_nulls),
        Json::Object(map) => map.values().any(has_nulls),
        scalar => scalar.is_null(),
    }
}

pub fn without_nulls(json: &Json) -> Json {
    match json {
        Json::Array(items) => items.iter().filter(|it| !it.is_null()).map(without_nulls).collect(),
        Json::Object(map) => {
            // With room for some defaults, so that it seldom has to grow.
            let mut kept = serde_json::Map::with_capacity(map.len() + 2);
            kept.extend(
                map.iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key.clone(), without_nulls(it))),
            );
            kept.into()
        }
        scalar => scalar.clone(),
    }
}

/// A value of the wrong type stays as it is.
fn fill(json: &mut Json, defaults: &Json) {
    match (json, defaults) {
        (Json::Array(items), Json::Array(_)) => items.iter_mut().for_each(|item| fill(item, &defaults[0])),
        (Json::Object(map), Json::Object(defaults)) => {
            for (key, default) in defaults {
                match (map.get_mut(key.trim_end_matches('?')), default) {
                    // Kubernetes takes empty text for an absent field.
                    (Some(own), Json::String(_)) if *own == "" => *own = default.clone(),
                    (Some(own), _) => fill(own, default),
                    (None, _) if key.ends_with('?') || default.is_null() => {}
                    (None, Json::Array(_)) => _ = map.insert(key.clone(), json!([])),
                    (None, Json::Object(_)) => fill(map.entry(key).or_insert(json!({})), default),
                    (None, scalar) => _ = map.insert(key.clone(), scalar.clone()),
                }
            }
        }
        _ => {}
    }
}
