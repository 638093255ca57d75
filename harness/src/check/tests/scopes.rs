//! Plain files that were put together show all that each file and folder shows alone.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::related::{object, template};
use super::{read, rule};
use crate::check::Judge;
use crate::check::environment::{Environment, Past};
use crate::check::input::Manifest;
use crate::cluster::DEFAULT_VERSION;
use crate::model::Finding;
use crate::spec::{Rule, built_in_rules};

const SELECTED: &str = "${{ selected.map(w, w.metadata.name).join(',') }}";

fn inferred(files: &[(&str, String)]) -> Environment {
    let file = |(home, text): &(&str, String)| {
        read(text)
            .into_iter()
            .map(|it| Manifest { file: (*home).into(), home: (*home).into(), ..it })
            .collect_vec()
    };
    Environment {
        is_inferred: true,
        ..Environment::new(".", files.iter().flat_map(file).collect(), DEFAULT_VERSION)
    }
}

fn findings(rules: &[Arc<Rule>], environment: Environment) -> Vec<Finding> {
    let judged = Judge { rules, gathers: false }.judge(&[environment], &Past::default());
    judged.whole().unwrap().into_iter().map(|it| *it.finding).collect()
}

fn said(rules: &[Arc<Rule>], environment: Environment) -> Vec<String> {
    findings(rules, environment)
        .iter()
        .map(|it| format!("{} {} {}", it.file, it.severity, it.message))
        .collect()
}

fn of_scenarios(names: &[&str]) -> Vec<Arc<Rule>> {
    built_in_rules().into_iter().filter(|it| names.contains(&it.scenario.as_str())).collect()
}

fn deployment(name: &str, labels: &str) -> String {
    object("Deployment", &format!("name: {name}"), &format!("replicas: 2, {}", template(labels)))
}

fn service(name: &str, labels: &str) -> String {
    object("Service", &format!("name: {name}"), &format!("selector: {{{labels}}}"))
}

fn budget(name: &str, labels: &str) -> String {
    let spec = format!("minAvailable: 2, selector: {{matchLabels: {{{labels}}}}}");
    object("PodDisruptionBudget", &format!("name: {name}"), &spec)
}

#[test]
fn the_pods_of_the_next_folder_make_no_room_for_a_budget() {
    let environment = inferred(&[
        ("/r/prod/budget.yaml", budget("shop-prod", "app: shop")),
        ("/r/prod/shop.yaml", deployment("shop-prod", "app: shop")),
        ("/r/staging/shop.yaml", deployment("shop-staging", "app: shop")),
    ]);
    let rules = of_scenarios(&["pdb-blocks-drain"]);
    let found = said(&rules, environment.clone());
    assert!(
        found.len() == 1 && found[0].contains("error With `minAvailable: 2` and 2 replicas of `shop-prod`"),
        "{found:?}"
    );
    // These are known to be deployed together.
    assert_eq!(said(&rules, Environment { is_inferred: false, ..environment }), [""; 0]);
}

#[test]
fn a_rule_is_asked_once_for_each_set_that_a_selector_picks() {
    let sets = |in_its_file: String| {
        let environment = inferred(&[
            ("/r/a/b/c/service.yaml", service("s", "app: shop") + &in_its_file),
            ("/r/a/b/near.yaml", deployment("near", "app: shop")),
            ("/r/a/other.yaml", deployment("other", "app: other")),
            ("/r/ab/far.yaml", deployment("far", "app: shop")),
        ]);
        // With a path for each size, no finding hides another.
        let at = "object.spec.ports[${{ size(selected) }}]";
        let rules = rule(&format!("kinds: Service, when: true, at: '{at}', message: \"[{SELECTED}]\""));
        findings(&rules, environment).into_iter().map(|it| it.message).join(" ")
    };
    assert_eq!(sets(String::new()), "[near,far] [near]");
    assert_eq!(sets(deployment("own", "app: shop")), "[own,near,far] [own,near] [own]");
    assert_eq!(sets(deployment("own", "app: other")), "[near,far] [near] []");
    assert_eq!(sets(deployment("own, namespace: elsewhere", "app: shop")), "[near,far] [near]");
}

#[test]
fn of_the_findings_for_one_path_the_most_severe_stays_and_then_the_widest() {
    let kept = |note_when: &str| {
        let environment = inferred(&[
            ("/r/a/all.yaml", service("s", "app: shop") + &deployment("one", "app: shop")),
            ("/r/a/two.yaml", deployment("two", "app: shop")),
            ("/r/three.yaml", deployment("three", "app: shop")),
        ]);
        said(
            &rule(&format!("kinds: Service, when: true, note-when: {note_when}, message: \"{SELECTED}\"")),
            environment,
        )
    };
    assert_eq!(kept("false"), ["/r/a/all.yaml error one,two,three"]);
    assert_eq!(kept("size(selected) == 3"), ["/r/a/all.yaml error one,two"]);
    assert_eq!(kept("size(selected) > 1"), ["/r/a/all.yaml error one"]);
}

#[test]
fn copies_are_each_judged_and_count_as_one() {
    let both = deployment("web", "app: shop") + &service("front", "app: shop");
    let environment = inferred(&[("/r/a/all.yaml", both.clone()), ("/r/b/all.yaml", both)]);
    let rules = rule("when: true, message: '${{ (selected + selectedBy).map(o, o.metadata.name) }}'");
    let wanted = ["a", "b"].into_iter().cartesian_product(["front", "web"]);
    let wanted =
        wanted.map(|(folder, name)| format!("/r/{folder}/all.yaml error [\"{name}\"]")).collect_vec();
    assert_eq!(said(&rules, environment), wanted);
}

#[test]
fn the_workload_that_a_service_has_missed_is_one_of_its_own_scope() {
    let environment = inferred(&[
        ("/r/prod/all.yaml", service("front", "a: x, b: x, c: x") + &deployment("prod", "a: x, b: x")),
        (
            "/r/staging/all.yaml",
            deployment("staging", "a: x, b: x, c: x") + &deployment("alike", "a: x, b: x"),
        ),
    ]);
    let found = said(&of_scenarios(&["service-selects-nothing"]), environment);
    assert!(found.len() == 1 && found[0].contains("Deployment `prod` lack `c=x`"), "{found:?}");
}

const FILES: [&str; 4] = ["/r/a/b/1.yaml", "/r/a/b/2.yaml", "/r/a/3.yaml", "/r/c/4.yaml"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn the_whole_finds_what_each_file_and_folder_finds(objects in prop::collection::vec((0..4_usize, 0..4, 0..3_usize), 2..10)) {
        static RULES: LazyLock<Vec<Arc<Rule>>> =
            LazyLock::new(|| of_scenarios(&["pdb-blocks-drain", "service-selects-nothing"]));
        let files = objects.iter().enumerate().map(|(number, &(file, sort, labels))| {
            let make = match sort { 0 => service, 1 => budget, _ => deployment };
            (FILES[file], make(&format!("n{number}"), ["a: x", "a: x, b: x", "a: x, b: x, c: x"][labels]))
        }).collect_vec();
        let found = |scope: &str| -> BTreeSet<String> {
            let own = files.iter().filter(|(home, _)| home.starts_with(scope)).cloned().collect_vec();
            findings(&RULES, inferred(&own)).iter().map(|it| format!("{} {}", it.rule, it.object)).collect()
        };
        let whole = found("/r/");
        for scope in FILES.into_iter().chain(["/r/a/", "/r/a/b/"]) {
            prop_assert!(found(scope).is_subset(&whole), "{scope}");
        }
    }
}
