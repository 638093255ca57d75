//! What a rule sees of an object, and of those around it.

use itertools::Itertools;

use super::{judge, read, rule};
use crate::check::Judge;
use crate::check::environment::{Environment, Past};
use crate::check::group::MOST_RELATED;
use crate::check::input::Manifest;
use crate::cluster::DEFAULT_VERSION;
use crate::spec::built_in_rules;

pub fn object(kind: &str, metadata: &str, spec: &str) -> String {
    let version = if kind == "Rollout" { "argoproj.io/v1alpha1" } else { "v1" };
    format!("---\n{{apiVersion: {version}, kind: {kind}, metadata: {{{metadata}}}, spec: {{{spec}}}}}\n")
}

pub fn template(labels: &str) -> String {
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
        budget("exists", &expression("Exists")),
        budget("does-not", &expression("DoesNotExist")),
        budget("mistyped", &expression("in")),
    ];
    let names = |list: &str| {
        let message = format!("${{{{ {list}.map(o, o.metadata.name).join(',') }}}}");
        said(&format!("when: size({list}) > 0, message: \"{message}\""), read(&text.concat()))
    };
    assert_eq!(
        names("selected"),
        [
            "both web,db",
            "one web",
            "scaler db",
            "empty web,db",
            "in web",
            "not-in db",
            "exists web",
            "does-not db"
        ]
    );
    assert_eq!(names("selectedBy"), ["web both,one,empty,in,exists", "db both,scaler,empty,not-in,does-not"]);
}

/// So many workloads, and one Service that selects them all.
fn crowd(workloads: usize) -> Vec<Manifest> {
    let workload = |number| {
        object("Deployment", &format!("name: w{number}"), &template(&format!("tier: web, app: w{number}")))
    };
    let service =
        object("Service", "name: all", "selector: {tier: web}, ports: [{port: 80, targetPort: http}]");
    read(&((0..workloads).map(workload).join("") + &service))
}

#[test]
fn many_workloads_hide_no_finding() {
    let others = object("Service", "name: typo", "selector: {tier: web, app: w77, part: x}")
        + &object("PodDisruptionBudget", "name: budget", "maxUnavailable: 0, selector: {}");
    let mut rules = built_in_rules();
    rules.retain(|it| ["service-selects-nothing", "pdb-blocks-drain"].contains(&it.scenario.as_str()));
    let found = judge(&rules, [crowd(MOST_RELATED), read(&others)].concat());
    assert_eq!(found.iter().map(|it| &it.finding.rule).collect_vec(), ["port-name", "selector", "no-room"]);
    assert!(found[1].finding.message.contains("`w77` lack `part=x`"));
    assert!(found[2].finding.message.contains("500 replicas"));
}

#[test]
fn past_the_limit_only_a_rule_that_goes_through_the_list_is_unjudged() {
    let manifests = crowd(MOST_RELATED + 1);
    let answers = |keys: &str| {
        let rules = rule(&format!("kinds: Service, {keys}"));
        let judged =
            Judge { rules: &rules, gathers: true }.one(manifests.clone(), Vec::new(), DEFAULT_VERSION);
        let unjudged = judged.unjudged.into_iter().map(|it| format!("{} {}", it.is_past_a_limit, it.why));
        judged.found.into_iter().map(|it| it.finding.message).chain(unjudged).collect_vec()
    };
    assert_eq!(
        answers("when: size(selected) > 0, message: '${{ [size(selected), selected[500].metadata.name] }}'"),
        [r#"[501,"w500"]"#]
    );
    assert_eq!(
        answers("when: 'has(object.spec.clusterIP) && selected.exists(w, true)', message: M"),
        [""; 0]
    );
    for keys in [
        "when: 'selected.exists(w, true)', message: M",
        "when: '!selected.all(i, w, false)', message: M",
        "when: 'size(selected + selected) > 0', message: M",
        "when: 'object in selected', message: M",
        "when: 'selected != []', message: M",
        "when: true, message: '${{ selected }}'",
        "each: selected, when: true, message: M",
    ] {
        assert_eq!(
            answers(keys),
            ["true it would go through 501 selected workloads, and the limit is 500"],
            "{keys}"
        );
    }
}

#[test]
fn a_seen_object_is_looked_up_and_not_judged_and_an_assumed_one_has_no_known_keys() {
    let reader = |name: &str| {
        let spec = format!("containers: [{{envFrom: [{{configMapRef: {{name: {name}}}}}]}}]");
        object("Pod", &format!("name: {name}"), &spec)
    };
    let settings = |name: &str, more: &str| {
        format!("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, {more}}}\n")
    };
    let own = ["seen", "assumed", "own", "absent"].map(reader).concat() + &settings("own", "data: {OWN: x}");
    let seen = [
        settings("seen", "data: {SEEN: x}"),
        settings("assumed", "isAssumed: true"),
        settings("own", "isAssumed: true"),
        reader("unjudged"),
        object("NetworkPolicy", "name: all", "podSelector: {}"),
    ];
    let environment =
        Environment { seen: read(&seen.concat()), ..Environment::new("", read(&own), DEFAULT_VERSION) };
    let rules = rule(
        "when: size(selectedBy) == 1, define: {given: 'envFrom(container, objects.ConfigMap, objects.Secret)'}, \
         message: '${{ [object.metadata.name in objects.ConfigMap, given.isWhole, given.names] }}'",
    );
    let found =
        Judge { rules: &rules, gathers: false }.judge(&[environment], &Past::default()).whole().unwrap();
    assert_eq!(
        found.iter().map(|it| &it.finding.message).collect_vec(),
        [r#"[true,true,["SEEN"]]"#, "[true,false,[]]", r#"[true,true,["OWN"]]"#, "[false,false,[]]"]
    );
}

#[test]
fn a_label_is_looked_up_in_the_namespace_or_in_all() {
    let text = [
        object("Deployment", "name: web", &template("app: shop, old: null")),
        object("Deployment", "name: far, namespace: other", &template("app: shop")),
        object("ConfigMap", "name: own", ""),
        object("Node", "name: wide", ""),
    ];
    let message = "${{ (labelled['app=shop'] + labelled['old=null']).map(w, w.metadata.name).join(',') }}";
    let found =
        said(&format!("kinds: [ConfigMap, Node], when: true, message: \"{message}\""), read(&text.concat()));
    assert_eq!(found, ["own web", "wide web,far"]);
}
