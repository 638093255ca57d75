//! What kind, and kubeadm through it, are told.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::cluster::addon::{audit, upgrade};
use crate::cluster::engine::ImageOrigin;
use crate::cluster::lease::Entry;
use crate::cluster::nodes::CONTROL_PLANE;
use crate::cluster::provider::local::{Blueprint, tuning};
use crate::model::Flags;

/// The folder of an entry that nodes mount as containerd's list of registries.
pub const REGISTRIES: &str = "certs.d";

/// The file of an entry that the control plane mounts.
pub const AUDIT_POLICY: &str = "audit.yaml";

/// kind names a container after its cluster, and kindnet takes the host's name for the node's: it would enforce the
/// NetworkPolicies of no pod. So systemd finds the node's name in this file.
pub fn hostname_file(entry: &Entry, node: &str) -> PathBuf {
    entry.dir.join(format!("{node}.hostname"))
}

pub fn config(blueprint: &Blueprint, entry: &Entry, names: impl Iterator<Item = String>) -> Value {
    let mount = |path: &Path, inside: &str| json!({"hostPath": path.to_string_lossy(), "containerPath": inside, "readOnly": true});
    let nodes = names.enumerate().map(|(index, name)| {
        let (role, step) =
            if name == CONTROL_PLANE { ("control-plane", "Init") } else { ("worker", "Join") };
        let naming = json!({"kind": format!("{step}Configuration"), "nodeRegistration": {"name": name}});
        let mut mounts = vec![
            mount(&entry.dir.join(REGISTRIES), "/etc/containerd/certs.d"),
            mount(&hostname_file(entry, &name), "/etc/hostname"),
        ];
        mounts.extend((name == CONTROL_PLANE).then(|| mount(&entry.dir.join(AUDIT_POLICY), audit::POLICY_FILE)));
        mounts.extend(blueprint.upgrades.then(|| mount(&upgrade::folder(entry), upgrade::MOUNT)));
        let labels = Map::from_iter(blueprint.zone(index).map(|(label, zone)| (label.into(), zone.into())));
        json!({"role": role, "labels": labels, "kubeadmConfigPatches": [naming.to_string()], "extraMounts": mounts})
    });
    // A patch makes kind restart containerd, which a node built from packages has no need of.
    let containerd = (blueprint.image.origin == ImageOrigin::Upstream).then_some(
        "[plugins.\"io.containerd.grpc.v1.cri\".registry]\nconfig_path = \"/etc/containerd/certs.d\"",
    );
    json!({
        "kind": "Cluster",
        "apiVersion": "kind.x-k8s.io/v1alpha4",
        "networking": {"apiServerAddress": "127.0.0.1"},
        "featureGates": blueprint.settings.feature_gates,
        "kubeadmConfigPatches": kubeadm_patches(blueprint).iter().map(Value::to_string).collect::<Vec<_>>(),
        "containerdConfigPatches": containerd.as_slice(),
        "nodes": nodes.collect::<Vec<_>>(),
    })
}

/// Patches without an `apiVersion` apply to every version of kubeadm's configuration, and kind turns their maps of
/// flags into the lists of v1beta4. It parses a patch, where it pastes its own fields into a template.
fn kubeadm_patches(blueprint: &Blueprint) -> [Value; 3] {
    // With one control plane, an election only delays the start, and can be lost under load. But it is by losing
    // it that a controller starts afresh when an upgrade restarts the API server.
    let unelected = (!blueprint.upgrades).then_some(("leader-elect", "false"));
    let mut cluster = json!({
        "kind": "ClusterConfiguration",
        "apiServer": extra_args(blueprint.api_server_flags()),
        "controllerManager": extra_args(tuning::laid(unelected, &blueprint.controller_flags())),
        "scheduler": extra_args(tuning::laid(unelected, &blueprint.settings.scheduler)),
    });
    cluster["apiServer"]["extraVolumes"] = json!([
        {"name": "audit-policy", "hostPath": audit::POLICY_FILE, "mountPath": audit::POLICY_FILE, "pathType": "File", "readOnly": true},
        {"name": "audit-log", "hostPath": audit::LOG_FOLDER, "mountPath": audit::LOG_FOLDER, "pathType": "DirectoryOrCreate"},
    ]);
    let mut kubelet = blueprint.kubelet_configuration();
    if blueprint.image.origin == ImageOrigin::Packages {
        cluster["etcd"] =
            json!({"local": {"imageTag": "3.5.16-0", "extraArgs": {"unsafe-no-fsync": "true"}}});
        // kubeadm makes over a dozen keys, and RSA's take it seconds.
        cluster["featureGates"] = json!({"PublicKeysECDSA": true});
        kubelet["cgroupDriver"] =
            blueprint.settings.kubelet.get("cgroupDriver").map_or("cgroupfs".into(), Value::clone);
    }
    let untouched = json!({"maxPerCore": 0, "tcpEstablishedTimeout": "0s", "tcpCloseWaitTimeout": "0s"});
    [cluster, kubelet, json!({"kind": "KubeProxyConfiguration", "conntrack": untouched})]
}

/// They go into a pod's command, in which the kubelet would fill in `$(NAME)` and halve `$$`.
fn extra_args(flags: Flags) -> Value {
    json!({"extraArgs": Flags::from_iter(flags.into_iter().map(|(name, value)| (name, value.replace('$', "$$"))))})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::provider::local::tests::{AWKWARD, blueprint};

    fn generated(blueprint: &Blueprint) -> (Value, [Value; 2]) {
        let names = ["control-plane", "worker", "worker2"].map(String::from).into_iter();
        let config = config(blueprint, &Entry::at("/c".into()), names);
        let patch = |index: usize| {
            serde_saphyr::from_str(config["kubeadmConfigPatches"][index].as_str().unwrap()).unwrap()
        };
        (config.clone(), [patch(0), patch(1)])
    }

    #[test]
    fn the_users_settings_lie_over_kubelores_and_stay_values() {
        let (config, [cluster, kubelet]) = generated(&blueprint());
        assert_eq!(config["featureGates"], json!({"Gate": true}));
        let server = &cluster["apiServer"]["extraArgs"];
        assert_eq!(server["enable-admission-plugins"], "NodeRestriction,Plugin");
        assert_eq!(server["odd"], AWKWARD.replace('$', "$$"));
        let controller = &cluster["controllerManager"]["extraArgs"];
        assert_eq!([&controller["kube-api-qps"], &controller["kube-api-burst"]], ["7", "200"]);
        assert_eq!(cluster["scheduler"]["extraArgs"], json!({"leader-elect": "true"}));
        assert_eq!([&kubelet["maxPods"], &kubelet["nodeLeaseDurationSeconds"]], [20, 8]);
        assert!(cluster["apiVersion"].is_null());
        let zones =
            [0, 1, 2].map(|node| config["nodes"][node]["labels"]["topology.kubernetes.io/zone"].clone());
        assert_eq!(zones, [Value::Null, "a".into(), "1".into()]);
    }

    #[test]
    fn a_user_who_audits_gets_none_of_kubelores_flags_for_that() {
        let mut blueprint = blueprint();
        assert!(blueprint.api_server_flags().contains_key("audit-policy-file"));
        blueprint.settings.api_server.insert("audit-log-path".into(), "-".into());
        assert!(!blueprint.api_server_flags().contains_key("audit-policy-file"));
    }

    #[test]
    fn the_engines_cgroups_decide_whether_v1_is_accepted() {
        let mut blueprint = blueprint();
        assert_eq!(generated(&blueprint).1[1]["failCgroupV1"], false);
        blueprint.facts.cgroup_v2 = true;
        assert!(generated(&blueprint).1[1]["failCgroupV1"].is_null());
    }
}
