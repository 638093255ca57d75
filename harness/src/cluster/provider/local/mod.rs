//! Clusters whose nodes are containers on this machine: all that does not depend on what runs in them.

pub mod complaint;
mod create;
mod find;
mod join;
pub mod tuning;

use std::path::Path;

use anyhow::{Context, Result};
use async_trait::async_trait;

pub use self::find::warm_version;
use super::{Cancel, Provider};
use crate::cluster::addon::{Audit, Disks, Freezer, Registry, Upgrader};
use crate::cluster::api::Api;
use crate::cluster::client::Client;
use crate::cluster::doctor::{Check, Severity};
use crate::cluster::engine::{Engine, Facts, Image};
use crate::cluster::handle::{Ability, Cluster};
use crate::cluster::image::versions::DEFAULT_VERSION;
use crate::cluster::image::{self, Images};
use crate::cluster::lease::{self, Entry, Lifetime, Ready, Record};
use crate::cluster::nodes::Nodes;
use crate::cluster::options::{Options, Request};
use crate::host::process::Exec;
use crate::model::{ClusterInfo, ClusterSettings, EventSink, VersionRequest};

/// Each node takes a few dozen, and 128 is a common default.
const INOTIFY_INSTANCES: u32 = 256;

/// All that a new cluster is made from, beside its nodes' names.
pub struct Blueprint {
    pub image: Image,
    pub settings: ClusterSettings,
    /// It will be upgraded.
    pub upgrades: bool,
    pub facts: Facts,
    /// The user's, of Docker Hub.
    pub mirror: Option<String>,
}

/// A Kubernetes that runs in containers. Whatever is one is a provider.
pub trait Distribution: Sync {
    /// In its node image.
    const KUBECTL: &str;
    /// Why `kubeadm upgrade` is not for it.
    const NO_UPGRADE: Option<&str>;

    /// Prints the end of the log of a node's container.
    fn log(engine: &Engine, container: &str) -> Exec;

    /// What it needs of this machine beside an engine.
    fn examine(_: Option<&Engine>, _: &Options) -> impl Future<Output = Vec<Check>> + Send {
        async { Vec::new() }
    }

    /// Fails early if it could not start.
    fn prepare(engine: &Engine) -> Result<()>;

    fn node_image(images: &Images, wanted: VersionRequest) -> impl Future<Output = Result<Image>> + Send;

    /// Starts the nodes in the entry's network, and writes the entry's kubeconfig.
    fn start(nodes: &Nodes, blueprint: &Blueprint) -> impl Future<Output = Result<()>> + Send;

    /// A component that will not start, and its own words on why. It is asked while the nodes start.
    fn complaint(nodes: &Nodes) -> impl Future<Output = Option<(String, String)>> + Send;

    /// Waits for what may be missing although all nodes and system pods are Ready.
    fn settle(_: &Nodes) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }
}

#[async_trait]
impl<D: Distribution> Provider for D {
    fn cannot_upgrade(&self, options: &Options) -> Option<&'static str> {
        D::NO_UPGRADE.or(options.node_image.as_ref().map(|_| "a --node-image has no later version"))
    }

    fn check(&self, options: &Options) -> Result<()> {
        options.check_values(&["--kubeconfig", "--context", "--storage-class", "--registry"])
    }

    async fn examine(&self, options: &Options) -> Vec<Check> {
        let found = Engine::find(options.images.engine).await;
        let own = <D as Distribution>::examine(found.as_ref().ok(), options).await;
        let rootless = found.iter().flat_map(|engine| rootless(&engine.facts)).collect();
        let engine = Check::of("engine", Severity::Fatal, found.map(describe));
        let system = if cfg!(target_os = "linux") { kernel() } else { vec![users_kubectl().await] };
        [vec![engine], rootless, own, system].concat()
    }

    /// Undoes what killed runs left, then joins a running cluster that fits, or creates one.
    async fn acquire(&self, request: &Request, events: &EventSink, cancel: &Cancel) -> Result<Cluster> {
        loop {
            lease::sweep(events).await?;
            let (lease, is_new) = lease::unless(cancel, find::lease(request, events)).await?;
            let entry = &lease.entry;
            let work = async {
                match is_new {
                    true => create::cluster::<D>(entry, request, events).await.map(Some),
                    false => join::cluster::<D>(entry, request.lifetime, events).await,
                }
            };
            let Some((api, mut kubectl)) = lease.or_end(cancel, work).await? else {
                lease.end().await?;
                continue;
            };
            let (record, nodes, ready) = lease.or_end(cancel, async { recorded::<D>(entry) }).await?;
            let version = lease.or_end(cancel, async { record.version.parse() }).await?;
            // To ask a node image's kubectl would take longer than a short case does.
            kubectl.version = kubectl.version.or(cfg!(target_os = "linux").then_some(version));
            let upgrader =
                request.upgrades.as_ref().map(|_| Upgrader { nodes: nodes.clone(), api: api.clone() });
            return Ok(Cluster {
                version,
                info: ClusterInfo {
                    provider: record.provider,
                    version: record.version,
                    node_image: Some(ready.image.name),
                    ..ClusterInfo::default()
                },
                kubeconfig: entry.kubeconfig(),
                kubectl,
                outlives_run: record.lifetime != Lifetime::Run,
                audit: (ready.has_audit == Some(true)).then(|| Audit(api.clone())),
                alone: Ability(Ok(())),
                freezer: Ability(Ok(Freezer::new(nodes.clone()))),
                disks: Ability(ready.no_disk.map_or(Ok(Disks::Loop(nodes.clone().into(), api.clone())), Err)),
                registry: Ability(Ok(Registry::own(nodes.clone(), ready.registry_port))),
                own_images: Ability(Ok(())),
                upgrader: Ability(upgrader.ok_or("it was not made to be upgraded".into())),
                nodes: Some(nodes),
                api,
                lease,
            });
        }
    }
}

/// A client of a cluster, and its kubectl.
type Access = (Api, Client);

/// What the ledger knows of a cluster that works.
fn recorded<D: Distribution>(entry: &Entry) -> Result<(Record, Nodes, Ready)> {
    let record = entry.read()?;
    let (engine, ready) =
        record.engine.clone().zip(record.ready.clone()).context("its record is incomplete")?;
    let nodes = Nodes { entry: entry.clone(), engine, workers: record.workers, log: D::log };
    Ok((record, nodes, ready))
}

/// The kubectl of a node image.
async fn kubectl<D: Distribution>(nodes: &Nodes, image: &Image) -> Result<Client> {
    if !cfg!(target_os = "linux") {
        return Client::on_path().await;
    }
    let program = image::file(&nodes.entry, &nodes.engine, image, D::KUBECTL).await?;
    Ok(Client { program, version: None })
}

/// Where a node image's kubectl cannot run.
async fn users_kubectl() -> Check {
    let found = Client::on_path().await;
    match found.as_ref().ok().and_then(|client| client.skew(DEFAULT_VERSION)) {
        Some(skew) => {
            Check::lack("kubectl", Severity::Limited, &format!("{skew}; give --kubectl the path of another"))
        }
        None => Check::of_path("kubectl", found.map(|client| client.program)),
    }
}

fn rootless(facts: &Facts) -> Option<Check> {
    let limits = "Kubernetes before 1.22 does not start, and cases with a `disk` are skipped";
    match facts.obstacle() {
        Some(obstacle) => Some(Check::lack("rootless", Severity::Fatal, &obstacle)),
        None => facts.rootless.then(|| Check::lack("rootless", Severity::Limited, limits)),
    }
}

fn describe(engine: Engine) -> String {
    let settings =
        engine.containers_conf.as_ref().map(|path| format!(", with the settings in {}", path.display()));
    format!("{} {}{}", engine.kind, engine.version, settings.unwrap_or_default())
}

fn kernel() -> Vec<Check> {
    let mut checks = Vec::new();
    if !Path::new("/dev/loop-control").exists() {
        let text = "without them, cases with a `disk` are skipped; run `sudo modprobe loop`";
        checks.push(Check::lack("loop devices", Severity::Limited, text));
    }
    let instances = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_instances").unwrap_or_default();
    if instances.trim().parse().is_ok_and(|instances: u32| instances < INOTIFY_INSTANCES) {
        let text = "four nodes may run out of instances; run `sudo sysctl fs.inotify.max_user_instances=512`";
        checks.push(Check::lack("inotify", Severity::Limited, text));
    }
    checks
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cluster::engine::ImageOrigin;

    pub const AWKWARD: &str = "a: \"b\"\n---\n{{ .Token }} $(HOME) $$ `c` # d";

    /// With one setting of each sort, on an upstream image.
    pub fn blueprint() -> Blueprint {
        let settings = serde_json::json!({
            "feature_gates": {"Gate": true},
            "admission_plugins": ["Plugin"],
            "api_server": {"odd": AWKWARD},
            "controller_manager": {"kube-api-qps": "7"},
            "scheduler": {"leader-elect": "true"},
            "kubelet": {"maxPods": 20, "imageGCHighThresholdPercent": 90},
            "zones": ["a", "1"],
        });
        Blueprint {
            image: Image { name: "node".into(), id: "0".into(), origin: ImageOrigin::Upstream },
            settings: serde_json::from_value(settings).unwrap(),
            upgrades: false,
            facts: Facts::default(),
            mirror: None,
        }
    }
}
