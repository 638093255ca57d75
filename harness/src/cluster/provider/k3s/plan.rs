//! What k3s is told, on each node.

use serde_json::{Map, json};

use super::containers::Container;
use crate::cluster::addon::{audit, registry};
use crate::cluster::lease::Entry;
use crate::cluster::nodes::{CONTROL_PLANE, REGISTRY};
use crate::cluster::provider::local::Blueprint;
use crate::host::proxy::Proxy;
use crate::model::{Flags, gate_list};

pub const API_PORT: u16 = 6443;
const KUBELET_CONFIG: &str = "/etc/rancher/k3s/kubelet.yaml";
/// Pods can propagate mounts only from a shared one. k3s stays the first process, as which it arranges cgroup v2.
const START: &str = r#"mount --make-rshared / ; exec /bin/k3s "$@""#;
/// The kubelet sees the host's disk, whose free space is none of its business. Each comes with the field of the
/// kubelet's configuration that the flag would override.
const DISK_FLAGS: [(&str, &str); 2] = [
    ("eviction-hard=imagefs.available<1%,nodefs.available<1%", "evictionHard"),
    ("image-gc-high-threshold=100", "imageGCHighThresholdPercent"),
];

pub struct Plan<'a> {
    pub blueprint: &'a Blueprint,
    pub entry: &'a Entry,
    pub names: Vec<String>,
    pub token: String,
    pub proxy: Proxy,
    /// Of the nodes' network.
    pub subnets: Vec<String>,
}

impl Plan<'_> {
    pub fn containers(&self) -> Vec<Container> {
        let Self { blueprint, entry, .. } = self;
        let mirrors = registry::mirrors(entry, blueprint.image.origin, blueprint.mirror.as_deref());
        let mirrors = Map::from_iter(mirrors.iter().map(|it| (it.host.into(), json!({"endpoint": it.urls}))));
        let node = |(index, name): (usize, &String)| Container {
            name: entry.container(name),
            image: blueprint.image.name.clone(),
            args: self.arguments(index, name),
            env: self.variables(name),
            files: vec![
                ("/etc/rancher/k3s/registries.yaml".into(), json!({"mirrors": mirrors}).to_string()),
                (KUBELET_CONFIG.into(), blueprint.kubelet_configuration().to_string()),
                (audit::POLICY_FILE.into(), audit::POLICY.into()),
            ],
            port: (name == CONTROL_PLANE).then_some(API_PORT),
        };
        self.names.iter().enumerate().map(node).collect()
    }

    fn arguments(&self, index: usize, name: &str) -> Vec<String> {
        let (blueprint @ Blueprint { settings, facts, .. }, is_server) =
            (self.blueprint, name == CONTROL_PLANE);
        let mut args =
            Vec::from(["-c", START, "sh", if is_server { "server" } else { "agent" }].map(String::from));
        args.push(format!("--node-name={name}"));
        args.extend(blueprint.zone(index).map(|(label, zone)| format!("--node-label={label}={zone}")));
        let disk = DISK_FLAGS.iter().filter(|(_, field)| !settings.kubelet.contains_key(*field));
        args.extend(disk.map(|(flag, _)| format!("--kubelet-arg={flag}")));
        let flag = |name: &str, value: &str| Flags::from([(name.to_owned(), value.to_owned())]);
        // The duration of the node's lease has no flag.
        let mut components = vec![
            ("kubelet", flag("config", KUBELET_CONFIG)),
            ("kube-proxy", flag("conntrack-max-per-core", "0")),
        ];
        if is_server {
            args.push(format!("--tls-san={}", self.entry.container(name)));
            args.push("--node-taint=node-role.kubernetes.io/control-plane:NoSchedule".into());
            // They would take host ports, and time.
            args.extend(["traefik", "servicelb", "metrics-server"].map(|addon| format!("--disable={addon}")));
            components.extend([
                ("kube-apiserver", blueprint.api_server_flags()),
                ("kube-controller-manager", blueprint.controller_flags()),
                ("kube-scheduler", settings.scheduler.clone()),
            ]);
        }
        let mut gates = settings.feature_gates.clone();
        if facts.rootless {
            gates.entry("KubeletInUserNamespace".into()).or_insert(true);
        }
        for (component, mut flags) in components {
            flags.extend((!gates.is_empty()).then(|| ("feature-gates".to_owned(), gate_list(&gates))));
            args.extend(flags.iter().map(|(flag, value)| format!("--{component}-arg={flag}={value}")));
        }
        args
    }

    fn variables(&self, name: &str) -> Vec<(String, String)> {
        let Self { entry, proxy, .. } = self;
        let server =
            (name != CONTROL_PLANE).then(|| format!("https://{}:{API_PORT}", entry.container(CONTROL_PLANE)));
        // k3s itself exempts the pods and the Services.
        let containers =
            self.names.iter().map(String::as_str).chain([REGISTRY]).map(|part| entry.container(part));
        let near = containers.chain(self.subnets.clone()).chain(["localhost".into(), "127.0.0.1".into()]);
        let variables = [
            ("K3S_TOKEN", Some(self.token.clone())),
            ("K3S_URL", server),
            ("HTTP_PROXY", proxy.http.clone()),
            ("HTTPS_PROXY", proxy.https.clone()),
            ("NO_PROXY", proxy.is_set().then(|| proxy.exempting(near))),
        ];
        variables.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::provider::local::tests::{AWKWARD, blueprint};

    fn containers(blueprint: &Blueprint, proxy: Option<&str>) -> Vec<Container> {
        let proxy =
            Proxy::of(|name| proxy.filter(|_| ["https_proxy", "no_proxy"].contains(&name)).map(String::from));
        let (entry, names) = (&Entry::at("/c".into()), vec!["control-plane".into(), "worker".into()]);
        Plan { blueprint, entry, names, token: "t".into(), proxy, subnets: vec!["10.89.0.0/24".into()] }
            .containers()
    }

    #[test]
    fn each_setting_reaches_its_component_as_one_argument() {
        let [server, agent] = &containers(&blueprint(), None)[..] else { panic!() };
        let has = |node: &Container, argument: &str| node.args.iter().any(|own| own == argument);
        for component in
            ["kubelet", "kube-proxy", "kube-apiserver", "kube-controller-manager", "kube-scheduler"]
        {
            assert!(has(server, &format!("--{component}-arg=feature-gates=Gate=true")), "{component}");
        }
        assert!(has(server, "--kube-apiserver-arg=enable-admission-plugins=NodeRestriction,Plugin"));
        assert!(has(server, &format!("--kube-apiserver-arg=odd={AWKWARD}")));
        assert!(has(server, "--kube-controller-manager-arg=kube-api-qps=7"));
        assert!(has(agent, "--kubelet-arg=feature-gates=Gate=true"));
        assert!(has(agent, "--node-label=topology.kubernetes.io/zone=a"));
        assert!(!agent.args.iter().any(|own| own.contains("image-gc") || own.contains("apiserver")));
        let kubelet = &agent.files[1].1;
        assert!(kubelet.contains(r#""maxPods":20"#) && kubelet.contains(r#""failCgroupV1":false"#));
        assert!(!agent.env.iter().any(|(name, _)| name.contains("PROXY")));
    }

    #[test]
    fn nodes_get_the_hosts_proxy_its_mirror_and_the_gate_for_a_rootless_engine() {
        let mut blueprint = Blueprint { mirror: Some("m.test/hub".into()), ..blueprint() };
        blueprint.facts.rootless = true;
        for node in containers(&blueprint, Some("p.test")) {
            let variable = |name: &str| node.env.iter().find(|(own, _)| own == name).unwrap().1.as_str();
            assert_eq!(variable("HTTPS_PROXY"), "p.test");
            assert_eq!(
                variable("NO_PROXY"),
                "c-control-plane,c-worker,c-registry,10.89.0.0/24,localhost,127.0.0.1,p.test"
            );
            assert!(node.files[0].1.contains(r#"["http://c-registry:5000/v2","https://m.test/v2/hub"]"#));
            let gates = "--kubelet-arg=feature-gates=Gate=true,KubeletInUserNamespace=true";
            assert!(node.args.contains(&gates.into()));
        }
    }
}
