//! A checked scenario, in which each case stands on its own.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::place::File;
use super::{Cel, Folder, NearMiss, Place, Rule, Step, parts};
use crate::expr::{Definitions, Template};
use crate::model::{ClusterSettings, Doubt, PodSecurity, Role, ScenarioInfo, VersionRange};

#[derive(Clone, Debug)]
pub struct Scenario {
    /// The file's stem or, for a `scenario.yaml`, its folder's name.
    pub name: String,
    /// What names it on a command line: the name of a built-in scenario, or the file's path.
    pub target: String,
    pub info: ScenarioInfo,
    /// The first is its area.
    pub tags: Vec<String>,
    pub symptoms: Vec<String>,
    pub cases: Vec<Case>,
    pub exercise: Option<super::Exercise>,
    pub rules: Vec<Arc<Rule>>,
    pub near_misses: Vec<NearMiss>,
    /// What its files say that has no effect.
    pub notices: Vec<String>,
    /// Its own, and then the other parts of its folder.
    pub files: Vec<Arc<File>>,
}

impl Scenario {
    pub fn area(&self) -> Option<&str> {
        self.tags.first().map(String::as_str)
    }

    /// What its paths are relative to.
    pub fn folder(&self) -> &Folder {
        &self.files[0].folder
    }

    /// All of it, as one file.
    pub fn text(&self) -> String {
        parts::joined(&self.files)
    }

    /// The same, with a `*` for each character of a secret value that is written in it.
    pub fn masked_text(&self) -> String {
        let text = self.text();
        super::private::masked(&text, 0..text.len())
    }
}

/// A case with its scenario's settings merged in.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub place: Place,
    pub title: Option<String>,
    pub role: Role,
    /// Its scenario's, and its own.
    pub tags: BTreeSet<String>,
    pub needs: Needs,
    pub cluster: ClusterSettings,
    pub versions: VersionRange,
    pub vars: IndexMap<String, Json>,
    /// The names of those whose values are never shown.
    pub secret_vars: BTreeSet<String>,
    /// A var's name to the environment variable that fills it. One that `vars` lacks is null until then.
    pub vars_from_env: IndexMap<String, String>,
    pub watches: IndexMap<String, Watch>,
    pub definitions: Arc<Definitions>,
    /// The same, with their places.
    pub(super) defined: IndexMap<String, Cel>,
    pub always: Vec<Cel>,
    pub setup: Vec<Arc<Step>>,
    pub steps: Vec<Arc<Step>>,
    /// The case's own steps, then its scenario's.
    pub cleanup: Vec<Arc<Step>>,
    pub timeout: Duration,
    /// In place of the default of a command, an `eventually` or a `match`.
    pub within: Option<Duration>,
    /// The `before-all` and `after-all` of each of its files, as the steps and the cleanup of a case. Imports come first.
    pub preparations: Vec<Case>,
    /// It is one of those.
    pub is_preparation: bool,
    /// Its own, and those that it imports.
    pub files: Vec<Arc<File>>,
    /// Those that the file alone shows.
    pub doubts: Vec<Doubt>,
}

impl Case {
    /// Every step of every phase, and the members of groups after their group.
    pub fn all_steps(&self) -> Vec<&Step> {
        self.setup.iter().chain(&self.steps).chain(&self.cleanup).flat_map(|step| step.flatten()).collect()
    }

    /// Whether it gives this name a meaning itself.
    pub fn binds(&self, name: &str) -> bool {
        let mut by_steps = self.all_steps().into_iter().flat_map(|step| step.names().chain(step.locals()));
        by_steps.any(|own| own.value == name)
            || self.preparations.iter().flat_map(Self::exports).any(|(own, _)| own.value == name)
            || self.vars.contains_key(name)
            || self.watches.contains_key(name)
            || self.defined.contains_key(name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The least number of schedulable nodes.
    pub workers: usize,
    pub locks: BTreeSet<String>,
    /// Asked for, or implied by a `node` step.
    pub alone: bool,
    pub features: BTreeSet<Feature>,
    pub pod_security: Option<PodSecurity>,
}

/// Something that not every cluster does.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    schemars::JsonSchema,
    strum::EnumString,
    strum::EnumCount,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    /// It enforces NetworkPolicy.
    NetworkPolicy,
    /// Its pods run under cgroup v2.
    CgroupV2,
    /// It serves the metrics API, as `kubectl top` and autoscalers need.
    Metrics,
    /// kubeadm made it, as with kind, so its control plane is a node with kubeadm's labels and taints.
    Kubeadm,
}

#[derive(Clone, Debug)]
pub struct Watch {
    pub query: Query<Template>,
    pub place: Place,
    pub may_stay_empty: bool,
}

/// What a watch selects. Its expressions read only `vars` and the variables that every case has.
#[derive(Clone, Debug, PartialEq)]
pub struct Query<T> {
    /// A type, by any of kubectl's names for it.
    pub kind: T,
    /// With a name the watch is one object or null; without, a list.
    pub name: Option<T>,
    pub labels: Option<T>,
    pub fields: Option<T>,
    pub namespace: Namespace<T>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Namespace<T> {
    /// The attempt's own.
    Own,
    Named(T),
    All,
}
