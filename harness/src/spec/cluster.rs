//! `cluster`: the settings that a scenario or a case asks of its cluster.

use super::data::Constant;
use super::read::{Pairs, Read, Reader, parsed, written};
use super::yaml::Node;
use crate::model::{ClusterSettings, Flags, is_switch_name};

/// As for `--workers`.
const MOST_ZONES: usize = 16;

written! {
    /// Settings of the cluster. Cases with the same settings share one, and an existing cluster skips them.
    Cluster("`cluster`") {
        /// Feature gates, for every component, such as `{InPlacePodVerticalScaling: true}`.
        "feature-gates" gates: Pairs<Switch, bool>,
        /// Admission plugins to enable beside the default ones.
        "admission-plugins" plugins: Vec<Switch>,
        /// Flags of kube-apiserver, such as `{runtime-config: api/all=true}`.
        "api-server" api_server: Pairs<Flag, FlagValue>,
        /// Flags of kube-controller-manager.
        "controller-manager" controller_manager: Pairs<Flag, FlagValue>,
        /// Flags of kube-scheduler.
        "scheduler" scheduler: Pairs<Flag, FlagValue>,
        /// Fields of every node's KubeletConfiguration, such as `{maxPods: 20}`.
        "kubelet" kubelet: Pairs<Field, Constant>,
        /// The zone of each worker. The cluster has as many workers as this has items.
        "zones" zones: Zones,
    }
}

/// The name of a feature gate or an admission plugin.
pub struct Switch(String);
pub struct Flag(String);
pub struct FlagValue(String);
pub struct Field(String);
pub struct Zones(Vec<String>);
struct Zone(String);

impl Cluster {
    pub fn settings(&self) -> ClusterSettings {
        let flags = |flags: &Option<Pairs<Flag, FlagValue>>| -> Flags {
            pairs(flags).map(|(name, value)| (name.0.clone(), value.0.clone())).collect()
        };
        ClusterSettings {
            feature_gates: pairs(&self.gates).map(|(name, on)| (name.0.clone(), *on)).collect(),
            admission_plugins: self.plugins.iter().flatten().map(|name| name.0.clone()).collect(),
            api_server: flags(&self.api_server),
            controller_manager: flags(&self.controller_manager),
            scheduler: flags(&self.scheduler),
            kubelet: pairs(&self.kubelet).map(|(name, value)| (name.0.clone(), value.0.clone())).collect(),
            zones: self.zones.iter().flat_map(|zones| zones.0.clone()).collect(),
        }
    }
}

fn pairs<K, V>(pairs: &Option<Pairs<K, V>>) -> impl Iterator<Item = &(K, V)> {
    pairs.iter().flat_map(|pairs| &pairs.0)
}

parsed! {
    Switch, "a name of letters and digits", |name| is_switch_name(name).then(|| Self(name.into()));
    Zone, "a zone's name, of at most 63 letters, digits and `-_.`", |name| {
        let has_ends = name.starts_with(char::is_alphanumeric) && name.ends_with(char::is_alphanumeric);
        (name.len() <= 63 && is_plain(name) && has_ends).then(|| Self(name.into()))
    };
}

fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Read for Flag {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let name = reader.parsed(node, "the name of a flag, such as runtime-config", |name| {
            let name = name.strip_prefix("--").unwrap_or(name);
            (is_plain(name) && name.starts_with(char::is_alphanumeric)).then(|| name.to_owned())
        })?;
        match name.as_str() {
            "feature-gates" => elsewhere(node, reader, "feature-gates"),
            "enable-admission-plugins" => elsewhere(node, reader, "admission-plugins"),
            _ => Some(Self(name)),
        }
    }
}

impl Read for FlagValue {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        reader.text(node, "the flag's value, as on a command line").map(|text| Self(text.to_owned()))
    }
}

impl Read for Field {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let is_field = |name: &str| is_switch_name(name) && !["kind", "apiVersion"].contains(&name);
        let name =
            reader.parsed(node, "a field such as maxPods", |name| is_field(name).then(|| name.to_owned()))?;
        if name == "featureGates" { elsewhere(node, reader, "feature-gates") } else { Some(Self(name)) }
    }
}

/// A flag would replace what the provider has put there itself.
fn elsewhere<T>(node: &Node, reader: &mut Reader, key: &str) -> Option<T> {
    let help = format!("write `{key}` in `cluster`");
    reader.problems.advise(&node.place, "this setting has a key of its own", help);
    None
}

impl Read for Zones {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let zones = Vec::<Zone>::read(node, reader)?;
        if zones.len() > MOST_ZONES {
            reader.problems.add(&node.place, format!("more zones than the limit of {MOST_ZONES} workers"));
        }
        Some(Self(zones.into_iter().map(|zone| zone.0).collect()))
    }
}
