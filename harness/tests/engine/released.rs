//! A scenario of the last release gives the results that it gave then, but for a claim that passed with a doubt.

use serde_json::Value;

use crate::support::{run, scenario, text};

#[test]
fn a_scenario_of_format_1_runs_as_it_did() {
    let [file, report] = ["yaml", "json"].map(|extension| format!("../../released/format-1.{extension}"));
    let ran = run(&[&file, "--baseline", &report]).exited(1);
    let doubtful = ran.case("doubtful");
    assert!(doubtful["outcome"] == "error" && doubtful["doubts"][0]["kind"] == "types", "{}", ran.printed);

    let then: Value = serde_json::from_str(&text(&scenario(&report))).unwrap();
    assert_eq!(ran.report["runs"][0]["scenarios"], then["runs"][0]["scenarios"]);
    for old in then["runs"][0]["cases"].as_array().unwrap() {
        let new = ran.case(old["id"].as_str().unwrap().split_once("::").unwrap().1);
        if new == doubtful {
            continue;
        }
        for key in ["outcome", "reason", "title", "role", "assertions", "recorded", "measured"] {
            assert_eq!(new[key], old[key], "{key} of {}", old["id"]);
        }
        let verbs = |case: &Value| {
            Vec::from_iter(case["steps"].as_array().into_iter().flatten().map(|step| step["verb"].clone()))
        };
        assert_eq!(verbs(new), verbs(old));
    }
}
