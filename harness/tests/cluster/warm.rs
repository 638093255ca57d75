//! Clusters that several runs use.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;

use crate::machine::{Machine, fixture};

const LOADED: &str = "localhost/kubelore-loaded:1";

#[test]
fn a_warm_cluster_is_whole_private_and_made_once() {
    let machine = Machine::new();
    let [first, second] = [(); 2].map(|()| machine.start(&["cluster", "up", "--workers=2"]));
    let name = first.wait().succeeded();
    assert_eq!(second.wait().succeeded(), name);

    let kubeconfig = machine.run(&["cluster", "kubeconfig"]).succeeded();
    assert_eq!(fs::metadata(kubeconfig).unwrap().permissions().mode() & 0o777, 0o600);
    let listing = machine.own(&["ps", "--format={{.Names}} {{.Ports}}"]).join(" ");
    let published: Vec<_> = listing.split(' ').filter(|word| word.contains("->")).collect();
    assert_eq!(published.len(), 2, "the API server and the registry: {listing}");
    assert!(published.iter().all(|port| port.starts_with("127.0.0.1:")), "{listing}");

    let whole = fixture("scenarios/whole.yaml");
    for run in [(); 2].map(|()| machine.start(&["run", "--workers=2", &whole])) {
        run.wait().assert(0, "3 passed");
    }
    let layer = machine.path(&format!("state/clusters/{name}/busybox.tar"));
    machine.ask(&["import", "--change=ENV FROM=engine", layer.to_str().unwrap(), LOADED]);
    let load = machine.run(&["run", "--workers=2", &fixture("scenarios/load.yaml")]);
    machine.ask(&["rmi", LOADED]);
    load.assert(0, "1 passed");
    assert_eq!(*machine.names.borrow(), [name].into());
    machine.run(&["cluster", "down"]).succeeded();
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts a cluster only to kill its run"]
fn the_next_run_thaws_a_killed_runs_node_and_frees_its_disk() {
    let machine = Machine::new();
    let name = machine.run(&["cluster", "up", "--workers=1"]).succeeded();
    let mut run = machine.start_scenario("frozen");
    run.until("the freeze", || !machine.containers("paused").is_empty());
    let disk = machine.disk();
    let has_disk = || Machine::is_looped(&disk);

    machine.run(&["cluster", "up", "--workers=1"]).succeeded();
    assert_eq!(machine.containers("paused"), [format!("{name}-worker")], "a live run's node stays frozen");
    assert!(has_disk(), "a live run keeps its disk");

    run.signal(Signal::KILL);
    machine.run(&["run", "--workers=1", &fixture("scenarios/one-step.yaml")]).assert(0, "1 passed");
    assert!(machine.containers("paused").is_empty());
    machine.until("the loop device to be freed", || !has_disk());
    machine.run(&["cluster", "down"]).succeeded();
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts a cluster only to kill its run"]
fn a_cluster_goes_even_with_a_frozen_node_and_a_disk() {
    let machine = Machine::new();
    let mut run = machine.start_scenario("frozen");
    run.until("the freeze", || !machine.containers("paused").is_empty());
    let disk = machine.disk();

    machine.run(&["cluster", "down"]).succeeded();
    assert_eq!(machine.containers("paused").len(), 1, "a live run's cluster stays");

    run.signal(Signal::KILL);
    machine.run(&["cluster", "down"]).assert(0, "which an earlier run left");
    machine.assert_nothing_left();
    machine.until("the loop device to be freed", || !Machine::is_looped(&disk));
}

#[test]
#[ignore = "slow, and ci/outside shows the same under nextest"]
fn a_shared_cluster_serves_many_processes_and_goes_after_the_last() {
    let machine = Machine::new();
    let scenario = fixture("scenarios/one-step.yaml");
    for _wave in 0..2 {
        for run in [(); 3].map(|()| machine.start(&["run", "--share", "--workers=1", &scenario])) {
            run.wait().assert(0, "1 passed");
        }
    }
    assert_eq!(machine.names.borrow().len(), 1);
    machine.until("the reaper to finish", || machine.processes().is_empty());
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts two clusters"]
fn a_stopped_cluster_is_replaced() {
    let machine = Machine::new();
    let old = machine.run(&["cluster", "up", "--workers=1"]).succeeded();
    machine.ask(&["kill", &format!("{old}-control-plane")]);
    let up = machine.run(&["cluster", "up", "--workers=1"]);
    up.assert(0, &format!("{old} has stopped, and is replaced"));
    assert!(!machine.run(&["cluster", "list"]).succeeded().contains(&old));
    machine.run(&["cluster", "down"]).succeeded();
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: starts two clusters"]
fn two_cold_runs_each_get_their_own() {
    let machine = Machine::new();
    let scenario = fixture("scenarios/one-step.yaml");
    for run in [(); 2].map(|()| machine.start(&["run", "--workers=1", &scenario])) {
        run.wait().assert(0, "1 passed");
    }
    assert_eq!(machine.names.borrow().len(), 2);
    machine.assert_nothing_left();
}
