//! What an engine says of the machine that it runs containers on, which need not be this one.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::object::{items, word};

/// What kind asks to be delegated to a user.
const CONTROLLERS: [(&str, &str); 3] =
    [("cpu", "CPUShares"), ("memory", "MemoryLimit"), ("pids", "PidsLimit")];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub rootless: bool,
    pub cgroup_v2: bool,
    /// The cgroup controllers that its containers cannot have.
    withheld: Vec<String>,
}

/// `has` gets a controller's name, and Docker's field for it.
fn withheld(has: impl Fn(&str, &str) -> bool) -> Vec<String> {
    CONTROLLERS.iter().filter(|(name, field)| !has(name, field)).map(|(name, _)| (*name).into()).collect()
}

impl Facts {
    pub fn of_docker(info: &Json) -> Self {
        let mut options = items(&info["SecurityOptions"]).iter().flat_map(|it| word(it).split(','));
        Self {
            rootless: options.any(|it| it == "name=rootless"),
            cgroup_v2: info["CgroupVersion"] == "2",
            withheld: withheld(|_, field| info[field] == true && info["CgroupDriver"] != "none"),
        }
    }

    pub fn of_podman(info: &Json) -> Self {
        let host = &info["host"];
        // Podman lists them from 4.0.
        let listed = host["cgroupControllers"].as_array();
        Self {
            rootless: host["security"]["rootless"] == true,
            cgroup_v2: host["cgroupVersion"] == "v2",
            withheld: withheld(|name, _| listed.is_none_or(|all| all.contains(&name.into()))),
        }
    }

    /// Why no node can start, with the remedy.
    pub fn obstacle(&self) -> Option<String> {
        let lack = match self {
            Self { rootless: false, .. } => return None,
            Self { cgroup_v2: false, .. } => "cgroup v2; boot with it, or run the engine as root".to_owned(),
            Self { withheld, .. } if withheld.is_empty() => return None,
            Self { withheld, .. } => format!(
                "the cgroup controllers {}; set `Delegate=yes` for systemd's user@.service",
                withheld.join(", ")
            ),
        };
        Some(format!("a rootless engine needs {lack}: https://kind.sigs.k8s.io/docs/user/rootless/"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_lack_of_a_rootless_engine_is_named() {
        let podman = |rootless: bool, version: &str, controllers: &[&str]| {
            let host = json!({"security": {"rootless": rootless}, "cgroupVersion": version, "cgroupControllers": controllers});
            Facts::of_podman(&json!({"host": host})).obstacle().unwrap_or_default()
        };
        assert_eq!([podman(false, "v1", &[]), podman(true, "v2", &["pids", "cpu", "memory"])], ["", ""]);
        assert!(podman(true, "v1", &[]).contains("needs cgroup v2"));
        assert!(podman(true, "v2", &["memory", "pids"]).contains("controllers cpu; set `Delegate=yes`"));

        let docker = |driver: &str| {
            Facts::of_docker(&json!({
                "SecurityOptions": ["name=seccomp,profile=builtin", "name=rootless"], "CgroupVersion": "2",
                "CgroupDriver": driver, "CPUShares": true, "MemoryLimit": true, "PidsLimit": true,
            }))
        };
        assert_eq!(docker("systemd"), Facts { rootless: true, cgroup_v2: true, withheld: Vec::new() });
        assert!(docker("none").obstacle().unwrap().contains("cpu, memory, pids"));
    }
}
