//! A pitfall's claim goes red once its input is mended. The case that shows it is derived from the scenario's file: the
//! steps of a fix, and then the pitfall's last claim about a definition that the fix reads too.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};

use crate::support::{finish, kubelore, text};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The conditions of these steps and of their groups, in order.
fn claims(steps: &Value) -> Vec<&str> {
    let mut found = Vec::new();
    for step in items(steps) {
        found.extend(["expect", "eventually", "consistently"].iter().filter_map(|verb| step[verb].as_str()));
        found.extend(claims(&step["steps"]));
    }
    found
}

/// Each way to derive the case, the closest first.
fn candidates(scenario: &Value) -> Vec<Value> {
    let with_role =
        |role: &'static str| items(&scenario["cases"]).iter().filter(move |case| case["role"] == role);
    let definitions = scenario["define"].as_object().unwrap().keys();
    let definitions = definitions.map(|name| Regex::new(&format!(r"\b{name}\b")).unwrap()).collect_vec();
    // A fix that needs no other version or cluster can be run anywhere.
    let fixes = with_role("fix").sorted_by_key(|fix| {
        (fix.get("cluster").is_some(), fix["versions"].as_str().is_some_and(|it| !it.starts_with('>')))
    });
    let mut found = Vec::new();
    for (pitfall, fix) in with_role("pitfall").cartesian_product(fixes) {
        let is_shared = |claim: &&str| {
            definitions.iter().any(|name| {
                name.is_match(claim) && claims(&fix["steps"]).iter().any(|own| name.is_match(own))
            })
        };
        for claim in claims(&pitfall["steps"]).into_iter().rev().filter(is_shared) {
            let (mut derived, mut case) = (scenario.clone(), fix.clone());
            case["steps"].as_array_mut().unwrap().push(json!({"expect": claim, "say": "the pitfall"}));
            derived["cases"] = json!([case]);
            found.push(derived);
        }
    }
    found
}

/// Writes the first candidate in which the fix binds every name that the claim reads.
fn derive(name: &str, folder: &Path) {
    let scenario: Value =
        serde_saphyr::from_str(&text(&Path::new(ROOT).join(format!("scenarios/{name}/scenario.yaml"))))
            .unwrap();
    let file = folder.join(name).join("scenario.yaml");
    fs::create_dir(folder.join(name)).unwrap();
    let is_valid = |candidate: &Value| {
        fs::write(&file, format!("{candidate:#}")).unwrap();
        kubelore().arg("lint").arg(&file).output().unwrap().status.success()
    };
    assert!(
        candidates(&scenario).iter().any(is_valid),
        "no fix of {name} reads a definition that a pitfall's claim reads"
    );
}

/// A folder with `scenarios`.
fn derived(names: &[String]) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("scenarios")).unwrap();
    std::os::unix::fs::symlink(format!("{ROOT}/manifests"), dir.path().join("manifests")).unwrap();
    names.iter().for_each(|name| derive(name, &dir.path().join("scenarios")));
    dir
}

fn assert_red(names: &[String]) {
    let dir = derived(names);
    let ran = finish(kubelore().current_dir(&dir).args(["run", "./scenarios"]));
    assert_eq!(ran.cases().len(), names.len());
    let is_red = |case: &Value| {
        let stopped = items(&case["steps"]).iter().find(|step| step["ok"] == false);
        case["outcome"] == "failed" && stopped.is_some_and(|step| step["say"] == "the pitfall")
    };
    let (skipped, run): (Vec<_>, Vec<_>) = ran.cases().iter().partition(|case| case["outcome"] == "skipped");
    assert!(skipped.len() <= names.len() / 10, "{}", ran.printed);
    let wrong = run.iter().filter(|case| !is_red(case)).map(|case| &case["id"]).collect_vec();
    assert!(wrong.is_empty(), "{}\nnot red at the pitfall's claim: {wrong:?}", ran.printed);
    println!("{} red, {} skipped", run.len(), skipped.len());
}

fn every_name() -> Vec<String> {
    let files = fs::read_dir(format!("{ROOT}/scenarios")).unwrap();
    files
        .map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned())
        .sorted()
        .collect()
}

#[test]
fn every_scenario_has_a_fix_that_speaks_of_its_pitfall() {
    derived(&every_name());
}

#[test]
fn each_documented_pitfall_is_gone_after_its_fix() {
    assert_red(
        &["anti-affinity", "image-drift", "port-patching", "rollout-status", "rwo-rolling-update"]
            .map(String::from),
    );
}

#[test]
#[ignore = "slow: runs a case of every scenario"]
fn every_pitfall_is_gone_after_its_fix() {
    assert_red(&every_name());
}
