//! Attachable block volumes without a driver.
//!
//! Kubernetes' own `fc` plugin goes through the real attach/detach controller, and finds its device by a name under
//! `/dev/disk/by-id`. Each node has such names for the host's loop devices. A script on the control plane gives each
//! claim one of those, with a file behind it, for as long as the cluster runs: also while no kubelore does.

use anyhow::{Context, Result};
use futures::future::try_join_all;
use serde_json::{Value as Json, json};

use crate::cluster::api::Api;
use crate::cluster::engine::ImageOrigin;
use crate::cluster::nodes::{CONTROL_PLANE, Nodes};
use crate::host::home;
use crate::object::{items, word};

const CLASSES: &str = "/apis/storage.k8s.io/v1/storageclasses";
const VOLUMES: &str = "/api/v1/persistentvolumes";
/// As kind names it.
const DEFAULT_CLASS: &str = "standard";
const PROVISIONER: &str = "kubelore/disk";
const SCRIPT: &str = include_str!("disk.sh");

/// Where a cluster's disks come from.
pub enum Disks {
    Loop(Box<Nodes>, Api),
    /// The user's storage class.
    Provisioned(String),
}

async fn on_node(nodes: &Nodes, node: &str, args: &[&str]) -> Result<String> {
    nodes.engine.shell(&nodes.entry.container(node), SCRIPT).args(args).run().await
}

fn class(name: &str) -> Json {
    json!({"metadata": {"name": name}, "provisioner": PROVISIONER})
}

/// Gives a new cluster its default class. Returns why its nodes cannot have disks, if they cannot.
pub async fn set_up(nodes: &Nodes, api: &Api, origin: ImageOrigin) -> Result<Option<String>> {
    let missing = on_node(nodes, CONTROL_PLANE, &["missing"]).await?;
    let lack =
        missing.lines().next().map(|thing| format!("it needs a disk, and these nodes have no {thing}"));
    let mut default = class(DEFAULT_CLASS);
    default["metadata"]["annotations"] = json!({"storageclass.kubernetes.io/is-default-class": "true"});
    if lack.is_none() {
        try_join_all(nodes.names().map(|node| async move { on_node(nodes, &node, &["name"]).await })).await?;
    } else if origin == ImageOrigin::Packages {
        // The scheduler then chooses the node for the folder.
        default["volumeBindingMode"] = "WaitForFirstConsumer".into();
    } else {
        // Their own class keeps a pod with its folder.
        return Ok(lack);
    }
    on_node(nodes, CONTROL_PLANE, &["serve"]).await?;
    api.delete(&format!("{CLASSES}/{DEFAULT_CLASS}")).await?;
    api.create(CLASSES, &default).await.context("cannot create the default storage class")?;
    Ok(lack)
}

impl Disks {
    /// Makes a storage class with one volume at hand, and more for further claims. It goes with the namespace.
    pub async fn class(&self, namespace: &str, bytes: u64) -> Result<String> {
        let (nodes, api) = match self {
            Self::Loop(nodes, api) => (nodes, api),
            Self::Provisioned(class) => return Ok(class.clone()),
        };
        // A class name is also a label value, of at most 63 characters. The script reads the size from its end.
        let name = format!("{namespace:.36}-disk-{}-{bytes}", home::random_hex(6));
        let make = async {
            let uid = api.get(&format!("/api/v1/namespaces/{namespace}")).await?["metadata"]["uid"].take();
            let owner = json!({"apiVersion": "v1", "kind": "Namespace", "name": namespace, "uid": uid});
            let mut class = class(&name);
            let volume = on_node(nodes, CONTROL_PLANE, &["volume", &name, &owner.to_string()]).await?;
            api.create(VOLUMES, &serde_saphyr::from_str(&volume)?).await?;
            class["metadata"]["ownerReferences"] = json!([owner]);
            api.create(CLASSES, &class).await
        };
        make.await.context("cannot make a disk").map(|_| name)
    }
}

/// A warning for each claim of a namespace whose volume is no disk, but a folder on one node.
pub async fn pinned_claims(api: &Api, namespace: &str) -> Result<Vec<String>> {
    let claims = api.get(&format!("/api/v1/namespaces/{namespace}/persistentvolumeclaims")).await?;
    let names = items(&claims["items"]).iter().filter_map(|it| it["spec"]["volumeName"].as_str());
    let paths: Vec<String> = names.map(|name| format!("{VOLUMES}/{name}")).collect();
    let volumes = try_join_all(paths.iter().map(|path| api.get_if_there(path)).collect::<Vec<_>>()).await?;
    let warnings = volumes.iter().flatten().filter_map(|volume| {
        let spec = &volume["spec"];
        let maker = word(&volume["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"]);
        let node = spec.pointer("/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0/values/0")?;
        let (claim, node) = (word(&spec["claimRef"]["name"]), word(node));
        let is_folder = [PROVISIONER, "rancher.io/local-path"].contains(&maker);
        let place = format!("the claim {claim} has a folder on {node}, not a disk");
        (spec["claimRef"]["namespace"] == namespace && is_folder)
            .then(|| format!("{place}, so its pods cannot move to another node"))
    });
    Ok(warnings.collect())
}
