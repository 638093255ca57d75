//! Each built-in patch, on each near miss in which its rule fires.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::edited;
use crate::check::input::Manifest;
use crate::check::mend::change::steps;
use crate::check::mend::step::applied;
use crate::check::tests::{judge, read, rule};
use crate::check::{Found, Judge, without_nulls};
use crate::cluster::DEFAULT_VERSION;
use crate::model::Safety;
use crate::object::as_text;
use crate::spec::{Located, built_in_rules, find};

fn manifests(objects: &[Located<Json>]) -> Vec<Manifest> {
    objects.iter().flat_map(|it| read(&as_text(&it.value))).collect()
}

#[test]
fn a_safe_patch_raises_nothing_even_where_the_original_is_deployed() {
    let rules = built_in_rules();
    let (mut raised, mut ended): (BTreeSet<(String, String)>, BTreeSet<String>) = Default::default();
    for scenario in find(&[]).unwrap() {
        for near_miss in &scenario.near_misses {
            let (objects, old) = (manifests(&near_miss.objects), manifests(&near_miss.old));
            let judge = |now: &[Manifest], before: &[Manifest]| {
                let version = near_miss.k8s.unwrap_or(DEFAULT_VERSION);
                Judge { rules: &rules, gathers: false }.one(now.to_vec(), before.to_vec(), version).found
            };
            let ids = |found: &[Found]| found.iter().counts_by(|it| it.rule.id());
            let found = judge(&objects, &old);
            for own in found.iter().filter(|it| it.rule.scenario == scenario.name && !it.patch.is_empty()) {
                let (id, at, mut mended) = (own.rule.id(), own.position.manifest, objects.clone());
                let written = without_nulls(&objects[at].json);
                let json = applied(&written, &steps(own, &objects[at])).unwrap();
                let text = serde_saphyr::to_string(&written).unwrap();
                assert!(edited(&text, &json).is_some(), "{id}: {text}");
                mended[at].json = Arc::new(json);

                let (before, after) = (ids(&found), ids(&judge(&mended, &old)));
                let ends = after.get(&id) < before.get(&id);
                assert!(ends || own.rule.safety == Safety::Unsafe, "{id}: {}", near_miss.title.value);
                ended.extend(ends.then(|| id.clone()));
                // A rule about a change has said what is deployed.
                let deployed = (!own.rule.is_about_a_change()).then(|| ids(&judge(&mended, &objects)));
                for (other, count) in after.iter().chain(deployed.iter().flatten()) {
                    raised.extend((Some(count) > before.get(other)).then(|| (id.clone(), other.clone())));
                }
            }
        }
    }
    for rule in rules.iter().filter(|it| !it.patch.is_empty()) {
        assert!(ended.contains(&rule.id()), "the patch of {} ends it in no near miss", rule.id());
        let others = raised.iter().filter(|(id, _)| *id == rule.id()).collect_vec();
        assert!(rule.safety == Safety::Unsafe || others.is_empty(), "{others:?}");
    }
    let manual = include_str!("../../../../../docs/fixes.md");
    let rows = regex::regex!(r"(?m)^\| `([a-z0-9/-]+)` \| `([a-z0-9/-]+)` \|$").captures_iter(manual);
    let documented: BTreeSet<_> = rows.map(|it| (it[1].to_owned(), it[2].to_owned())).collect();
    assert!(documented.len() >= 4 && documented.is_subset(&raised), "{raised:#?}");
    let safe = rules.iter().filter(|it| it.safety == Safety::Safe).map(|it| it.id()).collect_vec();
    let rows = regex::regex!(r"(?m)^\| `([a-z-]+/[a-z-]+)` \| [a-z]").captures_iter(manual);
    assert_eq!(safe, rows.map(|it| it[1].to_owned()).collect_vec());
}

/// What the patch makes of the object.
fn patched(patch: &str, object: &str) -> Json {
    let objects = read(object);
    let found = judge(&rule(&format!("when: 'true', message: M, patch: {patch}")), objects.clone());
    applied(&objects[0].json, &steps(&found[0], &objects[0])).unwrap()
}

#[test]
fn what_only_rules_see_is_not_written() {
    let pod = "{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}}";
    let same = Json::clone(&read(pod)[0].json);
    assert_eq!(patched("{object: '${{ object }}'}", pod), same);
    assert_eq!(patched("{pod.spec: '${{ pod.spec }}'}", pod), same);
    let copy = patched("{'pod.spec.initContainers[0]': '${{ merged(container, {\"name\": \"b\"}) }}'}", pod);
    assert_eq!(
        copy["spec"]["initContainers"],
        json!([{"name": "b", "image": "a", "resources": {"limits": {"cpu": "1"}}}])
    );

    let secret = "{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}";
    assert_eq!(
        patched("{object.stringData.b: 'is ${{ object.stringData.a }}'}", secret)["stringData"]["b"],
        json!(null)
    );
    assert_eq!(patched("{object.immutable: true}", secret)["immutable"], true);
}

#[test]
fn a_default_is_written_if_the_change_would_end_it() {
    let pod = "{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, resources: {limits: {cpu: 1}}}]}}";
    let patch = "{container.resources.requests: '${{ container.resources.requests }}', container.resources.limits: null}";
    assert_eq!(patched(patch, pod)["spec"]["containers"][0]["resources"], json!({"requests": {"cpu": "1"}}));
}
