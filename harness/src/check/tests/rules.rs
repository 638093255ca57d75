//! Rules, held to their cases, their near misses and Kubernetes' schema.

use std::sync::Arc;

use itertools::Itertools;

use super::documented;
use crate::check::{foreign_kinds, hold_to_cases, hold_to_near_misses, hold_to_schema};
use crate::expr::{EvalError, Expression, Scope};
use crate::spec::{Rule, Scenario, built_in_rules, find, from_text};

#[test]
fn each_rule_fires_on_its_pitfall_and_is_silent_on_its_fixes() {
    let scenarios = find(&[]).unwrap();
    assert_eq!(scenarios.iter().flat_map(hold_to_cases).map(|it| it.to_string()).collect_vec(), [""; 0]);
    let describe = |it: &Arc<Rule>| (it.id(), it.title().to_owned(), it.when.value.text().to_owned());
    let whole = scenarios.iter().flat_map(|it| &it.rules).map(describe).collect_vec();
    assert_eq!(built_in_rules().iter().map(describe).collect_vec(), whole);
    assert!(whole.len() >= 35);
}

fn mistakes(scenario: &Scenario) -> Vec<String> {
    let fields = scenario.rules.iter().flat_map(|it| hold_to_schema(it));
    fields.chain(hold_to_near_misses(scenario)).map(|it| it.to_string()).collect()
}

#[test]
fn each_built_in_rule_has_a_case_a_near_miss_that_fires_it_and_no_unknown_field() {
    let scenarios = find(&[]).unwrap();
    assert_eq!(scenarios.iter().flat_map(mistakes).collect_vec(), [""; 0]);
    for (scenario, rule) in scenarios.iter().flat_map(|it| it.rules.iter().map(move |rule| (it, rule))) {
        let mut finds = scenario.near_misses.iter().flat_map(|it| &it.finds.value);
        assert!(finds.any(|it| it.starts_with(&format!("{} ", rule.name))), "{}", rule.id());
        assert!(rule.pitfall.is_some(), "{}", rule.id());
    }
}

fn unproved(keys: &str) -> Scenario {
    let rule = "detect:\n- name: r\n  severity: error\n  message: M\n  fix: F";
    from_text("a", &format!("{rule}\n  {}", keys.replace("; ", "\n  "))).unwrap()
}

#[test]
fn a_mistyped_field_is_refused_wherever_it_stands() {
    for (keys, right, wrong) in [
        ("when: pod.spec.nodeSelector.pool == 'a'", "nodeSelector", "nodeSelecter"),
        ("when: has(container.livenessProbe)", "livenessProbe", "livenesProbe"),
        (
            "kinds: [Job, Service]; when: object.spec.?backoffLimit.orValue(0) > 1",
            "backoffLimit",
            "backofLimit",
        ),
        ("kinds: Workload; when: oldObject.spec.replicas > 1", "replicas", "replica"),
        ("when: has(object.metadata.labels)", "labels", "lables"),
        ("define: {own: pod.spec}; when: own.hostPID", "hostPID", "hostPid"),
        ("define: {unread: pod.spec.hostPID}; when: 'true'", "hostPID", "hostPid"),
        ("each: pod.spec.volumes; define: {v: item.emptyDir}; when: v.medium == ''", "medium", "medum"),
        ("when: containers(pod).exists(c, c.ports.exists(p, has(p.hostPort)))", "hostPort", "hostPorts"),
        ("when: objects.Service[?'a'].?spec.?clusterIP.hasValue()", "clusterIP", "clusterIp"),
        ("when: everywhere.Secret['a'][0].immutable", "immutable", "imutable"),
        ("when: selected.exists(w, w.pod.spec.hostIPC)", "hostIPC", "hostIpc"),
        ("when: securityContext(pod, container).runAsUser == 0", "runAsUser", "runAsUsr"),
        ("vars: {pools: [a]}; when: size(vars.pools) > 0", "vars.pools", "vars.pool"),
        ("when: size(objects.ConfigMap) > 0", "ConfigMap", "Configmap"),
        ("kinds: Deployment; when: 'true'", "Deployment", "Deploymnet"),
        ("kinds: Deployment; when: 'true'", "Deployment", "Deployment.apps"),
        ("kinds: Deployment; when: 'true'", "Deployment", "apps/Deployment"),
        ("kinds: PersistentVolumeClaim; when: 'true'", "PersistentVolumeClaim", "PVC"),
        ("when: has(pod.spec); at: 'pod.spec.volumes[${{ 0 }}].secret'", "secret", "secrt"),
        ("kinds: Deployment; when: 'true'; patch: {object.spec.paused: null}", "paused", "pased"),
        ("kinds: Deployment; when: 'true'; patch: {object.spec.strategy: {type: Recreate}}", "type", "tpye"),
    ] {
        assert_eq!(mistakes(&unproved(keys)), [""; 0], "{keys}");
        let scenario = unproved(&keys.replace(right, wrong));
        let said = hold_to_schema(&scenario.rules[0]);
        let meant = format!("did you mean `{}`?", right.trim_start_matches("vars."));
        assert!(said.len() == 1 && format!("{said:?}").contains(&meant), "{wrong}: {said:?}");
    }
}

#[test]
fn a_field_may_be_old_new_custom_or_meant_to_be_unknown() {
    for keys in [
        "kinds: Service; when: has(object.spec.topologyKeys) || has(object.spec.trafficDistribution)",
        "kinds: Deployment; unknown-fields: updateStrategy; when: has(object.spec.updateStrategy)",
        "kinds: [Deployment, Rollout.argoproj.io]; when: has(object.spec.workloadRef)",
    ] {
        let scenario = unproved(keys);
        assert_eq!(mistakes(&scenario), [""; 0]);
        assert_eq!(foreign_kinds(&scenario.rules[0]).count(), usize::from(keys.contains("Rollout")));
    }
}

#[test]
fn a_near_miss_that_the_rules_do_not_bear_out_is_refused_at_its_line() {
    let example = documented("yaml").find(|it| it.contains("\nnear-misses:")).unwrap();
    let problems = |text: &str| from_text("a", text).map_or_else(|it| it, |it| hold_to_near_misses(&it));
    assert!(problems(example).is_empty() && mistakes(&from_text("a", example).unwrap()).is_empty());
    for (old, new, words) in [
        ("finds: []", "finds: [foreign warning app]", "the rules find []"),
        (
            "finds: [foreign warning app]",
            "finds: [foreign error app]",
            "the rules find [foreign warning app]",
        ),
        ("{apiVersion: v1, kind: Pod,", "{apiVersion: v1,", "no Kubernetes object"),
        ("    finds: []", "    k8s: newest\n    finds: []", "expected a version"),
    ] {
        let line = example[..example.find(old).unwrap()].matches('\n').count() + 1;
        let said = problems(&example.replace(old, new)).remove(0);
        assert!(said.message.contains(words) && said.source.as_ref().unwrap().line == line, "{said}");
    }
}

#[test]
fn the_functions_do_what_the_manual_says() {
    let evaluate = |text: &str| Scope::default().evaluate(&Expression::compile(text).unwrap());
    for line in documented("cel").next().unwrap().replace("\n  ", " ").lines() {
        assert_eq!(evaluate(line).map(|it| it.truth()), Ok(Some(true)), "{line}");
    }
    for wrong in [
        "roundUp('1', 2)",
        "roundUp(1.5, 2)",
        "containers({})",
        "image('nginx')",
        "selects([], {})",
        "image({'spec': {}})",
        "securityContext({}, {'spec': {}})",
        "podSecurity({}, {}, 'Restricted', 34)",
    ] {
        assert!(matches!(evaluate(wrong), Err(EvalError::Invalid(_))), "{wrong}");
    }
}

#[test]
fn a_rule_that_its_cases_do_not_bear_out_is_refused() {
    let example = documented("yaml").find(|it| it.contains("\ncases:")).unwrap();
    let problems = |text: &str| {
        let problems = from_text("a", text).map_or_else(|problems| problems, |it| hold_to_cases(&it));
        problems.iter().join("\n")
    };
    assert_eq!(problems(example), "");
    for (old, new, words) in [
        ("pool == 'old'", "pool == 'new'", "does not fire on what this case applies"),
        (
            "pod.spec.nodeSelector.pool == 'old'",
            "size(pod.spec.containers) == 1",
            "still fires after its `patch`",
        ),
        (
            "stdin: *pod}",
            "stdin: {<<: *pod, spec: {nodeSelector: {pool: old}, containers: []}}}",
            "fires on what this fix applies",
        ),
        (
            "role: pitfall",
            "role: pitfall\n    versions: <1.30",
            "the rule applies to 1.30, and this case does not",
        ),
        ("    patch:", "    upgrades-from: '1.30'\n    patch:", "is no upgrade from 1.30"),
        ("role: fix", "role: check", "`any-node` is a check, not a fix"),
        ("mended-by: any-node", "mended-by: any-nod", "did you mean `any-node`?"),
        ("mended-by: any-node", "mended-by: []", "names no case"),
        ("    pitfall: old-pool\n", "", "this needs `pitfall`"),
        ("when: pod.", "when: pods.", "did you mean `pod`?"),
        ("when: pod.", "when: item.", "`item` needs `each`"),
        ("at: pod.", "at: spec.", "starts from no `object`"),
        ("object.metadata.name", "object.metadata.nmae", "no such key: nmae"),
    ] {
        assert!(example.contains(old), "{old}");
        let said = problems(&example.replace(old, new));
        assert!(said.contains(words), "{new}: {said}");
    }
}
