//! The kind provider.

mod config;
mod doctor;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;

use super::local::{Blueprint, Distribution, complaint};
use crate::cluster::addon::{audit, registry};
use crate::cluster::client;
use crate::cluster::doctor::{Check, Severity};
use crate::cluster::engine::{Engine, EngineKind, Image};
use crate::cluster::image::{ImageSource, Images};
use crate::cluster::nodes::{CONTROL_PLANE, Nodes, REGISTRY};
use crate::cluster::options::Options;
use crate::host::home;
use crate::host::process::{Exec, Orphan};
use crate::host::proxy::Proxy;
use crate::model::{Version, VersionRequest};

const REMEDY: &str = "install kind 0.20 or later: https://kind.sigs.k8s.io/docs/user/quick-start/";
/// The first to give each node a cgroup namespace of its own, which a node built from packages relies on.
const OLDEST_KIND: Version = Version { major: 0, minor: 20, patch: 0 };

pub struct Kind;

impl Distribution for Kind {
    const KUBECTL: &str = client::IN_KIND;
    const NO_UPGRADE: Option<&str> = None;

    fn log(engine: &Engine, container: &str) -> Exec {
        engine.command(["exec", container, "journalctl", "--no-pager", "--lines=5000"])
    }

    async fn examine(engine: Option<&Engine>, options: &Options) -> Vec<Check> {
        let mut checks = vec![Check::of("kind", Severity::Fatal, release(options).await)];
        checks.extend(doctor::examine(engine, options).await);
        // Root makes the folder when it is first needed.
        if engine.is_some_and(needs_modules_folder) && !rustix::process::geteuid().is_root() {
            let remedy = "kind mounts it; run `sudo mkdir /lib/modules`";
            checks.push(Check::lack("/lib/modules", Severity::Fatal, remedy));
        }
        checks
    }

    fn prepare(engine: &Engine) -> Result<()> {
        program()?;
        if needs_modules_folder(engine) {
            fs::create_dir_all("/lib/modules")
                .context("kind mounts /lib/modules, which is missing; run `sudo mkdir /lib/modules`")?;
        }
        Ok(())
    }

    async fn node_image(images: &Images<'_>, wanted: VersionRequest) -> Result<Image> {
        images.node(wanted, version().await.ok()).await
    }

    async fn start(nodes @ Nodes { entry, engine, .. }: &Nodes, blueprint: &Blueprint) -> Result<()> {
        let Blueprint { image, mirror, .. } = blueprint;
        let mirrors = registry::mirrors(entry, image.origin, mirror.as_deref());
        registry::write_containerd_hosts(&mirrors, &entry.dir.join(config::REGISTRIES))?;
        for node in nodes.names() {
            fs::write(config::hostname_file(entry, &node), format!("{node}\n"))?;
        }
        fs::write(entry.dir.join(config::AUDIT_POLICY), audit::POLICY)?;
        let path = entry.dir.join("kind.json");
        let config = config::config(blueprint, entry, nodes.names());
        home::write_private(&path, serde_json::to_vec_pretty(&config)?)?;
        let name = name_for_kind(image);
        if name != image.name {
            engine.command(["tag", &image.id, &name]).run().await?;
        }
        let network = format!("KIND_EXPERIMENTAL_{}_NETWORK", engine.kind).to_uppercase();
        let mut create = engine.caller(program()?).env("KIND_EXPERIMENTAL_PROVIDER", engine.kind.to_string());
        // kind hands the host's proxy to the nodes, which must not ask it for the registry.
        let proxy = Proxy::of_host();
        if proxy.is_set() {
            create = create.env("NO_PROXY", proxy.exempting([entry.container(REGISTRY)]));
        }
        let create = create
            .env(&network, &entry.name)
            .args(["create", "cluster", "--retain", "--name", &entry.name, "--image", &name])
            .args(["--config".as_ref(), path.as_path(), "--kubeconfig".as_ref(), &entry.kubeconfig()])
            .limit(Duration::from_mins(10), Orphan::Dies);
        create.run().await.map(drop).context("kind could not create the cluster")
    }

    async fn complaint(Nodes { entry, engine, .. }: &Nodes) -> Option<(String, String)> {
        let logs =
            engine.shell(&entry.container(CONTROL_PLANE), include_str!("complaints.sh")).run().await.ok()?;
        logs.split('\x0c').filter_map(|part| part.split_once('\n')).find_map(|(component, log)| {
            match component {
                "warnings" => Some(("the kubelet".to_owned(), complaint::unknown_field(log)?)),
                _ => Some((component.to_owned(), complaint::last_words(log)?)),
            }
        })
    }

    /// Waits until each node reaches the DNS Service, which takes its kube-proxy and its routes to other nodes' pods.
    async fn settle(nodes @ Nodes { entry, engine, .. }: &Nodes) -> Result<()> {
        let script = "until timeout 1 bash -c ': </dev/tcp/10.96.0.10/53'; do \
                      [ $((tries += 1)) -lt 600 ] || exit 1; sleep 0.1; done";
        let probes = nodes.names().map(|node| async move {
            let probe = engine.command(["exec", &entry.container(&node), "bash", "-c", script]);
            probe.run().await.with_context(|| format!("the node {node} cannot reach the cluster's DNS"))
        });
        try_join_all(probes).await.map(drop)
    }
}

/// On Podman, kind up to 0.31 cuts a name with a digest at its first colon, which may be that of a mirror's port.
fn name_for_kind(image: &Image) -> String {
    let has_port = image.name.split('/').next().is_some_and(|host| host.contains(':'));
    if has_port && image.name.contains('@') {
        format!("localhost/kubelore-pulled:{:.12}", image.id)
    } else {
        image.name.clone()
    }
}

fn program() -> Result<PathBuf> {
    let own = || home::programs().map(|dir| dir.join("kind")).filter(|path| path.is_file());
    which::which("kind").ok().or_else(own).with_context(|| format!("kind is not on the PATH; {REMEDY}"))
}

async fn version() -> Result<Version> {
    Exec::new(program()?).args(["version", "--quiet"]).run().await?.parse()
}

async fn release(options: &Options) -> Result<String> {
    let version = version().await?;
    let will_do = version >= OLDEST_KIND || options.images.source() == ImageSource::Upstream;
    ensure!(will_do, "{version} is too old; {REMEDY}");
    Ok(format!("{version} ({})", program()?.display()))
}

/// Docker creates the missing source of a mount, and Podman refuses it.
fn needs_modules_folder(engine: &Engine) -> bool {
    cfg!(target_os = "linux") && engine.kind == EngineKind::Podman && !Path::new("/lib/modules").exists()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::engine::ImageOrigin;

    #[test]
    fn a_name_that_kind_would_cut_is_replaced_by_a_local_tag() {
        let (id, origin) = ("0123456789abcdef", ImageOrigin::Upstream);
        let given = |name: &str| name_for_kind(&Image { name: name.into(), id: id.into(), origin });
        assert_eq!(given("m.test:5000/kindest/node:v1@sha256:ab"), "localhost/kubelore-pulled:0123456789ab");
        for whole in ["docker.io/kindest/node:v1@sha256:ab", "m.test:5000/node:v1"] {
            assert_eq!(given(whole), whole);
        }
    }
}
