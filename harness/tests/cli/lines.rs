//! Where a finding points, with the real kustomize and helm.
//!
//! A team's rules find something at each of a few paths of every Deployment. A line that ends in `#@ web.image` is
//! where that of the rule `image` is wanted for the object `web`, and `web.image!` is one that a comment silences.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Folder;

const PATHS: [(&str, &str); 12] = [
    ("replicas", "object.spec.replicas"),
    ("strategy", "object.spec.strategy.type"),
    ("host", "pod.spec.hostNetwork"),
    ("grace", "pod.spec.terminationGracePeriodSeconds"),
    ("tolerations", "pod.spec.tolerations"),
    ("container", "pod.spec.containers[0]"),
    ("image", "pod.spec.containers[0].image"),
    ("resources", "pod.spec.containers[0].resources"),
    ("memory", "pod.spec.containers[0].resources.limits.memory"),
    ("cpu", "pod.spec.containers[0].resources.limits.cpu"),
    ("root", "pod.spec.containers[0].securityContext.runAsNonRoot"),
    ("second", "pod.spec.containers[1].image"),
];

/// Each file of the text starts with a line `==> NAME`.
fn folder(text: &str) -> Folder {
    let rule = |(name, at): (&str, &str), kind: &str| {
        format!(
            "  - {{name: {name}, severity: warning, kinds: [{kind}], when: 'true', at: '{at}', message: A., fix: B.}}\n"
        )
    };
    let others = [
        rule(("data", "object.data.mode"), "ConfigMap"),
        rule(("scope", "object.spec.scope"), "CustomResourceDefinition"),
    ];
    let rules = format!("detect:\n{}{}", PATHS.map(|it| rule(it, "Deployment")).concat(), others.concat());
    let folder = Folder::with(&[("at.yaml", &rules)]);
    files(text).for_each(|(name, text)| folder.write(name, text));
    folder
}

fn files(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("==> ").filter_map(|it| it.split_once('\n'))
}

/// Each finding of the team's rules as `OBJECT.RULE`, with its place.
#[track_caller]
fn places(folder: &Folder, arguments: &str) -> BTreeMap<String, String> {
    let ran = folder.kubelore(&format!("check {arguments} --rules at.yaml --json -"));
    assert!(
        ran.code == 1 && !(ran.stdout.contains("is stale") || ran.stderr.contains("is stale")),
        "{}",
        ran.stderr
    );
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let mut places = BTreeMap::new();
    for (list, sign) in [("findings", ""), ("silenced", "!")] {
        for it in report[list].as_array().into_iter().flatten().filter(|it| it["scenario"] == "at") {
            let name = it["object"]["name"].as_str().unwrap();
            let name = name.strip_prefix("p-settings-").map_or(name, |_| "p-settings");
            let (key, place) =
                (format!("{name}.{}{sign}", it["rule"]), format!("{}:{}", it["file"], it["line"]));
            places.insert(key.replace('"', ""), place.replace('"', ""));
        }
    }
    places
}

#[track_caller]
fn assert_marks(text: &str, places: &BTreeMap<String, String>) {
    let lines = files(text)
        .flat_map(|(name, text)| text.lines().zip(1..).map(move |(it, at)| (it, format!("{name}:{at}"))));
    let marks = lines.filter_map(|(line, place)| Some((line.split_once("#@ ")?.1, place)));
    let marks: Vec<(&str, String)> =
        marks.flat_map(|(all, place)| all.split(' ').map(move |it| (it, place.clone()))).collect();
    let wrong = marks.iter().filter(|(mark, place)| places.get(*mark) != Some(place));
    let wrong: Vec<String> =
        wrong.map(|(mark, place)| format!("{mark}: {:?}, not {place}", places.get(*mark))).collect();
    assert!(!marks.is_empty() && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_finding_in_an_overlay_points_at_what_last_set_the_value() {
    let text = include_str!("lines/overlays.txt");
    assert_marks(text, &places(&folder(text), "prod"));
}

#[test]
fn a_finding_in_a_chart_points_at_the_value_that_decides_or_at_the_template() {
    let text = include_str!("lines/chart.txt");
    let folder = folder(text);
    assert_marks(text, &places(&folder, "shop --values shop/values-prod.yaml --set worker.grace=30"));
    folder.shell("helm package shop");
    assert_eq!(places(&folder, "shop-1.0.0.tgz")["web.image"], "shop-1.0.0.tgz/templates/apps.yaml:null");
}

#[test]
fn a_finding_points_into_what_flux_and_argo_cd_add() {
    let text = include_str!("lines/gitops.txt");
    let folder = folder(text);
    folder.shell("git init -q . && git remote add origin https://git.example/shop.git");
    assert_marks(text, &places(&folder, "cluster"));
}
