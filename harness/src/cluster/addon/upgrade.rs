//! Upgrades a running cluster as kubeadm's manual does, but drains no node.
//!
//! The programs and images of each later version are taken out of its node image before the cluster starts, into a
//! folder that every node mounts.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;

use crate::cluster::api::Api;
use crate::cluster::client::Client;
use crate::cluster::engine::ImageOrigin;
use crate::cluster::image::Images;
use crate::cluster::lease::Entry;
use crate::cluster::nodes::{CONTROL_PLANE, Nodes};
use crate::cluster::options::Unserved;
use crate::cluster::ready;
use crate::host::process::{Orphan, excerpt};
use crate::host::program::Program;
use crate::host::retry;
use crate::model::{EventSink, Hop, Version, VersionRequest};
use crate::object::{rolled_out, word};

const SCRIPT: &str = include_str!("upgrade.sh");
/// Where the nodes have the folder.
pub const MOUNT: &str = "/kind/upgrades";
/// The step's own limit is what counts.
const PATIENCE: Duration = Duration::from_hours(1);

pub struct Upgrader {
    pub nodes: Nodes,
    pub api: Api,
}

pub fn folder(entry: &Entry) -> PathBuf {
    entry.dir.join("upgrades")
}

/// Fills the folder for a cluster whose node image has this `origin`.
pub async fn pack(images: &Images<'_>, origin: ImageOrigin, versions: &[VersionRequest]) -> Result<()> {
    let Images { entry, engine, events, .. } = images;
    fs::create_dir(folder(entry))?;
    for &wanted in versions {
        let dir = folder(entry).join(wanted.minor.to_string());
        if dir.exists() {
            continue;
        }
        let lacking = |why: anyhow::Error| Unserved::Lacking(format!("it upgrades the cluster, and {why}"));
        let image = images.node_like(origin, wanted).await?.map_err(lacking)?;
        events.progress(format!("taking Kubernetes {wanted} out of {}", image.name));
        fs::create_dir(&dir)?;
        let run = entry.reader(engine).args(["--privileged", "--network=none", "--entrypoint=bash"]);
        let run = run.arg(format!("--volume={}:/out", dir.display()));
        let run =
            run.args([&image.name, "-c", SCRIPT, "bash", "pack", "/out"]).limit(PATIENCE, Orphan::Finishes);
        run.run().await.with_context(|| format!("cannot unpack {}", image.name))?;
    }
    Ok(())
}

impl Upgrader {
    /// Returns the version that it has gone to, once the cluster is whole again.
    pub async fn hop(&self, hop: Hop, events: &EventSink) -> Result<Version> {
        let Self { nodes, api } = self;
        let version: Version = fs::read_to_string(self.file(hop, "version"))?.parse()?;
        if hop.control_plane {
            events.progress(format!("upgrading the control plane to {version}"));
            let loads =
                nodes.names().map(|node| async move { self.script(hop, &node, "load", "any-node").await });
            tokio::try_join!(try_join_all(loads), self.script(hop, CONTROL_PLANE, "load", CONTROL_PLANE))?;
            self.script(hop, CONTROL_PLANE, "apply", "").await?;
            self.restart_kubelet(hop, CONTROL_PLANE, version).await?;
            ready::await_static_pods(api, CONTROL_PLANE).await?;
            nodes.entry.update(|record| record.version = version.to_string()).await?;
        }
        for node in nodes.names().skip(1).filter(|_| hop.workers) {
            events.progress(format!("upgrading {node} to {version}"));
            self.script(hop, &node, "node", "").await?;
            self.restart_kubelet(hop, &node, version).await?;
        }
        let proxies = || async {
            let proxies = api.get("/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy").await?;
            ensure!(rolled_out(&proxies) == Some(true), "kube-proxy has not rolled out");
            Ok(())
        };
        retry::until_ok(PATIENCE, proxies).await?;
        ready::await_cluster(api, nodes.workers).await.map(|()| version)
    }

    /// That of the hop's version.
    pub async fn kubectl(&self, hop: Hop) -> Option<Client> {
        Some(Client::at(cfg!(target_os = "linux").then(|| self.file(hop, "kubectl"))?).await)
    }

    fn file(&self, hop: Hop, name: &str) -> PathBuf {
        folder(&self.nodes.entry).join(hop.to.minor.to_string()).join(name)
    }

    async fn restart_kubelet(&self, hop: Hop, node: &str, version: Version) -> Result<()> {
        self.script(hop, node, "kubelet", "").await?;
        let reports = || async {
            let object = self.api.get(&format!("/api/v1/nodes/{node}")).await?;
            let reported = word(&object["status"]["nodeInfo"]["kubeletVersion"]);
            ensure!(reported.parse().ok() == Some(version), "{node} still has the kubelet {reported}");
            ready::check_ready("node", &object)
        };
        retry::until_ok(PATIENCE, reports).await
    }

    async fn script(&self, hop: Hop, node: &str, part: &str, what: &str) -> Result<()> {
        let (Nodes { entry, engine, .. }, dir) = (&self.nodes, format!("{MOUNT}/{}", hop.to.minor));
        let exec =
            engine.command(["exec", &entry.container(node), "bash", "-c", SCRIPT, "bash", part, &dir, what]);
        let (output, _) = Program::start(&exec, None)?.finish(PATIENCE).await?;
        // The command line is the whole script, and tells nothing.
        let printed = excerpt(&format!("{}{}", output.stdout, output.stderr));
        ensure!(output.code() == Some(0), "cannot upgrade {node} to {}:{printed}", hop.to);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::SCRIPT;
    use crate::host::process::{Exec, Output};

    /// As the real one, it fails at once without the socket. It notes that it did.
    const CTR: &str = r#"[ -e socket ] || { touch refused; echo 'cannot access socket' >&2; exit 1; }
        case $2 in list) echo registry.k8s.io/etcd:3 registry.k8s.io/coredns:1 ;; export) touch "$3" ;; esac"#;

    /// Also whether both archives were made.
    async fn pack(containerd: &str) -> (Output, bool) {
        let folder = tempfile::tempdir().unwrap();
        for (name, script) in [("ctr", CTR), ("containerd", containerd), ("cp", "")] {
            let path = folder.path().join(name);
            std::fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        let exec = Exec::new("bash").args(["-c", SCRIPT, "bash", "pack"]).arg(folder.path());
        let output = exec.env("PATH", path).env("TMPDIR", folder.path()).ended().await.unwrap();
        (output, ["control-plane.tar", "any-node.tar"].iter().all(|it| folder.path().join(it).exists()))
    }

    #[tokio::test]
    async fn packing_waits_for_a_containerd_that_listens_late() {
        let after = |file: &str| format!("until [ -e {file} ] || [ ! -e ctr ]; do sleep 0.01; done");
        let (output, is_packed) =
            pack(&format!("{}; touch socket; {}", after("refused"), after("any-node.tar"))).await;
        assert!(output.code() == Some(0) && is_packed, "{output:?}");
    }

    #[tokio::test]
    async fn packing_says_why_containerd_ended() {
        let (output, is_packed) = pack("echo 'no room' >&2; exit 1").await;
        assert!(output.failed() && output.stderr.contains("no room") && !is_packed, "{output:?}");
    }
}
