//! What a rule sees of an object, and of those around it.

use itertools::Itertools;

use super::{judge, read, rule};
use crate::check::input::Manifest;

fn object(kind: &str, metadata: &str, spec: &str) -> String {
    let version = if kind == "Rollout" { "argoproj.io/v1alpha1" } else { "v1" };
    format!("---\n{{apiVersion: {version}, kind: {kind}, metadata: {{{metadata}}}, spec: {{{spec}}}}}\n")
}

fn template(labels: &str) -> String {
    format!("template: {{metadata: {{labels: {{{labels}}}}}, spec: {{containers: [{{name: c}}]}}}}")
}

fn said(keys: &str, manifests: Vec<Manifest>) -> Vec<String> {
    judge(&rule(keys), manifests)
        .iter()
        .map(|it| format!("{} {}", it.finding.object.name, it.finding.message))
        .collect()
}

#[test]
fn every_kind_with_a_template_has_a_pod() {
    let kinds =
        ["Deployment", "StatefulSet", "DaemonSet", "Job", "ReplicaSet", "ReplicationController", "Rollout"];
    let text = kinds.map(|kind| object(kind, &format!("name: {kind}"), &template(""))).concat()
        + &object("CronJob", "name: CronJob", &format!("jobTemplate: {{spec: {{{}}}}}", template("")))
        + &object("Pod", "name: Pod", "containers: [{name: c}]")
        + &object("Job", "name: other", &template("")).replace("v1", "batch.volcano.sh/v1alpha1")
        + &object("Deployment", "name: patch", "replicas: 2");
    let found = said(
        "when: container.name == 'c', message: '${{ pod.spec.terminationGracePeriodSeconds }}'",
        read(&text),
    );
    assert_eq!(found, kinds.iter().chain(&["CronJob", "Pod"]).map(|kind| format!("{kind} 30")).collect_vec());
}

#[test]
fn defaults_are_those_of_kubernetes() {
    let containers = "[{image: 'r:5000/a', resources: {limits: {cpu: 2}}, ports: [{containerPort: 1}], env: null}, {image: 'a:1'}]";
    let text = object(
        "Deployment",
        "name: a",
        &format!("strategy: {{type: ''}}, template: {{spec: {{containers: {containers}}}}}"),
    );
    let message = "${{ [object.spec.replicas, has(written.spec.replicas), object.spec.strategy.rollingUpdate.maxSurge, \
        container.imagePullPolicy, container.resources.requests, container.ports.map(p, p.protocol), container.env] }}";
    assert_eq!(
        said(&format!("when: true, message: '{message}'"), read(&text)),
        [
            r#"a [1,false,"25%","Always",{"cpu":"2"},["TCP"],[]]"#,
            r#"a [1,false,"25%","IfNotPresent",{},[],[]]"#
        ]
    );
}

#[test]
fn selectors_pick_within_their_namespace() {
    let budget = |name: &str, selector: &str| {
        object("PodDisruptionBudget", &format!("name: {name}"), &format!("selector: {selector}"))
    };
    let expression = |operator: &str| {
        format!("{{matchExpressions: [{{key: tier, operator: {operator}, values: [front, x]}}]}}")
    };
    let text = [
        object("Deployment", "name: web", &template("app: shop, tier: front")),
        object("Deployment", "name: db, namespace: default", &template("app: shop")),
        object("Deployment", "name: far, namespace: other", &template("app: shop")),
        object("Service", "name: both", "selector: {app: shop}"),
        object("Service", "name: one", "selector: {app: shop, tier: front}"),
        object("Service", "name: manual", ""),
        object("HorizontalPodAutoscaler", "name: scaler", "scaleTargetRef: {kind: Deployment, name: db}"),
        budget("empty", "{}"),
        budget("absent", "null"),
        budget("in", &expression("In")),
        budget("not-in", &expression("NotIn")),
    ];
    let names = |list: &str| {
        let message = format!("${{{{ {list}.map(o, o.metadata.name).join(',') }}}}");
        said(&format!("when: size({list}) > 0, message: \"{message}\""), read(&text.concat()))
    };
    assert_eq!(
        names("selected"),
        ["both web,db", "one web", "scaler db", "empty web,db", "in web", "not-in db"]
    );
    assert_eq!(names("selectedBy"), ["web both,one,empty,in", "db both,scaler,empty,not-in"]);
}
