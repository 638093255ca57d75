//! A cold start, against that of plain kind.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;

use crate::bench::Bench;

/// Names the node image that plain kind starts.
const BASELINE: &str = "KUBELORE_BASELINE_IMAGE";

pub fn start(bench: &Bench) -> Result<()> {
    let Ok(image) = std::env::var(BASELINE) else {
        println!("cold start: skipped, since {BASELINE} names no node image for plain kind");
        return Ok(());
    };
    bench.cost(&mut bench.kubelore(&["images", "build"]))?;
    let plain = plain_kind(bench, &image)?;
    // With `--keep` the run ends after its one step, and not after deleting the cluster.
    let case = json!({"name": "first", "steps": [{"expect": "size(workers) == 3"}]});
    fs::write(bench.path("cold.yaml"), json!({"format": 2, "title": "Cold", "cases": [case]}).to_string())?;
    let own = bench.cost(&mut bench.kubelore(&["run", "--keep", "cold.yaml"]))?.seconds;
    println!(
        "cold start to the first step against plain kind: {:.2} ({own:.1} s, {plain:.1} s)",
        own / plain
    );
    Ok(())
}

/// The seconds of `kind create cluster --wait` with four nodes, on the engine that kubelore uses.
fn plain_kind(bench: &Bench, image: &str) -> Result<f64> {
    let findings = String::from_utf8(bench.kubelore(&["doctor"]).output()?.stdout)?;
    let finding = |subject| findings.lines().find_map(|line| Some(line.split_once(subject)?.1.trim()));
    let engine = finding(" engine ").and_then(|text| text.split(' ').next()).context("there is no engine")?;
    let kind =
        finding(" kind ").and_then(|text| text.split(['(', ')']).nth(1)).context("there is no kind")?;
    let name = format!("baseline-{}", std::process::id());
    let command = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command
            .envs(finding("with the settings in ").map(|path| ("CONTAINERS_CONF", path)))
            .env("KIND_EXPERIMENTAL_PROVIDER", engine)
            .env(format!("KIND_EXPERIMENTAL_{}_NETWORK", engine.to_uppercase()), &name)
            .env("KUBECONFIG", bench.path("baseline-kubeconfig"))
            .current_dir(bench.path(""))
            .args(arguments);
        command
    };

    // What a bare image from packages needs, and the shortcuts that need no work on it. It has no kube-proxy.
    let unelected = json!({"extraArgs": {"leader-elect": "false"}});
    let etcd = json!({"local": {"imageTag": "3.5.16-0", "extraArgs": {"unsafe-no-fsync": "true"}}});
    let patches = [
        json!({"kind": "ClusterConfiguration", "etcd": etcd, "controllerManager": unelected, "scheduler": unelected}),
        json!({"kind": "KubeletConfiguration", "cgroupDriver": "cgroupfs", "nodeStatusUpdateFrequency": "1s"}),
    ];
    let nodes = ["control-plane", "worker", "worker", "worker"].map(|role| json!({"role": role}));
    let config = json!({
        "kind": "Cluster",
        "apiVersion": "kind.x-k8s.io/v1alpha4",
        "networking": {"kubeProxyMode": "none"},
        "kubeadmConfigPatches": patches.map(|patch| patch.to_string()),
        "nodes": nodes,
    });
    fs::write(bench.path("kind.json"), config.to_string())?;

    bench.cost(&mut command(engine, &["network", "create", &name]))?;
    let create = ["create", "cluster", "--name", &name, "--image", image, "--config=kind.json", "--wait=5m"];
    let created = bench.cost(&mut command(kind, &create));
    bench.cost(&mut command(kind, &["delete", "cluster", "--name", &name]))?;
    bench.cost(&mut command(engine, &["network", "rm", &name]))?;
    Ok(created?.seconds)
}
