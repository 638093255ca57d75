//! What the components of a new cluster are told: the timers that kubelore shortens, and the user's settings.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Blueprint;
use crate::cluster::addon::audit;
use crate::cluster::engine::ImageOrigin;
use crate::model::Flags;

/// The controllers do what they always do, sooner.
const CONTROLLER_FLAGS: [(&str, &str); 5] = [
    ("node-monitor-period", "1s"),
    // A volume that comes after its claim is noticed at once.
    ("pvclaimbinder-sync-period", "1s"),
    // Cases that run side by side do not queue for a controller.
    ("concurrent-namespace-syncs", "20"),
    ("kube-api-qps", "100"),
    ("kube-api-burst", "200"),
];
/// A lost node is noticed in seconds rather than in most of a minute.
const GRACE: (&str, &str) = ("node-monitor-grace-period", "12s");

/// The flags of each component: kubelore's, and over them the user's.
impl Blueprint {
    pub fn api_server_flags(&self) -> Flags {
        let plugins = &self.settings.admission_plugins;
        // The flag replaces the one with which kubeadm and k3s turn this plugin on.
        let all =
            ["NodeRestriction"].into_iter().chain(plugins.iter().map(String::as_str)).unique().join(",");
        let users = &self.settings.api_server;
        let mut flags = laid((!plugins.is_empty()).then_some(("enable-admission-plugins", &*all)), users);
        flags.extend(audit::flags(users));
        flags
    }

    pub fn controller_flags(&self) -> Flags {
        // The restart of the API server in an upgrade would outlast that grace, and every node would count as lost.
        let grace = (!self.upgrades).then_some(GRACE);
        laid(CONTROLLER_FLAGS.into_iter().chain(grace), &self.settings.controller_manager)
    }

    /// A heartbeat that is quick enough for the grace period.
    pub fn kubelet_configuration(&self) -> Value {
        let mut kubelet = json!({
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            // The lease is renewed four times in its duration.
            "nodeLeaseDurationSeconds": 8,
            // This is also the time limit of each heartbeat: at one second, a busy machine would lose its nodes.
            "nodeStatusUpdateFrequency": "3s",
            "nodeStatusReportFrequency": "5m",
        });
        // From 1.35 a kubelet refuses cgroup v1 by default. Before 1.31 it only warns of the unknown key.
        if self.image.origin == ImageOrigin::Upstream && !self.facts.cgroup_v2 {
            kubelet["failCgroupV1"] = false.into();
        }
        self.settings.kubelet.iter().for_each(|(field, value)| kubelet[field] = value.clone());
        kubelet
    }

    /// The label of the node with this index. The control plane is the first, and has none.
    pub fn zone(&self, node: usize) -> Option<(&'static str, &str)> {
        Some(("topology.kubernetes.io/zone", self.settings.zones.get(node.checked_sub(1)?)?))
    }
}

pub fn laid<'a>(own: impl IntoIterator<Item = (&'a str, &'a str)>, users: &Flags) -> Flags {
    own.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).chain(users.clone()).collect()
}
