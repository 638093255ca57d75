//! The JSON report, down to one run.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseReport, ClusterSettings, Exit, Gates, Outcome, Shard, gate_list};

/// The report format that this release writes.
pub const FORMAT: u32 = 1;

/// Everything that one command, or several merged ones, observed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub runs: Vec<Run>,
}

impl Report {
    pub fn new(runs: Vec<Run>) -> Self {
        Self { format: FORMAT, runs }
    }

    /// The exit code that these results call for.
    pub fn exit(&self) -> Exit {
        self.runs.iter().map(Run::exit).max().unwrap_or(Exit::BadInput)
    }
}

/// Where a cluster comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[derive(strum::VariantArray, strum::EnumMessage, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ProviderName {
    /// Nodes as containers, made by the kind program
    #[default]
    Kind,
    /// A k3s server and agents as containers
    K3s,
    /// The cluster that --kubeconfig or --context names
    Existing,
}

/// The cluster of a run.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClusterInfo {
    pub provider: ProviderName,
    /// The server's version, such as `1.34.3`; the requested one if the cluster never started.
    pub version: String,
    pub kubectl: Option<String>,
    /// By `--kubectl`, apart from the server.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kubectl_chosen: bool,
    /// Those of `--feature-gates`. What a case declares is in its own report.
    #[serde(default, skip_serializing_if = "Gates::is_empty")]
    pub feature_gates: Gates,
    pub node_image: Option<String>,
    /// The kubeconfig context of an existing cluster.
    pub context: Option<String>,
}

impl ClusterInfo {
    pub fn chosen_kubectl(&self) -> Option<&str> {
        self.kubectl.as_deref().filter(|_| self.kubectl_chosen)
    }

    /// Its name, with the settings that a case declares.
    pub fn with(&self, settings: &ClusterSettings) -> String {
        if settings.is_empty() { self.to_string() } else { format!("{self} [{settings}]") }
    }

    /// What, beside its provider and its version, makes it another cluster to compare.
    pub fn choices(&self) -> (Gates, Option<String>) {
        (self.feature_gates.clone(), self.chosen_kubectl().map(str::to_owned))
    }
}

impl fmt::Display for ClusterInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = format!("{} {}", self.provider, self.version).trim_end().to_owned();
        let kubectl = self.chosen_kubectl().map(|version| format!("kubectl {version}"));
        let gates = (!self.feature_gates.is_empty()).then(|| gate_list(&self.feature_gates));
        for (word, choice) in ["with", "and"].into_iter().zip(kubectl.into_iter().chain(gates)) {
            name += &format!(" {word} {choice}");
        }
        f.pad(&name)
    }
}

/// The cases of one version, with one kubectl.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub cluster: ClusterInfo,
    /// Why the cluster never started, or could not be removed.
    pub error: Option<String>,
    /// A signal ended the run, so `cases` may be incomplete.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// A component of Kubernetes refused the settings of a cluster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    /// Present if `cases` is only a part, by `--shard`.
    pub shard: Option<Shard>,
    /// When the run began, in RFC 3339.
    pub started: Option<String>,
    #[serde(default)]
    pub seconds: f64,
    /// The scenarios of `cases`, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub scenarios: IndexMap<String, ScenarioInfo>,
    /// In the order of their files, then by attempt.
    #[serde(default)]
    pub cases: Vec<CaseReport>,
}

impl Run {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.cases.iter().filter(|case| case.outcome == outcome).count()
    }

    fn exit(&self) -> Exit {
        if self.interrupted {
            Exit::Interrupted
        } else if self.refused {
            Exit::BadInput
        } else if self.count(Outcome::Failed) > 0 {
            Exit::Failed
        } else if self.error.is_some() || self.count(Outcome::Error) > 0 {
            Exit::Environment
        } else {
            Exit::Success
        }
    }
}

/// The prose of a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScenarioInfo {
    pub title: String,
    /// Markdown.
    pub about: String,
    pub sources: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// The keys and values of its manifests that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub highlight: Vec<String>,
}

/// How much of Kubernetes it takes to follow a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display, strum::EnumString, strum::VariantArray, strum::EnumMessage)]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    /// Pods, Deployments, Services and ConfigMaps.
    Beginner,
    /// Also rollouts, volumes, scheduling and RBAC.
    Intermediate,
    /// Also how the control plane works.
    Advanced,
}
