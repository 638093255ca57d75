//! Settings without which Podman cannot start a node on some hosts.
//!
//! They go into a private copy of the user's configuration: before 4.6, Podman cannot be given one more file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::process::{Resource, geteuid, getrlimit};
use serde_json::Value;
use toml::Table;

use crate::host::home;

const CAP_SYS_RESOURCE: u32 = 24;
const CNI_DIRS: [&str; 5] =
    ["/usr/local/libexec/cni", "/usr/libexec/cni", "/usr/local/lib/cni", "/usr/lib/cni", "/opt/cni/bin"];

/// A section of containers.conf, a key in it, and its value.
type ConfEntry = (&'static str, &'static str, toml::Value);

/// From the output of `podman info`: the containers.conf to use if the user's will not do.
pub fn adapt(info: &Value) -> Result<Option<PathBuf>> {
    let needed = needed(&info["host"]);
    if needed.is_empty() {
        return Ok(None);
    }
    let mut layers = Vec::new();
    for path in user_files().into_iter().filter(|path| path.is_file()) {
        let read = || anyhow::Ok(fs::read_to_string(&path)?.parse()?);
        layers.push(read().with_context(|| format!("cannot read {}", path.display()))?);
    }
    let text = toml::to_string(&merged(layers, needed))?;
    let path = home::state()?.join(format!("containers-{}.conf", home::short_hash(&text)));
    home::write_private(&path, text).map(|()| Some(path))
}

fn needed(host: &Value) -> Vec<ConfEntry> {
    let mut settings = Vec::new();
    if host["serviceIsRemote"] == true {
        return settings;
    }
    // Podman as root asks for higher limits than it has, which takes this capability.
    if geteuid().is_root() && lacks_capability(CAP_SYS_RESOURCE) {
        let pid_max = read("/proc/sys/kernel/pid_max").parse().unwrap_or(u64::MAX);
        let limits = [("nofile", Resource::Nofile, 1 << 20), ("nproc", Resource::Nproc, pid_max)];
        let limits = limits.map(|(name, resource, most)| {
            let limit = getrlimit(resource).maximum.unwrap_or(most).min(most);
            format!("{name}={limit}:{limit}")
        });
        settings.push(("containers", "default_ulimits", limits.to_vec().into()));
    }
    // crun refuses a host that has controllers in both versions of cgroups.
    let hybrid = !read("/sys/fs/cgroup/unified/cgroup.controllers").is_empty();
    if hybrid && host["ociRuntime"]["name"] == "crun" && which::which("runc").is_ok() {
        settings.push(("engine", "runtime", "runc".into()));
    }
    if host["networkBackend"] == "cni" && !CNI_DIRS.iter().any(|dir| Path::new(dir).join("bridge").exists()) {
        settings.push(("network", "network_backend", "netavark".into()));
    }
    settings
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_default().trim().to_owned()
}

fn lacks_capability(bit: u32) -> bool {
    let status = read("/proc/self/status");
    let effective = status.lines().find_map(|line| line.strip_prefix("CapEff:"));
    effective.and_then(|hex| u64::from_str_radix(hex.trim(), 16).ok()).is_some_and(|set| set >> bit & 1 == 0)
}

/// The files that Podman would read, the weakest first.
fn user_files() -> Vec<PathBuf> {
    if let Some(path) = crate::host::variable("CONTAINERS_CONF") {
        return vec![path.into()];
    }
    let own = dirs::config_dir().map(|dir| dir.join("containers"));
    let dirs = ["/usr/share/containers", "/etc/containers"].map(PathBuf::from).into_iter().chain(own);
    dirs.flat_map(|dir| [vec![dir.join("containers.conf")], home::children(&dir.join("containers.conf.d"))])
        .flatten()
        .filter(|path| path.extension().is_some_and(|extension| extension == "conf"))
        .collect()
}

fn merged(layers: Vec<Table>, settings: Vec<ConfEntry>) -> Table {
    let ours = settings.into_iter().map(|(section, key, value)| {
        Table::from_iter([(section.to_owned(), Table::from_iter([(key.to_owned(), value)]).into())])
    });
    let mut all = Table::new();
    layers.into_iter().chain(ours).for_each(|layer| lay_over(&mut all, layer));
    all
}

fn lay_over(below: &mut Table, above: Table) {
    for (key, value) in above {
        match (below.get_mut(&key), value) {
            (Some(toml::Value::Table(below)), toml::Value::Table(above)) => lay_over(below, above),
            (_, value) => drop(below.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_other_settings_survive() {
        let system = "[engine]\nruntime = 'crun'\nevents_logger = 'file'\n[containers]\ntz = 'UTC'";
        let user = "[containers]\ntz = 'local'";
        let layers = [system, user].map(|text| text.parse().unwrap()).to_vec();
        let expected = "[engine]\nruntime = 'runc'\nevents_logger = 'file'\n[containers]\ntz = 'local'";
        assert_eq!(merged(layers, vec![("engine", "runtime", "runc".into())]), expected.parse().unwrap());
    }
}
