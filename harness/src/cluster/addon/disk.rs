//! Attachable block volumes without a driver.
//!
//! Kubernetes' own `fc` plugin goes through the real attach/detach controller, and finds its device by a name under
//! `/dev/disk/by-id`. Each node gets such a name for one loop device, whose file lies on the control plane.

use anyhow::{Context, Result};
use futures::future::{join_all, try_join_all};
use http::Method;
use serde_json::json;

use super::freeze;
use crate::cluster::api::Api;
use crate::cluster::nodes::{CONTROL_PLANE, Nodes};
use crate::host::home;
use crate::host::lock::{Lock, Mode};

const VOLUMES: &str = "/api/v1/persistentvolumes";
const SCRIPT: &str = include_str!("disk.sh");
/// The folder of an entry that has a note for each disk.
const NOTES: &str = "disks";

/// Where a cluster's disks come from.
pub enum Disks {
    Loop(Box<Nodes>, Api),
    /// The user's storage class.
    Provisioned(String),
}

#[derive(Debug)]
pub struct Disk {
    /// A claim of this class gets the disk.
    pub storage_class: String,
    /// The lock on its note in the ledger, if kubelore made it.
    note: Option<Lock>,
}

impl Disk {
    /// Lets it outlast this process, until `remove_kept` names the same `owner`.
    pub fn keep(self, owner: &str) -> Result<()> {
        self.note.map_or(Ok(()), |note| note.append(owner)).context("cannot note a disk")
    }
}

fn wwid(name: &str) -> String {
    format!("3{}", &home::sha256(name)[..32])
}

async fn on_node(nodes: &Nodes, node: &str, args: &[&str]) -> Result<String> {
    nodes.engine.shell(&nodes.entry.container(node), SCRIPT).args(args).run().await
}

/// Why these nodes cannot have disks, if they cannot.
pub async fn obstacle(nodes: &Nodes) -> Result<Option<String>> {
    let missing = on_node(nodes, CONTROL_PLANE, &["missing"]).await?;
    Ok(missing.lines().next().map(|thing| format!("it needs a disk, and these nodes have no {thing}")))
}

impl Disks {
    /// A block volume for one claim.
    pub async fn create(&self, namespace: &str, bytes: u64) -> Result<Disk> {
        let (nodes, api) = match self {
            Self::Loop(nodes, api) => (nodes, api),
            Self::Provisioned(class) => return Ok(Disk { storage_class: class.clone(), note: None }),
        };
        // A class name is also a label value, of at most 63 characters.
        let name = format!("{namespace:.50}-disk-{}", home::random_hex(6));
        let (wwid, notes) = (wwid(&name), nodes.entry.dir.join(NOTES));
        home::private_dir(&notes)?;
        let note = Lock::take_new(&notes.join(&name))?;
        let make = async {
            let device = on_node(nodes, CONTROL_PLANE, &["make", &wwid, &bytes.to_string()]).await?;
            let link = ["link", &wwid, &device];
            try_join_all(nodes.names().map(|node| async move { on_node(nodes, &node, &link).await })).await?;
            let volume = json!({
                "apiVersion": "v1",
                "kind": "PersistentVolume",
                "metadata": {"name": name, "labels": {"app.kubernetes.io/managed-by": "kubelore"}},
                "spec": {
                    "capacity": {"storage": bytes.to_string()},
                    "accessModes": ["ReadWriteOnce"],
                    "storageClassName": name,
                    "fc": {"wwids": [wwid], "fsType": "ext4"},
                },
            });
            api.write(Method::POST, VOLUMES, &volume).await
        };
        make.await.context("cannot make a disk")?;
        Ok(Disk { storage_class: name, note: Some(note) })
    }

    /// Frees a disk whose namespace is gone.
    pub async fn remove(&self, Disk { storage_class: name, note: _note }: Disk) -> Result<()> {
        let Self::Loop(nodes, api) = self else { return Ok(()) };
        api.delete(&format!("{VOLUMES}/{name}"))
            .await
            .with_context(|| format!("cannot delete the volume {name}"))?;
        let args = ["remove", &wwid(&name)];
        let removals = nodes.names().map(|node| async move {
            match on_node(nodes, &node, &args).await {
                // Another case has frozen it. The name that stays there is never asked for again.
                Err(_) if freeze::is_frozen(nodes, &node).await? => Ok(()),
                removed => removed.map(drop),
            }
        });
        join_all(removals).await.into_iter().collect::<Result<()>>()?;
        Ok(std::fs::remove_file(nodes.entry.dir.join(NOTES).join(name))?)
    }

    /// Frees the disks of runs that have ended. One that a pod still uses lasts as long as that pod.
    pub async fn remove_abandoned(&self) -> Result<()> {
        self.remove_kept("").await
    }

    pub async fn remove_kept(&self, owner: &str) -> Result<()> {
        let Self::Loop(nodes, _) = self else { return Ok(()) };
        for path in home::children(&nodes.entry.dir.join(NOTES)) {
            let is_owned = || std::fs::read_to_string(&path).is_ok_and(|text| text.trim() == owner);
            // Once more under the lock, since its maker may have kept it in between.
            if is_owned()
                && let note @ Some(_) = Lock::try_take(&path, Mode::Exclusive)?
                && is_owned()
            {
                self.remove(Disk { storage_class: home::file_name(&path), note }).await?;
            }
        }
        Ok(())
    }
}
