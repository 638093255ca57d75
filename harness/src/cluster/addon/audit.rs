//! Who wrote what: the API server's audit log, and the identities that it tells apart.
//!
//! The log lies on the control plane beside etcd, whose Secrets it repeats, and goes with the cluster. The kubelet
//! serves `/var/log`, so the log is read through the API, and with no right to the engine's files.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use crate::cluster::api::{Api, refusal};
use crate::cluster::nodes::CONTROL_PLANE;
use crate::host::retry;
use crate::model::Flags;
use crate::object::word;

pub const POLICY: &str = include_str!("audit.yaml");
/// On the control plane.
pub const POLICY_FILE: &str = "/etc/kubelore/audit.yaml";
pub const LOG_FOLDER: &str = "/var/log/kubelore";
/// The namespace whose ServiceAccounts may do anything.
pub const IDENTITIES: &str = "kubelore-identities";

/// Of one request for the log.
const PIECE: u64 = 8 << 20;
const TOKEN_LIFE: Duration = Duration::from_hours(30 * 24);

/// None for a user who audits in a way of their own.
pub fn flags(users: &Flags) -> Flags {
    let log = format!("{LOG_FOLDER}/audit.log");
    // In megabytes. A log that was rotated would lose its start, and the places that notes have in it.
    let own =
        [("audit-policy-file", POLICY_FILE), ("audit-log-path", &log), ("audit-log-maxsize", "1000000")];
    let is_free = !users.keys().any(|name| name.starts_with("audit-"));
    own.into_iter().filter(|_| is_free).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

pub struct Audit(pub Api);

fn log() -> String {
    format!("/api/v1/nodes/{CONTROL_PLANE}/proxy/logs/kubelore/audit.log")
}

fn accounts() -> String {
    format!("/api/v1/namespaces/{IDENTITIES}/serviceaccounts")
}

impl Audit {
    /// For a new cluster. Says whether its settings let the log be read.
    pub async fn set_up(&self) -> Result<bool> {
        let is_served = || async {
            match self.end().await {
                Err(error) if matches!(refusal(&error), Some(404 | 405)) => Ok(false),
                end => end.map(|_| true),
            }
        };
        if !retry::until_ok(Duration::from_mins(1), is_served).await? {
            return Ok(false);
        }
        let metadata = json!({"name": IDENTITIES, "labels": {"app.kubernetes.io/managed-by": "kubelore"}});
        let binding = json!({
            "metadata": metadata,
            "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
            "subjects": [{"kind": "Group", "name": format!("system:serviceaccounts:{IDENTITIES}")}],
        });
        self.0.create("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", &binding).await?;
        self.0.create("/api/v1/namespaces", &json!({"metadata": metadata})).await.map(|_| true)
    }

    /// The place in the log at which the next write will be noted.
    pub async fn end(&self) -> Result<u64> {
        Ok(self.0.part(&log(), 0..1).await.context("cannot read the audit log")?.1)
    }

    /// Hands over each whole line from a place to the present.
    pub async fn read(&self, from: u64, mut take: impl FnMut(&[u8])) -> Result<()> {
        let (end, mut rest): (u64, Vec<u8>) = (self.end().await?, Vec::new());
        for start in (from..end).step_by(PIECE as usize) {
            let piece = self.0.part(&log(), start..end.min(start + PIECE)).await;
            rest.extend_from_slice(&piece.context("cannot read the audit log")?.0);
            let whole = rest.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
            rest[..whole].split(|byte| *byte == b'\n').for_each(&mut take);
            rest.drain(..whole);
        }
        Ok(())
    }

    /// Returns its token.
    pub async fn add_identity(&self, name: &str) -> Result<String> {
        let add = async {
            self.0.create(&accounts(), &json!({"metadata": {"name": name}})).await?;
            let request = json!({"spec": {"expirationSeconds": TOKEN_LIFE.as_secs()}});
            self.0.create(&format!("{}/{name}/token", accounts()), &request).await
        };
        Ok(word(&add.await.context("cannot create an identity")?["status"]["token"]).to_owned())
    }

    pub async fn remove_identity(&self, name: &str) -> Result<()> {
        self.0.delete(&format!("{}/{name}", accounts())).await
    }
}
