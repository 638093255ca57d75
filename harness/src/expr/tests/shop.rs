//! A small cluster's objects with their schemas, and the doubts of a claim about them.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use super::{compiled, defined};
use crate::expr::{Doubt, Scope, Shape, Shapes, openapi};

fn object(properties: Json) -> Json {
    json!({"type": "object", "properties": properties})
}

fn document() -> openapi::Document {
    let [text, number, boolean] = ["string", "integer", "boolean"].map(|name| json!({"type": name}));
    let named = |name: &str| json!({"$ref": format!("#/definitions/{name}")});
    let list = |item: Json| json!({"type": "array", "items": item});
    let map = |value: Json| json!({"type": "object", "additionalProperties": value});
    let kind = |group: &str, kind: &str, spec: Json, status: Json| {
        let mut schema = object(json!({"spec": spec, "status": status}));
        schema["x-kubernetes-group-version-kind"] = json!([{"group": group, "version": "v1", "kind": kind}]);
        schema
    };
    let conditions = list(object(json!({"type": text, "status": text, "reason": text})));
    let container = object(json!({
        "name": text,
        "port": named("intstr.IntOrString"),
        "limits": map(named("resource.Quantity")),
    }));
    let pod = object(json!({
        "nodeName": text,
        "hostNetwork": boolean,
        "restartPolicy": {"type": "string", "enum": ["Always", "Never", "OnFailure"]},
        "containers": list(container),
    }));
    let progress =
        object(json!({"observedGeneration": number, "readyReplicas": number, "conditions": conditions}));
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"size": number}});
    let definitions = json!({
        "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta":
            object(json!({"name": text, "generation": number, "deletionTimestamp": text, "labels": map(text.clone())})),
        "PodStatus": object(json!({"phase": text, "conditions": conditions})),
        "Pod": kind("", "Pod", pod, named("PodStatus")),
        "Deployment": kind("apps", "Deployment", object(json!({"replicas": number, "paused": boolean})), progress.clone()),
        "Job": kind("batch", "Job", object(json!({"parallelism": number})), progress),
        "Gadget": kind("kubelore.test", "Gadget", open.clone(), open),
    });
    serde_json::from_value(json!({"definitions": definitions})).unwrap()
}

/// Each name, with its object or its list of them. No pod is in `none` any more.
pub fn watches() -> Vec<(&'static str, Json)> {
    let pod = |name: &str| {
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": name, "labels": {"app": "web"}},
            "spec": {
                "nodeName": "worker",
                "restartPolicy": "Always",
                "containers": [{"name": "web", "port": 80, "limits": {"memory": "1Gi", "cpu": "100m"}}],
            },
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
        })
    };
    let workload = |version: &str, kind: &str, spec: Json, generation: u32| {
        json!({
            "apiVersion": version,
            "kind": kind,
            "metadata": {"name": "web", "generation": generation},
            "spec": spec,
            "status": {"observedGeneration": 2, "readyReplicas": 2, "conditions": [{"type": "Available", "status": "True"}]},
        })
    };
    vec![
        ("pods", json!([pod("a"), pod("b")])),
        ("none", json!([])),
        ("web", workload("apps/v1", "Deployment", json!({"replicas": 2, "paused": true}), 2)),
        ("changed", workload("apps/v1", "Deployment", json!({"replicas": 2}), 3)),
        ("job", workload("batch/v1", "Job", json!({}), 2)),
        ("gadget", workload("kubelore.test/v1", "Gadget", json!({"size": 1, "any": {"depth": "3"}}), 2)),
    ]
}

static SHOP: LazyLock<(Scope, Shapes)> = LazyLock::new(|| {
    let definitions = defined([
        ("all_gone_ready", "none.all(p, ready(p))"),
        ("replicas", "web.spec.replicas"),
        ("broken", "replicas + 'a' == 1"),
    ]);
    let (mut scope, mut shapes, document) =
        (Scope::new(definitions.clone()), Shapes::new(definitions), document());
    for (name, value) in watches() {
        let shape = match (value["apiVersion"].as_str(), value["kind"].as_str()) {
            (Some(version), Some(kind)) => document.shape(version, kind).unwrap(),
            _ => Shape::list(document.shape("v1", "Pod").unwrap()),
        };
        shapes.bind(name, shape);
        scope.bind(name, (&value).into());
    }
    (scope, shapes)
});

pub fn scope() -> Scope {
    SHOP.0.clone()
}

/// Whether it holds, and its doubts, found as a run finds them.
pub fn judge(scope: &Scope, claim: &str) -> (bool, Vec<Doubt>) {
    let (claim, mut shapes, mut doubts) = (compiled(claim), SHOP.1.clone(), Vec::new());
    shapes.infer(&claim, &mut doubts);
    let examined = scope.examine(&claim);
    let holds = examined.holds() == Ok(true);
    doubts.extend(
        examined.mistakes.into_iter().filter(|doubt| !shapes.dispels(doubt)).chain(examined.accidents),
    );
    (holds, doubts)
}
