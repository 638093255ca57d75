//! KUTTL's tests and suites, as they are.

use crate::support::run;

#[test]
fn a_test_means_what_it_means_to_kuttl() {
    let ran = run(&["kuttl/suite.yaml"]).exited(1);
    for name in ["passes", "details", "only-applies", "orphans"] {
        assert_eq!(ran.case(name)["outcome"], "passed", "{name}: {}", ran.printed);
    }
    for (name, outcome, file, reason) in [
        ("lists-are-exact", "failed", "00-assert.yaml:9", "still after 1s"),
        ("is-still-there", "failed", "00-errors.yaml:1", "configmap/a is like this"),
        ("never-succeeds", "failed", "00-assert.yaml:5", "still after 3s"),
        ("never-together", "failed", "00-errors.yaml:1", "configmap/late is like this"),
        ("lacks-a-reference", "failed", "00-assert.yaml:4", "no ConfigMap is like this"),
        ("two-asserts", "failed", "00-assert.yaml:3", "exited with 1"),
        ("forbids-part-of-a-list", "error", "00-errors.yaml:4", "only the form differs"),
        ("lacks-a-program", "error", "00-start.yaml:3", "cannot run ./absent"),
    ] {
        assert_eq!(ran.case(name)["outcome"], outcome, "{name}: {}", ran.printed);
        ran.assert_printed(&[&format!("kuttl/tests/{name}/{file}"), reason]);
    }
    assert_eq!(ran.case("ends-in-echo")["outcome"], "failed");
    assert_eq!(ran.case("breaks-an-always")["outcome"], "failed");
    assert!(!ran.report.to_string().contains("unseen-4711"));
}

#[test]
fn a_test_suite_needs_no_scenario() {
    let ran = run(&["kuttl/whole"]).exited(0);
    assert_eq!(ran.case("prepared")["id"], "config::prepared");
    ran.assert_printed(&["`parallel` has no effect: give --jobs"]);
    assert!(!ran.printed.contains("skipDelete"), "{}", ran.printed);
}

#[test]
fn on_an_existing_cluster_a_test_stays_in_its_namespace() {
    run(&["kuttl/host.yaml", &format!("--set=kubelore={}", env!("CARGO_BIN_EXE_kubelore"))]).exited(0);
}
