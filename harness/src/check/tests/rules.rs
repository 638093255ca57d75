//! The built-in rules: held to their cases, and to the edges in `rules/`.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value as Json;

use super::read;
use crate::check::{Groups, Judge, hold_to_cases};
use crate::spec::{Rule, built_in_rules, find, from_text};

#[test]
fn each_rule_fires_on_its_pitfall_and_is_silent_on_its_fixes() {
    let scenarios = find(&[]).unwrap();
    assert_eq!(scenarios.iter().flat_map(hold_to_cases).map(|it| it.to_string()).collect_vec(), [""; 0]);
    let describe = |it: &Arc<Rule>| (it.id(), it.title().to_owned(), it.when.value.text().to_owned());
    let whole = scenarios.iter().flat_map(|it| &it.rules).map(describe).collect_vec();
    assert_eq!(built_in_rules().iter().map(describe).collect_vec(), whole);
    assert!(whole.len() >= 35);
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edge {
    title: String,
    objects: Vec<Json>,
    #[serde(default)]
    old: Vec<Json>,
    k8s: Option<String>,
    /// `RULE SEVERITY OBJECT`.
    finds: Vec<String>,
}

#[test]
fn each_rule_finds_what_its_edges_say() {
    let mut wrong = Vec::new();
    for (scenario, rules) in built_in_rules().into_iter().into_group_map_by(|it| it.scenario.clone()) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("harness/src/check/tests/rules/{scenario}.yaml"));
        let text = std::fs::read_to_string(&path).expect(&scenario);
        // As manifests are read, so that merge keys and `yes` mean the same.
        let list = read(&format!("apiVersion: v1\nkind: Edges\nedges:\n{text}")).remove(0);
        let edges: Vec<Edge> = serde_json::from_value(list.json["edges"].clone()).expect(&scenario);
        for rule in &rules {
            let prefix = format!("{} ", rule.name);
            assert!(edges.iter().flat_map(|it| &it.finds).any(|it| it.starts_with(&prefix)), "{}", rule.id());
        }
        for Edge { title, objects, old, k8s, finds } in edges {
            let [new, old] = [objects, old].map(|all| {
                // An object may be text, for what JSON cannot say.
                let text = |it: &Json| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
                Groups::new(all.iter().flat_map(|it| read(&text(it))).collect())
            });
            let version = k8s.as_deref().unwrap_or("1.34").parse().unwrap();
            let judged = Judge { rules: &rules, version, old: &old, gathers: false }.judge(&new);
            let found = judged.found.iter().map(|it| &it.finding);
            let found = found.map(|it| format!("{} {} {}", it.rule, it.severity, it.object.name));
            let found = found.chain(judged.unjudged).sorted().collect_vec();
            if found != finds.into_iter().sorted().collect_vec() {
                wrong.push(format!("{scenario}: {title}: {found:?}"));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_rule_that_its_cases_do_not_bear_out_is_refused() {
    let page = include_str!("../../../../docs/rules.md");
    let example = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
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
