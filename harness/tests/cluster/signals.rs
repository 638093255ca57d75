//! A run that is stopped while its cluster is being made or deleted.

use rustix::process::Signal;

use crate::machine::Machine;
use crate::running::Running;

/// How far the cluster has come.
#[derive(Clone, Copy, Debug)]
enum Stage {
    Noted,
    FirstContainer,
    ControlPlane,
}

fn start_until(machine: &Machine, stage: Stage) -> Running<'_> {
    let mut run = machine.start_scenario("one-step");
    run.until(&format!("{stage:?}"), || match stage {
        Stage::Noted => machine.entries().iter().any(|entry| entry.join("record.json").exists()),
        Stage::FirstContainer => !machine.own(&["ps", "--all", "--format={{.Names}}"]).is_empty(),
        Stage::ControlPlane => machine.containers("running").iter().any(|name| {
            let mut probe = machine.engine_caller(&machine.engine);
            let probe = probe.args(["exec", name, "test", "-e", "/etc/kubernetes/manifests/etcd.yaml"]);
            name.ends_with("control-plane") && probe.output().unwrap().status.success()
        }),
    });
    run
}

const STAGES: [Stage; 3] = [Stage::Noted, Stage::FirstContainer, Stage::ControlPlane];

#[test]
fn an_interrupted_start_leaves_nothing() {
    let machine = Machine::new();
    for stage in STAGES {
        for signal in [Signal::INT, Signal::TERM] {
            start_until(&machine, stage).interrupt(signal);
            assert_eq!(machine.report()["interrupted"], true);
            machine.assert_nothing_left();
        }
    }
}

#[test]
fn the_next_command_undoes_a_killed_start() {
    let machine = Machine::new();
    for stage in STAGES {
        assert_eq!(start_until(&machine, stage).signal(Signal::KILL).code, None);
        assert!(machine.run(&["cluster", "list"]).succeeded().contains("abandoned"));
        machine.run(&["images", "build"]).assert(0, "which an earlier run left");
        machine.assert_nothing_left();
    }
}

#[test]
#[ignore = "slow: starts three clusters"]
fn a_signal_does_not_stop_the_deletion() {
    let machine = Machine::new();
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let mut run = machine.start_scenario("one-step");
        run.until_printed("PASS");
        if signal == Signal::KILL {
            run.signal(signal);
            machine.run(&["cluster", "down"]).assert(0, "which an earlier run left");
        } else {
            run.interrupt(signal);
            assert_eq!(machine.report()["cases"][0]["outcome"], "passed");
        }
        machine.assert_nothing_left();
    }
}
