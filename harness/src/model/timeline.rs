//! What the watched objects went through, in words. Whole objects enter a report only if they are asked for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WatchInfo {
    pub name: String,
    /// As kubectl would take it: `pods -l app=web`.
    pub query: String,
}

/// How an object is doing, at a glance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// Ready, bound, rolled out or complete.
    Good,
    /// On its way.
    Waiting,
    /// Unschedulable, crashing, failed, or a warning.
    Bad,
    /// Being deleted.
    Leaving,
    /// Deleted, or no longer selected.
    Gone,
    /// It exists, and has no notion of health.
    #[default]
    #[serde(other)]
    Neutral,
}

/// An object's new state, which lasts until its next change.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    /// Seconds since the attempt began.
    pub at: f64,
    /// The name of the watch.
    pub watch: String,
    /// The object's kind, such as `Pod`.
    pub kind: String,
    /// The object's name.
    pub object: String,
    /// The node that a pod is bound to.
    pub node: Option<String>,
    pub health: Health,
    /// Short, like kubectl's STATUS column: `ContainerCreating`, `2/3 ready`.
    pub state: String,
    /// Why, if the object says so.
    pub detail: Option<String>,
    /// With this change an `always` or a `consistently` stopped holding.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub breaks: bool,
    /// The object's `resourceVersion`, while the run lasts.
    #[serde(skip)]
    pub version: Option<u128>,
}

/// An object as it stood from one time on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub at: f64,
    pub kind: String,
    pub name: String,
    /// Without `managedFields` and secret values.
    pub object: serde_json::Value,
}
