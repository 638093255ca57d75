//! What sets a cluster apart from the default one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use strum::{Display, EnumMessage, EnumString, VariantArray};

/// Names without their dashes, and values.
pub type Flags = BTreeMap<String, String>;
pub type Gates = BTreeMap<String, bool>;

#[serde_with::apply(
    Gates => #[serde(skip_serializing_if = "BTreeMap::is_empty")],
    Flags => #[serde(skip_serializing_if = "BTreeMap::is_empty")],
)]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClusterSettings {
    pub feature_gates: Gates,
    /// Beside those that are on by default.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub admission_plugins: BTreeSet<String>,
    pub api_server: Flags,
    pub controller_manager: Flags,
    pub scheduler: Flags,
    /// Fields of the `KubeletConfiguration`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub kubelet: BTreeMap<String, Json>,
    /// One for each worker.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<String>,
}

impl ClusterSettings {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// These, with `other` laid over them name by name.
    #[must_use]
    pub fn with(mut self, other: Self) -> Self {
        self.feature_gates.extend(other.feature_gates);
        self.admission_plugins.extend(other.admission_plugins);
        self.api_server.extend(other.api_server);
        self.controller_manager.extend(other.controller_manager);
        self.scheduler.extend(other.scheduler);
        self.kubelet.extend(other.kubelet);
        if !other.zones.is_empty() {
            self.zones = other.zones;
        }
        self
    }
}

/// Whether a gate or an admission plugin can have this name.
pub fn is_switch_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric())
}

/// As the flag `--feature-gates` takes them.
pub fn gate_list(gates: &Gates) -> String {
    gates.iter().map(|(name, on)| format!("{name}={on}")).join(",")
}

impl fmt::Display for ClusterSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = |flags: &Flags| flags.iter().map(|(name, value)| format!("--{name}={value}")).join(" ");
        let parts = [
            ("feature-gates", gate_list(&self.feature_gates)),
            ("admission-plugins", self.admission_plugins.iter().join(",")),
            ("api-server", flags(&self.api_server)),
            ("controller-manager", flags(&self.controller_manager)),
            ("scheduler", flags(&self.scheduler)),
            ("kubelet", self.kubelet.iter().map(|(name, value)| format!("{name}={value}")).join(" ")),
            ("zones", self.zones.join(",")),
        ];
        let set = parts.iter().filter(|(_, text)| !text.is_empty());
        let text = set.map(|(key, text)| format!("{key} {text}")).join("; ");
        f.pad(if text.is_empty() { "the default settings" } else { &text })
    }
}

/// A level of the Pod Security Standards.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, VariantArray, EnumMessage, Display, EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PodSecurity {
    Privileged,
    Baseline,
    Restricted,
}
