//! Somebody who works on a cluster, at random, while kubelore does.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::json;

use crate::machine::{Machine, fixture, output};

pub struct Bystander<'a> {
    machine: &'a Machine,
    pub kubeconfig: String,
    random: fastrand::Rng,
    /// For each object, as kubectl is told of it, and each of its labels: the value that it must have.
    pub expected: BTreeMap<(String, String), String>,
    deeds: usize,
}

impl<'a> Bystander<'a> {
    pub fn new(machine: &'a Machine, cluster: &str, seed: u64) -> Self {
        fs::create_dir(machine.path("bin")).unwrap();
        machine.ask(&[
            "cp",
            &format!("{cluster}-control-plane:/usr/bin/kubectl"),
            machine.path("bin").to_str().unwrap(),
        ]);
        let kubeconfig = machine.run(&["cluster", "kubeconfig"]).succeeded();
        Self {
            machine,
            kubeconfig,
            random: fastrand::Rng::with_seed(seed),
            expected: BTreeMap::new(),
            deeds: 0,
        }
    }

    /// Has the cluster's kubectl.
    pub fn path(&self) -> String {
        format!("{}:{}", self.machine.path("bin").display(), std::env::var("PATH").unwrap())
    }

    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        let mut shell = Command::new("sh");
        shell.env("PATH", self.path()).env("HOME", self.machine.path("")).env("KUBECONFIG", &self.kubeconfig);
        output(shell.args(["-ec", line]))
    }

    /// Does each sort of thing, in any order. With `intrudes`, also in the namespaces and the CRD of a round's cases.
    pub fn work(&mut self, round: &str, intrudes: bool) {
        let mut sorts = Vec::from_iter(0..if intrudes { 9 } else { 6 });
        self.random.shuffle(&mut sorts);
        for sort in sorts {
            self.deeds += 1;
            let name = format!("theirs{}", self.deeds);
            let (install, chart) = (format!("helm install {name}"), fixture("charts/ledger"));
            let mut create = |version: &str, kind: &str, namespace: &str| {
                let metadata = json!({"name": name, "namespace": namespace, "labels": {"value": name}});
                let verbs =
                    ["create", "apply", "apply --server-side", "apply --server-side --field-manager=helm"];
                let object = json!({"apiVersion": version, "kind": kind, "metadata": metadata});
                format!("echo '{object}' | kubectl {} -f -", self.random.choice(verbs).unwrap())
            };
            let (line, object) = match sort {
                0 => (create("v1", "Namespace", ""), format!("namespace/{name}")),
                1 => {
                    (create("rbac.authorization.k8s.io/v1", "ClusterRole", ""), format!("clusterrole/{name}"))
                }
                2 => (
                    format!("{install} {chart} -n {name} --create-namespace"),
                    format!("secret/{name} -n {name}"),
                ),
                3 => (create("v1", "Secret", "default"), format!("secret/{name}")),
                4 => {
                    let object = self.random.choice(["node/worker", "configmap/shared"]).unwrap();
                    (format!("kubectl label {object} value={name} --overwrite"), object.to_owned())
                }
                5 => (
                    format!("kubectl label configmap/shared value={name} --overwrite"),
                    "configmap/shared".to_owned(),
                ),
                6 => (format!("{install} {chart} -n {round}-helm"), format!("secret/{name} -n {round}-helm")),
                7 => (
                    create("v1", "ConfigMap", &format!("{round}-merged")),
                    format!("configmap/{name} -n {round}-merged"),
                ),
                _ => (
                    create(&format!("{round}.test/v1"), "Thing", "default"),
                    format!("things.{round}.test/{name}"),
                ),
            };
            self.shell(&line);
            self.expected.insert((object, "value".to_owned()), name);
        }
    }

    #[track_caller]
    pub fn assert_nothing_is_lost(&self) {
        for ((object, label), value) in &self.expected {
            let fields = format!("{{.metadata.labels.{label}}}{{.metadata.deletionTimestamp}}");
            assert_eq!(
                self.shell(&format!("kubectl get {object} -o 'jsonpath={fields}'")),
                *value,
                "{object}"
            );
        }
    }
}
