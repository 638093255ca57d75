//! Clusters with declared settings, and a kubectl apart from the server.

use crate::machine::{Machine, fixture};

fn assert_settings_hold(machine: &Machine, version: &str) {
    let run = machine.run(&["run", "--k8s", version, &fixture("scenarios/settings.yaml")]);
    run.assert(0, "2 passed");
    assert_eq!(run.stderr.matches("running 2 cases on kind").count(), 1, "{run:?}");
    run.assert(0, "kubelet maxPods=20");
    machine.assert_nothing_left();
}

#[test]
fn each_setting_reaches_its_component_on_one_cluster() {
    assert_settings_hold(&Machine::new(), "1.34");
}

#[test]
#[ignore = "slow: a cluster for each of kubeadm's older formats"]
fn older_versions_take_the_same_settings() {
    let machine = Machine::new();
    ["1.20", "1.25"].into_iter().for_each(|version| assert_settings_hold(&machine, version));
}

#[test]
#[ignore = "slow: starts a cluster only to have it refuse"]
fn an_unknown_gate_is_refused_by_name() {
    let machine = Machine::new();
    let up = machine.run(&["cluster", "up", "--workers=1", "--feature-gates=NoSuchGate=true"]);
    up.assert(2, "unrecognized feature gate: NoSuchGate");
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: a start for each component"]
fn each_component_refuses_in_its_own_words() {
    let machine = Machine::new();
    machine.start_scenario("refused").wait().assert(2, "9 errors");
    let words = [
        "unrecognized feature gate: NoSuchGate",
        "SidecarContainers to false, feature is locked to true",
        "\"NoSuchPlugin\\\" is unknown",
        "unknown flag: --no-such-flag",
        "invalid argument \"many\" for \"--kube-api-qps\"",
        "unknown flag: --no-such-flag",
        "maxPod",
        "maxPods of type int32",
        "maxPods (--max-pods) -1 must not be a negative number",
    ];
    for (case, words) in machine.report()["cases"].as_array().unwrap().iter().zip(words) {
        assert!(case["reason"].as_str().unwrap().contains(words), "{words}: {case}");
    }
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts a cluster for a warning"]
fn a_matrix_of_clients_shares_its_cluster_and_warns_of_skew() {
    let machine = Machine::new();
    let scenario = fixture("scenarios/client.yaml");
    // `ci/test` builds the image of 1.23 in any case.
    let matrix = machine.run(&["matrix", "--k8s=1.34", "--kubectl=1.23,1.34", "--workers=1", &scenario]);
    matrix.assert(0, "at kubectl 1.34  client: 23 → 34");
    let warned: Vec<&str> = matrix.stderr.lines().filter(|line| line.contains("supported skew")).collect();
    assert!(matches!(warned[..], [line] if line.contains("kubectl 1.23")), "{matrix:?}");
    assert_eq!(matrix.stderr.matches("starting kind").count(), 1, "{matrix:?}");
    machine.assert_nothing_left();
}
