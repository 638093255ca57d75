//! The result of one attempt of one case.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, ClusterSettings, Doubt, Snapshot, Source, StepReport, WatchInfo};

/// The reason of an attempt that a signal cut short.
pub const INTERRUPTED: &str = "interrupted";

/// The start of the reason that all the cases of a failed `before-all` share.
pub const BEFORE_ALL_FAILED: &str = "before-all failed";
/// Stands for a secret value.
pub const HIDDEN: &str = "[hidden]";

/// What a case is there to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display, strum::VariantArray, strum::EnumMessage)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// The surprising behaviour.
    Pitfall,
    /// A remedy that works.
    Fix,
    /// A remedy that disappoints.
    Caveat,
    /// Any other claim.
    #[default]
    Check,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Passed,
    /// Kubernetes behaved otherwise.
    Failed,
    /// The case could not be judged, or has not been yet.
    #[default]
    Error,
    Skipped,
}

/// Why a case was skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Skip {
    /// The server's version is outside the case's `versions`.
    Version,
    /// The cluster lacks something that the case needs.
    Cluster,
}

/// One attempt. Times in it are seconds since the attempt began.
#[serde_with::apply(Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")])]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseReport {
    /// `scenario::case`.
    pub id: String,
    #[serde(default)]
    pub role: Role,
    /// From 1.
    #[serde(default = "first")]
    pub attempt: u32,
    pub outcome: Outcome,
    /// Present unless the case passed.
    pub reason: Option<String>,
    pub skip: Option<Skip>,
    #[serde(default)]
    pub seconds: f64,
    /// How many assertions held, outside `setup` and `cleanup`.
    #[serde(default)]
    pub assertions: u32,
    #[serde(default)]
    pub recorded: IndexMap<String, serde_json::Value>,
    #[serde(default)]
    pub measured: IndexMap<String, f64>,
    /// Of those measures that have one, by label: `s` for a duration.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub units: IndexMap<String, String>,
    /// The case's own one-line `title`.
    pub title: Option<String>,
    /// The settings that it declares.
    #[serde(default, skip_serializing_if = "ClusterSettings::is_empty")]
    pub cluster: ClusterSettings,
    pub namespace: Option<String>,
    /// The names of the schedulable nodes.
    pub workers: Vec<String>,
    pub failure: Option<Failure>,
    /// The first is the case's error. In a report of the first release, a case may have passed with some.
    pub doubts: Vec<Doubt>,
    /// The distinct `Warning:` lines that kubectl passed on from the API server.
    pub warnings: Vec<String>,
    /// In the order that they ran. A group appears as its members.
    pub steps: Vec<StepReport>,
    pub watches: Vec<WatchInfo>,
    /// The visible changes of the watched objects, oldest first.
    pub timeline: Vec<Change>,
    /// With `--objects`: the watched objects in full, at every change.
    pub objects: Vec<Snapshot>,
}

fn first() -> u32 {
    1
}

impl CaseReport {
    /// The part of the id before `::`.
    pub fn scenario(&self) -> &str {
        self.id.rsplit_once("::").map_or(&self.id, |(scenario, _)| scenario)
    }

    /// That of a measure; empty for a plain number.
    pub fn unit(&self, label: &str) -> &str {
        self.units.get(label).map_or("", String::as_str)
    }

    /// The doubts that are not the case's own failure.
    pub fn warning_doubts(&self) -> impl Iterator<Item = &Doubt> {
        let is_failure = |doubt: &Doubt| {
            self.failure.as_ref().is_some_and(|it| it.label == format!("doubt: {}", doubt.message))
        };
        self.doubts.iter().filter(move |doubt| !is_failure(doubt))
    }

    /// The part of the id after `::`.
    pub fn name(&self) -> &str {
        self.id.rsplit_once("::").map_or(&self.id, |(_, name)| name)
    }
}

/// What a reader needs, beside the `reason`, to understand a `failed` or an `error`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The part of the scenario file that did not hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The words under that part, such as `was 1, for 30s`.
    pub label: String,
    /// Further lines: the values that made a condition false, or a command and its output.
    pub details: Vec<String>,
    /// The watches that the step read, whose timeline is worth showing. Empty means all.
    pub watches: Vec<String>,
    /// A shell line that runs the case again.
    pub again: String,
}
