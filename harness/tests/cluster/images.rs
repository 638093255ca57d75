//! Where node images come from. The only registry that these tests name is one of their own, on loopback.

use std::io::Write;
use std::net::TcpListener;

use rustix::process::Signal;

use crate::machine::{Machine, fixture};
use crate::running::Ended;

/// A version whose image the tests delete and build again.
const SPARE: &str = "--k8s=1.33";

/// Runs kubelore with its default source of images, and a registry that refuses everything.
fn without_registry(machine: &Machine, args: &[&str]) -> Ended {
    let registry = TcpListener::bind("127.0.0.1:0").unwrap();
    let mirror = format!("--mirror={}", registry.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in registry.incoming().flatten() {
            client.write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n").ok();
        }
    });
    machine.spawn(machine.kubelore(args).arg(mirror).env_remove("KUBELORE_IMAGES")).wait()
}

fn forget_spare(machine: &Machine) {
    for image in machine.ask(&["images", "--format={{.Repository}}:{{.Tag}}"]) {
        if image.starts_with("localhost/kubelore-node:v1.33.") {
            machine.ask(&["rmi", &image]);
        }
    }
}

#[test]
fn a_version_that_cannot_be_had_names_those_that_can() {
    let machine = Machine::new();
    let up = without_registry(&machine, &["cluster", "up", "--k8s=1.27"]);
    up.assert(3, "Kubernetes 1.27 cannot be had without a registry; these can: 1.20.3, ");
    up.assert(3, "/kindest/node:v1.27.16@sha256:");
    machine.assert_nothing_left();
    machine.run(&["images", "build", "--k8s=1.99"]).assert(3, "Kubernetes 1.99 cannot be had from packages");
}

#[test]
fn a_missing_engine_is_named() {
    let machine = Machine::new();
    for args in [&["doctor"][..], &["cluster", "up"]] {
        let ended = machine.spawn(machine.kubelore(args).env("PATH", machine.path("tmp"))).wait();
        ended.assert(3, "no container engine works; install Podman or start Docker");
    }
}

#[test]
#[ignore = "slow: builds a node image"]
fn an_image_that_cannot_be_pulled_is_built() {
    let machine = Machine::new();
    forget_spare(&machine);
    let run = without_registry(&machine, &["run", SPARE, "--workers=1", &fixture("scenarios/one-step.yaml")]);
    run.assert(0, "no node image can be pulled, so one is built");
    run.assert(0, "kind 1.33.4");
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: builds a node image"]
fn a_stopped_build_leaves_nothing_and_two_at_once_build_once() {
    let machine = Machine::new();
    forget_spare(&machine);
    let mut build = machine.start(&["images", "build", SPARE]);
    build.until("the installation", || !machine.containers("running").is_empty());
    build.interrupt(Signal::INT);
    machine.assert_nothing_left();

    let builds = [(); 2].map(|()| machine.start(&["images", "build", SPARE])).map(|build| build.wait());
    assert_eq!(builds.iter().filter(|build| build.stderr.contains("building the node image")).count(), 1);
    let [first, second] = builds.map(Ended::succeeded);
    assert_eq!(first, second);
    machine.assert_nothing_left();
}

#[test]
#[ignore = "slow: builds and starts twelve versions"]
fn every_packaged_version_makes_a_whole_cluster() {
    let machine = Machine::new();
    for minor in (20..=25).chain(29..=34) {
        let run = machine.run(&["run", &format!("--k8s=1.{minor}"), &fixture("scenarios/whole.yaml")]);
        run.assert(0, "3 passed");
    }
    machine.assert_nothing_left();
}
